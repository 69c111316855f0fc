//! What a step tells the rest of the app.

use super::limits::Refusal;
use super::{Physics, Room, SolverMemory, Workers};
use bevy::math::DVec2;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use std::time::Duration;

/// A ball hit another ball or a surface. A step sends its impacts in time order.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    /// The exact simulated time, s.
    pub time: f64,
    /// The ball.
    pub ball: Entity,
    /// What it hit.
    pub other: Struck,
    /// Where they touched, m.
    pub point: DVec2,
    /// The unit vector from the ball's centre to `point`.
    pub normal: DVec2,
    /// The closing speed along the normal, m/s.
    pub speed_before: f64,
    /// The parting speed along the normal, m/s.
    pub speed_after: f64,
    /// The impulse along the normal, N s.
    pub impulse: f64,
}

/// What a ball hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Struck {
    /// Another ball.
    Ball(Entity),
    /// A surface, with its entity unless it is part of the room.
    Surface(SurfaceKind, Option<Entity>),
}

/// The kinds of fixed surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum SurfaceKind {
    Floor,
    Wall,
    Ceiling,
    Stairs,
    Segment,
    Peg,
}

/// A ball has a value outside its [limit](super::limits). It is left alone until that is mended.
#[derive(Message, Clone, Debug)]
pub struct BallSetAside {
    /// The ball.
    pub ball: Entity,
    /// What is wrong with it.
    pub reason: Refusal,
}

/// The parts of a step that are timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Sorting the balls into the grid, packing them and applying gravity.
    Packing,
    /// Finding the pairs of balls that may meet.
    BroadPhase,
    /// Finding the surfaces that balls may meet.
    Surfaces,
    /// Telling resting contacts from impacts, and remembering the former.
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
    /// The number of substeps that they were solved in.
    pub substeps: u32,
    /// The number of balls asleep.
    pub asleep: usize,
    /// The normal impulse on the floor, walls and ceiling from impacts and resting contacts, N s.
    pub wall_impulse: f64,
    /// The side of a broad-phase cell, m.
    pub cell_size: f64,
    /// A corner of one such cell, m.
    pub cell_corner: DVec2,
    times: [Duration; Stage::ALL.len()],
    lap_start: Option<Instant>,
}

impl SurfaceKind {
    /// The name in an impact log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Wall => "wall",
            Self::Ceiling => "ceiling",
            Self::Stairs => "stairs",
            Self::Segment => "segment",
            Self::Peg => "peg",
        }
    }

    pub(super) fn is_room(self) -> bool {
        matches!(self, Self::Floor | Self::Wall | Self::Ceiling)
    }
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

    /// Books the time since the last lap to `stage`.
    pub(super) fn lap(&mut self, stage: Stage) {
        let now = Instant::now();
        self.times[stage as usize] += now - self.lap_start.replace(now).unwrap_or(now);
    }
}

/// Holds the world still, and says why, while the room or the laws are invalid.
pub(super) fn parameters_are_valid(room: Res<Room>, physics: Res<Physics>, mut said: Local<Option<Refusal>>) -> bool {
    let refusal = room.check().and(physics.check()).err();
    if let Some(refusal) = refusal.as_ref().filter(|_| refusal != *said) {
        error!("the physics is stopped until this is mended: {refusal}");
    }
    *said = refusal;
    said.is_none()
}

pub(super) fn start(mut report: ResMut<StepReport>) {
    *report = StepReport { lap_start: Some(Instant::now()), ..default() };
}

pub(super) fn finish(mut report: ResMut<StepReport>, mut memory: ResMut<SolverMemory>, workers: Res<Workers>) {
    memory.steps += 1;
    workers.dismiss();
    report.lap(Stage::Integration);
}
