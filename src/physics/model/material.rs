//! What sets one ball or obstacle apart from the rest.
//!
//! These are kept in sparse sets, so that giving one to a ball does not move it to another table.
//! The order of the tables is the order of the balls, and that decides how rounding falls.

use bevy::prelude::*;

/// A ball's own restitution. A pair takes the least that its two parties state, or else the
/// [`ball_restitution`](super::Physics::ball_restitution). The room and the obstacles always state one.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[component(storage = "SparseSet")]
#[reflect(Component)]
pub struct Restitution(pub f64);

/// A ball's or an obstacle's own friction. A pair takes the least that its two parties state, or else
/// the [`friction`](super::Physics::friction) of the world.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[component(storage = "SparseSet")]
#[reflect(Component)]
pub struct Friction(pub f64);

/// A ball's moment of inertia over m r²: 0.4 for a sphere and 1 for a hoop. Without it, a ball is a disc.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[component(storage = "SparseSet")]
#[reflect(Component, Default)]
pub struct Inertia(pub f64);

/// What a ball, an obstacle or a sensor can touch. Two things meet only if each is in a layer that the
/// other collides with. The room meets every ball.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[component(storage = "SparseSet")]
#[reflect(Component, Default)]
pub struct CollisionLayers {
    /// A bit for each layer that it is in. The default is the first alone.
    pub member_of: u32,
    /// A bit for each layer that it collides with. The default is all of them.
    pub collides_with: u32,
}

impl Inertia {
    /// That of a uniform disc.
    pub const DISC: Self = Self(0.5);
}

impl Default for Inertia {
    fn default() -> Self {
        Self::DISC
    }
}

impl CollisionLayers {
    pub(crate) const DEFAULT: Self = Self::new(1, u32::MAX);
    pub(crate) const ALL: Self = Self::new(u32::MAX, u32::MAX);

    /// Layers from their two sets of bits.
    pub const fn new(member_of: u32, collides_with: u32) -> Self {
        Self { member_of, collides_with }
    }

    /// Whether the two can touch.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.member_of & other.collides_with != 0 && other.member_of & self.collides_with != 0
    }
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::DEFAULT
    }
}
