//! An island that has long been calm sleeps whole: it stands still and costs next to nothing. It wakes
//! whole, with the forces that it had, when it is hit or anything that it may rest on is changed.

use super::NewContact;
use super::cache::Forces;
use super::island::Island;
use crate::physics::broad_phase::Pair;
use crate::physics::packing::{Bodies, NONE, State};
use crate::physics::solver::Resolver;
use crate::physics::solver::impacts::Cause;
use crate::physics::surfaces::{Surfaces, is_surface};
use crate::physics::{SolverMemory, StepReport};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Numbers from here on are kept for other uses.
const MOST_NUMBERS: u32 = 1 << 30;

/// The sleeping islands. Each sleeper has a number, and those of an island run in a row.
#[derive(Clone, Default)]
pub struct Sleepers {
    /// By the number of their first balls. They are shared with the copies that rewinding keeps.
    islands: BTreeMap<u32, Arc<SleepingIsland>>,
    count: usize,
    /// Their force on the room, N.
    wall_force: f64,
    /// Each sleeper's number and slot, in order, once a step has needed them.
    slots: Vec<(u32, u32)>,
}

#[derive(Default)]
struct SleepingIsland {
    island: Island,
    /// Balls are counted from the island's first.
    contacts: Vec<(Pair, Forces)>,
    wall_force: f64,
}

impl Sleepers {
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    pub(super) fn wall_force(&self) -> f64 {
        self.wall_force
    }

    /// The number of the first ball of a sleeper's island, and that island.
    fn island_of(&self, number: u32) -> Option<(u32, &SleepingIsland)> {
        let (&first, sleeping) = self.islands.range(..=number).next_back()?;
        (number - first < sleeping.island.balls).then_some((first, sleeping))
    }

    pub(super) fn forget_slots(&mut self) {
        self.slots.clear();
    }

    pub(super) fn heap_size(&self) -> usize {
        let of = |sleeping: &Arc<SleepingIsland>| size_of::<SleepingIsland>() + size_of_val(&sleeping.contacts[..]);
        self.islands.values().map(of).sum::<usize>() + size_of_val(&self.slots[..])
    }

    fn insert(&mut self, first: u32, sleeping: SleepingIsland) {
        self.count += sleeping.island.balls as usize;
        self.wall_force += sleeping.wall_force;
        self.islands.insert(first, Arc::new(sleeping));
    }

    fn remove(&mut self, first: u32) -> Option<Arc<SleepingIsland>> {
        let sleeping = self.islands.remove(&first)?;
        self.count -= sleeping.island.balls as usize;
        self.wall_force = if self.count == 0 { 0.0 } else { self.wall_force - sleeping.wall_force };
        Some(sleeping)
    }
}

pub fn put_calm_islands_to_sleep(
    mut bodies: ResMut<Bodies>,
    mut memory: ResMut<SolverMemory>,
    surfaces: Res<Surfaces>,
    mut report: ResMut<StepReport>,
) {
    let SolverMemory { islands, contacts, .. } = &mut *memory;
    let last = islands.sleepers.islands.last_key_value();
    let mut next_number = last.map_or(0, |(first, sleeping)| first + sleeping.island.balls);
    if islands.all.iter().any(|island| island.is_ready_to_sleep()) && next_number < MOST_NUMBERS {
        // For each island that falls asleep: the number of its first ball, and its record.
        let begin = |island: &Island| {
            let first = next_number;
            next_number += if island.is_ready_to_sleep() { island.balls } else { 0 };
            island.is_ready_to_sleep().then(|| (first, SleepingIsland { island: island.without_balls(), ..default() }))
        };
        let mut records: Vec<_> = islands.all.iter().map(begin).collect();

        for (body, support) in bodies.all.iter_mut().zip(&islands.supports) {
            if let Some(Some((first, sleeping))) = records.get_mut(support.island as usize) {
                body.previous = *first + sleeping.island.balls;
                body.state = State::Asleep;
                body.velocity = DVec2::ZERO;
                body.rim_speed = 0.0;
                body.hits = 0;
                sleeping.island.balls += 1;
            }
        }
        for contact in contacts.lists.iter().flat_map(|list| list.live()) {
            let Pair { a, b } = contact.pair;
            if let Some((first, sleeping)) = &mut records[islands.supports[a as usize].island as usize] {
                let counted = |key: u32| if is_surface(key) { key } else { bodies.all[key as usize].previous - *first };
                sleeping.contacts.push((Pair { a: counted(a), b: counted(b) }, contact.forces));
                if is_surface(b) && surfaces.get(b).is_wall() {
                    sleeping.wall_force += f64::from(contact.forces.normal);
                }
            }
        }
        records.into_iter().flatten().for_each(|(first, sleeping)| islands.sleepers.insert(first, sleeping));
    }
    report.asleep = islands.sleepers.count();
}

