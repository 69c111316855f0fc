//! Staircases, and how a ball bounces down them.
//!
//! A staircase is solid within its outline of treads and risers. [`collide_with_stairs`] works out
//! when each ball's flight will reach one. The ball then bounces [as off the floor](super::bounce_off_surface),
//! with the stairs' restitution: straight up from a tread, sideways from a riser, and from a corner
//! along the line to its own centre.

use super::{Fixture, Line, Surfaces};
use crate::physics::broad_phase::{Bounds, BoxGrid, Pair, Picked, Tube};
use crate::physics::packing::Body;
use crate::physics::solver::NarrowPhase;
use crate::physics::tolerances::SLOP;
use crate::physics::{CollisionLayers, Obstacle, Outline, Placement, Room, Stairs};
use bevy::math::DVec2;
use bevy::prelude::*;

/// The solid within an outline of stairs.
pub struct Staircase {
    stairs: Stairs,
    /// At the end of the step, and at its start if it is one that moves.
    placement: Placement,
    start: Option<Placement>,
    /// Around it in both places.
    bounds: Bounds,
    pub layers: CollisionLayers,
}

/// Every staircase: those that stand still, which are in a grid, and then those that move.
#[derive(Default)]
pub struct Staircases {
    pub all: Vec<Staircase>,
    fixed: usize,
    grid: BoxGrid,
}

/// Each tread and the riser below it, and then the underside and the back.
pub fn stair_outline(stairs: &Stairs) -> Vec<Outline> {
    let steps = stairs.steps_above_floor();
    let mut corners = Vec::new();
    for step in 0..steps {
        let left = stairs.tread(step);
        corners.extend([left, left.with_x(stairs.tread(step + 1).x)]);
    }
    if steps > 0 {
        corners.extend([stairs.tread(steps).with_y(0.0), stairs.top_left.with_y(0.0), stairs.top_left]);
    }
    corners.windows(2).map(|ends| Outline::line(ends[0], ends[1])).collect()
}

/// Schedules each ball's bounce off a tread, a riser or a corner, or rests it there.
pub fn collide_with_stairs(surfaces: Res<Surfaces>, mut narrow_phase: NarrowPhase) {
    let Some(bounds) = surfaces.staircases.all.iter().map(|staircase| staircase.bounds).reduce(Bounds::union) else {
        return;
    };
    narrow_phase.for_each_ball(Picked::Entering(bounds), |collider, slot, tube, edges| {
        let ball = collider.ball(slot);
        // A gap that traps it is less than its width.
        let reach = tube.bounds().grown(ball.radius);
        if surfaces.staircases.any_near(&reach, |staircase| staircase.may_trap(tube, ball, surfaces.room)) {
            collider.note_in_solid(slot);
        }
        surfaces.stairs_near(tube, edges);
        for &edge in &*edges {
            collider.collide(Pair { a: slot, b: edge });
        }
    });
}

impl Surfaces {
    /// Appends the keys of the fixed edges that a ball in `tube` can touch from outside the stairs.
    #[inline]
    pub(super) fn stairs_near(&self, tube: Tube, found: &mut Vec<u32>) {
        let before = found.len();
        self.stair_index.near(&self.all, tube, found);
        if found.len() > before && self.staircases.any_near(&tube.bounds(), |stairs| stairs.contains(tube.from)) {
            found.truncate(before);
        }
    }
}

impl Staircases {
    pub fn of_fixed(fixtures: &[Fixture]) -> Self {
        let all: Vec<_> = fixtures.iter().filter_map(|fixture| Staircase::of(fixture, None)).collect();
        Self { fixed: all.len(), grid: BoxGrid::of(all.iter().map(|staircase| staircase.bounds)), all }
    }

    pub fn forget_moving(&mut self) {
        self.all.truncate(self.fixed);
    }

    /// Whether `holds` is true of any that may reach into `bounds`.
    #[inline]
    pub fn any_near(&self, bounds: &Bounds, holds: impl Fn(&Staircase) -> bool) -> bool {
        let mut is_found = self.all[self.fixed..].iter().any(|moving| moving.bounds.meets(bounds) && holds(moving));
        self.grid.for_each_near(bounds, |number| is_found = is_found || holds(&self.all[number as usize]));
        is_found
    }
}

impl Staircase {
    /// The solid of a fixture, if that is stairs.
    pub fn of(fixture: &Fixture, start: Option<Placement>) -> Option<Self> {
        let Obstacle::Stairs(stairs) = fixture.obstacle else { return None };
        let [low, high] = fixture.bounds();
        let [first_low, first_high] =
            Fixture { placement: start.unwrap_or(fixture.placement), ..fixture.clone() }.bounds();
        let bounds = Bounds::swept(low.min(first_low), high.max(first_high), 0.0);
        Some(Self { stairs, placement: fixture.placement, start, bounds, layers: fixture.layers })
    }

