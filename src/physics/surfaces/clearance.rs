//! Finds free spots for new balls.

use super::{Fixture, Surfaces};
use crate::physics::broad_phase::Tube;
use crate::physics::tolerances::ROUNDING;
use crate::physics::{Obstacle, Peg, Physics, Room, Segment, Stairs};
use bevy::math::DVec2;

/// Tells whether a ball would fit somewhere, clear of a fixed set of things.
pub struct Clearance {
    surfaces: Surfaces,
    found: Vec<u32>,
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
        Self { surfaces, found: Vec::new() }
    }

    /// The same, from a list of each kind.
    pub fn new(room: &Room, stairs: &[Stairs], segments: &[Segment], discs: impl IntoIterator<Item = Peg>) -> Self {
        let lines = stairs.iter().copied().map(Obstacle::from).chain(segments.iter().copied().map(Obstacle::from));
        Self::around(room, lines.chain(discs.into_iter().map(Obstacle::from)))
    }

    /// Whether a ball at `centre` is in the room and overlaps nothing. Touching is allowed.
    pub fn fits(&mut self, centre: DVec2, radius: f64) -> bool {
        let Surfaces { room, staircases, .. } = &self.surfaces;
        self.found.clear();
        self.surfaces.near(Tube { from: centre, to: centre, radius: radius * (1.0 - ROUNDING) }, &mut self.found);
        self.found.is_empty()
            && room.is_some_and(|room| room.contains(centre))
            && !staircases.iter().any(|stairs| stairs.contains(centre))
    }
}
