//! Everything that a user can do to a running scene. Each action can be replayed and undone.

use crate::physics::limits::{self, Refusal};
use crate::physics::{BallCollisions, Position, Radius, Spin, Velocity};
use crate::scene::{self, Ball, BallId, NextId, Poured, Scene};
use bevy::math::DVec2;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use std::f64::consts::PI;

/// The share of the room that a wall may squeeze the balls into.
const TIGHTEST: f64 = 0.85;

#[derive(Clone, Debug)]
pub enum Action {
    /// Other parameters or obstacles. The balls stay as they are.
    SetScene(Box<Scene>),
    Add(Vec<Ball>),
    Erase(Vec<BallId>),
    BringBack(Vec<(BallId, Ball)>),
    SetBall(BallId, Ball),
    /// Draws the balls in a circle towards a velocity.
    Stir {
        centre: DVec2,
        radius: f64,
        velocity: DVec2,
    },
    /// Multiplies every velocity and spin.
    ScaleSpeeds(f64),
}

impl Action {
    pub(super) fn check(&self, world: &mut World) -> Result<(), Refusal> {
        let room = world.resource::<Scene>().room;
        match self {
            Self::SetScene(scene) => {
                scene.check_settings()?;
                if scene.physics.gravity != world.resource::<Scene>().physics.gravity {
                    scene::check_fall(
                        &scene.physics,
                        world.query::<&Radius>().iter(world).map(|radius| (1.0, radius.0)),
                    )?;
                }
                if scene.room == room { Ok(()) } else { check_room(world, scene) }
            }
            Self::Add(balls) => balls.iter().try_for_each(|ball| ball.check(&room)),
            Self::SetBall(_, ball) => ball.check(&room),
            Self::ScaleSpeeds(factor) => {
                limits::Limit { min: 1e-6, max: 1e6, unit: "times the present speeds" }.check("speed", *factor)?;
                let mut balls = world.query::<(&Radius, &Velocity)>();
                scene::check_pace(&room, balls.iter(world).map(|(radius, v)| (1.0, radius.0, v.length() * factor)))?;
                world
                    .query::<&Velocity>()
                    .iter(world)
                    .try_for_each(|v| limits::VELOCITY.check_xy("velocity", v.0 * factor))
            }
            Self::Stir { velocity, .. } => limits::VELOCITY.check_xy("velocity", *velocity),
            Self::Erase(_) | Self::BringBack(_) => Ok(()),
        }
    }

    /// Whether the user would be sorry to lose it: whether it changes what is drawn in `scene`.
    pub(super) fn is_work(&self, scene: &Scene) -> bool {
        matches!(self, Self::SetScene(new) if !new.obstacles().eq(scene.obstacles()) || new.emitters != scene.emitters || new.links != scene.links)
    }

