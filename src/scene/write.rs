//! Writes a scene as a file that reads back exactly.

use super::{Ball, Scene};
use serde::Serialize;
use std::io::{self, Write};

const BALLS_AT_A_TIME: usize = 500;

#[derive(Serialize)]
struct Balls<'a> {
    balls: &'a [Ball],
}

pub fn write_toml(scene: &Scene, out: &mut dyn Write) -> io::Result<()> {
    let settings = Scene { balls: Default::default(), ..scene.clone() };
    out.write_all(toml::to_string(&settings).map_err(io::Error::other)?.as_bytes())?;
    for balls in scene.balls.chunks(BALLS_AT_A_TIME) {
        write!(out, "\n{}", toml::to_string(&Balls { balls }).map_err(io::Error::other)?)?;
    }
    Ok(())
}
