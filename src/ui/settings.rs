//! The user's own settings, which hold for every scene and are remembered between sittings.

use super::files::Purpose;
use super::form::{Form, row};
use super::recording::Shot;
use super::{Request, Requests, icons, keys};
use crate::platform::{self, Output};
use crate::sound::Loudspeaker;
use crate::view::Decor;
use bevy::prelude::{DetectChangesMut, World};
use bevy_egui::egui::{self, Key, Ui, vec2};
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};

/// What one press of plus or minus does to the size of the text.
pub const TEXT_STEP: f32 = 1.1;
const TEXT_SIZES: [f32; 2] = [0.7, 3.0];
const PROJECTOR_SCALE: f32 = 1.3;
/// On a screen of more points than this everything grows with it, and it never grows past leaving the least.
const AMPLE_SIZE: egui::Vec2 = vec2(1920.0, 1080.0);
const LEAST_SIZE: egui::Vec2 = vec2(360.0, 400.0);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub light: bool,
    /// 1 is the usual size.
    pub text_size: f32,
    pub projector: bool,
    pub glows: bool,
    pub muted: bool,
    /// Where the user last chose a file.
    pub folder: Option<PathBuf>,
    /// When the latest recovery copy that has been offered was written, in ms since 1970.
    pub last_offer: u64,
    /// The address that a desktop's links begin with.
    pub site: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            light: false,
            text_size: 1.0,
            projector: false,
            glows: true,
            muted: false,
            folder: None,
            last_offer: 0,
            site: String::new(),
        }
    }
}

impl Settings {
    pub fn read(path: &Path) -> Result<Self, String> {
        let settings = match platform::read_text(path) {
            Ok(text) => toml::from_str(&text).map_err(|error| error.message().to_owned()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.to_string()),
        };
        settings.map_err(|problem| format!("The settings in {} could not be read: {problem}", path.display()))
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        // TOML cannot hold a folder whose name is not text.
        let folder = self.folder.clone().filter(|folder| folder.to_str().is_some());
        let text = toml::to_string(&Self { folder, ..self.clone() }).map_err(io::Error::other)?;
        path.parent().map_or(Ok(()), platform::make_folder)?;
        Output::write_file(path, |out| out.write_all(text.as_bytes()))
    }

    pub fn scale_text(&mut self, factor: Option<f32>) {
        let size = factor.map_or(1.0, |factor| self.text_size * factor);
        self.text_size = (size.clamp(TEXT_SIZES[0], TEXT_SIZES[1]) * 20.0).round() / 20.0;
    }

    pub fn apply(&self, ctx: &egui::Context, world: &mut World) {
        ctx.set_theme(if self.light { egui::Theme::Light } else { egui::Theme::Dark });
        let screen = ctx.viewport_rect().size() * ctx.zoom_factor();
        let own = self.text_size.max(TEXT_SIZES[0]) * if self.projector { PROJECTOR_SCALE } else { 1.0 };
        let wanted = own * (screen / AMPLE_SIZE).min_elem().max(1.0);
        let zoom = wanted.min((screen / LEAST_SIZE).min_elem().max(1.0));
        if (zoom - ctx.zoom_factor()).abs() > 0.01 {
            ctx.set_zoom_factor(zoom);
        }
        if let Some(mut loudspeaker) = world.get_resource_mut::<Loudspeaker>() {
            loudspeaker.is_muted = self.muted;
        }
        if let Some(mut decor) = world.get_resource_mut::<Decor>() {
            decor.set_if_neq(Decor { is_light: self.light, glows: self.glows, line_scale: ctx.pixels_per_point() });
        }
    }

    /// The contents of the menu. A narrow window has no room for some buttons, which come here instead.
    pub fn menu(&self, ui: &mut Ui, is_narrow: bool, out: &mut Requests) {
        ui.set_width(250.0);
        let item = |ui: &mut Ui, out: &mut Requests, name: &str, keys: &str, request| {
            if ui.add(egui::Button::new(name).shortcut_text(keys)).clicked() {
                out.send(request);
                ui.close();
            }
        };
        if is_narrow {
            item(ui, out, "Open", &keys::with_command(ui, Key::O), Request::ChooseFile(Purpose::Open));
            item(ui, out, "Save", &keys::with_command(ui, Key::S), Request::AskToSave { then_quit: false });
            item(ui, out, "Share", "", Request::Share);
            item(ui, out, "Redo", &keys::with_command(ui, Key::Y), Request::Redo);
            item(ui, out, "Start or stop a clip", "V", Request::Shoot(Shot::ToggleClip));
            item(ui, out, "Take a picture", "P", Request::Shoot(Shot::Picture));
            ui.separator();
        }
        let (mut form, mut settings) = (Form::default(), self.clone());
        let themes = [(false, "Dark", "for a screen"), (true, "Light", "for a bright room, or for print")];
        form.choice(ui, "Theme", &mut settings.light, &themes);
        row(ui, "Text size", "Of the panels and the labels", |ui| {
            for (sign, name, key, factor) in
                [("−", "Smaller text", Key::Minus, 1.0 / TEXT_STEP), ("+", "Larger text", Key::Plus, TEXT_STEP)]
            {
                let tip = keys::with_command(ui, key);
                out.send_if(icons::button(ui, sign, name, &tip).clicked(), Request::ScaleText(Some(factor)));
            }
            ui.label(format!("{:.0}%", 100.0 * self.text_size));
        });
        form.switch(ui, "Projector mode", "Larger text, and large readings over the room", &mut settings.projector);
        form.switch(ui, "Glow and sparks", "Halos around a few balls, and flashes where they hit", &mut settings.glows);
        out.send_if(form.changed, Request::SetSettings(settings));
        ui.separator();
        item(ui, out, "Keys and mouse", if platform::page().is_none() { "F1" } else { "" }, Request::ToggleKeys);
        item(ui, out, "Performance", "", Request::TogglePerformance);
    }
}
