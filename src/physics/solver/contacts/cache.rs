//! Lists of contacts that can be looked up by their pairs. The last step's lists are the contact
//! cache, from which each contact takes its forces as a first guess: a warm start.

use super::NewContact;
use super::group::Lane;
use super::tier::Tier;
use crate::physics::broad_phase::Pair;
use crate::physics::packing::{NONE, Strips};
use crate::physics::surfaces::is_surface;

/// What a contact hands on to the next step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forces {
    /// N.
    pub normal: f32,
    pub tangent: f32,
    /// The torque of rolling resistance on the second party, N m.
    pub rolling: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub pair: Pair,
    pub tier: Tier,
    /// The pair has been knocked apart. It keeps its lane, in case it comes to rest again.
    pub released: bool,
    pub lane: Lane,
    /// Its first guess, and from the end of the step what it came to.
    pub forces: Forces,
    /// The next contact in the same bucket.
    next: u32,
}

#[derive(Clone, Default)]
pub struct ContactList {
    pub contacts: Vec<Contact>,
    /// The first contact in each bucket.
    first: Vec<u32>,
    /// The number of buckets once there are contacts, a power of two.
    buckets: usize,
}

/// The list of each page of the last step.
#[derive(Clone, Default)]
pub struct ContactCache {
    pub(super) lists: Vec<ContactList>,
    pub(super) strips: Strips,
}

/// The page of a pair's contact: that of its strip, or the last if its balls are in two.
#[inline]
pub fn page_of(strips: Strips, Pair { a, b }: Pair) -> usize {
    if is_surface(b) || strips.of(a) == strips.of(b) { strips.of(a) } else { strips.count }
}

/// A pair's among a number of `buckets`. By the sum of the slots, neighbours share the cache and a boulder's many
/// contacts spread out.
#[inline(always)]
fn bucket(Pair { a, b }: Pair, buckets: usize) -> usize {
    (a.wrapping_add(b).wrapping_mul(4) | (a.min(b) % 4)) as usize & buckets.wrapping_sub(1)
}

impl ContactList {
    pub fn reset(&mut self, strips: Strips) {
        self.contacts.clear();
        self.first.clear();
        // A ball has two or three contacts of its own, so most buckets hold one or none.
        self.buckets = (6 * strips.size()).next_power_of_two();
    }

    /// Appends a contact that has no lane yet, and cannot be found until it is [in its bucket](Self::fill_buckets).
    #[inline(always)]
    pub fn push(&mut self, NewContact { pair, tier, forces }: NewContact) {
        self.contacts.push(Contact { pair, tier, released: false, lane: Lane::default(), forces, next: NONE });
    }

    /// Lets the contacts from the index `from` on be found.
    #[inline(always)]
    pub fn fill_buckets(&mut self, from: usize) {
        self.first.resize(self.buckets, NONE);
        let first = &mut self.first[..];
        for (index, contact) in (from as u32..).zip(&mut self.contacts[from..]) {
            contact.next = std::mem::replace(&mut first[bucket(contact.pair, first.len())], index);
        }
    }

    /// The index of the contact between two parties, given in either order.
    #[inline]
    pub fn find(&self, pair: Pair) -> Option<usize> {
        let mut index = *self.first.get(bucket(pair, self.first.len()))? as usize;
        loop {
            let contact = self.contacts.get(index)?;
            if contact.pair == pair || contact.pair == (Pair { a: pair.b, b: pair.a }) {
                return Some(index);
            }
            index = contact.next as usize;
        }
    }

    /// Those that are not released.
    pub fn live(&self) -> impl Iterator<Item = &Contact> {
        self.contacts.iter().filter(|contact| !contact.released)
    }
}

impl ContactCache {
    /// The forces with which a pair ended the last step, if it had a contact. It is given by the
    /// slots that its balls had then.
    #[inline]
    pub fn recall(&self, pair: Pair) -> Option<Forces> {
        if pair.a == NONE || pair.b == NONE {
            return None;
        }
        let list = self.lists.get(page_of(self.strips, pair))?;
        let contact = &list.contacts[list.find(pair)?];
        let is_turned = contact.pair.a != pair.a;
        let rolling = contact.forces.rolling * [1.0, -1.0][usize::from(is_turned)];
        (!contact.released).then_some(Forces { rolling, ..contact.forces })
    }

    pub fn heap_size(&self) -> usize {
        self.lists.iter().map(|list| size_of_val(&list.contacts[..]) + size_of_val(&list.first[..])).sum()
    }
}
