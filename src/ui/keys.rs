//! The keyboard, and the list of its keys.

use super::files::Purpose;
use super::recording::Shot;
use super::settings::TEXT_STEP;
use super::tools::{self, TOOLS};
use super::top_bar::FAVOURITES;
use super::{Request, Requests, theme};
use crate::physics::Playback;
use crate::platform;
use crate::scene::{Address, Source};
use bevy::prelude::World;
use bevy_egui::egui::{self, Key, Modifiers, Ui};

/// `Ctrl` stands for the platform's command key.
const LIST: [(&str, &str); 21] = [
    ("Space", "play or pause"),
    ("Left, Right", "one step back or on"),
    ("R", "restart"),
    ("1, 2, 3", "room, stairs, many balls"),
    ("A, G, L…", "a tool, as its tooltip says"),
    ("Scroll", "zoom at the cursor"),
    ("Right drag", "pan"),
    ("Right click", "select, with any tool"),
    ("Shift+click", "add to the selection"),
    ("Alt+drag", "do not snap"),
    ("Ctrl+A", "select all"),
    ("Shift+D", "duplicate the selection"),
    ("Delete", "delete it"),
    ("Esc", "stop drawing, or select nothing"),
    ("F", "fit the room"),
    ("Q", "quiet, or sound again"),
    ("I", "show or hide the instruments"),
    ("H", "hide or show the panels"),
    ("P, V", "take a picture; start or stop a clip"),
    ("Ctrl+Z, Ctrl+Y", "undo, redo"),
    ("Ctrl+V", "open a copied link"),
];
/// Those that a browser keeps for itself.
const DESKTOP_LIST: [(&str, &str); 4] = [
    ("Ctrl+D", "duplicate too"),
    ("Ctrl+O, Ctrl+S", "open, save"),
    ("Ctrl+plus, minus, 0", "larger, smaller or usual text"),
    ("F1", "this list"),
];

#[derive(Default)]
pub struct Keys {
    pub is_list_open: bool,
    /// Key events carry the modifiers of the end of their frame, and in a slow one Ctrl may be up again.
    pub command_just_released: bool,
}

fn command_name(ctx: &egui::Context) -> &'static str {
    if ctx.os().is_mac() { "Cmd" } else { "Ctrl" }
}

/// Whether a key with Ctrl is Carom's. A browser has its own use for most.
fn is_own_shortcut(key: Key) -> bool {
    platform::page().is_none() || matches!(key, Key::Z | Key::Y | Key::A)
}

/// A shortcut as this platform writes it, such as Ctrl+S or Cmd+S, or nothing where it is not Carom's.
pub fn with_command(ui: &Ui, key: Key) -> String {
    if is_own_shortcut(key) { format!("{}+{}", command_name(ui.ctx()), key.name()) } else { String::new() }
}

/// A tooltip that ends in a shortcut.
pub fn tip(ui: &Ui, words: &str, key: Key) -> String {
    if is_own_shortcut(key) { format!("{words} ({})", with_command(ui, key)) } else { words.into() }
}

impl Keys {
    pub fn read(&mut self, ctx: &egui::Context, world: &World, is_in_dialog: bool, out: &mut Requests) {
        if self.command_just_released {
            ctx.input_mut(|input| add_command(&mut input.events));
        }
        let is_busy = is_in_dialog || ctx.text_edit_focused();
        // A widget that was reached with Tab keeps the keys that work it.
        let widget_has_keys = ctx.egui_wants_keyboard_input();
        for event in ctx.input(|input| input.events.clone()) {
            if let egui::Event::Paste(text) = &event
                && !is_busy
                && Address::is_link(text)
            {
                let request = Address::read(text).source.map(|source| source.map(Request::Open));
                request
                    .unwrap_or_else(|problem| Some(Request::Complain(problem)))
                    .into_iter()
                    .for_each(|request| out.send(request));
            }
            let egui::Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { continue };
            let steps = matches!(key, Key::ArrowLeft | Key::ArrowRight);
            let works_a_widget = widget_has_keys && (steps || matches!(key, Key::Space | Key::Enter));
            let request = if modifiers.command {
                let request = text_size(key).or_else(|| shortcut(key, modifiers, world).filter(|_| !is_busy));
                request.filter(|_| is_own_shortcut(key))
            } else if key == Key::D && modifiers.shift && !is_busy {
                Some(Request::Duplicate)
            } else if is_busy || modifiers.alt || repeat && !steps || works_a_widget {
                None
            } else if key == Key::Escape && self.is_list_open {
                Some(Request::ToggleKeys)
            } else {
                plain(key, world)
            };
            request.into_iter().for_each(|request| out.send(request));
        }
    }

