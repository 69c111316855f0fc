//! A weightless gas that a piston works on. It no longer fills the room, so its own box is measured.

use crate::physics::{Motion, Physics, Position, Radius, Room};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::f64::consts::PI;

/// A gas has at least so many balls, or the box around them would say little of the space that they have.
const FEWEST_BALLS: usize = 50;
/// The gas wets a side of the room that it comes within this share of its own size of.
const WETTING: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cylinder {
    /// Of the box that the balls' centres fill, m².
    pub area: f64,
    /// The length of the room's sides that the gas presses on, m.
    pub wetted: f64,
    /// The area of the balls, m².
    covered: f64,
}

impl Cylinder {
    /// The gas, if there is no gravity and all that moves slides without turning.
    pub fn of(world: &mut World) -> Option<Self> {
        let slides = |motion: &Motion| motion.spin == 0.0 && motion.swing == 0.0;
        let has_piston = world.query::<&Motion>().iter(world).map(slides).reduce(|all, one| all && one)?;
        let mut balls = world.query::<(&Position, &Radius)>();
        let count = balls.iter(world).len();
        if !has_piston || count < FEWEST_BALLS || world.resource::<Physics>().gravity != DVec2::ZERO {
            return None;
        }
        let (mut low, mut high, mut covered) = (DVec2::INFINITY, DVec2::NEG_INFINITY, 0.0);
        for (position, radius) in balls.iter(world) {
            low = low.min(position.0);
            high = high.max(position.0);
            covered += PI * radius.0 * radius.0;
        }
        let room = world.resource::<Room>();
        let size = high - low;
        let radius = (covered / count as f64 / PI).sqrt();
        let gaps = [low, DVec2::new(room.width, room.headroom()) - high].map(|gap| gap - radius);
        let sides = gaps.map(|gap| DVec2::select(gap.cmple(WETTING * size), size.yx() + 2.0 * radius, DVec2::ZERO));
        let area = size.element_product();
        (area > covered).then_some(Self { area, wetted: (sides[0] + sides[1]).element_sum(), covered })
    }

    /// A number that the temperature stays in proportion to when the gas is slowly compressed. For points
    /// it goes as 1 / area. This is the integral of Henderson's equation of state for hard discs.
    pub fn adiabat(&self) -> f64 {
        let filled = self.covered / self.area;
        filled * (1.0 - filled).powf(-7.0 / 8.0) * (9.0 / 8.0 / (1.0 - filled)).exp()
    }
}
