//! The values that Carom accepts. Files, `--set`, typed fields and the plugin all check each value
//! here. Only the program also refuses crowds that are too dense or too fast.

use bevy::math::DVec2;
use std::fmt;

/// The closed range that a quantity must lie in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    /// The least value allowed.
    pub min: f64,
    /// The greatest value allowed.
    pub max: f64,
    /// The unit, or nothing for a pure number.
    pub unit: &'static str,
}

/// Why a value was refused.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The value's key in a scene file, such as `balls[3].radius`.
    pub key: String,
    /// What is wrong with it.
    pub problem: String,
}

const fn limit(min: f64, max: f64, unit: &'static str) -> Limit {
    Limit { min, max, unit }
}

/// Balls in a scene.
pub const BALLS: Limit = limit(0.0, 2e6, "");
/// Segments, pegs, arcs, the points of paths and the steps of stairs in a scene, together.
pub const OBSTACLES: Limit = limit(0.0, 1e5, "");
/// Steps in one staircase.
pub const STEPS: Limit = limit(1.0, OBSTACLES.max, "");
/// The room's width and height, and those of a step.
pub const LENGTH: Limit = limit(1e-3, 1e6, "m");
/// Each coordinate of a point.
pub const COORDINATE: Limit = limit(-1e9, 1e9, "m");
/// The radius of a ball, a peg or an arc.
pub const RADIUS: Limit = limit(1e-4, 1e5, "m");
/// The mass of a ball.
pub const MASS: Limit = limit(1e-12, 1e15, "kg");
/// Each component of a velocity.
pub const VELOCITY: Limit = limit(-1e5, 1e5, "m/s");
/// The spin of a ball.
pub const SPIN: Limit = limit(-1e9, 1e9, "rad/s");
/// Each component of gravity.
pub const GRAVITY: Limit = limit(-1e4, 1e4, "m/s²");
/// Every restitution.
pub const RESTITUTION: Limit = limit(0.0, 1.0, "");
/// The coefficient of friction.
pub const FRICTION: Limit = limit(0.0, 10.0, "");
/// The rate of air drag.
pub const AIR_DRAG: Limit = limit(0.0, 100.0, "1/s");
/// The coefficient of rolling resistance.
pub const ROLLING_RESISTANCE: Limit = limit(0.0, 1.0, "");
/// The density of the air. The greatest is over that of mercury.
pub const AIR_DENSITY: Limit = limit(0.0, 2e4, "kg/m³");
/// A ball's moment of inertia over m r².
pub const INERTIA: Limit = limit(0.01, 1.0, "");
/// Each end of an arc.
pub const ANGLE: Limit = limit(-720.0, 720.0, "degrees");
/// The angle that an arc covers.
pub const ARC: Limit = limit(1e-3, 360.0, "degrees");
/// Points in one path.
pub const POINTS: Limit = limit(2.0, OBSTACLES.max, "");
/// Each component of an obstacle's velocity, the top speed of its shake, and the speed of a belt.
pub const OBSTACLE_VELOCITY: Limit = limit(-1e3, 1e3, "m/s");
/// An obstacle's spin, and the top spin of its swing.
pub const OBSTACLE_SPIN: Limit = limit(-100.0, 100.0, "rad/s");
/// Each component of a shake.
pub const SHAKE: Limit = limit(-1e6, 1e6, "m");
/// A swing.
pub const SWING: Limit = limit(-3600.0, 3600.0, "degrees");
/// The period of a shake or a swing.
pub const PERIOD: Limit = limit(0.01, 1e6, "s");
/// The share of a period that has passed.
pub const PHASE: Limit = limit(0.0, 1.0, "");
/// The time for which a motion runs.
pub const DURATION: Limit = limit(0.0, 1e9, "s");
/// Links in a scene.
pub const LINKS: Limit = limit(0.0, 2e5, "");
/// The length of a rod or a string.
pub const LINK_LENGTH: Limit = limit(1e-4, 1e9, "m");
/// The natural length of a spring.
pub const SPRING_LENGTH: Limit = limit(0.0, LINK_LENGTH.max, "m");
/// The stiffness of a spring.
pub const STIFFNESS: Limit = limit(0.0, 1e12, "N/m");
/// The damping of a spring.
pub const DAMPING: Limit = limit(0.0, 1e9, "N s/m");

impl Limit {
    /// Whether `value` is a number within the range.
    #[inline]
    pub fn holds(&self, value: f64) -> bool {
        (value >= self.min) & (value <= self.max)
    }

    /// Refuses a value outside the range, in the name of `key`.
    #[inline]
    pub fn check(&self, key: &str, value: f64) -> Result<(), Refusal> {
        if self.holds(value) { Ok(()) } else { Err(self.refuse(key, value)) }
    }

    /// Checks both components of a vector.
    #[inline]
    pub fn check_xy(&self, key: &str, value: DVec2) -> Result<(), Refusal> {
        self.check(key, value.x)?;
        self.check(key, value.y)
    }

    /// The same range, `factor` times as far from zero.
    pub(in crate::physics) const fn widened(&self, factor: f64) -> Self {
        limit(self.min * factor, self.max * factor, self.unit)
    }

    #[cold]
    fn refuse(&self, key: &str, value: f64) -> Refusal {
        let short = |x: f64| if x == 0.0 || (1e-4..1e7).contains(&x.abs()) { format!("{x}") } else { format!("{x:e}") };
        let range = format!("{} to {} {}", short(self.min), short(self.max), self.unit);
        Refusal::new(key, format!("must be from {}, not {}", range.trim_end(), short(value)))
    }
}

impl Refusal {
    /// A refusal of the value at `key`.
    pub fn new(key: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { key: key.into(), problem: problem.into() }
    }

    /// The same refusal, of a `quantity` that follows from the value.
    pub fn about(self, quantity: &str) -> Self {
        Self { problem: format!("{quantity} {}", self.problem), ..self }
    }

    /// The same refusal, of a key inside `table`.
    pub fn within(self, table: impl fmt::Display) -> Self {
        Self { key: format!("{table}.{}", self.key), ..self }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.key, self.problem)
    }
}

impl std::error::Error for Refusal {}
