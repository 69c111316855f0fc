//! Rewind, undo and files, with no window.

mod instruments;

use super::*;
use crate::physics::{Impact, Obstacle, Peg, PhysicsPlugin, Playback, Room, Segment, SolverMemory, StepReport};
use crate::scene::{self, Ball, BallId, Part, Scene, Similarity, Source, capture};
use bevy::math::DVec2;
use std::f64::consts::PI;
use std::sync::Arc;

pub fn world_with(scene: &'static str, sets: &[&str]) -> World {
    let mut app = App::new();
    app.add_plugins((PhysicsPlugin, scene::plugin, plugin));
    open(app.world_mut(), Source::BuiltIn(scene), sets.iter().map(|set| set.parse().unwrap()).collect()).unwrap();
    std::mem::take(app.world_mut())
}

pub fn play(world: &mut World, steps: u64) {
    for _ in 0..steps {
        world.run_schedule(PhysicsStep);
        world.resource_mut::<Messages<Impact>>().update();
    }
}

pub fn balls(world: &World) -> Arc<Vec<Ball>> {
    capture(world).balls
}

/// Makes an edit as one gesture.
fn make(world: &mut World, one: Edit) {
    super::edit(world, one).unwrap();
    end_gesture(world);
}

/// Changes the room, the laws or the parts that are there.
fn edit(world: &mut World, change: impl FnOnce(&mut Scene)) {
    let before = world.resource::<Scene>().clone();
    let mut scene = before.clone();
    change(&mut scene);
    let parts = Edit::Things(Changes::to_parts(scene.parts().collect()));
    let room = (scene.room != before.room).then_some(Edit::Room(scene.room));
    make(world, room.or((scene.physics != before.physics).then_some(Edit::Laws(scene.physics))).unwrap_or(parts));
}

fn add_balls(world: &mut World, balls: Vec<Ball>) {
    make(world, Edit::Things(Changes::adding(world, balls, Vec::new())));
}

fn draw(world: &mut World, obstacle: impl Into<Obstacle>) -> Selection {
    let changes = Changes::adding(world, Vec::new(), vec![Part::Obstacle(obstacle.into().into())]);
    let drawn = changes.selection();
    make(world, Edit::Things(changes));
    drawn
}

fn erase(world: &mut World, balls: &[u32]) {
    make(world, Edit::Things(Changes::deleting(&Selection::new(balls.iter().copied().map(BallId), []))));
}

fn save_as(world: &mut World, path: &std::path::Path, moment: Moment) {
    save(world, path, Saving { moment, ..Saving::as_opened(world) }).unwrap();
    end_gesture(world);
}

fn ball_at(x: f64, y: f64) -> Ball {
    scene::Scatter::default().ball(DVec2::new(x, y), &default(), &mut scene::seeded_rng(1, 1))
}

#[test]
fn playing_on_after_a_rewind_repeats_everything_edits_included() {
    let still = [("many-balls", &["scatter.count=400"][..]), ("galton", &[]), ("gas", &["scatter.count=6000"])];
    let moving = [
        ("heptagon", &["scatter.inertia=1", "physics.air_density=1"][..]),
        ("chaos", &[]),
        ("hanging-cradle", &[]),
        ("race", &[]),
    ];
    for (scene, sets) in still.into_iter().chain(moving) {
        let world = &mut world_with(scene, sets);
        play(world, 40);
        edit(world, |scene| scene.physics.floor_restitution = 0.2);
        play(world, 27);
        let midway = balls(world);
        play(world, 23);
        erase(world, &[3]);
        make(world, Edit::ScaleSpeeds(1.1));
        play(world, 70);
        let (end, impacts) = (balls(world), world.resource::<History>().tally.impacts);

        seek(world, 67);
        assert!(balls(world) == midway, "{scene}");
        seek(world, 7);
        assert_ne!(world.resource::<Scene>().physics.floor_restitution, 0.2);
        play(world, 153);
        assert!(balls(world) == end, "{scene}");
        assert_eq!(world.resource::<History>().tally.impacts, impacts);
    }
}

