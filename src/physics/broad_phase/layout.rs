//! Chooses the grid's frame and cells for a step, from a sample of the balls. Any layout gives the
//! right pairs; a good one gives them sooner.

use super::box_grid::{Bounds, Cells};
use super::grid::Grid;
use super::path::{Frame, margin};
use crate::physics::STEP;
use crate::physics::gravity::FreeFall;
use crate::physics::packing::{State, Table};
use crate::physics::tolerances::*;
use bevy::math::DVec2;

pub struct Sample {
    position: DVec2,
    velocity: DVec2,
    radius: f64,
    is_jostled: bool,
}

/// Balls from all through the tables, less those that are not `wanted`.
pub fn sample(tables: &[Table], count: usize, wanted: impl Fn(&Table, usize) -> bool) -> Vec<Sample> {
    // Golden-ratio strides cannot fall in step with the rows of a lattice.
    let spread = |i: usize| ((u64::from((i as u32).wrapping_mul(0x9E37_79B9)) * count as u64) >> 32) as usize;
    let samples = (count / 8).clamp(FEWEST_LAYOUT_SAMPLES, LAYOUT_SAMPLES);
    let pick = |i| {
        let mut row = if count <= samples { i } else { spread(i) };
        let mut tables = tables.iter();
        let mut table = tables.next()?;
        while row >= table.len() {
            row -= table.len();
            table = tables.next()?;
        }
        wanted(table, row).then(|| Sample {
            position: table.position[row].0,
            velocity: table.velocity[row].0,
            radius: table.radius[row].0,
            is_jostled: table.memory[row].state != State::Free,
        })
    };
    (0..count.min(samples)).filter_map(pick).collect()
}

impl Grid {
    /// Takes a frame and cells that suit `count` balls like the samples.
    pub(super) fn lay_out(&mut self, samples: &[Sample], count: usize, fall: FreeFall) {
        let median = |of: fn(&Sample) -> f64| {
            let mut values: Vec<_> = samples.iter().map(of).collect();
            if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(samples.len() / 2, f64::total_cmp).1 }
        };
        let frame = Frame {
            origin: DVec2::new(median(|s| s.position.x), median(|s| s.position.y)),
            velocity: DVec2::new(median(|s| s.velocity.x), median(|s| s.velocity.y)),
        };
        let extent = |s: &Sample| {
            let travel = (s.velocity - frame.velocity).abs().max_element() * STEP / 2.0;
            let bending = (fall.pull + fall.drag * s.velocity.length()) * STEP * STEP;
            s.radius + margin(s.radius, s.velocity, s.is_jostled) + travel + bending
        };
        let reach = cheapest_reach(samples.iter().map(extent).collect());
        let point = |s: &Sample| Bounds::swept(s.position - frame.origin, s.position - frame.origin, reach);
        let area = samples.iter().map(point).reduce(Bounds::union).unwrap_or_default();
        let area = area.grown(area.half.min_element() * GRID_SPARE);
        self.frame = frame;
        self.reach = reach;
        self.cells = Cells::new(area, 2.0 * reach, CELLS_PER_BALL * count);
        self.second.reset(Cells::new(area, OUTLIER_CELL * 2.0 * reach, count / 2), reach);
    }
}

/// The reach that best weighs crowded cells against outliers, given how far each ball extends.
fn cheapest_reach(mut extents: Vec<f64>) -> f64 {
    extents.sort_unstable_by(f64::total_cmp);
    let mut least_cost = f64::INFINITY;
    let mut reach = 1.0;
    let mut area = 0.0;
    for (index, &extent) in extents.iter().enumerate() {
        let regular = index as f64 + 1.0;
        area += extent * extent;
        let cost = regular * extent * extent / (area / regular) + OUTLIER_COST * (extents.len() as f64 - regular);
        if cost <= least_cost {
            least_cost = cost;
            reach = extent;
        }
    }
    reach * CELL_SPARE
}
