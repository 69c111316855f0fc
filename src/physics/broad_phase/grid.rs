//! The grid of balls and their paths.
//!
//! Every ball has a *path*: a straight tube that it stays in until the step ends. A ball that leaves
//! its tube gets a new one and searches again. A ball is listed in the cell of its *home*, the middle
//! of its first path, and a search covers the cells within *reach*. A ball whose path goes farther
//! than that from its cell is listed in a second grid too, so that one boulder or bullet does not set
//! the cell size for all. An *outlier* is a ball whose first path goes beyond reach of its home.

use super::box_grid::{Bounds, BoxGrid, Cells};
use super::path::{Frame, Path, Tube};
use crate::physics::gravity::Chord;
use crate::physics::lanes::LANES;
use crate::physics::packing::{Bodies, Body, State};
use crate::physics::tolerances::OUTLIER_SPARE;
use crate::physics::{STEP, Workers};
use bevy::math::DVec2;
use bevy::prelude::*;
use fearless_simd::dispatch;

#[derive(Resource, Default)]
pub struct Grid {
    pub(super) frame: Frame,
    pub(super) cells: Cells,
    pub(super) reach: f64,
    /// The first slot of each cell, and then the number of slots.
    pub(super) starts: Vec<u32>,
    /// The cell of each slot that is in one. Beside parked sleepers, all other balls are outliers.
    pub(super) cell_of: Vec<u32>,
    /// Paths as columns (x, y, vx, vy, radius), padded so that any slot can start a full vector.
    pub(super) paths: [Vec<f32>; 5],
    /// The square around its cell that each ball can be found in.
    pub(super) listed: Vec<Listing>,
    /// The farthest that a path in the second grid goes from the middle of its cell, m.
    pub(super) farthest: f64,
    pub(super) second: BoxGrid,
    /// The slots that began the step as outliers.
    pub(super) first_outliers: Vec<u32>,
    /// The same, as a bit for each slot.
    outlier_bits: Vec<u64>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Listing {
    centre: Vec2,
    half_side: f32,
}

/// One strip's part in [`Grid::plan_paths`].
struct PathJob<'a> {
    first: u32,
    bodies: &'a mut [Body],
    paths: [&'a mut [f32]; 5],
    cell_of: &'a mut [u32],
    listed: &'a mut [Listing],
    outliers: &'a mut Vec<u32>,
}

impl PathJob<'_> {
    #[inline(always)]
    fn plan(self, frame: Frame, cells: Cells, reach: f64, launch: impl Fn(usize, &mut Body) -> Chord) {
        let Self { first, bodies, paths: [x, y, vx, vy, radius], cell_of, listed, outliers } = self;
        // Slices of one length need no bounds checks.
        let count = bodies.len();
        let (x, y, vx, vy) = (&mut x[..count], &mut y[..count], &mut vx[..count], &mut vy[..count]);
        let (radius, listed) = (&mut radius[..count], &mut listed[..count]);
        for (i, body) in bodies.iter_mut().enumerate() {
            let home = frame.home(body.position, body.velocity);
            let chord = launch(first as usize + i, body);
            let path = frame.path(body, 0.0, chord, body.state != State::Free);
            [x[i], y[i], vx[i], vy[i], radius[i]] = path.columns();
            listed[i] = Listing { centre: cells.middle(home).as_vec2(), half_side: Grid::usual_half_side(reach) };
            let cell = cell_of.get_mut(i).map(|cell| *cell = cells.index(home) as u32);
            if cell.is_none() || !(Bounds { centre: home, half: DVec2::splat(reach) }).holds(&path.bounds(0.0)) {
                outliers.push(first + i as u32);
            }
        }
    }
}