#[test]
fn a_scene_saved_in_mid_motion_goes_on_from_there_and_restart_goes_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.toml");
    let world = &mut world_with("heptagon", &["paths.motion.swing=20", "paths.motion.period=1.3", "scatter.count=1"]);
    let placement = |world: &World| scene::present_fixtures(world).next().unwrap().placement;
    play(world, 50);
    let before = placement(world);
    edit(world, |scene| scene.paths[0].extra.motion.as_mut().unwrap().spin = -0.5);
    let peg = draw(world, Peg::new(DVec2::ZERO, 0.1));
    make(world, Edit::Things(Changes::deleting(&peg)));
    assert_eq!(placement(world), before);
    play(world, 30);
    let (later, ball) = (placement(world), balls(world)[0]);
    seek(world, 50);
    save_as(world, &path, Moment::Present);
    undo(world);
    restart(world);
    assert_eq!(placement(world), default());

    open(world, Source::File(path), Vec::new()).unwrap();
    play(world, 30);
    assert_eq!(placement(world), later);
    assert!(balls(world)[0].position.distance(ball.position) < 1e-4);
}

#[test]
fn erasing_a_ball_removes_its_links_from_the_world_and_from_a_save_and_undo_restores_them() {
    let world = &mut world_with("chaos", &[]);
    let lengths = |world: &mut World| capture(world).links.iter().map(|link| link.length).collect::<Vec<_>>();
    play(world, 30);
    let before = lengths(world);
    assert!(before.len() == 8 && (before[0].unwrap() - 1.5).abs() < 1e-12);
    erase(world, &[0]);
    assert_eq!(world.query::<&crate::physics::Link>().iter(world).len(), 6);
    let saved = capture(world);
    saved.check().unwrap();
    assert_eq!(saved.links.iter().map(|link| link.from).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6]);
    play(world, 30);
    undo(world);
    assert_eq!(lengths(world), before);
}

#[test]
fn a_rewind_into_a_sleeping_heap_repeats_too() {
    let world = &mut world_with(
        "many-balls",
        &["scatter.count=700", "physics.friction=0.5", "physics.rolling_resistance=0.05"],
    );
    play(world, 1100);
    assert!(world.resource::<StepReport>().asleep > 620);
    let thrown = Ball { position: DVec2::new(9.0, 9.0), velocity: DVec2::NEG_Y * 9.0, ..balls(world)[0] };
    add_balls(world, vec![thrown]);
    play(world, 100);
    let end = balls(world);
    seek(world, 1050);
    play(world, 150);
    assert!(balls(world) == end);
}

#[test]
fn an_edit_after_a_rewind_replaces_the_future_and_keeps_what_was_built_in_it() {
    let world = &mut world_with("room", &[]);
    play(world, 50);
    draw(world, Peg::new(DVec2::ONE, 0.1));
    play(world, 50);
    seek(world, 20);
    assert!(world.resource::<Scene>().pegs.is_empty());
    edit(world, |scene| scene.physics.air_drag = 0.1);
    assert_eq!(world.resource::<Timeline>().range(), (0, 20));
    play(world, 60);
    let scene = world.resource::<Scene>();
    assert_eq!((scene.physics.air_drag, scene.pegs.len()), (0.1, 1));
}

#[test]
fn memory_is_flat_over_an_hour() {
    let world = &mut world_with("gas", &["scatter.count=20"]);
    let size = |world: &World| (world.resource::<Timeline>().size(), world.resource::<History>().samples.capacity());
    play(world, 3 * 3600);
    let early = size(world);
    play(world, 57 * 3600);
    assert_eq!(size(world), early);
    assert_eq!(world.resource::<Timeline>().range(), (216_000 - 7200, 216_000));
}

