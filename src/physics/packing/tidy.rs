//! Keeps the rows of a large scene's tables in roughly the order of the grid.
//!
//! Packing and writing back then run through memory in order, each thread in its own part. Balls
//! wander slowly, so after the first time this seldom has anything to do.

use super::columns::{BallData, tables, take_entries};
use super::{Bodies, NONE};
use crate::physics::SolverMemory;
use crate::physics::tolerances::{BALLS_IN_CACHE, LAYOUT_SAMPLES, TIDYING_STEPS};
use bevy::prelude::*;

/// Moves a ball to another table for a moment.
#[derive(Component)]
struct InTransit;

pub fn tidy_tables(world: &mut World) {
    let memory = world.resource::<SolverMemory>();
    let slots = &world.resource::<Bodies>().slots;
    // Moving rows would unpark the sleepers.
    let is_due = memory.steps.is_multiple_of(TIDYING_STEPS) && memory.islands.sleepers.count() == 0;
    if !is_due || !is_shuffled(slots) {
        return;
    }
    let mut slots = &slots.clone()[..];
    let mut balls = world.query::<BallData>();
    let tables: Vec<_> = tables(&balls.query_mut(world)).iter().map(|table| table.entity.to_vec()).collect();
    for entities in tables {
        let own = take_entries(&mut slots, entities.len());
        sort_rows(world, entities, own);
    }
}

/// Whether most rows have a slot that is far from the next row's.
fn is_shuffled(slots: &[u32]) -> bool {
    if slots.len() < BALLS_IN_CACHE {
        return false;
    }
    let far = (slots.len() / 8).min(2 * BALLS_IN_CACHE);
    let is_far = |rows: &&[u32]| !rows.contains(&NONE) && rows[0].abs_diff(rows[1]) as usize > far;
    2 * slots.windows(2).step_by(slots.len() / LAYOUT_SAMPLES).filter(is_far).count() >= LAYOUT_SAMPLES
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
