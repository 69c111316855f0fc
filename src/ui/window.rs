//! Connects the interface to the real window: its camera, title and icon, the user's folders, closing, and
//! resting when idle.

use super::recording::{self, Recording};
use super::settings::Settings;
use super::{Interface, Request};
use crate::physics::{Interpolation, Playback};
use crate::session::{Document, Recovery, Watch};
use crate::view::{RoomCamera, ViewPlugin};
use crate::{clip, measure, platform, sound};
use bevy::ecs::system::NonSendMarker;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::time::{TimeSystems, TimeUpdateStrategy};
use bevy::window::{PrimaryWindow, WindowCloseRequested, WindowCreated};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WINIT_WINDOWS, WinitSettings, WinitUserEvent};
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiInput, EguiPlugin, EguiPostUpdateSet, EguiPreUpdateSet,
    EguiPrimaryContextPass, PrimaryEguiContext, egui,
};
use std::path::PathBuf;
use std::time::Duration;

/// Frames keep coming for this long after any input, for tooltips and scrolling to finish.
const LINGER: Duration = Duration::from_millis(1200);

const ICON: &[u8] = include_bytes!("../../assets/pictures/icon.png");

/// Where the settings are kept, and what was last read or written there.
#[derive(Resource)]
struct SettingsFile(PathBuf, Settings);

