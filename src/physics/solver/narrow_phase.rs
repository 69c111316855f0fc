//! Looks closely at each pair that may meet. It becomes a resting contact, or its impact is scheduled.

use super::contacts::{Contacts, NewContact, Page};
use super::impacts::{Cause, Event, Impacts, StampedPair};
use super::pair::{Other, Parties};
use super::{Setting, SettingParam};
use crate::physics::broad_phase::{Grid, Pair, Pairs, Picked, Tube};
use crate::physics::overlaps::{Overlaps, allowed_overlap};
use crate::physics::packing::{Bodies, Body, State};
use crate::physics::surfaces::is_surface;
use crate::physics::tolerances::{HEAP_GAP, RESTING_GAP, SLOP};
use crate::physics::{STEP, SolverMemory, Stage, StepReport};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use fearless_simd::dispatch;

/// What the collision systems have found, by strip.
#[derive(Resource, Default)]
pub struct Findings(Vec<Found>);

#[derive(Default)]
struct Found {
    /// Pairs that do not rest.
    moving: Vec<Pair>,
    /// Their impacts, if both balls fly free.
    events: Vec<Event>,
    /// Resting contacts with a ball of another strip.
    across_strips: Vec<NewContact>,
    overlapping: Vec<Pair>,
    in_solids: Vec<u32>,
    /// Balls that were supported, and now have no contact.
    unsupported: Vec<u32>,
    /// Sleepers that an obstacle is moving towards.
    to_wake: Vec<u32>,
}

/// What a system needs to collide balls with its kind of thing.
#[derive(SystemParam)]
pub struct NarrowPhase<'w> {
    setting: SettingParam<'w>,
    bodies: Res<'w, Bodies>,
    grid: Res<'w, Grid>,
    memory: Res<'w, SolverMemory>,
    contacts: ResMut<'w, Contacts>,
    findings: ResMut<'w, Findings>,
    report: ResMut<'w, StepReport>,
}

/// The narrow phase of one strip.
pub struct Collider<'a> {
    setting: Setting<'a>,
    bodies: &'a [Body],
    memory: &'a SolverMemory,
    page: &'a mut Page,
    found: &'a mut Found,
}

/// Schedules the impacts between balls, and makes their resting contacts.
pub fn collide_balls(pairs: Res<Pairs>, mut narrow_phase: NarrowPhase) {
    let strips = narrow_phase.bodies.strips();
    narrow_phase.contacts.reset(strips);
    narrow_phase.findings.0.resize_with(strips.count, Found::default);
    narrow_phase.findings.0.iter_mut().for_each(Found::clear);
    narrow_phase.for_each_strip(|collider, strip, _, _| {
        dispatch!(collider.setting.workers.simd, _simd => collider.collide_balls(&pairs[strip]));
    });
    narrow_phase.report.lap(Stage::Sorting);
}

impl NarrowPhase<'_> {
    /// Calls `visit` with the slot and the tube of each ball that is `picked`, and an empty list to use.
    pub fn for_each_ball(&mut self, picked: Picked, visit: impl Fn(&mut Collider, u32, Tube, &mut Vec<u32>) + Sync) {
        self.for_each_strip(|collider, strip, bodies, grid| {
            let mut list = Vec::new();
            for slot in grid.pick(collider.setting.workers.simd, bodies.active_slots(strip), picked) {
                list.clear();
                visit(collider, slot, grid.tube(&grid.path(slot), 0.0), &mut list);
            }
        });
        self.report.lap(Stage::Surfaces);
    }

    /// Wakes each sleeper, parked or not, that is `picked` and whose tube `is_disturbed`. That gets an
    /// empty list to use.
    pub fn wake_sleepers(&mut self, picked: Picked, is_disturbed: impl Fn(Tube, &mut Vec<u32>) -> bool) {
        let Some(found) = self.findings.0.first_mut().filter(|_| self.memory.islands.sleepers.count() > 0) else {
            return;
        };
        let mut list = Vec::new();
        for slot in self.grid.pick(self.setting.workers.simd, 0..self.bodies.all.len() as u32, picked) {
            list.clear();
            let tube = self.grid.tube(&self.grid.path(slot), 0.0);
            if self.bodies.all[slot as usize].is_asleep() && is_disturbed(tube, &mut list) {
                found.to_wake.push(slot);
            }
        }
    }

    fn for_each_strip(&mut self, work: impl Fn(&mut Collider, usize, &Bodies, &Grid) + Sync) {
        let setting = self.setting.get();
        let (bodies, grid, memory) = (&*self.bodies, &*self.grid, &*self.memory);
        let jobs = self.contacts.pages.iter_mut().zip(&mut self.findings.0).enumerate();
        let jobs = jobs.filter(|(strip, _)| !bodies.active_slots(*strip).is_empty());
        setting.workers.for_each(jobs, |(strip, (page, found))| {
            let mut collider = Collider { setting, bodies: &bodies.all, memory, page, found };
            work(&mut collider, strip, bodies, grid);
        });
    }
}

