//! Runs the impacts of a large gas on several threads, with the same result as one queue.
//!
//! The room is cut into tiles. Each takes a copy of its balls and of a wide border around them, and
//! runs the whole step alone. The border's outer edge lacks neighbours and may go wrong, but an error
//! moves inwards by only one ball at each impact. If two tiles agree to the last bit about every
//! ball near their cut, nothing wrong has reached it, and together they are the true result.
//! If not, or if anything comes to rest or flies too far, their work is dropped.

use super::queue::Event;
use super::{Solver, Step};
use crate::physics::body::{Body, NONE};
use crate::physics::broad_phase::Grid;
use crate::physics::surfaces::is_surface;
use crate::physics::{Impact, STEP};
use bevy::math::DVec2;
use std::ops::Range;
use std::sync::PoisonError;

const FEWEST_BALLS: usize = 5000;
/// Balls in a tile of a large scene: about what a core's cache holds.
const BALLS_PER_TILE: usize = 10_000;
/// Columns of cells that a tile has at least, or its borders would cost more than it saves.
const NARROWEST: usize = 40;
/// Columns that two balls may be apart and still meet, if neither strays far from its cell.
const NEAR: usize = 2;
/// The least and the most columns in a border. A dense gas carries errors farther.
const BORDERS: (usize, usize) = (NEAR + 3, 18);
/// Steps that pass without tiles after they have failed in a way that a wider border cannot mend.
const PAUSE: u64 = 10;
/// Steps after which a border is narrowed again.
const NARROWING: u64 = 60;

/// What tiles have learnt from their failures.
#[derive(Clone, Copy, Default)]
pub struct Tiling {
    extra_border: usize,
    first_step: u64,
}

enum Failure {
    /// Two tiles disagree.
    Border,
    /// Something came to rest or flew too far.
    Unsuited,
}

/// A thread's copy of one tile.
#[derive(Default)]
pub struct Scratch {
    bodies: Vec<Body>,
    grid: Grid,
    solver: Solver,
}

/// What the rest of a step needs of a ball that had impacts: position, velocity, rim speed and time.
type State = (DVec2, DVec2, f64, f64);

struct Outcome {
    /// Every ball that had an impact, in the tile or near its cuts, by slot.
    changed: Vec<(u32, State)>,
    impacts: Vec<Impact>,
}

/// A part of putting the tiles' results in place.
enum Finish<'a> {
    Impacts(&'a mut Vec<Impact>),
    Balls(&'a [(u32, State)], u32, &'a mut [Body]),
}

impl Outcome {
    fn within(&self, slots: &Range<u32>) -> &[(u32, State)] {
        let index = |slot| self.changed.partition_point(|(changed, _)| *changed < slot);
        &self.changed[index(slots.start)..index(slots.end)]
    }
}

