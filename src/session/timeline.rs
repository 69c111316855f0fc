//! Rewind. The timeline keeps a snapshot now and then, and every action. Any moment is reached by
//! restoring the snapshot before it and simulating on, which gives the same bits as the first time.

use super::Action;
use super::snapshot::Snapshot;
use crate::measure::History;
use crate::physics::{PhysicsStep, Playback, SolverMemory};
use bevy::prelude::*;
use std::collections::VecDeque;

/// The most bytes that are kept. The oldest moments go first.
const BUDGET: usize = 256 << 20;
/// The most steps that are kept: two minutes.
const LONGEST: u64 = 7200;

#[derive(Resource, Default)]
pub struct Timeline {
    /// Each is from before the actions of its moment.
    snapshots: VecDeque<Snapshot>,
    /// Each with the number of steps that had been taken.
    actions: VecDeque<(u64, Action)>,
    /// The latest moment that has been played.
    end: u64,
}

fn now(world: &World) -> u64 {
    world.resource::<SolverMemory>().steps()
}

impl Timeline {
    pub(super) fn reset(world: &mut World) {
        let timeline = Self { snapshots: [Snapshot::take(world)].into(), actions: default(), end: now(world) };
        world.insert_resource(timeline);
    }

    /// The first and the last step that can be gone to.
    pub fn range(&self) -> (u64, u64) {
        (self.snapshots.front().map_or(0, Snapshot::step), self.end)
    }

    /// The latest moment up to `step` that takes no simulating to reach.
    pub fn nearest_snapshot(&self, step: u64) -> u64 {
        self.snapshots.iter().map(Snapshot::step).rfind(|at| *at <= step).unwrap_or(self.range().0)
    }

    /// Roughly the bytes that are kept.
    pub fn size(&self) -> usize {
        self.snapshots.iter().map(Snapshot::size).sum::<usize>()
            + self.actions.iter().map(|(_, action)| action.size()).sum::<usize>()
    }

    /// Steps between snapshots. Large scenes have fewer, so that the budget still spans some seconds.
    fn interval(&self) -> u64 {
        self.snapshots.back().map_or(0, |last| last.ball_count() as u64 / 1500).clamp(15, 120)
    }

    fn trim(&mut self) {
        let mut size = self.size();
        while self.snapshots.len() > 1 && (size > BUDGET || self.end - self.snapshots[1].step() >= LONGEST) {
            size -= self.snapshots.pop_front().map_or(0, |oldest| oldest.size());
            let start = self.range().0;
            while let Some((_, action)) = self.actions.pop_front_if(|(step, _)| *step < start) {
                size -= action.size();
            }
        }
    }

    fn replay_actions(&self, world: &mut World) {
        let step = now(world);
        let from = self.actions.partition_point(|(at, _)| *at < step);
        let due = self.actions.range(from..).take_while(|(at, _)| *at == step);
        if due.map(|(_, action)| action.apply(world)).count() > 0 {
            History::sample(world);
        }
    }
}

/// Applies an action and notes it. What had been played after the present no longer happens.
pub(super) fn perform(world: &mut World, action: Action) -> Option<Action> {
    let (inverse, step) = (action.apply(world), now(world));
    let timeline = &mut *world.resource_mut::<Timeline>();
    timeline.snapshots.retain(|snapshot| snapshot.step() <= step);
    timeline.actions.truncate(timeline.actions.partition_point(|(at, _)| *at <= step));
    timeline.actions.push_back((step, action));
    timeline.end = step;
    History::sample(world);
    inverse
}

pub(super) fn after_step(world: &mut World) {
    world.resource_scope(|world, mut timeline: Mut<Timeline>| {
        let step = now(world);
        if step <= timeline.end {
            return timeline.replay_actions(world);
        }
        timeline.end = step;
        if timeline.snapshots.back().is_none_or(|last| step - last.step() >= timeline.interval()) {
            timeline.snapshots.push_back(Snapshot::take(world));
            timeline.trim();
        }
    });
}

/// Pauses, and goes to the moment after `step` steps, or the nearest one that is kept.
pub fn seek(world: &mut World, step: u64) {
    let step = world.resource_scope(|world, timeline: Mut<Timeline>| {
        let (start, end) = timeline.range();
        let step = step.clamp(start, end);
        let snapshot = timeline.snapshots.iter().rfind(|snapshot| snapshot.step() <= step);
        if let Some(snapshot) = snapshot.filter(|snapshot| !(snapshot.step()..=step).contains(&now(world))) {
            snapshot.restore(world);
            History::rewind(world, snapshot.tally);
            timeline.replay_actions(world);
        }
        step
    });
    for _ in now(world)..step {
        world.run_schedule(PhysicsStep);
    }
    let mut playback = world.resource_mut::<Playback>();
    playback.paused = true;
    playback.set_progress(1.0);
}
