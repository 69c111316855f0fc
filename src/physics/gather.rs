//! Copies the components into the packed bodies. The components are the truth.

use super::body::{Bodies, Body, NONE};
use super::surfaces::Surfaces;
use super::*;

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

impl Table<'_> {
    /// Some rows of it. Being of one known length, its columns need one bounds check between them.
    #[inline(always)]
    pub fn part(&self, start: usize, length: usize) -> Self {
        Self {
            entities: &self.entities[start..][..length],
            positions: &self.positions[start..][..length],
            velocities: &self.velocities[start..][..length],
            spins: &self.spins[start..][..length],
            radii: &self.radii[start..][..length],
            masses: &self.masses[start..][..length],
            memories: &self.memories[start..][..length],
        }
    }
}

/// Stirs some numbers into one word, which all but surely changes if any of them does.
#[inline]
pub fn mix<const N: usize>(seed: u64, numbers: [f64; N]) -> u64 {
    let stir = |word: u64, number: f64| (word ^ number.to_bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    numbers.into_iter().fold(seed, stir)
}

#[inline]
pub fn digest(body: &Body) -> u32 {
    mix(0, [body.position.x, body.position.y, body.radius, body.inverse_mass]) as u32
}

/// What packing some of the balls found.
#[derive(Clone, Copy, Default)]
struct Census {
    /// Balls that were not there in the last step.
    new: usize,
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

    let known = all.len() - censuses.iter().map(|census| census.new).sum::<usize>();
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
    let (mut census, mut picked) = (Census::default(), [0_u16; ROWS_PER_JOB]);
    let is_own = |slot: &u32, count: usize| slot.wrapping_sub(first) < count as u32;
    for table in tables {
        let own = slots.split_off(..table.entities.len()).expect("no ball comes or goes during a step");
        for (start, slots) in (0..).step_by(ROWS_PER_JOB).zip(own.chunks(ROWS_PER_JOB)) {
            // In a tidy table most jobs lie wholly with one thread.
            let count = slots.iter().map(|slot| u32::from(is_own(slot, bodies.len()))).sum::<u32>() as usize;
            if count == 0 {
                continue;
            }
            // Picking the rows first, without a branch, saves a wrong guess at every other one.
            let mut next = 0;
            for (row, slot) in (0..).zip(slots) {
                picked[next % ROWS_PER_JOB] = row;
                next += usize::from(is_own(slot, bodies.len()));
            }
            let Table { entities, positions, velocities, spins, radii, masses, memories } =
                table.part(start, slots.len());
            for row in picked[..count].iter().map(|&row| usize::from(row)) {
                let (body, remembered) = (&mut bodies[(slots[row] - first) as usize], &memories[row]);
                let radius = radii[row].0;
                (body.position, body.velocity) = (positions[row].0, velocities[row].0);
                (body.radius, body.inverse_mass) = (radius, 1.0 / masses[row].0);
                (body.rim_speed, body.entity) = (spins[row].0 * radius, entities[row]);
                (body.time, body.stamp, body.hits, body.partner) = (0.0, 0, 0, NONE);
                if (remembered.slot as usize) < slots_before {
                    (body.previous, body.key, body.rest) = (remembered.slot, remembered.key, remembered.rest);
                    if remembered.rest.asleep {
                        census.asleep += 1;
                        census.sleeper_changed |= body.faster_than(0.0) || remembered.digest != digest(body);
                    }
                } else {
                    (body.previous, body.rest) = (NONE, default());
                    census.new += 1;
                }
            }
        }
    }
    census
}
