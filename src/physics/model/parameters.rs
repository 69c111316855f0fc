//! The room and the laws. Each is also a table of the scene file.

use super::limits::{self, Refusal};
use super::xy;
use bevy::math::DVec2;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// The box that the balls are in. Its bottom left corner is the origin.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Resource, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Room {
    /// From wall to wall, m.
    pub width: f64,
    /// From floor to ceiling, m.
    pub height: f64,
    /// Without a ceiling the walls go up for ever.
    pub ceiling: bool,
}

/// The laws that every ball obeys. They may change at any time.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Resource, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Physics {
    /// The acceleration of a free ball, m/s².
    #[serde(with = "xy")]
    pub gravity: DVec2,
    /// The share of its closing speed that a ball keeps when it hits the floor.
    pub floor_restitution: f64,
    /// The same for the side walls and the ceiling.
    pub wall_restitution: f64,
    /// The same for two balls, if neither has a [`Restitution`](super::Restitution).
    pub ball_restitution: f64,
    /// The Coulomb coefficient of a pair in which neither has a [`Friction`](super::Friction).
    pub friction: f64,
    /// Linear drag, 1/s: a falling ball tends to the speed g / `air_drag`.
    pub air_drag: f64,
    /// The torque against rolling, as a share of normal force times radius.
    pub rolling_resistance: f64,
    /// What happens when two balls meet.
    pub ball_collisions: BallCollisions,
}

/// The density ρ of the air, kg/m³. It drags on a ball with the force 0.47 ρ π r² v² / 2, as on a sphere.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Resource, Default)]
pub struct AirDensity(pub f64);

/// While this resource exists, the [`Room`] has no floor, walls or ceiling.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Resource, Default)]
pub struct NoWalls;

/// How many units of a `Transform` make a metre. The default is 1; the physics itself stays in metres.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[reflect(Resource, Default)]
pub struct PixelsPerMetre(pub f32);

impl Default for PixelsPerMetre {
    fn default() -> Self {
        Self(1.0)
    }
}

/// What happens when two balls meet.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BallCollisions {
    /// The textbook impulse, which conserves momentum.
    #[default]
    Physical,
    /// They trade velocities: a classroom shortcut that is wrong for unequal masses.
    Swap,
    /// They pass through each other.
    Off,
}

impl Default for Room {
    fn default() -> Self {
        Self { width: 12.0, height: 8.0, ceiling: true }
    }
}

impl Default for Physics {
    fn default() -> Self {
        Self {
            gravity: DVec2::new(0.0, -9.81),
            floor_restitution: 0.95,
            wall_restitution: 0.8,
            ball_restitution: 0.9,
            friction: 0.0,
            air_drag: 0.0,
            rolling_resistance: 0.0,
            ball_collisions: BallCollisions::Physical,
        }
    }
}

impl Room {
    /// Stands for the room where there are [`NoWalls`]: every ball fits in it.
    pub(in crate::physics) const BOUNDLESS: Self = Self { width: f64::MAX, height: f64::MAX, ceiling: false };

    /// Width and height, m.
    pub fn size(&self) -> DVec2 {
        DVec2::new(self.width, self.height)
    }

    /// The height that balls stay under, m: infinite without a ceiling.
    pub fn headroom(&self) -> f64 {
        if self.ceiling { self.height } else { f64::INFINITY }
    }

    /// Whether `point` is between the walls, over the floor and under any ceiling.
    pub fn contains(&self, point: DVec2) -> bool {
        (0.0..=self.width).contains(&point.x) && (0.0..=self.headroom()).contains(&point.y)
    }

    /// Refuses a value outside its [limit](limits).
    pub fn check(&self) -> Result<(), Refusal> {
        limits::LENGTH.check("width", self.width)?;
        limits::LENGTH.check("height", self.height)
    }

    /// Refuses a ball's radius that is outside its limit or too large for this room.
    #[inline]
    pub fn check_radius(&self, radius: f64) -> Result<(), Refusal> {
        limits::RADIUS.check("radius", radius)?;
        if radius <= self.largest_radius() { Ok(()) } else { Err(self.refuse_radius(radius)) }
    }

    /// That of a ball that just fits, m.
    pub(crate) fn largest_radius(&self) -> f64 {
        self.width.min(self.headroom()) / 2.0
    }

    #[cold]
    fn refuse_radius(&self, radius: f64) -> Refusal {
        let Self { width, height, .. } = self;
        Refusal::new("radius", format!("a ball of radius {radius} m is larger than the {width} × {height} m room"))
    }
}

impl Physics {
    /// Refuses a value outside its [limit](limits).
    pub fn check(&self) -> Result<(), Refusal> {
        limits::GRAVITY.check_xy("gravity", self.gravity)?;
        limits::RESTITUTION.check("floor_restitution", self.floor_restitution)?;
        limits::RESTITUTION.check("wall_restitution", self.wall_restitution)?;
        limits::RESTITUTION.check("ball_restitution", self.ball_restitution)?;
        limits::FRICTION.check("friction", self.friction)?;
        limits::AIR_DRAG.check("air_drag", self.air_drag)?;
        limits::ROLLING_RESISTANCE.check("rolling_resistance", self.rolling_resistance)
    }
}
