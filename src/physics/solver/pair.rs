//! How a ball stands to a ball or a surface, and when they next touch.

use super::bounce_or_rest::{Encounter, rests};
use super::{Grip, Setting, Tier, time_to_point};
use crate::physics::broad_phase::Pair;
use crate::physics::lanes::lesser;
use crate::physics::materials::{DISC_TURNING, Material, least_stated};
use crate::physics::packing::{Body, State};
use crate::physics::surfaces::{Spot, Surface, is_surface};
use crate::physics::tolerances::SMALL_ISLAND_SUBSTEPS;
use crate::physics::{BallCollisions, STEP, Struck};
use bevy::math::DVec2;

/// The second party of a pair.
#[derive(Clone, Copy)]
pub enum Other<'a> {
    Ball(&'a Body),
    Surface(&'a Surface),
}

/// A pair, looked up.
#[derive(Clone, Copy)]
pub struct Parties<'a> {
    pub ball: &'a Body,
    pub other: Other<'a>,
    setting: &'a Setting<'a>,
}

/// Two parties at one moment.
#[derive(Clone, Copy)]
pub struct Meeting {
    /// The ball's centre.
    pub spot: Spot,
    /// The unit vector from there to the other party; zero if their centres coincide.
    pub normal: DVec2,
    /// The distance between their rims, m; negative where they overlap.
    pub gap: f64,
    /// The rate at which the gap closes, m/s.
    pub closing: f64,
}

/// The offset from a ball's centre to a surface, and the ball's velocity as seen from there.
#[inline(always)]
fn towards(surface: &Surface, spot: Spot, velocity: DVec2) -> (DVec2, DVec2) {
    let nearest = surface.nearest(spot);
    (nearest.point - spot.centre, velocity - nearest.velocity)
}

impl Setting<'_> {
    #[inline(always)]
    pub fn parties<'a>(&'a self, bodies: &'a [Body], Pair { a, b }: Pair) -> Parties<'a> {
        let other = if is_surface(b) { Other::Surface(self.surfaces.get(b)) } else { Other::Ball(&bodies[b as usize]) };
        Parties { ball: &bodies[a as usize], other, setting: self }
    }
}

