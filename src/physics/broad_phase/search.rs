//! Finds the balls whose paths come within touching of one path.

use super::box_grid::drop_repeats;
use super::grid::Grid;
use super::path::Path;
use super::path_lanes::PathLanes;
use crate::physics::lanes::{LANES, bits};
use fearless_simd::prelude::*;
use std::ops::Range;

/// What is looked for: the paths that meet one from some time on.
#[derive(Clone, Copy)]
struct Search {
    slot: u32,
    /// Another slot that is not to be found.
    except: u32,
    path: Path,
    time: f64,
}

/// A search, ready to be held against eight paths at a time.
struct Probe<'a, S: Simd> {
    simd: S,
    columns: [&'a [f32]; 5],
    own: PathLanes<S>,
    time: f32,
    left_out: [u32; 2],
}

impl<S: Simd> Probe<'_, S> {
    /// A bit for each of the first eight slots of a run that it meets.
    #[inline(always)]
    fn test(&self, run: &Range<u32>) -> u32 {
        let meets = self.own.meet(PathLanes::load(self.simd, self.columns, run.start), self.time);
        // A slot that is not among the eight gets a bit past theirs.
        let bit = |slot: u32| 1 << slot.wrapping_sub(run.start).min(LANES as u32);
        meets.to_bitmask() as u32 & (bit(run.end) - 1) & !bit(self.left_out[0]) & !bit(self.left_out[1])
    }

    /// Appends all that it meets of a run.
    #[inline(always)]
    fn find_in(&self, mut run: Range<u32>, found: &mut Vec<u32>) {
        while !run.is_empty() {
            bits(self.test(&run)).for_each(|lane| found.push(run.start + lane as u32));
            run.start += LANES as u32;
        }
    }

    /// The same for the first eight slots of three runs. It tests even an empty one: that costs less than a branch.
    #[inline(always)]
    fn find_in_starts(&self, [left, middle, right]: &[Range<u32>; 3], found: &mut Vec<u32>) {
        let starts = [left.start, middle.start, right.start, 0];
        for bit in bits(self.test(left) | self.test(middle) << LANES | self.test(right) << (2 * LANES)) {
            found.push(starts[bit / LANES] + (bit % LANES) as u32);
        }
    }
}

impl Grid {
    /// Appends every slot whose path meets `path` after `time`, but for its own `slot` and `except`.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, [slot, except]: [u32; 2], path: &Path, time: f64, found: &mut Vec<u32>) {
        // The rarer cases are functions of their own, which leaves the registers to the usual one.
        let search = || Search { slot, except, path: *path, time };
        let before = found.len();
        match self.runs_around(slot) {
            Some(runs) => {
                let may_be_long = runs.iter().fold(0, |all, run| all | (run.end - run.start)) >= LANES as u32;
                self.probe(simd, search()).find_in_starts(&runs, found);
                if may_be_long {
                    self.search_rest_of_runs(simd, search(), found);
                }
            }
            None => self.search_cells(simd, search(), found),
        }
        if self.second.may_have_near(&path.bounds(time)) {
            let regular = found.len();
            self.search_second_grid(simd, search(), found);
            if found.len() > regular {
                drop_repeats(found, before);
            }
        }
    }

    #[inline(always)]
    fn probe<S: Simd>(&self, simd: S, Search { slot, except, path, time }: Search) -> Probe<'_, S> {
        let columns = self.paths.columns();
        Probe { simd, columns, own: PathLanes::splat(simd, &path), time: time as f32, left_out: [slot, except] }
    }

    /// The slots of the three by three cells around a ball's own, if no other cell can hold a ball that it meets.
    #[inline(always)]
    fn runs_around(&self, slot: u32) -> Option<[Range<u32>; 3]> {
        let rows = self.cells.rows();
        let first = self.listed[slot as usize].cell.wrapping_sub((self.cells.first() + rows + 1) as u32) as usize;
        // This fails for a ball in the second grid, and at either end of the table, where some of those cells lie
        // at the other.
        let starts = self.starts[..=self.cells.count()].get(first..first.wrapping_add(2 * rows + 4))?;
        let run = |column: usize| starts[column * rows]..starts[column * rows + 3];
        Some([run(0), run(1), run(2)])
    }

    #[inline(never)]
    fn search_rest_of_runs<S: Simd>(&self, simd: S, search: Search, found: &mut Vec<u32>) {
        for run in self.runs_around(search.slot).into_iter().flatten().filter(|run| run.len() > LANES) {
            self.search_run(simd, search, run.start + LANES as u32..run.end, found);
        }
    }

    #[inline(never)]
    fn search_cells<S: Simd>(&self, simd: S, search: Search, found: &mut Vec<u32>) {
        self.cells.for_each_run(&search.path.bounds(search.time).grown(self.reach), |from, to| {
            self.search_run(simd, search, self.starts[from]..self.starts[to], found);
        });
    }

    #[inline(never)]
    fn search_run<S: Simd>(&self, simd: S, search: Search, run: Range<u32>, found: &mut Vec<u32>) {
        simd.vectorize(
            #[inline(always)]
            || self.probe(simd, search).find_in(run, found),
        );
    }

    #[inline(never)]
    fn search_second_grid<S: Simd>(&self, simd: S, search: Search, found: &mut Vec<u32>) {
        simd.vectorize(
            #[inline(always)]
            || {
                let probe = self.probe(simd, search);
                self.second.for_each_near(
                    &search.path.bounds(search.time),
                    #[inline(always)]
                    |other| probe.find_in(other..other + 1, found),
                );
            },
        );
    }
}
