//! What an app that plays in frames sees: time, messages, transforms, bats, sensors, layers and queries.

use crate::lab::*;
use bevy::ecs::system::RunSystemOnce;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use carom::*;
use std::time::Duration;

fn playing(frames_a_second: f64, physics: Physics) -> Lab {
    let mut lab = Lab::new(40.0, 8.0, physics);
    lab.app.add_plugins((TimePlugin, TransformPlugin));
    lab.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / frames_a_second)));
    lab.world().resource_mut::<Playback>().frame_budget = Duration::MAX;
    lab
}

fn play_until(lab: &mut Lab, seconds: f64) {
    while lab.world().resource::<SolverMemory>().time() < seconds {
        lab.app.update();
    }
}

#[derive(Resource, Default)]
struct Counts([usize; 4]);

#[test]
fn every_reader_hears_every_impact_at_any_speed_and_frame_rate() {
    fn count<const READER: usize>(mut impacts: MessageReader<Impact>, mut counts: ResMut<Counts>) {
        counts.0[READER] += impacts.read().filter(|impact| impact.time < 5.0).count();
    }
    for (frames, speed) in [(60.0, 0.5), (60.0, 0.05), (144.0, 1.0), (20.0, 1.0), (240.0, 8.0)] {
        let mut lab = playing(frames, laws(0.0, 1.0, 0.0));
        lab.app.init_resource::<Counts>().add_systems(Update, count::<0>).add_systems(FixedUpdate, count::<1>);
        lab.app.add_systems(PhysicsStep, (count::<2>.in_set(PhysicsSet::Before), count::<3>.in_set(PhysicsSet::After)));
        lab.world().resource_mut::<Playback>().speed = speed;
        lab.add(xy(4.0, 4.0), xy(0.0, 150.0), 0.25, 1.0);
        play_until(&mut lab, 5.5);
        assert_eq!(lab.world().resource::<Counts>().0, [100; 4], "{frames} frames a second at {speed}");
    }
}

#[test]
fn time_is_the_steps_within_a_step_and_the_frames_outside() {
    fn push(mut balls: Query<&mut Velocity>, time: Res<Time>, memory: Res<SolverMemory>) {
        assert_near(time.elapsed_secs_f64(), memory.time() + STEP, 1e-8);
        balls.iter_mut().for_each(|mut velocity| velocity.x += 3.0 * time.delta_secs_f64());
    }
    for frames in [25.0, 144.0] {
        let mut lab = playing(frames, laws(0.0, 1.0, 0.0));
        lab.app.add_systems(PhysicsStep, push.in_set(PhysicsSet::Before));
        lab.add(xy(4.0, 4.0), DVec2::ZERO, 0.25, 1.0);
        play_until(&mut lab, 1.0);
        let seconds = lab.world().resource::<SolverMemory>().time();
        assert_near(lab.ball(0).velocity.x, 3.0 * seconds, 1e-6);
        assert_near(lab.world().resource::<Time>().delta_secs_f64(), 1.0 / frames, 1e-8);
    }
}

#[test]
fn steps_that_are_run_by_hand_keep_a_bounded_record() {
    let mut lab = Lab::new(4.0, 4.0, laws(0.0, 1.0, 0.0));
    lab.add(xy(2.0, 2.0), xy(2.1e4, 0.0), 0.25, 1.0);
    let world = lab.world();
    for _ in 0..12_000 {
        world.spawn(Mass(1.0)).despawn();
        world.run_schedule(PhysicsStep);
    }
    assert!(world.resource::<Messages<Impact>>().len() < 410_000);
    let removals = world.removed_components().get(world.component_id::<Mass>().unwrap()).unwrap();
    assert!(removals.len() <= 7200);
}

#[test]
fn an_obstacle_that_a_system_moves_gives_the_ball_its_speed_at_any_frame_rate() {
    fn by_coordinates(mut bat: Single<&mut Segment>, time: Res<Time>) {
        bat.from.x += 5.0 * time.delta_secs_f64();
        bat.to.x = bat.from.x;
    }
    fn by_transform(mut bat: Single<&mut Transform, With<Segment>>, time: Res<Time>) {
        bat.translation.x += 50.0 * time.delta_secs();
    }
    for (frames, way) in [25.0, 60.0, 144.0].into_iter().flat_map(|frames| (0..4).map(move |way| (frames, way))) {
        let mut lab = playing(frames, laws(0.0, 1.0, 0.0));
        lab.app.insert_resource(PixelsPerMetre(10.0));
        match way {
            0 => lab.app.add_systems(Update, by_coordinates),
            1 => lab.app.add_systems(Update, by_transform),
            2 => lab.app.add_systems(PhysicsStep, by_coordinates.in_set(PhysicsSet::Before)),
            _ => lab.app.add_systems(PhysicsStep, by_transform.in_set(PhysicsSet::Before)),
        };
        let bat = Segment { from: xy(1.0, 1.0), to: xy(1.0, 7.0), restitution: 1.0 };
        lab.world().spawn((bat, PlacedByTransform, Transform::default()));
        lab.add(xy(6.1, 4.0), DVec2::ZERO, 0.25, 1.0);
        play_until(&mut lab, 2.0);
        assert!((lab.ball(0).velocity.x - 10.0).abs() < 0.01, "{frames}, {way}: {:?}", lab.ball(0));
    }
}

