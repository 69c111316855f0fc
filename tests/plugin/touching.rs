//! A few balls that touch each other, or two things at once, against the textbook.

use crate::lab::*;
use bevy::math::DVec2;
use carom::*;
use std::f64::consts::PI;

fn spawn_pieces(lab: &mut Lab, points: &[DVec2], restitution: f64) {
    let pieces: Vec<_> = points.windows(2).map(|ends| Segment { from: ends[0], to: ends[1], restitution }).collect();
    lab.world().spawn_batch(pieces);
}

/// The speeds of equal balls in a line after all their impacts, taken one by one. The first is a wall.
fn one_by_one(mut speeds: Vec<f64>, restitution: f64) -> Vec<f64> {
    while let Some(i) = (0..speeds.len() - 1).rfind(|&i| speeds[i + 1] < speeds[i] - 1e-9) {
        let push = (1.0 + restitution) * (speeds[i] - speeds[i + 1]) / if i == 0 { 1.0 } else { 2.0 };
        speeds[i] -= if i == 0 { 0.0 } else { push };
        speeds[i + 1] += push;
    }
    speeds
}

#[test]
fn a_stack_bounces_off_a_wall_at_any_speed_and_the_log_says_so() {
    for (height, speed) in [(2, 5.0), (5, 5.0), (5, 0.2), (14, 5.0)] {
        let mut lab = Lab::new(12.0, 8.0, Physics::default());
        for level in 0..height {
            lab.add(xy(0.25 + 0.2 * speed, 0.25 + 0.5 * level as f64), xy(-speed, 0.0), 0.25, 1.0);
        }
        let impacts = lab.run(0.5);
        lab.all().iter().for_each(|ball| assert_near(ball.velocity.x / speed, 0.8, 1e-6));
        assert_eq!(impacts.iter().filter(|hit| hit.other == Struck::Surface(SurfaceKind::Wall, None)).count(), height);
    }
}

#[test]
fn a_ball_rebounds_from_a_stack_as_from_balls_a_hair_apart_whether_or_not_it_sleeps() {
    for (height, restitution, fall) in [(2, 0.9, 3.0), (2, 0.999, 3.0), (4, 0.97, 1.0), (2, 0.95, 20.0)] {
        let mut lab = Lab::new(6.0, 30.0, laws(G, restitution, 0.0));
        (0..height).for_each(|level| _ = lab.add(xy(3.0, 0.25 + 0.5 * level as f64), DVec2::ZERO, 0.25, 1.0));
        let top = 0.25 + 0.5 * height as f64;
        lab.add(xy(3.0, top + fall), DVec2::ZERO, 0.25, 1.0);
        lab.run((2.0 * fall / G).sqrt() + 0.1);
        let speeds = one_by_one([vec![0.0; height + 1], vec![-1.0]].concat(), restitution);
        let ball = lab.ball(height);
        let apex = ball.position.y - top + ball.velocity.y.powi(2) / (2.0 * G);
        assert_near(apex / (fall * speeds[height + 1].powi(2)), 1.0, 2e-3);
    }
}

#[test]
fn slow_balls_on_a_floor_collide_as_they_do_in_space() {
    let mut lab = Lab::new(12.0, 8.0, laws(G, 0.5, 0.0));
    lab.add(xy(5.0, 0.25), xy(0.01, 0.0), 0.25, 1.0);
    lab.add(xy(5.52, 0.25), DVec2::ZERO, 0.25, 1.0);
    lab.run(3.0);
    assert_near(lab.ball(0).velocity.x, 0.0025, 1e-7);
    assert_near(lab.ball(1).velocity.x, 0.0075, 1e-7);
}

#[test]
fn a_ball_that_strikes_two_at_once_drives_them_off_alike() {
    for restitution in [1.0, 0.5, 0.0] {
        let mut lab = Lab::new(12.0, 8.0, laws(0.0, restitution, 0.0));
        lab.add(xy(4.0, 4.0), xy(1.5, 0.0), 0.25, 1.0);
        lab.add(xy(5.0, 4.25), DVec2::ZERO, 0.25, 1.0);
        lab.add(xy(5.0, 3.75), DVec2::ZERO, 0.25, 1.0);
        lab.run(1.0);
        // Each impulse lies at 30° to the stroke, and slows the striker along both normals.
        let cosine = 0.75_f64.sqrt();
        let impulse = (1.0 + restitution) * 1.5 * cosine / 2.5;
        assert_near(lab.ball(0).velocity.distance(xy(1.5 - 2.0 * impulse * cosine, 0.0)), 0.0, 1e-6);
        assert_near(lab.ball(1).velocity.distance(xy(cosine, 0.5) * impulse), 0.0, 1e-6);
        assert_near(lab.ball(2).velocity.distance(xy(cosine, -0.5) * impulse), 0.0, 1e-6);
    }
}

