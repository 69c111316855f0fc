//! What lies along a ray, or at a point.

use crate::physics::surfaces::{Fixtures, Line, Shape, Spot, Surface, sides};
use crate::physics::{NoWalls, Physics, Position, Radius, Room, Struck};
use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;

/// Asks what is where, in any system. It reads the balls' components, so it is right before the first
/// step too, and each question takes time in proportion to the number of balls and obstacles.
#[derive(SystemParam)]
pub struct SpatialQuery<'w, 's> {
    balls: Query<'w, 's, (Entity, &'static Position, &'static Radius)>,
    fixtures: Fixtures<'w, 's>,
    room: Res<'w, Room>,
    no_walls: Option<Res<'w, NoWalls>>,
}

/// The first thing along a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// What it is.
    pub struck: Struck,
    /// From the ray's origin, m.
    pub distance: f64,
    /// m.
    pub point: DVec2,
    /// The unit vector out of what was hit, on the ray's side.
    pub normal: DVec2,
}

impl SpatialQuery<'_, '_> {
    /// The first ball, obstacle or side of the room within `reach` metres of `origin` along `direction`.
    /// Sensors do not count, nor does a ball or a peg that the ray starts in.
    pub fn cast_ray(&self, origin: DVec2, direction: DVec2, reach: f64) -> Option<RayHit> {
        self.cast_ray_where(origin, direction, reach, |_| true)
    }

    /// The same, passing through every ball and obstacle that is not `wanted`.
    pub fn cast_ray_where(
        &self,
        origin: DVec2,
        direction: DVec2,
        reach: f64,
        wanted: impl Fn(Entity) -> bool,
    ) -> Option<RayHit> {
        let direction = direction.try_normalize()?;
        let hit = |(distance, normal): (f64, DVec2), struck| RayHit {
            struck,
            distance,
            point: origin + direction * distance,
            normal,
        };
        let on_balls = self.balls.iter().filter(|(ball, ..)| wanted(*ball)).filter_map(|(ball, position, radius)| {
            let disc = Shape::Line(Line::new(position.0, position.0, radius.0));
            Some(hit(cross(&disc, origin, direction)?, Struck::Ball(ball)))
        });
        let on_surface = |surface: Surface| {
            let crossing = cross(&surface.shape, origin, direction)?;
            let piece = surface.piece_at(Spot { centre: origin + direction * crossing.0, time: 0.0 });
            Some(hit(crossing, Struck::Surface(piece.kind, piece.entity)))
        };
        let count = if self.no_walls.is_some() { 0 } else { 3 + usize::from(self.room.ceiling) };
        let walls = sides(&self.room, &Physics::default()).into_iter().take(count);
        let fixtures = self.fixtures.valid().filter(|(fixture, _)| !fixture.is_sensor && wanted(fixture.entity));
        let surfaces = fixtures.flat_map(|(fixture, _)| fixture.surfaces());
        let hits = on_balls.chain(walls.chain(surfaces).filter_map(on_surface));
        hits.filter(|hit| hit.distance <= reach).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The balls, and then the obstacles and sensors, that enclose `point` or are within `reach` metres of it.
    pub fn at_point(&self, point: DVec2, reach: f64) -> impl Iterator<Item = Entity> {
        let balls = self.balls.iter().filter(move |(_, position, radius)| position.distance(point) <= radius.0 + reach);
        let fixtures = self.fixtures.valid().filter(move |(fixture, _)| {
            fixture.encloses(point) || fixture.outline().any(|part| part.distance_to(point) <= reach)
        });
        balls.map(|(ball, ..)| ball).chain(fixtures.map(|(fixture, _)| fixture.entity))
    }
}

/// How far along a ray it first meets a shape, and the normal there.
fn cross(shape: &Shape, origin: DVec2, direction: DVec2) -> Option<(f64, DVec2)> {
    let through_circle = |centre: DVec2, radius: f64| {
        let aside = direction.perp_dot(centre - origin);
        let half_chord = (radius * radius - aside * aside).sqrt();
        let middle = direction.dot(centre - origin);
        let crossing = |side: f64| {
            let distance = middle - side * half_chord;
            (distance, (origin + direction * distance - centre) * (side / radius))
        };
        [crossing(1.0), crossing(-1.0)]
    };
    let is_ahead = |(distance, _): &(f64, DVec2)| *distance >= 0.0;
    match shape {
        Shape::Line(line) if line.radius > 0.0 => Some(through_circle(line.origin, line.radius)[0]).filter(is_ahead),
        Shape::Line(line) => {
            let slope = line.along.perp_dot(direction);
            let distance = -line.height(origin) / slope;
            let along = line.along.dot(origin + direction * distance - line.origin);
            let is_on_it = distance.is_finite() && (line.span[0]..=line.span[1]).contains(&along);
            is_on_it.then(|| (distance, line.along.perp() * -slope.signum())).filter(is_ahead)
        }
        Shape::Arc(arc) => (through_circle(arc.centre, arc.radius).into_iter().filter(is_ahead))
            .find(|(distance, _)| arc.is_beside(origin + direction * *distance)),
    }
}
