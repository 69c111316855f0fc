//! Rods, strings and springs, against equations of motion and conservation laws.

use crate::lab::*;
use bevy::math::DVec2;
use bevy::prelude::*;
use carom::*;

const PIVOT: DVec2 = DVec2::new(5.0, 5.0);

/// The largest change in energy over a run, J.
fn energy_error(lab: &mut Lab, seconds: u32) -> f64 {
    let start = lab.energy();
    let errors = (0..4 * seconds).map(|_| {
        lab.run(0.25);
        (lab.energy() - start).abs()
    });
    errors.fold(0.0, f64::max)
}

/// A chain of `count` balls that lies to the right of `anchor`, `pitch` apart.
fn add_chain(lab: &mut Lab, anchor: DVec2, count: u32, pitch: f64, link: fn(Entity, LinkEnd) -> Link) -> Entity {
    let mut last = LinkEnd::Point(anchor);
    for index in 1..=count {
        let ball = lab.add(anchor + xy(pitch * f64::from(index), 0.0), DVec2::ZERO, 0.4 * pitch, 1.0);
        lab.world().spawn(link(ball, last));
        last = ball.into();
    }
    lab.balls[lab.balls.len() - 1]
}

#[test]
fn a_wide_pendulum_keeps_its_time_its_energy_and_the_textbook_tension() {
    let mut lab = Lab::new(10.0, 10.0, laws(G, 1.0, 0.0));
    let bob = lab.add(PIVOT + swung(2.0, 2.0, G, 0.0), DVec2::ZERO, 0.1, 3.0);
    let rod = lab.world().spawn(Link::rod(bob, PIVOT)).id();
    lab.run(10.0);
    let arm = lab.ball(0).position - PIVOT;
    assert_near(arm.distance(swung(2.0, 2.0, G, 10.0)), 0.0, 2e-4);
    assert_near(arm.length(), 2.0, 1e-7);
    assert_near(lab.world().get::<Tension>(rod).unwrap().0, 3.0 * G * (-1.5 * arm.y - 2.0 * 2_f64.cos()), 0.2);
    assert!(energy_error(&mut lab, 120) < 1e-3);
}

#[test]
fn a_string_only_pulls_and_does_not_bounce() {
    let mut lab = Lab::new(10.0, 10.0, laws(G, 1.0, 0.0));
    let bob = lab.add(PIVOT + xy(0.0, 1.0), DVec2::ZERO, 0.1, 1.0);
    lab.world().spawn(Link { length: Some(2.0), ..Link::string(bob, PIVOT) });
    lab.run(0.7);
    assert_near(lab.ball(0).position.y, 6.0 - G * 0.49 / 2.0, 1e-12);
    lab.run(0.1);
    assert_near(lab.ball(0).position.y, 3.0, 1e-6);
    assert_near(lab.top_speed(), 0.0, 1e-4);
}

#[test]
fn a_damped_spring_between_two_balls_is_the_harmonic_oscillator_however_stiff() {
    for (stiffness, damping) in [(30.0, 0.0), (30.0, 0.5), (3e4, 1.0)] {
        let mut lab = Lab::new(10.0, 10.0, laws(0.0, 1.0, 0.0));
        let [a, b] = [(4.0, 1.0), (6.0, 3.0)].map(|(x, mass)| lab.add(xy(x, 5.0), DVec2::ZERO, 0.1, mass));
        let kind = LinkKind::Spring { stiffness, damping };
        lab.world().spawn(Link { kind, from: a, to: b.into(), length: Some(1.5) });
        lab.run(3.0);
        let decay = damping / 1.5;
        let rate = (stiffness / 0.75 - decay * decay).sqrt();
        let swing = (-3.0 * decay).exp() * ((3.0 * rate).cos() + decay / rate * (3.0 * rate).sin());
        assert_near(lab.ball(1).position.x - lab.ball(0).position.x, 1.5 + 0.5 * swing, 3e-4);
        assert_near(lab.ball(0).position.x + 3.0 * lab.ball(1).position.x, 22.0, 1e-9);
    }
}

#[test]
fn the_stiffest_spring_on_the_lightest_ball_just_holds_it() {
    let mut lab = Lab::new(10.0, 10.0, laws(G, 1.0, 0.0));
    let bob = lab.add(PIVOT - xy(0.0, 1.0), DVec2::ZERO, 0.1, 1e-12);
    lab.world().spawn(Link { kind: LinkKind::Spring { stiffness: 1e12, damping: 1e9 }, ..Link::rod(bob, PIVOT) });
    lab.run(1.0);
    assert_near(lab.ball(0).position.y, 4.0, 1e-6);
}

#[test]
fn a_struck_rod_takes_its_share_and_the_impact_obeys_its_restitution() {
    for (restitution, friction) in [(1.0, 0.0), (0.5, 0.0), (0.5, 0.4)] {
        let mut lab = Lab::new(10.0, 10.0, laws(0.0, restitution, friction));
        let bob = lab.add(xy(5.0, 3.0), DVec2::ZERO, 0.25, 1.0);
        lab.add(xy(3.0, 3.3), xy(3.0, 0.0), 0.25, 2.0);
        lab.world().spawn(Link::rod(bob, PIVOT));
        let turning = |lab: &Lab| {
            let of =
                |b: &Ball| b.mass * ((b.position - PIVOT).perp_dot(b.velocity) + b.radius * b.radius * b.spin / 2.0);
            lab.all().iter().map(of).sum::<f64>()
        };
        let before = turning(&lab);
        let impacts = lab.run(0.7);
        assert_near(turning(&lab), before, 1e-9);
        // The normal is (0.8, −0.6), and the bob can only move along x.
        assert_near(impacts[0].impulse, (1.0 + restitution) * 2.4 / (0.5 + 0.64), 1e-8);
        assert!(lab.energy() <= 9.0 + 1e-7 && (restitution < 1.0 || lab.energy() > 9.0 - 1e-7));
    }
}

