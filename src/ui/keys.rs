//! The keyboard, and the list of its keys.

use super::Interface;
use super::files::Purpose;
use super::recording::Request;
use super::tools::Tool;
use crate::measure::Followed;
use crate::physics::{Playback, SolverMemory};
use crate::scene::{BUILT_IN, Source};
use crate::session::{self, Action};
use bevy::prelude::World;
use bevy_egui::egui::{self, Key, Modifiers};

const LIST: [(&str, &str); 17] = [
    ("Space", "play or pause"),
    ("Left, Right", "one step back or on"),
    ("R", "restart"),
    ("1, 2, 3", "room, stairs, many balls"),
    ("A G S E L O M", "the tools, in the order of the bar"),
    ("Scroll", "zoom at the cursor"),
    ("Right drag", "pan"),
    ("Right click", "select a ball"),
    ("Delete", "erase the selected ball"),
    ("Esc", "select nothing"),
    ("F", "fit the room"),
    ("I", "show or hide the instruments"),
    ("H", "hide or show the panels"),
    ("P, V", "take a picture; start or stop a clip"),
    ("Ctrl+Z, Ctrl+Y", "undo, redo"),
    ("Ctrl+O, Ctrl+S", "open, save"),
    ("F1", "this list"),
];

pub fn handle(interface: &mut Interface, ctx: &egui::Context, world: &mut World) {
    if interface.control_just_released {
        ctx.input_mut(|input| input.events.retain(|event| !matches!(event, egui::Event::Text(_))));
    }
    if ctx.text_edit_focused() || interface.files.is_open() {
        return;
    }
    // A widget that was reached with Tab keeps the keys that work it.
    let widget_has_keys = ctx.egui_wants_keyboard_input();
    for event in ctx.input(|input| input.events.clone()) {
        let egui::Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { continue };
        let steps = matches!(key, Key::ArrowLeft | Key::ArrowRight);
        if modifiers.command || interface.control_just_released {
            shortcut(interface, world, key, modifiers);
        } else if !(modifiers.alt || repeat && !steps || widget_has_keys && (steps || key == Key::Space)) {
            press(interface, world, key);
        }
    }
}

fn shortcut(interface: &mut Interface, world: &mut World, key: Key, modifiers: Modifiers) {
    match key {
        Key::Z if !modifiers.shift => session::undo(world),
        Key::Z | Key::Y => session::redo(world),
        Key::O => interface.files.ask(Purpose::Open, world),
        Key::S => interface.files.ask(Purpose::Save, world),
        Key::Q => interface.ask_to_quit(world),
        _ => {}
    }
}

fn press(interface: &mut Interface, world: &mut World, key: Key) {
    if let Some(scene) = [Key::Num1, Key::Num2, Key::Num3].iter().position(|digit| *digit == key) {
        return interface.open(world, Source::BuiltIn(BUILT_IN[scene].0));
    }
    if let Some((tool, ..)) = Tool::ALL.iter().find(|(_, _, own, _)| *own == key) {
        return interface.tools.choose(*tool);
    }
    match key {
        Key::Space => world.resource_mut::<Playback>().paused ^= true,
        Key::ArrowRight => world.resource_mut::<Playback>().step_once(),
        Key::ArrowLeft => session::seek(world, world.resource::<SolverMemory>().steps().saturating_sub(1)),
        Key::R => interface.restart(world),
        Key::F => interface.framing = Default::default(),
        Key::I => super::instruments::toggle(interface, world),
        Key::H => {
            interface.hidden ^= true;
            interface.notice = None;
            if interface.hidden {
                interface.report(Ok::<_, String>("H brings the panels back."));
            }
        }
        Key::P => interface.request = Some(Request::Picture),
        Key::V => interface.request = Some(Request::ToggleClip),
        Key::F1 => interface.shows_keys ^= true,
        Key::Escape if interface.shows_keys => interface.shows_keys = false,
        Key::Escape => Followed::choose(world, None),
        Key::Delete | Key::Backspace => {
            if let Some((id, _)) = Followed::find(world) {
                interface.act(world, Action::Erase(vec![id]));
            }
        }
        _ => {}
    }
}

pub fn show_list(interface: &mut Interface, ctx: &egui::Context) {
    let window = egui::Window::new("Keys").open(&mut interface.shows_keys).collapsible(false).resizable(false);
    window.anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]).show(ctx, |ui| {
        egui::Grid::new("keys").spacing([24.0, 0.0]).show(ui, |ui| {
            for (keys, meaning) in LIST {
                ui.colored_label(super::theme::ACCENT, keys);
                ui.label(meaning);
                ui.end_row();
            }
        });
    });
}
