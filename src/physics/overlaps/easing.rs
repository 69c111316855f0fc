//! Parts balls that overlap each other.

use super::{Overlaps, allowed_overlap};
use crate::physics::broad_phase::Pair;
use crate::physics::packing::{Bodies, Body};
use crate::physics::tolerances::{EASE_ROUNDS, EASE_TRAVEL};
use bevy::math::DVec2;
use bevy::prelude::*;

pub fn ease_balls_apart(mut bodies: ResMut<Bodies>, mut overlaps: ResMut<Overlaps>) {
    let Overlaps { pairs, in_solids, origins } = &mut *overlaps;
    let all = &mut bodies.all;
    let mut slots: Vec<_> = pairs.iter().flat_map(|pair| [pair.a, pair.b]).chain(in_solids.drain(..)).collect();
    slots.sort_unstable();
    slots.dedup();
    *origins = slots.into_iter().map(|slot| (slot, all[slot as usize].position)).collect();

    for _ in 0..EASE_ROUNDS {
        for &pair in &*pairs {
            let [a, b] = all.get_disjoint_mut([pair.a as usize, pair.b as usize]).expect("a pair has two balls");
            part(a, b, pair);
        }
    }
    pairs.clear();
    for &(slot, origin) in &*origins {
        let body = &mut all[slot as usize];
        body.position = origin + (body.position - origin).clamp_length_max(EASE_TRAVEL * body.radius);
    }
}

/// Moves two balls apart about their centre of mass, until they overlap by no more than they may.
fn part(a: &mut Body, b: &mut Body, pair: Pair) {
    let offset = b.position - a.position;
    let allowed = allowed_overlap(a, b) * a.radius.min(b.radius);
    let excess = a.radius + b.radius - allowed - offset.length();
    if excess > 0.0 {
        let normal = offset.try_normalize().unwrap_or_else(|| scattered_direction(pair));
        let share_of_b = b.inverse_mass / (a.inverse_mass + b.inverse_mass);
        a.position -= normal * (excess * (1.0 - share_of_b));
        b.position += normal * (excess * share_of_b);
    }
}

/// A direction for balls on the very same spot, which differs from pair to pair.
fn scattered_direction(Pair { a, b }: Pair) -> DVec2 {
    let bits = (u64::from(a) << 32 | u64::from(b)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ bits >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    DVec2::new(f64::from((bits >> 32) as i32), f64::from((bits >> 8) as i32)).normalize_or(DVec2::X)
}
