//! Runs the impacts of a large gas on several threads, with the same result as one queue.
//!
//! The room is cut into tiles. Each works on copies of its balls and of a wide border around them, and
//! runs the whole step alone. The border's outer edge lacks neighbours and may go wrong, but an error
//! moves inwards by only one ball at each impact. If two tiles agree to the last bit about every
//! ball near their cut, nothing wrong has reached it, and together they are the true result.
//! If not, or if anything comes to rest or flies too far, their work is dropped.

use super::{Impacts, Originals, Resolver};
use crate::physics::Impact;
use crate::physics::broad_phase::Grid;
use crate::physics::packing::{Body, Strips};
use crate::physics::solver::Islands;
use crate::physics::solver::contacts::Contacts;
use crate::physics::solver::links::Linkages;
use crate::physics::solver::narrow_phase::Findings;
use crate::physics::surfaces::is_surface;
use crate::physics::tolerances::{
    BALLS_PER_TILE, FEWEST_TILED_BALLS, NARROWEST_TILE, TILE_BORDERS, TILE_NARROWING, TILE_PAUSE,
};
use bevy::math::DVec2;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// Columns that two balls may be apart and still meet, if neither strays far from its cell.
const NEAR: usize = 2;

/// What tiles have learnt from their failures.
#[derive(Clone, Copy, Default)]
pub struct Tiling {
    extra_border: usize,
    /// The first step in which they are tried again.
    pub first_step: u64,
}

enum Failure {
    /// Two tiles disagree.
    Border,
    /// Something came to rest or flew too far.
    Unsuited,
}

/// The lists of the last step, to use again.
#[derive(Default)]
pub struct Scratch {
    /// By thread.
    copies: Vec<Mutex<Tile>>,
    /// By tile.
    results: Vec<TileResult>,
}

/// A thread's copy of one tile.
#[derive(Default)]
struct Tile {
    bodies: Vec<Body>,
    grid: Grid,
    impacts: Impacts,
    contacts: Contacts,
}

/// What impacts have made of a ball.
#[derive(Clone, Copy, PartialEq)]
struct Changed {
    slot: u32,
    hits: u16,
    position: DVec2,
    velocity: DVec2,
    rim_speed: f64,
    time: f64,
}

#[derive(Default)]
struct TileResult {
    /// Nothing came to rest or flew too far. Otherwise the rest means nothing.
    is_suited: bool,
    /// Every ball that had an impact, in the tile or its border, by slot.
    changed: Vec<Changed>,
    impacts: Vec<Impact>,
    work: f64,
    wall_impulse: f64,
}

impl TileResult {
    fn within(&self, slots: &Range<u32>) -> &[Changed] {
        let index = |slot| self.changed.partition_point(|changed| changed.slot < slot);
        &self.changed[index(slots.start)..index(slots.end)]
    }
}

