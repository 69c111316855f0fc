//! Copies a step's result from the packed bodies to the components.

use super::body::Bodies;
use super::gather::{Balls, ROWS_PER_JOB, digest};
use super::{BallMemory, STEP, Workers};
use bevy::prelude::*;
use std::f32::consts::TAU;

pub fn write_components(mut balls: Balls, bodies: Res<Bodies>, workers: Res<Workers>) {
    let mut slots = &bodies.slots[..];
    for table in balls.contiguous_iter_mut().expect("ball components are stored in tables") {
        let (entities, mut positions, mut velocities, mut spins, _, _, mut memories, mut tracks, mut loads) = table;
        let own = slots.split_off(..entities.len()).expect("no ball comes or goes during a step");
        let motion = positions
            .chunks_mut(ROWS_PER_JOB)
            .zip(velocities.chunks_mut(ROWS_PER_JOB))
            .zip(spins.chunks_mut(ROWS_PER_JOB));
        let notes =
            memories.chunks_mut(ROWS_PER_JOB).zip(tracks.chunks_mut(ROWS_PER_JOB)).zip(loads.chunks_mut(ROWS_PER_JOB));
        let jobs = own.chunks(ROWS_PER_JOB).zip(motion).zip(notes);
        workers.for_each(jobs, |((slots, ((positions, velocities), spins)), ((memories, tracks), loads))| {
            let (all, forces, kept) = (&bodies.all[..], &bodies.loads[..], bodies.kept);
            let rows = slots.iter().zip(positions).zip(velocities).zip(spins).zip(memories).zip(tracks).zip(loads);
            for ((((((&slot, position), velocity), spin), memory), track), load) in rows {
                if (slot as usize) < kept {
                    continue;
                }
                let Some(body) = all.get(slot as usize) else {
                    *memory = BallMemory { slot: BallMemory::SET_ASIDE, ..default() };
                    continue;
                };
                track.leg = [(position.0 - body.position).as_vec2().extend(0.0), Vec3::Z];
                (position.0, velocity.0) = (body.position, body.velocity);
                if body.rim_speed != 0.0 || spin.0 != 0.0 {
                    // Dividing back would round a spin that nothing has touched.
                    if body.rim_speed != spin.0 * body.radius {
                        spin.0 = body.rim_speed / body.radius;
                    }
                    track.angle += (spin.0 * STEP) as f32;
                    if track.angle.abs() > TAU / 2.0 {
                        track.angle -= (track.angle / TAU).round() * TAU;
                    }
                }
                // A sleeper keeps the load that it fell asleep under.
                if !(body.rest.asleep && memory.rest.asleep) {
                    load.0 = forces.get(slot as usize).copied().unwrap_or(0.0);
                }
                let digest = if body.rest.asleep { digest(body) } else { 0 };
                *memory = BallMemory { slot, key: body.key, digest, rest: body.rest };
            }
        });
    }
}
