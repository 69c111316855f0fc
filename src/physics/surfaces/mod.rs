//! Walls, stairs, segments and pegs: their shapes, and the systems that find the balls near them.

mod clearance;
mod index;
mod lifting;
mod stairs;
mod surface;

pub use clearance::Clearance;
pub use lifting::{is_outside, lift_out_of_solids};
pub use surface::Surface;

use super::body::Bodies;
use super::broad_phase::{Bounds, Grid, Pair, Pairs, Picked, Tube, drop_repeats};
use super::limits::Refusal;
use super::{Peg, Physics, Room, Segment, Stage, Stairs, StepReport, SurfaceKind, Workers};
use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;
use index::Index;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Marks the key of a surface, where a ball's slot could stand too.
const SURFACE: u32 = 1 << 31;
/// Places in the list that are kept for the floor, the walls and the ceiling.
const ROOM_SIDES: usize = 4;

/// Everything fixed that a ball can hit.
#[derive(Resource, Default)]
pub struct Surfaces {
    all: Vec<Surface>,
    room: Room,
    stairs: Vec<(Entity, Stairs)>,
    segments: Vec<(Entity, Segment)>,
    pegs: Vec<(Entity, Peg)>,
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

    /// Differs when any obstacle does.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// Appends the keys of all surfaces that a ball in `tube` can touch.
    #[inline(always)]
    pub fn near(&self, tube: Tube, found: &mut Vec<u32>) {
        self.walls_near(tube, found);
        if self.all.len() > ROOM_SIDES {
            self.stairs_near(tube, found);
            self.indexed_near(&self.obstacle_index, tube, found);
        }
    }

    #[inline(always)]
    fn walls_near(&self, (from, to, radius): Tube, found: &mut Vec<u32>) {
        let Bounds { centre, half } = Bounds::swept(from, to, radius);
        let (low, high) = (centre, DVec2::new(self.room.width, self.room.headroom()) - centre);
        if (low.x <= half.x) | (low.y <= half.y) | (high.x <= half.x) | (high.y <= half.y) {
            let reached = [low.y <= half.y, low.x <= half.x, high.x <= half.x, high.y <= half.y];
            // A ball behind a wall is brought back when the step ends.
            let sides = (0..ROOM_SIDES).filter(|&side| reached[side] && self.all[side].height(from) > 0.0);
            found.extend(sides.map(|side| side as u32 | SURFACE));
        }
    }

    #[inline]
    fn stairs_near(&self, tube: Tube, found: &mut Vec<u32>) {
        let before = found.len();
        self.indexed_near(&self.stair_index, tube, found);
        // A ball inside the stairs is lifted out when the step ends.
        if found.len() > before && self.stairs.iter().any(|(_, stairs)| stairs.contains(tube.0)) {
            found.truncate(before);
        }
    }

    #[inline]
    fn indexed_near(&self, index: &Index, (from, to, radius): Tube, found: &mut Vec<u32>) {
        let bounds = Bounds::swept(from, to, radius);
        if index.grid.is_empty() || !index.bounds.meets(&bounds) {
            return;
        }
        let (before, middle, reach) = (found.len(), (from + to) / 2.0, radius + (to - from).abs().element_sum() / 2.0);
        index.grid.for_each_near(&bounds, |key| {
            let surface = self.get(key);
            if surface.nearest(middle).distance_squared(middle) <= (reach + surface.radius) * (reach + surface.radius) {
                found.push(key);
            }
        });
        drop_repeats(found, before);
    }

    fn set_room(&mut self, room: &Room, physics: &Physics) {
        let sides = [
            Surface::wall(DVec2::ZERO, DVec2::X, physics.floor_restitution, SurfaceKind::Floor),
            Surface::wall(DVec2::ZERO, DVec2::NEG_Y, physics.wall_restitution, SurfaceKind::Wall),
            Surface::wall(DVec2::X * room.width, DVec2::Y, physics.wall_restitution, SurfaceKind::Wall),
            Surface::wall(DVec2::Y * room.height, DVec2::NEG_X, physics.wall_restitution, SurfaceKind::Ceiling),
        ];
        self.all.splice(..self.all.len().min(ROOM_SIDES), sides);
        self.room = *room;
    }

