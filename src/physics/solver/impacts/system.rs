//! Finds many impulses at once, each within its own bounds.

use crate::physics::tolerances::{TIE_ACCURACY, TIE_ROUNDS};
use bevy::math::DVec3;

/// A ball's velocity (x, y) and rim speed, or a change in them.
pub type Motion = DVec3;

/// One direction in which two parties can push each other.
#[derive(Clone, Copy)]
pub struct Row {
    /// Each party's place in [`System::mobilities`], and how much of its motion parts the two.
    pub parties: [(usize, DVec3); 2],
    /// The speed along the row to aim for, m/s.
    pub target: f64,
    /// The least and the most impulse, N s.
    pub bounds: [f64; 2],
}

pub struct System {
    /// How a unit impulse changes each ball's motion. The last entry stands for all that is fixed.
    pub mobilities: Vec<DVec3>,
    pub rows: Vec<Row>,
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// One row during a solve.
struct Unknown {
    impulse: f64,
    /// One over the speed that a unit of it adds to its own row, kg.
    mass: f64,
    /// How far the row is over its target, m/s.
    error: f64,
    /// The change in the impulse that is being tried.
    direction: f64,
    /// It is not held at a bound.
    is_free: bool,
}

impl Row {
    #[inline]
    fn speed(&self, motions: &[Motion]) -> f64 {
        let [(a, along_a), (b, along_b)] = self.parties;
        motions[a].dot(along_a) + motions[b].dot(along_b)
    }
}

impl Unknown {
    /// The bound that its direction leads to, and how many times that direction it is away.
    #[inline]
    fn next_bound(&self, row: &Row) -> (f64, f64) {
        let bound = row.bounds[usize::from(self.direction > 0.0)];
        (bound, if self.direction == 0.0 { f64::INFINITY } else { (bound - self.impulse) / self.direction })
    }
}

impl System {
    /// The speed along each row.
    pub fn speeds(&self, motions: &[Motion]) -> Vec<f64> {
        self.rows.iter().map(|row| row.speed(motions)).collect()
    }

    /// How far each is over its target.
    pub fn errors(&self, motions: &[Motion]) -> Vec<f64> {
        self.rows.iter().map(|row| row.speed(motions) - row.target).collect()
    }

    /// Applies an impulse for each row.
    pub fn apply(&self, impulses: impl IntoIterator<Item = f64>, motions: &mut [Motion]) {
        for (row, impulse) in self.rows.iter().zip(impulses) {
            for (ball, along) in row.parties {
                motions[ball] += along * self.mobilities[ball] * impulse;
            }
        }
    }

    /// The change in each row's speed that some impulses would make.
    pub fn response(&self, impulses: &[f64]) -> Vec<f64> {
        let mut changes = vec![Motion::ZERO; self.mobilities.len()];
        self.apply(impulses.iter().copied(), &mut changes);
        self.speeds(&changes)
    }

    /// Applies and returns the impulses within their bounds that leave the least kinetic energy.
    pub fn solve(&self, motions: &mut [Motion]) -> Vec<f64> {
        self.solve_from(std::iter::repeat(0.0), motions)
    }

    /// The same, from a first guess at each. The method is conjugate gradients on the rows that are not held at
    /// a bound, begun again whenever those change. Unlike passing from row to row, it is not slowed by wedges or
    /// unlike masses.
    pub fn solve_from(&self, guesses: impl Iterator<Item = f64>, motions: &mut [Motion]) -> Vec<f64> {
        let speeds = motions.iter().map(|motion| motion.abs().max_element());
        let tolerance = TIE_ACCURACY * speeds.chain(self.rows.iter().map(|row| row.target.abs())).fold(0.0, f64::max);
        let unknown = |(row, guess): (&Row, f64)| Unknown {
            impulse: guess.clamp(row.bounds[0], row.bounds[1]),
            mass: 1.0 / row.parties.iter().map(|&(ball, along)| along.dot(along * self.mobilities[ball])).sum::<f64>(),
            error: 0.0,
            direction: 0.0,
            is_free: false,
        };
        let mut unknowns: Vec<_> = self.rows.iter().zip(guesses).map(unknown).collect();
        self.apply(unknowns.iter().map(|one| one.impulse), motions);

        let is_open = |one: &Unknown| one.is_free && one.error.abs() > tolerance;
        let mut changes = vec![Motion::ZERO; motions.len()];
        // The size of the last residual, unless the search is to begin again.
        let mut last_size = None;
        for _ in 0..TIE_ROUNDS {
            unknowns.iter_mut().zip(&self.rows).for_each(|(one, row)| one.error = row.speed(motions) - row.target);
            if last_size.is_none() || !unknowns.iter().any(is_open) {
                last_size = None;
                for (one, &Row { bounds: [least, most], .. }) in unknowns.iter_mut().zip(&self.rows) {
                    one.is_free = (one.impulse > least || one.error < 0.0) && (one.impulse < most || one.error > 0.0);
                }
                if !unknowns.iter().any(is_open) {
                    break;
                }
            }
            let descent = |one: &Unknown| if one.is_free { -one.error * one.mass } else { 0.0 };
            let size: f64 = unknowns.iter().map(|one| -descent(one) * one.error).sum();
            let kept = last_size.map_or(0.0, |last| size / last);
            unknowns.iter_mut().for_each(|one| one.direction = descent(one) + kept * one.direction);

            changes.fill(Motion::ZERO);
            self.apply(unknowns.iter().map(|one| one.direction), &mut changes);
            let with_rows = || unknowns.iter().zip(&self.rows);
            let slope: f64 = unknowns.iter().map(|one| one.direction * one.error).sum();
            let best_step = -slope / with_rows().map(|(one, row)| one.direction * row.speed(&changes)).sum::<f64>();
            let step = with_rows().map(|(one, row)| one.next_bound(row).1).fold(best_step.abs(), f64::min);
            if !step.is_finite() {
                break;
            }
            motions.iter_mut().zip(&changes).for_each(|(motion, change)| *motion += change * step);
            for (one, row) in unknowns.iter_mut().zip(&self.rows) {
                let (bound, step_to_bound) = one.next_bound(row);
                let impulse = if step_to_bound == step { bound } else { one.impulse + step * one.direction };
                one.impulse = impulse.clamp(row.bounds[0], row.bounds[1]);
            }
            last_size = (step == best_step).then_some(size);
        }
        unknowns.iter().map(|one| one.impulse).collect()
    }
}
