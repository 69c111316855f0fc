//! Bounds the work of a step, so that no jam can hang the program. It counts, and never times.
//!
//! The unit is one impact. Looking at eight neighbours costs about as much.

/// Work that jammed elastic balls may take before they are stopped. Enough for the 314,159 impacts of
/// a mass ratio of 1e10.
const RESERVE: u64 = 500_000;
/// What each step puts back into that reserve.
const REFILL: u64 = 10_000;
/// What each ball adds to both, so that an honest crowd at the fastest allowed pace never runs out.
const PER_BALL: u64 = 50;
/// The work, in full reserves, past which every impact of a step ends in rest.
const HOPELESS: u64 = 3;

/// What is left of the reserve from step to step, and what this step has taken.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    full: u64,
    /// How far the reserve was from full when the step began.
    owed: u64,
    /// In eighths of an impact.
    taken: u64,
}

impl Budget {
    /// The budget for the next step.
    pub fn next(self, balls: usize) -> Self {
        let share = PER_BALL * balls as u64;
        let owed = (self.owed + self.taken / 8).min(self.full).saturating_sub(REFILL + share);
        Self { full: RESERVE + share, owed, taken: 0 }
    }

    /// The same, with nothing in reserve.
    pub fn spent(self) -> Self {
        Self { owed: self.full, ..self }
    }

    #[inline]
    pub fn take(&mut self, impacts: usize, neighbours: usize) {
        self.taken += (8 * impacts + neighbours) as u64;
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.owed + self.taken / 8 >= self.full
    }

    #[inline]
    pub fn is_hopeless(&self) -> bool {
        self.taken / 8 > HOPELESS * self.full
    }
}
