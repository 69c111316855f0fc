//! Reads a step's contacts when it ends: the forces that they hand on, and what each ball has borne.

use super::Page;
use super::batch::Batch;
use super::cache::Forces;
use super::islands::Support;
use crate::physics::STEP;
use crate::physics::lanes::{LANES, greater};
use crate::physics::packing::Body;
use crate::physics::solver::Setting;
use crate::physics::tolerances::{DEEPEST, STIFFNESS};
use bevy::math::Vec2;

/// What a ball's contacts add to the survey of its island.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// The bits of its greatest strain and then of that contact's force, which compare as the strain does.
    strain_and_force: u64,
    /// The most that any of them bears, as force over radius, N/m.
    force_per_radius: f32,
    pub has_contact: bool,
    pub is_on_moving_surface: bool,
    pub support: f32,
    pub unexplained: f32,
}

impl Tally {
    /// Its greatest strain, and the force of the contact that has it, N.
    #[inline]
    pub fn strain_and_force(&self) -> (f32, f32) {
        (f32::from_bits((self.strain_and_force >> 32) as u32), f32::from_bits(self.strain_and_force as u32))
    }

    /// The strain that a ball would have with its true mass, against another like it.
    #[inline]
    pub fn true_strain(&self, body: &Body) -> f32 {
        2.0 * self.force_per_radius * body.true_inverse_mass()
    }
}

/// Lists with an entry for each ball that a page may have.
pub struct Slots<'a> {
    pub supports: &'a mut [Support],
    pub tallies: &'a mut [Tally],
}

/// Makes `most` at least `value`.
#[inline(always)]
pub fn raise(most: &mut f32, value: f32) {
    *most = greater(value, *most);
}

/// Notes each contact's forces in its list and with its balls, and `join`s those. Returns the impulse
/// on the room, N s.
pub fn read_contacts(setting: Setting, page: &mut Page, slots: &mut Slots, mut join: impl FnMut(u32, u32)) -> f64 {
    for contact in &mut page.list.contacts {
        let group = &page.groups[contact.tier.index()];
        let (batch, i) = group.batch(contact.lane);
        if batch.gap[i] < -DEEPEST as f32 * batch.size[i].abs() {
            page.too_deep.push(contact.pair);
        }
        let rate = contact.tier.substeps() as f32 * (1.0 / STEP) as f32;
        contact.forces = Forces {
            normal: batch.normal_impulse[i] * rate,
            tangent: batch.tangent_impulse[i] * rate,
            rolling: group.rolling_impulse(contact.lane) * rate,
        };
    }

    let down = setting.fall.gravity.normalize_or_zero().as_vec2();
    let mut wall_impulse = 0.0;
    for tier in page.tiers() {
        let group = &page.groups[tier.index()];
        for &(lane, _) in group.on_surfaces.iter().filter(|(_, key)| setting.surfaces.get(*key).is_wall()) {
            let (batch, i) = group.batch(lane);
            wall_impulse += f64::from(batch.total_impulse[i]);
        }
        for driven in group.driven.iter().filter(|driven| driven.moves()) {
            let (batch, i) = group.batch(driven.lane);
            slots.tallies[page.ball_in(batch.a[i]) as usize].is_on_moving_surface = true;
        }
        for (batch, on_surfaces) in group.batches() {
            let loads = Loads::of(batch, tier.substep() as f32, setting.fall.pull as f32);
            for i in (0..LANES).filter(|&i| batch.mass[i] > 0.0) {
                let a = page.ball_in(batch.a[i]);
                slots.supports[a as usize].load += loads.force[i];
                let tally = &mut slots.tallies[a as usize];
                let strain_and_force = u64::from(loads.strain[i].to_bits()) << 32 | u64::from(loads.force[i].to_bits());
                tally.strain_and_force = tally.strain_and_force.max(strain_and_force);
                tally.has_contact = true;
                let force_per_radius = loads.strain[i] * batch.mass[i];
                raise(&mut tally.force_per_radius, force_per_radius);
                raise(&mut tally.unexplained, loads.unexplained[i]);
                if on_surfaces {
                    tally.support += loads.force[i] * down.dot(Vec2::new(batch.normal[0][i], batch.normal[1][i]));
                } else {
                    let b = page.ball_in(batch.b[i]);
                    slots.supports[b as usize].load += loads.force[i];
                    slots.tallies[b as usize].has_contact = true;
                    raise(&mut slots.tallies[b as usize].force_per_radius, force_per_radius);
                    join(a, b);
                }
            }
        }
    }
    wall_impulse
}

/// What the contacts of a batch have borne over a step.
#[derive(Default)]
struct Loads {
    /// The mean normal force, N.
    force: [f32; LANES],
    /// See [`Survey::strain`](super::island::Survey::strain).
    strain: [f32; LANES],
    /// The overlap that this does not explain, as a share of the radius.
    unexplained: [f32; LANES],
}

impl Loads {
    #[inline]
    fn of(batch: &Batch, substep: f32, pull: f32) -> Self {
        let stiffness = (STIFFNESS / substep).powi(2);
        let mut loads = Self::default();
        for i in 0..LANES {
            let curvature = 1.0 / batch.size[i].abs();
            let overlap = greater(-batch.gap[i], 0.0) * curvature;
            loads.force[i] = greater(batch.total_impulse[i], 0.0) * (1.0 / STEP) as f32;
            let strain = loads.force[i] * curvature / batch.mass[i];
            // A force that has not squeezed anything is the pair's own weight, or a passing jolt.
            let most = overlap * stiffness + pull * curvature;
            loads.strain[i] = if strain < most { strain } else { most }.abs();
            loads.unexplained[i] = overlap - strain * (1.0 / stiffness);
        }
        loads
    }
}
