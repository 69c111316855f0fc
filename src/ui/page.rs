//! Keeps the interface and the web page around it in step: the address, picked files and the touch keyboard.

use super::{Interface, Request};
use crate::platform::{News, Page};
use crate::scene::{self, Address, Source};
use crate::session::{Document, Recovery};
use bevy::prelude::World;
use bevy_egui::egui::{self, output::OutputEvent};
use std::path::PathBuf;

#[derive(Default)]
pub struct State {
    /// The source, the opening and the recovery copy that the address was last set for.
    shown: Option<(Source, u64, Option<PathBuf>)>,
    /// The last press was a finger's.
    is_touched: bool,
    /// The text field that the page's keyboard is up for, and whether its text has come.
    typing: Option<(egui::Id, bool)>,
}

impl Interface {
    pub(super) fn hear_page(&mut self, page: &dyn Page, ctx: &egui::Context, world: &mut World) {
        if self.opening == 0 {
            ctx.set_os(egui::os::OperatingSystem::from_user_agent(&page.user_agent()));
        }
        if let Some((field, _)) = self.page.typing.take_if(|(_, has_come)| *has_come) {
            ctx.memory_mut(|memory| memory.surrender_focus(field));
        }
        while let Some(news) = page.take_news() {
            match news {
                News::Address { fragment, copy } => self.go_to(&fragment, copy, world),
                News::File(path) => self.carry_out(Request::Open(Source::File(path)), world),
                News::Typed(text) => self.page.type_in(text, ctx),
                News::Problem(problem) => self.notice.check(Err(problem)),
            }
        }
        if world.resource::<Document>().opening == 0 {
            let problem = std::mem::take(&mut self.notice);
            self.carry_out(Request::Open(Source::BuiltIn("room")), world);
            self.notice = problem;
        }
    }

    fn go_to(&mut self, fragment: &str, copy: Option<PathBuf>, world: &mut World) {
        let address = Address::read(fragment);
        // What a visitor does to an embedded scene is play, and no work to keep.
        if address.is_embedded {
            self.panels.is_embedded = true;
            world.remove_resource::<Recovery>();
        }
        let request = match (copy.filter(|_| !self.panels.is_embedded), address.source) {
            (Some(copy), _) => Request::Recover(copy),
            (None, Ok(Some(source))) => Request::Open(source),
            (None, Ok(None)) => return,
            (None, Err(problem)) => Request::Complain(problem),
        };
        self.carry_out(request, world);
    }

    /// Runs at the end of a frame.
    pub(super) fn tell_page(&mut self, page: &dyn Page, ctx: &egui::Context, world: &World) {
        self.page.offer_keyboard(page, ctx);
        let document = world.resource::<Document>();
        let copy = world.get_resource::<Recovery>().and_then(Recovery::open_copy);
        let shown = Some((document.source.clone(), document.opening, copy.clone()));
        if std::mem::replace(&mut self.page.shown, shown.clone()) != shown && !self.panels.is_embedded {
            let fragment = document.source.fragment().or_else(|| scene::fragment_of(document.original()));
            page.remember(&fragment.unwrap_or_default(), copy.as_deref());
        }
    }
}

impl State {
    fn offer_keyboard(&mut self, page: &dyn Page, ctx: &egui::Context) {
        ctx.input(|input| {
            if input.pointer.any_pressed() {
                self.is_touched = input.events.iter().any(|event| matches!(event, egui::Event::Touch { .. }));
            }
        });
        let tapped = ctx.output(|output| {
            output.events.iter().find_map(|event| match event {
                OutputEvent::Clicked(widget) if widget.typ == egui::WidgetType::TextEdit => Some(widget.clone()),
                _ => None,
            })
        });
        if let Some((widget, field)) = tapped.zip(ctx.memory(|memory| memory.focused())).filter(|_| self.is_touched) {
            page.ask_for_text(&widget.current_text_value.unwrap_or_default());
            self.typing = Some((field, false));
        }
    }

    /// Puts `text` in place of all that the field has. It takes effect in the next frame, with the loss of focus.
    fn type_in(&mut self, text: String, ctx: &egui::Context) {
        let Some((field, has_come)) = &mut self.typing else { return };
        *has_come = true;
        ctx.memory_mut(|memory| memory.request_focus(*field));
        let press =
            |key, modifiers| egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        let clear = [press(egui::Key::A, egui::Modifiers::COMMAND), press(egui::Key::Backspace, egui::Modifiers::NONE)];
        ctx.input_mut(|input| input.events.extend(clear.into_iter().chain([egui::Event::Paste(text)])));
    }
}
