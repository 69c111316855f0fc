//! Lays out the grid for this step and gives every valid ball its slot.

use super::box_grid::{Bounds, Cells};
use super::grid::{Frame, Grid, margin};
use crate::physics::body::{Bodies, Body, NONE};
use crate::physics::gather::{Balls, Table, mix, tables};
use crate::physics::limits::{self, Limit, Refusal};
use crate::physics::{BallMemory, BallSetAside, Physics, Room, STEP, SolverMemory, StepReport, Workers};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// Balls that the layout is chosen from. Any layout gives the right pairs; a good one, sooner.
const SAMPLES: usize = 128;
/// Table entries for each ball. Sparser scenes fold.
const CELLS_PER_BALL: usize = 3;
/// What an outlier costs, in searches of cells that fit the typical ball tightly.
const OUTLIER_COST: f64 = 60.0;
/// Rows that one job finds the cells of.
const ROWS_PER_JOB: usize = 1280;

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
        sort_by_cell(grid, slots, &tables, &workers, |table, row| {
            in_cell(table, row) && check(table, row, &room).is_ok()
        });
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
            for (row, cell) in (job * ROWS_PER_JOB..).zip(cells) {
                let home = frame.home(table.positions[row].0, table.velocities[row].0);
                *cell = if wanted(table, row) { layout.index(home) as u32 } else { NONE };
            }
        });
    }

    grid.starts.clear();
    grid.starts.resize(grid.cells.count() + 1, 0);
    for &cell in slots.iter().filter(|cell| **cell != NONE) {
        grid.starts[cell as usize] += 1;
    }
    let mut valid = 0;
    for start in &mut grid.starts {
        valid += *start;
        *start = valid;
    }
    grid.cell_of.resize(valid as usize, 0);
    for slot in slots.iter_mut().rev().filter(|cell| **cell != NONE) {
        let start = &mut grid.starts[*slot as usize];
        *start -= 1;
        grid.cell_of[*start as usize] = std::mem::replace(slot, *start);
    }
}

struct Sample {
    position: DVec2,
    velocity: DVec2,
    radius: f64,
    falls: bool,
}

fn sample(tables: &[Table], count: usize, wanted: impl Fn(&Table, usize) -> bool) -> Vec<Sample> {
    // Golden-ratio strides cannot fall in step with the rows of a lattice.
    let spread = |i: usize| ((u64::from((i as u32).wrapping_mul(0x9E37_79B9)) * count as u64) >> 32) as usize;
    let pick = |i| {
        let mut row = if count <= SAMPLES { i } else { spread(i) };
        let table =
            tables.iter().find(|table| row.checked_sub(table.entities.len()).map(|rest| row = rest).is_none())?;
        wanted(table, row).then(|| Sample {
            position: table.positions[row].0,
            velocity: table.velocities[row].0,
            radius: table.radii[row].0,
            falls: !table.memories[row].rest.supported,
        })
    };
    (0..count.min(SAMPLES)).filter_map(pick).collect()
}

fn lay_out(grid: &mut Grid, samples: &[Sample], count: usize, gravity: DVec2) {
    let median = |of: fn(&Sample) -> f64| {
        let mut values: Vec<_> = samples.iter().map(of).collect();
        if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(samples.len() / 2, f64::total_cmp).1 }
    };
    let frame = Frame {
        origin: DVec2::new(median(|s| s.position.x), median(|s| s.position.y)),
        velocity: DVec2::new(median(|s| s.velocity.x), median(|s| s.velocity.y)),
    };
    let fall = gravity.length() * STEP * STEP;
    let extent = |s: &Sample| {
        let travel = (s.velocity - frame.velocity).abs().max_element() * STEP / 2.0;
        s.radius + margin(s.radius, s.velocity, s.falls) + travel + fall
    };
    let reach = cheapest_reach(samples.iter().map(extent).collect());
    let point = |s: &Sample| Bounds::swept(s.position - frame.origin, s.position - frame.origin, reach);
    let area = samples.iter().map(point).reduce(Bounds::union).unwrap_or_default();
    let area = area.grown(area.half.min_element() * 0.06);
    (grid.frame, grid.reach) = (frame, reach);
    grid.cells = Cells::new(area, 2.0 * reach, CELLS_PER_BALL * count);
    grid.second.reset(Cells::new(area, 8.0 * reach, count / 2));
}

/// The reach that best weighs crowded cells against outliers, given how far each ball extends.
fn cheapest_reach(mut extents: Vec<f64>) -> f64 {
    extents.sort_unstable_by(f64::total_cmp);
    let (mut best, mut area) = ((f64::INFINITY, 1.0), 0.0);
    for (index, &extent) in extents.iter().enumerate() {
        let regular = index as f64 + 1.0;
        area += extent * extent;
        let cost = regular * extent * extent / (area / regular) + OUTLIER_COST * (extents.len() as f64 - regular);
        if cost <= best.0 {
            best = (cost, extent);
        }
    }
    // Leaves room for the balls that were not sampled, and for those that speed up.
    best.1 * 1.2
}
