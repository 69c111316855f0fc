//! Copies the components into the packed bodies.

use super::columns::{Balls, tables, take_entries};
use super::parking::digest;
use super::{Bodies, Body, NONE, State, Table};
use crate::physics::lanes::{LANES, counting_from, write_chosen};
use crate::physics::materials::Materials;
use crate::physics::surfaces::Surfaces;
use crate::physics::tolerances::BALLS_PER_JOB;
use crate::physics::{Physics, Room, SolverMemory, Workers};
use bevy::prelude::*;
use fearless_simd::{dispatch, prelude::*, u32x8};
use std::ops::Range;

/// The sleepers among some balls.
#[derive(Clone, Copy, Default)]
struct Census {
    asleep: usize,
    any_changed: bool,
}

impl Table<'_> {
    /// The ball in a row, at the start of a step.
    #[inline(always)]
    pub(super) fn body(&self, row: usize) -> Body {
        let radius = self.radius[row].0;
        let memory = self.memory[row];
        Body {
            position: self.position[row].0,
            velocity: self.velocity[row].0,
            radius,
            inverse_mass: 1.0 / (self.mass[row].0 * f64::from(memory.mass_scale)),
            rim_speed: self.spin[row].0 * radius,
            entity: self.entity[row],
            previous: memory.index,
            hits: memory.hits / 2,
            state: memory.state,
            island_size: memory.island_size,
            tier: memory.tier,
            mass_scale: memory.mass_scale,
            ..Body::FIXED
        }
    }
}

/// Packs the balls into their slots, and sees whether anything that sleepers rest on has changed.
pub fn pack_balls(
    balls: Balls,
    mut bodies: ResMut<Bodies>,
    mut memory: ResMut<SolverMemory>,
    (room, physics, surfaces): (Res<Room>, Res<Physics>, Res<Surfaces>),
    (materials, workers): (Res<Materials>, Res<Workers>),
) {
    let Bodies { all, slots, kept, .. } = &mut *bodies;
    let tables = tables(&balls);
    // Each thread fills the slots that it will go on to work on.
    let to_pack = all.len() - *kept;
    let threads = workers.threads().min(to_pack.div_ceil(BALLS_PER_JOB)).max(1);
    let share = to_pack.div_ceil(threads).max(1);
    let mut censuses = vec![Census::default(); threads];
    let jobs = (*kept..).step_by(share).zip(all[*kept..].chunks_mut(share)).zip(&mut censuses);
    workers.for_each(jobs, |((first, bodies), census)| {
        *census = dispatch!(workers.simd, simd => {
            pack_slots(simd, &tables, slots, first as u32, bodies, memory.slots, &materials)
        });
    });

    let asleep = *kept + censuses.iter().map(|census| census.asleep).sum::<usize>();
    let surroundings = Some((*room, *physics, surfaces.digest()));
    bodies.disturbed = asleep != memory.islands.sleepers.count()
        || asleep > 0 && memory.surroundings != surroundings
        || censuses.iter().any(|census| census.any_changed);
    memory.surroundings = surroundings;
    if bodies.disturbed {
        bodies.unpark();
    }
}

/// Fills `bodies`, which are the slots from `first` on. The last step had `slots_before` slots.
#[inline(always)]
fn pack_slots<S: Simd>(
    simd: S,
    tables: &[Table],
    mut slots: &[u32],
    first: u32,
    bodies: &mut [Body],
    slots_before: usize,
    materials: &Materials,
) -> Census {
    let mut census = Census::default();
    let mut picked = [0; BALLS_PER_JOB + LANES];
    for table in tables {
        let table_slots = take_entries(&mut slots, table.len());
        for (start, slots) in (0..).step_by(BALLS_PER_JOB).zip(table_slots.chunks(BALLS_PER_JOB)) {
            // Picking the rows first saves a mispredicted branch at every other row.
            let count = pick_rows(simd, slots, first..first + bodies.len() as u32, &mut picked);
            let rows = table.part(start, slots.len());
            for row in picked[..count].iter().map(|&row| row as usize) {
                let body = &mut bodies[(slots[row] - first) as usize];
                *body = rows.body(row);
                if body.is_asleep() {
                    census.asleep += 1;
                    census.any_changed |= rows.memory[row].digest != digest(body, materials) as u32;
                } else if body.previous as usize >= slots_before {
                    body.previous = NONE;
                    body.state = State::Free;
                    body.island_size = 0;
                    body.inverse_mass = 1.0 / rows.mass[row].0;
                    body.mass_scale = 1.0;
                }
            }
        }
    }
    census
}

/// Writes the rows whose `slots` are `wanted` to the start of `picked`, and returns their count.
#[inline(always)]
fn pick_rows<S: Simd>(simd: S, slots: &[u32], wanted: Range<u32>, picked: &mut [u32]) -> usize {
    let (whole, rest) = slots.as_chunks::<LANES>();
    let mut last = [NONE; LANES];
    last[..rest.len()].copy_from_slice(rest);
    let mut count = 0;
    for (first, slots) in (0..).step_by(LANES).zip(whole.iter().chain([&last])) {
        let is_wanted = (u32x8::load_array_ref(simd, slots) - wanted.start).simd_lt(wanted.end - wanted.start);
        count += write_chosen(&mut picked[count..], counting_from(simd, first), is_wanted);
    }
    count
}
