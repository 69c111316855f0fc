//! The dialog that turns the set-up into a link, or into one page.

use super::files::{self, Purpose};
use super::form::{checkbox, grouped};
use super::{Request, Requests, theme};
use crate::platform;
use crate::scene;
use crate::session::Saving;
use bevy::prelude::World;
use bevy_egui::egui::{self, TextEdit, Ui};

pub struct Share {
    wish: Wish,
    /// What the link was last made for, and that link, unless the scene was too large.
    made: Option<(Wish, Option<String>)>,
}

#[derive(Clone, PartialEq)]
struct Wish {
    saving: Saving,
    is_embedded: bool,
    /// The address of a page with Carom in it.
    site: String,
}

impl Share {
    /// `site` is for a desktop, which has no address of its own.
    pub fn new(saving: Saving, site: &str) -> Self {
        let site = platform::page().map_or(site.into(), |page| page.site());
        Self { wish: Wish { saving, is_embedded: false, site }, made: None }
    }

    fn copy_link(&mut self, ctx: &egui::Context, world: &World) {
        let Wish { saving, is_embedded, site } = &self.wish;
        let site = site.split('#').next().unwrap_or_default().trim();
        let options = if *is_embedded { "&embed" } else { "" };
        let link =
            scene::fragment_of(&saving.clone().scene(world)).map(|fragment| format!("{site}{fragment}{options}"));
        link.iter().for_each(|link| platform::copy_text(ctx, link));
        self.made = Some((self.wish.clone(), link));
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World, out: &mut Requests) {
        if self.made.is_none() {
            self.copy_link(ui.ctx(), world);
        }
        ui.set_width(files::dialog_width(ui));
        ui.heading("Share the scene");
        let colours = theme::colours(ui);
        match self.made.as_ref().filter(|(wish, _)| *wish == self.wish).map(|(_, link)| link) {
            Some(Some(link)) => {
                let length = grouped(link.len() as u64);
                ui.colored_label(
                    colours.accent,
                    format!("The link is copied. Its {length} characters hold the whole scene."),
                )
            }
            Some(None) => ui.colored_label(colours.red, "This scene is too large for a link. Share it as a file."),
            None => ui.weak("Copy the link again to have these changes in it."),
        };
        egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 190.0).show(ui, |ui| {
            files::describe(ui, &mut self.wish.saving, world);
            checkbox(ui, "Hide the editor", "For a frame in a course page", &mut self.wish.is_embedded);
            if platform::page().is_none() {
                let label = ui.weak("Address of a Carom page");
                let hint = "Without one, the link opens only in the desktop program";
                let edit = TextEdit::singleline(&mut self.wish.site).hint_text(hint).desired_width(f32::INFINITY);
                if ui.add(edit).labelled_by(label.id).changed() {
                    out.send(Request::SetSite(self.wish.site.clone()));
                }
            }
        });
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| self.buttons(ui, world, out));
    }

    fn buttons(&mut self, ui: &mut Ui, world: &World, out: &mut Requests) {
        if theme::main_button(ui, "Copy link").clicked() {
            self.copy_link(ui.ctx(), world);
        }
        let saving = &self.wish.saving;
        if let Some(page) = platform::page()
            && ui.button("Download as one page").on_hover_text("An HTML file that plays this scene offline").clicked()
        {
            let mut text = Vec::new();
            match scene::write_toml(&saving.clone().scene(world), &mut text) {
                Ok(()) => {
                    let name = files::file_name(world.resource(), saving);
                    page.download_page(&name, &String::from_utf8_lossy(&text), self.wish.is_embedded);
                }
                Err(error) => out.send(Request::Complain(error.to_string())),
            }
        }
        if ui.button("Save as a file").clicked() {
            out.send(Request::ChooseFile(Purpose::Save { saving: Box::new(saving.clone()), then_quit: false }));
        }
        if ui.button("Done").clicked() {
            ui.close();
        }
    }
}
