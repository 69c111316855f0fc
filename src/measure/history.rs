//! The recent past of the measurements, for the instruments. Its size is bounded.

use super::{Cylinder, LoggedImpact, Motions, Totals, perimeter, pressure, step_impacts};
use crate::physics::{Impact, Room, STEP, SolverMemory, StepReport};
use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;
use std::collections::VecDeque;

/// Two minutes of steps.
pub(super) const MOST_SAMPLES: usize = 7200;
const MOST_IMPACTS: usize = 200_000;
/// Larger scenes are summed only every few steps, so that measuring stays cheap.
const BALLS_PER_STEP: usize = 25_000;
/// The time that pressure is averaged over, s. Over less than the least, one impact would be a spike.
const PRESSURE_WINDOW: f64 = 5.0;
const LEAST_PRESSURE_WINDOW: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub time: f64,
    pub totals: Totals,
    /// The mean pressure since the room last changed, over a few seconds at most, N/m. It is unknown at first.
    pub pressure: Option<f64>,
    /// The work that obstacles have done on the balls since the start, J.
    pub work: f64,
    pub cylinder: Option<Cylinder>,
    room: Room,
    /// The impulse on the room since the start, N s.
    wall_impulse: f64,
}

/// What has been added up since the start of the run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub impacts: u64,
    work: f64,
    wall_impulse: f64,
}

#[derive(Resource, Clone, Default)]
pub struct History {
    pub samples: VecDeque<Sample>,
    pub motions: Motions,
    /// The latest impacts.
    pub impacts: VecDeque<LoggedImpact>,
    pub tally: Tally,
    cursor: MessageCursor<Impact>,
}

impl History {
    /// Forgets what came after the world's present, at which the sums stood at `tally`.
    pub fn rewind(world: &mut World, tally: Tally) {
        let now = world.resource::<SolverMemory>().time();
        let cursor = world.resource::<Messages<Impact>>().get_cursor_current();
        let history = &mut *world.resource_mut::<Self>();
        history.samples.truncate(history.samples.partition_point(|sample| sample.time < now));
        history.impacts.truncate(history.impacts.partition_point(|impact| impact.time <= now));
        history.motions.forget_after(now);
        history.tally = tally;
        history.cursor = cursor;
        Self::sample(world);
    }

    /// Measures the present, in place of any earlier sample of the same moment.
    pub fn sample(world: &mut World) {
        Motions::sample(world);
        let (totals, time, room) =
            (Totals::of(world), world.resource::<SolverMemory>().time(), *world.resource::<Room>());
        let cylinder = Cylinder::of(world);
        let Self { samples, tally: Tally { wall_impulse, work, .. }, .. } = &mut *world.resource_mut::<Self>();
        samples.pop_back_if(|last| last.time == time);
        if samples.len() == MOST_SAMPLES {
            samples.pop_front();
        }
        let alike =
            samples.iter().rev().take_while(|old| old.room == room && time - old.time < PRESSURE_WINDOW + STEP / 2.0);
        let wetted = |cylinder: Option<Cylinder>| cylinder.map_or(perimeter(&room), |cylinder| cylinder.wetted);
        let pressure = alike.last().filter(|old| time - old.time > LEAST_PRESSURE_WINDOW - STEP / 2.0).map(|old| {
            pressure(*wall_impulse - old.wall_impulse, wetted(old.cylinder).midpoint(wetted(cylinder)), time - old.time)
        });
        let (work, wall_impulse) = (*work, *wall_impulse);
        samples.push_back(Sample { time, totals, pressure, work, cylinder, room, wall_impulse });
    }

    /// Roughly the bytes that it keeps.
    pub fn size(&self) -> usize {
        self.samples.len() * size_of::<Sample>() + self.impacts.len() * size_of::<LoggedImpact>() + self.motions.size()
    }

    /// The samples just before and just after the latest impact.
    pub fn around_last_impact(&self) -> Option<[&Sample; 2]> {
        let time = self.impacts.back()?.time;
        let after = self.samples.partition_point(|sample| sample.time < time);
        Some([self.samples.get(after.checked_sub(1)?)?, self.samples.get(after)?])
    }
}

/// Runs after each step.
pub fn record_step(world: &mut World) {
    let due = world.resource_scope(|world, mut history: Mut<History>| {
        let (History { samples, impacts, tally, cursor, .. }, report) = (&mut *history, world.resource::<StepReport>());
        tally.impacts += report.impacts as u64;
        tally.work += report.work;
        tally.wall_impulse += report.wall_impulse;
        for impact in step_impacts(world, cursor) {
            if impacts.len() == MOST_IMPACTS {
                impacts.pop_front();
            }
            impacts.push_back(impact);
        }
        let interval = 1 + samples.back().map_or(0, |sample| sample.totals.balls / BALLS_PER_STEP);
        world.resource::<SolverMemory>().steps().is_multiple_of(interval as u64)
    });
    if due {
        History::sample(world);
    }
}
