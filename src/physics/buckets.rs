//! Many short lists in one allocation, for what is filled anew in every step.

use super::packing::NONE;

#[derive(Clone)]
pub struct Buckets<T> {
    /// The place in `entries` of each bucket's newest item.
    newest: Vec<u32>,
    /// Each item, and the place of the one before it in its bucket.
    entries: Vec<(T, u32)>,
}

impl<T> Default for Buckets<T> {
    fn default() -> Self {
        Self { newest: Vec::new(), entries: Vec::new() }
    }
}

impl<T: Copy> Buckets<T> {
    /// Becomes a number of empty buckets.
    pub fn reset(&mut self, count: usize) {
        self.newest.clear();
        self.newest.resize(count, NONE);
        self.entries.clear();
    }

    /// The number of items in all of them.
    #[inline(always)]
    pub fn items(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn has_any_in(&self, bucket: usize) -> bool {
        self.newest[bucket] != NONE
    }

    #[inline(always)]
    pub fn push(&mut self, bucket: usize, item: T) {
        let before = std::mem::replace(&mut self.newest[bucket], self.entries.len() as u32);
        self.entries.push((item, before));
    }

    /// The items of one bucket, from the newest.
    #[inline(always)]
    pub fn of(&self, bucket: usize) -> impl Iterator<Item = T> {
        let mut place = self.newest[bucket];
        std::iter::from_fn(move || {
            let &(item, before) = self.entries.get(place as usize)?;
            place = before;
            Some(item)
        })
    }
}
