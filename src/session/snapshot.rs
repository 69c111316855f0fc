//! A complete copy of the simulation at one moment. Going on from it repeats the run exactly.

use super::action::scene_size;
use crate::measure::{History, Tally};
use crate::physics::{BallMemory, Load, Mass, Position, Radius, SolverMemory, Spin, Track, Velocity};
use crate::scene::{self, BallId, NextId, Poured, Scene, Species};
use crate::view::Colour;
use bevy::prelude::*;

/// Every component of a ball.
type Row = (Position, Velocity, Radius, Mass, Spin, Colour, Species, BallId, BallMemory, Track, Load);

pub struct Snapshot {
    /// In query order, which is part of the state.
    balls: Vec<Row>,
    scene: Scene,
    memory: SolverMemory,
    next_id: NextId,
    poured: Poured,
    pub tally: Tally,
}

impl Snapshot {
    pub fn take(world: &mut World) -> Self {
        let mut query = world.query::<(
            &Position,
            &Velocity,
            &Radius,
            &Mass,
            &Spin,
            &Colour,
            &Species,
            &BallId,
            &BallMemory,
            &Track,
            &Load,
        )>();
        let mut balls = Vec::with_capacity(query.iter(world).len());
        query.iter(world).for_each(|b| balls.push((*b.0, *b.1, *b.2, *b.3, *b.4, *b.5, *b.6, *b.7, *b.8, *b.9, *b.10)));
        Self {
            balls,
            scene: world.resource::<Scene>().clone(),
            memory: world.resource::<SolverMemory>().clone(),
            next_id: *world.resource(),
            poured: world.resource::<Poured>().clone(),
            tally: world.resource::<History>().tally,
        }
    }

    pub fn restore(&self, world: &mut World) {
        scene::clear_balls(world);
        world.spawn_batch(self.balls.iter().copied());
        world.insert_resource(self.scene.clone());
        world.insert_resource(self.memory.clone());
        world.insert_resource(self.next_id);
        world.insert_resource(self.poured.clone());
        scene::sync_settings(world);
    }

    pub fn step(&self) -> u64 {
        self.memory.steps()
    }

    pub fn ball_count(&self) -> usize {
        self.balls.len()
    }

    /// Roughly the bytes that it keeps.
    pub fn size(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.balls[..]) + self.memory.heap_size() + scene_size(&self.scene)
    }
}
