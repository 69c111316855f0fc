//! Finds free spots for new balls.

use super::Surfaces;
use crate::physics::{Peg, Physics, Room, Segment, Stairs};
use bevy::math::DVec2;
use bevy::prelude::Entity;

/// Tells whether a ball would fit somewhere, clear of a fixed set of things.
pub struct Clearance {
    surfaces: Surfaces,
    found: Vec<u32>,
}

impl Clearance {
    /// The free space in `room`. List the balls that are in the way among the `discs`.
    pub fn new(room: &Room, stairs: &[Stairs], segments: &[Segment], discs: impl IntoIterator<Item = Peg>) -> Self {
        fn unnamed<T>(things: impl IntoIterator<Item = T>) -> Vec<(Entity, T)> {
            things.into_iter().map(|thing| (Entity::PLACEHOLDER, thing)).collect()
        }
        let (stairs, segments) = (unnamed(stairs.iter().copied()), unnamed(segments.iter().copied()));
        let mut surfaces = Surfaces { stairs, segments, pegs: unnamed(discs), ..Surfaces::default() };
        surfaces.set_room(room, &Physics::default());
        surfaces.rebuild_obstacles();
        Self { surfaces, found: Vec::new() }
    }

    /// Whether a ball at `centre` is in the room and overlaps nothing.
    pub fn fits(&mut self, centre: DVec2, radius: f64) -> bool {
        let Surfaces { room, stairs, .. } = &self.surfaces;
        self.found.clear();
        // Touching is allowed.
        self.surfaces.near((centre, centre, radius * (1.0 - 1e-9)), &mut self.found);
        self.found.is_empty() && room.contains(centre) && !stairs.iter().any(|(_, stairs)| stairs.contains(centre))
    }
}
