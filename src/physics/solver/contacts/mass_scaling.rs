//! Mass scaling, which keeps the few grains that are pinched in a heap from setting the substeps of all.
//!
//! A contact is only as stiff as its balls' inertia allows, so a grain between two boulders would need
//! many times the substeps that they do. It is lent inertia instead, for as long as it is pinched. What it
//! is lent has no weight, so the heap comes to rest under the same forces.

use crate::physics::lanes::{greater, lesser};
use crate::physics::tolerances::{LENT_MASS, LENT_MASS_HYSTERESIS};

/// Sums over an island's balls, of their true masses and of the [strains](super::island::Survey::strain) that
/// they would have with those. A ball is *pinched* if that is over the island's last limit.
#[derive(Clone, Copy, Default)]
pub struct Strains {
    /// kg.
    mass: f32,
    pinched_mass: f32,
    /// The sum of each pinched ball's mass times its strain.
    weighted_strain: f32,
}

impl Strains {
    #[inline]
    pub fn of_ball(mass: f32, strain: f32, last_limit: Option<f32>) -> Self {
        let pinched_mass = if strain > last_limit.unwrap_or(0.0) { mass } else { 0.0 };
        Self { mass, pinched_mass, weighted_strain: pinched_mass * strain }
    }

    #[inline]
    pub fn merge(&mut self, other: &Self) {
        self.mass += other.mass;
        self.pinched_mass += other.pinched_mass;
        self.weighted_strain += other.weighted_strain;
    }

    /// The strain that [`LENT_MASS`] would bring the pinched balls down to: one with x times that needs x − 1
    /// times its mass besides. From step to step, this is Newton's method for the limit of all balls.
    pub fn lowest_limit(&self) -> f32 {
        self.weighted_strain / (LENT_MASS * self.mass + self.pinched_mass)
    }
}

/// A ball's next [`mass_scale`](crate::physics::packing::Body::mass_scale), which keeps its `strain` under `limit`.
#[inline]
pub fn next_scale(scale: f32, strain: f32, limit: Option<f32>) -> f32 {
    let needed = limit.map_or(0.0, |limit| strain / limit);
    greater(greater(needed, lesser(LENT_MASS_HYSTERESIS * needed, scale)), 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    #[test]
    fn the_limit_comes_to_where_all_that_may_be_lent_is() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for decades in 0..8 {
            let ball = |_| {
                let smallness = 10_f32.powf(decades as f32 * rng.random::<f32>());
                (1.0 / smallness, smallness * rng.random::<f32>().powi(5))
            };
            let balls: Vec<_> = (0..1000).map(ball).collect();
            let mut limit = None;
            for _ in 0..10 {
                let mut strains = Strains::default();
                balls.iter().for_each(|&(mass, strain)| strains.merge(&Strains::of_ball(mass, strain, limit)));
                limit = Some(strains.lowest_limit());
            }
            let mass: f32 = balls.iter().map(|(mass, _)| mass).sum();
            let lent: f32 = balls.iter().map(|&(mass, strain)| mass * (next_scale(1.0, strain, limit) - 1.0)).sum();
            assert!((lent / mass / LENT_MASS - 1.0).abs() < 1e-3, "{decades}: {lent} of {mass}");
        }
    }

    #[test]
    fn a_ball_that_is_let_go_has_its_true_mass_at_once() {
        assert_eq!(next_scale(50.0, 0.0, Some(1.0)), 1.0);
        assert_eq!(next_scale(50.0, 50.0, None), 1.0);
    }
}
