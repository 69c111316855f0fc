//! `ViewPlugin` in an app of someone else's, whose renderer runs on its own thread.

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use carom::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::Duration;

const SIDE: u32 = 200;

/// The mean column of the pixels in which one of red, green and blue is far brighter than the next.
fn middle_of(channel: usize, rgba: &[u8]) -> Option<f64> {
    let own = rgba.chunks(4).zip(0..).filter(|(pixel, _)| pixel[channel] > 170 && pixel[channel + 1] < 70);
    let columns: Vec<_> = own.map(|(_, index)| f64::from(index % SIDE)).collect();
    (!columns.is_empty()).then(|| columns.iter().sum::<f64>() / columns.len() as f64)
}

#[test]
fn an_apps_own_mesh_is_drawn_on_its_ball_in_the_same_frame_at_any_scale() {
    let mut app = App::new();
    let no_window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins = DefaultPlugins.set(no_window).disable::<WinitPlugin>().disable::<bevy::log::LogPlugin>();
    if catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins))).is_err() {
        return crate::leave_out("the test of `ViewPlugin`", "no graphics adapter");
    }
    app.add_plugins((PhysicsPlugin, ViewPlugin))
        .insert_resource(Physics { gravity: default(), wall_restitution: 1.0, ..default() })
        .insert_resource(PixelsPerMetre(30.0))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)));
    app.finish();
    app.cleanup();
    let picture = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
    let image = app.world_mut().resource_mut::<Assets<Image>>().add(picture);
    app.world_mut().spawn((RoomCamera::default(), RenderTarget::from(image.clone())));
    // It moves eight pixels a frame.
    let ball = (Position::new(2.0, 4.0), Velocity::new(10.0, 0.0), Radius(1.5), Colour([255, 0, 0]));
    // It is opaque and at z = 0, as meshes are by default.
    let mesh = app.world_mut().resource_mut::<Assets<Mesh>>().add(Rectangle::new(9.0, 9.0));
    let green = app.world_mut().resource_mut::<Assets<ColorMaterial>>().add(Color::srgb(0.0, 1.0, 0.0));
    app.world_mut().spawn((ball, Mesh2d(mesh), MeshMaterial2d(green)));

    // Frames are blank until the shaders have loaded.
    let (sender, frames) = mpsc::channel();
    let offsets = (0..5000).filter_map(|_| {
        let sender = sender.clone();
        app.world_mut().spawn(Screenshot::image(image.clone())).observe(move |mut shot: On<ScreenshotCaptured>| {
            _ = sender.send(shot.image.data.take().unwrap_or_default());
        });
        app.update();
        let rgba = frames.try_iter().last()?;
        Some(middle_of(1, &rgba)? - middle_of(0, &rgba)?)
    });
    let offsets: Vec<_> = offsets.take(10).collect();
    assert!(offsets.len() == 10 && offsets.iter().all(|offset| offset.abs() < 2.0), "{offsets:?}");
}
