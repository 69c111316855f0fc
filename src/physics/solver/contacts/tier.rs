//! Islands with the same number of substeps form a *tier*, and are kicked together.

use crate::physics::STEP;
use crate::physics::tolerances::TIERS;

/// An index into [`TIERS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tier(u8);

/// A set of tiers, which iterates from the lowest.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tiers(u32);

/// When each tier's next kick is. A tier of n substeps has n + 1: one at each end, and one between each two.
#[derive(Clone, Copy)]
pub struct Timetable {
    in_use: Tiers,
    /// The number of each tier's next kick, and its time into the step, s.
    kicks: [(u32, f64); TIERS.len()],
    /// The time of the earliest, or the end of the step.
    next: f64,
}

/// The length of each tier's substep, s.
const SUBSTEPS: [f64; TIERS.len()] = {
    let mut lengths = [0.0; TIERS.len()];
    let mut tier = 0;
    while tier < TIERS.len() {
        lengths[tier] = STEP / TIERS[tier] as f64;
        tier += 1;
    }
    lengths
};

impl Tier {
    pub const LOWEST: Self = Self(0);
    pub const HIGHEST: Self = Self(TIERS.len() as u8 - 1);

    /// The lowest that has at least `substeps`, or else the highest.
    pub fn at_least(substeps: f32) -> Self {
        Self(TIERS.partition_point(|&count| (count as f32) < substeps).min(TIERS.len() - 1) as u8)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn substeps(self) -> u32 {
        TIERS[self.index()]
    }

    /// The length of a substep, s.
    #[inline]
    pub fn substep(self) -> f64 {
        SUBSTEPS[self.index()]
    }

    /// The time into the step of a kick, s. Kicks of different tiers that coincide get the same bits.
    pub fn time_of(self, kick: u32) -> f64 {
        f64::from(kick) / f64::from(self.substeps()) * STEP
    }
}

impl Tiers {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub fn are_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// Adds a tier, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, tier: Tier) -> bool {
        let before = *self;
        *self = before | tier.into();
        *self != before
    }
}

impl From<Tier> for Tiers {
    #[inline]
    fn from(tier: Tier) -> Self {
        Self(1 << tier.0)
    }
}

impl std::ops::BitOr for Tiers {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Iterator for Tiers {
    type Item = Tier;

    #[inline]
    fn next(&mut self) -> Option<Tier> {
        if self.0 == 0 {
            return None;
        }
        let lowest = Tier(self.0.trailing_zeros() as u8);
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

impl Default for Timetable {
    fn default() -> Self {
        Self { in_use: Tiers::NONE, kicks: [(0, STEP); TIERS.len()], next: STEP }
    }
}

impl Timetable {
    #[inline]
    pub fn tiers(&self) -> Tiers {
        self.in_use
    }

    /// Has a tier kicked from `now` on, unless it already is.
    #[inline]
    pub fn begin(&mut self, tier: Tier, now: f64) {
        if self.in_use.insert(tier) {
            let first = (0..tier.substeps()).find(|&kick| tier.time_of(kick) >= now).unwrap_or(tier.substeps());
            self.set(tier, first);
        }
    }

    #[inline]
    pub fn next(&self) -> f64 {
        self.next
    }

    #[inline]
    pub fn next_of(&self, tiers: Tiers) -> f64 {
        tiers.map(|tier| self.kicks[tier.index()].1).fold(STEP, f64::min)
    }

    /// The number of a tier's next kick.
    pub fn kick_of(&self, tier: Tier) -> u32 {
        self.kicks[tier.index()].0
    }

    /// The tiers whose kicks come next.
    pub fn due(&self) -> Tiers {
        let mut due = Tiers::NONE;
        for tier in self.in_use.filter(|tier| self.kicks[tier.index()].1 == self.next) {
            due.insert(tier);
        }
        due
    }

    /// Moves on to a tier's following kick. The one after its last never comes.
    pub fn pass(&mut self, tier: Tier) {
        self.set(tier, self.kick_of(tier) + 1);
    }

    fn set(&mut self, tier: Tier, kick: u32) {
        self.kicks[tier.index()] = (kick, tier.time_of(kick));
        self.next = self.next_of(self.in_use);
    }
}
