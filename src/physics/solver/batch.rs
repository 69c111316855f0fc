//! Soft resting contacts, solved eight at a time.
//!
//! Only exactly rounded operations are used, and no fused multiply-add, so every instruction set
//! gives the same bits.

use crate::physics::tolerances::{DAMPING, STIFFNESS};
use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*};

pub const LANES: usize = 8;

type Lanes = [f32; LANES];

/// The change in a ball's velocity (x, y) and rim speed in this substep, and its inverse mass.
/// Added to the whole velocity, the impulse of a short substep would lose most of its digits.
pub type Motion = [f32; 4];
/// A point in two parts, rounded (x, y) and the rest (x, y), so that differences keep their digits.
pub type Place = [f32; 4];

/// A ball at the start of a substep.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Start {
    pub place: Place,
    /// Its velocity (x, y), its rim speed and nothing.
    pub velocity: [f32; 4],
}

/// Eight contacts with no ball in common. Index 0 stands for whatever does not move.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Batch {
    pub a: [u32; LANES],
    pub b: [u32; LANES],
    /// The reduced mass, kg; zero in a lane that is out of use.
    pub mass: Lanes,
    /// Impulses in the last substep, N s.
    pub normal_impulse: Lanes,
    pub tangent_impulse: Lanes,
    normal: [Lanes; 2],
    gap: Lanes,
    /// How fast the two part and slip, m/s, and roll, rad/s, at the start of the substep.
    parting: Lanes,
    slipping: Lanes,
    rolling: Lanes,
    /// The distance at which the contact starts to push, m.
    pub reach: Lanes,
    /// The angular impulse of rolling resistance in the last substep, N m s.
    pub rolling_impulse: Lanes,
    /// One over each radius, 1/m.
    pub curvature: [Lanes; 2],
}

/// The lines that the balls of a [`Batch`] rest on, where the other party is fixed.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Edges {
    /// A point of the line near the ball, as the columns of a [`Place`].
    pub anchor: [Lanes; 4],
    pub along: [Lanes; 2],
    /// The ends, m from the anchor.
    pub span: [Lanes; 2],
}

/// What all contacts of a substep share.
#[derive(Clone, Copy)]
pub struct Laws {
    /// One over the length of the substep, 1/s.
    pub rate: f32,
    pub friction: f32,
    pub rolling_resistance: f32,
}

// A spring and damper, in the form of an implicit velocity constraint.
const SOFTNESS: f32 = 2.0 * DAMPING + STIFFNESS;
/// The share of an overlap that a substep tries to undo.
const PUSH: f32 = STIFFNESS / SOFTNESS;
/// The share of its impulse that a contact gives up in a substep.
const LEAK: f32 = 1.0 / (1.0 + STIFFNESS * SOFTNESS);

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

/// Transposes two 4 × 4 blocks that lie side by side: first single lanes change places, then pairs.
#[inline(always)]
fn transpose<S: Simd>(simd: S, [r0, r1, r2, r3]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (odd, upper) = (mask32x8::from_bitmask(simd, 0b1010_1010), mask32x8::from_bitmask(simd, 0b1100_1100));
    let (a, b) = (odd.select(r1.slide_within_blocks::<3>(r1), r0), odd.select(r1, r0.slide_within_blocks::<1>(r0)));
    let (c, d) = (odd.select(r3.slide_within_blocks::<3>(r3), r2), odd.select(r3, r2.slide_within_blocks::<1>(r2)));
    let (ac, bd) = (a.slide_within_blocks::<2>(c), b.slide_within_blocks::<2>(d));
    [upper.select(ac, a), upper.select(bd, b), upper.select(c, ac), upper.select(d, bd)]
}

#[inline(always)]
fn gather<S: Simd, T>(simd: S, rows: &[T], at: &[u32; LANES], part: fn(&T) -> &[f32; 4]) -> [f32x8<S>; 4] {
    let mut pairs = [f32x8::splat(simd, 0.0); 4];
    for (lane, pair) in pairs.iter_mut().enumerate() {
        let low = f32x4::load_array_ref(simd, part(&rows[at[lane] as usize]));
        *pair = low.combine(f32x4::load_array_ref(simd, part(&rows[at[lane + 4] as usize])));
    }
    transpose(simd, pairs)
}

