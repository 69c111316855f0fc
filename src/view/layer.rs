//! Draws any number of simple shapes in one call: a mesh of blank quads, which the shader places and
//! cuts out from a list in a texture. WebGL2 has no storage buffers.

use super::Decor;
use crate::physics::PixelsPerMetre;
use bevy::asset::{RenderAssetUsages, load_internal_asset, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{AsBindGroup, Extent3d, TexelCopyBufferLayout, TextureDimension, TextureFormat};
use bevy::render::renderer::RenderQueue;
use bevy::render::texture::GpuImage;
use bevy::render::{MainWorld, Render, RenderApp, RenderSystems};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dPlugin};
use bytemuck::{Pod, Zeroable};
use std::time::Duration;

const SHADER: Handle<Shader> = uuid_handle!("6f0c2b0e-5a57-4d0b-9a43-c1a2d6e8b7f4");
const LEAST_CAPACITY: usize = 64;
/// As shapes.wgsl has them. A row is within the 2,048 texels that every adapter takes.
const SHAPES_IN_A_ROW: usize = 680;
const TEXELS_IN_A_SHAPE: usize = 3;
/// What a layer's shapes are, as shapes.wgsl numbers them.
const LINES: f32 = 0.0;
const BALLS: f32 = 1.0;
const GLOWS: f32 = 2.0;

/// One thing to draw, as shapes.wgsl reads it. All zeros draws nothing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Shape {
    a: Vec2,
    b: Vec2,
    radius: f32,
    colour: [u8; 4],
}

/// The shapes of this frame. Within a layer, later ones are in front.
#[derive(Resource, Default)]
pub struct Layers {
    pub behind: Vec<Shape>,
    pub glows: Vec<Shape>,
    pub balls: Vec<Shape>,
    pub in_front: Vec<Shape>,
    on_gpu: [Option<OnGpu>; 4],
    /// How long the last frame's shapes took to copy to the renderer.
    pub upload_time: Duration,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct ShapeMaterial {
    #[texture(0, sample_type = "u_int", visibility(vertex))]
    shapes: Handle<Image>,
    /// What the shapes are, the z of the layer, the world units in a metre, and the scale of lines.
    #[uniform(1)]
    layer: Vec4,
}

/// A layer's entity and texture, with room for `capacity` shapes of which `used` are not blank.
struct OnGpu {
    entity: Entity,
    texture: AssetId<Image>,
    capacity: usize,
    used: usize,
    settings: Vec4,
}

/// The renderer's copy of each layer's shapes, in whole rows of its texture.
#[derive(Resource, Default)]
struct Extracted {
    layers: [(AssetId<Image>, Vec<Shape>); 4],
    upload_time: Duration,
}

impl Shape {
    #[inline]
    pub fn ball(centre: Vec2, radius: f32, angle: f32, [red, green, blue]: [u8; 3]) -> Self {
        Self { a: centre, b: Vec2::new(angle, 0.0), radius, colour: [red, green, blue, 255] }
    }

    /// Light that fades from `colour` at the centre to nothing at `radius` metres.
    pub fn glow(centre: Vec2, radius: f32, colour: [u8; 4]) -> Self {
        Self::capsule(centre, centre, radius, colour)
    }

    /// A line with round ends, `radius` metres on each side.
    pub fn capsule(from: Vec2, to: Vec2, radius: f32, colour: [u8; 4]) -> Self {
        Self { a: from, b: to, radius, colour }
    }

    /// A line that is `pixels` wide at any zoom.
    pub fn line(from: Vec2, to: Vec2, pixels: f32, colour: [u8; 4]) -> Self {
        Self::capsule(from, to, -pixels / 2.0, colour)
    }

    pub fn rectangle(corner: Vec2, opposite: Vec2, colour: [u8; 4]) -> Self {
        Self::capsule(corner, opposite, 0.0, colour)
    }
}

impl Material2d for ShapeMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

pub fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../assets/shaders/shapes.wgsl", Shader::from_wgsl);
    app.add_plugins(Material2dPlugin::<ShapeMaterial>::default()).init_resource::<Layers>();
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app
            .init_resource::<Extracted>()
            .add_systems(ExtractSchedule, extract)
            .add_systems(Render, upload.in_set(RenderSystems::PrepareResources));
    }
}

