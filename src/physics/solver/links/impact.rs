//! An impact on a linked ball. Its rods and taut strings pass the impulse on at once, so the ball
//! answers with the inertia of the whole linkage, and only in the ways that it is free to move. A net
//! cannot be solved at once. Its ball answers alone, and the following kicks pass the impulse on.

use super::linkage::Linkage;
use crate::physics::broad_phase::Pair;
use crate::physics::gravity::FreeFall;
use crate::physics::packing::Body;
use crate::physics::solver::impacts::{Cause, Constraint, Role};
use crate::physics::solver::{Grip, Resolver};
use crate::physics::tolerances::{CRUSHING, RIGID_SOFTNESS, TIE_ACCURACY};
use bevy::math::DVec2;

/// What an impact is between.
pub struct Blow {
    /// A ball, and another unless it hits something that it cannot move.
    pub slots: [Option<u32>; 2],
    /// The velocity of that.
    pub surface_velocity: DVec2,
    pub normal: DVec2,
    pub restitution: f64,
    pub grip: Grip,
    pub time: f64,
}

/// What a unit impulse on the second party, and its opposite on the first, would do.
#[derive(Default)]
struct Response {
    /// The speed at which the impulse does work, m/s, and what it adds to that, 1/kg.
    parting: f64,
    inverse_mass: f64,
    /// The square of the largest change in any linked ball's velocity, 1/kg².
    most_change_squared: f64,
}

impl Linkage {
    /// Reads its balls as they are at `time`.
    fn meet(&mut self, bodies: &[Body], fall: &FreeFall, time: f64) {
        for node in &mut self.nodes[..self.balls] {
            let flight = fall.at(&bodies[node.slot as usize], time);
            node.position = flight.position;
            node.before = flight.velocity;
        }
        self.rows.iter_mut().for_each(|row| row.measure(&self.nodes));
    }

    /// Leaves in each node the change of velocity that some impulses on nodes would make.
    fn respond(&mut self, impulses: impl Iterator<Item = (usize, DVec2)>) {
        self.nodes.iter_mut().for_each(|node| node.velocity = DVec2::ZERO);
        let mut fastest = 0.0_f64;
        for (node, impulse) in impulses {
            self.nodes[node].velocity = impulse * self.nodes[node].inverse_mass;
            fastest = fastest.max(self.nodes[node].inverse_mass);
        }
        for row in &mut self.rows[..self.rigid] {
            row.impulse = 0.0;
            row.softness = 0.0;
            row.bounds[0] = if row.is_rod() { f64::NEG_INFINITY } else { 0.0 };
            row.bounds[1] = if row.is_taut() { f64::INFINITY } else { 0.0 };
        }
        let tolerance = fastest * if self.is_small() { TIE_ACCURACY } else { RIGID_SOFTNESS.sqrt() };
        self.solve(|_| tolerance, |row, velocity| velocity.dot(row.direction));
    }
}

