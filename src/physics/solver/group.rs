//! The resting contacts of one page of the book, coloured so that eight can be solved at once.

use super::batch::{Batch, Edges, LANES, Laws, Motion, Start, place};
use super::book::{Carried, Lane, Page};
use super::meeting::Other;
use crate::physics::body::{Body, Strips};
use crate::physics::broad_phase::Pair;
use crate::physics::tolerances::{DEAD_ZONE, STIFFNESS};
use bevy::math::DVec2;
use fearless_simd::{Level, Simd, dispatch};

/// Colours of each kind. A ball with more contacts than this, such as a boulder, gets a batch for
/// each further one.
const COLOURS: u32 = 15;
/// Marks a ball that has any resting contact, in a mask of colours.
pub const MEMBER: u32 = 1 << 31;

/// Contacts of which no two share a ball.
#[derive(Default)]
struct Colour {
    batches: Vec<Batch>,
    /// One for each batch, if the other parties are fixed.
    edges: Vec<Edges>,
    count: usize,
}

#[derive(Default)]
pub struct Group {
    /// Colours between balls, then colours against fixed parties, which thus have the last word.
    colours: Vec<Colour>,
    /// For each slot from `base` on, a bit for each colour that it is in.
    pub used: Vec<u32>,
    base: u32,
    strips: Strips,
    spans_strips: bool,
}

/// The passes of a substep, in order.
#[derive(Clone, Copy)]
pub enum Pass {
    Relax,
    WarmStart,
    Solve,
}

/// A pair about to become a resting contact.
pub struct Joining<'a> {
    pub pair: Pair,
    pub ball: &'a Body,
    pub other: Other<'a>,
    /// The distance between their rims, m.
    pub gap: f64,
    pub carried: Carried,
    /// The index in the page of a contact that the pair has had earlier in this step.
    pub again: Option<usize>,
}

/// Where a slot's motion is kept: each strip's run starts with a row for whatever does not move.
#[inline]
pub fn row_of(strips: Strips, slot: u32) -> u32 {
    slot + strips.of(slot) as u32 + 1
}

impl Group {
    /// Empties the group and makes it that of page `page`.
    pub fn reset(&mut self, strips: Strips, page: usize) {
        self.spans_strips = page == strips.count;
        self.base = if self.spans_strips { 0 } else { strips.start(page) };
        self.strips = strips;
        self.used.clear();
        self.colours.resize_with(2 * (COLOURS as usize + 1), Colour::default);
        for colour in &mut self.colours {
            colour.batches.clear();
            colour.edges.clear();
            colour.count = 0;
        }
    }

    #[inline]
    pub fn mask(&mut self, slot: u32) -> &mut u32 {
        let index = (slot - self.base) as usize;
        if index >= self.used.len() {
            self.used.resize(index + 1024, 0);
        }
        &mut self.used[index]
    }

    #[inline]
    pub fn is_member(&self, slot: u32) -> bool {
        self.used.get((slot - self.base) as usize).is_some_and(|mask| *mask != 0)
    }

    #[inline]
    fn row(&self, slot: u32) -> u32 {
        if self.spans_strips { row_of(self.strips, slot) } else { slot - self.base + 1 }
    }

    /// Finds a free lane in the first colour that neither ball is in.
    #[inline]
    fn claim(&mut self, a: u32, b: Option<u32>) -> Lane {
        let first = if b.is_some() { 0 } else { COLOURS + 1 };
        let taken = *self.mask(a) | b.map_or(0, |b| *self.mask(b));
        let free = (taken >> first).trailing_ones().min(COLOURS);
        for slot in std::iter::once(a).chain(b) {
            *self.mask(slot) |= MEMBER | 1 << (first + free);
        }
        let colour = &mut self.colours[(first + free) as usize];
        let index = colour.count;
        colour.count += if free < COLOURS { 1 } else { LANES };
        if index.is_multiple_of(LANES) {
            colour.batches.push(Batch::default());
            if b.is_none() {
                colour.edges.push(Edges::default());
            }
        }
        Lane { colour: (first + free) as u8, fixed: b.is_none(), released: false, index: index as u32 }
    }

