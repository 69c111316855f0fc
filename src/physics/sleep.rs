//! Lets the calm parts of a large heap sleep. A sleeper stands still, costs next to nothing, and
//! wakes with all that it touches when a brisk ball comes near or anything is changed.

use super::body::{Bodies, Body};
use super::broad_phase::Pairs;
use super::surfaces::is_surface;
use super::tolerances::{CALM, CALM_ALONE};
use super::{SolverMemory, StepReport};
use bevy::math::DVec2;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use std::sync::Arc;

const STEPS_BETWEEN_CHECKS: u64 = 12;
/// Checks in a row that must find a ball calm.
const CALM_CHECKS: u8 = 3;
/// Scenes with fewer contacts are cheap anyway, and stay awake and exact.
const FEWEST_CONTACTS: usize = 200;

pub fn put_calm_heaps_to_sleep(
    mut bodies: ResMut<Bodies>,
    mut memory: ResMut<SolverMemory>,
    pairs: Res<Pairs>,
    mut report: ResMut<StepReport>,
) {
    let worthwhile = report.contacts >= FEWEST_CONTACTS || bodies.sleepers > 0;
    if memory.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) && worthwhile && bodies.sleepers < bodies.all.len() {
        let may_sleep = find_calm(&mut bodies.all, &memory, &pairs);
        let (mut newly_asleep, mut woken) = (0, 0);
        for (body, may_sleep) in bodies.all.iter_mut().zip(may_sleep) {
            if may_sleep {
                newly_asleep += usize::from(!body.rest.asleep);
                (body.rest.asleep, body.velocity, body.rim_speed) = (true, DVec2::ZERO, 0.0);
            } else {
                woken += usize::from(body.rest.asleep);
                body.wake();
            }
        }
        bodies.sleepers += newly_asleep;
        bodies.note_woken(woken);
        if newly_asleep > 0 {
            store_dormant_contacts(&bodies, &mut memory);
        }
    } else if bodies.sleepers == 0 && !memory.dormant.is_empty() && !bodies.all.iter().any(|body| body.rest.dozed) {
        memory.dormant = default();
    }
    report.asleep = bodies.sleepers;
}

/// Which balls have long been calm, along with all their neighbours.
fn find_calm(bodies: &mut [Body], memory: &SolverMemory, pairs: &Pairs) -> Vec<bool> {
    for body in bodies.iter_mut().filter(|body| !body.rest.asleep) {
        let calm = body.rest.supported && !body.faster_than(if body.rest.buried { CALM } else { CALM_ALONE });
        body.rest.calm = if calm { body.rest.calm.saturating_add(1) } else { 0 };
    }
    let calm: Vec<_> = bodies.iter().map(|body| body.rest.asleep || body.rest.calm >= CALM_CHECKS).collect();
    let mut may_sleep = calm.clone();
    let neighbours = memory.contacts.live().map(|contact| &contact.pair).chain(pairs.iter().flatten());
    for pair in neighbours.filter(|pair| !is_surface(pair.b)) {
        may_sleep[pair.a as usize] &= calm[pair.b as usize];
        may_sleep[pair.b as usize] &= calm[pair.a as usize];
    }
    may_sleep
}

/// Keeps the forces between sleepers, so that a heap wakes in balance.
fn store_dormant_contacts(bodies: &Bodies, memory: &mut SolverMemory) {
    let dormant = Arc::make_mut(&mut memory.dormant);
    if dormant.len() > 6 * bodies.all.len() {
        let keep = bodies.all.iter().filter(|body| body.rest.asleep || body.rest.dozed);
        let keys: HashSet<_> = keep.map(|body| body.key).collect();
        dormant.retain(|(a, b), _| keys.contains(a) && (is_surface(*b) || keys.contains(b)));
    }
    for contact in memory.contacts.live() {
        let a = &bodies.all[contact.pair.a as usize];
        let (b, b_asleep) =
            bodies.all.get(contact.pair.b as usize).map_or((contact.pair.b, true), |b| (b.key, b.rest.asleep));
        if a.rest.asleep && b_asleep {
            dormant.insert((a.key.min(b), a.key.max(b)), contact.carried.turned(b < a.key));
        }
    }
}
