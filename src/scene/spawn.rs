//! Puts a scene into the world, and reads the present state back as a scene.

use super::obstacles::sync_obstacles;
use super::{
    Ball, BallId, Hits, IdIndex, LinkStates, Poses, Poured, Scene, present_balls, set_ball, spawn_balls, sync_links,
};
use crate::physics::{AirDensity, SolverMemory, StepReport, limits};
use bevy::prelude::*;
use std::sync::Arc;

/// The id of the next ball to be added.
#[derive(Resource, Clone, Copy, Default)]
pub struct NextId(pub u32);

/// Starts the world's [`Scene`] from its beginning.
pub fn start(world: &mut World) {
    clear_balls(world);
    world.resource_mut::<Scene>().number_parts();
    world.insert_resource(Hits::default());
    sync_settings(world, None);
    Poses::default().restore(world);
    let balls = world.resource::<Scene>().starting_balls();
    // They are entities from here on, and the list may be large.
    world.resource_mut::<Scene>().balls = default();
    world.insert_resource(Poured::default());
    world.insert_resource(NextId::default());
    world.insert_resource(SolverMemory::default());
    world.insert_resource(StepReport::default());
    add_balls(world, balls);
    LinkStates::default().restore(world);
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
    spawn_new_balls(world, (first..).map(BallId).zip(&balls).collect());
}

/// Spawns balls with ids that no ball has.
fn spawn_new_balls(world: &mut World, balls: Vec<(BallId, &Ball)>) {
    let next = &mut world.resource_mut::<NextId>().into_inner().0;
    *next = balls.iter().map(|(id, _)| id.0 + 1).fold(*next, u32::max);
    // From left to right is about the order of the grid, which saves the physics putting them in it.
    // It also keeps the order of the list from changing any result.
    let mut order: Vec<_> = balls.into_iter().map(|(id, ball)| (ball.position, id, ball)).collect();
    order.sort_by(|(a, ..), (b, ..)| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    spawn_balls(world, order.iter().map(|&(_, id, ball)| (id, ball)));
}

/// Sets or adds the balls in `put`, and removes those in `erased`. Both are in the order of their ids.
pub fn change_balls(world: &mut World, put: &[(BallId, Ball)], erased: &[BallId]) {
    let mut entities = vec![None; put.len()];
    let mut gone = Vec::new();
    let places = IdIndex::of(put.iter().map(|(id, _)| *id));
    for (entity, id) in world.query::<(Entity, &BallId)>().iter(world) {
        if let Some(place) = places.place_of(*id) {
            entities[place] = Some(entity);
        } else if erased.binary_search(id).is_ok() {
            gone.push(entity);
        }
    }
    let mut new = Vec::new();
    for ((id, ball), entity) in put.iter().zip(entities) {
        match entity {
            Some(entity) => set_ball(&mut world.entity_mut(entity), ball),
            None => new.push((*id, ball)),
        }
    }
    if !new.is_empty() || !gone.is_empty() {
        gone.into_iter().for_each(|ball| _ = world.despawn(ball));
        spawn_new_balls(world, new);
        sync_links(world);
    }
}

/// Makes the room, the laws, the obstacles and the links those of the world's [`Scene`]. An obstacle that has
/// moved sweeps to its new place in `push_steps`, if they are given.
pub fn sync_settings(world: &mut World, push_steps: Option<f64>) {
    world.resource_scope(|world, scene: Mut<Scene>| {
        world.insert_resource(scene.room);
        world.insert_resource(scene.physics.base);
        world.insert_resource(AirDensity(scene.physics.extra.air_density));
        sync_obstacles(world, &scene, push_steps);
    });
    sync_links(world);
}

/// The present state as a scene that lists every ball.
pub fn capture(world: &World) -> Scene {
    let mut balls = present_balls(world, |_| true);
    let mut scene = world.resource::<Scene>().clone();
    // A wall that was moved during a pause has not yet pushed its balls along.
    let corner = bevy::math::DVec2::new(scene.room.width, scene.room.headroom());
    balls.iter_mut().for_each(|(_, ball)| ball.position = ball.position.min(corner));
    Poses::take(world).write_to(&mut scene, world.resource());
    world.resource::<Hits>().write_to(&mut scene);
    // The ids close up, and the paint of the balls that are still to come moves with them.
    let to_come = scene.view.extra.paint.get(world.resource::<NextId>().0 as usize..).unwrap_or_default();
    let present = balls.iter().filter_map(|(_, ball)| ball.colour).filter(|_| !to_come.is_empty());
    scene.view.extra.paint = Arc::new(present.chain(to_come.iter().copied()).collect());
    LinkStates::take(world).write_to(&mut scene, &balls.iter().map(|(id, _)| *id).collect::<Vec<_>>());
    scene.balls = Arc::new(balls.into_iter().map(|(_, ball)| ball).collect());
    // The scatters stay, with no balls of their own, to say what a click adds.
    scene.scatter.iter_mut().for_each(|scatter| scatter.count = 0);
    scene.emitters.iter_mut().for_each(|emitter| emitter.poured = world.resource::<Poured>().by(emitter));
    scene
}
