//! A run with no window: the window's own systems, stepped as fast as they go.

use super::summary::Summary;
use crate::measure::{self, RestWatch, Totals};
use crate::physics::{
    Impact, PhysicsPlugin, PhysicsStep, Room, STEPS_PER_SECOND, SolverMemory, Stage, StepReport, Workers,
};
use crate::scene::{self, Hits, Scene};
use bevy::prelude::*;
use std::time::Duration;

/// When a run ends.
#[derive(Clone, Copy)]
pub struct Length {
    pub seconds: f64,
    /// Sooner than that, if all has come to rest.
    pub until_rest: bool,
}

pub struct Simulation {
    pub world: World,
    length: Length,
    initial_energy: f64,
    watch: RestWatch,
    rest_time: Option<f64>,
    /// Sums over the steps so far.
    impacts: u64,
    work: f64,
    wall_impulse: f64,
    stage_times: [Duration; Stage::ALL.len()],
}

impl Length {
    pub fn steps(self) -> u64 {
        (self.seconds * f64::from(STEPS_PER_SECOND)).round() as u64
    }
}

impl Simulation {
    pub fn start(scene: Scene, length: Length, workers: Workers) -> Self {
        let mut app = App::new();
        app.insert_resource(workers).insert_resource(scene);
        app.add_plugins((PhysicsPlugin, scene::plugin, measure::within_step_plugin));
        let mut world = std::mem::take(app.world_mut());
        scene::start(&mut world);
        let mut watch = RestWatch::default();
        Self {
            initial_energy: Totals::of(&mut world).energy(),
            rest_time: watch.look(&mut world),
            world,
            length,
            watch,
            impacts: 0,
            work: 0.0,
            wall_impulse: 0.0,
            stage_times: default(),
        }
    }

    pub fn steps(&self) -> u64 {
        self.world.resource::<SolverMemory>().steps()
    }

    pub fn is_over(&self) -> bool {
        self.steps() >= self.length.steps() || self.rest_time.is_some()
    }

    pub fn rest_time(&self) -> Option<f64> {
        self.rest_time
    }

    /// Its impacts can be read until the next.
    pub fn step(&mut self) {
        self.world.resource_mut::<Messages<Impact>>().clear();
        self.world.run_schedule(PhysicsStep);
        let report = self.world.resource::<StepReport>();
        self.impacts += report.impacts as u64;
        self.work += report.work;
        self.wall_impulse += report.wall_impulse;
        for (time, (stage, _)) in self.stage_times.iter_mut().zip(Stage::ALL) {
            *time += report.time_of(stage);
        }
        if self.length.until_rest {
            self.rest_time = self.watch.look(&mut self.world);
        }
    }

    pub fn summary(&mut self, scene: String) -> Summary {
        let totals = Totals::of(&mut self.world);
        let seconds = self.world.resource::<SolverMemory>().time();
        let ms_per_step = |time: Duration| 1e3 * time.as_secs_f64() / self.steps().max(1) as f64;
        let stages = Stage::ALL.into_iter().zip(self.stage_times);
        Summary {
            scene,
            seconds,
            steps: self.steps(),
            rest_time: self.length.until_rest.then_some(self.rest_time),
            balls: totals.balls,
            impacts: self.impacts,
            hits: self.world.resource::<Hits>().total(self.world.resource()),
            initial_energy: self.initial_energy,
            energy: totals.energy(),
            kinetic_energy: totals.kinetic(),
            potential_energy: totals.potential,
            spring_energy: totals.elastic,
            work: self.work,
            momentum: totals.momentum.to_array(),
            temperature: totals.temperature(),
            pressure: measure::pressure(self.wall_impulse, measure::perimeter(self.world.resource::<Room>()), seconds),
            ms_per_step: ms_per_step(self.stage_times.iter().sum()),
            stage_ms_per_step: stages.map(|((_, name), time)| (name, ms_per_step(time))).collect(),
        }
    }
}
