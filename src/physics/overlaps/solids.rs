//! Gets a ball out of a solid. [`keep_clear`] is the one way that this is done, whether the ball was
//! put there, was eased there, or is being crushed into it.

use super::{Overlaps, allowed_overlap};
use crate::physics::broad_phase::Tube;
use crate::physics::packing::Bodies;
use crate::physics::surfaces::{Surface, Surfaces};
use crate::physics::tolerances::{DEEPEST, EASE_ROUNDS, ROUNDING};
use crate::physics::{SolverMemory, Stage, StepReport};
use bevy::math::DVec2;
use bevy::prelude::*;

/// Puts every ball that overlaps a solid, or that easing has moved, where it is clear of them all. One
/// whose centre is within a solid starts from the nearest way out.
pub fn push_out_of_solids(
    mut bodies: ResMut<Bodies>,
    overlaps: Res<Overlaps>,
    surfaces: Res<Surfaces>,
    mut memory: ResMut<SolverMemory>,
    mut report: ResMut<StepReport>,
) {
    for &(slot, origin) in &overlaps.origins {
        let body = &mut bodies.all[slot as usize];
        let radius = body.radius;
        let (from, to, allowed) = match leave_solids(&surfaces, origin, radius) {
            Some(outside) => (outside, outside, DEEPEST),
            None => (origin, body.position, allowed_overlap(body, body)),
        };
        body.position = keep_clear(&surfaces, Tube { from, to, radius }, allowed * radius);
        memory.islands.stir(slot);
    }
    report.lap(Stage::Integration);
}

/// Where a ball ends up that tries to go along `way`: on the side of every surface that it came from,
/// and at most `allowed` metres deep in any.
pub fn keep_clear(surfaces: &Surfaces, way: Tube, allowed: f64) -> DVec2 {
    let Tube { from, mut to, radius } = way;
    let mut keys = Vec::new();
    surfaces.near(Tube { radius: 2.0 * radius, ..way }, &mut keys);
    let near = || keys.iter().map(|&key| surfaces.get(key));
    for surface in (0..EASE_ROUNDS).flat_map(|_| near()) {
        to = project(surface, from, to, radius - allowed);
    }
    // Any farther, and it might meet a surface that has not been looked at.
    to = way.to + (to - way.to).clamp_length_max(radius);
    // In a wedge, the way out of one surface leads into the other. The ball then stays where it was.
    let deepest = |centre| near().map(|surface| radius - surface.distance_to(centre)).fold(allowed, f64::max);
    let is_worse = deepest(to) > deepest(from) + ROUNDING * radius;
    if is_worse || near().any(|surface| surface.is_crossed(from, to)) { from } else { to }
}

/// The nearest place outside, if `centre` is within a solid.
fn leave_solids(surfaces: &Surfaces, centre: DVec2, radius: f64) -> Option<DVec2> {
    // Balls from different depths land apart, so that easing can tell which way each goes.
    let clearance = |depth: f64| radius * (1.0 - DEEPEST * depth.abs() / (radius + depth.abs()));
    let way_out = |centre: &DVec2| surfaces.way_out(*centre, radius, clearance);
    // The way out of one solid may lead into another.
    std::iter::successors(way_out(&centre), way_out).take(surfaces.solids() + 1).last()
}

/// The point nearest to `to` that is `distance` from a surface, on the side that `from` is on.
fn project(surface: &Surface, from: DVec2, to: DVec2, distance: f64) -> DVec2 {
    let offset = to - surface.nearest(to);
    let side = if surface.is_crossed(from, to) { -1.0 } else { 1.0 };
    let shortfall = distance + surface.radius - side * offset.length();
    let across = surface.along.perp() * 1_f64.copysign(surface.height(from));
    to + offset.normalize_or(across) * (side * shortfall.max(0.0))
}
