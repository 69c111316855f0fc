//! One kick of the resting contacts: from the balls' f64 state to f32 and back.
//!
//! Between kicks a ball falls freely, so each kick aims it such that it is still on its supports at the
//! next. Half a kick begins the step and half a kick ends it, which makes the velocities that the
//! components hold the true ones. This is the RATTLE scheme, and it is accurate to second order.

use super::batch::{Kick, Motion, Start, start_of};
use super::group::{Group, Pass};
use super::page::row_of;
use super::tier::{Tier, Tiers};
use super::{Contacts, Page};
use crate::physics::broad_phase::Grid;
use crate::physics::gravity::{FreeFall, sag};
use crate::physics::packing::Body;
use crate::physics::solver::impacts::Cause;
use crate::physics::solver::links::Linkages;
use crate::physics::solver::{Resolver, Setting};
use bevy::math::{DVec2, Vec2};
use fearless_simd::dispatch;

/// Where a kick stands among those of its tier. Times are in seconds.
#[derive(Clone, Copy)]
pub struct Timing {
    pub tier: Tier,
    pub substep: f64,
    pub now: f64,
    /// A flight's chord runs along its velocity `lead` after its start, or `lag` before its end. The last
    /// kick has no flight after it, and the first none before it.
    pub lead: f64,
    pub lag: f64,
    is_first: bool,
    pub is_last: bool,
}

impl Timing {
    fn new(tier: Tier, number: u32, fall: &FreeFall) -> Self {
        let substep = tier.substep();
        let (is_first, is_last) = (number == 0, number == tier.substeps());
        let lead = if is_last { 0.0 } else { fall.lead(substep) };
        let lag = if is_first { 0.0 } else { substep - fall.lead(substep) };
        Self { tier, substep, now: tier.time_of(number), lead, lag, is_first, is_last }
    }

    /// The time that the kick stands for.
    #[inline]
    pub fn duration(&self) -> f64 {
        self.lead + self.lag
    }

    /// The velocity that an acceleration gives in that time, as the contacts hold it.
    #[inline]
    pub fn gain(&self, acceleration: DVec2) -> Vec2 {
        (acceleration * self.duration()).as_vec2()
    }
}

/// One strip's part in a kick.
struct StripJob<'a> {
    first: u32,
    /// Without any, its balls are not read for the kick, and get only what their links give them.
    has_contacts: bool,
    group: &'a mut Group,
    tiers: &'a [Tiers],
    bodies: &'a mut [Body],
    motions: &'a mut [Motion],
    starts: &'a mut [Start],
    stale: &'a mut Vec<(u32, Cause)>,
}

const ALL_STRIPS: u32 = u32::MAX;

#[inline(always)]
fn has_bit(bits: u32, place: usize) -> bool {
    bits >> place & 1 != 0
}

#[inline(always)]
fn add_motion(body: &mut Body, [x, y, rim, _]: Motion) {
    body.velocity += Vec2::new(x, y).as_dvec2();
    body.rim_speed += f64::from(rim);
}

