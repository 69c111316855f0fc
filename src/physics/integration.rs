//! Carries every ball to the end of the step.

use super::air::AirFlights;
use super::gravity::FreeFall;
use super::packing::Bodies;
use super::{AirDensity, STEP, Stage, StepReport, Workers};
use bevy::prelude::*;

/// Moves each ball along its exact path, from its last impact or kick to the end of the step.
pub fn integrate_motion(
    mut bodies: ResMut<Bodies>,
    fall: Res<FreeFall>,
    (air, density): (Res<AirFlights>, Res<AirDensity>),
    workers: Res<Workers>,
    mut report: ResMut<StepReport>,
) {
    let (fall, air, density) = (*fall, &*air, density.0);
    workers.for_each(bodies.active(), move |(first, strip)| {
        if air.is_vacuum() {
            return strip.iter_mut().for_each(|body| fall.advance(body, STEP));
        }
        for (slot, body) in (first as usize..).zip(strip) {
            let was_untouched = body.time == 0.0 && body.stamp == 0;
            fall.advance(body, STEP);
            air.arrive(slot, body, was_untouched, density);
        }
    });
    report.lap(Stage::Integration);
}
