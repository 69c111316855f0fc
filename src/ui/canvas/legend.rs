//! What the balls' colours mean.

use super::{Canvas, colour32};
use crate::measure::to_digits;
use crate::scene::Scene;
use crate::ui::theme::SeeThrough;
use crate::view::{Colour, ColourBy, ColourScale, Look, SCALE};
use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::{self, Align2, FontId, Pos2, vec2};

/// In points.
const SCALE_SIZE: egui::Vec2 = vec2(128.0, 7.0);
const PADDING: f32 = 8.0;

pub fn show(canvas: &Canvas, world: &World) {
    let room_corner = canvas.pixel(DVec2::new(canvas.room.width, canvas.room.height));
    let corner = canvas.area().clamp(room_corner) + vec2(-PADDING, PADDING);
    let title = match world.resource::<Look>().colour_by {
        ColourBy::Own => return species(canvas, corner, world.resource()),
        ColourBy::Speed => "Speed, m/s",
        ColourBy::Mass => "Mass, kg",
        ColourBy::Load => "Load, N",
    };
    let ends = world.get_resource::<ColourScale>().map(|scale| scale.0);
    if let Some(ends) = ends.filter(|ends| ends.iter().all(|end| end.is_finite())) {
        scale(canvas, corner, title, ends);
    }
}

fn scale(canvas: &Canvas, corner: Pos2, title: &str, [low, high]: [f32; 2]) {
    let painter = &canvas.painter;
    let plate = Align2::RIGHT_TOP.anchor_size(corner, SCALE_SIZE + vec2(2.0 * PADDING, 25.0));
    painter.rect_filled(plate, 6, canvas.colours.panel.see_through(0.97));
    let bar = egui::Rect::from_min_size(plate.min + vec2(PADDING, 7.0), SCALE_SIZE);
    for (level, colour) in SCALE.iter().enumerate().step_by(8) {
        let left = bar.left() + bar.width() * level as f32 / SCALE.len() as f32;
        painter.rect_filled(bar.with_min_x(left), 0, colour32(Colour(*colour)));
    }
    let words = [
        (bar.left_bottom(), Align2::LEFT_TOP, to_digits(low.into(), 2)),
        (bar.center_bottom(), Align2::CENTER_TOP, title.into()),
        (bar.right_bottom(), Align2::RIGHT_TOP, to_digits(high.into(), 2)),
    ];
    for (place, anchor, text) in words {
        painter.text(place + vec2(0.0, 2.0), anchor, text, FontId::proportional(11.0), canvas.colours.text);
    }
}

/// Names each species that has a colour of its own.
fn species(canvas: &Canvas, mut corner: Pos2, scene: &Scene) {
    let scattered = scene.scatter.iter().map(|scatter| (scatter.species, scatter.colour));
    let kinds = scattered.chain(scene.emitters.iter().map(|emitter| (emitter.species, emitter.colour)));
    let colour_of = |species| kinds.clone().find_map(|(own, colour)| colour.filter(|_| own == species));
    let named: Vec<_> =
        (0..).zip(&scene.species).filter_map(|(species, name)| Some((name, colour_of(species)?))).collect();
    for (name, colour) in named.iter().filter(|_| named.len() > 1) {
        let plate = canvas.label(corner, Align2::RIGHT_TOP, format!("     {name}"), canvas.colours.text);
        canvas.painter.circle_filled(plate.left_center() + vec2(11.0, 0.0), 4.5, colour32(*colour));
        corner.x = plate.left() - 2.0;
    }
}
