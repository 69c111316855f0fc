//! What a step tells the rest of the app.

use super::limits::Refusal;
use bevy::math::DVec2;
use bevy::prelude::*;

/// A ball hit another ball or a surface. A step sends its impacts in time order.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    /// The exact simulated time, s.
    pub time: f64,
    /// The ball.
    pub ball: Entity,
    /// What it hit.
    pub other: Struck,
    /// Where they touched, m.
    pub point: DVec2,
    /// The unit vector from the ball's centre to `point`.
    pub normal: DVec2,
    /// The closing speed along the normal, m/s.
    pub speed_before: f64,
    /// The parting speed along the normal, m/s.
    pub speed_after: f64,
    /// The impulse along the normal, N s.
    pub impulse: f64,
}

/// An [`Impact`], for observers. It is triggered on each of its balls, and on the obstacle if there is one.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The ball or the obstacle that this is triggered on.
    pub entity: Entity,
    /// The other party, unless that is the room.
    pub other: Option<Entity>,
    /// What happened.
    pub impact: Impact,
}

/// What a ball hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Struck {
    /// Another ball.
    Ball(Entity),
    /// A surface, with its entity unless it is part of the room.
    Surface(SurfaceKind, Option<Entity>),
}

/// The kinds of surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum SurfaceKind {
    Floor,
    Wall,
    Ceiling,
    Stairs,
    Segment,
    Peg,
    Arc,
    Path,
}

/// A ball has a value outside its [limit](super::limits). It is left alone until that is mended.
#[derive(Message, Clone, Debug)]
pub struct BallSetAside {
    /// The ball.
    pub ball: Entity,
    /// What is wrong with it.
    pub reason: Refusal,
}

impl Impact {
    /// Each ball in it, with the unit vector from `point` to that ball's centre.
    pub fn balls(&self) -> impl Iterator<Item = (Entity, DVec2)> {
        let other = if let Struck::Ball(other) = self.other { Some((other, self.normal)) } else { None };
        std::iter::once((self.ball, -self.normal)).chain(other)
    }
}

impl SurfaceKind {
    /// The name in an impact log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Wall => "wall",
            Self::Ceiling => "ceiling",
            Self::Stairs => "stairs",
            Self::Segment => "segment",
            Self::Peg => "peg",
            Self::Arc => "arc",
            Self::Path => "path",
        }
    }

    pub(in crate::physics) fn is_room(self) -> bool {
        matches!(self, Self::Floor | Self::Wall | Self::Ceiling)
    }
}
