//! Impacts: predicted as roots, queued in time order, and each taken at its true time.

mod impulse;
mod log;
mod originals;
mod queue;
mod replan;
mod resolve;
mod roots;
mod settle;
mod simultaneous;
mod system;
mod tiles;

pub use impulse::{Grip, collide};
pub use originals::Originals;
pub use queue::{Event, StampedPair};
pub use replan::Cause;
pub use roots::{first_descent, time_to_plane, time_to_point};
pub use simultaneous::{Constraint, Role};
pub use tiles::Tiling;

use super::Resolver;
use crate::physics::lanes::lesser;
use crate::physics::packing::Strips;
use crate::physics::surfaces::is_surface;
use crate::physics::tolerances::{MOST_IMPACTS, MOST_IMPACTS_PER_BALL, SAME_INSTANT, TIERS};
use bevy::prelude::*;
use fearless_simd::{Simd, dispatch};
use std::ops::Range;

/// The impacts of the present step. Nothing here affects the next.
#[derive(Resource, Default)]
pub struct Impacts {
    pub(super) queue: queue::Queue,
    /// By strip.
    pub(super) watched: Vec<Watched>,
    /// Balls that have left their paths, and have yet to look around.
    pub(super) stale: Vec<(u32, Cause)>,
    /// Balls that the present instant has brought to rest, or has driven into a resting contact.
    unsettled: Vec<u32>,
    pub log: log::Log,
    /// The slots whose impacts are logged.
    logged: Range<u32>,
    /// The normal impulse on the floor, walls and ceiling, but for that of the kicks, N s.
    pub(super) wall_impulse: f64,
    /// The work that moving surfaces have done in them, J.
    pub(super) work: f64,
    /// The simulated time at which the step began, s.
    start: f64,
    /// Impacts so far, logged or not.
    pub(super) taken: u64,
    /// How many may be taken before busy balls count as jammed.
    allowance: u64,
    neighbours: Vec<u32>,
    tiles: tiles::Scratch,
}

/// Pairs that do not rest, but have a ball that is kicked. They are predicted anew after each kick.
#[derive(Default)]
pub struct Watched {
    /// By the tier of that kick.
    pub by_tier: [Vec<StampedPair>; TIERS.len()],
    /// What a thread has just predicted, on its way to the queue.
    events: Vec<Event>,
}

impl Impacts {
    /// Starts a step at the simulated time `start`, s.
    pub(super) fn begin(&mut self, start: f64, balls: usize) {
        self.watched.resize_with(Strips::new(balls).count, default);
        self.watched.iter_mut().flat_map(|strip| &mut strip.by_tier).for_each(Vec::clear);
        self.stale.clear();
        self.log.clear();
        self.logged = 0..balls as u32;
        self.wall_impulse = 0.0;
        self.work = 0.0;
        self.start = start;
        self.taken = 0;
        self.allowance = MOST_IMPACTS + MOST_IMPACTS_PER_BALL * balls as u64;
    }
}

impl Resolver<'_> {
    /// Whether [`Self::take_impacts`] would surely do nothing.
    pub(super) fn has_no_impacts_to_take(&mut self) -> bool {
        let Impacts { stale, unsettled, queue, .. } = self.impacts;
        stale.is_empty() && unsettled.is_empty() && queue.is_clear_until(self.contacts.next_kick())
    }

    /// Takes the impacts in time order, up to the next kick or the end of the step.
    pub(super) fn take_impacts(&mut self) {
        dispatch!(self.setting.workers.simd, simd => self.take_impacts_with(simd));
    }

    #[inline(always)]
    fn take_impacts_with<S: Simd>(&mut self, simd: S) {
        let mut now = 0.0;
        let mut neighbours = std::mem::take(&mut self.impacts.neighbours);
        loop {
            if !self.impacts.stale.is_empty() {
                self.replan_stale(&mut neighbours);
            }
            let next_kick = self.contacts.next_kick();
            let end_of_instant = |time: f64| lesser(time + SAME_INSTANT, next_kick);
            let until = if self.impacts.unsettled.is_empty() { next_kick } else { end_of_instant(now) };
            let Some(first) = self.impacts.queue.pop(until, self.bodies) else {
                if self.impacts.unsettled.is_empty() {
                    self.impacts.neighbours = neighbours;
                    return;
                }
                self.settle_small_islands(now);
                continue;
            };
            now = first.time();
            self.glimpse_until(now);
            if self.impacts.queue.may_have(end_of_instant(now)) {
                self.resolve_instant(first, end_of_instant(now), &mut neighbours);
            } else if is_surface(first.pair().b) {
                self.resolve_alone(first, &mut neighbours);
            } else {
                // This does the same. Known to have two balls, the inlined copy loses its code for surfaces.
                self.resolve_alone_with(simd, first, &mut neighbours);
            }
        }
    }
}
