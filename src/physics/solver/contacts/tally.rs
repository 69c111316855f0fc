//! Reads a step's contacts when it ends: the forces that they hand on, and what each ball has borne.

use super::Page;
use super::batch::Batch;
use super::cache::Forces;
use crate::physics::STEP;
use crate::physics::lanes::{Bounded, bits, gather, greater, scatter, transpose};
use crate::physics::packing::Body;
use crate::physics::solver::Setting;
use crate::physics::surfaces::is_surface;
use crate::physics::tolerances::{DEEPEST, FINE_OVERLAP, STIFFNESS};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, prelude::*};

/// What a ball's contacts add to the survey of its island. Tallies are kept in the same rows as motions.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tally {
    /// The sum of their normal forces, N.
    pub load: f32,
    /// The most that any of them bears, as force over radius, N/m. It is negative if there is none.
    force_per_radius: f32,
    /// The greatest strain of the contacts whose first ball it is, and the force of that contact, N.
    pub strain: f32,
    pub force: f32,
}

impl Tally {
    pub const NONE: Self = Self { load: 0.0, force_per_radius: -1.0, strain: 0.0, force: 0.0 };

    #[inline]
    pub fn has_contact(&self) -> bool {
        self.force_per_radius >= 0.0
    }

    /// The strain that a ball would have with its true mass, against another like it.
    #[inline]
    pub fn true_strain(&self, body: &Body) -> f32 {
        2.0 * greater(self.force_per_radius, 0.0) * body.true_inverse_mass()
    }
}

impl Page {
    /// Notes each contact's forces, lists the pairs that are too deep, and `join`s the slots of those between balls.
    #[inline(always)]
    pub(super) fn keep_forces(&mut self, mut join: impl FnMut(u32, u32)) {
        for run in self.list.contacts.chunk_by_mut(|a, b| a.tier == b.tier) {
            let group = &self.groups[run[0].tier.index()];
            let rate = run[0].tier.substeps() as f32 * (1.0 / STEP) as f32;
            for contact in run {
                let (batch, i) = group.batch(contact.lane);
                if batch.gap[i] < -DEEPEST as f32 * batch.size[i].abs() {
                    self.too_deep.push(contact.pair);
                }
                contact.forces = Forces {
                    normal: batch.normal_impulse[i] * rate,
                    tangent: batch.tangent_impulse[i] * rate,
                    rolling: group.rolling_impulse(contact.lane) * rate,
                };
                if !contact.released && !is_surface(contact.pair.b) {
                    join(contact.pair.a, contact.pair.b);
                }
            }
        }
    }

    /// Adds what its contacts have borne to the `tallies` of their balls, and lists the balls that have sunk.
    #[inline(always)]
    pub(super) fn tally_loads<S: Simd>(&mut self, simd: S, setting: Setting, tallies: &mut [Tally]) {
        let tallies: &mut [[f32; 4]] = bytemuck::cast_slice_mut(tallies);
        let mut sunk = std::mem::take(&mut self.sunk);
        sunk.clear();
        for tier in self.tiers() {
            for batches in self.groups[tier.index()].batches_by_colour() {
                for batch in batches {
                    let borne = Borne::by(simd, batch, tier.substep() as f32, setting.fall.pull as f32);
                    for (rows, strain) in [(&batch.a, borne.strain), (&batch.b, f32x8::splat(simd, 0.0))] {
                        let [load, force_per_radius, most_strain, force] = transpose(simd, gather(simd, tallies, rows));
                        let added = [
                            load + borne.force,
                            force_per_radius.at_least(borne.force_per_radius),
                            most_strain.at_least(strain),
                            strain.simd_gt(most_strain).select(borne.force, force),
                        ];
                        scatter(tallies, rows, transpose(simd, added));
                    }
                    bits(borne.sunk_lanes).for_each(|i| sunk.push(self.ball_in(batch.a[i])));
                }
            }
        }
        self.sunk = sunk;
    }
}

/// The mean force over a step, N, of contacts that have applied a total `impulse`.
#[inline(always)]
pub fn mean_force(impulse: f32) -> f32 {
    impulse.max(0.0) * (1.0 / STEP) as f32
}

/// What the contacts of a batch have borne over a step. Lanes that are out of use change no tally.
struct Borne<S: Simd> {
    /// The mean normal force, N, and that over the radius.
    force: f32x8<S>,
    force_per_radius: f32x8<S>,
    /// See [`Survey::strain`](super::island::Survey::strain).
    strain: f32x8<S>,
    /// A bit for each that overlaps by [`FINE_OVERLAP`] more than its strain explains.
    sunk_lanes: u32,
}

impl<S: Simd> Borne<S> {
    #[inline(always)]
    fn by(simd: S, batch: &Batch, substep: f32, pull: f32) -> Self {
        let stiffness = (STIFFNESS / substep).powi(2);
        let mass = f32x8::load_array_ref(simd, &batch.mass);
        let curvature = f32x8::splat(simd, 1.0) / f32x8::load_array_ref(simd, &batch.size).abs();
        let overlap = (-f32x8::load_array_ref(simd, &batch.gap)).at_least(0.0) * curvature;
        let force = f32x8::load_array_ref(simd, &batch.total_impulse).at_least(0.0) * (1.0 / STEP) as f32;
        let full_strain = force * curvature / mass;
        // A force that has not squeezed anything is the pair's own weight, or a passing jolt.
        let strain = full_strain.at_most(overlap * stiffness + curvature * pull).at_least(0.0);
        let is_sunk = (overlap - full_strain * (1.0 / stiffness)).simd_gt(FINE_OVERLAP);
        let (in_use, zero) = (mass.simd_gt(0.0), f32x8::splat(simd, 0.0));
        Self {
            force: in_use.select(force, zero),
            force_per_radius: in_use.select(strain * mass, f32x8::splat(simd, Tally::NONE.force_per_radius)),
            strain: in_use.select(strain, zero),
            sunk_lanes: (is_sunk & in_use).to_bitmask() as u32,
        }
    }
}
