//! The broad phase: which balls may meet during this step.

mod box_grid;
mod grid;
mod layout;
mod part;
mod path;
mod path_lanes;
mod paths;
mod pick;
mod search;
mod sort;
mod sweep;
#[cfg(test)]
mod tests;

pub use box_grid::{Bounds, BoxGrid, Cells, drop_repeats};
pub use grid::Grid;
pub use path::{Path, Tube};
pub use pick::Picked;

use super::packing::Bodies;
use super::surfaces::is_surface;
use super::{BallCollisions, Physics, SolverMemory, Stage, StepReport, Workers};
use bevy::prelude::*;
use fearless_simd::{Simd, dispatch};
use std::ops::Range;

/// A ball, and a ball or surface that it may meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    /// The slot of a ball that is awake.
    pub a: u32,
    /// A slot, or the key of a surface.
    pub b: u32,
}

impl Pair {
    /// The slots of its one or two balls.
    pub fn slots(self) -> impl Iterator<Item = u32> {
        [self.a, self.b].into_iter().filter(|key| !is_surface(*key))
    }
}

/// The pairs of balls, each listed with the strip of one of the two.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Pairs(Vec<Vec<Pair>>);

/// Lists every two balls, not both asleep, whose paths come within touching.
pub fn find_ball_pairs(
    (bodies, grid): (Res<Bodies>, Res<Grid>),
    (physics, workers): (Res<Physics>, Res<Workers>),
    memory: Res<SolverMemory>,
    mut pairs: ResMut<Pairs>,
    mut report: ResMut<StepReport>,
) {
    let strips = bodies.strips();
    let has_sleepers = bodies.disturbed || memory.islands.sleepers.count() > 0;
    pairs.resize_with(strips.count, Vec::new);
    pairs.iter_mut().for_each(Vec::clear);
    if physics.ball_collisions != BallCollisions::Off {
        let jobs = pairs.iter_mut().enumerate().map(|(strip, pairs)| (bodies.active_slots(strip), pairs));
        workers.for_each(jobs.filter(|(slots, _)| !slots.is_empty()), |(slots, pairs)| {
            dispatch!(workers.simd, simd => find_in_strip(simd, &grid, &bodies, has_sleepers, slots, pairs));
        });
    }
    report.lap(Stage::BroadPhase);
}

#[inline(always)]
fn find_in_strip<S: Simd>(
    simd: S,
    grid: &Grid,
    bodies: &Bodies,
    has_sleepers: bool,
    slots: Range<u32>,
    pairs: &mut Vec<Pair>,
) {
    let asleep = |slot: u32| has_sleepers && bodies.all[slot as usize].is_asleep();
    let parked = bodies.parked.is_some();
    if !parked {
        grid.sweep(simd, slots.clone(), pairs);
    }
    if grid.has_outliers() {
        // Some balls search all around them, and the sweep leaves their pairs to them.
        let searches = |slot: u32| if parked { !asleep(slot) } else { grid.is_in_second_grid(slot) };
        pairs.retain(|pair| !searches(pair.a) & !searches(pair.b));
        let mut found = Vec::new();
        for &a in grid.outliers_among(slots).iter().filter(|&&slot| searches(slot)) {
            grid.search(simd, [a; 2], &grid.path(a), 0.0, &mut found);
            pairs.extend(found.drain(..).filter(|&b| a < b || !searches(b)).map(|b| Pair { a, b }));
        }
    }
    if has_sleepers {
        pairs.retain(|pair| !asleep(pair.a) || !asleep(pair.b));
        pairs.iter_mut().filter(|pair| asleep(pair.a)).for_each(|pair| std::mem::swap(&mut pair.a, &mut pair.b));
    }
}
