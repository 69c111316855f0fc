//! Where the panels go, from a phone's screen to a wall's.

use super::{Interface, Request, Requests, icons, inspector, instruments, scene_panel, theme, toolbar, top_bar};
use crate::scene::Instrument;
use crate::session::{Document, Selection};
use bevy::prelude::World;
use bevy_egui::egui::{self, Panel, RichText, Ui};

/// In points.
const SIDE_WIDTH: f32 = 312.0;
const WIDEST_INSTRUMENTS: f32 = 440.0;
const LEAST_ROOM_WIDTH: f32 = 340.0;
/// The share of a tall window's height that the panel below the room takes.
const SHEET_SHARE: f32 = 0.36;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    /// The scene on the left, and the instruments on the right.
    #[default]
    Wide,
    /// One panel on the left.
    Medium,
    /// One panel below the room.
    Tall,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Scene,
    Selection,
    Instruments,
}

#[derive(Default)]
pub struct Panels {
    shape: Shape,
    pub tab: Tab,
    /// The panel with the tabs is put away.
    pub is_folded: bool,
    /// Only the room shows.
    pub are_hidden: bool,
    /// The scene is a figure in another page, with no editor.
    pub is_embedded: bool,
}

impl Panels {
    pub fn follow_opening(&mut self, has_instrument: bool) {
        self.tab = if has_instrument { Tab::Instruments } else { Tab::Scene };
    }

    pub fn shows_instruments(&self, instrument: Option<Instrument>) -> bool {
        instrument.is_some() && (self.shape == Shape::Wide || self.tab == Tab::Instruments && !self.is_folded)
    }

    pub fn toggle_instruments(&mut self, instrument: &mut Option<Instrument>, first: Instrument) {
        if self.shows_instruments(*instrument) {
            *instrument = None;
            self.tab = Tab::Scene;
        } else {
            instrument.get_or_insert(first);
            if self.shape != Shape::Wide {
                self.tab = Tab::Instruments;
                self.is_folded = false;
            }
        }
    }
}

pub fn show(interface: &mut Interface, ui: &mut Ui, world: &World, out: &mut Requests) {
    let size = ui.available_size();
    let shape = match size.x {
        width if width < size.y || width < SIDE_WIDTH + LEAST_ROOM_WIDTH => Shape::Tall,
        width if width < 2.0 * SIDE_WIDTH + 1.3 * LEAST_ROOM_WIDTH => Shape::Medium,
        _ => Shape::Wide,
    };
    interface.panels.shape = shape;
    if interface.panels.are_hidden {
        return;
    }
    if interface.panels.is_embedded {
        return embedded(interface, ui, world, out);
    }
    Panel::top("top bar").frame(theme::bar(ui)).show(ui, |ui| top_bar::show(interface, ui, world, out));
    let is_folded = interface.panels.is_folded;
    let panel = match shape {
        Shape::Tall if is_folded => Some(Panel::bottom("folded sheet")),
        Shape::Tall => Some(Panel::bottom("sheet").exact_size(SHEET_SHARE * size.y)),
        _ => (!is_folded).then(|| Panel::left("side").exact_size(SIDE_WIDTH)),
    };
    if let Some(panel) = panel {
        panel.resizable(false).frame(theme::panel(ui)).show(ui, |ui| tabs(interface, ui, world, out));
    }
    Panel::bottom("transport").frame(theme::bar(ui)).show(ui, |ui| {
        interface.transport.show(ui, interface.is_recording, interface.settings.muted, world, out);
    });
    if shape == Shape::Wide && interface.instrument.is_some() {
        let width = (0.26 * size.x).clamp(SIDE_WIDTH, WIDEST_INSTRUMENTS);
        Panel::right("instruments").resizable(false).exact_size(width).frame(theme::panel(ui)).show(ui, |ui| {
            scrolling(ui, "instruments", |ui| instruments::show(ui, &mut interface.instrument, world, out));
        });
    }
    Panel::top("tools").frame(theme::bar(ui)).show(ui, |ui| toolbar::show(ui, &mut interface.tools, world, out));
}

