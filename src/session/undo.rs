//! Undo and redo. Each keeps the whole state from before a gesture, so undoing also goes back to its moment.

use super::snapshot::Snapshot;
use super::{Document, Selection, SetUp, Timeline, Watch, run};
use crate::measure::traces::Traces;
use crate::measure::{Followed, History};
use crate::physics::Playback;
use crate::scene::BallId;
use crate::view::Look;
use bevy::prelude::*;
use std::collections::VecDeque;

const MOST_STATES: usize = 500;
/// The most bytes that are kept, though the latest state always is.
pub(super) const BUDGET: usize = crate::platform::CAPACITY.history;
/// The most bytes of its own timeline that a state keeps.
const TIMELINE_BUDGET: usize = BUDGET / 8;

struct State {
    /// What undoing it takes back, such as "the restart".
    name: &'static str,
    snapshot: Snapshot,
    set_up: SetUp,
    document: Document,
    selection: Selection,
    followed: Option<BallId>,
    traces: Traces,
    was_paused: bool,
    has_loose_balls: bool,
    /// Kept only by what replaces the view; otherwise the view is no part of undo.
    view: Option<(Look, f64)>,
    /// What led up to it, for rewinding and for the plots. This goes first when memory is short.
    past: Option<(Timeline, History)>,
}

#[derive(Resource, Default)]
pub struct Undo {
    past: VecDeque<State>,
    future: VecDeque<State>,
    /// The latest state's gesture is still going on.
    is_in_gesture: bool,
    last_revision: u64,
}

impl State {
    fn take(world: &mut World, name: &'static str, with_view: bool) -> Self {
        let snapshot = Snapshot::take(world);
        let timeline = world.resource::<Timeline>();
        let recent = timeline.recent(TIMELINE_BUDGET, snapshot.step());
        let playback = world.resource::<Playback>();
        Self {
            name,
            snapshot,
            set_up: world.resource::<SetUp>().clone(),
            document: world.resource::<Document>().clone(),
            selection: world.resource::<Selection>().clone(),
            followed: world.resource::<Followed>().id(),
            traces: world.resource::<Traces>().clone(),
            was_paused: playback.paused,
            has_loose_balls: timeline.has_loose_balls,
            view: with_view.then(|| (*world.resource(), playback.speed)),
            past: recent.map(|timeline| (timeline, world.resource::<History>().clone())),
        }
    }

    fn size(&self) -> usize {
        let past = self.past.as_ref().map_or(0, |(timeline, history)| timeline.size() + history.size());
        self.snapshot.size() + self.set_up.size() + self.traces.size() + past
    }

    /// Puts it back, and returns the state that it replaced.
    fn restore(self, world: &mut World) -> Self {
        let replaced = Self::take(world, self.name, self.view.is_some());
        // Saving is not undone.
        if self.document.opening != replaced.document.opening {
            world.resource::<Watch>().follow(&self.document.source, Watch::stamp(&self.document.source));
            world.insert_resource(self.document);
        }
        self.snapshot.restore(world);
        world.insert_resource(self.set_up);
        world.insert_resource(self.selection);
        world.insert_resource(self.traces);
        Followed::choose(world, self.followed);
        match self.past {
            Some((timeline, history)) => {
                world.insert_resource(timeline);
                world.insert_resource(history);
                History::rewind(world, self.snapshot.tally);
            }
            None => run::forget_the_past(world, self.snapshot.tally),
        }
        world.resource_mut::<Timeline>().has_loose_balls = self.has_loose_balls;
        let mut playback = world.resource_mut::<Playback>();
        playback.paused |= self.was_paused;
        playback.set_progress(1.0);
        if let Some((look, speed)) = self.view {
            playback.speed = speed;
            world.insert_resource(look);
        }
        replaced
    }
}

impl Undo {
    /// What undoing would take back.
    pub fn next_undo(&self) -> Option<&'static str> {
        self.past.back().map(|state| state.name)
    }

    pub fn next_redo(&self) -> Option<&'static str> {
        self.future.back().map(|state| state.name)
    }

    /// Says whether there was one.
    pub(super) fn end_gesture(&mut self) -> bool {
        std::mem::take(&mut self.is_in_gesture)
    }

    /// A number that is never given out again, whatever is undone.
    pub(super) fn next_revision(&mut self) -> u64 {
        self.last_revision += 1;
        self.last_revision
    }

    /// Roughly the bytes that are kept.
    pub fn size(&self) -> usize {
        self.past.iter().chain(&self.future).map(State::size).sum()
    }

    fn push(&mut self, state: State) {
        self.past.push_back(state);
        self.future.clear();
        self.is_in_gesture = true;
        self.trim();
    }

    fn trim(&mut self) {
        let mut size = self.size();
        let (earlier, later) = (self.past.len().saturating_sub(1), self.future.len().saturating_sub(1));
        for state in self.past.iter_mut().take(earlier).chain(self.future.iter_mut().take(later)) {
            if size > BUDGET {
                size -= state.size();
                state.past = None;
                size += state.size();
            }
        }
        while self.past.len() > MOST_STATES || self.past.len() > 1 && size > BUDGET {
            size -= self.past.pop_front().map_or(0, |oldest| oldest.size());
        }
    }
}

/// Keeps the state before it is changed, unless this gesture has done so already.
pub(super) fn keep(world: &mut World, name: &'static str) {
    if !world.resource::<Undo>().is_in_gesture {
        let state = State::take(world, name, false);
        world.resource_mut::<Undo>().push(state);
    }
}

/// Keeps the state and the view before both are replaced.
pub(super) fn keep_with_view(world: &mut World, name: &'static str) {
    let state = State::take(world, name, true);
    world.resource_mut::<Undo>().push(state);
}

/// Returns the name of what was undone, if there was anything.
pub fn undo(world: &mut World) -> Option<&'static str> {
    super::end_gesture(world);
    let replaced = world.resource_mut::<Undo>().past.pop_back()?.restore(world);
    let mut undo = world.resource_mut::<Undo>();
    undo.future.push_back(replaced);
    undo.trim();
    undo.next_redo()
}

pub fn redo(world: &mut World) -> Option<&'static str> {
    super::end_gesture(world);
    let replaced = world.resource_mut::<Undo>().future.pop_back()?.restore(world);
    let mut undo = world.resource_mut::<Undo>();
    undo.past.push_back(replaced);
    undo.trim();
    undo.next_undo()
}
