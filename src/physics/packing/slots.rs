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

/// A ball's values that have limits, each with its key.
#[inline(always)]
fn limited_values(table: &Table, row: usize) -> [(&'static str, Limit, f64); 7] {
    [
        ("position", FARTHEST, table.position[row].x),
        ("position", FARTHEST, table.position[row].y),
        ("velocity", FASTEST, table.velocity[row].x),
        ("velocity", FASTEST, table.velocity[row].y),
        ("spin", FASTEST_SPIN, table.spin[row].0),
        ("mass", limits::MASS, table.mass[row].0),
        ("radius", limits::RADIUS, table.radius[row].0),
    ]
}

fn check(table: &Table, row: usize, room: &Room, materials: &Materials) -> Result<(), Refusal> {
    limited_values(table, row).into_iter().try_for_each(|(key, limit, value)| limit.check(key, value))?;
    materials.check(table.entity[row])?;
    room.check_radius(table.radius[row].0)
}

/// Whether [`check`] passes, materials aside. It takes no branch.
#[inline(always)]
fn is_within_limits(table: &Table, row: usize, largest_radius: f64) -> bool {
    let mut holds = table.radius[row].0 <= largest_radius;
    for (_, limit, value) in limited_values(table, row) {
        holds &= limit.holds(value);
    }
    holds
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
    if parked.is_none() && materials.are_all_valid() {
        let largest_radius = bounds.largest_radius();
        grid.sort_by_cell(
            &mut bodies.slots,
            &tables,
            *fall,
            &workers,
            #[inline(always)]
            move |table, row| is_within_limits(table, row, largest_radius),
        );
    } else if !is_unchanged {
        let is_wanted =
            |table: &Table, row| belongs_in_cell(table, row) && check(table, row, &bounds, &materials).is_ok();
        grid.sort_by_cell(&mut bodies.slots, &tables, *fall, &workers, is_wanted);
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
