//! Dialogs for opening, saving, sharing and exporting, and the question before quitting.

use super::form::Form;
use super::share::Share;
use super::{Request, Requests, theme};
use crate::physics::{Playback, SolverMemory};
use crate::platform::{FileChooser, Wanted};
use crate::scene::Source;
use crate::session::{Document, Moment, Saving, Timeline};
use bevy::prelude::World;
use bevy_egui::egui::{self, TextEdit, Ui};
use std::path::{Path, PathBuf};
use std::task::Poll;

/// What a file is being chosen for.
pub enum Purpose {
    Open,
    Save {
        saving: Box<Saving>,
        then_quit: bool,
    },
    /// A table, with the name to suggest. It is what was on screen when the user asked.
    Export {
        name: &'static str,
        table: String,
    },
}

enum Dialog {
    Quit,
    WhatToSave { saving: Saving, then_quit: bool },
    Share(Box<Share>),
    File(FileChooser, Purpose),
}

#[derive(Default)]
pub struct Files {
    dialog: Option<Dialog>,
    /// The scene was playing when the first dialog opened, and goes on when the last closes.
    resumes: bool,
}

impl Files {
    pub fn is_open(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn will_resume(&self) -> bool {
        self.resumes
    }

    pub fn pause(&mut self, playback: &mut Playback) {
        self.resumes |= !std::mem::replace(&mut playback.paused, true);
    }

    pub fn ask_to_quit(&mut self, playback: &mut Playback) {
        self.pause(playback);
        self.dialog = Some(Dialog::Quit);
    }

    pub fn ask_what_to_save(&mut self, saving: Saving, then_quit: bool, playback: &mut Playback) {
        self.pause(playback);
        self.dialog = Some(Dialog::WhatToSave { saving, then_quit });
    }

    pub fn share(&mut self, share: Share, playback: &mut Playback) {
        self.pause(playback);
        self.dialog = Some(Dialog::Share(Box::new(share)));
    }

    pub fn choose(&mut self, purpose: Purpose, document: &Document, last_folder: Option<PathBuf>) {
        let own_file = if let Source::File(path) = &document.source { std::path::absolute(path).ok() } else { None };
        let folder = own_file.as_deref().and_then(Path::parent).map(Path::to_owned).or(last_folder);
        let (title, kind, name) = match &purpose {
            Purpose::Open => ("Open a scene", ("Scene", "toml"), None),
            Purpose::Save { saving, .. } => ("Save the scene", ("Scene", "toml"), Some(file_name(document, saving))),
            Purpose::Export { name, .. } => ("Export a table", ("Table", "csv"), Some(format!("{name}.csv"))),
        };
        self.dialog = Some(Dialog::File(FileChooser::new(Wanted { title, kind, name, folder }), purpose));
    }

    pub fn show(&mut self, ctx: &egui::Context, world: &World, out: &mut Requests) {
        if let Some(path) = ctx.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned())) {
            out.send(Request::Open(Source::File(path)));
        }
        let modal = |name: &str| egui::Modal::new(name.to_owned().into()).frame(theme::dialog(ctx));
        let mut chosen = None;
        let is_open = match &mut self.dialog {
            None => return out.send_if(std::mem::take(&mut self.resumes), Request::SetPaused(false)),
            Some(Dialog::Quit) => !modal("quit").show(ctx, |ui| confirm_quit(ui, out)).should_close(),
            Some(Dialog::WhatToSave { saving, then_quit }) => {
                !modal("save").show(ctx, |ui| what_to_save(ui, saving, *then_quit, world, out)).should_close()
            }
            Some(Dialog::Share(share)) => !modal("share").show(ctx, |ui| share.show(ui, world, out)).should_close(),
            Some(Dialog::File(chooser, _)) => match chooser.show(ctx) {
                Poll::Pending => true,
                Poll::Ready(path) => {
                    chosen = path;
                    false
                }
            },
        };
        if let Some(Dialog::File(_, purpose)) = self.dialog.take_if(|_| !is_open)
            && let Some(path) = chosen
        {
            // A scene that is opened says for itself whether it plays.
            out.send_if(std::mem::take(&mut self.resumes), Request::SetPaused(false));
            out.send(Request::UseFile(purpose, path));
        }
    }
}