impl Collider<'_> {
    pub fn ball(&self, slot: u32) -> &Body {
        &self.bodies[slot as usize]
    }

    /// Has a ball that is within a solid put outside it when the step ends.
    pub fn note_in_solid(&mut self, slot: u32) {
        self.found.in_solids.push(slot);
    }

    /// Makes a pair a resting contact, or schedules its impact if it will have one.
    pub fn collide(&mut self, pair: Pair) {
        let setting = self.setting;
        self.collide_parties(pair, setting.parties(self.bodies, pair));
    }

    /// The same for many pairs of balls.
    #[inline(always)]
    fn collide_balls(&mut self, pairs: &[Pair]) {
        // A local copy stays in registers.
        let mut local = Collider { page: self.page, found: self.found, ..*self };
        let Collider { setting, bodies, .. } = local;
        // None is with a surface. Saying so leaves out all code for those.
        for &pair in pairs.iter().filter(|pair| !is_surface(pair.b)) {
            local.collide_parties(pair, setting.parties(bodies, pair));
        }
    }

    #[inline(always)]
    fn collide_parties(&mut self, pair: Pair, parties: Parties) {
        if parties.ball.is_asleep() || parties.pass_through() {
            return;
        }
        // Most pairs in a gas are too far apart to rest.
        let widest = if parties.ball.state == State::InHeap { HEAP_GAP } else { RESTING_GAP };
        if parties.are_within(widest * parties.size()) {
            let meeting = parties.meet_now();
            if meeting.gap < -(allowed_overlap(parties.ball, parties.partner()) + SLOP) * parties.size() {
                self.found.overlapping.push(pair);
            }
            if !parties.partner().is_asleep() {
                let forces = self.memory.contacts.recall(previous_pair(pair, parties));
                if parties.rest(&meeting, meeting.closing.abs(), forces.map(|forces| forces.normal)) {
                    let contact = NewContact { pair, tier: parties.tier(), forces: forces.unwrap_or_default() };
                    if self.page.holds(pair) {
                        self.page.note(contact);
                    } else {
                        self.found.across_strips.push(contact);
                    }
                    return;
                }
            }
        }
        self.found.moving.push(pair);
        // A supported ball is about to be kicked, so its flight is not known yet.
        if !parties.ball.is_supported() && !parties.partner().is_supported() {
            let event = |time| Event::new(time, StampedPair::new(pair, self.bodies));
            self.found.events.extend(parties.time_of_impact(0.0, STEP).map(event));
        }
    }
}

/// What the last step called a pair.
#[inline(always)]
fn previous_pair(pair: Pair, parties: Parties) -> Pair {
    match parties.other {
        Other::Ball(body) => Pair { a: parties.ball.previous, b: body.previous },
        Other::Surface(_) => Pair { a: parties.ball.previous, b: pair.b },
    }
}

impl Found {
    fn clear(&mut self) {
        self.moving.clear();
        self.events.clear();
    }
}

impl Findings {
    /// Adds the contacts across strips, and passes on all else but the events.
    pub(super) fn hand_over(
        &mut self,
        setting: Setting,
        bodies: &Bodies,
        contacts: &mut Contacts,
        impacts: &mut Impacts,
        overlaps: &mut Overlaps,
        had_contacts: bool,
    ) {
        for found in &mut self.0 {
            for contact in found.across_strips.drain(..) {
                contacts.add(contact, setting.parties(&bodies.all, contact.pair), 0.0);
            }
            found.overlapping.drain(..).for_each(|pair| overlaps.note(pair));
            overlaps.in_solids.append(&mut found.in_solids);
        }
        if contacts.is_empty() && !had_contacts {
            return;
        }

        // Only now is it known which balls will be kicked. Their pairs are predicted after each kick.
        let jobs = self.0.iter_mut().zip(&mut impacts.watched).enumerate();
        setting.workers.for_each(jobs, |(strip, (found, watched))| {
            found.events.retain(|event| contacts.tiers_of_pair(event.pair()).is_empty());
            for &pair in &found.moving {
                for tier in contacts.tiers_of_pair(pair) {
                    watched.by_tier[tier.index()].push(StampedPair::new(pair, &bodies.all));
                }
            }
            let page = &contacts.pages[strip];
            for slot in bodies.active_slots(strip) {
                if page.tiers_of(slot).is_empty() && bodies.all[slot as usize].is_supported() {
                    found.unsupported.push(slot);
                }
            }
        });
        for found in &mut self.0 {
            impacts.stale.extend(found.unsupported.drain(..).map(|slot| (slot, Cause::Kick)));
        }
    }

    pub(super) fn take_sleepers_to_wake(&mut self) -> impl Iterator<Item = u32> {
        self.0.iter_mut().flat_map(|found| found.to_wake.drain(..))
    }

    /// The scheduled impacts.
    pub(super) fn events(&self) -> impl Iterator<Item = Event> {
        self.events_in(0..self.0.len())
    }

    /// Those that are listed with some of the strips.
    pub(super) fn events_in(&self, strips: std::ops::Range<usize>) -> impl Iterator<Item = Event> {
        self.0.iter().take(strips.end).skip(strips.start).flat_map(|found| found.events.iter().copied())
    }
}
