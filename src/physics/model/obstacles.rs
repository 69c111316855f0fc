//! Stairs, segments and pegs. Each is a component, and a table of the scene file.
//!
//! To add a kind, give it a `check`, `bounds` and an `outline`, and name it in [`with_obstacle_kinds`].

use super::limits::{self, Refusal};
use super::{SurfaceKind, xy};
use crate::physics::surfaces::stair_outline;
use crate::physics::tolerances::SAME_LINE;
use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// The one list of the kinds of obstacle. It hands another macro each kind's component, which is
/// also the name of its [`SurfaceKind`], and its table in a scene file.
macro_rules! with_obstacle_kinds {
    ($receiver:ident) => {
        $receiver! { Stairs: stairs, Segment: segments, Peg: pegs }
    };
}
#[cfg(feature = "app")]
pub(crate) use with_obstacle_kinds;

macro_rules! define_obstacle {
    ($($kind:ident: $table:ident),*) => {
        /// An obstacle of any kind.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Obstacle {
            $(#[doc = concat!("See [`", stringify!($kind), "`].")] $kind($kind),)*
        }

        $(impl From<$kind> for Obstacle {
            fn from(obstacle: $kind) -> Self {
                Self::$kind(obstacle)
            }
        })*

        impl Obstacle {
            /// Refuses a value outside its [limit](limits).
            pub fn check(&self) -> Result<(), Refusal> {
                match self { $(Self::$kind(obstacle) => obstacle.check(),)* }
            }

            /// Its name in an [`Impact`](super::Impact).
            pub fn kind(&self) -> SurfaceKind {
                match self { $(Self::$kind(_) => SurfaceKind::$kind,)* }
            }

            pub(crate) fn restitution(&self) -> f64 {
                match self { $(Self::$kind(obstacle) => obstacle.restitution,)* }
            }

            /// The lowest and the highest corner of a box around it, m.
            pub fn bounds(&self) -> [DVec2; 2] {
                match self { $(Self::$kind(obstacle) => obstacle.bounds(),)* }
            }

            /// The parts that balls can touch.
            pub(crate) fn outline(&self) -> Vec<Outline> {
                match self { $(Self::$kind(obstacle) => obstacle.outline(),)* }
            }
        }

        /// Every obstacle in the world.
        #[derive(SystemParam)]
        pub(crate) struct Obstacles<'w, 's> {
            $($table: Query<'w, 's, (Entity, &'static $kind)>,)*
        }

        impl Obstacles<'_, '_> {
            pub(crate) fn iter(&self) -> impl Iterator<Item = (Entity, Obstacle)> {
                std::iter::empty()
                    $(.chain(self.$table.iter().map(|(entity, obstacle)| (entity, obstacle.clone().into()))))*
            }
        }
    };
}
with_obstacle_kinds!(define_obstacle);

/// A part of an obstacle's outline: all points within `radius` of a straight line, m.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    pub from: DVec2,
    pub to: DVec2,
    pub radius: f64,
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

impl Outline {
    pub fn line(from: DVec2, to: DVec2) -> Self {
        Self { from, to, radius: 0.0 }
    }

    /// How far `point` is from it, m; negative inside.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        let along = (self.to - self.from).normalize_or_zero();
        let foot = (point - self.from).dot(along).clamp(0.0, self.from.distance(self.to));
        point.distance(self.from + along * foot) - self.radius
    }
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

    fn bounds(&self) -> [DVec2; 2] {
        [self.top_left.with_y(0.0), self.tread(self.steps).with_y(self.top_left.y)]
    }

    fn outline(&self) -> Vec<Outline> {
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

    fn bounds(&self) -> [DVec2; 2] {
        [self.from.min(self.to), self.from.max(self.to)]
    }

    fn outline(&self) -> Vec<Outline> {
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

    fn bounds(&self) -> [DVec2; 2] {
        [self.position - self.radius, self.position + self.radius]
    }

    fn outline(&self) -> Vec<Outline> {
        vec![Outline { from: self.position, to: self.position, radius: self.radius }]
    }
}