impl Resolver<'_> {
    /// Runs step number `step`, if it is one of impacts alone and large enough to share out. Returns
    /// the number of tiles, or zero if it has changed nothing.
    pub(in crate::physics::solver) fn try_tiles(
        &mut self,
        findings: &Findings,
        tiling: &mut Tiling,
        step: u64,
    ) -> usize {
        let is_gas = self.contacts.is_empty() && self.islands.sleepers.count() == 0 && self.impacts.stale.is_empty();
        let is_large = self.bodies.len() >= FEWEST_TILED_BALLS;
        let is_watched = self.glimpses.next_time().is_finite();
        if !is_gas || !is_large || is_watched || step < tiling.first_step || !self.grid.is_local(NEAR) {
            return 0;
        }
        let border = TILE_BORDERS[0] + tiling.extra_border;
        let mut scratch = std::mem::take(&mut self.impacts.tiles);
        let tiles = self.run_in_tiles(findings, border, &mut scratch);
        self.impacts.tiles = scratch;
        match tiles {
            Ok(_) if step.is_multiple_of(TILE_NARROWING) => tiling.extra_border = tiling.extra_border.saturating_sub(1),
            Ok(_) => {}
            Err(Failure::Border) if border < TILE_BORDERS[1] => tiling.extra_border += NEAR,
            Err(_) => tiling.first_step = step + TILE_PAUSE,
        }
        tiles.unwrap_or(0)
    }

    fn run_in_tiles(&mut self, findings: &Findings, border: usize, scratch: &mut Scratch) -> Result<usize, Failure> {
        let Scratch { copies, results } = scratch;
        let workers = self.setting.workers;
        let grid = &*self.grid;
        let count = self.bodies.len();
        let tiles = (count / BALLS_PER_TILE).min(grid.columns_in_use() / NARROWEST_TILE).max(2) & !1;
        let cuts: Vec<_> = (0..=tiles).map(|tile| grid.cell_at(tile * count / tiles)).collect();
        results.resize_with(tiles, Default::default);
        copies.resize_with(workers.threads(), Default::default);
        workers.for_each(cuts.windows(2).zip(&mut *results), |(cut, result)| {
            // Each thread has its own, which is still in its cache.
            let mut tile = copies[workers.this_thread()].lock().unwrap_or_else(PoisonError::into_inner);
            self.run_tile(cut[0]..cut[1], border, findings, &mut tile, result);
        });

        if !results.iter().all(|result| result.is_suited) {
            return Err(Failure::Unsuited);
        }
        let agree = results.windows(2).zip(&cuts[1..]).all(|(sides, &cut)| {
            let near = grid.slots_in(&grid.widened(cut..cut, NEAR));
            sides[0].within(&near) == sides[1].within(&near)
        });
        if !agree {
            return Err(Failure::Border);
        }
        self.impacts.work = results.iter().map(|result| result.work).sum();
        self.impacts.wall_impulse = results.iter().map(|result| result.wall_impulse).sum();
        let logs = &mut self.impacts.log.of_tiles;
        logs.resize_with(tiles, Vec::new);
        logs.iter_mut().zip(&mut *results).for_each(|(log, result)| std::mem::swap(log, &mut result.impacts));
        self.impacts.log.merge_tiles();

        let mut rest = &mut *self.bodies;
        let jobs = results.iter().zip(cuts.windows(2)).map(|(result, cut)| {
            let slots = grid.slots_in(&(cut[0]..cut[1]));
            (rest.split_off_mut(..slots.len()).unwrap_or_default(), slots, result)
        });
        workers.for_each(jobs, |(bodies, slots, result)| {
            for &Changed { slot, hits, position, velocity, rim_speed, time } in result.within(&slots) {
                let body = &mut bodies[(slot - slots.start) as usize];
                *body = Body { hits, position, velocity, rim_speed, time, ..*body };
            }
        });
        Ok(tiles)
    }

    fn run_tile(
        &self,
        own: Range<usize>,
        border: usize,
        findings: &Findings,
        tile: &mut Tile,
        result: &mut TileResult,
    ) {
        let cells = self.grid.widened(own.clone(), border);
        let slots = self.grid.slots_in(&cells);
        let Tile { bodies, grid, impacts, contacts } = tile;
        let mut originals = Originals::new(&self.bodies[slots.start as usize..slots.end as usize]);
        bodies.resize(slots.len(), Body::FIXED);
        grid.copy_part_of(self.grid, cells);
        contacts.reset(Strips::new(bodies.len()));

        let own_slots = self.grid.slots_in(&own);
        impacts.begin(self.impacts.start, bodies.len());
        impacts.logged = own_slots.start - slots.start..own_slots.end - slots.start;
        // A tile gives up at the first sign of a jam.
        impacts.allowance = 0;
        let strips = Strips::new(self.bodies.len());
        let events = findings.events_in(strips.of(slots.start)..strips.of(slots.end) + 1);
        let local =
            |key: u32| if is_surface(key) { Some(key) } else { slots.contains(&key).then(|| key - slots.start) };
        impacts.queue.reset(bodies.len());
        for event in events {
            if let Some(event) = event.renumbered(local) {
                originals.copy(event.pair().a, bodies);
                originals.copy(event.pair().b, bodies);
                impacts.queue.push(event);
            }
        }

        let (islands, linkages) = (&mut Islands::default(), &mut Linkages::default());
        let glimpses = &mut Default::default();
        let setting = self.setting;
        let mut resolver =
            Resolver { setting, bodies, originals, grid, impacts, contacts, islands, linkages, glimpses };
        resolver.take_impacts();
        let copied = resolver.originals.into_copied();
        result.is_suited = contacts.is_empty() && grid.is_near_home();
        result.work = impacts.work;
        result.wall_impulse = impacts.wall_impulse;
        std::mem::swap(&mut result.impacts, &mut impacts.log.own);

        result.changed.clear();
        for place in copied.ones() {
            let Body { stamp, hits, position, velocity, rim_speed, time, .. } = bodies[place];
            if stamp > 0 {
                result.changed.push(Changed {
                    slot: slots.start + place as u32,
                    hits,
                    position,
                    velocity,
                    rim_speed,
                    time,
                });
            }
        }
    }
}
