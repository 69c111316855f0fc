//! The contacts with surfaces. They are few, so each can ask any shape for its nearest point, in f64.

use super::Timing;
use super::batch::{Kick, signed_radius};
use super::group::{Group, Lane};
use crate::physics::STEP;
use crate::physics::packing::Body;
use crate::physics::solver::Setting;
use crate::physics::solver::impacts::Cause;
use crate::physics::surfaces::{Hop, Spot};
use crate::physics::tolerances::{CREEP_TIME, DEEPEST};
use bevy::math::DVec2;

/// A contact with a surface that is curved, moves or is a belt.
pub struct Driven {
    pub lane: Lane,
    /// See [`Surface::pressing`](crate::physics::surfaces::Surface::pressing).
    pressing: f32,
    /// The surface's velocity along the normal and the tangent, m/s, and its spin, rad/s.
    velocity: [f32; 3],
    /// The impulses against each of those that were already counted when the kick began.
    counted: [f32; 3],
}

impl Driven {
    pub fn moves(&self) -> bool {
        self.velocity != [0.0; 3]
    }
}

impl Group {
    /// Finds their normals, gaps and relative speeds.
    #[inline(always)]
    pub fn measure_surfaces(&mut self, bodies: &[Body], setting: Setting, timing: Timing) {
        self.driven.clear();
        for index in 0..self.on_surfaces.len() {
            let (lane, key) = self.on_surfaces[index];
            let (batch, i) = self.batch_mut(lane);
            let ball = &bodies[batch.a[i].index() as usize - 1];
            let surface = setting.surfaces.get(key);
            let spot = Spot { centre: ball.position, time: ball.time };
            let nearest = surface.nearest(spot);
            let offset = nearest.point - ball.position;
            let distance = offset.length();
            let normal = if distance > 0.0 { offset / distance } else { DVec2::ZERO };
            let belt = surface.piece_at(spot).belt;
            let velocity = [nearest.velocity.dot(normal), nearest.velocity.dot(normal.perp()) + belt, nearest.spin];
            batch.normal[0][i] = normal.x as f32;
            batch.normal[1][i] = normal.y as f32;
            batch.gap[i] = (distance - ball.radius - surface.shape.thickness()) as f32;
            batch.parting[i] = (velocity[0] - ball.velocity.dot(normal)) as f32;
            batch.slipping[i] = (velocity[1] - ball.velocity.dot(normal.perp()) - ball.rim_speed) as f32;
            batch.size[i] = signed_radius(ball);
            if batch.mass[i] > 0.0 && (belt != 0.0 || surface.fixed_line().is_none()) {
                let chord = ball.velocity + setting.fall.gravity * timing.lead;
                let pressing = surface.pressing(spot, chord, timing.substep) as f32;
                // It acts on the last hop as gravity did.
                batch.parting[i] += pressing * timing.lag as f32;
                let counted = [batch.total_impulse[i], batch.tangent_impulse[i], self.rolling_impulse(lane)];
                self.driven.push(Driven { lane, pressing, velocity: velocity.map(|part| part as f32), counted });
            }
            if let Some(extras) = self.extras_mut(lane) {
                extras.curvature[0][i] = 1.0 / ball.radius as f32;
                extras.rolling[i] = (velocity[2] - ball.rim_speed / ball.radius) as f32;
            }
        }
    }

    /// Has the driven contacts look ahead to the next kick, once they have amended the last.
    pub fn aim_surfaces(&mut self, timing: Timing, kick: &Kick) {
        for index in 0..self.driven.len() {
            let Driven { lane, pressing, .. } = self.driven[index];
            let (batch, i) = self.batch_mut(lane);
            batch.parting[i] -= pressing * timing.duration() as f32;
            if !timing.is_last {
                // A contact bears this without giving, as it does its ball's weight.
                let beyond_weight = batch.normal_impulse[i] / batch.mass[i] - kick.fall_speed;
                batch.parting[i] -= beyond_weight.min(pressing / kick.rate).max(0.0) / (CREEP_TIME * kick.rate);
            }
            let amended = [batch.tangent_impulse[i], self.rolling_impulse(lane)];
            self.driven[index].counted[1] -= amended[0];
            self.driven[index].counted[2] -= amended[1];
        }
    }

    /// Adds up the work of a kick that has been solved.
    pub fn count_work(&mut self, kick: &Kick) {
        for &Driven { lane, velocity, counted, .. } in &self.driven {
            let (batch, i) = self.batch(lane);
            let impulses = [
                batch.total_impulse[i],
                batch.tangent_impulse[i] * kick.share,
                self.rolling_impulse(lane) * kick.share,
            ];
            // These are the impulses on the surface, and the ball gets their opposites.
            self.work -= (0..3).map(|part| f64::from((impulses[part] - counted[part]) * velocity[part])).sum::<f64>();
        }
    }

    /// Tells of the balls whose surfaces need a closer look before the kick at the time `until`, and why.
    #[inline(always)]
    pub fn find_troubled(&self, bodies: &[Body], setting: Setting, until: f64, mut tell: impl FnMut(u32, Cause)) {
        let fall_speed = setting.fall.pull * STEP;
        for &(lane, key) in &self.on_surfaces {
            let (batch, i) = self.batch(lane);
            if batch.mass[i] == 0.0 {
                continue;
            }
            let index = batch.a[i].index() - 1;
            let ball = &bodies[index as usize];
            let surface = setting.surfaces.get(key);
            let most_travel = (ball.velocity.abs().element_sum() + fall_speed) * (until - ball.time) + surface.travel();
            let may_sink = f64::from(batch.gap[i]) - most_travel < -DEEPEST * ball.radius;
            if surface.stops_within(ball.time, until) {
                tell(index, Cause::Stopping);
            } else if may_sink && surface.is_sunk_into(Hop::of(ball, &setting.fall, until)) {
                tell(index, Cause::Kick);
            }
        }
    }
}
