//! Keeps a scene paused while a step of it would take minutes. It can still be seen, mended and saved.

use crate::physics::limits::Refusal;
use crate::physics::{Physics, Playback, Radius};
use crate::scene::check_fall;
use bevy::prelude::*;

/// Why the scene has just been paused, for the panel to take and show.
#[derive(Resource, Default)]
pub struct Hold(pub Option<Refusal>);

pub fn hold_unplayable(
    physics: Res<Physics>,
    radii: Query<&Radius>,
    mut playback: ResMut<Playback>,
    mut hold: ResMut<Hold>,
) {
    if playback.is_running()
        && let Err(refusal) = check_fall(&physics, radii.iter().map(|radius| (1.0, radius.0)))
    {
        playback.pause();
        hold.0 = Some(refusal);
    }
}
