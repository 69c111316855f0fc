//! A complete copy of the simulation at one moment. Going on from it repeats the run exactly.

use super::action::scene_size;
use crate::measure::{History, Tally};
use crate::physics::SolverMemory;
use crate::scene::{self, BallHistory, BallHistoryData, BallState, BallStateData, NextId, Poured, Scene};
use bevy::prelude::*;

pub struct Snapshot {
    /// In query order, which is part of the state.
    balls: Vec<(BallState, BallHistory)>,
    scene: Scene,
    memory: SolverMemory,
    next_id: NextId,
    poured: Poured,
    pub tally: Tally,
}

impl Snapshot {
    pub fn take(world: &mut World) -> Self {
        let mut query = world.query::<(BallStateData, BallHistoryData)>();
        let mut balls = Vec::with_capacity(query.iter(world).len());
        query.iter(world).for_each(|(state, history)| balls.push((state.copy(), history.copy())));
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
