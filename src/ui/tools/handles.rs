//! How the selection looks, and the handles that turn it, resize it and reshape it.

use super::Bench;
use super::add::ARROW_TIME;
use super::knobs::knobs;
use crate::physics::{Obstacle, Outline, Playback, Position, Radius, Spin, Track, Velocity};
use crate::scene::{self, BallId, Part};
use crate::session::Selection;
use crate::ui::canvas::{Canvas, Figure, figures};
use crate::ui::theme::SeeThrough;
use crate::ui::{Request, Requests, icons, theme};
use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::{self, Align2, Stroke, Ui, vec2};

/// In points: a handle's radius, how near a press must come to it, and how far the frame and the handle that
/// turns stand off.
const HANDLE_RADIUS: f32 = 4.5;
const HANDLE_REACH: f64 = 8.0;
const FRAME_GAP: f64 = 12.0;
const TURN_GAP: f64 = 30.0;
/// More selected things than this are shown by their frame alone.
const MOST_MARKED: usize = 1500;

/// The selection as it is seen.
pub struct Chosen {
    /// The centre, the radius and the velocity of each ball.
    balls: Vec<(DVec2, f64, DVec2)>,
    pub figures: Vec<Figure>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Turn {
        about: DVec2,
    },
    /// A corner of the frame, with the corner of the contents that it pulls and the one that stays.
    Resize {
        pulled: DVec2,
        about: DVec2,
    },
    /// One of a part's [`knobs`].
    Knob(usize),
    Radius,
    Velocity,
}

impl Chosen {
    pub fn of(world: &World) -> Self {
        let (selection, progress) = (world.resource::<Selection>(), world.resource::<Playback>().progress());
        let mut balls = Vec::new();
        if !selection.ball_ids().is_empty() {
            let mut all = scene::reading::<(&BallId, &Position, &Spin, &Track, &Radius, &Velocity)>(world);
            let chosen = selection.ball_index();
            for (_, position, spin, track, radius, velocity) in all.iter(world).filter(|(id, ..)| chosen.has(**id)) {
                let centre =
                    if progress < 1.0 { track.shown(position, spin, progress).0.as_dvec2() } else { position.0 };
                balls.push((centre, radius.0, velocity.0));
            }
        }
        let figures =
            if selection.part_ids().is_empty() { Vec::new() } else { figures(world, |id| selection.has_part(id)) };
        Self { balls, figures }
    }

    fn count(&self) -> usize {
        self.balls.len() + self.figures.len()
    }