#[test]
fn memory_is_bounded_through_any_number_of_edits_in_one_pause() {
    let world = &mut world_with("gas", &["scatter.count=20000"]);
    play(world, 1);
    world.resource_mut::<Playback>().paused = true;
    let all = Changes::to_balls(scene::present_balls(world, |_| true));
    for _ in 0..2 * timeline::BUDGET / size_of_val(&all.balls[..]) {
        make(world, Edit::Things(all.clone()));
        assert!(world.resource::<Timeline>().size() <= timeline::BUDGET);
    }
    assert!(world.resource::<Undo>().size() <= undo::BUDGET);
}

#[test]
fn balls_placed_during_a_pause_outlast_a_restart_and_a_save_and_those_thrown_in_during_play_do_not() {
    let (folder, world) = (tempfile::tempdir().unwrap(), &mut world_with("empty", &[]));
    let placed = [ball_at(1.0, 2.0), ball_at(3.0, 4.0)];
    add_balls(world, vec![placed[0]]);
    assert!(Document::has_unsaved_work(world));
    play(world, 20);
    add_balls(world, vec![placed[1]]);
    world.resource_mut::<Playback>().paused = false;
    add_balls(world, vec![ball_at(5.0, 6.0)]);
    play(world, 20);
    let path = folder.path().join("lesson.toml");
    save_as(world, &path, Moment::Start);
    restart(world);
    assert_eq!(**balls(world), placed);
    open(world, Source::File(path), Vec::new()).unwrap();
    assert_eq!(**balls(world), placed);
}

#[test]
fn redo_never_brings_an_edit_into_another_scene() {
    let world = &mut world_with("room", &[]);
    edit(world, |scene| scene.physics.floor_restitution = 0.3);
    undo(world);
    open(world, Source::BuiltIn("many-balls"), Vec::new()).unwrap();
    let opened = capture(world);
    assert!(redo(world).is_none() && capture(world) == opened);
}

#[test]
fn undoing_heat_after_a_rewind_gives_the_first_temperature() {
    let world = &mut world_with("gas", &[]);
    play(world, 30);
    let before = balls(world);
    make(world, Edit::ScaleSpeeds(1.25));
    play(world, 30);
    seek(world, 10);
    undo(world);
    assert_eq!((balls(world), world.resource::<SolverMemory>().steps()), (before, 30));
}

#[test]
fn leaving_a_scene_that_was_drawn_in_can_be_undone() {
    let world = &mut world_with("room", &[]);
    draw(world, Segment::new(DVec2::ONE, DVec2::splat(2.0)));
    play(world, 30);
    let left = capture(world);
    for next in ["gas", "pi"] {
        open(world, Source::BuiltIn(next), Vec::new()).unwrap();
    }
    undo(world);
    undo(world);
    assert!(capture(world) == left && Document::has_unsaved_work(world));
}

#[test]
fn unsaved_work_has_a_recovery_copy_until_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let sitting = || {
        let mut world = world_with("empty", &[]);
        world.insert_resource(Recovery::in_folder(folder.path().join("recovery")));
        world
    };
    let copies = |world: &World| world.resource::<Recovery>().copies(world.resource());
    let mut first = sitting();
    add_balls(&mut first, vec![ball_at(1.0, 2.0)]);
    draw(&mut first, Peg::new(DVec2::ONE, 0.1));
    drop(first);

    let mut second = sitting();
    let [copy] = &copies(&second)[..] else { panic!("there should be one copy") };
    assert_eq!(copy.title, "Empty room");
    recover(&mut second, &copy.path).unwrap();
    assert_eq!((&**balls(&second), second.resource::<Scene>().pegs.len()), (&[ball_at(1.0, 2.0)][..], 1));
    assert!(Document::has_unsaved_work(&second));
    save_as(&mut second, &folder.path().join("kept.toml"), Moment::Start);
    drop(second);
    assert_eq!(copies(&sitting()), []);
}

