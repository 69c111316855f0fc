//! The free space that new balls can go into.

use super::{Scene, present_fixtures, reading};
use crate::physics::{BallCollisions, Bounds, BoxGrid, Clearance, Fixture, Position, Radius, Room};
use bevy::math::DVec2;
use bevy::prelude::*;

/// The room's obstacles, as far as they reach into a box.
fn obstacles_in(room: &Room, fixtures: impl Iterator<Item = Fixture>, [low, high]: [DVec2; 2]) -> Clearance {
    let is_near = |[min, max]: [DVec2; 2]| min.cmple(high).all() && max.cmpge(low).all();
    Clearance::among(room, fixtures.filter(|fixture| is_near(fixture.bounds())))
}

impl Scene {
    /// The free space at the start, around the obstacles and `balls`, for balls that lie within a box.
    pub fn clearance(&self, [low, high]: [DVec2; 2], balls: impl Iterator<Item = (DVec2, f64)>) -> Clearance {
        let near =
            balls.filter(|&(centre, radius)| (centre + radius).cmpge(low).all() && (centre - radius).cmple(high).all());
        let fixtures = self.obstacles().map(|obstacle| obstacle.fixture());
        obstacles_in(&self.room, fixtures, [low, high]).with_balls(near.collect(), &[])
    }
}

/// The free space at present, for balls that lie within any of some boxes. With it come the balls that are in the
/// way, in the order of their numbers. Each ball is looked at once, however many boxes there are.
pub fn free_space(world: &World, boxes: &[Bounds]) -> (Clearance, Vec<Entity>) {
    let scene = world.resource::<Scene>();
    let area = boxes.iter().copied().reduce(Bounds::union).unwrap_or_default();
    let grid = BoxGrid::of(boxes.iter().copied());
    let mut entities = Vec::new();
    let mut discs = Vec::new();
    if scene.physics.ball_collisions != BallCollisions::Off {
        reading::<(Entity, &Position, &Radius)>(world).iter(world).for_each(|(ball, position, radius)| {
            let bounds = Bounds::swept(position.0, position.0, radius.0);
            let mut is_near = false;
            if area.meets(&bounds) {
                grid.for_each_near(&bounds, |number| is_near |= boxes[number as usize].meets(&bounds));
            }
            if is_near {
                entities.push(ball);
                discs.push((position.0, radius.0));
            }
        });
    }
    (obstacles_in(&scene.room, present_fixtures(world), [area.min(), area.max()]).with_balls(discs, boxes), entities)
}
