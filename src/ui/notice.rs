//! The message over the room: a problem, a piece of news, or an offer.

use super::{Request, Requests, icons, theme};
use bevy_egui::egui::{self, Align2, RichText};
use std::fmt::Display;

/// Seconds that news stays on screen, that a short remark does, and that an offer does.
const NEWS_TIME: f64 = 5.0;
const REMARK_TIME: f64 = 1.5;
const OFFER_TIME: f64 = 12.0;

#[derive(Default)]
pub struct Notice {
    /// It is empty if there is nothing to say.
    pub text: String,
    /// How long it stays, s. A problem stays until it is dismissed or something succeeds.
    life: Option<f64>,
    /// When it first showed, in egui's seconds.
    since: Option<f64>,
    /// A button's name, and what it asks for.
    offer: Option<(&'static str, Request)>,
}

impl Notice {
    fn lasting(text: impl Display, life: Option<f64>) -> Self {
        Self { text: text.to_string(), life, since: None, offer: None }
    }

    pub fn tell(&mut self, news: impl Display) {
        *self = Self::lasting(news, Some(NEWS_TIME));
    }

    pub fn tell_briefly(&mut self, remark: impl Display) {
        *self = Self::lasting(remark, Some(REMARK_TIME));
    }

    pub fn offer(&mut self, news: impl Display, button: &'static str, request: Request) {
        *self = Self { offer: Some((button, request)), ..Self::lasting(news, Some(OFFER_TIME)) };
    }

    /// Shows a failure. A success clears the last one, and an offer that it may have outdated.
    pub fn check(&mut self, outcome: Result<(), impl Display>) {
        match outcome {
            Ok(()) if self.life.is_none() || self.offer.is_some() => *self = Self::default(),
            Ok(()) => {}
            Err(problem) => *self = Self::lasting(problem, None),
        }
    }

    /// Shows a failure, or for a while a success.
    pub fn report(&mut self, outcome: Result<impl Display, impl Display>) {
        match outcome {
            Ok(news) => self.tell(news),
            Err(problem) => self.check(Err(problem)),
        }
    }

    /// Whether it needs frames in order to go away.
    pub fn is_passing(&self) -> bool {
        self.life.is_some()
    }

    pub fn show(&mut self, ctx: &egui::Context, area: egui::Rect, out: &mut Requests) {
        if self.text.is_empty() {
            return;
        }
        let age = ctx.time() - *self.since.get_or_insert(ctx.time());
        let mut is_over = self.life.is_some_and(|life| age > life);
        let place = egui::Area::new(egui::Id::new("notice").with(&self.text)).pivot(Align2::CENTER_TOP).fade_in(false);
        place.fixed_pos(area.center_top() + egui::vec2(0.0, 14.0)).show(ctx, |ui| {
            let colours = theme::colours(ui);
            let border = if self.life.is_none() { colours.red } else { colours.accent };
            theme::card(ui).stroke((1.0, border)).show(ui, |ui| {
                ui.set_max_width((area.width() - 60.0).clamp(240.0, 560.0));
                ui.horizontal(|ui| {
                    is_over |= icons::button(ui, icons::X, "Dismiss", "").clicked();
                    if let Some((_, request)) = self.offer.take_if(|(name, _)| theme::main_button(ui, name).clicked()) {
                        out.send(request);
                        is_over = true;
                    }
                    ui.add(egui::Label::new(RichText::new(&self.text).strong()).wrap());
                })
            })
        });
        if is_over {
            *self = Self::default();
        }
    }
}
