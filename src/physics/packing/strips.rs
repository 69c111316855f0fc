//! Runs of slots, which are upright strips of the room, for the threads to share.

use crate::physics::tolerances::{BALLS_PER_JOB, MOST_STRIPS};

/// How the slots are cut. It depends on the number of balls alone, so results do not depend on the
/// number of threads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strips {
    /// A strip has 2 to the power of this many slots.
    bits: u32,
    pub count: usize,
}

impl Strips {
    pub fn new(slots: usize) -> Self {
        let size = slots.div_ceil(MOST_STRIPS).next_power_of_two().max(BALLS_PER_JOB);
        Self { bits: size.ilog2(), count: slots.div_ceil(size) }
    }

    #[inline]
    pub fn size(self) -> usize {
        1 << self.bits
    }

    /// The strip that a slot is in.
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
