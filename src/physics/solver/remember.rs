//! Closes the book of contacts at the end of a step.

use super::Solver;
use super::book::Page;
use super::group::Group;
use super::meeting::Other;
use crate::physics::body::{Bodies, Body};
use crate::physics::broad_phase::Pair;
use crate::physics::surfaces::{Surfaces, is_surface};
use crate::physics::tolerances::*;
use crate::physics::{Physics, STEP, SolverMemory, Stage, StepReport, Workers};

use bevy::prelude::*;

/// What the contacts of one page came to.
#[derive(Default)]
struct Tally {
    /// The deepest squeeze, as a share of the radius.
    deepest: f32,
    wall_force: f64,
    overlaps: Vec<(Pair, f32)>,
}

/// Notes each resting contact's forces and overlap for the next step, and what they say about its
/// balls and about the number of substeps.
pub fn remember_contacts(
    (mut solver, mut bodies, mut memory): (ResMut<Solver>, ResMut<Bodies>, ResMut<SolverMemory>),
    (surfaces, physics, workers): (Res<Surfaces>, Res<Physics>, Res<Workers>),
    mut report: ResMut<StepReport>,
) {
    let (strips, Solver { book, groups, overlaps, .. }) = (bodies.strips(), &mut *solver);
    let Bodies { all, loads, sleepers, .. } = &mut *bodies;
    report.contacts = book.count();
    let mut deepest = Vec::new();
    loads.clear();
    if report.contacts > 0 {
        loads.resize(all.len(), 0.0);
        let rate = (f64::from(memory.substeps.count) / STEP) as f32;
        let closing = Closing {
            surfaces: &surfaces,
            rate,
            give: 1.0 / (STIFFNESS * rate).powi(2),
            least_press: SUPPORT * physics.gravity.length() + STILL_SPEED / STEP,
        };
        let mut tallies: Vec<_> = groups.iter().map(|_| Tally::default()).collect();
        let mut jobs = book.pages.iter_mut().zip(groups).zip(&mut tallies);
        let ((seam_page, seam_group), seam_tally) = jobs.next_back().expect("the book ends with the seams");
        let own = all.chunks_mut(strips.size()).zip(loads.chunks_mut(strips.size())).enumerate();
        workers.for_each(jobs.zip(own), |(((page, group), tally), (strip, (bodies, loads)))| {
            *tally = closing.close(page, group, bodies, loads, strips.start(strip));
        });
        *seam_tally = closing.close(seam_page, seam_group, all, loads, 0);
        for tally in tallies {
            deepest.push(tally.deepest);
            report.wall_impulse += tally.wall_force * STEP;
            overlaps.extend(tally.overlaps);
        }
    }
    let settling = *sleepers > 0 || 100 * report.impacts < report.contacts;
    memory.substeps.update(&mut deepest, all.len(), report.contacts, settling);
    std::mem::swap(&mut memory.contacts, book);
    report.lap(Stage::Sorting);
}

struct Closing<'a> {
    surfaces: &'a Surfaces,
    /// Substeps in a second.
    rate: f32,
    /// The squeeze of a contact for each m/s² that it bears, s².
    give: f32,
    /// The force for each kg of the lighter ball, m/s², under which two balls only touch.
    least_press: f64,
}

impl Closing<'_> {
    /// Closes one page, whose balls are `bodies` from slot `base` on.
    fn close(&self, page: &mut Page, group: &mut Group, bodies: &mut [Body], loads: &mut [f32], base: u32) -> Tally {
        let mut tally = Tally::default();
        for contact in page.contacts.iter_mut().filter(|contact| !contact.lane.released) {
            let (a, b) = (contact.pair.a - base, contact.pair.b.wrapping_sub(base));
            let mut carried = group.forces(contact.lane, self.rate);
            loads[a as usize] += carried.normal;
            let surface = is_surface(contact.pair.b).then(|| self.surfaces.get(contact.pair.b));
            if let Some(surface) = surface {
                tally.wall_force += if surface.kind.is_room() { f64::from(carried.normal) } else { 0.0 };
            } else {
                loads[b as usize] += carried.normal;
                let lighter = bodies[a as usize].inverse_mass.max(bodies[b as usize].inverse_mass);
                let pressed = f64::from(carried.normal) * lighter > self.least_press;
                bodies[a as usize].rest.buried |= pressed;
                bodies[b as usize].rest.buried |= pressed && !contact.lane.fixed;
            }

            let ball = &bodies[a as usize];
            let (other, held) = match surface {
                Some(surface) => (Other::Surface(surface), true),
                None => (Other::Ball(&bodies[b as usize]), !bodies[b as usize].falls),
            };
            let overlap = -other.gap(ball) as f32;
            let scale = other.scale(ball) as f32;
            // In a heap a contact may go slack for a moment; elsewhere nothing explains its overlap.
            if carried.normal > 0.0 || held && !ball.falls {
                carried.squeeze = (overlap - contact.slack).max(0.0);
                // Overlap that is only left over from an earlier load calls for no more substeps.
                let by_force = carried.normal * self.give / group.mass(contact.lane);
                tally.deepest = tally.deepest.max(carried.squeeze.min(by_force) / scale);
            }
            if surface.is_some() {
                carried.squeeze = carried.squeeze.min(DEEPEST as f32 * scale);
            }
            let (unexplained, in_heap) = (overlap - carried.squeeze, surface.is_none() && held && !ball.falls);
            if in_heap && unexplained < BORNE * scale {
                carried.squeeze += unexplained.clamp(0.0, BORNE_PER_STEP * scale);
            } else if unexplained > EASE_FROM as f32 * scale {
                tally.overlaps.push((contact.pair, carried.squeeze));
            }
            contact.carried = carried;
        }
        tally
    }
}
