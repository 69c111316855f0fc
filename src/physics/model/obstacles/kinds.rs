//! The kinds of obstacle. Each has a `check`, `bounds`, a `middle`, what it `contains` and an `outline`.

use super::{ArcShape, Outline};
use crate::physics::limits::{self, Refusal};
use crate::physics::surfaces::stair_outline;
use crate::physics::tolerances::SAME_LINE;
use crate::physics::{PlacedByTransform, Pose, direction, xy};
use bevy::math::DVec2;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A staircase, solid down to the floor, that descends to the right.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
#[require(Pose)]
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
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
#[require(Pose)]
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

/// A solid disc.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
#[require(Pose)]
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

/// A circle or a part of one, with no thickness, solid from both sides.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
#[require(Pose, PlacedByTransform)]
#[serde(deny_unknown_fields)]
pub struct CircularArc {
    /// m.
    #[serde(with = "xy", alias = "center")]
    pub centre: DVec2,
    /// m.
    pub radius: f64,
    /// It runs anticlockwise from the first angle to the second, each measured from +x.
    #[serde(default = "whole_circle", with = "xy::array")]
    pub degrees: [f64; 2],
    /// The share of its closing speed that a ball keeps.
    #[serde(default = "obstacle_restitution")]
    pub restitution: f64,
}

/// A path of joined lines with no thickness, solid from both sides.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
#[require(Pose, PlacedByTransform)]
#[serde(deny_unknown_fields)]
pub struct Polyline {
    /// Its corners in order, m.
    #[serde(with = "xy::list")]
    pub points: Vec<DVec2>,
    /// A line joins the last point to the first.
    #[serde(default)]
    pub closed: bool,
    /// The share of its closing speed that a ball keeps.
    #[serde(default = "obstacle_restitution")]
    pub restitution: f64,
}

fn whole_circle() -> [f64; 2] {
    [0.0, 360.0]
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
        self.steps.min((self.top_left.y / self.step_height - SAME_LINE).ceil() as u32)
    }

    /// Whether `point` is in the solid.
    pub fn contains(&self, point: DVec2) -> bool {
        let step = ((point.x - self.top_left.x) / self.step_width).floor();
        step >= 0.0 && step < f64::from(self.steps_above_floor()) && (0.0..self.tread(step as u32).y).contains(&point.y)
    }

    /// Refuses a value outside its [limit](limits).
    pub fn check(&self) -> Result<(), Refusal> {
        limits::COORDINATE.check_xy("top_left", self.top_left)?;
        limits::STEPS.check("steps", self.steps.into())?;
        limits::LENGTH.check("step_width", self.step_width)?;
        limits::LENGTH.check("step_height", self.step_height)?;
        limits::RESTITUTION.check("restitution", self.restitution)
    }

    pub(super) fn bounds(&self) -> [DVec2; 2] {
        [self.top_left.with_y(0.0), self.tread(self.steps).with_y(self.top_left.y)]
    }

    pub(super) fn middle(&self) -> DVec2 {
        self.bounds()[0].midpoint(self.bounds()[1])
    }

    pub(super) fn outline(&self) -> Vec<Outline> {
        stair_outline(self)
    }
}

impl Segment {
    /// A segment with the default restitution.
    pub fn new(from: DVec2, to: DVec2) -> Self {
        Self { from, to, restitution: obstacle_restitution() }
    }

    /// How far `point` is from the nearest part of it, m.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        Outline::line(self.from, self.to).distance_to(point)
    }

    /// Refuses a value outside its [limit](limits).
    pub fn check(&self) -> Result<(), Refusal> {
        limits::COORDINATE.check_xy("from", self.from)?;
        limits::COORDINATE.check_xy("to", self.to)?;
        limits::RESTITUTION.check("restitution", self.restitution)
    }

    pub(super) fn bounds(&self) -> [DVec2; 2] {
        [self.from.min(self.to), self.from.max(self.to)]
    }

    pub(super) fn middle(&self) -> DVec2 {
        self.from.midpoint(self.to)
    }

    pub(super) fn contains(&self, _: DVec2) -> bool {
        false
    }

    pub(super) fn outline(&self) -> Vec<Outline> {
        vec![Outline::line(self.from, self.to)]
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

    pub(super) fn bounds(&self) -> [DVec2; 2] {
        [self.position - self.radius, self.position + self.radius]
    }

    pub(super) fn middle(&self) -> DVec2 {
        self.position
    }

    pub(super) fn contains(&self, point: DVec2) -> bool {
        point.distance(self.position) < self.radius
    }

    pub(super) fn outline(&self) -> Vec<Outline> {
        vec![Outline::Line { from: self.position, to: self.position, radius: self.radius }]
    }
}

