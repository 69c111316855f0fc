//! The grid of balls, and the search for those whose paths come close.
//!
//! Every ball has a *path*: a straight tube that it stays in until the step ends. A ball that leaves
//! its tube gets a new one and searches again. A ball is listed in the cell of its *home*, the middle
//! of its first path, and a search covers the cells within *reach*. A ball whose path goes farther
//! than that from home is an *outlier*, and is listed in a second grid, so that one boulder or
//! bullet does not set the cell size for all.

use super::box_grid::{Bounds, BoxGrid, Cells, drop_repeats};
use crate::physics::body::{Bodies, Body};
use crate::physics::tolerances::{LOADED_TOUCH, TOUCH};
use crate::physics::{STEP, Workers};
use bevy::math::DVec2;
use bevy::prelude::*;
use fearless_simd::{f32x8, prelude::*};

const LANES: usize = 8;

/// A frame of reference that moves with the typical ball. It keeps f32 paths precise far from the
/// origin, and cells small when everything falls together.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub origin: DVec2,
    pub velocity: DVec2,
}

/// A straight tube through the step, in the grid's frame.
#[derive(Clone, Copy)]
pub struct Path {
    /// The centre at the start of the step, had the ball always been on this path.
    start: Vec2,
    velocity: Vec2,
    radius: f32,
}

#[derive(Resource, Default)]
pub struct Grid {
    pub(super) frame: Frame,
    pub(super) cells: Cells,
    pub(super) reach: f64,
    /// The first slot of each cell, and then the number of slots.
    pub(super) starts: Vec<u32>,
    /// Paths as columns (x, y, vx, vy, radius), padded so that any slot can start a full vector.
    paths: [Vec<f32>; 5],
    /// The box that each ball is listed for, as its centre and half its side.
    listed: Vec<Listing>,
    pub(super) outliers: BoxGrid,
}

#[derive(Clone, Copy, Default)]
struct Listing {
    centre: Vec2,
    /// Zero for a ball that is no outlier.
    half_side: f32,
}

impl Frame {
    /// Where a ball that keeps its velocity is halfway through the step.
    #[inline]
    pub fn home(&self, position: DVec2, velocity: DVec2) -> DVec2 {
        position - self.origin + (velocity - self.velocity) * (STEP / 2.0)
    }

    /// The path of `body` from its own time on.
    #[inline]
    fn path(&self, body: &Body, gravity: DVec2, pull: f64) -> Path {
        let left = STEP - body.time;
        let velocity = body.velocity + body.acceleration(gravity) * (left / 2.0);
        let start = (body.position - velocity * body.time - self.origin).as_vec2();
        let sag = if body.falls { pull * left * left / 8.0 } else { 0.0 };
        let radius = (body.radius + sag + margin(body.radius, body.velocity, body.falls)) as f32;
        let velocity = (velocity - self.velocity).as_vec2();
        let rounding = 1e-6 * (start.abs() + velocity.abs() * STEP as f32).element_sum();
        Path { start, velocity, radius: radius + rounding }
    }
}

/// The room that a path leaves around a ball, m. A ball among resting contacts is jostled, and
/// searching again at every nudge would cost more than a few spare pairs do.
#[inline]
pub fn margin(radius: f64, velocity: DVec2, falls: bool) -> f64 {
    if falls {
        radius * TOUCH.max(LOADED_TOUCH)
    } else {
        (0.03 * radius + 0.25 * STEP * velocity.abs().max_element()).min(0.25 * radius)
    }
}

impl Path {
    #[inline]
    fn at(&self, time: f64) -> DVec2 {
        self.start.as_dvec2() + self.velocity.as_dvec2() * time
    }

    #[inline]
    fn bounds(&self, from: f64) -> Bounds {
        Bounds::swept(self.at(from), self.at(STEP), self.radius.into())
    }

    #[inline]
    fn columns(&self) -> [f32; 5] {
        [self.start.x, self.start.y, self.velocity.x, self.velocity.y, self.radius]
    }
}

impl Listing {
    #[inline]
    fn bounds(&self, reach: f64) -> Bounds {
        let centre = self.centre.as_dvec2();
        Bounds::swept(centre, centre, if self.half_side > 0.0 { self.half_side.into() } else { reach })
    }
}

impl Grid {
    /// Lets `prepare` settle how each ball starts the step, and gives it its first path.
    pub fn plan_paths(
        &mut self,
        bodies: &mut Bodies,
        gravity: DVec2,
        workers: &Workers,
        prepare: impl Fn(&mut Body) + Sync,
    ) {
        let (count, strips, pull) = (bodies.all.len(), bodies.strips(), gravity.length());
        self.listed.resize(count, default());
        self.paths.iter_mut().for_each(|column| column.resize(count + LANES, 0.0));
        let mut columns = self.paths.each_mut().map(|column| column.chunks_mut(strips.size()));
        let paths = std::iter::repeat_with(|| columns.each_mut().map(|column| column.next().unwrap_or_default()));
        let mut outliers = vec![Vec::new(); strips.count];
        let jobs = bodies.all.chunks_mut(strips.size()).zip(self.listed.chunks_mut(strips.size())).zip(paths);
        workers.for_each(jobs.zip(&mut outliers), |(((bodies, listed), mut columns), outliers)| {
            for (index, (body, listing)) in bodies.iter_mut().zip(listed).enumerate() {
                *listing = Listing { centre: self.frame.home(body.position, body.velocity).as_vec2(), half_side: 0.0 };
                prepare(body);
                let path = self.frame.path(body, gravity, pull);
                columns.iter_mut().zip(path.columns()).for_each(|(column, value)| column[index] = value);
                if !listing.bounds(self.reach).holds(&path.bounds(0.0)) {
                    outliers.push(index as u32);
                }
            }
        });
        for (strip, indices) in outliers.into_iter().enumerate() {
            for slot in indices.into_iter().map(|index| strips.start(strip) + index) {
                self.list_as_outlier(slot, self.path(slot).bounds(0.0));
            }
        }
    }

