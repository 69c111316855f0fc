//! Predicted impacts in time order.
//!
//! Most predictions are void before their time comes. So they wait unsorted in slices of the step,
//! and only those that still hold when their slice begins are put in order.

use super::Watched;
use crate::physics::STEP;
use crate::physics::body::Body;
use crate::physics::broad_phase::Pair;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

const SLICES: usize = 256;

/// A predicted impact. The greatest is the earliest, as the heap wants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Event {
    /// The bits of a time that is not negative, which sort as the time does.
    time: u64,
    pub(super) watched: Watched,
}

#[derive(Default)]
pub struct Queue {
    slices: Vec<Vec<Event>>,
    /// The events of the slices that have begun.
    due: BinaryHeap<Event>,
    begun: usize,
}

impl Event {
    #[inline]
    pub(super) fn new(time: f64, watched: Watched) -> Self {
        Self { time: time.abs().to_bits(), watched }
    }

    #[inline]
    pub fn time(&self) -> f64 {
        f64::from_bits(self.time)
    }

    /// The same event under other numbers, if both parties have one.
    #[inline]
    pub fn renumbered(mut self, number: impl Fn(u32) -> Option<u32>) -> Option<Self> {
        self.watched.pair = Pair { a: number(self.watched.pair.a)?, b: number(self.watched.pair.b)? };
        Some(self)
    }
}

impl Ord for Event {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |Self { time, watched: Watched { pair, .. } }: &Self| {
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

#[inline]
fn slice_of(time: f64) -> usize {
    (time * (SLICES as f64 / STEP)).min(SLICES as f64 - 1.0) as u32 as usize
}

impl Queue {
    pub fn refill(&mut self, events: impl Iterator<Item = Event>) {
        self.slices.resize_with(SLICES, Vec::new);
        self.slices.iter_mut().for_each(Vec::clear);
        self.due.clear();
        self.begun = 0;
        events.for_each(|event| self.push(event));
    }

    #[inline]
    pub fn push(&mut self, event: Event) {
        let slice = slice_of(event.time());
        if slice < self.begun { self.due.push(event) } else { self.slices[slice].push(event) }
    }

    /// Takes out the earliest event that still holds, if it comes by `until`.
    #[inline]
    pub fn next(&mut self, until: f64, bodies: &[Body]) -> Option<Event> {
        loop {
            match self.due.peek() {
                Some(event) if event.time() > until => return None,
                Some(_) => {
                    if let Some(event) = self.due.pop().filter(|event| event.watched.is_current(bodies)) {
                        return Some(event);
                    }
                }
                None if self.begun > slice_of(until) => return None,
                None => {
                    for event in self.slices[self.begun].iter().filter(|event| event.watched.is_current(bodies)) {
                        self.due.push(*event);
                    }
                    self.begun += 1;
                }
            }
        }
    }
}
