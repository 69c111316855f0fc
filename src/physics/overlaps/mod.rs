//! Mends overlaps that no load explains, by moving balls and leaving their speeds alone.
//!
//! They come from outside: a ball put on another, a radius that grew, a wall that was moved. A
//! heavy landing may also squeeze balls further than they may be.

mod easing;
mod solids;

pub use easing::ease_balls_apart;
pub use solids::{keep_clear, push_out_of_solids, surfaces_around};

use super::broad_phase::Pair;
use super::lanes::lesser;
use super::packing::{Body, State};
use super::solver::Tier;
use super::surfaces::is_surface;
use super::tolerances::{DEEPEST, OVERLAP};
use bevy::math::DVec2;
use bevy::prelude::*;

/// What a step has found to mend.
#[derive(Resource, Default)]
pub struct Overlaps {
    /// Pairs of balls that overlap.
    pub pairs: Vec<Pair>,
    /// The slots of balls that overlap a surface or are within a solid.
    pub in_solids: Vec<u32>,
    /// Every ball that is being moved, by slot, with where it was before.
    origins: Vec<(u32, DVec2)>,
}

impl Overlaps {
    pub fn note(&mut self, pair: Pair) {
        if is_surface(pair.b) { self.in_solids.push(pair.a) } else { self.pairs.push(pair) }
    }
}

/// How far two balls may overlap, as a share of the smaller radius. Loads squeeze supported ones. For
/// a ball against a surface, give it twice.
#[inline]
pub fn allowed_overlap(a: &Body, b: &Body) -> f64 {
    let allowed = |ball: &Body| match ball.state {
        State::Free => 0.0,
        // With substeps still to spare, no load explains more than they aim at.
        State::Supported if ball.tier < Tier::HIGHEST => OVERLAP.into(),
        _ => DEEPEST,
    };
    lesser(allowed(a), allowed(b))
}
