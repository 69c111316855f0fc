//! Finds the balls whose paths come within touching, testing eight at a time.

use super::box_grid::{Bounds, drop_repeats};
use super::grid::Grid;
use super::path::Path;
use crate::physics::STEP;
use crate::physics::lanes::{Bounded, LANES};
use crate::physics::tolerances::F32_ERROR;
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

/// Slots that are tested before any result is looked at, so that many tests run at once.
const CHUNK: usize = 256;
/// Marks the result of a first test of runs of which some are longer than a vector.
const LONGER: u32 = 1 << 31;

/// One path, spread over a vector to be held against eight others at a time.
struct Probe<'a, S: Simd> {
    simd: S,
    paths: [&'a [f32]; 5],
    own: [f32x8<S>; 5],
    from: f32x8<S>,
}

/// Where the neighbours lie that come after a slot. They are at most a cell away, so in two runs: on up its
/// column, and beside it in the next.
struct LaterRuns<'a> {
    starts: &'a [u32],
    cell_of: &'a [u32],
    rows: usize,
}

impl LaterRuns<'_> {
    #[inline(always)]
    fn of(&self, slot: u32) -> [Range<u32>; 2] {
        let cell = self.cell_of[slot as usize] as usize;
        let beside = &self.starts[cell + self.rows - 1..][..4];
        [slot + 1..self.starts[cell + 2], beside[0]..beside[3]]
    }
}

/// A bit for each of the first eight slots of a run.
#[inline(always)]
fn lanes_in(run: &Range<u32>) -> u32 {
    (1 << run.end.wrapping_sub(run.start).min(LANES as u32)) - 1
}

#[inline(always)]
fn for_each_bit(mut mask: u32, mut visit: impl FnMut(u32)) {
    while mask != 0 {
        visit(mask.trailing_zeros());
        mask &= mask - 1;
    }
}

/// Visits each of `slots`, `stride` apart, whose `mask` is not zero. They are collected without a
/// branch, which could not be predicted.
#[inline(always)]
fn for_each_marked(slots: Range<u32>, stride: usize, mask: impl Fn(u32) -> u32, mut visit: impl FnMut(u32, u32)) {
    let mut marked = [(0, 0); CHUNK];
    let mut slot = slots.start;
    while slot < slots.end {
        let end = slots.end.min(slot + (CHUNK * stride) as u32);
        let mut count = 0;
        while slot < end {
            let mask = mask(slot);
            marked[count % CHUNK] = (slot, mask);
            count += usize::from(mask != 0);
            slot += stride as u32;
        }
        for &(slot, mask) in &marked[..count] {
            visit(slot, mask);
        }
    }
}

impl<'a, S: Simd> Probe<'a, S> {
    #[inline(always)]
    fn new(simd: S, paths: [&'a [f32]; 5], slot: u32, time: f64) -> Self {
        let mut own = [f32x8::splat(simd, 0.0); 5];
        for (lanes, column) in own.iter_mut().zip(paths) {
            *lanes = f32x8::splat(simd, column[slot as usize]);
        }
        Self { simd, paths, own, from: f32x8::splat(simd, time as f32) }
    }

    /// A bit for each of the first eight paths of a run that touches this one.
    #[inline(always)]
    fn test(&self, run: &Range<u32>) -> u32 {
        let lanes = run.start as usize..run.start as usize + LANES;
        let x = f32x8::from_slice(self.simd, &self.paths[0][lanes.clone()]) - self.own[0];
        let y = f32x8::from_slice(self.simd, &self.paths[1][lanes.clone()]) - self.own[1];
        let vx = f32x8::from_slice(self.simd, &self.paths[2][lanes.clone()]) - self.own[2];
        let vy = f32x8::from_slice(self.simd, &self.paths[3][lanes.clone()]) - self.own[3];
        let reach = f32x8::from_slice(self.simd, &self.paths[4][lanes]) + self.own[4];
        let nearest = ((x * vx + y * vy) / (-(vx * vx + vy * vy) - 1e-20)).at_least(self.from).at_most(STEP as f32);
        let (x, y) = (x + vx * nearest, y + vy * nearest);
        (x * x + y * y).simd_le(reach * reach).to_bitmask() as u32 & lanes_in(run)
    }

    /// Tests the first eight slots of up to three runs, even of empty ones: that costs less than a
    /// branch. The result has a byte for each run, and perhaps [`LONGER`].
    #[inline(always)]
    fn first_test<const N: usize>(&self, runs: &[Range<u32>; N]) -> u32 {
        let (mut mask, mut longest) = (0, 0);
        for (index, run) in runs.iter().enumerate() {
            mask |= self.test(run) << (LANES * index);
            longest = longest.max(run.end.wrapping_sub(run.start));
        }
        mask | (u32::from(longest > LANES as u32) * LONGER)
    }

    /// Visits the slots that the [first test](Self::first_test) found, and those that it did not get to.
    #[inline(always)]
    fn finish<const N: usize>(&self, runs: &[Range<u32>; N], first_test: u32, mut visit: impl FnMut(u32)) {
        for_each_bit(first_test & !LONGER, |bit| visit(runs[bit as usize / LANES % N].start + bit % LANES as u32));
        if first_test & LONGER != 0 {
            for run in runs {
                let mut first = run.start + LANES as u32;
                while first < run.end {
                    for_each_bit(self.test(&(first..run.end)), |lane| visit(first + lane));
                    first += LANES as u32;
                }
            }
        }
    }
}

impl Grid {
    /// Visits those of `slots` whose paths are `picked`, and perhaps a few that just fail to be.
    pub fn for_each_picked(&self, level: Level, slots: Range<u32>, picked: Picked, visit: impl FnMut(u32)) {
        dispatch!(level, simd => self.pick(simd, slots, picked, visit));
    }