#[inline(always)]
fn scatter<S: Simd>(simd: S, rows: &mut [[f32; 4]], at: [u32; LANES], columns: [f32x8<S>; 4]) {
    for (lane, pair) in transpose(simd, columns).into_iter().enumerate() {
        let (low, high) = pair.split();
        low.store_array(&mut rows[at[lane] as usize]);
        high.store_array(&mut rows[at[lane + 4] as usize]);
    }
}

/// The motions of both sides of eight contacts, while they are worked on.
struct Sides<S: Simd> {
    rows: [[u32; LANES]; 2],
    a: [f32x8<S>; 4],
    b: [f32x8<S>; 4],
    normal: [f32x8<S>; 2],
}

impl<S: Simd> Sides<S> {
    #[inline(always)]
    fn new(simd: S, batch: &Batch, motions: &[Motion]) -> Self {
        let normal = [load(simd, &batch.normal[0]), load(simd, &batch.normal[1])];
        Self {
            rows: [batch.a, batch.b],
            a: gather(simd, motions, &batch.a, |row| row),
            b: gather(simd, motions, &batch.b, |row| row),
            normal,
        }
    }

    /// How fast the sides part along the normal, and slip along the tangent.
    #[inline(always)]
    fn parting_and_slip(&self) -> (f32x8<S>, f32x8<S>) {
        let Self { a, b, normal: [nx, ny], .. } = *self;
        let (vx, vy) = (b[0] - a[0], b[1] - a[1]);
        (vx * nx + vy * ny, vy * nx - vx * ny - a[2] - b[2])
    }

    /// How fast `b` turns against `a`.
    #[inline(always)]
    fn rolling(&self, simd: S, batch: &Batch) -> f32x8<S> {
        self.b[2] * load(simd, &batch.curvature[1]) - self.a[2] * load(simd, &batch.curvature[0])
    }

    /// Applies impulses along the normal and the tangent to `b`, and their opposites to `a`.
    #[inline(always)]
    fn push(&mut self, normal: f32x8<S>, tangent: f32x8<S>) {
        let ([nx, ny], Self { a, b, .. }) = (self.normal, self);
        let (x, y, twist) = (normal * nx - tangent * ny, normal * ny + tangent * nx, tangent + tangent);
        *a = [a[0] - x * a[3], a[1] - y * a[3], a[2] - twist * a[3], a[3]];
        *b = [b[0] + x * b[3], b[1] + y * b[3], b[2] - twist * b[3], b[3]];
    }

    /// Applies an angular impulse to `b`, and its opposite to `a`.
    #[inline(always)]
    fn turn(&mut self, simd: S, batch: &Batch, impulse: f32x8<S>) {
        self.a[2] -= (impulse + impulse) * self.a[3] * load(simd, &batch.curvature[0]);
        self.b[2] += (impulse + impulse) * self.b[3] * load(simd, &batch.curvature[1]);
    }

    #[inline(always)]
    fn store(self, simd: S, motions: &mut [Motion]) {
        scatter(simd, motions, self.rows[0], self.a);
        scatter(simd, motions, self.rows[1], self.b);
    }
}

