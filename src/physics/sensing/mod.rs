//! Ways for a game to learn what is where: sensors, observers of impacts, and rays and points.

mod glimpses;
mod observers;
mod queries;
mod sensors;

pub use glimpses::Glimpses;
pub use observers::trigger_hits;
pub use queries::{RayHit, SpatialQuery};
pub use sensors::{Entered, Left, Sensor, update_sensors};
