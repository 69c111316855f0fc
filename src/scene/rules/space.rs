//! The free space that balls may grow or be copied into. It keeps a scene within its limits.

use crate::physics::{BallCollisions, Clearance, Position, Radius, Room};
use crate::platform::CAPACITY;
use crate::scene::check::DENSEST;
use crate::scene::scatter::clearance;
use crate::scene::{Ball, Poured, Scene, present_fixtures, reading};
use bevy::ecs::entity::EntityHashMap;
use bevy::math::DVec2;
use bevy::prelude::*;
use std::f64::consts::PI;

/// How far from a ball's centre it and its copy can reach, in radii, when it has doubled.
const REACH: f64 = 7.1;

#[derive(Clone, Copy)]
struct Disc {
    centre: DVec2,
    radius: f64,
}

pub struct Space {
    room: Room,
    obstacles: Clearance,
    /// The balls nearby as they were, from left to right, and the largest radius among them, m.
    near: Vec<(Entity, Disc)>,
    largest: f64,
    /// What has been taken since.
    grown: EntityHashMap<Disc>,
    copies: Vec<Disc>,
    balls_collide: bool,
    /// The area that balls may still come to cover, m².
    spare_area: f64,
    /// The balls that there were, and those that emitters have yet to pour.
    balls: usize,
    to_pour: usize,
}

impl Space {
    /// The space around some balls, if there are any.
    pub fn around(world: &World, balls: impl Iterator<Item = Entity>) -> Option<Self> {
        let mut query = reading::<(Entity, &Position, &Radius)>(world);
        let boxes =
            balls.filter_map(|ball| query.get(world, ball).ok().map(|(_, at, radius)| (at.0, REACH * radius.0)));
        let boxes = boxes.map(|(centre, reach)| [centre - reach, centre + reach]);
        let [low, high] = boxes.reduce(|[a, b], [c, d]| [a.min(c), b.max(d)])?;

        let scene = world.resource::<Scene>();
        let mut spare_area = DENSEST * scene.room.width * scene.room.headroom();
        let mut near = Vec::new();
        for (ball, &Position(centre), &Radius(radius)) in query.iter(world) {
            spare_area -= PI * radius * radius;
            if (centre + radius).cmpge(low).all() && (centre - radius).cmple(high).all() {
                near.push((ball, Disc { centre, radius }));
            }
        }
        near.sort_unstable_by(|(_, a), (_, b)| a.centre.x.total_cmp(&b.centre.x));
        let poured = world.resource::<Poured>();
        Some(Self {
            room: scene.room,
            obstacles: clearance(&scene.room, present_fixtures(world), [low, high], std::iter::empty()),
            largest: near.iter().map(|(_, disc)| disc.radius).fold(0.0, f64::max),
            near,
            grown: default(),
            copies: Vec::new(),
            balls_collide: scene.physics.ball_collisions != BallCollisions::Off,
            spare_area,
            balls: query.iter(world).len(),
            to_pour: scene.emitters.iter().map(|one| one.limit.saturating_sub(poured.by(one)) as usize).sum(),
        })
    }

    pub fn ball_count(&self) -> usize {
        self.balls + self.copies.len()
    }

    /// Takes the space for a ball to become `grown`, and says whether there was any.
    pub fn take_for_growth(&mut self, entity: Entity, ball: &Ball, grown: &Ball) -> bool {
        let area = PI * (grown.radius * grown.radius - ball.radius * ball.radius);
        self.take(grown, area, entity).map(|disc| self.grown.insert(entity, disc)).is_some()
    }

    pub fn take_for_copy(&mut self, copy: &Ball) -> bool {
        let area = PI * copy.radius * copy.radius;
        ((self.ball_count() + self.to_pour) as f64) < CAPACITY.balls
            && self.take(copy, area, Entity::PLACEHOLDER).map(|disc| self.copies.push(disc)).is_some()
    }

    fn take(&mut self, ball: &Ball, area: f64, own: Entity) -> Option<Disc> {
        let disc = Disc { centre: ball.position, radius: ball.radius };
        let is_free = ball.check(&self.room).is_ok()
            && self.obstacles.fits(disc.centre, disc.radius)
            && (!self.balls_collide || area <= self.spare_area && self.is_clear_of_balls(disc, own));
        is_free.then(|| {
            self.spare_area -= area;
            disc
        })
    }

    fn is_clear_of_balls(&self, disc: Disc, own: Entity) -> bool {
        let left_of = |x: f64| self.near.partition_point(|(_, other)| other.centre.x < x);
        let reach = disc.radius + self.largest;
        let in_column = &self.near[left_of(disc.centre.x - reach)..left_of(disc.centre.x + reach)];
        let known = in_column.iter().map(|(ball, other)| (ball, other)).chain(&self.grown);
        let mut others = known.filter(|(ball, _)| **ball != own).map(|(_, other)| other).chain(&self.copies);
        others.all(|other| other.centre.distance_squared(disc.centre) >= (other.radius + disc.radius).powi(2))
    }
}
