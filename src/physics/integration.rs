//! Carries every ball to the end of the step.

use super::gravity::FreeFall;
use super::packing::Bodies;
use super::{STEP, Stage, StepReport, Workers};
use bevy::prelude::*;

/// Moves each ball along its exact path, from its last impact or kick to the end of the step.
pub fn integrate_motion(
    mut bodies: ResMut<Bodies>,
    fall: Res<FreeFall>,
    workers: Res<Workers>,
    mut report: ResMut<StepReport>,
) {
    let fall = *fall;
    workers.for_each(bodies.active(), move |(_, strip)| {
        for body in strip {
            fall.advance(body, STEP);
        }
    });
    report.lap(Stage::Integration);
}
