//! The points by which each kind of part is reshaped, in its own coordinates.

use super::add::ARROW_TIME;
use super::draw::describe_line;
use super::snap::Snap;
use crate::physics::{Obstacle, Polyline};
use crate::scene::{ListedEnd, Part, arc_ends, tidy};
use crate::ui::form::{degrees_of, pair, polar, rounded};
use bevy::math::DVec2;

/// A path with more corners is a curve, and is only changed as a whole.
const MOST_CORNERS: usize = 24;

impl Polyline {
    /// Its first two sides, if it is a box.
    pub(in crate::ui) fn box_sides(&self) -> Option<[DVec2; 2]> {
        let &[a, b, c, d] = &self.points[..] else { return None };
        let (along, up) = (b - a, d - a);
        let is_square = along.dot(up).abs() < 1e-9 * along.length() * up.length();
        (self.closed && is_square && (b + up).distance(c) < 1e-9 * along.length()).then_some([along, up])
    }

    /// Makes it the box with a first corner and two sides.
    pub(in crate::ui) fn set_box(&mut self, corner: DVec2, [along, up]: [DVec2; 2]) {
        self.points = [corner, corner + along, corner + along + up, corner + up].map(|point| point.map(tidy)).into();
    }
}

/// The name and the place of each.
pub fn knobs(part: &Part) -> Vec<(String, DVec2)> {
    let named = |knobs: &[(&str, DVec2)]| knobs.iter().map(|(name, point)| (name.to_string(), *point)).collect();
    match part {
        Part::Obstacle(listed) => match &listed.base {
            Obstacle::Segment(line) => named(&[("Start", line.from), ("End", line.to)]),
            Obstacle::Peg(peg) => named(&[("Radius", peg.position + DVec2::X * peg.radius)]),
            Obstacle::Stairs(stairs) => named(&[("Top", stairs.top_left), ("Foot", stairs.tread(stairs.steps))]),
            Obstacle::CircularArc(arc) => {
                let at = |degrees| arc.centre + polar(arc.radius, degrees);
                let [start, end] = arc.degrees;
                named(&[("Start", at(start)), ("End", at(end)), ("Radius", at(start + arc.extent() / 2.0))])
            }
            Obstacle::Polyline(path) if path.points.len() > MOST_CORNERS => Vec::new(),
            Obstacle::Polyline(path) => {
                (1..).map(|number| format!("Corner {number}")).zip(path.points.clone()).collect()
            }
        },
        Part::Emitter(emitter) => {
            named(&[("Velocity", emitter.position + emitter.velocity * ARROW_TIME), ("Width", emitter.mouth()[1])])
        }
        Part::Link(link) => match link.to {
            ListedEnd::Point(point) => named(&[("Fixed end", point)]),
            ListedEnd::Ball(_) => Vec::new(),
        },
    }
}

/// Takes one of them to `target`, and returns a label with what that has made of the part.
pub fn move_knob(part: &mut Part, knob: usize, target: DVec2, snap: &Snap) -> String {
    match part {
        Part::Obstacle(listed) => reshape(&mut listed.base, knob, target, snap),
        Part::Emitter(emitter) if knob == 0 => {
            emitter.velocity = snap.vector((target - emitter.position) / ARROW_TIME);
            format!("{} m/s at {}°", rounded(emitter.velocity.length()), rounded(degrees_of(emitter.velocity)))
        }
        Part::Emitter(emitter) => {
            emitter.width = snap.length(2.0 * (target.distance(emitter.position) - emitter.radius.max)).max(0.0);
            format!("{} m wide", rounded(emitter.width))
        }
        Part::Link(link) => {
            link.to = ListedEnd::Point(snap.point(target));
            pair(snap.point(target))
        }
    }
}

fn reshape(obstacle: &mut Obstacle, knob: usize, target: DVec2, snap: &Snap) -> String {
    match obstacle {
        Obstacle::Segment(line) => {
            let (moved, fixed) = if knob == 0 { (&mut line.from, line.to) } else { (&mut line.to, line.from) };
            *moved = Some(snap.line_end(fixed, target)).filter(|end| *end != fixed).unwrap_or(*moved);
            describe_line(fixed, *moved)
        }
        Obstacle::Peg(peg) => {
            peg.radius = snap.size(target.distance(peg.position));
            format!("radius {} m", rounded(peg.radius))
        }
        Obstacle::Stairs(stairs) => {
            let mut ends = [stairs.top_left, stairs.tread(stairs.steps)];
            ends[knob] = snap.point(target);
            let size = (ends[1] - ends[0]) * DVec2::new(1.0, -1.0);
            if size.min_element() > 0.0 {
                stairs.top_left = ends[0];
                stairs.step_width = size.x / f64::from(stairs.steps);
                stairs.step_height = size.y / f64::from(stairs.steps);
            }
            format!("steps of {} × {} m", rounded(stairs.step_width), rounded(stairs.step_height))
        }
        Obstacle::CircularArc(arc) if knob == 2 => {
            arc.radius = snap.size(target.distance(arc.centre));
            format!("radius {} m", rounded(arc.radius))
        }
        Obstacle::CircularArc(arc) => {
            let mut ends = arc.degrees;
            ends[knob] = snap.degrees(degrees_of(target - arc.centre));
            // Ends that meet make a ring.
            arc.degrees = arc_ends(ends[0], 360.0 - (ends[0] - ends[1]).rem_euclid(360.0));
            format!("{}°", rounded(arc.extent()))
        }
        Obstacle::Polyline(path) => {
            let corner = snap.point(target);
            if path.box_sides().is_none() {
                path.points[knob] = corner;
                return pair(corner);
            }
            // The opposite corner of a box stays, and the two between slide along its sides.
            let opposite = path.points[(knob + 2) % 4];
            let between = [1, 3].map(|offset| (knob + offset) % 4);
            let sides = between.map(|place| (corner - opposite).project_onto(path.points[place] - opposite));
            if sides.iter().all(|side| side.length() > snap.step() / 2.0) {
                path.points[knob] = corner;
                between
                    .into_iter()
                    .zip(sides)
                    .for_each(|(place, side)| path.points[place] = (opposite + side).map(tidy));
            }
            let [width, height] = path.box_sides().unwrap_or_default().map(|side| rounded(side.length()));
            format!("{width} × {height} m")
        }
    }
}
