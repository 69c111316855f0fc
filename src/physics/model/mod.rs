//! The public model: the components, resources and messages that an app sees.

mod components;
pub mod limits;
mod links;
mod material;
mod memory;
mod messages;
mod motion;
mod obstacles;
mod parameters;
mod report;
pub(crate) mod xy;

pub use components::{Load, Mass, Position, Radius, Spin, Track, Velocity};
pub use links::{Link, LinkEnd, LinkKind, Tension};
pub use material::{CollisionLayers, Friction, Inertia, Restitution};
pub use memory::{BallMemory, SolverMemory};
pub use messages::{BallSetAside, Hit, Impact, Struck, SurfaceKind};
pub(crate) use motion::direction;
pub use motion::{Belt, Motion, PlacedByTransform, Placement, Pose, Progress};
pub use obstacles::*;
pub use parameters::{AirDensity, BallCollisions, NoWalls, Physics, PixelsPerMetre, Room};
pub use report::{Stage, StepReport};

use bevy::prelude::*;

/// Makes the components and resources known to reflection, for inspectors and saved worlds.
pub(super) fn register_types(app: &mut App) {
    app.init_resource::<AppTypeRegistry>()
        .register_type::<(Position, Velocity, Radius, Mass, Spin, Load, Track)>()
        .register_type::<(Restitution, Friction, Inertia, CollisionLayers, Link, Tension)>()
        .register_type::<(Motion, Belt, Pose, PlacedByTransform, super::Sensor)>()
        .register_type::<(Room, Physics, AirDensity, NoWalls, PixelsPerMetre)>();
    Obstacle::register_types(app);
}
