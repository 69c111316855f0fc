//! Gives every valid ball its slot, in the order of the grid.

use super::grid::Grid;
use super::layout::{lay_out, sample};
use crate::physics::body::{Bodies, Body, NONE};
use crate::physics::gather::{Balls, ROWS_PER_JOB, Table, mix, tables};
use crate::physics::limits::{self, Limit, Refusal};
use crate::physics::{BallMemory, BallSetAside, Physics, Room, SolverMemory, StepReport, Workers};
use bevy::prelude::*;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// Motion may take a ball past what a scene can start with, so only absurd values set it aside.
const FARTHEST: Limit = limits::COORDINATE.widened(1e3);
const FASTEST: Limit = limits::VELOCITY.widened(1e4);

#[inline(always)]
fn check(table: &Table, row: usize, room: &Room) -> Result<(), Refusal> {
    FARTHEST.check_xy("position", table.positions[row].0)?;
    FASTEST.check_xy("velocity", table.velocities[row].0)?;
    limits::SPIN.widened(1e4).check("spin", table.spins[row].0)?;
    limits::MASS.check("mass", table.masses[row].0)?;
    room.check_radius(table.radii[row].0)
}

/// Counting-sorts the balls by grid cell. An invalid ball gets no slot, and is reported once.
pub fn sort_into_grid(
    balls: Balls,
    (mut grid, mut bodies): (ResMut<Grid>, ResMut<Bodies>),
    (room, physics, workers, memory): (Res<Room>, Res<Physics>, Res<Workers>, Res<SolverMemory>),
    mut report: ResMut<StepReport>,
    mut set_aside: MessageWriter<BallSetAside>,
) {
    let tables: Vec<_> = tables(&balls).collect();
    let count = tables.iter().map(|table| table.entities.len()).sum();
    let (grid, bodies) = (&mut *grid, &mut *bodies);
    // Sleepers are parked when few balls are awake. Their layout then depends on them alone, so it
    // can be kept, and keeping it changes no result.
    let (sleepers, digest) = if memory.dormant.is_empty() { (0, 0) } else { digest_sleepers(&tables, &workers) };
    let park = sleepers > 0 && 8 * (count - sleepers) <= count;
    bodies.kept = if park && (bodies.parked, bodies.parked_digest) == (sleepers, digest) { sleepers } else { 0 };
    (bodies.parked, bodies.parked_digest) = (if park { sleepers } else { 0 }, digest);
    let Bodies { slots, all, kept, .. } = bodies;
    let in_cell = |table: &Table, row: usize| !park || table.memories[row].rest.asleep;
    slots.resize(count, NONE);
    if *kept == 0 {
        let gridded = if park { sleepers } else { count };
        lay_out(
            grid,
            &sample(&tables, count, |table, row| in_cell(table, row) && check(table, row, &room).is_ok()),
            gridded,
            physics.gravity,
        );
        sort_by_cell(
            grid,
            slots,
            &tables,
            &workers,
            #[inline(always)]
            |table, row| in_cell(table, row) && check(table, row, &room).is_ok(),
        );
    }
    let mut valid = grid.cell_of.len();
    if valid < count {
        let rows = tables.iter().flat_map(|table| (0..table.entities.len()).map(move |row| (table, row)));
        for ((table, row), slot) in
            rows.zip(slots).filter(|((table, row), slot)| **slot == NONE || !in_cell(table, *row))
        {
            *slot = NONE;
            match check(table, row, &room) {
                Ok(()) => (*slot, valid) = (valid as u32, valid + 1),
                Err(_) if table.memories[row].slot == BallMemory::SET_ASIDE => {}
                Err(reason) => {
                    let ball = table.entities[row];
                    warn!("ball {ball} is set aside: {reason}");
                    set_aside.write(BallSetAside { ball, reason });
                }
            }
        }
    }
    all.resize(valid, Body::BLANK);
    (report.cell_size, report.cell_corner) =
        (grid.cells.size(), grid.cells.corner + grid.frame.origin - grid.cells.size() / 2.0);
}

/// The number of sleepers, and a digest of all that is known of them.
fn digest_sleepers(tables: &[Table], workers: &Workers) -> (usize, u64) {
    let (count, digest, mut before) = (AtomicUsize::new(0), AtomicU64::new(0), 0);
    for table in tables {
        workers.for_each((0..table.entities.len()).step_by(ROWS_PER_JOB), |first| {
            let rows =
                (first..table.entities.len().min(first + ROWS_PER_JOB)).filter(|&row| table.memories[row].rest.asleep);
            let (sleepers, sum) = rows.fold((0, 0_u64), |(sleepers, sum), row| {
                let (position, velocity, memory) = (table.positions[row], table.velocities[row], table.memories[row]);
                let numbers = [
                    position.x,
                    position.y,
                    velocity.x,
                    velocity.y,
                    table.spins[row].0,
                    table.radii[row].0,
                    table.masses[row].0,
                ];
                let names = table.entities[row].to_bits()
                    ^ (u64::from(memory.slot) << 40 | (before + row) as u64).rotate_left(20);
                (sleepers + 1, sum.wrapping_add(mix(names, numbers)))
            });
            count.fetch_add(sleepers, Relaxed);
            digest.fetch_add(sum, Relaxed);
        });
        before += table.entities.len();
    }
    (count.into_inner(), digest.into_inner())
}

/// Gives slots to the balls that are `wanted`, in the order of their cells, and [`NONE`] to the rest.
fn sort_by_cell(
    grid: &mut Grid,
    slots: &mut [u32],
    tables: &[Table],
    workers: &Workers,
    wanted: impl Fn(&Table, usize) -> bool + Sync,
) {
    // Each ball's entry holds its cell until the cells are counted.
    let (frame, layout) = (grid.frame, grid.cells);
    let mut rest = &mut slots[..];
    for table in tables {
        let own = rest.split_off_mut(..table.entities.len()).expect("the tables were counted");
        workers.for_each(own.chunks_mut(ROWS_PER_JOB).enumerate(), |(job, cells)| {
            let (table, frame, layout) = (&table.part(job * ROWS_PER_JOB, cells.len()), frame, layout);
            for (row, cell) in cells.iter_mut().enumerate() {
                let home = frame.home(table.positions[row].0, table.velocities[row].0);
                *cell = if wanted(table, row) { layout.index(home) as u32 } else { NONE };
            }
        });
    }

    // Only the counting takes one thread. Until the paths are planned, `cell_of` is free to hold
    // each ball's rank in its cell.
    let Grid { starts, cell_of: ranks, .. } = grid;
    starts.clear();
    starts.resize(layout.count() + 1, 0);
    ranks.resize(slots.len(), 0);
    for (&cell, rank) in slots.iter().zip(&mut *ranks) {
        if let Some(count) = starts.get_mut(cell as usize) {
            *rank = std::mem::replace(count, *count + 1);
        }
    }
    let mut valid = 0;
    for start in &mut *starts {
        valid += std::mem::replace(start, valid);
    }
    workers.for_each(slots.chunks_mut(ROWS_PER_JOB).zip(ranks.chunks(ROWS_PER_JOB)), |(slots, ranks)| {
        for (slot, rank) in slots.iter_mut().zip(ranks) {
            *slot = starts.get(*slot as usize).map_or(NONE, |start| start + rank);
        }
    });
    ranks.truncate(valid as usize);
}
