//! Soft resting contacts, solved eight at a time.
//!
//! Only exactly rounded operations are used, and no fused multiply-add, so every instruction set
//! gives the same bits.

use crate::physics::lanes::{Bounded, LANES, RowPairs, TableRow, gather, gather_wide, scatter, spread_last, transpose};
use crate::physics::materials::DISC_TURNING;
use crate::physics::packing::{Body, State};
use crate::physics::tolerances::{CREEP_TIME, RECOVERY, SLIPPERY_OVERLAP, STIFFNESS};
use fearless_simd::{Level, f32x8, prelude::*};

type Lanes = [f32; LANES];

/// The change in a ball's velocity (x, y) and rim speed in this kick, and its inverse mass.
/// Added to the whole velocity, the impulse of a short substep would lose most of its digits.
pub type Motion = [f32; 4];
/// A ball just before a kick. First comes its centre in two parts, rounded (x, y) and the rest (x, y), so that
/// differences keep their digits. Then come its velocity (x, y), its rim speed and its [`signed_radius`].
pub type Start = [f32; 8];

/// Eight contacts with no ball in common. Row 0 stands for whatever does not move.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Batch {
    pub a: [TableRow; LANES],
    pub b: [TableRow; LANES],
    /// The reduced mass, kg; zero in a lane that is out of use.
    pub mass: Lanes,
    /// The impulses of a whole substep, N s, as last solved.
    pub normal_impulse: Lanes,
    pub tangent_impulse: Lanes,
    /// All the normal impulse that this step has applied, N s.
    pub total_impulse: Lanes,
    pub normal: [Lanes; 2],
    pub gap: Lanes,
    /// How fast the two part and slip just before the kick, m/s.
    pub parting: Lanes,
    pub slipping: Lanes,
    /// The radius of the smaller ball, m, with the sign of [`signed_radius`] if either has it.
    pub size: Lanes,
    /// See [`LETTING_GO`](crate::physics::tolerances::LETTING_GO).
    pub letting_go: Lanes,
}

/// What eight contacts need besides, in a world with materials or rolling resistance.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Extras {
    /// How fast the second turns against the first just before the kick, rad/s.
    pub rolling: Lanes,
    /// The angular impulse of rolling resistance in a whole substep, N m s.
    pub rolling_impulse: Lanes,
    /// One over each radius, 1/m.
    pub curvature: [Lanes; 2],
    /// Each contact's [`Grip`](crate::physics::solver::Grip).
    pub friction: Lanes,
    pub turning: [Lanes; 2],
}

/// What all contacts of a kick share.
#[derive(Clone, Copy)]
pub struct Kick {
    /// One over the length of the substep, 1/s.
    pub rate: f32,
    /// The share of a substep that the kick stands for: about a half at each end of the step.
    pub share: f32,
    /// The speed that gravity gives in a substep, m/s.
    pub fall_speed: f32,
    /// That of every contact that has no [`Extras`].
    pub friction: f32,
    pub rolling_resistance: f32,
    pub simd: Level,
}

const TURN: f32 = DISC_TURNING as f32;

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

/// The motions of both sides of eight contacts, while they are worked on.
struct Sides<S: Simd> {
    rows: [[TableRow; LANES]; 2],
    /// These are [`reversed`], so that the impulse on `b` serves for both.
    a: RowPairs<S>,
    b: RowPairs<S>,
    normal: [f32x8<S>; 2],
    /// Each side's, unless all are discs.
    own_turning: Option<[f32x8<S>; 2]>,
}

/// Motions with their velocities turned round, and their rim speeds and inverse masses as they were.
#[inline(always)]
fn reversed<S: Simd>(simd: S, mut motions: RowPairs<S>) -> RowPairs<S> {
    for motion in &mut motions {
        *motion *= load(simd, &[-1.0, -1.0, 1.0, 1.0, -1.0, -1.0, 1.0, 1.0]);
    }
    motions
}

