//! Resting contacts: stiff, damped springs with friction, which kick their balls at each substep.

mod batch;
mod cache;
mod group;
mod island;
mod islands;
mod kick;
mod mass_scaling;
mod on_surfaces;
mod page;
mod sleep;
mod survey;
mod tally;
mod tier;
mod union_find;

pub use cache::{ContactCache, Forces};
pub use islands::Islands;
pub use kick::Timing;
pub use page::Page;
pub use sleep::put_calm_islands_to_sleep;
pub use survey::find_islands;
pub use tier::{Tier, Tiers};
pub use union_find::UnionFind;

use super::Setting;
use super::links::Linkages;
use super::pair::Parties;
use crate::physics::broad_phase::Pair;
use crate::physics::packing::{Body, Strips};
use crate::physics::surfaces::is_surface;
use bevy::prelude::*;
use fearless_simd::dispatch;
use tier::Timetable;

/// The resting contacts of the present step.
#[derive(Resource, Default)]
pub struct Contacts {
    /// One for each strip, and a last one for the seams between them.
    pub(super) pages: Vec<Page>,
    strips: Strips,
    timetable: Timetable,
    /// A bit for each strip whose balls may have contacts in the present kick.
    strips_with_contacts: u32,
    motions: Vec<batch::Motion>,
    starts: Vec<batch::Start>,
}

/// A pair that is about to become a resting contact.
#[derive(Clone, Copy)]
pub struct NewContact {
    pub pair: Pair,
    pub tier: Tier,
    /// The first guess at its forces.
    pub forces: Forces,
}

/// Where a contact is listed.
#[derive(Clone, Copy)]
pub struct ContactId {
    page: usize,
    index: usize,
    tier: Tier,
}

impl Contacts {
    pub(super) fn reset(&mut self, strips: Strips) {
        self.strips = strips;
        self.timetable = Timetable::default();
        self.pages.resize_with(strips.count + 1, Page::default);
        self.pages.iter_mut().enumerate().for_each(|(number, page)| page.reset(strips, number));
    }

    #[inline]
    pub(super) fn strips(&self) -> Strips {
        self.strips
    }

    /// Whether the step has had no contact so far.
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.timetable.tiers().is_empty()
    }

    /// The work that moving surfaces have done through the contacts, J.
    pub(super) fn work(&self) -> f64 {
        self.pages.iter().flat_map(|page| page.tiers().map(|tier| page.groups[tier.index()].work)).sum()
    }

    /// Completes the strips' contacts and links that the step starts with, and schedules their kicks.
    pub(super) fn complete(&mut self, setting: Setting, bodies: &[Body], linkages: &Linkages) {
        let pages = self.pages[..self.strips.count].iter_mut();
        setting.workers.for_each(pages.filter(|page| !page.list.contacts.is_empty() || !linkages.is_empty()), |page| {
            dispatch!(setting.workers.simd, _simd => page.complete(setting, bodies, linkages));
        });
        for tier in self.pages.iter().flat_map(Page::tiers) {
            self.timetable.begin(tier, 0.0);
        }
    }

    pub(super) fn has_kicks_left(&self) -> bool {
        !self.timetable.due().is_empty()
    }

    /// The time into the step of the next kick, s, or the end of the step.
    #[inline]
    pub(super) fn next_kick(&self) -> f64 {
        self.timetable.next()
    }

    /// The same for some tiers alone.
    #[inline]
    pub(super) fn next_kick_of(&self, tiers: Tiers) -> f64 {
        self.timetable.next_of(tiers)
    }

    /// The tiers that kick a ball. It has more than one only in the step in which two islands meet.
    #[inline]
    pub(super) fn tiers_of(&self, key: u32) -> Tiers {
        if self.is_empty() || is_surface(key) { Tiers::NONE } else { self.pages[self.strips.of(key)].tiers_of(key) }
    }

    #[inline]
    pub(super) fn tiers_of_pair(&self, pair: Pair) -> Tiers {
        self.tiers_of(pair.a) | self.tiers_of(pair.b)
    }

    /// The tier that kicks each ball of a pair, if there is just one.
    #[inline]
    pub(super) fn shared_tier(&self, pair: Pair) -> Option<Tier> {
        let mut tiers = self.tiers_of(pair.a);
        let is_shared = is_surface(pair.b) || self.tiers_of(pair.b) == tiers;
        tiers.next().filter(|_| is_shared && tiers.is_empty())
    }

    /// Adds a contact at the time `now`. It acts from its tier's next kick on.
    pub(super) fn add(&mut self, contact: NewContact, parties: Parties, now: f64) {
        self.pages[cache::page_of(self.strips, contact.pair)].add(contact, parties);
        for (slot, ball) in contact.pair.slots().zip([parties.ball, parties.partner()]) {
            self.pages[self.strips.of(slot)].enrol(slot, ball, contact.tier);
        }
        self.timetable.begin(contact.tier, now);
    }

    /// The same for a pair that may have had a contact earlier in this step.
    pub(super) fn add_or_restore(&mut self, contact: NewContact, parties: Parties, now: f64) {
        let page = &mut self.pages[cache::page_of(self.strips, contact.pair)];
        match page.list.find(contact.pair) {
            Some(index) => page.set_in_use(index, Some(parties)),
            None => self.add(contact, parties, now),
        }
    }

    /// A pair's contact, unless it has none or that is released.
    #[inline]
    pub(super) fn find(&self, pair: Pair) -> Option<ContactId> {
        let page = cache::page_of(self.strips, pair);
        let list = &self.pages[page].list;
        let index = list.find(pair)?;
        let contact = &list.contacts[index];
        (!contact.released).then_some(ContactId { page, index, tier: contact.tier })
    }

    /// A contact's normal force at its last kick, N.
    #[inline]
    pub(super) fn force(&self, contact: ContactId) -> f32 {
        let page = &self.pages[contact.page];
        let (batch, i) = page.groups[contact.tier.index()].batch(page.list.contacts[contact.index].lane);
        batch.normal_impulse[i] / contact.tier.substep() as f32
    }

    /// Takes a contact out of use, because its pair has been knocked apart.
    pub(super) fn release(&mut self, contact: ContactId) {
        self.pages[contact.page].set_in_use(contact.index, None);
    }
}
