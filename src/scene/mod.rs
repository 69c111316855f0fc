//! Scenes: the file format, its validation, and putting a scene into the world and taking it out.

mod builtin;
mod check;
mod emitters;
mod format;
mod overrides;
mod read;
mod scatter;
mod sections;
mod spawn;
#[cfg(test)]
mod tests;
mod write;

pub use builtin::{BUILT_IN, find_built_in};
pub use check::{RATE, SPECIES, check_fall, check_pace};
pub use emitters::{Nozzle, Poured, pour};
pub use format::{Ball, ClickAction, Emitter, FORMAT, Instrument, MassRule, Scatter, Scene, Span};
pub use overrides::Override;
pub use read::{Source, load, parse};
pub use scatter::{Dice, dice};
pub use spawn::{
    BallId, BallState, NextId, Species, add_balls, ball_state, capture, clear_balls, start, sync_settings,
};
pub use write::write_toml;

use crate::physics::{PhysicsSet, PhysicsStep};
use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Scene>()
        .init_resource::<NextId>()
        .init_resource::<Poured>()
        .add_systems(PhysicsStep, emitters::run_emitters.in_set(PhysicsSet::Before));
}
