//! The grid of balls and their paths.
//!
//! Every ball has a *path*: a straight tube that it stays in until the step ends. A ball that leaves
//! its tube gets a new one and searches again. A ball is listed in the cell of its *home*, the middle
//! of its first path, and a search covers the cells within *reach*. A ball whose path goes farther
//! than that from its cell is listed in a second grid too, so that one boulder or bullet does not set
//! the cell size for all. It is an *outlier* if that is so of its first path.

use super::box_grid::{Bounds, BoxGrid, Cells};
use super::path::{Frame, Path, Tube};
use super::paths::Paths;
use crate::physics::gravity::Chord;
use crate::physics::packing::{Bodies, Body, State};
use crate::physics::tolerances::OUTLIER_SPARE;
use crate::physics::{STEP, Workers};
use bevy::math::DVec2;
use bevy::prelude::*;
use fearless_simd::dispatch;
use std::ops::Range;

#[derive(Resource, Default)]
pub struct Grid {
    pub(super) frame: Frame,
    pub(super) cells: Cells,
    pub(super) reach: f64,
    /// The first slot of each cell, and then the number of slots, padded so that any cell can start a full vector.
    pub(super) starts: Vec<u32>,
    pub(super) paths: Paths,
    pub(super) listed: Vec<Listing>,
    /// The farthest that a path in the second grid goes from the middle of its cell, m.
    pub(super) farthest: f64,
    pub(super) second: BoxGrid,
    /// The slots that began the step as outliers, in order.
    pub(super) first_outliers: Vec<u32>,
}

/// The square around its cell that a ball can be found in.
#[derive(Clone, Copy, Default)]
pub(super) struct Listing {
    centre: Vec2,
    half_side: f32,
    /// With [`IN_SECOND_GRID`] added if that lists it, which puts it past every cell.
    pub(super) cell: u32,
}

const IN_SECOND_GRID: u32 = 1 << 31;

/// One strip's part in [`Grid::plan_paths`].
struct PathJob<'a> {
    first: u32,
    bodies: &'a mut [Body],
    paths: [&'a mut [f32]; 5],
    listed: &'a mut [Listing],
    outliers: &'a mut Vec<u32>,
}

impl PathJob<'_> {
    #[inline(always)]
    fn plan(self, frame: Frame, cells: Cells, reach: f64, launch: impl Fn(usize, &mut Body) -> Chord) {
        let Self { first, bodies, paths: [x, y, vx, vy, radius], listed, outliers } = self;
        // Slices of one length need no bounds checks.
        let count = bodies.len();
        let (x, y, vx, vy) = (&mut x[..count], &mut y[..count], &mut vx[..count], &mut vy[..count]);
        let (radius, listed) = (&mut radius[..count], &mut listed[..count]);
        let half_side = Grid::usual_half_side(reach);
        // The bits of all their cells together.
        let mut all_cells = 0;
        // It has no branch, so that the compiler can take several balls at once.
        for i in 0..count {
            let body = &mut bodies[i];
            let home = frame.home(body.position, body.velocity);
            let chord = launch(first as usize + i, body);
            let path = frame.path(body, 0.0, chord, body.state != State::Free);
            [x[i], y[i], vx[i], vy[i], radius[i]] = path.columns();
            let centre = cells.middle(home);
            let is_outlier = path.bounds(0.0).extent_from(centre) > half_side.into();
            let cell = cells.index(home) as u32 | if is_outlier { IN_SECOND_GRID } else { 0 };
            listed[i] = Listing { centre: centre.as_vec2(), half_side, cell };
            all_cells |= cell;
        }
        if all_cells >= IN_SECOND_GRID {
            outliers.extend((first..).zip(listed).filter(|(_, one)| one.is_in_second_grid()).map(|(slot, _)| slot));
        }
    }
}

impl Listing {
    #[inline(always)]
    fn is_in_second_grid(&self) -> bool {
        self.cell >= IN_SECOND_GRID
    }

    #[inline]
    fn bounds(&self) -> Bounds {
        Bounds { centre: self.centre.as_dvec2(), half: DVec2::splat(self.half_side.into()) }
    }
}

impl Grid {
    /// Gives each ball its first path, along the chord that `launch` returns for its slot and body.
    pub fn plan_paths(
        &mut self,
        bodies: &mut Bodies,
        workers: &Workers,
        launch: impl Fn(usize, &mut Body) -> Chord + Sync + Copy,
    ) {
        let count = bodies.all.len();
        let kept = bodies.kept;
        let in_cells = self.balls_in_cells() as u32;
        let Self { frame, cells, reach, .. } = *self;
        self.listed.resize(count, default());
        self.paths.resize(count, kept);
        let mut outliers = vec![Vec::new(); bodies.strips().count];
        let mut listed = &mut self.listed[kept..];
        let mut columns = self.paths.columns_mut().map(|column| &mut column[kept..]);
        let jobs = bodies.active().zip(&mut outliers).map(|((first, bodies), outliers)| PathJob {
            first,
            paths: columns.each_mut().map(|column| column.split_off_mut(..bodies.len()).unwrap_or_default()),
            listed: listed.split_off_mut(..bodies.len()).unwrap_or_default(),
            bodies,
            outliers,
        });
        workers.for_each(jobs, |job| dispatch!(workers.simd, _simd => job.plan(frame, cells, reach, launch)));
        self.second.clear();
        self.farthest = 0.0;
        self.first_outliers.retain(|&slot| (slot as usize) < kept);
        // Beside parked sleepers, all other balls are in no cell.
        self.first_outliers.extend(outliers.into_iter().flatten().filter(|&slot| slot < in_cells));
        self.first_outliers.extend(in_cells..count as u32);
        for index in 0..self.first_outliers.len() {
            let slot = self.first_outliers[index];
            // With no square of its own yet, it is listed in the second grid.
            self.listed[slot as usize].half_side = 0.0;
            self.list(slot, self.path(slot).bounds(0.0));
        }
    }

