//! Parts balls that overlap for no physical reason, by moving them and leaving their speeds alone.
//!
//! Such overlaps come from outside: a ball put on another, a radius that grew, a wall that moved.

use super::body::{Bodies, Body};
use super::broad_phase::Pair;
use super::solver::Solver;
use super::surfaces::{Surface, Surfaces, is_surface};
use super::tolerances::{DEEPEST, EASE_TRAVEL};
use super::{Physics, Stage, StepReport};
use bevy::math::DVec2;
use bevy::prelude::*;

/// Corrections that a step may spend, and the most rounds that it makes of them.
const WORK: usize = 4000;
const MOST_ROUNDS: usize = 8;
/// A ball with less than this share of a pair's mass is being crushed. Lifting the other off it
/// would make energy out of nothing.
const CRUSHING_SHARE: f64 = 1e-6;

pub fn ease_overlaps(
    mut bodies: ResMut<Bodies>,
    solver: Res<Solver>,
    (surfaces, physics): (Res<Surfaces>, Res<Physics>),
    mut report: ResMut<StepReport>,
) {
    let overlaps = &solver.overlaps;
    if overlaps.is_empty() {
        return;
    }
    let (all, mut woken) = (&mut bodies.all, 0);
    let mut slots: Vec<_> =
        overlaps.iter().flat_map(|(pair, _)| [pair.a, pair.b]).filter(|key| !is_surface(*key)).collect();
    slots.sort_unstable();
    slots.dedup();
    let origins: Vec<_> = slots.iter().map(|&slot| all[slot as usize].position).collect();
    let origin_of = |slot: u32| origins[slots.partition_point(|&other| other < slot)];

    let up = -physics.gravity.normalize_or_zero();
    for _ in 0..(WORK / overlaps.len()).clamp(1, MOST_ROUNDS) {
        for &(Pair { a, b }, allowed) in overlaps {
            match all.get_disjoint_mut([a as usize, b as usize]) {
                Ok([a, b]) => part(a, b, allowed.into(), up),
                Err(_) => push_out(&mut all[a as usize], origin_of(a), surfaces.get(b), allowed.into()),
            }
        }
    }

    let mut near = Vec::new();
    for (slot, origin) in slots.into_iter().zip(origins) {
        let body = &mut all[slot as usize];
        body.position = origin + (body.position - origin).clamp_length_max(EASE_TRAVEL * body.radius);
        surfaces.near((origin, body.position, 2.0 * body.radius), &mut near);
        keep_clear(body, origin, near.iter().map(|key| surfaces.get(*key)));
        near.clear();
        woken += usize::from(body.rest.asleep);
        body.wake();
        body.rest.calm = 0;
    }
    bodies.note_woken(woken);
    bodies.may_be_outside = true;
    report.lap(Stage::Integration);
}

/// Sees that a ball which was eased from `origin` is not left deep in a surface, or beyond one.
fn keep_clear<'a>(body: &mut Body, origin: DVec2, surfaces: impl Iterator<Item = &'a Surface> + Clone) {
    let radius = body.radius;
    let depth = |surface: &Surface, centre| radius + surface.radius - surface.nearest(centre).distance(centre);
    for surface in surfaces.clone() {
        push_out(body, origin, surface, depth(surface, origin).clamp(0.0, DEEPEST * radius));
    }
    // In a wedge, the way out of one surface leads into the other.
    let deepest = |centre| surfaces.clone().map(|surface| depth(surface, centre)).fold(DEEPEST * radius, f64::max);
    if deepest(body.position) > deepest(origin) * (1.0 + 1e-9)
        || surfaces.clone().any(|surface| surface.is_crossed(origin, body.position))
    {
        body.position = origin;
    }
}

/// Moves two balls apart until they overlap by `allowed` metres.
fn part(a: &mut Body, b: &mut Body, allowed: f64, up: DVec2) {
    let offset = b.position - a.position;
    let excess = a.radius + b.radius - allowed - offset.length();
    if excess <= 0.0 {
        return;
    }
    let normal = offset.try_normalize().unwrap_or_else(|| scattered_direction(a.key ^ b.key.rotate_left(16)));
    let by_mass = b.inverse_mass / (a.inverse_mass + b.inverse_mass);
    let share_of_b = if by_mass.min(1.0 - by_mass) < CRUSHING_SHARE {
        by_mass
    } else if a.rest.supported || b.rest.supported {
        // In a heap only the top can give way.
        0.5 + 0.4 * normal.dot(up)
    } else {
        // The centre of mass stays where it is, unless that would take too long.
        by_mass.clamp(0.02, 0.98)
    };
    a.position -= normal * (excess * (1.0 - share_of_b));
    b.position += normal * (excess * share_of_b);
}

/// Moves a ball out of a surface, to the side that `origin` is on, until it overlaps by `allowed` metres.
fn push_out(body: &mut Body, origin: DVec2, surface: &Surface, allowed: f64) {
    let offset = body.position - surface.nearest(body.position);
    let side = if surface.is_crossed(origin, body.position) { -1.0 } else { 1.0 };
    let excess = body.radius + surface.radius - allowed - side * offset.length();
    if excess > 0.0 {
        body.position += offset.normalize_or(surface.along.perp()) * (side * excess);
    }
}

/// A direction for balls on the very same spot, which differs from pair to pair.
fn scattered_direction(seed: u32) -> DVec2 {
    let bits = u64::from(seed).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ bits >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    DVec2::new(f64::from((bits >> 32) as i32), f64::from((bits >> 8) as i32)).normalize_or(DVec2::X)
}
