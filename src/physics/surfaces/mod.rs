//! Walls, stairs, segments and pegs: their shapes, and the systems that find the balls near them.

mod clearance;
mod stairs;
mod surface;

pub use clearance::Clearance;
pub use surface::Surface;

use super::body::{Bodies, Body};
use super::broad_phase::{Bounds, BoxGrid, Cells, Grid, Pair, Pairs, Tube, drop_repeats};
use super::limits::Refusal;
use super::tolerances::DEEPEST;
use super::{Peg, Physics, Room, Segment, Stage, Stairs, StepReport, SurfaceKind, Workers};
use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Marks the key of a surface, where a ball's slot could stand too.
const SURFACE: u32 = 1 << 31;
/// Places in the list that are kept for the floor, the walls and the ceiling.
const ROOM_SIDES: usize = 4;
/// About the most entries in a grid of surfaces, however long or large they are.
const MOST_ENTRIES: f64 = 2e6;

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

#[derive(Default)]
struct Index {
    grid: BoxGrid,
    bounds: Bounds,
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
    #[inline]
    pub fn near(&self, tube: Tube, found: &mut Vec<u32>) {
        self.walls_near(tube, found);
        self.stairs_near(tube, found);
        self.indexed_near(&self.obstacle_index, tube, found);
    }

    #[inline]
    fn walls_near(&self, (from, to, radius): Tube, found: &mut Vec<u32>) {
        let bounds = Bounds::swept(from, to, radius);
        let (min, max) = (bounds.min(), bounds.max());
        let (width, top) = (self.room.width, self.room.headroom());
        let reached = [min.y <= 0.0, min.x <= 0.0, max.x >= width, max.y >= top];
        if reached[0] | reached[1] | reached[2] | reached[3] {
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
            self.all.push(Surface::between(line.from, line.to, line.restitution, SurfaceKind::Segment, entity));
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

impl Index {
    /// An index of the surfaces from `first` on.
    fn new(all: &[Surface], first: usize) -> Self {
        let surfaces = &all[first..];
        let stretch = |s: &Surface, from, to| Bounds::swept(s.point(from), s.point(to), s.radius);
        let Some(bounds) = surfaces.iter().map(|s| stretch(s, 0.0, s.span[1])).reduce(Bounds::union) else {
            return default();
        };
        let (extent, cells) = (bounds.half * 2.0, (4 * surfaces.len()).max(1024));
        let length: f64 = surfaces.iter().map(|s| s.span[1]).sum();
        let area: f64 = surfaces.iter().map(|s| 4.0 * s.radius * s.radius).sum();
        let fitting = (extent.element_product() / cells as f64).sqrt().max(extent.max_element() / cells as f64);
        let size = fitting.max(4.0 * length / MOST_ENTRIES).max((area / MOST_ENTRIES).sqrt()).max(1e-4);
        let mut grid = BoxGrid::default();
        grid.reset(Cells::new(bounds, size, 4 * cells));
        for (index, surface) in all.iter().enumerate().skip(first) {
            // A slanted line is listed piece by piece, since its box is mostly empty.
            let pieces = (surface.span[1] / size).ceil().max(1.0);
            let at = |piece: u32| surface.span[1] * f64::from(piece) / pieces;
            for piece in 0..pieces as u32 {
                grid.insert(index as u32 | SURFACE, &stretch(surface, at(piece), at(piece + 1)));
            }
        }
        Self { grid, bounds }
    }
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
    fn pair_with(&mut self, near: impl Fn(Tube, &mut Vec<u32>) + Sync) {
        let (bodies, grid) = (&*self.bodies, &*self.grid);
        let jobs = self.pairs.iter_mut().enumerate().map(|(strip, pairs)| (bodies.active_slots(strip), pairs));
        self.workers.for_each(jobs.filter(|(slots, _)| !slots.is_empty()), |(slots, pairs)| {
            let mut found = Vec::new();
            for (a, tube) in slots.clone().zip(grid.tubes(slots)) {
                near(tube, &mut found);
                if !found.is_empty() {
                    let awake = !bodies.all[a as usize].rest.asleep;
                    pairs.extend(found.drain(..).filter(|_| awake).map(|b| Pair { a, b }));
                }
            }
        });
        self.report.lap(Stage::Surfaces);
    }
}

/// Pairs each ball with the sides of the room that it can reach, for the resolver to bounce it off.
pub fn bounce_off_walls_and_floor(surfaces: Res<Surfaces>, mut pairing: Pairing) {
    pairing.pair_with(|tube, found| surfaces.walls_near(tube, found));
}

/// Pairs each ball with the treads and risers that it can reach. Their ends are the corners.
pub fn collide_with_stairs(surfaces: Res<Surfaces>, mut pairing: Pairing) {
    if !surfaces.stair_index.grid.is_empty() {
        pairing.pair_with(|tube, found| surfaces.stairs_near(tube, found));
    }
}

/// Pairs each ball with the segments and pegs that it can reach.
pub fn collide_with_segments_and_pegs(surfaces: Res<Surfaces>, mut pairing: Pairing) {
    if !surfaces.obstacle_index.grid.is_empty() {
        pairing.pair_with(|tube, found| surfaces.indexed_near(&surfaces.obstacle_index, tube, found));
    }
}

/// Puts a ball that a wall or a staircase has moved over back at its surface, with no change of
/// speed. Easing does the rest in the next steps.
pub fn lift_out_of_solids(mut bodies: ResMut<Bodies>, surfaces: Res<Surfaces>, workers: Res<Workers>) {
    let valid = surfaces.stairs.iter().map(|(_, stairs)| *stairs).filter(|stairs| stairs.check().is_ok());
    let staircases: Vec<_> = valid.collect();
    workers.for_each(bodies.active(), |(_, strip)| {
        for body in strip.iter_mut().filter(|body| !body.rest.asleep) {
            keep_inside(body, &surfaces.room);
            if !staircases.is_empty() {
                stairs::lift_out(body, &staircases, &surfaces.room);
            }
        }
    });
}

#[inline]
fn keep_inside(body: &mut Body, room: &Room) {
    let clearance = body.radius * (1.0 - DEEPEST);
    let (low, high) = (DVec2::splat(clearance), DVec2::new(room.width, room.headroom()) - clearance);
    let DVec2 { x, y } = body.position;
    if (x < low.x) | (y < low.y) | (x > high.x) | (y > high.y) {
        let inside = body.position.max(low).min(high);
        let depth = inside - body.position;
        // Balls from different depths land apart, so that easing can tell which way each goes.
        body.position = inside + depth * (body.radius * DEEPEST / (depth.length() + body.radius));
    }
}
