//! The scene file, as types. docs/scene-files.md describes every key.

use super::extended::{Extended, ExtraKeys};
use super::links::ListedLink;
use super::obstacles::Listed;
use super::parts::PartId;
use super::{Sound, Style};
use crate::physics::{CircularArc, Peg, Physics, Polyline, Room, Segment, Stairs, xy};
use crate::view::{Colour, Look};
use bevy::math::DVec2;
use bevy::prelude::{Resource, default};
use serde::de::MapAccess;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The newest version of the format, which is the one that is written.
pub const FORMAT: u32 = 1;

/// A scene. As a resource, it holds the room, the laws and the parts of the present moment.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    pub format: u32,
    pub title: String,
    pub description: String,
    pub hint: String,
    pub seed: u64,
    /// Names of the kinds of ball that the instruments tell apart.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub species: Vec<String>,
    /// The ids of the balls that leave a lasting trace.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub traced: Vec<u32>,
    pub room: Room,
    pub physics: Laws,
    pub view: Extended<Look, Style>,
    #[serde(skip_serializing_if = "is_default")]
    pub sound: Sound,
    pub window: Window,
    pub click: Click,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stairs: Vec<Listed<Stairs>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub segments: Vec<Listed<Segment>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pegs: Vec<Listed<Peg>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arcs: Vec<Listed<CircularArc>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<Listed<Polyline>>,
    #[serde(skip_serializing_if = "Vec::is_empty", with = "shared")]
    pub links: Arc<Vec<ListedLink>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub emitters: Vec<Emitter>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scatter: Vec<Scatter>,
    /// Shared, because there may be a million and a scene is copied at every edit.
    #[serde(skip_serializing_if = "Vec::is_empty", with = "shared")]
    pub balls: Arc<Vec<Ball>>,
}

/// The `[physics]` table.
pub type Laws = Extended<Physics, Air>;

/// The key of `[physics]` that is a resource of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Air {
    /// kg/m³.
    pub air_density: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ball {
    #[serde(with = "xy")]
    pub position: DVec2,
    #[serde(default, with = "xy")]
    pub velocity: DVec2,
    #[serde(default = "ball_radius")]
    pub radius: f64,
    #[serde(default = "one")]
    pub mass: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spin: f64,
    /// Chosen from the seed if not given.
    #[serde(alias = "color")]
    pub colour: Option<Colour>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub species: u8,
    pub restitution: Option<f64>,
    pub friction: Option<f64>,
    pub inertia: Option<f64>,
}

/// Random balls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scatter {
    pub count: u32,
    /// Where the balls lie, m; the whole room if not given.
    pub x: Option<Span>,
    pub y: Option<Span>,
    /// The room grows until all scattered balls cover no more than this share of it.
    pub max_fill: Option<f64>,
    pub vx: Span,
    pub vy: Span,
    /// Added in a random direction, m/s.
    pub speed: Span,
    pub radius: Span,
    /// Draws radii from a gamma distribution of this shape, about the middle of `radius`.
    pub radius_shape: Option<f64>,
    /// The mass of a ball of the middle radius, kg.
    pub mass: f64,
    pub mass_rule: MassRule,
    #[serde(alias = "color")]
    pub colour: Option<Colour>,
    pub species: u8,
    pub restitution: Option<f64>,
    pub friction: Option<f64>,
    pub inertia: Option<f64>,
}

/// Pours balls at a steady rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Emitter {
    #[serde(skip)]
    pub id: PartId,
    #[serde(with = "xy")]
    pub position: DVec2,
    #[serde(with = "xy")]
    pub velocity: DVec2,
    /// The width of the stream, m.
    pub width: f64,
    /// Balls a second.
    pub rate: f64,
    pub limit: u32,
    /// How many of the limit a saved scene had already poured.
    #[serde(skip_serializing_if = "is_default")]
    pub poured: u32,
    pub radius: Span,
    pub mass: f64,
    pub mass_rule: MassRule,
    #[serde(alias = "color")]
    pub colour: Option<Colour>,
    pub species: u8,
    pub restitution: Option<f64>,
    pub friction: Option<f64>,
    pub inertia: Option<f64>,
}

