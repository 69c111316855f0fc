//! The impacts that a step has taken.

use crate::physics::Impact;
use crate::physics::lanes::greater;

#[derive(Default)]
pub struct Log {
    /// Those that the step's own queue has taken.
    pub(super) own: Vec<Impact>,
    /// Those that each tile has taken.
    pub(super) of_tiles: Vec<Vec<Impact>>,
    /// The bits of the time of each of the tiles' impacts, its tile and its place in that, in time order.
    order: Vec<(u64, u32, u32)>,
}

impl Log {
    pub(super) fn clear(&mut self) {
        self.own.clear();
        self.order.clear();
    }

    #[inline(always)]
    pub(super) fn push(&mut self, impact: Impact) {
        // The impacts of one instant may be a hair out of order.
        let latest = self.own.last().map_or(0.0, |last| last.time);
        self.own.push(Impact { time: greater(latest, impact.time), ..impact });
    }

    /// Puts the tiles' impacts in one order, which costs less than moving them.
    pub(super) fn merge_tiles(&mut self) {
        for (tile, impacts) in (0..).zip(&self.of_tiles) {
            self.order.extend((0..).zip(impacts).map(|(place, impact)| (impact.time.to_bits(), tile, place)));
        }
        // Each tile's are in order already, which a stable sort makes use of.
        self.order.sort_by_key(|&(time, ..)| time);
    }

    pub fn count(&self) -> usize {
        self.own.len() + self.order.len()
    }

    /// A step is taken by its own queue or by tiles, and never by both.
    pub fn in_time_order(&self) -> impl DoubleEndedIterator<Item = &Impact> {
        let of_tiles = self.order.iter().map(|&(_, tile, place)| &self.of_tiles[tile as usize][place as usize]);
        self.own.iter().chain(of_tiles)
    }
}
