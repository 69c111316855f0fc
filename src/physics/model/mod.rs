//! The public model: the components, resources and messages that an app sees.

mod components;
pub mod limits;
mod memory;
mod messages;
mod obstacles;
mod parameters;
mod report;
pub(crate) mod xy;

pub use components::{Load, Mass, Position, Radius, Spin, Track, Velocity};
pub use memory::{BallMemory, SolverMemory};
pub use messages::{BallSetAside, Impact, Struck, SurfaceKind};
#[cfg(feature = "app")]
pub(crate) use obstacles::with_obstacle_kinds;
pub use obstacles::{Obstacle, Peg, Segment, Stairs};
pub(crate) use obstacles::{Obstacles, Outline};
pub use parameters::{BallCollisions, Physics, Room};
pub use report::{Stage, StepReport};
