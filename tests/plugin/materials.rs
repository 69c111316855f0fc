//! Balls of their own restitution, friction and inertia, and quadratic drag.

use crate::lab::*;
use bevy::math::{DVec2, DVec4};
use bevy::prelude::*;
use carom::*;

#[test]
fn a_pair_takes_the_least_restitution_that_is_stated() {
    let ratio = |first: Option<f64>, second: Option<f64>| {
        let mut lab = Lab::new(10.0, 4.0, laws(0.0, 0.5, 0.0));
        for (own, x, speed) in [(first, 4.0, 2.0), (second, 5.0, 0.0)] {
            let ball = lab.add(xy(x, 2.0), xy(speed, 0.0), 0.25, 1.0);
            own.into_iter().for_each(|own| _ = lab.world().entity_mut(ball).insert(Restitution(own)));
        }
        lab.run(0.5);
        (lab.ball(1).velocity.x - lab.ball(0).velocity.x) / 2.0
    };
    for (first, second, wanted) in
        [(None, None, 0.5), (Some(0.9), None, 0.9), (Some(0.9), Some(0.7), 0.7), (None, Some(0.2), 0.2)]
    {
        assert_near(ratio(first, second), wanted, 1e-12);
    }
    let mut lab = Lab::new(10.0, 4.0, laws(G, 0.6, 0.0));
    lab.add_with(xy(1.0, 2.0), DVec2::ZERO, Restitution(1.0));
    lab.add_with(xy(2.0, 2.01), DVec2::ZERO, Restitution(0.3));
    for (impact, wanted) in lab.run(0.7).into_iter().zip([0.6, 0.3]) {
        assert_near(impact.speed_after / impact.speed_before, wanted, 1e-12);
    }
}

#[test]
fn a_ball_rolls_down_a_slope_as_its_inertia_says_and_a_puck_slides() {
    let mut lab = Lab::new(16.0, 8.0, Physics { ball_collisions: BallCollisions::Off, ..laws(G, 0.0, 0.0) });
    let down = DVec2::from_angle(-0.3);
    lab.world().spawn((Segment::new(xy(1.0, 7.0), xy(1.0, 7.0) + down * 15.0), Friction(1.0)));
    let start = xy(1.0, 7.0) + down + down.perp() * 0.25;
    for inertia in [0.4, 0.5, 1.0] {
        lab.add_with(start, DVec2::ZERO, Inertia(inertia));
    }
    lab.add_with(start, DVec2::ZERO, Friction(0.0));
    lab.run(2.0);
    for (ball, turning) in lab.all().into_iter().zip([0.4, 0.5, 1.0, 0.0]) {
        assert_near(ball.velocity.length(), 2.0 * G * 0.3_f64.sin() / (1.0 + turning), 1e-5);
    }
}

#[test]
fn a_rough_impact_leaves_a_hoop_and_a_sphere_rolling_with_their_angular_momentum() {
    for inertia in [0.4, 1.0] {
        let mut lab = Lab::new(10.0, 4.0, laws(0.0, 1.0, 0.0));
        lab.add_with(xy(2.0, 1.0), xy(2.0, -3.0), (Inertia(inertia), Friction(5.0)));
        lab.run(0.5);
        assert_near(lab.ball(0).velocity.x, 2.0 / (1.0 + inertia), 1e-12);
        assert_near(lab.ball(0).spin * 0.25, -lab.ball(0).velocity.x, 1e-12);
    }
}

#[test]
fn taking_a_sleeping_balls_friction_away_wakes_it() {
    let mut lab = Lab::new(16.0, 8.0, Physics { rolling_resistance: 0.5, ..laws(G, 0.0, 1.0) });
    let down = DVec2::from_angle(-0.1);
    lab.world().spawn(Segment::new(xy(1.0, 7.0), xy(1.0, 7.0) + down * 15.0));
    let ball = lab.add(xy(1.0, 7.0) + down + down.perp() * 0.25, DVec2::ZERO, 0.25, 1.0);
    lab.run_until_asleep(5);
    lab.world().entity_mut(ball).insert(Friction(0.0));
    lab.run(1.0);
    assert_near(lab.ball(0).velocity.length(), G * 0.1_f64.sin(), 1e-3);
}

#[test]
fn an_invalid_material_sets_its_ball_aside() {
    let mut lab = Lab::new(10.0, 4.0, laws(G, 1.0, 0.0));
    lab.add_with(xy(2.0, 2.0), DVec2::ZERO, Inertia(0.0));
    lab.run(0.2);
    let reports: Vec<_> = lab.world().resource_mut::<Messages<BallSetAside>>().drain().collect();
    assert_eq!((reports.len(), &*reports[0].reason.key, lab.ball(0).position), (1, "inertia", xy(2.0, 2.0)));
}

#[test]
fn a_flight_through_thin_or_thick_air_is_the_integral_of_its_drag() {
    for (density, linear) in [(1.2, 0.0), (1.2, 2.0), (2e4, 0.0)] {
        let mut lab = Lab::new(200.0, 200.0, Physics { air_drag: linear, ..laws(G, 1.0, 0.0) });
        lab.world().insert_resource(AirDensity(density));
        let start = DVec4::new(1.0, 60.0, 2.5, 2.5);
        lab.add(start.xy(), start.zw(), 0.02, 0.0027);
        lab.run(2.0);
        let drag = 0.47 * density * std::f64::consts::PI * 0.0004 / 2.0 / 0.0027;
        let end = integrate(start, 2.0, |s| {
            let acceleration = xy(0.0, -G) - s.zw() * (linear + drag * s.zw().length());
            DVec4::new(s.z, s.w, acceleration.x, acceleration.y)
        });
        let error = lab.ball(0).position.distance(end.xy()) / end.xy().distance(start.xy());
        assert_near(error, 0.0, if density > 2.0 { 1e-3 } else { 1e-6 });
        assert_near(lab.ball(0).velocity.distance(end.zw()), 0.0, 1e-5);
    }
}

#[test]
fn air_slows_a_ball_that_slides_on_the_floor_alike() {
    let mut lab = Lab::new(200.0, 4.0, laws(G, 0.0, 0.0));
    lab.world().insert_resource(AirDensity(1.2));
    lab.add(xy(1.0, 0.25), xy(20.0, 0.0), 0.25, 1.0);
    lab.run(3.0);
    let drag = 0.47 * 1.2 * std::f64::consts::PI * 0.0625 / 2.0;
    assert_near(lab.ball(0).velocity.x, 20.0 / (1.0 + drag * 60.0), 1e-3);
}
