//! `carom record`: a picture or a clip, with no display.

use super::mp4::Mp4;
use super::progress::Progress;
use super::{Failure, SceneOptions, graphics, seconds};
use crate::clip::{Encoder, Format, Recorder};
use crate::measure::traces::{self, Traces};
use crate::physics::{Impact, PhysicsPlugin, PhysicsStep, Playback, STEPS_PER_SECOND, SolverMemory};
use crate::scene;
use crate::view::ViewPlugin;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::{PipelineCache, PollType};
use bevy::render::renderer::RenderDevice;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use clap::{Args, ValueHint, value_parser};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The longest side of a picture, in pixels: what every adapter can draw.
const LONGEST_SIDE: u32 = 8192;
/// How long the renderer may take to get ready, or to hand back a frame.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Args)]
pub struct Record {
    /// A built-in scene's name, a scene file, or a link
    #[arg(value_hint = ValueHint::FilePath)]
    scene: PathBuf,
    /// The length of a clip, or the moment of a picture
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// The file to write: .gif, .png, or .mp4 (which needs ffmpeg)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "960x540")]
    size: UVec2,
    /// Frames a second [default: 25 for a GIF, 60 for an MP4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1000), allow_negative_numbers = true)]
    fps: Option<u32>,
    #[command(flatten)]
    options: SceneOptions,
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=LONGEST_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    sides.ok_or(format!("expected a width and a height from 16 to {LONGEST_SIDE}, such as 640x360"))
}

impl Record {
    pub fn execute(self) -> Result<(), Failure> {
        let (scene, format) = (self.options.load(&self.scene, self.seconds)?, Format::of(&self.output)?);
        let rate = self.fps.unwrap_or(format.usual_rate());
        let frames = if format == Format::Png { 1 } else { ((self.seconds * f64::from(rate)).round() as u64).max(1) };
        let moment = |frame: u64| if format == Format::Png { self.seconds } else { frame as f64 / f64::from(rate) };
        let progress = Progress::new(frames + steps_for(moment(frames - 1)), true);
        let encoder = match format {
            Format::Png => Encoder::png(&self.output, self.size)?,
            Format::Gif => Encoder::gif(&self.output, self.size, rate)?,
            Format::Mp4 => Encoder { size: self.size, sink: Box::new(Mp4::create(&self.output, self.size, rate)?) },
        };

        let mut app = App::new();
        let no_window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        graphics::add(&mut app, graphics::plugins().set(no_window).disable::<WinitPlugin>())?;
        // The app's own clock stands still; the steps are taken here.
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.insert_resource(self.options.workers()).insert_resource(scene.view.base);
        app.insert_resource(Traces::of(&scene)).insert_resource(scene);
        app.add_plugins((PhysicsPlugin, scene::plugin, ViewPlugin, traces::plugin, traces::drawing_plugin));
        app.finish();
        app.cleanup();
        scene::start(app.world_mut());

        let mut recorder = Recorder::start(app.world_mut(), encoder, default());
        let filmed = film(&mut app, &mut recorder, (0..frames).map(moment), &progress);
        let written = recorder.finish(app.world_mut(), filmed.is_ok());
        drop(progress);
        filmed.and(written)?;
        let plural = if frames == 1 { "" } else { "s" };
        Ok(writeln!(
            io::stdout(),
            "wrote {}: {frames} frame{plural} of {}x{}",
            self.output.display(),
            self.size.x,
            self.size.y
        )?)
    }
}

/// The number of steps after which `seconds` lies in the last one.
fn steps_for(seconds: f64) -> u64 {
    (seconds * f64::from(STEPS_PER_SECOND) - 1e-6).ceil() as u64
}

fn film(
    app: &mut App,
    recorder: &mut Recorder,
    moments: impl Iterator<Item = f64>,
    progress: &Progress,
) -> io::Result<()> {
    // The first updates size the camera and load the shaders.
    let mut ready_for = 0;
    update_until(app, |app| {
        let waiting = app.sub_app(RenderApp).world().resource::<PipelineCache>().waiting_pipelines().count();
        ready_for = if waiting == 0 { ready_for + 1 } else { 0 };
        ready_for > 4
    })?;
    for seconds in moments {
        let (world, steps) = (app.world_mut(), steps_for(seconds));
        for _ in world.resource::<SolverMemory>().steps()..steps {
            world.run_schedule(PhysicsStep);
            world.resource_mut::<Messages<Impact>>().update();
            progress.advance()?;
        }
        world.resource_mut::<Playback>().set_progress(1.0 + seconds * f64::from(STEPS_PER_SECOND) - steps as f64);
        recorder.capture(world);
        app.update();
        update_until(app, |_| recorder.pump() <= 3)?;
        progress.advance()?;
        if recorder.has_failed() {
            break;
        }
    }
    update_until(app, |_| recorder.pump() == 0)
}

fn update_until(app: &mut App, mut done: impl FnMut(&App) -> bool) -> io::Result<()> {
    let started = Instant::now();
    loop {
        _ = app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely());
        if done(app) {
            return Ok(());
        } else if started.elapsed() > PATIENCE || app.should_exit().is_some() {
            return Err(io::Error::other("the graphics adapter has stopped drawing"));
        }
        app.update();
    }
}
