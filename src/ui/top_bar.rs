//! The bar along the top: scenes, undo, files and settings.

use super::files::Purpose;
use super::{Interface, Request, Requests, icons, keys};
use crate::scene::Source;
use crate::session::{Document, Undo};
use bevy::prelude::World;
use bevy_egui::egui::{self, Key, Ui, vec2};

/// The scenes that are always one click away, and on the keys 1, 2 and 3.
pub const FAVOURITES: [(&str, &str); 3] = [("room", "Room"), ("stairs", "Stairs"), ("many-balls", "Many balls")];
/// In points: the width that leaves space for every button.
const FULL_WIDTH: f32 = 640.0;

pub fn show(interface: &mut Interface, ui: &mut Ui, world: &World, out: &mut Requests) {
    let width = ui.available_width();
    let is_narrow = width < FULL_WIDTH;
    ui.spacing_mut().interact_size.y = icons::SIDE;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let tip = "Every scene, with pictures";
        let all = match is_narrow {
            true => icons::button(ui, icons::SQUARES_FOUR, "All scenes", tip),
            false => icons::labelled(ui, icons::SQUARES_FOUR, "All scenes").on_hover_text(tip),
        };
        out.send_if(all.clicked(), Request::ShowGallery);
        for ((name, title), key) in FAVOURITES.into_iter().zip(1..) {
            let button = egui::Button::new(title);
            let is_open = world.resource::<Document>().source == Source::BuiltIn(name);
            let response =
                ui.add(button.frame_when_inactive(is_open)).on_hover_text(format!("Open this scene ({key})"));
            out.send_if(response.clicked(), Request::Open(Source::BuiltIn(name)));
        }

        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let gear = icons::button(ui, icons::GEAR_SIX, "Settings", "Theme, text size, projector mode and keys");
            let menu = egui::Popup::menu(&gear).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
            menu.show(|ui| interface.settings.menu(ui, is_narrow, out));
            if !is_narrow {
                panel_switches(interface, ui, out);
                ui.separator();
                let share = icons::button(ui, icons::SHARE_NETWORK, "Share", "Copy a link that holds the scene");
                out.send_if(share.clicked(), Request::Share);
                let tip = keys::tip(ui, "Keep the scene as a file", Key::S);
                let save = icons::button(ui, icons::FLOPPY_DISK, "Save", &tip);
                if Document::has_unsaved_work(world) {
                    let dot = save.rect.right_top() + vec2(-5.0, 5.0);
                    ui.painter().circle_filled(dot, 3.0, super::theme::colours(ui).series[0]);
                }
                out.send_if(save.clicked(), Request::AskToSave { then_quit: false });
                let tip = keys::tip(ui, "Choose a scene file, or drop one on the window", Key::O);
                let open = icons::button(ui, icons::FOLDER_OPEN, "Open", &tip);
                out.send_if(open.clicked(), Request::ChooseFile(Purpose::Open));
                ui.separator();
            }
            let undo = world.resource::<Undo>();
            let steps = [
                (icons::ARROW_U_UP_RIGHT, "Redo", "Bring back", undo.next_redo(), Key::Y, Request::Redo),
                (icons::ARROW_U_UP_LEFT, "Undo", "Take back", undo.next_undo(), Key::Z, Request::Undo),
            ];
            for (icon, name, verb, what, key, request) in steps.into_iter().skip(is_narrow.into()) {
                let tip = format!("{verb} {} ({})", what.unwrap_or_default(), keys::with_command(ui, key));
                let button = ui.add_enabled_ui(what.is_some(), |ui| icons::button(ui, icon, name, &tip));
                out.send_if(button.inner.clicked(), request);
            }
        });
    });
}

fn panel_switches(interface: &Interface, ui: &mut Ui, out: &mut Requests) {
    let is_on = interface.panels.shows_instruments(interface.instrument);
    let instruments = icons::toggle(ui, is_on, icons::CHART_LINE, "Show instruments", "Plots and readings (I)");
    out.send_if(instruments.clicked(), Request::ToggleInstruments);
    let tip = "The scene's values, and those of what is selected";
    let panel = icons::toggle(ui, !interface.panels.is_folded, icons::SIDEBAR_SIMPLE, "Show the scene panel", tip);
    out.send_if(panel.clicked(), Request::ToggleScenePanel);
}
