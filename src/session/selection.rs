//! What the user has selected.

use crate::measure::Followed;
use crate::scene::{self, Ball, BallId, IdIndex, Part, PartId, Scene};
use bevy::prelude::*;

/// Balls and parts, each in the order of their ids. After a rewind, some may not be there yet.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Selection {
    balls: Vec<BallId>,
    parts: Vec<PartId>,
}

fn sorted<T: Ord>(ids: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut ids: Vec<_> = ids.into_iter().collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

impl Selection {
    pub fn new(balls: impl IntoIterator<Item = BallId>, parts: impl IntoIterator<Item = PartId>) -> Self {
        Self { balls: sorted(balls), parts: sorted(parts) }
    }

    pub fn ball_ids(&self) -> &[BallId] {
        &self.balls
    }

    pub fn part_ids(&self) -> &[PartId] {
        &self.parts
    }

    pub fn is_empty(&self) -> bool {
        self.balls.is_empty() && self.parts.is_empty()
    }

    pub fn has_ball(&self, id: BallId) -> bool {
        self.balls.binary_search(&id).is_ok()
    }

    /// An index of its balls. In a loop over all balls, it is faster than [`Self::has_ball`].
    pub fn ball_index(&self) -> IdIndex {
        IdIndex::of(self.balls.iter().copied())
    }

    pub fn has_part(&self, id: PartId) -> bool {
        self.parts.binary_search(&id).is_ok()
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.balls.iter().all(|id| self.has_ball(*id)) && other.parts.iter().all(|id| self.has_part(*id))
    }

    pub fn with(&self, other: &Self) -> Self {
        Self::new([&self.balls[..], &other.balls].concat(), [&self.parts[..], &other.parts].concat())
    }

    pub fn without(&self, other: &Self) -> Self {
        let balls = self.balls.iter().copied().filter(|id| !other.has_ball(*id));
        Self::new(balls, self.parts.iter().copied().filter(|id| !other.has_part(*id)))
    }

    /// Its balls as they are now.
    pub fn balls(&self, world: &World) -> Vec<(BallId, Ball)> {
        if self.balls.is_empty() {
            return Vec::new();
        }
        let chosen = self.ball_index();
        scene::present_balls(world, |id| chosen.has(id))
    }

    /// Its parts as they are now.
    pub fn parts(&self, world: &World) -> Vec<Part> {
        let all = (!self.parts.is_empty()).then(|| world.resource::<Scene>().parts());
        all.into_iter().flatten().filter(|part| self.has_part(part.id())).collect()
    }

    /// Makes it the world's selection. The plots follow a ball that is selected alone.
    pub fn choose(self, world: &mut World) {
        if let [ball] = self.balls[..] {
            Followed::choose(world, Some(ball));
        }
        world.insert_resource(self);
    }
}
