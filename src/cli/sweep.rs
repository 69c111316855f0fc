//! `--sweep`: one run for each value of some keys, on all cores, with a row for each.

use super::progress::Progress;
use super::run::is_stdout;
use super::simulation::{Length, Simulation};
use super::summary::Summary;
use super::table::{Table, cell};
use super::{Failure, SceneOptions, as_typed, ready_to_play};
use crate::physics::Workers;
use crate::scene::{self, Override, Scene, Source, split_list};
use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

const MOST_RUNS: usize = 1_000_000;

/// A key, and the values that it takes.
#[derive(Clone)]
pub struct Axis {
    key: String,
    values: Vec<String>,
}

pub struct Sweep {
    name: String,
    text: String,
    /// What holds for every run.
    overrides: Vec<Override>,
    axes: Vec<Axis>,
    runs: usize,
    length: Length,
    threads: usize,
}

impl FromStr for Axis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let usage = "expected KEY=FROM:TO:COUNT or KEY=A,B,C, such as physics.friction=0:0.5:6";
        let (key, values) = text.split_once('=').filter(|(key, _)| !key.trim().is_empty()).ok_or(usage)?;
        let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        let values = match values.split(':').collect::<Vec<_>>()[..] {
            [from, to, count] => {
                let (from, to) = number(from).zip(number(to)).ok_or(usage)?;
                let count = count.trim().parse().ok().filter(|count| (2..=MOST_RUNS).contains(count));
                let count = count.ok_or(format!("COUNT, the number of values, must be from 2 to {MOST_RUNS}"))?;
                let weighted = |end: f64, weight: usize| as_typed(end * weight as f64);
                let value = |place| (weighted(from, count - 1 - place) + weighted(to, place)) / (count - 1) as f64;
                (0..count).map(|place| as_typed(value(place)).to_string()).collect()
            }
            [from, _, ..] if number(from).is_some() => return Err(usage.into()),
            _ => split_list(values).into_iter().map(String::from).collect(),
        };
        Ok(Self { key: key.trim().into(), values })
    }
}

impl Sweep {
    /// Checks every run's scene, so that no bad value ends a sweep halfway.
    pub fn new(scene: &Path, options: &SceneOptions, axes: Vec<Axis>, length: Length) -> Result<Self, Failure> {
        let runs = axes.iter().fold(1, |runs: usize, axis| runs.saturating_mul(axis.values.len()));
        if runs > MOST_RUNS {
            return Err(format!("a sweep may have {MOST_RUNS} runs, not {runs}").into());
        }
        for (place, axis) in axes.iter().enumerate() {
            if axes[..place].iter().any(|earlier| Override::new(&earlier.key, "").concerns(&axis.key)) {
                return Err(format!("{} is swept twice", axis.key).into());
            }
        }
        let source = Source::find(scene)?;
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = options.threads.map_or(cores, usize::from);
        let sweep = Self {
            name: source.name(),
            text: source.text()?,
            overrides: options.overrides(),
            axes,
            runs,
            length,
            threads,
        };
        (0..runs).try_for_each(|run| sweep.scene(run).map(drop))?;
        Ok(sweep)
    }

    /// Each key with its value in one run. The last key changes fastest.
    fn settings(&self, run: usize) -> impl Iterator<Item = (&str, &str)> {
        let mut period = self.runs;
        self.axes.iter().map(move |axis| {
            period /= axis.values.len();
            (&*axis.key, &*axis.values[run / period % axis.values.len()])
        })
    }

    fn scene(&self, run: usize) -> Result<Scene, Failure> {
        let swept = self.settings(run).map(|(key, value)| Override::new(key, value).given_by("--sweep"));
        let overrides: Vec<_> = self.overrides.iter().cloned().chain(swept).collect();
        ready_to_play(scene::parse(&self.text, &self.name, &overrides)?, self.length.seconds)
    }

    fn run(&self, run: usize, progress: &Progress, is_called_off: &AtomicBool) -> Result<Summary, Failure> {
        // Whole runs share the threads better than their steps can.
        let workers = Workers::new((self.threads / self.runs).clamp(1, 8));
        let mut simulation = Simulation::start(self.scene(run)?, self.length, workers);
        while !simulation.is_over() && !is_called_off.load(Ordering::Relaxed) {
            simulation.step();
            progress.advance(1)?;
        }
        progress.advance(self.length.steps() - simulation.steps())?;
        Ok(simulation.summary(self.name.clone()))
    }

    /// Writes the rows to `path`, in order and as they come, and prints them as JSON if asked.
    pub fn execute(&self, path: Option<&Path>, json: bool) -> Result<(), Failure> {
        let is_on_screen = path.is_some_and(is_stdout) && io::stdout().is_terminal();
        let progress = Progress::new(self.length.steps().saturating_mul(self.runs as u64), true);
        let mut table = Table::create(path)?;
        let mut objects = Vec::new();
        self.for_each_summary(&progress, |run, summary| {
            let write = |out: &mut dyn Write| self.write_row(run, &summary, out).and_then(|()| out.flush());
            if is_on_screen { progress.hidden_during(|| table.write(write)) } else { table.write(write) }?;
            if json {
                let mut object = serde_json::to_value(&summary)?;
                object["sweep"] = self.settings(run).map(|(key, value)| (key, json_value(value))).collect();
                objects.push(object);
            }
            if table.is_abandoned && !json { Err(io::Error::from(io::ErrorKind::BrokenPipe).into()) } else { Ok(()) }
        })?;
        drop(progress);
        Table::finish([table])?;
        match path {
            _ if json => writeln!(io::stdout(), "{}", serde_json::to_string_pretty(&objects)?)?,
            Some(path) if !is_stdout(path) => writeln!(io::stdout(), "wrote {}: {} runs", path.display(), self.runs)?,
            _ => {}
        }
        Ok(())
    }

    /// Does the runs on several threads, and hands over their summaries in order until that fails.
    fn for_each_summary(
        &self,
        progress: &Progress,
        mut take: impl FnMut(usize, Summary) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let next_run = &AtomicUsize::new(0);
        let is_called_off = &AtomicBool::new(false);
        let (sender, finished) = mpsc::channel();
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, self.threads.min(self.runs)) {
                let runs = std::iter::repeat_with(|| next_run.fetch_add(1, Ordering::Relaxed));
                let mut runs = runs.take_while(|run| *run < self.runs);
                scope.spawn(move || runs.all(|run| sender.send((run, self.run(run, progress, is_called_off))).is_ok()));
            }
            let mut early = BTreeMap::new();
            let mut due = 0;
            let outcome = finished.into_iter().try_for_each(|(run, summary)| {
                early.insert(run, summary?);
                while let Some(summary) = early.remove(&due) {
                    take(due, summary)?;
                    due += 1;
                }
                Ok(())
            });
            is_called_off.store(true, Ordering::Relaxed);
            outcome
        })
    }

    fn write_row(&self, run: usize, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        let settings = self.settings(run).map(|(key, value)| (cell(key), cell(value)));
        let results = summary.cells().into_iter().map(|(name, value)| (name.into(), value));
        let (names, cells): (Vec<String>, Vec<String>) = settings.chain(results).unzip();
        if run == 0 {
            writeln!(out, "{}", names.join(","))?;
        }
        writeln!(out, "{}", cells.join(","))
    }
}

fn json_value(typed: &str) -> serde_json::Value {
    serde_json::to_value(scene::loose_value(typed)).unwrap_or_default()
}
