//! Pours balls into free space, for emitters and for the mouse.

use super::free_space::free_space;
use super::{Ball, Emitter, NextId, PartId, Scatter, Scene, SeededRng, Span, add_balls, seeded_rng};
use crate::physics::{BallCollisions, Bounds, Clearance, STEP, SolverMemory};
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

    fn nozzle(&self) -> Nozzle {
        Nozzle { centre: self.position, sides: [self.across(), self.velocity * STEP] }
    }

    /// The kind of ball that it pours.
    pub fn recipe(&self) -> Scatter {
        let Self { radius, mass, mass_rule, colour, species, velocity, restitution, friction, inertia, .. } = *self;
        let (vx, vy) = (Span::at(velocity.x), Span::at(velocity.y));
        Scatter { vx, vy, radius, mass, mass_rule, colour, species, restitution, friction, inertia, ..default() }
    }
}

impl Nozzle {
    /// The box around any ball that appears in it.
    fn bounds(&self, recipe: &Scatter) -> Bounds {
        Bounds { centre: self.centre, half: (self.sides[0].abs() + self.sides[1].abs()) / 2.0 + recipe.radius.max }
    }

    /// Makes a ball if it finds a free spot, and takes that.
    fn pour_one(&self, recipe: &Scatter, scene: &Scene, space: &mut Clearance, rng: &mut SeededRng) -> Option<Ball> {
        let ball = recipe.ball(self.centre, &scene.view.extra, rng);
        let spot =
            || self.centre + self.sides.map(|side| side * rng.random_range(-0.5..0.5)).into_iter().sum::<DVec2>();
        let position = std::iter::repeat_with(spot).take(TRIES).find(|&spot| space.fits(spot, ball.radius))?;
        if scene.physics.ball_collisions != BallCollisions::Off {
            space.put_ball(None, position, ball.radius);
        }
        Some(Ball { position, ..ball })
    }
}

/// Makes up to `count` balls in the nozzle, clear of everything else.
pub fn pour(world: &World, recipe: &Scatter, nozzle: &Nozzle, count: usize, rng: &mut SeededRng) -> Vec<Ball> {
    let (mut space, _) = free_space(world, &[nozzle.bounds(recipe)]);
    (0..count).filter_map(|_| nozzle.pour_one(recipe, world.resource(), &mut space, rng)).collect()
}

/// Pours what each emitter owes in this step. A blocked emitter waits; it does not catch up.
pub fn run_emitters(world: &mut World) {
    let scene = world.resource::<Scene>();
    let step = world.resource::<SolverMemory>().steps();
    let poured = world.resource::<Poured>();
    let owed = |emitter: &Emitter| {
        let due_by = |step: u64| (emitter.rate * step as f64 * STEP - 1e-9).ceil() as u64;
        (due_by(step + 1) - due_by(step)).min(emitter.limit.saturating_sub(poured.by(emitter)).into())
    };
    let due: Vec<_> = (0_u64..).zip(&scene.emitters).filter(|(_, emitter)| owed(emitter) > 0).collect();
    if due.is_empty() {
        return;
    }
    let boxes: Vec<_> = due.iter().map(|(_, emitter)| emitter.nozzle().bounds(&emitter.recipe())).collect();
    let (mut space, _) = free_space(world, &boxes);
    let mut balls = Vec::new();
    let mut totals = Vec::new();
    for (index, emitter) in due {
        let rng = &mut seeded_rng(scene.seed, (step + 1) << 20 | index);
        let (nozzle, recipe) = (emitter.nozzle(), emitter.recipe());
        let before = balls.len();
        balls.extend((0..owed(emitter)).filter_map(|_| nozzle.pour_one(&recipe, scene, &mut space, rng)));
        totals.push((emitter.id, poured.by(emitter) + (balls.len() - before) as u32));
    }
    scene.view.extra.paint_over(world.resource::<NextId>().0 as usize, &mut balls);
    world.resource_mut::<Poured>().0.extend(totals);
    add_balls(world, balls);
}
