//! Stairs, segments and pegs. Each is a component, and a table of the scene file.

use super::limits::{self, Refusal};
use super::surfaces::Surface;
use super::xy;
use bevy::math::DVec2;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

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

impl Default for Stairs {
    fn default() -> Self {
        Self { top_left: DVec2::new(0.0, 3.5), steps: 7, step_width: 1.0, step_height: 0.5, restitution: 0.7 }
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

    /// How far `point` is from the nearest part of it, m.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        Surface::of_segment(self, Entity::PLACEHOLDER).nearest(point).distance(point)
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
