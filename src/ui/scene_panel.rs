//! The Scene tab: what the scene is about, its values, its view and its sound.

use super::form::{Form, Words, chips, row, section};
use super::{Request, Requests, parameters, theme};
use crate::measure::traces::Traces;
use crate::scene::{Counter, NamedList, Note, Scene};
use crate::session::{Document, Edit};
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
    section(ui, "Sound", false, |ui| sound(ui, world, out));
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
        form.switch(right, "Border", "Without it, a clip's background runs to its edges", &mut look.border);
    });
    if look.trails {
        let length = Words("Trail length", "s", "How long a trail lasts. In a crowd they are shorter.");
        form.log_slider(ui, length, &mut look.trail_seconds, 0.1..=20.0);
        form.slider(ui, Words("Trail width", "", "As a share of its ball's"), &mut look.trail_width, 0.0..=1.0);
    }
    form.slider(ui, Words("Glow", "", "The light around balls and impacts"), &mut look.glow, 0.0..=1.0);
    row(ui, "Background", "Of the room", |ui| {
        form.changed |= ui.color_edit_button_srgb(&mut look.background.0).changed()
    });
    if form.submit(out) {
        out.send(Request::SetLook(look));
    }
    caption(ui, world, out);
    if !world.resource::<Traces>().is_empty() {
        let wipe = ui.button("Wipe the traces").on_hover_text("Clear the lasting traces of this run and earlier ones");
        out.send_if(wipe.clicked(), Request::WipeTraces);
    }
}

fn caption(ui: &mut Ui, world: &World, out: &mut Requests) {
    let mut form = Form::default();
    let mut style = world.resource::<Scene>().view.extra.clone();
    form.text(ui, "Caption", "Words over the room, in pictures and clips too", &mut style.caption);
    let counters = [
        (Counter::Balls, "balls", "The balls in the room"),
        (Counter::Hits, "hits", "The hits on obstacles that have rules"),
        (Counter::Left, "left", "The obstacles that have yet to vanish"),
        (Counter::Time, "time", "The simulated time"),
    ];
    row(ui, "Counter", "A number under the caption. A second click takes it away.", |ui| {
        if let Some(place) = chips(ui, counters.map(|(counter, name, tip)| (name, tip, counter == style.counter))) {
            let (clicked, ..) = counters[place];
            style.counter = if clicked == style.counter { Counter::None } else { clicked };
            form.changed = true;
        }
    });
    if form.submit(out) {
        out.send(Request::Edit(Edit::Style(style)));
    }
}

fn sound(ui: &mut Ui, world: &World, out: &mut Requests) {
    let mut form = Form::default();
    let mut sound = world.resource::<Scene>().sound.clone();
    let names = || Note::LISTS.iter().map(|(name, _)| *name);
    let is_playing = |name| Note::list(name).is_ok_and(|notes| notes == sound.notes);
    let chosen = chips(ui, names().map(|name| (name, "What each impact plays", is_playing(name))));
    let mut melody = sound.notes.iter().map(|note| String::from(*note)).collect::<Vec<_>>().join(" ");
    form.text(ui, "Notes", "Each impact plays the next, such as C4 E4 G4 Bb4", &mut melody);
    if form.changed || chosen.is_some() {
        form.changed = true;
        match Note::list(chosen.and_then(|place| names().nth(place)).unwrap_or(&melody)) {
            Ok(notes) => sound.notes = notes,
            Err(problem) => form.problem = Some(format!("Notes: {problem}")),
        }
    }
    form.slider(ui, Words("Volume", "", "Of this scene, in clips too"), &mut sound.volume, 0.0..=1.0);
    if form.submit(out) {
        out.send(Request::Edit(Edit::Sound(sound)));
    }
}
