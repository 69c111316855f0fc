//! The broad phase against brute force.

use super::*;
use crate::physics::{Mass, PhysicsPlugin, Position, Radius, Room, STEP, Velocity, gather, gravity};
use bevy::ecs::system::RunSystemOnce;
use bevy::math::DVec2;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus as Dice};
use std::collections::HashSet;

#[test]
fn it_finds_every_pair_that_meets_once_and_few_that_do_not() {
    for seed in 0..60 {
        let mut dice = Dice::seed_from_u64(seed);
        let mut app = App::new();
        app.add_plugins(PhysicsPlugin).insert_resource(Room { width: 1e6, height: 1e6, ceiling: true });
        // Clusters far apart make the grid fold; boulders and bullets make outliers.
        let (extent, apart) = (
            DVec2::new(dice.random_range(0.5..40.0), dice.random_range(0.5..40.0)),
            [0.0, 70.0, 1e5][seed as usize % 3],
        );
        for _ in 0..dice.random_range(2..1200) {
            let mut unit = || DVec2::new(dice.random(), dice.random());
            let (place, cluster, heading) = (unit() * extent, unit().round() * apart, unit() - 0.5);
            let (radius, speed) = match dice.random_range(0..100) {
                0 => (5.0, 10.0),
                1 => (0.02, 900.0),
                _ => (dice.random_range(0.02..0.2), 20.0),
            };
            app.world_mut().spawn((
                Position(place + cluster + 10.0),
                Velocity(heading * speed),
                Radius(radius),
                Mass(1.0),
            ));
        }
        let world = app.world_mut();
        world.run_system_once(sort_into_grid).unwrap();
        world.run_system_once(gather::gather_balls).unwrap();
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
