//! The list of a step's resting contacts, which the next step looks its pairs up in.

use crate::physics::body::{NONE, Strips};
use crate::physics::broad_phase::Pair;
use crate::physics::surfaces::is_surface;

/// What a contact hands on to the next step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Carried {
    /// Forces, N.
    pub normal: f32,
    pub tangent: f32,
    /// The torque of rolling resistance on the second party, N m.
    pub rolling: f32,
    /// The part of the overlap that comes from bearing load, m. The rest is eased away.
    pub squeeze: f32,
}

/// Where a contact is solved.
#[derive(Clone, Copy, Debug)]
pub struct Lane {
    pub colour: u8,
    /// The other party is a surface or a sleeper.
    pub fixed: bool,
    /// The pair has been knocked apart. The lane is kept, in case it comes to rest again.
    pub released: bool,
    /// The count of contacts before it in that colour.
    pub index: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub pair: Pair,
    pub lane: Lane,
    /// The overlap that the contact does not push against, m.
    pub slack: f32,
    pub carried: Carried,
    /// The next contact in the same bucket.
    next: u32,
}

/// The contacts within one strip, or those across strips.
#[derive(Clone, Default)]
pub struct Page {
    pub contacts: Vec<Contact>,
    /// The indices of those with a surface.
    pub on_surfaces: Vec<u32>,
    /// The first contact in each bucket.
    first: Vec<u32>,
    /// The first slot of the strip.
    base: u32,
}

/// A page for each strip, and a last one for the seams between them.
#[derive(Clone, Default)]
pub struct ContactBook {
    pub pages: Vec<Page>,
    pub strips: Strips,
}

impl Carried {
    /// The same contact, seen with its parties exchanged if `exchanged`.
    pub fn turned(self, exchanged: bool) -> Self {
        Self { rolling: if exchanged { -self.rolling } else { self.rolling }, ..self }
    }
}

impl Page {
    /// By the sum of the slots, neighbours share the cache and a boulder's many contacts spread out.
    #[inline]
    fn bucket(&self, Pair { a, b }: Pair) -> usize {
        let b = if is_surface(b) { a + b % 256 } else { b };
        (a + b - 2 * self.base) as usize % (1 << 16)
    }
    /// Adds a contact, or writes it over a released one of the same pair.
    #[inline]
    pub fn enter(&mut self, again: Option<usize>, pair: Pair, lane: Lane, slack: f32, carried: Carried) {
        if let Some(contact) = again.map(|index| &mut self.contacts[index]) {
            return *contact = Contact { pair, lane, slack, carried, next: contact.next };
        }
        let bucket = self.bucket(pair);
        if bucket >= self.first.len() {
            self.first.resize(bucket + 1024, NONE);
        }
        if is_surface(pair.b) {
            self.on_surfaces.push(self.contacts.len() as u32);
        }
        let next = std::mem::replace(&mut self.first[bucket], self.contacts.len() as u32);
        self.contacts.push(Contact { pair, lane, slack, carried, next });
    }

    /// The index of the latest contact between two parties, given in either order.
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

    pub fn live(&self) -> impl Iterator<Item = &Contact> {
        self.contacts.iter().filter(|contact| !contact.lane.released)
    }
}

impl ContactBook {
    pub fn reset(&mut self, strips: Strips) {
        self.strips = strips;
        self.pages.resize_with(strips.count + 1, Page::default);
        for (strip, page) in self.pages.iter_mut().enumerate() {
            page.base = if strip < strips.count { strips.start(strip) } else { 0 };
            page.contacts.clear();
            page.on_surfaces.clear();
            page.first.clear();
        }
    }

    #[inline]
    pub fn page_of(&self, pair: Pair) -> usize {
        page_of(self.strips, pair)
    }

    /// What the contact between two parties carries, seen from `pair.a`.
    #[inline]
    pub fn carried(&self, pair: Pair) -> Option<Carried> {
        let page = self.pages.get(self.page_of(pair))?;
        let contact = &page.contacts[page.find(pair)?];
        (!contact.lane.released).then(|| contact.carried.turned(contact.pair.a != pair.a))
    }

    pub fn live(&self) -> impl Iterator<Item = &Contact> {
        self.pages.iter().flat_map(Page::live)
    }

    pub fn count(&self) -> usize {
        self.pages.iter().map(|page| page.contacts.len()).sum()
    }

    pub fn heap_size(&self) -> usize {
        self.pages.iter().map(|page| size_of_val(&page.contacts[..]) + size_of_val(&page.first[..])).sum()
    }
}

#[inline]
pub fn page_of(strips: Strips, Pair { a, b }: Pair) -> usize {
    if is_surface(b) || strips.of(a) == strips.of(b) { strips.of(a) } else { strips.count }
}
