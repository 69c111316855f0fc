//! Counts of a quantity in equal bins, and the curve that a gas's speeds should follow.

use crate::physics::{BallMemory, Load, Physics, Position, Radius, Velocity};
use crate::scene;
use bevy::prelude::World;

/// Bins of equal width from zero up. Values past the last are not counted.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    pub width: f64,
    pub counts: Vec<u32>,
}

impl Histogram {
    pub fn new(bins: usize, top: f64) -> Self {
        Self { width: top / bins as f64, counts: vec![0; bins] }
    }

    #[inline]
    pub fn add(&mut self, value: f64) {
        if let Some(count) = self.counts.get_mut((value / self.width) as u32 as usize) {
            *count += 1;
        }
    }

    /// The middle and the count of each bin.
    pub fn bins(&self) -> impl Iterator<Item = [f64; 2]> {
        (0..).zip(&self.counts).map(|(bin, count)| [(f64::from(bin) + 0.5) * self.width, f64::from(*count)])
    }
}

/// The x of each ball that has landed, m: it lies on something, and is too slow to rise by a quarter of its radius.
/// Without gravity, every ball counts.
pub fn landed_positions(world: &World) -> Vec<f64> {
    let gravity = world.resource::<Physics>().gravity.length();
    let mut balls = scene::reading::<(&Position, &Velocity, &Radius, &Load, &BallMemory)>(world);
    let landed = balls.iter(world).filter(|(_, velocity, radius, load, memory)| {
        gravity == 0.0 || memory.is_asleep() || load.0 > 0.0 && velocity.length_squared() < 0.5 * gravity * radius.0
    });
    landed.map(|(position, ..)| position.x).collect()
}

/// The Maxwell-Boltzmann density of `speed` in two dimensions, s/m, given the mean square speed.
pub fn rayleigh(speed: f64, mean_square: f64) -> f64 {
    if mean_square > 0.0 { 2.0 * speed / mean_square * (-speed * speed / mean_square).exp() } else { 0.0 }
}
