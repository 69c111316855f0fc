//! Predicts impacts, and decides what happens at each.

use super::book::Carried;
use super::meeting::{Meeting, Other};
use super::queue::Event;
use super::{Cause, Step, Watched, impulse};
use crate::physics::body::Body;
use crate::physics::broad_phase::Pair;
use crate::physics::surfaces::is_surface;
use crate::physics::tolerances::*;
use crate::physics::{BallCollisions, Impact, Struck};
use fearless_simd::{Level, Simd, dispatch};

/// How an impact ends.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Bounce,
    /// The rebound is too small to matter.
    Settle,
    /// The ball is in a crowd that is collapsing into a heap, or jammed.
    Pack,
}

impl Step<'_> {
    /// The pair's next impact, if it comes by `until`.
    #[inline(always)]
    pub(super) fn predict(&self, pair: Pair, until: f64) -> Option<Event> {
        let (ball, other) = self.parties(pair);
        let time = other.time_of_impact(ball, self.now, until, self.physics.gravity)?;
        Some(Event::new(time, Watched::new(pair, self.bodies)))
    }

    /// Predicts, for this substep, the pairs whose velocities the contact solver may have changed.
    pub(super) fn predict_watched(&mut self) {
        let mut watched = std::mem::take(&mut self.solver.watched);
        let mut events = vec![Vec::new(); watched.len()];
        self.workers.for_each(watched.iter_mut().zip(&mut events), |(watched, events)| {
            watched.retain(|entry| entry.is_current(self.bodies));
            events.extend(watched.iter().filter_map(|entry| self.predict(entry.pair, self.boundary)));
        });
        events.into_iter().flatten().for_each(|event| self.solver.events.push(event));
        self.solver.watched = watched;
    }

    /// Lets the balls with new paths look around, and takes this substep's impacts in time order.
    pub(super) fn resolve_impacts(&mut self) {
        dispatch!(Level::new(), simd => self.resolve_impacts_with(simd));
    }

    #[inline(always)]
    fn resolve_impacts_with<S: Simd>(&mut self, simd: S) {
        loop {
            self.replan_all(simd);
            let Some(event) = self.solver.events.next(self.boundary, self.bodies) else { break };
            self.now = event.time();
            self.resolve(event.watched.pair);
        }
    }

    #[inline(always)]
    fn resolve(&mut self, pair: Pair) {
        self.events_taken += 1;
        self.budget.take(1, 0);
        let (now, gravity) = (self.now, self.physics.gravity);
        let moves = |bodies: &[Body], key: u32| !is_surface(key) && !bodies[key as usize].rest.asleep;
        // A sleeper that is hit was not disturbed by the approach, so it acts as a fixed thing.
        let pair = if moves(self.bodies, pair.a) { pair } else { Pair { a: pair.b, b: pair.a } };
        let both_move = moves(self.bodies, pair.b);
        let (ball, other) = self.parties(pair);
        let meeting = other.meet(ball, now, gravity);
        let resting = self.find_contact(pair).is_some();
        let outcome = if resting { Outcome::Pack } else { self.outcome(pair, &meeting) };
        if self.tile.is_some() && outcome != Outcome::Bounce {
            // A tile cannot hold resting contacts, so it gives up.
            self.tile = None;
            return self.solver.events.refill(std::iter::empty());
        }
        let rebound = if outcome == Outcome::Bounce { other.restitution(&self.physics) * meeting.closing } else { 0.0 };
        let struck = match other {
            Other::Ball(body) => Struck::Ball(body.entity),
            Other::Surface(surface) => Struck::Surface(surface.kind, surface.entity),
        };

        let mut fixed = Body::BLANK;
        let [a, b] = match both_move {
            true => self
                .bodies
                .get_disjoint_mut([pair.a as usize, pair.b as usize])
                .expect("a ball is never paired with itself"),
            false => [&mut self.bodies[pair.a as usize], &mut fixed],
        };
        for (body, partner) in [(&mut *a, pair.b), (&mut *b, pair.a)] {
            body.advance(now, gravity);
            (body.partner, body.hits) = (partner, body.hits.saturating_add(1));
            body.rest.buried |= outcome == Outcome::Pack && both_move;
        }
        let impulse =
            match both_move && outcome == Outcome::Bounce && self.physics.ball_collisions == BallCollisions::Swap {
                true => impulse::swap(a, b, meeting.normal),
                false => impulse::bounce(a, b, meeting.normal, rebound, self.physics.friction),
            };
        let is_own = self.tile.as_ref().is_none_or(|own| own.contains(&pair.a));
        if is_own && (meeting.closing > STILL_SPEED || outcome == Outcome::Bounce) {
            self.solver.impacts.push(Impact {
                time: self.memory.time() + now,
                ball: a.entity,
                other: struck,
                point: a.position + meeting.normal * a.radius,
                normal: meeting.normal,
                speed_before: meeting.closing,
                speed_after: rebound,
                impulse,
            });
        }

        if outcome != Outcome::Bounce && !resting {
            self.add_contact(pair, meeting.gap, Carried::default());
        }
        let is_free = |slot: u32| !self.bodies[slot as usize].rest.buried && !self.is_member(slot);
        let causes = match outcome {
            Outcome::Bounce if both_move && is_free(pair.a) && is_free(pair.b) => [pair.b, pair.a].map(Cause::Parting),
            Outcome::Bounce => [Cause::Bounce; 2],
            _ => [Cause::Push; 2],
        };
        self.solver.unplanned.push((pair.a, causes[0]));
        if both_move {
            self.solver.unplanned.push((pair.b, causes[1]));
        }
    }

    #[inline]
    fn outcome(&self, pair: Pair, meeting: &Meeting) -> Outcome {
        let (ball, other) = self.parties(pair);
        let (partner, speed) = match other {
            Other::Ball(body) if body.rest.asleep => return Outcome::Settle,
            Other::Ball(body) => (body, (ball.velocity.abs() + body.velocity.abs()).element_sum()),
            Other::Surface(_) => (ball, ball.velocity.abs().element_sum()),
        };
        // A rebound that is lost in rounding would never part the two.
        let least =
            other.least_rebound(ball, meeting.normal, &self.physics).max(1e-12 * (speed + self.pull * self.substep));
        if other.restitution(&self.physics) * meeting.closing <= least {
            return Outcome::Settle;
        }
        let (hits, loss) = (ball.hits.max(partner.hits), other.loss(&self.physics));
        let at_once = ball.time.max(partner.time) == self.now;
        let jammed = hits > JAMMED && (at_once || self.budget.is_spent()) || self.budget.is_hopeless();
        // After so many impacts within a step, little of the relative motion would be left anyway.
        let spent = f64::from(hits) * loss >= 1.0 && self.events_taken + self.memory.impacts > CROWD;
        // A weight that keeps coming down on a heap is carried by it, not bounced again and again.
        let leaning = loss > 0.0
            && ball.partner == pair.b
            && partner.partner == pair.a
            && (ball.rest.buried || partner.rest.buried);
        if jammed || spent || leaning { Outcome::Pack } else { Outcome::Bounce }
    }
}
