//! When a flight first touches a plane or comes within reach of a point.
//!
//! Each round steps to the root of a quadratic that stays under the gap, so no touch is skipped.
//! Where the gap is itself a quadratic, one round is exact.

use crate::physics::gravity::{Flight, FreeFall};
use crate::physics::lanes::{greater, lesser};
use crate::physics::tolerances::{ROOT_ACCURACY, ROOT_ROUNDS};
use bevy::math::DVec2;

/// The first t ≥ 0 at which `value + slope t + curve t²` falls through zero.
#[inline(always)]
pub fn first_descent(value: f64, slope: f64, curve: f64) -> Option<f64> {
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

/// When a gap, m, that opens at `speed` and `acceleration` closes, if that is within `horizon`.
#[inline]
pub fn time_to_plane(gap: f64, speed: f64, acceleration: f64, fall: &FreeFall, horizon: f64) -> Option<f64> {
    let start = Flight { position: DVec2::X * gap, velocity: DVec2::X * speed, acceleration: DVec2::X * acceleration };
    let mut flight = start;
    let mut time = 0.0;
    for _ in 0..ROOT_ROUNDS {
        // Drag makes an acceleration die away, so one that opens the gap cannot be counted on.
        let acceleration = flight.acceleration.x;
        let least = acceleration.min(acceleration * (1.0 - fall.drag * horizon).max(0.0));
        let wait = first_descent(flight.position.x, flight.velocity.x, least / 2.0)?;
        time += wait;
        if time > horizon {
            return None;
        }
        if fall.drag == 0.0 || wait < ROOT_ACCURACY {
            break;
        }
        flight = fall.after(start, time);
        flight.position.x = flight.position.x.max(0.0);
    }
    Some(time)
}

/// When a flight comes within `reach` of the origin, if that is within `horizon`. One that is already
/// within reach touches as soon as it closes.
#[inline(always)]
pub fn time_to_point(start: Flight, reach: f64, fall: &FreeFall, horizon: f64) -> Option<f64> {
    if start.acceleration == DVec2::ZERO {
        safe_wait(start, reach, 0.0, horizon)
    } else {
        std::hint::cold_path();
        time_to_point_on_curve(start, reach, fall, horizon)
    }
}

#[inline(never)]
fn time_to_point_on_curve(start: Flight, reach: f64, fall: &FreeFall, horizon: f64) -> Option<f64> {
    let mut flight = start;
    let mut time = 0.0;
    for _ in 0..ROOT_ROUNDS {
        let left = horizon - time;
        let wait = safe_wait(flight, reach, bending(flight, fall, left), left)?;
        time += wait;
        if wait < ROOT_ACCURACY {
            break;
        }
        flight = fall.after(start, time);
    }
    Some(time.min(horizon))
}

/// How long a flight with some [`bending`] surely stays out of `reach`, unless it does for all the time that is `left`.
#[inline(always)]
fn safe_wait(flight: Flight, reach: f64, bending: f64, left: f64) -> Option<f64> {
    // The gap here is that between the squares of the distance and of the reach.
    let value = greater(flight.position.length_squared() - reach * reach, 0.0);
    let slope = 2.0 * flight.position.dot(flight.velocity);
    let curve = flight.velocity.length_squared() + bending;
    // Most pairs cannot close the gap in time, which shows without a square root.
    if value + (lesser(slope, 0.0) + lesser(bending, 0.0) * left) * left > 0.0 {
        return None;
    }
    first_descent(value, slope, curve).filter(|&wait| wait <= left)
}

/// The least that acceleration adds to the t² term of the squared distance, over the next `left` seconds.
fn bending(Flight { position, velocity, acceleration }: Flight, fall: &FreeFall, left: f64) -> f64 {
    let outwards = position.dot(acceleration);
    let forwards = velocity.dot(acceleration);
    let most_outwards = outwards.max(0.0) + (forwards.max(0.0) + acceleration.length_squared() * left / 2.0) * left;
    outwards + (forwards.min(0.0) - fall.drag * most_outwards / 3.0) * left
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::STEP;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    #[test]
    fn the_first_touch_is_the_one_that_dense_sampling_finds() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut touches = 0;
        for case in 0..3000 {
            let mut within = |most: f64| DVec2::new(rng.random_range(-most..most), rng.random_range(-most..most));
            let fall = FreeFall { gravity: within(2000.0), pull: 0.0, drag: [0.0, 3.0, 100.0][case % 3] };
            let velocity = within(30.0);
            let position = DVec2::new(0.45, 0.0) + within(0.3);
            let start = Flight { position, velocity, acceleration: fall.gravity - velocity * fall.drag };
            let plane = time_to_plane(position.x - 0.1, velocity.x, start.acceleration.x, &fall, STEP);
            let point = time_to_point(start, 0.1, &fall, STEP);
            let gaps: [fn(DVec2) -> f64; 2] = [|centre| centre.x - 0.1, |centre| centre.length() - 0.1];
            for (found, gap) in [plane, point].into_iter().zip(gaps) {
                let gap_at = |time| gap(fall.after(start, time).position);
                let mut samples = (0..=500).map(|sample| f64::from(sample) / 500.0 * found.unwrap_or(STEP));
                assert!(samples.all(|time| gap_at(time) > -1e-12), "case {case} skips a touch");
                assert!(found.is_none_or(|time| gap_at(time) < 1e-12), "case {case} touches too soon");
                touches += usize::from(found.is_some());
            }
        }
        assert!(touches > 500);
    }
}
