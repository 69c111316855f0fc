//! Finds all pairs of paths that touch, when the step starts.
//!
//! Balls in a row of slots have their neighbours about equally far on. So eight of them are held against the
//! eight that are one slot on, two slots on and so forth, and no lane of a vector is idle.

use super::Pair;
use super::grid::Grid;
use super::path_lanes::{PathLanes, come_before};
use crate::physics::lanes::{LANES, counting_from, write_chosen};
use fearless_simd::{mask32x8, prelude::*, u32x8};
use std::ops::Range;

/// The pairs that are collected before they are appended. A call to grow a list would spill the registers.
const HELD: usize = 512;

struct HeldPairs {
    /// The first slot of each, and how far on its second is.
    firsts: [u32; HELD + LANES],
    shifts: [u32; HELD + LANES],
    count: usize,
}

impl HeldPairs {
    #[inline(always)]
    fn is_full(&self) -> bool {
        self.count >= HELD
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, slots: u32x8<S>, shift: u32, chosen: mask32x8<S>) {
        self.shifts[self.count..][..LANES].fill(shift);
        self.count += write_chosen(&mut self.firsts[self.count..], slots, chosen);
    }

    #[inline(always)]
    fn move_to(&mut self, pairs: &mut Vec<Pair>) {
        let held = self.firsts.iter().zip(&self.shifts).take(std::mem::take(&mut self.count));
        pairs.extend(held.map(|(&a, shift)| Pair { a, b: a + shift }));
    }
}

impl Grid {
    /// Appends each pair of a ball in `slots` and a later one whose paths meet. Pairs with an outlier
    /// may be missed.
    #[inline(always)]
    pub fn sweep<S: Simd>(&self, simd: S, slots: Range<u32>, pairs: &mut Vec<Pair>) {
        let slots = slots.start..slots.end.min(self.balls_in_cells() as u32).max(slots.start);
        // In the first and the last column, neighbours may also lie at the other end of the table.
        let rows = self.cells.rows();
        let start = self.starts[rows + 1].clamp(slots.start, slots.end);
        let end = self.starts[self.cells.count() - rows - 1].clamp(start, slots.end);
        let mut found = Vec::new();
        for a in (slots.start..start).chain(end..slots.end) {
            self.search(simd, [a; 2], &self.path(a), 0.0, &mut found);
            pairs.extend(found.drain(..).filter(|&b| b > a).map(|b| Pair { a, b }));
        }

        let columns = self.columns();
        let mut held = HeldPairs { firsts: [0; _], shifts: [0; _], count: 0 };
        for first in (start..end).step_by(LANES) {
            let [above, beside] = self.shifts_to_neighbours(simd, first..end.min(first + LANES as u32));
            // One loop takes both ranges, because leaving a loop costs a mispredicted branch.
            let mut shift = if above.is_empty() { beside.start } else { above.start };
            while shift < beside.end {
                let own_slots = counting_from(simd, first);
                let (own, is_own) = (PathLanes::load(simd, columns, first), come_before(own_slots, end));
                while shift < beside.end && !held.is_full() {
                    held.add(own_slots, shift, own.meet(PathLanes::load(simd, columns, first + shift), 0.0) & is_own);
                    shift = std::hint::select_unpredictable(shift + 1 == above.end, beside.start, shift + 1);
                }
                if held.is_full() {
                    held.move_to(pairs);
                }
            }
        }
        held.move_to(pairs);
    }

    /// How far after some `slots` their later neighbours may lie. Those are at most a cell away, so in two
    /// runs: on up the same column, and beside it in the next.
    #[inline(always)]
    fn shifts_to_neighbours<S: Simd>(&self, simd: S, slots: Range<u32>) -> [Range<u32>; 2] {
        let rows = self.cells.rows();
        let cells = self.cell_of(slots.start)..self.cell_of(slots.end - 1) + 1;
        let (none, all) = (u32x8::splat(simd, 0), u32x8::splat(simd, u32::MAX));
        let (mut above, mut nearest_beside, mut farthest_beside) = (none, all, none);
        for cell in cells.step_by(LANES) {
            let starts = &self.starts[cell..cell + rows + 2 + LANES];
            let first = u32x8::from_slice(simd, &starts[..LANES]).max(slots.start);
            let end = u32x8::from_slice(simd, &starts[1..][..LANES]).min(slots.end);
            let has_any = first.cast_signed().simd_lt(end.cast_signed());
            above = above.max(has_any.select(u32x8::from_slice(simd, &starts[2..][..LANES]) - first, none));
            let beside = u32x8::from_slice(simd, &starts[rows - 1..][..LANES]);
            nearest_beside = nearest_beside.min(has_any.select(beside - end + 1, all));
            let past_beside = u32x8::from_slice(simd, &starts[rows + 2..][..LANES]);
            farthest_beside = farthest_beside.max(has_any.select(past_beside - first, none));
        }
        let above = above.reduce_max();
        [1..above, nearest_beside.reduce_min().max(above)..farthest_beside.reduce_max()]
    }
}
