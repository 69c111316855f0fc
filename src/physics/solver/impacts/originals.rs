//! The balls that a [tile](super::tiles) works on copies of. In a gas most meet nothing in a step, so each is
//! copied only once it may be hit.

use crate::physics::packing::Body;
use fixedbitset::FixedBitSet;

/// The default has none, for a resolver that works on the balls themselves.
#[derive(Default)]
pub struct Originals<'a> {
    bodies: &'a [Body],
    is_copied: FixedBitSet,
}

impl<'a> Originals<'a> {
    pub fn new(bodies: &'a [Body]) -> Self {
        Self { bodies, is_copied: FixedBitSet::with_capacity(bodies.len()) }
    }

    /// Puts a ball in its place among `copies`. It ignores the key of a surface.
    #[inline(always)]
    pub fn copy(&mut self, key: u32, copies: &mut [Body]) {
        if let Some(original) = self.bodies.get(key as usize) {
            self.is_copied.insert(key as usize);
            copies[key as usize] = *original;
        }
    }

    /// The same, unless it has a copy already, which impacts may have changed.
    #[inline(always)]
    pub fn copy_if_new(&mut self, key: u32, copies: &mut [Body]) {
        if !self.is_copied.contains(key as usize) {
            self.copy(key, copies);
        }
    }

    /// The places of those that are copied.
    pub fn into_copied(self) -> FixedBitSet {
        self.is_copied
    }
}
