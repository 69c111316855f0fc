//! Takes the mouse's rough points to round numbers, walls, ends and surfaces, so that what is built fits
//! exactly and no ball leaks through a joint.

use crate::physics::{BallCollisions, Outline, Physics, Position, Radius};
use crate::scene::{self, BallId, Part, PartId, tidy};
use crate::ui::canvas::{Canvas, figures, round_step};
use crate::ui::form::{degrees_of, polar};
use bevy::math::DVec2;
use bevy::prelude::World;

/// In points: how near a point must come to something to join it, and the finest step of round numbers.
const REACH: f64 = 9.0;
const FINEST_STEP: f64 = 4.0;
/// Angles are whole degrees, and are drawn to the multiples of the first from as far as the second.
const FAVOURED_DEGREES: f64 = 15.0;
const PULL_DEGREES: f64 = 3.5;

#[derive(Clone, Copy)]
pub struct Snap<'a> {
    canvas: &'a Canvas,
    world: &'a World,
    pub is_on: bool,
    /// The part that is being changed, which nothing is joined to.
    ignored: Option<PartId>,
}

pub fn to_step(value: f64, step: f64) -> f64 {
    tidy((value / step).round() * step)
}

impl<'a> Snap<'a> {
    pub fn new(canvas: &'a Canvas, world: &'a World, is_on: bool) -> Self {
        Self { canvas, world, is_on, ignored: None }
    }

    pub fn ignoring(self, part: PartId) -> Self {
        Self { ignored: Some(part), ..self }
    }

    pub fn reach(&self) -> f64 {
        if self.is_on { self.canvas.metres(REACH) } else { 0.0 }
    }

    /// Even with snapping off, a number has no more digits than the mouse can mean.
    pub fn step(&self) -> f64 {
        round_step(self.canvas.metres(if self.is_on { FINEST_STEP } else { 0.2 }))
    }

    pub fn length(&self, length: f64) -> f64 {
        to_step(length, self.step())
    }

    /// A length that is never zero, in steps fine enough for small things.
    pub fn size(&self, size: f64) -> f64 {
        let step = round_step(self.step() / 2.0);
        to_step(size, step).max(step)
    }

    pub fn rounded(&self, point: DVec2) -> DVec2 {
        point.map(|part| self.length(part))
    }

    pub fn degrees(&self, degrees: f64) -> f64 {
        let favoured = to_step(degrees, FAVOURED_DEGREES);
        match self.is_on {
            true if (favoured - degrees).abs() < PULL_DEGREES => favoured,
            true => degrees.round(),
            false => to_step(degrees, 0.1),
        }
    }

    /// A vector with a round length and a round angle.
    pub fn vector(&self, vector: DVec2) -> DVec2 {
        polar(self.length(vector.length()), self.degrees(degrees_of(vector)))
    }

    /// The end or the corner of a part that `point` is near.
    fn joint(&self, point: DVec2) -> Option<DVec2> {
        let figures = figures(self.world, |id| Some(id) != self.ignored);
        let joints =
            figures.iter().flat_map(|figure| figure.joints()).filter(|joint| joint.distance(point) < self.reach());
        joints.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).map(|joint| joint.map(tidy))
    }

    fn far_corner(&self) -> DVec2 {
        DVec2::new(self.canvas.room.width, self.canvas.room.headroom())
    }

    /// For each axis, the side of the room that `point` is near or beyond.
    fn sides(&self, point: DVec2) -> [Option<f64>; 2] {
        [0, 1].map(|axis| match point[axis] {
            value if value < self.reach() => Some(0.0),
            value => Some(self.far_corner()[axis]).filter(|most| value > most - self.reach()),
        })
    }

    /// A joint, or else a round point in the room.
    pub fn point(&self, point: DVec2) -> DVec2 {
        let ([x, y], rounded) = (self.sides(point), self.rounded(point));
        self.joint(point).unwrap_or(DVec2::new(x.unwrap_or(rounded.x), y.unwrap_or(rounded.y)))
    }

    /// The far end of a line from `start`. It keeps its round angle when it meets a side of the room.
    pub fn line_end(&self, start: DVec2, cursor: DVec2) -> DVec2 {
        let along = polar(1.0, self.degrees(degrees_of(cursor - start)));
        let to_sides = self.sides(cursor).into_iter().enumerate().filter(|(axis, _)| along[*axis].abs() > 0.05);
        let to_side = to_sides.filter_map(|(axis, side)| Some((side? - start[axis]) / along[axis])).reduce(f64::min);
        let end = match to_side.filter(|length| *length > 0.0) {
            Some(length) => start + along * length,
            None => start + self.vector(cursor - start),
        };
        // A hair short of a side is that side.
        let end = end.map(|part| if part.abs() < 1e-9 { 0.0 } else { tidy(part) });
        self.joint(cursor).unwrap_or(end.clamp(DVec2::ZERO, self.far_corner()))
    }

    /// A round place for a ball, where it just touches any surface or other ball that it is near.
    pub fn seat(&self, centre: DVec2, radius: f64, own: Option<BallId>) -> DVec2 {
        let mut centre = self.rounded(centre);
        let gap = self.reach() / 2.0;
        if self.is_on {
            let figures = figures(self.world, |_| true).into_iter();
            let mut surfaces: Vec<_> =
                figures.filter(|one| matches!(one.part, Part::Obstacle(_))).flat_map(|one| one.outline).collect();
            if self.world.resource::<Physics>().ball_collisions != BallCollisions::Off {
                let mut balls = scene::reading::<(&BallId, &Position, &Radius)>(self.world);
                let others = balls.iter(self.world).filter(|(id, ..)| Some(**id) != own);
                let near = others.filter(|(_, other, size)| other.distance(centre) < size.0 + radius + gap);
                surfaces.extend(near.map(|(_, other, size)| Outline::Line {
                    from: other.0,
                    to: other.0,
                    radius: size.0,
                }));
            }
            let nearest = surfaces.iter().min_by(|a, b| a.distance_to(centre).total_cmp(&b.distance_to(centre)));
            if let Some(surface) = nearest.filter(|surface| surface.distance_to(centre) < radius + gap) {
                centre = touching(surface, centre, radius);
            }
        }
        let (low, high) = (DVec2::splat(radius), self.far_corner() - radius);
        DVec2::select(centre.cmplt(low + gap), low, DVec2::select(centre.cmpgt(high - gap), high, centre)).map(tidy)
    }
}

/// The nearest place to `centre` where a ball touches `surface`.
fn touching(surface: &Outline, centre: DVec2, radius: f64) -> DVec2 {
    let (foot, thickness, upwards) = match *surface {
        Outline::Line { from, to, radius } => {
            let along = (to - from).normalize_or(DVec2::X);
            let foot = from + along * (centre - from).dot(along).clamp(0.0, from.distance(to));
            (foot, radius, along.perp() * along.x.signum())
        }
        Outline::Arc(arc) => (arc.nearest(centre), 0.0, (arc.centre - centre).normalize_or(DVec2::Y)),
    };
    let is_on_it = centre.distance(foot) < 1e-6 * radius;
    foot + if is_on_it { upwards } else { (centre - foot).normalize() } * (radius + thickness)
}
