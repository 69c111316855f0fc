//! Everything fixed that a ball can hit. The room and every kind of obstacle become [`Surface`]s,
//! which are all that the solver knows of them.

mod clearance;
mod index;
mod joining;
mod obstacles;
mod stairs;
mod surface;
mod walls;

pub use clearance::Clearance;
pub use obstacles::collide_with_obstacles;
pub use stairs::{collide_with_stairs, stair_outline};
pub use surface::{Piece, Surface};
pub use walls::{bounce_off_fixed, bounce_off_walls_and_floor};

use super::broad_phase::Tube;
use super::packing::mix;
use super::{Obstacle, Obstacles, Physics, Room, Stage, Stairs, StepReport, SurfaceKind};
use bevy::math::DVec2;
use bevy::prelude::*;
use index::Index;

/// Marks the key of a surface, where a ball's slot could stand too.
const SURFACE: u32 = 1 << 31;

#[derive(Resource, Default)]
pub struct Surfaces {
    /// The sides of the room, then the edges of stairs, then the rest.
    all: Vec<Surface>,
    room: Room,
    /// What the surfaces were made from.
    obstacles: Vec<(Entity, Obstacle)>,
    staircases: Vec<Stairs>,
    stair_index: Index,
    obstacle_index: Index,
    digest: u64,
}

#[inline]
pub fn is_surface(key: u32) -> bool {
    key & SURFACE != 0
}

impl Surfaces {
    #[inline]
    pub fn get(&self, key: u32) -> &Surface {
        &self.all[(key & !SURFACE) as usize]
    }

    /// Whether a key from an earlier step still names some surface.
    pub fn has(&self, key: u32) -> bool {
        ((key & !SURFACE) as usize) < self.all.len()
    }

    /// Differs when any obstacle does.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// Appends the keys of all surfaces that a ball in `tube` can touch.
    #[inline(always)]
    pub fn near(&self, tube: Tube, found: &mut Vec<u32>) {
        self.walls_near(tube, found);
        if self.all.len() > walls::SIDES {
            self.stairs_near(tube, found);
            self.obstacle_index.near(&self.all, tube, found);
        }
    }

    /// If a ball's centre is within a solid: the nearest place outside.
    /// `clearance` says how far from a face to put the centre, given how far it was behind it.
    pub fn way_out(&self, centre: DVec2, radius: f64, clearance: impl Fn(f64) -> f64 + Copy) -> Option<DVec2> {
        let through_stairs = |stairs| stairs::way_out(stairs, centre, radius, &self.room, clearance);
        walls::way_out(&self.room, centre, clearance).or_else(|| self.staircases.iter().find_map(through_stairs))
    }

    /// The number of solids that a ball can be within.
    pub fn solids(&self) -> usize {
        1 + self.staircases.len()
    }

    fn set_room(&mut self, room: &Room, physics: &Physics) {
        self.all.splice(..self.all.len().min(walls::SIDES), walls::sides(room, physics));
        self.room = *room;
    }

    fn set_obstacles(&mut self, obstacles: Vec<(Entity, Obstacle)>) {
        let mut parts = Vec::new();
        self.staircases.clear();
        for (entity, obstacle) in obstacles.iter().filter(|(_, obstacle)| obstacle.check().is_ok()) {
            let piece =
                Piece { start: 0.0, restitution: obstacle.restitution(), kind: obstacle.kind(), entity: Some(*entity) };
            parts.extend(obstacle.outline().into_iter().map(|outline| Surface::new(outline, piece)));
            if let Obstacle::Stairs(stairs) = obstacle {
                self.staircases.push(*stairs);
            }
        }
        let is_stairs = |surface: &Surface| surface.pieces.iter().any(|piece| piece.kind == SurfaceKind::Stairs);
        let (edges, others): (Vec<_>, Vec<_>) = joining::join_lines(parts).into_iter().partition(is_stairs);
        let first_other = walls::SIDES + edges.len();
        self.all.truncate(walls::SIDES);
        self.all.extend(edges.into_iter().chain(others));
        self.stair_index = Index::new(&self.all, walls::SIDES..first_other);
        self.obstacle_index = Index::new(&self.all, first_other..self.all.len());
        self.digest = self.all[walls::SIDES..].iter().fold(0, |digest, surface| {
            let Surface { origin, along, span, radius, pieces } = surface;
            let shape = mix(digest, [origin.x, origin.y, along.x, along.y, span[1], *radius]);
            pieces.iter().fold(shape, |digest, piece| mix(digest, [piece.start, piece.restitution]))
        });
        self.obstacles = obstacles;
    }
}

/// Turns the room and the obstacles into surfaces. An invalid obstacle is reported and left out.
pub fn update_surfaces(
    mut surfaces: ResMut<Surfaces>,
    (room, physics): (Res<Room>, Res<Physics>),
    obstacles: Obstacles,
    mut reported: Local<Vec<Entity>>,
    mut report: ResMut<StepReport>,
) {
    surfaces.set_room(&room, &physics);
    if !obstacles.iter().eq(surfaces.obstacles.iter().cloned()) {
        let were_invalid = std::mem::take(&mut *reported);
        for (entity, obstacle) in obstacles.iter() {
            if let Err(reason) = obstacle.check() {
                if !were_invalid.contains(&entity) {
                    warn!("obstacle {entity} is set aside: {reason}");
                }
                reported.push(entity);
            }
        }
        surfaces.set_obstacles(obstacles.iter().collect());
    }
    report.lap(Stage::Surfaces);
}
