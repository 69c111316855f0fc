//! The packed copy of the balls that a step works on.

use bevy::math::DVec2;
use bevy::prelude::*;
use std::ops::Range;

/// No slot, contact or partner.
pub const NONE: u32 = u32::MAX;

/// One ball during a step. Each has its own clock, so an impact touches only the two balls in it.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub position: DVec2,
    pub velocity: DVec2,
    /// The time into the step, s, at which `position` and `velocity` hold.
    pub time: f64,
    pub radius: f64,
    pub inverse_mass: f64,
    /// Spin times radius, m/s.
    pub rim_speed: f64,
    pub entity: Entity,
    /// Rises whenever the ball's path changes, which voids what was predicted from the old one.
    pub stamp: u32,
    /// The ball's slot in the last step, or [`NONE`].
    pub previous: u32,
    /// Names the ball for as long as it lives.
    pub key: u32,
    /// What it hit last in this step.
    pub partner: u32,
    /// Impacts so far in this step.
    pub hits: u16,
    /// Follows a parabola. A supported ball gets gravity from the contact solver instead.
    pub falls: bool,
    pub rest: Rest,
}

/// How settled a ball is. It lasts from step to step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rest {
    /// Held up by a resting contact.
    pub supported: bool,
    /// Pressed by another ball.
    pub buried: bool,
    pub asleep: bool,
    /// Was asleep in the last step, so its contacts are among the dormant ones.
    pub dozed: bool,
    /// Sleep checks in a row that found it calm.
    pub calm: u8,
}

/// Every valid ball, in grid order, so that neighbours in the room are neighbours in memory.
#[derive(Resource, Default)]
pub struct Bodies {
    pub all: Vec<Body>,
    /// Each ball's slot in `all`, in query order; [`NONE`] for one that is set aside.
    pub slots: Vec<u32>,
    /// The sum of the contact forces on each slot, N.
    pub loads: Vec<f32>,
    pub sleepers: usize,
    /// When nearly all balls sleep, the sleepers take this many first slots, which are packed once
    /// and kept while they stay the same. Zero otherwise, and from the moment that one wakes.
    pub parked: usize,
    /// A digest of the parked balls' components.
    pub parked_digest: u64,
    /// The first slots that this step need neither read from the components nor write back.
    pub kept: usize,
    /// Some ball has ended the step too deep in a wall, or has been moved since.
    pub may_be_outside: bool,
}

/// How the slots are cut into strips of the room for the threads. It depends on the number of
/// balls alone, so results do not depend on the number of threads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strips {
    bits: u32,
    pub count: usize,
}

impl Body {
    pub const BLANK: Self = Self {
        position: DVec2::ZERO,
        velocity: DVec2::ZERO,
        time: 0.0,
        radius: 0.0,
        inverse_mass: 0.0,
        rim_speed: 0.0,
        entity: Entity::PLACEHOLDER,
        stamp: 0,
        previous: NONE,
        key: 0,
        partner: NONE,
        hits: 0,
        falls: false,
        rest: Rest { supported: false, buried: false, asleep: false, dozed: false, calm: 0 },
    };

    #[inline]
    pub fn acceleration(&self, gravity: DVec2) -> DVec2 {
        if self.falls { gravity } else { DVec2::ZERO }
    }

    /// Position and velocity at `time`, if nothing is hit before.
    #[inline]
    pub fn at(&self, time: f64, gravity: DVec2) -> (DVec2, DVec2) {
        let elapsed = time - self.time;
        let gained = self.acceleration(gravity) * elapsed;
        (self.position + (self.velocity + gained * 0.5) * elapsed, self.velocity + gained)
    }

    #[inline]
    pub fn advance(&mut self, time: f64, gravity: DVec2) {
        (self.position, self.velocity) = self.at(time, gravity);
        self.time = time;
    }

    /// Whether it moves or spins faster than `rate` radii a second.
    #[inline]
    pub fn faster_than(&self, rate: f64) -> bool {
        let limit = rate * self.radius;
        self.velocity.length_squared() + self.rim_speed * self.rim_speed > limit * limit
    }

    pub fn wake(&mut self) {
        self.rest.dozed |= std::mem::take(&mut self.rest.asleep);
    }
}

impl Bodies {
    pub fn strips(&self) -> Strips {
        // Under 1,024 balls a strip costs more to hand over than to do.
        let most = if self.all.len() < 1 << 16 { 16 } else { 32 };
        let size = self.all.len().div_ceil(most).next_power_of_two().max(1024);
        Strips { bits: size.ilog2(), count: self.all.len().div_ceil(size) }
    }

    /// Each strip's first slot and its bodies, less those that are kept from the last step.
    pub fn active(&mut self) -> impl Iterator<Item = (u32, &mut [Body])> {
        let (size, kept) = (self.strips().size(), self.kept);
        let strips =
            (0..).step_by(size).zip(self.all.chunks_mut(size)).filter(move |(first, strip)| first + strip.len() > kept);
        strips.map(move |(first, strip)| (first.max(kept) as u32, &mut strip[kept.saturating_sub(first)..]))
    }

    /// The slots of one strip, less those that are kept from the last step.
    pub fn active_slots(&self, strip: usize) -> Range<u32> {
        let end = self.strips().start(strip + 1).min(self.all.len() as u32);
        self.strips().start(strip).max(self.kept as u32).min(end)..end
    }

    /// Notes that `count` sleepers have woken.
    pub fn note_woken(&mut self, count: usize) {
        if count > 0 {
            (self.sleepers, self.parked, self.kept) = (self.sleepers - count, 0, 0);
        }
    }
}

impl Strips {
    #[inline]
    pub fn size(self) -> usize {
        1 << self.bits
    }

    #[inline]
    pub fn of(self, slot: u32) -> usize {
        (slot >> self.bits) as usize
    }

    /// The first slot of a strip.
    #[inline]
    pub fn start(self, strip: usize) -> u32 {
        (strip << self.bits) as u32
    }
}