    #[inline(always)]
    fn pick<S: Simd>(&self, simd: S, slots: Range<u32>, picked: Picked, mut visit: impl FnMut(u32)) {
        // A path leaves a box if its near edge is past a side; it misses one if its far edge is.
        let (low, high, edge) = match picked {
            Picked::Leaving(low, high) => (low, high, 1.0),
            Picked::Entering(bounds) => (bounds.min(), bounds.max(), -1.0),
        };
        let columns = self.columns();
        let drift = self.frame.velocity.as_vec2();
        let half_step = STEP as f32 / 2.0;
        let sides = [low, high].map(|corner| (corner - self.frame.origin).as_vec2());
        let sides = [
            sides[0] + sides[0].abs() * (edge * F32_ERROR as f32),
            sides[1] - sides[1].abs() * (edge * F32_ERROR as f32),
        ];
        for_each_marked(
            slots.clone(),
            LANES,
            #[inline(always)]
            |first| {
                let lanes = first as usize..first as usize + LANES;
                let mut past = 0;
                for axis in 0..2 {
                    let travel = (f32x8::from_slice(simd, &columns[2 + axis][lanes.clone()]) + drift[axis]) * half_step;
                    let middle = f32x8::from_slice(simd, &columns[axis][lanes.clone()]) + travel;
                    let half = (travel.abs() + f32x8::from_slice(simd, &columns[4][lanes.clone()])) * (edge * 1.001);
                    past |= ((middle - half).simd_le(sides[0][axis]) | (middle + half).simd_ge(sides[1][axis]))
                        .to_bitmask() as u32;
                }
                (if edge > 0.0 { past } else { !past }) & lanes_in(&(first..slots.end))
            },
            |first, mask| for_each_bit(mask, |lane| visit(first + lane)),
        );
    }

    /// Appends every slot whose path meets `path` after `time`, but for its own `slot` and `except`.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, [slot, except]: [u32; 2], path: &Path, time: f64, found: &mut Vec<u32>) {
        let before = found.len();
        let bounds = path.bounds(time);
        let wide = bounds.grown(self.reach);
        let probe = Probe::new(simd, self.columns(), slot, time);
        let is_wanted = |other: u32| (other != slot) & (other != except);
        if let Some((from, to)) = self.cells.three_columns(&wide) {
            let rows = self.cells.rows();
            let run = |column: usize| self.starts[from + column * rows]..self.starts[to + column * rows];
            let runs = [run(0), run(1), run(2)];
            let mut first_test = probe.first_test(&runs);
            for (index, run) in runs.iter().enumerate() {
                let lane = |slot: u32| 1_u32 << slot.wrapping_sub(run.start).min(LANES as u32);
                first_test &= !(((lane(slot) | lane(except)) & 0xff) << (LANES * index));
            }
            probe.finish(&runs, first_test, |other| {
                if is_wanted(other) {
                    found.push(other)
                }
            });
        } else {
            self.cells.for_each_run(
                &wide,
                #[inline(always)]
                |from, to| {
                    let run = std::array::from_fn::<_, 1, _>(|_| self.starts[from]..self.starts[to]);
                    probe.finish(&run, probe.first_test(&run), |other| {
                        if is_wanted(other) {
                            found.push(other)
                        }
                    });
                },
            );
        }
        let regular = found.len();
        self.second.for_each_near(
            &bounds,
            #[inline(always)]
            |other| {
                if is_wanted(other) && probe.test(&(other..other + 1)) != 0 {
                    found.push(other);
                }
            },
        );
        if found.len() > regular {
            drop_repeats(found, before);
        }
    }

    /// Visits each pair of a ball in `slots` and a later one whose paths meet. Pairs with an outlier
    /// may be missed.
    #[inline(always)]
    pub fn sweep<S: Simd>(&self, simd: S, slots: Range<u32>, mut visit: impl FnMut(u32, u32)) {
        let rows = self.cells.rows();
        let columns = self.columns();
        let starts = &self.starts[..];
        let cell_of = &self.cell_of[..];
        let slots = slots.start..slots.end.min(cell_of.len() as u32).max(slots.start);
        // In the first and the last column, neighbours may also lie at the other end of the table.
        let first = starts[rows + 1].clamp(slots.start, slots.end);
        let end = starts[self.cells.count() - rows - 1].clamp(first, slots.end);
        let mut found = Vec::new();
        for slot in (slots.start..first).chain(end..slots.end) {
            self.search(simd, [slot; 2], &self.path(slot), 0.0, &mut found);
            found.drain(..).filter(|&other| other > slot).for_each(|other| visit(slot, other));
        }
        let runs = LaterRuns { starts, cell_of, rows };
        for_each_marked(
            first..end,
            1,
            #[inline(always)]
            |slot| Probe::new(simd, columns, slot, 0.0).first_test(&runs.of(slot)),
            #[inline(always)]
            |slot, first_test| {
                Probe::new(simd, columns, slot, 0.0).finish(&runs.of(slot), first_test, |other| visit(slot, other))
            },
        );
    }
}
