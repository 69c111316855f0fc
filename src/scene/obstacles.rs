//! A scene's obstacles, whatever their kinds, and their entities.

use super::extended::{Extended, ExtraKeys};
use super::{Hits, OnHit, PartId, Scene};
use crate::physics::limits::{Limit, Refusal};
use crate::physics::{Belt, Fixture, Friction, Motion, Obstacle, Pose, Progress, with_obstacle_kinds};
use crate::view::{Colour, DrawnWidth};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use serde::Serialize;
use serde::de::{Error, MapAccess};

const LINE_WIDTH: Limit = Limit { min: 1e-6, max: 1e5, unit: "m" };

/// An obstacle's table in a scene file.
pub type Listed<Kind> = Extended<Kind, ObstacleKeys>;

/// The keys that every kind of obstacle takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct ObstacleKeys {
    #[serde(skip)]
    pub id: PartId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub friction: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub belt: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub motion: Option<Motion>,
    /// How far that had got when the scene was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved: Option<Progress>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<Colour>,
    /// How wide its lines are drawn, m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line_width: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_hit: Option<OnHit>,
}

/// The keys of an obstacle that has a rule.
#[derive(Component)]
pub(super) struct Ruled(pub ObstacleKeys);

/// The scene's obstacles in order, each with its entity. Those that have vanished are left out.
#[derive(Resource, Default)]
struct Spawned(Vec<(Listed<Obstacle>, Entity)>);

/// Where the obstacles that have moved are, each with its place among those that stand.
#[derive(Clone, Default)]
pub struct Poses(Vec<(usize, Pose)>);

impl ExtraKeys for ObstacleKeys {
    const KEYS: &[&str] = &["friction", "belt", "motion", "moved", "colour", "color", "line_width", "on_hit"];

    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, table: &mut A) -> Result<(), A::Error> {
        match key {
            "friction" => self.friction = Some(table.next_value()?),
            "belt" => self.belt = Some(table.next_value()?),
            "motion" => self.motion = Some(table.next_value()?),
            "moved" => self.moved = Some(table.next_value()?),
            "line_width" => self.line_width = Some(table.next_value()?),
            "on_hit" => self.on_hit = Some(table.next_value()?),
            _ if self.colour.is_some() => return Err(A::Error::duplicate_field("colour")),
            _ => self.colour = Some(table.next_value()?),
        }
        Ok(())
    }
}

macro_rules! for_each_table {
    ($($kind:ident: $table:ident: $surface:ident),*) => {
        /// The names of their tables in a scene file.
        pub const OBSTACLE_TABLES: &[&str] = &[$(stringify!($table)),*];

        impl Scene {
            /// Every obstacle, with the name of its table and its place in that.
            pub fn named_obstacles(&self) -> impl Iterator<Item = (&'static str, usize, Listed<Obstacle>)> {
                std::iter::empty()$(.chain((0..).zip(&self.$table).map(|(index, one)| {
                    (stringify!($table), index, Extended { base: one.base.clone().into(), extra: one.extra })
                })))*
            }

            /// Their common keys, in the same order.
            pub fn obstacle_keys(&self) -> impl Iterator<Item = &ObstacleKeys> {
                std::iter::empty()$(.chain(self.$table.iter().map(|one| &one.extra)))*
            }

            pub fn obstacle_keys_mut(&mut self) -> impl Iterator<Item = &mut ObstacleKeys> {
                std::iter::empty()$(.chain(self.$table.iter_mut().map(|one| &mut one.extra)))*
            }

            pub(super) fn retain_obstacles(&mut self, keep: impl Fn(PartId) -> bool) {
                $(self.$table.retain(|one| keep(one.extra.id));)*
            }

            /// Adds each to its table, in the order of the ids.
            pub(super) fn insert_obstacles(&mut self, obstacles: impl Iterator<Item = Listed<Obstacle>>) {
                for Extended { base, extra } in obstacles {
                    match base { $(Obstacle::$kind(base) => self.$table.push(Extended { base, extra }),)* }
                }
                $(self.$table.sort_by_key(|one| one.extra.id);)*
            }

            /// Roughly the bytes that they take.
            pub fn obstacles_size(&self) -> usize {
                let points: usize = self.paths.iter().map(|path| size_of_val(&path.points[..])).sum();
                points $(+ size_of_val(&self.$table[..]))*
            }
        }

        fn insert_shape(entity: &mut EntityWorldMut, obstacle: Obstacle) {
            match obstacle { $(Obstacle::$kind(shape) => _ = entity.insert(shape),)* }
        }
    };
}
with_obstacle_kinds!(for_each_table);

impl Scene {
    pub fn obstacles(&self) -> impl Iterator<Item = Listed<Obstacle>> {
        self.named_obstacles().map(|(_, _, obstacle)| obstacle)
    }
}

impl Listed<Obstacle> {
    fn starting_pose(&self) -> Pose {
        self.extra.moved.unwrap_or_default().into()
    }

    /// The obstacle where the scene starts it.
    pub fn fixture(&self) -> Fixture {
        let ObstacleKeys { friction, belt, motion, moved, .. } = self.extra;
        let placement = moved.unwrap_or_default().placement;
        Fixture { placement, friction, belt: belt.unwrap_or_default(), motion, ..self.base.clone().into() }
    }

