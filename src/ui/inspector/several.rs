//! Rows that stand for several things at once. A value that they do not share is blank.

use crate::ui::form::{Form, Words};
use bevy_egui::egui::Ui;

/// Of a larger selection only so many are compared, though a change goes to all.
pub const MOST_COMPARED: usize = 200;

type Change<T> = Box<dyn Fn(&mut T)>;

pub struct Several<T> {
    shown: Vec<T>,
    changes: Vec<Change<T>>,
}

impl<T: Clone> Several<T> {
    pub fn new(shown: Vec<T>) -> Self {
        Self { shown, changes: Vec::new() }
    }

    pub fn compare(&mut self, thing: &T) {
        if self.shown.len() < MOST_COMPARED {
            self.shown.push(thing.clone());
        }
    }

    pub fn shown(&self) -> &[T] {
        &self.shown
    }

    /// The value that they all have, if they do.
    pub fn common<V: PartialEq>(&self, get: impl Fn(&T) -> V) -> Option<V> {
        let first = get(self.shown.first()?);
        self.shown.iter().all(|thing| get(thing) == first).then_some(first)
    }

    pub fn change(&mut self, form: &mut Form, change: impl Fn(&mut T) + 'static) {
        form.changed = true;
        self.changes.push(Box::new(change));
    }

    pub fn number(&mut self, form: &mut Form, ui: &mut Ui, words: Words, get: impl Fn(&T) -> f64, set: fn(&mut T, f64))
    where
        T: 'static,
    {
        if let Some(typed) = form.derived(ui, words, self.common(get).unwrap_or(f64::NAN)) {
            self.change(form, move |thing| set(thing, typed));
        }
    }

    pub fn is_changed(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Makes the changes that the user has asked for.
    pub fn apply(&self, thing: &mut T) {
        self.changes.iter().for_each(|change| change(thing));
    }
}