#[test]
fn a_hanging_cradle_leaves_its_middle_balls_still() {
    let mut lab = Lab::new(10.0, 10.0, laws(G, 1.0, 0.0));
    for index in 0..5 {
        let anchor = xy(4.0 + 0.5 * f64::from(index), 5.0);
        let ball = lab.add(anchor + swung(2.0, if index == 0 { -0.6 } else { 0.0 }, G, 0.0), DVec2::ZERO, 0.25, 1.0);
        lab.world().spawn(Link::string(ball, anchor));
    }
    assert!(energy_error(&mut lab, 60) < 1e-3);
    (1..4).for_each(|index| assert_near(lab.ball(index).position.x, 4.0 + 0.5 * index as f64, 1e-4));
}

#[test]
fn a_frame_that_lands_flat_bounces_whole_and_without_turning() {
    let mut lab = Lab::new(10.0, 10.0, laws(G, 0.5, 0.3));
    let corners = [xy(4.0, 2.25), xy(6.0, 2.25), xy(5.0, 3.0)].map(|corner| lab.add(corner, DVec2::ZERO, 0.25, 1.0));
    lab.world().spawn_batch((0..3).map(move |side| Link::rod(corners[side], corners[(side + 1) % 3])));
    lab.run(0.7);
    let landing = (4.0 / G).sqrt();
    for ball in lab.all() {
        assert_near(ball.velocity.distance(xy(0.0, 0.5 * G * landing - G * (0.7 - landing))), 0.0, 1e-6);
    }
    lab.run(5.0);
    assert!(lab.top_speed() < 1e-4 && lab.overlap() < 1e-3);
}

#[test]
fn a_light_chain_holds_a_heavy_weight_and_a_straight_rope_carries_a_ball() {
    let mut lab = Lab::new(20.0, 20.0, laws(G, 0.3, 0.3));
    let end = add_chain(&mut lab, xy(10.0, 15.0), 20, 0.3, Link::rod);
    lab.world().entity_mut(end).insert(Mass(1000.0));
    let start = lab.energy();
    for _ in 0..20 {
        lab.run(0.25);
        assert!(lab.ball(19).position.distance(xy(10.0, 15.0)) < 6.002 && lab.energy() <= start);
    }

    let mut lab = Lab::new(20.0, 20.0, laws(G, 0.3, 0.3));
    let end = add_chain(&mut lab, xy(5.0, 10.0), 20, 0.4, Link::string);
    lab.world().spawn(Link::string(end, xy(13.4, 10.0)));
    lab.add(xy(9.2, 12.0), DVec2::ZERO, 0.6, 20.0);
    lab.run(8.0);
    assert!(lab.all().iter().all(|ball| ball.position.y > 9.9) && lab.top_speed() < 0.5);
}

#[test]
fn a_truss_too_wide_to_solve_directly_lands_and_keeps_its_shape() {
    let mut lab = Lab::new(20.0, 20.0, laws(G, 0.5, 0.4));
    for (row, column) in (0..12).flat_map(|row| (0..12).map(move |column| (row, column))) {
        let ball = lab.add(xy(5.0 + 0.5 * column as f64, 3.0 + 0.5 * row as f64), DVec2::ZERO, 0.15, 1.0);
        let earlier = [(column > 0, 1), (row > 0, 12), (row > 0 && column > 0, 13), (row > 0 && column < 11, 11)];
        for (_, back) in earlier.into_iter().filter(|(exists, _)| *exists) {
            let other = lab.balls[12 * row + column - back];
            lab.world().spawn(Link::rod(ball, other));
        }
    }
    lab.run(5.0);
    assert_near(lab.ball(0).position.distance(lab.ball(143).position), 5.5 * 2_f64.sqrt(), 0.01);
    assert!(lab.top_speed() < 0.01 && lab.overlap() < 0.05);
}

#[test]
fn a_link_of_the_wrong_length_is_reeled_in_and_one_whose_ball_is_gone_goes_too() {
    let mut lab = Lab::new(10.0, 10.0, laws(G, 0.0, 0.0));
    let ball = lab.add(xy(5.0, 0.25), DVec2::ZERO, 0.25, 1.0);
    lab.run_until_asleep(5);
    let rod = lab.world().spawn(Link { length: Some(1.0), ..Link::rod(ball, PIVOT) }).id();
    let invalid = lab.world().spawn(Link::spring(ball, PIVOT, f64::NAN)).id();
    lab.run(2.0);
    assert_near(lab.ball(0).position.y, 4.0, 1e-6);
    lab.retain(|_| false);
    lab.run(STEP);
    assert!([rod, invalid].into_iter().all(|link| lab.world().get_entity(link).is_err()));
}
