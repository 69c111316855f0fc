//! Marks and words on the room: emitters, the apex and the range of a trace, and large readings.

use super::{Canvas, colour32};
use crate::clip::Caption;
use crate::measure::to_digits;
use crate::measure::traces::Traces;
use crate::physics::{Outline, Playback, SolverMemory};
use crate::scene::{Hits, Instrument, Scene, present_obstacles};
use crate::session::{SetUp, Timeline};
use crate::ui::instruments;
use crate::ui::theme::SeeThrough;
use crate::view::Look;
use bevy::math::DVec2;
use bevy::platform::collections::HashSet;
use bevy::prelude::World;
use bevy_egui::egui::{self, Align2, FontId, Stroke, vec2};

/// Rows that a label tries, one beyond the other, to keep clear of those before it.
const LABEL_ROWS: u8 = 4;

/// The most obstacles that show their counts. More would hide the room.
const MOST_COUNTS: usize = 100;

pub fn show(canvas: &Canvas, world: &World) {
    if !world.resource::<Look>().border {
        let edge = (1.0, canvas.colours.weak_text.see_through(0.3));
        canvas.painter.rect_stroke(canvas.rect([DVec2::ZERO, canvas.room.size()]), 0, edge, egui::StrokeKind::Outside);
    }
    spouts(canvas, world.resource());
    built_later(canvas, world);
    hit_counts(canvas, world);
    flights(canvas, world);
    slowness(canvas, world.resource());
}

/// It lies over the part of the room that is in view.
pub fn show_caption(canvas: &Canvas, world: &World) {
    let frame = canvas.rect([DVec2::ZERO, canvas.room.size()]).intersect(canvas.area());
    if let Some(caption) = Caption::of(world).filter(|_| frame.is_positive()) {
        let (job, anchor) = caption.layout(frame);
        canvas.painter.galley(anchor, canvas.painter.layout_job(job), caption.ink);
    }
}

/// On each obstacle that has a rule: the hits that it can still take, or else those that it has had.
fn hit_counts(canvas: &Canvas, world: &World) {
    let hits = world.resource::<Hits>();
    let ruled = || present_obstacles(world).filter(|(listed, _)| listed.extra.on_hit.is_some());
    for (listed, pose) in ruled().take(if ruled().count() > MOST_COUNTS { 0 } else { MOST_COUNTS }) {
        let spot = match listed.outline().first() {
            Some(Outline::Arc(arc)) => arc.point(arc.angle / 4.0),
            _ => listed.middle(),
        };
        let place = canvas.pixel(pose.shown(world.resource::<Playback>().progress()).apply(spot));
        let count = hits.left_for(&listed.extra).unwrap_or(hits.on(&listed.extra));
        if canvas.area().contains(place) {
            canvas.label(place, Align2::CENTER_CENTER, count.to_string(), canvas.colours.text);
        }
    }
}

fn slowness(canvas: &Canvas, playback: &Playback) {
    if !playback.paused && playback.achieved_speed() < 0.9 * playback.speed {
        let text = format!("This computer keeps up at {:.2}×. The result is the same.", playback.achieved_speed());
        canvas.label(canvas.area().left_top() + vec2(6.0, 2.0), Align2::LEFT_TOP, text, canvas.colours.weak_text);
    }
}

fn spouts(canvas: &Canvas, scene: &Scene) {
    let colour = canvas.colours.accent;
    for emitter in &scene.emitters {
        let [one, other] = emitter.mouth();
        let back = -emitter.velocity.normalize_or(DVec2::Y) * canvas.metres(10.0);
        let flare = (other - one).normalize_or_zero() * canvas.metres(6.0);
        let corners = [one, one + back - flare, other + back + flare, other].map(|corner| canvas.pixel(corner));
        canvas.painter.add(egui::Shape::convex_polygon(corners.into(), colour.see_through(0.3), (1.5, colour)));
    }
}

