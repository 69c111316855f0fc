//! Scenes: the file format, its validation, and putting a scene into the world and taking it out.

mod ball_state;
mod builtin;
mod check;
mod emitters;
mod extended;
mod format;
mod links;
mod obstacles;
mod overrides;
mod read;
mod scatter;
mod sections;
mod spawn;
#[cfg(test)]
mod tests;
mod write;

pub use ball_state::{
    BallHistory, BallHistoryData, BallId, BallState, BallStateData, OwnMaterial, Species, ball_state, set_ball,
    spawn_balls,
};
pub use builtin::{BUILT_IN, find_built_in};
pub use check::{RATE, SPECIES, check_fall, check_pace};
pub use emitters::{Nozzle, Poured, pour};
pub use format::{Ball, ClickAction, Emitter, FORMAT, Instrument, MassRule, Scatter, Scene, Span};
pub use links::{LinkStates, ListedKind, ListedLink, sync_links};
pub use obstacles::{ObstacleKeys, Poses, present_fixtures};
pub use overrides::Override;
pub use read::{Source, load, parse};
pub use scatter::{SeededRng, seeded_rng};
pub use spawn::{NextId, add_balls, capture, clear_balls, start, sync_settings};
pub use write::write_toml;

use crate::physics::{PhysicsSet, PhysicsStep};
use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Scene>()
        .init_resource::<NextId>()
        .init_resource::<Poured>()
        .add_systems(PhysicsStep, emitters::run_emitters.in_set(PhysicsSet::Before));
}
