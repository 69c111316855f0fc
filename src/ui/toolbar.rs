//! The bar over the room: the mouse tools, and the options of the chosen one.

use super::form::{Form, Words};
use super::tools::{TOOLS, Tool, Tools};
use super::{Request, Requests, icons};
use crate::physics::{Room, limits};
use crate::scene::{ClickAction, ListedKind, Scene};
use bevy::prelude::World;
use bevy_egui::egui::{self, RichText, Ui};

/// A gap comes before each of these.
const GROUP_STARTS: [Tool; 3] = [Tool::Line, Tool::Link, Tool::Ruler];
/// In points: the least width that a tool's button shrinks to before the row wraps.
const NARROWEST: f32 = 22.0;

pub const LINK_KINDS: [(ListedKind, &str, &str); 3] = [
    (ListedKind::Rod, "Rod", "it keeps its length"),
    (ListedKind::String, "String", "it only pulls"),
    (ListedKind::Spring, "Spring", "it obeys Hooke's law"),
];

pub fn show(ui: &mut Ui, tools: &mut Tools, world: &World, out: &mut Requests) {
    ui.spacing_mut().item_spacing.y = 4.0;
    let share = ui.available_width() / (TOOLS.len() + 1) as f32;
    let width = (share - 0.1).clamp(NARROWEST, icons::SIDE + 2.0);
    let gap = ((share - width) * (TOOLS.len() + 1) as f32 / 4.5).clamp(0.0, 14.0);
    let button = |icon| {
        let icon = RichText::new(icon).size((width - 6.0).min(18.0));
        egui::Button::new(icon).min_size(egui::vec2(width, icons::SIDE))
    };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for entry in &TOOLS {
            ui.add_space(if GROUP_STARTS.contains(&entry.tool) { gap } else { 0.0 });
            let is_on = tools.tool == entry.tool;
            let tip = format!("{} ({})", entry.hint, entry.key.name());
            let response =
                icons::add(ui, button(entry.icon).selected(is_on).frame_when_inactive(is_on), entry.name, &tip);
            out.send_if(response.clicked(), Request::Choose(entry.tool));
        }
        ui.add_space(gap);
        let tip = "Show the whole room (F). Scroll to zoom; drag with the right button to pan.";
        let fit = icons::add(ui, button(icons::CORNERS_OUT).frame_when_inactive(false), "Fit", tip);
        out.send_if(fit.clicked(), Request::Fit);
    });

    // The row keeps its size whatever the tool, so that the room does not jump.
    let (_, row) = ui.allocate_space(egui::vec2(ui.available_width(), ui.spacing().interact_size.y));
    let ui = &mut ui
        .new_child(egui::UiBuilder::new().max_rect(row).layout(egui::Layout::left_to_right(egui::Align::Center)));
    if let Some(entry) = TOOLS.iter().find(|entry| entry.tool == tools.tool) {
        ui.strong(format!("{}:", entry.name));
        options(ui, tools, world.resource(), out);
        ui.add(egui::Label::new(RichText::new(entry.hint).weak()).truncate());
    }
}

fn number(form: &mut Form, ui: &mut Ui, label: &str, words: Words, value: &mut f64) {
    ui.label(label).on_hover_text(words.2);
    form.number(ui, words, value, 54.0);
    if !words.1.is_empty() {
        ui.weak(words.1);
    }
}

fn choice<T: Copy + PartialEq>(form: &mut Form, ui: &mut Ui, value: &mut T, options: &[(T, &str, &str)]) {
    ui.scope(|ui| form.options(ui, value, options));
}

fn options(ui: &mut Ui, tools: &mut Tools, scene: &Scene, out: &mut Requests) {
    let (form, mut options) = (&mut Form::default(), tools.options);
    match tools.tool {
        Tool::Add | Tool::Emitter => {
            if tools.tool == Tool::Add && scene.click.action == ClickAction::Move {
                let actions = [
                    (ClickAction::Move, "Same ball", "a click moves the first ball there"),
                    (ClickAction::Add, "New ball", "a click adds another"),
                ];
                choice(form, ui, &mut options.click, &actions);
            }
            if tools.tool == Tool::Emitter || options.click == ClickAction::Add {
                number(
                    form,
                    ui,
                    "radius",
                    Words("Radius to add", "m", "Of the balls that you add"),
                    &mut options.radius,
                );
                if options.can_mix_sizes() {
                    form.switch(
                        ui,
                        "mixed",
                        "Spread the radii about this one, as the scene does",
                        &mut options.mixes_sizes,
                    );
                }
            }
        }
        Tool::Line | Tool::Box | Tool::Polygon | Tool::Arc | Tool::Freehand | Tool::Peg | Tool::Stairs => {
            if tools.tool == Tool::Arc {
                let shapes = [
                    (90.0, "Quarter", "of a circle"),
                    (180.0, "Half", "of a circle"),
                    (360.0, "Ring", "a whole circle"),
                ];
                choice(form, ui, &mut options.arc_degrees, &shapes);
            }
            if tools.tool == Tool::Peg {
                number(form, ui, "radius", Words("Radius to add", "m", "Of the next peg"), &mut options.peg_radius);
            }
            let words = Words("Restitution to draw", "", "The share of its speed that a ball keeps on what you draw");
            number(form, ui, "restitution", words, &mut options.restitution);
            if tools.tool == Tool::Polygon && tools.is_sketching() {
                out.send_if(ui.button("Finish").clicked(), Request::Finish);
            }
        }
        Tool::Link => choice(form, ui, &mut options.link, &LINK_KINDS),
        Tool::Ruler if !tools.rulers.is_empty() && ui.button("Clear").clicked() => tools.rulers.clear(),
        Tool::Select | Tool::Stir | Tool::Erase | Tool::Ruler => {}
    }
    if std::mem::take(form).submit(out) {
        match check(&options, &scene.room) {
            Ok(()) => tools.options = options,
            Err(refusal) => out.send(Request::Complain(refusal.to_string())),
        }
    }
}

fn check(options: &super::tools::Options, room: &Room) -> Result<(), limits::Refusal> {
    room.check_radius(options.radius)?;
    options.recipe().check(room)?;
    limits::RADIUS.check("radius", options.peg_radius)?;
    limits::RESTITUTION.check("restitution", options.restitution)
}