/// After a rewind, shows faintly the obstacles that are still to come.
fn built_later(canvas: &Canvas, world: &World) {
    if world.resource::<SolverMemory>().steps() < world.resource::<Timeline>().range().1 {
        let present: HashSet<_> = world.resource::<Scene>().obstacle_keys().map(|keys| keys.id).collect();
        for later in world.resource::<SetUp>().settings().obstacles().filter(|one| !present.contains(&one.extra.id)) {
            canvas.outline(&later.outline(), Stroke::new(1.5, canvas.colours.weak_text.see_through(0.4)));
        }
    }
}

/// The height and the distance of each first flight, from where it set off.
fn flights(canvas: &Canvas, world: &World) {
    let mut seen: Vec<_> = world.resource::<Traces>().seen(world.resource::<SolverMemory>().time()).collect();
    // The latest get the best places.
    seen.reverse();
    let mut taken: Vec<(egui::Rect, String)> = Vec::new();
    for seen in seen {
        let own = colour32(seen.trace.colour).lerp_to_gamma(canvas.colours.text, 0.4);
        let colour = own.lerp_to_gamma(canvas.colours.panel, if seen.is_earlier { 0.35 } else { 0.0 });
        for (name, point, axis) in [("apex", seen.apex, 1), ("range", seen.landing, 0)] {
            let Some(point) = point.filter(|point| canvas.area().contains(canvas.pixel(*point))) else { continue };
            let distance = (point - seen.trace.start)[axis].abs();
            if distance < canvas.metres(12.0) {
                continue;
            }
            let (place, text) = (canvas.pixel(point), format!("{name} {} m", to_digits(distance, 3)));
            canvas.painter.circle_filled(place, 2.5, colour);
            let size = vec2(6.5 * text.len() as f32 + 8.0, 19.0);
            // A range goes under the floor's numbers if there is space, and keeps out of the way of the traces.
            let floor = canvas.pixel(DVec2::ZERO).y;
            let is_below = axis == 0 && floor - place.y < 40.0 && floor + 90.0 < canvas.area().bottom();
            let (first, spacing) = if is_below { (floor + 36.0, 21.0) } else { (place.y - 19.0, -21.0) };
            let plate = |row| egui::Rect::from_center_size(egui::pos2(place.x, first + spacing * f32::from(row)), size);
            let is_repeat = taken.iter().any(|(other, said)| *said == text && other.expand(60.0).contains(place));
            let free =
                (0..LABEL_ROWS).map(plate).find(|plate| taken.iter().all(|(other, _)| !other.intersects(*plate)));
            if let Some(plate) = free.filter(|_| !is_repeat) {
                canvas.painter.line_segment([place, plate.clamp(place)], (1.0, colour.see_through(0.3)));
                taken.push((canvas.label(plate.center_bottom(), Align2::CENTER_BOTTOM, &text, colour), text));
            }
        }
    }
}

/// The open instrument's main values, large enough to read from the back of a class.
pub fn show_large_readings(canvas: &Canvas, instrument: Option<Instrument>, world: &World) {
    let readings = instruments::headlines(instrument, world);
    let area = canvas.area().shrink(10.0);
    let width = (area.width() / readings.len() as f32).min(200.0);
    let figure_size = 0.165 * width;
    let size = vec2(width - 6.0, 1.3 * figure_size + 26.0);
    let left = area.center().x - width * readings.len() as f32 / 2.0;
    for (place, (name, value)) in readings.into_iter().enumerate() {
        let card = egui::Rect::from_min_size(egui::pos2(left + width * place as f32, area.top()), size);
        let (painter, theme) = (&canvas.painter, canvas.theme);
        painter.rect(card, 8, theme.panel.see_through(0.97), (1.0, theme.line), egui::StrokeKind::Inside);
        let corner = card.min + vec2(10.0, 5.0);
        painter.text(corner, Align2::LEFT_TOP, name, FontId::proportional(13.0), theme.weak_text);
        let font = FontId::proportional(figure_size);
        painter.text(corner + vec2(0.0, 16.0), Align2::LEFT_TOP, value, font, theme.strong_text);
    }
}
