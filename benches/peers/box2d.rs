//! Box2D 3, with its usual four substeps.

use crate::scene::{Block, CORD_LENGTH, DENSITY, Scene};
use crate::{Engine, STEP, THREADS};
use boxdd_sys::ffi::*;

struct Box2d(b2WorldId, Vec<b2BodyId>);

fn vector(parts: impl Into<[f32; 2]>) -> b2Vec2 {
    let [x, y] = parts.into();
    b2Vec2 { x, y }
}

pub fn build(scene: &Scene) -> Box<dyn Engine> {
    // SAFETY: every definition starts from Box2D's default and outlives the call that it is given to.
    unsafe {
        let mut definition =
            b2WorldDef { gravity: vector(scene.gravity.as_vec2()), workerCount: THREADS as i32, ..b2DefaultWorldDef() };
        if scene.restitution == 1.0 {
            // Its most exact setting.
            definition.restitutionThreshold = 0.0;
        }
        let (world, mut shape) = (b2CreateWorld(&definition), b2DefaultShapeDef());
        (shape.material.friction, shape.material.restitution) = (scene.friction as f32, scene.restitution as f32);
        shape.density = DENSITY as f32;
        let ground = b2CreateBody(world, &b2DefaultBodyDef());
        let attach = |body, Block { centre, half, angle }| {
            let turn = b2Rot { c: angle.cos(), s: angle.sin() };
            b2CreatePolygonShape(body, &shape, &b2MakeOffsetBox(half[0], half[1], vector(centre), turn));
        };
        scene.walls().into_iter().for_each(|block| attach(ground, block));
        if let Some(drum) = scene.drum {
            let turning = b2BodyDef {
                type_: b2BodyType_b2_kinematicBody,
                position: vector((scene.room / 2.0).as_vec2()),
                angularVelocity: drum.spin as f32,
                ..b2DefaultBodyDef()
            };
            let body = b2CreateBody(world, &turning);
            drum.blocks().for_each(|block| attach(body, block));
        }
        let bodies = scene.balls.iter().map(|ball| {
            let (position, velocity) = (vector(ball.position.as_vec2()), vector(ball.velocity.as_vec2()));
            let moving = b2BodyDef {
                type_: b2BodyType_b2_dynamicBody,
                position,
                linearVelocity: velocity,
                allowFastRotation: true,
                ..b2DefaultBodyDef()
            };
            let body = b2CreateBody(world, &moving);
            b2CreateCircleShape(body, &shape, &b2Circle { center: vector([0.0; 2]), radius: ball.radius as f32 });
            body
        });
        let bodies: Vec<_> = bodies.collect();
        for cord in &scene.strings {
            // A spring of no stiffness with a greatest length is its string.
            let mut joint = b2DistanceJointDef {
                enableSpring: true,
                enableLimit: true,
                length: CORD_LENGTH as f32,
                maxLength: CORD_LENGTH as f32,
                ..b2DefaultDistanceJointDef()
            };
            joint.base.bodyIdA = bodies[cord.ball];
            joint.base.bodyIdB = if cord.hook.is_some() { ground } else { bodies[cord.ball - 1] };
            joint.base.localFrameB.p = vector(cord.hook.unwrap_or_default().as_vec2());
            b2CreateDistanceJoint(world, &joint);
        }
        Box::new(Box2d(world, bodies))
    }
}

impl Engine for Box2d {
    fn step(&mut self) {
        // SAFETY: the world lives until this is dropped.
        unsafe { b2World_Step(self.0, STEP, 4) }
    }

    fn state(&self, ball: usize) -> [f64; 5] {
        let id = self.1[ball];
        // SAFETY: bodies live as long as their world.
        let (position, velocity, spin) =
            unsafe { (b2Body_GetPosition(id), b2Body_GetLinearVelocity(id), b2Body_GetAngularVelocity(id)) };
        [position.x, position.y, velocity.x, velocity.y, spin].map(f64::from)
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: the world is destroyed once, and not used again.
        unsafe { b2DestroyWorld(self.0) }
    }
}
