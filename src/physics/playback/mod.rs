//! Runs the fixed step in time with the wall clock.

mod clock;
mod interpolation;
mod transforms;

pub use interpolation::Interpolation;
pub use transforms::{Transforms, place_new_balls};

use super::{BallSetAside, Impact, PhysicsSet, PhysicsStep, STEP};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::message::{MessageUpdateSystems, message_update_condition};
use bevy::platform::time::Instant;
use bevy::prelude::*;
use std::time::Duration;

/// How simulated time follows the app's [`Time`]. It changes when steps run, never what they do.
#[derive(Resource, Clone, Debug)]
pub struct Playback {
    /// While paused, only [`Self::step_once`] advances the world.
    pub paused: bool,
    /// Simulated seconds for each second of the app's time.
    pub speed: f64,
    /// A frame starts no further step after this much wall time. A heavy scene then runs slower
    /// than asked, and the app stays responsive.
    pub frame_budget: Duration,
    /// How far the present is behind the end of the last step, in steps, from 0 to 1.
    lag: f64,
    single_steps: u32,
    achieved_speed: f64,
    /// While it runs a step: when that began, and how many steps the present is ahead of its start.
    running: Option<(Tick, f64)>,
}

impl Playback {
    /// Pauses, and calls off any single steps that are still to be taken.
    pub fn pause(&mut self) {
        self.paused = true;
        self.single_steps = 0;
    }

    /// Pauses, and takes one step in the next frame.
    pub fn step_once(&mut self) {
        self.paused = true;
        self.single_steps += 1;
    }

    /// Whether the next frame may take a step.
    pub fn is_running(&self) -> bool {
        !self.paused || self.single_steps > 0
    }

    /// How far into the last step the present lies, from 0 to 1. Draw the balls there.
    pub fn progress(&self) -> f64 {
        1.0 - self.lag
    }

    /// Sets [`Self::progress`], for an app that runs the steps itself.
    pub fn set_progress(&mut self, progress: f64) {
        self.lag = 1.0 - progress.clamp(0.0, 1.0);
    }

    /// The speed that the machine has managed lately.
    pub fn achieved_speed(&self) -> f64 {
        self.achieved_speed
    }

    /// The steps that an obstacle takes to follow a move that was written at `changed`. A move within a
    /// step takes that step. One that a frame has made is followed one step behind the present, which
    /// gives a steady speed however frames and steps fall.
    pub(super) fn steps_to_follow(&self, changed: Tick) -> f64 {
        match self.running {
            Some((began, ahead)) if (changed.get().wrapping_sub(began.get()) as i32) < 0 => 1.0 + ahead,
            _ => 1.0,
        }
    }
}

impl Default for Playback {
    fn default() -> Self {
        let frame_budget = Duration::from_millis(30);
        Self { paused: false, speed: 1.0, frame_budget, lag: 0.0, single_steps: 0, achieved_speed: 1.0, running: None }
    }
}

pub(super) fn plugin(app: &mut App) {
    let place_new = (transforms::place_new_balls, transforms::place_new_obstacles);
    let place_balls = (place_new.chain(), interpolation::choose_legs, transforms::move_transforms).chain();
    let begin_frame = (clock::begin_frame, clock::drop_old_messages.run_if(message_update_condition));
    app.init_resource::<Playback>()
        .init_resource::<clock::Clock>()
        .init_resource::<Messages<Impact>>()
        .init_resource::<Messages<BallSetAside>>()
        .add_systems(First, begin_frame.before(MessageUpdateSystems))
        .add_systems(PhysicsStep, clock::enter_step.before(PhysicsSet::Before))
        .add_systems(PhysicsStep, clock::leave_step.after(PhysicsSet::After))
        .add_systems(RunFixedMainLoop, run_due_steps.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
        .add_systems(PostUpdate, place_balls.in_set(Interpolation))
        .configure_sets(PostUpdate, Interpolation.before(TransformSystems::Propagate));
}

fn run_step(world: &mut World, ahead: f64) {
    world.resource_mut::<Playback>().running = Some((world.change_tick(), ahead));
    world.run_schedule(PhysicsStep);
    world.resource_mut::<Playback>().running = None;
}

fn run_due_steps(world: &mut World) {
    let elapsed = world.get_resource::<Time>().map_or(0.0, Time::delta_secs_f64);
    let real = world.get_resource::<Time<Real>>().map_or(elapsed, Time::delta_secs_f64);
    let mut playback = world.resource_mut::<Playback>();
    if playback.paused {
        // What a paused world shows is what its components hold.
        playback.lag = 0.0;
        playback.achieved_speed = playback.speed;
        for _ in 0..std::mem::take(&mut playback.single_steps) {
            run_step(world, 0.0);
        }
        return;
    }
    let started = Instant::now();
    let budget = playback.frame_budget;
    let lag_before = playback.lag;
    let mut lag = lag_before - elapsed * playback.speed.max(0.0) / STEP;
    let mut steps = 0.0;
    while lag < 0.0 && (steps == 0.0 || started.elapsed() < budget) {
        run_step(world, -lag);
        lag += 1.0;
        steps += 1.0;
    }
    let mut playback = world.resource_mut::<Playback>();
    playback.lag = lag.max(0.0);
    if real > 0.0 {
        let speed = (steps + lag_before - playback.lag) * STEP / real;
        // An average over about the last second.
        playback.achieved_speed += (speed - playback.achieved_speed) * real.min(0.25);
    }
}