    /// Enters a contact here and in `page`. A substep is `substep` seconds long.
    #[inline]
    pub fn add(&mut self, page: &mut Page, joining: Joining, substep: f64, gravity: DVec2) {
        let Joining { pair, ball, other, gap, carried, again } = joining;
        let moving = matches!(other, Other::Ball(body) if !body.rest.asleep).then_some(pair.b);
        let again = again.filter(|&index| page.contacts[index].lane.fixed == moving.is_none());
        let lane = again
            .map_or_else(|| self.claim(pair.a, moving), |index| Lane { released: false, ..page.contacts[index].lane });
        let rows = (self.row(pair.a), moving.map_or(0, |b| self.row(b)));
        let colour = &mut self.colours[lane.colour as usize];
        let (number, i) = (lane.index as usize / LANES, lane.index as usize % LANES);
        let slack = (-gap - f64::from(carried.squeeze)).max(0.0);
        let mut reach = (ball.radius + other.radius()) * (1.0 - DEAD_ZONE) - slack;
        let batch = &mut colour.batches[number];
        match other {
            Other::Ball(body) => {
                // A sleeper's mass still counts, or the contact would stiffen as it fell asleep.
                batch.mass[i] = 1.0 / (ball.inverse_mass + body.inverse_mass) as f32;
                batch.curvature[1][i] = 1.0 / body.radius as f32;
                if lane.fixed {
                    set(&mut colour.edges[number].anchor, i, place(body.position));
                }
            }
            Other::Surface(surface) => {
                batch.mass[i] = 1.0 / ball.inverse_mass as f32;
                // Pushing from as far out as its own weight sinks a ball rests it exactly on the
                // surface, so it meets no lip where the next segment starts.
                let period = substep / f64::from(STIFFNESS);
                let sink = gravity.dot(other.offset(ball).normalize_or_zero()).max(0.0) * period * period;
                reach += sink.min(0.01 * ball.radius);
                let (edges, foot) = (&mut colour.edges[number], surface.foot(ball.position));
                set(&mut edges.anchor, i, place(surface.point(foot)));
                set(&mut edges.along, i, surface.along.as_vec2().to_array());
                set(&mut edges.span, i, surface.span.map(|end| (end - foot) as f32));
            }
        }
        (batch.a[i], batch.b[i], batch.reach[i]) = (rows.0, rows.1, reach as f32);
        batch.curvature[0][i] = 1.0 / ball.radius as f32;
        batch.normal_impulse[i] = carried.normal * substep as f32;
        batch.tangent_impulse[i] = carried.tangent * substep as f32;
        batch.rolling_impulse[i] = carried.rolling * substep as f32;
        page.enter(again, pair, lane, slack as f32, carried);
    }

    #[inline]
    fn batch(&mut self, lane: Lane) -> (&mut Batch, usize) {
        (&mut self.colours[lane.colour as usize].batches[lane.index as usize / LANES], lane.index as usize % LANES)
    }

    /// The forces of a contact, from its impulses in a substep of 1 / `rate` seconds.
    #[inline]
    pub fn forces(&mut self, lane: Lane, rate: f32) -> Carried {
        let (batch, i) = self.batch(lane);
        let (normal, tangent, rolling) =
            (batch.normal_impulse[i] * rate, batch.tangent_impulse[i] * rate, batch.rolling_impulse[i] * rate);
        Carried { normal, tangent, rolling, squeeze: 0.0 }
    }

    /// The reduced mass of a contact, kg.
    #[inline]
    pub fn mass(&mut self, lane: Lane) -> f32 {
        let (batch, i) = self.batch(lane);
        batch.mass[i]
    }

    pub fn scale_impulses(&mut self, lane: Lane, factor: f32) {
        let (batch, i) = self.batch(lane);
        for impulses in [&mut batch.normal_impulse, &mut batch.tangent_impulse, &mut batch.rolling_impulse] {
            impulses[i] *= factor;
        }
    }

    /// Takes a contact out of use.
    pub fn release(&mut self, lane: Lane) {
        self.scale_impulses(lane, 0.0);
        let (batch, i) = self.batch(lane);
        batch.mass[i] = 0.0;
    }

    pub fn run(&mut self, pass: Pass, motions: &mut [Motion], starts: &[Start], laws: Laws) {
        if !self.used.is_empty() {
            dispatch!(Level::new(), simd => self.run_with(simd, pass, motions, starts, laws));
        }
    }

    #[inline(always)]
    pub fn run_with<S: Simd>(&mut self, simd: S, pass: Pass, motions: &mut [Motion], starts: &[Start], laws: Laws) {
        for Colour { batches, edges, .. } in &mut self.colours {
            match pass {
                Pass::Relax => {
                    // Apart, the two loops keep the square roots off the solver's critical path.
                    for (number, batch) in batches.iter_mut().enumerate() {
                        batch.measure(simd, starts, edges.get(number), laws);
                    }
                    for batch in batches {
                        batch.solve::<S, false>(simd, motions, laws);
                    }
                }
                Pass::WarmStart => {
                    for batch in batches {
                        batch.warm_start(simd, motions, laws);
                    }
                }
                Pass::Solve => {
                    for batch in batches {
                        batch.solve::<S, true>(simd, motions, laws);
                    }
                }
            }
        }
    }
}

fn set<const N: usize>(columns: &mut [[f32; LANES]; N], lane: usize, values: [f32; N]) {
    columns.iter_mut().zip(values).for_each(|(column, value)| column[lane] = value);
}
