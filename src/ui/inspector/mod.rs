//! The Selection tab: the values of whatever is selected.

mod balls;
mod emitters;
mod links;
mod material;
mod motion;
mod obstacles;
mod rules;
mod several;

pub use motion::sliders as motion_sliders;

use super::form::{Form, caption, grouped};
use super::tools::fit_links;
use super::{Request, Requests, icons};
use crate::physics::{Obstacle, Room};
use crate::scene::{Listed, Part};
use crate::session::{Changes, Selection};
use bevy::prelude::World;
use bevy_egui::egui::{self, RichText, Ui};
use several::Several;

/// Some rows for a part.
pub type Rows = fn(&mut Form, &mut Ui, &mut Part, &Room);

/// The sliders for what matters most about a part.
pub fn main_sliders(form: &mut Form, ui: &mut Ui, part: &mut Part, room: &Room) {
    match part {
        Part::Obstacle(listed) => obstacles::main_sliders(form, ui, listed, room),
        Part::Emitter(emitter) => emitters::main_sliders(form, ui, emitter, room),
        Part::Link(link) => links::main_sliders(form, ui, link),
    }
}

pub fn show(ui: &mut Ui, world: &World, out: &mut Requests) {
    let selection = world.resource::<Selection>();
    let mut parts = selection.parts(world);
    let shown_balls =
        Selection::new(selection.ball_ids().iter().copied().take(several::MOST_COMPARED), []).balls(world);
    let title = match (&shown_balls[..], &parts[..]) {
        ([], []) => {
            ui.weak("What was selected is not in the room at this moment.");
            return;
        }
        ([(id, _)], []) => format!("Ball {}", id.0),
        ([], [Part::Obstacle(listed)]) => obstacles::name(listed).into(),
        ([], [Part::Emitter(_)]) => "Emitter".into(),
        ([], [Part::Link(link)]) => links::name(link).into(),
        (_, []) => format!("{} balls", grouped(selection.ball_ids().len() as u64)),
        _ => format!("{} things", grouped((selection.ball_ids().len() + parts.len()) as u64)),
    };
    heading(ui, &title, out);

    // What is being typed belongs to one selection, and must not land on the next.
    let name = (selection.ball_ids().first(), selection.part_ids().first(), &title);
    let (mut form, mut changes) = (Form::default(), Changes::default());
    ui.push_id(name, |ui| match &mut parts[..] {
        [] => changes = fit_links(balls::show(&mut form, ui, shown_balls, world, out), world),
        [part] if shown_balls.is_empty() => changes = one_part(&mut form, ui, part, world),
        _ => {
            if !shown_balls.is_empty() {
                caption(ui, "Balls");
                changes = ui.push_id("balls", |ui| balls::show(&mut form, ui, shown_balls, world, out)).inner;
            }
            changes.parts = several_parts(&mut form, ui, parts.clone(), world);
        }
    });
    if form.submit(out) {
        out.change(changes);
    }
}

fn heading(ui: &mut Ui, title: &str, out: &mut Requests) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(title).heading().strong());
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            out.send_if(
                icons::button(ui, icons::X, "Deselect", "Esc").clicked(),
                Request::Select(Selection::default()),
            );
            out.send_if(icons::button(ui, icons::TRASH, "Delete", "The Delete key").clicked(), Request::Delete);
            out.send_if(icons::button(ui, icons::COPY, "Duplicate", "Shift+D").clicked(), Request::Duplicate);
        });
    });
}

fn one_part(form: &mut Form, ui: &mut Ui, part: &mut Part, world: &World) -> Changes {
    let room = world.resource::<Room>();
    match part {
        Part::Obstacle(listed) => {
            obstacles::shape(form, ui, listed, room);
            let mut one = Several::new(vec![listed.clone()]);
            caption(ui, "Material");
            material::show(form, ui, &mut one, world.resource());
            one.apply(listed);
            caption(ui, "Motion");
            motion::show(form, ui, listed, room);
            let mut one = Several::new(vec![listed.clone()]);
            rules_and_look(form, ui, &mut one, world);
            one.apply(listed);
        }
        Part::Emitter(emitter) => emitters::show(form, ui, emitter, world),
        Part::Link(link) => return links::show(form, ui, *link, world),
    }
    Changes::to_parts(vec![part.clone()])
}

fn rules_and_look(form: &mut Form, ui: &mut Ui, obstacles: &mut Several<Listed<Obstacle>>, world: &World) {
    caption(ui, "When a ball hits");
    rules::show(form, ui, obstacles, world);
    caption(ui, "Look");
    rules::look(form, ui, obstacles);
}

/// Shows what parts of one kind have in common, and returns them all if any is changed.
fn several_parts(form: &mut Form, ui: &mut Ui, mut parts: Vec<Part>, world: &World) -> Vec<Part> {
    let (mut obstacles, mut links) = (Several::new(Vec::new()), Several::new(Vec::new()));
    for part in &parts {
        match part {
            Part::Obstacle(listed) => obstacles.compare(listed),
            Part::Link(link) => links.compare(link),
            Part::Emitter(_) => {}
        }
    }
    if !obstacles.shown().is_empty() {
        caption(ui, "Obstacles");
        ui.push_id("obstacles", |ui| material::show(form, ui, &mut obstacles, world.resource()));
        ui.push_id("rules", |ui| rules_and_look(form, ui, &mut obstacles, world));
    }
    links::springs(form, ui, &mut links);
    if !obstacles.is_changed() && !links.is_changed() {
        return Vec::new();
    }
    for part in &mut parts {
        match part {
            Part::Obstacle(listed) => obstacles.apply(listed),
            Part::Link(link) => links.apply(link),
            Part::Emitter(_) => {}
        }
    }
    parts
}
