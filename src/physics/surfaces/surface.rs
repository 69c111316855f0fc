//! All that the solver knows of a wall or an obstacle. Times are in seconds into the step.

use super::{Line, Sweep};
use crate::physics::gravity::{Flight, FreeFall};
use crate::physics::packing::{Body, mix};
use crate::physics::tolerances::DEEPEST;
use crate::physics::{ArcShape, CollisionLayers, Placement, SurfaceKind};
use bevy::math::DVec2;
use bevy::prelude::Entity;

#[derive(Clone, Debug)]
pub struct Surface {
    /// Where it is at the start of the step.
    pub shape: Shape,
    /// The obstacles that it is made of, in order along it. There is at least one.
    pub pieces: Vec<Piece>,
    pub layers: CollisionLayers,
    /// How it moves, and the farthest that this takes any of it in the step, m.
    movement: Option<Box<(Sweep, f64)>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Line(Line),
    Arc(ArcShape),
}

/// The stretch of a surface that one obstacle, or one side of the room, accounts for.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// Where it starts, m along the surface.
    pub start: f64,
    pub restitution: f64,
    /// Infinite if it states none.
    pub friction: f64,
    /// m/s.
    pub belt: f64,
    pub kind: SurfaceKind,
    pub entity: Option<Entity>,
}

/// The point of a surface that is nearest to something, and how it moves but for any belt.
#[derive(Clone, Copy)]
pub struct Nearest {
    pub point: DVec2,
    pub velocity: DVec2,
    /// rad/s.
    pub spin: f64,
}

/// A ball's centre at one moment.
#[derive(Clone, Copy)]
pub struct Spot {
    pub centre: DVec2,
    pub time: f64,
}

/// A ball's straight way from one spot to another.
#[derive(Clone, Copy)]
pub struct Hop {
    pub from: Spot,
    pub to: Spot,
    pub radius: f64,
}

impl Hop {
    /// The way that a ball goes from its own time `until` a later one.
    #[inline]
    pub fn of(ball: &Body, fall: &FreeFall, until: f64) -> Self {
        let to = Spot { centre: fall.at(ball, until).position, time: until };
        Self { from: Spot { centre: ball.position, time: ball.time }, to, radius: ball.radius }
    }
}

impl Shape {
    #[inline]
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        match self {
            Self::Line(line) => line.nearest(point),
            Self::Arc(arc) => arc.nearest(point),
        }
    }

    /// How far it reaches out from its line, m.
    #[inline]
    pub fn thickness(&self) -> f64 {
        if let Self::Line(line) = self { line.radius } else { 0.0 }
    }

    pub fn length(&self) -> f64 {
        match self {
            Self::Line(line) => line.span[1],
            Self::Arc(arc) => arc.angle * arc.radius,
        }
    }

    /// The two ends of the stretch between two distances along it, and the most that it bulges, m.
    pub fn chord(&self, distances: [f64; 2]) -> ([DVec2; 2], f64) {
        match self {
            Self::Line(line) => (distances.map(|distance| line.point(distance)), 0.0),
            Self::Arc(arc) => {
                let bulge = ((distances[1] - distances[0]).powi(2) / (8.0 * arc.radius)).min(2.0 * arc.radius);
                (distances.map(|distance| arc.point(distance / arc.radius)), bulge)
            }
        }
    }
}

impl Piece {
    /// All that decides how it acts.
    pub fn values(&self) -> [f64; 4] {
        [self.start, self.restitution, self.friction, self.belt]
    }
}

impl Surface {
    pub fn new(shape: Shape, pieces: Vec<Piece>, layers: CollisionLayers) -> Self {
        Self { shape, pieces, layers, movement: None }
    }

    /// Gives it the shape `own` as a placement takes that, from where it may go on to `sweep`.
    pub fn place(&mut self, own: Shape, placement: Placement, sweep: Option<&Sweep>) {
        let (shape, middle, extent) = match own {
            Shape::Line(line) => {
                let line =
                    Line { origin: placement.apply(line.origin), along: placement.turn.rotate(line.along), ..line };
                (Shape::Line(line), line.point(line.span[1] / 2.0), line.span[1] / 2.0)
            }
            Shape::Arc(arc) => (Shape::Arc(arc.placed(placement)), placement.apply(arc.centre), arc.radius),
        };
        self.shape = shape;
        match sweep {
            Some(sweep) => **self.movement.get_or_insert_default() = (*sweep, sweep.travel(middle, extent)),
            None => self.movement = None,
        }
    }

    #[inline]
    pub fn sweep(&self) -> Option<&Sweep> {
        self.movement.as_deref().map(|(sweep, _)| sweep)
    }

    /// The farthest that any of it goes in the step, m.
    #[inline]
    pub fn travel(&self) -> f64 {
        self.movement.as_deref().map_or(0.0, |(_, travel)| *travel)
    }

    /// Whether it is a side of the room.
    #[inline]
    pub fn is_wall(&self) -> bool {
        matches!(self.shape, Shape::Line(line) if line.is_endless())
    }

