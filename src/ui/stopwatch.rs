//! Times the work around the physics, for the panel to show beside its stages.

use super::window::run_interface;
use crate::physics::{Interpolation, PhysicsSet, PhysicsStep};
use crate::view::{Drawing, Layers};
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy_egui::{EguiPostUpdateSet, EguiPrimaryContextPass};

/// Measuring, trails and snapshots after a step; handing a frame's shapes to the renderer; and the panels and tools,
/// with the edits and rewinds that they ask for.
pub const NAMES: [&str; 3] = ["instruments", "drawing, a frame", "interface, a frame"];
const INSTRUMENTS: usize = 0;
const DRAWING: usize = 1;
const INTERFACE: usize = 2;
/// Long enough to take in the occasional snapshot, and to be read.
const MEAN_SECONDS: f32 = 0.7;

#[derive(Resource, Default)]
pub struct Stopwatch {
    started: [Option<Instant>; NAMES.len()],
    stopped: [Option<Instant>; NAMES.len()],
    /// [Running means](follow).
    pub milliseconds: [f32; NAMES.len()],
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Stopwatch>()
        .add_systems(
            PhysicsStep,
            (
                start::<INSTRUMENTS>.after(PhysicsSet::Simulate).before(PhysicsSet::After),
                stop::<INSTRUMENTS>.after(PhysicsSet::After),
            ),
        )
        .add_systems(
            PostUpdate,
            (start_drawing.after(EguiPostUpdateSet::EndPass).before(Interpolation), stop::<DRAWING>.after(Drawing)),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (start::<INTERFACE>.before(run_interface), stop::<INTERFACE>.after(run_interface)),
        );
}

fn start<const PART: usize>(mut stopwatch: ResMut<Stopwatch>) {
    stopwatch.started[PART] = Some(Instant::now());
}

/// The copy to the renderer comes after the frame, so the last one counts instead.
fn start_drawing(mut stopwatch: ResMut<Stopwatch>, layers: Res<Layers>) {
    stopwatch.started[DRAWING] = Instant::now().checked_sub(layers.upload_time);
}

fn stop<const PART: usize>(mut stopwatch: ResMut<Stopwatch>) {
    let now = Instant::now();
    let seconds_since = |then: Option<Instant>| then.map(|then| (now - then).as_secs_f32());
    let took = seconds_since(stopwatch.started[PART]).unwrap_or(0.0);
    let interval = seconds_since(stopwatch.stopped[PART].replace(now)).unwrap_or(f32::INFINITY);
    follow(&mut stopwatch.milliseconds[PART], 1e3 * took, interval);
}

/// Takes a `value` into a running mean, `interval` seconds after the last. The mean covers about [`MEAN_SECONDS`] at
/// any frame rate.
pub fn follow(mean: &mut f32, value: f32, interval: f32) {
    *mean += (value - *mean) * (1.0 - (-interval / MEAN_SECONDS).exp());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_comes_as_far_in_a_second_at_any_frame_rate() {
        for frames in [1, 3, 60, 240] {
            let mut mean = 10.0;
            (0..frames).for_each(|_| follow(&mut mean, 200.0, 1.0 / frames as f32));
            assert!((mean - (200.0 - 190.0 * (-1.0 / MEAN_SECONDS).exp())).abs() < 0.01, "{frames}: {mean}");
        }
    }
}