#[test]
fn an_obstacle_that_jumps_or_is_reshaped_hits_nothing_on_the_way() {
    let mut lab = Lab::new(10.0, 8.0, laws(0.0, 1.0, 0.0));
    let peg = lab.world().spawn((Peg::new(xy(1.0, 4.0), 0.5), Transform::from_xyz(3.0, 0.0, 0.0))).id();
    lab.add(xy(4.0, 4.0), DVec2::ZERO, 0.25, 1.0);
    lab.run(0.1);
    lab.world().entity_mut(peg).insert(Peg::new(xy(8.0, 4.0), 0.5)).get_mut::<Pose>().unwrap().jump();
    lab.run(0.1);
    lab.world().entity_mut(peg).insert(Peg::new(xy(1.0, 4.0), 0.7));
    lab.run(0.1);
    assert_eq!((lab.ball(0).position, lab.top_speed()), (xy(4.0, 4.0), 0.0));
    lab.world().entity_mut(peg).insert(Peg::new(xy(3.2, 4.0), 0.7));
    assert_near(lab.run(STEP)[0].speed_before, 2.2 * 60.0, 1e-9);
}

#[test]
fn transforms_place_balls_and_boxes_in_pixels_under_any_parent() {
    let mut lab = playing(60.0, laws(G, 0.0, 0.0));
    lab.app.insert_resource(PixelsPerMetre(50.0));
    let turned =
        Transform::from_xyz(200.0, 100.0, 3.0).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let parent = lab.world().spawn(turned.with_scale(Vec3::splat(2.0))).id();
    // It is 4 m up, above a box that the parent has stood on its end.
    let ball = lab.world().spawn((Radius(0.25), Transform::from_xyz(50.0, 0.0, 1.0), ChildOf(parent))).id();
    lab.world().spawn((
        Polyline { restitution: 0.0, ..Polyline::rectangle(2.0, 1.0) },
        Transform::default(),
        ChildOf(parent),
    ));
    let bar = Polyline::rectangle(1.0, 0.2);
    let motion = Motion { velocity: xy(1.0, 0.0), until: Some(1.0), ..default() };
    let driven = lab.world().spawn((bar, motion, Transform::from_xyz(500.0, 50.0, 0.0))).id();
    play_until(&mut lab, 2.0);
    let drawn = |lab: &mut Lab, entity| lab.world().get::<GlobalTransform>(entity).unwrap().translation();
    assert_near(lab.world().get::<Position>(ball).unwrap().distance(xy(4.0, 3.25)), 0.0, 1e-4);
    assert!(drawn(&mut lab, ball).abs_diff_eq(Vec3::new(200.0, 162.5, 5.0), 0.01));
    assert!(drawn(&mut lab, driven).abs_diff_eq(Vec3::new(550.0, 50.0, 0.0), 0.01));
}

