//! The rows for an emitter.

use super::{Several, material};
use crate::physics::Room;
use crate::scene::{Emitter, Poured};
use crate::ui::form::{Form, Words, caption, grouped, reading};
use bevy::prelude::World;
use bevy_egui::egui::Ui;

pub fn main_sliders(form: &mut Form, ui: &mut Ui, emitter: &mut Emitter, room: &Room) {
    let words = Words("Rate", "1/s", "Balls a second, as far as they find room");
    form.log_slider(ui, words, &mut emitter.rate, 1.0..=5000.0);
    let fit = room.size().element_product() / (2.0 * emitter.radius.middle()).powi(2);
    form.count(
        ui,
        Words("Limit", "balls", "It stops after so many"),
        &mut emitter.limit,
        1.0..=(0.8 * fit).clamp(2.0, 2e5).floor(),
    );
}

pub fn show(form: &mut Form, ui: &mut Ui, emitter: &mut Emitter, world: &World) {
    form.vector(ui, Words("Position", "m", "Of the middle of its mouth"), &mut emitter.position);
    if let Some(change) = form.speed_and_direction(ui, emitter.velocity) {
        emitter.velocity = change(emitter.velocity);
    }
    form.field(ui, Words("Width", "m", "Of the stream"), &mut emitter.width);
    main_sliders(form, ui, emitter, world.resource());
    reading(ui, Words("Poured", "balls", "So far"), grouped(world.resource::<Poured>().by(emitter).into()));

    caption(ui, "Its balls");
    let words = Words("Radius", "m", "The least and the greatest");
    form.two(ui, words, ["least", "greatest"], [&mut emitter.radius.min, &mut emitter.radius.max]);
    if emitter.radius.min > emitter.radius.max {
        std::mem::swap(&mut emitter.radius.min, &mut emitter.radius.max);
    }
    form.field(ui, Words("Mass", "kg", "Of one of the middle radius"), &mut emitter.mass);
    let mut one = Several::new(vec![*emitter]);
    material::show(form, ui, &mut one, world.resource());
    one.apply(emitter);
}
