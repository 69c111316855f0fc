//! The part of the window that shows the room: zooming, panning, selecting and the marks on top.

use super::{Interface, theme};
use crate::measure::Followed;
use crate::physics::{Playback, Position, Radius, Room, Spin, Track};
use crate::scene::{BallId, Scene};
use crate::view::RoomCamera;
use bevy::math::{DVec2, Rect, Vec2};
use bevy::prelude::World;
use bevy_egui::egui::{self, Color32, PointerButton, Pos2, Stroke, Ui};

const ZOOM: std::ops::RangeInclusive<f64> = 0.1..=2000.0;
/// How far off a ball a click may be and still pick it, in points.
const PICK_SLACK: f64 = 8.0;

/// Converts between the room and the screen, and draws in the room's terms.
pub struct Canvas {
    framing: RoomCamera,
    room: Room,
    size: Vec2,
    pub painter: egui::Painter,
}

impl Canvas {
    pub fn point(&self, pixel: Pos2) -> DVec2 {
        self.framing.point_at(&self.room, self.size, Vec2::new(pixel.x, pixel.y))
    }

    pub fn pixel(&self, point: DVec2) -> Pos2 {
        self.framing.pixel_of(&self.room, self.size, point).to_array().into()
    }

    /// The length of `points` on screen, m.
    pub fn metres(&self, points: f64) -> f64 {
        points / self.framing.scale(&self.room, self.size)
    }

    pub fn ring(&self, centre: DVec2, radius: f64, colour: Color32) {
        self.painter.circle_stroke(self.pixel(centre), (radius / self.metres(1.0)) as f32, Stroke::new(1.5, colour));
    }

    pub fn line(&self, from: DVec2, to: DVec2, stroke: Stroke) {
        self.painter.line_segment([self.pixel(from), self.pixel(to)], stroke);
    }

    /// The ball under a point, or very near it.
    pub fn ball_at(&self, world: &mut World, point: DVec2) -> Option<BallId> {
        let mut balls = world.query::<(&BallId, &Position, &Radius)>();
        let gaps = balls.iter(world).map(|(id, position, radius)| (*id, position.distance(point) - radius.0));
        gaps.filter(|(_, gap)| *gap < self.metres(PICK_SLACK)).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    }
}

/// Returns the room's part of the window.
pub fn show(interface: &mut Interface, ui: &mut Ui, world: &mut World) -> egui::Rect {
    let (area, window) = (ui.available_rect_before_wrap(), ui.ctx().viewport_rect().size());
    let response = ui.interact(area, "room".into(), egui::Sense::CLICK | egui::Sense::DRAG);
    let (size, room) = (Vec2::new(window.x, window.y), *world.resource::<Room>());
    let framing = &mut interface.framing;
    framing.area =
        Rect::from_corners(Vec2::new(area.min.x, area.min.y) / size, Vec2::new(area.max.x, area.max.y) / size);

    if let Some(cursor) = response.hover_pos().map(|pixel| Vec2::new(pixel.x, pixel.y)) {
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 250.0).exp());
        let under_cursor = framing.point_at(&room, size, cursor);
        framing.zoom = (framing.zoom * f64::from(factor)).clamp(*ZOOM.start(), *ZOOM.end());
        framing.pan += under_cursor - framing.point_at(&room, size, cursor);
    }
    if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
        let moved = response.drag_delta();
        framing.pan += DVec2::new((-moved.x).into(), moved.y.into()) / framing.scale(&room, size);
    }

    let canvas = Canvas { framing: *framing, room, size, painter: ui.painter_at(area) };
    if let Some(pixel) = response.interact_pointer_pos().filter(|_| response.secondary_clicked()) {
        let ball = canvas.ball_at(world, canvas.point(pixel));
        Followed::choose(world, ball);
    }
    interface.use_tool(&canvas, &response, world);
    if !interface.hidden {
        mark(&canvas, world);
    }
    area
}

/// Draws the spouts of the emitters and a ring around the selected ball.
fn mark(canvas: &Canvas, world: &mut World) {
    for emitter in &world.resource::<Scene>().emitters {
        let half = emitter.across() / 2.0 + emitter.across().normalize_or_zero() * emitter.radius.max;
        canvas.line(emitter.position - half, emitter.position + half, Stroke::new(3.0, theme::ACCENT));
    }
    let selected = Followed::find(world)
        .and_then(|(_, ball)| world.entity(ball).get_components::<(&Position, &Spin, &Track, &Radius)>().ok());
    if let Some((position, spin, track, radius)) = selected {
        let (centre, _) = track.shown(position, spin, world.resource::<Playback>().progress());
        canvas.ring(centre.as_dvec2(), radius.0 + canvas.metres(3.5), Color32::WHITE);
    }
}