impl Resolver<'_> {
    /// Wakes every sleeper at the start of the step.
    pub(in crate::physics::solver) fn wake_all(&mut self) {
        for slot in 0..self.bodies.len() as u32 {
            self.wake(slot, 0.0);
        }
        // What is left has lost all its balls.
        self.islands.sleepers = Sleepers::default();
    }

    /// Wakes the island of the ball in `slot` at the time `now`, if it is asleep.
    pub(in crate::physics::solver) fn wake(&mut self, slot: u32, now: f64) {
        let body = &self.bodies[slot as usize];
        if !body.is_asleep() {
            return;
        }
        let first = self.islands.sleepers.island_of(body.previous).map(|(first, _)| first);
        let Some((first, sleeping)) = first.and_then(|first| Some((first, self.islands.sleepers.remove(first)?)))
        else {
            // An app has copied a sleeper, or replaced the solver's memory.
            return self.start_falling(slot, NONE, State::Free, now);
        };
        let slots = self.slots_of_sleepers(first, sleeping.island.balls as usize);
        let known_by = self.islands.adopt(sleeping.island);
        for &slot in slots.iter().filter(|&&slot| slot != NONE) {
            self.start_falling(slot, known_by, sleeping.island.state_of_all().unwrap_or(State::Supported), now);
        }

        let tier = sleeping.island.tier;
        for &(Pair { a, b }, forces) in &sleeping.contacts {
            let pair = Pair { a: slots[a as usize], b: if is_surface(b) { b } else { slots[b as usize] } };
            if pair.a == NONE || pair.b == NONE || is_surface(b) && !self.setting.surfaces.has(b) {
                continue;
            }
            let parties = self.setting.parties(self.bodies, pair);
            let meeting = parties.meet_now();
            if parties.rest(&meeting, meeting.closing.abs(), Some(forces.normal)) {
                self.contacts.add(NewContact { pair, tier, forces }, parties, now);
            }
        }

        // Had the island been awake, its balls would now be part of the way through a hop.
        let kick = self.contacts.timetable.kick_of(tier);
        let last_kick = if kick > 0 { tier.time_of(kick - 1) } else { 0.0 };
        self.impacts.wall_impulse += sleeping.wall_force * (last_kick + tier.time_of(kick)) / 2.0;
        let fall = self.setting.fall;
        for &slot in slots.iter().filter(|&&slot| kick > 0 && slot != NONE && !self.contacts.tiers_of(slot).is_empty())
        {
            let body = &mut self.bodies[slot as usize];
            body.time = last_kick;
            body.velocity -= fall.gravity * fall.lead(tier.substep());
            fall.advance(body, now);
        }
    }

    fn start_falling(&mut self, slot: u32, previous: u32, state: State, now: f64) {
        let body = &mut self.bodies[slot as usize];
        body.state = state;
        body.previous = previous;
        body.time = now;
        self.impacts.stale.push((slot, Cause::Kick));
    }

    /// The slots of `count` sleepers from the number `first` on, with [`NONE`] for any that are gone.
    fn slots_of_sleepers(&mut self, first: u32, count: usize) -> Vec<u32> {
        let index = &mut self.islands.sleepers.slots;
        if index.is_empty() {
            let asleep = (0..).zip(&*self.bodies).filter(|(_, body)| body.is_asleep());
            index.extend(asleep.map(|(slot, body)| (body.previous, slot)));
            index.sort();
        }
        let mut slots = vec![NONE; count];
        let from_first = &index[index.partition_point(|(number, _)| *number < first)..];
        for (number, slot) in from_first.iter().take_while(|(number, _)| ((number - first) as usize) < count) {
            slots[(number - first) as usize] = *slot;
        }
        slots
    }
}
