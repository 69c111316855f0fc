//! Copies what a camera has drawn straight out of its main texture.
//!
//! Bevy's own screenshots draw the whole picture twice more on the way, which is most of the work of a frame
//! for a software renderer.

use bevy::camera::CameraOutputMode;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_resource::{
    BufferDescriptor, BufferUsages, Extent3d, MapMode, TexelCopyBufferInfo, TexelCopyBufferLayout,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::sync_world::MainEntity;
use bevy::render::view::ViewTarget;
use bevy::render::{MainWorld, Render, RenderApp, RenderSystems};
use std::sync::{Mutex, PoisonError};

const PIXEL_BYTES: usize = 4;

/// It gets rows of red, green, blue and alpha from the top, some updates later.
type Receiver = Box<dyn FnOnce(Vec<u8>) + Send>;

/// The cameras whose next frames are wanted.
#[derive(Resource, Default)]
struct Requests(Mutex<Vec<(Entity, Receiver)>>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Requests>();
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        let copying = copy_frames.after(RenderSystems::Render).before(RenderSystems::Cleanup);
        render_app.add_systems(Render, skip_output.in_set(RenderSystems::PrepareBindGroups));
        render_app.init_resource::<Requests>().add_systems(ExtractSchedule, extract).add_systems(Render, copying);
    }
}

pub fn request(world: &mut World, camera: Entity, receiver: impl FnOnce(Vec<u8>) + Send + 'static) {
    world.resource_mut::<Requests>().list().push((camera, Box::new(receiver)));
}

impl Requests {
    fn list(&mut self) -> &mut Vec<(Entity, Receiver)> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

fn extract(mut main: ResMut<MainWorld>, mut requests: ResMut<Requests>) {
    requests.list().append(main.resource_mut::<Requests>().list());
}

/// Spares the drawing of a frame onto its target, which nobody looks at. Any sooner, and Bevy would not draw it at all.
fn skip_output(mut cameras: Query<(&MainEntity, &mut ExtractedCamera)>, mut requests: ResMut<Requests>) {
    for (main, mut camera) in &mut cameras {
        if requests.list().iter().any(|(wanted, _)| *wanted == main.id()) {
            camera.output_mode = CameraOutputMode::Skip;
        }
    }
}

fn copy_frames(
    views: Query<(&MainEntity, &ViewTarget)>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut requests: ResMut<Requests>,
) {
    for (camera, receiver) in std::mem::take(requests.list()) {
        let Some((_, view)) = views.iter().find(|(main, _)| main.id() == camera) else {
            requests.list().push((camera, receiver));
            continue;
        };
        let size @ Extent3d { width, height, .. } = view.main_texture().size();
        let row_bytes = PIXEL_BYTES * width as usize;
        let padded = RenderDevice::align_copy_bytes_per_row(row_bytes);
        let buffer = device.create_buffer(&BufferDescriptor {
            label: Some("frame"),
            size: padded as u64 * u64::from(height),
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(padded as u32), ..default() };
        let mut encoder = device.create_command_encoder(&default());
        let destination = TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(view.main_texture().as_image_copy(), destination, size);
        queue.submit([encoder.finish()]);
        buffer.clone().slice(..).map_async(MapMode::Read, move |mapped| {
            if mapped.is_ok() {
                let bytes = buffer.slice(..).get_mapped_range();
                receiver(bytes.chunks(padded).map(|row| &row[..row_bytes]).collect::<Vec<_>>().concat());
            }
        });
    }
}
