//! Up to ninety balls of very mixed sizes and masses, among random obstacles.

use super::*;

struct Case {
    lab: Lab,
    stairs: Stairs,
    pegs: Vec<Peg>,
    /// The height of a line from wall to wall, which no ball can get around.
    shelf: f64,
}

/// A scene in which nothing overlaps.
fn random_scene(rng: &mut SeededRng) -> Case {
    let mut lab = Lab::new(rng.random_range(4.0..12.0), rng.random_range(6.0..10.0), random_laws(rng));
    let room = *lab.world().resource::<Room>();
    let (stairs, shelf) = (random_stairs(rng, &room), 0.75 * room.height);
    let mut segments = vec![Segment { from: xy(-1.0, shelf), to: xy(30.0, shelf), restitution: restitution(rng) }];
    segments.extend((0..rng.random_range(0..3)).map(|_| Segment {
        from: point(rng, &room),
        to: point(rng, &room),
        restitution: restitution(rng),
    }));
    let peg =
        |_| Peg { position: point(rng, &room), radius: rng.random_range(0.01..0.5), restitution: restitution(rng) };
    let pegs: Vec<_> = (0..3).map(peg).collect();
    lab.world().spawn(stairs);
    lab.world().spawn_batch(segments.clone());
    lab.world().spawn_batch(pegs.clone());

    let (mut discs, top_speed, heaviest) =
        (pegs.clone(), one_of(rng, &[0.1, 5.0, 5.0, 60.0]), one_of(rng, &[0.1, 2.0, 4.0, 12.0]));
    for _ in 0..rng.random_range(2..90) {
        let (position, radius) = (point(rng, &room), rng.random_range(0.05..0.45));
        if Clearance::new(&room, &[stairs], &segments, discs.clone()).fits(position, radius) {
            let velocity = xy(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0)) * top_speed;
            lab.add(position, velocity, radius, 10_f64.powf(rng.random_range(0.0..heaviest)));
            discs.push(Peg::new(position, radius));
        }
    }
    Case { lab, stairs, pegs, shelf }
}

impl Case {
    fn assert_sound(&mut self, seed: u64) {
        let room = *self.lab.world().resource::<Room>();
        for ball in self.lab.all() {
            assert!(
                ball.position.is_finite() && ball.velocity.is_finite() && ball.spin.is_finite(),
                "seed {seed}: {ball:?}"
            );
            assert!(room.contains(ball.position), "seed {seed}: {ball:?} has left {room:?}");
            assert!(!self.stairs.contains(ball.position), "seed {seed}: {ball:?} is in {:?}", self.stairs);
        }
    }
}

#[test]
fn left_alone_no_ball_gets_through_anything_and_energy_never_rises() {
    for_each_seed(1, &[242, 395, 589, 4878, 6232, 10993, 23074, 68, 80, 148, 370, 548], |seed| {
        let mut case = random_scene(&mut seeded_rng(seed));
        let above: Vec<_> = case.lab.all().iter().map(|ball| ball.position.y > case.shelf).collect();
        let pull = case.lab.world().resource::<Physics>().gravity.length();
        let (mut lowest, mut squeeze, mut splitting) = (case.lab.energy(), 0.0_f64, 0.0_f64);
        for step in 0..180 {
            case.lab.run(STEP);
            case.assert_sound(seed);
            for (ball, above) in case.lab.all().iter().zip(&above) {
                assert_eq!(
                    ball.position.y > case.shelf,
                    *above,
                    "seed {seed}, step {step}: {ball:?} crossed the shelf"
                );
                assert!(
                    case.pegs.iter().all(|peg| peg.position.distance(ball.position) > peg.radius),
                    "seed {seed}: {ball:?} is in a peg"
                );
            }
            // Two things may raise it a little. Squeezed balls lift their load as they regain their
            // shape, and a supported ball gets its gravity a substep at a time.
            let (balls, report) = (case.lab.all(), case.lab.report());
            let weighed =
                |length: &dyn Fn(&Ball) -> f64| balls.iter().map(|ball| ball.mass * pull * length(ball)).sum::<f64>();
            if report.contacts > 0 {
                squeeze = squeeze.max(weighed(&|ball| ball.radius) * (0.01 + 2.0 * case.lab.overlap()));
                splitting = splitting.max(weighed(&|ball| ball.velocity.length()) * STEP / f64::from(report.substeps));
            }
            let (rise, rounding) = (case.lab.energy() - lowest, 1e-9 * lowest.abs() + 1e-9);
            assert!(rise <= squeeze + splitting + rounding, "seed {seed}, step {step}: energy rose by {rise} J");
            lowest += rise.min(0.0);
        }
    });
}

#[test]
fn under_live_edits_every_ball_stays_finite_and_out_of_the_solids() {
    for_each_seed(1, &[93, 469], |seed| {
        let rng = &mut seeded_rng(seed + (1 << 32));
        let mut case = random_scene(rng);
        for _ in 0..30 {
            let (room, lab) = (*case.lab.world().resource::<Room>(), &mut case.lab);
            let ball = lab.balls.choose(rng).copied();
            match (rng.random_range(0..9), ball) {
                (0, _) => lab.world().insert_resource(random_laws(rng)),
                (1, _) => lab.world().resource_mut::<Room>().width = rng.random_range(4.0..12.0),
                (2, _) => lab.world().resource_mut::<Room>().ceiling ^= true,
                (3, _) => {
                    case.stairs = random_stairs(rng, &room);
                    *lab.world().query::<&mut Stairs>().single_mut(lab.app.world_mut()).unwrap() = case.stairs;
                }
                (4, Some(ball)) => _ = lab.world().entity_mut(ball).insert(Position(point(rng, &room))),
                (5, Some(ball)) => {
                    _ = lab
                        .world()
                        .entity_mut(ball)
                        .insert((Radius(rng.random_range(0.02..0.7)), Mass(one_of(rng, &[1e-3, 1e6]))))
                }
                (6, Some(ball)) => {
                    _ = lab.world().entity_mut(ball).insert((Velocity(point(rng, &room) * 20.0), Spin(50.0)))
                }
                (7, Some(ball)) => {
                    lab.world().despawn(ball);
                    lab.balls.retain(|other| *other != ball);
                }
                _ => _ = lab.add(point(rng, &room), DVec2::ZERO, 0.2, 1.0),
            }
            for _ in 0..rng.random_range(1..10) {
                case.lab.run(STEP);
                case.assert_sound(seed);
            }
        }
    });
}
