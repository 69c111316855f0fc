//! The Scene tab: what the scene is about, its values and its view.

use super::form::{Form, section};
use super::{Request, Requests, parameters, theme};
use crate::measure::traces::Traces;
use crate::session::Document;
use crate::view::{ColourBy, Look};
use bevy::prelude::World;
use bevy_egui::egui::{RichText, Ui};

pub fn show(ui: &mut Ui, state: &mut parameters::State, world: &World, out: &mut Requests) {
    let document = world.resource::<Document>();
    let scene = document.original();
    let title = if scene.title.is_empty() { document.name() } else { scene.title.clone() };
    ui.label(RichText::new(title).heading().strong());
    let colours = theme::colours(ui);
    for (text, colour) in [(&scene.description, colours.text), (&scene.hint, colours.accent)] {
        if !text.is_empty() {
            ui.label(RichText::new(text).color(colour));
        }
    }
    ui.separator();
    parameters::show(ui, state, world, out);
    section(ui, "View", false, |ui| view(ui, world, out));
    ui.separator();
    let reset =
        ui.button("Reset to the scene's values").on_hover_text("Go back to the scene as it was opened or saved");
    out.send_if(reset.clicked(), Request::Reset);
}

fn view(ui: &mut Ui, world: &World, out: &mut Requests) {
    let (mut form, mut look) = (Form::default(), *world.resource::<Look>());
    let colours = [
        (ColourBy::Own, "own", "each ball's own colour"),
        (ColourBy::Speed, "speed", "from slow blue to fast yellow"),
        (ColourBy::Mass, "mass", "from light blue to heavy yellow"),
        (ColourBy::Load, "load", "the force of a ball's resting contacts, from blue to yellow"),
    ];
    form.choice(ui, "Colour by", &mut look.colour_by, &colours);
    ui.columns_const(|[left, right]| {
        form.switch(left, "Trails", "A fading line where each ball has been", &mut look.trails);
        form.switch(left, "Velocity arrows", "An arrow whose length goes with each ball's speed", &mut look.arrows);
        form.switch(left, "Centre of mass", "A cross at the centre of mass of all balls", &mut look.centre_of_mass);
        form.switch(right, "Metre grid", "Lines 1 m apart, or 10 m or more from afar", &mut look.grid);
        form.switch(right, "Search grid", "The cells in which the physics looks for neighbours", &mut look.cells);
    });
    out.send_if(form.changed, Request::SetLook(look));
    if !world.resource::<Traces>().is_empty() {
        let wipe = ui.button("Wipe the traces").on_hover_text("Clear the lasting traces of this run and earlier ones");
        out.send_if(wipe.clicked(), Request::WipeTraces);
    }
}
