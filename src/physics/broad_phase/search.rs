//! Finds the balls whose paths come within touching, testing eight at a time.

use super::box_grid::{Bounds, drop_repeats};
use super::grid::{Grid, LANES, Path};
use crate::physics::STEP;
use bevy::math::DVec2;
use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use std::ops::Range;

/// A choice of paths by a box in the room.
#[derive(Clone, Copy)]
pub enum Picked {
    /// Those that may reach out of the box between two corners.
    Leaving(DVec2, DVec2),
    /// Those that may reach into the box.
    Entering(Bounds),
}

/// Which of the eight slots from `first` on the ball in `slot` may meet.
#[derive(Clone, Copy, Default)]
struct Hits {
    slot: u32,
    first: u32,
    mask: u32,
}

/// One path, spread over a vector to be held against eight others at a time.
struct Probe<'a, S: Simd> {
    simd: S,
    paths: [&'a [f32]; 5],
    own: [f32x8<S>; 5],
    from: f32x8<S>,
}

/// Hits are kept without a branch and looked at later, so that many tests run at once.
struct Kept<const N: usize, F> {
    hits: [Hits; N],
    length: usize,
    visit: F,
}

impl<const N: usize, F: FnMut(u32, u32)> Kept<N, F> {
    #[inline(always)]
    fn new(visit: F) -> Self {
        Self { hits: [Hits::default(); N], length: 0, visit }
    }

    #[inline(always)]
    fn keep(&mut self, hits: Hits) {
        self.hits[self.length % N] = hits;
        self.length += usize::from(hits.mask != 0);
        if self.length == N {
            self.flush();
        }
    }

    #[inline(always)]
    fn flush(&mut self) {
        for &Hits { slot, first, mut mask } in &self.hits[..std::mem::take(&mut self.length)] {
            while mask != 0 {
                (self.visit)(slot, first + mask.trailing_zeros());
                mask &= mask - 1;
            }
        }
    }
}

impl<'a, S: Simd> Probe<'a, S> {
    #[inline(always)]
    fn new(simd: S, paths: [&'a [f32]; 5], path: &Path, time: f64) -> Self {
        let mut own = [f32x8::splat(simd, 0.0); 5];
        for (lanes, value) in own.iter_mut().zip(path.columns()) {
            *lanes = f32x8::splat(simd, value);
        }
        Self { simd, paths, own, from: f32x8::splat(simd, time as f32) }
    }

    /// A bit for each of the eight paths from `first` on, short of `end`, that touches this one.
    #[inline(always)]
    fn test(&self, first: u32, end: u32) -> u32 {
        let lanes = first as usize..first as usize + LANES;
        let x = f32x8::from_slice(self.simd, &self.paths[0][lanes.clone()]) - self.own[0];
        let y = f32x8::from_slice(self.simd, &self.paths[1][lanes.clone()]) - self.own[1];
        let vx = f32x8::from_slice(self.simd, &self.paths[2][lanes.clone()]) - self.own[2];
        let vy = f32x8::from_slice(self.simd, &self.paths[3][lanes.clone()]) - self.own[3];
        let reach = f32x8::from_slice(self.simd, &self.paths[4][lanes]) + self.own[4];
        let nearest = ((x * vx + y * vy) / (-(vx * vx + vy * vy) - 1e-20)).max(self.from).min(STEP as f32);
        let (x, y) = (x + vx * nearest, y + vy * nearest);
        (x * x + y * y).simd_le(reach * reach).to_bitmask() as u32 & ((1 << (end - first).min(LANES as u32)) - 1)
    }

    /// Tests a run of slots. The first eight are tested even if there are none: that costs less
    /// than a branch that cannot be predicted.
    #[inline(always)]
    fn scan<const N: usize>(
        &self,
        slot: u32,
        Range { start: mut first, end }: Range<u32>,
        kept: &mut Kept<N, impl FnMut(u32, u32)>,
    ) {
        loop {
            let itself = 1 << slot.wrapping_sub(first).min(LANES as u32);
            kept.keep(Hits { slot, first, mask: self.test(first, end) & !itself });
            first += LANES as u32;
            if first >= end {
                break;
            }
        }
    }
}

impl Grid {
    /// The columns of paths, cut to one length so that one bounds check serves all five.
    #[inline(always)]
    fn columns(&self) -> [&[f32]; 5] {
        let [x, y, vx, vy, radius] = &self.paths;
        [x, &y[..x.len()], &vx[..x.len()], &vy[..x.len()], &radius[..x.len()]]
    }

