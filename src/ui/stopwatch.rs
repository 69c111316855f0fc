//! Times the work around the physics, for the panel to show beside its stages.

use crate::physics::{Interpolation, PhysicsSet, PhysicsStep};
use crate::view::{Drawing, Layers};
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy_egui::EguiPostUpdateSet;

/// Measuring, trails and snapshots after a step; and handing a frame's shapes to the renderer.
pub const NAMES: [&str; 2] = ["instruments", "drawing, a frame"];

#[derive(Resource, Default)]
pub struct Stopwatch {
    started: [Option<Instant>; 2],
    /// Means over about the last forty times, which takes in the occasional snapshot.
    pub milliseconds: [f32; 2],
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Stopwatch>()
        .add_systems(
            PhysicsStep,
            (
                start_instruments.after(PhysicsSet::Simulate).before(PhysicsSet::After),
                stop::<0>.after(PhysicsSet::After),
            ),
        )
        .add_systems(
            PostUpdate,
            (start_drawing.after(EguiPostUpdateSet::EndPass).before(Interpolation), stop::<1>.after(Drawing)),
        );
}

fn start_instruments(mut stopwatch: ResMut<Stopwatch>) {
    stopwatch.started[0] = Some(Instant::now());
}

/// The copy to the renderer comes after the frame, so the last one counts instead.
fn start_drawing(mut stopwatch: ResMut<Stopwatch>, layers: Res<Layers>) {
    stopwatch.started[1] = Instant::now().checked_sub(layers.upload_time);
}

fn stop<const N: usize>(mut stopwatch: ResMut<Stopwatch>) {
    let elapsed = stopwatch.started[N].map_or(0.0, |started| 1e3 * started.elapsed().as_secs_f32());
    stopwatch.milliseconds[N] += (elapsed - stopwatch.milliseconds[N]) / 40.0;
}
