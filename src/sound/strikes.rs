//! Chooses the impacts that sound, and says how.

use crate::physics::{Impact, Radius, SolverMemory, StepReport};
use crate::scene::Scene;
use bevy::prelude::*;

/// The most that sound in one step, a thousand a second. An ear cannot tell more apart, so of a crowd
/// an even sample is heard, and its cost does not grow with the crowd.
const MOST_STRIKES: usize = 16;
/// Impacts closer in time than this, s, share one note. Faster notes would be no tune.
const SHORTEST_NOTE: f64 = 0.04;
/// An impact that would cross the room in this time, s, has half the greatest loudness.
const BRISK_CROSSING: f64 = 3.0;
/// A ball of this share of the room's size knocks halfway between the highest and the lowest pitch.
const MIDDLE_SIZE: f64 = 1.0 / 80.0;
/// Hz.
const LOWEST_KNOCK: f64 = 110.0;
const HIGHEST_KNOCK: f64 = 1800.0;
/// The loudness of the knock that lies under a note, as a share of it.
const KNOCK_UNDER_NOTE: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strike {
    /// s.
    pub time: f64,
    /// From 0 to 1.
    pub loudness: f64,
    /// Hz.
    pub pitch: f64,
    /// It rings like a bar, where a knock dies at once.
    pub is_note: bool,
}

/// Those that have yet to be taken, in time order.
#[derive(Resource, Default)]
pub struct Strikes(pub Vec<Strike>);

/// How far the run has come in the scene's notes.
#[derive(Resource, Clone, Copy, Default)]
pub struct NotesPlayed {
    count: usize,
    /// The earliest time for the next, s.
    next_time: f64,
}

pub fn list_strikes(
    impacts: Res<Messages<Impact>>,
    radii: Query<&Radius>,
    (scene, memory, report): (Res<Scene>, Res<SolverMemory>, Res<StepReport>),
    mut played: ResMut<NotesPlayed>,
    mut strikes: ResMut<Strikes>,
) {
    if memory.steps() == 1 {
        *played = default();
    }
    let room_size = scene.room.size().max_element();
    let notes = &scene.sound.notes;
    let end = impacts.oldest_message_count() + impacts.len();
    let this_step = end.saturating_sub(report.impacts)..end;
    for number in this_step.step_by(report.impacts.div_ceil(MOST_STRIKES).max(1)) {
        let Some((impact, _)) = impacts.get_message(number) else { continue };
        let largest = impact.balls().filter_map(|(ball, _)| radii.get(ball).ok()).fold(0.0, |most, one| one.max(most));
        let pitch = LOWEST_KNOCK + (HIGHEST_KNOCK - LOWEST_KNOCK) / (1.0 + largest / (MIDDLE_SIZE * room_size));
        let loudness = impact.speed_before / (impact.speed_before + room_size / BRISK_CROSSING);
        let knock = Strike { time: impact.time, loudness, pitch, is_note: false };
        if notes.is_empty() {
            strikes.0.push(knock);
            continue;
        }
        if impact.time >= played.next_time {
            strikes.0.push(Strike { pitch: notes[played.count % notes.len()].frequency(), is_note: true, ..knock });
            *played = NotesPlayed { count: played.count + 1, next_time: impact.time + SHORTEST_NOTE };
        }
        strikes.0.push(Strike { loudness: KNOCK_UNDER_NOTE * loudness, ..knock });
    }
}
