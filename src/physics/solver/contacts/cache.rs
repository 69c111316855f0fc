//! Lists of contacts that can be looked up by their pairs. The last step's lists are the contact
//! cache, from which each contact takes its forces as a first guess: a warm start.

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
    /// Filled in when the step ends.
    pub forces: Forces,
    /// The next contact in the same bucket.
    next: u32,
}

#[derive(Clone, Default)]
pub struct ContactList {
    pub contacts: Vec<Contact>,
    /// The first contact in each bucket.
    first: Vec<u32>,
    /// The number of buckets, a power of two, less one.
    last_bucket: usize,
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

impl ContactList {
    pub fn reset(&mut self, strips: Strips) {
        self.contacts.clear();
        self.first.clear();
        // A ball has two or three contacts of its own, so most buckets hold one or none.
        self.last_bucket = 8 * strips.size() - 1;
    }

    /// By the sum of the slots, neighbours share the cache and a boulder's many contacts spread out.
    #[inline]
    fn bucket(&self, Pair { a, b }: Pair) -> usize {
        let sum = a.wrapping_add(if is_surface(b) { a.wrapping_add(b) } else { b });
        (sum.wrapping_mul(4) | (a.min(b) % 4)) as usize & self.last_bucket
    }

    #[inline(always)]
    pub fn push(&mut self, pair: Pair, tier: Tier, lane: Lane) {
        if self.first.is_empty() {
            self.first.resize(self.last_bucket + 1, NONE);
        }
        let bucket = self.bucket(pair);
        let next = std::mem::replace(&mut self.first[bucket], self.contacts.len() as u32);
        self.contacts.push(Contact { pair, tier, released: false, lane, forces: Forces::default(), next });
    }

    /// The index of the contact between two parties, given in either order.
    #[inline]
    pub fn find(&self, Pair { a, b }: Pair) -> Option<usize> {
        let mut index = *self.first.get(self.bucket(Pair { a, b }))? as usize;
        loop {
            let contact = self.contacts.get(index)?;
            if (contact.pair == Pair { a, b }) | (contact.pair == Pair { a: b, b: a }) {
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
