//! Makes sleepers nearly free. When few balls are awake, the sleepers are *parked*: they take the
//! first slots and all the grid's cells, and stay packed for as long as their digest stays the same.

use super::{Body, Table};
use crate::physics::Workers;
use crate::physics::materials::Materials;
use crate::physics::tolerances::{BALLS_PER_JOB, PARKING_RATIO};
use std::sync::atomic::{AtomicU64, Ordering};

/// Stirs some numbers into one word, which all but surely changes if any of them does.
#[inline]
pub fn mix<const N: usize>(seed: u64, numbers: [f64; N]) -> u64 {
    let stir = |word: u64, number: f64| (word ^ number.to_bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    numbers.into_iter().fold(seed, stir)
}

/// A digest of all that an app can change about a sleeper.
#[inline]
pub fn digest(body: &Body, materials: &Materials) -> u64 {
    let numbers = [body.position.x, body.position.y, body.speed_squared(), body.radius, body.inverse_mass];
    mix(materials.digest(body.entity), numbers)
}

/// A digest of the sleepers and of their places in the tables, if there are enough of them to park.
pub fn parking_digest(tables: &[Table], sleepers: usize, materials: &Materials, workers: &Workers) -> Option<u64> {
    let count: usize = tables.iter().map(Table::len).sum();
    if sleepers == 0 || PARKING_RATIO * count.saturating_sub(sleepers) > count {
        return None;
    }
    let sum = AtomicU64::new(count as u64);
    let mut rows_before = 0;
    for table in tables {
        workers.for_each((0..table.len()).step_by(BALLS_PER_JOB), |first| {
            let rows = table.part(first, BALLS_PER_JOB.min(table.len() - first));
            let of_row = |row: usize| {
                let place = (rows_before + first + row) as f64;
                mix(
                    digest(&rows.body(row), materials) ^ rows.entity[row].to_bits(),
                    [place, rows.memory[row].index.into()],
                )
            };
            let asleep = (0..rows.len()).filter(|&row| rows.memory[row].is_asleep());
            sum.fetch_add(asleep.map(of_row).fold(0, u64::wrapping_add), Ordering::Relaxed);
        });
        rows_before += table.len();
    }
    Some(sum.into_inner())
}
