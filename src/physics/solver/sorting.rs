//! Sorts the step's pairs into resting contacts and possible impacts.

use super::book::{Carried, page_of};
use super::group::{Joining, MEMBER};
use super::meeting::Other;
use super::queue::Event;
use super::{Cause, Step, Watched};
use crate::physics::body::{Body, NONE};
use crate::physics::broad_phase::{Pair, Pairs};
use crate::physics::tolerances::*;
use crate::physics::{Physics, STEP, SolverMemory};

/// What one strip leaves for the main thread.
#[derive(Default)]
struct Findings {
    seams: Vec<(Pair, f64, Carried)>,
    overlaps: Vec<(Pair, f32)>,
    sleepers: Vec<u32>,
    events: Vec<Event>,
    watched: Vec<Watched>,
    unsupported: Vec<u32>,
}

/// What a pair carried in the last step, or when it fell asleep.
#[inline]
pub(super) fn recall(memory: &SolverMemory, pair: Pair, ball: &Body, other: Other) -> Carried {
    let (previous, key, slept) = match other {
        Other::Ball(body) => (body.previous, body.key, body.rest.dozed || body.rest.asleep),
        Other::Surface(_) => (pair.b, pair.b, true),
    };
    if ball.previous == NONE || previous == NONE {
        return Carried::default();
    }
    let dormant = || {
        let found = memory.dormant.get(&(ball.key.min(key), ball.key.max(key)));
        found.map(|carried| carried.turned(key < ball.key))
    };
    let live = memory.contacts.carried(Pair { a: ball.previous, b: previous });
    live.or_else(|| (ball.rest.dozed && slept).then(dormant).flatten()).unwrap_or_default()
}

/// Whether a pair rests at `time`: it is packed in a heap, or it touches with next to no normal speed.
#[inline(always)]
pub(super) fn rests(ball: &Body, other: Other, time: f64, carried: &Carried, physics: &Physics) -> bool {
    other.is_packed_with(ball, physics) || {
        let (touch, speed) = if carried.normal > 0.0 { (LOADED_TOUCH, LOADED_SPEED) } else { (TOUCH, STILL_SPEED) };
        let meeting = other.meet(ball, time, physics.gravity);
        meeting.gap < touch * other.scale(ball) && meeting.closing.abs() < speed
    }
}

/// Whether `ball` wakes `other` by coming near it.
#[inline]
pub(super) fn disturbs(ball: &Body, other: Other) -> bool {
    matches!(other, Other::Ball(body) if body.rest.asleep && ball.faster_than(if body.rest.buried { BRISK } else { CALM_ALONE }))
}

impl Step<'_> {
    /// Enters the resting pairs in the book, leaves the others in `pairs` and predicts their impacts.
    /// Returns those, by strip.
    pub(super) fn sort_pairs(&mut self, pairs: &mut Pairs) -> Vec<Vec<Event>> {
        let solver = &mut *self.solver;
        solver.book.reset(self.strips);
        solver.groups.resize_with(self.strips.count + 1, Default::default);
        solver.groups.iter_mut().enumerate().for_each(|(page, group)| group.reset(self.strips, page));
        solver.watched.clear();
        solver.impacts.clear();
        solver.overlaps.clear();

        let mut findings: Vec<_> = pairs.iter().map(|_| Findings::default()).collect();
        self.enter_resting(pairs, &mut findings);
        for (pair, gap, carried) in findings.iter().flat_map(|found| &found.seams) {
            self.add_contact(*pair, *gap, *carried);
        }
        self.has_members = self.solver.book.count() > 0;
        self.predict_others(pairs, &mut findings);

        let mut events = Vec::new();
        for found in findings {
            events.push(found.events);
            self.solver.watched.push(found.watched);
            self.solver.overlaps.extend(found.overlaps);
            self.solver.unplanned.extend(found.unsupported.into_iter().map(|slot| (slot, Cause::Push)));
            found.sleepers.into_iter().for_each(|slot| self.wake(slot));
        }
        events
    }

    fn enter_resting(&mut self, pairs: &mut Pairs, findings: &mut [Findings]) {
        let Self { solver, bodies, surfaces, physics, memory, strips, substep, .. } = self;
        let (bodies, surfaces, physics, memory, strips, substep) =
            (&**bodies, *surfaces, &*physics, *memory, *strips, *substep);
        let jobs = solver.groups.iter_mut().zip(&mut solver.book.pages).zip(pairs.iter_mut().zip(findings));
        self.workers.for_each(jobs, |((group, page), (pairs, found))| {
            pairs.retain(|&pair| {
                let (ball, other) = (&bodies[pair.a as usize], Other::new(pair.b, bodies, surfaces));
                if disturbs(ball, other) {
                    found.sleepers.push(pair.b);
                    return true;
                }
                let scale = other.scale(ball);
                if !other.is_packed_with(ball, physics) && !other.is_within(ball, LOADED_TOUCH * scale) {
                    return true;
                }
                let (gap, carried) = (other.gap(ball), recall(memory, pair, ball, other));
                if !rests(ball, other, 0.0, &carried, physics) {
                    if gap < -EASE_FROM * scale {
                        found.overlaps.push((pair, 0.0));
                    }
                    return true;
                }
                if page_of(strips, pair) == strips.count {
                    found.seams.push((pair, gap, carried));
                } else {
                    group.add(page, Joining { pair, ball, other, gap, carried, again: None }, substep, physics.gravity);
                }
                false
            });
        });
    }

    fn predict_others(&self, pairs: &Pairs, findings: &mut [Findings]) {
        let had_members = self.memory.contacts.count() > 0 || !self.memory.dormant.is_empty();
        self.workers.for_each(pairs.iter().zip(findings).enumerate(), |(strip, (pairs, found))| {
            for &pair in pairs {
                if self.is_member(pair.a) || self.is_member(pair.b) {
                    found.watched.push(Watched::new(pair, self.bodies));
                } else {
                    found.events.extend(self.predict(pair, STEP));
                }
            }
            if had_members {
                let slots = self.strips.start(strip).max(self.first_active)
                    ..self.strips.start(strip + 1).min(self.bodies.len() as u32);
                let own = slots.map(|slot| (slot, &self.bodies[slot as usize]));
                let let_go = own.filter(|&(slot, body)| !self.is_member(slot) && !body.falls && !body.rest.asleep);
                found.unsupported.extend(let_go.map(|(slot, _)| slot));
            }
        });
    }

    /// Makes a pair a resting contact, from the next round of the contact solver on.
    pub(super) fn add_contact(&mut self, pair: Pair, gap: f64, carried: Carried) {
        let (ball, other) = (&self.bodies[pair.a as usize], Other::new(pair.b, self.bodies, self.surfaces));
        let page = self.solver.book.page_of(pair);
        let joining = Joining { pair, ball, other, gap, carried, again: self.solver.book.pages[page].find(pair) };
        self.solver.groups[page].add(&mut self.solver.book.pages[page], joining, self.substep, self.physics.gravity);
        if page == self.strips.count {
            for slot in [pair.a, pair.b].into_iter().filter(|slot| !self.bodies[*slot as usize].rest.asleep) {
                *self.solver.groups[self.strips.of(slot)].mask(slot) |= MEMBER;
            }
        }
        (self.has_members, self.islands) = (true, None);
    }
}
