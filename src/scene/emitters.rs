//! Pours balls into free space, for emitters and for the mouse.

use super::scatter::clearance;
use super::{
    Ball, Emitter, NextId, PartId, Scatter, Scene, SeededRng, Span, add_balls, present_fixtures, reading, seeded_rng,
};
use crate::physics::{BallCollisions, Position, Radius, STEP, SolverMemory};
use bevy::math::DVec2;
use bevy::prelude::{Resource, World, default};
use rand::RngExt;
use std::collections::BTreeMap;

/// Spots that are tried for a ball before its place is taken to be blocked.
const TRIES: usize = 6;

/// How many balls each emitter has poured.
#[derive(Resource, Clone, Default)]
pub struct Poured(BTreeMap<PartId, u32>);

impl Poured {
    pub fn by(&self, emitter: &Emitter) -> u32 {
        self.0.get(&emitter.id).copied().unwrap_or(emitter.poured)
    }
}

/// The parallelogram that balls appear in: `centre` ± half of each side.
pub struct Nozzle {
    pub centre: DVec2,
    pub sides: [DVec2; 2],
}

impl Emitter {
    /// The line that the stream comes from, m.
    pub fn across(&self) -> DVec2 {
        self.velocity.normalize_or(DVec2::Y).perp() * self.width
    }

    /// The kind of ball that it pours.
    pub fn recipe(&self) -> Scatter {
        let Self { radius, mass, mass_rule, colour, species, velocity, restitution, friction, inertia, .. } = *self;
        let (vx, vy) = (Span::at(velocity.x), Span::at(velocity.y));
        Scatter { vx, vy, radius, mass, mass_rule, colour, species, restitution, friction, inertia, ..default() }
    }
}

/// Makes up to `count` balls in the nozzle, clear of everything else.
pub fn pour(world: &World, recipe: &Scatter, nozzle: &Nozzle, count: usize, rng: &mut SeededRng) -> Vec<Ball> {
    let reach = (nozzle.sides[0].abs() + nozzle.sides[1].abs()) / 2.0 + recipe.radius.max;
    let collide = world.resource::<Scene>().physics.ball_collisions != BallCollisions::Off;
    let mut balls = reading::<(&Position, &Radius)>(world);
    let in_the_way = balls.iter(world).filter(|_| collide).map(|(position, radius)| (position.0, radius.0));
    let mut clearance = clearance(
        world.resource(),
        present_fixtures(world),
        [nozzle.centre - reach, nozzle.centre + reach],
        in_the_way,
    );
    let mut poured: Vec<Ball> = Vec::new();
    for _ in 0..count {
        let mut ball = recipe.ball(nozzle.centre, &world.resource::<Scene>().view.extra, rng);
        let spot =
            || nozzle.centre + nozzle.sides.map(|side| side * rng.random_range(-0.5..0.5)).into_iter().sum::<DVec2>();
        let apart =
            |spot: DVec2| poured.iter().all(|other| other.position.distance(spot) >= other.radius + ball.radius);
        let free = std::iter::repeat_with(spot)
            .take(TRIES)
            .find(|&spot| clearance.fits(spot, ball.radius) && (!collide || apart(spot)));
        if let Some(spot) = free {
            ball.position = spot;
            poured.push(ball);
        }
    }
    poured
}

/// Pours what each emitter owes in this step. A blocked emitter waits; it does not catch up.
pub fn run_emitters(world: &mut World) {
    let scene = world.resource::<Scene>();
    if scene.emitters.is_empty() {
        return;
    }
    let (emitters, seed, step) = (scene.emitters.clone(), scene.seed, world.resource::<SolverMemory>().steps());
    for (index, emitter) in emitters.iter().enumerate() {
        let due_by = |step: u64| (emitter.rate * step as f64 * STEP - 1e-9).ceil() as u64;
        let poured = world.resource::<Poured>().by(emitter);
        let left = emitter.limit.saturating_sub(poured);
        let count = (due_by(step + 1) - due_by(step)).min(left.into()) as usize;
        if count > 0 {
            let nozzle = Nozzle { centre: emitter.position, sides: [emitter.across(), emitter.velocity * STEP] };
            let mut balls =
                pour(world, &emitter.recipe(), &nozzle, count, &mut seeded_rng(seed, (step + 1) << 20 | index as u64));
            world.resource_mut::<Poured>().0.insert(emitter.id, poured + balls.len() as u32);
            world.resource::<Scene>().view.extra.paint_over(world.resource::<NextId>().0 as usize, &mut balls);
            add_balls(world, balls);
        }
    }
}
