//! Curves and moving obstacles, against closed forms and invariants.

use crate::lab::*;
use bevy::math::DVec2;
use bevy::prelude::*;
use carom::*;
use std::f64::consts::{PI, TAU};

fn line(from: DVec2, to: DVec2, restitution: f64) -> Segment {
    Segment { from, to, restitution }
}

fn arc(centre: DVec2, radius: f64, degrees: [f64; 2], restitution: f64) -> CircularArc {
    CircularArc { centre, radius, degrees, restitution }
}

#[test]
fn a_wall_at_any_speed_hits_a_ball_at_the_true_time() {
    for speed in [0.7, 90.0, 900.0] {
        let mut lab = Lab::new(5000.0, 4.0, laws(0.0, 1.0, 0.0));
        let motion = Motion { velocity: xy(speed, 0.0), ..default() };
        let wall = lab.world().spawn((line(xy(1.0, 1.0), xy(1.0, 3.0), 0.6), motion)).id();
        lab.add(xy(2.25, 2.0), xy(-0.3, 0.0), 0.25, 2.0);
        let before = lab.energy();
        let impacts = lab.run(2.0);
        assert_eq!(impacts.len(), 1);
        assert_eq!(impacts[0].other, Struck::Surface(SurfaceKind::Segment, Some(wall)));
        assert_near(impacts[0].time, 1.0 / (speed + 0.3), 1e-12);
        assert_near(lab.ball(0).velocity.x, speed + 0.6 * (speed + 0.3), 1e-9);
        // The impact loses (1 − e²) of the energy of the closing speed.
        assert_near((lab.work - (lab.energy() - before)) / (speed + 0.3).powi(2), 0.64, 1e-9);
    }
}

#[test]
fn in_any_smooth_turning_container_energy_less_spin_times_angular_momentum_is_kept() {
    let middle = xy(5.0, 5.0);
    for (spin, is_round) in [(2.0, false), (-40.0, false), (3.0, true)] {
        let mut lab = Lab::new(10.0, 10.0, laws(0.0, 1.0, 0.0));
        let motion = Motion { spin, pivot: Some(middle), ..default() };
        match is_round {
            true => lab.world().spawn((arc(xy(5.5, 5.0), 4.0, [0.0, 360.0], 1.0), motion)),
            false => lab.world().spawn((Polyline { restitution: 1.0, ..polygon(middle, 4.0, 5) }, motion)),
        };
        lab.world().spawn((arc(xy(7.0, 5.0), 0.6, [100.0, 20.0], 1.0), motion));
        for index in 0..5 {
            lab.add(xy(4.0, 3.6 + 0.7 * f64::from(index)), xy(3.0, f64::from(index)), 0.2, 1.0);
        }
        let kept = |lab: &Lab| {
            lab.energy() - spin * lab.all().iter().map(|b| (b.position - middle).perp_dot(b.velocity)).sum::<f64>()
        };
        let (before, energy) = (kept(&lab), lab.energy());
        assert!(lab.run(10.0).len() > 50);
        assert_near((kept(&lab) - before) / lab.energy(), 0.0, 1e-8);
        assert_near((lab.energy() - lab.work - energy) / lab.energy(), 0.0, 1e-9);
        assert!(lab.all().iter().all(|ball| ball.position.distance(middle) < 4.5));
    }
}

#[test]
fn every_chord_in_a_ring_is_the_last_one_turned_and_a_gap_lets_a_ball_out() {
    let mut lab = Lab::new(20.0, 10.0, laws(0.0, 1.0, 0.0));
    let ring = lab.world().spawn(arc(xy(5.0, 5.0), 3.25, [0.0, 360.0], 1.0)).id();
    lab.add(xy(5.0, 3.5), xy(400.0, 0.0), 0.25, 1.0);
    let impacts = lab.run(1.0);
    let chord = 2.0 * (9.0_f64 - 2.25).sqrt();
    for (count, impact) in (0..).zip(&impacts) {
        assert_near(impact.time * 400.0, (f64::from(count) + 0.5) * chord, 1e-9);
        assert_eq!(impact.other, Struck::Surface(SurfaceKind::Arc, Some(ring)));
    }
    assert_eq!(impacts.len(), 77);

    // In by the gap, off the far side and out again, all within a step.
    lab.world().entity_mut(ring).insert(arc(xy(5.0, 5.0), 3.25, [10.0, 350.0], 1.0)).get_mut::<Pose>().unwrap().jump();
    lab.app.world_mut().entity_mut(lab.balls[0]).insert((Position::new(9.0, 5.0), Velocity::new(-900.0, 0.0)));
    assert_eq!(lab.run(STEP).len(), 1);
    assert_near(lab.ball(0).position.x, 10.0, 1e-9);
}

