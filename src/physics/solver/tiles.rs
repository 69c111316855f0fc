//! Runs the impacts of a large gas on several threads, with the same result as one queue.
//!
//! The room is cut into tiles. Each takes a copy of its balls and of a wide border around them, and
//! runs the whole step alone. The border's outer edge lacks neighbours and may go wrong, but an error
//! moves inwards by only one ball at each impact. If two tiles agree to the last bit about every
//! ball near their cut, nothing wrong has reached it, and together they are the true result.
//! If not, or if anything comes to rest or flies too far, their work is dropped.

use super::impacts::Event;
use super::{Solver, Step};
use crate::physics::body::{Body, NONE};
use crate::physics::broad_phase::Grid;
use crate::physics::surfaces::is_surface;
use crate::physics::{Impact, STEP};
use std::ops::Range;
use std::sync::Mutex;

const FEWEST_BALLS: usize = 5000;
/// Balls in a tile of a large scene: about what a core's cache holds.
const BALLS_PER_TILE: usize = 12_000;
/// Columns of cells that a tile has at least, or its borders would cost more than it saves.
const NARROWEST: usize = 40;
/// Columns that two balls may be apart and still meet, if neither strays a whole cell from home.
const NEAR: usize = 2;
/// Columns in a border.
const BORDER: usize = NEAR + 4;

/// A thread's copy of one tile.
#[derive(Default)]
pub struct Scratch {
    bodies: Vec<Body>,
    grid: Grid,
    solver: Solver,
}

struct Outcome {
    /// Every ball that had an impact, in the tile or near its cuts, by slot.
    changed: Vec<(u32, Body)>,
    impacts: Vec<Impact>,
}

impl Outcome {
    fn within(&self, slots: &Range<u32>) -> &[(u32, Body)] {
        let index = |slot| self.changed.partition_point(|(changed, _)| *changed < slot);
        &self.changed[index(slots.start)..index(slots.end)]
    }
}

impl Step<'_> {
    /// Whether the step is one of impacts alone, and large enough to share out.
    pub(super) fn suits_tiles(&self) -> bool {
        let plain = !self.has_members && !self.has_sleepers && self.solver.unplanned.is_empty();
        plain && self.bodies.len() >= FEWEST_BALLS && self.grid.is_local(NEAR)
    }

    /// Runs the step from the first `events` of each strip. Changes nothing unless it succeeds.
    pub(super) fn run_in_tiles(&mut self, events: &[Vec<Event>]) -> bool {
        let (count, grid) = (self.bodies.len(), &*self.grid);
        let tiles = (count / BALLS_PER_TILE).min(grid.columns_in_use() / NARROWEST).max(2) & !1;
        let cuts: Vec<_> = (0..=tiles).map(|tile| grid.cell_at(tile * count / tiles)).collect();
        let mut outcomes: Vec<_> = (0..tiles).map(|_| None).collect();
        let spare = Mutex::new(std::mem::take(&mut self.solver.scratch));
        self.workers.for_each(cuts.windows(2).zip(&mut outcomes), |(cut, outcome)| {
            let lock = || spare.lock().expect("no tile panics while it holds the lock");
            let mut scratch = lock().pop().unwrap_or_default();
            *outcome = self.run_tile(cut[0]..cut[1], events, &mut scratch);
            lock().push(scratch);
        });
        self.solver.scratch = spare.into_inner().unwrap_or_default();

        let Some(outcomes) = outcomes.into_iter().collect::<Option<Vec<_>>>() else { return false };
        let state =
            |(slot, body): &(u32, Body)| (*slot, body.position, body.velocity, body.rim_speed, body.time, body.hits);
        let agree = outcomes.windows(2).zip(&cuts[1..]).all(|(sides, &cut)| {
            let near = grid.slots_in(&grid.widened(cut..cut, NEAR));
            sides[0].within(&near).iter().map(state).eq(sides[1].within(&near).iter().map(state))
        });
        if !agree {
            return false;
        }
        let mut rest = &mut *self.bodies;
        let jobs = outcomes.iter().zip(cuts.windows(2)).map(|(outcome, cut)| {
            let slots = grid.slots_in(&(cut[0]..cut[1]));
            (outcome.within(&slots), slots.start, rest.split_off_mut(..slots.len()).unwrap_or_default())
        });
        self.workers.for_each(jobs, |(changed, first, bodies)| {
            changed.iter().for_each(|(slot, body)| bodies[(slot - first) as usize] = *body);
        });
        merge_by_time(&outcomes, &mut self.solver.impacts);
        self.events_taken = self.solver.impacts.len() as u32;
        true
    }

    fn run_tile(&self, own: Range<usize>, events: &[Vec<Event>], scratch: &mut Scratch) -> Option<Outcome> {
        let cells = self.grid.widened(own.clone(), BORDER);
        let slots = self.grid.slots_in(&cells);
        let Scratch { bodies, grid, solver } = scratch;
        bodies.clear();
        bodies.extend_from_slice(&self.bodies[slots.start as usize..slots.end as usize]);
        grid.copy_part_of(self.grid, cells);
        let strips = events.iter().take(self.strips.of(slots.end) + 1).skip(self.strips.of(slots.start));
        let local =
            |key: u32| if is_surface(key) { Some(key) } else { slots.contains(&key).then(|| key - slots.start) };
        solver.queue(strips.flatten().filter_map(|event| event.renumbered(local)));
        solver.impacts.clear();

        let kept = self.grid.slots_in(&own);
        let tile = Some(kept.start - slots.start..kept.end - slots.start);
        // As if in a crowd from the start: whatever might come to rest then stops the tile.
        let mut step =
            Step { solver, bodies, grid, boundary: STEP, events_taken: NONE / 2, tile, islands: None, ..*self };
        step.resolve_impacts();
        if step.tile.is_none() || !grid.is_near_home() {
            return None;
        }
        let near = self.grid.slots_in(&self.grid.widened(own, NEAR));
        let changed =
            near.map(|slot| (slot, &bodies[(slot - slots.start) as usize])).filter(|(_, body)| body.stamp > 0);
        let changed = changed.map(|(slot, body)| (slot, *body)).collect();
        Some(Outcome { changed, impacts: solver.impacts.clone() })
    }
}

fn merge_by_time(outcomes: &[Outcome], merged: &mut Vec<Impact>) {
    // Each list is in order already, which a stable sort makes use of.
    let mut order: Vec<_> =
        outcomes.iter().flat_map(|outcome| &outcome.impacts).map(|impact| (impact.time.to_bits(), impact)).collect();
    order.sort_by_key(|(time, _)| *time);
    merged.extend(order.into_iter().map(|(_, impact)| *impact));
}
