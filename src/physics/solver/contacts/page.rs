//! The contacts within one strip, which one thread can solve, or those across strips.

use super::NewContact;
use super::cache::{ContactList, page_of};
use super::group::Group;
use super::tier::{Tier, Tiers};
use crate::physics::broad_phase::Pair;
use crate::physics::packing::{State, Strips};
use crate::physics::solver::impacts::Cause;
use crate::physics::solver::pair::Parties;
use crate::physics::surfaces::is_surface;
use crate::physics::tolerances::TIERS;

#[derive(Default)]
pub struct Page {
    pub(super) list: ContactList,
    pub(super) groups: [Group; TIERS.len()],
    /// The pairs that have ended the step deeper in each other than any may.
    pub(super) too_deep: Vec<Pair>,
    /// The balls that the last kick has left in need of a new path.
    pub(super) stale: Vec<(u32, Cause)>,
    /// The tiers that it has contacts or balls in.
    tiers: Tiers,
    /// The tiers of each of the strip's balls.
    pub(super) tiers_by_slot: Vec<Tiers>,
    has_listed_balls: bool,
    strips: Strips,
    number: usize,
    /// The first slot that its balls may have.
    base: u32,
}

/// Where a slot's motion is kept: each strip's run starts with a row for whatever does not move.
#[inline]
pub(super) fn row_of(strips: Strips, slot: u32) -> u32 {
    slot + strips.of(slot) as u32 + 1
}

#[inline(always)]
fn reduced_mass(parties: Parties) -> f32 {
    1.0 / parties.inverse_mass() as f32
}

impl Page {
    pub(super) fn reset(&mut self, strips: Strips, number: usize) {
        for tier in std::mem::take(&mut self.tiers) {
            self.groups[tier.index()].clear();
        }
        self.strips = strips;
        self.number = number;
        self.base = if self.is_seams() { 0 } else { strips.start(number) };
        self.list.reset(strips);
        self.tiers_by_slot.clear();
        self.has_listed_balls = false;
    }

    #[inline]
    fn is_seams(&self) -> bool {
        self.number == self.strips.count
    }

    /// The ball in a row of motions, counted from the first slot that this page's balls may have.
    #[inline(always)]
    pub(super) fn ball_in(&self, row: u32) -> u32 {
        if self.is_seams() { row - row / (self.strips.size() as u32 + 1) - 1 } else { row - 1 }
    }

    pub(super) fn tiers(&self) -> Tiers {
        self.tiers
    }

    #[inline]
    pub(super) fn tiers_of(&self, slot: u32) -> Tiers {
        self.tiers_by_slot.get((slot - self.base) as usize).copied().unwrap_or_default()
    }

    /// Whether a pair's contact belongs here.
    #[inline]
    pub fn holds(&self, pair: Pair) -> bool {
        page_of(self.strips, pair) == self.number
    }

    /// Has a ball of this strip kicked with a tier.
    #[inline(always)]
    pub(super) fn enrol(&mut self, slot: u32, tier: Tier) {
        if self.tiers_by_slot.is_empty() {
            self.tiers_by_slot.resize(self.strips.size(), Tiers::NONE);
        }
        let index = slot - self.base;
        let is_new = self.tiers_by_slot[index as usize].insert(tier);
        self.tiers.insert(tier);
        if self.has_listed_balls && is_new {
            self.groups[tier.index()].balls.push(index);
        }
    }

    /// Lists the balls of each tier. Doing that once the first contacts are in saves a branch for each.
    pub(super) fn list_balls(&mut self) {
        for (index, &tiers) in (0..).zip(&self.tiers_by_slot) {
            tiers.for_each(|tier| self.groups[tier.index()].balls.push(index));
        }
        self.has_listed_balls = true;
    }

    #[inline(always)]
    pub fn add(&mut self, contact: NewContact, parties: Parties) {
        let NewContact { pair, tier, .. } = contact;
        let rows = if self.is_seams() {
            self.tiers.insert(tier);
            [row_of(self.strips, pair.a), row_of(self.strips, pair.b)]
        } else if is_surface(pair.b) {
            self.enrol(pair.a, tier);
            [pair.a - self.base + 1, 0]
        } else {
            self.enrol(pair.a, tier);
            self.enrol(pair.b, tier);
            [pair.a - self.base + 1, pair.b - self.base + 1]
        };
        let in_heap = parties.ball.state == State::InHeap;
        let lane = self.groups[tier.index()].add(contact, rows, reduced_mass(parties), in_heap, parties.own_grip());
        self.list.push(pair, tier, lane);
    }

    /// Takes a contact out of use, or with its parties back into it. It keeps its forces until its
    /// tier's next kick.
    pub(super) fn set_in_use(&mut self, index: usize, parties: Option<Parties>) {
        let contact = &mut self.list.contacts[index];
        contact.released = parties.is_none();
        let group = &mut self.groups[contact.tier.index()];
        group.released.extend(contact.released.then_some(contact.lane));
        let (batch, i) = group.batch_mut(contact.lane);
        batch.mass[i] = parties.map_or(0.0, reduced_mass);
    }
}
