//! Impacts that act together, by Generalized Reflections (Smith and others, 2012).
//!
//! First come the least impulses that stop all the pairs closing. Each is then applied again, times
//! its restitution. Last, friction takes what slip it can. For one pair that is the textbook impulse.
//! No phase depends on the order of the pairs, and none adds energy.
//!
//! Friction at one pair can drive another closed. If they bounce, that is their next impact. If not, as in a wedge
//! that locks, friction is solved together with the normal impulses.

use super::system::{Motion, Row, System, dot};
use crate::physics::materials::Materials;
use crate::physics::packing::Body;
use crate::physics::tolerances::{CRUSHING, FRICTION_ACCURACY, FRICTION_ROUNDS, STILL_SPEED};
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

/// Some constraints, and their balls' motions as the impulses are applied.
struct Tie<'a> {
    constraints: &'a [Constraint],
    /// Its rows are the constraints' normals.
    system: System,
    start: Vec<Motion>,
    motions: Vec<Motion>,
    /// Along each constraint's normal and its tangent, N s.
    impulses: Vec<f64>,
    drags: Vec<f64>,
    /// Of all the balls, kg.
    mass: f64,
}

impl Constraint {
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        std::iter::once(self.a).chain(self.b)
    }

    fn friction(&self) -> f64 {
        if let Role::Contact { friction, .. } = self.role { friction } else { 0.0 }
    }

    fn surface_velocity(&self) -> DVec2 {
        if let Role::Contact { velocity, .. } = self.role { velocity } else { DVec2::ZERO }
    }

    /// The row along its normal, given the places of its parties.
    fn normal_row(&self, [a, b]: [usize; 2]) -> Row {
        let along = self.normal.extend(0.0);
        let least = if matches!(self.role, Role::Rod) { f64::NEG_INFINITY } else { 0.0 };
        Row {
            parties: [(a, -along), (b, along)],
            target: self.least_parting - self.surface_velocity().dot(self.normal),
            bounds: [least, f64::INFINITY],
        }
    }

    /// The row along its tangent, given the one along its normal and the impulse of that.
    fn friction_row(&self, normal_row: &Row, impulse: f64) -> Row {
        let [(a, _), (b, _)] = normal_row.parties;
        let tangent = self.normal.perp();
        let most = self.friction() * impulse.abs();
        Row {
            parties: [(a, (-tangent).extend(-1.0)), (b, tangent.extend(-1.0))],
            target: -self.surface_velocity().dot(tangent),
            bounds: [-most, most],
        }
    }
}

/// Gives the balls of all `constraints`, which must have one clock, their impulses.
pub fn solve_together(bodies: &mut [Body], constraints: &[Constraint], materials: &Materials) -> Vec<Solved> {
    let mut slots: Vec<_> = constraints.iter().flat_map(Constraint::slots).collect();
    slots.sort_unstable();
    slots.dedup();
    let balls = || slots.iter().map(|&slot| &bodies[slot as usize]).chain([&Body::FIXED]);
    let place = |slot: Option<u32>| slot.map_or(slots.len(), |slot| slots.partition_point(|&other| other < slot));
    let mobility = |body: &Body| DVec3::new(1.0, 1.0, materials.of(body.entity).turning) * body.inverse_mass;
    let rows =
        constraints.iter().map(|constraint| constraint.normal_row([Some(constraint.a), constraint.b].map(place)));
    let start: Vec<_> = balls().map(|body| body.velocity.extend(body.rim_speed)).collect();
    let mut tie = Tie {
        constraints,
        system: System { mobilities: balls().map(mobility).collect(), rows: rows.collect() },
        motions: start.clone(),
        start,
        impulses: Vec::new(),
        drags: vec![0.0; constraints.len()],
        mass: balls().take(slots.len()).map(|ball| 1.0 / ball.inverse_mass).sum(),
    };

    tie.stop();
    tie.rebound();
    let mut partings = tie.system.speeds(&tie.motions);
    if constraints.iter().any(|constraint| constraint.friction() > 0.0) {
        tie.apply_friction();
        let is_closing = tie.system.errors(&tie.motions).iter().any(|error| *error < -STILL_SPEED);
        if is_closing && constraints.iter().all(|constraint| constraint.restitution == 0.0) {
            tie.stop_with_friction();
            partings = tie.system.speeds(&tie.motions);
        }
    }

    for (&slot, motion) in slots.iter().zip(&tie.motions) {
        bodies[slot as usize].velocity = motion.truncate();
        bodies[slot as usize].rim_speed = motion.z;
    }
    let result = |(i, constraint): (usize, &Constraint)| {
        let (normal, velocity) = (constraint.normal, constraint.surface_velocity());
        let work = -velocity.dot(normal * tie.impulses[i] + normal.perp() * tie.drags[i]);
        Solved { impulse: tie.impulses[i], parting: partings[i] + velocity.dot(normal), work }
    };
    constraints.iter().enumerate().map(result).collect()
}

