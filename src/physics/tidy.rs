//! Keeps the rows of a large scene's tables in roughly the order of the grid.
//!
//! Packing and writing back then run through memory in order, each thread in its own part. Balls
//! wander slowly, so after the first time this seldom has anything to do.

use super::SolverMemory;
use super::body::{Bodies, NONE};
use super::gather::{BallData, tables};
use bevy::prelude::*;

const STEPS_BETWEEN_CHECKS: u64 = 60;
/// Fewer balls fit in the cache in any order.
const FEWEST_BALLS: usize = 4096;
/// Slots this far apart do not share the cache, however many balls there are.
const FAR: usize = 8192;
const SAMPLES: usize = 256;

/// Moves a ball to another table for a moment.
#[derive(Component)]
struct InTransit;

pub fn tidy_tables(world: &mut World) {
    let bodies = world.resource::<Bodies>();
    let count = bodies.all.len();
    if count < FEWEST_BALLS
        || bodies.sleepers > 0
        || !world.resource::<SolverMemory>().steps.is_multiple_of(STEPS_BETWEEN_CHECKS)
    {
        return;
    }
    let far = |rows: &&[u32]| !rows.contains(&NONE) && rows[0].abs_diff(rows[1]) as usize > FAR.min(count / 8);
    if 2 * bodies.slots.windows(2).step_by(count / SAMPLES).filter(far).count() < SAMPLES {
        return;
    }
    let (mut slots, mut balls) = (&bodies.slots.clone()[..], world.query::<BallData>());
    let tables: Vec<_> = tables(&balls.query_mut(world)).map(|table| table.entities.to_vec()).collect();
    for entities in tables {
        let own = slots.split_off(..entities.len()).expect("no ball comes or goes during a step");
        sort_rows(world, entities, own);
    }
}

/// Puts a table's rows in the order of their slots, in place. A ball that leaves its table and comes
/// back changes places with the last row, and any order can be reached by such exchanges.
fn sort_rows(world: &mut World, entities: Vec<Entity>, slots: &[u32]) {
    let mut by_slot: Vec<_> = (0..entities.len() as u32).collect();
    by_slot.sort_by_key(|&row| slots[row as usize]);
    // Each row's ball, and the row that it belongs in.
    let mut rows: Vec<_> = entities.into_iter().map(|ball| (ball, 0)).collect();
    (0..).zip(by_slot).for_each(|(rank, row)| rows[row as usize].1 = rank);
    let last = rows.len().saturating_sub(1);
    for start in 0..last {
        while rows[start].1 != start {
            let row = if rows[last].1 == last { start } else { rows[last].1 };
            world.entity_mut(rows[row].0).insert(InTransit).remove::<InTransit>();
            rows.swap(row, last);
        }
    }
}
