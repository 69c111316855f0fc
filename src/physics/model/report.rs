//! The figures of a step.

use bevy::math::DVec2;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use std::time::Duration;

/// The parts of a step that are timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Sorting the balls into the grid, packing them and applying gravity.
    Packing,
    /// Finding the pairs of balls that may meet.
    BroadPhase,
    /// Finding the walls and obstacles that balls meet.
    Surfaces,
    /// Telling resting contacts from impacts, and finding the islands.
    Sorting,
    /// Solving resting contacts.
    Contacts,
    /// Predicting and resolving impacts.
    Impacts,
    /// Moving the balls, easing overlaps and writing the components.
    Integration,
}

/// Figures of the last step.
#[derive(Resource, Clone, Debug, Default)]
pub struct StepReport {
    /// The number of impacts.
    pub impacts: usize,
    /// The number of resting contacts that were solved.
    pub contacts: usize,
    /// The most substeps that any of them was solved in.
    pub substeps: u32,
    /// The number of balls asleep.
    pub asleep: usize,
    /// The normal impulse on the floor, walls and ceiling from impacts and resting contacts, N s.
    pub wall_impulse: f64,
    /// The work that moving obstacles and belts did on the balls, J.
    pub work: f64,
    /// The side of a broad-phase cell, m.
    pub cell_size: f64,
    /// A corner of one such cell, m.
    pub cell_corner: DVec2,
    /// The number of tiles that shared the impacts; zero if one queue took them all.
    pub tiles: usize,
    times: [Duration; Stage::ALL.len()],
    lap_start: Option<Instant>,
}

impl Stage {
    /// Every stage in order, with its name.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Packing, "packing"),
        (Self::BroadPhase, "broad phase"),
        (Self::Surfaces, "surfaces"),
        (Self::Sorting, "sorting"),
        (Self::Contacts, "contacts"),
        (Self::Impacts, "impacts"),
        (Self::Integration, "integration"),
    ];
}

impl StepReport {
    /// The wall time that a stage took.
    pub fn time_of(&self, stage: Stage) -> Duration {
        self.times[stage as usize]
    }

    /// The wall time that the step took.
    pub fn total_time(&self) -> Duration {
        self.times.iter().sum()
    }

    /// An empty report, with its clock running.
    pub(in crate::physics) fn begin() -> Self {
        Self { lap_start: Some(Instant::now()), ..default() }
    }

    /// Adds the time since the last lap to `stage`.
    pub(in crate::physics) fn lap(&mut self, stage: Stage) {
        let now = Instant::now();
        self.times[stage as usize] += now - self.lap_start.replace(now).unwrap_or(now);
    }
}
