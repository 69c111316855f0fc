//! The tools that act on what is there: Grab, Stir and Erase.

use super::Press;
use crate::measure::Followed;
use crate::physics::{Outline, Playback, Position, Radius, STEP, Segment, limits};
use crate::scene::{self, Ball, BallId, Scene};
use crate::session::Action;
use crate::ui::Interface;
use crate::ui::canvas::Canvas;
use bevy::math::DVec2;
use bevy::prelude::World;

/// In points on screen.
pub const STIR_RADIUS: f64 = 55.0;
pub const ERASER_RADIUS: f64 = 18.0;
/// A held ball closes on the cursor in about this time, s.
const GRIP: f64 = 0.05;

impl Interface {
    /// A held ball is steered by its velocity, so it pushes others aside and flies on when let go.
    pub(super) fn grab(&mut self, canvas: &Canvas, press: &mut Press, world: &mut World) {
        if press.is_first {
            let picked = canvas.ball_at(world, press.start);
            let centre = picked.and_then(|id| id.find(world)).and_then(|ball| world.get::<Position>(ball));
            press.held = picked.zip(centre.map(|centre| centre.0 - press.start));
        }
        // Selecting opens a panel and so moves the room: not while the ball is in hand.
        if press.is_last && !press.is_drag {
            return Followed::choose(world, press.held.map(|(id, _)| id));
        }
        let Some((id, offset)) = press.held.filter(|_| !press.is_last && (press.is_drag || press.age > 0.3)) else {
            return;
        };
        let Some(ball) = id.find(world).and_then(|ball| scene::ball_state(world.entity(ball))) else { return };
        let (room, playback) = (world.resource::<Scene>().room, world.resource::<Playback>());
        let target = (press.cursor + offset)
            .min(DVec2::new(room.width, room.headroom()) - ball.radius)
            .max(DVec2::splat(ball.radius));
        let ball = if playback.paused {
            Ball { position: target, ..ball }
        } else {
            let time = (GRIP.max(1.3 * press.frame) * playback.speed).max(STEP);
            Ball { velocity: ((target - ball.position) / time).clamp_length_max(limits::VELOCITY.max), ..ball }
        };
        self.act(world, Action::SetBall(id, ball));
    }

    pub(super) fn stir(&mut self, canvas: &Canvas, press: &Press, world: &mut World) {
        if press.cursor != press.before {
            let velocity = ((press.cursor - press.before) / press.frame).clamp_length_max(limits::VELOCITY.max);
            self.act(world, Action::Stir { centre: press.cursor, radius: canvas.metres(STIR_RADIUS), velocity });
        }
    }

    pub(super) fn erase(&mut self, canvas: &Canvas, press: &Press, world: &mut World) {
        let reach = canvas.metres(ERASER_RADIUS);
        let stroke = Segment::new(press.before, press.cursor);
        let swept = |centre: DVec2, radius: f64| stroke.distance_to(centre) < reach + radius;
        let mut balls = world.query::<(&BallId, &Position, &Radius)>();
        let ids: Vec<_> =
            balls.iter(world).filter(|(_, position, radius)| swept(position.0, radius.0)).map(|(id, ..)| *id).collect();
        if !ids.is_empty() {
            self.act(world, Action::Erase(ids));
        }

        let stops = (press.cursor.distance(press.before) / reach).ceil().max(1.0);
        let is_crossed = |part: &Outline| {
            (0..=stops as u32)
                .any(|stop| part.distance_to(press.before.lerp(press.cursor, f64::from(stop) / stops)) < reach)
        };
        let mut scene = world.resource::<Scene>().clone();
        let count = |scene: &Scene| scene.obstacles().count() + scene.emitters.len();
        let are_crossed: Vec<_> =
            scene::present_fixtures(world).map(|fixture| fixture.outline().any(|part| is_crossed(&part))).collect();
        let mut are_crossed = are_crossed.into_iter();
        scene.retain_obstacles(|| are_crossed.next() == Some(false));
        scene.emitters.retain(|spout| {
            !is_crossed(&Outline::line(spout.position - spout.across() / 2.0, spout.position + spout.across() / 2.0))
        });
        if count(&scene) < count(world.resource()) {
            self.act(world, Action::SetScene(Box::new(scene)));
        }
    }
}
