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

#[derive(Resource, Default)]
pub struct Stopwatch {
    started: [Option<Instant>; NAMES.len()],
    /// Means over about the last forty times, which takes in the occasional snapshot.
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
    let elapsed = stopwatch.started[PART].map_or(0.0, |started| 1e3 * started.elapsed().as_secs_f32());
    stopwatch.milliseconds[PART] += (elapsed - stopwatch.milliseconds[PART]) / 40.0;
}
