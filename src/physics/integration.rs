//! Carries every ball to the end of the step.

use super::body::Bodies;
use super::gravity::HalfStepDrag;
use super::surfaces::is_outside;
use super::{Physics, Room, STEP, Stage, StepReport, Workers};
use bevy::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};

/// Moves each ball along its exact path, from its last impact or contact to the end of the step.
pub fn integrate_motion(
    mut bodies: ResMut<Bodies>,
    (physics, room): (Res<Physics>, Res<Room>),
    workers: Res<Workers>,
    mut report: ResMut<StepReport>,
) {
    let (gravity, drag) = (physics.gravity, HalfStepDrag::new(&physics));
    let (room, outside) = (*room, AtomicBool::new(false));
    workers.for_each(bodies.active(), |(_, strip)| {
        for body in strip.iter_mut().filter(|body| !body.rest.asleep) {
            body.advance(STEP, gravity);
            drag.apply(body);
            if is_outside(body, &room) {
                outside.store(true, Ordering::Relaxed);
            }
            // The resting contacts say next which balls are still buried.
            (body.rest.supported, body.rest.buried, body.rest.dozed) = (!body.falls, false, false);
        }
    });
    bodies.may_be_outside = outside.into_inner();
    report.lap(Stage::Integration);
}
