//! Fits the room into a part of a window or an image.

use super::{Decor, Look};
use crate::physics::{PixelsPerMetre, Room};
use bevy::camera::ScalingMode;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::math::DVec2;
use bevy::prelude::*;

/// The share of the area that the room fills when it is not zoomed.
const FILL: f64 = 0.95;

/// A 2D camera that keeps the whole room in view, at any size of its target.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled, Camera = surround())]
pub struct RoomCamera {
    /// The part of the target to use, from (0, 0) at its top left to (1, 1).
    pub area: Rect,
    /// 1 fits the room; more comes closer.
    pub zoom: f64,
    /// How far the middle of the area is from the middle of the room, m.
    pub pan: DVec2,
}

fn surround() -> Camera {
    Camera { clear_color: surround_colour(&default(), &default()), ..default() }
}

fn surround_colour(decor: &Decor, look: &Look) -> ClearColorConfig {
    let [red, green, blue, _] = decor.inks(look).surround;
    Color::srgb_u8(red, green, blue).into()
}

impl Default for RoomCamera {
    fn default() -> Self {
        Self { area: Rect::new(0.0, 0.0, 1.0, 1.0), zoom: 1.0, pan: DVec2::ZERO }
    }
}

impl RoomCamera {
    /// One that leaves no margin around the room.
    pub fn without_margin() -> Self {
        Self { zoom: 1.0 / FILL, ..default() }
    }

    /// Pixels to a metre, on a target of `size` pixels.
    pub fn scale(&self, room: &Room, size: Vec2) -> f64 {
        ((self.area.size() * size).max(Vec2::ONE).as_dvec2() / room.size()).min_element() * FILL * self.zoom
    }

    /// The point in the room, m, that is shown at a pixel.
    pub fn point_at(&self, room: &Room, size: Vec2, pixel: Vec2) -> DVec2 {
        let offset = (pixel - self.area.center() * size).as_dvec2() * DVec2::new(1.0, -1.0);
        room.size() / 2.0 + self.pan + offset / self.scale(room, size)
    }

    /// The pixel that shows a point in the room.
    pub fn pixel_of(&self, room: &Room, size: Vec2, point: DVec2) -> Vec2 {
        let offset = (point - room.size() / 2.0 - self.pan) * self.scale(room, size) * DVec2::new(1.0, -1.0);
        self.area.center() * size + offset.as_vec2()
    }
}

/// Changes the colour around the room with the theme and the border. Until then, an app's own choice stays.
pub(super) fn paint_surround(
    mut cameras: Query<&mut Camera, With<RoomCamera>>,
    (decor, look): (Res<Decor>, Res<Look>),
    mut has_taken_over: Local<bool>,
) {
    *has_taken_over |= decor.is_light || !look.border || decor.is_changed() && !decor.is_added();
    if *has_taken_over {
        cameras.iter_mut().for_each(|mut camera| camera.clear_color = surround_colour(&decor, &look));
    }
}

pub(super) fn frame_room(
    mut cameras: Query<(&RoomCamera, &Camera, &mut Projection, &mut Transform)>,
    room: Res<Room>,
    units: Res<PixelsPerMetre>,
) {
    for (framing, camera, mut projection, mut transform) in &mut cameras {
        if let (Some(size), Projection::Orthographic(projection)) = (camera.logical_viewport_size(), &mut *projection) {
            let [width, height] = (size * units.0 / framing.scale(&room, size) as f32).to_array();
            projection.scaling_mode = ScalingMode::Fixed { width, height };
            transform.translation = (framing.point_at(&room, size, size / 2.0).as_vec2() * units.0).extend(0.0);
        }
    }
}
