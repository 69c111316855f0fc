//! Finds the balls whose paths come within touching of one path.

use super::box_grid::drop_repeats;
use super::grid::Grid;
use super::path::Path;
use super::path_lanes::{PathLanes, come_before};
use crate::physics::lanes::{LANES, append_chosen, counting_from, write_chosen};
use fearless_simd::{mask32x8, prelude::*, u32x8};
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
    /// The first eight slots of a run, and which of them it meets.
    #[inline(always)]
    fn test(&self, run: Range<u32>) -> (u32x8<S>, mask32x8<S>) {
        let slots = counting_from(self.simd, run.start);
        let meets = self.own.meet(PathLanes::load(self.simd, self.columns, run.start), self.time);
        let is_left_out = slots.simd_eq(self.left_out[0]) | slots.simd_eq(self.left_out[1]);
        (slots, meets & come_before(slots, run.end) & !is_left_out)
    }

    /// Appends all that it meets of a run.
    #[inline(always)]
    fn find_in(&self, mut run: Range<u32>, found: &mut Vec<u32>) {
        while !run.is_empty() {
            let (slots, meets) = self.test(run.clone());
            append_chosen(found, slots, meets);
            run.start += LANES as u32;
        }
    }
}

impl Grid {
    /// Appends every slot whose path meets `path` after `time`, but for its own `slot` and `except`.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, [slot, except]: [u32; 2], path: &Path, time: f64, found: &mut Vec<u32>) {
        // The rarer cases are functions of their own, which leaves the registers to the usual one.
        let search = Search { slot, except, path: *path, time };
        let before = found.len();
        match self.runs_around(slot) {
            Some(runs) => {
                let is_long = runs.iter().fold(0, |longest, run| longest.max(run.end - run.start)) > LANES as u32;
                self.search_starts_of_runs(simd, search, runs, found);
                if is_long {
                    self.search_rest_of_runs(simd, search, found);
                }
            }
            None => self.search_cells(simd, search, found),
        }
        if self.second.may_have_near(&path.bounds(time)) {
            let regular = found.len();
            self.search_second_grid(simd, search, found);
            if found.len() > regular {
                drop_repeats(found, before);
            }
        }
    }

    #[inline(always)]
    fn probe<S: Simd>(&self, simd: S, Search { slot, except, path, time }: Search) -> Probe<'_, S> {
        let own = PathLanes::splat(simd, &path);
        Probe { simd, columns: self.columns(), own, time: time as f32, left_out: [slot, except] }
    }

    /// The slots of the three by three cells around a ball's own, if no other cell can hold a ball that it meets.
    #[inline(always)]
    fn runs_around(&self, slot: u32) -> Option<[Range<u32>; 3]> {
        let rows = self.cells.rows();
        let first = self.listed[slot as usize].only_cell()?.checked_sub(self.cells.first() + rows + 1)?;
        let length = 2 * rows + 4;
        // At either end of the table, some of those cells lie at the other.
        if first + length > self.cells.count() + 1 {
            return None;
        }
        let starts = &self.starts[first..][..length];
        let run = |column: usize| starts[column * rows]..starts[column * rows + 3];
        Some([run(0), run(1), run(2)])
    }

    /// Tests the first eight slots of each run, even of an empty one: that costs less than a branch.
    #[inline(always)]
    fn search_starts_of_runs<S: Simd>(&self, simd: S, search: Search, runs: [Range<u32>; 3], found: &mut Vec<u32>) {
        let before = found.len();
        found.extend_from_slice(&[0; 3 * LANES]);
        let list = &mut found[before..][..3 * LANES];
        let probe = self.probe(simd, search);
        let [left, middle, right] = runs;
        let mut count = 0;
        for (slots, meets) in [probe.test(left), probe.test(middle), probe.test(right)] {
            count += write_chosen(&mut list[count..], slots, meets);
        }
        found.truncate(before + count);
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
