//! The rows for one ball or several.

use super::{Several, material};
use crate::measure::traces::Traces;
use crate::physics::Inertia;
use crate::scene::{Ball, BallId};
use crate::session::{Changes, Selection, SetUp};
use crate::ui::form::{Form, Words, caption, checkbox, chips, row, steadied};
use crate::ui::{Request, Requests};
use crate::view::Colour;
use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::Ui;

/// Names, and moments of inertia over m r².
const BODIES: [(&str, f64); 3] = [("Sphere", 0.4), ("Disc", 0.5), ("Hoop", 1.0)];

/// `shown` are the first of the selected balls. It returns all of them if any is changed.
pub fn show(form: &mut Form, ui: &mut Ui, shown: Vec<(BallId, Ball)>, world: &World, out: &mut Requests) -> Changes {
    let balls = &mut Several::new(shown.iter().map(|(_, ball)| *ball).collect());
    if let [(_, ball)] = shown[..] {
        let words = Words("Position", "m", "Of its centre, from the room's bottom left corner");
        if let Some(position) = form.derived_point(ui, words, ball.position) {
            balls.change(form, move |ball| ball.position = position);
        }
    }
    velocity(form, ui, balls);
    balls.number(
        form,
        ui,
        Words("Spin", "rad/s", "Anticlockwise"),
        |ball| steadied(ball.spin),
        |ball, spin| ball.spin = spin,
    );
    let words = Words("Radius", "m", "Its mass stays the same");
    balls.number(form, ui, words, |ball| ball.radius, |ball, radius| ball.radius = radius);
    balls.number(
        form,
        ui,
        Words("Mass", "kg", "Its size stays the same"),
        |ball| ball.mass,
        |ball, mass| ball.mass = mass,
    );
    colour_and_trace(form, ui, balls, world, out);

    caption(ui, "Material");
    material::show(form, ui, balls, world.resource());
    let inertia = |ball: &Ball| ball.inertia.unwrap_or(Inertia::DISC.0);
    let words = Words("Inertia", "m r²", "Its moment of inertia, which sets how fast it rolls");
    balls.number(form, ui, words, inertia, |ball, inertia| ball.inertia = Some(inertia));
    let common = balls.common(inertia);
    row(ui, "", "", |ui| {
        if let Some(place) = chips(ui, BODIES.map(|(name, own)| (name, words.2, common == Some(own)))) {
            balls.change(form, move |ball| ball.inertia = Some(BODIES[place].1));
        }
    });
    let set_up = world.resource::<SetUp>();
    if shown.iter().any(|(id, _)| !set_up.lists(*id) && !set_up.scatters(*id)) {
        ui.weak("Balls that came during play are not part of the start, so Restart leaves them out.");
    }

    let mut changed = if balls.is_changed() { world.resource::<Selection>().balls(world) } else { Vec::new() };
    changed.iter_mut().for_each(|(_, ball)| balls.apply(ball));
    Changes::to_balls(changed)
}

fn velocity(form: &mut Form, ui: &mut Ui, balls: &mut Several<Ball>) {
    let before = balls.common(|ball| ball.velocity.map(steadied)).unwrap_or(DVec2::NAN);
    if let Some(change) = form.speed_and_direction(ui, before) {
        balls.change(form, move |ball| ball.velocity = change(ball.velocity));
    }
    let mut typed = before;
    form.vector(ui, Words("Velocity", "m/s", "To the right, and upwards"), &mut typed);
    for axis in (0..2).filter(|&axis| typed[axis].to_bits() != before[axis].to_bits()) {
        balls.change(form, move |ball| ball.velocity[axis] = typed[axis]);
    }
}

fn colour_and_trace(form: &mut Form, ui: &mut Ui, balls: &mut Several<Ball>, world: &World, out: &mut Requests) {
    row(ui, "Colour", "It shows while the view colours each ball as its own", |ui| {
        let Colour(mut colour) = balls.shown()[0].colour.unwrap_or_default();
        if ui.color_edit_button_srgb(&mut colour).changed() {
            balls.change(form, move |ball| ball.colour = Some(Colour(colour)));
        }
        let ids = world.resource::<Selection>().ball_ids();
        let mut is_traced = ids.iter().all(|id| world.resource::<Traces>().chosen().contains(id));
        let tip = "A line that stays, even through a restart, with the apex and the range of its first flight";
        if checkbox(ui, "Leave a trace", tip, &mut is_traced) {
            out.send(Request::Trace { balls: ids.into(), is_traced });
        }
    });
}