pub fn plugin(app: &mut App) {
    app.add_plugins((ViewPlugin, measure::traces::drawing_plugin, EguiPlugin::default(), super::stopwatch::plugin))
        .add_plugins((clip::plugin, sound::live_plugin))
        .init_resource::<Interface>()
        .add_systems(Startup, (spawn_camera, wake_on_news, use_own_folders))
        .add_systems(First, read_the_clock_afresh.before(TimeSystems))
        .add_systems(Update, (ask_before_closing, set_icon.run_if(on_message::<WindowCreated>)))
        .add_systems(Last, remember_settings.run_if(resource_exists::<SettingsFile>))
        .add_systems(
            PreUpdate,
            drop_unchanged_modifiers.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(EguiPrimaryContextPass, run_interface)
        // What the user does in a frame is drawn in that frame.
        .configure_sets(PostUpdate, Interpolation.after(EguiPostUpdateSet::EndPass));
    app.world_mut().resource_mut::<EguiGlobalSettings>().auto_create_primary_context = false;
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((RoomCamera::default(), PrimaryEguiContext));
}

/// Reads the user's settings, and starts keeping recovery copies.
fn use_own_folders(mut interface: ResMut<Interface>, mut commands: Commands) {
    let Some(folders) = platform::own_folders() else {
        return interface.notice.check(Err("There is no home folder, so no settings or recovery copies are kept."));
    };
    let path = folders.settings.join("settings.toml");
    let outcome = Settings::read(&path).map(|settings| interface.settings = settings);
    interface.notice.check(outcome);
    commands.insert_resource(SettingsFile(path, interface.settings.clone()));
    commands.insert_resource(Recovery::in_folder(folders.recovery));
}

fn remember_settings(mut interface: ResMut<Interface>, mut file: ResMut<SettingsFile>) {
    if file.1 != interface.settings {
        file.1 = interface.settings.clone();
        if let Err(error) = file.1.write(&file.0) {
            interface.notice.check(Err(format!("The settings will not be remembered: {error}")));
        }
    }
}

fn set_icon(_: NonSendMarker) -> Result {
    let pixels = image::load_from_memory(ICON)?.into_rgba8();
    let icon = winit::window::Icon::from_rgba(pixels.to_vec(), pixels.width(), pixels.height())?;
    WINIT_WINDOWS.with_borrow(|all| all.windows.values().for_each(|window| window.set_window_icon(Some(icon.clone()))));
    Ok(())
}

/// Bevy dates a frame by the end of the one before. After a rest that is long ago: a press would seem to
/// have been held ever since, and Play would jump.
fn read_the_clock_afresh(playback: Res<Playback>, mut strategy: ResMut<TimeUpdateStrategy>) {
    // While a clip is recorded, that sets the pace.
    if !matches!(*strategy, TimeUpdateStrategy::ManualDuration(_)) {
        *strategy = if playback.paused {
            TimeUpdateStrategy::ManualInstant(Instant::now())
        } else {
            TimeUpdateStrategy::Automatic
        };
    }
}

fn wake_on_news(watch: Res<Watch>, event_loop: Res<EventLoopProxyWrapper>) {
    let (watch, event_loop) = (watch.clone(), event_loop.clone());
    platform::wake_on_news(move || watch.poll(), move || event_loop.send_event(WinitUserEvent::WakeUp).is_ok());
}

fn ask_before_closing(mut requests: MessageReader<WindowCloseRequested>, mut commands: Commands) {
    if requests.read().count() > 0 {
        commands.queue(|world: &mut World| {
            world.resource_scope(|world, mut interface: Mut<Interface>| interface.carry_out(Request::Quit, world))
        });
    }
}

/// bevy_egui sends the modifiers in every frame. egui takes that for input, and would never rest.
fn drop_unchanged_modifiers(mut input: Single<&mut EguiInput>, mut known: Local<egui::Modifiers>) {
    input.events.retain(|event| match event {
        egui::Event::ModifiersChanged(modifiers) => std::mem::replace(&mut *known, *modifiers) != *modifiers,
        _ => true,
    });
}

pub(super) fn run_interface(
    world: &mut World,
    mut recording: Local<Option<Recording>>,
    mut last_input: Local<Option<Instant>>,
) -> Result {
    let mut contexts = world.query_filtered::<(Entity, &mut EguiContext), With<PrimaryEguiContext>>();
    let (camera, ctx) = contexts.single_mut(world).map(|(camera, mut context)| (camera, context.get_mut().clone()))?;
    let Ok(window) = world.query_filtered::<Entity, With<PrimaryWindow>>().single(world) else { return Ok(()) };
    let screen = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(ctx.viewport_rect());
    let mut ui = egui::Ui::new(ctx.clone(), "screen".into(), screen);

    let busy = world.resource_scope(|world, mut interface: Mut<Interface>| {
        let keys = world.resource::<ButtonInput<KeyCode>>();
        let command_keys = match ctx.os().is_mac() {
            true => [KeyCode::SuperLeft, KeyCode::SuperRight],
            false => [KeyCode::ControlLeft, KeyCode::ControlRight],
        };
        interface.keys.command_just_released = keys.any_just_released(command_keys);
        interface.show(&mut ui, world);
        let pixels = ctx.viewport_rect().size() * ctx.pixels_per_point();
        recording::record(&mut interface, &mut recording, world, Vec2::new(pixels.x, pixels.y));
        world.entity_mut(camera).insert(interface.framing);
        if interface.wants_to_quit && !interface.is_recording {
            world.write_message(AppExit::Success);
        }
        interface.is_recording || interface.notice.is_passing() || interface.seeking.is_some()
    });

    let mark = if Document::has_unsaved_work(world) { "*" } else { "" };
    let title = format!("{mark}{} - Carom", world.resource::<Document>().name());
    if let Some(window) = world.get_mut::<Window>(window) {
        window.map_unchanged(|window| &mut window.title).set_if_neq(title);
    }
    if busy
        || world.resource::<Playback>().is_running()
        || last_input.is_none()
        || ctx.input(|input| !input.events.is_empty() || input.pointer.any_down())
    {
        *last_input = Some(Instant::now());
    }
    let idle =
        last_input.is_some_and(|last| last.elapsed() > LINGER) || platform::page().is_some_and(|page| page.is_hidden());
    let mode = if idle { UpdateMode::reactive_low_power(Duration::from_secs(3600)) } else { UpdateMode::Continuous };
    world.insert_resource(WinitSettings { focused_mode: mode, unfocused_mode: mode });
    Ok(())
}
