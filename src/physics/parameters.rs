//! The room, the laws and the obstacles. Each is also a table of the scene file.

use super::limits::{self, Refusal};
use super::xy;
use bevy::math::DVec2;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// The box that the balls are in. Its bottom left corner is the origin.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Physics {
    /// The acceleration of a free ball, m/s².
    #[serde(with = "xy")]
    pub gravity: DVec2,
    /// The share of its closing speed that a ball keeps when it hits the floor.
    pub floor_restitution: f64,
    /// The same for the side walls and the ceiling.
    pub wall_restitution: f64,
    /// The same for two balls.
    pub ball_restitution: f64,
    /// The Coulomb coefficient of every contact.
    pub friction: f64,
    /// Linear drag, 1/s: a falling ball tends to the speed g / `air_drag`.
    pub air_drag: f64,
    /// The torque against rolling, as a share of normal force times radius.
    pub rolling_resistance: f64,
    /// What happens when two balls meet.
    pub ball_collisions: BallCollisions,
}

/// What happens when two balls meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

/// A staircase, solid down to the floor, that descends to the right.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stairs {
    /// The left end of the top tread, m.
    #[serde(with = "xy")]
    pub top_left: DVec2,
    /// The number of treads.
    pub steps: u32,
    /// The width of a tread, m.
    pub step_width: f64,
    /// The drop from one tread to the next, m.
    pub step_height: f64,
    /// The share of its closing speed that a ball keeps.
    pub restitution: f64,
}

/// A line with no thickness, solid from both sides.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Segment {
    /// One end, m.
    #[serde(with = "xy")]
    pub from: DVec2,
    /// The other end, m.
    #[serde(with = "xy")]
    pub to: DVec2,
    /// The share of its closing speed that a ball keeps.
    #[serde(default = "obstacle_restitution")]
    pub restitution: f64,
}

/// A fixed disc.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Peg {
    /// The centre, m.
    #[serde(with = "xy")]
    pub position: DVec2,
    /// The radius, m.
    #[serde(default = "peg_radius")]
    pub radius: f64,
    /// The share of its closing speed that a ball keeps.
    #[serde(default = "obstacle_restitution")]
    pub restitution: f64,
}

fn obstacle_restitution() -> f64 {
    0.5
}

fn peg_radius() -> f64 {
    0.2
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

impl Default for Stairs {
    fn default() -> Self {
        Self { top_left: DVec2::new(0.0, 3.5), steps: 7, step_width: 1.0, step_height: 0.5, restitution: 0.7 }
    }
}

impl Room {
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
        let fits = 2.0 * radius <= self.width && 2.0 * radius <= self.headroom();
        if fits { Ok(()) } else { Err(self.refuse_radius(radius)) }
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

impl Stairs {
    /// The left end of tread `step`, counted from 0 at the top.
    pub fn tread(&self, step: u32) -> DVec2 {
        self.top_left + f64::from(step) * DVec2::new(self.step_width, -self.step_height)
    }

    /// The number of treads above the floor.
    pub fn steps_above_floor(&self) -> u32 {
        // A tread level with the floor, give or take rounding, is the floor.
        self.steps.min((self.top_left.y / self.step_height - 1e-9).ceil() as u32)
    }

    /// Whether `point` is in the solid.
    pub fn contains(&self, point: DVec2) -> bool {
        let step = ((point.x - self.top_left.x) / self.step_width).floor();
        step >= 0.0 && step < f64::from(self.steps_above_floor()) && point.y < self.tread(step as u32).y
    }

    /// Refuses a value outside its [limit](limits).
    pub fn check(&self) -> Result<(), Refusal> {
        limits::COORDINATE.check_xy("top_left", self.top_left)?;
        limits::STEPS.check("steps", self.steps.into())?;
        limits::LENGTH.check("step_width", self.step_width)?;
        limits::LENGTH.check("step_height", self.step_height)?;
        limits::RESTITUTION.check("restitution", self.restitution)
    }
}

impl Segment {
    /// A segment with the default restitution.
    pub fn new(from: DVec2, to: DVec2) -> Self {
        Self { from, to, restitution: obstacle_restitution() }
    }

    /// Refuses a value outside its [limit](limits).
    pub fn check(&self) -> Result<(), Refusal> {
        limits::COORDINATE.check_xy("from", self.from)?;
        limits::COORDINATE.check_xy("to", self.to)?;
        limits::RESTITUTION.check("restitution", self.restitution)
    }
}

impl Peg {
    /// A peg with the default restitution.
    pub fn new(position: DVec2, radius: f64) -> Self {
        Self { position, radius, restitution: obstacle_restitution() }
    }

    /// Refuses a value outside its [limit](limits).
    pub fn check(&self) -> Result<(), Refusal> {
        limits::COORDINATE.check_xy("position", self.position)?;
        limits::RADIUS.check("radius", self.radius)?;
        limits::RESTITUTION.check("restitution", self.restitution)
    }
}
