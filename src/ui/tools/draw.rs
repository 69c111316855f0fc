//! The tools that draw obstacles.

use super::{Bench, Options, Press};
use crate::physics::{CircularArc, Obstacle, Peg, Polyline, Segment, Stairs};
use crate::scene::{Part, arc_ends, tidy};
use crate::session::Changes;
use crate::ui::form::{degrees_of, polar, rounded};
use crate::ui::{Request, Requests};
use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::Stroke;

/// In points: the distance between the samples of a freehand curve, and the width of a new step.
const SAMPLE_DISTANCE: f64 = 12.0;
const STEP_WIDTH: f64 = 45.0;
/// A click this near a corner of a polygon, in points, is on it.
const CORNER_REACH: f64 = 10.0;

/// A line's length and its angle, as a label.
pub fn describe_line(from: DVec2, to: DVec2) -> String {
    let digits = |value| crate::measure::to_digits(tidy(value), 4);
    format!("{} m at {}°", digits(from.distance(to)), digits(degrees_of(to - from)))
}

fn build(obstacle: impl Into<Obstacle>, options: &Options, world: &World, out: &mut Requests) {
    let mut obstacle = obstacle.into();
    *obstacle.restitution_mut() = options.restitution;
    out.send(Request::Build(Changes::adding(world, Vec::new(), vec![Part::Obstacle(obstacle.into())])));
}

pub fn build_path(points: Vec<DVec2>, closed: bool, options: &Options, world: &World, out: &mut Requests) {
    if points.len() > 1 {
        build(Polyline { closed, ..Polyline::new(points) }, options, world, out);
    }
}

impl Bench<'_> {
    fn sketch(&self, obstacle: &Obstacle) {
        self.canvas.outline(&obstacle.outline(), Stroke::new(2.5, self.canvas.colours.accent));
    }

    /// Shows an obstacle while the button is down, and builds it when that is let go.
    fn offer(&self, obstacle: impl Into<Obstacle>, label: String, press: &Press, out: &mut Requests) {
        let obstacle = obstacle.into();
        if press.is_last {
            build(obstacle, &self.options, self.world, out);
        } else {
            self.sketch(&obstacle);
            self.canvas.tell(press.cursor, label);
        }
    }

    /// The two ends of a drag, unless they are one point.
    pub(super) fn dragged_line(&self, press: &Press) -> Option<[DVec2; 2]> {
        let from = self.snap.point(press.start);
        Some([from, self.snap.line_end(from, press.cursor)]).filter(|[from, to]| press.is_drag && from != to)
    }

    /// The lowest and the highest corner of a drag.
    fn dragged_box(&self, press: &Press) -> [DVec2; 2] {
        let [one, other] = [press.start, press.cursor].map(|corner| self.snap.point(corner));
        [one.min(other), one.max(other)]
    }
}

pub fn line(bench: &Bench, press: &Press, out: &mut Requests) {
    if let Some([from, to]) = bench.dragged_line(press) {
        bench.offer(Segment::new(from, to), describe_line(from, to), press, out);
    }
}

pub fn rectangle(bench: &Bench, press: &Press, out: &mut Requests) {
    let [low, high] = bench.dragged_box(press);
    if press.is_drag && low.cmplt(high).all() {
        let corners = Polyline::new([low, low.with_x(high.x), high, low.with_y(high.y)]);
        let label = format!("{} × {} m", rounded(high.x - low.x), rounded(high.y - low.y));
        bench.offer(Polyline { closed: true, ..corners }, label, press, out);
    }
}

pub fn stairs(bench: &Bench, press: &Press, out: &mut Requests) {
    let [low, high] = bench.dragged_box(press);
    if press.is_drag && low.x < high.x && high.y > 0.0 {
        let steps = ((high.x - low.x) / bench.canvas.metres(STEP_WIDTH)).round().max(2.0);
        let (step_width, step_height) = ((high.x - low.x) / steps, high.y / steps);
        let top_left = low.with_y(high.y);
        let stairs = Stairs { top_left, steps: steps as u32, step_width, step_height, ..Stairs::default() };
        bench.offer(stairs, format!("{steps} steps"), press, out);
    }
}

