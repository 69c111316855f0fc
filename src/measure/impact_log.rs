//! Impacts as rows of a table.

use crate::physics::{Impact, Struck, SurfaceKind};
use crate::scene::{BallId, Removed};
use bevy::ecs::message::MessageCursor;
use bevy::math::DVec2;
use bevy::prelude::*;
use std::fmt;

pub const IMPACT_HEADER: &str = "time,a,b,x,y,speed_before,speed_after,impulse";

/// An [`Impact`] with ids in place of entities. It displays as a CSV row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoggedImpact {
    pub time: f64,
    pub a: u32,
    pub b: Party,
    pub point: DVec2,
    pub speed_before: f64,
    pub speed_after: f64,
    pub impulse: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Party {
    Ball(u32),
    Surface(SurfaceKind),
}

/// The impacts that `cursor` has not yet seen. Of two balls, the lower id comes first.
pub fn step_impacts<'a>(world: &'a World, cursor: &'a mut MessageCursor<Impact>) -> impl Iterator<Item = LoggedImpact> {
    let ids = world.try_query::<&BallId>();
    let removed = &world.resource::<Removed>().0;
    let id = move |ball| Some(ids.as_ref()?.get_manual(world, ball).ok().or_else(|| removed.get(&ball))?.0);
    cursor.read(world.resource::<Messages<Impact>>()).filter_map(move |impact| {
        let Impact { time, ball, other, point, speed_before, speed_after, impulse, .. } = *impact;
        let (a, b) = match (id(ball)?, other) {
            (a, Struck::Ball(other)) => id(other).map(|b| (a.min(b), Party::Ball(a.max(b))))?,
            (a, Struck::Surface(kind, _)) => (a, Party::Surface(kind)),
        };
        Some(LoggedImpact { time, a, b, point, speed_before, speed_after, impulse })
    })
}

impl fmt::Display for Party {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ball(id) => id.fmt(f),
            Self::Surface(kind) => kind.name().fmt(f),
        }
    }
}

impl fmt::Display for LoggedImpact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { time, a, b, point: DVec2 { x, y }, speed_before, speed_after, impulse } = self;
        write!(f, "{time},{a},{b},{x},{y},{speed_before},{speed_after},{impulse}")
    }
}
