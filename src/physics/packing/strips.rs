//! Runs of slots, which are upright strips of the room, for the threads to share.

use crate::physics::tolerances::{MOST_STRIPS, NARROWEST_STRIP};

/// How the slots are cut. It depends on the number of balls alone, so results do not depend on the
/// number of threads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strips {
    size: usize,
    /// One over the size, with [`FRACTION_BITS`] bits after the point. A division would be slow.
    per_slot: u64,
    pub count: usize,
}

/// Enough to find the strip of any slot exactly.
const FRACTION_BITS: u32 = 56;

impl Strips {
    /// Strips of equal size. Their number is a power of two, which most numbers of threads share evenly.
    pub fn new(slots: usize) -> Self {
        let wanted = (slots.isqrt() / NARROWEST_STRIP).clamp(1, MOST_STRIPS);
        let size = slots.div_ceil(1 << wanted.ilog2()).max(1);
        Self { size, per_slot: (1_u64 << FRACTION_BITS).div_ceil(size as u64), count: slots.div_ceil(size) }
    }

    #[inline]
    pub fn size(self) -> usize {
        self.size
    }

    /// The strip that a slot is in.
    #[inline]
    pub fn of(self, slot: u32) -> usize {
        (u64::from(slot).wrapping_mul(self.per_slot) >> FRACTION_BITS) as usize
    }

    /// The first slot of a strip.
    #[inline]
    pub fn start(self, strip: usize) -> u32 {
        (strip * self.size) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strip_of_a_slot_is_what_a_division_gives() {
        for slots in (1..5000).chain([100_000, 1_999_999, 50_000_017]) {
            let strips = Strips::new(slots);
            assert!(strips.start(strips.count) as usize >= slots && strips.count <= MOST_STRIPS);
            for strip in 0..strips.count {
                assert_eq!([strips.start(strip), strips.start(strip + 1) - 1].map(|slot| strips.of(slot)), [strip; 2]);
            }
        }
    }
}