    fn rebuild_obstacles(&mut self) {
        self.all.truncate(ROOM_SIDES);
        for (entity, stairs) in self.stairs.iter().filter(|(entity, stairs)| is_valid(*entity, stairs.check())) {
            let edge = |(from, to)| Surface::between(from, to, stairs.restitution, SurfaceKind::Stairs, *entity);
            self.all.extend(stairs::edges(stairs).map(edge));
        }
        self.stair_index = Index::new(&self.all, ROOM_SIDES);
        let first_obstacle = self.all.len();
        for &(entity, line) in self.segments.iter().filter(|(entity, line)| is_valid(*entity, line.check())) {
            self.all.push(Surface::of_segment(&line, entity));
        }
        for &(entity, peg) in self.pegs.iter().filter(|(entity, peg)| is_valid(*entity, peg.check())) {
            let point = Surface::between(peg.position, peg.position, peg.restitution, SurfaceKind::Peg, entity);
            self.all.push(Surface { radius: peg.radius, ..point });
        }
        self.obstacle_index = Index::new(&self.all, first_obstacle);

        let mut hasher = DefaultHasher::new();
        for Surface { origin, along, span, radius, restitution, .. } in &self.all[ROOM_SIDES..] {
            [origin.x, origin.y, along.x, along.y, span[1], *radius, *restitution].map(f64::to_bits).hash(&mut hasher);
        }
        self.digest = if self.all.len() > ROOM_SIDES { hasher.finish() } else { 0 };
    }
}

fn is_valid(entity: Entity, verdict: Result<(), Refusal>) -> bool {
    verdict.inspect_err(|reason| warn_once!("obstacle {entity} is set aside: {reason}")).is_ok()
}

/// Brings `kept` up to date, and says whether it had to.
fn refresh<T: Component + Copy + PartialEq>(kept: &mut Vec<(Entity, T)>, query: &Query<(Entity, &T)>) -> bool {
    let current = || query.iter().map(|(entity, obstacle)| (entity, *obstacle));
    let changed = !current().eq(kept.iter().copied());
    if changed {
        *kept = current().collect();
    }
    changed
}

/// Turns the room and the obstacles into surfaces.
pub fn update_surfaces(
    mut surfaces: ResMut<Surfaces>,
    (room, physics): (Res<Room>, Res<Physics>),
    stairs: Query<(Entity, &Stairs)>,
    segments: Query<(Entity, &Segment)>,
    pegs: Query<(Entity, &Peg)>,
    mut report: ResMut<StepReport>,
) {
    let surfaces = &mut *surfaces;
    surfaces.set_room(&room, &physics);
    if refresh(&mut surfaces.stairs, &stairs)
        | refresh(&mut surfaces.segments, &segments)
        | refresh(&mut surfaces.pegs, &pegs)
    {
        surfaces.rebuild_obstacles();
    }
    report.lap(Stage::Surfaces);
}

/// What a system needs to pair balls with its kind of surface.
#[derive(SystemParam)]
pub struct Pairing<'w> {
    bodies: Res<'w, Bodies>,
    grid: Res<'w, Grid>,
    workers: Res<'w, Workers>,
    pairs: ResMut<'w, Pairs>,
    report: ResMut<'w, StepReport>,
}

impl Pairing<'_> {
    /// Asks `near` about every ball whose path is `picked` by its box.
    fn pair_with(&mut self, picked: Picked, near: impl Fn(Tube, &mut Vec<u32>) + Sync) {
        let (bodies, grid) = (&*self.bodies, &*self.grid);
        let jobs = self.pairs.iter_mut().enumerate().map(|(strip, pairs)| (bodies.active_slots(strip), pairs));
        self.workers.for_each(jobs.filter(|(slots, _)| !slots.is_empty()), |(slots, pairs)| {
            let mut found = Vec::new();
            grid.for_each_picked(slots, picked, |a| {
                near(grid.tube(&grid.path(a), 0.0), &mut found);
                if !found.is_empty() {
                    let awake = !bodies.all[a as usize].rest.asleep;
                    pairs.extend(found.drain(..).filter(|_| awake).map(|b| Pair { a, b }));
                }
            });
        });
        self.report.lap(Stage::Surfaces);
    }
}

/// Pairs each ball with the sides of the room that it can reach, for the resolver to bounce it off.
pub fn bounce_off_walls_and_floor(surfaces: Res<Surfaces>, mut pairing: Pairing) {
    let top = if surfaces.room.ceiling { surfaces.room.height } else { 1e30 };
    let inside = Picked::Leaving(DVec2::ZERO, DVec2::new(surfaces.room.width, top));
    pairing.pair_with(inside, |tube, found| surfaces.walls_near(tube, found));
}

/// Pairs each ball with the treads and risers that it can reach. Their ends are the corners.
pub fn collide_with_stairs(surfaces: Res<Surfaces>, mut pairing: Pairing) {
    if !surfaces.stair_index.grid.is_empty() {
        pairing
            .pair_with(Picked::Entering(surfaces.stair_index.bounds), |tube, found| surfaces.stairs_near(tube, found));
    }
}

/// Pairs each ball with the segments and pegs that it can reach.
pub fn collide_with_segments_and_pegs(surfaces: Res<Surfaces>, mut pairing: Pairing) {
    if !surfaces.obstacle_index.grid.is_empty() {
        pairing.pair_with(Picked::Entering(surfaces.obstacle_index.bounds), |tube, found| {
            surfaces.indexed_near(&surfaces.obstacle_index, tube, found)
        });
    }
}
