//! The bar over the room: the mouse tools and their options.

use super::form::{Form, Words};
use super::tools::Tool;
use super::{Interface, instruments};
use crate::physics::{Room, limits};
use crate::scene::Span;
use crate::session::{self, Undo};
use bevy::prelude::World;
use bevy_egui::egui::{self, Button, Ui};

pub fn show(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (tool, name, key, tip) in Tool::ALL {
            if ui
                .selectable_label(interface.tools.tool == tool, name)
                .on_hover_text(format!("{tip} ({})", key.name()))
                .clicked()
            {
                interface.tools.choose(tool);
            }
        }
        ui.separator();
        let quiet = |name| Button::new(name).frame_when_inactive(false);
        if ui
            .add_enabled(world.resource::<Undo>().can_undo(), quiet("Undo"))
            .on_hover_text("Take back the last edit (Ctrl+Z)")
            .clicked()
        {
            session::undo(world);
        }
        if world.resource::<Undo>().can_redo()
            && ui.add(quiet("Redo")).on_hover_text("Make it again (Ctrl+Y)").clicked()
        {
            session::redo(world);
        }
        if ui
            .add(quiet("Fit"))
            .on_hover_text("Show the whole room (F). Scroll to zoom; drag with the right button to pan.")
            .clicked()
        {
            interface.framing = Default::default();
        }
        ui.separator();
        if ui
            .selectable_label(interface.instrument.is_some(), "Instruments")
            .on_hover_text("Plots and readings (I)")
            .clicked()
        {
            instruments::toggle(interface, world);
        }
    });
    ui.horizontal(|ui| {
        options(interface, ui, world.resource());
        let tip = Tool::ALL.iter().find(|(tool, ..)| *tool == interface.tools.tool).map_or("", |(.., tip)| tip);
        ui.add(egui::Label::new(egui::RichText::new(tip).weak()).truncate());
    });
}

fn options(interface: &mut Interface, ui: &mut Ui, room: &Room) {
    let (mut form, mut settings) = (Form::default(), interface.tools.settings);
    let mut option = |words: Words, value: &mut f64| {
        ui.label(words.0).on_hover_text(words.2);
        form.number(ui, words, value, 46.0);
        ui.weak(words.1);
    };
    let before = settings.radius.middle();
    let mut radius = before;
    let bounce = Words("Bounce", "", "The restitution of what you draw, from 0 to 1");
    match interface.tools.tool {
        Tool::Add | Tool::Emitter => {
            option(Words("Ball radius", "m", "The middle radius of the balls that you add"), &mut radius)
        }
        Tool::Segment => option(bounce, &mut settings.restitution),
        Tool::Peg => {
            option(Words("Peg radius", "m", "The radius of the next peg"), &mut settings.peg_radius);
            option(bounce, &mut settings.restitution);
        }
        Tool::Grab | Tool::Stir | Tool::Erase => {}
    }
    if form.submit(interface) {
        let scaled = |end: f64| if radius == before { end } else { end / before * radius };
        settings.radius = Span { min: scaled(settings.radius.min), max: scaled(settings.radius.max) };
        let verdict = [radius, settings.radius.min, settings.radius.max]
            .into_iter()
            .try_for_each(|radius| room.check_radius(radius));
        let verdict = verdict
            .and(limits::RADIUS.check("radius", settings.peg_radius))
            .and(limits::RESTITUTION.check("restitution", settings.restitution));
        let verdict = verdict.map(|()| interface.tools.settings = settings);
        interface.check(verdict);
    }
}