/// The drag is a ring's diameter, or else the chord of an arc.
pub fn arc(bench: &Bench, press: &Press, out: &mut Requests) {
    let Some([from, to]) = bench.dragged_line(press) else { return };
    let extent = bench.options.arc_degrees;
    let half_angle = polar(1.0, extent.min(180.0) / 2.0);
    let centre = (from.midpoint(to) + (to - from).perp() / 2.0 * half_angle.x / half_angle.y).map(tidy);
    let radius = tidy(centre.distance(from));
    let degrees = arc_ends(if extent == 360.0 { 0.0 } else { degrees_of(from - centre) }, extent);
    let arc = CircularArc { degrees, ..CircularArc::ring(centre, radius) };
    bench.offer(arc, format!("radius {} m", rounded(radius)), press, out);
}

pub fn peg(bench: &Bench, press: &Press, out: &mut Requests) {
    if bench.canvas.room.contains(press.start) {
        let centre = bench.snap.rounded(press.start);
        let radius =
            if press.is_drag { bench.snap.size(centre.distance(press.cursor)) } else { bench.options.peg_radius };
        bench.offer(Peg::new(centre, radius), format!("radius {} m", rounded(radius)), press, out);
    }
}

/// Where a click would put a polygon's next corner. It may be the first or the last again.
fn next_corner(bench: &Bench, corners: &[DVec2], cursor: DVec2) -> DVec2 {
    let ends = corners.first().into_iter().chain(corners.last()).copied();
    let mut reached = ends.filter(|end| end.distance(cursor) < bench.canvas.metres(CORNER_REACH));
    let fresh = || corners.last().map_or_else(|| bench.snap.point(cursor), |last| bench.snap.line_end(*last, cursor));
    reached.next().unwrap_or_else(fresh)
}

pub fn polygon(bench: &Bench, press: &Press, corners: &mut Vec<DVec2>, out: &mut Requests) {
    if press.is_first && corners.is_empty() {
        corners.push(next_corner(bench, corners, press.start));
    }
    if press.is_last {
        let corner = next_corner(bench, corners, press.cursor);
        let closes = corners.len() > 2 && corners.first() == Some(&corner);
        if closes || corners.len() > 1 && corners.last() == Some(&corner) {
            build_path(std::mem::take(corners), closes, &bench.options, bench.world, out);
        } else if !corners.contains(&corner) {
            corners.push(corner);
        }
    }
}

pub fn show_polygon(bench: &Bench, corners: &[DVec2], cursor: Option<DVec2>) {
    let (Some(first), Some(last)) = (corners.first(), corners.last()) else { return };
    let next = cursor.map(|cursor| next_corner(bench, corners, cursor)).filter(|next| next != last);
    bench.sketch(&Polyline::new(corners.iter().copied().chain(next)).into());
    bench.canvas.ring(*first, bench.canvas.metres(6.0), (2.0, bench.canvas.colours.accent));
    if let Some(next) = next {
        bench.canvas.tell(next, describe_line(*last, next));
    }
}

pub fn freehand(bench: &Bench, press: &Press, samples: &mut Vec<DVec2>, out: &mut Requests) {
    let spacing = bench.canvas.metres(SAMPLE_DISTANCE);
    if press.is_first {
        *samples = vec![bench.snap.point(press.start)];
    }
    if samples.last().is_some_and(|last| last.distance(press.cursor) > spacing) {
        samples.push(press.cursor);
    }
    if !press.is_last {
        return bench.sketch(&Polyline::new(samples.iter().copied().chain([press.cursor])).into());
    }
    let mut points = std::mem::take(samples);
    if points.len() > 1 {
        let closed = points.len() > 4 && points[0].distance(press.cursor) < 1.5 * spacing;
        points.pop();
        points.push(if closed { points[0] } else { bench.snap.point(press.cursor) });
        let fine_step = bench.snap.step() / 1000.0;
        let mut points = cut_corners(&cut_corners(&points));
        let last = points.len() - 1;
        points[1..last].iter_mut().for_each(|point| *point = point.map(|part| super::snap::to_step(part, fine_step)));
        points.truncate(last + usize::from(!closed));
        points.dedup();
        build_path(points, closed, &bench.options, bench.world, out);
    }
}

/// One round of Chaikin's smoothing. The two ends stay.
fn cut_corners(points: &[DVec2]) -> Vec<DVec2> {
    let inner = points.windows(2).flat_map(|pair| [0.25, 0.75].map(|share| pair[0].lerp(pair[1], share)));
    points.first().copied().into_iter().chain(inner).chain(points.last().copied()).collect()
}
