//! Impacts that act together, by Generalized Reflections (Smith and others, 2012).
//!
//! First come the least impulses that stop all the pairs closing. Each is then applied again, times
//! its restitution. Last, friction takes what slip it can. For one pair that is the textbook impulse.
//! No phase depends on the order of the pairs, and none adds energy.

use crate::physics::materials::Materials;
use crate::physics::packing::Body;
use crate::physics::tolerances::{CRUSHING, TIE_ACCURACY, TIE_ROUNDS};
use bevy::math::{DVec2, DVec3};

/// A ball that touches another or a surface, or is linked to another or a point.
#[derive(Clone, Copy)]
pub struct Constraint {
    pub a: u32,
    pub b: Option<u32>,
    /// The unit vector from `a` to the other party.
    pub normal: DVec2,
    pub restitution: f64,
    /// The parting speed that counts as no longer closing, m/s.
    pub least_parting: f64,
    pub role: Role,
}

#[derive(Clone, Copy)]
pub enum Role {
    Contact {
        friction: f64,
        /// Of the second party, if that is a surface, m/s.
        velocity: DVec2,
    },
    Rod,
    String,
}

pub struct Solved {
    /// The normal impulse, N s.
    pub impulse: f64,
    /// The normal speed afterwards, m/s.
    pub parting: f64,
    /// What a moving surface did, J.
    pub work: f64,
}

/// A ball's velocity (x, y) and rim speed, or a change in them.
type Motion = DVec3;

/// One direction in which two parties can push each other.
#[derive(Clone, Copy)]
struct Row {
    /// Each party's place in [`System::mobilities`], and how much of its motion parts the two.
    parties: [(usize, DVec3); 2],
    /// The speed along the row to aim for, m/s.
    target: f64,
    /// The least and the most impulse, N s.
    bounds: [f64; 2],
}

struct System {
    /// How a unit impulse changes each ball's motion. The last entry stands for all that is fixed.
    mobilities: Vec<DVec3>,
    rows: Vec<Row>,
}

impl Constraint {
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        std::iter::once(self.a).chain(self.b)
    }

    fn surface_velocity(&self) -> DVec2 {
        if let Role::Contact { velocity, .. } = self.role { velocity } else { DVec2::ZERO }
    }
}

