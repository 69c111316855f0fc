//! Copies a step's result from the packed bodies to the components.

use super::columns::{Balls, Rows, take_entries, write_tables};
use super::parking::digest;
use super::{Bodies, Body};
use crate::physics::materials::Materials;
use crate::physics::solver::Islands;
use crate::physics::tolerances::BALLS_PER_JOB;
use crate::physics::{BallMemory, STEP, SolverMemory, Spin, Track, Workers};
use bevy::prelude::*;
use fearless_simd::dispatch;
use std::f32::consts::TAU;

pub fn unpack_balls(
    mut balls: Balls,
    bodies: Res<Bodies>,
    mut memory: ResMut<SolverMemory>,
    (materials, workers): (Res<Materials>, Res<Workers>),
) {
    memory.slots = bodies.all.len();
    let mut slots = &bodies.slots[..];
    write_tables(&mut balls, |mut rows| {
        let table_slots = take_entries(&mut slots, rows.position.len());
        let jobs = table_slots.chunks(BALLS_PER_JOB).map(|slots| (slots, rows.take(slots.len())));
        workers.for_each(jobs, |(slots, rows)| {
            dispatch!(workers.simd, _simd => unpack_rows(rows, slots, &bodies, &memory.islands, &materials));
        });
    });
}

#[inline(always)]
fn unpack_rows(mut rows: Rows, slots: &[u32], bodies: &Bodies, islands: &Islands, materials: &Materials) {
    rows.mark_as_changed();
    // Being of one known length, the columns need no bounds checks.
    let rows = rows.take(slots.len());
    let (all, kept) = (&bodies.all[..], bodies.kept);
    for (row, &slot) in slots.iter().enumerate().filter(|(_, slot)| **slot as usize >= kept) {
        let Some(body) = all.get(slot as usize) else {
            rows.memory[row] = BallMemory { index: BallMemory::SET_ASIDE, ..default() };
            continue;
        };
        rows.track[row].leg = [(rows.position[row].0 - body.position).as_vec2().extend(0.0), Vec3::Z];
        rows.position[row].0 = body.position;
        rows.velocity[row].0 = body.velocity;
        turn(body, &mut rows.spin[row], &mut rows.track[row]);
        let Body { hits, state, island_size, tier, mass_scale, .. } = *body;
        let awake = BallMemory { index: slot, digest: 0, hits, state, island_size, tier, mass_scale };
        if !body.is_asleep() {
            rows.load[row].0 = islands.load_on(slot);
            rows.memory[row] = awake;
            continue;
        }
        // A sleeper keeps the load that it fell asleep under.
        if !rows.memory[row].is_asleep() {
            rows.load[row].0 = islands.load_on(slot);
        }
        rows.memory[row] = BallMemory { index: body.previous, digest: digest(body, materials) as u32, ..awake };
    }
}

#[inline(always)]
fn turn(body: &Body, spin: &mut Spin, track: &mut Track) {
    if body.rim_speed.abs() + spin.0.abs() == 0.0 {
        return;
    }
    // Dividing back would round a spin that nothing has touched.
    if body.rim_speed != spin.0 * body.radius {
        spin.0 = body.rim_speed / body.radius;
    }
    track.angle += (spin.0 * STEP) as f32;
    if track.angle.abs() > TAU / 2.0 {
        track.angle -= (track.angle / TAU).round() * TAU;
    }
}
