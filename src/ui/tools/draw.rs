//! The tools that build: Line, Peg and Emitter.

use super::Press;
use crate::physics::{Peg, Segment};
use crate::scene::{Emitter, RATE, Scatter, Scene, Span};
use crate::ui::canvas::Canvas;
use crate::ui::{Interface, theme};
use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::Stroke;

/// How near an end must come to a wall or another end to join it, in points.
const SNAP: f64 = 10.0;

/// Joins a point to the end of a segment or to a side of the room, so that no ball leaks between.
fn snap(point: DVec2, scene: &Scene, reach: f64) -> DVec2 {
    let ends = scene.segments.iter().flat_map(|segment| [segment.from, segment.to]);
    let nearest = ends.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
    let inside = |value: f64, most: f64| match value {
        _ if value < reach => 0.0,
        _ if value > most - reach => most,
        _ => value,
    };
    let in_room = DVec2::new(inside(point.x, scene.room.width), inside(point.y, scene.room.headroom()));
    nearest.filter(|end| end.distance(point) < reach).unwrap_or(in_room)
}

impl Interface {
    pub(super) fn draw_segment(&mut self, canvas: &Canvas, press: &Press, world: &mut World) {
        let [from, to] = [press.start, press.cursor].map(|end| snap(end, world.resource(), canvas.metres(SNAP)));
        canvas.line(from, to, Stroke::new(2.5, theme::ACCENT));
        if press.is_last && press.is_drag && from != to {
            let restitution = self.tools.settings.restitution;
            self.edit_scene(world, |scene| scene.segments.push(Segment { from, to, restitution }.into()));
        }
    }

    pub(super) fn place_peg(&mut self, press: &Press, world: &mut World) {
        if press.is_last && world.resource::<Scene>().room.contains(press.cursor) {
            let peg = Peg {
                position: press.cursor,
                radius: self.tools.settings.peg_radius,
                restitution: self.tools.settings.restitution,
            };
            self.edit_scene(world, |scene| scene.pegs.push(peg.into()));
        }
    }

    pub(super) fn place_emitter(&mut self, canvas: &Canvas, press: &Press, world: &mut World) {
        let end = press.start.with_x(press.cursor.x);
        canvas.line(press.start, end, Stroke::new(3.0, theme::ACCENT));
        if !press.is_last {
            return;
        }
        let (
            Scatter { radius, radius_shape, mass, mass_rule, colour, species, restitution, friction, inertia, .. },
            room,
        ) = (self.tools.recipe(world), world.resource::<Scene>().room);
        // An emitter draws its radii evenly, so it takes the even range with the same spread.
        let spread = radius_shape.map_or(f64::INFINITY, |shape| radius.middle() * (3.0 / shape).sqrt());
        let radius =
            Span { min: radius.min.max(radius.middle() - spread), max: radius.max.min(radius.middle() + spread) };
        let (width, speed) = (press.start.distance(end).max(6.0 * radius.max), room.height / 3.0);
        // As thick a stream as finds room, until about a quarter of the room is covered.
        let diameter = 2.0 * radius.middle();
        let rate = (0.3 * width * speed / (diameter * diameter)).ceil().min(RATE.max);
        let limit = (0.3 * room.width * room.height / (diameter * diameter)).clamp(10.0, 1e5);
        let unit = 10_f64.powf(limit.log10().floor());
        let (position, velocity, limit) =
            (press.start.midpoint(end), DVec2::NEG_Y * speed, ((limit / unit).round() * unit) as u32);
        let emitter = Emitter {
            position,
            velocity,
            width,
            rate,
            limit,
            poured: 0,
            radius,
            mass,
            mass_rule,
            colour,
            species,
            restitution,
            friction,
            inertia,
        };
        self.edit_scene(world, |scene| scene.emitters.push(emitter));
    }
}