fn embedded(interface: &mut Interface, ui: &mut Ui, world: &World, out: &mut Requests) {
    let size = ui.available_size();
    Panel::top("words").frame(theme::bar(ui)).show(ui, |ui| {
        let document = world.resource::<Document>();
        ui.horizontal(|ui| {
            let reset = icons::button(ui, icons::CLOCK_COUNTER_CLOCKWISE, "Reset", "Go back to the scene as it came");
            out.send_if(reset.clicked(), Request::Reset);
            ui.add(egui::Label::new(RichText::new(document.name()).heading().strong()).truncate());
        });
        if !document.original().description.is_empty() {
            let tallest = 0.15 * size.y;
            // A panel offers only the height that it had in the last frame. Without a minimum, it would never grow.
            let words = egui::ScrollArea::vertical().min_scrolled_height(tallest).max_height(tallest);
            words.show(ui, |ui| ui.label(&document.original().description));
        }
    });
    Panel::bottom("transport").frame(theme::bar(ui)).show(ui, |ui| {
        interface.transport.show(ui, interface.is_recording, interface.settings.muted, world, out);
    });
    if interface.instrument.is_some() {
        let panel = match interface.panels.shape {
            Shape::Tall => Panel::bottom("sheet").exact_size(SHEET_SHARE * size.y),
            _ => Panel::right("instruments").exact_size((0.38 * size.x).clamp(SIDE_WIDTH, WIDEST_INSTRUMENTS)),
        };
        panel.resizable(false).frame(theme::panel(ui)).show(ui, |ui| {
            scrolling(ui, "instruments", |ui| instruments::show(ui, &mut interface.instrument, world, out));
        });
    }
}

/// Contents that are too wide are cut off, and never widen their panel.
fn scrolling(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let area = ui.available_rect_before_wrap();
    let mut inner = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(area));
    inner.set_min_width(area.width());
    egui::ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false).show(&mut inner, contents);
    ui.advance_cursor_after_rect(area);
}

fn tabs(interface: &mut Interface, ui: &mut Ui, world: &World, out: &mut Requests) {
    let panels = &mut interface.panels;
    let has_instruments = panels.shape != Shape::Wide;
    let has_selection = !world.resource::<Selection>().is_empty();
    if panels.tab == Tab::Selection && !has_selection || panels.tab == Tab::Instruments && !has_instruments {
        panels.tab = Tab::Scene;
    }
    ui.horizontal(|ui| {
        let names = [(Tab::Scene, "Scene"), (Tab::Selection, "Selection"), (Tab::Instruments, "Instruments")];
        for (tab, name) in names.into_iter().take(2 + usize::from(has_instruments)) {
            let is_shown = panels.tab == tab && !panels.is_folded;
            let button = egui::Button::selectable(is_shown, RichText::new(name).size(14.0));
            let response = ui.add_enabled(tab != Tab::Selection || has_selection, button);
            if response.on_disabled_hover_text("Select something in the room to see its values here").clicked() {
                panels.tab = tab;
                panels.is_folded = false;
            }
        }
        if panels.shape == Shape::Tall {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let (icon, name) =
                    if panels.is_folded { (icons::CARET_UP, "Unfold") } else { (icons::CARET_DOWN, "Fold away") };
                panels.is_folded ^= icons::button(ui, icon, name, "").clicked();
            });
        }
    });
    if panels.is_folded {
        return;
    }
    match panels.tab {
        Tab::Scene => scrolling(ui, "scene", |ui| scene_panel::show(ui, &mut interface.parameters, world, out)),
        Tab::Selection => scrolling(ui, "selection", |ui| inspector::show(ui, world, out)),
        Tab::Instruments => scrolling(ui, "instruments", |ui| {
            interface.instrument.get_or_insert(Instrument::Energy);
            instruments::show(ui, &mut interface.instrument, world, out);
        }),
    }
}
