//! When a ball on its parabola first touches something.

use crate::physics::surfaces::Surface;
use bevy::math::DVec2;

/// The first t ≥ 0 at which `value + slope t + curve t²` falls through zero.
#[inline]
fn first_descent(value: f64, slope: f64, curve: f64) -> Option<f64> {
    let discriminant = slope * slope - 4.0 * curve * value;
    if discriminant < 0.0 {
        None
    } else if slope < 0.0 {
        // This form of the root loses no digits.
        (value >= 0.0).then(|| 2.0 * value / (discriminant.sqrt() - slope))
    } else {
        (curve < 0.0).then(|| (slope + discriminant.sqrt()) / (-2.0 * curve))
    }
}

/// When a parabola comes within `reach` of the origin.
///
/// The squared distance is a quartic. Each round steps to the root of a quadratic that stays under
/// it, so no touch is skipped. Without acceleration, as between two free balls, one round is exact.
#[inline]
pub fn time_to_point(start: DVec2, velocity: DVec2, acceleration: DVec2, reach: f64, horizon: f64) -> Option<f64> {
    let mut time = 0.0;
    for _ in 0..40 {
        let (p, v) = (start + (velocity + acceleration * (time / 2.0)) * time, velocity + acceleration * time);
        let curve = v.length_squared() + p.dot(acceleration) + v.dot(acceleration).min(0.0) * (horizon - time);
        let (value, slope, left) = ((p.length_squared() - reach * reach).max(0.0), 2.0 * p.dot(v), horizon - time);
        // Most pairs cannot close the gap in time, which shows without a square root.
        if value + (slope.min(0.0) + curve.min(0.0) * left) * left > 0.0 {
            return None;
        }
        let wait = first_descent(value, slope, curve)?;
        time += wait;
        if time > horizon {
            return None;
        }
        if acceleration == DVec2::ZERO || wait < 1e-15 {
            break;
        }
    }
    Some(time)
}

/// When a parabola comes within `reach` of a surface's faces or ends.
pub fn time_to_surface(
    surface: &Surface,
    start: DVec2,
    velocity: DVec2,
    acceleration: DVec2,
    reach: f64,
    horizon: f64,
) -> Option<f64> {
    let mut first = f64::INFINITY;
    let (has_faces, has_ends) = (surface.span[1] > surface.span[0], surface.span[1].is_finite());
    let height = surface.height(start);
    let beside = surface.is_beside(start);
    for side in &[1.0, -1.0][..usize::from(has_faces) * (1 + usize::from(has_ends))] {
        let gap = side * height - reach;
        // A ball that has sunk in bounces from where it is.
        let gap = if beside && side * height > 0.0 { gap.max(0.0) } else { gap };
        let (slope, curve) = (surface.along.perp_dot(velocity), surface.along.perp_dot(acceleration) / 2.0);
        let time = first_descent(gap, side * slope, side * curve).unwrap_or(f64::INFINITY);
        if time <= horizon && surface.is_beside(start + (velocity + acceleration * (time / 2.0)) * time) {
            first = first.min(time);
        }
    }
    for &end in &surface.span[..usize::from(has_ends) * (1 + usize::from(has_faces))] {
        let time = time_to_point(start - surface.point(end), velocity, acceleration, reach, horizon.min(first));
        // An end counts only if it is the nearest part: a sunken ball is also within reach of the
        // ends that it merely slides or hops towards.
        let passes = |time: f64| {
            let (p, v) = (start + (velocity + acceleration * (time / 2.0)) * time, velocity + acceleration * time);
            surface.is_beside(p) && surface.height(p) * surface.along.perp_dot(v) > 0.0
        };
        first = first.min(time.filter(|&time| !passes(time)).unwrap_or(f64::INFINITY));
    }
    (first <= horizon).then_some(first)
}
