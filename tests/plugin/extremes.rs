//! Scenes at the edge of what can be simulated. Each must end, and keep its balls.

use crate::lab::*;
use bevy::math::DVec2;
use carom::*;

#[test]
fn a_heavy_ball_lands_on_light_ones_without_adding_energy() {
    for (mass, restitution, drop) in
        [1e2, 1e4, 1e6, 1e12].into_iter().flat_map(|mass| [(mass, 0.0, 3.0), (mass, 0.2, 0.3), (mass, 0.9, 1.0)])
    {
        let mut lab = Lab::new(0.52, 6.0, laws(G, restitution, 0.3));
        (0..3).for_each(|level| _ = lab.add(xy(0.26, 0.25 + 0.5 * f64::from(level)), DVec2::ZERO, 0.25, 1.0));
        lab.add(xy(0.26, 1.75 + drop), DVec2::ZERO, 0.25, mass);
        let (start, mut lowest) = (lab.energy(), lab.energy());
        for step in 0..240 {
            lab.run(STEP);
            let kinetic = mass * lab.ball(3).velocity.length_squared() / 2.0;
            // Springing back to shape lifts the weight a little, but must not throw it.
            assert!(lab.energy() < start * (1.0 + 1e-9), "{mass} {restitution} at step {step}");
            assert!(
                lab.energy() - lowest < 1e-3 * start || kinetic < 1e-3 * start,
                "{mass} {restitution} at step {step}"
            );
            lowest = lowest.min(lab.energy());
            assert!(lab.all().iter().all(|ball| ball.position.y >= 0.125));
        }
        if mass <= 1e4 && restitution < 0.5 {
            assert_near(lab.overlap(), 0.0, 0.02);
            assert_near(lab.top_speed(), 0.0, 0.01);
        }
    }
}

#[test]
fn an_elastic_ball_wedged_between_walls_keeps_sliding() {
    let mut lab = Lab::new(0.5, 100.0, laws(0.0, 1.0, 0.0));
    lab.add(xy(0.25, 1.0), xy(3.0, 2.0), 0.25, 1.0);
    lab.run(2.0);
    assert_near(lab.ball(0).position.distance(xy(0.25, 5.0)), 0.0, 1e-5);
}

#[test]
fn elastic_balls_jammed_by_a_closing_wall_stay_in_the_room() {
    let mut lab = Lab::lattice(64, 8, 0.7, 4.0, laws(0.0, 1.0, 0.0));
    let energy = lab.energy();
    for _ in 0..120 {
        lab.world().resource_mut::<Room>().width -= 0.03;
        lab.run(STEP);
        let room = *lab.world().resource::<Room>();
        assert!(lab.all().iter().all(|ball| room.contains(ball.position)));
        assert!(lab.energy() < energy * (1.0 + 1e-6));
    }
}

#[test]
fn a_mass_ratio_of_a_million_million_ends() {
    let mut lab = Lab::new(30.0, 4.0, laws(0.0, 1.0, 0.0));
    lab.add(xy(0.75, 2.0), DVec2::ZERO, 0.25, 1.0);
    lab.add(xy(2.0, 2.0), xy(-1.0, 0.0), 0.25, 1e12);
    let energy = lab.energy();
    lab.run(3.0);
    assert!(lab.energy() <= energy * (1.0 + 1e-9));
    assert!(lab.all().iter().all(|ball| (0.125..30.0).contains(&ball.position.x)));
}

#[test]
fn a_boulder_and_a_bullet_in_a_gas_are_exact_too() {
    let mut lab = Lab::lattice(900, 30, 0.815, 5.0, laws(0.0, 1.0, 0.0));
    lab.world().resource_mut::<Room>().width = 60.0;
    lab.add(xy(37.0, 12.0), xy(-3.0, 0.0), 10.0, 1600.0);
    lab.add(xy(26.0, 1.0), xy(-300.0, 20.0), 0.02, 0.1);
    let energy = lab.energy();
    for _ in 0..6 {
        lab.run(0.5);
        assert_near(lab.energy() / energy, 1.0, 1e-12);
        assert_near(lab.overlap(), 0.0, 1e-9);
    }
}

#[test]
fn balls_far_apart_in_a_huge_room_still_meet() {
    let mut lab = Lab::new(1e6, 1e6, laws(0.0, 1.0, 0.0));
    for place in [1.0, 5e5, 9.9e5] {
        lab.add(xy(place, place), xy(1.0, 0.0), 0.01, 1.0);
        lab.add(xy(place + 0.52, place), DVec2::ZERO, 0.01, 1.0);
    }
    let impacts = lab.run(1.0);
    assert_eq!(impacts.len(), 3);
    impacts.iter().for_each(|impact| assert_near(impact.time, 0.5, 1e-8));
}

#[test]
fn a_boulder_that_a_hot_gas_hits_hundreds_of_times_a_step_is_not_taken_for_jammed() {
    let mut lab = Lab::lattice(4900, 70, 0.815, 330.0, laws(0.0, 1.0, 0.0));
    lab.world().resource_mut::<Room>().width = 110.0;
    let boulder = lab.add(xy(83.0, 28.5), DVec2::ZERO, 25.0, 1e9);
    let energy = lab.energy();
    lab.run(0.6);
    let hits = lab.run(STEP).iter().filter(|impact| impact.balls().any(|(ball, _)| ball == boulder)).count();
    assert!(hits > 200, "only {hits} hits");
    assert_near(lab.energy() / energy, 1.0, 1e-12);
}

#[test]
fn no_weight_presses_a_ball_through_a_line() {
    for (mass, restitution) in [(1e6, 0.0), (1e9, 1.0), (1e12, 0.0), (1e12, 1.0)] {
        let mut lab = Lab::new(4.0, 6.0, laws(G, restitution, 1.0));
        // The two lines make a wedge for the light ball to be driven into.
        lab.world().spawn_batch([2.0, 3.0].map(|y| Segment { from: xy(-1.0, y), to: xy(5.0, 5.0 - y), restitution }));
        lab.add(xy(2.0, 2.8), DVec2::ZERO, 0.25, 1.0);
        lab.add(xy(2.05, 5.0), xy(0.0, -30.0), 0.25, mass);
        for _ in 0..60 {
            lab.run(STEP);
            let centre = lab.ball(0).position;
            assert!(centre.y > 2.5 + (centre.x - 2.0).abs() / 6.0, "{mass} {restitution}: {centre}");
        }
    }
}
