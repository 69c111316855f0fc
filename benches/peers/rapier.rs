//! Rapier, with its default solver settings.

use crate::Engine;
use crate::scene::{Block, CORD_LENGTH, DENSITY, Scene};
use rapier2d::prelude::*;

struct Rapier(PhysicsWorld, Vec<RigidBodyHandle>);

pub fn build(scene: &Scene) -> Box<dyn Engine> {
    let vector = |value: bevy::math::DVec2| Vector::new(value.x as f32, value.y as f32);
    let surface = |collider: ColliderBuilder| {
        collider.friction(scene.friction as f32).restitution(scene.restitution as f32).density(DENSITY as f32)
    };
    let mut world = PhysicsWorld::new();
    world.gravity = vector(scene.gravity);
    let collider = |Block { centre, half, angle }| {
        surface(ColliderBuilder::cuboid(half[0], half[1]).translation(centre.into()).rotation(angle))
    };
    for block in scene.walls() {
        world.insert(RigidBodyBuilder::fixed(), collider(block));
    }
    if let Some(drum) = scene.drum {
        let turning = RigidBodyBuilder::kinematic_velocity_based().angvel(drum.spin as f32);
        let body = world.insert_body(turning.translation(vector(scene.room / 2.0)));
        drum.blocks().for_each(|block| _ = world.insert_collider(collider(block), Some(body)));
    }
    let bodies = scene.balls.iter().map(|ball| {
        let body = RigidBodyBuilder::dynamic().translation(vector(ball.position)).linvel(vector(ball.velocity));
        world.insert(body, surface(ColliderBuilder::ball(ball.radius as f32))).0
    });
    let bodies: Vec<_> = bodies.collect();
    for cord in &scene.strings {
        let above = match cord.hook {
            Some(hook) => world.insert_body(RigidBodyBuilder::fixed().translation(vector(hook))),
            None => bodies[cord.ball - 1],
        };
        world.insert_impulse_joint(bodies[cord.ball], above, RopeJointBuilder::new(CORD_LENGTH as f32));
    }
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
