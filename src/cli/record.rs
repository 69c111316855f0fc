//! `carom record`: a picture or a clip, with no display.

use super::mp4::{self, Mp4, Soundtrack};
use super::progress::Progress;
use super::{Failure, SceneOptions, check_outputs, graphics, paint, seconds};
use crate::clip::{self, Encoder, Format, Recorder};
use crate::measure::traces::{self, Traces};
use crate::physics::{Impact, PhysicsPlugin, PhysicsStep, Playback, STEPS_PER_SECOND, SolverMemory};
use crate::scene::{self, Scene};
use crate::sound::{self, Strikes};
use crate::view::{RoomCamera, ViewPlugin};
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
use std::sync::mpsc;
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
    /// Give an MP4 the sound of the impacts
    #[arg(long)]
    sound: bool,
    /// Colour the balls so that they come to rest as this picture, a PNG or a JPEG
    #[arg(long, value_name = "FILE")]
    paint: Option<PathBuf>,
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
        let format = Format::of(&self.output)?;
        let inputs = [("the scene", Some(&*self.scene)), ("the picture to paint", self.paint.as_deref())];
        check_outputs(&[("--output", Some(&self.output))], &inputs)?;
        let mut scene =
            self.options.load(&self.scene, if self.paint.is_some() { f64::INFINITY } else { self.seconds })?;
        let rate = self.fps.unwrap_or(format.usual_rate());
        let frames = if format == Format::Png { 1 } else { ((self.seconds * f64::from(rate)).round() as u64).max(1) };
        let moment = |frame: u64| if format == Format::Png { self.seconds } else { frame as f64 / f64::from(rate) };
        let progress = Progress::new(frames + steps_for(moment(frames - 1)), true);
        let (sound_sender, soundtrack) = mpsc::channel();
        let encoder = self.encoder(format, rate, self.sound.then_some(soundtrack))?;
        if let Some(picture) = &self.paint {
            scene.paint(paint::colours(picture, scene.clone(), Some(moment(frames - 1)), self.options.workers())?);
        }

        let framing = if scene.view.border { default() } else { RoomCamera::without_margin() };
        let volume = scene.sound.volume;
        let mut app = self.start(scene)?;
        let mut recorder = Recorder::start(app.world_mut(), encoder, framing);
        let mut filmed = film(&mut app, &mut recorder, (0..frames).map(moment), &progress);
        if self.sound {
            // The last frame stays for a while, and what happens meanwhile is heard.
            let seconds = moment(frames);
            filmed = filmed.and_then(|()| step_to(app.world_mut(), seconds, &progress));
            let strikes = std::mem::take(&mut app.world_mut().resource_mut::<Strikes>().0);
            _ = sound_sender.send(Soundtrack { strikes, volume, seconds });
        }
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

    fn encoder(&self, format: Format, rate: u32, sound: Option<mpsc::Receiver<Soundtrack>>) -> io::Result<Encoder> {
        match format {
            Format::Mp4 => {
                mp4::check_ffmpeg()?;
                Ok(Encoder { size: self.size, sink: Box::new(Mp4::create(&self.output, self.size, rate, sound)?) })
            }
            _ if self.sound => Err(io::Error::other("only an MP4 can hold --sound; end the file's name in .mp4")),
            Format::Png => Encoder::png(&self.output, self.size),
            Format::Gif => Encoder::gif(&self.output, self.size, rate),
        }
    }

    /// An app with a renderer and no window, at the start of the scene.
    fn start(&self, scene: Scene) -> Result<App, Failure> {
        let mut app = App::new();
        let no_window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        graphics::add(&mut app, graphics::plugins().set(no_window).disable::<WinitPlugin>())?;
        // The app's own clock stands still; the steps are taken here.
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.insert_resource(self.options.workers()).insert_resource(scene.view.base);
        app.insert_resource(Traces::of(&scene)).insert_resource(scene);
        app.add_plugins((
            PhysicsPlugin,
            scene::plugin,
            ViewPlugin,
            clip::plugin,
            traces::plugin,
            traces::drawing_plugin,
        ));
        if self.sound {
            app.add_plugins(sound::plugin);
        }
        app.finish();
        app.cleanup();
        scene::start(app.world_mut());
        Ok(app)
    }
}

/// The number of steps after which `seconds` lies in the last one.
fn steps_for(seconds: f64) -> u64 {
    (seconds * f64::from(STEPS_PER_SECOND) - 1e-6).ceil() as u64
}

/// Makes `seconds` the present.
fn step_to(world: &mut World, seconds: f64, progress: &Progress) -> io::Result<()> {
    let steps = steps_for(seconds);
    for _ in world.resource::<SolverMemory>().steps()..steps {
        world.run_schedule(PhysicsStep);
        world.resource_mut::<Messages<Impact>>().update();
        progress.advance(1)?;
    }
    world.resource_mut::<Playback>().set_progress(1.0 + seconds * f64::from(STEPS_PER_SECOND) - steps as f64);
    Ok(())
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
        step_to(app.world_mut(), seconds, progress)?;
        recorder.capture(app.world_mut());
        app.update();
        update_until(app, |_| recorder.pump() <= 3)?;
        progress.advance(1)?;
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
