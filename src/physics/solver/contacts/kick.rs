//! One kick of the resting contacts: from the balls' f64 state to f32 and back.
//!
//! Between kicks a ball falls freely, so each kick aims it such that it is still on its supports at the
//! next. Half a kick begins the step and half a kick ends it, which makes the velocities that the
//! components hold the true ones. This is the RATTLE scheme, and it is accurate to second order.

use super::Contacts;
use super::batch::{Kick, Motion, Start, place, signed_radius};
use super::group::{Group, Pass};
use super::page::row_of;
use super::tier::{Tier, Tiers};
use crate::physics::broad_phase::Grid;
use crate::physics::gravity::FreeFall;
use crate::physics::packing::Body;
use crate::physics::solver::impacts::Cause;
use crate::physics::solver::links::Linkages;
use crate::physics::solver::{Resolver, Setting};
use bevy::math::{DVec2, Vec2};

/// Where a kick stands among those of its tier. Times are in seconds.
#[derive(Clone, Copy)]
pub struct Timing {
    pub tier: Tier,
    pub substep: f64,
    now: f64,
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
    group: &'a mut Group,
    tiers: &'a [Tiers],
    bodies: &'a mut [Body],
    motions: &'a mut [Motion],
    starts: &'a mut [Start],
    stale: &'a mut Vec<(u32, Cause)>,
}

