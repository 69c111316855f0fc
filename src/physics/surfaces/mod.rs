//! Everything but balls that a ball can hit. The room and every kind of obstacle become [`Surface`]s,
//! which are all that the solver knows of them.

mod approach;
mod clearance;
mod fixture;
mod index;
mod joining;
mod line;
mod moving;
mod obstacles;
mod stairs;
mod surface;
mod sweep;
mod walls;

pub use clearance::Clearance;
pub use fixture::{Fixture, Fixtures};
pub use line::Line;
pub use moving::move_obstacles;
pub use obstacles::collide_with_obstacles;
pub use stairs::{collide_with_stairs, stair_outline};
pub use surface::{Hop, Piece, Shape, Spot, Surface};
pub use sweep::Sweep;
pub use walls::{bounce_off_surface, bounce_off_walls_and_floor, sides};

use super::broad_phase::Tube;
use super::changes::Changes;
use super::{Belt, CollisionLayers, Friction, Motion, NoWalls, Physics, Pose, Room, Sensor};
use super::{Stage, StepReport, SurfaceKind};
use bevy::ecs::entity::EntityHashSet;
use bevy::math::DVec2;
use bevy::prelude::*;
use index::Index;
use stairs::{Staircase, Staircases};

/// Marks the key of a surface, where a ball's slot could stand too.
const SURFACE: u32 = 1 << 31;

#[derive(Resource, Default)]
pub struct Surfaces {
    /// The sides of the room, the edges of stairs, the other fixed surfaces, and then those that move.
    all: Vec<Surface>,
    first_moving: usize,
    /// The room, unless it has no walls.
    room: Option<Room>,
    /// The corners of a box with no surface in it: the room if that has no obstacles, and otherwise a point.
    open_space: [DVec2; 2],
    /// What the fixed surfaces were made from.
    fixed: Vec<Fixture>,
    staircases: Staircases,
    stair_index: Index,
    obstacle_index: Index,
    moving_index: Index,
    /// Of the fixed surfaces, and of all.
    fixed_digest: u64,
    digest: u64,
    movers: Vec<Mover>,
    obstacle_count: usize,
    may_have_changed: bool,
    /// Some obstacle has [`CollisionLayers`] of its own.
    pub has_layers: bool,
    /// Some obstacle has a [`Friction`] of its own.
    pub has_frictions: bool,
}

/// An obstacle that has ever moved. Its surfaces are placed anew for each step.
struct Mover {
    fixture: Fixture,
    /// Theirs, in its own coordinates.
    shapes: Vec<Shape>,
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

    /// Differs when anything does that a ball may be at rest on.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The room that balls must fit in.
    pub fn room(&self) -> Room {
        self.room.unwrap_or(Room::BOUNDLESS)
    }

    /// Appends the keys of all surfaces that a ball in `tube` can touch.
    #[inline(always)]
    pub fn near(&self, tube: Tube, found: &mut Vec<u32>) {
        if !tube.is_between(self.open_space) {
            self.search(tube, found);
        }
    }

    #[inline(never)]
    fn search(&self, tube: Tube, found: &mut Vec<u32>) {
        self.walls_near(tube, found);
        self.stairs_near(tube, found);
        self.obstacle_index.near(&self.all, tube, found);
        self.moving_index.near(&self.all, tube, found);
    }

    /// If a ball's centre is within a solid when the step ends: the nearest place outside.
    /// `clearance` says how far from a face to put the centre, given how far it was behind it.
    pub fn way_out(
        &self,
        centre: DVec2,
        radius: f64,
        layers: CollisionLayers,
        clearance: impl Fn(f64) -> f64 + Copy,
    ) -> Option<DVec2> {
        let into_room = |centre| walls::way_out(&self.room?, centre, clearance);
        let staircases = self.staircases.all.iter().filter(|staircase| staircase.layers.meets(layers));
        let off_stairs = |centre| staircases.clone().find_map(|one| one.way_out(centre, radius, self.room, clearance));
        let way_out = |centre: &DVec2| into_room(*centre).or_else(|| off_stairs(*centre));
        // The way out of one solid may lead into another. The room has the last word.
        let outside = std::iter::successors(way_out(&centre), way_out).take(self.staircases.all.len() + 2).last()?;
        into_room(outside).or(Some(outside))
    }

    fn set_room(&mut self, room: &Room, has_walls: bool, physics: &Physics) {
        self.all.splice(..self.all.len().min(walls::SIDES), walls::sides(room, physics));
        self.first_moving = self.first_moving.max(walls::SIDES);
        self.room = has_walls.then_some(*room);
    }

