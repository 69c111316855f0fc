//! A few balls, against the textbook.

use crate::lab::*;
use bevy::math::DVec2;
use carom::*;

/// The height of the underside of a ball that is dropped on a level floor.
fn height_at(mut time: f64, mut height: f64, restitution: f64) -> f64 {
    let mut rising = 0.0;
    loop {
        let landing = (rising * rising + 2.0 * G * height).sqrt();
        let flight = (rising + landing) / G;
        if time <= flight {
            return height + rising * time - G * time * time / 2.0;
        }
        (time, height, rising) = (time - flight, 0.0, restitution * landing);
    }
}

/// Where two balls are at `until`, after their one frictionless impact in empty space.
fn collide(a: Ball, b: Ball, restitution: f64, until: f64) -> [DVec2; 2] {
    let (offset, relative, reach) = (b.position - a.position, b.velocity - a.velocity, a.radius + b.radius);
    let (along, speed2) = (offset.dot(relative), relative.length_squared());
    let when = (-along - (along * along - speed2 * (offset.length_squared() - reach * reach)).sqrt()) / speed2;
    let normal = (offset + relative * when) / reach;
    let impulse = normal * -(1.0 + restitution) * relative.dot(normal) / (1.0 / a.mass + 1.0 / b.mass);
    [(a, -1.0), (b, 1.0)]
        .map(|(ball, sign)| ball.position + ball.velocity * until + impulse * sign / ball.mass * (until - when))
}

#[test]
fn a_dropped_ball_follows_its_parabolas_and_then_rests() {
    let mut lab = Lab::new(4.0, 4.0, laws(G, 0.75, 0.0));
    lab.add(xy(2.0, 1.75), DVec2::ZERO, 0.25, 1.0);
    for tenth in 1..=37 {
        lab.run(0.1);
        assert_near(lab.ball(0).position.y - 0.25, height_at(f64::from(tenth) / 10.0, 1.5, 0.75), 1e-9);
    }
    lab.run(2.0);
    assert_near(lab.ball(0).position.y, 0.25, 1e-6);
    assert_near(lab.top_speed(), 0.0, 1e-5);
    let ball = lab.balls[0];
    assert_near(lab.world().get::<Load>(ball).unwrap().0.into(), G, 1e-2);
}

#[test]
fn an_elastic_ball_is_on_time_after_ten_minutes() {
    let mut lab = Lab::new(4.0, 40.0, laws(G, 1.0, 0.0));
    lab.add(xy(2.0, 2.75), DVec2::ZERO, 0.25, 1.0);
    lab.run(600.0);
    assert_near(lab.ball(0).position.y - 0.25, height_at(600.0, 2.5, 1.0), 1e-8);
}

#[test]
fn floor_walls_and_ceiling_each_use_their_own_restitution() {
    let mut lab = Lab::new(6.0, 8.0, Physics { floor_restitution: 0.95, wall_restitution: 0.8, ..laws(G, 0.0, 0.0) });
    lab.add(xy(3.0, 4.0), xy(5.0, 12.0), 0.25, 1.0);
    let impacts = lab.run(5.0);
    for (kind, restitution) in [(SurfaceKind::Floor, 0.95), (SurfaceKind::Wall, 0.8), (SurfaceKind::Ceiling, 0.8)] {
        let impact = impacts.iter().find(|impact| impact.other == Struck::Surface(kind, None)).unwrap();
        assert_near(impact.speed_after / impact.speed_before, restitution, 1e-15);
    }
    assert_near(impacts[0].time, (12.0 - (144.0 - 2.0 * G * 3.75).sqrt()) / G, 1e-14);
}

#[test]
fn two_balls_meet_at_any_angle_and_speed() {
    for (speed, offset, restitution, seconds) in [
        (3.0, 0.0, 1.0, 1.0),
        (3.0, 0.4, 1.0, 1.0),
        (3.0, 0.2, 0.5, 1.0),
        (3.0, 0.0, 0.0, 1.0),
        (0.02, 0.1, 0.9, 60.0),
        (300.0, 0.1, 1.0, 0.1),
    ] {
        let mut lab = Lab::new(200.0, 200.0, laws(0.0, restitution, 0.0));
        lab.add(xy(100.0, 100.0), xy(speed, 0.0), 0.2, 1.5);
        lab.add(xy(101.0, 100.0 + offset), DVec2::ZERO, 0.3, 4.0);
        let wanted = collide(lab.ball(0), lab.ball(1), restitution, seconds);
        lab.run(seconds);
        (0..2).for_each(|ball| assert_near(lab.ball(ball).position.distance(wanted[ball]), 0.0, 1e-9));
    }
}

#[test]
fn a_rough_glancing_impact_keeps_momentum_and_angular_momentum() {
    let mut lab = Lab::new(20.0, 20.0, laws(0.0, 0.7, 0.4));
    lab.add(xy(9.0, 10.0), xy(3.0, 0.0), 0.2, 1.5);
    lab.add(xy(10.0, 10.3), DVec2::ZERO, 0.3, 4.0);
    let momenta = |lab: &Lab| {
        let of = |b: &Ball| {
            (b.velocity * b.mass)
                .extend(b.mass * (b.position.perp_dot(b.velocity) + b.spin * b.radius * b.radius / 2.0))
        };
        lab.all().iter().map(of).sum::<bevy::math::DVec3>()
    };
    let before = momenta(&lab);
    lab.run(1.0);
    assert!(lab.ball(0).spin.abs() > 1.0);
    assert_near(momenta(&lab).distance(before), 0.0, 1e-11);
}

