//! Connects the interface to the real window: its camera, its title, closing, and resting when idle.

use super::Interface;
use super::recording::{self, Recording};
use crate::physics::{Interpolation, Playback};
use crate::session::{Session, Watch};
use crate::view::RoomCamera;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowCloseRequested};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiInput, EguiPlugin, EguiPostUpdateSet, EguiPreUpdateSet,
    EguiPrimaryContextPass, PrimaryEguiContext, egui,
};
use std::time::{Duration, Instant};

const FILE_POLL: Duration = Duration::from_millis(200);
/// Frames keep coming for this long after any input, for tooltips and scrolling to finish.
const LINGER: Duration = Duration::from_millis(1200);

pub fn plugin(app: &mut App) {
    app.add_plugins((EguiPlugin::default(), super::stopwatch::plugin))
        .init_resource::<Interface>()
        .add_systems(Startup, (spawn_camera, watch_file))
        .add_systems(Update, ask_before_closing)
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

/// Polls on a thread of its own, so that a paused window need not wake to look.
fn watch_file(watch: Res<Watch>, event_loop: Res<EventLoopProxyWrapper>) {
    let (watch, event_loop) = (watch.clone(), event_loop.clone());
    std::thread::spawn(move || {
        while !watch.poll() || event_loop.send_event(WinitUserEvent::WakeUp).is_ok() {
            std::thread::sleep(FILE_POLL);
        }
    });
}

fn ask_before_closing(mut requests: MessageReader<WindowCloseRequested>, mut commands: Commands) {
    if requests.read().count() > 0 {
        commands.queue(|world: &mut World| {
            world.resource_scope(|world, mut interface: Mut<Interface>| interface.ask_to_quit(world))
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

fn run_interface(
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
        interface.control_just_released = keys.any_just_released([KeyCode::ControlLeft, KeyCode::ControlRight]);
        interface.show(&mut ui, world);
        let pixels = ctx.viewport_rect().size() * ctx.pixels_per_point();
        recording::record(&mut interface, &mut recording, world, Vec2::new(pixels.x, pixels.y));
        world.entity_mut(camera).insert(interface.framing);
        if interface.wants_to_quit && !interface.is_recording {
            world.write_message(AppExit::Success);
        }
        interface.is_recording || interface.notice.as_ref().is_some_and(|notice| !notice.is_error)
    });

    let title = format!("{} - Carom", world.resource::<Session>().title());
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
    let idle = last_input.is_some_and(|last| last.elapsed() > LINGER);
    let mode = if idle { UpdateMode::reactive_low_power(Duration::from_secs(3600)) } else { UpdateMode::Continuous };
    world.insert_resource(WinitSettings { focused_mode: mode, unfocused_mode: mode });
    Ok(())
}
