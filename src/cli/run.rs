//! `carom run`: the window's own systems, stepped as fast as they go.

use super::progress::Progress;
use super::{Failure, SceneOptions, seconds};
use crate::measure::{self, IMPACT_HEADER, STATE_HEADER, Totals};
use crate::physics::{Impact, PhysicsPlugin, PhysicsStep, Room, STEPS_PER_SECOND, SolverMemory, Stage, StepReport};
use crate::platform::Output;
use crate::scene;
use bevy::prelude::*;
use clap::{Args, ValueHint};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Run {
    /// A built-in scene's name, a scene file, or a link
    #[arg(value_hint = ValueHint::FilePath)]
    scene: PathBuf,
    /// Simulated time, to the nearest 1/60 s; 0 gives the initial state
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// Write each ball's final state to FILE (- is standard output)
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the states at 0 and every DT seconds instead
    #[arg(long, value_name = "DT", value_parser = interval, requires = "csv", allow_negative_numbers = true)]
    every: Option<f64>,
    /// Write every impact, with its exact time, to FILE (- is standard output)
    #[arg(long, value_name = "FILE")]
    impacts: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

/// Units are SI, but for the times of the stages.
#[derive(Serialize)]
struct Summary {
    scene: String,
    seconds: f64,
    steps: u64,
    balls: usize,
    impacts: u64,
    initial_energy: f64,
    energy: f64,
    kinetic_energy: f64,
    potential_energy: f64,
    spring_energy: f64,
    work: f64,
    momentum: [f64; 2],
    temperature: f64,
    pressure: f64,
    ms_per_step: f64,
    stage_ms_per_step: BTreeMap<&'static str, f64>,
}

fn interval(text: &str) -> Result<f64, String> {
    seconds(text).and_then(|value| if value > 0.0 { Ok(value) } else { Err("must be more than 0".into()) })
}

fn nearest_step(seconds: f64) -> u64 {
    (seconds * f64::from(STEPS_PER_SECOND)).round() as u64
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        self.check_outputs()?;
        let mut app = App::new();
        app.insert_resource(self.options.workers()).insert_resource(self.options.load(&self.scene, self.seconds)?);
        app.add_plugins((PhysicsPlugin, scene::plugin));
        let start = |path: &Option<PathBuf>, header| {
            path.as_deref()
                .map(|path| Output::create(path).and_then(|mut out| writeln!(out, "{header}").map(|()| out)))
                .transpose()
        };
        let table_on_stdout = self.csv.iter().chain(&self.impacts).any(|path| is_stdout(path));
        let progress = Progress::new(nearest_step(self.seconds), !(table_on_stdout && io::stdout().is_terminal()));
        let (mut states, mut impacts) = (start(&self.csv, STATE_HEADER)?, start(&self.impacts, IMPACT_HEADER)?);
        scene::start(app.world_mut());

        let summary = self.simulate(app.world_mut(), &progress, &mut states, &mut impacts)?;
        drop(progress);
        // Neither file is replaced unless both could be written.
        states.iter_mut().chain(&mut impacts).try_for_each(Output::flush)?;
        states.into_iter().chain(impacts).try_for_each(Output::finish)?;
        let text = if self.json { serde_json::to_string_pretty(&summary)? } else { summary.text() };
        Ok(if table_on_stdout { writeln!(io::stderr(), "{text}") } else { writeln!(io::stdout(), "{text}") }?)
    }

    fn check_outputs(&self) -> Result<(), Failure> {
        let real = |path: &PathBuf| std::fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
        let (csv, impacts) = (self.csv.as_ref().and_then(real), self.impacts.as_ref().and_then(real));
        if csv.as_ref().is_some_and(|path| path.is_file() || !path.exists()) && csv == impacts {
            return Err("--csv and --impacts need different files".into());
        }
        if self.scene.is_file() && [csv, impacts].contains(&real(&self.scene)) {
            return Err(format!("a table would overwrite the scene, {}", self.scene.display()).into());
        }
        Ok(())
    }

    /// Whether the states are written after `step` steps.
    fn is_sampled(&self, step: u64) -> bool {
        let Some(every) = self.every else { return step == nearest_step(self.seconds) };
        let every = every.max(1.0 / f64::from(STEPS_PER_SECOND));
        let sample = (step as f64 / f64::from(STEPS_PER_SECOND) / every).round();
        nearest_step(sample * every) == step
    }

    fn simulate(
        &self,
        world: &mut World,
        progress: &Progress,
        states: &mut Option<Output>,
        impacts: &mut Option<Output>,
    ) -> io::Result<Summary> {
        let (steps, initial) = (nearest_step(self.seconds), Totals::of(world));
        let (mut cursor, mut impact_count, mut wall_impulse) = (default(), 0, 0.0);
        let mut work = 0.0;
        let mut stage_ms = Stage::ALL.map(|(_, name)| (name, 0.0));
        for step in 0..=steps {
            if let Some(out) = states.as_mut().filter(|_| self.is_sampled(step)) {
                measure::write_states(world, out)?;
            }
            if step == steps {
                break;
            }
            world.run_schedule(PhysicsStep);
            if let Some(out) = impacts {
                measure::step_impacts(world, &mut cursor).try_for_each(|impact| writeln!(out, "{impact}"))?;
            }
            world.resource_mut::<Messages<Impact>>().clear();
            let report = world.resource::<StepReport>();
            impact_count += report.impacts as u64;
            work += report.work;
            wall_impulse += report.wall_impulse;
            for ((_, mean), (stage, _)) in stage_ms.iter_mut().zip(Stage::ALL) {
                *mean += 1e3 * report.time_of(stage).as_secs_f64() / steps as f64;
            }
            progress.advance()?;
        }
        let (totals, seconds) = (Totals::of(world), world.resource::<SolverMemory>().time());
        Ok(Summary {
            scene: self.scene.display().to_string(),
            seconds,
            steps,
            balls: totals.balls,
            impacts: impact_count,
            initial_energy: initial.energy(),
            energy: totals.energy(),
            kinetic_energy: totals.kinetic(),
            potential_energy: totals.potential,
            spring_energy: totals.elastic,
            work,
            momentum: totals.momentum.to_array(),
            temperature: totals.temperature(),
            pressure: measure::pressure(wall_impulse, measure::perimeter(world.resource::<Room>()), seconds),
            ms_per_step: stage_ms.iter().map(|(_, ms)| ms).sum(),
            stage_ms_per_step: stage_ms.into(),
        })
    }
}

impl Summary {
    fn text(&self) -> String {
        let n = measure::significant;
        [
            format!("scene        {}", self.scene),
            format!("time         {} s in {} steps of {:.3} ms each", n(self.seconds), self.steps, self.ms_per_step),
            format!("balls        {}", self.balls),
            format!("impacts      {}", self.impacts),
            format!("energy       {} J, from {} J at the start", n(self.energy), n(self.initial_energy)),
            format!("  kinetic    {} J", n(self.kinetic_energy)),
            format!("  potential  {} J", n(self.potential_energy)),
            format!("  springs    {} J", n(self.spring_energy)),
            format!("work         {} J, done on the balls by moving obstacles", n(self.work)),
            format!("momentum     ({}, {}) kg m/s", n(self.momentum[0]), n(self.momentum[1])),
            format!("temperature  {} J, the mean kinetic energy of straight motion", n(self.temperature)),
            format!("pressure     {} N/m, the mean over the run", n(self.pressure)),
        ]
        .join("\n")
    }
}