impl Tie<'_> {
    /// Applies the least impulses that stop all the pairs closing.
    fn stop(&mut self) {
        self.impulses = self.system.solve(&mut self.motions);
        // No impulse can stop a surface that crushes balls against another. They are just stopped.
        if self.is_crushing(&self.system.rows, &self.impulses) {
            self.system.rows.iter_mut().for_each(|row| row.target = 0.0);
            self.motions.clone_from(&self.start);
            self.impulses = self.system.solve(&mut self.motions);
        }
    }

    /// Whether some rows' targets have called for impulses out of all proportion.
    fn is_crushing(&self, rows: &[Row], impulses: &[f64]) -> bool {
        let fastest_target = rows.iter().map(|row| row.target.abs()).fold(0.0, f64::max);
        let fastest = self.start.iter().map(|motion| motion.length()).fold(fastest_target, f64::max);
        fastest_target > 0.0 && !impulses.iter().all(|impulse| impulse.abs() <= CRUSHING * self.mass * fastest)
    }

    /// Applies each of those impulses again, times its restitution.
    fn rebound(&mut self) {
        let Self { constraints, system, start, motions, impulses, .. } = self;
        let mut rebounds: Vec<_> =
            impulses.iter().zip(*constraints).map(|(impulse, c)| impulse * c.restitution).collect();
        // Opposed pairs of unlike restitution could give back more energy than stopping them took.
        let stopped = system.errors(motions);
        let taken = -(dot(impulses, &system.errors(start)) + dot(impulses, &stopped)) / 2.0;
        let linear = dot(&rebounds, &stopped);
        let square = dot(&rebounds, &system.response(&rebounds)) / 2.0;
        if linear + square > taken && square > 0.0 {
            let scale = ((linear * linear + 4.0 * square * taken.max(0.0)).sqrt() - linear) / (2.0 * square);
            rebounds.iter_mut().for_each(|rebound| *rebound *= scale);
        }
        system.apply(rebounds.iter().copied(), motions);
        impulses.iter_mut().zip(rebounds).for_each(|(impulse, rebound)| *impulse += rebound);
    }

    /// The rows along the tangents, bounded by the present normal impulses.
    fn friction_rows(&self) -> impl Iterator<Item = Row> {
        let normals = self.system.rows.iter().zip(&self.impulses);
        self.constraints.iter().zip(normals).map(|(constraint, (row, impulse))| constraint.friction_row(row, *impulse))
    }

    /// Lets friction take what slip it can.
    fn apply_friction(&mut self) {
        let system = System { mobilities: self.system.mobilities.clone(), rows: self.friction_rows().collect() };
        self.drags = system.solve(&mut self.motions);
    }

    /// Begins again, and solves for the normal impulses and friction at once. Each round bounds the friction by
    /// the normal impulses of the last, and leaves nothing closing. Where they agree, that is Coulomb's law.
    fn stop_with_friction(&mut self) {
        // Balls that friction has jammed could not hop, whatever the impulse.
        for (row, constraint) in self.system.rows.iter_mut().zip(self.constraints) {
            row.target = -constraint.surface_velocity().dot(constraint.normal);
        }
        for _ in 0..FRICTION_ROUNDS {
            let rows = self.system.rows.iter().copied().chain(self.friction_rows()).collect();
            let system = System { mobilities: self.system.mobilities.clone(), rows };
            let mut motions = self.start.clone();
            let mut impulses = system.solve_from(self.impulses.iter().chain(&self.drags).copied(), &mut motions);
            if self.is_crushing(&system.rows, &impulses) {
                return;
            }
            let agree = |(last, new): (&f64, &f64)| (new - last).abs() <= FRICTION_ACCURACY * new.abs();
            let is_done = self.impulses.iter().zip(&impulses).all(agree);
            self.drags = impulses.split_off(self.constraints.len());
            self.impulses = impulses;
            self.motions = motions;
            if is_done {
                return;
            }
        }
    }
}
