//! The dialog in which a file is chosen.

use crate::platform::Wanted;
use bevy_egui::egui;
use egui_file_dialog::{DialogState, FileDialog};
use std::path::PathBuf;
use std::task::Poll;

pub struct FileChooser(Box<FileDialog>);

impl FileChooser {
    pub fn new(Wanted { title, kind: (kind, extension), name, folder }: Wanted) -> Self {
        let folder = folder.filter(|folder| folder.is_dir()).or_else(|| std::env::current_dir().ok());
        let mut dialog = FileDialog::new()
            .title(title)
            .initial_directory(folder.unwrap_or_default())
            .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0])
            .load_via_thread(false);
        if let Some(name) = name {
            dialog = dialog.default_file_name(&name).add_save_extension(kind, extension).default_save_extension(kind);
            dialog.save_file();
        } else {
            dialog = dialog.add_file_filter_extensions(kind, vec![extension]).default_file_filter(kind);
            dialog.pick_file();
        }
        Self(Box::new(dialog))
    }

    /// Draws it. Once it has closed, this gives the file, if one was chosen.
    pub fn show(&mut self, ctx: &egui::Context) -> Poll<Option<PathBuf>> {
        let config = self.0.config_mut();
        config.max_size = Some(ctx.content_rect().size() - egui::vec2(20.0, 50.0));
        config.min_size.x = 280.0;
        config.show_left_panel = ctx.content_rect().width() > 600.0;
        if *self.0.update(ctx).state() == DialogState::Open { Poll::Pending } else { Poll::Ready(self.0.take_picked()) }
    }
}
