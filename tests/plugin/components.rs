//! What an app can do with the components, and what it gets back.

use crate::lab::*;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use carom::*;
use std::time::Duration;

fn with_clock(mut lab: Lab, frame: f64) -> Lab {
    lab.app.add_plugins(TimePlugin).insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(frame)));
    lab.world().resource_mut::<Playback>().frame_budget = Duration::MAX;
    lab
}

#[test]
fn the_frame_rate_does_not_change_the_result() {
    let scene = || Lab::lattice(100, 10, 0.815, 5.0, laws(G, 0.8, 0.1));
    for frame in [1.0 / 144.0, 1.0 / 23.0] {
        let (mut played, mut stepped) = (with_clock(scene(), frame), scene());
        (0..=(2.0 / frame).round() as u32).for_each(|_| played.app.update());
        let time = played.world().resource::<SolverMemory>().time();
        assert_near(time, 2.0, 1.01 * STEP);
        stepped.run(time);
        assert_eq!(played.all(), stepped.all());
    }
}

#[test]
fn in_slow_motion_a_transform_follows_the_true_path_through_a_bounce() {
    let mut lab = with_clock(Lab::new(4.0, 4.0, laws(0.0, 1.0, 0.0)), STEP);
    lab.world().resource_mut::<Playback>().speed = 0.05;
    let ball = lab.add(xy(2.0, 1.0), xy(0.0, -30.0), 0.25, 1.0);
    lab.world().entity_mut(ball).insert(Transform::from_xyz(0.0, 0.0, 7.0));
    for frame in 0..60 {
        lab.app.update();
        let shown = lab.world().get::<Transform>(ball).unwrap().translation;
        assert_near(shown.y.into(), 0.25 + (0.75 - 30.0 * 0.05 * STEP * f64::from(frame)).abs(), 1e-5);
        assert_eq!(shown.z, 7.0);
    }
}

#[test]
fn an_invalid_ball_is_reported_once_harms_no_other_and_rejoins_when_mended() {
    let faults = [
        (xy(f64::NAN, 1.0), DVec2::ZERO, 0.2, 1.0, "position"),
        (xy(2.0, 2.0), xy(f64::INFINITY, 0.0), 0.2, 1.0, "velocity"),
        (xy(2.0, 2.0), DVec2::ZERO, -0.2, 1.0, "radius"),
        (xy(2.0, 2.0), DVec2::ZERO, 50.0, 1.0, "radius"),
        (xy(2.0, 2.0), DVec2::ZERO, 0.2, 0.0, "mass"),
    ];
    for (position, velocity, radius, mass, key) in faults {
        let [mut lab, mut clean] = [(); 2].map(|()| Lab::lattice(25, 5, 0.815, 5.0, laws(G, 0.8, 0.1)));
        let bad = lab.add(position, velocity, radius, mass);
        lab.run(1.0);
        clean.run(1.0);
        let reports: Vec<_> = lab.world().resource_mut::<Messages<BallSetAside>>().drain().collect();
        assert_eq!(reports.iter().map(|report| (report.ball, &*report.reason.key)).collect::<Vec<_>>(), [(bad, key)]);
        assert_eq!(lab.all()[..25], clean.all());

        lab.world().entity_mut(bad).insert((Position::new(2.0, 3.8), Velocity::default(), Radius(0.1), Mass(1.0)));
        lab.run(STEP);
        assert_near(lab.ball(25).velocity.y, -G * STEP, 1e-12);
    }
}

#[test]
fn a_large_shuffled_scene_is_put_in_order_and_keeps_its_own_components() {
    #[derive(Component)]
    struct Label(usize);
    let mut lab = Lab::new(100.0, 100.0, laws(0.0, 1.0, 0.0));
    let place = |index: usize| xy((index * 37 % 99) as f64, (index / 99) as f64) + 0.5;
    for index in 0..6000 {
        let ball = lab.add(place(index), DVec2::ZERO, 0.2, 1.0);
        if index % 3 > 0 {
            lab.world().entity_mut(ball).insert(Label(index));
        }
    }
    lab.run(STEP);
    let world = lab.world();
    let labelled: Vec<_> = world.query::<(&Label, &Position)>().iter(world).collect();
    assert!(labelled.len() == 4000 && labelled.iter().all(|(label, position)| position.0 == place(label.0)));
    assert!(labelled.windows(2).filter(|rows| (rows[1].1.x - rows[0].1.x).abs() > 3.5).count() < 100);
}

#[test]
fn invalid_laws_hold_the_world_still() {
    let mut lab = Lab::new(4.0, 4.0, laws(f64::NAN, 1.0, 0.0));
    lab.add(xy(2.0, 2.0), DVec2::X, 0.25, 1.0);
    lab.run(0.5);
    assert_eq!(lab.ball(0).position, xy(2.0, 2.0));
}

#[test]
fn a_ball_falls_when_the_obstacle_under_it_is_despawned() {
    let mut lab = Lab::new(4.0, 8.0, laws(G, 0.5, 0.0));
    let shelf = lab.world().spawn(Segment::new(xy(0.0, 5.0), xy(4.0, 5.0))).id();
    lab.add(xy(2.0, 5.25), DVec2::ZERO, 0.25, 1.0);
    lab.run(1.0);
    lab.world().despawn(shelf);
    lab.run(0.5);
    assert_near(lab.ball(0).position.y, 5.25 - G / 8.0, 1e-5);
}

#[test]
fn bevy_sees_that_a_step_has_changed_every_ball_s_motion_and_not_its_size() {
    let mut lab = Lab::lattice(2500, 50, 0.815, 5.0, laws(G, 0.8, 0.1));
    lab.world().insert_resource(Workers::new(2));
    lab.world().clear_trackers();
    let world = lab.world();
    let mut moved = world.query_filtered::<(), (Changed<Position>, Changed<Velocity>, Changed<Spin>, Changed<Load>)>();
    assert_eq!(moved.iter(world).count(), 0);
    world.run_schedule(PhysicsStep);
    assert_eq!(moved.iter(world).count(), 2500);
    assert_eq!(world.query_filtered::<(), Or<(Changed<Radius>, Changed<Mass>)>>().iter(world).count(), 0);
}
