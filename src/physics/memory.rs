//! What the solver carries from one step to the next, beside the balls' own components.

use super::body::{NONE, Rest};
use super::solver::{Budget, Carried, ContactBook, Substeps, Tiling};
use super::{Physics, Room, STEPS_PER_SECOND};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use std::sync::Arc;

/// The solver's notes on one ball. To repeat a run exactly from some step, restore this with the
/// ball's other components and the [`SolverMemory`].
#[derive(Component, Clone, Copy, Debug)]
pub struct BallMemory {
    pub(super) slot: u32,
    pub(super) key: u32,
    /// A digest of a sleeper's components, which shows whether anything else has changed them.
    pub(super) digest: u32,
    pub(super) rest: Rest,
}

/// The clock and the solver's notes on the whole world. The default starts a new run.
#[derive(Resource, Clone, Default)]
pub struct SolverMemory {
    pub(super) steps: u64,
    pub(super) next_key: u32,
    pub(super) balls: usize,
    pub(super) contacts: ContactBook,
    /// Contacts of sleepers, by the keys of their two sides.
    pub(super) dormant: Arc<HashMap<(u32, u32), Carried>>,
    pub(super) substeps: Substeps,
    pub(super) impacts: u32,
    pub(super) budget: Budget,
    pub(super) tiling: Tiling,
    /// What the sleepers fell asleep under. Values are compared, not change ticks, so that writing
    /// a value back unchanged does not alter the run.
    pub(super) setting: Option<(Room, Physics, u64)>,
}

impl BallMemory {
    /// The slot of a ball that is set aside and has been reported.
    pub(super) const SET_ASIDE: u32 = NONE - 1;

    /// Whether the ball is part of a heap at rest, which costs next to nothing until disturbed.
    pub fn is_asleep(&self) -> bool {
        self.rest.asleep
    }
}

impl Default for BallMemory {
    fn default() -> Self {
        Self { slot: NONE, key: NONE, digest: 0, rest: Rest::default() }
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
        self.contacts.heap_size() + self.dormant.capacity() * size_of::<((u32, u32), Carried)>()
    }
}
