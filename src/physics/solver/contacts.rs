//! One round of the contact solver: from the members' f64 state to f32 and back.

use super::batch::{Laws, Motion, Start, place};
use super::energy_guard::Work;
use super::group::{Group, Pass};
use super::{Cause, Solver, Step};
use crate::physics::body::Body;
use crate::physics::tolerances::SUPPORT;
use bevy::math::DVec2;

/// The members of a strip, each with its row in the strip's run of motions.
#[inline]
fn members<'a>(group: &'a Group, bodies: &'a mut [Body]) -> impl Iterator<Item = (usize, &'a mut Body)> {
    bodies
        .iter_mut()
        .zip(&group.used)
        .enumerate()
        .filter(|(_, (_, mask))| **mask != 0)
        .map(|(i, (body, _))| (i + 1, body))
}

#[inline]
fn start(body: &Body) -> Start {
    let velocity = [body.velocity.x as f32, body.velocity.y as f32, body.rim_speed as f32, 0.0];
    Start { place: place(body.position), velocity }
}

impl Step<'_> {
    /// Gives the members their gravity and contact impulses for the substep that starts now.
    pub(super) fn solve_contacts(&mut self) {
        let rows = self.bodies.len() + self.strips.count;
        self.solver.motions.resize(rows, Motion::default());
        self.solver.starts.resize(rows, Start::default());
        let (now, gravity) = (self.now, self.physics.gravity);
        let laws = Laws {
            rate: (1.0 / self.substep) as f32,
            friction: self.physics.friction as f32,
            rolling_resistance: self.physics.rolling_resistance as f32,
        };

        self.solver.starts.iter_mut().step_by(self.strips.size() + 1).for_each(|fixed| *fixed = Start::default());
        self.move_fixed_things(DVec2::ZERO);
        self.for_each_strip(|group, bodies, motions, starts| {
            for (row, body) in members(group, bodies) {
                body.advance(now, gravity);
                (motions[row], starts[row]) = ([0.0, 0.0, 0.0, body.inverse_mass as f32], start(body));
            }
            group.run(Pass::Relax, motions, starts, laws);
        });
        self.run_seams(Pass::Relax, laws);

        // Gravity is the same for all members, so the solver sees the fixed things rise instead.
        self.move_fixed_things(-gravity * self.substep);
        self.run_seams(Pass::WarmStart, laws);
        self.for_each_strip(|group, _, motions, starts| {
            group.run(Pass::WarmStart, motions, starts, laws);
            group.run(Pass::Solve, motions, starts, laws);
        });
        self.run_seams(Pass::Solve, laws);

        let work = self.apply_impulses();
        if work.is_too_much() {
            self.take_back_gains();
        }
        self.find_sinking();
    }

    fn move_fixed_things(&mut self, velocity: DVec2) {
        for row in self.solver.motions.iter_mut().step_by(self.strips.size() + 1) {
            *row = [velocity.x as f32, velocity.y as f32, 0.0, 0.0];
        }
    }

    fn for_each_strip(&mut self, work: impl Fn(&mut Group, &mut [Body], &mut [Motion], &mut [Start]) + Sync) {
        let (size, Solver { groups, motions, starts, .. }) = (self.strips.size(), &mut *self.solver);
        let rows = motions.chunks_mut(size + 1).zip(starts.chunks_mut(size + 1));
        let jobs = groups.iter_mut().zip(self.bodies.chunks_mut(size)).zip(rows);
        let jobs = jobs.filter(|((group, _), _)| !group.used.is_empty());
        self.workers.for_each(jobs, |((group, bodies), (motions, starts))| work(group, bodies, motions, starts));
    }

    fn run_seams(&mut self, pass: Pass, laws: Laws) {
        let Solver { groups, motions, starts, .. } = &mut *self.solver;
        groups[self.strips.count].run(pass, motions, starts, laws);
    }

    /// Adds what the contacts did to the members' velocities.
    fn apply_impulses(&mut self) -> Work {
        let (kick, strength) = (self.physics.gravity * self.substep, self.pull * self.substep);
        let least_support = (SUPPORT * strength).powi(2);
        self.change_members(move |_, body, change| {
            let push = DVec2::new(change[0].into(), change[1].into());
            // A ball that its contacts do not push on stays exactly on its parabola.
            body.falls = push.length_squared() <= least_support;
            let work = Work::of(body, body.velocity + kick, body.rim_speed, change, strength);
            body.velocity += if body.falls { push } else { push + kick };
            body.rim_speed += f64::from(change[2]);
            work
        })
    }

    /// Lets `change` alter each member, given its motion, and adds up the work that it says it did.
    /// Queues the members that this takes off their paths.
    pub(super) fn change_members(&mut self, change: impl Fn(u32, &mut Body, &Motion) -> Work + Sync) -> Work {
        let (size, Solver { groups, motions, unplanned, .. }) = (self.strips.size(), &mut *self.solver);
        let (strips, grid, gravity, boundary) = (self.strips, &*self.grid, self.physics.gravity, self.boundary);
        let mut results = vec![(Work::default(), Vec::new()); strips.count];
        let jobs = groups.iter().zip(self.bodies.chunks_mut(size)).zip(motions.chunks(size + 1)).zip(&mut results);
        let jobs = jobs.enumerate().filter(|(_, (((group, _), _), _))| !group.used.is_empty());
        self.workers.for_each(jobs, |(strip, (((group, bodies), motions), (total, strays)))| {
            let (mut work, is_on_path) = (Work::default(), grid.is_on_path_at(boundary, gravity));
            for (row, body) in members(group, bodies) {
                let slot = strips.start(strip) + row as u32 - 1;
                work += change(slot, body, &motions[row]);
                if !is_on_path(slot, body) {
                    strays.push((slot, Cause::Push));
                }
            }
            *total = work;
        });
        let mut total = Work::default();
        for (work, strays) in results {
            total += work;
            unplanned.extend(strays);
        }
        total
    }
}