#[test]
fn a_ball_in_a_bowl_is_a_pendulum_even_across_a_joint() {
    for (friction, pull) in [(0.0, G), (2.0, G / 1.5)] {
        for pieces in [&[[180.0, 360.0]][..], &[[180.0, 250.0], [250.0, 360.0]]] {
            let mut lab = Lab::new(10.0, 10.0, laws(G, 0.5, friction));
            lab.world().spawn_batch(pieces.iter().map(|&degrees| arc(xy(5.0, 5.0), 2.1, degrees, 0.5)));
            lab.add(xy(5.0, 5.0) + swung(2.0, 1.1, G, 0.0), DVec2::ZERO, 0.1, 1.0);
            let energy = lab.energy();
            lab.run(10.0);
            assert_near(lab.ball(0).position.distance(xy(5.0, 5.0) + swung(2.0, 1.1, pull, 10.0)), 0.0, 2e-3);
            assert_near(lab.energy(), energy, 1e-3);
        }
    }
}

#[test]
fn a_slow_ball_leaves_a_loop_where_its_weight_is_all_the_centripetal_force() {
    let mut lab = Lab::new(10.0, 10.0, laws(G, 0.0, 0.0));
    lab.world().spawn(arc(xy(5.0, 5.0), 2.1, [0.0, 360.0], 0.0));
    lab.add(xy(5.0, 3.0), xy((8.0 * G).sqrt(), 0.0), 0.1, 1.0);
    lab.run(0.9);
    let sine: f64 = 2.0 / 3.0;
    assert_near(lab.ball(0).velocity.x, -(2.0 * G * sine).sqrt() * sine, 1e-3);
}

#[test]
fn a_ball_rides_a_shaking_plate_up_to_an_acceleration_of_g() {
    for load in [0.9, 2.5] {
        let mut lab = Lab::new(6.0, 12.0, laws(G, 0.0, 0.0));
        let size = load * G / (PI * PI);
        let motion = Motion { shake: xy(0.0, size), period: 2.0, ..default() };
        lab.world().spawn((line(xy(1.0, 4.0), xy(5.0, 4.0), 0.0), motion));
        lab.add(xy(3.0, 4.25), xy(0.0, size * PI), 0.25, 1.0);
        let energy = lab.energy();
        lab.run(0.8);
        let leaves = if load > 1.0 { (1.0 / load).asin() / PI } else { 0.8 };
        let flown = 0.8 - leaves;
        let rise = size * ((PI * leaves).sin() + PI * (PI * leaves).cos() * flown) - G * flown * flown / 2.0;
        assert_near(lab.ball(0).position.y, 4.25 + rise, 1e-4);
        assert_near(lab.work, lab.energy() - energy, 1e-3);
    }
}

#[test]
fn a_plate_that_stops_dead_bounces_the_ball_that_it_was_lowering() {
    for until in [0.5, 0.5071] {
        let mut lab = Lab::new(6.0, 12.0, laws(G, 0.5, 0.0));
        let motion = Motion { velocity: xy(0.0, -2.0), until: Some(until), ..default() };
        lab.world().spawn((line(xy(1.0, 4.0), xy(5.0, 4.0), 0.8), motion));
        lab.add(xy(3.0, 4.25), xy(0.0, -2.0), 0.25, 1.0);
        lab.run(0.6);
        assert_near(lab.ball(0).velocity.y, 1.6 - G * (0.6 - until), 0.02);
    }
}

