//! Rules on a hit: what an obstacle does to the balls that hit it. They act at the end of each step, on its
//! hits in time order, and keep all that they remember in [`Hits`].

mod act;
mod space;
#[cfg(test)]
mod tests;

use super::format::is_default;
use super::obstacles::ObstacleKeys;
use super::{BallId, PartId, Scene};
use crate::physics::limits::{self, Limit, Refusal};
use crate::physics::{PhysicsSet, PhysicsStep};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const GROWTH: Limit = Limit { min: 1.0, max: 2.0, unit: "times the radius" };
/// Within what a browser holds, so that a scene goes the same way everywhere.
const COPIES: Limit = Limit { min: 1.0, max: 2e5, unit: "balls" };
const LIVES: Limit = Limit { min: 1.0, max: 1e9, unit: "hits" };

/// An obstacle's `on_hit` table. An empty one only counts the hits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OnHit {
    #[serde(skip_serializing_if = "is_default")]
    pub remove: bool,
    /// The factor for the ball's radius.
    pub grow: Option<f64>,
    /// m.
    pub max_radius: Option<f64>,
    /// The ball takes the obstacle's colour, or a random one if that has none.
    #[serde(alias = "recolor", skip_serializing_if = "is_default")]
    pub recolour: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub copy: bool,
    pub max_balls: Option<u32>,
    pub vanish_after: Option<u32>,
    /// How many a saved scene had already counted.
    #[serde(skip_serializing_if = "is_default")]
    pub hits: u32,
}

/// How often each obstacle that has a rule has been hit.
#[derive(Resource, Clone, Default)]
pub struct Hits(BTreeMap<PartId, u32>);

/// The balls that the rules have removed in the last step, whose impacts may still be read.
#[derive(Resource, Default)]
pub struct Removed(pub EntityHashMap<BallId>);

/// Between [`PhysicsSet::Simulate`] and [`PhysicsSet::After`]. Before it, the balls are as the physics left them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct RulesAct;

pub fn plugin(app: &mut App) {
    let has_rules = |ruled: Query<&super::obstacles::Ruled>| !ruled.is_empty();
    app.init_resource::<Hits>()
        .init_resource::<Removed>()
        .configure_sets(PhysicsStep, RulesAct.after(PhysicsSet::Simulate).before(PhysicsSet::After))
        .add_systems(PhysicsStep, act::apply_rules.run_if(has_rules).in_set(RulesAct));
}

impl OnHit {
    pub fn check(&self) -> Result<(), Refusal> {
        self.grow.map_or(Ok(()), |factor| GROWTH.check("grow", factor))?;
        self.max_radius.map_or(Ok(()), |radius| limits::RADIUS.check("max_radius", radius))?;
        self.max_balls.map_or(Ok(()), |count| COPIES.check("max_balls", count.into()))?;
        self.vanish_after.map_or(Ok(()), |count| LIVES.check("vanish_after", count.into()))
    }

    /// The radius at which growing stops, m.
    pub fn largest_radius(&self, room: &crate::physics::Room) -> f64 {
        self.max_radius.unwrap_or(room.size().min_element() / 10.0)
    }

    /// The number of balls at which copying stops.
    pub fn most_balls(&self) -> u32 {
        self.max_balls.unwrap_or(1000)
    }
}

impl Hits {
    pub fn on(&self, obstacle: &ObstacleKeys) -> u32 {
        obstacle.on_hit.map_or(0, |rule| self.0.get(&obstacle.id).copied().unwrap_or(rule.hits))
    }

    /// The hits that an obstacle can still take, if it vanishes after some.
    pub fn left_for(&self, obstacle: &ObstacleKeys) -> Option<u32> {
        Some(obstacle.on_hit?.vanish_after?.saturating_sub(self.on(obstacle)))
    }

    pub fn has_vanished(&self, obstacle: &ObstacleKeys) -> bool {
        self.left_for(obstacle) == Some(0)
    }

    pub fn total(&self, scene: &Scene) -> u64 {
        scene.obstacle_keys().map(|obstacle| u64::from(self.on(obstacle))).sum()
    }

    pub fn yet_to_vanish(&self, scene: &Scene) -> usize {
        scene.obstacle_keys().filter(|obstacle| self.left_for(obstacle).is_some_and(|left| left > 0)).count()
    }

    /// Has a scene start with these counts.
    pub fn write_to(&self, scene: &mut Scene) {
        for obstacle in scene.obstacle_keys_mut() {
            obstacle.on_hit = obstacle.on_hit.map(|rule| OnHit { hits: self.on(obstacle), ..rule });
        }
    }

    /// Roughly the bytes that it keeps.
    pub fn size(&self) -> usize {
        2 * self.0.len() * size_of::<(PartId, u32)>()
    }
}
