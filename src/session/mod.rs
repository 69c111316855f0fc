//! A sitting at the window: the open scene, the user's edits, undo and rewind. It needs no window.
//!
//! Three things are kept apart. The [`SetUp`] is what the user has built, and only an [`Edit`] changes it.
//! A run starts from the set-up, and its [`Timeline`] can go to any moment of it. [`Undo`] holds whole
//! states, so it gives back exactly what there was.

mod crowd;
mod document;
mod edit;
mod hold;
#[cfg(test)]
mod random_tests;
mod recovery;
mod run;
mod selection;
mod set_up;
mod snapshot;
#[cfg(test)]
pub mod tests;
mod timeline;
mod undo;
mod watch;

pub use document::{Document, Moment, Saving, open, paint, recover, reload_if_changed, reset, save};
pub use edit::{Changes, Edit, FreshIds, edit, end_gesture};
pub use hold::Hold;
pub use recovery::{Recovery, RecoveryCopy};
pub use run::{rescatter, restart};
pub use selection::Selection;
pub use set_up::SetUp;
#[cfg(test)]
use timeline::seek;
pub use timeline::{Timeline, seek_a_little};
pub use undo::{Undo, redo, undo};
pub use watch::Watch;

use crate::measure::{self, Followed, History};
use crate::physics::{PhysicsSet, PhysicsStep};
use crate::view::Look;
use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins(measure::traces::plugin)
        .init_resource::<Document>()
        .init_resource::<SetUp>()
        .init_resource::<Selection>()
        .init_resource::<Look>()
        .init_resource::<History>()
        .init_resource::<Followed>()
        .init_resource::<Timeline>()
        .init_resource::<Undo>()
        .init_resource::<Watch>()
        .init_resource::<Hold>()
        .add_systems(PreUpdate, hold::hold_unplayable)
        .add_systems(PhysicsStep, (measure::record_step, timeline::after_step).chain().in_set(PhysicsSet::After));
}
