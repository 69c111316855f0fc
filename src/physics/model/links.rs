//! Rods, strings and springs.

use super::limits::{self, Refusal};
use bevy::math::DVec2;
use bevy::prelude::*;

/// Joins a ball's centre to another's, or to a fixed point. It has no mass and touches nothing.
///
/// Spawn it as an entity of its own, which is despawned when either ball is.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[require(Tension)]
pub struct Link {
    /// How it acts.
    pub kind: LinkKind,
    /// A ball.
    pub from: Entity,
    /// Its other end.
    pub to: LinkEnd,
    /// m. If it is not given, the next step fills in the distance between the ends.
    pub length: Option<f64>,
}

/// How a link acts.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
pub enum LinkKind {
    /// It keeps its length.
    Rod,
    /// It only pulls. When it snaps taut it stops the parting, and does not bounce.
    String,
    /// It obeys Hooke's law.
    Spring {
        /// N/m.
        stiffness: f64,
        /// Along the spring, N s/m.
        damping: f64,
    },
}

/// What a link is tied to.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
pub enum LinkEnd {
    /// Another ball.
    Ball(Entity),
    /// A fixed point, m.
    Point(DVec2),
}

/// The force with which a link pulled at the end of the last step, N; negative if it pushed. The physics
/// writes it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref)]
#[reflect(Component, Default)]
pub struct Tension(pub f64);

impl From<Entity> for LinkEnd {
    fn from(ball: Entity) -> Self {
        Self::Ball(ball)
    }
}

impl From<DVec2> for LinkEnd {
    fn from(point: DVec2) -> Self {
        Self::Point(point)
    }
}

impl LinkEnd {
    /// The ball, unless it is a point.
    pub fn ball(self) -> Option<Entity> {
        if let Self::Ball(ball) = self { Some(ball) } else { None }
    }
}

impl LinkKind {
    /// Refuses a value, or a link's `length`, that is outside its [limit](limits).
    pub fn check(&self, length: Option<f64>) -> Result<(), Refusal> {
        length.map_or(Ok(()), |length| self.lengths().check("length", length))?;
        if let Self::Spring { stiffness, damping } = *self {
            limits::STIFFNESS.check("stiffness", stiffness)?;
            limits::DAMPING.check("damping", damping)?;
        }
        Ok(())
    }

    /// The lengths that it may have.
    pub(crate) fn lengths(&self) -> limits::Limit {
        if matches!(self, Self::Spring { .. }) { limits::SPRING_LENGTH } else { limits::LINK_LENGTH }
    }
}

impl Link {
    /// A rod as long as its ends are apart.
    pub fn rod(from: Entity, to: impl Into<LinkEnd>) -> Self {
        Self { kind: LinkKind::Rod, from, to: to.into(), length: None }
    }

    /// A string that is just taut.
    pub fn string(from: Entity, to: impl Into<LinkEnd>) -> Self {
        Self { kind: LinkKind::String, ..Self::rod(from, to) }
    }

    /// An undamped spring at its natural length, of `stiffness` N/m.
    pub fn spring(from: Entity, to: impl Into<LinkEnd>, stiffness: f64) -> Self {
        Self { kind: LinkKind::Spring { stiffness, damping: 0.0 }, ..Self::rod(from, to) }
    }

    /// Refuses a value outside its [limit](limits), or a ball that is tied to itself.
    pub fn check(&self) -> Result<(), Refusal> {
        match self.to {
            LinkEnd::Ball(ball) if ball == self.from => return Err(Refusal::new("to", "is the same ball as `from`")),
            LinkEnd::Ball(_) => {}
            LinkEnd::Point(point) => limits::COORDINATE.check_xy("to", point)?,
        }
        self.kind.check(self.length)
    }

    /// Its one or two balls.
    pub fn balls(&self) -> impl Iterator<Item = Entity> {
        [self.from].into_iter().chain(self.to.ball())
    }

    /// Where its two ends are, given where each ball is.
    pub fn ends(&self, centre_of: impl Fn(Entity) -> Option<DVec2>) -> Option<[DVec2; 2]> {
        let to = match self.to {
            LinkEnd::Ball(ball) => centre_of(ball)?,
            LinkEnd::Point(point) => point,
        };
        Some([centre_of(self.from)?, to])
    }

    /// The energy that it stores when its ends are `distance` metres apart, J.
    pub fn energy(&self, distance: f64) -> f64 {
        match (self.kind, self.length) {
            (LinkKind::Spring { stiffness, .. }, Some(length)) => stiffness * (distance - length).powi(2) / 2.0,
            _ => 0.0,
        }
    }
}
