//! `carom [SCENE]`: the window.

use super::{Failure, SceneOptions, graphics, paint};
use crate::physics::PhysicsPlugin;
use crate::scene::{self, Source};
use crate::{session, ui};
use bevy::prelude::*;
use bevy::window::WindowResizeConstraints;
use std::path::Path;

pub fn play(scene: &Path, picture: Option<&Path>, options: &SceneOptions) -> Result<(), Failure> {
    let mut app = App::new();
    app.insert_resource(options.workers()).add_plugins((PhysicsPlugin, scene::plugin, session::plugin));
    // A bad scene is reported before any window opens.
    session::open(app.world_mut(), Source::find(scene)?, options.overrides())?;
    if let Some(picture) = picture {
        let colours = paint::colours(picture, options.load(scene, f64::INFINITY)?, None, options.workers())?;
        session::paint(app.world_mut(), colours);
    }
    let window = Window {
        title: "Carom".into(),
        name: Some("carom".into()),
        resolution: (1280, 760).into(),
        resize_constraints: WindowResizeConstraints { min_width: 360.0, min_height: 400.0, ..default() },
        ..default()
    };
    // The panel decides when to close, because there may be unsaved work.
    let windows = WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() };
    graphics::add(&mut app, graphics::plugins().set(windows))?;
    match app.add_plugins(ui::plugin).run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err("the window closed after an error".into()),
    }
}
