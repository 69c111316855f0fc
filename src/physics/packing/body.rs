//! The packed copy of the balls that a step works on.

use super::Strips;
use crate::physics::solver::Tier;
use bevy::math::DVec2;
use bevy::prelude::*;
use std::ops::Range;

/// No slot, contact or island.
pub const NONE: u32 = u32::MAX;

/// One ball during a step. Each has its own clock, so an impact touches only the two balls in it.
#[derive(Clone, Copy, Debug)]
// It then lies in two cache lines, and never in three.
#[repr(align(32))]
pub struct Body {
    pub position: DVec2,
    pub velocity: DVec2,
    /// The time into the step, s, at which `position` and `velocity` hold.
    pub time: f64,
    pub radius: f64,
    pub inverse_mass: f64,
    /// Spin times radius, m/s.
    pub rim_speed: f64,
    pub entity: Entity,
    /// Rises whenever the ball gets a new path, which voids what was predicted from the old one.
    pub stamp: u32,
    /// What the solver's memory knows it by: its slot in the last step, its number among the
    /// sleepers, or [`NONE`] if it is new.
    pub previous: u32,
    /// Recent impacts: those of this step, half of the last step's, and so on.
    pub hits: u16,
    /// It has had so many impacts that no more of them can be taken in this step.
    pub jammed: bool,
    pub state: State,
    /// The number of balls in its island, as far as 16 bits count, or zero if it is in none.
    pub island_size: u16,
    /// That island's tier.
    pub tier: Tier,
    /// The mass in `inverse_mass` over its true one. It is 1, but for a grain that is pinched in a heap.
    pub mass_scale: f32,
}

/// How a ball ended the last step. docs/solver.md has the diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Free,
    /// Its resting contacts bore a load.
    Supported,
    /// It was in an island so large or deep that it absorbs hits.
    InHeap,
    Asleep,
}

/// Every valid ball, in grid order, so that neighbours in the room are neighbours in memory.
#[derive(Resource, Default)]
pub struct Bodies {
    pub all: Vec<Body>,
    /// Each ball's slot in `all`, in query order; [`NONE`] for one that is set aside.
    pub slots: Vec<u32>,
    /// Something that the sleepers may depend on has changed, so they must all wake.
    pub disturbed: bool,
    /// The digest of the sleepers, if they are [parked](super::parking) in the first slots.
    pub parked: Option<u64>,
    /// The first slots, which hold parked sleepers that this step need neither pack nor unpack.
    pub kept: usize,
}

impl Body {
    /// A body that nothing moves. It stands in for a surface in an impact.
    pub const FIXED: Self = Self {
        position: DVec2::ZERO,
        velocity: DVec2::ZERO,
        time: 0.0,
        radius: 0.0,
        inverse_mass: 0.0,
        rim_speed: 0.0,
        entity: Entity::PLACEHOLDER,
        stamp: 0,
        previous: NONE,
        hits: 0,
        jammed: false,
        state: State::Free,
        island_size: 0,
        tier: Tier::LOWEST,
        mass_scale: 1.0,
    };

    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.state == State::Asleep
    }

    /// Whether it is awake and expects to be held up.
    #[inline]
    pub fn is_supported(&self) -> bool {
        matches!(self.state, State::Supported | State::InHeap)
    }

    /// One over its mass with no [scale](Self::mass_scale), 1/kg.
    #[inline]
    pub fn true_inverse_mass(&self) -> f32 {
        self.inverse_mass as f32 * self.mass_scale
    }

    /// The square of its speed and that of its rim together, m²/s².
    #[inline]
    pub fn speed_squared(&self) -> f64 {
        self.velocity.length_squared() + self.rim_speed * self.rim_speed
    }
}

impl Bodies {
    pub fn strips(&self) -> Strips {
        Strips::new(self.all.len())
    }

    /// Each strip's first slot and its bodies, less those that are kept from the last step.
    pub fn active(&mut self) -> impl Iterator<Item = (u32, &mut [Body])> {
        let size = self.strips().size();
        let kept = self.kept;
        let strips = (0..).step_by(size).zip(self.all.chunks_mut(size));
        strips
            .filter(move |(first, strip)| first + strip.len() > kept)
            .map(move |(first, strip)| (first.max(kept) as u32, &mut strip[kept.saturating_sub(first)..]))
    }

    /// The slots of one strip, less those that are kept from the last step.
    pub fn active_slots(&self, strip: usize) -> Range<u32> {
        let end = self.strips().start(strip + 1).min(self.all.len() as u32);
        self.strips().start(strip).max(self.kept as u32).min(end)..end
    }

    /// Treats all slots alike from now on, because a sleeper has woken.
    pub fn unpark(&mut self) {
        self.parked = None;
        self.kept = 0;
    }
}
