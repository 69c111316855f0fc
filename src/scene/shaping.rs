//! Moves, turns and resizes balls and parts.

use super::{Ball, ListedEnd, Part};
use crate::physics::{Obstacle, direction};
use bevy::math::DVec2;

/// A turn and a change of size about a point, and then a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    /// m.
    pub about: DVec2,
    /// Anticlockwise.
    pub degrees: f64,
    pub scale: f64,
    /// m.
    pub shift: DVec2,
}

/// A value without the dust of binary rounding: 0.1 + 0.2 is 0.3. It moves by at most 5e-13.
pub fn tidy(value: f64) -> f64 {
    if value.abs() < 1e3 { (value * 1e12).round() / 1e12 + 0.0 } else { value }
}

impl Similarity {
    pub fn shift(shift: DVec2) -> Self {
        Self { about: DVec2::ZERO, degrees: 0.0, scale: 1.0, shift }
    }

    pub fn turn(about: DVec2, degrees: f64) -> Self {
        Self { about, degrees, ..Self::shift(DVec2::ZERO) }
    }

    pub fn resize(about: DVec2, scale: f64) -> Self {
        Self { about, scale, ..Self::shift(DVec2::ZERO) }
    }

    fn turned(&self, vector: DVec2) -> DVec2 {
        if self.degrees == 0.0 { vector } else { direction(self.degrees.to_radians()).rotate(vector) }
    }

    pub fn point(&self, point: DVec2) -> DVec2 {
        (self.about + self.turned(point - self.about) * self.scale + self.shift).map(tidy)
    }

    fn length(&self, length: f64) -> f64 {
        if self.scale == 1.0 { length } else { tidy(length * self.scale) }
    }

    /// The ball keeps its mass and its speed.
    pub fn ball(&self, ball: &Ball) -> Ball {
        let velocity = self.turned(ball.velocity);
        Ball { position: self.point(ball.position), velocity, radius: self.length(ball.radius), ..*ball }
    }

    pub fn part(&self, part: &Part) -> Part {
        let mut part = part.clone();
        match &mut part {
            Part::Obstacle(listed) => {
                self.apply_to(&mut listed.base);
                if let Some(motion) = &mut listed.extra.motion {
                    motion.pivot = motion.pivot.map(|pivot| self.point(pivot));
                }
            }
            Part::Emitter(emitter) => {
                emitter.position = self.point(emitter.position);
                emitter.velocity = self.turned(emitter.velocity).map(tidy);
                emitter.width = self.length(emitter.width);
            }
            Part::Link(link) => {
                if let ListedEnd::Point(point) = &mut link.to {
                    *point = self.point(*point);
                }
                link.length = link.length.map(|length| self.length(length));
            }
        }
        part
    }

    pub fn apply_to(&self, obstacle: &mut Obstacle) {
        match obstacle {
            // They stand on the floor, so a turn only carries them along.
            Obstacle::Stairs(stairs) => {
                stairs.top_left = self.point(stairs.top_left);
                stairs.step_width = self.length(stairs.step_width);
                stairs.step_height = self.length(stairs.step_height);
            }
            Obstacle::Segment(segment) => {
                segment.from = self.point(segment.from);
                segment.to = self.point(segment.to);
            }
            Obstacle::Peg(peg) => {
                peg.position = self.point(peg.position);
                peg.radius = self.length(peg.radius);
            }
            Obstacle::CircularArc(arc) => {
                arc.centre = self.point(arc.centre);
                arc.radius = self.length(arc.radius);
                if self.degrees != 0.0 {
                    arc.degrees = arc_ends(arc.degrees[0] + self.degrees, arc.extent());
                }
            }
            Obstacle::Polyline(path) => path.points.iter_mut().for_each(|point| *point = self.point(*point)),
        }
    }
}

/// The two ends of an arc that runs anticlockwise from `start` through `extent`, all in degrees.
pub fn arc_ends(start: f64, extent: f64) -> [f64; 2] {
    // In 1,024ths of a degree the sum is exact, so a whole circle stays whole.
    let start = (start.rem_euclid(360.0) * 1024.0).round() / 1024.0;
    [start, start + extent]
}