    /// Roughly the bytes that it keeps.
    pub(super) fn size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::SetScene(scene) => scene_size(scene),
                Self::Add(balls) => size_of_val(&balls[..]),
                Self::Erase(ids) => size_of_val(&ids[..]),
                Self::BringBack(balls) => size_of_val(&balls[..]),
                _ => 0,
            }
    }

    /// Does it, and returns what would undo it, if anything can.
    pub(super) fn apply(&self, world: &mut World) -> Option<Self> {
        match self {
            Self::SetScene(scene) => {
                let old = std::mem::replace(&mut *world.resource_mut::<Scene>(), (**scene).clone());
                recount_emitters(world, &old);
                compress_gas(world, &old);
                scene::sync_settings(world);
                Some(Self::SetScene(Box::new(old)))
            }
            Self::Add(balls) => {
                let first = world.resource::<NextId>().0;
                scene::add_balls(world, balls.clone());
                Some(Self::Erase((first..world.resource::<NextId>().0).map(BallId).collect()))
            }
            Self::Erase(ids) => {
                let ids: HashSet<_> = ids.iter().map(|id| id.0).collect();
                let mut balls = world.query::<(&BallId, EntityRef)>();
                let chosen = balls.iter(world).filter(|(id, _)| ids.contains(&id.0));
                let (entities, erased): (Vec<_>, _) =
                    chosen.filter_map(|(id, ball)| Some((ball.id(), (*id, scene::ball_state(ball)?)))).unzip();
                entities.into_iter().for_each(|ball| _ = world.despawn(ball));
                scene::sync_links(world);
                Some(Self::BringBack(erased))
            }
            Self::BringBack(balls) => {
                // A rewind may have brought some back already, or gone to before they were added.
                let present: HashSet<_> = world.query::<&BallId>().iter(world).map(|id| id.0).collect();
                let next = world.resource::<NextId>().0;
                let missing: Vec<_> = balls.iter().filter(|(id, _)| id.0 < next && !present.contains(&id.0)).collect();
                scene::spawn_balls(world, missing.iter().map(|(id, ball)| (*id, ball)));
                scene::sync_links(world);
                Some(Self::Erase(missing.iter().map(|(id, _)| *id).collect()))
            }
            Self::SetBall(id, ball) => {
                let entity = id.find(world)?;
                let old = scene::ball_state(world.entity(entity))?;
                scene::set_ball(&mut world.entity_mut(entity), ball);
                Some(Self::SetBall(*id, old))
            }
            Self::Stir { centre, radius, velocity } => {
                for (position, mut own) in world.query::<(&Position, &mut Velocity)>().iter_mut(world) {
                    let nearness = 1.0 - position.distance_squared(*centre) / (radius * radius);
                    if nearness > 0.0 {
                        own.0 = own.lerp(*velocity, 0.6 * nearness);
                    }
                }
                None
            }
            Self::ScaleSpeeds(factor) => {
                for (mut velocity, mut spin) in world.query::<(&mut Velocity, &mut Spin)>().iter_mut(world) {
                    velocity.0 *= factor;
                    spin.0 *= factor;
                }
                Some(Self::ScaleSpeeds(1.0 / factor))
            }
        }
    }
}

/// Roughly the bytes of a copy of a scene. Its lists of balls and links are shared.
pub(super) fn scene_size(scene: &Scene) -> usize {
    size_of::<Scene>() + scene.description.len() + scene.hint.len() + scene.obstacles_size()
}

/// Refuses a room that the present balls do not fit in.
fn check_room(world: &mut World, scene: &Scene) -> Result<(), Refusal> {
    let (room, mut covered) = (scene.room, 0.0);
    for radius in world.query::<&Radius>().iter(world) {
        room.check_radius(radius.0)?;
        covered += PI * radius.0 * radius.0;
    }
    let share = covered / (room.width * room.headroom());
    match share <= TIGHTEST || scene.physics.ball_collisions == BallCollisions::Off {
        true => Ok(()),
        false => {
            Err(Refusal::new("room", format!("more balls than fit: they would cover {:.0}% of it", 100.0 * share)))
        }
    }
}

/// When an empty, weightless room shrinks onto its balls, they all close up in proportion. Sweeping
/// them into a line along the wall would send a shock through the gas.
fn compress_gas(world: &mut World, old: &Scene) {
    let scene = world.resource::<Scene>();
    let (room, factor) = (scene.room, (scene.room.size() / old.room.size()).min(DVec2::ONE));
    let is_bare = scene.obstacles().next().is_none() && scene.links.is_empty();
    if factor != DVec2::ONE && is_bare && scene.physics.gravity == DVec2::ZERO {
        let mut balls = world.query::<&mut Position>();
        if balls.iter(world).any(|position| !room.contains(position.0)) {
            balls.iter_mut(world).for_each(|mut position| position.0 *= factor);
        }
    }
}

/// Keeps each emitter's count with it when others come or go.
fn recount_emitters(world: &mut World, old: &Scene) {
    let emitters = &world.resource::<Scene>().emitters;
    if emitters.len() != old.emitters.len() {
        let counts = &world.resource::<Poured>().0;
        let count = |emitter| old.emitters.iter().zip(counts).find(|(old, _)| *old == emitter).map(|(_, count)| *count);
        let counts = emitters.iter().map(|emitter| count(emitter).unwrap_or(emitter.poured)).collect();
        world.insert_resource(Poured(counts));
    }
}