    /// Visits those of `slots` whose paths are `picked`, and perhaps a few that just fail to be.
    pub fn for_each_picked(&self, slots: Range<u32>, picked: Picked, mut visit: impl FnMut(u32)) {
        let mut kept = Kept::<64, _>::new(|_, slot| visit(slot));
        dispatch!(Level::new(), simd => self.pick(simd, slots, picked, &mut kept));
        kept.flush();
    }

    #[inline(always)]
    fn pick<S: Simd>(&self, simd: S, slots: Range<u32>, picked: Picked, kept: &mut Kept<64, impl FnMut(u32, u32)>) {
        // A path leaves a box if its near edge is past a side; it misses one if its far edge is.
        let (low, high, edge) = match picked {
            Picked::Leaving(low, high) => (low, high, 1.0),
            Picked::Entering(bounds) => (bounds.min(), bounds.max(), -1.0),
        };
        let (columns, drift, half_step) = (self.columns(), self.frame.velocity.as_vec2(), STEP as f32 / 2.0);
        let sides = [low, high].map(|corner| (corner - self.frame.origin).as_vec2());
        let sides = [sides[0] + sides[0].abs() * (edge * 1e-6), sides[1] - sides[1].abs() * (edge * 1e-6)];
        for first in slots.clone().step_by(LANES) {
            let lanes = first as usize..first as usize + LANES;
            let mut past = 0;
            for axis in 0..2 {
                let travel = (f32x8::from_slice(simd, &columns[2 + axis][lanes.clone()]) + drift[axis]) * half_step;
                let middle = f32x8::from_slice(simd, &columns[axis][lanes.clone()]) + travel;
                let half = (travel.abs() + f32x8::from_slice(simd, &columns[4][lanes.clone()])) * (edge * 1.001);
                past |= ((middle - half).simd_le(sides[0][axis]) | (middle + half).simd_ge(sides[1][axis])).to_bitmask()
                    as u32;
            }
            let mask = if edge > 0.0 { past } else { !past };
            kept.keep(Hits { slot: first, first, mask: mask & ((1 << (slots.end - first).min(LANES as u32)) - 1) });
        }
    }

    /// Appends every other slot whose path meets that of `slot` after `time`.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, slot: u32, time: f64, found: &mut Vec<u32>) {
        let (path, before) = (self.path(slot), found.len());
        let (bounds, probe) = (path.bounds(time), Probe::new(simd, self.columns(), &path, time));
        let mut kept = Kept::<8, _>::new(|_, other| found.push(other));
        self.cells.for_each_run(
            &bounds.grown(self.reach),
            #[inline(always)]
            |from, to| probe.scan(slot, self.starts[from]..self.starts[to], &mut kept),
        );
        kept.flush();
        let regular = found.len();
        self.second.for_each_near(
            &bounds,
            #[inline(always)]
            |other| {
                if other != slot && probe.test(other, other + 1) != 0 {
                    found.push(other);
                }
            },
        );
        if found.len() > regular {
            drop_repeats(found, before);
        }
    }

    /// Visits each pair of a ball in `slots` and a later one whose paths meet. Pairs with an outlier
    /// may be missed. Neighbours are at most a cell apart, so the later ones lie in two runs: on up
    /// this column, and beside it in the next.
    #[inline(always)]
    pub fn sweep<S: Simd>(&self, simd: S, slots: Range<u32>, mut visit: impl FnMut(u32, u32)) {
        let (rows, count, columns) = (self.cells.rows(), self.cells.count(), self.columns());
        let slots = slots.start..slots.end.min(self.cell_of.len() as u32).max(slots.start);
        // In the first column, later neighbours may also lie at the far end of the table.
        let ordinary = self.starts[rows + 1].clamp(slots.start, slots.end);
        let mut found = Vec::new();
        for slot in slots.start..ordinary {
            self.search(simd, slot, 0.0, &mut found);
            found.drain(..).filter(|&other| other > slot).for_each(|other| visit(slot, other));
        }
        let mut kept = Kept::<256, _>::new(visit);
        for slot in ordinary..slots.end {
            let (cell, probe) =
                (self.cell_of[slot as usize] as usize, Probe::new(simd, columns, &self.path(slot), 0.0));
            let start = |cell: usize| self.starts[cell.min(count)];
            probe.scan(slot, slot + 1..start(cell + 2), &mut kept);
            probe.scan(slot, start(cell + rows - 1)..start(cell + rows + 2), &mut kept);
        }
        kept.flush();
    }
}
