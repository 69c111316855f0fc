//! What the panels, the tools and the keys can ask for, and the one place that does it.

use super::Interface;
use super::files::Purpose;
use super::layout::Tab;
use super::recording::Shot;
use super::settings::Settings;
use super::share::Share;
use super::tools::{self, Tool};
use crate::measure::traces::Traces;
use crate::physics::{Playback, SolverMemory};
use crate::platform::Output;
use crate::scene::{self, BallId, Instrument, PLAY_SPEED, Scatter, Source};
use crate::session::{self, Changes, Document, Edit, Recovery, Saving, Selection};
use crate::view::{Look, RoomCamera};
use bevy::prelude::{World, default};
use std::path::PathBuf;

pub enum Request {
    Edit(Edit),
    /// Makes the changes, and shows what they add in the inspector.
    Build(Changes),
    Rescatter {
        scatter: Vec<Scatter>,
        seed: u64,
    },
    Select(Selection),
    /// The same, and shows its values.
    SelectAndInspect(Selection),
    Duplicate,
    Delete,
    Undo,
    Redo,

    Restart,
    Reset,
    SetPaused(bool),
    StepOn,
    StepBack,
    Seek(u64),
    SetPlaySpeed(f64),

    SetLook(Look),
    Trace {
        balls: Vec<BallId>,
        is_traced: bool,
    },
    WipeTraces,
    Fit,
    Choose(Tool),
    /// Ends what is being drawn with several clicks.
    Finish,
    /// Backs out of one thing: a drawing, else the selection.
    Cancel,
    ToggleInstruments,
    ToggleScenePanel,
    ToggleAllPanels,
    ToggleKeys,
    ToggleMute,
    TogglePerformance,
    /// Multiplies the size of the text, or without a factor puts it back.
    ScaleText(Option<f32>),
    SetSettings(Settings),
    Shoot(Shot),

    ShowGallery,
    Open(Source),
    Recover(PathBuf),
    DiscardCopy(PathBuf),
    Share,
    SetSite(String),
    AskToSave {
        then_quit: bool,
    },
    ChooseFile(Purpose),
    /// A file has been chosen.
    UseFile(Purpose, PathBuf),
    /// Asks first if there is unsaved work.
    Quit,
    QuitWithoutSaving,

    Complain(String),
}

impl Request {
    /// Whether an embedded scene takes it: it may be played with and measured, but not built in or left.
    pub fn is_play(&self) -> bool {
        use Request::*;
        matches!(
            self,
            Edit(_)
                | Build(_)
                | SelectAndInspect(_)
                | Restart
                | SetPaused(_)
                | StepOn
                | StepBack
                | Seek(_)
                | SetPlaySpeed(_)
                | Fit
                | ToggleMute
                | ToggleInstruments
                | Shoot(_)
                | ChooseFile(Purpose::Export { .. })
                | UseFile(..)
                | Reset
                | Complain(_)
        )
    }
}

/// The requests of one part of a frame, in order.
#[derive(Default)]
pub struct Requests(Vec<Request>);

impl Requests {
    pub fn send(&mut self, request: Request) {
        self.0.push(request);
    }

    pub fn send_if(&mut self, is_wanted: bool, request: Request) {
        self.0.extend(is_wanted.then_some(request));
    }

    pub fn change(&mut self, changes: Changes) {
        self.send(Request::Edit(Edit::Things(changes)));
    }

    pub fn into_iter(self) -> impl Iterator<Item = Request> {
        self.0.into_iter()
    }
}

