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

/// The tests that are noted before their pairs are listed. A call to grow a list would spill the registers.
const NOTED: usize = 64;

/// A test of eight slots that has found pairs.
#[derive(Clone, Copy, Default)]
struct Match {
    first: u32,
    /// How far on their partners are.
    shift: u32,
    /// A bit for each slot that meets its partner.
    lanes: u32,
}

#[inline(always)]
fn list_pairs<S: Simd>(simd: S, matches: &[Match], pairs: &mut Vec<Pair>) {
    let (mut firsts, mut shifts) = ([0; NOTED * LANES], [0; NOTED * LANES]);
    let mut count = 0;
    for &Match { first, shift, lanes } in matches {
        shifts[count..][..LANES].fill(shift);
        let chosen = mask32x8::from_bitmask(simd, lanes.into());
        count += write_chosen(&mut firsts[count..], counting_from(simd, first), chosen);
    }
    pairs.extend(firsts.iter().zip(&shifts).take(count).map(|(&a, shift)| Pair { a, b: a + shift }));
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

        let columns = self.paths.columns();
        let mut matches = [Match::default(); NOTED];
        let mut count = 0;
        for first in (start..end).step_by(LANES) {
            let [above, beside] = self.shifts_to_neighbours(simd, first..end.min(first + LANES as u32));
            // One loop takes both ranges, because leaving a loop costs a mispredicted branch.
            let mut shift = if above.is_empty() { beside.start } else { above.start };
            while shift < beside.end {
                let (own, is_own) =
                    (PathLanes::load(simd, columns, first), come_before(counting_from(simd, first), end));
                while shift < beside.end && count < NOTED {
                    let meets = own.meet(PathLanes::load(simd, columns, first + shift), 0.0) & is_own;
                    // Each test is written down, and kept only if it is a match: that needs no branch.
                    matches[count] = Match { first, shift, lanes: meets.to_bitmask() as u32 };
                    count += usize::from(matches[count].lanes != 0);
                    shift = std::hint::select_unpredictable(shift + 1 == above.end, beside.start, shift + 1);
                }
                if count == NOTED {
                    list_pairs(simd, &matches[..std::mem::take(&mut count)], pairs);
                }
            }
        }
        list_pairs(simd, &matches[..count], pairs);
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
