//! The Add tool: the scene's own click, an aimed throw, or a pour.

use super::{Bench, Press};
use crate::physics::{PhysicsPlugin, PhysicsStep, Playback, Position, SolverMemory, Workers};
use crate::scene::{
    self, Ball, BallId, ClickAction, NextId, Nozzle, Poses, Scatter, Scene, SeededRng, Span, seeded_rng,
};
use crate::session::Changes;
use crate::ui::canvas::Canvas;
use crate::ui::form::{degrees_of, rounded};
use crate::ui::theme::SeeThrough;
use crate::ui::{Request, Requests};
use bevy::math::DVec2;
use bevy::prelude::{App, World};
use bevy_egui::egui::Stroke;

/// A press that stays still for this long pours, s.
const HOLD: f64 = 0.5;
/// The radius of the stream, in points, where the balls are small.
const POUR_RADIUS: f64 = 26.0;
/// An arrow of velocity reaches as far as its ball goes in this time, s.
pub const ARROW_TIME: f64 = 0.4;
const PREVIEW_STEPS: usize = 120;

/// A generator that differs for every ball that is added.
fn fresh_rng(world: &World) -> SeededRng {
    let moment = world.resource::<SolverMemory>().steps() << 32 | u64::from(world.resource::<NextId>().0);
    seeded_rng(world.resource::<Scene>().seed, !moment)
}

pub fn add(bench: &Bench, press: &mut Press, out: &mut Requests) {
    let Bench { canvas, world, snap, options } = bench;
    let scene = world.resource::<Scene>();
    press.is_pouring |= !press.is_drag && !press.is_last && press.age > HOLD && options.click == ClickAction::Add;
    if press.is_pouring {
        return pour(bench, press, out);
    }
    if !scene.room.contains(press.start) {
        return;
    }
    let (recipe, rng) = (options.recipe(), &mut fresh_rng(world));
    let moved = (options.click == ClickAction::Move).then(|| BallId(0).state(world)).flatten();
    let mut ball = moved.unwrap_or_else(|| recipe.ball(press.start, &scene.view.extra, rng));
    ball.position = match bench.is_paused() {
        true => snap.seat(press.start, ball.radius, moved.and(Some(BallId(0)))),
        false => press.start,
    };
    let aimed = press.is_drag.then(|| snap.vector((press.cursor - press.start) / ARROW_TIME));
    let velocity = aimed.or(scene.click.velocity.map(DVec2::from));
    ball.velocity = velocity.unwrap_or(ball.velocity);
    ball.spin = 0.0;

    if !press.is_last {
        return aimed.into_iter().for_each(|_| show_throw(canvas, &ball, world));
    }
    if moved.is_some() {
        return out.change(Changes::to_balls(vec![(BallId(0), ball)]));
    }
    let count = if aimed.is_some() { 1 } else { scene.click.count as usize };
    if count == 1 {
        let changes = Changes::adding(world, vec![ball], Vec::new());
        return if bench.is_paused() { out.send(Request::Build(changes)) } else { out.change(changes) };
    }
    let side = 4.0 * recipe.radius.max * (count as f64).sqrt();
    let nozzle = Nozzle { centre: press.start, sides: [DVec2::X * side, DVec2::Y * side] };
    let mut balls = scene::pour(world, &recipe, &nozzle, count, rng);
    // In a heap there is no free spot, and the physics makes room.
    balls.resize_with(count, || recipe.ball(press.start, &scene.view.extra, rng));
    balls.iter_mut().for_each(|ball| ball.velocity = velocity.unwrap_or(ball.velocity));
    out.change(Changes::adding(world, balls, Vec::new()));
}

fn pour(Bench { canvas, world, options, .. }: &Bench, press: &Press, out: &mut Requests) {
    let (mut recipe, gravity) = (options.recipe(), world.resource::<Scene>().physics.gravity);
    let side = 2.0 * canvas.metres(POUR_RADIUS).max(2.0 * recipe.radius.max);
    canvas.ring(press.cursor, side / 2.0, (1.5, canvas.colours.accent));
    // Under gravity the balls leave downwards, fast enough to make room for the next.
    if gravity != DVec2::ZERO {
        let flow = gravity.normalize() * (gravity.length() * side).sqrt();
        recipe = Scatter { vx: Span::at(flow.x), vy: Span::at(flow.y), speed: Span::at(0.1 * flow.length()), ..recipe };
    }
    let across = side / (2.0 * recipe.radius.middle());
    let rate = 5.0 * across * across * world.resource::<Playback>().speed;
    let count = ((press.age * rate).floor() - ((press.age - press.frame) * rate).floor()).min(500.0) as usize;
    let nozzle = Nozzle { centre: press.cursor, sides: [DVec2::X * side, DVec2::Y * side] };
    let balls = scene::pour(world, &recipe, &nozzle, count, &mut fresh_rng(world));
    out.change(Changes::adding(world, balls, Vec::new()));
}

/// Shows a ball's velocity, and dots the path that it would take if it were free and alone. The real physics
/// finds that.
pub fn show_throw(canvas: &Canvas, ball: &Ball, world: &World) {
    let scene = Scene { links: Default::default(), ..world.resource::<Scene>().clone() };
    let mut app = App::empty();
    app.insert_resource(Workers::new(1)).insert_resource(scene).add_plugins(PhysicsPlugin);
    app.insert_resource(world.resource::<scene::Hits>().clone());
    let scratch = app.world_mut();
    scene::sync_settings(scratch, None);
    Poses::take(world).restore(scratch);
    let mut thrown = scratch.spawn_empty();
    scene::set_ball(&mut thrown, ball);
    let thrown = thrown.id();
    let colour = canvas.colours.text;
    for step in 1..=PREVIEW_STEPS {
        scratch.run_schedule(PhysicsStep);
        if let Some(position) = scratch.get::<Position>(thrown).filter(|_| step % 2 == 0) {
            let fade = 1.0 - 0.8 * step as f32 / PREVIEW_STEPS as f32;
            canvas.painter.circle_filled(canvas.pixel(position.0), 1.8, colour.see_through(fade));
        }
    }
    let tip = ball.position + ball.velocity * ARROW_TIME;
    canvas.ring(ball.position, ball.radius, (1.5, colour));
    canvas.arrow(ball.position, tip, Stroke::new(2.0, canvas.colours.accent));
    canvas.tell(tip, format!("{} m/s at {}°", rounded(ball.velocity.length()), rounded(degrees_of(ball.velocity))));
}
