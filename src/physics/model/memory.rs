//! What the solver carries from one step to the next, beside the balls' own components.

use super::{Physics, Room};
use crate::physics::STEPS_PER_SECOND;
use crate::physics::packing::{NONE, State};
use crate::physics::solver::{ContactCache, Islands, Tier, Tiling};
use bevy::prelude::*;

/// The solver's notes on one ball. To repeat a run exactly from some step, restore this with the
/// ball's other components and the [`SolverMemory`].
#[derive(Component, Clone, Copy, Debug)]
pub struct BallMemory {
    /// The ball's slot in the last step, or a sleeper's number among the sleepers.
    pub(in crate::physics) index: u32,
    /// A digest of a sleeper's components, which shows whether anything else has changed them.
    pub(in crate::physics) digest: u32,
    pub(in crate::physics) hits: u16,
    pub(in crate::physics) state: State,
    pub(in crate::physics) island_size: u16,
    pub(in crate::physics) tier: Tier,
    pub(in crate::physics) mass_scale: f32,
}

/// The clock and the solver's notes on the whole world. The default starts a new run.
#[derive(Resource, Clone, Default)]
pub struct SolverMemory {
    pub(in crate::physics) steps: u64,
    /// The number of slots in the last step.
    pub(in crate::physics) slots: usize,
    pub(in crate::physics) contacts: ContactCache,
    pub(in crate::physics) islands: Islands,
    pub(in crate::physics) tiling: Tiling,
    /// The room, the laws and a digest of the obstacles in the last step. Values are compared, not
    /// change ticks, so that writing a value back unchanged does not alter the run.
    pub(in crate::physics) surroundings: Option<(Room, Physics, u64)>,
}

impl BallMemory {
    /// The index of a ball that is set aside and has been reported.
    pub(in crate::physics) const SET_ASIDE: u32 = NONE - 1;

    /// Whether the ball is part of an island at rest, which costs next to nothing until disturbed.
    pub fn is_asleep(&self) -> bool {
        self.state == State::Asleep
    }
}

impl Default for BallMemory {
    fn default() -> Self {
        Self {
            index: NONE,
            digest: 0,
            hits: 0,
            state: State::Free,
            island_size: 0,
            tier: Tier::LOWEST,
            mass_scale: 1.0,
        }
    }
}

impl SolverMemory {
    /// Steps taken so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Simulated time so far, s.
    pub fn time(&self) -> f64 {
        self.steps as f64 / f64::from(STEPS_PER_SECOND)
    }

    /// Roughly the bytes that this value keeps on the heap.
    pub fn heap_size(&self) -> usize {
        self.contacts.heap_size() + self.islands.heap_size()
    }
}
