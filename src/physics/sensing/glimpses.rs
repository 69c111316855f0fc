//! Where the balls are at chosen times within a step. Looking changes nothing.

use crate::physics::gravity::{Flight, FreeFall};
use crate::physics::packing::{Body, State};
use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Glimpses {
    /// The times into the coming step to look at, s, in order.
    times: Vec<f64>,
    /// Every ball at each of those that has passed.
    pub taken: Vec<Vec<Glimpse>>,
}

/// One ball on the solver's own path.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only the program's tables read it"))]
pub struct Glimpse {
    pub ball: Entity,
    pub flight: Flight,
    /// rad/s.
    pub spin: f64,
    /// Nothing holds it up. The path of any other ball is a row of tiny hops.
    pub is_free: bool,
}

impl Glimpses {
    #[cfg(feature = "app")]
    pub fn ask_for(&mut self, times: impl Iterator<Item = f64>) {
        self.times = times.collect();
        self.taken.clear();
    }

    /// The next time to look at, s, or infinity.
    #[inline]
    pub(in crate::physics) fn next_time(&self) -> f64 {
        self.times.get(self.taken.len()).copied().unwrap_or(f64::INFINITY)
    }

    /// Looks at each time before `end`. No ball may change its path until then.
    #[cold]
    pub(in crate::physics) fn take_until(&mut self, end: f64, bodies: &[Body], fall: &FreeFall) {
        while self.next_time() < end {
            let time = self.next_time();
            let glimpse = |body: &Body| Glimpse {
                ball: body.entity,
                flight: fall.at(body, time),
                spin: body.rim_speed / body.radius,
                is_free: body.state == State::Free,
            };
            self.taken.push(bodies.iter().map(glimpse).collect());
        }
    }
}
