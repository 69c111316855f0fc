//! Rulers, which measure lengths and angles. They stay until they are erased, and touch nothing.

use super::draw::describe_line;
use super::{Bench, Press, picking};
use crate::measure::to_digits;
use crate::physics::{ArcShape, Outline};
use crate::ui::canvas::Canvas;
use bevy::math::DVec2;
use bevy_egui::egui::{Align2, Stroke, vec2};

/// In points.
const ANGLE_RADIUS: f64 = 26.0;

pub fn measure(Bench { canvas, world, snap, .. }: &Bench, press: &Press, rulers: &mut Vec<[DVec2; 2]>) {
    let landmark = |point: DVec2| {
        let end = rulers.iter().flatten().copied().find(|end| end.distance(point) < snap.reach());
        let centre = || Some(picking::balls_at(canvas, point, world).first()?.state(world)?.position);
        end.or_else(centre).filter(|_| snap.is_on)
    };
    let from = landmark(press.start).unwrap_or_else(|| snap.point(press.start));
    let to = landmark(press.cursor).unwrap_or_else(|| snap.line_end(from, press.cursor));
    if press.is_drag && from != to {
        if press.is_last {
            rulers.push([from, to]);
        } else {
            show_one(canvas, [from, to], rulers);
        }
    }
}

pub fn show(canvas: &Canvas, rulers: &[[DVec2; 2]]) {
    for (place, ruler) in rulers.iter().enumerate() {
        show_one(canvas, *ruler, &rulers[..place]);
    }
}

fn show_one(canvas: &Canvas, [from, to]: [DVec2; 2], earlier: &[[DVec2; 2]]) {
    let colour = canvas.colours.series[4];
    let stroke = Stroke::new(1.5, colour);
    let across = (to - from).normalize().perp() * canvas.metres(5.0);
    for [one, other] in [[from, to], [from - across, from + across], [to - across, to + across]] {
        canvas.line(one, other, stroke);
    }
    canvas.label(
        canvas.pixel(from.midpoint(to)) - vec2(0.0, 6.0),
        Align2::CENTER_BOTTOM,
        describe_line(from, to),
        colour,
    );

    let both_ways = |[one, other]: [DVec2; 2]| [[one, other], [other, one]];
    for [corner, own_end] in both_ways([from, to]) {
        let Some([_, other_end]) =
            earlier.iter().rev().flat_map(|ruler| both_ways(*ruler)).find(|[end, _]| *end == corner)
        else {
            continue;
        };
        let mut ends = [own_end, other_end].map(|end| (end - corner).normalize());
        if ends[0].angle_to(ends[1]) < 0.0 {
            ends.reverse();
        }
        let angle = ends[0].angle_to(ends[1]);
        let arc = ArcShape { centre: corner, radius: canvas.metres(ANGLE_RADIUS), ends, angle };
        canvas.outline(&[Outline::Arc(arc)], stroke);
        let place = corner.lerp(arc.point(angle / 2.0), 1.9);
        canvas.label(
            canvas.pixel(place),
            Align2::CENTER_CENTER,
            format!("{}°", to_digits(angle.to_degrees(), 3)),
            colour,
        );
    }
}
