//! A complete copy of the simulation at one moment. Going on from it repeats the run exactly.

use crate::measure::{History, Tally};
use crate::physics::SolverMemory;
use crate::scene::{
    self, BallHistory, BallHistoryData, BallId, BallState, BallStateData, Hits, LinkStates, NextId, OwnMaterial, Poses,
    Poured, Scene,
};
use crate::sound::NotesPlayed;
use bevy::prelude::*;

pub struct Snapshot {
    /// In query order, which is part of the state.
    balls: Vec<(BallState, BallHistory)>,
    /// In the same order. It is empty if no ball has one.
    materials: Vec<OwnMaterial>,
    poses: Poses,
    links: LinkStates,
    scene: Scene,
    memory: SolverMemory,
    next_id: NextId,
    poured: Poured,
    hits: Hits,
    notes: NotesPlayed,
    pub tally: Tally,
}

impl Snapshot {
    pub fn take(world: &mut World) -> Self {
        let mut query = world.query::<(BallStateData, BallHistoryData)>();
        let mut balls = Vec::with_capacity(query.iter(world).len());
        query.iter(world).for_each(|(state, history)| balls.push((state.copy(), history.copy())));
        let mut materials = Vec::new();
        if OwnMaterial::is_in_use(world) {
            materials.extend(world.query_filtered::<EntityRef, With<BallId>>().iter(world).map(OwnMaterial::of));
        }
        Self {
            balls,
            materials,
            poses: Poses::take(world),
            links: LinkStates::take(world),
            scene: world.resource::<Scene>().clone(),
            memory: world.resource::<SolverMemory>().clone(),
            next_id: *world.resource(),
            poured: world.resource::<Poured>().clone(),
            hits: world.resource::<Hits>().clone(),
            notes: world.get_resource().copied().unwrap_or_default(),
            tally: world.resource::<History>().tally,
        }
    }

    pub fn restore(&self, world: &mut World) {
        scene::clear_balls(world);
        let balls: Vec<_> = world.spawn_batch(self.balls.iter().copied()).collect();
        for (ball, material) in balls.into_iter().zip(&self.materials) {
            material.give_to(&mut world.entity_mut(ball));
        }
        world.insert_resource(self.scene.clone());
        world.insert_resource(self.memory.clone());
        world.insert_resource(self.next_id);
        world.insert_resource(self.poured.clone());
        world.insert_resource(self.hits.clone());
        world.insert_resource(self.notes);
        scene::sync_settings(world, None);
        self.poses.restore(world);
        self.links.restore(world);
    }

    pub fn step(&self) -> u64 {
        self.memory.steps()
    }

    pub fn ball_count(&self) -> usize {
        self.balls.len()
    }

    /// Roughly the bytes that it keeps.
    pub fn size(&self) -> usize {
        let lists =
            size_of_val(&self.balls[..]) + size_of_val(&self.materials[..]) + self.poses.size() + self.links.size();
        size_of::<Self>() + lists + self.hits.size() + self.memory.heap_size() + self.scene.size()
    }
}
