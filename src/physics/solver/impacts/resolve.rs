//! Carries out the impacts of one instant.

use super::simultaneous::{Constraint, Role, Solved, solve_together};
use super::{Cause, Event, Resolver, collide, impulse};
use crate::physics::broad_phase::Pair;
use crate::physics::lanes::greater;
use crate::physics::packing::State;
use crate::physics::solver::contacts::{NewContact, UnionFind};
use crate::physics::solver::links::Blow;
use crate::physics::solver::pair::{Meeting, Other};
use crate::physics::surfaces::{bounce_off_surface, is_surface};
use crate::physics::tolerances::{
    CRUSHED_SPEED, GENTLE, IMPACTS_PER_CONSTRAINT, JAMMED_HITS, SAME_LINE, SMALL_ISLAND, STILL_SPEED,
};
use crate::physics::{Impact, STEP, Struck};
use fearless_simd::{Simd, dispatch};

/// An impact that has been judged, and is about to get its impulse.
#[derive(Clone, Copy)]
struct Hit {
    pair: Pair,
    time: f64,
    meeting: Meeting,
    struck: Struck,
    /// The second party is a ball that is awake.
    both_move: bool,
    rests: bool,
    /// Zero if it rests.
    restitution: f64,
}

impl Resolver<'_> {
    /// Takes an impact whose balls have no other at the same instant.
    #[inline(never)]
    pub(super) fn resolve_alone(&mut self, event: Event, neighbours: &mut Vec<u32>) {
        dispatch!(self.setting.workers.simd, simd => self.resolve_alone_with(simd, event, neighbours));
    }

    #[inline(always)]
    pub(super) fn resolve_alone_with<S: Simd>(&mut self, simd: S, event: Event, neighbours: &mut Vec<u32>) {
        if self.islands.sleepers.count() > 0 && self.wake_struck(&[event], event.time()) {
            return;
        }
        let hit = self.judge(event.pair(), event.time());
        let Hit { pair, meeting: Meeting { normal, closing, .. }, restitution, .. } = hit;
        let parties = self.setting.parties(self.bodies, pair);
        let (grip, swaps) = (parties.grip(), !hit.rests && parties.swaps());
        let surface_velocity = parties.surface_velocity(&hit.meeting);
        let (impulse, work) = if self.is_linked(pair) {
            let slots = [Some(pair.a), hit.both_move.then_some(pair.b)];
            let blow = Blow { slots, surface_velocity, normal, restitution, grip, time: hit.time };
            let impulse = self.bounce_linked(&blow, closing);
            (impulse.dot(normal), -impulse.dot(surface_velocity))
        } else if hit.both_move {
            let [a, b] =
                self.bodies.get_disjoint_mut([pair.a as usize, pair.b as usize]).expect("a pair has two balls");
            (if swaps { impulse::swap(a, b, normal) } else { collide(a, b, normal, restitution * closing, grip) }, 0.0)
        } else {
            let ball = &mut self.bodies[pair.a as usize];
            let before = ball.velocity;
            let impulse = bounce_off_surface(ball, normal, surface_velocity, restitution, grip);
            (impulse, (ball.velocity - before).dot(surface_velocity) / ball.inverse_mass)
        };
        self.conclude(hit, impulse, restitution * closing, work);

        if hit.both_move && self.contacts.tiers_of_pair(pair).is_empty() {
            self.fly_apart(simd, pair, hit.time, neighbours);
        } else {
            self.impacts.stale.push((pair.a, Cause::Impact));
            self.impacts.stale.extend(hit.both_move.then_some((pair.b, Cause::Impact)));
        }
    }

    /// Takes the impacts from the `first` until the end of its instant. Those that share a ball or a linkage act
    /// together, so that their order does not matter and a symmetric scene stays symmetric.
    #[cold]
    pub(super) fn resolve_instant(&mut self, first: Event, until: f64, neighbours: &mut Vec<u32>) {
        let others = std::iter::from_fn(|| self.impacts.queue.pop(until, self.bodies));
        let mut events: Vec<_> = std::iter::once(first).chain(others).collect();
        // A pair may have been predicted from each of its balls.
        let unordered = |event: &Event| (event.pair().a.min(event.pair().b), event.pair().a.max(event.pair().b));
        events.sort_by_key(|event| (unordered(event), event.time().to_bits(), event.pair().a));
        events.dedup_by_key(|event| unordered(event));

        // A linkage counts as its first ball.
        let leader = |slot: u32| self.linkages.slots_with(slot).next().unwrap_or(slot);
        let mut slots: Vec<_> = events.iter().flat_map(|event| event.pair().slots()).map(leader).collect();
        slots.sort_unstable();
        slots.dedup();
        let index = |slot: u32| slots.partition_point(|&other| other < leader(slot)) as u32;
        let mut joined = UnionFind::new(slots.len());
        for pair in events.iter().map(Event::pair).filter(|pair| !is_surface(pair.b)) {
            joined.unite(index(pair.a), index(pair.b));
        }
        let mut labelled: Vec<_> = events.iter().map(|event| (joined.root(index(event.pair().a)), *event)).collect();
        labelled.sort_by_key(|(root, _)| *root);
        let mut ties: Vec<Vec<_>> =
            labelled.chunk_by(|a, b| a.0 == b.0).map(|tie| tie.iter().map(|(_, event)| *event).collect()).collect();
        let earliest = |tie: &[Event]| tie.iter().map(Event::time).fold(STEP, f64::min);
        ties.sort_by(|a, b| earliest(a).total_cmp(&earliest(b)));
        for tie in ties {
            match tie[..] {
                [alone] => self.resolve_alone(alone, neighbours),
                _ => self.resolve_tie(&tie, earliest(&tie)),
            }
        }
    }

    fn resolve_tie(&mut self, events: &[Event], time: f64) {
        if self.wake_struck(events, time) {
            return;
        }
        let mut hits: Vec<_> = events.iter().map(|event| self.judge(event.pair(), time)).collect();
        // Two surfaces that share a corner give one impact, with the lesser restitution.
        hits.sort_by(|a, b| {
            (a.pair.a, a.both_move).cmp(&(b.pair.a, b.both_move)).then(a.restitution.total_cmp(&b.restitution))
        });
        hits.dedup_by(|a, b| {
            let is_fixed = !a.both_move && !b.both_move;
            is_fixed && a.pair.a == b.pair.a && a.meeting.normal.abs_diff_eq(b.meeting.normal, SAME_LINE)
        });

        let constraint = |hit: &Hit| {
            let parties = self.setting.parties(self.bodies, hit.pair);
            Constraint {
                a: hit.pair.a,
                b: hit.both_move.then_some(hit.pair.b),
                normal: hit.meeting.normal,
                restitution: hit.restitution,
                least_parting: 0.0,
                role: Role::Contact {
                    friction: parties.grip().friction,
                    velocity: parties.surface_velocity(&hit.meeting),
                },
            }
        };
        let mut constraints: Vec<_> = hits.iter().map(constraint).collect();
        let results = self.solve_with_links(&mut constraints, time);
        for (&hit, result) in hits.iter().zip(results) {
            if result.impulse > 0.0 || hit.rests {
                self.conclude(hit, result.impulse, result.parting.max(0.0), result.work);
            }
        }
        self.mark_stale(constraints.iter().flat_map(Constraint::slots), Cause::Impact);
    }

    /// Adds the links of their balls to some constraints, and solves them all together.
    pub(super) fn solve_with_links(&mut self, constraints: &mut Vec<Constraint>, time: f64) -> Vec<Solved> {
        self.add_links(constraints, time);
        self.impacts.taken += IMPACTS_PER_CONSTRAINT * constraints.len() as u64;
        solve_together(self.bodies, constraints, self.setting.materials)
    }

    /// Wakes any sleeper that these impacts would move, and says whether it did. They are then
    /// predicted afresh. A sleeper that is wedged in a heap stands firm against a light knock.
    #[inline(never)]
    fn wake_struck(&mut self, events: &[Event], time: f64) -> bool {
        let mut woke = false;
        for pair in events.iter().map(Event::pair) {
            let parties = self.setting.parties(self.bodies, pair);
            let Other::Ball(sleeper) = parties.other else { continue };
            if !sleeper.is_asleep() {
                continue;
            }
            // A ball that rests on it needs it awake, to pass its weight on.
            let meeting = parties.meet(time);
            let rebound = parties.restitution(&meeting) * meeting.closing.max(0.0);
            let rests = parties.rest(&meeting, rebound, None);
            let is_gentle =
                meeting.closing < GENTLE * sleeper.radius * (parties.ball.inverse_mass / sleeper.inverse_mass).min(1.0);
            let is_wedged = u32::from(sleeper.island_size) > SMALL_ISLAND;
            if rests || !is_gentle || !is_wedged || parties.ball.hits >= JAMMED_HITS {
                self.wake(pair.b, time);
                woke = true;
            }
        }
        if woke {
            let slots: Vec<_> = events.iter().flat_map(|event| event.pair().slots()).collect();
            slots.iter().for_each(|&slot| self.setting.fall.advance(&mut self.bodies[slot as usize], time));
            let awake: Vec<_> = slots.into_iter().filter(|&slot| !self.bodies[slot as usize].is_asleep()).collect();
            self.mark_stale(awake, Cause::Kick);
        }
        woke
    }

    /// Brings a pair to the time of its impact, counts that, and decides whether it bounces.
    #[inline(always)]
    fn judge(&mut self, pair: Pair, time: f64) -> Hit {
        let both_move = !is_surface(pair.b) && !self.bodies[pair.b as usize].is_asleep();
        self.impacts.taken += 1;
        self.arrive(pair.a, pair.b, time);
        if both_move {
            self.arrive(pair.b, pair.a, time);
        }
        let parties = self.setting.parties(self.bodies, pair);
        let meeting = parties.meet_now();
        let restitution = if parties.swaps() { 1.0 } else { parties.restitution(&meeting) };
        let may_rest = both_move || is_surface(pair.b);
        let rests = may_rest && parties.rest(&meeting, restitution * greater(meeting.closing, 0.0), None);
        let restitution = if rests { 0.0 } else { restitution };
        Hit { pair, time, meeting, struck: parties.struck(&meeting), both_move, rests, restitution }
    }

    /// Brings a ball to its impact with `other`, and counts that.
    #[inline(always)]
    fn arrive(&mut self, slot: u32, other: u32, time: f64) {
        let body = &mut self.bodies[slot as usize];
        body.hits = body.hits.saturating_add(1);
        if body.hits > JAMMED_HITS {
            std::hint::cold_path();
            // Between a wall and a surface that closes on it, an elastic ball would gain speed without end.
            let sweep = if is_surface(other) { self.setting.surfaces.get(other).sweep() } else { None };
            let is_crushed =
                sweep.is_some_and(|sweep| body.velocity.length() > CRUSHED_SPEED * sweep.top_speed(body.position, 0.0));
            body.jammed |= body.time == time || self.impacts.taken >= self.impacts.allowance || is_crushed;
        }
        self.setting.fall.advance_awake(body, time);
    }

    /// Logs an impact that has had its impulse, and gives it a contact if it rests.
    #[inline(always)]
    fn conclude(&mut self, hit: Hit, impulse: f64, parting: f64, work: f64) {
        let Hit { pair, time, meeting, .. } = hit;
        let is_logged = self.impacts.logged.contains(&pair.a);
        self.impacts.work += if is_logged { work } else { 0.0 };
        if is_logged && meeting.closing > STILL_SPEED {
            if matches!(hit.struck, Struck::Surface(kind, _) if kind.is_room()) {
                self.impacts.wall_impulse += impulse;
            }
            let ball = &self.bodies[pair.a as usize];
            self.impacts.log.push(Impact {
                time: self.impacts.start + time,
                ball: ball.entity,
                other: hit.struck,
                point: ball.position + meeting.normal * ball.radius,
                normal: meeting.normal,
                speed_before: meeting.closing,
                speed_after: parting,
                impulse,
            });
        }
        if hit.rests {
            self.bring_to_rest(pair, time);
        }
    }

    /// Gives a pair a resting contact.
    #[inline(never)]
    fn bring_to_rest(&mut self, pair: Pair, time: f64) {
        let parties = self.setting.parties(self.bodies, pair);
        let tier = parties.tier();
        self.contacts.add_or_restore(NewContact { pair, tier, forces: Default::default() }, parties, time);
        // The smaller island becomes part of the larger.
        let island_size = parties.ball.island_size.max(parties.partner().island_size);
        let joins_heap = parties.ball.state == State::InHeap || parties.partner().state == State::InHeap;
        for slot in pair.slots() {
            let body = &mut self.bodies[slot as usize];
            body.island_size = island_size;
            body.tier = tier;
            if joins_heap {
                body.state = State::InHeap;
            }
        }
        self.impacts.unsettled.push(pair.a);
    }
}