#[test]
fn swap_trades_velocities_and_off_lets_balls_through() {
    for (ball_collisions, wanted) in [(BallCollisions::Swap, [-1.0, 2.0]), (BallCollisions::Off, [2.0, -1.0])] {
        let mut lab = Lab::new(20.0, 4.0, Physics { ball_collisions, ..laws(0.0, 0.5, 0.0) });
        lab.add(xy(9.0, 2.0), xy(2.0, 0.0), 0.2, 1.0);
        lab.add(xy(10.0, 2.1), xy(-1.0, 0.0), 0.3, 9.0);
        lab.run(1.0);
        assert_eq!([lab.ball(0).velocity, lab.ball(1).velocity], wanted.map(|vx| xy(vx, 0.0)));
    }
}

#[test]
fn as_many_balls_leave_a_cradle_as_strike_it() {
    for (gravity, y, striking) in [(0.0, 2.0, 2), (G, 0.25, 2), (G, 0.25, 4)] {
        let mut lab = Lab::new(30.0, 4.0, laws(gravity, 1.0, 0.0));
        for ball in 0..7 {
            let (start, speed) = if ball < striking { (8.0, 2.0) } else { (9.0, 0.0) };
            lab.add(xy(start + 0.5 * ball as f64, y), xy(speed, 0.0), 0.25, 1.0);
        }
        lab.run(2.0);
        (0..7)
            .for_each(|ball| assert_near(lab.ball(ball).velocity.x, if ball < 7 - striking { 0.0 } else { 2.0 }, 1e-6));
    }
}

#[test]
fn a_light_ball_dropped_on_a_heavy_one_leaves_at_three_times_the_speed() {
    let mut lab = Lab::new(4.0, 40.0, laws(G, 1.0, 0.0));
    lab.add(xy(2.0, 1.5), DVec2::ZERO, 0.5, 1e6);
    lab.add(xy(2.0, 2.1), DVec2::ZERO, 0.1, 1.0);
    lab.run(0.5);
    let landing = (2.0 * G).sqrt();
    assert_near(lab.ball(1).velocity.y, 3.0 * landing - (0.5 * G - landing), 1e-4);
}

#[test]
fn impacts_between_a_light_and_a_heavy_ball_count_out_pi() {
    for (mass, digits) in [(1e2, 31), (1e4, 314), (1e6, 3141), (1e10, 314_159)] {
        let mut lab = Lab::new(1e3, 4.0, laws(0.0, 1.0, 0.0));
        lab.add(xy(0.75, 2.0), DVec2::ZERO, 0.25, 1.0);
        lab.add(xy(2.0, 2.0), xy(-1.0, 0.0), 0.25, mass);
        assert_eq!(lab.run(60.0).len(), digits);
    }
}

#[test]
fn a_bullet_stays_on_its_side_of_a_line() {
    let mut lab = Lab::new(10.0, 4.0, laws(0.0, 1.0, 0.0));
    lab.world().spawn(Segment { from: xy(5.0, 0.0), to: xy(5.0, 4.0), restitution: 1.0 });
    lab.add(xy(1.0, 2.0), xy(313.0, 0.0), 0.02, 1.0);
    lab.run(1.0);
    let folded: f64 = (0.98 + 313.0) % (2.0 * 4.96);
    assert_near(lab.ball(0).position.x, 0.02 + folded.min(2.0 * 4.96 - folded), 1e-9);
}

#[test]
fn treads_risers_and_corners_push_along_their_own_normals() {
    let fly = |position, velocity, gravity, seconds| {
        let mut lab = Lab::new(12.0, 8.0, laws(gravity, 0.1, 0.0));
        lab.world().spawn(Stairs {
            top_left: xy(0.0, 4.0),
            steps: 8,
            step_width: 1.0,
            step_height: 0.5,
            restitution: 0.7,
        });
        lab.add(position, velocity, 0.1, 1.0);
        let start = lab.ball(0);
        lab.run(seconds);
        (start, lab.ball(0).position)
    };
    assert_near(fly(xy(2.3, 3.9), xy(0.2, 0.0), G, 1.0).1.distance(xy(2.5, 3.1 + height_at(1.0, 0.8, 0.7))), 0.0, 1e-9);
    assert_near(fly(xy(3.9, 2.75), xy(-1.8, 0.0), 0.0, 1.0).1.distance(xy(3.8, 2.75)), 0.0, 1e-9);
    let (start, end) = fly(xy(3.07, 4.0), xy(0.0, -2.0), 0.0, 0.6);
    let corner =
        Ball { position: xy(3.0, 3.0), velocity: DVec2::ZERO, spin: 0.0, radius: 0.0, mass: 1e30, inertia: 0.5 };
    assert_near(end.distance(collide(start, corner, 0.7, 0.6)[0]), 0.0, 1e-9);
}

