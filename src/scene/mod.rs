//! Scenes: the file format, its validation, and putting a scene into the world and taking it out.

mod address;
mod advice;
mod ball_state;
mod builtin;
mod check;
mod emitters;
mod extended;
mod format;
mod free_space;
mod id_index;
mod links;
mod named;
mod obstacles;
mod overrides;
mod parts;
mod read;
mod room_size;
mod rules;
mod scatter;
mod sections;
mod shaping;
mod sound;
mod spawn;
mod style;
#[cfg(test)]
mod tests;
mod write;

pub use address::{Address, fragment_of};
pub use ball_state::{
    BallHistory, BallHistoryData, BallId, BallState, BallStateData, OwnMaterial, Species, present_balls, reading,
    set_ball, spawn_balls,
};
pub use builtin::{BUILT_IN, GROUPS, find_built_in};
pub use check::{PLAY_SPEED, RATE, SPECIES, TRACED, ZOOM, check_ball_count, check_fall, check_pace};
pub use emitters::{Nozzle, Poured, pour};
pub use format::{Ball, ClickAction, Emitter, FORMAT, Instrument, Laws, MassRule, Scatter, Scene, Span, Window};
pub use id_index::IdIndex;
pub use links::{LinkStates, ListedEnd, ListedKind, ListedLink, sync_links};
pub use named::NamedList;
pub use obstacles::{Listed, Poses, present_fixtures, present_obstacles};
pub use overrides::{Override, loose_value, split_list};
pub use parts::{Part, PartId};
pub use read::{Source, load, parse};
pub use rules::{Hits, OnHit, Removed, RulesAct};
pub use scatter::{SeededRng, seeded_rng};
pub use shaping::{Similarity, arc_ends, tidy};
pub use sound::{Note, Sound};
pub use spawn::{NextId, add_balls, capture, change_balls, clear_balls, start, sync_settings};
pub use style::{Counter, Style};
pub use write::write_toml;

use crate::physics::{Friction, Inertia, PhysicsSet, PhysicsStep, Restitution};
use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.world_mut().register_bundle::<(BallState, BallHistory, Restitution, Friction, Inertia)>();
    app.init_resource::<Scene>()
        .init_resource::<NextId>()
        .init_resource::<Poured>()
        .add_plugins(rules::plugin)
        .add_systems(PhysicsStep, emitters::run_emitters.in_set(PhysicsSet::Before));
}
