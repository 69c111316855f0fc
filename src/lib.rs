//! Exact, fast 2D ball physics for Bevy.
//!
//! Add [`PhysicsPlugin`] and spawn entities with a [`Position`], [`Velocity`], [`Radius`] and
//! [`Mass`]. They fall and bounce in a [`Room`], under the laws in [`Physics`], around any
//! [`Segment`], [`Peg`] and [`Stairs`] entities. The components are the truth: change them, or
//! despawn a ball, from any system. Units are SI, and y points up.
//!
//! ```
//! use bevy::prelude::*;
//! use carom::{Impact, Mass, Physics, PhysicsPlugin, PhysicsStep, Position, Radius, Velocity};
//!
//! let mut app = App::new();
//! app.add_plugins(PhysicsPlugin).insert_resource(Physics { floor_restitution: 0.5, ..default() });
//! let world = app.world_mut();
//! world.spawn((Position::new(6.0, 1.25), Velocity::new(0.0, 0.0), Radius(0.25), Mass(1.0)));
//!
//! // A running app takes the steps by itself, 60 a second.
//! for _ in 0..30 {
//!     world.run_schedule(PhysicsStep);
//! }
//!
//! let impact = world.resource_mut::<Messages<Impact>>().drain().next().unwrap();
//! assert!((impact.time - (2.0_f64 / 9.81).sqrt()).abs() < 1e-12);
//! assert_eq!(impact.speed_after, 0.5 * impact.speed_before);
//! ```
//!
//! A ball with a `Transform` has it moved and turned every frame, so your own sprite can follow it.
//! Put systems that must act the same at any frame rate in the [`PhysicsStep`] schedule:
//!
//! ```
//! # use bevy::prelude::*;
//! # use carom::*;
//! fn wind(mut balls: Query<&mut Velocity>) {
//!     for mut velocity in &mut balls {
//!         velocity.x += 3.0 * STEP;
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins(PhysicsPlugin).add_systems(PhysicsStep, wind.in_set(PhysicsSet::Before));
//! let ball = app.world_mut().spawn((Position::new(6.0, 4.0), Radius(0.25))).id();
//! app.world_mut().run_schedule(PhysicsStep);
//! assert_eq!(app.world().get::<Velocity>(ball).unwrap().x, 3.0 * STEP);
//! ```
//!
//! | Feature | Adds |
//! | --- | --- |
//! | none | The physics, with no renderer, window or egui |
//! | `view` | `ViewPlugin`, which draws the room and any number of balls |
//! | `app` (default) | The `carom` program |
//! | `web` | That program for a browser |

#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports, reason = "a browser has no command line"))]

// Each module uses only those above it.
mod physics;

#[cfg(feature = "view")]
mod view;

#[cfg(feature = "app")]
mod platform;

#[cfg(feature = "app")]
mod scene;

#[cfg(feature = "app")]
mod measure;

#[cfg(feature = "app")]
mod sound;

#[cfg(feature = "app")]
mod session;

#[cfg(feature = "app")]
mod clip;

#[cfg(feature = "app")]
mod ui;

#[cfg(all(feature = "app", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod cli;

#[cfg(all(feature = "web", target_family = "wasm"))]
mod web;

pub use physics::{
    AirDensity, BallCollisions, BallMemory, BallSetAside, Belt, CircularArc, Clearance, CollisionLayers, Entered,
    Friction, Hit, Impact, Inertia, Interpolation, Left, Link, LinkEnd, LinkKind, Load, Mass, Motion, NoWalls,
    Obstacle, Peg, Physics, PhysicsPlugin, PhysicsSet, PhysicsStep, PixelsPerMetre, PlacedByTransform, Placement,
    Playback, Polyline, Pose, Position, Progress, Radius, RayHit, Restitution, Room, STEP, STEPS_PER_SECOND, Segment,
    Sensor, SolverMemory, SpatialQuery, Spin, Stage, Stairs, StepReport, Struck, SurfaceKind, Tension, Track, Velocity,
    Workers, limits,
};
#[cfg(feature = "view")]
pub use view::{Colour, ColourBy, DrawnWidth, HiddenRoom, Look, RoomCamera, SelfDrawn, ViewPlugin};
