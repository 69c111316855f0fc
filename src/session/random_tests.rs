//! Seeded random sittings, held against a plain list of the states that they went through.

use super::tests::{play, world_with};
use super::*;
use crate::physics::{CircularArc, Motion, Obstacle, Peg, Playback, Polyline, Segment, SolverMemory};
use crate::scene::{
    self, Ball, Emitter, Listed, ListedEnd, ListedKind, ListedLink, Part, Scene, SeededRng, Similarity, Source,
};
use bevy::math::DVec2;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use std::path::Path;

const SCENES: [&str; 10] =
    ["rings", "room", "stairs", "empty", "gas", "collision", "chaos", "heptagon", "mixed-masses", "race"];

/// The run, its time, and the set-up.
#[derive(Clone, Debug, PartialEq)]
struct State(Scene, u64, Scene);

fn state(world: &World) -> State {
    State(scene::capture(world), world.resource::<SolverMemory>().steps(), world.resource::<SetUp>().to_scene())
}

fn random_part(scene: &Scene, balls: &[(scene::BallId, Ball)], rng: &mut SeededRng) -> Part {
    let size = scene.room.size();
    let [a, b, c] = [(); 3].map(|()| size * DVec2::new(rng.random(), rng.random()));
    let obstacle: Obstacle = match (rng.random_range(0..6), balls.choose(rng)) {
        (0, Some((from, _))) => {
            let kind = *[ListedKind::Rod, ListedKind::String, ListedKind::Spring].choose(rng).unwrap();
            let other = balls.choose(rng).filter(|(other, _)| other != from);
            let to = other.map_or(ListedEnd::Point(a), |(other, _)| ListedEnd::Ball(other.0));
            let (id, stiffness) = (default(), Some(30.0));
            return Part::Link(ListedLink { id, kind, from: from.0, to, length: None, stiffness, damping: None });
        }
        (1, _) => return Part::Emitter(Emitter { position: a, limit: 5, ..default() }),
        (2, _) => Peg::new(a, size.y / 20.0).into(),
        (3, _) => CircularArc { degrees: [180.0, 300.0], ..CircularArc::ring(a, size.y / 4.0) }.into(),
        (4, _) => Polyline::new([a, b, c]).into(),
        _ => Segment::new(a, b).into(),
    };
    let mut listed = Listed::from(obstacle);
    listed.extra.motion = rng.random_bool(0.3).then(|| Motion { spin: 0.5, ..default() });
    listed.extra.on_hit = rng.random_bool(0.5).then(|| scene::OnHit {
        remove: rng.random_bool(0.2),
        grow: rng.random_bool(0.4).then_some(1.2),
        recolour: rng.random(),
        copy: rng.random(),
        vanish_after: rng.random_bool(0.5).then_some(2),
        ..default()
    });
    Part::Obstacle(listed)
}

fn random_edit(world: &World, rng: &mut SeededRng) -> Edit {
    let (scene, balls) = (world.resource::<Scene>(), scene::present_balls(world, |_| true));
    let place = scene.room.size() * DVec2::new(rng.random(), rng.random());
    let (ball, part) = (balls.choose(rng).copied(), scene.parts().choose(rng));
    let changes = match (rng.random_range(0..11), ball, part) {
        (0, ..) => {
            return Edit::Room(crate::physics::Room {
                width: scene.room.width * rng.random_range(0.5..1.4),
                ..scene.room
            });
        }
        (1, ..) => {
            let mut laws = scene.physics;
            laws.floor_restitution = rng.random_range(0.0..1.2);
            return Edit::Laws(laws);
        }
        (2, ..) => return Edit::ScaleSpeeds(rng.random_range(0.5..2.0)),
        (3, Some((id, ball)), _) => Changes::to_balls(vec![(id, Ball { position: place, ..ball })]),
        (4, Some((id, ball)), _) => Changes::to_balls(vec![(id, Ball { mass: 3.0, friction: Some(0.3), ..ball })]),
        (5, Some((id, _)), _) => Changes::deleting(&Selection::new([id], [])),
        (6, _, Some(part)) => Changes::deleting(&Selection::new([], [part.id()])),
        (7, _, Some(part)) => {
            let moved = Similarity { shift: DVec2::splat(0.3), ..Similarity::turn(place, 10.0) }.part(&part);
            Changes { push_steps: rng.random_bool(0.5).then_some(4.0), ..Changes::to_parts(vec![moved]) }
        }
        (8 | 9, ..) => Changes::adding(world, Vec::new(), vec![random_part(scene, &balls, rng)]),
        _ => Changes::adding(world, vec![world.resource::<SetUp>().recipe().ball(place, &default(), rng)], Vec::new()),
    };
    Edit::Things(changes)
}

