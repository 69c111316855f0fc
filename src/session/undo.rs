//! Undo and redo. Undoing an edit reverses that edit alone, and time goes on; undoing a restart or
//! a change of scene brings the whole earlier state back.

use super::snapshot::Snapshot;
use super::{Action, Session, Watch, forget_the_past, timeline};
use crate::view::Look;
use bevy::prelude::*;
use std::collections::VecDeque;

const MOST_ENTRIES: usize = 200;
/// The most bytes that are kept, though the latest entry always is.
const BUDGET: usize = 128 << 20;

enum Entry {
    /// What reverses one gesture, to be applied from the back.
    Edits(Vec<Action>),
    Whole(Box<(Snapshot, Session, Look)>),
}

#[derive(Resource, Default)]
pub struct Undo {
    past: VecDeque<Entry>,
    future: Vec<Entry>,
    /// The last entry's gesture is still going on.
    open: bool,
}

impl Entry {
    fn whole(world: &mut World) -> Self {
        Self::Whole(Box::new((Snapshot::take(world), world.resource::<Session>().clone(), *world.resource())))
    }

    fn size(&self) -> usize {
        match self {
            Self::Edits(actions) => actions.iter().map(Action::size).sum(),
            Self::Whole(whole) => whole.0.size(),
        }
    }

    /// Applies it, and returns what reverses that.
    fn apply(self, world: &mut World) -> Self {
        match self {
            Self::Edits(actions) => {
                world.resource_mut::<Session>().unsaved |=
                    actions.iter().any(|action| action.is_work(world.resource()));
                Self::Edits(actions.into_iter().rev().filter_map(|action| timeline::perform(world, action)).collect())
            }
            Self::Whole(whole) => {
                let (reverse, (snapshot, session, look)) = (Self::whole(world), *whole);
                snapshot.restore(world);
                world.resource::<Watch>().follow(&session.source, Watch::stamp(&session.source));
                world.insert_resource(session);
                world.insert_resource(look);
                forget_the_past(world, snapshot.tally);
                reverse
            }
        }
    }
}

impl Undo {
    /// Makes the next edit an entry of its own.
    pub fn end_gesture(&mut self) {
        self.open = false;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub(super) fn push(&mut self, inverse: Action) {
        let Some(Entry::Edits(actions)) = self.past.back_mut().filter(|_| self.open) else {
            return self.start(Entry::Edits(vec![inverse]));
        };
        // Of a drag, only the value before it matters.
        match (actions.last(), &inverse) {
            (Some(Action::SetScene(_)), Action::SetScene(_)) => {}
            (Some(Action::SetBall(earlier, _)), Action::SetBall(id, _)) if earlier == id => {}
            _ => actions.push(inverse),
        }
    }

    fn start(&mut self, entry: Entry) {
        self.past.push_back(entry);
        self.future.clear();
        self.open = true;
        while self.past.len() > MOST_ENTRIES
            || self.past.len() > 1 && self.past.iter().map(Entry::size).sum::<usize>() > BUDGET
        {
            self.past.pop_front();
        }
    }
}

/// Keeps the whole state before it is replaced, if the user has changed anything in it.
pub(super) fn keep_whole(world: &mut World) {
    let undo = world.resource::<Undo>();
    let edited = matches!(undo.past.back(), Some(Entry::Edits(_)));
    if edited || world.resource::<Session>().unsaved && !undo.open {
        let entry = Entry::whole(world);
        world.resource_mut::<Undo>().start(entry);
    }
}

pub fn undo(world: &mut World) {
    if let Some(entry) = world.resource_mut::<Undo>().past.pop_back() {
        let reverse = entry.apply(world);
        let mut undo = world.resource_mut::<Undo>();
        undo.future.push(reverse);
        undo.end_gesture();
    }
}

pub fn redo(world: &mut World) {
    if let Some(entry) = world.resource_mut::<Undo>().future.pop() {
        let reverse = entry.apply(world);
        world.resource_mut::<Undo>().past.push_back(reverse);
    }
}
