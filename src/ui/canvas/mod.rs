//! The part of the window that shows the room: zooming, panning, and drawing over it in its own terms.

mod axes;
mod figures;
mod labels;
mod legend;

pub use figures::{Figure, ball_centres, figures};
pub use labels::{show_caption, show_large_readings};

use super::theme::{self, Colours, SeeThrough};
use crate::physics::{Outline, Room};
use crate::scene::ZOOM;
use crate::view::{Colour, Decor, RoomCamera};
use bevy::math::{DVec2, Rect, Vec2};
use bevy::prelude::World;
use bevy_egui::egui::{self, Align2, Color32, FontId, PointerButton, Pos2, Stroke, Ui};

/// The space that the labels of the axes take, in points.
const AXIS_MARGIN: egui::Margin = egui::Margin { left: 26, right: 8, top: 0, bottom: 14 };
/// The lines that an arc is drawn as.
const CHORDS: u32 = 72;

/// Converts between the room and the screen, and draws in the room's terms.
pub struct Canvas {
    framing: RoomCamera,
    pub room: Room,
    /// Of the window, in points.
    size: Vec2,
    pub painter: egui::Painter,
    /// Those of the panels, and those that show well on the room's background.
    theme: &'static Colours,
    pub colours: &'static Colours,
}

pub fn colour32(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0) * power
}

impl Canvas {
    pub fn area(&self) -> egui::Rect {
        self.painter.clip_rect()
    }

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

    pub fn rect(&self, [corner, opposite]: [DVec2; 2]) -> egui::Rect {
        egui::Rect::from_two_pos(self.pixel(corner), self.pixel(opposite))
    }

    pub fn ring(&self, centre: DVec2, radius: f64, stroke: impl Into<Stroke>) {
        self.painter.circle_stroke(self.pixel(centre), (radius / self.metres(1.0)) as f32, stroke);
    }

    pub fn line(&self, from: DVec2, to: DVec2, stroke: impl Into<Stroke>) {
        self.painter.line_segment([self.pixel(from), self.pixel(to)], stroke);
    }

    pub fn arrow(&self, tail: DVec2, tip: DVec2, stroke: Stroke) {
        let barb = (tip - tail).clamp_length_max(self.metres(9.0));
        for end in [tail, tip - barb + barb.perp() * 0.5, tip - barb - barb.perp() * 0.5] {
            self.line(end, tip, stroke);
        }
    }

    pub fn outline(&self, pieces: &[Outline], stroke: Stroke) {
        for piece in pieces {
            match *piece {
                Outline::Line { from, to, radius: 0.0 } => self.line(from, to, stroke),
                Outline::Line { from, radius, .. } => self.ring(from, radius, stroke),
                Outline::Arc(arc) => {
                    let corner = |chord| self.pixel(arc.point(arc.angle * f64::from(chord) / f64::from(CHORDS)));
                    self.painter.line((0..=CHORDS).map(corner).collect(), stroke);
                }
            }
        }
    }

    /// Text on a plate, which is kept in view. It returns the space taken.
    pub fn label(&self, place: Pos2, anchor: Align2, text: impl Into<String>, colour: Color32) -> egui::Rect {
        let galley = self.painter.layout_no_wrap(text.into(), FontId::proportional(12.5), colour);
        let plate = anchor.anchor_size(place, galley.size() + egui::vec2(10.0, 4.0));
        let within = self.area().shrink2(plate.size().min(self.area().size()) / 2.0);
        let plate = egui::Rect::from_center_size(plate.center().min(within.max).max(within.min), plate.size());
        self.painter.rect_filled(plate, 5, self.colours.panel.see_through(0.92));
        self.painter.galley(plate.center() - galley.size() / 2.0, galley, colour);
        plate
    }

    /// A value beside the point that the user is dragging.
    pub fn tell(&self, point: DVec2, text: impl Into<String>) {
        self.label(self.pixel(point) + egui::vec2(14.0, -10.0), Align2::LEFT_BOTTOM, text, self.colours.accent);
    }
}

/// Gives the room what is left of `ui`, and zooms and pans it.
pub fn interact(ui: &Ui, framing: &mut RoomCamera, has_axes: bool, world: &World) -> (Canvas, egui::Response) {
    let area = ui.available_rect_before_wrap();
    let response = ui.interact(area, "room".into(), egui::Sense::CLICK | egui::Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "The room"));
    let vector = |pixel: Pos2| Vec2::new(pixel.x, pixel.y);
    let size = vector(ui.ctx().viewport_rect().max);
    let room = *world.resource::<Room>();
    let fitted = if has_axes { area - AXIS_MARGIN } else { area };
    framing.area = Rect::from_corners(vector(fitted.min) / size, vector(fitted.max) / size);

    let fingers = ui.input(|input| input.multi_touch()).filter(|fingers| area.contains(fingers.start_pos));
    if let Some(cursor) = fingers.map(|fingers| fingers.center_pos).or(response.hover_pos()).map(vector) {
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 250.0).exp());
        let under_cursor = framing.point_at(&room, size, cursor);
        framing.zoom = (framing.zoom * f64::from(factor)).clamp(ZOOM.min, ZOOM.max);
        framing.pan += under_cursor - framing.point_at(&room, size, cursor);
    }
    let is_panned = response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle);
    if let Some(moved) = fingers.map(|fingers| fingers.translation_delta).or(is_panned.then(|| response.drag_delta())) {
        framing.pan += DVec2::new((-moved.x).into(), moved.y.into()) / framing.scale(&room, size);
    }

    let decor = world.get_resource::<Decor>().copied().unwrap_or_default();
    let colours = if decor.inks(world.resource()).is_on_light { &theme::LIGHT } else { &theme::DARK };
    let painter = ui.painter_at(area);
    (Canvas { framing: *framing, room, size, painter, theme: theme::colours(ui), colours }, response)
}

/// Draws what helps to read the room, and is left out of pictures and clips.
pub fn annotate(canvas: &Canvas, world: &World) {
    axes::show(canvas);
    labels::show(canvas, world);
    legend::show(canvas, world);
}
