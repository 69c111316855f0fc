//! Draws the room, the obstacles, the links, the balls and the overlays. Shapes are listed in metres.

mod balls;
mod camera;
mod glows;
mod inks;
mod layer;
mod links;
mod look;
mod obstacles;
mod overlays;
mod scenery;
mod trails;

pub use camera::RoomCamera;
pub use inks::Decor;
pub use look::{Colour, ColourBy, DrawnWidth, Look};
#[cfg(feature = "app")]
pub use {
    balls::{ColourScale, SCALE},
    layer::{Layers, Shape},
};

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

/// Within [`Drawing`], a place for shapes that lie on the room and behind the balls.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct BehindBalls;

impl Plugin for ViewPlugin {
    fn build(&self, app: &mut App) {
        let drawing = (
            camera::frame_room,
            camera::paint_surround,
            scenery::draw_scenery,
            trails::draw_trails,
            obstacles::draw_obstacles,
            links::draw_links,
            glows::draw_glows,
            balls::draw_balls,
            overlays::draw_overlays,
            layer::fit_buffers,
        );
        let after_steps = Drawing.after(Interpolation);
        app.add_plugins(layer::plugin)
            .register_type::<(Colour, DrawnWidth, Look, RoomCamera, SelfDrawn, HiddenRoom)>()
            .init_resource::<Look>()
            .init_resource::<Decor>()
            .init_resource::<balls::ColourScale>()
            .init_resource::<glows::Flashes>()
            .init_resource::<trails::Trails>()
            .add_systems(PhysicsStep, (trails::extend_trails, glows::note_flashes).in_set(PhysicsSet::After))
            .add_systems(PostUpdate, drawing.chain().in_set(Drawing))
            .configure_sets(PostUpdate, BehindBalls.after(scenery::draw_scenery).before(trails::draw_trails))
            .configure_sets(
                PostUpdate,
                after_steps.before(TransformSystems::Propagate).before(CameraUpdateSystems).before(AssetEventSystems),
            );
    }
}
