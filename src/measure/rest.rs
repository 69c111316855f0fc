//! Tells when a run has come to rest.

use crate::physics::{BallMemory, Impact, Radius, SolverMemory, Spin, Velocity};
use crate::scene::{Poured, Scene};
use bevy::prelude::*;

/// The speed, radii a second, under which a ball looks still, and under which it is.
const LOOKS_STILL: f64 = 0.05;
const IS_STILL: f64 = 1e-3;
/// How long all must look still, s. A ball at the top of its flight does so only for a moment.
const PROOF: f64 = 1.0;

#[derive(Default)]
pub struct RestWatch {
    /// The time, s, since which all has looked still.
    since: Option<f64>,
}

impl RestWatch {
    /// Call it at the start and after each step, with that step's impacts alone among the messages.
    /// Once it is sure, it gives the time at which rest began, s.
    pub fn look(&mut self, world: &mut World) -> Option<f64> {
        let now = world.resource::<SolverMemory>().time();
        let mut balls = world.query::<(&Velocity, &Spin, &Radius, &BallMemory)>();
        let world = &*world;
        let mut are_slower_than = |limit: f64| {
            balls.iter(world).all(|(velocity, spin, radius, memory)| {
                memory.is_asleep() || velocity.length() < limit * radius.0 && spin.abs() < limit
            })
        };
        let looks_still = are_slower_than(LOOKS_STILL) && !is_driven(world, now);
        self.since = looks_still.then(|| last_landing(world).or(self.since).unwrap_or(now));
        self.since.filter(|since| now - since >= PROOF && are_slower_than(IS_STILL))
    }
}

/// The time of the last step's last impact that could be seen, s.
fn last_landing(world: &World) -> Option<f64> {
    let is_seen = |impact: &&Impact| {
        world.get::<Radius>(impact.ball).is_none_or(|radius| impact.speed_before >= LOOKS_STILL * radius.0)
    };
    let impacts = world.resource::<Messages<Impact>>().iter_current_update_messages();
    impacts.filter(is_seen).last().map(|impact| impact.time)
}

/// Whether an emitter has more to pour, or an obstacle is still on the move.
fn is_driven(world: &World, now: f64) -> bool {
    let poured = world.resource::<Poured>();
    let pours = world.resource::<Scene>().emitters.iter().any(|one| one.rate > 0.0 && poured.by(one) < one.limit);
    let mut obstacles = crate::scene::present_obstacles(world).map(|(listed, _)| listed.extra);
    pours
        || obstacles.any(|keys| {
            let run = keys.moved.unwrap_or_default().seconds + now;
            keys.motion.is_some_and(|motion| motion.until.is_none_or(|until| run < until))
        })
}
