//! The test of whether two paths touch, for eight pairs at a time.

use super::path::Path;
use crate::physics::STEP;
use crate::physics::lanes::{Bounded, LANES};
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u32x8};

/// Eight paths, as their [columns](Path::columns).
#[derive(Clone, Copy)]
pub struct PathLanes<S: Simd>([f32x8<S>; 5]);

impl<S: Simd> PathLanes<S> {
    /// Those of the slots from `first` on.
    #[inline(always)]
    pub fn load(simd: S, columns: [&[f32]; 5], first: u32) -> Self {
        let mut paths = [f32x8::splat(simd, 0.0); 5];
        for (lanes, column) in paths.iter_mut().zip(columns) {
            *lanes = f32x8::from_slice(simd, &column[first as usize..first as usize + LANES]);
        }
        Self(paths)
    }

    /// One path in every lane.
    #[inline(always)]
    pub fn splat(simd: S, path: &Path) -> Self {
        let mut paths = [f32x8::splat(simd, 0.0); 5];
        for (lanes, number) in paths.iter_mut().zip(path.columns()) {
            *lanes = f32x8::splat(simd, number);
        }
        Self(paths)
    }

    /// Whether each touches the other of its lane, from `time` into the step on.
    #[inline(always)]
    pub fn meet(self, others: Self, time: f32) -> mask32x8<S> {
        let (Self(own), Self(other)) = (self, others);
        let (x, y) = (own[0] - other[0], own[1] - other[1]);
        let (vx, vy) = (own[2] - other[2], own[3] - other[3]);
        let reach = own[4] + other[4];
        let nearest = ((x * vx + y * vy) / (-1e-20 - (vx * vx + vy * vy))).at_least(time).at_most(STEP as f32);
        let (x, y) = (x + vx * nearest, y + vy * nearest);
        (x * x + y * y).simd_le(reach * reach)
    }
}

/// Which of some slots come before `end`. Signed numbers take fewer instructions to compare.
#[inline(always)]
pub fn come_before<S: Simd>(slots: u32x8<S>, end: u32) -> mask32x8<S> {
    slots.cast_signed().simd_lt(i32x8::splat(slots.simd, end as i32))
}