impl Step<'_> {
    /// Runs the step from the first `events` of each strip, if it is one of impacts alone and large
    /// enough to share out. Changes nothing unless it succeeds.
    pub(super) fn try_tiles(&mut self, events: &[Vec<Event>], tiling: &mut Tiling) -> bool {
        let (plain, step) =
            (!self.has_members && !self.has_sleepers && self.solver.unplanned.is_empty(), self.memory.steps);
        if !plain || self.bodies.len() < FEWEST_BALLS || step < tiling.first_step || !self.grid.is_local(NEAR) {
            return false;
        }
        let border = BORDERS.0 + tiling.extra_border;
        let outcome = self.run_in_tiles(events, border);
        match outcome {
            Ok(()) => tiling.extra_border -= tiling.extra_border.min(step.is_multiple_of(NARROWING).into()),
            Err(Failure::Border) if border < BORDERS.1 => tiling.extra_border += 2,
            Err(_) => tiling.first_step = step + PAUSE,
        }
        outcome.is_ok()
    }

    fn run_in_tiles(&mut self, events: &[Vec<Event>], border: usize) -> Result<(), Failure> {
        let (count, grid) = (self.bodies.len(), &*self.grid);
        let tiles = (count / BALLS_PER_TILE).min(grid.columns_in_use() / NARROWEST).max(2) & !1;
        let cuts: Vec<_> = (0..=tiles).map(|tile| grid.cell_at(tile * count / tiles)).collect();
        let mut outcomes: Vec<_> = (0..tiles).map(|_| None).collect();
        self.solver.scratch.resize_with(self.workers.threads(), Default::default);
        self.workers.for_each(cuts.windows(2).zip(&mut outcomes), |(cut, outcome)| {
            // Each thread has its own, which is still in its cache.
            let mut scratch =
                self.solver.scratch[self.workers.this_thread()].lock().unwrap_or_else(PoisonError::into_inner);
            *outcome = self.run_tile(cut[0]..cut[1], border, events, &mut scratch);
        });

        let outcomes: Vec<_> = outcomes.into_iter().collect::<Option<_>>().ok_or(Failure::Unsuited)?;
        let agree = outcomes.windows(2).zip(&cuts[1..]).all(|(sides, &cut)| {
            let near = grid.slots_in(&grid.widened(cut..cut, NEAR));
            sides[0].within(&near) == sides[1].within(&near)
        });
        if !agree {
            return Err(Failure::Border);
        }
        let mut rest = &mut *self.bodies;
        let tiles = outcomes.iter().zip(cuts.windows(2)).map(|(outcome, cut)| {
            let slots = grid.slots_in(&(cut[0]..cut[1]));
            Finish::Balls(outcome.within(&slots), slots.start, rest.split_off_mut(..slots.len()).unwrap_or_default())
        });
        self.workers.for_each(tiles.chain([Finish::Impacts(&mut self.solver.impacts)]), |job| match job {
            Finish::Impacts(merged) => merge_by_time(&outcomes, merged),
            Finish::Balls(changed, first, bodies) => {
                for &(slot, state) in changed {
                    let body = &mut bodies[(slot - first) as usize];
                    (body.position, body.velocity, body.rim_speed, body.time) = state;
                }
            }
        });
        self.events_taken = self.solver.impacts.len() as u32;
        Ok(())
    }

    fn run_tile(
        &self,
        own: Range<usize>,
        border: usize,
        events: &[Vec<Event>],
        scratch: &mut Scratch,
    ) -> Option<Outcome> {
        let cells = self.grid.widened(own.clone(), border);
        let slots = self.grid.slots_in(&cells);
        let Scratch { bodies, grid, solver } = scratch;
        bodies.clear();
        bodies.extend_from_slice(&self.bodies[slots.start as usize..slots.end as usize]);
        grid.copy_part_of(self.grid, cells);
        let strips = events.iter().take(self.strips.of(slots.end) + 1).skip(self.strips.of(slots.start));
        let local =
            |key: u32| if is_surface(key) { Some(key) } else { slots.contains(&key).then(|| key - slots.start) };
        solver.events.refill(strips.flatten().filter_map(|event| event.renumbered(local)));
        solver.impacts.clear();
        solver.impacts.reserve(self.memory.impacts as usize * slots.len() / self.bodies.len() * 9 / 8);

        let kept = self.grid.slots_in(&own);
        let tile = Some(kept.start - slots.start..kept.end - slots.start);
        // As if in a crowd from the start: whatever might come to rest then stops the tile.
        let budget = self.budget.spent();
        let mut step =
            Step { solver, bodies, grid, boundary: STEP, events_taken: NONE / 2, budget, tile, islands: None, ..*self };
        step.resolve_impacts();
        let taken = (step.events_taken - NONE / 2) as usize;
        if step.tile.is_none() || !grid.is_near_home() {
            return None;
        }
        let near = self.grid.slots_in(&self.grid.widened(own, NEAR));
        // Each ball is written down, and kept only if it changed: that needs no branch.
        let (mut changed, mut count) = (vec![Default::default(); near.len().min(2 * taken) + 1], 0);
        for (slot, body) in near.clone().zip(&bodies[(near.start - slots.start) as usize..]) {
            changed[count] = (slot, (body.position, body.velocity, body.rim_speed, body.time));
            count += usize::from(body.stamp > 0);
        }
        changed.truncate(count);
        Some(Outcome { changed, impacts: std::mem::take(&mut solver.impacts) })
    }
}

fn merge_by_time(outcomes: &[Outcome], merged: &mut Vec<Impact>) {
    // Each list is in order already, which a stable sort makes use of.
    let mut order: Vec<_> =
        outcomes.iter().flat_map(|outcome| &outcome.impacts).map(|impact| (impact.time.to_bits(), impact)).collect();
    order.sort_by_key(|(time, _)| *time);
    merged.extend(order.into_iter().map(|(_, impact)| *impact));
}