    pub fn show_list(&mut self, ctx: &egui::Context) {
        let window =
            egui::Window::new("Keys and mouse").open(&mut self.is_list_open).collapsible(false).resizable(false);
        window.anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]).show(ctx, |ui| {
            egui::ScrollArea::vertical().max_height(ctx.content_rect().height() - 80.0).show(ui, |ui| {
                egui::Grid::new("keys").spacing([16.0, 0.0]).show(ui, |ui| {
                    for (keys, meaning) in
                        LIST.into_iter().chain(DESKTOP_LIST.into_iter().filter(|_| platform::page().is_none()))
                    {
                        ui.colored_label(theme::colours(ui).accent, keys.replace("Ctrl", command_name(ctx)));
                        ui.label(meaning);
                        ui.end_row();
                    }
                });
            });
        });
    }
}

/// Makes shortcuts of a frame's keys, for the text fields too.
fn add_command(events: &mut Vec<egui::Event>) {
    events.retain(|event| !matches!(event, egui::Event::Text(_)));
    for event in events {
        if let egui::Event::Key { modifiers, .. } = event {
            modifiers.command = true;
        }
    }
}

fn text_size(key: Key) -> Option<Request> {
    Some(Request::ScaleText(match key {
        Key::Plus | Key::Equals => Some(TEXT_STEP),
        Key::Minus => Some(1.0 / TEXT_STEP),
        Key::Num0 => None,
        _ => return None,
    }))
}

fn shortcut(key: Key, modifiers: Modifiers, world: &World) -> Option<Request> {
    Some(match key {
        Key::Z if !modifiers.shift => Request::Undo,
        Key::Z | Key::Y => Request::Redo,
        Key::A => Request::SelectAndInspect(tools::everything(world)),
        Key::D => Request::Duplicate,
        Key::O => Request::ChooseFile(Purpose::Open),
        Key::S => Request::AskToSave { then_quit: false },
        Key::Q => Request::Quit,
        _ => return None,
    })
}

fn plain(key: Key, world: &World) -> Option<Request> {
    if let Some(place) = [Key::Num1, Key::Num2, Key::Num3].iter().position(|digit| *digit == key) {
        return Some(Request::Open(Source::BuiltIn(FAVOURITES[place].0)));
    }
    Some(match key {
        Key::Space => Request::SetPaused(!world.resource::<Playback>().paused),
        Key::ArrowRight => Request::StepOn,
        Key::ArrowLeft => Request::StepBack,
        Key::R => Request::Restart,
        Key::F => Request::Fit,
        Key::Q => Request::ToggleMute,
        Key::I => Request::ToggleInstruments,
        Key::H => Request::ToggleAllPanels,
        Key::P => Request::Shoot(Shot::Picture),
        Key::V => Request::Shoot(Shot::ToggleClip),
        Key::F1 if platform::page().is_none() => Request::ToggleKeys,
        Key::Enter => Request::Finish,
        Key::Escape => Request::Cancel,
        Key::Delete | Key::Backspace => Request::Delete,
        _ => Request::Choose(TOOLS.iter().find(|entry| entry.key == key)?.tool),
    })
}
