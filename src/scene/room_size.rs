//! Keeps a scene's room and its balls in proportion.

use super::check::DENSEST;
use super::{Scatter, Scene};
use crate::physics::Room;
use bevy::math::{BVec2, DVec2};
use std::sync::Arc;

impl Scene {
    /// The share of the room that the scattered balls cover.
    fn fill(&self) -> f64 {
        self.scatter.iter().map(Scatter::covered_area).sum::<f64>() / (self.room.width * self.room.height)
    }

    /// Enlarges the room, and the areas in it, as far as `max_fill` asks.
    pub fn grow_room(&mut self) {
        self.grow_room_along(BVec2::TRUE);
    }

    /// The same, but only in width or in height if the other is to stay.
    pub fn grow_room_along(&mut self, axes: BVec2) {
        let Some(fill) = self.scatter.iter().filter_map(|scatter| scatter.max_fill).reduce(f64::min) else { return };
        let needed = self.scatter.iter().map(Scatter::covered_area).sum::<f64>() / fill;
        let growth = needed / (self.room.width * self.room.height);
        let factor = if axes.all() { growth.sqrt() } else { growth };
        if factor > 1.0 + 1e-9 {
            let size = DVec2::select(axes, (self.room.size() * factor).ceil(), self.room.size());
            self.room.width = size.x;
            self.room.height = size.y;
            self.scale_areas(DVec2::select(axes, DVec2::splat(factor), DVec2::ONE));
        }
    }

    fn scale_areas(&mut self, factor: DVec2) {
        for scatter in &mut self.scatter {
            scatter.x = scatter.x.map(|x| x.scaled(factor.x));
            scatter.y = scatter.y.map(|y| y.scaled(factor.y));
        }
    }

    /// Whether its balls are a gas with nothing in its way. When the room shrinks onto such a gas, the balls
    /// all close up in proportion: sweeping them into a line along the wall would send a shock through it.
    pub fn is_free_gas(&self) -> bool {
        self.physics.gravity == DVec2::ZERO && self.obstacles().next().is_none() && self.links.is_empty()
    }

    /// Brings balls that were laid out for the room `old` into the scene's own, and has that room stay as it is.
    pub fn fit_into_room(&mut self, old: &Room) {
        let room = self.room;
        let corner = DVec2::new(room.width, room.headroom());
        let factor = (room.size() / old.size()).min(DVec2::ONE);
        let far_corner = |scatter: &Scatter| DVec2::from(scatter.region(old).map(|span| span.max));
        let farthest = self.scatter.iter().map(far_corner).fold(DVec2::ZERO, DVec2::max);
        self.scale_areas(DVec2::select(farthest.cmpgt(corner), factor, DVec2::ONE));

        if self.balls.iter().any(|ball| !room.contains(ball.position)) {
            let factor = if self.is_free_gas() { factor } else { DVec2::ONE };
            for ball in Arc::make_mut(&mut self.balls) {
                let position = ball.position * factor;
                ball.position = DVec2::select(position.cmpgt(corner), corner - ball.radius, position).max(DVec2::ZERO);
            }
        }

        let fill = self.fill();
        for scatter in &mut self.scatter {
            scatter.max_fill = scatter.max_fill.map(|most| most.max(fill)).filter(|most| *most <= DENSEST);
        }
    }
}
