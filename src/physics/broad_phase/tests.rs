//! The broad phase against brute force.

use super::*;
use crate::physics::gravity::Chord;
use crate::physics::packing::Body;
use crate::physics::{
    Mass, PhysicsPlugin, PhysicsStep, Position, Radius, Room, STEP, Segment, Velocity, gravity, packing,
};
use bevy::ecs::system::RunSystemOnce;
use bevy::math::DVec2;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus as SeededRng};
use std::collections::HashSet;

#[test]
fn it_finds_every_pair_that_meets_once_and_few_that_do_not() {
    for seed in 0..60 {
        let mut rng = SeededRng::seed_from_u64(seed);
        let mut app = App::new();
        app.add_plugins(PhysicsPlugin).insert_resource(Room { width: 1e6, height: 1e6, ceiling: true });
        // Clusters far apart make the grid fold; boulders and bullets make outliers.
        let (extent, apart) =
            (DVec2::new(rng.random_range(0.5..40.0), rng.random_range(0.5..40.0)), [0.0, 70.0, 1e5][seed as usize % 3]);
        for _ in 0..rng.random_range(2..1200) {
            let mut unit = || DVec2::new(rng.random(), rng.random());
            let (place, cluster, heading) = (unit() * extent, unit().round() * apart, unit() - 0.5);
            let (radius, speed) = match rng.random_range(0..100) {
                0 => (5.0, 10.0),
                1 => (0.02, 900.0),
                _ => (rng.random_range(0.02..0.2), 20.0),
            };
            app.world_mut().spawn((
                Position(place + cluster + 10.0),
                Velocity(heading * speed),
                Radius(radius),
                Mass(1.0),
            ));
        }
        let world = app.world_mut();
        world.run_system_once(crate::physics::begin_step).unwrap();
        world.run_system_once(packing::assign_slots).unwrap();
        world.run_system_once(packing::pack_balls).unwrap();
        world.run_system_once(gravity::apply_gravity).unwrap();
        world.run_system_once(find_ball_pairs).unwrap();

        let listed: Vec<_> =
            world.resource::<Pairs>().iter().flatten().map(|pair| (pair.a.min(pair.b), pair.a.max(pair.b))).collect();
        let found: HashSet<_> = listed.iter().copied().collect();
        assert_eq!(found.len(), listed.len(), "seed {seed}: a pair is listed twice");
        let bodies = &world.resource::<Bodies>().all;
        for (j, b) in bodies.iter().enumerate() {
            for (i, a) in bodies[..j].iter().enumerate() {
                let (offset, relative) = (b.position - a.position, b.velocity - a.velocity);
                let nearest = (-offset.dot(relative) / relative.length_squared()).clamp(0.0, STEP);
                let gap = (offset + relative * nearest).length() - a.radius - b.radius;
                let is_found = found.contains(&(i as u32, j as u32));
                assert!(
                    if is_found { gap < 0.03 + 5e-6 * apart } else { gap > 0.0 },
                    "seed {seed}: gap {gap}, found {is_found}"
                );
            }
        }
    }
}

#[test]
fn it_finds_the_pairs_of_supported_sleeping_and_parked_balls_at_any_time_in_a_step() {
    let dull =
        Physics { floor_restitution: 0.0, ball_restitution: 0.0, friction: 0.5, rolling_resistance: 0.1, ..default() };
    let mut app = crate::physics::tests::crowd(20, 0.65, dull);
    let world = app.world_mut();
    let mut rng = SeededRng::seed_from_u64(1);
    let mut kinds_seen = HashSet::new();
    for round in 0..8 {
        (0..60).for_each(|_| world.run_schedule(PhysicsStep));
        // A few balls float high over the heap, which by the last rounds sleeps beneath them.
        world.spawn((Position::new(1.0 + f64::from(round), 12.5), Radius(0.2)));
        world.spawn(Segment::new(DVec2::new(0.5 + f64::from(round), 12.3), DVec2::new(1.5 + f64::from(round), 12.3)));
        (0..120).for_each(|_| world.run_schedule(PhysicsStep));
        world.run_system_once(crate::physics::begin_step).unwrap();
        world.run_system_once(packing::assign_slots).unwrap();
        world.run_system_once(packing::pack_balls).unwrap();
        world.run_system_once(gravity::apply_gravity).unwrap();
        world.run_system_once(find_ball_pairs).unwrap();

        let bodies = world.resource::<Bodies>();
        kinds_seen.insert(bodies.parked.is_some());
        let all = bodies.all.clone();
        let pairs = world.resource::<Pairs>().iter().flatten();
        let found: HashSet<_> = pairs.map(|pair| (pair.a.min(pair.b), pair.a.max(pair.b))).collect();
        for (j, b) in (0..).zip(&all) {
            for (i, a) in (0..j).zip(&all).filter(|(_, a)| !a.is_asleep() || !b.is_asleep()) {
                assert!(a.position.distance(b.position) > a.radius + b.radius || found.contains(&(i, j)));
            }
        }

        // A ball that is knocked in mid-step must find all that its new way passes.
        let mut grid = world.resource_mut::<Grid>();
        let (slot, time) = (rng.random_range(0..all.len()), rng.random_range(0.0..STEP));
        let knocked = Body { time, velocity: DVec2::new(rng.random_range(-200.0..200.0), -100.0), ..all[slot] };
        let path = grid.plan(slot as u32, &knocked, Chord { velocity: knocked.velocity, sag: 0.0 }, false);
        let mut found = Vec::new();
        dispatch!(fearless_simd::Level::new(), simd => grid.search(simd, [slot as u32; 2], &path, time, &mut found));
        let way = Segment::new(knocked.position, knocked.position + knocked.velocity * (STEP - time));
        for (other, body) in all.iter().enumerate().filter(|(other, _)| *other != slot) {
            let gap = way.distance_to(body.position) - body.radius - knocked.radius;
            assert!(gap > -body.velocity.length() * STEP || found.contains(&(other as u32)));
        }
    }
    assert!(kinds_seen.contains(&true), "no sleeper was ever parked");
}
