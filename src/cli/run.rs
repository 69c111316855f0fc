//! `carom run`: one run and its tables, or a sweep.

use super::progress::Progress;
use super::simulation::{Length, Simulation};
use super::summary::Summary;
use super::sweep::{Axis, Sweep};
use super::table::Table;
use super::{Failure, SceneOptions, as_typed, check_outputs, seconds};
use crate::measure::{self, IMPACT_HEADER, STATE_HEADER, WithinStep};
use crate::physics::{Radius, STEPS_PER_SECOND};
use crate::platform::Destination;
use crate::scene::reading;
use bevy::prelude::*;
use clap::{Args, ValueHint};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

/// How long a run waits for rest unless it is told, s.
const WAIT_FOR_REST: f64 = 600.0;
/// The shortest time between rows, s.
const SHORTEST_INTERVAL: f64 = 1e-6;
/// The most rows within one step, all of which are in memory at once.
const MOST_ROWS_IN_A_STEP: usize = 10_000_000;
/// A time this close to the end of a step, in steps, is that.
const SAME_TIME: f64 = 1e-6;

#[derive(Args)]
pub struct Run {
    /// A built-in scene's name, a scene file, or a link
    #[arg(value_hint = ValueHint::FilePath)]
    scene: PathBuf,
    /// Simulated time, to the nearest 1/60 s; 0 gives the initial state
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    #[arg(required_unless_present = "until_rest")]
    seconds: Option<f64>,
    /// End as soon as all is still, and report when that was [default S: 600]
    #[arg(long)]
    until_rest: bool,
    /// Write each ball's final state, or a sweep's rows, to FILE (- is standard output)
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the states at 0 and every DT seconds instead
    #[arg(long, value_name = "DT", value_parser = interval, requires = "csv", allow_negative_numbers = true)]
    every: Option<f64>,
    /// Write every impact, with its exact time, to FILE (- is standard output)
    #[arg(long, value_name = "FILE")]
    impacts: Option<PathBuf>,
    /// Run once for each value, given as FROM:TO:COUNT or as A,B,C (several give a grid)
    #[arg(long, value_name = "KEY=VALUES", conflicts_with_all = ["every", "impacts"])]
    sweep: Vec<Axis>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

/// The times at which the states are written.
struct Samples {
    every: f64,
    /// The number of the next, and of the last.
    next: u64,
    last: u64,
}

fn interval(text: &str) -> Result<f64, String> {
    let value = seconds(text)?;
    if value >= SHORTEST_INTERVAL { Ok(value) } else { Err(format!("must be at least {SHORTEST_INTERVAL:e} s")) }
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let length = Length { seconds: self.seconds.unwrap_or(WAIT_FOR_REST), until_rest: self.until_rest };
        let outputs = [("--csv", self.csv.as_deref()), ("--impacts", self.impacts.as_deref())];
        check_outputs(&outputs, &[("the scene", Some(&self.scene))])?;
        if !self.sweep.is_empty() {
            let rows = self.csv.as_deref().or((!self.json).then_some(Path::new("-")));
            if self.json && rows.is_some_and(is_stdout) {
                return Err("a sweep's --json and --csv cannot both go to standard output".into());
            }
            return Sweep::new(&self.scene, &self.options, self.sweep, length)?.execute(rows, self.json);
        }
        let scene = self.options.load(&self.scene, length.seconds)?;
        let table_on_stdout = self.csv.iter().chain(&self.impacts).any(|path| is_stdout(path));
        let progress = Progress::new(length.steps(), !(table_on_stdout && io::stdout().is_terminal()));
        let mut tables = [Table::create(self.csv.as_deref())?, Table::create(self.impacts.as_deref())?];
        let simulation = Simulation::start(scene, length, self.options.workers());
        let Some(summary) = self.simulate(simulation, length, &progress, &mut tables)? else { return Ok(()) };
        drop(progress);
        Table::finish(tables)?;
        let text = if self.json { serde_json::to_string_pretty(&summary)? } else { summary.text() };
        Ok(if table_on_stdout { writeln!(io::stderr(), "{text}") } else { writeln!(io::stdout(), "{text}") }?)
    }

    /// There is no summary if the readers of all tables have left before the end.
    fn simulate(
        &self,
        mut simulation: Simulation,
        length: Length,
        progress: &Progress,
        [states, impacts]: &mut [Table; 2],
    ) -> io::Result<Option<Summary>> {
        states.write(|out| writeln!(out, "{STATE_HEADER}"))?;
        impacts.write(|out| writeln!(out, "{IMPACT_HEADER}"))?;
        let mut samples = self.every.map(|every| Samples::new(every, length.seconds));
        if samples.is_some() {
            states.write(|out| measure::write_states(&mut simulation.world, out))?;
        }
        while !simulation.is_over() {
            match samples.as_mut().filter(|_| states.is_wanted()) {
                Some(samples) => samples.step(&mut simulation, states)?,
                None => simulation.step(),
            }
            impacts.write(|out| {
                let mut cursor = default();
                measure::step_impacts(&simulation.world, &mut cursor).try_for_each(|impact| writeln!(out, "{impact}"))
            })?;
            if (states.is_abandoned || impacts.is_abandoned) && !states.is_wanted() && !impacts.is_wanted() {
                return Ok(None);
            }
            progress.advance(1)?;
        }
        let summary = simulation.summary(self.scene.display().to_string());
        match &mut samples {
            None => states.write(|out| measure::write_states(&mut simulation.world, out))?,
            // The last of them may lie just past the step that is nearest to the end.
            Some(samples) if samples.next <= samples.last && simulation.rest_time().is_none() => {
                samples.step(&mut simulation, states)?;
            }
            Some(_) => {}
        }
        Ok(Some(summary))
    }
}

pub fn is_stdout(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::Stdout))
}

impl Samples {
    fn new(every: f64, seconds: f64) -> Self {
        Self { every, next: 1, last: as_typed(seconds / every) as u64 }
    }

    /// Takes a step, and writes the states at the times that fall within it or at its end.
    fn step(&mut self, simulation: &mut Simulation, states: &mut Table) -> io::Result<()> {
        let end = (simulation.steps() + 1) as f64;
        let in_steps = |time: f64| time * f64::from(STEPS_PER_SECOND);
        let coming = (self.next..=self.last).map(|number| as_typed(number as f64 * self.every));
        let mut times: Vec<_> = coming.take_while(|time| in_steps(*time) <= end + SAME_TIME).collect();
        self.next += times.len() as u64;
        let is_end_sampled = times.pop_if(|time| in_steps(*time) >= end - SAME_TIME).is_some();
        let balls = reading::<&Radius>(&simulation.world).iter(&simulation.world).len();
        if times.len() * balls > MOST_ROWS_IN_A_STEP {
            let most = MOST_ROWS_IN_A_STEP;
            return Err(io::Error::other(format!(
                "--every is too short for {balls} balls: 1/60 s may have {most} rows"
            )));
        }

        simulation.world.resource_mut::<WithinStep>().times = times;
        simulation.step();
        let world = &mut simulation.world;
        states.write(|out| world.resource::<WithinStep>().write(world, out))?;
        world.resource_mut::<WithinStep>().times.clear();
        if is_end_sampled {
            states.write(|out| measure::write_states(world, out))?;
        }
        Ok(())
    }
}
