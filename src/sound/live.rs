//! Plays each frame's strikes, as far apart as they truly are.

use super::{Strike, Strikes, Synthesiser};
use crate::physics::Playback;
use crate::platform::Speaker;
use crate::scene::Scene;
use bevy::prelude::*;

/// How far ahead of the speaker a run of sounds is begun, s. That leaves room for frames that come late.
const LEAD: f64 = 0.04;
/// A sound that would have to wait longer than this, s, has lost step with the picture.
const LONGEST_WAIT: f64 = 0.2;

#[derive(Resource, Default)]
pub struct Loudspeaker {
    pub is_muted: bool,
    speaker: Option<Speaker>,
    synthesiser: Synthesiser,
    /// The speaker's time at which the run would have begun, at the present speed of play, s.
    origin: f64,
}

/// Drops those of steps that were not played, such as the ones on the way to a rewound moment.
pub fn forget_strikes(mut strikes: ResMut<Strikes>) {
    strikes.0.clear();
}

pub fn play_strikes(strikes: Res<Strikes>, scene: Res<Scene>, playback: Res<Playback>, mut own: ResMut<Loudspeaker>) {
    let Loudspeaker { is_muted, speaker, synthesiser, origin } = &mut *own;
    if *is_muted || scene.sound.volume == 0.0 {
        *speaker = None;
        return;
    }
    let Some(first) = strikes.0.first().filter(|_| !playback.paused) else { return };
    let speaker = speaker.get_or_insert_default();
    let now = speaker.now();
    if !(now..now + LONGEST_WAIT).contains(&(*origin + first.time / playback.speed)) {
        *origin = now + LEAD - first.time / playback.speed;
    }
    let start = *origin + first.time / playback.speed;
    let mut tape = Vec::new();
    for strike in &strikes.0 {
        let heard = Strike { time: *origin + strike.time / playback.speed, ..*strike };
        synthesiser.add(heard, scene.sound.volume, start, &mut tape);
    }
    speaker.play(start, &tape);
}