#[test]
fn a_new_ball_count_keeps_a_typed_room_width() {
    let world = &mut world_with("many-balls", &[]);
    edit(world, |scene| scene.room.width = 50.0);
    for count in [300, 9000] {
        let scatter = vec![scene::Scatter { count, ..world.resource::<Scene>().scatter[0] }];
        rescatter(world, scatter, 1).unwrap();
        assert_eq!((balls(world).len(), world.resource::<Room>().width), (count as usize, 50.0));
    }
}

#[test]
fn a_room_takes_no_more_balls_than_can_be_saved() {
    let (folder, world) = (tempfile::tempdir().unwrap(), &mut world_with("empty", &[]));
    let big = |place: u32| Ball { radius: 1.0, ..ball_at(1.0 + f64::from(place % 11), 1.0 + f64::from(place / 11)) };
    let added = (0..60).take_while(|place| {
        super::edit(world, Edit::Things(Changes::adding(world, vec![big(*place)], Vec::new()))).is_ok()
    });
    assert_eq!(added.count(), (0.85 * 96.0 / PI) as usize);
    save_as(world, &folder.path().join("full.toml"), Moment::Present);
}

#[test]
fn an_obstacle_that_is_pushed_during_play_hits_like_a_bat_and_one_that_is_placed_does_not() {
    for (push_steps, speed) in [(Some(10.0), 2.0 * 6.0), (None, 0.0)] {
        let world = &mut world_with("empty", &["physics.gravity=[0, 0]"]);
        add_balls(world, vec![ball_at(2.5, 4.0)]);
        let wall = Segment { restitution: 1.0, ..Segment::new(DVec2::new(2.0, 0.0), DVec2::new(2.0, 8.0)) };
        let wall = draw(world, wall).parts(world).remove(0);
        play(world, 1);
        let pushed = Changes::to_parts(vec![Similarity::shift(DVec2::X).part(&wall)]);
        make(world, Edit::Things(Changes { push_steps, ..pushed }));
        play(world, 12);
        assert!((balls(world)[0].velocity.x - speed).abs() < 1e-9, "{:?}", balls(world)[0]);
    }
}

#[test]
fn saving_and_reopening_gives_back_everything_exactly() {
    let folder = tempfile::tempdir().unwrap();
    for scene in ["galton", "diffusion", "many-balls", "stairs"] {
        let (world, path) = (&mut world_with(scene, &[]), folder.path().join("mein Trichter é.toml"));
        play(world, 100);
        edit(world, |scene| scene.physics.air_drag = 0.1 + 0.2);
        let saved = capture(world);
        save_as(world, &path, Moment::Present);
        assert!(balls(world) == saved.balls);
        let reopened = &mut world_with("room", &[]);
        open(reopened, Source::File(path), Vec::new()).unwrap();
        assert!(capture(reopened) == capture(world), "{scene}");
    }
}

#[test]
fn a_changed_file_is_reloaded_unless_it_is_invalid() {
    let (folder, world) = (tempfile::tempdir().unwrap(), &mut world_with("room", &[]));
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, "[room]\nwidth = 5").unwrap();
    open(world, Source::File(path.clone()), Vec::new()).unwrap();
    let mut change = |text: &str| {
        std::fs::write(&path, text).unwrap();
        assert_eq!([(); 2].map(|()| world.resource::<Watch>().poll()), [false, true]);
        (reload_if_changed(world).unwrap(), world.resource::<Room>().width)
    };
    assert_eq!(change("[room]\nwidth = 17"), (Ok(()), 17.0));
    let (outcome, width) = change("[room]\nwidth = -17");
    assert!(outcome.unwrap_err().contains("line 2: room.width") && width == 17.0);
}

#[test]
fn a_wall_cannot_be_closed_on_more_balls_than_fit() {
    let world = &mut world_with("many-balls", &[]);
    let narrow = Edit::Room(Room { width: 5.0, ..*world.resource() });
    assert!(super::edit(world, narrow).unwrap_err().problem.starts_with("more balls than fit"));
    assert_eq!(world.resource::<Room>().width, 36.0);
}
