//! Finds the balls whose paths reach into a box or out of it, testing eight at a time.

use super::box_grid::Bounds;
use super::grid::Grid;
use super::path_lanes::come_before;
use crate::physics::STEP;
use crate::physics::lanes::{LANES, bits, counting_from};
use crate::physics::tolerances::F32_ERROR;
use bevy::math::DVec2;
use fearless_simd::{Level, dispatch, f32x8, mask32x8, prelude::*};
use std::ops::Range;

/// A choice of paths by a box in the room.
#[derive(Clone, Copy)]
pub enum Picked {
    /// Those that may reach out of the box between two corners.
    Leaving(DVec2, DVec2),
    /// Those that may reach into the box.
    Entering(Bounds),
}

impl Grid {
    /// Those of `slots` whose paths are `picked`, and perhaps a few that just fail to be.
    pub fn pick(&self, level: Level, slots: Range<u32>, picked: Picked) -> Vec<u32> {
        dispatch!(level, simd => self.pick_with(simd, slots, picked))
    }

    #[inline(always)]
    fn pick_with<S: Simd>(&self, simd: S, slots: Range<u32>, picked: Picked) -> Vec<u32> {
        // A path leaves a box if its near edge is past a side; it misses one if its far edge is.
        let (low, high, edge) = match picked {
            Picked::Leaving(low, high) => (low, high, 1.0),
            Picked::Entering(bounds) => (bounds.min(), bounds.max(), -1.0),
        };
        let columns = self.paths.columns();
        let drift = self.frame.velocity.as_vec2();
        let half_step = STEP as f32 / 2.0;
        let sides = [low, high].map(|corner| (corner - self.frame.origin).as_vec2());
        let sides = [
            sides[0] + sides[0].abs() * (edge * F32_ERROR as f32),
            sides[1] - sides[1].abs() * (edge * F32_ERROR as f32),
        ];
        let mut found = Vec::new();
        for first in slots.clone().step_by(LANES) {
            let lanes = first as usize..first as usize + LANES;
            let mut past = mask32x8::splat(simd, false);
            for axis in 0..2 {
                let travel = (f32x8::from_slice(simd, &columns[2 + axis][lanes.clone()]) + drift[axis]) * half_step;
                let middle = f32x8::from_slice(simd, &columns[axis][lanes.clone()]) + travel;
                let half = (travel.abs() + f32x8::from_slice(simd, &columns[4][lanes.clone()])) * (edge * 1.001);
                past |= (middle - half).simd_le(sides[0][axis]) | (middle + half).simd_ge(sides[1][axis]);
            }
            let chosen = (if edge > 0.0 { past } else { !past }) & come_before(counting_from(simd, first), slots.end);
            bits(chosen.to_bitmask() as u32).for_each(|lane| found.push(first + lane as u32));
        }
        found
    }
}
