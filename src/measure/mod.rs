//! Measurements, shared by the panel and the command line.

mod cylinder;
mod histogram;
mod history;
mod impact_log;
mod motions;
mod rest;
mod tables;
mod totals;
pub mod traces;

pub use cylinder::Cylinder;
pub use histogram::{Histogram, landed_positions, rayleigh};
pub use history::{History, Sample, Tally, record_step};
pub use impact_log::{IMPACT_HEADER, LoggedImpact, Party, step_impacts};
pub use motions::{BallSample, Followed, Motions};
pub use rest::RestWatch;
pub use tables::{STATE_HEADER, WithinStep, within_step_plugin, write_states};
pub use totals::{SPECIES_COUNT, Totals, perimeter, pressure};

/// A number to six significant digits, for a person to read.
pub fn significant(value: f64) -> String {
    to_digits(value, 6)
}

pub fn to_digits(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) {
        format!("{}", rounded + 0.0)
    } else {
        format!("{rounded:e}")
    }
}