    /// Its line, if it is straight and stands still.
    #[inline]
    pub fn fixed_line(&self) -> Option<&Line> {
        if let (Shape::Line(line), None) = (&self.shape, &self.movement) { Some(line) } else { None }
    }

    /// Where a centre would have to be for the surface to see it alike at the start of the step.
    #[inline]
    pub fn seen(&self, Spot { centre, time }: Spot) -> DVec2 {
        self.sweep().map_or(centre, |sweep| sweep.at(time).placement.inverse().apply(centre))
    }

    #[inline(always)]
    pub fn nearest(&self, spot: Spot) -> Nearest {
        match self.fixed_line() {
            Some(line) => Nearest { point: line.nearest(spot.centre), velocity: DVec2::ZERO, spin: 0.0 },
            None => self.nearest_of_any(spot),
        }
    }

    #[inline(never)]
    fn nearest_of_any(&self, Spot { centre, time }: Spot) -> Nearest {
        let Some(moment) = self.sweep().map(|sweep| sweep.at(time)) else {
            return Nearest { point: self.shape.nearest(centre), velocity: DVec2::ZERO, spin: 0.0 };
        };
        let point = moment.placement.apply(self.shape.nearest(moment.placement.inverse().apply(centre)));
        let rim = point + (centre - point).normalize_or_zero() * self.shape.thickness();
        Nearest { point, velocity: moment.velocity_at(rim), spin: moment.spin }
    }

    /// How far a centre is from it, m.
    #[inline]
    pub fn distance_to(&self, spot: Spot) -> f64 {
        let centre = self.seen(spot);
        self.shape.nearest(centre).distance(centre) - self.shape.thickness()
    }

    /// The piece that is nearest to a centre.
    #[inline]
    pub fn piece_at(&self, spot: Spot) -> &Piece {
        match &self.shape {
            Shape::Line(line) if self.pieces.len() > 1 => {
                let foot = line.foot(self.seen(spot));
                &self.pieces[self.pieces[1..].partition_point(|piece| piece.start <= foot)]
            }
            _ => &self.pieces[0],
        }
    }

    /// Whether a centre that goes straight from one spot to another gets to its other side.
    pub fn is_crossed(&self, from: Spot, to: Spot) -> bool {
        match &self.shape {
            Shape::Line(line) => line.is_crossed(self.seen(from), self.seen(to)),
            Shape::Arc(arc) => arc.is_crossed(self.seen(from), self.seen(to)),
        }
    }

    /// Whether a hop would take a ball deeper into it than any may be.
    pub fn is_sunk_into(&self, Hop { from, to, radius }: Hop) -> bool {
        self.distance_to(to) < (1.0 - DEEPEST) * radius || self.is_crossed(from, to)
    }

    /// Whether it stops dead between two times.
    #[inline]
    pub fn stops_within(&self, from: f64, to: f64) -> bool {
        self.sweep().is_some_and(|sweep| (from..to).contains(&sweep.stop))
    }

    /// The acceleration, m/s², with which its curve and its motion press a ball against it during the next
    /// `duration` seconds, gravity aside. In a bowl that is v² / R, and on a plate its own acceleration.
    #[inline(always)]
    pub fn pressing(&self, spot: Spot, velocity: DVec2, duration: f64) -> f64 {
        if self.fixed_line().is_some() { 0.0 } else { self.pressing_of_any(spot, velocity, duration) }
    }

    #[inline(never)]
    fn pressing_of_any(&self, spot: Spot, velocity: DVec2, duration: f64) -> f64 {
        // A sudden stop is an impact, and no acceleration. Just before one, the past stands for the future.
        let duration = if self.stops_within(spot.time, spot.time + duration) { -duration } else { duration };
        let nearest = self.nearest(spot);
        let (normal, distance) = (nearest.point - spot.centre).normalize_and_length();
        let sliding = velocity - normal * normal.dot(velocity - nearest.velocity);
        let later = Spot { centre: spot.centre + sliding * duration, time: spot.time + duration };
        let offset = self.nearest(later).point - later.centre;
        2.0 * (distance - offset.length().copysign(offset.dot(normal))) / (duration * duration)
    }

    /// How long a ball of `radius` flies from `now` until it touches, if that is within `horizon`.
    #[inline]
    pub fn time_of_impact(&self, ball: Flight, radius: f64, fall: &FreeFall, now: f64, horizon: f64) -> Option<f64> {
        match self.fixed_line() {
            Some(line) => line.time_of_impact(ball, radius, fall, horizon),
            None => self.approach(ball, radius, fall, now, horizon),
        }
    }

    /// Stirs all that it is into a digest.
    pub fn digest(&self, digest: u64) -> u64 {
        let numbers = match self.shape {
            Shape::Line(Line { origin, along, span, radius }) => {
                [origin.x, origin.y, along.x, along.y, span[1], radius]
            }
            Shape::Arc(ArcShape { centre, radius, ends: [start, _], angle }) => {
                [centre.x, centre.y, start.x, start.y, angle, -radius]
            }
        };
        let layers = [self.layers.member_of, self.layers.collides_with].map(f64::from);
        self.pieces.iter().fold(mix(mix(digest, numbers), layers), |digest, piece| mix(digest, piece.values()))
    }
}