/// Does one thing that undo can take back, and says whether it was done.
fn undoable(world: &mut World, path: &Path, rng: &mut SeededRng) -> bool {
    match rng.random_range(0..16) {
        0 => open(world, Source::BuiltIn(SCENES.choose(rng).unwrap()), Vec::new()).is_ok(),
        1 if path.exists() => open(world, Source::File(path.into()), Vec::new()).map(|()| true).unwrap(),
        2 | 3 if world.resource::<Timeline>().range().1 > 0 => (restart(world), true).1,
        4 => (reset(world), true).1,
        5 => save(world, path, Saving { moment: Moment::Present, ..Saving::as_opened(world) }).map(|()| true).unwrap(),
        6 => {
            let mut scatter = world.resource::<Scene>().scatter.clone();
            scatter.iter_mut().for_each(|scatter| scatter.count = rng.random_range(0..40));
            rescatter(world, scatter, rng.random_range(0..9)).is_ok()
        }
        _ => edit(world, random_edit(world, rng)).is_ok(),
    }
}

/// The start and the present both make files that open, with the same balls and as many parts.
fn assert_can_be_saved(world: &World, reader: &mut World, path: &Path) {
    for moment in [Moment::Start, Moment::Present] {
        let saved = Saving { moment, ..Saving::as_opened(world) }.scene(world);
        scene::write_toml(&saved, &mut std::fs::File::create(path).unwrap()).unwrap();
        open(reader, Source::File(path.into()), Vec::new()).unwrap();
        let reopened = scene::capture(reader);
        assert_eq!(*reopened.balls, saved.starting_balls());
        assert_eq!((reopened.parts().count(), reopened.room), (saved.parts().count(), saved.room));
    }
}

#[test]
fn undo_gives_back_each_state_and_every_state_can_be_saved_and_reopened() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..12 {
        let (rng, path) = (&mut scene::seeded_rng(seed, 0), &folder.path().join(format!("{seed}.toml")));
        let (world, reader) = (&mut world_with(SCENES.choose(rng).unwrap(), &[]), &mut world_with("empty", &[]));
        let (mut past, mut future) = (Vec::new(), Vec::new());
        for turn in 0..80 {
            println!("seed {seed}, turn {turn}");
            let before = state(world);
            match rng.random_range(0..14) {
                0 | 1 => play(world, rng.random_range(1..40)),
                2 => world.resource_mut::<Playback>().paused ^= true,
                3 => seek(world, rng.random_range(0..=before.1)),
                4 | 5 => {
                    assert_eq!(undo(world).map(|_| state(world)), past.last().cloned());
                    future.extend(past.pop().and(Some(before)));
                }
                6 => {
                    assert_eq!(redo(world).map(|_| state(world)), future.last().cloned());
                    past.extend(future.pop().and(Some(before)));
                }
                7 => {
                    save(world, path, Saving::as_opened(world)).unwrap();
                    assert!(!Document::has_unsaved_work(world) && state(world) == before);
                }
                _ if undoable(world, path, rng) => {
                    past.push(before);
                    future.clear();
                }
                _ => assert_eq!(state(world), before, "a refusal changes nothing"),
            }
            end_gesture(world);
            assert_can_be_saved(world, reader, &folder.path().join("check.toml"));
        }

        // What a restart plays is what the saved file plays.
        save(world, path, Saving::as_opened(world)).unwrap();
        open(reader, Source::File(path.into()), Vec::new()).unwrap();
        restart(world);
        play(world, 30);
        play(reader, 30);
        assert_eq!(scene::capture(world).balls, scene::capture(reader).balls);
    }
}
