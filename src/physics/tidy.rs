//! Keeps the rows of a large scene's tables in roughly the order of the grid.
//!
//! Packing and writing back then run through memory in order, each thread in its own part. Balls
//! wander slowly, so after the first time this seldom has anything to do.

use super::SolverMemory;
use super::body::{Bodies, NONE};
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
    // An entity that changes table goes to the end of the new one. Taking each from the end of its
    // old table, where that is possible, saves filling the gap.
    let in_order: Vec<_> = bodies.all.iter().map(|body| body.entity).collect();
    for &ball in in_order.iter().rev() {
        world.entity_mut(ball).insert(InTransit);
    }
    for &ball in &in_order {
        world.entity_mut(ball).remove::<InTransit>();
    }
}
