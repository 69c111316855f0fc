//! What must hold for any scene. `CAROM_CASES=20000 cargo test --release properties` tries more.

mod few;
mod heaps;
mod machines;
mod many;

use crate::lab::*;
use bevy::math::DVec2;
use bevy::prelude::*;
use carom::*;
use rand::RngExt;
use rand::seq::IndexedRandom;

/// Tries one seed in `every` and those that `once_failed`, and names all that fail.
/// `CAROM_CASES` is a count, or a range such as `70..71`.
fn for_each_seed(every: usize, once_failed: &[u64], case: fn(u64)) {
    let cases = std::env::var("CAROM_CASES").unwrap_or("40".into());
    let (first, end) = cases.split_once("..").unwrap_or(("0", &cases));
    let [first, end] = [first, end].map(|bound| bound.parse().expect("CAROM_CASES is a count or a range"));
    let failed: Vec<u64> = (first..end)
        .step_by(every)
        .chain(once_failed.iter().copied())
        .filter(|&seed| std::panic::catch_unwind(|| case(seed)).is_err())
        .collect();
    assert!(failed.is_empty(), "seeds {failed:?} fail");
}

fn one_of<T: Copy>(rng: &mut SeededRng, options: &[T]) -> T {
    *options.choose(rng).unwrap()
}

fn point(rng: &mut SeededRng, room: &Room) -> DVec2 {
    room.size() * xy(rng.random(), rng.random())
}

fn restitution(rng: &mut SeededRng) -> f64 {
    let any = rng.random();
    one_of(rng, &[0.0, 1.0, any, any])
}

fn random_laws(rng: &mut SeededRng) -> Physics {
    let slanted = xy(rng.random_range(-20.0..20.0), rng.random_range(-20.0..20.0));
    Physics {
        gravity: one_of(rng, &[DVec2::ZERO, xy(0.0, -G), xy(0.0, -G), slanted]),
        floor_restitution: restitution(rng),
        wall_restitution: restitution(rng),
        ball_restitution: restitution(rng),
        friction: one_of(rng, &[0.0, 0.1, 1.0]),
        air_drag: one_of(rng, &[0.0, 0.0, 0.5]),
        rolling_resistance: one_of(rng, &[0.0, 0.0, 0.1]),
        ball_collisions: BallCollisions::Physical,
    }
}

fn random_stairs(rng: &mut SeededRng, room: &Room) -> Stairs {
    let top_left = point(rng, room) * xy(one_of(rng, &[0.0, 0.3]), 0.5);
    let (step_width, step_height) = (rng.random_range(0.1..1.0), rng.random_range(0.1..1.0));
    Stairs { top_left, steps: rng.random_range(1..8), step_width, step_height, restitution: restitution(rng) }
}