    fn set_fixed(&mut self, fixed: Vec<Fixture>) {
        let is_stairs = |surface: &Surface| surface.pieces.iter().any(|piece| piece.kind == SurfaceKind::Stairs);
        let joined = joining::join(fixed.iter().flat_map(|fixture| fixture.parts(fixture.placement)));
        let (edges, others): (Vec<_>, Vec<_>) = joined.into_iter().partition(is_stairs);
        let first_other = walls::SIDES + edges.len();
        self.all.truncate(walls::SIDES);
        self.all.extend(edges.into_iter().chain(others));
        self.first_moving = self.all.len();
        self.stair_index.rebuild(&self.all, walls::SIDES..first_other);
        self.obstacle_index.rebuild(&self.all, first_other..self.all.len());
        self.fixed_digest = self.all[walls::SIDES..].iter().fold(0, |digest, surface| surface.digest(digest));
        self.staircases = Staircases::of_fixed(&fixed);
        self.fixed = fixed;
    }

    fn set_movers(&mut self, mut movers: Vec<Fixture>) {
        self.all.truncate(self.first_moving);
        movers.sort_by_cached_key(Fixture::rank);
        let mover = |fixture: Fixture| {
            let own = fixture.own_surfaces();
            let shapes = own.iter().map(|surface| surface.shape).collect();
            self.all.extend(own);
            Mover { fixture, shapes }
        };
        self.movers = movers.into_iter().map(mover).collect();
    }

    /// Puts the movers' surfaces where this step starts, and gives them its sweep.
    fn place_movers(&mut self, poses: &Query<&Pose>) {
        self.staircases.forget_moving();
        let mut rest = &mut self.all[self.first_moving..];
        for Mover { fixture, shapes } in &mut self.movers {
            let surfaces = rest.split_off_mut(..shapes.len()).unwrap_or_default();
            let Ok(pose) = poses.get(fixture.entity) else { continue };
            fixture.placement = pose.progress.placement;
            let (start, sweep) =
                pose.last_step.as_ref().map_or((fixture.placement, None), |(start, sweep)| (*start, Some(sweep)));
            shapes.iter().zip(surfaces).for_each(|(own, surface)| surface.place(*own, start, sweep));
            self.staircases.all.extend(Staircase::of(fixture, Some(start)));
        }
        self.moving_index.rebuild(&self.all, self.first_moving..self.all.len());
        // A surface that is moving wakes the balls near it by itself.
        let standing = self.all[self.first_moving..].iter().filter(|surface| surface.sweep().is_none());
        let of_fixed = self.fixed_digest ^ u64::from(self.room.is_some());
        self.digest = standing.fold(of_fixed, |digest, surface| surface.digest(digest));
    }
}

type BesideObstacles<'w, 's> = (
    Changes<'w, 's, Friction, With<Pose>>,
    Changes<'w, 's, Belt>,
    Changes<'w, 's, Motion>,
    Changes<'w, 's, CollisionLayers, With<Pose>>,
    Changes<'w, 's, Sensor>,
);

/// Turns the room and the obstacles into surfaces. An invalid obstacle is reported and left out.
pub fn update_surfaces(
    mut surfaces: ResMut<Surfaces>,
    (room, no_walls, physics): (Res<Room>, Option<Res<NoWalls>>, Res<Physics>),
    (fixtures, poses): (Fixtures, Query<&Pose>),
    (mut frictions, mut belts, mut motions, mut layers, mut sensors): BesideObstacles,
    mut reported: Local<EntityHashSet>,
    mut report: ResMut<StepReport>,
) {
    surfaces.set_room(&room, no_walls.is_none(), &physics);
    surfaces.has_layers = !layers.is_empty();
    surfaces.has_frictions = !frictions.is_empty();
    let may_have_changed = frictions.any() | belts.any() | motions.any() | layers.any() | sensors.any();
    if std::mem::take(&mut surfaces.may_have_changed) || may_have_changed {
        let were_invalid = std::mem::take(&mut *reported);
        let (mut fixed, mut movers) = (Vec::new(), Vec::new());
        for (fixture, pose) in fixtures.all() {
            if let Err(reason) = fixture.check() {
                if !were_invalid.contains(&fixture.entity) {
                    warn!("obstacle {} is set aside: {reason}", fixture.entity);
                }
                reported.insert(fixture.entity);
            } else if !fixture.is_sensor {
                if pose.has_moved { movers.push(fixture) } else { fixed.push(fixture) }
            }
        }
        if fixed != surfaces.fixed {
            surfaces.set_fixed(fixed);
        }
        surfaces.set_movers(movers);
    }
    surfaces.place_movers(&poses);
    let has_obstacles = surfaces.all.len() > walls::SIDES;
    surfaces.open_space = if has_obstacles { default() } else { walls::corners(surfaces.room.as_ref()) };
    report.lap(Stage::Surfaces);
}