impl Interface {
    pub(super) fn carry_out(&mut self, request: Request, world: &mut World) {
        self.seeking = None;
        match request {
            Request::Edit(edit) => self.notice.check(session::edit(world, edit)),
            Request::Build(changes) => self.build(changes, world),
            Request::Rescatter { scatter, seed } => self.notice.check(session::rescatter(world, scatter, seed)),
            Request::Select(selection) => selection.choose(world),
            Request::SelectAndInspect(selection) => self.inspect(selection, world),
            Request::Duplicate => self.build(tools::duplicate(world), world),
            Request::Delete => {
                self.tools.let_go();
                let changes = Changes::deleting(world.resource());
                self.notice
                    .check(session::edit(world, Edit::Things(changes)).map(|()| Selection::default().choose(world)));
            }
            Request::Undo => self.tell_of_undo("Undid", session::undo(world)),
            Request::Redo => self.tell_of_undo("Redid", session::redo(world)),

            Request::Restart => {
                self.tools.let_go();
                session::restart(world);
            }
            Request::Reset => session::reset(world),
            Request::SetPaused(paused) => world.resource_mut::<Playback>().paused = paused,
            Request::StepOn => world.resource_mut::<Playback>().step_once(),
            Request::StepBack => self.seek(world.resource::<SolverMemory>().steps().saturating_sub(1), world),
            Request::Seek(step) => self.seek(step, world),
            Request::SetPlaySpeed(speed) => {
                let verdict = PLAY_SPEED.check("play speed", speed);
                self.notice.check(verdict.map(|()| world.resource_mut::<Playback>().speed = speed));
            }

            Request::SetLook(look) => self.notice.check(look.check().map(|()| world.insert_resource(look))),
            Request::Trace { balls, is_traced } => {
                self.notice.check(world.resource_mut::<Traces>().choose(&balls, is_traced))
            }
            Request::WipeTraces => world.resource_mut::<Traces>().wipe(),
            Request::Fit => self.framing = RoomCamera { area: self.framing.area, ..default() },
            Request::Choose(tool) => self.tools.choose(tool),
            Request::Finish => self.handle(world, |own, world, out| own.tools.finish(world, out)),
            Request::Cancel if self.tools.let_go() => {}
            Request::Cancel => Selection::default().choose(world),
            Request::ToggleInstruments => {
                let first = world.resource::<Document>().original().window.instrument.unwrap_or(Instrument::Energy);
                self.panels.toggle_instruments(&mut self.instrument, first);
            }
            Request::ToggleScenePanel => self.panels.is_folded ^= true,
            Request::ToggleAllPanels => {
                self.panels.are_hidden ^= true;
                self.notice = default();
                if self.panels.are_hidden {
                    self.notice.tell("H brings the panels back.");
                }
            }
            Request::ToggleKeys => self.keys.is_list_open ^= true,
            Request::ToggleMute => self.settings.muted ^= true,
            Request::TogglePerformance => self.performance.is_open ^= true,
            Request::ScaleText(factor) => self.settings.scale_text(factor),
            Request::SetSettings(settings) => self.settings = settings,
            Request::Shoot(shot) => self.shot = Some(shot),

            Request::ShowGallery => self.gallery.open(world),
            Request::Open(source) => self.leave_for(world, |world| session::open(world, source, Vec::new())),
            Request::Recover(path) => self.leave_for(world, |world| session::recover(world, &path)),
            Request::DiscardCopy(path) => world.resource::<Recovery>().discard(path),
            Request::Share => {
                self.files.share(Share::new(self.saving(world), &self.settings.site), &mut world.resource_mut());
            }
            Request::SetSite(site) => self.settings.site = site,
            Request::AskToSave { then_quit } => {
                self.files.ask_what_to_save(self.saving(world), then_quit, &mut world.resource_mut());
            }
            Request::ChooseFile(purpose) => {
                self.files.pause(&mut world.resource_mut());
                self.files.choose(purpose, world.resource(), self.settings.folder.clone());
            }
            Request::UseFile(purpose, path) => self.use_file(purpose, path, world),
            Request::Quit if Document::has_unsaved_work(world) => self.files.ask_to_quit(&mut world.resource_mut()),
            Request::Quit => self.wants_to_quit = true,
            Request::QuitWithoutSaving => {
                world.get_resource::<Recovery>().inspect(|recovery| recovery.discard_open(world.resource()));
                self.wants_to_quit = true;
            }

            Request::Complain(problem) => self.notice.check(Err(problem)),
        }
    }

    /// A large scene takes several frames to get there, and the window stays alive meanwhile.
    pub(super) fn seek(&mut self, step: u64, world: &mut World) {
        self.seeking = (!session::seek_a_little(world, step)).then_some(step);
    }

    fn inspect(&mut self, selection: Selection, world: &mut World) {
        if !selection.is_empty() {
            self.panels.tab = Tab::Selection;
        }
        selection.choose(world);
    }

    fn build(&mut self, changes: Changes, world: &mut World) {
        let built = changes.selection();
        let outcome = session::edit(world, Edit::Things(changes));
        if outcome.is_ok() && !built.is_empty() {
            self.inspect(built, world);
        }
        self.notice.check(outcome);
    }

    fn tell_of_undo(&mut self, verb: &str, undone: Option<&str>) {
        self.tools.let_go();
        if let Some(undone) = undone {
            self.notice.tell_briefly(format!("{verb} {undone}."));
        }
    }

    fn leave_for(&mut self, world: &mut World, open: impl FnOnce(&mut World) -> Result<(), String>) {
        let had_work = Document::has_unsaved_work(world);
        let outcome = open(world);
        self.notice = default();
        match outcome {
            Ok(()) if had_work && !self.panels.is_embedded => {
                self.notice.offer("You left unsaved work behind.", "Go back", Request::Undo)
            }
            outcome => self.notice.check(outcome),
        }
    }

    /// The start, as the window shows it now.
    fn saving(&self, world: &World) -> Saving {
        let playback = world.resource::<Playback>();
        let window = scene::Window {
            paused: playback.paused && !self.files.will_resume(),
            play_speed: playback.speed,
            zoom: self.framing.zoom,
            pan: self.framing.pan,
            instrument: self.instrument,
        };
        let saving = Saving { window, ..Saving::as_opened(world) };
        // The words of a bare room do not describe what has been built in it.
        let document = world.resource::<Document>();
        match matches!(document.source, Source::BuiltIn(_)) && document.original().is_bare() {
            true => Saving { title: default(), description: default(), hint: default(), ..saving },
            false => saving,
        }
    }

    fn use_file(&mut self, purpose: Purpose, path: PathBuf, world: &mut World) {
        self.settings.folder = path.parent().map(Into::into);
        let written = match purpose {
            Purpose::Open => return self.carry_out(Request::Open(Source::File(path)), world),
            Purpose::Save { saving, then_quit } => {
                session::save(world, &path, *saving).inspect(|()| self.wants_to_quit = then_quit)
            }
            Purpose::Export { table, .. } => {
                Output::write_file(&path, |out| out.write_all(table.as_bytes())).map_err(|error| error.to_string())
            }
        };
        self.notice.report(written.map(|()| format!("Saved {}", path.display())));
    }
}
