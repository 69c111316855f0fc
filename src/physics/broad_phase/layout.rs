//! Chooses the grid's frame and cells for a step, from a sample of the balls.

use super::box_grid::{Bounds, Cells};
use super::grid::Grid;
use super::path::{Frame, margin};
use crate::physics::STEP;
use crate::physics::gather::Table;
use bevy::math::DVec2;

/// Balls that the layout is chosen from. Any layout gives the right pairs; a good one, sooner.
const SAMPLES: usize = 128;
/// Table entries for each ball. Sparser scenes fold.
const CELLS_PER_BALL: usize = 3;
/// What an outlier costs, in searches of cells that fit the typical ball tightly.
const OUTLIER_COST: f64 = 60.0;

pub struct Sample {
    position: DVec2,
    velocity: DVec2,
    radius: f64,
    falls: bool,
}

/// Balls from all through the tables, less those that are not `wanted`.
pub fn sample(tables: &[Table], count: usize, wanted: impl Fn(&Table, usize) -> bool) -> Vec<Sample> {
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

/// Gives the grid a frame and cells that suit `count` balls like the samples.
pub fn lay_out(grid: &mut Grid, samples: &[Sample], count: usize, gravity: DVec2) {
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