#[test]
fn a_belt_or_a_sliding_plate_takes_a_disc_to_a_third_of_its_speed() {
    for is_belt in [true, false] {
        let mut lab = Lab::new(30.0, 4.0, laws(G, 0.0, 0.0));
        let mut plate = lab.world().spawn((line(xy(-20.0, 1.0), xy(19.0, 1.0), 0.0), Friction(0.4)));
        match is_belt {
            true => plate.insert(Belt(3.0)),
            false => plate.insert(Motion { velocity: xy(3.0, 0.0), ..default() }),
        };
        lab.add(xy(2.0, 1.25), DVec2::ZERO, 0.25, 1.0);
        lab.run(3.0);
        assert_near(lab.ball(0).velocity.x, 1.0, 1e-5);
        assert_near(lab.ball(0).spin, 8.0, 1e-4);
        assert_near(lab.work, 3.0, 0.01);
    }
}

#[test]
fn an_obstacle_follows_its_formula_and_a_change_of_motion_never_makes_it_jump() {
    let mut lab = Lab::new(10.0, 10.0, laws(G, 0.5, 0.0));
    let motion =
        Motion { velocity: xy(0.1, 0.2), spin: 0.7, shake: xy(1.0, -0.5), swing: 30.0, period: 1.7, ..default() };
    let bar = lab.world().spawn((Segment::new(xy(2.0, 3.0), xy(4.0, 3.0)), motion)).id();
    let tip = |lab: &Lab| lab.app.world().get::<Pose>(bar).unwrap().progress.placement.apply(xy(4.0, 3.0));
    lab.run(100.0);
    let wave = (TAU * 100.0 / 1.7).sin();
    let wanted =
        xy(3.0, 3.0) + DVec2::from_angle(70.0 + wave * PI / 6.0) + motion.velocity * 100.0 + motion.shake * wave;
    assert_near(tip(&lab).distance(wanted), 0.0, 1e-9);

    let changed = Motion { spin: -2.0, period: 0.9, shake: xy(0.0, 0.3), pivot: Some(xy(2.0, 3.0)), ..default() };
    lab.world().entity_mut(bar).insert(changed);
    lab.run(STEP);
    assert!(tip(&lab).distance(wanted) < 6.1 * STEP);
    let last = tip(&lab);
    lab.world().entity_mut(bar).remove::<Motion>();
    lab.run(1.0);
    assert_eq!(tip(&lab), last);
}

#[test]
fn a_slow_plough_wakes_a_sleeping_heap_and_leaves_no_ball_behind() {
    let mut lab = Lab::new(20.0, 10.0, Physics { rolling_resistance: 0.1, ..laws(G, 0.2, 0.5) });
    lab.add_block(60, 10, 1.0, xy(8.0, 0.0), &mut seeded_rng(1));
    lab.run(10.0);
    assert!(lab.report().asleep > 50);
    lab.world().spawn((Segment::new(xy(-0.5, -1.0), xy(-0.5, 11.0)), Motion { velocity: xy(1.0, 0.0), ..default() }));
    lab.run(14.0);
    assert!(lab.all().iter().all(|ball| ball.position.x > 13.5 + 0.9 * ball.radius));
    assert!(lab.overlap() < 0.1, "{}", lab.overlap());
}

#[test]
fn a_crushed_ball_stays_finite_and_in_the_room_and_is_whole_afterwards() {
    for (restitution, speed, count) in [(0.0, 0.5, 1), (1.0, 2.0, 1), (0.5, 50.0, 4), (0.9, 1.0, 12)] {
        let mut lab = Lab::new(4.0, 4.0, laws(G, restitution, 0.3));
        let motion = Motion { velocity: xy(0.0, -speed), ..default() };
        lab.world().spawn((line(xy(-1.0, 3.5), xy(5.0, 3.5), restitution), motion));
        lab.add_block(count, 4, 1.0, xy(0.5, 0.0), &mut seeded_rng(2));
        for _ in 0..(60.0 * (4.0 / speed + 1.0)) as u32 {
            lab.run(STEP);
            let room = *lab.world().resource::<Room>();
            assert!(lab.all().iter().all(|ball| room.contains(ball.position) && ball.velocity.length() < 1e5));
        }
        lab.run(2.0);
        assert!(lab.overlap() < 0.05, "{restitution}: {}", lab.overlap());
    }
}
