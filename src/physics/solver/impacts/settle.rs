//! Brings a small island to rest exactly.
//!
//! When a ball comes to rest on another, the rest of the impact has to pass on through their contacts.
//! Kicks would do that slowly where contacts oppose each other, as in a wedge or under a heavy ball,
//! and the springs would throw the ball back. So a small island takes it as one impact of all its contacts.

use super::simultaneous::{Constraint, Role};
use super::{Cause, Resolver};
use crate::physics::broad_phase::Pair;
use crate::physics::solver::pair::Other;
use crate::physics::surfaces::is_surface;
use crate::physics::tolerances::{SMALL_ISLAND, STILL_SPEED};
use fearless_simd::dispatch;

impl Resolver<'_> {
    /// Settles those islands of the unsettled balls that are small.
    pub(super) fn settle_small_islands(&mut self, now: f64) {
        while let Some(slot) = self.impacts.unsettled.pop() {
            if let Some((slots, pairs)) = self.small_island_of(slot, now) {
                self.impacts.unsettled.retain(|other| !slots.contains(other));
                self.settle(&slots, &pairs, now);
            }
        }
    }

    /// The balls that resting contacts and links join to one, and those contacts, unless there are too many.
    fn small_island_of(&self, first: u32, now: f64) -> Option<(Vec<u32>, Vec<Pair>)> {
        let is_in_large_island = |slot: u32| u32::from(self.bodies[slot as usize].island_size) > SMALL_ISLAND;
        if is_in_large_island(first) {
            return None;
        }
        let mut slots = vec![first];
        let mut pairs = Vec::new();
        let mut near = Vec::new();
        let mut joined = Vec::new();
        let mut visited = 0;
        while let Some(&a) = slots.get(visited) {
            let path = self.grid.path(a);
            dispatch!(self.setting.workers.simd, simd => self.grid.search(simd, [a; 2], &path, now, &mut near));
            self.setting.surfaces.near(self.grid.tube(&path, now), &mut near);
            for b in near.drain(..) {
                if slots[..visited].contains(&b) || self.contacts.find(Pair { a, b }).is_none() {
                    continue;
                }
                pairs.push(Pair { a, b });
                joined.extend((!is_surface(b)).then_some(b));
            }
            for b in joined.drain(..).chain(self.linkages.slots_with(a)) {
                if !slots.contains(&b) {
                    if slots.len() == SMALL_ISLAND as usize || is_in_large_island(b) {
                        return None;
                    }
                    slots.push(b);
                }
            }
            visited += 1;
        }
        Some((slots, pairs))
    }

    fn settle(&mut self, slots: &[u32], pairs: &[Pair], now: f64) {
        let fall = self.setting.fall;
        let mut constraints = Vec::new();
        let mut on_room = Vec::new();
        let mut is_closing = false;
        for &pair in pairs {
            let parties = self.setting.parties(self.bodies, pair);
            let meeting = parties.meet(now);
            // To be on a surface at its next kick, a ball has to hop off it now.
            let hop = self.contacts.next_kick_of(self.contacts.tiers_of(pair.a)) - now;
            let (b, least_parting) = match parties.other {
                Other::Ball(_) => (Some(pair.b), 0.0),
                Other::Surface(_) => (None, parties.pressing(&meeting) * fall.lead(hop)),
            };
            is_closing |= meeting.closing + least_parting > STILL_SPEED;
            let role =
                Role::Contact { friction: parties.grip().friction, velocity: parties.surface_velocity(&meeting) };
            constraints.push(Constraint {
                a: pair.a,
                b,
                normal: meeting.normal,
                restitution: 0.0,
                least_parting,
                role,
            });
            on_room.push(matches!(parties.other, Other::Surface(surface) if surface.is_wall()));
        }
        if !is_closing {
            return;
        }
        for &slot in slots {
            fall.advance(&mut self.bodies[slot as usize], now);
        }
        let results = self.solve_with_links(&mut constraints, now);
        self.impacts.work += results.iter().map(|result| result.work).sum::<f64>();
        for (result, _) in results.iter().zip(on_room).filter(|(_, on_room)| *on_room) {
            self.impacts.wall_impulse += result.impulse;
        }
        self.mark_stale(slots.iter().copied(), Cause::Kick);
    }
}