#[test]
fn a_straight_break_of_a_rack_is_symmetric_and_keeps_its_energy() {
    let mut lab = Lab::new(40.0, 16.0, laws(0.0, 1.0, 0.0));
    lab.add(xy(18.0, 8.0), xy(5.0, 0.0), 0.25, 1.0);
    for row in 0..5 {
        for place in 0..=row {
            let offset = xy(f64::from(row) * 0.75_f64.sqrt(), f64::from(place) - f64::from(row) / 2.0) * 0.5;
            lab.add(xy(20.0, 8.0) + offset, DVec2::ZERO, 0.25, 1.0);
        }
    }
    lab.run(1.0);
    assert_near(lab.energy(), 12.5, 1e-9);
    for ball in lab.all() {
        let mirrored = xy(ball.position.x, 16.0 - ball.position.y);
        assert!(lab.all().iter().any(|other| other.position.distance(mirrored) < 1e-9));
    }
}

#[test]
fn a_ball_in_a_corner_takes_each_side_s_restitution_and_never_gains_energy_in_a_groove() {
    let mut lab = Lab::new(12.0, 8.0, Physics { floor_restitution: 0.9, ..laws(0.0, 0.4, 0.0) });
    lab.add(xy(1.25, 1.25), xy(-2.0, -2.0), 0.25, 1.0);
    lab.run(1.0);
    assert_near(lab.ball(0).velocity.distance(xy(0.8, 1.8)), 0.0, 1e-12);

    for other_side in [1.0, 0.0] {
        let mut lab = Lab::new(12.0, 8.0, laws(0.0, 1.0, 0.0));
        spawn_pieces(&mut lab, &[xy(5.5, 5.0), xy(6.0, 1.0)], 1.0);
        spawn_pieces(&mut lab, &[xy(6.0, 1.0), xy(6.5, 5.0)], other_side);
        lab.add(xy(6.0, 5.0), xy(0.0, -3.0), 0.25, 1.0);
        lab.run(1.0);
        assert!(lab.energy() < 4.5 + 1e-9);
        assert!(other_side == 0.0 || lab.ball(0).velocity.distance(xy(0.0, 3.0)) < 1e-9);
    }
}

#[test]
fn the_order_of_the_obstacles_and_of_their_ends_changes_nothing() {
    let [forwards, backwards] = [false, true].map(|reversed| {
        let mut lab = Lab::lattice(36, 6, 0.8, 3.0, laws(G, 0.6, 0.2));
        lab.world().resource_mut::<Room>().width = 9.0;
        let mut points = [xy(5.0, 0.0), xy(6.0, 0.3), xy(7.0, 0.1), xy(8.0, 0.1), xy(9.0, 0.1)];
        if reversed {
            points.reverse();
        }
        spawn_pieces(&mut lab, &points, 0.5);
        lab.run(4.0);
        lab.all()
    });
    assert_eq!(forwards, backwards);
}

#[test]
fn a_dead_ball_stays_in_a_wedge() {
    for (angle, speed) in [(0.02, 3.0), (0.05, 2.0), (0.2, 4.0), (0.6, 30.0)] {
        let mut lab = Lab::new(12.0, 8.0, laws(G, 0.0, 0.0));
        spawn_pieces(&mut lab, &[xy(11.0, 0.0), xy(0.0, 11.0 * f64::tan(angle))], 0.0);
        lab.add(xy(10.5 - 0.1 / f64::tan(angle / 2.0), 0.1), xy(speed, 0.0), 0.1, 1.0);
        lab.run(2.0);
        assert_near(lab.top_speed() / speed, 0.0, 3e-3);
    }
}

#[test]
fn a_straight_line_is_the_same_however_it_is_cut() {
    let roll = |pieces: u32, slope: f64| {
        let mut lab = Lab::new(12.0, 8.0, Physics { rolling_resistance: 0.05, ..laws(G, 0.5, 1.0) });
        let along = xy(1.0, slope).normalize();
        let points: Vec<_> =
            (0..=pieces).map(|i| xy(1.0, 2.0) + along * 10.0 * f64::from(i) / f64::from(pieces)).collect();
        spawn_pieces(&mut lab, &points, 0.5);
        let ball = lab.add(xy(1.0, 2.0) + along + along.perp() * 0.25, along * 2.0, 0.25, 1.0);
        lab.world().entity_mut(ball).insert(Spin(-8.0));
        let start = lab.ball(0).position;
        assert_eq!(lab.run(8.0), []);
        lab.ball(0).position.distance(start)
    };
    for (pieces, slope) in [(1, 0.0), (2000, 0.0), (777, 0.02)] {
        // A disc stops when its energy, 3/4 m v², has gone into climbing and rolling resistance.
        assert_near(roll(pieces, slope) * G * (0.05 + slope) / f64::hypot(1.0, slope), 3.0, 1e-4);
    }
}