impl<'a> Parties<'a> {
    /// The other ball, or the first again if the other party is a surface. What must hold for each
    /// ball of a pair can be asked of `ball` and this.
    #[inline(always)]
    pub fn partner(self) -> &'a Body {
        match self.other {
            Other::Ball(body) => body,
            Other::Surface(_) => self.ball,
        }
    }

    /// The radius that their gap or overlap is measured against, m.
    #[inline(always)]
    pub fn size(self) -> f64 {
        lesser(self.ball.radius, self.partner().radius)
    }

    /// The distance from the ball's centre to the other's centre or line at which they touch, m.
    #[inline(always)]
    pub fn reach(self) -> f64 {
        match self.other {
            Other::Ball(body) => self.ball.radius + body.radius,
            Other::Surface(surface) => self.ball.radius + surface.shape.thickness(),
        }
    }

    /// One over their reduced mass, 1/kg.
    #[inline(always)]
    pub fn inverse_mass(self) -> f64 {
        match self.other {
            Other::Ball(body) => self.ball.inverse_mass + body.inverse_mass,
            Other::Surface(_) => self.ball.inverse_mass,
        }
    }

    /// Whether they trade velocities when they bounce.
    #[inline(always)]
    pub fn swaps(self) -> bool {
        matches!(self.other, Other::Ball(_)) && self.setting.physics.ball_collisions == BallCollisions::Swap
    }

    #[inline(always)]
    pub fn restitution(self, meeting: &Meeting) -> f64 {
        let other = match self.other {
            Other::Ball(_) if self.setting.materials.are_all_plain() => return self.setting.physics.ball_restitution,
            Other::Ball(body) => self.material(body).restitution,
            Other::Surface(surface) => surface.piece_at(meeting.spot).restitution,
        };
        least_stated(self.material(self.ball).restitution, other, self.setting.physics.ball_restitution)
    }

    #[inline(always)]
    fn material(self, ball: &Body) -> &'a Material {
        self.setting.materials.of(ball.entity)
    }

    /// Their grip, if some pairs have their own.
    #[inline(always)]
    pub fn own_grip(self) -> Option<Grip> {
        self.setting.has_grips.then(|| {
            let own = self.material(self.ball);
            let (friction, turning) = match self.other {
                Other::Ball(body) => (self.material(body).friction, self.material(body).turning),
                Other::Surface(surface) => (surface.piece_at(self.spot()).friction, 0.0),
            };
            let friction = least_stated(own.friction, friction, self.setting.physics.friction);
            Grip { friction, turning: [own.turning, turning] }
        })
    }

    #[inline(always)]
    pub fn grip(self) -> Grip {
        self.own_grip().unwrap_or(Grip { friction: self.setting.physics.friction, turning: [DISC_TURNING; 2] })
    }

    /// Whether their layers or a rod keep them from colliding.
    #[inline(always)]
    pub fn pass_through(self) -> bool {
        self.setting.has_filters && {
            let layers = self.material(self.ball).layers;
            match self.other {
                Other::Ball(body) => {
                    !layers.meets(self.material(body).layers) || self.setting.rods.join(self.ball.entity, body.entity)
                }
                Other::Surface(surface) => !surface.is_wall() && !layers.meets(surface.layers),
            }
        }
    }

    /// The velocity of a surface where the ball meets it, belt and all. It is zero for a ball.
    #[inline(always)]
    pub fn surface_velocity(self, meeting: &Meeting) -> DVec2 {
        let Other::Surface(surface) = self.other else { return DVec2::ZERO };
        surface.nearest(meeting.spot).velocity + meeting.normal.perp() * surface.piece_at(meeting.spot).belt
    }

    /// The acceleration with which a free ball would close on the other party if that were held up, m/s².
    #[inline(always)]
    pub fn pressing(self, meeting: &Meeting) -> f64 {
        let of_gravity = self.setting.fall.gravity.dot(meeting.normal);
        let Other::Surface(surface) = self.other else { return of_gravity };
        let velocity = self.setting.fall.at(self.ball, meeting.spot.time).velocity;
        of_gravity + surface.pressing(meeting.spot, velocity, STEP / f64::from(SMALL_ISLAND_SUBSTEPS))
    }

    #[inline(always)]
    fn spot(self) -> Spot {
        Spot { centre: self.ball.position, time: self.ball.time }
    }

    #[inline(always)]
    pub fn struck(self, meeting: &Meeting) -> Struck {
        match self.other {
            Other::Ball(body) => Struck::Ball(body.entity),
            Other::Surface(surface) => {
                let piece = surface.piece_at(meeting.spot);
                Struck::Surface(piece.kind, piece.entity)
            }
        }
    }

    /// How they stand at `time` into the step.
    #[inline(always)]
    pub fn meet(self, time: f64) -> Meeting {
        let ball = self.setting.fall.at(self.ball, time);
        let spot = Spot { centre: ball.position, time };
        let (offset, velocity) = match self.other {
            Other::Ball(body) => {
                let other = self.setting.fall.at(body, time);
                (other.position - ball.position, ball.velocity - other.velocity)
            }
            Other::Surface(surface) => towards(surface, spot, ball.velocity),
        };
        self.meeting(spot, offset, velocity)
    }

    /// The same while both have one clock, as at the start of a step or in an impact.
    #[inline(always)]
    pub fn meet_now(self) -> Meeting {
        let (offset, velocity) = self.offset_and_velocity();
        self.meeting(self.spot(), offset, velocity)
    }

    /// Whether their gap is then under `gap` metres, which shows without a square root.
    #[inline(always)]
    pub fn are_within(self, gap: f64) -> bool {
        let farthest = self.reach() + gap;
        self.offset_and_velocity().0.length_squared() <= farthest * farthest
    }

    #[inline(always)]
    fn offset_and_velocity(self) -> (DVec2, DVec2) {
        let ball = self.ball;
        match self.other {
            Other::Ball(body) => (body.position - ball.position, ball.velocity - body.velocity),
            Other::Surface(surface) => towards(surface, self.spot(), ball.velocity),
        }
    }

    #[inline(always)]
    fn meeting(self, spot: Spot, offset: DVec2, velocity: DVec2) -> Meeting {
        let distance = offset.length();
        let normal = if distance > 0.0 { offset * (1.0 / distance) } else { DVec2::ZERO };
        Meeting { spot, normal, gap: distance - self.reach(), closing: velocity.dot(normal) }
    }

    /// The first time from `now` to `until` at which they touch while closing.
    #[inline(always)]
    pub fn time_of_impact(self, now: f64, until: f64) -> Option<f64> {
        let fall = &self.setting.fall;
        let ball = fall.at(self.ball, now);
        let wait = match self.other {
            Other::Ball(body) => time_to_point(ball - fall.at(body, now), self.reach(), fall, until - now),
            Other::Surface(surface) => surface.time_of_impact(ball, self.ball.radius, fall, now, until - now),
        };
        wait.map(|wait| lesser(now + wait, until))
    }

    /// The ball that is in the larger island.
    #[inline(always)]
    fn senior(self) -> &'a Body {
        if self.partner().island_size > self.ball.island_size { self.partner() } else { self.ball }
    }

    /// The tier for their contact: that of the larger of their islands, or else that of a new one.
    #[inline(always)]
    pub fn tier(self) -> Tier {
        let senior = self.senior();
        if senior.island_size > 0 { senior.tier } else { Tier::of_new_island(self.setting.fall.pull / self.size()) }
    }

    /// Puts their case to [the rule](rests). They have the normal speed `speed`, m/s, and the normal
    /// `force`, N, if they have a contact already.
    #[inline(always)]
    pub fn rest(self, meeting: &Meeting, speed: f64, force: Option<f32>) -> bool {
        let (ball, partner) = (self.ball, self.partner());
        let is_new_surface = matches!(self.other, Other::Surface(_)) && force.is_none();
        rests(Encounter {
            size: self.size(),
            gap: meeting.gap,
            speed,
            restitution: self.restitution(meeting),
            gravity_along: self.pressing(meeting),
            held: [self.ball_is_held(), self.other_is_held()],
            pull: self.setting.fall.pull,
            hits: ball.hits.min(partner.hits),
            jammed: ball.jammed && partner.jammed,
            in_heap: [ball.state == State::InHeap, partner.state == State::InHeap && !is_new_surface],
            substep: if self.senior().island_size > 0 || force.is_some() { self.tier().substep() } else { 0.0 },
            load: force.map(|force| f64::from(force) * self.inverse_mass()),
        })
    }

    /// Whether the other party is held up, so that the ball can fall towards it.
    #[inline(always)]
    fn other_is_held(self) -> bool {
        matches!(self.other, Other::Surface(_)) || self.partner().state != State::Free
    }

    /// Whether the other party can fall towards the ball, because that is held up.
    #[inline(always)]
    fn ball_is_held(self) -> bool {
        matches!(self.other, Other::Ball(_)) && self.ball.state != State::Free
    }
}
