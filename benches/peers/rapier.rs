//! Rapier, with its default solver settings.

use crate::Engine;
use crate::scene::{DENSITY, Scene};
use rapier2d::prelude::*;

struct Rapier(PhysicsWorld, Vec<RigidBodyHandle>);

pub fn build(scene: &Scene) -> Box<dyn Engine> {
    let vector = |value: bevy::math::DVec2| Vector::new(value.x as f32, value.y as f32);
    let surface = |collider: ColliderBuilder| {
        collider.friction(scene.friction as f32).restitution(scene.restitution as f32).density(DENSITY as f32)
    };
    let mut world = PhysicsWorld::new();
    world.gravity = vector(scene.gravity);
    for (centre, half) in scene.walls() {
        world.insert(
            RigidBodyBuilder::fixed(),
            surface(ColliderBuilder::cuboid(half[0], half[1]).translation(centre.into())),
        );
    }
    let bodies = scene.balls.iter().map(|ball| {
        let body = RigidBodyBuilder::dynamic().translation(vector(ball.position)).linvel(vector(ball.velocity));
        world.insert(body, surface(ColliderBuilder::ball(ball.radius as f32))).0
    });
    let bodies = bodies.collect();
    Box::new(Rapier(world, bodies))
}

impl Engine for Rapier {
    fn step(&mut self) {
        self.0.step();
    }

    fn state(&self, ball: usize) -> [f64; 5] {
        let body = &self.0.bodies[self.1[ball]];
        [body.translation().x, body.translation().y, body.linvel().x, body.linvel().y, body.angvel()].map(f64::from)
    }
}
