//! Gives every valid ball its slot, in the order of the grid.

use super::columns::{Balls, tables};
use super::parking::parking_digest;
use super::{Bodies, Body, NONE, Table};
use crate::physics::broad_phase::Grid;
use crate::physics::gravity::FreeFall;
use crate::physics::limits::{self, Limit, Refusal};
use crate::physics::materials::Materials;
use crate::physics::surfaces::Surfaces;
use crate::physics::{BallMemory, BallSetAside, Physics, Room, SolverMemory, StepReport, Workers};
use bevy::prelude::*;

/// Motion may take a ball past what a scene can start with, so only absurd values set it aside.
const FARTHEST: Limit = limits::COORDINATE.widened(1e3);
const FASTEST: Limit = limits::VELOCITY.widened(1e4);
const FASTEST_SPIN: Limit = limits::SPIN.widened(1e4);

#[inline(always)]
fn check(table: &Table, row: usize, room: &Room, materials: &Materials) -> Result<(), Refusal> {
    FARTHEST.check_xy("position", table.position[row].0)?;
    FASTEST.check_xy("velocity", table.velocity[row].0)?;
    FASTEST_SPIN.check("spin", table.spin[row].0)?;
    limits::MASS.check("mass", table.mass[row].0)?;
    materials.check(table.entity[row])?;
    room.check_radius(table.radius[row].0)
}

/// Sorts the balls by grid cell. An invalid ball gets no slot, and is reported once.
pub fn assign_slots(
    balls: Balls,
    (mut grid, mut bodies): (ResMut<Grid>, ResMut<Bodies>),
    (room, physics, fall): (Res<Room>, Res<Physics>, Res<FreeFall>),
    (surfaces, materials): (Res<Surfaces>, Res<Materials>),
    (workers, memory): (Res<Workers>, Res<SolverMemory>),
    mut report: ResMut<StepReport>,
    mut set_aside: MessageWriter<BallSetAside>,
) {
    let tables = tables(&balls);
    let bounds = surfaces.room();
    let count = tables.iter().map(Table::len).sum();
    let parked = parking_digest(&tables, memory.islands.sleepers.count(), &materials, &workers);
    let has_same_laws = memory.surroundings.is_some_and(|(old_room, laws, _)| (old_room, laws) == (*room, *physics));
    let is_unchanged = parked.is_some() && parked == bodies.parked && has_same_laws;
    let belongs_in_cell = |table: &Table, row: usize| parked.is_none() || table.memory[row].is_asleep();

    bodies.parked = parked;
    bodies.slots.resize(count, NONE);
    if !is_unchanged {
        grid.sort_by_cell(
            &mut bodies.slots,
            &tables,
            *fall,
            &workers,
            #[inline(always)]
            |table, row| belongs_in_cell(table, row) && check(table, row, &bounds, &materials).is_ok(),
        );
    }
    let mut taken = grid.balls_in_cells();
    bodies.kept = if is_unchanged { taken } else { 0 };

    if taken < count {
        let rows = tables.iter().flat_map(|table| (0..table.len()).map(move |row| (table, row)));
        for ((table, row), slot) in rows.zip(&mut bodies.slots) {
            if *slot != NONE && belongs_in_cell(table, row) {
                continue;
            }
            *slot = NONE;
            match check(table, row, &bounds, &materials) {
                Ok(()) => {
                    *slot = taken as u32;
                    taken += 1;
                }
                Err(_) if table.memory[row].index == BallMemory::SET_ASIDE => {}
                Err(reason) => {
                    let ball = table.entity[row];
                    warn!("ball {ball} is set aside: {reason}");
                    set_aside.write(BallSetAside { ball, reason });
                }
            }
        }
    }
    bodies.all.resize(taken, Body::FIXED);
    report.cell_size = grid.cell_size();
    report.cell_corner = grid.cell_corner();
}
