//! The outline of a staircase, and the way out of it.

use crate::physics::body::Body;
use crate::physics::{Room, Stairs};
use bevy::math::DVec2;

/// The back of the stairs, then each tread and the riser below it.
pub fn edges(stairs: &Stairs) -> impl Iterator<Item = (DVec2, DVec2)> {
    let steps = stairs.steps_above_floor();
    let back = (steps > 0).then_some((stairs.top_left.with_y(0.0), stairs.top_left));
    back.into_iter().chain((0..steps).flat_map(move |step| {
        let (left, below) = (stairs.tread(step), stairs.tread(step + 1));
        let corner = below.with_y(left.y);
        [(left, corner), (corner, if step + 1 < steps { below } else { below.with_y(0.0) })]
    }))
}

/// Moves a ball whose centre is in a staircase, or in too narrow a gap between one and a wall, to
/// the nearest place outside that has room for it.
pub fn lift_out(body: &mut Body, staircases: &[Stairs], room: &Room) {
    // The way out of one staircase may lead into another.
    for _ in 0..staircases.len() {
        let exit = staircases.iter().find_map(|stairs| way_out(stairs, body.position, body.radius, room));
        let Some(exit) = exit else { return };
        body.position = exit;
        body.rest.calm = 0;
    }
}

fn way_out(stairs: &Stairs, centre: DVec2, radius: f64, room: &Room) -> Option<DVec2> {
    let steps = stairs.steps_above_floor();
    if steps == 0 || centre.y >= room.headroom().min(stairs.top_left.y + 2.0 * radius) {
        return None;
    }
    let (left, right) = (stairs.top_left.x, stairs.tread(steps).x);
    // Slightly under a diameter, so that a gap which just fits is left alone.
    let needed = 1.98 * radius;
    let step = (((centre.x - left) / stairs.step_width) as u32).min(steps - 1);
    let tread = stairs.tread(step).y;
    let over_stairs = (left..right).contains(&centre.x);
    let walled_in = !over_stairs && (if centre.x < left { left } else { room.width - right }) < needed;
    let low_ceiling = over_stairs && room.headroom() - tread < needed;
    if !(low_ceiling || centre.y < tread && (over_stairs || walled_in)) {
        return None;
    }

    // Balls from different depths land apart, so that easing can tell which way each goes.
    let clearance = |depth: f64| radius * (0.5 + 0.5 * radius / (radius + depth.abs()));
    let first_under =
        |height: f64| (((stairs.top_left.y - height) / stairs.step_height).ceil() as u32).clamp(step, steps);
    let roomy = first_under(room.headroom() - needed);
    let riser = stairs.tread(first_under(centre.y).max(roomy)).x;
    let onto = stairs.tread(roomy);
    let exits = [
        (roomy < steps, DVec2::new(centre.x.max(onto.x), onto.y + clearance(onto.y - centre.y))),
        (room.width - riser >= needed && riser > centre.x, centre.with_x(riser + clearance(riser - centre.x))),
        (left >= needed, centre.with_x(left - clearance(centre.x - left))),
    ];
    let open = exits.into_iter().filter(|(open, exit)| *open && exit.x < room.width).map(|(_, exit)| exit);
    open.min_by(|a, b| a.distance_squared(centre).total_cmp(&b.distance_squared(centre)))
}
