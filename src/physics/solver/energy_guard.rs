//! Keeps resting contacts from adding energy.
//!
//! A soft contact is a spring, and under a heavy landing it stores energy that it would later throw
//! back. When the contacts of a substep have done positive work, each connected heap that gained has
//! its impulses scaled down until it has not. Scaling keeps momentum and lets the stored energy go.

use super::Step;
use super::batch::Motion;
use super::group::row_of;
use crate::physics::body::Body;
use crate::physics::tolerances::RECOVERY;
use bevy::math::DVec2;
use std::ops::AddAssign;

/// The work of impulses scaled by s, J: `linear` s + `square` s², and how much is `allowed`.
#[derive(Clone, Copy, Default)]
pub struct Work {
    linear: f64,
    square: f64,
    allowed: f64,
}

/// For each slot, the lowest slot that it is joined to by resting contacts.
pub struct Islands(Vec<u32>);

impl Work {
    /// The work of changing a ball's velocity and rim speed by `change`, in a substep in which
    /// gravity gives it the speed `kick`.
    #[inline]
    pub fn of(body: &Body, velocity: DVec2, rim_speed: f64, change: &Motion, kick: f64) -> Self {
        let (push, turn, mass) =
            (DVec2::new(change[0].into(), change[1].into()), f64::from(change[2]), 1.0 / body.inverse_mass);
        Self {
            linear: mass * (velocity.dot(push) + rim_speed * turn / 2.0),
            square: mass * (push.length_squared() / 2.0 + turn * turn / 4.0),
            allowed: if body.falls { 0.0 } else { mass * kick * RECOVERY * body.radius },
        }
    }

    pub fn is_too_much(self) -> bool {
        self.linear + self.square > self.allowed
    }

    /// The largest scale, up to 1, at which the work is allowed.
    fn harmless_scale(self) -> f64 {
        let Self { linear, square, allowed } = self;
        if self.is_too_much() {
            ((linear * linear + 4.0 * square * allowed).sqrt() - linear) / (2.0 * square)
        } else {
            1.0
        }
    }
}

impl AddAssign for Work {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.linear += other.linear;
        self.square += other.square;
        self.allowed += other.allowed;
    }
}

impl Step<'_> {
    fn find_islands(&self) -> Islands {
        let mut roots: Vec<u32> = (0..self.bodies.len() as u32).collect();
        let root = |roots: &mut [u32], mut slot: u32| {
            while roots[slot as usize] != slot {
                roots[slot as usize] = roots[roots[slot as usize] as usize];
                slot = roots[slot as usize];
            }
            slot
        };
        for contact in self.solver.book.live().filter(|contact| !contact.lane.fixed) {
            let (a, b) = (root(&mut roots, contact.pair.a), root(&mut roots, contact.pair.b));
            roots[a.max(b) as usize] = a.min(b);
        }
        for slot in 0..roots.len() {
            roots[slot] = roots[roots[slot] as usize];
        }
        Islands(roots)
    }

    /// Undoes as much of this round's impulses as each island needs to have gained nothing.
    pub(super) fn take_back_gains(&mut self) {
        let Islands(roots) = self.islands.take().unwrap_or_else(|| self.find_islands());
        let (kick, mut works) = (self.physics.gravity * self.substep, vec![Work::default(); roots.len()]);
        for slot in (0..self.bodies.len() as u32).filter(|&slot| self.is_member(slot)) {
            let (body, change) =
                (&self.bodies[slot as usize], &self.solver.motions[row_of(self.strips, slot) as usize]);
            let before = body.velocity - DVec2::new(change[0].into(), change[1].into())
                + if body.falls { kick } else { DVec2::ZERO };
            works[roots[slot as usize] as usize] +=
                Work::of(body, before, body.rim_speed - f64::from(change[2]), change, self.pull * self.substep);
        }
        let scales: Vec<_> = works.into_iter().map(Work::harmless_scale).collect();
        let scale = |slot: u32| scales[roots[slot as usize] as usize];
        self.change_members(|slot, body, change| {
            let undone = change.map(|part| f64::from(part) * (1.0 - scale(slot)));
            body.velocity -= DVec2::new(undone[0], undone[1]);
            body.rim_speed -= undone[2];
            Work::default()
        });
        self.workers.for_each(self.solver.book.pages.iter().zip(&mut self.solver.groups), |(page, group)| {
            page.live().for_each(|contact| group.scale_impulses(contact.lane, scale(contact.pair.a) as f32));
        });
        self.islands = Some(Islands(roots));
    }
}
