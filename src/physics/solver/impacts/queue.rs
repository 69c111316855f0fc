//! Predicted impacts in time order.
//!
//! Most predictions are void before their time comes. So they wait unsorted in slices of the step,
//! and only those that still hold when their slice begins are put in order.

use crate::physics::STEP;
use crate::physics::broad_phase::Pair;
use crate::physics::packing::{Body, NONE};
use crate::physics::tolerances::BALLS_PER_SLICE;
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
    /// The place in `waiting` of each slice's first event. The last slice is the very end of the step.
    slices: Vec<u32>,
    slices_per_second: f64,
    /// Each event, and the place of the next of its slice.
    waiting: Vec<(Event, u32)>,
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

    #[inline]
    pub fn is_current(&self, bodies: &[Body]) -> bool {
        *self == Self::new(self.pair, bodies)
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
    /// Starts a step of a number of `balls`.
    pub fn refill(&mut self, balls: usize, events: impl Iterator<Item = Event>) {
        self.slices.clear();
        self.slices.resize(balls / BALLS_PER_SLICE + 1, NONE);
        self.slices_per_second = (self.slices.len() - 1) as f64 / STEP;
        self.waiting.clear();
        self.due.clear();
        self.begun = 0;
        self.end = 0;
        events.for_each(|event| self.push(event));
    }

    #[inline(always)]
    fn slice_of(&self, time: f64) -> usize {
        (time * self.slices_per_second) as u32 as usize
    }

    #[inline]
    pub fn push(&mut self, event: Event) {
        let slice = self.slice_of(event.time());
        if slice < self.begun {
            self.due.push(event);
        } else {
            let next = std::mem::replace(&mut self.slices[slice], self.waiting.len() as u32);
            self.waiting.push((event, next));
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
        while self.due.is_empty() && self.has_slices_by(until) && self.slices[self.begun] == NONE {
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
                    let mut place = self.slices[self.begun];
                    while let Some(&(event, next)) = self.waiting.get(place as usize) {
                        if event.stamped.is_current(bodies) {
                            self.due.push(event);
                        }
                        place = next;
                    }
                    self.begun += 1;
                }
            }
        }
    }
}
