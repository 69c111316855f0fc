//! Predicted impacts in time order.
//!
//! Most predictions are void before their time comes. So they wait unsorted in slices of the step,
//! and only those that still hold when their slice begins are put in order.

use crate::physics::STEP;
use crate::physics::broad_phase::Pair;
use crate::physics::buckets::Buckets;
use crate::physics::packing::Body;
use crate::physics::tolerances::{BALLS_PER_EVENT, EVENTS_PER_SLICE};
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// A pair, for as long as both keep the paths that they had when it was found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StampedPair {
    pub pair: Pair,
    stamps: [u32; 2],
}

/// A predicted impact. The greatest is the earliest, as the heap wants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Event {
    /// The bits of a time that is not negative, which sort as the time does.
    time: u64,
    stamped: StampedPair,
}

#[derive(Default)]
pub struct Queue {
    /// The events of each slice. The last is the very end of the step.
    waiting: Buckets<Event>,
    slices_per_second: f64,
    /// The events of the slices that have begun.
    due: BinaryHeap<Event>,
    begun: usize,
    /// The slices from this one on are empty.
    end: usize,
}

impl StampedPair {
    #[inline]
    pub fn new(pair: Pair, bodies: &[Body]) -> Self {
        // The key of a surface is past the last body.
        let stamp = |key: u32| bodies.get(key as usize).map_or(0, |body| body.stamp);
        Self { pair, stamps: [stamp(pair.a), stamp(pair.b)] }
    }

    #[inline(always)]
    pub fn is_current(&self, bodies: &[Body]) -> bool {
        let holds = |key: u32, stamp| bodies.get(key as usize).is_none_or(|body| body.stamp == stamp);
        holds(self.pair.a, self.stamps[0]) & holds(self.pair.b, self.stamps[1])
    }
}

impl Event {
    #[inline]
    pub fn new(time: f64, stamped: StampedPair) -> Self {
        Self { time: time.abs().to_bits(), stamped }
    }

    #[inline]
    pub fn time(&self) -> f64 {
        f64::from_bits(self.time)
    }

    #[inline]
    pub fn pair(&self) -> Pair {
        self.stamped.pair
    }

    /// The same event under other numbers, if both parties have one.
    #[inline]
    pub fn renumbered(mut self, number: impl Fn(u32) -> Option<u32>) -> Option<Self> {
        self.stamped.pair = Pair { a: number(self.stamped.pair.a)?, b: number(self.stamped.pair.b)? };
        Some(self)
    }
}

impl Ord for Event {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |Self { time, stamped: StampedPair { pair, .. } }: &Self| {
            u128::from(*time) << 64 | u128::from(pair.a) << 32 | u128::from(pair.b)
        };
        key(other).cmp(&key(self))
    }
}

impl PartialOrd for Event {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Queue {
    /// Starts a step of a number of `balls`, which will probably have about as many events as the last.
    pub fn refill(&mut self, balls: usize, events: impl Iterator<Item = Event>) {
        let slices = self.waiting.items().max(balls / BALLS_PER_EVENT) / EVENTS_PER_SLICE + 1;
        self.waiting.reset(slices + 1);
        self.slices_per_second = slices as f64 / STEP;
        self.due.clear();
        self.begun = 0;
        self.end = 0;
        events.for_each(|event| self.push(event));
    }

    #[inline(always)]
    fn slice_of(&self, time: f64) -> usize {
        (time * self.slices_per_second) as u32 as usize
    }

    #[inline(always)]
    pub fn push(&mut self, event: Event) {
        let slice = self.slice_of(event.time());
        if slice < self.begun {
            self.due.push(event);
        } else {
            self.waiting.push(slice, event);
            self.end = self.end.max(slice + 1);
        }
    }

    /// Whether a slice that may hold events has yet to begin by `until`.
    #[inline(always)]
    fn has_slices_by(&self, until: f64) -> bool {
        self.begun < self.end && self.begun <= self.slice_of(until)
    }

    /// Whether [`Self::pop`] might find anything by `until`. It costs far less.
    #[inline(always)]
    pub fn may_have(&self, until: f64) -> bool {
        self.due.peek().map_or_else(|| self.has_slices_by(until), |event| event.time() <= until)
    }

    /// Whether no event at all comes by `until`, valid or not.
    #[inline]
    pub fn is_clear_until(&mut self, until: f64) -> bool {
        while self.due.is_empty() && self.has_slices_by(until) && !self.waiting.has_any_in(self.begun) {
            self.begun += 1;
        }
        !self.may_have(until)
    }

    /// Takes out the earliest event that still holds, if it comes by `until`.
    #[inline(always)]
    pub fn pop(&mut self, until: f64, bodies: &[Body]) -> Option<Event> {
        loop {
            match self.due.peek() {
                Some(event) if event.time() > until => return None,
                Some(_) => {
                    if let Some(event) = self.due.pop().filter(|event| event.stamped.is_current(bodies)) {
                        return Some(event);
                    }
                }
                None if !self.has_slices_by(until) => return None,
                None => {
                    for event in self.waiting.of(self.begun) {
                        if event.stamped.is_current(bodies) {
                            self.due.push(event);
                        }
                    }
                    self.begun += 1;
                }
            }
        }
    }
}