/// One number, or a range written `[min, max]` that is drawn from evenly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "WrittenSpan", into = "WrittenSpan")]
pub struct Span {
    pub min: f64,
    pub max: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number or [min, max]")]
enum WrittenSpan {
    One(f64),
    Two(#[serde(with = "xy")] DVec2),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MassRule {
    Equal,
    Radius,
    #[default]
    Area,
}

/// What a click in the room does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Click {
    pub action: ClickAction,
    pub count: u32,
    /// Replaces the velocity that the scene's own balls would have, m/s.
    pub velocity: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClickAction {
    /// Adds balls like the scene's own.
    #[default]
    Add,
    /// Moves the first ball there.
    Move,
}

/// How the window opens the scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Window {
    pub paused: bool,
    /// Simulated seconds in a real one.
    pub play_speed: f64,
    /// 1 fits the room; more comes closer.
    pub zoom: f64,
    /// How far the middle of the view is from the middle of the room, m.
    #[serde(with = "xy")]
    pub pan: DVec2,
    pub instrument: Option<Instrument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Instrument {
    Energy,
    Momentum,
    Ball,
    Gas,
    Positions,
    Impacts,
}

fn ball_radius() -> f64 {
    0.25
}

fn one() -> f64 {
    1.0
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) mod shared {
    use super::*;

    pub fn serialize<S: serde::Serializer>(list: &[impl Serialize], serializer: S) -> Result<S::Ok, S::Error> {
        list.serialize(serializer)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(
        from: D,
    ) -> Result<Arc<Vec<T>>, D::Error> {
        Vec::deserialize(from).map(Arc::new)
    }
}

impl ExtraKeys for Air {
    const KEYS: &[&str] = &["air_density"];

    fn read<'de, A: MapAccess<'de>>(&mut self, _: &str, table: &mut A) -> Result<(), A::Error> {
        table.next_value().map(|density| self.air_density = density)
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            format: FORMAT,
            title: default(),
            description: default(),
            hint: default(),
            seed: 1,
            species: default(),
            traced: default(),
            room: default(),
            physics: default(),
            view: default(),
            sound: default(),
            window: default(),
            click: default(),
            stairs: default(),
            segments: default(),
            pegs: default(),
            arcs: default(),
            paths: default(),
            links: default(),
            emitters: default(),
            scatter: default(),
            balls: default(),
        }
    }
}

impl Default for Scatter {
    fn default() -> Self {
        Self {
            count: 100,
            x: None,
            y: None,
            max_fill: None,
            vx: default(),
            vy: default(),
            speed: default(),
            radius: Span { min: 0.08, max: 0.12 },
            radius_shape: None,
            mass: 1.0,
            mass_rule: default(),
            colour: None,
            species: 0,
            restitution: None,
            friction: None,
            inertia: None,
        }
    }
}

impl Default for Emitter {
    fn default() -> Self {
        let Scatter { radius, mass, mass_rule, colour, species, .. } = default();
        let (position, velocity) = (DVec2::new(6.0, 7.0), DVec2::new(0.0, -2.0));
        Self {
            id: default(),
            position,
            velocity,
            width: 1.0,
            rate: 20.0,
            limit: 500,
            poured: 0,
            radius,
            mass,
            mass_rule,
            colour,
            species,
            restitution: None,
            friction: None,
            inertia: None,
        }
    }
}

impl Default for Window {
    fn default() -> Self {
        Self { paused: false, play_speed: 1.0, zoom: 1.0, pan: DVec2::ZERO, instrument: None }
    }
}

impl Default for Click {
    fn default() -> Self {
        Self { action: ClickAction::Add, count: 1, velocity: None }
    }
}

impl Span {
    pub fn at(value: f64) -> Self {
        Self { min: value, max: value }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { min: self.min * factor, max: self.max * factor }
    }

    pub fn middle(self) -> f64 {
        (self.min + self.max) / 2.0
    }
}

impl From<WrittenSpan> for Span {
    fn from(written: WrittenSpan) -> Self {
        match written {
            WrittenSpan::One(value) => Self::at(value),
            WrittenSpan::Two(ends) => Self { min: ends.x, max: ends.y },
        }
    }
}

impl From<Span> for WrittenSpan {
    fn from(Span { min, max }: Span) -> Self {
        if min == max { Self::One(min) } else { Self::Two(DVec2::new(min, max)) }
    }
}