impl Batch {
    /// Finds the normals, gaps and relative speeds with which the substep starts.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, starts: &[Start], edges: Option<&Edges>, laws: Laws) {
        let a = gather(simd, starts, &self.a, |start| &start.place);
        let b = match edges {
            None => gather(simd, starts, &self.b, |start| &start.place),
            Some(Edges { anchor, .. }) => {
                [load(simd, &anchor[0]), load(simd, &anchor[1]), load(simd, &anchor[2]), load(simd, &anchor[3])]
            }
        };
        let (mut x, mut y) = ((b[0] - a[0]) + (b[2] - a[2]), (b[1] - a[1]) + (b[3] - a[3]));
        if let Some(Edges { along, span, .. }) = edges {
            let (along_x, along_y) = (load(simd, &along[0]), load(simd, &along[1]));
            let foot = (-(x * along_x + y * along_y)).max(load(simd, &span[0])).min(load(simd, &span[1]));
            (x, y) = (x + along_x * foot, y + along_y * foot);
        }
        let distance = (x * x + y * y + 1e-30).sqrt();
        let sides = Sides {
            rows: [self.a, self.b],
            a: gather(simd, starts, &self.a, |start| &start.velocity),
            b: gather(simd, starts, &self.b, |start| &start.velocity),
            normal: [x / distance, y / distance],
        };
        let (parting, slip) = sides.parting_and_slip();
        self.normal = [sides.normal[0].to_array(), sides.normal[1].to_array()];
        self.gap = (distance - load(simd, &self.reach)).to_array();
        (self.parting, self.slipping) = (parting.to_array(), slip.to_array());
        if laws.rolling_resistance > 0.0 {
            self.rolling = sides.rolling(simd, self).to_array();
        }
    }

    /// Applies the impulses of the last substep again, as the first guess for this one.
    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, motions: &mut [Motion], laws: Laws) {
        let mut sides = Sides::new(simd, self, motions);
        sides.push(load(simd, &self.normal_impulse), load(simd, &self.tangent_impulse));
        if laws.rolling_resistance > 0.0 {
            sides.turn(simd, self, load(simd, &self.rolling_impulse));
        }
        sides.store(simd, motions);
    }

    /// Corrects the impulses once. With `SPRING` the contacts push overlaps apart; without, they
    /// take back the speed that this gave.
    #[inline(always)]
    pub fn solve<S: Simd, const SPRING: bool>(&mut self, simd: S, motions: &mut [Motion], laws: Laws) {
        let mut sides = Sides::new(simd, self, motions);
        let (mass, gap) = (load(simd, &self.mass), load(simd, &self.gap));
        let (parting, slip) = sides.parting_and_slip();

        let before = load(simd, &self.normal_impulse);
        // Balls that are apart may close the gap within the substep, and no more.
        let excess = parting + (load(simd, &self.parting) + gap.max(0.0) * laws.rate);
        let mut normal = before - mass * excess;
        if SPRING {
            let soft = (before - mass * (excess + gap * (PUSH * laws.rate))) * (1.0 - LEAK);
            normal = gap.simd_lt(0.0).select(soft, normal);
        }
        let normal = normal.max(0.0);
        self.normal_impulse = normal.to_array();

        // A disc yields three times as easily along the tangent, because it also turns.
        let slip = slip + load(simd, &self.slipping);
        let (grip, tangent_before) = (normal * laws.friction, load(simd, &self.tangent_impulse));
        let tangent = (tangent_before - slip * (mass * (1.0 / 3.0))).max(-grip).min(grip);
        self.tangent_impulse = tangent.to_array();
        sides.push(normal - before, tangent - tangent_before);

        if laws.rolling_resistance > 0.0 {
            let (curve_a, curve_b) = (load(simd, &self.curvature[0]), load(simd, &self.curvature[1]));
            let rolling = sides.rolling(simd, self) + load(simd, &self.rolling);
            let yielding = (sides.a[3] * curve_a * curve_a + sides.b[3] * curve_b * curve_b) * 2.0 + 1e-30;
            let most = normal * laws.rolling_resistance / (curve_a + curve_b + 1e-30);
            let before = load(simd, &self.rolling_impulse);
            let impulse = (before - rolling / yielding).max(-most).min(most);
            self.rolling_impulse = impulse.to_array();
            sides.turn(simd, self, impulse - before);
        }
        sides.store(simd, motions);
    }
}

/// Splits a point into a [`Place`].
#[inline]
pub fn place(point: bevy::math::DVec2) -> Place {
    let rounded = point.as_vec2();
    let rest = (point - rounded.as_dvec2()).as_vec2();
    [rounded.x, rounded.y, rest.x, rest.y]
}
