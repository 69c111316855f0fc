//! What a ball is made of. Units are SI, y points up and spin is anticlockwise.

use super::BallMemory;
use bevy::math::DVec2;
use bevy::prelude::*;

/// The centre of a ball, m from the room's bottom left corner.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component)]
pub struct Position(pub DVec2);

/// The velocity of a ball, m/s.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component)]
pub struct Velocity(pub DVec2);

/// The radius of a ball, m. Adding it adds the ball's other components, with default values.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[reflect(Component)]
#[require(Position, Velocity, Mass, Spin, Load, Track, BallMemory)]
pub struct Radius(pub f64);

/// The mass of a ball, kg. It is spread as in a uniform disc, unless the ball has an [`Inertia`](super::Inertia).
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[reflect(Component)]
pub struct Mass(pub f64);

/// The angular velocity of a ball, rad/s.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component)]
pub struct Spin(pub f64);

/// The sum of the normal forces of a ball's resting contacts, N. The physics writes it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref)]
#[reflect(Component)]
pub struct Load(pub f32);

/// What a ball did in the last step, for drawing it between steps. The physics writes it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component)]
pub struct Track {
    /// The two ends of a straight leg of the path: the offset from the present [`Position`], m, and
    /// the share of the step that had passed there.
    pub(in crate::physics) leg: [Vec3; 2],
    /// How far the ball has turned since it was spawned, rad, within ±π.
    pub(in crate::physics) angle: f32,
}

impl Track {
    /// The centre, m, and the angle, rad, to draw a ball at, given the
    /// [progress](crate::Playback::progress) through the last step.
    #[inline]
    pub fn shown(&self, position: &Position, spin: &Spin, progress: f64) -> (Vec2, f32) {
        let ([from, to], progress) = (self.leg, progress as f32);
        let offset = if progress >= 1.0 || to.z <= from.z {
            Vec2::ZERO
        } else if to.z - from.z == 1.0 {
            // Most balls hit nothing.
            from.xy() * (1.0 - progress)
        } else {
            from.xy().lerp(to.xy(), (progress - from.z) / (to.z - from.z))
        };
        (position.as_vec2() + offset, self.angle - (spin.0 * crate::physics::STEP) as f32 * (1.0 - progress))
    }
}

impl Position {
    /// A centre at `x`, `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self(DVec2::new(x, y))
    }
}

impl Velocity {
    /// A velocity of `x`, `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self(DVec2::new(x, y))
    }
}

impl Default for Mass {
    fn default() -> Self {
        Self(1.0)
    }
}
