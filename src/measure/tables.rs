//! The state of every ball as rows of a table.

use crate::physics::{Mass, Position, Radius, SolverMemory, Spin, Velocity};
use crate::scene::BallId;
use bevy::prelude::*;
use std::io::{self, Write};

pub const STATE_HEADER: &str = "time,id,x,y,vx,vy,spin,radius,mass";

/// Writes a row for each ball in order of id, with numbers that read back exactly.
pub fn write_states(world: &mut World, out: &mut dyn Write) -> io::Result<()> {
    let time = world.resource::<SolverMemory>().time().to_string();
    let mut balls = world.query::<(&BallId, &Position, &Velocity, &Spin, &Radius, &Mass)>();
    for (BallId(id), p, v, Spin(spin), Radius(radius), Mass(mass)) in balls.iter(world).sort::<&BallId>() {
        writeln!(out, "{time},{id},{},{},{},{},{spin},{radius},{mass}", p.x, p.y, v.x, v.y)?;
    }
    Ok(())
}