/// The open file's name, or one made from a new title, or from the built-in scene's name.
pub fn file_name(document: &Document, saving: &Saving) -> String {
    let words: Vec<_> =
        saving.title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    match document.source {
        Source::File(_) => document.name(),
        Source::BuiltIn(name) if words.is_empty() || saving.title == document.original().title => {
            format!("my-{name}.toml")
        }
        Source::Link(_) if words.is_empty() => "my-scene.toml".into(),
        Source::BuiltIn(_) | Source::Link(_) => {
            format!("{}.toml", words[..words.len().min(8)].join("-").to_lowercase())
        }
    }
}

fn confirm_quit(ui: &mut Ui, out: &mut Requests) {
    ui.set_width(300.0);
    ui.heading("Save your work?");
    ui.label("This scene has changes that are in no file.");
    ui.add_space(6.0);
    ui.horizontal_wrapped(|ui| {
        let answers = [
            (theme::main_button(ui, "Save and quit"), Some(Request::AskToSave { then_quit: true })),
            (ui.button("Quit without saving"), Some(Request::QuitWithoutSaving)),
            (ui.button("Cancel"), None),
        ];
        for (_, request) in answers.into_iter().filter(|(button, _)| button.clicked()) {
            request.into_iter().for_each(|request| out.send(request));
            ui.close();
        }
    });
}

pub fn dialog_width(ui: &Ui) -> f32 {
    (ui.ctx().content_rect().width() - 60.0).min(420.0)
}

/// The fields for a scene's words and its start. It says whether one that takes several lines is being typed in.
pub fn describe(ui: &mut Ui, saving: &mut Saving, world: &World) -> bool {
    let label = ui.weak("Title");
    ui.add(TextEdit::singleline(&mut saving.title).desired_width(f32::INFINITY)).labelled_by(label.id);
    let mut is_typing_lines = false;
    for (name, text) in [("Description", &mut saving.description), ("What to try", &mut saving.hint)] {
        let label = ui.weak(name);
        let edit = TextEdit::multiline(text).desired_rows(2).desired_width(f32::INFINITY);
        is_typing_lines |= ui.add(edit).labelled_by(label.id).has_focus();
    }
    ui.add_space(4.0);
    moment(ui, saving, world);
    is_typing_lines
}

fn what_to_save(ui: &mut Ui, saving: &mut Saving, then_quit: bool, world: &World, out: &mut Requests) {
    ui.set_width(dialog_width(ui));
    ui.heading("Save the scene");
    let scrolling = egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 130.0);
    let is_typing_lines = scrolling.show(ui, |ui| describe(ui, saving, world));
    ui.add_space(6.0);

    let document = world.resource::<Document>();
    let own_file = if let Source::File(path) = &document.source { document.is_own_file.then_some(path) } else { None };
    let has_entered =
        !is_typing_lines.inner && ui.input_mut(|input| input.consume_key(Default::default(), egui::Key::Enter));
    let purpose = || Purpose::Save { saving: Box::new(saving.clone()), then_quit };
    ui.horizontal_wrapped(|ui| {
        let mut request = None;
        if let Some(path) = own_file {
            let is_chosen = theme::main_button(ui, &format!("Save {}", document.name())).clicked() || has_entered;
            request = is_chosen.then(|| Request::UseFile(purpose(), path.clone()));
        }
        let save_as = if own_file.is_some() { ui.button("Save as…") } else { theme::main_button(ui, "Save as…") };
        if save_as.clicked() || has_entered && own_file.is_none() {
            request = Some(Request::ChooseFile(purpose()));
        }
        if ui.button("Cancel").clicked() || request.is_some() {
            request.into_iter().for_each(|request| out.send(request));
            ui.close();
        }
    });
}

fn moment(ui: &mut Ui, saving: &mut Saving, world: &World) {
    let mut form = Form::default();
    let time = world.resource::<SolverMemory>().time();
    if time > 0.0 {
        let moments = [
            (Moment::Start, "The start", "what Restart gives"),
            (Moment::Present, "This moment", "every ball where it is now"),
        ];
        form.choice(ui, "Begin from", &mut saving.moment, &moments);
        ui.weak(match (saving.moment, world.resource::<Timeline>().has_loose_balls) {
            (Moment::Start, false) => "The scene begins as it does after Restart.".into(),
            (Moment::Start, true) => "Balls that you added or erased during play are only in This moment.".into(),
            (Moment::Present, _) => format!("The balls as they are at {time:.2} s become the start."),
        });
    }
    form.switch(ui, "Open paused", "The scene waits for Play when it is opened", &mut saving.window.paused);
    ui.weak("The view and the open instrument are kept too.");
}