    /// Gives a ball a new path from its own time on.
    #[inline]
    pub fn replan(&mut self, slot: u32, body: &Body, gravity: DVec2, pull: f64) {
        let path = self.frame.path(body, gravity, pull);
        self.paths.iter_mut().zip(path.columns()).for_each(|(column, value)| column[slot as usize] = value);
        let bounds = path.bounds(body.time);
        if !self.listed[slot as usize].bounds(self.reach).holds(&bounds) {
            self.list_as_outlier(slot, bounds);
        }
    }

    fn list_as_outlier(&mut self, slot: u32, bounds: Bounds) {
        let centre = ((bounds.min + bounds.max) / 2.0).as_vec2();
        // The spare room saves a boulder from being listed anew at each small knock.
        let half_side = (bounds.max - centre.as_dvec2()).max(centre.as_dvec2() - bounds.min).max_element() * 1.02;
        let listing = Listing { centre, half_side: half_side as f32 };
        self.outliers.insert(slot, &listing.bounds(self.reach));
        self.listed[slot as usize] = listing;
    }

    #[inline]
    pub fn is_outlier(&self, slot: u32) -> bool {
        self.listed[slot as usize].half_side > 0.0
    }

    #[inline]
    fn path(&self, slot: u32) -> Path {
        let [x, y, vx, vy, radius] = self.paths.each_ref().map(|column| column[slot as usize]);
        Path { start: Vec2::new(x, y), velocity: Vec2::new(vx, vy), radius }
    }

    /// A ball's tube in the room's frame, from `time` on: its two ends and its radius.
    #[inline]
    pub fn tube(&self, slot: u32, time: f64) -> (DVec2, DVec2, f64) {
        let path = self.path(slot);
        let at = |time| path.at(time) + self.frame.origin + self.frame.velocity * time;
        (at(time), at(STEP), path.radius.into())
    }

    /// Whether a ball of `radius` that is at `position` at `time` is still inside its tube.
    #[inline]
    pub fn is_on_path(&self, slot: u32, position: DVec2, radius: f64, time: f64) -> bool {
        let (centre, _, tube) = self.tube(slot, time);
        position.distance_squared(centre) <= (tube - radius) * (tube - radius)
    }

    /// Appends the slots from `lowest` up, but for `slot` itself, whose paths meet that of `slot`
    /// after `time`. Outliers are sure to be among them only if `with_outliers`.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        slot: u32,
        time: f64,
        lowest: u32,
        with_outliers: bool,
        found: &mut Vec<u32>,
    ) {
        let path = self.path(slot);
        let bounds = path.bounds(time);
        let probe = Probe::new(simd, &path, time);
        let before = found.len();
        self.cells.for_each_run(
            &bounds.grown(self.reach),
            #[inline(always)]
            |from, to| {
                let (mut first, end) = (self.starts[from].max(lowest), self.starts[to]);
                while first < end {
                    let mut hits = probe.test(&self.paths, first) & ((1 << (end - first).min(LANES as u32)) - 1);
                    hits &= !(1 << slot.wrapping_sub(first).min(LANES as u32));
                    while hits != 0 {
                        found.push(first + hits.trailing_zeros());
                        hits &= hits - 1;
                    }
                    first += LANES as u32;
                }
            },
        );
        if with_outliers {
            let regular = found.len();
            self.outliers.for_each_near(
                &bounds,
                #[inline(always)]
                |other| {
                    if other != slot && probe.test(&self.paths, other) & 1 != 0 {
                        found.push(other);
                    }
                },
            );
            if found.len() > regular {
                drop_repeats(found, before);
            }
        }
    }
}

/// One path, spread over a vector to be held against eight others at a time.
struct Probe<S: Simd> {
    simd: S,
    columns: [f32x8<S>; 5],
    from: f32x8<S>,
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    fn new(simd: S, path: &Path, time: f64) -> Self {
        let [x, y, vx, vy, radius] = path.columns();
        let columns = [
            f32x8::splat(simd, x),
            f32x8::splat(simd, y),
            f32x8::splat(simd, vx),
            f32x8::splat(simd, vy),
            f32x8::splat(simd, radius),
        ];
        Self { simd, columns, from: f32x8::splat(simd, time as f32) }
    }

    /// A bit for each of the eight paths from `first` on that comes within touching of this one.
    #[inline(always)]
    fn test(&self, paths: &[Vec<f32>; 5], first: u32) -> u32 {
        let lanes = first as usize..first as usize + LANES;
        let x = f32x8::from_slice(self.simd, &paths[0][lanes.clone()]) - self.columns[0];
        let y = f32x8::from_slice(self.simd, &paths[1][lanes.clone()]) - self.columns[1];
        let vx = f32x8::from_slice(self.simd, &paths[2][lanes.clone()]) - self.columns[2];
        let vy = f32x8::from_slice(self.simd, &paths[3][lanes.clone()]) - self.columns[3];
        let reach = f32x8::from_slice(self.simd, &paths[4][lanes]) + self.columns[4];
        let nearest = (-(x * vx + y * vy) / (vx * vx + vy * vy + 1e-20)).max(self.from).min(STEP as f32);
        let (x, y) = (x + vx * nearest, y + vy * nearest);
        (x * x + y * y).simd_le(reach * reach).to_bitmask() as u32
    }
}
