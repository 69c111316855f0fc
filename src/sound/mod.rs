//! The sound of impacts. Each step lists its [`Strike`]s, and one [`Synthesiser`] turns them into samples,
//! for the window, the browser and clips alike.

mod live;
mod strikes;
mod synthesiser;
#[cfg(test)]
mod tests;

pub use live::Loudspeaker;
pub use strikes::{NotesPlayed, Strike, Strikes};
pub use synthesiser::Synthesiser;

use crate::physics::{PhysicsSet, PhysicsStep};
use crate::scene::RulesAct;
use bevy::prelude::*;

/// Lists the strikes. Whoever adds this must take them.
pub fn plugin(app: &mut App) {
    let listing = strikes::list_strikes.after(PhysicsSet::Simulate).before(RulesAct);
    app.init_resource::<Strikes>().init_resource::<NotesPlayed>().add_systems(PhysicsStep, listing);
}

/// Plays them as they happen.
pub fn live_plugin(app: &mut App) {
    app.add_plugins(plugin)
        .init_resource::<Loudspeaker>()
        .add_systems(First, live::forget_strikes)
        .add_systems(Update, live::play_strikes);
}
