//! One kick of the links. Springs give their force, and rods and strings aim their balls such that each
//! has its length at the next kick. The kick that ends a step only stops them stretching. This is
//! RATTLE, which keeps energy without drift.

use super::Linkages;
use super::linkage::{Linkage, Row};
use crate::physics::LinkKind;
use crate::physics::lanes::{greater, lesser};
use crate::physics::packing::Body;
use crate::physics::solver::Setting;
use crate::physics::solver::contacts::Timing;
use crate::physics::tolerances::*;
use bevy::math::DVec2;
use fearless_simd::dispatch;

impl Linkages {
    /// Works out the velocities after a kick. `from_contacts` gives what that has done to a ball so far, with its
    /// links' last tug counted in, unless it has no contact.
    pub fn kick(
        &mut self,
        timing: Timing,
        setting: Setting,
        bodies: &[Body],
        from_contacts: impl Fn(u32) -> Option<DVec2> + Sync,
    ) {
        if self.is_empty() {
            return;
        }
        self.for_each(
            setting.workers,
            |linkage| linkage.tier == timing.tier,
            |linkage| {
                dispatch!(setting.workers.simd, _simd => {
                    for node in &mut linkage.nodes[..linkage.balls] {
                        let flight = setting.fall.at(&bodies[node.slot as usize], timing.now);
                        node.position = flight.position;
                        node.before = match from_contacts(node.slot) {
                            Some(change) => flight.velocity + (change - timing.gain(node.tug).as_dvec2()),
                            None => flight.velocity,
                        };
                        node.velocity = node.before;
                    }
                    linkage.kick(timing, setting);
                });
            },
        );
    }
}

impl Row {
    /// The length to aim at for `hop` seconds from now. A link of quite the wrong length is reeled in or
    /// let out at a steady rate, and gives no jolt.
    #[inline(always)]
    fn next_length(&self, hop: f64) -> f64 {
        let excess = self.distance - self.length;
        if excess < 0.0 && !self.is_rod() {
            return self.length;
        }
        let most_change = REELING * hop * greater(self.distance, self.length);
        self.distance - greater(lesser(MENDING * excess, most_change), -most_change)
    }
}

impl Linkage {
    #[inline(always)]
    fn kick(&mut self, timing: Timing, setting: Setting) {
        self.nodes[self.balls..].iter_mut().for_each(|point| point.velocity = DVec2::ZERO);
        self.kick_springs(timing);
        // Gravity bends all balls' flights alike, so the links see the fixed points move instead.
        let drift = -setting.fall.gravity * timing.lead;
        self.nodes[self.balls..].iter_mut().for_each(|point| point.velocity = drift);
        if self.rigid > 0 {
            self.kick_rods_and_strings(timing, setting.fall.hop(timing.substep));
        }
        self.note_forces(timing);
    }

    /// Notes the tensions and the tugs that a kick has come to. Inlined, it would get slow gather instructions.
    #[inline(never)]
    fn note_forces(&mut self, timing: Timing) {
        let rate = 1.0 / timing.duration();
        self.rows.iter_mut().for_each(|row| row.tension = row.impulse * rate);
        if timing.is_last {
            self.tensions.clear();
            self.tensions.extend(self.rows.iter().map(|row| row.tension));
        }
        for node in &mut self.nodes[..self.balls] {
            let most = DVec2::splat(node.most_tug);
            node.tug = ((node.velocity - node.before) * rate).min(most).max(-most);
        }
    }

    fn kick_springs(&mut self, timing: Timing) {
        let Self { nodes, rows, rigid, .. } = self;
        for row in &mut rows[*rigid..] {
            row.measure(nodes);
            let LinkKind::Spring { stiffness, damping } = row.kind else { continue };
            // Beyond these it would shake itself apart. Only a spring too stiff for the most substeps is.
            let most_damping = 1.0 / (row.crowded_inverse_mass(nodes) * timing.substep);
            let stiffness = stiffness.min(most_damping / timing.substep);
            let damping = damping.min(most_damping);
            let force =
                stiffness * (row.distance - row.length) + damping * row.relative_velocity(nodes).dot(row.direction);
            // The damping is that of the true velocity, which lies part of the way through the kick.
            row.impulse = force * timing.duration() / (1.0 + timing.lag * damping * row.inverse_mass);
        }
        rows[*rigid..].iter().for_each(|row| row.pull(row.impulse, nodes));
    }

    /// Until the next kick, two ends go apart by their relative velocity times `hop` seconds.
    #[inline(always)]
    fn kick_rods_and_strings(&mut self, timing: Timing, hop: f64) {
        let rate = 1.0 / hop;
        let accuracy = rate * if self.is_small() { FINE_LINK_ACCURACY } else { LINK_ACCURACY };
        let tolerance = |row: &Row| accuracy * row.length;
        let frequency = if self.is_small() { FINE_ROD_FREQUENCY } else { ROD_FREQUENCY };
        // Each link is a spring, and this turns its compliance, m/N, into the rate at which an impulse stretches it.
        let yielding = MENDING * rate / timing.duration();
        let of_whole = yielding / (self.mass * frequency * frequency);
        let of_own = if self.is_net() { yielding * hop * hop / NET_STIFFNESS } else { 0.0 };
        let nodes = &mut self.nodes[..];
        for row in &mut self.rows[..self.rigid] {
            row.measure(nodes);
            row.softness = of_whole + of_own * row.inverse_mass;
            // Under any more tension its ends would swing sideways faster than the kicks can follow.
            let most = 2.0 * row.strength * rate;
            row.bounds = [if row.is_rod() { -most } else { 0.0 }, most];
            let last_impulse = row.tension * timing.duration();
            row.impulse = if last_impulse.abs() < most { last_impulse } else { 0.0 };
            row.pull(row.impulse, nodes);
        }
        if timing.is_last {
            self.solve(tolerance, |row, velocity| {
                let slack = if row.is_taut() { 0.0 } else { row.length - row.distance };
                let give = row.softness * (row.impulse - row.tension * timing.duration());
                velocity.dot(row.direction) - slack * rate - give
            });
        } else {
            self.solve(tolerance, |row, velocity| {
                let target = row.next_length(hop);
                let next = row.direction * row.distance + velocity * hop;
                let stretch = (next.length_squared() - target * target) / (row.distance + target);
                stretch * rate - row.softness * row.impulse
            });
        }
    }
}
