//! What a ball does when its flight changes in mid-step: it takes a new path and looks around again.

use super::{Event, Resolver, StampedPair, Watched};
use crate::physics::BallCollisions;
use crate::physics::broad_phase::{Pair, Path};
use crate::physics::overlaps::{keep_clear, surfaces_around};
use crate::physics::packing::State;
use crate::physics::solver::contacts::{NewContact, Tier, Tiers};
use crate::physics::solver::pair::Other;
use crate::physics::surfaces::{Hop, is_surface};
use crate::physics::tolerances::{DEEPEST, ROUNDING, SMALL_ISLAND, STILL_SPEED};
use bevy::prelude::default;
use fearless_simd::{Simd, dispatch};

/// Why a ball needs a new path.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// An impact, which may knock it off its resting contacts or on into them.
    Impact,
    /// Its resting contacts have moved it, or have not held it as its path took for granted.
    Kick,
    /// It has just been kept from sinking into a surface.
    Held,
    /// A surface that it rests on is about to stop dead, which is an impact.
    Stopping,
}

impl Resolver<'_> {
    /// Lists each of some balls once as needing a new path.
    pub(in crate::physics::solver) fn mark_stale(&mut self, slots: impl IntoIterator<Item = u32>, cause: Cause) {
        let mut slots: Vec<_> = slots.into_iter().collect();
        slots.sort_unstable();
        slots.dedup();
        self.impacts.stale.extend(slots.into_iter().map(|slot| (slot, cause)));
    }

    /// Gives every stale ball a new path.
    #[inline(never)]
    pub(super) fn replan_stale(&mut self, neighbours: &mut Vec<u32>) {
        dispatch!(self.setting.workers.simd, simd => {
            while let Some((slot, cause)) = self.impacts.stale.pop() {
                let tiers = self.contacts.tiers_of(slot);
                let now = self.bodies[slot as usize].time;
                let path = self.plan_path(slot, tiers);
                self.take_path(simd, [slot; 2], &path, now, neighbours);
                if !tiers.is_empty() {
                    self.review_contacts(slot, cause, neighbours);
                }
                self.schedule_all(slot, tiers, now, neighbours);
            }
        });
    }

    /// Gives new paths to two free balls that have just bounced. They part in a straight line, and cannot meet again.
    #[inline(always)]
    pub(super) fn fly_apart<S: Simd>(&mut self, simd: S, Pair { a, b }: Pair, now: f64, neighbours: &mut Vec<u32>) {
        // Side by side, the two take little longer than one.
        let (of_a, of_b) = (self.plan_path(a, Tiers::NONE), self.plan_path(b, Tiers::NONE));
        self.take_path(simd, [b, a], &of_b, now, neighbours);
        self.schedule_all(b, Tiers::NONE, now, neighbours);
        self.take_path(simd, [a, b], &of_a, now, neighbours);
        self.schedule_all(a, Tiers::NONE, now, neighbours);
    }

    /// Voids all that was predicted of a ball, and plans its path as far as the next kick of its `tiers`.
    #[inline(always)]
    fn plan_path(&mut self, slot: u32, tiers: Tiers) -> Path {
        let body = &mut self.bodies[slot as usize];
        body.stamp += 1;
        let chord = self.setting.fall.chord(body, self.contacts.next_kick_of(tiers) - body.time);
        self.grid.plan(slot, body, chord, !tiers.is_empty())
    }

    /// Puts a ball on a path, and leaves in `neighbours` all that it may meet there, but for the ball `except`.
    #[inline(always)]
    fn take_path<S: Simd>(
        &mut self,
        simd: S,
        [slot, except]: [u32; 2],
        path: &Path,
        now: f64,
        neighbours: &mut Vec<u32>,
    ) {
        neighbours.clear();
        if self.setting.physics.ball_collisions != BallCollisions::Off {
            self.grid.search(simd, [slot, except], path, now, neighbours);
        }
        self.grid.set_path(slot, path);
        neighbours.iter().for_each(|&other| self.originals.copy_if_new(other, self.bodies));
        self.setting.surfaces.near(self.grid.tube(path, now), neighbours);
        if self.setting.has_filters {
            neighbours.retain(|&b| !self.setting.parties(self.bodies, Pair { a: slot, b }).pass_through());
        }
    }

    /// Schedules the impacts of a ball of some `tiers` with its `neighbours`.
    #[inline(always)]
    fn schedule_all(&mut self, slot: u32, tiers: Tiers, now: f64, neighbours: &[u32]) {
        for &b in neighbours {
            let (pair, tiers) = (Pair { a: slot, b }, tiers | self.contacts.tiers_of(b));
            // Both arms do the same. The inlined copy is known to have two free balls, so the compiler drops its
            // code for surfaces and kicks.
            if is_surface(b) || !tiers.is_empty() {
                self.schedule_out_of_line(pair, tiers, now);
            } else {
                self.schedule(pair, tiers, now);
            }
        }
    }

    #[inline(never)]
    fn schedule_out_of_line(&mut self, pair: Pair, tiers: Tiers, now: f64) {
        self.schedule(pair, tiers, now);
    }

    /// Predicts a pair's impact as far as the next kick of its balls' `tiers`, and watches it from then on.
    #[inline(always)]
    fn schedule(&mut self, pair: Pair, tiers: Tiers, now: f64) {
        for tier in tiers {
            let strip = self.contacts.strips().of(pair.a);
            self.impacts.watched[strip].by_tier[tier.index()].push(StampedPair::new(pair, self.bodies));
        }
        if let Some(event) = self.predict(pair, now, self.contacts.next_kick_of(tiers)) {
            self.impacts.queue.push(event);
        }
    }

    #[inline(always)]
    fn predict(&self, pair: Pair, now: f64, until: f64) -> Option<Event> {
        let time = self.setting.parties(self.bodies, pair).time_of_impact(now, until)?;
        Some(Event::new(time, StampedPair::new(pair, self.bodies)))
    }

    /// Predicts the pairs whose flights a tier's kick has just changed.
    pub(in crate::physics::solver) fn predict_watched(&mut self, tier: Tier, now: f64) {
        let pairs = self.impacts.watched.iter().map(|strip| strip.by_tier[tier.index()].len()).sum();
        if pairs == 0 {
            return;
        }
        let mut watched = std::mem::take(&mut self.impacts.watched);
        let jobs = watched.iter_mut().filter(|strip| !strip.by_tier[tier.index()].is_empty());
        self.setting.workers.for_each_of(pairs, jobs, |Watched { by_tier, events }| {
            by_tier[tier.index()].retain(|stamped| stamped.is_current(self.bodies));
            for &StampedPair { pair, .. } in &by_tier[tier.index()] {
                events.extend(self.predict(pair, now, self.contacts.next_kick_of(self.contacts.tiers_of_pair(pair))));
            }
        });
        for strip in &mut watched {
            strip.events.drain(..).for_each(|event| self.impacts.queue.push(event));
        }
        self.impacts.watched = watched;
    }

    /// Makes, keeps or releases a ball's resting contacts, and leaves in `neighbours` those that it may
    /// have an impact with.
    #[inline(never)]
    fn review_contacts(&mut self, slot: u32, cause: Cause, neighbours: &mut Vec<u32>) {
        let ball = &self.bodies[slot as usize];
        let hop = Hop::of(ball, &self.setting.fall, self.contacts.next_kick_of(self.contacts.tiers_of(slot)));
        let now = ball.time;
        let was_hit = cause == Cause::Impact;
        let may_settle = was_hit && u32::from(ball.island_size) <= SMALL_ISLAND;
        let mut is_sinking = false;
        let mut is_driven_in = false;
        neighbours.retain(|&b| {
            let pair = Pair { a: slot, b };
            let parties = self.setting.parties(self.bodies, pair);
            let surface = if let Other::Surface(surface) = parties.other { Some(surface) } else { None };
            match self.contacts.find(pair) {
                Some(contact) if was_hit => {
                    let meeting = parties.meet(now);
                    if !parties.rest(&meeting, meeting.closing.abs(), Some(self.contacts.force(contact))) {
                        self.contacts.release(contact);
                        return true;
                    }
                    // A ball that hops from kick to kick closes more slowly than this.
                    let hop_speed = self.setting.fall.pull.max(parties.pressing(&meeting)) * ball.tier.substep();
                    is_driven_in |= may_settle && meeting.closing > hop_speed + STILL_SPEED;
                }
                Some(contact)
                    if cause == Cause::Stopping && surface.is_some_and(|s| s.stops_within(now, hop.to.time)) =>
                {
                    self.contacts.release(contact);
                    return true;
                }
                Some(_) => {}
                // Within a heap a contact can be made at once. Any other waits for its impact.
                None => {
                    let Some(tier) = self.contacts.shared_tier(pair).filter(|_| ball.state == State::InHeap) else {
                        return true;
                    };
                    let meeting = parties.meet(now);
                    if !parties.rest(&meeting, meeting.closing.abs(), None) {
                        return true;
                    }
                    self.contacts.add_or_restore(NewContact { pair, tier, forces: default() }, parties, now);
                }
            }
            is_sinking |= surface.is_some_and(|surface| surface.is_sunk_into(hop));
            false
        });
        if is_driven_in {
            self.impacts.unsettled.push(slot);
        }
        if is_sinking && cause != Cause::Held {
            self.stop_sinking(slot, hop);
        }
    }

    /// A resting contact is a spring, and enough weight would press a ball's centre through a line.
    /// So the ball loses whatever velocity would take it deeper than any ball may be in its next `hop`.
    #[cold]
    fn stop_sinking(&mut self, slot: u32, hop: Hop) {
        let is_held = self.is_held(slot);
        let ball = &mut self.bodies[slot as usize];
        let mut near = surfaces_around(self.setting.surfaces, hop, self.setting.materials.of(ball.entity).layers);
        // A moving surface passes over a ball that its links will not let go, as over one against a wall.
        near.retain(|surface| !is_held || surface.sweep().is_none());
        // Getting it out from deeper still is left to the end of the step, which gives it no speed.
        let depths = near.iter().map(|surface| hop.radius - surface.distance_to(hop.from));
        let clear = keep_clear(&near, hop, depths.fold(DEEPEST * hop.radius, f64::max));

        // Only a moving surface may make it faster, and no faster than a bounce off that would.
        let (from, to, duration) = (hop.from.centre, hop.to.centre, hop.to.time - hop.from.time);
        let velocities = near.iter().map(|surface| surface.nearest(hop.from).velocity);
        let driving = velocities.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
        let farthest = to.distance(from) + 2.0 * driving.length() * duration;
        let correction = if clear.distance(from) > farthest { from } else { clear } - to;
        if duration > 0.0 && correction.length() > ROUNDING * (hop.radius + from.abs().max_element()) {
            let change = correction / self.setting.fall.hop(duration);
            ball.velocity += change;
            self.impacts.work += change.dot(driving) / ball.inverse_mass;
            self.impacts.stale.push((slot, Cause::Held));
        }
    }
}
