//! Gets a ball out of a solid. [`keep_clear`] is the one way that this is done, whether the ball was
//! put there, was eased there, or is being crushed into it.

use super::{Overlaps, allowed_overlap};
use crate::physics::broad_phase::Tube;
use crate::physics::materials::Materials;
use crate::physics::packing::Bodies;
use crate::physics::surfaces::{Hop, Shape, Spot, Surface, Surfaces};
use crate::physics::tolerances::{DEEPEST, EASE_ROUNDS, ROUNDING};
use crate::physics::{CollisionLayers, STEP, SolverMemory, Stage, StepReport};
use bevy::math::DVec2;
use bevy::prelude::*;

/// Puts every ball that overlaps a solid, or that easing has moved, where it is clear of them all. One
/// whose centre is within a solid starts from the nearest way out.
pub fn push_out_of_solids(
    mut bodies: ResMut<Bodies>,
    overlaps: Res<Overlaps>,
    (surfaces, materials): (Res<Surfaces>, Res<Materials>),
    mut memory: ResMut<SolverMemory>,
    mut report: ResMut<StepReport>,
) {
    for &(slot, origin) in &overlaps.origins {
        let body = &mut bodies.all[slot as usize];
        let radius = body.radius;
        let layers = materials.of(body.entity).layers;
        // Balls from different depths land apart, so that easing can tell which way each goes.
        let clearance = |depth: f64| radius * (1.0 - DEEPEST * depth.abs() / (radius + depth.abs()));
        let (ends, allowed) = match surfaces.way_out(origin, radius, layers, clearance) {
            Some(outside) => ([outside; 2], DEEPEST),
            None => ([origin, body.position], allowed_overlap(body, body)),
        };
        let [from, to] = ends.map(|centre| Spot { centre, time: STEP });
        let hop = Hop { from, to, radius };
        body.position = keep_clear(&surfaces_around(&surfaces, hop, layers), hop, allowed * radius);
        memory.islands.stir(slot);
    }
    report.lap(Stage::Integration);
}

/// The surfaces that [`keep_clear`] has to know of, with those that move first.
pub fn surfaces_around(surfaces: &Surfaces, hop: Hop, layers: CollisionLayers) -> Vec<&Surface> {
    let mut keys = Vec::new();
    surfaces.near(Tube { from: hop.from.centre, to: hop.to.centre, radius: 2.0 * hop.radius }, &mut keys);
    let mut near: Vec<_> = keys.into_iter().map(|key| surfaces.get(key)).collect();
    near.retain(|surface| surface.is_wall() || surface.layers.meets(layers));
    near.sort_by_key(|surface| surface.sweep().is_none());
    near
}

/// Where a ball ends up that tries to make a hop: on the side of every surface that it came from, and at
/// most `allowed` metres deep in any. If it is being crushed, the surfaces that stand still win, and a
/// moving one passes over it.
pub fn keep_clear(near: &[&Surface], hop: Hop, allowed: f64) -> DVec2 {
    let of_all = keep_clear_of(near, hop, allowed);
    match near.partition_point(|surface| surface.sweep().is_some()) {
        0 => of_all,
        moving => keep_clear_of(&near[moving..], Hop { to: Spot { centre: of_all, ..hop.to }, ..hop }, allowed),
    }
}

fn keep_clear_of(near: &[&Surface], hop: Hop, allowed: f64) -> DVec2 {
    let Hop { from, mut to, radius } = hop;
    for surface in (0..EASE_ROUNDS).flat_map(|_| near) {
        to.centre = project(surface, from, to, radius - allowed);
    }
    // Any farther, and it might meet a surface that has not been looked at.
    to.centre = hop.to.centre + (to.centre - hop.to.centre).clamp_length_max(radius);
    // In a wedge, the way out of one surface leads into the other. The ball then stays where it was.
    let deepest = |end: Spot| {
        let depth = |surface: &&Surface| match surface.is_crossed(from, end) {
            true => f64::INFINITY,
            false => radius - surface.distance_to(end),
        };
        near.iter().map(depth).fold(allowed, f64::max)
    };
    let staying = Spot { centre: from.centre, ..to };
    if deepest(to) > deepest(staying) + ROUNDING * radius { from.centre } else { to.centre }
}

/// The point nearest to `to` that is `distance` from a surface, on the side that `from` is on.
fn project(surface: &Surface, from: Spot, to: Spot, distance: f64) -> DVec2 {
    let offset = to.centre - surface.nearest(to).point;
    let side = if surface.is_crossed(from, to) { -1.0 } else { 1.0 };
    let shortfall = distance + surface.shape.thickness() - side * offset.length();
    let across = match surface.shape {
        Shape::Line(line) => line.along.perp() * 1_f64.copysign(line.height(from.centre)),
        Shape::Arc(arc) => (arc.centre - to.centre).normalize_or(DVec2::Y),
    };
    to.centre + offset.normalize_or(across) * (side * shortfall.max(0.0))
}