#[derive(Resource, Default)]
struct Heard(Vec<(&'static str, Entity, Option<Entity>)>);

#[test]
fn observers_hear_of_hits_and_sensors_of_balls_that_come_and_go() {
    let mut lab = Lab::new(40.0, 8.0, laws(0.0, 1.0, 0.0));
    lab.app.init_resource::<Heard>();
    lab.app.add_observer(|on: On<Entered>, mut heard: ResMut<Heard>| heard.0.push(("in", on.entity, Some(on.ball))));
    lab.app.add_observer(|on: On<Left>, mut heard: ResMut<Heard>| heard.0.push(("out", on.entity, Some(on.ball))));
    let gate = lab.world().spawn((Segment::new(xy(3.0, 0.0), xy(3.0, 8.0)), Sensor::default())).id();
    let zone = lab.world().spawn((polygon(xy(15.0, 4.0), 4.0, 4), Sensor::default())).id();
    let mut peg = lab.world().spawn(Peg { position: xy(25.0, 4.0), radius: 0.5, restitution: 0.1 });
    let peg = peg.observe(|on: On<Hit>, mut heard: ResMut<Heard>| heard.0.push(("hit", on.entity, on.other))).id();
    let ball = lab.add(xy(1.0, 4.0), xy(240.0, 0.0), 0.25, 1.0);
    lab.run(3.0 * STEP);
    assert_eq!(lab.world().get::<Sensor>(zone).unwrap().balls(), [ball]);
    lab.run(4.0 * STEP);
    let wanted = [("in", gate), ("out", gate), ("in", zone), ("out", zone), ("hit", peg)];
    assert_eq!(lab.world().resource::<Heard>().0, wanted.map(|(what, entity)| (what, entity, Some(ball))));
}

#[test]
fn layers_decide_what_meets_but_the_room_meets_all() {
    let mut lab = Lab::new(10.0, 8.0, laws(G, 0.0, 0.0));
    lab.world().spawn((Segment::new(xy(0.0, 4.0), xy(10.0, 4.0)), CollisionLayers::new(0b10, 0b01)));
    lab.world().spawn(Stairs { top_left: xy(1.0, 2.0), steps: 2, ..default() });
    lab.add_with(xy(2.0, 5.0), DVec2::ZERO, ());
    lab.add_with(xy(2.0, 7.0), DVec2::ZERO, CollisionLayers::new(0b100, 0));
    lab.run(4.0);
    assert_near(lab.ball(0).position.y, 4.25, 1e-4);
    assert_near(lab.ball(1).position.distance(xy(2.0, 0.25)), 0.0, 1e-4);
}

#[test]
fn with_no_walls_a_ball_of_any_size_falls_past_the_room() {
    let mut lab = Lab::new(1.0, 1.0, laws(G, 0.5, 0.0));
    lab.world().insert_resource(NoWalls);
    lab.add(xy(-5.0, 0.0), xy(2.0, 0.0), 3.0, 1.0);
    assert!(lab.run(5.0).is_empty());
    assert_near(lab.ball(0).position.distance(xy(5.0, -G * 12.5)), 0.0, 1e-9);
}

#[test]
fn rays_and_points_find_what_is_there() {
    let mut lab = Lab::new(20.0, 8.0, laws(G, 0.5, 0.0));
    let [own, ball] = [1.0, 5.0].map(|x| lab.add(xy(x, 4.0), DVec2::ZERO, 0.5, 1.0));
    let cup = CircularArc { degrees: [-90.0, 90.0], ..CircularArc::ring(xy(9.0, 4.0), 1.0) };
    let cup = lab.world().spawn(cup).id();
    let fence = lab.world().spawn(polygon(xy(14.0, 4.0), 1.0, 4)).id();
    let ask = move |space: SpatialQuery| {
        let past = |skipped: &[Entity]| {
            let hit =
                space.cast_ray_where(xy(1.0, 4.3), xy(2.0, 0.0), 100.0, |entity| !skipped.contains(&entity)).unwrap();
            (hit.struck, hit.distance, hit.normal)
        };
        let wanted = [
            (Struck::Ball(ball), 3.6, xy(-0.8, 0.6)),
            (Struck::Surface(SurfaceKind::Arc, Some(cup)), 8.0 + 0.91_f64.sqrt(), xy(-(0.91_f64.sqrt()), -0.3)),
            (Struck::Surface(SurfaceKind::Path, Some(fence)), 12.3, xy(-1.0, 1.0).normalize()),
            (Struck::Surface(SurfaceKind::Wall, None), 19.0, DVec2::NEG_X),
        ];
        for (count, (struck, distance, normal)) in wanted.into_iter().enumerate() {
            let found = past(&[ball, cup, fence][..count]);
            assert!(
                found.0 == struck && (found.1 - distance).abs() < 1e-12 && found.2.abs_diff_eq(normal, 1e-12),
                "{found:?}"
            );
        }
        assert_eq!(space.cast_ray(xy(1.0, 4.0), DVec2::X, 3.0), None);
        for (point, reach, wanted) in
            [(1.2, 0.0, vec![own]), (14.0, 0.0, vec![fence]), (9.0, 0.5, vec![]), (9.7, 0.5, vec![cup])]
        {
            assert_eq!(space.at_point(xy(point, 4.0), reach).collect::<Vec<_>>(), wanted);
        }
    };
    lab.world().run_system_once(ask).unwrap();
}

#[test]
fn components_can_be_read_by_reflection() {
    let mut lab = Lab::new(20.0, 8.0, laws(G, 0.5, 0.0));
    let ball = lab.add_with(xy(2.0, 3.0), DVec2::ZERO, Friction(0.25));
    let registry = lab.world().resource::<AppTypeRegistry>().clone();
    let read = |name: &str| {
        let component = registry.read().get_with_short_type_path(name)?.data::<ReflectComponent>()?.clone();
        component.reflect(lab.app.world().entity(ball))?.path::<f64>(".0").ok().copied()
    };
    assert_eq!(["Radius", "Friction", "Motion"].map(read), [Some(0.25), Some(0.25), None]);
    assert!(
        ["Link", "Polyline", "Physics"].iter().all(|name| registry.read().get_with_short_type_path(name).is_some())
    );
}