/// The texels that hold `count` shapes.
fn extent(count: usize) -> Extent3d {
    let [width, height] =
        [SHAPES_IN_A_ROW * TEXELS_IN_A_SHAPE, count.div_ceil(SHAPES_IN_A_ROW)].map(|side| side as u32);
    Extent3d { width, height, depth_or_array_layers: 1 }
}

/// Each vertex holds its corner and the index of its shape.
fn quads(count: usize) -> Mesh {
    let corners =
        (0..count).flat_map(|i| [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| [x, y, i as f32]));
    let indices = (0..count as u32).flat_map(|i| [0, 1, 2, 0, 2, 3].map(|corner| 4 * i + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners.collect::<Vec<_>>())
        .with_inserted_indices(Indices::U32(indices.collect()))
}

/// Gives each layer a mesh and a texture that fit its shapes.
pub fn fit_buffers(
    mut layers: ResMut<Layers>,
    (units, decor): (Res<PixelsPerMetre>, Res<Decor>),
    mut images: ResMut<Assets<Image>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<ShapeMaterial>>),
    mut commands: Commands,
) {
    let Layers { behind, glows, balls, in_front, on_gpu, .. } = &mut *layers;
    // They lie just behind the app's own sprites and meshes, which are at 0 unless it says otherwise.
    let kinds = [(behind, LINES, -0.03), (glows, GLOWS, -0.025), (balls, BALLS, -0.02), (in_front, LINES, -0.01)];
    for ((shapes, kind, z), slot) in kinds.into_iter().zip(on_gpu) {
        let settings = Vec4::new(kind, z, units.0, decor.line_scale);
        let needed = shapes.len().max(LEAST_CAPACITY);
        // Blank quads cost vertex time, so the mesh also shrinks.
        if let Some(old) =
            slot.take_if(|layer| !(needed..3 * needed).contains(&layer.capacity) || layer.settings != settings)
        {
            commands.entity(old.entity).despawn();
        }
        slot.get_or_insert_with(|| {
            let capacity = needed + needed / 8;
            let (format, usage) = (TextureFormat::Rg32Uint, RenderAssetUsages::RENDER_WORLD);
            let image = images.add(Image::new_uninit(extent(capacity), TextureDimension::D2, format, usage));
            let texture = image.id();
            let material = materials.add(ShapeMaterial { shapes: image, layer: settings });
            let parts = (Mesh2d(meshes.add(quads(capacity))), MeshMaterial2d(material), NoFrustumCulling);
            let entity = commands.spawn((parts, Transform::from_xyz(0.0, 0.0, z))).id();
            OnGpu { entity, texture, capacity, used: 0, settings }
        });
    }
}

/// Hands this frame's shapes to the renderer, and empties the lists. Any sooner, and a renderer on
/// its own thread would draw them with the last frame's camera and sprites.
fn extract(mut main: ResMut<MainWorld>, mut extracted: ResMut<Extracted>) {
    let Layers { behind, glows, balls, in_front, on_gpu, upload_time } = &mut *main.resource_mut::<Layers>();
    *upload_time = extracted.upload_time;
    let lists = [behind, glows, balls, in_front].into_iter().zip(on_gpu.iter_mut().flatten());
    for ((shapes, layer), (texture, copy)) in lists.zip(&mut extracted.layers) {
        let count = shapes.len();
        let to_overwrite = count.max(std::mem::replace(&mut layer.used, count));
        shapes.resize(to_overwrite.next_multiple_of(SHAPES_IN_A_ROW), Shape::zeroed());
        std::mem::swap(shapes, copy);
        shapes.clear();
        *texture = layer.texture;
    }
}

fn upload(mut extracted: ResMut<Extracted>, images: Res<RenderAssets<GpuImage>>, queue: Res<RenderQueue>) {
    let started = Instant::now();
    let layout =
        TexelCopyBufferLayout { bytes_per_row: Some((SHAPES_IN_A_ROW * size_of::<Shape>()) as u32), ..default() };
    for (texture, shapes) in extracted.layers.iter().filter(|(_, shapes)| !shapes.is_empty()) {
        if let Some(image) = images.get(*texture) {
            queue.write_texture(
                image.texture.as_image_copy(),
                bytemuck::cast_slice(shapes),
                layout,
                extent(shapes.len()),
            );
        }
    }
    extracted.upload_time = started.elapsed();
}