impl StripJob<'_> {
    /// Brings the balls to the time of the kick, and copies them for the contacts to work on.
    #[inline(always)]
    fn read_balls(&mut self, fall: FreeFall, now: f64) {
        // Slices of one length need one bounds check between them.
        let bodies = &mut *self.bodies;
        let starts = &mut self.starts[1..][..bodies.len()];
        let motions = &mut self.motions[1..][..bodies.len()];
        for index in self.group.balls.iter().map(|&index| index as usize) {
            let body = &mut bodies[index];
            fall.advance_awake(body, now);
            // A copy need not be read again after each store.
            let body = *body;
            starts[index] = start_of(&body);
            motions[index] = [0.0, 0.0, 0.0, body.inverse_mass as f32];
        }
    }

    fn run(&mut self, passes: &[Pass], kick: &Kick) {
        self.group.run(passes, self.motions, self.starts, kick);
    }

    /// Gives what does not move a velocity.
    fn move_fixed_things(&mut self, velocity: DVec2) {
        self.motions[0] = [velocity.x as f32, velocity.y as f32, 0.0, 0.0];
    }

    /// Counts in what acts on the balls besides gravity and contacts: the last tug of their links, and
    /// the lift that leaves [lent inertia](super::mass_scaling) without weight.
    fn add_other_forces(&mut self, timing: Timing, fall: FreeFall, linkages: &Linkages) {
        let mut add = |index: u32, acceleration: DVec2| {
            let gain = timing.gain(acceleration);
            self.motions[index as usize + 1][0] += gain.x;
            self.motions[index as usize + 1][1] += gain.y;
        };
        for &index in self.group.balls.iter().take_while(|_| !linkages.is_empty()) {
            linkages.node_in(timing.tier, self.first + index).into_iter().for_each(|node| add(index, node.tug));
        }
        for &index in &self.group.scaled {
            add(index, fall.gravity * f64::from(1.0 / self.bodies[index as usize].mass_scale - 1.0));
        }
    }

    /// Gives the balls what their contacts and links have made of them.
    #[inline(always)]
    fn apply(&mut self, timing: Timing, fall: FreeFall, grid: &Grid, next: f64, linkages: &Linkages) {
        if linkages.is_empty() {
            return self.write_balls(
                timing,
                fall,
                grid,
                next,
                #[inline(always)]
                |_, body, motion| add_motion(body, motion),
            );
        }
        let has_contacts = self.has_contacts;
        self.write_balls(
            timing,
            fall,
            grid,
            next,
            #[inline(always)]
            |slot, body, motion| {
                if has_contacts {
                    add_motion(body, motion);
                } else {
                    fall.advance_awake(body, timing.now);
                }
                if let Some(node) = linkages.node_in(timing.tier, slot) {
                    body.velocity = node.velocity;
                }
            },
        );
    }

    /// Has each ball `kicked`, given its slot and what its contacts have made of its motion.
    /// It is stale if it would be off its path at the time `next`.
    #[inline(always)]
    fn write_balls(
        &mut self,
        timing: Timing,
        fall: FreeFall,
        grid: &Grid,
        next: f64,
        kicked: impl Fn(u32, &mut Body, Motion),
    ) {
        let bodies = &mut *self.bodies;
        let motions = &self.motions[1..][..bodies.len()];
        let tiers = &self.tiers[..bodies.len()];
        let is_on_path = grid.is_on_path_at(self.first as usize, bodies.len(), next);
        let hop = fall.hop(timing.substep);
        let drop = fall.gravity * (timing.lead * hop);
        // Drag acts along the flight, so only gravity bends it.
        let sag = sag(fall.pull, timing.substep);
        let first = self.first;
        for &index in &self.group.balls {
            let body = &mut bodies[index as usize];
            kicked(first + index, body, motions[index as usize]);
            // This tier cannot see what a ball's contacts in another make of the kick.
            let is_shared = tiers[index as usize].are_several();
            let landing = body.position + body.velocity * hop + drop;
            if !timing.is_last && (is_shared || !is_on_path(index, landing, body.radius + sag)) {
                self.stale.push((first + index, Cause::Kick));
            }
        }
    }
}

impl Resolver<'_> {
    /// Kicks the tiers that are due next.
    pub(in crate::physics::solver) fn kick(&mut self) {
        let now = self.contacts.next_kick();
        let due = self.contacts.timetable.due();
        for tier in due {
            let timing = Timing::new(tier, self.contacts.timetable.kick_of(tier), &self.setting.fall);
            self.contacts.solve(timing, self.setting, self.bodies, self.linkages);
            self.linkages.kick(timing, self.setting, self.bodies, |slot| self.contacts.change_of(slot));
            self.contacts.timetable.pass(tier);
            self.apply_kick(timing);
        }
        for tier in due {
            if self.contacts.timetable.kick_of(tier) <= tier.substeps() {
                self.predict_watched(tier, now);
            }
        }
    }

    /// Gives the balls what the contacts and links did, and lists those that this takes off their paths.
    fn apply_kick(&mut self, timing: Timing) {
        let Timing { tier, is_last, .. } = timing;
        let (setting, grid, linkages) = (self.setting, &*self.grid, &*self.linkages);
        let next = tier.time_of(self.contacts.timetable.kick_of(tier));
        self.contacts.for_each_strip(tier, ALL_STRIPS, setting, self.bodies, |mut job| {
            dispatch!(setting.workers.simd, _simd => job.apply(timing, setting.fall, grid, next, linkages));
            if !is_last {
                job.group.find_troubled(job.bodies, setting, next, |index, cause| {
                    job.stale.push((job.first + index, cause))
                });
            }
        });
        self.contacts.pages.iter_mut().for_each(|page| self.impacts.stale.append(&mut page.stale));
    }
}

