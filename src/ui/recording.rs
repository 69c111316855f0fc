//! Pictures and clips of the room as the window shows it.

use super::Interface;
use crate::clip::{Encoder, Format, Recorder};
use crate::physics::Playback;
use crate::platform;
use crate::view::RoomCamera;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

/// The longest side of a clip, in pixels. A larger GIF is slow to write and to share.
const CLIP_SIDE: f32 = 800.0;
/// Frames that a new camera needs before it draws.
const WARM_UP: u32 = 3;

#[derive(Clone, Copy)]
pub enum Shot {
    Picture,
    ToggleClip,
}

pub struct Recording {
    recorder: Recorder,
    path: PathBuf,
    /// The time between frames of a clip; a picture has none.
    interval: Option<Duration>,
    warm_up: u32,
    /// How much of the app's time is left before the next frame.
    until_frame: Duration,
    last_update: Instant,
    is_ending: bool,
    usual_budget: Duration,
}

/// Starts, feeds and ends the recording. It runs after the interface and before the drawing.
pub fn record(interface: &mut Interface, recording: &mut Option<Recording>, world: &mut World, window: Vec2) {
    match (interface.shot.take(), &mut *recording) {
        (Some(Shot::ToggleClip), Some(running)) => running.is_ending = true,
        (Some(shot), None) => {
            let started =
                Recording::start(shot, world, interface.framing, window).map(|started| *recording = Some(started));
            interface.notice.check(started);
        }
        _ => {}
    }
    if let Some(running) = recording {
        running.is_ending |= interface.wants_to_quit && running.warm_up == 0;
        running.update(world, interface.framing);
    }
    if let Some(Recording { recorder, path, usual_budget, .. }) =
        recording.take_if(|running| running.is_ending && running.recorder.pump() == 0)
    {
        world.insert_resource(TimeUpdateStrategy::Automatic);
        world.resource_mut::<Playback>().frame_budget = usual_budget;
        interface.notice.report(recorder.finish(world, true).map(|()| format!("Saved {}", path.display())));
    }
    interface.is_recording = recording.is_some();
}

impl Recording {
    fn start(shot: Shot, world: &mut World, framing: RoomCamera, window: Vec2) -> io::Result<Self> {
        let size = framing.area.size() * window;
        let (extension, size) = match shot {
            Shot::Picture => ("png", size),
            Shot::ToggleClip => ("gif", size * (CLIP_SIDE / size.max_element()).min(1.0)),
        };
        let (path, rate) = (platform::fresh_path(extension)?, Format::Gif.usual_rate());
        let size = size.as_uvec2().max(UVec2::splat(16));
        let encoder = match shot {
            Shot::Picture => Encoder::png(&path, size)?,
            Shot::ToggleClip => Encoder::gif(&path, size, rate)?,
        };
        let recorder = Recorder::start(world, encoder, default());
        let interval = matches!(shot, Shot::ToggleClip).then(|| Duration::from_secs(1) / rate);
        let usual_budget = std::mem::replace(&mut world.resource_mut::<Playback>().frame_budget, Duration::MAX);
        Ok(Self {
            recorder,
            path,
            interval,
            warm_up: WARM_UP,
            until_frame: Duration::ZERO,
            last_update: Instant::now(),
            is_ending: false,
            usual_budget,
        })
    }

    fn update(&mut self, world: &mut World, framing: RoomCamera) {
        world.entity_mut(self.recorder.camera).insert(RoomCamera { area: RoomCamera::default().area, ..framing });
        self.recorder.pump();
        self.warm_up = self.warm_up.saturating_sub(1);
        if self.warm_up == 0 && self.until_frame.is_zero() && !self.is_ending {
            self.recorder.capture(world);
            self.until_frame = self.interval.unwrap_or_default();
            self.is_ending = self.interval.is_none() || self.recorder.has_failed();
        }
        // The app's clock stops exactly on each frame, so a slow machine records a smooth clip.
        let elapsed = std::mem::replace(&mut self.last_update, Instant::now()).elapsed().min(self.until_frame);
        self.until_frame -= elapsed;
        world.insert_resource(TimeUpdateStrategy::ManualDuration(elapsed));
    }
}