impl Resolver<'_> {
    /// Whether a rod or a string would take a part in an impact.
    #[inline(always)]
    pub(in crate::physics::solver) fn is_linked(&self, pair: Pair) -> bool {
        !self.linkages.is_empty() && pair.slots().any(|slot| self.is_held(slot))
    }

    /// Whether a ball has a rod or a string, in a linkage that is solved directly.
    pub(in crate::physics::solver) fn is_held(&self, slot: u32) -> bool {
        self.held_place(slot).is_some()
    }

    fn held_place(&self, slot: u32) -> Option<(usize, usize)> {
        let all = &self.linkages.all;
        self.linkages
            .place_of(slot)
            .filter(|&(linkage, node)| all[linkage].nodes[node].is_held && !all[linkage].is_net())
    }

    /// Carries out an impact, and returns the whole impulse on the second party, N s.
    #[inline(never)]
    pub(in crate::physics::solver) fn bounce_linked(&mut self, blow: &Blow, closing: f64) -> DVec2 {
        let places = blow.slots.map(|slot| self.held_place(slot?));
        let mut linkages: Vec<_> = places.iter().flatten().map(|(linkage, _)| *linkage).collect();
        linkages.dedup();
        for &linkage in &linkages {
            self.linkages.all[linkage].meet(self.bodies, &self.setting.fall, blow.time);
            self.impacts.taken += self.linkages.all[linkage].rows.len() as u64;
        }

        // Between kicks a ball hops along its links. The response leaves that out, and so keeps the energy.
        let response = self.respond(blow, &linkages, blow.normal);
        let is_locked = response.inverse_mass < RIGID_SOFTNESS.sqrt() * self.free_inverse_mass(blow);
        let is_shot_off = response.most_change_squared > (CRUSHING * response.inverse_mass).powi(2);
        // Either its links leave it next to no way to move, or only their giving way makes the two close.
        if is_locked || is_shot_off || closing > -2.0 * response.parting {
            return self.bounce_as_if_free(blow, closing);
        }
        let push = (-(1.0 + blow.restitution) * response.parting).max(closing).max(0.0) / response.inverse_mass;
        self.apply(blow, &linkages, blow.normal, push);
        let mut impulse = blow.normal * push;

        if blow.grip.friction > 0.0 {
            let balls = || blow.slots.iter().flatten().map(|&slot| &self.bodies[slot as usize]);
            let rim_speeds: f64 = balls().map(|ball| ball.rim_speed).sum();
            let turning: f64 = balls().zip(blow.grip.turning).map(|(ball, turning)| ball.inverse_mass * turning).sum();
            let [first, second] = [0, 1].map(|party| self.velocity_of(blow, party));
            let against_slip = -1_f64.copysign((second - first).dot(blow.normal.perp()) - rim_speeds);
            let tangent = blow.normal.perp() * against_slip;
            let response = self.respond(blow, &linkages, tangent);
            let slip = response.parting - against_slip * rim_speeds;
            let drag = (-slip / (response.inverse_mass + turning)).max(0.0).min(blow.grip.friction * push);
            self.apply(blow, &linkages, tangent, drag);
            for (slot, turning) in blow.slots.into_iter().flatten().zip(blow.grip.turning) {
                let ball = &mut self.bodies[slot as usize];
                ball.rim_speed -= turning * against_slip * drag * ball.inverse_mass;
            }
            impulse += tangent * drag;
        }

        for &linkage in &linkages {
            let linkage = &self.linkages.all[linkage];
            for node in linkage.nodes[..linkage.balls].iter().filter(|node| node.is_held) {
                let body = &mut self.bodies[node.slot as usize];
                if self.setting.fall.at(body, blow.time).velocity != node.before {
                    self.setting.fall.advance(body, blow.time);
                    body.velocity = node.before;
                    if !blow.slots.contains(&Some(node.slot)) {
                        self.impacts.stale.push((node.slot, Cause::Impact));
                    }
                }
            }
        }
        impulse
    }

    fn free_inverse_mass(&self, blow: &Blow) -> f64 {
        blow.slots.iter().flatten().map(|&slot| self.bodies[slot as usize].inverse_mass).sum()
    }

    fn bounce_as_if_free(&mut self, blow: &Blow, closing: f64) -> DVec2 {
        let impulse = blow.normal * ((1.0 + blow.restitution) * closing.max(0.0) / self.free_inverse_mass(blow));
        for (slot, sign) in blow.slots.into_iter().flatten().zip([-1.0, 1.0]) {
            let ball = &mut self.bodies[slot as usize];
            ball.velocity += impulse * (sign * ball.inverse_mass);
        }
        impulse
    }

    fn velocity_of(&self, blow: &Blow, party: usize) -> DVec2 {
        blow.slots[party].map_or(blow.surface_velocity, |slot| match self.held_place(slot) {
            Some((linkage, node)) => self.linkages.all[linkage].nodes[node].before,
            None => self.bodies[slot as usize].velocity,
        })
    }

    fn respond(&mut self, blow: &Blow, linkages: &[usize], direction: DVec2) -> Response {
        let impulses = [-direction, direction];
        let places = blow.slots.map(|slot| self.held_place(slot?));
        let mut response = Response::default();
        for party in (0..2).filter(|&party| places[party].is_none()) {
            response.parting += self.velocity_of(blow, party).dot(impulses[party]);
            response.inverse_mass += blow.slots[party].map_or(0.0, |slot| self.bodies[slot as usize].inverse_mass);
        }
        for &number in linkages {
            let linkage = &mut self.linkages.all[number];
            let on_it = |(place, impulse): (Option<(usize, usize)>, DVec2)| {
                place.filter(|(linkage, _)| *linkage == number).map(|(_, node)| (node, impulse))
            };
            linkage.respond(places.into_iter().zip(impulses).filter_map(on_it));
            for node in &linkage.nodes[..linkage.balls] {
                let momentum = node.velocity / node.inverse_mass;
                response.parting += momentum.dot(node.before);
                response.most_change_squared = response.most_change_squared.max(node.velocity.length_squared());
                response.inverse_mass += momentum.dot(node.velocity);
            }
        }
        response
    }

    /// Applies the last response, times `impulse`.
    fn apply(&mut self, blow: &Blow, linkages: &[usize], direction: DVec2, impulse: f64) {
        for (slot, sign) in blow.slots.into_iter().flatten().zip([-1.0, 1.0]) {
            if !self.is_held(slot) {
                let ball = &mut self.bodies[slot as usize];
                ball.velocity += direction * (sign * impulse * ball.inverse_mass);
            }
        }
        for &linkage in linkages {
            self.linkages.all[linkage].nodes.iter_mut().for_each(|node| node.before += node.velocity * impulse);
        }
    }

    /// Adds the rods and taut strings of the balls in `constraints`, for impacts that act together at
    /// `time`. All the balls that they join are brought to that time.
    pub(in crate::physics::solver) fn add_links(&mut self, constraints: &mut Vec<Constraint>, time: f64) {
        let places = constraints.iter().flat_map(Constraint::slots).filter_map(|slot| self.held_place(slot));
        let mut linkages: Vec<_> = places.map(|(linkage, _)| linkage).collect();
        linkages.sort_unstable();
        linkages.dedup();
        let restitution = constraints.iter().map(|constraint| constraint.restitution).fold(1.0, f64::min);
        for linkage in linkages {
            let linkage = &mut self.linkages.all[linkage];
            linkage.slots().for_each(|slot| self.setting.fall.advance(&mut self.bodies[slot as usize], time));
            linkage.meet(self.bodies, &self.setting.fall, time);
            for row in linkage.rows[..linkage.rigid].iter().filter(|row| row.is_taut()) {
                let [from, to] = row.ends.map(|end| &linkage.nodes[end as usize]);
                let b = ((row.ends[1] as usize) < linkage.balls).then_some(to.slot);
                constraints.push(Constraint {
                    a: from.slot,
                    b,
                    // A link pulls where a contact pushes.
                    normal: -row.direction,
                    restitution,
                    least_parting: 0.0,
                    role: if row.is_rod() { Role::Rod } else { Role::String },
                });
            }
        }
    }
}
