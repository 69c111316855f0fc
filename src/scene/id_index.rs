//! Finds balls in a list by their ids, for loops that ask about every ball of a large scene.

use super::BallId;

pub struct IdIndex {
    lowest: u32,
    /// By id from the lowest on: its place in the list plus one, or zero if it is not there.
    places: Vec<u32>,
}

impl IdIndex {
    pub fn of(ids: impl Iterator<Item = BallId> + Clone) -> Self {
        let lowest = ids.clone().min().map_or(0, |id| id.0);
        let mut places = vec![0; ids.clone().max().map_or(0, |highest| (highest.0 - lowest) as usize + 1)];
        for (place, id) in (1..).zip(ids) {
            places[(id.0 - lowest) as usize] = place;
        }
        Self { lowest, places }
    }

    #[inline]
    pub fn place_of(&self, id: BallId) -> Option<usize> {
        let place = *self.places.get(id.0.checked_sub(self.lowest)? as usize)?;
        (place as usize).checked_sub(1)
    }

    #[inline]
    pub fn has(&self, id: BallId) -> bool {
        self.place_of(id).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_search_of_the_list_does() {
        for list in [&[][..], &[0], &[7], &[40, 3, 9, 4]] {
            let index = IdIndex::of(list.iter().copied().map(BallId));
            for id in (0..50).chain([u32::MAX]) {
                assert_eq!(index.place_of(BallId(id)), list.iter().position(|listed| *listed == id));
            }
        }
    }
}