    /// Whether a point is in it at the start of the step.
    pub fn contains(&self, point: DVec2) -> bool {
        self.stairs.contains(self.start.unwrap_or(self.placement).inverse().apply(point))
    }

    /// The room, if there is one and it stands on its floor.
    fn stands_in(&self, room: Option<Room>) -> Option<Room> {
        room.filter(|_| self.placement == Placement::IDENTITY)
    }

    /// Whether it traps a ball already, or is moving and may have crushed it by the end of the step.
    fn may_trap(&self, tube: Tube, ball: &Body, room: Option<Room>) -> bool {
        match (self.start.filter(|start| *start != self.placement), self.stands_in(room)) {
            (Some(_), _) => self.bounds.meets(&tube.bounds()),
            (None, Some(room)) => traps(&self.stairs, ball.position, ball.radius, &room),
            (None, None) => self.contains(ball.position),
        }
    }

    /// For a ball that it traps when the step ends: the nearest place outside.
    pub fn way_out(
        &self,
        centre: DVec2,
        radius: f64,
        room: Option<Room>,
        clearance: impl Fn(f64) -> f64,
    ) -> Option<DVec2> {
        if let Some(room) = self.stands_in(room) {
            return way_out_in_room(&self.stairs, centre, radius, &room, clearance);
        }
        let centre = Some(self.placement.inverse().apply(centre)).filter(|centre| self.stairs.contains(*centre))?;
        let exit = |edge: Outline| {
            let Outline::Line { from, to, .. } = edge else { return None };
            let edge = Line::new(from, to, 0.0);
            let depth = edge.nearest(centre).distance(centre);
            Some((depth, edge.nearest(centre) + edge.along.perp() * clearance(depth)))
        };
        let nearest = stair_outline(&self.stairs).into_iter().filter_map(exit).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, exit)| self.placement.apply(exit))
    }
}

/// The narrowest gap that a ball fits in, m.
fn width_needed(radius: f64) -> f64 {
    2.0 * radius * (1.0 - SLOP)
}

/// The tread that is over or under `x`, or nearest to it.
fn step_at(stairs: &Stairs, x: f64) -> u32 {
    (((x - stairs.top_left.x) / stairs.step_width) as u32).min(stairs.steps_above_floor() - 1)
}

/// Whether a ball's centre is in a staircase, or in too narrow a gap between it and the room's sides.
fn traps(stairs: &Stairs, centre: DVec2, radius: f64, room: &Room) -> bool {
    let steps = stairs.steps_above_floor();
    if steps == 0 {
        return false;
    }
    let (left, right) = (stairs.top_left.x, stairs.tread(steps).x);
    let tread = stairs.tread(step_at(stairs, centre.x)).y;
    if (left..right).contains(&centre.x) {
        centre.y < tread || room.headroom() - tread < width_needed(radius)
    } else {
        let gap_to_wall = if centre.x < left { left } else { room.width - right };
        centre.y < tread && gap_to_wall < width_needed(radius)
    }
}

/// For a ball that a staircase traps: the nearest place outside that has room for it.
fn way_out_in_room(
    stairs: &Stairs,
    centre: DVec2,
    radius: f64,
    room: &Room,
    clearance: impl Fn(f64) -> f64,
) -> Option<DVec2> {
    if !traps(stairs, centre, radius, room) {
        return None;
    }
    let steps = stairs.steps_above_floor();
    let needed = width_needed(radius);
    let first_step_under = |height: f64| {
        (((stairs.top_left.y - height) / stairs.step_height).ceil() as u32).clamp(step_at(stairs, centre.x), steps)
    };
    let roomy_step = first_step_under(room.headroom() - needed);
    let tread = stairs.tread(roomy_step);
    let riser = stairs.tread(first_step_under(centre.y).max(roomy_step)).x;
    let back = stairs.top_left.x;

    let up = (roomy_step < steps).then(|| DVec2::new(centre.x.max(tread.x), tread.y + clearance(tread.y - centre.y)));
    let right =
        (room.width - riser >= needed && riser > centre.x).then(|| centre.with_x(riser + clearance(riser - centre.x)));
    let left = (back >= needed).then(|| centre.with_x(back - clearance(centre.x - back)));
    let exits = [up, right, left].into_iter().flatten().filter(|exit| exit.x < room.width);
    exits.min_by(|a, b| a.distance_squared(centre).total_cmp(&b.distance_squared(centre)))
}