impl Listing {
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
        self.paths.iter_mut().for_each(|column| column.resize(count + LANES, 0.0));
        let mut outliers = vec![Vec::new(); bodies.strips().count];
        let mut listed = &mut self.listed[kept..];
        let mut columns = self.paths.each_mut().map(|column| &mut column[kept..]);
        let mut cell_of = &mut self.cell_of[kept..];
        let jobs = bodies.active().zip(&mut outliers).map(|((first, bodies), outliers)| PathJob {
            first,
            paths: columns.each_mut().map(|column| column.split_off_mut(..bodies.len()).unwrap_or_default()),
            cell_of: cell_of.split_off_mut(..bodies.len().min(cell_of.len())).unwrap_or_default(),
            listed: listed.split_off_mut(..bodies.len()).unwrap_or_default(),
            bodies,
            outliers,
        });
        workers.for_each(jobs, |job| dispatch!(workers.simd, _simd => job.plan(frame, cells, reach, launch)));
        self.second.clear();
        self.farthest = 0.0;
        self.first_outliers.retain(|&slot| (slot as usize) < kept);
        self.first_outliers.extend(outliers.into_iter().flatten());
        self.outlier_bits.clear();
        self.outlier_bits.resize(count.div_ceil(64), 0);
        for index in 0..self.first_outliers.len() {
            let slot = self.first_outliers[index];
            self.outlier_bits[slot as usize / 64] |= 1 << (slot % 64);
            // A ball in no cell is found in the second grid alone. A kept one must be listed there anew.
            self.listed[slot as usize].half_side = if slot < in_cells { Self::usual_half_side(reach) } else { 0.0 };
            self.list(slot, self.path(slot).bounds(0.0));
        }
    }

    /// Gives a ball a new path from its own time on.
    #[inline(always)]
    pub fn replan(&mut self, slot: u32, body: &Body, chord: Chord, is_jostled: bool) -> Path {
        let path = self.frame.path(body, body.time, chord, is_jostled);
        let [x, y, vx, vy, radius] = &mut self.paths;
        let i = slot as usize;
        [x[i], y[i], vx[i], vy[i], radius[i]] = path.columns();
        self.list(slot, path.bounds(body.time));
        path
    }

    /// Makes sure that a search finds a ball anywhere within `bounds`.
    #[inline(always)]
    fn list(&mut self, slot: u32, bounds: Bounds) {
        let listing = &mut self.listed[slot as usize];
        if !listing.bounds().holds(&bounds) {
            let needed = (bounds.half + (bounds.centre - listing.centre.as_dvec2()).abs()).max_element();
            let half_side = needed * OUTLIER_SPARE;
            listing.half_side = half_side as f32;
            self.farthest = self.farthest.max(half_side);
            self.list_in_second_grid(slot);
        }
    }

    pub(super) fn is_in_second_grid(&self, slot: u32) -> bool {
        self.listed[slot as usize].half_side != Self::usual_half_side(self.reach)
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
    pub fn is_outlier(&self, slot: u32) -> bool {
        self.outlier_bits[slot as usize / 64] >> (slot % 64) & 1 != 0
    }

    /// The number of first slots that are in the cells. Any others are outliers.
    pub fn balls_in_cells(&self) -> usize {
        self.cell_of.len()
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
        let ([x, y, vx, vy, radius], i) = (self.columns(), slot as usize);
        let (start, velocity) = (Vec2::new(x[i], y[i]), Vec2::new(vx[i], vy[i]));
        Path { start: start.as_dvec2(), velocity: velocity.as_dvec2(), radius: radius[i].into() }
    }

    /// The columns of paths, cut to one length so that one bounds check serves all five.
    #[inline(always)]
    pub(super) fn columns(&self) -> [&[f32]; 5] {
        let [x, y, vx, vy, radius] = &self.paths;
        [x, &y[..x.len()], &vx[..x.len()], &vy[..x.len()], &radius[..x.len()]]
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
        let [x, y, vx, vy, tube_radius] = self.columns().map(
            #[inline(always)]
            |column| &column[first..][..count],
        );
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