    /// The lowest and the highest corner of a box around it.
    pub fn bounds(&self) -> Option<[DVec2; 2]> {
        let balls = self.balls.iter().flat_map(|(centre, radius, _)| [centre - radius, centre + radius]);
        let points = balls.chain(self.figures.iter().flat_map(Figure::extremes));
        points.map(|point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
    }

    pub fn highlight(&self, canvas: &Canvas) {
        let accent = canvas.colours.accent;
        if self.count() <= MOST_MARKED {
            for (centre, radius, _) in &self.balls {
                canvas.ring(*centre, radius + canvas.metres(3.0), (1.5, accent));
            }
            for figure in &self.figures {
                canvas.outline(&figure.outline, Stroke::new(3.0, accent));
            }
        }
        if let Some(bounds) = self.bounds().filter(|_| self.count() > 1) {
            let frame = canvas.rect(bounds).expand(FRAME_GAP as f32);
            canvas.painter.rect_stroke(frame, 0, (1.0, accent.see_through(0.5)), egui::StrokeKind::Middle);
        }
    }

    /// Each handle with its name and its place. Balls have none while they fly.
    pub fn handles(&self, bench: &Bench) -> Vec<(String, Handle, DVec2)> {
        let Some([low, high]) = self.bounds().filter(|_| self.balls.is_empty() || bench.is_paused()) else {
            return Vec::new();
        };
        let (canvas, mut handles) = (bench.canvas, Vec::new());
        let mut turns_about = Some(low.midpoint(high));
        let mut has_corners = true;
        match (&self.balls[..], &self.figures[..]) {
            (&[(centre, radius, velocity)], []) => {
                // The handles stay off the ball, so that it can always be dragged.
                let clear = radius + canvas.metres(1.5 * HANDLE_REACH);
                let tip = centre
                    + velocity.normalize_or(DVec2::X)
                        * (velocity.length() * ARROW_TIME).max(clear + canvas.metres(10.0));
                let rim = centre - velocity.normalize_or(DVec2::X) * clear;
                return vec![("Velocity".into(), Handle::Velocity, tip), ("Radius".into(), Handle::Radius, rim)];
            }
            ([], [Figure { part, placement, .. }]) => {
                let knobs = knobs(part).into_iter().enumerate();
                handles.extend(knobs.map(|(place, (name, point))| (name, Handle::Knob(place), placement.apply(point))));
                has_corners = matches!(part, Part::Obstacle(listed) if matches!(listed.base, Obstacle::Polyline(_)));
                turns_about = match part {
                    Part::Obstacle(listed) if !matches!(listed.base, Obstacle::Peg(_) | Obstacle::Stairs(_)) => {
                        Some(placement.apply(listed.middle()))
                    }
                    _ => None,
                };
            }
            _ => {}
        }
        if has_corners {
            for (name, x, y) in
                [("top left", 0.0, 1.0), ("top right", 1.0, 1.0), ("bottom left", 0.0, 0.0), ("bottom right", 1.0, 0.0)]
            {
                let share = DVec2::new(x, y);
                let (pulled, about) = (low + (high - low) * share, high - (high - low) * share);
                let place = pulled + (2.0 * share - 1.0) * canvas.metres(FRAME_GAP);
                handles.push((format!("Resize from the {name}"), Handle::Resize { pulled, about }, place));
            }
        }
        if let Some(about) = turns_about {
            // Beside the middle of a line, and over the top of anything else.
            let (reach, outwards) = match self.figures.first().filter(|_| self.count() == 1).map(|one| &one.outline[..])
            {
                Some(&[Outline::Line { from, to, .. }]) => {
                    (0.0, (to - from).normalize_or(DVec2::X).perp() * (to.x - from.x).signum())
                }
                _ => ((high.y - about.y).max(about.y - low.y), DVec2::Y),
            };
            let offset = outwards * (reach + canvas.metres(TURN_GAP));
            let is_in_view = canvas.area().shrink(HANDLE_REACH as f32).contains(canvas.pixel(about + offset));
            handles.push((
                "Turn".into(),
                Handle::Turn { about },
                if is_in_view { about + offset } else { about - offset },
            ));
        }
        handles
    }

    /// The handle that a press at `point` takes, and its place.
    pub fn handle_at(&self, bench: &Bench, point: DVec2) -> Option<(Handle, DVec2)> {
        let places = self.handles(bench).into_iter().map(|(_, handle, place)| (handle, place));
        let near = places.filter(|(_, place)| place.distance(point) < bench.canvas.metres(HANDLE_REACH));
        near.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)))
    }

    pub fn show_handles(&self, ui: &mut Ui, bench: &Bench, out: &mut Requests) {
        let Canvas { painter, colours, .. } = bench.canvas;
        let stroke = Stroke::new(1.5, colours.accent);
        let handles = self.handles(bench);
        let mut taken = self.bounds().map_or(egui::Rect::NOTHING, |bounds| bench.canvas.rect(bounds));
        for (name, handle, place) in &handles {
            let pixel = bench.canvas.pixel(*place);
            let square = egui::Rect::from_center_size(pixel, egui::Vec2::splat(2.0 * HANDLE_RADIUS));
            match handle {
                Handle::Resize { .. } => _ = painter.rect(square, 1, colours.panel, stroke, egui::StrokeKind::Middle),
                Handle::Turn { .. } => {
                    painter.circle(pixel, 9.0, colours.panel, stroke);
                    let font = egui::FontId::proportional(12.0);
                    painter.text(pixel, Align2::CENTER_CENTER, icons::ARROW_COUNTER_CLOCKWISE, font, colours.accent);
                }
                Handle::Velocity => bench.canvas.arrow(self.balls[0].0, *place, stroke),
                Handle::Knob(_) | Handle::Radius => _ = painter.circle(pixel, HANDLE_RADIUS, colours.panel, stroke),
            }
            taken |= square;
            let response = ui.interact(square.expand(3.0), ui.id().with(name), egui::Sense::hover());
            response
                .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, format!("Handle: {name}")));
            response.on_hover_text(name);
        }
        if !handles.is_empty() {
            show_buttons(ui, bench.canvas, taken, out);
        }
    }
}

/// Duplicate and Delete, beside the selection.
fn show_buttons(ui: &mut Ui, canvas: &Canvas, selection: egui::Rect, out: &mut Requests) {
    let size = vec2(2.0 * icons::SIDE + 6.0, icons::SIDE + 6.0);
    let places = [
        Align2::CENTER_TOP.anchor_size(selection.center_bottom() + vec2(0.0, 16.0), size),
        Align2::CENTER_BOTTOM.anchor_size(selection.center_top() - vec2(0.0, 16.0), size),
        Align2::LEFT_CENTER.anchor_size(selection.right_center() + vec2(16.0, 0.0), size),
    ];
    let Some(place) = places.into_iter().find(|place| canvas.area().contains_rect(*place)) else { return };
    let mut ui =
        ui.new_child(egui::UiBuilder::new().max_rect(place).layout(egui::Layout::left_to_right(egui::Align::Min)));
    theme::card(&ui).inner_margin(2).show(&mut ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        out.send_if(icons::button(ui, icons::COPY, "Duplicate this", "").clicked(), Request::Duplicate);
        out.send_if(icons::button(ui, icons::TRASH, "Delete this", "").clicked(), Request::Delete);
    });
}