/// How fast two sides part along the normal, and slip along the tangent, given the second's velocity as seen
/// from the first and the sum of their rim speeds.
#[inline(always)]
fn parting_and_slip<S: Simd>([vx, vy, rims]: [f32x8<S>; 3], [nx, ny]: [f32x8<S>; 2]) -> (f32x8<S>, f32x8<S>) {
    (vx * nx + vy * ny, vy * nx - vx * ny - rims)
}

/// How fast the second side turns against the first, given their rim speeds.
#[inline(always)]
fn rolling<S: Simd>(simd: S, rim_speeds: [f32x8<S>; 2], extras: &Extras) -> f32x8<S> {
    rim_speeds[1] * load(simd, &extras.curvature[1]) - rim_speeds[0] * load(simd, &extras.curvature[0])
}

/// Gives balls some impulses, which are rows too.
#[inline(always)]
fn apply<S: Simd>(simd: S, motions: &mut RowPairs<S>, impulses: RowPairs<S>) {
    for (motion, impulse) in motions.iter_mut().zip(impulses) {
        *motion += impulse * spread_last(simd, *motion);
    }
}

impl<S: Simd> Sides<S> {
    #[inline(always)]
    fn new(simd: S, batch: &Batch, extras: Option<&Extras>, motions: &[Motion]) -> Self {
        Self {
            rows: [batch.a, batch.b],
            a: reversed(simd, gather(simd, motions, &batch.a)),
            b: gather(simd, motions, &batch.b),
            normal: [load(simd, &batch.normal[0]), load(simd, &batch.normal[1])],
            own_turning: extras.map(
                #[inline(always)]
                |extras| [load(simd, &extras.turning[0]), load(simd, &extras.turning[1])],
            ),
        }
    }

    #[inline(always)]
    fn parting_and_slip(&self, simd: S) -> (f32x8<S>, f32x8<S>) {
        let mut relative = self.b;
        for (relative, a) in relative.iter_mut().zip(self.a) {
            *relative += a;
        }
        let [vx, vy, rims, _] = transpose(simd, relative);
        parting_and_slip([vx, vy, rims], self.normal)
    }

    #[inline(always)]
    fn rim_speeds(&self, simd: S) -> [f32x8<S>; 2] {
        let ([.., of_a, _], [.., of_b, _]) = (transpose(simd, self.a), transpose(simd, self.b));
        [of_a, of_b]
    }

    #[inline(always)]
    fn inverse_masses(&self, simd: S) -> [f32x8<S>; 2] {
        let ([.., of_a], [.., of_b]) = (transpose(simd, self.a), transpose(simd, self.b));
        [of_a, of_b]
    }

    #[inline(always)]
    fn turning(&self, simd: S) -> [f32x8<S>; 2] {
        self.own_turning.unwrap_or([f32x8::splat(simd, TURN); 2])
    }

    /// Applies impulses along the normal and the tangent to `b`, and their opposites to `a`.
    #[inline(always)]
    fn push(&mut self, simd: S, normal: f32x8<S>, tangent: f32x8<S>) {
        let ([nx, ny], zero) = (self.normal, f32x8::splat(simd, 0.0));
        let (x, y) = (normal * nx - tangent * ny, normal * ny + tangent * nx);
        let turning = self.turning(simd);
        let on_a = transpose(simd, [x, y, tangent * -turning[0], zero]);
        let on_b = if self.own_turning.is_some() { transpose(simd, [x, y, tangent * -turning[1], zero]) } else { on_a };
        apply(simd, &mut self.a, on_a);
        apply(simd, &mut self.b, on_b);
    }

    /// Applies an angular impulse to `b`, and its opposite to `a`.
    #[inline(always)]
    fn turn(&mut self, simd: S, extras: &Extras, impulse: f32x8<S>) {
        let zero = f32x8::splat(simd, 0.0);
        for (side, (motions, impulse)) in [(&mut self.a, -impulse), (&mut self.b, impulse)].into_iter().enumerate() {
            let on_rim = impulse * load(simd, &extras.turning[side]) * load(simd, &extras.curvature[side]);
            apply(simd, motions, transpose(simd, [zero, zero, on_rim, zero]));
        }
    }

