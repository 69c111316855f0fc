//! Metres along the floor and up the left wall.

use super::{Canvas, round_step};
use crate::measure::to_digits;
use bevy::math::DVec2;
use bevy_egui::egui::{Align2, FontId, Pos2, pos2, vec2};

/// In points: the least distance between two labels along the floor, and up the wall.
const SPACING: [f64; 2] = [56.0, 40.0];

pub fn show(canvas: &Canvas) {
    let (area, room) = (canvas.area(), canvas.room);
    let low = canvas.point(area.left_bottom()).max(DVec2::ZERO);
    let high = canvas.point(area.right_top()).min(DVec2::new(room.width, room.headroom()));
    let wall = (0.007 * room.size().max_element() / canvas.metres(1.0)) as f32;
    let outer_corner = canvas.pixel(DVec2::ZERO) + vec2(-wall, wall);

    for (axis, spacing) in SPACING.into_iter().enumerate() {
        let step = round_step(canvas.metres(spacing));
        let marks = (low[axis] / step).ceil() as i64..=(high[axis] / step + 1e-9).floor() as i64;
        for mark in marks.clone().filter(|mark| axis == 0 || *mark > 0) {
            let value = mark as f64 * step;
            let text = to_digits(value, 9) + if axis == 0 && mark == *marks.end() { " m" } else { "" };
            let place = canvas.pixel(DVec2::splat(value));
            // Once a side is out of view, its labels stay at the edge.
            match axis {
                0 if outer_corner.y > area.bottom() - 18.0 => {
                    canvas.label(pos2(place.x, area.bottom()), Align2::CENTER_BOTTOM, text, canvas.colours.weak_text);
                }
                0 => tick(canvas, pos2(place.x, outer_corner.y), Align2::CENTER_TOP, text),
                _ if outer_corner.x < area.left() + 20.0 => {
                    canvas.label(pos2(area.left(), place.y), Align2::LEFT_CENTER, text, canvas.colours.weak_text);
                }
                _ => tick(canvas, pos2(outer_corner.x, place.y), Align2::RIGHT_CENTER, text),
            }
        }
    }
}

fn tick(canvas: &Canvas, foot: Pos2, anchor: Align2, text: String) {
    let (outwards, colour) = (-anchor.to_sign(), canvas.theme.weak_text);
    canvas.painter.line_segment([foot, foot + 3.0 * outwards], (1.0, colour));
    canvas.painter.text(foot + 5.0 * outwards, anchor, text, FontId::proportional(11.0), colour);
}