    pub fn check(&self) -> Result<(), Refusal> {
        self.extra.moved.map_or(Ok(()), |moved| moved.check()).map_err(|refusal| refusal.within("moved"))?;
        self.extra.on_hit.map_or(Ok(()), |rule| rule.check()).map_err(|refusal| refusal.within("on_hit"))?;
        self.extra.line_width.map_or(Ok(()), |width| LINE_WIDTH.check("line_width", width))?;
        self.fixture().check()
    }

    fn insert_into(&self, entity: &mut EntityWorldMut) {
        insert_shape(entity, self.base.clone());
        set_or_remove(entity, self.extra.friction.map(Friction));
        set_or_remove(entity, self.extra.belt.map(Belt));
        set_or_remove(entity, self.extra.motion);
        set_or_remove(entity, self.extra.colour);
        set_or_remove(entity, self.extra.line_width.map(DrawnWidth));
        set_or_remove(entity, self.extra.on_hit.map(|_| Ruled(self.extra)));
    }
}

pub(super) fn set_or_remove<T: Component>(entity: &mut EntityWorldMut, component: Option<T>) {
    match component {
        Some(component) => entity.insert(component),
        None => entity.remove::<T>(),
    };
}

/// Makes the world's obstacles those of `scene`. One that is in mid-motion goes on from where it is. One
/// that an edit has moved takes `push_steps` to get there and hits what is in its way, or else just appears.
pub fn sync_obstacles(world: &mut World, scene: &Scene, push_steps: Option<f64>) {
    let mut spawned = std::mem::take(&mut world.get_resource_or_init::<Spawned>().0);
    let hits = world.resource::<Hits>().clone();
    let standing = || scene.obstacles().filter(|obstacle| !hits.has_vanished(&obstacle.extra));
    let name = |obstacle: &Listed<Obstacle>| (obstacle.extra.id, obstacle.kind());
    // Entities are spawned in the scene's order, so that the order of edits decides no rounding.
    if !standing().map(|wanted| name(&wanted)).eq(spawned.iter().map(|(old, _)| name(old))) {
        let mut known = HashMap::new();
        for (old, entity) in spawned.drain(..).rev() {
            known.insert(old.extra.id, (old, world.get::<Pose>(entity).copied().unwrap_or_default()));
            world.despawn(entity);
        }
        for wanted in standing() {
            let old = known.remove(&wanted.extra.id).filter(|(old, _)| old.kind() == wanted.kind());
            let (listed, pose) = old.unwrap_or_else(|| (wanted.clone(), wanted.starting_pose()));
            let mut entity = world.spawn(pose);
            listed.insert_into(&mut entity);
            spawned.push((listed, entity.id()));
        }
    }
    for (wanted, (old, entity)) in standing().zip(&mut spawned).filter(|(wanted, (old, _))| wanted != old) {
        let mut entity = world.entity_mut(*entity);
        wanted.insert_into(&mut entity);
        if let Some(mut pose) = entity.get_mut::<Pose>() {
            pose.follow_edit([&old.base, &wanted.base], push_steps);
        }
        *old = wanted;
    }
    world.insert_resource(Spawned(spawned));
}

/// The scene's obstacles in order, where they are now.
pub fn present_fixtures(world: &World) -> impl Iterator<Item = Fixture> {
    present_obstacles(world).map(|(listed, pose)| Fixture { placement: pose.progress.placement, ..listed.fixture() })
}

/// The scene's obstacles in order, each with its pose.
pub fn present_obstacles(world: &World) -> impl Iterator<Item = (&Listed<Obstacle>, Pose)> {
    let spawned = world.get_resource::<Spawned>().into_iter().flat_map(|spawned| &spawned.0);
    spawned.map(|(listed, entity)| (listed, world.get::<Pose>(*entity).copied().unwrap_or_default()))
}

impl Poses {
    pub fn take(world: &World) -> Self {
        let poses = present_obstacles(world).map(|(_, pose)| pose).enumerate();
        Self(poses.filter(|(_, pose)| pose.is_under_way()).collect())
    }

    /// Puts these obstacles back, and all others where the scene starts them.
    pub fn restore(&self, world: &mut World) {
        world.resource_scope(|world, spawned: Mut<Spawned>| {
            let starts = spawned.0.iter().map(|(listed, _)| listed.starting_pose()).enumerate();
            for (place, pose) in starts.chain(self.0.iter().copied()) {
                world.entity_mut(spawned.0[place].1).insert(pose);
            }
        });
    }

    /// Has a scene start with these obstacles where they are.
    pub fn write_to(&self, scene: &mut Scene, hits: &Hits) {
        let mut keys: Vec<_> = scene.obstacle_keys_mut().filter(|keys| !hits.has_vanished(keys)).collect();
        for (place, pose) in &self.0 {
            keys[*place].moved = Some(pose.destination()).filter(|progress| *progress != Progress::default());
        }
    }

    /// Roughly the bytes that it keeps.
    pub fn size(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
