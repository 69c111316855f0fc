//! The keys of `[view]` that belong to the scene, and not to the drawing of it.

use super::extended::ExtraKeys;
use super::named::{NamedList, name_or_list};
use super::{Ball, Hits, reading};
use crate::physics::limits::{Limit, Refusal};
use crate::physics::{Radius, SolverMemory};
use crate::view::Colour;
use bevy::prelude::World;
use serde::de::MapAccess;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const CAPTION: Limit = Limit { min: 0.0, max: 200.0, unit: "characters" };

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Style {
    /// What random colours are drawn from; without any, from all hues.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub palette: Vec<Colour>,
    /// The colours of the scattered and the poured balls, by id.
    #[serde(skip_serializing_if = "Vec::is_empty", with = "super::format::shared")]
    pub paint: Arc<Vec<Colour>>,
    pub caption: String,
    pub counter: Counter,
}

/// What the number under the caption counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Counter {
    #[default]
    None,
    Balls,
    /// The hits on all obstacles that have a rule.
    Hits,
    /// The obstacles that have yet to vanish.
    Left,
    Time,
}

#[derive(Deserialize)]
struct Palette(#[serde(deserialize_with = "name_or_list")] Vec<Colour>);

impl NamedList for Colour {
    const WHAT: &str = "a palette's name, or colours such as [\"teal\", \"#ff9f43\"]";
    const LISTS: &[(&str, &str)] = &[
        ("rainbow", "#ff7a6b #ffa94d #ffd75e #5fd6a0 #4fc3f0 #7f96ff #d68cf5"),
        ("neon", "#ff3d9a #ff8a3d #fff04d #3dffa8 #2ee6ff #b06bff"),
        ("sunset", "#ffd56b #ffa05c #ff6b6b #e0529c #9b5de5"),
        ("ocean", "#d6f7ff #7fe3e8 #35c2d9 #3a8fe0 #5b6cf0"),
        ("forest", "#e8e394 #a8d672 #5cb870 #2e9480 #c98f52"),
        ("pastel", "#ffb8c2 #ffd9ad #fdf5b5 #b8f0cc #b3dcff #d6c2ff"),
    ];
}

impl ExtraKeys for Style {
    const KEYS: &[&str] = &["palette", "paint", "caption", "counter"];

    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, table: &mut A) -> Result<(), A::Error> {
        match key {
            "palette" => self.palette = table.next_value::<Palette>()?.0,
            "paint" => self.paint = Arc::new(table.next_value()?),
            "caption" => self.caption = table.next_value()?,
            _ => self.counter = table.next_value()?,
        }
        Ok(())
    }
}

impl Style {
    pub fn check(&self) -> Result<(), Refusal> {
        CAPTION.check("caption", self.caption.chars().count() as f64)
    }

    /// Gives their paint to balls whose ids run on from `first_id`.
    pub fn paint_over(&self, first_id: usize, balls: &mut [Ball]) {
        let paint = self.paint.get(first_id..).unwrap_or_default();
        balls.iter_mut().zip(paint).for_each(|(ball, colour)| ball.colour = Some(*colour));
    }
}

impl Counter {
    /// What it shows at present.
    pub fn text(self, world: &World) -> String {
        let counted = |count: u64, thing: &str| format!("{count} {thing}{}", if count == 1 { "" } else { "s" });
        match self {
            Self::None => String::new(),
            Self::Balls => counted(reading::<&Radius>(world).iter(world).len() as u64, "ball"),
            Self::Hits => counted(world.resource::<Hits>().total(world.resource()), "hit"),
            Self::Left => format!("{} left", world.resource::<Hits>().yet_to_vanish(world.resource())),
            Self::Time => format!("{:.1} s", world.resource::<SolverMemory>().time()),
        }
    }
}
