//! The left panel: the scene, its files and its parameters.

use super::files::Purpose;
use super::form::Form;
use super::{Interface, parameters, theme};
use crate::scene::{self, BUILT_IN, Scene, Source};
use crate::session::{self, Session};
use crate::view::{ColourBy, Look};
use bevy::prelude::World;
use bevy_egui::egui::{self, RichText, Ui};
use std::sync::LazyLock;

/// Each built-in scene's name, title and description.
static MENU: LazyLock<Vec<(&str, String, String)>> = LazyLock::new(|| {
    let entry = |(name, text)| scene::parse(text, name, &[]).ok().map(|scene| (name, scene.title, scene.description));
    BUILT_IN.into_iter().filter_map(entry).collect()
});

pub fn show(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    ui.horizontal(|ui| {
        picker(interface, ui, world);
        if ui.button("Open").on_hover_text("Open a scene file, or drop one on the window (Ctrl+O)").clicked() {
            interface.files.ask(Purpose::Open, world);
        }
        if ui.button("Save").on_hover_text("Save the present state as a scene file (Ctrl+S)").clicked() {
            interface.files.ask(Purpose::Save, world);
        }
    });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let Scene { description, hint, .. } = world.resource();
        for (text, colour) in
            [(description, theme::TEXT), (hint, theme::ACCENT)].into_iter().filter(|(text, _)| !text.is_empty())
        {
            ui.label(RichText::new(text).color(colour));
        }
        ui.separator();
        parameters::show(interface, ui, world);
        parameters::section(ui, "View", false, |ui| view(ui, &mut world.resource_mut()));
        ui.separator();
        if ui
            .button("Reset to the scene's values")
            .on_hover_text("Put back every value and obstacle, and start again")
            .clicked()
        {
            let pristine = world.resource::<Session>().pristine();
            world.insert_resource(pristine.view);
            interface.check(session::restart(world, pristine));
        }
    });
}

fn picker(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    let session = world.resource::<Session>();
    let mut picked = None;
    let menu = egui::ComboBox::from_id_salt("scene").width(ui.available_width() - 112.0).truncate();
    let shown = menu.selected_text(RichText::new(session.title()).size(16.0).strong()).show_ui(ui, |ui| {
        for (index, (name, title, description)) in MENU.iter().enumerate() {
            // The classic exercises, the scenes for the instruments, and those with things that move.
            if [6, 13].contains(&index) {
                ui.separator();
            }
            if ui.selectable_label(session.source == Source::BuiltIn(name), title).on_hover_text(description).clicked()
            {
                picked = Some(*name);
            }
        }
    });
    shown
        .response
        .on_hover_text("Choose a scene")
        .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::ComboBox, true, "Scene"));
    if let Some(name) = picked {
        interface.open(world, Source::BuiltIn(name));
    }
}

fn view(ui: &mut Ui, look: &mut Look) {
    let form = &mut Form::default();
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
        form.switch(
            left,
            "Centre of mass",
            "A yellow cross at the centre of mass of all balls",
            &mut look.centre_of_mass,
        );
        form.switch(
            right,
            "Metre grid",
            "Lines 1 m apart, or 10 m or more when those would be too close",
            &mut look.grid,
        );
        form.switch(right, "Broad-phase cells", "The grid that finds which balls are near each other", &mut look.cells);
    });
}

impl Interface {
    pub(super) fn open(&mut self, world: &mut World, source: Source) {
        let was_drawn_in = world.resource::<Session>().unsaved;
        match session::open(world, source, Vec::new()) {
            Ok(()) if was_drawn_in => {
                self.report(Ok::<_, String>("Undo (Ctrl+Z) brings back the scene that you drew in."))
            }
            outcome => self.check(outcome),
        }
    }
}
