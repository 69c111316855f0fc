//! Dialogs for opening, saving and exporting, and the question before quitting.

use super::Interface;
use crate::output::Output;
use crate::physics::Playback;
use crate::scene::Source;
use crate::session::{self, Session};
use bevy::prelude::World;
use bevy_egui::egui;
use egui_file_dialog::{DialogState, FileDialog};
use std::path::{Path, PathBuf};

/// What a file is being chosen for.
pub enum Purpose {
    Open,
    Save,
    SaveAndQuit,
    /// A table, with the name to suggest. It is what was on screen when the user asked.
    Export(&'static str, String),
}

#[derive(Default)]
pub struct Files {
    dialog: Option<(FileDialog, Purpose)>,
    /// Where the user last chose a file.
    folder: Option<PathBuf>,
    asks_to_quit: bool,
    /// The scene was playing when the dialog opened, and goes on when it closes.
    resumes: bool,
}

impl Files {
    pub fn is_open(&self) -> bool {
        self.dialog.is_some() || self.asks_to_quit
    }

    pub fn ask(&mut self, purpose: Purpose, world: &mut World) {
        self.resumes |= !std::mem::replace(&mut world.resource_mut::<Playback>().paused, true);
        let session = world.resource::<Session>();
        let (own_folder, own_name) = match &session.source {
            Source::File(path) => {
                (std::path::absolute(path).ok().and_then(|path| path.parent().map(Path::to_owned)), session.title())
            }
            Source::BuiltIn(name) => (None, format!("my-{name}.toml")),
        };
        let folder = self.folder.clone().or(own_folder).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let dialog = FileDialog::new()
            .initial_directory(folder)
            .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0])
            .load_via_thread(false);
        let saving = |dialog: FileDialog, title, name: &str, (kind, extension)| {
            let mut dialog = dialog
                .title(title)
                .default_file_name(name)
                .add_save_extension(kind, extension)
                .default_save_extension(kind);
            dialog.save_file();
            dialog
        };
        let dialog = match &purpose {
            Purpose::Save | Purpose::SaveAndQuit => saving(dialog, "Save the scene", &own_name, ("Scene", "toml")),
            Purpose::Export(name, _) => saving(dialog, "Export a table", &format!("{name}.csv"), ("Table", "csv")),
            Purpose::Open => {
                let mut dialog = dialog
                    .title("Open a scene")
                    .add_file_filter_extensions("Scenes", vec!["toml"])
                    .default_file_filter("Scenes");
                dialog.pick_file();
                dialog
            }
        };
        self.dialog = Some((dialog, purpose));
    }
}

impl Interface {
    pub(super) fn ask_to_quit(&mut self, world: &World) {
        self.files.asks_to_quit = world.resource::<Session>().unsaved;
        self.wants_to_quit = !self.files.asks_to_quit;
    }
}

pub fn show(interface: &mut Interface, ctx: &egui::Context, world: &mut World) {
    if let Some(path) = ctx.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned())) {
        interface.open(world, Source::File(path));
    }
    if interface.files.asks_to_quit {
        return confirm_quit(interface, ctx, world);
    }
    let Some((mut dialog, purpose)) = interface.files.dialog.take() else { return };
    dialog.update(ctx);
    if *dialog.state() == DialogState::Open {
        return interface.files.dialog = Some((dialog, purpose));
    }
    world.resource_mut::<Playback>().paused &= !std::mem::take(&mut interface.files.resumes);
    let Some(path) = dialog.take_picked() else { return };
    interface.files.folder = path.parent().map(Path::to_owned);
    let written = match &purpose {
        Purpose::Open => return interface.open(world, Source::File(path)),
        Purpose::Save | Purpose::SaveAndQuit => session::save(world, &path),
        Purpose::Export(_, table) => {
            Output::write_file(&path, |out| out.write_all(table.as_bytes())).map_err(|error| error.to_string())
        }
    };
    interface.wants_to_quit = written.is_ok() && matches!(purpose, Purpose::SaveAndQuit);
    interface.report(written.map(|()| format!("Saved {}", path.display())));
}

fn confirm_quit(interface: &mut Interface, ctx: &egui::Context, world: &mut World) {
    let modal = egui::Modal::new("quit".into()).show(ctx, |ui| {
        ui.heading("Save what you have drawn?");
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            if ui.button("Save and quit").clicked() {
                interface.files.ask(Purpose::SaveAndQuit, world);
                ui.close();
            }
            interface.wants_to_quit = ui.button("Quit without saving").clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    });
    interface.files.asks_to_quit = !modal.should_close();
}
