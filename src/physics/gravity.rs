//! Gravity and air drag: what acts on a ball that touches nothing.

use super::body::{Bodies, Body};
use super::broad_phase::Grid;
use super::{Physics, STEP, Stage, StepReport, Workers};
use bevy::prelude::*;

/// Puts every unsupported ball on its parabola, and enters each ball's path through the step in the
/// grid. Supported balls get their gravity from the contact solver, a substep at a time.
pub fn apply_gravity(
    mut bodies: ResMut<Bodies>,
    mut grid: ResMut<Grid>,
    physics: Res<Physics>,
    workers: Res<Workers>,
    mut report: ResMut<StepReport>,
) {
    let drag = HalfStepDrag::new(&physics);
    grid.plan_paths(&mut bodies, physics.gravity, &workers, |body| {
        body.falls = !body.rest.supported && !body.rest.asleep;
        drag.apply(body);
    });
    report.lap(Stage::Packing);
}

/// Air drag over half a step. One half acts before the step and one after, which is accurate to
/// second order and leaves the paths in between parabolas.
#[derive(Clone, Copy)]
pub struct HalfStepDrag {
    kept: f64,
}

impl HalfStepDrag {
    pub fn new(physics: &Physics) -> Self {
        // This form of exp(-x) is the same on every platform, and stays positive within the limits.
        let x = physics.air_drag * STEP / 2.0;
        Self { kept: (12.0 - 6.0 * x + x * x) / (12.0 + 6.0 * x + x * x) }
    }

    #[inline]
    pub fn apply(self, body: &mut Body) {
        body.velocity *= self.kept;
    }
}
