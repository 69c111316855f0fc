//! Copies the components into the packed bodies, and the result back. The components are the truth.

use super::body::{Bodies, Body, NONE};
use super::surfaces::Surfaces;
use super::*;
use std::f32::consts::TAU;

/// Rows of a table that one job takes.
pub const ROWS_PER_JOB: usize = 1024;

/// Every ball's components. All systems of a step use this one query, so they see one order.
pub type Balls<'w, 's> = Query<'w, 's, BallData>;

pub type BallData = (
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

/// Stirs some numbers into one word, which all but surely changes if any of them does.
#[inline]
pub fn mix<const N: usize>(seed: u64, numbers: [f64; N]) -> u64 {
    let stir = |word: u64, number: f64| (word ^ number.to_bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    numbers.into_iter().fold(seed, stir)
}

#[inline]
fn digest(body: &Body) -> u32 {
    mix(0, [body.position.x, body.position.y, body.radius, body.inverse_mass]) as u32
}

/// What packing some of the balls found.
#[derive(Clone, Copy, Default)]
struct Census {
    /// Balls that were there in the last step.
    known: usize,
    asleep: usize,
    sleeper_changed: bool,
}

/// Packs the balls into their slots, and wakes the sleepers if anything they rest on has changed.
pub fn gather_balls(
    balls: Balls,
    mut bodies: ResMut<Bodies>,
    mut memory: ResMut<SolverMemory>,
    (room, physics, surfaces, workers): (Res<Room>, Res<Physics>, Res<Surfaces>, Res<Workers>),
) {
    let Bodies { all, slots, kept, .. } = &mut *bodies;
    let tables: Vec<_> = tables(&balls).collect();
    // Each thread fills the slots that it will go on to work on.
    let threads = workers.threads().min((all.len() - *kept).div_ceil(2 * ROWS_PER_JOB)).max(1);
    let share = (all.len() - *kept).div_ceil(threads).max(1).next_multiple_of(ROWS_PER_JOB);
    let mut censuses = vec![Census::default(); threads];
    let jobs = (*kept..).step_by(share).zip(all[*kept..].chunks_mut(share)).zip(&mut censuses);
    workers
        .for_each(jobs, |((first, bodies), census)| *census = pack(&tables, slots, first as u32, bodies, memory.balls));

    let known = *kept + censuses.iter().map(|census| census.known).sum::<usize>();
    if known < all.len() {
        for body in all.iter_mut().filter(|body| body.previous == NONE) {
            // The top bit is left for surfaces.
            (body.key, memory.next_key) = (memory.next_key, (memory.next_key + 1) % (1 << 31));
        }
    }
    let setting = Some((*room, *physics, surfaces.digest()));
    let disturbed = std::mem::replace(&mut memory.setting, setting) != setting
        || memory.balls != known
        || censuses.iter().any(|census| census.sleeper_changed);
    memory.balls = all.len();
    let sleepers = *kept + censuses.iter().map(|census| census.asleep).sum::<usize>();
    bodies.sleepers = sleepers;
    if disturbed && sleepers > 0 {
        bodies.all.iter_mut().for_each(Body::wake);
        bodies.note_woken(sleepers);
    }
}

/// Fills `bodies`, which are the slots from `first` on. The last step had `slots_before` slots.
fn pack(tables: &[Table], mut slots: &[u32], first: u32, bodies: &mut [Body], slots_before: usize) -> Census {
    let (mut census, mut rows) = (Census::default(), [0; ROWS_PER_JOB]);
    for table in tables {
        let own = slots.split_off(..table.entities.len()).expect("no ball comes or goes during a step");
        for (job, slots) in own.chunks(ROWS_PER_JOB).enumerate() {
            // Picking the rows first, without a branch, saves a wrong guess at every other one.
            let mut count = 0;
            for (row, slot) in slots.iter().enumerate() {
                rows[count % ROWS_PER_JOB] = job * ROWS_PER_JOB + row;
                count += usize::from((slot.wrapping_sub(first) as usize) < bodies.len());
            }
            for &row in &rows[..count] {
                let (body, remembered) = (&mut bodies[(own[row] - first) as usize], &table.memories[row]);
                (body.position, body.velocity) = (table.positions[row].0, table.velocities[row].0);
                (body.radius, body.inverse_mass) = (table.radii[row].0, 1.0 / table.masses[row].0);
                (body.rim_speed, body.entity) = (table.spins[row].0 * body.radius, table.entities[row]);
                (body.time, body.stamp, body.hits, body.partner) = (0.0, 0, 0, NONE);
                if (remembered.slot as usize) < slots_before {
                    (body.previous, body.key, body.rest) = (remembered.slot, remembered.key, remembered.rest);
                    census.known += 1;
                    if remembered.rest.asleep {
                        census.asleep += 1;
                        census.sleeper_changed |= body.faster_than(0.0) || remembered.digest != digest(body);
                    }
                } else {
                    (body.previous, body.rest) = (NONE, default());
                }
            }
        }
    }
    census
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
            for (row, &slot) in slots.iter().enumerate().filter(|(_, slot)| **slot as usize >= bodies.kept) {
                let Some(body) = bodies.all.get(slot as usize) else {
                    memories[row] = BallMemory { slot: BallMemory::SET_ASIDE, ..default() };
                    continue;
                };
                let track = &mut tracks[row];
                track.leg = [(positions[row].0 - body.position).as_vec2().extend(0.0), Vec3::Z];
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
                let digest = if body.rest.asleep { digest(body) } else { 0 };
                memories[row] = BallMemory { slot, key: body.key, digest, rest: body.rest };
            }
        });
    }
}
