//! Carries every ball to the end of the step.

use super::body::Bodies;
use super::gravity::HalfStepDrag;
use super::{Physics, STEP, Stage, StepReport, Workers};
use bevy::prelude::*;

/// Moves each ball along its exact path, from its last impact or contact to the end of the step.
pub fn integrate_motion(
    mut bodies: ResMut<Bodies>,
    physics: Res<Physics>,
    workers: Res<Workers>,
    mut report: ResMut<StepReport>,
) {
    let (gravity, drag) = (physics.gravity, HalfStepDrag::new(&physics));
    workers.for_each(bodies.active(), |(_, strip)| {
        for body in strip.iter_mut().filter(|body| !body.rest.asleep) {
            body.advance(STEP, gravity);
            drag.apply(body);
            // The resting contacts say next which balls are still buried.
            (body.rest.supported, body.rest.buried, body.rest.dozed) = (!body.falls, false, false);
        }
    });
    report.lap(Stage::Integration);
}
