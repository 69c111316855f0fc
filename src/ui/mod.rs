//! The panels, the mouse tools and the keys.
//!
//! Panels and tools only read the world. What the user asks for goes out as a [`Request`], and
//! `requests.rs` alone carries those out.
//!
//! All input comes through egui, the room's too: the room is the widget that is left between the
//! panels. So nothing done on a panel can reach the world, and tests can drive all of it.

mod canvas;
mod files;
mod form;
mod gallery;
mod icons;
mod inspector;
mod instruments;
mod keys;
mod layout;
mod notice;
mod page;
mod parameters;
mod performance;
mod recording;
mod requests;
mod scene_panel;
mod settings;
mod share;
mod stopwatch;
mod theme;
mod toolbar;
mod tools;
mod top_bar;
mod transport;
mod window;

#[cfg(test)]
mod tests;

pub use window::plugin;

use crate::platform;
use crate::scene::Instrument;
use crate::session::{self, Document, Hold, Recovery};
use crate::view::RoomCamera;
use bevy::prelude::{Resource, World};
use bevy_egui::egui::Ui;
use requests::{Request, Requests};

/// All that the interface remembers from frame to frame.
#[derive(Resource, Default)]
pub struct Interface {
    settings: settings::Settings,
    framing: RoomCamera,
    /// The [`Document::opening`] that the interface is set up for. It is 0 before the first frame.
    opening: u64,
    panels: layout::Panels,
    instrument: Option<Instrument>,
    notice: notice::Notice,
    parameters: parameters::State,
    tools: tools::Tools,
    files: files::Files,
    gallery: gallery::Gallery,
    transport: transport::Transport,
    performance: performance::Performance,
    keys: keys::Keys,
    page: page::State,
    /// The step that a rewind is on its way to.
    seeking: Option<u64>,
    /// What the user has asked the window's recorder for.
    shot: Option<recording::Shot>,
    is_recording: bool,
    wants_to_quit: bool,
}

impl Interface {
    /// Draws one frame of the interface, and does what the user asks of `world`.
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
        let ctx = &ui.ctx().clone();
        if let Some(page) = platform::page() {
            self.hear_page(page, ctx, world);
        }
        if self.opening == 0 {
            theme::install(ctx);
        }
        if self.opening == 0 && self.notice.text.is_empty() {
            self.gallery.offer_recovery(world, &mut self.settings, &mut self.notice);
        }
        self.settings.apply(ctx, world);
        self.hear_news(world);
        if let Some(step) = self.seeking {
            self.seek(step, world);
        }

        let is_in_dialog = self.files.is_open() || self.gallery.is_open;
        self.handle(world, |own, world, out| own.keys.read(ctx, world, is_in_dialog, out));
        self.handle(world, |own, world, out| layout::show(own, ui, world, out));
        let area = ui.available_rect_before_wrap();
        let (canvas, response) = canvas::interact(ui, &mut self.framing, !self.panels.are_hidden, world);
        self.handle(world, |own, world, out| own.tools.act(&canvas, &response, world, out));
        // What is drawn over the room comes after the edits, so that it is not a frame behind.
        self.handle(world, |own, world, out| {
            canvas::show_caption(&canvas, world);
            if !own.panels.are_hidden {
                canvas::annotate(&canvas, world);
                own.tools.decorate(ui, &canvas, &response, world, out);
            }
            if own.settings.projector {
                canvas::show_large_readings(&canvas, own.instrument, world);
            }
            own.notice.show(ctx, area, out);
            own.gallery.show(ctx, world, out);
            own.files.show(ctx, world, out);
            own.performance.show(ctx, world);
            own.keys.show_list(ctx);
        });
        if !ctx.input(|input| input.pointer.any_down()) {
            session::end_gesture(world);
        }
        if let Some(page) = platform::page() {
            self.tell_page(page, ctx, world);
        }
    }

    /// Lets a part of the interface read the world, and then carries out what it asked for.
    fn handle(&mut self, world: &mut World, part: impl FnOnce(&mut Self, &World, &mut Requests)) {
        self.follow_opening(world);
        let mut requests = Requests::default();
        part(self, world, &mut requests);
        let is_embedded = self.panels.is_embedded;
        for request in requests.into_iter().filter(|request: &Request| !is_embedded || request.is_play()) {
            self.carry_out(request, world);
        }
    }

    /// Tells of what has happened that the user did not ask for.
    fn hear_news(&mut self, world: &mut World) {
        if let Some(outcome) = session::reload_if_changed(world) {
            self.notice.report(outcome.map(|()| "Reloaded, because the file changed."));
        }
        let held = world.resource_mut::<Hold>().0.take().map(|refusal| refusal.to_string());
        if let Some(problem) = held.or_else(|| world.get_resource::<Recovery>()?.take_failure()) {
            self.notice.check(Err(problem));
        }
    }

    fn follow_opening(&mut self, world: &World) {
        let document = world.resource::<Document>();
        if std::mem::replace(&mut self.opening, document.opening) != document.opening {
            let window = document.original().window;
            self.framing = RoomCamera { zoom: window.zoom, pan: window.pan, ..self.framing };
            self.instrument = window.instrument;
            self.panels.follow_opening(window.instrument.is_some());
            self.parameters = Default::default();
            self.tools = tools::Tools::for_scene(world.resource());
        }
    }
}