    #[inline(always)]
    fn store(self, simd: S, motions: &mut [Motion]) {
        scatter(motions, &self.rows[0], reversed(simd, self.a));
        scatter(motions, &self.rows[1], self.b);
    }
}

impl Batch {
    /// Finds the normals, gaps and relative speeds of contacts between balls.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, extras: Option<&mut Extras>, starts: &[Start], kick: Kick) {
        let [from, a] = gather_wide(simd, starts, &self.a);
        let [mut offsets, b] = gather_wide(simd, starts, &self.b);
        for (offset, from) in offsets.iter_mut().zip(from) {
            *offset -= from;
        }
        let [x, y, rest_of_x, rest_of_y] = transpose(simd, offsets);
        let (x, y) = (x + rest_of_x, y + rest_of_y);
        let distance = (x * x + y * y + f32::MIN_POSITIVE).sqrt();
        let normal = [x / distance, y / distance];
        let (a, b) = (transpose(simd, a), transpose(simd, b));
        let (parting, slip) = parting_and_slip([b[0] - a[0], b[1] - a[1], a[2] + b[2]], normal);
        self.normal = [normal[0].to_array(), normal[1].to_array()];
        let radii = [a[3].abs(), b[3].abs()];
        self.gap = (distance - radii[0] - radii[1]).to_array();
        self.size = radii[0].at_most(radii[1]).copysign(a[3].at_most(b[3])).to_array();
        self.parting = parting.to_array();
        self.slipping = slip.to_array();
        if let Some(extras) = extras.filter(|_| kick.rolling_resistance > 0.0) {
            let one = f32x8::splat(simd, 1.0);
            let in_use = load(simd, &self.mass).simd_gt(0.0);
            extras.curvature =
                [in_use.select(one / radii[0], one).to_array(), in_use.select(one / radii[1], one).to_array()];
            extras.rolling = rolling(simd, [a[2], b[2]], extras).to_array();
        }
    }

    /// Applies the impulses of the last kick again, as the first guess for this one.
    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, extras: Option<&mut Extras>, motions: &mut [Motion], kick: Kick) {
        let mut sides = Sides::new(simd, self, extras.as_deref(), motions);
        sides.push(simd, load(simd, &self.normal_impulse) * kick.share, load(simd, &self.tangent_impulse) * kick.share);
        if let Some(extras) = extras.filter(|_| kick.rolling_resistance > 0.0) {
            sides.turn(simd, extras, load(simd, &extras.rolling_impulse) * kick.share);
        }
        sides.store(simd, motions);
    }

    /// Corrects the impulses once, towards no closing and no slip. With `SPRINGS` the contacts also
    /// give way to their loads and push against their overlaps. `HALF` is for a kick at an end of the step.
    #[inline(always)]
    pub fn solve<S: Simd, const SPRINGS: bool, const HALF: bool>(
        &mut self,
        simd: S,
        extras: Option<&mut Extras>,
        motions: &mut [Motion],
        kick: Kick,
    ) {
        let mut sides = Sides::new(simd, self, extras.as_deref(), motions);
        let (parting, slip) = sides.parting_and_slip(simd);
        let mass = load(simd, &self.mass);
        let gap = load(simd, &self.gap);

        let whole = load(simd, &self.normal_impulse);
        let share = if HALF { kick.share } else { 1.0 };
        let applied = whole * share;
        // Balls that are apart may close the gap within the substep, and no more.
        let mut normal = applied - mass * (parting + (load(simd, &self.parting) + gap.at_least(0.0) * kick.rate));
        if SPRINGS {
            // In a substep it gives up this share of its load, and gains that share of its spring's force.
            let creep = 1.0 / (CREEP_TIME * kick.rate);
            // A contact bears its own pair's weight without giving, so a lone ball rests exactly.
            let give = (whole - mass * kick.fall_speed).at_least(0.0) * creep;
            let push = mass * (-gap).at_least(0.0) * (STIFFNESS * STIFFNESS * creep * kick.rate);
            let recovery = load(simd, &self.size).at_least(0.0) * RECOVERY;
            normal += (push - give).at_most(mass * recovery);
            // A spring that throws its load back lets go of it, or it would return the energy of a landing.
            let is_throwing = load(simd, &self.parting).simd_gt(recovery * 2.0);
            normal = is_throwing.select(normal - normal * load(simd, &self.letting_go), normal);
        }
        let normal = normal.at_least(0.0);
        // The rest of the substep's impulse is still to come, unless the contact has opened.
        let to_come = normal.simd_gt(0.0).select(f32x8::splat(simd, 1.0 - kick.share), f32x8::splat(simd, 0.0));
        self.normal_impulse = if HALF { normal + whole * to_come } else { normal }.to_array();
        // Relaxing amends the last kick, and the other passes complete a new one.
        let counted = if SPRINGS || HALF { normal } else { normal - applied };
        self.total_impulse = (load(simd, &self.total_impulse) + counted).to_array();

        let slip = slip + load(simd, &self.slipping);
        let grips = gap.simd_gt(load(simd, &self.size).abs() * -SLIPPERY_OVERLAP);
        let inverse_masses = sides.inverse_masses(simd);
        let [turning_a, turning_b] = sides.turning(simd);
        let turning = [turning_a * inverse_masses[0], turning_b * inverse_masses[1]];
        let (friction, sliding_mass) = match &extras {
            Some(extras) => (load(simd, &extras.friction), mass / ((turning[0] + turning[1]) * mass + 1.0)),
            None => (f32x8::splat(simd, kick.friction), mass * (1.0 / (1.0 + TURN))),
        };
        let grip = grips.select(normal * friction, f32x8::splat(simd, 0.0));
        let whole_tangent = load(simd, &self.tangent_impulse);
        let applied_tangent = whole_tangent * share;
        let tangent = (applied_tangent - slip * sliding_mass).at_least(-grip).at_most(grip);
        self.tangent_impulse = if HALF { tangent + whole_tangent * to_come } else { tangent }.to_array();
        sides.push(simd, normal - applied, tangent - applied_tangent);

        if let Some(extras) = extras.filter(|_| kick.rolling_resistance > 0.0) {
            let [curve_a, curve_b] = [load(simd, &extras.curvature[0]), load(simd, &extras.curvature[1])];
            let rolling = rolling(simd, sides.rim_speeds(simd), extras) + load(simd, &extras.rolling);
            let yielding = turning[0] * curve_a * curve_a + turning[1] * curve_b * curve_b + f32::MIN_POSITIVE;
            let most = normal * kick.rolling_resistance / (curve_a + curve_b + f32::MIN_POSITIVE);
            let whole = load(simd, &extras.rolling_impulse);
            let applied = whole * share;
            let impulse = (applied - rolling / yielding).at_least(-most).at_most(most);
            extras.rolling_impulse = if HALF { impulse + whole * to_come } else { impulse }.to_array();
            sides.turn(simd, extras, impulse - applied);
        }
        sides.store(simd, motions);
    }
}

/// A ball's radius, negative if nothing supports it. Its contacts then do not push out of an overlap:
/// it is eased out instead, which gives it no speed.
#[inline]
pub fn signed_radius(ball: &Body) -> f32 {
    if ball.state == State::Free { -ball.radius as f32 } else { ball.radius as f32 }
}

#[inline(always)]
pub fn start_of(ball: &Body) -> Start {
    let rounded = ball.position.as_vec2();
    let rest = (ball.position - rounded.as_dvec2()).as_vec2();
    let velocity = ball.velocity.as_vec2();
    [rounded.x, rounded.y, rest.x, rest.y, velocity.x, velocity.y, ball.rim_speed as f32, signed_radius(ball)]
}
