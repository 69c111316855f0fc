//! The tools that act on all that they sweep over: Stir and Erase.

use super::{Bench, Press};
use crate::physics::{Outline, Position, Radius, limits};
use crate::scene::{self, BallId};
use crate::session::{Changes, Selection};
use crate::ui::Requests;
use crate::ui::canvas::figures;
use bevy::math::DVec2;
use bevy::prelude::World;

/// In points on screen.
pub const STIR_RADIUS: f64 = 55.0;
pub const ERASER_RADIUS: f64 = 14.0;

/// The balls that come within `reach` metres of the cursor's way through this frame.
fn swept_balls(press: &Press, reach: f64, world: &World) -> Vec<BallId> {
    let stroke = Outline::line(press.before, press.cursor);
    let mut balls = scene::reading::<(&BallId, &Position, &Radius)>(world);
    let swept = balls.iter(world).filter(|(_, position, radius)| stroke.distance_to(position.0) < reach + radius.0);
    swept.map(|(id, ..)| *id).collect()
}

pub fn stir(Bench { canvas, world, .. }: &Bench, press: &Press, out: &mut Requests) {
    if press.cursor != press.before {
        let velocity = ((press.cursor - press.before) / press.frame).clamp_length_max(limits::VELOCITY.max);
        let radius = canvas.metres(STIR_RADIUS);
        let mut balls = Selection::new(swept_balls(press, radius, world), []).balls(world);
        // The pull fades towards the rim, so that the balls do not move as a block.
        for (_, ball) in &mut balls {
            let nearness = (1.0 - ball.position.distance_squared(press.cursor) / (radius * radius)).max(0.0);
            ball.velocity = ball.velocity.lerp(velocity, 0.6 * nearness);
        }
        out.change(Changes::to_balls(balls));
    }
}

pub fn erase(Bench { canvas, world, .. }: &Bench, press: &Press, rulers: &mut Vec<[DVec2; 2]>, out: &mut Requests) {
    let reach = canvas.metres(ERASER_RADIUS);
    let stops = (press.cursor.distance(press.before) / reach).ceil().max(1.0);
    let is_crossed = |piece: &Outline| {
        (0..=stops as u32)
            .any(|stop| piece.distance_to(press.before.lerp(press.cursor, f64::from(stop) / stops)) < reach)
    };
    rulers.retain(|&[from, to]| !is_crossed(&Outline::line(from, to)));
    let crossed = figures(world, |_| true).into_iter().filter(|figure| figure.outline.iter().any(is_crossed));
    let swept = Selection::new(swept_balls(press, reach, world), crossed.map(|figure| figure.part.id()));
    out.change(Changes::deleting(&swept));
}