impl CircularArc {
    /// A whole circle with the default restitution.
    pub fn ring(centre: DVec2, radius: f64) -> Self {
        Self { centre, radius, degrees: whole_circle(), restitution: obstacle_restitution() }
    }

    /// The angle that it covers, degrees. From 300 to 60 is 120.
    pub(crate) fn extent(&self) -> f64 {
        let [from, to] = self.degrees;
        if to >= from { to - from } else { to - from + 360.0 }
    }

    /// Refuses a value outside its [limit](limits).
    pub fn check(&self) -> Result<(), Refusal> {
        limits::COORDINATE.check_xy("centre", self.centre)?;
        limits::RADIUS.check("radius", self.radius)?;
        limits::ANGLE.check_xy("degrees", self.degrees.into())?;
        limits::ARC.check("degrees", self.extent()).map_err(|refusal| refusal.about("the angle between them"))?;
        limits::RESTITUTION.check("restitution", self.restitution)
    }

    pub(super) fn bounds(&self) -> [DVec2; 2] {
        [self.centre - self.radius, self.centre + self.radius]
    }

    pub(super) fn middle(&self) -> DVec2 {
        self.centre
    }

    pub(super) fn contains(&self, point: DVec2) -> bool {
        self.extent() == 360.0 && point.distance(self.centre) < self.radius
    }

    pub(super) fn outline(&self) -> Vec<Outline> {
        let ends = self.degrees.map(|angle| direction(angle.to_radians()));
        let angle = self.extent().to_radians();
        vec![Outline::Arc(ArcShape { centre: self.centre, radius: self.radius, ends, angle })]
    }
}

impl Polyline {
    /// An open path with the default restitution.
    pub fn new(points: impl IntoIterator<Item = DVec2>) -> Self {
        Self { points: points.into_iter().collect(), closed: false, restitution: obstacle_restitution() }
    }

    /// A box around the origin, m. Put it in its place with a `Transform`.
    pub fn rectangle(width: f64, height: f64) -> Self {
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        Self { closed: true, ..Self::new(corners.map(|(x, y)| DVec2::new(x * width, y * height))) }
    }

    /// Refuses a value outside its [limit](limits).
    pub fn check(&self) -> Result<(), Refusal> {
        limits::POINTS.check("points", self.points.len() as f64).map_err(|refusal| refusal.about("their number"))?;
        for (index, &point) in self.points.iter().enumerate() {
            let name = |refusal| Refusal { key: format!("points[{index}]"), ..refusal };
            limits::COORDINATE.check_xy("", point).map_err(name)?;
        }
        limits::RESTITUTION.check("restitution", self.restitution)
    }

    /// The two ends of each of its lines.
    fn lines(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let ends = self.points.iter().skip(1).chain(self.points.first().filter(|_| self.closed));
        self.points.iter().copied().zip(ends.copied())
    }

    pub(super) fn bounds(&self) -> [DVec2; 2] {
        let grow = |[low, high]: [DVec2; 2], point: &DVec2| [low.min(*point), high.max(*point)];
        self.points.iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], grow)
    }

    /// Its centre of mass, were it made of wire.
    pub(super) fn middle(&self) -> DVec2 {
        let length: f64 = self.lines().map(|(from, to)| from.distance(to)).sum();
        let moment: DVec2 = self.lines().map(|(from, to)| from.midpoint(to) * from.distance(to)).sum();
        if length > 0.0 { moment / length } else { self.bounds()[0] }
    }

    /// A ray from inside crosses an odd number of lines.
    pub(super) fn contains(&self, point: DVec2) -> bool {
        let is_crossed = |&(from, to): &(DVec2, DVec2)| {
            (from.y > point.y) != (to.y > point.y) && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
        };
        self.closed && self.lines().filter(is_crossed).count() % 2 == 1
    }

    pub(super) fn outline(&self) -> Vec<Outline> {
        self.lines().map(|(from, to)| Outline::line(from, to)).collect()
    }
}
