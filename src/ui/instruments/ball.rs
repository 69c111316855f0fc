//! Single balls: their values to read and type, and their motion over time.

use super::chart::Chart;
use crate::measure::Followed;
use crate::physics::{Inertia, Physics, SolverMemory};
use crate::scene::{self, Ball, BallId, Scene};
use crate::session::Action;
use crate::ui::form::{Form, Words, cell, row};
use crate::ui::{Interface, theme};
use crate::view::Colour;
use bevy::prelude::{Entity, World};
use bevy_egui::egui::{self, Ui};
use std::sync::Arc;

/// A scene with more balls than this has no table of them.
const MOST_IN_TABLE: usize = 8;
/// A longer list of balls is a saved state, not a set-up, and too large to copy at each edit.
const MOST_KEPT: usize = 1000;

pub fn editor(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    let Some((id, entity)) = Followed::find(world) else { return };
    let Some(before) = scene::ball_state(world.entity(entity)) else { return };
    let (mut form, mut ball) = (Form::default(), before);
    row(ui, &format!("Ball {}", id.0), "The selected ball, by its id in tables and logs", |ui| {
        let mut colour = ball.colour.unwrap_or_default().0;
        form.changed |= ui.color_edit_button_srgb(&mut colour).on_hover_text("Its colour").changed();
        ball.colour = Some(Colour(colour));
        if ui.button("Deselect").on_hover_text("Select nothing (Esc)").clicked() {
            Followed::choose(world, None);
        }
    });
    form.vector(ui, Words("Position", "m", "Of its centre, from the room's bottom left corner"), &mut ball.position);
    form.vector(ui, Words("Velocity", "m/s", "To the right, and upwards"), &mut ball.velocity);
    form.field(ui, Words("Radius", "m", "Its mass stays the same"), &mut ball.radius);
    form.field(ui, Words("Mass", "kg", "Its size stays the same"), &mut ball.mass);
    let laws = world.resource::<Physics>();
    let own = [
        (
            Words("Restitution", "", "Its own, once typed. A pair takes the least that is stated."),
            &mut ball.restitution,
            laws.ball_restitution,
        ),
        (
            Words("Friction", "", "Its own, once typed. A pair takes the least that is stated."),
            &mut ball.friction,
            laws.friction,
        ),
        (Words("Inertia", "m r²", "0.4 is a sphere, 0.5 a disc and 1 a hoop"), &mut ball.inertia, Inertia::DISC.0),
    ];
    for (words, stated, otherwise) in own {
        let mut value = stated.unwrap_or(otherwise);
        form.field(ui, words, &mut value);
        if value != stated.unwrap_or(otherwise) {
            *stated = Some(value);
        }
    }
    ui.separator();
    if form.submit(interface) {
        set(interface, world, id, before, ball);
    }
}

/// The mass and the velocity of every ball, if there are few.
pub fn table(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    let mut query = world.query::<(&BallId, Entity)>();
    if query.iter(world).len() > MOST_IN_TABLE {
        return;
    }
    let balls = query
        .iter(world)
        .sort::<&BallId>()
        .filter_map(|(id, ball)| Some((*id, scene::ball_state(world.entity(ball))?)));
    let width = (ui.available_width() - 72.0) / 3.0;
    ui.horizontal(|ui| {
        for (heading, width) in [("", 48.0), ("mass, kg", width), ("vx, m/s", width), ("vy, m/s", width)] {
            cell(ui, width, |ui| ui.weak(heading));
        }
    });
    for (id, before) in balls.collect::<Vec<_>>() {
        let (mut form, mut ball, name) = (Form::default(), before, format!("Ball {}", id.0));
        ui.horizontal(|ui| {
            let [red, green, blue] = ball.colour.unwrap_or_default().0;
            cell(ui, 48.0, |ui| ui.colored_label(egui::Color32::from_rgb(red, green, blue), &name));
            for (part, value) in [("mass", &mut ball.mass), ("vx", &mut ball.velocity.x), ("vy", &mut ball.velocity.y)]
            {
                form.number(
                    ui,
                    Words(&format!("{name} {part}"), "", "What you type at time 0 is kept by Restart"),
                    value,
                    width,
                );
            }
        });
        if form.submit(interface) {
            set(interface, world, id, before, ball);
        }
    }
    ui.separator();
}

/// Changes a ball. If the scene lists it, a restart keeps the change too; but for its motion, unless
/// that is set before the first step.
fn set(interface: &mut Interface, world: &mut World, id: BallId, before: Ball, ball: Ball) {
    let (scene, at_start) = (world.resource::<Scene>(), world.resource::<SolverMemory>().steps() == 0);
    let listed = scene
        .balls
        .get(id.0 as usize)
        .filter(|_| scene.balls.len() <= MOST_KEPT && ball.check(&scene.room).is_ok())
        .copied();
    interface.act(world, Action::SetBall(id, ball));
    let moved = (ball.position, ball.velocity) != (before.position, before.velocity);
    if let Some(listed) = listed.filter(|_| at_start || !moved) {
        let kept = if at_start {
            ball
        } else {
            Ball { position: listed.position, velocity: listed.velocity, spin: listed.spin, ..ball }
        };
        interface.edit_scene(world, |scene| Arc::make_mut(&mut scene.balls)[id.0 as usize] = kept);
    }
}

pub fn plots(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    if Followed::find(world).is_none() {
        ui.weak("Select a ball to follow it: right-click it, or click it with Grab.");
        return;
    }
    for (part, (name, title)) in
        [("height", "Height of its underside, m"), ("speed", "Speed, m/s")].into_iter().enumerate()
    {
        let (mut chart, samples) = Chart::over_time(name, title, world.resource(), |sample| sample.followed.is_some());
        chart.plot("of the ball", theme::SERIES[part], &samples, |sample| sample.followed.unwrap_or_default()[part]);
        chart.show(interface, ui, world, 170.0);
    }
}
