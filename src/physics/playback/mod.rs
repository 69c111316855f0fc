//! Runs the fixed step in time with the wall clock.

mod interpolation;

pub use interpolation::Interpolation;

use super::{PhysicsStep, STEP};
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
}

impl Default for Playback {
    fn default() -> Self {
        let frame_budget = Duration::from_millis(30);
        Self { paused: false, speed: 1.0, frame_budget, lag: 0.0, single_steps: 0, achieved_speed: 1.0 }
    }
}

pub(super) fn plugin(app: &mut App) {
    let place_balls = (interpolation::choose_legs, interpolation::move_transforms).chain();
    app.init_resource::<Playback>()
        .add_systems(RunFixedMainLoop, run_due_steps.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
        .add_systems(PostUpdate, place_balls.in_set(Interpolation))
        .configure_sets(PostUpdate, Interpolation.before(TransformSystems::Propagate));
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
            world.run_schedule(PhysicsStep);
        }
        return;
    }
    let started = Instant::now();
    let budget = playback.frame_budget;
    let lag_before = playback.lag;
    let mut lag = lag_before - elapsed * playback.speed.max(0.0) / STEP;
    let mut steps = 0.0;
    while lag < 0.0 && (steps == 0.0 || started.elapsed() < budget) {
        world.run_schedule(PhysicsStep);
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
