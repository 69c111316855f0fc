//! Sums over the balls of a run, which tell whether an edit leaves too many, too fast or too small.

use super::Changes;
use crate::physics::limits::Refusal;
use crate::physics::{BallCollisions, Radius, Velocity};
use crate::scene::{self, BallId, IdIndex, Poured, Scene};
use bevy::prelude::*;
use std::f64::consts::PI;

/// The share of the room that edits may fill with balls. Random discs jam at about this.
const TIGHTEST: f64 = 0.85;

#[derive(Default)]
pub struct Crowd {
    count: f64,
    /// m.
    radii: f64,
    largest: f64,
    /// m².
    covered: f64,
    /// m²/s².
    square_speeds: f64,
    poured: Poured,
}

impl Crowd {
    /// The world's balls as they would be after `changes`, at `speed_factor` times their speeds.
    pub fn after(world: &World, changes: &Changes, speed_factor: f64) -> Self {
        let mut query = scene::reading::<(&BallId, &Radius, &Velocity)>(world);
        let replaced = IdIndex::of(changes.balls.iter().map(|(id, _)| id).chain(&changes.erased).copied());
        let staying = query
            .iter(world)
            .filter(|(id, ..)| !replaced.has(**id))
            .map(|(_, radius, velocity)| (radius.0, velocity.0));
        let mut crowd = Self { poured: world.resource::<Poured>().clone(), ..default() };
        for (radius, velocity) in staying.chain(changes.balls.iter().map(|(_, ball)| (ball.radius, ball.velocity))) {
            crowd.count += 1.0;
            crowd.radii += radius;
            crowd.largest = crowd.largest.max(radius);
            crowd.covered += PI * radius * radius;
            crowd.square_speeds += (velocity * speed_factor).length_squared();
        }
        crowd
    }

    fn share_of(&self, scene: &Scene) -> f64 {
        let collide = scene.physics.ball_collisions != BallCollisions::Off;
        if collide { self.covered / (scene.room.width * scene.room.headroom()) } else { 0.0 }
    }

    /// Refuses it in `scene`, unless it was no better `before`, in `present`: a bad state can always be mended.
    pub fn check(&self, scene: &Scene, before: &Self, present: &Scene) -> Result<(), Refusal> {
        if self.count == 0.0 {
            return Ok(());
        }
        scene.room.check_radius(self.largest)?;
        let to_pour = scene.emitters.iter().map(|emitter| emitter.limit.saturating_sub(self.poured.by(emitter)));
        scene::check_ball_count(self.count + to_pour.map(f64::from).sum::<f64>())?;
        let share = self.share_of(scene);
        // The sums are taken in another order, so they may differ by rounding alone.
        if share > TIGHTEST.max(before.share_of(present) + 1e-9) {
            return Err(Refusal::new(
                "room",
                format!("more balls than fit: they would cover {:.0}% of it", 100.0 * share),
            ));
        }
        for check in [Self::check_pace, Self::check_fall] {
            if check(before, present).is_ok() {
                check(self, scene)?;
            }
        }
        Ok(())
    }

    fn check_pace(&self, scene: &Scene) -> Result<(), Refusal> {
        let typical = (self.count, self.radii / self.count, (self.square_speeds / self.count).sqrt());
        scene::check_pace(&scene.room, [typical].into_iter())
    }

    fn check_fall(&self, scene: &Scene) -> Result<(), Refusal> {
        scene::check_fall(&scene.physics, [(self.count, self.radii / self.count)].into_iter())
    }
}
