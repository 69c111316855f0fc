//! What a ball does when its path changes in mid-step: it looks around again.

use super::book::Contact;
use super::meeting::Other;
use super::sorting::{disturbs, recall, rests};
use super::{Cause, Step, Watched};
use crate::physics::broad_phase::Pair;
use crate::physics::surfaces::is_surface;
use crate::physics::tolerances::*;
use crate::physics::{BallCollisions, STEP};
use fearless_simd::Simd;

impl Step<'_> {
    pub(super) fn wake(&mut self, slot: u32) {
        let body = &mut self.bodies[slot as usize];
        if body.rest.asleep {
            body.wake();
            self.woken += 1;
            self.solver.unplanned.push((slot, Cause::Waking));
        }
    }

    #[inline(always)]
    pub(super) fn replan_all<S: Simd>(&mut self, simd: S) {
        let mut neighbours = std::mem::take(&mut self.solver.neighbours);
        while let Some((slot, cause)) = self.solver.unplanned.pop() {
            let is_member = self.is_member(slot);
            let body = &mut self.bodies[slot as usize];
            body.advance(self.now, self.physics.gravity);
            body.stamp += 1;
            body.falls |= !is_member && cause != Cause::Waking;
            let path = self.grid.replan(slot, body, self.physics.gravity, self.pull);
            let except = if let Cause::Parting(other) = cause { other } else { slot };

            neighbours.clear();
            if self.physics.ball_collisions != BallCollisions::Off {
                self.grid.search(simd, [slot, except], &path, self.now, &mut neighbours);
            }
            self.surfaces.near(self.grid.tube(&path, self.now), &mut neighbours);
            self.budget.take(0, neighbours.len());
            if self.has_members || self.has_sleepers {
                self.review_contacts(slot, cause, &mut neighbours);
            }
            let is_member = self.is_member(slot);
            for &b in &neighbours {
                let pair = Pair { a: slot, b };
                let watched = is_member || self.is_member(b);
                if watched {
                    self.solver.watched[self.strips.of(slot)].push(Watched::new(pair, self.bodies));
                }
                if let Some(event) = self.predict(pair, if watched { self.boundary } else { STEP }) {
                    self.solver.events.push(event);
                }
            }
        }
        self.solver.neighbours = neighbours;
    }

    /// Makes, keeps or releases a ball's resting contacts, and leaves in `neighbours` those that it
    /// may have an impact with.
    fn review_contacts(&mut self, slot: u32, cause: Cause, neighbours: &mut Vec<u32>) {
        let was_member = self.is_member(slot);
        let (mut held, mut excess) = (false, None);
        neighbours.retain(|&b| {
            let pair = Pair { a: slot, b };
            let (ball, other) = self.parties(pair);
            let spreads = cause == Cause::Waking && ball.rest.buried;
            if disturbs(ball, other) || spreads && matches!(other, Other::Ball(body) if body.rest.asleep) {
                self.wake(b);
            }
            let resting = self.keep_contact(pair, cause) || self.make_contact(pair, cause);
            held |= resting;
            let may_hit = !resting || self.outruns_contact(pair);
            if !may_hit && is_surface(b) {
                excess = excess.or(self.excess_velocity(pair));
            }
            may_hit
        });
        if let Some(excess) = excess {
            self.stop_sinking(slot, excess);
        }
        let body = &mut self.bodies[slot as usize];
        // The first has bounced off its support. The second has woken without one.
        if !held && !body.falls {
            body.falls = true;
            self.grid.replan(slot, body, self.physics.gravity, self.pull);
            if !was_member {
                self.solver.unplanned.push((slot, Cause::Push));
            }
        }
    }

    /// Whether the pair has a resting contact that still holds. One that does not is released.
    fn keep_contact(&mut self, pair: Pair, cause: Cause) -> bool {
        let Some((page, index)) = self.find_contact(pair) else { return false };
        let Contact { pair: entered, lane, .. } = self.solver.book.pages[page].contacts[index];
        let (ball, other) = self.parties(pair);
        let holds_a_sleeper_that_woke =
            lane.fixed && !is_surface(entered.b) && !self.bodies[entered.b as usize].rest.asleep;
        let knocked_loose =
            matches!(cause, Cause::Bounce | Cause::Parting(_)) && !other.is_packed_with(ball, &self.physics) && {
                let meeting = other.meet(ball, self.now, self.physics.gravity);
                meeting.closing.abs() > STILL_SPEED + other.least_rebound(ball, meeting.normal, &self.physics)
            };
        if holds_a_sleeper_that_woke || knocked_loose {
            self.solver.groups[page].release(lane);
            self.solver.book.pages[page].contacts[index].lane.released = true;
            return false;
        }
        true
    }

    #[inline]
    pub(super) fn find_contact(&self, pair: Pair) -> Option<(usize, usize)> {
        if !self.is_member(pair.a) && !self.is_member(pair.b) {
            return None;
        }
        let page = self.solver.book.page_of(pair);
        let entries = &self.solver.book.pages[page];
        entries.find(pair).filter(|&index| !entries.contacts[index].lane.released).map(|index| (page, index))
    }

    /// Gives the pair a resting contact if it is packed in a heap, or has woken at rest.
    fn make_contact(&mut self, pair: Pair, cause: Cause) -> bool {
        let (ball, other) = self.parties(pair);
        if cause != Cause::Waking && !other.is_packed_with(ball, &self.physics) {
            return false;
        }
        let (gap, carried) =
            (other.meet(ball, self.now, self.physics.gravity).gap, recall(self.memory, pair, ball, other));
        if !rests(ball, other, self.now, &carried, &self.physics) {
            return false;
        }
        // What was predicted for a ball no longer holds once the contact solver can push it.
        if matches!(other, Other::Ball(body) if !body.rest.asleep && !body.rest.dozed) && !self.is_member(pair.b) {
            self.solver.unplanned.push((pair.b, Cause::Push));
        }
        self.add_contact(pair, gap, carried);
        true
    }

    /// Whether a resting pair closes so fast that it would be deep in before the next round. Jammed
    /// balls would do so without end.
    fn outruns_contact(&self, pair: Pair) -> bool {
        let (ball, other) = self.parties(pair);
        let (relative, affordable) = match other {
            Other::Ball(body) => (ball.velocity - body.velocity, ball.hits.max(body.hits) < JAMMED),
            Other::Surface(_) => (ball.velocity, ball.hits < JAMMED),
        };
        let fastest = SOFT_TRAVEL * other.scale(ball) / self.substep;
        affordable
            && !self.budget.is_hopeless()
            && relative.length_squared() > fastest * fastest
            && other.meet(ball, self.now, self.physics.gravity).closing > fastest
    }
}
