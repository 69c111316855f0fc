//! Finds free spots for new balls.

use super::{Fixture, Surfaces};
use crate::physics::broad_phase::{Bounds, BoxGrid, Tube};
use crate::physics::tolerances::ROUNDING;
use crate::physics::{Obstacle, Peg, Physics, Room, Segment, Stairs};
use bevy::math::DVec2;

/// Tells whether a ball would fit somewhere, clear of a fixed set of things.
pub struct Clearance {
    surfaces: Surfaces,
    found: Vec<u32>,
    /// The centre and the radius of each ball that is in the way, m.
    balls: Vec<(DVec2, f64)>,
    ball_grid: BoxGrid,
}

impl Clearance {
    /// The free space in `room` around any obstacles. List the balls that are in the way as pegs.
    pub fn around(room: &Room, obstacles: impl IntoIterator<Item = Obstacle>) -> Self {
        Self::among(room, obstacles.into_iter().map(Fixture::from))
    }

    /// The same around obstacles that may have moved.
    pub(crate) fn among(room: &Room, fixtures: impl Iterator<Item = Fixture>) -> Self {
        let mut surfaces = Surfaces::default();
        surfaces.set_room(room, true, &Physics::default());
        surfaces.set_fixed(fixtures.filter(|fixture| fixture.check().is_ok()).collect());
        Self { surfaces, found: Vec::new(), balls: Vec::new(), ball_grid: BoxGrid::default() }
    }

    /// The same, from a list of each kind.
    pub fn new(room: &Room, stairs: &[Stairs], segments: &[Segment], discs: impl IntoIterator<Item = Peg>) -> Self {
        let lines = stairs.iter().copied().map(Obstacle::from).chain(segments.iter().copied().map(Obstacle::from));
        Self::around(room, lines.chain(discs.into_iter().map(Obstacle::from)))
    }

    /// Whether a ball at `centre` is in the room and overlaps nothing. Touching is allowed.
    pub fn fits(&mut self, centre: DVec2, radius: f64) -> bool {
        self.fits_in_place_of(None, centre, radius)
    }

    /// The same, for a ball that is to replace the one with a given number.
    pub(crate) fn fits_in_place_of(&mut self, ball: Option<u32>, centre: DVec2, radius: f64) -> bool {
        let tube = Tube { from: centre, to: centre, radius: radius * (1.0 - ROUNDING) };
        let mut is_clear = true;
        self.ball_grid.for_each_near(&tube.bounds(), |other| {
            let (other_centre, other_radius) = self.balls[other as usize];
            let reach = tube.radius + other_radius;
            is_clear &= Some(other) == ball || other_centre.distance_squared(centre) > reach * reach;
        });
        self.found.clear();
        self.surfaces.near(tube, &mut self.found);
        is_clear
            && self.found.is_empty()
            && self.surfaces.room.is_some_and(|room| room.contains(centre))
            && !self.surfaces.staircases.any_near(&Bounds::swept(centre, centre, 0.0), |stairs| stairs.contains(centre))
    }
}

#[cfg(feature = "app")]
impl Clearance {
    /// Puts balls in the way, numbered from 0. `searches` are some of the boxes that will be looked in.
    pub(crate) fn with_balls(mut self, balls: Vec<(DVec2, f64)>, searches: &[Bounds]) -> Self {
        let boxes = balls.iter().map(|&(centre, radius)| Bounds::swept(centre, centre, radius));
        self.ball_grid = BoxGrid::for_boxes(boxes.chain(searches.iter().copied()));
        for (centre, radius) in balls {
            self.put_ball(None, centre, radius);
        }
        self
    }

    /// Puts another ball in the way, or changes the one with a given number.
    pub(crate) fn put_ball(&mut self, ball: Option<u32>, centre: DVec2, radius: f64) {
        let number = ball.unwrap_or(self.balls.len() as u32);
        match self.balls.get_mut(number as usize) {
            Some(known) => *known = (centre, radius),
            None => self.balls.push((centre, radius)),
        }
        self.ball_grid.insert(number, &Bounds::swept(centre, centre, radius));
    }
}
