//! The command line.

mod graphics;
mod mp4;
mod paint;
mod play;
mod progress;
mod record;
mod run;
mod scenes;
mod simulation;
mod summary;
mod sweep;
mod table;

use crate::platform::Destination;
use crate::scene::{self, Override, Scene, Source};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint, value_parser};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Whatever went wrong, in words for the user.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The longest run, s: about thirty years.
const LONGEST: f64 = 1e9;

#[derive(Parser)]
#[command(name = "carom", version, args_conflicts_with_subcommands = true)]
#[command(about = "A 2D bouncing-ball sandbox on exact physics. With no command, it plays SCENE in a window.")]
struct Cli {
    /// A built-in scene's name, a scene file, or a link
    #[arg(default_value = "room", value_hint = ValueHint::FilePath)]
    scene: PathBuf,
    /// Colour the balls so that they come to rest as this picture, a PNG or a JPEG
    #[arg(long, value_name = "FILE")]
    paint: Option<PathBuf>,
    #[command(flatten)]
    options: SceneOptions,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// List the built-in scenes, or print one as a file to start from
    Scenes {
        /// The scene to print
        name: Option<String>,
    },
    /// Simulate with no window and no GPU, then print a summary
    Run(run::Run),
    /// Draw a picture or a clip, with no display
    Record(record::Record),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// What playing, running and recording all take.
#[derive(Args)]
struct SceneOptions {
    /// Seed for the scene's random balls
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(0..), allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Change one key of the scene, such as physics.floor_restitution=0.5 (may be repeated)
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// Threads for the physics; the result is the same for any number [default: the cores, up to 8]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256), allow_negative_numbers = true)]
    threads: Option<u16>,
}

impl SceneOptions {
    fn overrides(&self) -> Vec<Override> {
        self.set.iter().cloned().chain(self.seed.map(|seed| Override::new("seed", seed))).collect()
    }

    /// The scene, if it can be played for `seconds`.
    fn load(&self, scene: &Path, seconds: f64) -> Result<Scene, Failure> {
        ready_to_play(scene::load(&Source::find(scene)?, &self.overrides())?, seconds)
    }

    fn workers(&self) -> crate::physics::Workers {
        self.threads.map_or_else(Default::default, |threads| crate::physics::Workers::new(threads.into()))
    }
}

fn ready_to_play(mut scene: Scene, seconds: f64) -> Result<Scene, Failure> {
    if seconds > 0.0 {
        scene.check_playable()?;
    }
    scene.grow_room();
    Ok(scene)
}

/// Refuses outputs that would land on each other or on an input. Each comes with its name for the user.
fn check_outputs(outputs: &[(&str, Option<&Path>)], inputs: &[(&str, Option<&Path>)]) -> Result<(), Failure> {
    // One that leads nowhere is refused when it is opened.
    let found = |path: Option<&Path>| Destination::of(path?).ok();
    for (place, &(name, path)) in outputs.iter().enumerate() {
        let Some(destination) = found(path) else { continue };
        let clashes = |path| found(path).is_some_and(|other| destination.clashes_with(&other));
        if let Some((other, _)) = outputs[..place].iter().find(|(_, path)| clashes(*path)) {
            return Err(format!("{other} and {name} need different files").into());
        }
        if let Some((input, _)) = inputs.iter().find(|(_, path)| clashes(path.filter(|path| path.is_file()))) {
            return Err(format!("{name} would overwrite {input}").into());
        }
    }
    Ok(())
}

/// A product or a quotient of typed numbers, without the dust of binary rounding: 3 times 0.1 is 0.3.
fn as_typed(value: f64) -> f64 {
    format!("{value:.13e}").parse().unwrap_or(value)
}

/// Parses a number of seconds, or a fraction such as 1/60.
fn seconds(text: &str) -> Result<f64, String> {
    let number = |text: &str| text.trim().parse::<f64>().map_err(|_| "expected a number of seconds, such as 2.5");
    let value = match text.split_once('/') {
        Some((top, bottom)) => number(top)? / number(bottom)?,
        None => number(text)?,
    };
    if (0.0..=LONGEST).contains(&value) { Ok(value) } else { Err(format!("must be from 0 to {LONGEST:e} s")) }
}

/// The `carom` program.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => play::play(&cli.scene, cli.paint.as_deref(), &cli.options),
        Some(Command::Record(record)) => record.execute(),
        Some(Command::Scenes { name }) => scenes::print(name.as_deref()),
        Some(Command::Run(run)) => run.execute(),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "carom", &mut script);
            io::stdout().write_all(&script).map_err(Failure::from)
        }
    };
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    let kind = failure.downcast_ref::<io::Error>().map(io::Error::kind);
    // Whoever closed the pipe has all they wanted.
    if kind == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    _ = writeln!(io::stderr(), "carom: {failure}");
    ExitCode::from(progress::signal().map_or(1, |signal| 128 + signal))
}
