//! Copies the balls' components into one array for a step, and back. The components are the truth.

mod body;
mod columns;
mod pack;
mod parking;
mod slots;
mod strips;
mod tidy;
mod unpack;

pub use body::{Bodies, Body, NONE, State};
pub use columns::{Balls, Table, tables};
pub use pack::pack_balls;
pub use parking::mix;
pub use slots::assign_slots;
pub use strips::Strips;
pub use tidy::tidy_tables;
pub use unpack::unpack_balls;
