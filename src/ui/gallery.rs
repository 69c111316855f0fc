//! The built-in scenes as pictures, and the work that was left unsaved.

use super::notice::Notice;
use super::settings::Settings;
use super::{Request, Requests, icons, theme};
use crate::scene::{self, BUILT_IN, GROUPS, Source};
use crate::session::{Document, Recovery, RecoveryCopy};
use bevy::prelude::World;
use bevy_egui::egui::{self, Align2, FontId, RichText, Sense, Ui, vec2};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// In points.
const LEAST_CARD_WIDTH: f32 = 150.0;
const WIDEST: f32 = 900.0;
const GAP: f32 = 10.0;
/// Recovery copies that show before the rest are asked for.
const LATEST_COPIES: usize = 3;

/// Each built-in scene's title and description, by its name.
static WORDS: LazyLock<BTreeMap<&str, (String, String)>> = LazyLock::new(|| {
    let words =
        |&(name, text)| scene::parse(text, name, &[]).ok().map(|scene| (name, (scene.title, scene.description)));
    BUILT_IN.iter().filter_map(words).collect()
});

#[derive(Default)]
pub struct Gallery {
    pub is_open: bool,
    copies: Vec<RecoveryCopy>,
    shows_all_copies: bool,
}

/// A built-in scene's picture. It is decoded the first time that it is asked for.
fn picture(ctx: &egui::Context, name: &str) -> Option<egui::Image<'static>> {
    let id = egui::Id::new(("picture", name));
    let texture = ctx.data(|data| data.get_temp::<egui::TextureHandle>(id)).or_else(|| {
        let (_, png) = GROUPS.iter().flat_map(|(_, scenes)| *scenes).find(|(own, _)| *own == name)?;
        let pixels = image::load_from_memory(png).ok()?.into_rgba8();
        let size = [pixels.width(), pixels.height()].map(|side| side as usize);
        Some(ctx.load_texture(name, egui::ColorImage::from_rgba_unmultiplied(size, &pixels), Default::default()))
    })?;
    let image = egui::Image::new(&texture);
    ctx.data_mut(|data| data.insert_temp(id, texture));
    Some(image)
}

fn copies(world: &World) -> Vec<RecoveryCopy> {
    world.get_resource::<Recovery>().map(|recovery| recovery.copies(world.resource())).unwrap_or_default()
}

impl Gallery {
    pub fn open(&mut self, world: &World) {
        *self = Self { is_open: true, copies: copies(world), shows_all_copies: false };
    }

    /// Offers the newest recovery copy, unless it has been offered before.
    pub fn offer_recovery(&self, world: &World, settings: &mut Settings, notice: &mut Notice) {
        let Some(RecoveryCopy { path, title, written }) = copies(world).into_iter().next() else { return };
        let written = written.as_millis() as u64;
        if written > settings.last_offer {
            settings.last_offer = written;
            let news = format!("Your unsaved work on “{title}” was kept. It is also under All scenes.");
            notice.offer(news, "Restore", Request::Recover(path));
        }
    }

    pub fn show(&mut self, ctx: &egui::Context, world: &World, out: &mut Requests) {
        if !self.is_open {
            return;
        }
        let space = ctx.content_rect().size() - vec2(50.0, 110.0);
        let modal = egui::Modal::new("gallery".into()).frame(theme::dialog(ctx)).show(ctx, |ui| {
            ui.set_width(space.x.min(WIDEST));
            ui.horizontal(|ui| {
                ui.heading("Scenes");
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    self.is_open &= !icons::button(ui, icons::X, "Close", "").clicked();
                });
            });
            egui::ScrollArea::vertical().max_height(space.y).min_scrolled_height(space.y).show(ui, |ui| {
                self.unsaved_work(ui, out);
                self.built_in(ui, world.resource(), out);
            });
        });
        self.is_open &= !modal.should_close();
    }

    fn unsaved_work(&mut self, ui: &mut Ui, out: &mut Requests) {
        if self.copies.is_empty() {
            return;
        }
        ui.weak("Unsaved work");
        let shown = if self.shows_all_copies { self.copies.len() } else { LATEST_COPIES };
        for copy in self.copies.clone().into_iter().take(shown) {
            ui.horizontal(|ui| {
                if icons::button(ui, icons::TRASH, &format!("Discard {}", copy.title), "This cannot be undone")
                    .clicked()
                {
                    self.copies.retain(|other| *other != copy);
                    out.send(Request::DiscardCopy(copy.path.clone()));
                }
                let name =
                    format!("{}, {}", copy.title, age(crate::platform::now().saturating_sub(copy.written).as_secs()));
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                if icons::labelled(ui, icons::CLOCK_COUNTER_CLOCKWISE, &name).clicked() {
                    out.send(Request::Recover(copy.path));
                    self.is_open = false;
                }
            });
        }
        if self.copies.len() > shown {
            self.shows_all_copies = ui.button(format!("Show all {}", self.copies.len())).clicked();
        }
        ui.add_space(GAP);
    }

    fn built_in(&mut self, ui: &mut Ui, document: &Document, out: &mut Requests) {
        let space = ui.available_width() - GAP;
        let columns = ((space + GAP) / (LEAST_CARD_WIDTH + GAP)).floor().max(2.0);
        let width = ((space + GAP) / columns - GAP).floor();
        for (group, scenes) in GROUPS {
            ui.label(RichText::new(*group).weak());
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                for (name, _) in *scenes {
                    if card(ui, name, width, document.source == Source::BuiltIn(name)).clicked() {
                        out.send(Request::Open(Source::BuiltIn(name)));
                        self.is_open = false;
                    }
                }
            });
            ui.add_space(4.0);
        }
    }
}

fn card(ui: &mut Ui, name: &str, width: f32, is_open: bool) -> egui::Response {
    let (title, description) = &WORDS[name];
    let picture_size = vec2(width, width * 0.625);
    let (rect, response) = ui.allocate_exact_size(picture_size + vec2(0.0, 26.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Scene: {title}")));
    let (colours, look) = (theme::colours(ui), ui.style().interact(&response));
    ui.painter().rect_filled(rect, 8, look.weak_bg_fill);
    if let Some(picture) = picture(ui.ctx(), name) {
        let top = egui::CornerRadius { nw: 8, ne: 8, sw: 0, se: 0 };
        picture.corner_radius(top).paint_at(ui, egui::Rect::from_min_size(rect.min, picture_size));
    }
    let place = rect.left_bottom() + vec2(9.0, -13.0);
    ui.painter().text(place, Align2::LEFT_CENTER, title, FontId::proportional(13.5), colours.strong_text);
    if is_open || response.hovered() || response.has_focus() {
        ui.painter().rect_stroke(rect, 8, (2.0, colours.accent), egui::StrokeKind::Inside);
    }
    response.on_hover_text(description)
}

fn age(seconds: u64) -> String {
    let units = [("day", 86_400), ("hour", 3600), ("minute", 60)];
    match units.into_iter().map(|(unit, length)| (unit, seconds / length)).find(|(_, count)| *count > 0) {
        Some((unit, 1)) => format!("1 {unit} ago"),
        Some((unit, count)) => format!("{count} {unit}s ago"),
        None => "just now".into(),
    }
}
