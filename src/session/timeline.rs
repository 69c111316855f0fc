//! Rewind. The timeline keeps a snapshot now and then, and what each edit did to the run. Any moment is
//! reached by restoring the snapshot before it and simulating on, which gives the same bits as the first time.

use super::snapshot::Snapshot;
use crate::measure::History;
use crate::physics::{PhysicsStep, Playback, Position, SolverMemory, Spin, Velocity};
use crate::scene::{self, Ball, BallId, Scene};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::collections::VecDeque;
use std::sync::Arc;

/// The most bytes that are kept. The oldest moments go first.
pub(super) const BUDGET: usize = crate::platform::CAPACITY.history;
/// The most steps that are kept: two minutes.
const LONGEST: u64 = 7200;

/// Balls times steps that one frame simulates on its way to a moment.
const QUICK_BALL_STEPS: u64 = 200_000;

/// What an edit does to the run.
pub(super) enum Action {
    SetScene { scene: Box<Scene>, push_steps: Option<f64> },
    ChangeBalls { put: Vec<(BallId, Ball)>, erased: Vec<BallId> },
    ScaleSpeeds(f64),
}

/// Its snapshots and actions are shared with the copies that undo keeps.
#[derive(Resource, Clone, Default)]
pub struct Timeline {
    /// Each is from before the actions of its moment.
    snapshots: VecDeque<Arc<Snapshot>>,
    /// Each with the number of steps that had been taken.
    actions: VecDeque<(u64, Arc<Action>)>,
    /// The latest moment that has been played.
    end: u64,
    /// Roughly the bytes of both lists.
    size: usize,
    is_edited: bool,
    /// Balls have been added, changed or erased in this run and not in the set-up.
    pub has_loose_balls: bool,
}

fn now(world: &World) -> u64 {
    world.resource::<SolverMemory>().steps()
}

impl Action {
    fn size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::SetScene { scene, .. } => scene.size(),
                Self::ChangeBalls { put, erased } => size_of_val(&put[..]) + size_of_val(&erased[..]),
                Self::ScaleSpeeds(_) => 0,
            }
    }

    fn apply(&self, world: &mut World) {
        match self {
            Self::SetScene { scene, push_steps } => {
                let old = std::mem::replace(&mut *world.resource_mut::<Scene>(), (**scene).clone());
                let factor = (scene.room.size() / old.room.size()).min(DVec2::ONE);
                let mut balls = world.query::<&mut Position>();
                let is_squeezed = factor != DVec2::ONE && balls.iter(world).any(|ball| !scene.room.contains(ball.0));
                if is_squeezed && scene.is_free_gas() {
                    balls.iter_mut(world).for_each(|mut position| position.0 *= factor);
                }
                scene::sync_settings(world, *push_steps);
            }
            Self::ChangeBalls { put, erased } => scene::change_balls(world, put, erased),
            Self::ScaleSpeeds(factor) => {
                for (mut velocity, mut spin) in world.query::<(&mut Velocity, &mut Spin)>().iter_mut(world) {
                    velocity.0 *= factor;
                    spin.0 *= factor;
                }
            }
        }
    }
}

impl Timeline {
    pub(super) fn reset(world: &mut World) {
        let mut timeline = Self { end: now(world), ..default() };
        timeline.push_snapshot(Snapshot::take(world));
        world.insert_resource(timeline);
    }

    /// The first and the last step that can be gone to.
    pub fn range(&self) -> (u64, u64) {
        (self.snapshots.front().map_or(0, |first| first.step()), self.end)
    }

    /// The latest moment up to `step` that takes no simulating to reach.
    pub fn nearest_snapshot(&self, step: u64) -> u64 {
        self.snapshots.iter().map(|snapshot| snapshot.step()).rfind(|at| *at <= step).unwrap_or(self.range().0)
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    /// Whether the run has been edited, and has not taken a step.
    pub(super) fn is_edited_start(&self) -> bool {
        self.end == 0 && self.is_edited
    }

    pub(super) fn has_actions_after(&self, step: u64) -> bool {
        self.actions.back().is_some_and(|(at, _)| *at > step)
    }

    /// As much of it around `step` as fits in `budget` bytes, if any does.
    pub(super) fn recent(&self, budget: usize, step: u64) -> Option<Self> {
        let mut recent = self.clone();
        if recent.size > budget {
            recent.drop_future(step);
            recent.trim(budget);
        }
        (recent.size <= budget).then_some(recent)
    }

    /// Steps between snapshots. Large scenes have fewer, so that the budget still spans some seconds.
    fn interval(&self) -> u64 {
        self.snapshots.back().map_or(0, |last| last.ball_count() as u64 / 1500).clamp(15, 120)
    }

    fn push_snapshot(&mut self, snapshot: Snapshot) {
        self.size += snapshot.size();
        self.snapshots.push_back(Arc::new(snapshot));
    }

    fn drop_future(&mut self, step: u64) {
        while let Some(snapshot) = self.snapshots.pop_back_if(|snapshot| snapshot.step() > step) {
            self.size -= snapshot.size();
        }
        while let Some((_, action)) = self.actions.pop_back_if(|(at, _)| *at > step) {
            self.size -= action.size();
        }
        self.end = step;
    }

    fn trim(&mut self, budget: usize) {
        while self.snapshots.len() > 1 && (self.size > budget || self.end - self.snapshots[1].step() >= LONGEST) {
            self.size -= self.snapshots.pop_front().map_or(0, |oldest| oldest.size());
            let start = self.range().0;
            while let Some((_, action)) = self.actions.pop_front_if(|(step, _)| *step < start) {
                self.size -= action.size();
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
pub(super) fn perform(world: &mut World, action: Action) {
    action.apply(world);
    History::sample(world);
    let step = now(world);
    world.resource_scope(|world, mut timeline: Mut<Timeline>| {
        timeline.drop_future(step);
        timeline.size += action.size();
        timeline.actions.push_back((step, Arc::new(action)));
        // Many edits in one pause can outweigh the state that they lead to. Then the timeline starts from that.
        let since = timeline.snapshots.back().map_or(0, |last| last.step());
        let actions = timeline.actions.iter().rev().take_while(|(at, _)| *at >= since);
        if timeline.size > BUDGET && actions.map(|(_, action)| action.size()).sum::<usize>() > BUDGET / 4 {
            *timeline = Timeline { end: step, has_loose_balls: timeline.has_loose_balls, ..default() };
            timeline.push_snapshot(Snapshot::take(world));
        }
        timeline.is_edited = true;
        timeline.trim(BUDGET);
    });
}

pub(super) fn after_step(world: &mut World) {
    world.resource_scope(|world, mut timeline: Mut<Timeline>| {
        let step = now(world);
        if step <= timeline.end {
            return timeline.replay_actions(world);
        }
        timeline.end = step;
        if timeline.snapshots.back().is_none_or(|last| step - last.step() >= timeline.interval()) {
            timeline.push_snapshot(Snapshot::take(world));
            timeline.trim(BUDGET);
        }
    });
}

/// Goes towards `step` by as many steps as are quick to simulate, and says whether it has got there.
pub fn seek_a_little(world: &mut World, step: u64) -> bool {
    let (timeline, present) = (world.resource::<Timeline>(), now(world));
    let step = step.clamp(timeline.range().0, timeline.range().1);
    let from =
        if present <= step { timeline.nearest_snapshot(step).max(present) } else { timeline.nearest_snapshot(step) };
    let balls = timeline.snapshots.back().map_or(0, |last| last.ball_count() as u64);
    seek(world, step.min(from + 1 + QUICK_BALL_STEPS / balls.max(1)));
    now(world) == step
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
