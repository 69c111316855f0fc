//! The Add tool: the scene's own click, an aimed throw, or a pour.

use super::{Press, fresh_rng};
use crate::measure::significant;
use crate::physics::{PhysicsPlugin, PhysicsStep, Playback, Position, Workers};
use crate::scene::{self, Ball, BallId, ClickAction, Nozzle, Poses, Scatter, Scene, Span};
use crate::session::Action;
use crate::ui::canvas::Canvas;
use crate::ui::{Interface, theme};
use bevy::math::DVec2;
use bevy::prelude::{App, World};
use bevy_egui::egui::{Align2, FontId, Stroke, vec2};

/// A press that stays still for this long pours, s.
const HOLD: f64 = 0.4;
/// The radius of the stream, in points, where the balls are small.
const POUR_RADIUS: f64 = 26.0;
/// A throw's speed for each metre of the drag, 1/s.
const THROW_RATE: f64 = 3.0;
const PREVIEW_STEPS: usize = 120;

impl Interface {
    pub(super) fn add(&mut self, canvas: &Canvas, press: &mut Press, world: &mut World) {
        let click = world.resource::<Scene>().click;
        press.is_pouring |= !press.is_drag && !press.is_last && press.age > HOLD && click.action == ClickAction::Add;
        if press.is_pouring {
            return self.pour(canvas, press, world);
        }
        if !world.resource::<Scene>().room.contains(press.start) {
            return;
        }
        let aimed = press.is_drag.then(|| (press.cursor - press.start) * THROW_RATE);
        let moved = BallId(0)
            .find(world)
            .filter(|_| click.action == ClickAction::Move)
            .and_then(|ball| scene::ball_state(world.entity(ball)));
        let recipe = self.tools.recipe(world);
        let velocity = aimed.or(click.velocity.map(DVec2::from));
        let mut ball = moved.unwrap_or_else(|| recipe.ball(press.start, &mut fresh_rng(world)));
        ball.position = press.start;
        ball.velocity = velocity.unwrap_or(ball.velocity);
        ball.spin = 0.0;

        if !press.is_last {
            return aimed.into_iter().for_each(|_| preview(canvas, &ball, press.cursor, world));
        } else if moved.is_some() {
            return self.act(world, Action::SetBall(BallId(0), ball));
        }
        let count = if aimed.is_some() { 1 } else { click.count as usize };
        let mut balls = Vec::new();
        if count > 1 {
            let side = 4.0 * recipe.radius.max * (count as f64).sqrt();
            let nozzle = Nozzle { centre: press.start, sides: [DVec2::X * side, DVec2::Y * side] };
            balls = scene::pour(world, &recipe, &nozzle, count, &mut fresh_rng(world));
            // In a heap there is no free spot, and the physics makes room.
            let rng = &mut fresh_rng(world);
            balls.resize_with(count, || recipe.ball(press.start, rng));
            balls.iter_mut().for_each(|ball| ball.velocity = velocity.unwrap_or(ball.velocity));
        }
        balls.resize(count, ball);
        self.act(world, Action::Add(balls));
    }

    fn pour(&mut self, canvas: &Canvas, press: &Press, world: &mut World) {
        let (recipe, gravity) = (self.tools.recipe(world), world.resource::<Scene>().physics.gravity);
        let side = 2.0 * canvas.metres(POUR_RADIUS).max(2.0 * recipe.radius.max);
        canvas.ring(press.cursor, side / 2.0, theme::ACCENT);
        // Under gravity the balls leave downwards, fast enough to make room for the next.
        let recipe = if gravity == DVec2::ZERO {
            recipe
        } else {
            let flow = gravity.normalize() * (gravity.length() * side).sqrt();
            Scatter { vx: Span::at(flow.x), vy: Span::at(flow.y), speed: Span::at(0.1 * flow.length()), ..recipe }
        };
        let across = side / (2.0 * recipe.radius.middle());
        let rate = 5.0 * across * across * world.resource::<Playback>().speed;
        let count = ((press.age * rate).floor() - ((press.age - press.frame) * rate).floor()).min(500.0) as usize;
        let nozzle = Nozzle { centre: press.cursor, sides: [DVec2::X * side, DVec2::Y * side] };
        let balls = scene::pour(world, &recipe, &nozzle, count, &mut fresh_rng(world));
        if !balls.is_empty() {
            self.act(world, Action::Add(balls));
        }
    }
}

/// Dots the path that the ball would take if no other were in its way. The real physics finds it.
fn preview(canvas: &Canvas, ball: &Ball, cursor: DVec2, world: &World) {
    let mut app = App::empty();
    app.insert_resource(Workers::new(1)).insert_resource(world.resource::<Scene>().clone()).add_plugins(PhysicsPlugin);
    let scratch = app.world_mut();
    scene::sync_settings(scratch);
    Poses::take(world).restore(scratch);
    let mut thrown = scratch.spawn_empty();
    scene::set_ball(&mut thrown, ball);
    let thrown = thrown.id();
    for step in 1..=PREVIEW_STEPS {
        scratch.run_schedule(PhysicsStep);
        if let Some(position) = scratch.get::<Position>(thrown).filter(|_| step % 2 == 0) {
            let fade = 1.0 - 0.8 * step as f32 / PREVIEW_STEPS as f32;
            canvas.painter.circle_filled(canvas.pixel(position.0), 1.8, theme::TEXT.gamma_multiply(fade));
        }
    }
    canvas.ring(ball.position, ball.radius, theme::TEXT);
    canvas.line(ball.position, cursor, Stroke::new(1.5, theme::ACCENT));
    let speed = significant((ball.velocity.length() * 100.0).round() / 100.0);
    canvas.painter.text(
        canvas.pixel(cursor) + vec2(10.0, -6.0),
        Align2::LEFT_BOTTOM,
        format!("{speed} m/s"),
        FontId::proportional(13.0),
        theme::ACCENT,
    );
}
