//! Starts Bevy's renderer, or says in one sentence why it cannot.

use super::Failure;
use bevy::app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use std::panic::{self, AssertUnwindSafe};

/// Bevy's plugins as both the window and the recorder want them: quiet, and drawing each frame in
/// the update that made it.
pub fn plugins() -> PluginGroupBuilder {
    DefaultPlugins
        .set(LogPlugin { level: Level::ERROR, filter: "carom=warn,wgpu_hal=off,sctk_adwaita=off".into(), ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<PipelinedRenderingPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
}

/// Adds the plugins. Bevy panics if it finds no display or no adapter, and has no way to ask first.
pub fn add(app: &mut App, plugins: PluginGroupBuilder) -> Result<(), Failure> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let added = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    panic::set_hook(hook);
    added.map_err(|payload| {
        let said = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied())
            .unwrap_or_default();
        let cause = match said {
            _ if said.contains("event loop") => "there is no display to open a window on".into(),
            _ if said.contains("find a GPU") => {
                "there is no graphics adapter (a software Vulkan driver will do)".into()
            }
            _ => format!("the graphics could not start ({})", said.lines().next().unwrap_or_default()),
        };
        format!("{cause}, but `carom run SCENE --seconds S` simulates without one.").into()
    })
}
