//! Carries every ball to the end of the step.

use super::air::AirFlights;
use super::gravity::FreeFall;
use super::packing::{Bodies, Body};
use super::{AirDensity, STEP, Stage, StepReport, Workers};
use bevy::prelude::*;
use fearless_simd::dispatch;

/// Moves each ball along its exact path, from its last impact or kick to the end of the step.
pub fn integrate_motion(
    mut bodies: ResMut<Bodies>,
    fall: Res<FreeFall>,
    (air, density): (Res<AirFlights>, Res<AirDensity>),
    workers: Res<Workers>,
    mut report: ResMut<StepReport>,
) {
    workers.for_each(bodies.active(), |(first, strip)| {
        if air.is_vacuum() {
            return dispatch!(workers.simd, _simd => fly_to_end(strip, *fall));
        }
        for (slot, body) in (first as usize..).zip(strip) {
            let was_untouched = body.time == 0.0 && body.stamp == 0;
            fall.advance(body, STEP);
            air.arrive(slot, body, was_untouched, density.0);
        }
    });
    report.lap(Stage::Integration);
}

#[inline(always)]
fn fly_to_end(bodies: &mut [Body], fall: FreeFall) {
    for body in bodies {
        fall.advance(body, STEP);
    }
}