impl StripJob<'_> {
    /// Brings the balls to the time of the kick, and copies them for the contacts to work on.
    #[inline(never)]
    fn read_balls(&mut self, fall: FreeFall, now: f64) {
        // Slices of one length need one bounds check between them.
        let bodies = &mut *self.bodies;
        let starts = &mut self.starts[1..][..bodies.len()];
        let motions = &mut self.motions[1..][..bodies.len()];
        for index in self.group.balls.iter().map(|&index| index as usize) {
            let body = &mut bodies[index];
            fall.advance(body, now);
            let velocity = [body.velocity.x as f32, body.velocity.y as f32, body.rim_speed as f32, signed_radius(body)];
            starts[index] = Start { place: place(body.position), velocity };
            motions[index] = [0.0, 0.0, 0.0, body.inverse_mass as f32];
        }
    }

    /// Gives each ball the velocity `kicked` returns for its slot, its velocity and its contacts' change of
    /// that. It is stale if it would be off its path at the time `next`.
    #[inline(never)]
    fn write_balls(
        &mut self,
        timing: Timing,
        fall: FreeFall,
        grid: &Grid,
        next: f64,
        kicked: impl Fn(u32, DVec2, DVec2) -> DVec2,
    ) {
        let bodies = &mut *self.bodies;
        let motions = &self.motions[1..][..bodies.len()];
        let tiers = &self.tiers[..bodies.len()];
        let is_on_path = grid.is_on_path_at(next);
        let hop = fall.hop(timing.substep);
        let drop = fall.gravity * (timing.lead * hop);
        // Drag acts along the flight, so only gravity bends it.
        let sag = fall.sag(0.0, timing.substep);
        let first = self.first;
        for &index in &self.group.balls {
            let body = &mut bodies[index as usize];
            let [x, y, rim, _] = motions[index as usize];
            body.velocity = kicked(first + index, body.velocity, Vec2::new(x, y).as_dvec2());
            body.rim_speed += f64::from(rim);
            // This tier cannot see what a ball's contacts in another make of the kick.
            let is_shared = tiers[index as usize].are_several();
            let strays = || !is_on_path(first + index, body.position + body.velocity * hop + drop, body.radius + sag);
            if !timing.is_last && (is_shared || strays()) {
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
            self.linkages.kick(timing, self.setting, self.bodies, |slot| {
                let [x, y, ..] = self.contacts.motions[row_of(self.contacts.strips, slot) as usize];
                DVec2::new(x.into(), y.into())
            });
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
        self.contacts.for_each_strip(tier, setting, self.bodies, |mut job| {
            let by_contacts = |_, velocity, change| velocity + change;
            let by_links =
                |slot, velocity, change| linkages.node_in(tier, slot).map_or(velocity + change, |node| node.velocity);
            match linkages.is_empty() {
                true => job.write_balls(timing, setting.fall, grid, next, by_contacts),
                false => job.write_balls(timing, setting.fall, grid, next, by_links),
            }
            if !is_last {
                let troubled = job.group.troubled(job.bodies, setting, next);
                job.stale.extend(troubled.map(|(index, cause)| (job.first + index, cause)));
            }
        });
        self.contacts.pages.iter_mut().for_each(|page| self.impacts.stale.append(&mut page.stale));
    }
}

impl Contacts {
    /// Finds the change in each ball's motion at a tier's next kick.
    fn solve(&mut self, timing: Timing, setting: Setting, bodies: &mut [Body], linkages: &Linkages) {
        let rows = bodies.len() + self.strips.count;
        self.motions.resize(rows, Motion::default());
        self.starts.resize(rows, Start::default());

        let fall = setting.fall;
        let Timing { tier, substep, now, lead, lag, is_first, is_last } = timing;
        let kick = Kick {
            rate: (1.0 / substep) as f32,
            share: (timing.duration() / substep) as f32,
            fall_speed: (fall.pull * substep) as f32,
            friction: setting.physics.friction as f32,
            rolling_resistance: setting.physics.rolling_resistance as f32,
            simd: setting.workers.simd,
        };

        // Gravity bends all balls' flights alike, so the solver sees the fixed things move instead.
        let look_back: &[Pass] = if is_first || is_last { &[Pass::Measure] } else { &[Pass::Measure, Pass::Relax] };
        self.move_fixed_things(fall.gravity * lag);
        self.for_each_strip(tier, setting, bodies, |mut job| {
            job.read_balls(fall, now);
            job.group.measure_surfaces(job.bodies, setting, timing);
            job.group.run(look_back, job.motions, job.starts, &kick);
        });
        self.run_seams(tier, look_back, &kick);

        let solve = if is_first {
            Pass::SolveFirst
        } else if is_last {
            Pass::SolveLast
        } else {
            Pass::Solve
        };
        self.move_fixed_things(-fall.gravity * lead);
        self.run_seams(tier, &[Pass::WarmStart], &kick);
        self.for_each_strip(tier, setting, bodies, |job| {
            for &index in job.group.balls.iter().take_while(|_| !linkages.is_empty()) {
                if let Some(node) = linkages.node_in(tier, job.first + index) {
                    let gain = timing.gain(node.tug);
                    job.motions[index as usize + 1][0] += gain.x;
                    job.motions[index as usize + 1][1] += gain.y;
                }
            }
            job.group.aim_surfaces(timing, &kick);
            job.group.run(&[Pass::WarmStart, solve], job.motions, job.starts, &kick);
            job.group.count_work(&kick);
        });
        self.run_seams(tier, &[solve], &kick);
    }

    fn move_fixed_things(&mut self, velocity: DVec2) {
        for row in self.motions.iter_mut().step_by(self.strips.size() + 1) {
            *row = [velocity.x as f32, velocity.y as f32, 0.0, 0.0];
        }
    }

    fn run_seams(&mut self, tier: Tier, passes: &[Pass], kick: &Kick) {
        self.pages[self.strips.count].groups[tier.index()].run(passes, &mut self.motions, &self.starts, kick);
    }

    /// Does `work` on each strip that has balls in a tier.
    fn for_each_strip(&mut self, tier: Tier, setting: Setting, bodies: &mut [Body], work: impl Fn(StripJob) + Sync) {
        let size = self.strips.size();
        let balls = self.pages.iter().map(|page| page.groups[tier.index()].balls.len()).sum();
        let rows = self.motions.chunks_mut(size + 1).zip(self.starts.chunks_mut(size + 1));
        let strips = self.pages.iter_mut().zip(bodies.chunks_mut(size)).zip(rows);
        let jobs = (0..).step_by(size).zip(strips).map(|(first, ((page, bodies), (motions, starts)))| StripJob {
            first,
            group: &mut page.groups[tier.index()],
            tiers: &page.tiers_by_slot,
            bodies,
            motions,
            starts,
            stale: &mut page.stale,
        });
        setting.workers.for_each_of(balls, jobs.filter(|job| !job.group.balls.is_empty()), work);
    }
}
