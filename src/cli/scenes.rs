//! `carom scenes`.

use super::Failure;
use crate::scene::{self, BUILT_IN};
use std::io::{self, Write};

pub fn print(name: Option<&str>) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    if let Some(name) = name {
        return Ok(out.write_all(scene::find_built_in(name)?.1.as_bytes())?);
    }
    let width = BUILT_IN.iter().map(|(name, _)| name.len() + 2).max().unwrap_or_default();
    for &(name, text) in BUILT_IN {
        writeln!(out, "{name:width$}{}", scene::parse(text, name, &[])?.description)?;
    }
    Ok(())
}
