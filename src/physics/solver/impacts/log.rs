//! The impacts that a step has taken.

use crate::physics::Impact;
use crate::physics::lanes::greater;

/// Each list is in time order. They are merged anew for each reader, which saves a copy of the impacts.
#[derive(Default)]
pub struct Log {
    /// Those that the step's own queue has taken.
    pub(super) own: Vec<Impact>,
    /// Those that each tile has taken.
    pub(super) of_tiles: Vec<Vec<Impact>>,
}

impl Log {
    pub(super) fn clear(&mut self) {
        self.own.clear();
        self.of_tiles.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, impact: Impact) {
        // The impacts of one instant may be a hair out of order.
        let latest = self.own.last().map_or(0.0, |last| last.time);
        self.own.push(Impact { time: greater(latest, impact.time), ..impact });
    }

    pub fn count(&self) -> usize {
        self.own.len() + self.of_tiles.iter().map(Vec::len).sum::<usize>()
    }

    pub fn in_time_order(&self) -> impl Iterator<Item = &Impact> {
        // Each list is in order already, which a stable sort makes use of.
        let mut order = Vec::with_capacity(self.count());
        for list in self.of_tiles.iter().chain([&self.own]) {
            order.extend(list.iter().map(|impact| (impact.time.to_bits(), impact)));
        }
        order.sort_by_key(|(time, _)| *time);
        order.into_iter().map(|(_, impact)| impact)
    }
}
