//! The contacts within one strip, which one thread can solve, or those across strips.

use super::NewContact;
use super::cache::{Contact, ContactList};
use super::group::Group;
use super::tier::{Tier, Tiers};
use crate::physics::broad_phase::Pair;
use crate::physics::lanes::TableRow;
use crate::physics::packing::{Body, State, Strips};
use crate::physics::solver::Setting;
use crate::physics::solver::impacts::Cause;
use crate::physics::solver::links::Linkages;
use crate::physics::solver::pair::Parties;
use crate::physics::surfaces::is_surface;
use crate::physics::tolerances::TIERS;

#[derive(Default)]
pub struct Page {
    pub(super) list: ContactList,
    pub(super) groups: [Group; TIERS.len()],
    /// The pairs that have ended the step deeper in each other than any may.
    pub(super) too_deep: Vec<Pair>,
    /// The first ball of each contact that is deeper than its load explains, numbered as by [`Self::ball_in`].
    pub(super) sunk: Vec<u32>,
    /// The balls that the last kick has left in need of a new path.
    pub(super) stale: Vec<(u32, Cause)>,
    /// The tiers that it has contacts or balls in.
    tiers: Tiers,
    /// The tiers of each of the strip's balls.
    pub(super) tiers_by_slot: Vec<Tiers>,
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

/// The rows of a pair among the motions of its strip, which starts at the slot `base`.
#[inline(always)]
fn own_rows(Pair { a, b }: Pair, base: u32) -> [u32; 2] {
    [a - base + 1, if is_surface(b) { 0 } else { b - base + 1 }]
}

/// Gives a contact a lane in the `group` of its tier.
#[inline(always)]
fn seat(contact: &mut Contact, rows: [u32; 2], parties: Parties, group: &mut Group) {
    let in_heap = parties.ball.state == State::InHeap;
    contact.lane = group.add(contact, rows, reduced_mass(parties), in_heap, parties.own_grip());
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
    }

    #[inline]
    fn is_seams(&self) -> bool {
        self.number == self.strips.count
    }

    /// The ball in a row of motions, counted from the first slot that this page's balls may have.
    #[inline(always)]
    pub(super) fn ball_in(&self, row: TableRow) -> u32 {
        let row = row.index();
        if self.is_seams() { row - row / (self.strips.size() as u32 + 1) - 1 } else { row - 1 }
    }

    pub(super) fn tiers(&self) -> Tiers {
        self.tiers
    }

    #[inline]
    pub fn tiers_of(&self, slot: u32) -> Tiers {
        self.tiers_by_slot.get((slot - self.base) as usize).copied().unwrap_or_default()
    }

    /// Whether a pair's contact belongs in this page of a strip.
    #[inline]
    pub fn holds(&self, Pair { a, b }: Pair) -> bool {
        let is_own = |slot: u32| (slot.wrapping_sub(self.base) as usize) < self.strips.size();
        is_own(a) & (is_own(b) | is_surface(b))
    }

    /// Lists a contact that the step starts with. It gets its lane with all the others, in [`Self::complete`].
    #[inline(always)]
    pub fn note(&mut self, contact: NewContact) {
        self.list.push(contact);
    }

    /// Gives the contacts that were noted their lanes, and lists the balls of each tier.
    #[inline(always)]
    pub(super) fn complete(&mut self, setting: Setting, bodies: &[Body], linkages: &Linkages) {
        self.tiers_by_slot.resize(self.strips.size(), Tiers::NONE);
        for (slot, tiers) in (self.base..).zip(&mut self.tiers_by_slot).take_while(|_| !linkages.is_empty()) {
            *tiers = linkages.tier_of(slot).map_or(Tiers::NONE, Tiers::from);
        }
        let base = self.base;
        let own_bodies = &bodies[base as usize..];
        for run in self.list.contacts.chunk_by_mut(|a, b| a.tier == b.tier) {
            let (tier, tiers_by_slot) = (run[0].tier, &mut self.tiers_by_slot[..]);
            let group = &mut self.groups[tier.index()];
            for contact in run {
                let Pair { a, b } = contact.pair;
                tiers_by_slot[(a - base) as usize].insert(tier);
                if !is_surface(b) {
                    tiers_by_slot[(b - base) as usize].insert(tier);
                }
                seat(contact, own_rows(contact.pair, base), setting.parties(bodies, contact.pair), group);
            }
        }
        self.list.fill_buckets(0);
        let mut first = 0;
        for run in self.tiers_by_slot.chunk_by(|a, b| a == b) {
            self.tiers = self.tiers | run[0];
            for tier in run[0] {
                self.groups[tier.index()].enrol(first as u32, &own_bodies[first..][..run.len()], tier);
            }
            first += run.len();
        }
    }

    /// Has a ball of this strip kicked with a tier, once the page is complete.
    pub(super) fn enrol(&mut self, slot: u32, ball: &Body, tier: Tier) {
        self.tiers_by_slot.resize(self.strips.size(), Tiers::NONE);
        let index = slot - self.base;
        self.tiers.insert(tier);
        if self.tiers_by_slot[index as usize].insert(tier) {
            self.groups[tier.index()].enrol(index, std::slice::from_ref(ball), tier);
        }
    }

    /// Adds a contact once the page is complete. Its balls must be enrolled too.
    pub(super) fn add(&mut self, contact: NewContact, parties: Parties) {
        let NewContact { pair, tier, .. } = contact;
        let rows = match self.is_seams() {
            true => [pair.a, pair.b].map(|slot| row_of(self.strips, slot)),
            false => own_rows(pair, self.base),
        };
        let index = self.list.contacts.len();
        self.tiers.insert(tier);
        self.list.push(contact);
        self.list.fill_buckets(index);
        seat(&mut self.list.contacts[index], rows, parties, &mut self.groups[tier.index()]);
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
