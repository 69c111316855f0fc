//! Finds free spots for new balls.

use super::Surfaces;
use crate::physics::broad_phase::Tube;
use crate::physics::tolerances::ROUNDING;
use crate::physics::{Obstacle, Peg, Physics, Room, Segment, Stairs};
use bevy::math::DVec2;
use bevy::prelude::Entity;

/// Tells whether a ball would fit somewhere, clear of a fixed set of things.
pub struct Clearance {
    surfaces: Surfaces,
    found: Vec<u32>,
}

impl Clearance {
    /// The free space in `room` around any obstacles. List the balls that are in the way as pegs.
    pub fn around(room: &Room, obstacles: impl IntoIterator<Item = Obstacle>) -> Self {
        let mut surfaces = Surfaces::default();
        surfaces.set_room(room, &Physics::default());
        surfaces.set_obstacles(obstacles.into_iter().map(|obstacle| (Entity::PLACEHOLDER, obstacle)).collect());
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
        self.found.is_empty() && room.contains(centre) && !staircases.iter().any(|stairs| stairs.contains(centre))
    }
}
