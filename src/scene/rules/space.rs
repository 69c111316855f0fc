//! The space that balls may grow or be copied into. It keeps a scene within its limits.

use crate::physics::{BallCollisions, Bounds, Clearance, Position, Radius, Room};
use crate::platform::CAPACITY;
use crate::scene::check::DENSEST;
use crate::scene::free_space::free_space;
use crate::scene::{Ball, Poured, Scene, reading};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use std::f64::consts::PI;

/// How far from a ball's centre it and its copy can reach, in radii, when it has doubled.
const REACH: f64 = 7.1;

pub struct Space {
    room: Room,
    clearance: Clearance,
    /// What the clearance calls each ball.
    numbers: EntityHashMap<u32>,
    balls_collide: bool,
    /// The area that balls may still come to cover, m².
    spare_area: f64,
    /// The balls that there are with the copies so far, and those that emitters have yet to pour.
    pub ball_count: usize,
    to_pour: usize,
}

impl Space {
    /// The space around some balls, if there are any.
    pub fn around(world: &World, balls: impl Iterator<Item = Entity>) -> Option<Self> {
        let mut query = reading::<(&Position, &Radius)>(world);
        let reach = |(position, radius): (&Position, &Radius)| Bounds::swept(position.0, position.0, REACH * radius.0);
        let boxes: Vec<_> = balls.filter_map(|ball| query.get(world, ball).ok().map(reach)).collect();
        if boxes.is_empty() {
            return None;
        }
        let scene = world.resource::<Scene>();
        let poured = world.resource::<Poured>();
        let covered: f64 = query.iter(world).map(|(_, radius)| PI * radius.0 * radius.0).sum();
        let (clearance, near) = free_space(world, &boxes);
        Some(Self {
            room: scene.room,
            clearance,
            numbers: near.into_iter().zip(0..).collect(),
            balls_collide: scene.physics.ball_collisions != BallCollisions::Off,
            spare_area: DENSEST * scene.room.width * scene.room.headroom() - covered,
            ball_count: query.iter(world).len(),
            to_pour: scene.emitters.iter().map(|one| one.limit.saturating_sub(poured.by(one)) as usize).sum(),
        })
    }

    /// Takes the space for a ball to become `grown`, and says whether there was any.
    pub fn take_for_growth(&mut self, entity: Entity, ball: &Ball, grown: &Ball) -> bool {
        let area = PI * (grown.radius * grown.radius - ball.radius * ball.radius);
        self.take(grown, area, self.numbers.get(&entity).copied())
    }

    pub fn take_for_copy(&mut self, copy: &Ball) -> bool {
        let is_allowed = ((self.ball_count + self.to_pour) as f64) < CAPACITY.balls;
        let is_taken = is_allowed && self.take(copy, PI * copy.radius * copy.radius, None);
        self.ball_count += usize::from(is_taken);
        is_taken
    }

    fn take(&mut self, ball: &Ball, area: f64, number: Option<u32>) -> bool {
        let is_free = ball.check(&self.room).is_ok()
            && (area <= self.spare_area || !self.balls_collide)
            && self.clearance.fits_in_place_of(number, ball.position, ball.radius);
        if is_free && self.balls_collide {
            self.spare_area -= area;
            self.clearance.put_ball(number, ball.position, ball.radius);
        }
        is_free
    }
}
