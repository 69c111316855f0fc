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
#[derive(Clone, Copy)]
pub struct StampedPair {
    pub pair: Pair,
    stamps: [u32; 2],
}

/// A predicted impact. They compare by time alone, and the greatest is the earliest, as a heap wants.
#[derive(Clone, Copy)]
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
    /// The events of the slice that began last, with the earliest at the end.
    sorted: Vec<Event>,
    /// Those that were predicted when their slice had already begun.
    latecomers: BinaryHeap<Event>,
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
        other.time.cmp(&self.time)
    }
}

impl Eq for Event {}

impl PartialEq for Event {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.time == other.time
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
    pub fn reset(&mut self, balls: usize) {
        let slices = self.waiting.items().max(balls / BALLS_PER_EVENT) / EVENTS_PER_SLICE + 1;
        self.waiting.reset(slices + 1);
        self.slices_per_second = slices as f64 / STEP;
        self.sorted.clear();
        self.latecomers.clear();
        self.begun = 0;
        self.end = 0;
    }

    #[inline(always)]
    fn slice_of(&self, time: f64) -> usize {
        (time * self.slices_per_second) as u32 as usize
    }

    #[inline(always)]
    pub fn push(&mut self, event: Event) {
        let slice = self.slice_of(event.time());
        if slice < self.begun {
            self.latecomers.push(event);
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

    /// Whether the earliest event of the slices that have begun is a latecomer. Few are.
    #[inline(always)]
    fn is_latecomer_next(&self) -> bool {
        !self.latecomers.is_empty() && self.latecomers.peek() > self.sorted.last()
    }

    /// The earliest event of the slices that have begun, valid or not.
    #[inline(always)]
    fn earliest(&self) -> Option<&Event> {
        if self.is_latecomer_next() { self.latecomers.peek() } else { self.sorted.last() }
    }

    /// Whether [`Self::pop`] might find anything by `until`. It costs far less.
    #[inline(always)]
    pub fn may_have(&self, until: f64) -> bool {
        self.earliest().map_or_else(|| self.has_slices_by(until), |event| event.time() <= until)
    }

    /// Whether no event at all comes by `until`, valid or not.
    #[inline]
    pub fn is_clear_until(&mut self, until: f64) -> bool {
        while self.earliest().is_none() && self.has_slices_by(until) && !self.waiting.has_any_in(self.begun) {
            self.begun += 1;
        }
        !self.may_have(until)
    }

    /// Takes out the earliest event that still holds, if it comes by `until`.
    #[inline(always)]
    pub fn pop(&mut self, until: f64, bodies: &[Body]) -> Option<Event> {
        loop {
            match self.earliest() {
                Some(event) if event.time() > until => return None,
                Some(_) => {
                    let event = if self.is_latecomer_next() { self.latecomers.pop() } else { self.sorted.pop() };
                    if event.is_some_and(|event| event.stamped.is_current(bodies)) {
                        return event;
                    }
                }
                None if self.has_slices_by(until) => self.begin_slice(bodies),
                None => return None,
            }
        }
    }

    #[inline(never)]
    fn begin_slice(&mut self, bodies: &[Body]) {
        self.sorted.extend(self.waiting.of(self.begun));
        self.begun += 1;
        // Each event is moved up, and kept only if it holds. With no branch, all their balls are fetched at once.
        let mut count = 0;
        for index in 0..self.sorted.len() {
            let event = self.sorted[index];
            self.sorted[count] = event;
            count += usize::from(event.stamped.is_current(bodies));
        }
        self.sorted.truncate(count);
        self.sorted.sort_unstable();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    #[test]
    fn it_gives_what_a_search_of_all_valid_events_does() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut queue = Queue::default();
        for _ in 0..20 {
            let mut bodies = vec![Body::FIXED; rng.random_range(2..1000)];
            queue.reset(bodies.len());
            let mut all = Vec::new();
            let mut now = 0.0;
            for turn in 0..300 {
                // Most predictions are made at the start. Some of the later ones are for at once, or for the very end.
                for _ in 0..if turn == 0 { 500 } else { rng.random_range(0..3) } {
                    let [a, b] = [0; 2].map(|_| rng.random_range(0..bodies.len() as u32));
                    let time = rng.random_range(now - STEP / 100.0..STEP * 1.01).clamp(now, STEP);
                    let event = Event::new(time, StampedPair::new(Pair { a, b }, &bodies));
                    all.push(event);
                    queue.push(event);
                }
                let until = (now + rng.random_range(0.0..STEP / 50.0)).min(STEP);
                all.retain(|event| event.stamped.is_current(&bodies));
                let earliest = all.iter().map(Event::time).reduce(f64::min).filter(|time| *time <= until);
                assert!(earliest.is_none() || !queue.is_clear_until(until));
                let popped = queue.pop(until, &bodies);
                assert_eq!(popped.map(|event| event.time()), earliest);
                popped.into_iter().for_each(|event| bodies[event.pair().a as usize].stamp += 1);
                now = earliest.unwrap_or(until);
            }
        }
    }
}
