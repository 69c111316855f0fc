//! The broad phase: which balls may meet during this step.

mod box_grid;
mod grid;
mod sort;

pub use box_grid::{Bounds, BoxGrid, Cells, drop_repeats};
pub use grid::Grid;
pub use sort::sort_into_grid;

use super::body::Bodies;
use super::{BallCollisions, Physics, Stage, StepReport, Workers};
use bevy::prelude::*;
use fearless_simd::{Level, Simd, dispatch};
use std::ops::Range;

/// A ball, and a ball or surface that it may meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    /// The slot of a ball that is awake.
    pub a: u32,
    /// A slot, or the key of a surface.
    pub b: u32,
}

/// The pairs of each strip, listed with the strip of their `a`. The broad phase and the surface
/// systems all add to these, because impacts are exact only if one resolver takes them in time order.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Pairs(Vec<Vec<Pair>>);

/// Lists every two balls, not both asleep, whose paths come within touching.
pub fn find_ball_pairs(
    (bodies, grid): (Res<Bodies>, Res<Grid>),
    (physics, workers): (Res<Physics>, Res<Workers>),
    mut pairs: ResMut<Pairs>,
    mut report: ResMut<StepReport>,
) {
    let strips = bodies.strips();
    pairs.resize_with(strips.count, Vec::new);
    pairs.iter_mut().for_each(Vec::clear);
    if physics.ball_collisions != BallCollisions::Off && !bodies.all_asleep() {
        workers.for_each(pairs.iter_mut().enumerate(), |(strip, pairs)| {
            let slots = strips.start(strip)..strips.start(strip + 1).min(bodies.all.len() as u32);
            dispatch!(Level::new(), simd => find_in_strip(simd, &grid, &bodies, slots, pairs));
        });
    }
    report.lap(Stage::BroadPhase);
}

#[inline(always)]
fn find_in_strip<S: Simd>(simd: S, grid: &Grid, bodies: &Bodies, slots: Range<u32>, pairs: &mut Vec<Pair>) {
    let any_asleep = bodies.sleepers > 0;
    let all_alike = !any_asleep && grid.outliers.is_empty();
    // Of two balls, the one of higher rank lists the pair; if they are alike, the one that is first.
    let rank = |slot: u32| match any_asleep && bodies.all[slot as usize].rest.asleep {
        true => 0,
        false => 1 + u8::from(grid.is_outlier(slot)),
    };
    let mut found = Vec::new();
    for a in slots {
        let own = if all_alike { 1 } else { rank(a) };
        if own == 0 {
            continue;
        }
        let everywhere = any_asleep || own == 2;
        grid.search(simd, a, 0.0, if everywhere { 0 } else { a + 1 }, everywhere, &mut found);
        for b in found.drain(..) {
            if all_alike || (rank(b), a) < (own, b) {
                pairs.push(Pair { a, b });
            }
        }
    }
}