/// Gives the balls of all `constraints`, which must have one clock, their impulses.
pub fn solve_together(bodies: &mut [Body], constraints: &[Constraint], materials: &Materials) -> Vec<Solved> {
    let mut slots: Vec<_> = constraints.iter().flat_map(Constraint::slots).collect();
    slots.sort_unstable();
    slots.dedup();
    let balls = || slots.iter().map(|&slot| &bodies[slot as usize]).chain([&Body::FIXED]);
    let mut motions: Vec<_> = balls().map(|body| body.velocity.extend(body.rim_speed)).collect();
    let mobilities =
        balls().map(|body| DVec3::new(1.0, 1.0, materials.of(body.entity).turning) * body.inverse_mass).collect();
    let place = |slot: Option<u32>| slot.map_or(slots.len(), |slot| slots.partition_point(|&other| other < slot));

    let normal_row = |constraint: &Constraint| {
        let along = constraint.normal.extend(0.0);
        let parties = [(place(Some(constraint.a)), -along), (place(constraint.b), along)];
        let target = constraint.least_parting - constraint.surface_velocity().dot(constraint.normal);
        let least = if matches!(constraint.role, Role::Rod) { f64::NEG_INFINITY } else { 0.0 };
        Row { parties, target, bounds: [least, f64::INFINITY] }
    };
    let mut system = System { mobilities, rows: constraints.iter().map(normal_row).collect() };
    let start = motions.clone();
    let mut impulses = system.solve(&mut motions);

    // No impulse can stop a surface that crushes balls against another. They are just stopped.
    let fastest_target = system.rows.iter().map(|row| row.target.abs()).fold(0.0, f64::max);
    if fastest_target > 0.0 {
        let fastest = start.iter().map(|motion| motion.length()).fold(fastest_target, f64::max);
        let mass: f64 = balls().take(slots.len()).map(|ball| 1.0 / ball.inverse_mass).sum();
        if !impulses.iter().all(|impulse| impulse.abs() <= CRUSHING * mass * fastest) {
            system.rows.iter_mut().for_each(|row| row.target = 0.0);
            motions.clone_from(&start);
            impulses = system.solve(&mut motions);
        }
    }
    let before = system.errors(&start);

    // Opposed pairs of unlike restitution could give back more energy than stopping them took.
    let mut rebounds: Vec<_> = impulses.iter().zip(constraints).map(|(impulse, c)| impulse * c.restitution).collect();
    let stopped = system.errors(&motions);
    let taken = -(dot(&impulses, &before) + dot(&impulses, &stopped)) / 2.0;
    let linear = dot(&rebounds, &stopped);
    let square = dot(&rebounds, &system.response(&rebounds)) / 2.0;
    if linear + square > taken && square > 0.0 {
        let scale = ((linear * linear + 4.0 * square * taken.max(0.0)).sqrt() - linear) / (2.0 * square);
        rebounds.iter_mut().for_each(|rebound| *rebound *= scale);
    }
    system.apply(&rebounds, 1.0, &mut motions);
    impulses.iter_mut().zip(rebounds).for_each(|(impulse, rebound)| *impulse += rebound);
    let partings = system.speeds(&motions);

    let mut drags = vec![0.0; constraints.len()];
    if constraints.iter().any(|c| matches!(c.role, Role::Contact { friction, .. } if friction > 0.0)) {
        for ((row, constraint), impulse) in system.rows.iter_mut().zip(constraints).zip(&impulses) {
            if let Role::Contact { friction, velocity } = constraint.role {
                let tangent = constraint.normal.perp();
                row.parties[0].1 = (-tangent).extend(-1.0);
                row.parties[1].1 = tangent.extend(-1.0);
                row.target = -velocity.dot(tangent);
                row.bounds = [-friction * impulse, friction * impulse];
            }
        }
        drags = system.solve(&mut motions);
    }

    for (&slot, motion) in slots.iter().zip(motions) {
        bodies[slot as usize].velocity = motion.truncate();
        bodies[slot as usize].rim_speed = motion.z;
    }
    let result = |(i, constraint): (usize, &Constraint)| {
        let (normal, velocity) = (constraint.normal, constraint.surface_velocity());
        let work = -velocity.dot(normal * impulses[i] + normal.perp() * drags[i]);
        Solved { impulse: impulses[i], parting: partings[i] + velocity.dot(normal), work }
    };
    constraints.iter().enumerate().map(result).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl System {
    /// The speed along each row.
    fn speeds(&self, motions: &[Motion]) -> Vec<f64> {
        self.rows.iter().map(|row| row.parties.iter().map(|&(ball, along)| motions[ball].dot(along)).sum()).collect()
    }

    /// How far each is over its target.
    fn errors(&self, motions: &[Motion]) -> Vec<f64> {
        self.speeds(motions).into_iter().zip(&self.rows).map(|(speed, row)| speed - row.target).collect()
    }

    /// Applies `scale` times an impulse for each row.
    fn apply(&self, impulses: &[f64], scale: f64, motions: &mut [Motion]) {
        for (row, impulse) in self.rows.iter().zip(impulses) {
            for (ball, along) in row.parties {
                motions[ball] += along * self.mobilities[ball] * (impulse * scale);
            }
        }
    }

    /// The change in each row's speed that some impulses would make.
    fn response(&self, impulses: &[f64]) -> Vec<f64> {
        let mut changes = vec![Motion::ZERO; self.mobilities.len()];
        self.apply(impulses, 1.0, &mut changes);
        self.speeds(&changes)
    }

    /// Applies and returns the impulses within their bounds that leave the least kinetic energy. The
    /// method is conjugate gradients on the rows that are not held at a bound, begun again whenever
    /// those change. Unlike passing from row to row, it is not slowed by wedges or unlike masses.
    fn solve(&self, motions: &mut [Motion]) -> Vec<f64> {
        let mass = |row: &Row| {
            1.0 / row.parties.iter().map(|&(ball, along)| along.dot(along * self.mobilities[ball])).sum::<f64>()
        };
        let masses: Vec<_> = self.rows.iter().map(mass).collect();
        let fastest =
            motions.iter().map(|motion| motion.abs().max_element()).chain(self.rows.iter().map(|row| row.target.abs()));
        let tolerance = TIE_ACCURACY * fastest.fold(0.0, f64::max);

        let mut impulses = vec![0.0; self.rows.len()];
        let mut direction = vec![0.0; self.rows.len()];
        let mut free = vec![false; self.rows.len()];
        // The size of the last residual, unless the search is to begin again.
        let mut last_size = None;
        for _ in 0..TIE_ROUNDS {
            let errors = self.errors(motions);
            let is_open = |i: usize| free[i] && errors[i].abs() > tolerance;
            if last_size.is_none() || !(0..free.len()).any(is_open) {
                last_size = None;
                for (i, row) in self.rows.iter().enumerate() {
                    let [least, most] = row.bounds;
                    free[i] = (impulses[i] > least || errors[i] < 0.0) && (impulses[i] < most || errors[i] > 0.0);
                }
                if !(0..free.len()).any(|i| free[i] && errors[i].abs() > tolerance) {
                    break;
                }
            }
            let descent: Vec<_> = (0..free.len()).map(|i| if free[i] { -errors[i] * masses[i] } else { 0.0 }).collect();
            let size = -dot(&descent, &errors);
            let kept = last_size.map_or(0.0, |last| size / last);
            direction.iter_mut().zip(descent).for_each(|(direction, descent)| *direction = descent + kept * *direction);

            let best_step = -dot(&direction, &errors) / dot(&direction, &self.response(&direction));
            let step_to_bound =
                |i: usize| (self.rows[i].bounds[usize::from(direction[i] > 0.0)] - impulses[i]) / direction[i];
            let bounded_steps: Vec<_> =
                (0..free.len()).map(|i| if direction[i] == 0.0 { f64::INFINITY } else { step_to_bound(i) }).collect();
            let step = bounded_steps.iter().copied().fold(best_step.abs(), f64::min);
            if !step.is_finite() {
                break;
            }
            self.apply(&direction, step, motions);
            for (i, row) in self.rows.iter().enumerate() {
                let bound = row.bounds[usize::from(direction[i] > 0.0)];
                impulses[i] = if bounded_steps[i] == step { bound } else { impulses[i] + step * direction[i] };
                impulses[i] = impulses[i].clamp(row.bounds[0], row.bounds[1]);
            }
            last_size = (step == best_step).then_some(size);
        }
        impulses
    }
}
