//! A scene's obstacles, whatever their kinds.

use super::Scene;
use crate::physics::{self, Obstacle, with_obstacle_kinds};
use bevy::ecs::component::Mutable;
use bevy::prelude::*;

macro_rules! for_each_table {
    ($($kind:ident: $table:ident),*) => {
        /// The names of their tables in a scene file.
        pub const OBSTACLE_TABLES: &[&str] = &[$(stringify!($table)),*];

        impl Scene {
            /// Every obstacle, with the name of its table and its place in that.
            pub fn named_obstacles(&self) -> impl Iterator<Item = (&'static str, usize, Obstacle)> {
                std::iter::empty()
                    $(.chain((0..).zip(&self.$table).map(|(i, one)| (stringify!($table), i, one.clone().into()))))*
            }

            /// Removes the obstacles that are not to be kept.
            pub fn retain_obstacles(&mut self, keep: impl Fn(Obstacle) -> bool) {
                $(self.$table.retain(|one| keep(one.clone().into()));)*
            }

            /// Roughly the bytes that they take.
            pub fn obstacles_size(&self) -> usize {
                0 $(+ size_of_val(&self.$table[..]))*
            }
        }

        /// Makes the world's obstacles those of `scene`.
        pub fn sync_obstacles(world: &mut World, scene: &Scene) {
            $(sync_kind::<physics::$kind>(world, &scene.$table);)*
        }
    };
}
with_obstacle_kinds!(for_each_table);

impl Scene {
    pub fn obstacles(&self) -> impl Iterator<Item = Obstacle> {
        self.named_obstacles().map(|(_, _, obstacle)| obstacle)
    }
}

/// Uses the entities that there are again, so that an edit of one obstacle touches no other.
fn sync_kind<T: Component<Mutability = Mutable> + Clone + PartialEq>(world: &mut World, wanted: &[T]) {
    let mut wanted = wanted.iter().cloned();
    let mut spare = Vec::new();
    for (entity, mut obstacle) in world.query::<(Entity, &mut T)>().iter_mut(world) {
        match wanted.next() {
            Some(value) => _ = obstacle.set_if_neq(value),
            None => spare.push(entity),
        }
    }
    for entity in spare.into_iter().rev() {
        world.despawn(entity);
    }
    world.spawn_batch(wanted);
}
