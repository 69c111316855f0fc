//! The ways of sharing out a step's work, against each other.

use super::packing::mix;
use super::*;
use bevy::math::DVec2;
use fearless_simd::Level;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// A square of balls of mixed sizes that move at random, in a room that fits it.
pub fn crowd(side: u32, pitch: f64, physics: Physics) -> App {
    let mut app = App::new();
    let size = f64::from(side) * pitch;
    app.insert_resource(Workers::new(1)).add_plugins(PhysicsPlugin);
    app.insert_resource(physics).insert_resource(Room { width: size, height: size, ceiling: true });
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    for index in 0..side * side {
        let site = (DVec2::new((index % side).into(), (index / side).into()) + 0.5) * pitch;
        let radius = 0.2 + 0.1 * rng.random::<f64>();
        let velocity = (DVec2::new(rng.random(), rng.random()) - 0.5) * 12.0;
        app.world_mut().spawn((Position(site), Velocity(velocity), Radius(radius), Mass(radius * radius)));
    }
    app
}

/// Takes some steps, and returns a digest of every ball and the number of steps that ran in tiles.
fn run(mut app: App, steps: u32) -> (u64, u32) {
    let world = app.world_mut();
    let mut tiled = 0;
    for _ in 0..steps {
        world.run_schedule(PhysicsStep);
        tiled += u32::from(world.resource::<StepReport>().tiles > 0);
    }
    let mut balls = world.query::<(&Position, &Velocity, &Spin)>();
    let digests = balls.iter(world).map(|(p, v, spin)| mix(0, [p.x, p.y, v.x, v.y, spin.0]));
    (digests.fold(0, u64::wrapping_add), tiled)
}

#[test]
fn tiles_give_the_same_bits_as_one_queue() {
    let elastic = Physics { floor_restitution: 1.0, wall_restitution: 1.0, ball_restitution: 1.0, ..default() };
    for physics in [Physics { gravity: DVec2::ZERO, ..elastic }, Physics { friction: 0.2, air_drag: 0.3, ..default() }]
    {
        let (in_tiles, tiled_steps) = run(crowd(80, 0.815, physics), 20);
        let mut app = crowd(80, 0.815, physics);
        app.world_mut().resource_mut::<SolverMemory>().tiling.first_step = u64::MAX;
        assert_eq!(run(app, 20), (in_tiles, 0));
        assert!(tiled_steps >= 10, "only {tiled_steps} steps ran in tiles");
    }
}

#[test]
fn scalar_and_vector_code_give_the_same_bits_on_every_platform() {
    // This changes with the physics, and with nothing else.
    const DIGEST: u64 = 5_171_571_302_619_910_597;
    for simd in [Level::fallback(), Level::new()] {
        let physics =
            Physics { ball_restitution: 0.4, friction: 0.3, rolling_resistance: 0.02, air_drag: 0.1, ..default() };
        let mut app = crowd(35, 0.65, physics);
        app.world_mut().resource_mut::<Workers>().simd = simd;
        app.world_mut().spawn(Peg::new(DVec2::new(5.2, 0.0), 0.1));
        assert_eq!(run(app, 120).0, DIGEST, "{simd:?}");
    }
}
