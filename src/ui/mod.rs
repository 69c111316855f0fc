//! The panels, the mouse tools and the keys.
//!
//! All input comes through egui, the room's too: the room is the widget that is left between the
//! panels. So nothing done on a panel can reach the world, and tests can drive all of it.

mod canvas;
mod files;
mod form;
mod instruments;
mod keys;
mod moving;
mod parameters;
mod recording;
mod scene_panel;
mod stopwatch;
mod theme;
mod toolbar;
mod tools;
mod transport;
mod window;

#[cfg(test)]
mod tests;

pub use window::plugin;

use crate::scene::{Instrument, Scene};
use crate::session::{self, Action, Hold, Session, Undo};
use crate::view::RoomCamera;
use bevy::prelude::{Resource, World};
use bevy_egui::egui::{self, Ui};
use std::fmt::Display;

/// Seconds that good news stays on screen.
const NEWS_TIME: f64 = 5.0;

/// All that the interface remembers from frame to frame.
#[derive(Resource, Default)]
pub struct Interface {
    framing: RoomCamera,
    /// The [`Session::openings`] that the interface is set up for.
    opening: u32,
    hidden: bool,
    shows_keys: bool,
    /// Key events carry the modifiers of the end of their frame, and in a slow one Ctrl may be up again.
    control_just_released: bool,
    instrument: Option<Instrument>,
    notice: Option<Notice>,
    parameters: parameters::State,
    tools: tools::Tools,
    files: files::Files,
    stats: transport::Stats,
    /// What the user has asked the window's recorder for.
    request: Option<recording::Request>,
    is_recording: bool,
    wants_to_quit: bool,
}

struct Notice {
    text: String,
    is_error: bool,
    /// When it first showed, in egui's seconds.
    since: Option<f64>,
}

impl Interface {
    /// Draws one frame of the interface, and does what the user asks of `world`.
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
        if let Some(outcome) = session::reload_if_changed(world) {
            self.report(outcome.map(|()| "Reloaded, because the file changed."));
        }
        if let Some(refusal) = world.resource_mut::<Hold>().0.take() {
            self.check(Err(refusal));
        }
        keys::handle(self, ui.ctx(), world);
        self.follow_opening(ui.ctx(), world);
        if !self.hidden {
            egui::Panel::left("scene").resizable(false).exact_size(312.0).frame(theme::panel()).show(ui, |ui| {
                scene_panel::show(self, ui, world);
            });
            egui::Panel::bottom("transport").frame(theme::bar()).show(ui, |ui| transport::show(self, ui, world));
            if instruments::is_open(self, world) {
                let width = (0.3 * ui.ctx().content_rect().width()).clamp(250.0, 340.0);
                egui::Panel::right("instruments").resizable(false).exact_size(width).frame(theme::panel()).show(
                    ui,
                    |ui| {
                        instruments::show(self, ui, world);
                    },
                );
            }
            egui::Panel::top("tools").frame(theme::bar()).show(ui, |ui| toolbar::show(self, ui, world));
        }
        let area = canvas::show(self, ui, world);
        self.show_notice(ui.ctx(), area);
        files::show(self, ui.ctx(), world);
        keys::show_list(self, ui.ctx());
        if !ui.input(|input| input.pointer.any_down()) {
            world.resource_mut::<Undo>().end_gesture();
        }
    }

    fn follow_opening(&mut self, ctx: &egui::Context, world: &World) {
        let opening = world.resource::<Session>().openings;
        if std::mem::replace(&mut self.opening, opening) != opening {
            theme::apply(ctx);
            let scene = world.resource::<Scene>();
            self.framing = RoomCamera::default();
            self.instrument = scene.window.instrument;
            self.parameters = Default::default();
            self.tools = tools::Tools::for_scene(scene);
        }
    }

    /// Makes an edit, or says why not.
    fn act(&mut self, world: &mut World, action: Action) {
        let outcome = session::act(world, action);
        self.check(outcome);
    }

    fn edit_scene(&mut self, world: &mut World, edit: impl FnOnce(&mut Scene)) {
        let mut scene = world.resource::<Scene>().clone();
        edit(&mut scene);
        self.act(world, Action::SetScene(Box::new(scene)));
    }

    fn restart(&mut self, world: &mut World) {
        let outcome = session::restart(world, world.resource::<Scene>().clone());
        self.check(outcome);
    }

    /// Shows a failure until it is dismissed or something succeeds.
    fn check(&mut self, outcome: Result<(), impl Display>) {
        match outcome {
            Ok(()) => _ = self.notice.take_if(|notice| notice.is_error),
            Err(error) => self.notice = Some(Notice { text: error.to_string(), is_error: true, since: None }),
        }
    }

    /// Shows a failure, or briefly a success.
    fn report(&mut self, outcome: Result<impl Display, impl Display>) {
        match outcome {
            Ok(news) => self.notice = Some(Notice { text: news.to_string(), is_error: false, since: None }),
            Err(error) => self.check(Err(error)),
        }
    }

    fn show_notice(&mut self, ctx: &egui::Context, area: egui::Rect) {
        let Some(notice) = &mut self.notice else { return };
        let age = ctx.time() - *notice.since.get_or_insert(ctx.time());
        let place = egui::Area::new("notice".into())
            .pivot(egui::Align2::CENTER_TOP)
            .fixed_pos(area.center_top() + egui::vec2(0.0, 14.0));
        let dismissed = place.show(ctx, |ui| {
            theme::notice(notice.is_error).show(ui, |ui| {
                ui.set_max_width((area.width() - 60.0).clamp(200.0, 560.0));
                ui.horizontal(|ui| {
                    let close = ui.small_button("×").on_hover_text("Dismiss");
                    ui.add(egui::Label::new(egui::RichText::new(&notice.text).strong()).wrap());
                    close.clicked()
                })
            })
        });
        if dismissed.inner.inner.inner || !notice.is_error && age > NEWS_TIME {
            self.notice = None;
        }
    }
}
