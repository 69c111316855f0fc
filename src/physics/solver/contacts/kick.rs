//! One kick of the resting contacts: from the balls' f64 state to f32 and back.
//!
//! Between kicks a ball falls freely, so each kick aims it such that it is still on its supports at the
//! next. Half a kick begins the step and half a kick ends it, which makes the velocities that the
//! components hold the true ones. This is the RATTLE scheme, and it is accurate to second order.

use super::Contacts;
use super::batch::{Kick, Motion, Start, place, signed_radius};
use super::group::{Group, Pass};
use super::tier::{Tier, Tiers};
use crate::physics::packing::Body;
use crate::physics::solver::impacts::Cause;
use crate::physics::solver::{Resolver, Setting};
use bevy::math::DVec2;

/// One strip's part in a kick.
struct StripJob<'a> {
    first: u32,
    group: &'a mut Group,
    tiers: &'a [Tiers],
    bodies: &'a mut [Body],
    motions: &'a mut [Motion],
    starts: &'a mut [Start],
    stale: &'a mut Vec<u32>,
}

impl Resolver<'_> {
    /// Kicks the tiers that are due next.
    pub(in crate::physics::solver) fn kick(&mut self) {
        let now = self.contacts.next_kick();
        let due = self.contacts.timetable.due();
        for tier in due {
            self.contacts.solve(tier, self.setting, self.bodies);
            self.contacts.timetable.pass(tier);
            self.apply_kick(tier, now);
        }
        for tier in due.filter(|&tier| self.contacts.timetable.kick_of(tier) <= tier.substeps()).collect::<Vec<_>>() {
            self.predict_watched(tier, now);
        }
    }

    /// Adds what the contacts did to the balls' velocities, and lists those that this takes off their paths.
    fn apply_kick(&mut self, tier: Tier, now: f64) {
        let fall = self.setting.fall;
        let kick = self.contacts.timetable.kick_of(tier);
        let is_last = kick > tier.substeps();
        let next = tier.time_of(kick);
        let sag = fall.pull * (next - now) * (next - now) / 8.0;
        let grid = &*self.grid;
        let stale = self.contacts.for_each_strip(tier, self.setting, self.bodies, |job| {
            let is_on_path = grid.is_on_path_at(next);
            for &index in &job.group.balls {
                let body = &mut job.bodies[index as usize];
                let [x, y, rim, _] = job.motions[index as usize + 1];
                body.velocity += DVec2::new(x.into(), y.into());
                body.rim_speed += f64::from(rim);
                // This tier cannot see what a ball's contacts in another make of the kick.
                let is_shared = job.tiers[index as usize].are_several();
                let strays = || !is_on_path(job.first + index, fall.at(body, next).position, body.radius + sag);
                if !is_last && (is_shared || strays()) {
                    job.stale.push(job.first + index);
                }
            }
            if !is_last {
                let sinking = job.group.sinking(job.bodies, |ball| fall.at(ball, next).position - ball.position);
                job.stale.extend(sinking.map(|index| job.first + index));
            }
        });
        self.impacts.stale.extend(stale.into_iter().flatten().map(|slot| (slot, Cause::Kick)));
    }
}

impl Contacts {
    /// Finds the change in each ball's motion at a tier's next kick.
    fn solve(&mut self, tier: Tier, setting: Setting, bodies: &mut [Body]) {
        let rows = bodies.len() + self.strips.count;
        self.motions.resize(rows, Motion::default());
        self.starts.resize(rows, Start::default());

        let fall = setting.fall;
        let number = self.timetable.kick_of(tier);
        let now = tier.time_of(number);
        let substep = tier.substep();
        let (is_first, is_last) = (number == 0, number == tier.substeps());
        // A flight's chord runs along its velocity `lead` seconds after its start, or `lag` before its end.
        let lead = if is_last { 0.0 } else { fall.lead(substep) };
        let lag = if is_first { 0.0 } else { substep - fall.lead(substep) };
        let kick = Kick {
            rate: (1.0 / substep) as f32,
            share: ((lead + lag) / substep) as f32,
            fall_speed: (fall.pull * substep) as f32,
            friction: setting.physics.friction as f32,
            rolling_resistance: setting.physics.rolling_resistance as f32,
            simd: setting.workers.simd,
        };

        // Gravity bends all balls' flights alike, so the solver sees the fixed things move instead.
        let look_back: &[Pass] = if is_first || is_last { &[Pass::Measure] } else { &[Pass::Measure, Pass::Relax] };
        self.move_fixed_things(fall.gravity * lag);
        self.for_each_strip(tier, setting, bodies, |job| {
            for &index in &job.group.balls {
                let body = &mut job.bodies[index as usize];
                fall.advance(body, now);
                let velocity =
                    [body.velocity.x as f32, body.velocity.y as f32, body.rim_speed as f32, signed_radius(body)];
                job.starts[index as usize + 1] = Start { place: place(body.position), velocity };
                job.motions[index as usize + 1] = [0.0, 0.0, 0.0, body.inverse_mass as f32];
            }
            job.group.measure_surfaces(job.bodies, setting.surfaces);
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
            job.group.run(&[Pass::WarmStart, solve], job.motions, job.starts, &kick);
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

    /// Does `work` on each strip that has balls in a tier, and returns the slots that it lists as stale.
    fn for_each_strip(
        &mut self,
        tier: Tier,
        setting: Setting,
        bodies: &mut [Body],
        work: impl Fn(StripJob) + Sync,
    ) -> Vec<Vec<u32>> {
        let size = self.strips.size();
        let balls = self.pages.iter().map(|page| page.groups[tier.index()].balls.len()).sum();
        let mut stale = vec![Vec::new(); self.strips.count];
        let rows = self.motions.chunks_mut(size + 1).zip(self.starts.chunks_mut(size + 1));
        let strips = self.pages.iter_mut().zip(bodies.chunks_mut(size)).zip(rows).zip(&mut stale);
        let jobs =
            (0..).step_by(size).zip(strips).map(|(first, (((page, bodies), (motions, starts)), stale))| StripJob {
                first,
                group: &mut page.groups[tier.index()],
                tiers: &page.tiers_by_slot,
                bodies,
                motions,
                starts,
                stale,
            });
        setting.workers.for_each_of(balls, jobs.filter(|job| !job.group.balls.is_empty()), work);
        stale
    }
}