    /// Plans a ball's path from its own time on, and makes sure that searches will look where that goes.
    #[inline(always)]
    pub fn plan(&mut self, slot: u32, body: &Body, chord: Chord, is_jostled: bool) -> Path {
        let path = self.frame.path(body, body.time, chord, is_jostled);
        self.list(slot, path.bounds(body.time));
        path
    }

    /// Lets searches find a ball on the path that was [planned](Self::plan) for it. Its own search should come
    /// first: reading a vector that has just been written to stalls the processor.
    #[inline(always)]
    pub fn set_path(&mut self, slot: u32, path: &Path) {
        self.paths.set(slot, path);
    }

    /// Makes sure that a search finds a ball anywhere within `bounds`.
    #[inline(always)]
    fn list(&mut self, slot: u32, bounds: Bounds) {
        let listing = self.listed[slot as usize];
        let needed = bounds.extent_from(listing.centre.as_dvec2());
        if needed > listing.half_side.into() {
            self.widen_listing(slot, needed * OUTLIER_SPARE);
        }
    }

    #[cold]
    fn widen_listing(&mut self, slot: u32, half_side: f64) {
        self.listed[slot as usize].half_side = half_side as f32;
        self.listed[slot as usize].cell |= IN_SECOND_GRID;
        self.farthest = self.farthest.max(half_side);
        self.list_in_second_grid(slot);
    }

    #[inline(always)]
    pub(super) fn cell_of(&self, slot: u32) -> usize {
        (self.listed[slot as usize].cell & !IN_SECOND_GRID) as usize
    }

    /// Half a cell and the reach, less a little for rounding.
    #[inline]
    fn usual_half_side(reach: f64) -> f32 {
        1.99 * reach as f32
    }

    pub(super) fn list_in_second_grid(&mut self, slot: u32) {
        self.second.insert(slot, &self.listed[slot as usize].bounds());
    }

    #[inline]
    pub(super) fn is_in_second_grid(&self, slot: u32) -> bool {
        self.listed[slot as usize].is_in_second_grid()
    }

    pub(super) fn outliers_among(&self, slots: Range<u32>) -> &[u32] {
        let index = |slot| self.first_outliers.partition_point(|&outlier| outlier < slot);
        &self.first_outliers[index(slots.start)..index(slots.end)]
    }

    /// The number of first slots that are in the cells. Any others are outliers.
    pub fn balls_in_cells(&self) -> usize {
        self.starts.last().map_or(0, |&slots| slots as usize)
    }

    /// The side of a cell, m.
    pub fn cell_size(&self) -> f64 {
        self.cells.size()
    }

    /// A corner of some cell, m.
    pub fn cell_corner(&self) -> DVec2 {
        self.cells.corner + self.frame.origin - self.cells.size() / 2.0
    }

    pub fn has_outliers(&self) -> bool {
        !self.first_outliers.is_empty()
    }

    #[inline(always)]
    pub fn path(&self, slot: u32) -> Path {
        self.paths.get(slot)
    }

    /// A path's tube in the room's frame, from `time` on.
    #[inline(always)]
    pub fn tube(&self, path: &Path, time: f64) -> Tube {
        let start = path.start + self.frame.origin;
        let velocity = path.velocity + self.frame.velocity;
        Tube { from: start + velocity * time, to: start + velocity * STEP, radius: path.radius }
    }

    /// A test of whether a disc, given by its centre and radius, is inside a slot's tube at `time`. It is for
    /// `count` slots, which it counts from `first`.
    #[inline(always)]
    pub fn is_on_path_at(&self, first: usize, count: usize, time: f64) -> impl Fn(u32, DVec2, f64) -> bool {
        let [x, y, vx, vy, tube_radius] = self.paths.columns();
        let (x, y, tube_radius) = (&x[first..][..count], &y[first..][..count], &tube_radius[first..][..count]);
        let (vx, vy) = (&vx[first..][..count], &vy[first..][..count]);
        let origin = self.frame.origin + self.frame.velocity * time;
        #[inline(always)]
        move |slot, centre, radius| {
            let i = slot as usize;
            let middle = Vec2::new(x[i], y[i]) + Vec2::new(vx[i], vy[i]) * time as f32;
            let room = tube_radius[i] - radius as f32;
            (centre - origin).as_vec2().distance_squared(middle) <= room * room.abs()
        }
    }
}
