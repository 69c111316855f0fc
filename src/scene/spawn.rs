//! Puts a scene into the world, and reads the present state back as a scene.

use super::{Ball, Poured, Scene};
use crate::physics::{Mass, Position, Radius, SolverMemory, Spin, StepReport, Velocity, limits};
use crate::view::Colour;
use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use std::sync::Arc;

/// A ball's number in tables and logs, counted from 0 in the order that the balls were added.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BallId(pub u32);

/// The kind of a ball, for the instruments.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Species(pub u8);

/// The id of the next ball to be added.
#[derive(Resource, Clone, Copy, Default)]
pub struct NextId(pub u32);

/// The components that make up a [`Ball`].
pub type BallState = (Position, Velocity, Radius, Mass, Spin, Colour, Species);

impl From<Ball> for BallState {
    fn from(ball: Ball) -> Self {
        let Ball { position, velocity, radius, mass, spin, colour, species } = ball;
        (
            Position(position),
            Velocity(velocity),
            Radius(radius),
            Mass(mass),
            Spin(spin),
            colour.unwrap_or_default(),
            Species(species),
        )
    }
}

pub fn ball_state(entity: EntityRef) -> Option<Ball> {
    let (position, velocity, radius, mass, spin, colour, species) =
        entity.get_components::<(&Position, &Velocity, &Radius, &Mass, &Spin, &Colour, &Species)>().ok()?;
    Some(Ball {
        position: position.0,
        velocity: velocity.0,
        radius: radius.0,
        mass: mass.0,
        spin: spin.0,
        colour: Some(*colour),
        species: species.0,
    })
}

/// Starts the world's [`Scene`] from its beginning.
pub fn start(world: &mut World) {
    clear_balls(world);
    sync_settings(world);
    let scene = world.resource::<Scene>();
    let (balls, poured) = (scene.starting_balls(), scene.emitters.iter().map(|emitter| emitter.poured).collect());
    world.insert_resource(Poured(poured));
    world.insert_resource(NextId::default());
    world.insert_resource(SolverMemory::default());
    world.insert_resource(StepReport::default());
    add_balls(world, balls);
}

pub fn clear_balls(world: &mut World) {
    let balls: Vec<_> = world.query_filtered::<Entity, With<BallId>>().iter(world).collect();
    // From the back, no ball has to be moved into the gap.
    for ball in balls.into_iter().rev() {
        world.despawn(ball);
    }
}

/// Adds balls, as far as the limit on their number allows.
pub fn add_balls(world: &mut World, mut balls: Vec<Ball>) {
    let present = world.query::<&BallId>().iter(world).len();
    balls.truncate((limits::BALLS.max as usize).saturating_sub(present));
    let first = world.resource::<NextId>().0;
    world.resource_mut::<NextId>().0 += balls.len() as u32;
    // From left to right is about the order of the grid, which saves the physics putting them in it.
    let mut order: Vec<_> = (0..).zip(&balls).map(|(index, ball)| (ball.position.x, index)).collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    world.spawn_batch(
        order.into_iter().map(|(_, index)| (BallState::from(balls[index as usize]), BallId(first + index))),
    );
}

/// Makes the room, the laws and the obstacles those of the world's [`Scene`].
pub fn sync_settings(world: &mut World) {
    world.resource_scope(|world, scene: Mut<Scene>| {
        world.insert_resource(scene.room);
        world.insert_resource(scene.physics);
        sync_obstacles(world, &scene.stairs);
        sync_obstacles(world, &scene.segments);
        sync_obstacles(world, &scene.pegs);
    });
}

/// Keeps the entities in the order of `wanted`, since the order of surfaces is part of the result.
fn sync_obstacles<T: Component<Mutability = Mutable> + Copy + PartialEq>(world: &mut World, wanted: &[T]) {
    let (mut wanted, mut spare) = (wanted.iter().copied(), Vec::new());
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

/// The present state as a scene that lists every ball.
pub fn capture(world: &mut World) -> Scene {
    let mut balls: Vec<_> = world
        .query::<(&BallId, EntityRef)>()
        .iter(world)
        .filter_map(|(id, ball)| Some((*id, ball_state(ball)?)))
        .collect();
    balls.sort_unstable_by_key(|(id, _)| *id);
    let mut scene = world.resource::<Scene>().clone();
    // A wall that was moved during a pause has not yet pushed its balls along.
    let corner = bevy::math::DVec2::new(scene.room.width, scene.room.headroom());
    balls.iter_mut().for_each(|(_, ball)| ball.position = ball.position.min(corner));
    scene.balls = Arc::new(balls.into_iter().map(|(_, ball)| ball).collect());
    // The scatters stay, with no balls of their own, to say what a click adds.
    scene.scatter.iter_mut().for_each(|scatter| scatter.count = 0);
    for (emitter, poured) in scene.emitters.iter_mut().zip(&world.resource::<Poured>().0) {
        emitter.poured = *poured;
    }
    scene
}

impl BallId {
    pub fn find(self, world: &mut World) -> Option<Entity> {
        world.query::<(Entity, &Self)>().iter(world).find(|(_, id)| **id == self).map(|(entity, _)| entity)
    }
}
