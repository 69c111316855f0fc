//! Joins the pieces of a straight line into one surface, so that a ball meets no seam between them.
//!
//! The surfaces come out sorted by their shapes, so the order of the obstacles changes no result.

use super::{Piece, Surface};
use crate::physics::tolerances::SAME_LINE;
use bevy::math::DVec2;

/// Lines are turned to point this way rather than the opposite. Any direction would do that no line
/// is likely to be at right angles to, where rounding would decide.
const FORWARDS: DVec2 = DVec2::new(1.0, 0.123_456_789);

pub fn join_lines(surfaces: Vec<Surface>) -> Vec<Surface> {
    let (mut lines, mut joined): (Vec<_>, Vec<_>) = surfaces.into_iter().partition(|surface| surface.span[1] > 0.0);
    joined.sort_by(|a, b| compare(a, b, |peg| peg.origin.x));

    let direction = |line: &Surface| FORWARDS.perp_dot(line.along);
    for parallel in runs_of(&mut lines, direction, SAME_LINE) {
        let along = parallel[0].along;
        let farthest = parallel.iter().map(|line| line.origin.abs().max_element()).fold(1.0, f64::max);
        let tolerance = SAME_LINE * farthest;
        for collinear in runs_of(parallel, |line| along.perp_dot(line.origin), tolerance) {
            collinear.sort_by(|a, b| compare(a, b, |line| along.dot(line.origin)));
            let mut whole = collinear[0].clone();
            for next in &collinear[1..] {
                if !extend(&mut whole, next, tolerance) {
                    joined.push(std::mem::replace(&mut whole, next.clone()));
                }
            }
            joined.push(whole);
        }
    }
    joined
}

/// The two ends of a line, in the order in which it is kept.
pub fn ordered_ends(from: DVec2, to: DVec2) -> (DVec2, DVec2) {
    if (to - from).dot(FORWARDS) < 0.0 { (to, from) } else { (from, to) }
}

/// Orders by `key`, and then by all else that a surface is.
fn compare(a: &Surface, b: &Surface, key: impl Fn(&Surface) -> f64) -> std::cmp::Ordering {
    let keys = |s: &Surface| [key(s), s.origin.x, s.origin.y, s.span[1], s.radius, s.pieces[0].restitution];
    keys(a).partial_cmp(&keys(b)).expect("obstacles are checked to be finite")
}

/// Sorts by `key`, and cuts wherever it jumps by over `tolerance`.
fn runs_of(
    lines: &mut [Surface],
    key: impl Fn(&Surface) -> f64,
    tolerance: f64,
) -> impl Iterator<Item = &mut [Surface]> {
    lines.sort_by(|a, b| compare(a, b, &key));
    lines.chunk_by_mut(move |a, b| key(b) - key(a) <= tolerance)
}

/// Lengthens `whole` by `next`, which starts no earlier on the same line, unless a gap parts them.
fn extend(whole: &mut Surface, next: &Surface, tolerance: f64) -> bool {
    let length = whole.span[1];
    let end = next.point(next.span[1]) - whole.origin;
    if whole.along.dot(next.origin - whole.origin) > length + tolerance {
        return false;
    }
    if whole.along.dot(end) > length {
        whole.pieces.push(Piece { start: length, ..next.pieces[0] });
        whole.along = end.normalize();
        whole.span[1] = end.length();
    }
    true
}
