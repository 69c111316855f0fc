//! Rods, strings and springs.

use super::layer::{Layers, Shape};
use super::{Decor, Look, SelfDrawn};
use crate::physics::{Link, LinkEnd, LinkKind, Physics, Playback, Position, Radius, Spin, Track};
use bevy::prelude::*;

/// The lines of a slack string, and of a spring's zigzag.
const SLACK_LINES: u16 = 12;
const SPRING_LINES: u16 = 18;
/// With more links than this, they are too small to show more than a thin line each.
const MOST_IN_DETAIL: usize = 2000;

pub fn draw_links(
    links: Query<&Link, Without<SelfDrawn>>,
    balls: Query<(&Position, &Spin, &Track, &Radius)>,
    (physics, playback): (Res<Physics>, Res<Playback>),
    (decor, look): (Res<Decor>, Res<Look>),
    mut layers: ResMut<Layers>,
) {
    let shapes = &mut layers.behind;
    let inks = decor.inks(&look);
    let is_detailed = links.iter().len() <= MOST_IN_DETAIL;
    let centre_of = |ball| {
        let (position, spin, track, _) = balls.get(ball).ok()?;
        Some(track.shown(position, spin, playback.progress()).0.as_dvec2())
    };
    for link in links.iter().filter(|link| link.check().is_ok()) {
        let (Some(ends), Ok((.., radius))) = (link.ends(centre_of), balls.get(link.from)) else { continue };
        let [from, to] = ends.map(|end| end.as_vec2());
        let (colour, width) = match link.kind {
            LinkKind::Rod => (inks.rod, 3.0),
            LinkKind::String => (inks.string, 1.3),
            LinkKind::Spring { .. } => (inks.spring, 1.8),
        };
        if !is_detailed {
            shapes.push(Shape::line(from, to, 1.0, colour));
            continue;
        }
        let across = (to - from).normalize_or(Vec2::X).perp();
        let mut bent = |lines: u16, aside: &dyn Fn(u16, f32) -> f32| {
            let corner = |line: u16| {
                let share = f32::from(line) / f32::from(lines);
                from.lerp(to, share) + across * aside(line, share)
            };
            shapes.extend((0..lines).map(|line| Shape::line(corner(line), corner(line + 1), width, colour)));
        };
        let distance = from.distance(to);
        let length = link.length.map_or(distance, |length| length as f32);
        match link.kind {
            // Between steps a ball is drawn on a chord of its swing, which is no slack.
            LinkKind::String if distance < 0.99 * length => {
                // About the sag of a parabola of that length, on the side that gravity pulls to.
                let sag = 0.45
                    * (length * length - distance * distance).sqrt().copysign(across.dot(physics.gravity.as_vec2()));
                bent(SLACK_LINES, &|_, share| 4.0 * sag * share * (1.0 - share));
            }
            LinkKind::Spring { .. } => {
                let coil = (0.6 * radius.0 as f32).min(0.12 * length.max(distance));
                let is_coiled = |line| (3..=SPRING_LINES - 3).contains(&line);
                bent(SPRING_LINES, &|line, _| if is_coiled(line) { [coil, -coil][usize::from(line % 2)] } else { 0.0 });
            }
            _ => bent(1, &|_, _| 0.0),
        }
        if matches!(link.to, LinkEnd::Point(_)) {
            shapes.push(Shape::line(to, to, 8.0, inks.rod));
        }
    }
}
