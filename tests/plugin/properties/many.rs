//! Crowds large enough for strips, tiles and sleep.

use super::*;

/// `count` balls of mixed sizes on a lattice of random shape and spacing.
fn random_crowd(rng: &mut SeededRng, count: usize, speed: f64, physics: Physics) -> Lab {
    let columns = ((count as f64).sqrt() * one_of(rng, &[0.3, 1.0, 3.0])) as usize;
    let (pitch, smallest) = (one_of(rng, &[0.62, 0.8, 1.5]), one_of(rng, &[0.05, 0.2, 0.29]));
    let mut lab = Lab::new(columns as f64 * pitch, (count / columns + 8) as f64 * pitch, physics);
    for index in 0..count {
        let radius = rng.random_range(smallest..0.3);
        let mut within = |most: f64| xy(rng.random_range(-most..=most), rng.random_range(-most..=most));
        let site = (xy((index % columns) as f64, (index / columns) as f64) + 0.5) * pitch;
        lab.add(site + within(pitch / 2.0 - radius), within(speed), radius, 16.0 * radius * radius);
    }
    lab
}

#[test]
fn any_elastic_gas_keeps_its_energy_never_overlaps_and_ignores_the_threads() {
    for_each_seed(8, &[], |seed| {
        let [one, three] = [1, 3].map(|threads| {
            let rng = &mut seeded_rng(seed + (2 << 32));
            let (count, speed) = (rng.random_range(1000..9000), one_of(rng, &[0.5, 5.0, 20.0]));
            let physics = laws(one_of(rng, &[0.0, 0.0, G]), 1.0, 0.0);
            let mut lab = random_crowd(rng, count, speed, physics);
            lab.app.insert_resource(Workers::new(threads));
            let room = *lab.world().resource::<Room>();
            match rng.random_range(0..4) {
                0 => _ = lab.add(room.size() - 0.5, xy(-300.0, -100.0), 0.1, 0.1),
                1 => _ = lab.add(room.size() - 2.0, xy(-5.0, -20.0), 2.0, 64.0),
                2 => _ = lab.world().spawn(Peg { position: room.size() - 2.0, radius: 1.5, restitution: 1.0 }),
                _ => {}
            }
            let energy = lab.energy();
            for _ in 0..3 {
                lab.run(0.15);
                assert_near(lab.energy() / energy, 1.0, 1e-12);
                assert_near(lab.overlap(), 0.0, 1e-8);
            }
            lab.all()
        });
        assert!(one == three, "seed {seed}");
    });
}

/// Fails if a ball sleeps with nothing under it.
fn assert_sleepers_are_held(lab: &mut Lab, stairs: Option<Stairs>, seed: u64) {
    let (room, gravity) = (*lab.world().resource::<Room>(), lab.world().resource::<Physics>().gravity);
    let balls = lab.all();
    for (index, ball) in balls.iter().enumerate() {
        let is_solid = |point: DVec2| !room.contains(point) || stairs.is_some_and(|stairs| stairs.contains(point));
        let touches = |(other_index, other): (usize, &Ball)| {
            other_index != index && other.position.distance(ball.position) < 1.02 * (other.radius + ball.radius)
        };
        let asleep = lab.app.world().get::<BallMemory>(lab.balls[index]).unwrap().is_asleep();
        assert!(
            !asleep
                || gravity == DVec2::ZERO
                || balls.iter().enumerate().any(touches)
                || circle(ball.position, 1.05 * ball.radius).any(is_solid),
            "seed {seed}: {ball:?} sleeps in the air"
        );
    }
}

#[test]
fn under_live_edits_a_heap_stays_whole_and_round_and_nothing_sleeps_in_the_air() {
    for_each_seed(10, &[19400], |seed| {
        let rng = &mut seeded_rng(seed + (3 << 32));
        let dull = |rng: &mut SeededRng| Physics {
            rolling_resistance: one_of(rng, &[0.0, 0.1]),
            ..laws(G, rng.random_range(0.0..0.6), one_of(rng, &[0.0, 0.3, 1.0]))
        };
        let (count, physics) = (rng.random_range(300..2200), dull(rng));
        let (mut lab, mut stairs) = (random_crowd(rng, count, 1.0, physics), None::<Stairs>);
        for _ in 0..4 {
            lab.run(one_of(rng, &[0.5, 9.0]));
            let (room, ball) = (*lab.world().resource::<Room>(), *lab.balls.choose(rng).unwrap());
            match rng.random_range(0..7) {
                0 => lab.world().insert_resource(dull(rng)),
                1 => lab.world().resource_mut::<Room>().width *= rng.random_range(0.95..1.5),
                2 if stairs.is_none() => {
                    let low = Stairs { top_left: xy(0.0, 1.5), steps: 3, ..default() };
                    stairs = lab.world().spawn(low).get().copied();
                }
                3 => _ = lab.world().entity_mut(ball).insert(Position(point(rng, &room))),
                4 => _ = lab.world().entity_mut(ball).insert(Velocity(xy(100.0, -50.0))),
                5 => _ = lab.add(point(rng, &room).with_y(room.height - 1.0), xy(0.0, -5.0), 1.0, 16.0),
                _ => {
                    let doomed: Vec<_> = lab.balls.extract_if(.., |_| rng.random_bool(0.2)).collect();
                    doomed.into_iter().for_each(|ball| _ = lab.world().despawn(ball));
                }
            }
            for _ in 0..4 {
                lab.run(0.1);
                let room = *lab.world().resource::<Room>();
                let is_free = |ball: &Ball| {
                    room.contains(ball.position) && !stairs.is_some_and(|stairs| stairs.contains(ball.position))
                };
                assert!(lab.all().iter().all(|ball| is_free(ball) && ball.velocity.is_finite()), "seed {seed}");
                assert_sleepers_are_held(&mut lab, stairs, seed);
            }
        }
        // Stairs that are put under a tall heap have to lift all of it, which is slow by design.
        lab.run(if stairs.is_some() { 16.0 } else { 8.0 });
        assert_sleepers_are_held(&mut lab, stairs, seed);
        assert!(lab.overlap() < 0.25, "seed {seed}: overlap {}", lab.overlap());
    });
}