#[test]
fn a_falling_ball_meets_a_peg_at_the_exact_time() {
    let mut lab = Lab::new(12.0, 8.0, laws(G, 1.0, 0.0));
    let peg = lab.world().spawn(Peg { position: xy(6.0, 3.0), radius: 0.4, restitution: 0.5 }).id();
    lab.add(xy(6.3, 5.4), DVec2::ZERO, 0.1, 1.0);
    let impact = lab.run(0.7)[0];
    assert_eq!(impact.other, Struck::Surface(SurfaceKind::Peg, Some(peg)));
    assert_near(impact.time, (4.0 / G).sqrt(), 1e-12);
    assert_near(impact.speed_after, 0.5 * 0.8 * (4.0 * G).sqrt(), 1e-10);
}

#[test]
fn a_sliding_disc_rolls_at_two_thirds_of_its_speed_across_seams() {
    let mut lab = Lab::new(20.0, 4.0, laws(G, 0.5, 0.3));
    lab.world().spawn_batch((0..20).map(|x| Segment::new(xy(x.into(), 1.0), xy(f64::from(x) + 1.0, 1.0))));
    lab.add(xy(0.5, 1.25), xy(3.0, 0.0), 0.25, 1.0);
    for _ in 0..100 {
        lab.run(0.05);
        assert_near(lab.ball(0).position.y, 1.25, 1e-5);
    }
    assert_near(lab.ball(0).velocity.x, 2.0, 1e-3);
    assert_near(lab.ball(0).spin, -8.0, 4e-3);
}

#[test]
fn a_disc_rolls_under_slanted_gravity_as_its_losses_allow() {
    // With a torque of c N r against it, a disc gains 2/3 (g sin - c g cos), or stays put.
    for (rolling_resistance, wanted) in [(0.0, 2.0 / 3.0), (0.05, 2.0 / 3.0 * (1.0 - 0.05 * 9.0)), (0.2, 0.0)] {
        let mut lab = Lab::new(20.0, 4.0, Physics { gravity: xy(1.0, -9.0), rolling_resistance, ..laws(G, 0.5, 0.5) });
        lab.add(xy(1.0, 0.25), DVec2::ZERO, 0.25, 1.0);
        lab.run(3.0);
        assert_near(lab.ball(0).velocity.x / 3.0, wanted, 1e-4);
    }
}

#[test]
fn a_throw_through_any_drag_follows_its_exponentials_and_lands_on_time() {
    for drag in [1e-9, 0.1, 2.0, 30.0, 100.0] {
        let mut lab = Lab::new(40.0, 100.0, Physics { air_drag: drag, ..laws(G, 0.5, 0.0) });
        lab.add(xy(2.0, 0.6), xy(5.0, 3.0), 0.25, 1.0);
        let impact = lab.run(5.0)[0];
        // Simpson's rule on the velocity loses no digits to a weak drag, as the closed form would.
        let velocity = |t: f64| xy(5.0, 3.0) * (-drag * t).exp() + xy(0.0, G) * (-drag * t).exp_m1() / drag;
        let part = impact.time / 100_000.0;
        let simpson = |t: f64| (velocity(t) + velocity(t + part / 2.0) * 4.0 + velocity(t + part)) * part / 6.0;
        let centre = xy(2.0, 0.6) + (0..100_000).map(|i| simpson(f64::from(i) * part)).sum::<DVec2>();
        assert_near(centre.distance(impact.point + xy(0.0, 0.25)), 0.0, 1e-9);
        assert_near(impact.speed_before, -velocity(impact.time).y, 1e-9);
    }
}

#[test]
fn a_ball_slides_down_a_slope_through_strong_drag_at_the_terminal_speed() {
    let mut lab = Lab::new(40.0, 4.0, Physics { gravity: xy(3.0, -9.0), air_drag: 50.0, ..laws(G, 0.5, 0.0) });
    lab.add(xy(2.0, 0.25), DVec2::ZERO, 0.25, 1.0);
    lab.run(2.0);
    assert_near(lab.ball(0).velocity.distance(xy(0.06, 0.0)), 0.0, 1e-8);
    assert_near(lab.ball(0).position.distance(xy(2.0 + 0.06 * (2.0 - 1.0 / 50.0), 0.25)), 0.0, 1e-8);
}

#[test]
fn a_rolling_disc_gains_two_thirds_of_the_pull_however_fast_it_goes() {
    for speed in [0.0, 10.0, 3000.0] {
        let mut lab = Lab::new(1e4, 5.0, Physics { gravity: xy(0.3, -G), ..laws(G, 0.0, 1.0) });
        let ball = lab.add(xy(1.0, 0.5), xy(speed, 0.0), 0.5, 1.0);
        lab.world().entity_mut(ball).insert(Spin(-speed / 0.5));
        lab.run(2.0);
        assert_near(lab.ball(0).velocity.x - speed, 2.0 / 3.0 * 0.3 * 2.0, 2e-4);
    }
}
