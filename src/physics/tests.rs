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
fn tiles_tell_of_the_same_impacts_as_one_queue_in_the_same_order() {
    let elastic = Physics { floor_restitution: 1.0, wall_restitution: 1.0, ball_restitution: 1.0, ..default() };
    let [in_tiles, in_one_queue] = [0, u64::MAX].map(|first_step| {
        let mut app = crowd(80, 0.815, elastic);
        let world = app.world_mut();
        world.resource_mut::<SolverMemory>().tiling.first_step = first_step;
        (0..10).for_each(|_| world.run_schedule(PhysicsStep));
        assert_eq!(world.resource::<StepReport>().tiles > 0, first_step == 0);
        world.resource_mut::<Messages<Impact>>().drain().collect::<Vec<_>>()
    });
    assert!(in_tiles.len() > 1000 && in_tiles == in_one_queue);
}

#[test]
fn links_and_moving_obstacles_across_strips_give_the_same_bits_on_any_number_of_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let mut app = crowd(60, 0.7, Physics { ball_restitution: 0.5, friction: 0.3, ..default() });
        let world = app.insert_resource(Workers::new(threads)).world_mut();
        let balls: Vec<_> = world.query_filtered::<Entity, With<Radius>>().iter(world).collect();
        for chain in balls.chunks(30).step_by(2) {
            world.spawn_batch(chain.windows(2).map(|ends| Link::rod(ends[0], ends[1])));
        }
        let shaking = Motion { shake: DVec2::Y * 0.3, period: 0.5, ..default() };
        world.spawn((Segment::new(DVec2::ZERO, DVec2::X * 50.0), shaking));
        run(app, 40).0
    });
    assert_eq!(one, three);
}

#[test]
fn scalar_and_vector_code_give_the_same_bits_on_every_platform() {
    // This changes with the physics, and with nothing else.
    const DIGEST: u64 = 7_493_932_478_895_832_057;
    for simd in [Level::fallback(), Level::new()] {
        let physics =
            Physics { ball_restitution: 0.4, friction: 0.3, rolling_resistance: 0.02, air_drag: 0.1, ..default() };
        let mut app = crowd(35, 0.65, physics);
        app.world_mut().resource_mut::<Workers>().simd = simd;
        app.world_mut().spawn(Peg::new(DVec2::new(5.2, 0.0), 0.1));
        let world = app.world_mut();
        let middle = DVec2::splat(11.375);
        let motion = Motion { spin: 0.3, shake: DVec2::X * 0.1, swing: 2.0, period: 0.7, ..default() };
        world.spawn((CircularArc::ring(middle, 16.3), motion, Belt(0.5)));
        world.spawn((
            Segment::new(DVec2::new(0.0, -1.0), DVec2::new(6.0, -1.0)),
            Motion { velocity: DVec2::Y, ..motion },
        ));
        world.insert_resource(AirDensity(0.1));
        let balls: Vec<_> = world.query_filtered::<Entity, With<Radius>>().iter(world).take(30).collect();
        world.entity_mut(balls[29]).insert((Restitution(0.1), Friction(0.9), Inertia(1.0)));
        world.spawn_batch(balls[..20].windows(2).map(|ends| Link::string(ends[0], ends[1])));
        world.spawn_batch([Link::rod(balls[21], balls[22]), Link::spring(balls[23], middle, 1.0)]);
        assert_eq!(run(app, 120).0, DIGEST, "{simd:?}");
    }
}