#[test]
fn a_ball_dropped_beside_a_joint_stays_there_and_hits_the_piece_that_is_under_it() {
    let mut lab = Lab::new(12.0, 8.0, laws(G, 0.5, 0.0));
    spawn_pieces(&mut lab, &[xy(1.0, 2.0), xy(6.0, 2.0)], 0.3);
    let under = lab.world().spawn(Segment { from: xy(6.0, 2.0), to: xy(11.0, 2.0), restitution: 0.8 }).id();
    lab.add(xy(6.0001, 4.0), DVec2::ZERO, 0.25, 1.0);
    let first = lab.run(20.0)[0];
    assert_eq!(first.other, Struck::Surface(SurfaceKind::Segment, Some(under)));
    assert_near(first.speed_after / first.speed_before, 0.8, 1e-15);
    assert_eq!(lab.ball(0).position.x, 6.0001);
}

#[test]
fn a_ball_in_a_bowl_of_segments_never_gains_energy() {
    for (count, restitution) in [(24, 0.5), (330, 0.5), (330, 0.0), (3000, 0.9)] {
        let mut lab = Lab::new(12.0, 8.0, laws(G, 0.5, 0.0));
        let at = |part: f64, radius: f64| xy(6.0, 4.0) - DVec2::from_angle(PI * part / f64::from(count)) * radius;
        spawn_pieces(&mut lab, &(0..=count).map(|i| at(i.into(), 3.0)).collect::<Vec<_>>(), restitution);
        lab.add(at(f64::from(count / 6) + 0.5, 3.0 * (PI / f64::from(2 * count)).cos() - 0.1), DVec2::ZERO, 0.1, 1.0);
        let mut lowest = lab.energy();
        for _ in 0..40 {
            lab.run(0.25);
            assert!(lab.energy() < lowest + G * 1e-4, "{count} pieces: {} J after {lowest}", lab.energy());
            lowest = lowest.min(lab.energy());
        }
    }
}

#[test]
fn a_ball_that_slowly_pushes_two_heavy_ones_apart_is_not_put_to_sleep() {
    let mut lab = Lab::new(250.0, 2.0, laws(G, 0.5, 0.0));
    lab.add(xy(5.0, 0.25 + 3_f64.sqrt() / 4.0), DVec2::ZERO, 0.25, 1.0);
    lab.add(xy(4.75, 0.25), DVec2::ZERO, 0.25, 1000.0);
    lab.add(xy(5.25, 0.25), DVec2::ZERO, 0.25, 1000.0);
    (0..200).for_each(|i| _ = lab.add(xy(20.0 + f64::from(i), 0.25), DVec2::ZERO, 0.25, 1.0));
    lab.run(20.0);
    assert_near(lab.ball(0).position.y, 0.25, 1e-6);
    assert!(lab.report().asleep >= 200);
}

#[test]
fn a_heavy_ball_that_pinches_a_light_one_rolls_on_it_and_throws_nothing_back() {
    let rough = Physics {
        gravity: DVec2::ZERO,
        friction: 1.0,
        floor_restitution: 0.0,
        ball_restitution: 0.0,
        ..Physics::default()
    };
    for (heavy, angle) in [(1.0, 0.3_f64), (1e3, 0.3), (1e3, 1.0), (1e9, 0.6)] {
        let mut lab = Lab::new(20.0, 10.0, rough);
        let (normal, falling) = (xy(angle.sin(), angle.cos()), xy(0.0, -2.0));
        lab.add(xy(10.0, 0.2), DVec2::ZERO, 0.2, 1.0);
        lab.add(xy(10.0, 0.2) + normal * 0.5 - falling * (0.999 * STEP), falling, 0.3, heavy);
        lab.run(STEP);

        // With no slip, two rim speeds give all the motion. The impact keeps the momentum along each.
        let (by_light, by_heavy) = (xy(1.0 + normal.y, -normal.x), normal.perp());
        let mixed = by_light.dot(by_heavy);
        let inertia = bevy::math::DMat2::from_cols(xy(by_light.length_squared() + 1.5 / heavy, mixed), xy(mixed, 1.5));
        let rims = inertia.inverse() * xy(by_light.dot(falling), by_heavy.dot(falling));
        let expected = [xy(rims.x, 0.0), by_light * rims.x + by_heavy * rims.y];
        for (ball, expected) in lab.all().iter().zip(expected) {
            assert!(ball.velocity.distance(expected) < 0.01, "{heavy} kg at {angle} rad: {ball:?}, not {expected}");
        }
        let energy = lab.energy();
        lab.run(0.2);
        assert!(lab.energy() <= energy * (1.0 + 1e-6), "{heavy} kg at {angle} rad");
    }
}
