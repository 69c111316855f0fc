//! Copies the components into the packed bodies, and the result back. The components are the truth.

use super::body::{Bodies, Body, NONE};
use super::surfaces::Surfaces;
use super::*;
use bevy::math::DVec2;
use std::f32::consts::TAU;

/// Rows of a table that one job writes back.
const ROWS_PER_JOB: usize = 1024;

/// Every ball's components. All systems of a step use this one query, so they see one order.
pub type Balls<'w, 's> = Query<'w, 's, BallData>;

type BallData = (
    Entity,
    &'static mut Position,
    &'static mut Velocity,
    &'static mut Spin,
    &'static Radius,
    &'static Mass,
    &'static mut BallMemory,
    &'static mut Track,
    &'static mut Load,
);

/// The balls of one archetype, to read.
pub struct Table<'a> {
    pub entities: &'a [Entity],
    pub positions: &'a [Position],
    pub velocities: &'a [Velocity],
    pub spins: &'a [Spin],
    pub radii: &'a [Radius],
    pub masses: &'a [Mass],
    pub memories: &'a [BallMemory],
}

pub fn tables<'a>(balls: &'a Balls) -> impl Iterator<Item = Table<'a>> {
    let tables = balls.contiguous_iter().expect("ball components are stored in tables");
    tables.map(|(entities, positions, velocities, spins, radii, masses, memories, ..)| Table {
        entities,
        positions,
        velocities,
        spins,
        radii,
        masses,
        memories,
    })
}

fn digest(position: DVec2, radius: f64, inverse_mass: f64) -> u32 {
    let bits = [position.x, position.y, radius, inverse_mass].map(f64::to_bits);
    let mixed = bits[0] ^ bits[1].rotate_left(13) ^ bits[2].rotate_left(29) ^ bits[3].rotate_left(43);
    (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

/// Packs the balls into their slots, and wakes the sleepers if anything they rest on has changed.
pub fn gather_balls(
    balls: Balls,
    mut bodies: ResMut<Bodies>,
    mut memory: ResMut<SolverMemory>,
    (room, physics, surfaces): (Res<Room>, Res<Physics>, Res<Surfaces>),
) {
    let Bodies { all, slots, sleepers, .. } = &mut *bodies;
    let setting = Some((*room, *physics, surfaces.digest()));
    let mut disturbed = std::mem::replace(&mut memory.setting, setting) != setting;
    let (mut survivors, mut asleep) = (0, 0);
    let mut slots = slots.iter();
    for table in tables(&balls) {
        for (row, &slot) in (0..table.entities.len()).zip(&mut slots).filter(|(_, slot)| **slot != NONE) {
            let remembered = table.memories[row];
            let known = (remembered.slot as usize) < memory.balls;
            let radius = table.radii[row].0;
            let mut body = Body {
                position: table.positions[row].0,
                velocity: table.velocities[row].0,
                radius,
                inverse_mass: 1.0 / table.masses[row].0,
                rim_speed: table.spins[row].0 * radius,
                entity: table.entities[row],
                ..Body::BLANK
            };
            if known {
                survivors += 1;
                (body.previous, body.key, body.rest) = (remembered.slot, remembered.key, remembered.rest);
            } else {
                body.key = memory.next_key;
                // The top bit is left for surfaces.
                memory.next_key = (body.key + 1) % (1 << 31);
            }
            if body.rest.asleep {
                asleep += 1;
                disturbed |=
                    body.faster_than(0.0) || remembered.digest != digest(body.position, radius, body.inverse_mass);
            }
            all[slot as usize] = body;
        }
    }
    *sleepers = asleep;
    if asleep > 0 && (disturbed || survivors != memory.balls) {
        all.iter_mut().for_each(Body::wake);
        *sleepers = 0;
    }
    memory.balls = all.len();
}

/// Writes the step's result to the components.
pub fn write_back(mut balls: Balls, bodies: Res<Bodies>, workers: Res<Workers>) {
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
            for (row, &slot) in slots.iter().enumerate() {
                let Some(body) = bodies.all.get(slot as usize) else {
                    memories[row] = BallMemory { slot: BallMemory::SET_ASIDE, ..default() };
                    continue;
                };
                let track = &mut tracks[row];
                track.moved = (body.position - positions[row].0).as_vec2();
                (positions[row].0, velocities[row].0) = (body.position, body.velocity);
                // Dividing back would round a spin that nothing has touched.
                if body.rim_speed != spins[row].0 * body.radius {
                    spins[row].0 = body.rim_speed / body.radius;
                }
                track.angle += (spins[row].0 * STEP) as f32;
                if track.angle.abs() > TAU / 2.0 {
                    track.angle -= (track.angle / TAU).round() * TAU;
                }
                // A sleeper keeps the load that it fell asleep under.
                if !(body.rest.asleep && memories[row].rest.asleep) {
                    loads[row].0 = bodies.loads.get(slot as usize).copied().unwrap_or(0.0);
                }
                let digest = if body.rest.asleep { digest(body.position, body.radius, body.inverse_mass) } else { 0 };
                memories[row] = BallMemory { slot, key: body.key, digest, rest: body.rest };
            }
        });
    }
}
