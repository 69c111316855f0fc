//! Puts a scene into the world, and reads the present state back as a scene.

use super::obstacles::sync_obstacles;
use super::{Ball, BallId, LinkStates, Poses, Poured, Scene, ball_state, spawn_balls, sync_links};
use crate::physics::{AirDensity, SolverMemory, StepReport, limits};
use bevy::prelude::*;
use std::sync::Arc;

/// The id of the next ball to be added.
#[derive(Resource, Clone, Copy, Default)]
pub struct NextId(pub u32);

/// Starts the world's [`Scene`] from its beginning.
pub fn start(world: &mut World) {
    clear_balls(world);
    sync_settings(world);
    Poses::default().restore(world);
    let scene = world.resource::<Scene>();
    let balls = scene.starting_balls();
    let poured = scene.emitters.iter().map(|emitter| emitter.poured).collect();
    world.insert_resource(Poured(poured));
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
    world.resource_mut::<NextId>().0 += balls.len() as u32;
    // From left to right is about the order of the grid, which saves the physics putting them in it.
    // It also keeps the order of the list from changing any result.
    let mut order: Vec<_> = (0..).zip(&balls).map(|(index, ball)| (ball.position, index)).collect();
    order.sort_by(|(a, _), (b, _)| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    spawn_balls(world, order.iter().map(|&(_, index)| (BallId(first + index), &balls[index as usize])));
}

/// Makes the room, the laws, the obstacles and the links those of the world's [`Scene`].
pub fn sync_settings(world: &mut World) {
    world.resource_scope(|world, scene: Mut<Scene>| {
        world.insert_resource(scene.room);
        world.insert_resource(scene.physics.base);
        world.insert_resource(AirDensity(scene.physics.extra.air_density));
        sync_obstacles(world, &scene);
    });
    sync_links(world);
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
    Poses::take(world).write_to(&mut scene);
    LinkStates::take(world).write_to(&mut scene, &balls.iter().map(|(id, _)| *id).collect::<Vec<_>>());
    scene.balls = Arc::new(balls.into_iter().map(|(_, ball)| ball).collect());
    // The scatters stay, with no balls of their own, to say what a click adds.
    scene.scatter.iter_mut().for_each(|scatter| scatter.count = 0);
    for (emitter, poured) in scene.emitters.iter_mut().zip(&world.resource::<Poured>().0) {
        emitter.poured = *poured;
    }
    scene
}
