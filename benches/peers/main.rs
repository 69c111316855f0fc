//! Times Carom beside Box2D, Rapier and Avian on the same scenes, with energy and overlap.
//!
//! `cargo bench --no-default-features --features peers -- [BALLS] [WORK or ENGINE ...] [rest]`

mod avian;
mod box2d;
mod own;
mod rapier;
mod scene;

use scene::{Ball, Scene};
use std::time::Instant;

const THREADS: usize = 2;
/// More balls than this are timed once, not three times.
const QUICK: usize = 30_000;
/// The longest wait for rest, s.
const LONGEST: u32 = 120;
const STEP: f32 = 1.0 / 60.0;

trait Engine {
    fn step(&mut self);
    /// x, y, vx, vy and spin of one ball.
    fn state(&self, ball: usize) -> [f64; 5];
}

type Build = fn(&Scene) -> Box<dyn Engine>;

const ENGINES: [(&str, Build); 4] =
    [("carom", own::build), ("box2d", box2d::build), ("rapier", rapier::build), ("avian", avian::build)];

/// Milliseconds a step, and the balls at the end.
fn measure(build: Build, scene: &Scene) -> (f64, Vec<Ball>) {
    let (mut engine, steps, started) = (build(scene), 60 * scene.seconds, Instant::now());
    (0..steps).for_each(|_| engine.step());
    let time = started.elapsed().as_secs_f64() * 1e3 / f64::from(steps);
    let moved = |(index, ball): (usize, &Ball)| {
        let [x, y, vx, vy, spin] = engine.state(index);
        Ball { position: [x, y].into(), velocity: [vx, vy].into(), spin, ..*ball }
    };
    (time, scene.balls.iter().enumerate().map(moved).collect())
}

/// The whole seconds that Carom takes to bring all but a thousandth of the balls to rest, up to [`LONGEST`].
fn seconds_to_rest(scene: &Scene) -> u32 {
    let mut carom = own::build(scene);
    let is_still = |_: &u32| {
        (0..60).for_each(|_| carom.step());
        // With no rolling resistance, a stray ball may roll along the floor for ever.
        let moving = (0..scene.balls.len()).filter(|&ball| carom.state(ball)[2..] != [0.0; 3]).count();
        moving <= scene.balls.len() / 1000
    };
    (1..LONGEST).find(is_still).unwrap_or(LONGEST)
}

/// Those of `all` that the arguments name, or the first `usual` if they name none.
fn chosen<T: Copy>(all: &[(&'static str, T)], usual: usize) -> Vec<(&'static str, T)> {
    let named: Vec<_> = all.iter().filter(|(name, _)| std::env::args().any(|word| word == *name)).copied().collect();
    if named.is_empty() { all[..usual].into() } else { named }
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(THREADS).build_global().expect("no pool has started yet");
    let count = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(10_000);
    let (engines, turns) = (chosen(&ENGINES, ENGINES.len()), if count <= QUICK { 3 } else { 1 });
    println!(
        "{count} balls, {THREADS} threads, median of {turns}\n\n| Work | Seconds | Engine | ms a step | Times the first | Energy left | Deepest overlap |\n| --- | --- | --- | --- | --- | --- | --- |"
    );
    for (work, make) in chosen(&scene::WORK, 3) {
        let mut scene = make(count);
        if std::env::args().any(|word| word == "rest") {
            scene.seconds = seconds_to_rest(&scene);
        }
        // The engines take turns, so that a busy spell of the machine slows them alike.
        let mut results = vec![Vec::new(); engines.len()];
        for _ in 0..turns {
            results.iter_mut().zip(&engines).for_each(|(rounds, (_, build))| rounds.push(measure(*build, &scene)));
        }
        let mut first = None;
        for (mut rounds, (engine, _)) in results.into_iter().zip(&engines) {
            rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (time, balls) = &rounds[turns / 2];
            let (energy, overlap) =
                (scene.energy(balls) / scene.energy(&scene.balls), 100.0 * scene.deepest_overlap(balls));
            let (seconds, ratio) = (scene.seconds, time / *first.get_or_insert(*time));
            println!("| {work} | {seconds} | {engine} | {time:.3} | {ratio:.1} | {energy:.6} | {overlap:.1}% |");
        }
    }
}
