//! Avian, with its default solver settings.

use crate::scene::{Block, CORD_LENGTH, DENSITY, Scene};
use crate::{Engine, STEP, THREADS};
use avian2d::dynamics::solver::SolverConfig;
use avian2d::prelude::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use std::time::Duration;

struct Avian(App, Vec<Entity>);

pub fn build(scene: &Scene) -> Box<dyn Engine> {
    let (step, mut task_pool_options, mut app) =
        (Duration::from_secs_f32(STEP), TaskPoolOptions::with_num_threads(THREADS + 2), App::new());
    (task_pool_options.compute.min_threads, task_pool_options.compute.max_threads) = (THREADS, THREADS);
    app.add_plugins((
        MinimalPlugins.set(TaskPoolPlugin { task_pool_options }),
        TransformPlugin,
        PhysicsPlugins::default(),
    ))
    .insert_resource(Time::<Fixed>::from_duration(step))
    .insert_resource(TimeUpdateStrategy::ManualDuration(step))
    .insert_resource(Gravity(scene.gravity.as_vec2()))
    .finish();
    let world = app.world_mut();
    if scene.restitution == 1.0 {
        // Its most exact setting.
        world.resource_mut::<SolverConfig>().restitution_threshold = 0.0;
    }
    let surface = (
        Friction::new(scene.friction as f32),
        Restitution::new(scene.restitution as f32),
        ColliderDensity(DENSITY as f32),
    );
    let at = |centre: Vec2| (Transform::from_translation(centre.extend(0.0)), Position(centre));
    let part = |Block { centre, half, angle }| {
        (Vec2::from(centre), Rotation::radians(angle), Collider::rectangle(2.0 * half[0], 2.0 * half[1]))
    };
    for (centre, _, collider) in scene.walls().map(part) {
        world.spawn((RigidBody::Static, collider, at(centre), surface));
    }
    if let Some(drum) = scene.drum {
        let turning = (RigidBody::Kinematic, at((scene.room / 2.0).as_vec2()), AngularVelocity(drum.spin as f32));
        world.spawn((turning, Collider::compound(drum.blocks().map(part).collect()), surface));
    }
    let bodies = scene.balls.iter().map(|ball| {
        let motion = (at(ball.position.as_vec2()), LinearVelocity(ball.velocity.as_vec2()));
        world.spawn((RigidBody::Dynamic, Collider::circle(ball.radius as f32), motion, surface)).id()
    });
    let bodies: Vec<_> = bodies.collect();
    for cord in &scene.strings {
        let above = match cord.hook {
            Some(hook) => world.spawn((RigidBody::Static, at(hook.as_vec2()))).id(),
            None => bodies[cord.ball - 1],
        };
        world.spawn(DistanceJoint::new(bodies[cord.ball], above).with_limits(0.0, CORD_LENGTH as f32));
    }
    // The first update starts the clock and takes no step.
    app.update();
    Box::new(Avian(app, bodies))
}

impl Engine for Avian {
    fn step(&mut self) {
        self.0.update();
    }

    fn state(&self, ball: usize) -> [f64; 5] {
        let (position, velocity, spin) =
            self.0.world().entity(self.1[ball]).components::<(&Position, &LinearVelocity, &AngularVelocity)>();
        [position.x, position.y, velocity.x, velocity.y, spin.0].map(f64::from)
    }
}
