//! Draws the room, the obstacles, the links, the balls and the overlays. Shapes are listed in metres.

mod balls;
mod camera;
mod layer;
mod links;
mod look;
mod obstacles;
mod overlays;
mod scenery;
mod trails;

pub use camera::RoomCamera;
#[cfg(feature = "app")]
pub use layer::Layers;
pub use look::{Colour, ColourBy, Look};

use crate::physics::{Interpolation, PhysicsSet, PhysicsStep};
use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::prelude::*;

/// Draws what [`PhysicsPlugin`](crate::PhysicsPlugin) simulates, for every 2D camera. Add it after
/// `DefaultPlugins`. Spawn a [`RoomCamera`] to see the whole room.
pub struct ViewPlugin;

/// Has [`ViewPlugin`] leave out a ball, an obstacle or a link, which you draw yourself.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct SelfDrawn;

/// While this resource exists, [`ViewPlugin`] leaves out the room's background and sides.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Resource, Default)]
pub struct HiddenRoom;

/// The systems of [`ViewPlugin`], in `PostUpdate`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Drawing;

impl Plugin for ViewPlugin {
    fn build(&self, app: &mut App) {
        let drawing = (
            camera::frame_room,
            scenery::draw_scenery,
            obstacles::draw_obstacles,
            trails::draw_trails,
            links::draw_links,
            balls::draw_balls,
            overlays::draw_overlays,
            layer::fit_buffers,
        );
        let after_steps = Drawing.after(Interpolation);
        app.add_plugins(layer::plugin)
            .register_type::<(Colour, Look, RoomCamera, SelfDrawn, HiddenRoom)>()
            .init_resource::<Look>()
            .init_resource::<trails::Trails>()
            .add_systems(PhysicsStep, trails::extend_trails.in_set(PhysicsSet::After))
            .add_systems(PostUpdate, drawing.chain().in_set(Drawing))
            .configure_sets(
                PostUpdate,
                after_steps.before(TransformSystems::Propagate).before(CameraUpdateSystems).before(AssetEventSystems),
            );
    }
}
