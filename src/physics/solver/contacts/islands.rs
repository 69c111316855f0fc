//! Which ball was in which island in the last step.

use super::island::Island;
use super::sleep::Sleepers;
use crate::physics::packing::{Body, NONE};

/// What a ball's resting contacts came to in the last step.
#[derive(Clone, Copy, Debug)]
pub struct Support {
    /// The sum of their normal forces, N.
    pub load: f32,
    /// Its island, or [`NONE`].
    pub island: u32,
}

/// The islands of the last step.
#[derive(Clone, Default)]
pub struct Islands {
    /// By slot, and then one for each island that has woken since. It is empty if there were no contacts.
    pub(super) supports: Vec<Support>,
    pub(super) all: Vec<Island>,
    pub sleepers: Sleepers,
    /// The number of slots in the last step.
    slots: usize,
}

impl Default for Support {
    fn default() -> Self {
        Self { load: 0.0, island: NONE }
    }
}

impl Islands {
    pub fn begin(&mut self, slots: usize) {
        self.slots = slots;
        self.sleepers.forget_slots();
    }

    /// Whether any ball was kicked in the last step.
    pub fn had_any(&self) -> bool {
        !self.supports.is_empty()
    }

    /// The island that a ball was in, unless it is asleep.
    #[inline]
    pub(super) fn island_of(&self, body: &Body) -> Option<&Island> {
        let support = self.supports.get(body.previous as usize).filter(|_| !body.is_asleep())?;
        self.all.get(support.island as usize)
    }

    /// The sum of the normal forces on a slot, N, once the step's islands are found.
    #[inline]
    pub fn load_on(&self, slot: u32) -> f32 {
        self.supports.get(slot as usize).map_or(0.0, |support| support.load)
    }

    /// Keeps the island of a slot awake, once the step's islands are found.
    pub fn stir(&mut self, slot: u32) {
        if let Some(island) =
            self.supports.get(slot as usize).and_then(|support| self.all.get_mut(support.island as usize))
        {
            island.stir();
        }
    }

    /// Takes back an island that has woken. Returns what its balls are now known by.
    pub(super) fn adopt(&mut self, mut island: Island) -> u32 {
        self.supports.resize(self.supports.len().max(self.slots), Support::default());
        self.supports.push(Support { load: 0.0, island: self.all.len() as u32 });
        island.stir();
        self.all.push(island);
        self.supports.len() as u32 - 1
    }

    pub fn heap_size(&self) -> usize {
        size_of_val(&self.supports[..]) + size_of_val(&self.all[..]) + self.sleepers.heap_size()
    }
}
