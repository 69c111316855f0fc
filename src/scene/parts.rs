//! The parts of a scene: all that is built into it but the balls.

use super::{Emitter, Listed, ListedLink, Scene};
use crate::physics::Obstacle;
use bevy::platform::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Names a part while its scene is open, whatever else comes or goes. Files do not hold it, so it is 0
/// until the scene starts. Each table of a scene is in the order of its ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Obstacle(Listed<Obstacle>),
    Emitter(Emitter),
    Link(ListedLink),
}

impl Part {
    pub fn id(&self) -> PartId {
        match self {
            Self::Obstacle(obstacle) => obstacle.extra.id,
            Self::Emitter(emitter) => emitter.id,
            Self::Link(link) => link.id,
        }
    }

    pub fn with_id(mut self, id: PartId) -> Self {
        match &mut self {
            Self::Obstacle(obstacle) => obstacle.extra.id = id,
            Self::Emitter(emitter) => emitter.id = id,
            Self::Link(link) => link.id = id,
        }
        self
    }
}

impl Scene {
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        let emitters = self.emitters.iter().copied().map(Part::Emitter);
        self.obstacles().map(Part::Obstacle).chain(emitters).chain(self.links.iter().copied().map(Part::Link))
    }

    /// Whether it has neither balls nor parts.
    pub fn is_bare(&self) -> bool {
        self.balls.is_empty() && self.scatter.is_empty() && self.parts().next().is_none()
    }

    /// Gives ids to the parts of a scene that has just been read.
    pub fn number_parts(&mut self) {
        if self.parts().next().is_some_and(|part| part.id() == PartId::default()) {
            let mut ids = (1..).map(PartId);
            self.obstacle_keys_mut().zip(&mut ids).for_each(|(keys, id)| keys.id = id);
            self.emitters.iter_mut().zip(&mut ids).for_each(|(emitter, id)| emitter.id = id);
            Arc::make_mut(&mut self.links).iter_mut().zip(&mut ids).for_each(|(link, id)| link.id = id);
        }
    }

    /// Adds the parts in `put`, each in place of any with its id, and removes those in `removed`.
    pub fn change_parts(&mut self, put: &[Part], removed: &[PartId]) {
        let outdated: HashSet<_> = put.iter().map(Part::id).chain(removed.iter().copied()).collect();
        let in_mid_motion = self.obstacles().filter(|old| old.extra.moved.is_some());
        let old_middles: HashMap<_, _> = in_mid_motion.map(|old| (old.extra.id, old.middle())).collect();
        self.retain_obstacles(|id| !outdated.contains(&id));
        self.emitters.retain(|emitter| !outdated.contains(&emitter.id));
        if self.links.iter().any(|link| outdated.contains(&link.id)) {
            Arc::make_mut(&mut self.links).retain(|link| !outdated.contains(&link.id));
        }

        let mut obstacles = Vec::new();
        for part in put.iter().cloned() {
            match part {
                Part::Obstacle(mut obstacle) => {
                    let offset = old_middles.get(&obstacle.extra.id).map(|old| obstacle.middle() - old);
                    if let Some((moved, offset)) = obstacle.extra.moved.as_mut().zip(offset) {
                        moved.placement = moved.placement.recentred(offset);
                    }
                    obstacles.push(obstacle);
                }
                Part::Emitter(emitter) => self.emitters.push(emitter),
                Part::Link(link) => Arc::make_mut(&mut self.links).push(link),
            }
        }
        self.insert_obstacles(obstacles.into_iter());
        self.emitters.sort_by_key(|emitter| emitter.id);
        if !self.links.is_sorted_by_key(|link| link.id) {
            Arc::make_mut(&mut self.links).sort_by_key(|link| link.id);
        }
    }

    /// Roughly the bytes of a copy. Its lists of balls and links are counted, though they may be shared.
    pub fn size(&self) -> usize {
        let lists = size_of_val(&self.emitters[..]) + size_of_val(&self.links[..]) + size_of_val(&self.balls[..]);
        let notes = size_of_val(&self.sound.notes[..]);
        size_of::<Self>() + notes + self.description.len() + self.hint.len() + self.obstacles_size() + lists
    }
}