impl Contacts {
    /// What the present kick has done to a ball's velocity so far, unless its strip has no contacts.
    #[inline(always)]
    fn change_of(&self, slot: u32) -> Option<DVec2> {
        has_bit(self.strips_with_contacts, self.strips.of(slot)).then(|| {
            let [x, y, ..] = self.motions[row_of(self.strips, slot) as usize];
            DVec2::new(x.into(), y.into())
        })
    }

    /// Finds the change in each ball's motion at a tier's next kick.
    fn solve(&mut self, timing: Timing, setting: Setting, bodies: &mut [Body], linkages: &Linkages) {
        let rows = bodies.len() + self.strips.count;
        self.motions.resize(rows, Motion::default());
        self.starts.resize(rows, Start::default());

        let fall = setting.fall;
        let Timing { tier, substep, lead, lag, is_first, is_last, .. } = timing;
        let kick = Kick {
            rate: (1.0 / substep) as f32,
            share: (timing.duration() / substep) as f32,
            fall_speed: (fall.pull * substep) as f32,
            friction: setting.physics.friction as f32,
            rolling_resistance: setting.physics.rolling_resistance as f32,
            simd: setting.workers.simd,
        };

        let has_contacts = |page: &Page| page.groups[tier.index()].has_contacts();
        let has_seams = has_contacts(&self.pages[self.strips.count]);
        let bit = |(strip, page)| u32::from(has_seams || has_contacts(page)) << strip;
        self.strips_with_contacts = self.pages.iter().enumerate().map(bit).sum();

        // Gravity bends all balls' flights alike, so the solver sees the fixed things move instead.
        let look_back: &[Pass] = if is_first || is_last { &[Pass::Measure] } else { &[Pass::Measure, Pass::Relax] };
        self.for_each_strip(tier, self.strips_with_contacts, setting, bodies, |mut job| {
            job.move_fixed_things(fall.gravity * lag);
            dispatch!(kick.simd, _simd => job.read_balls(fall, timing.now));
            dispatch!(kick.simd, _simd => job.group.measure_surfaces(job.bodies, setting, timing));
            job.run(look_back, &kick);
        });
        self.run_seams(tier, look_back, &kick);

        let solve = if is_first {
            Pass::SolveFirst
        } else if is_last {
            Pass::SolveLast
        } else {
            Pass::Solve
        };
        self.run_seams(tier, &[Pass::WarmStart], &kick);
        self.for_each_strip(tier, self.strips_with_contacts, setting, bodies, |mut job| {
            job.move_fixed_things(-fall.gravity * lead);
            job.add_other_forces(timing, fall, linkages);
            job.group.aim_surfaces(timing, &kick);
            job.run(&[Pass::WarmStart, solve], &kick);
            job.group.count_work(&kick);
        });
        self.run_seams(tier, &[solve], &kick);
    }

    fn run_seams(&mut self, tier: Tier, passes: &[Pass], kick: &Kick) {
        self.pages[self.strips.count].groups[tier.index()].run(passes, &mut self.motions, &self.starts, kick);
    }

    /// Does `work` on each strip that has a bit in `wanted`, and balls in a tier.
    fn for_each_strip(
        &mut self,
        tier: Tier,
        wanted: u32,
        setting: Setting,
        bodies: &mut [Body],
        work: impl Fn(StripJob) + Sync,
    ) {
        let (size, with_contacts) = (self.strips.size(), self.strips_with_contacts);
        let pages = self.pages.iter().enumerate().filter(|(strip, _)| has_bit(wanted, *strip));
        let balls = pages.map(|(_, page)| page.groups[tier.index()].balls.len()).sum();
        // Zipping these would cost a division each, which shows in the many kicks of a small island.
        let mut bodies = bodies.chunks_mut(size);
        let mut motions = self.motions.chunks_mut(size + 1);
        let mut starts = self.starts.chunks_mut(size + 1);
        let jobs = self.pages.iter_mut().enumerate().map_while(|(strip, page)| {
            Some(StripJob {
                first: (strip * size) as u32,
                has_contacts: has_bit(with_contacts, strip),
                group: &mut page.groups[tier.index()],
                tiers: &page.tiers_by_slot,
                bodies: bodies.next()?,
                motions: motions.next()?,
                starts: starts.next()?,
                stale: &mut page.stale,
            })
        });
        let jobs = jobs.enumerate().filter(|(strip, job)| has_bit(wanted, *strip) && !job.group.balls.is_empty());
        setting.workers.for_each_of(balls, jobs.map(|(_, job)| job), work);
    }
}
