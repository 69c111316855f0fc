//! Turns outlines into surfaces. The pieces of a straight line become one, so that a ball meets no seam
//! between them.
//!
//! The surfaces come out sorted by their shapes, so the order of the obstacles changes no result.

use super::{Line, Piece, Shape, Surface};
use crate::physics::tolerances::SAME_LINE;
use crate::physics::{CollisionLayers, Outline};
use bevy::math::DVec2;

/// Lines are turned to point this way rather than the opposite. Any direction would do that no line
/// is likely to be at right angles to, where rounding would decide.
const FORWARDS: DVec2 = DVec2::new(1.0, 0.123_456_789);

/// A line, and what it is made of.
type Stretch = (Line, Piece, CollisionLayers);

pub fn join(parts: impl IntoIterator<Item = (Outline, Piece, CollisionLayers)>) -> Vec<Surface> {
    let mut lines = Vec::new();
    let mut joined = Vec::new();
    for (outline, piece, layers) in parts {
        match outline {
            Outline::Line { from, to, radius } => {
                let (from, to) = if (to - from).dot(FORWARDS) < 0.0 { (to, from) } else { (from, to) };
                let line = Line::new(from, to, radius);
                match line.span[1] > 0.0 {
                    true => lines.push((line, piece, layers)),
                    false => joined.push(Surface::new(Shape::Line(line), vec![piece], layers)),
                }
            }
            Outline::Arc(arc) => joined.push(Surface::new(Shape::Arc(arc), vec![piece], layers)),
        }
    }
    joined.sort_by_cached_key(|surface| (surface.shape.nearest(DVec2::ZERO).x.to_bits(), surface.digest(0)));

    lines.sort_by_key(|(_, _, layers)| *layers);
    for alike in lines.chunk_by_mut(|a, b| a.2 == b.2) {
        for parallel in runs_of(alike, |line| FORWARDS.perp_dot(line.along), SAME_LINE) {
            let along = parallel[0].0.along;
            let farthest = parallel.iter().map(|(line, ..)| line.origin.abs().max_element()).fold(1.0, f64::max);
            let tolerance = SAME_LINE * farthest;
            for collinear in runs_of(parallel, |line| along.perp_dot(line.origin), tolerance) {
                sort(collinear, |line| along.dot(line.origin));
                join_collinear(collinear, tolerance, &mut joined);
            }
        }
    }
    joined
}

/// Makes one surface of each run of stretches that no gap parts. They are in order along one line.
fn join_collinear(stretches: &[Stretch], tolerance: f64, joined: &mut Vec<Surface>) {
    let mut rest = stretches.iter().copied().peekable();
    while let Some((mut whole, piece, layers)) = rest.next() {
        let mut pieces = vec![piece];
        while let Some((next, piece, _)) =
            rest.next_if(|(next, ..)| whole.along.dot(next.origin - whole.origin) <= whole.span[1] + tolerance)
        {
            let end = next.point(next.span[1]);
            if whole.along.dot(end - whole.origin) > whole.span[1] {
                pieces.push(Piece { start: whole.span[1], ..piece });
                whole = Line::new(whole.origin, end, whole.radius);
            }
        }
        joined.push(Surface::new(Shape::Line(whole), pieces, layers));
    }
}

/// Sorts by `key`, and then by all else that a stretch is.
fn sort(stretches: &mut [Stretch], key: impl Fn(&Line) -> f64) {
    let keys = |(line, piece, _): &Stretch| ([key(line), line.origin.x, line.origin.y, line.span[1]], piece.values());
    stretches.sort_by(|a, b| keys(a).partial_cmp(&keys(b)).expect("obstacles are checked to be numbers"));
}

/// Sorts by `key`, and cuts wherever it jumps by over `tolerance`.
fn runs_of(lines: &mut [Stretch], key: impl Fn(&Line) -> f64, tolerance: f64) -> impl Iterator<Item = &mut [Stretch]> {
    sort(lines, &key);
    lines.chunk_by_mut(move |a, b| key(&b.0) - key(&a.0) <= tolerance)
}
