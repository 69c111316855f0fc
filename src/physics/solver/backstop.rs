//! Stops a ball that is being crushed into a surface.
//!
//! A resting contact is a spring, and enough weight would press a ball's centre through a line.
//! At the depth [`DEEPEST`] the surface gives no further.

use super::meeting::Other;
use super::{Cause, Step};
use crate::physics::broad_phase::Pair;
use crate::physics::tolerances::DEEPEST;
use bevy::math::DVec2;

impl Step<'_> {
    /// The part of a ball's velocity that would take it too deep into a surface within this substep.
    #[inline]
    pub(super) fn excess_velocity(&self, pair: Pair) -> Option<DVec2> {
        let (ball, surface) = (&self.bodies[pair.a as usize], Other::Surface(self.surfaces.get(pair.b)));
        let meeting = surface.meet(ball, self.now, self.physics.gravity);
        let (room, time) = ((DEEPEST * ball.radius + meeting.gap).max(0.0), self.boundary - self.now);
        // The last term is for the rounding in a velocity that has just been cut.
        (meeting.closing * time > room + 1e-9 * ball.radius).then(|| meeting.normal * (meeting.closing - room / time))
    }

    /// Has each ball that a round of the contacts left sinking too deep look around again.
    pub(super) fn find_sinking(&mut self) {
        let mut sinking = vec![Vec::new(); self.strips.count];
        let jobs = self.solver.book.pages.iter().zip(&mut sinking).filter(|(page, _)| !page.on_surfaces.is_empty());
        self.workers.for_each(jobs, |(page, sinking)| {
            let contacts = page.on_surfaces.iter().map(|&index| &page.contacts[index as usize]);
            let deep =
                contacts.filter(|contact| !contact.lane.released && self.excess_velocity(contact.pair).is_some());
            sinking.extend(deep.map(|contact| (contact.pair.a, Cause::Push)));
        });
        self.solver.unplanned.extend(sinking.into_iter().flatten());
    }

    /// Takes `excess` off a ball's velocity. If it is wedged, so that this drives it into another
    /// surface, it stops altogether.
    pub(super) fn stop_sinking(&mut self, slot: u32, excess: DVec2) {
        let (body, mut near) = (&mut self.bodies[slot as usize], Vec::new());
        body.velocity -= excess;
        self.surfaces.near((body.position, body.at(self.boundary, self.physics.gravity).0, body.radius), &mut near);
        let mut pairs = near.into_iter().map(|b| Pair { a: slot, b });
        if pairs.any(|pair| self.find_contact(pair).is_some() && self.excess_velocity(pair).is_some()) {
            self.bodies[slot as usize].velocity = DVec2::ZERO;
        }
        self.solver.unplanned.push((slot, Cause::Push));
    }
}
