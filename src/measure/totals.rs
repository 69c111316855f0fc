//! Sums over all balls.

use crate::physics::{Inertia, Link, Mass, Physics, Position, Radius, Room, Spin, Velocity};
use crate::scene::{SPECIES, Species};
use bevy::math::DVec2;
use bevy::prelude::*;

pub const SPECIES_COUNT: usize = SPECIES.max as usize + 1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub balls: usize,
    /// Kinetic energy of straight motion, J.
    pub translational: f64,
    /// Kinetic energy of spin, J.
    pub rotational: f64,
    /// Potential energy, J, from zero at the room's bottom left corner.
    pub potential: f64,
    /// The energy in springs, J.
    pub elastic: f64,
    /// kg m/s.
    pub momentum: DVec2,
    /// The number of balls of each species, and their kinetic energy of straight motion, J.
    pub species: [(usize, f64); SPECIES_COUNT],
}

impl Totals {
    pub fn of(world: &mut World) -> Self {
        let (mut totals, mut moment) = (Self::default(), DVec2::ZERO);
        let mut balls = world.query::<(&Position, &Velocity, &Spin, &Radius, &Mass, &Species)>();
        balls.iter(world).for_each(|(position, velocity, spin, radius, mass, species)| {
            let (count, energy) = &mut totals.species[usize::from(species.0) % SPECIES_COUNT];
            *count += 1;
            *energy += mass.0 * velocity.length_squared() / 2.0;
            totals.rotational += mass.0 * (spin.0 * radius.0).powi(2) / 4.0;
            totals.momentum += mass.0 * velocity.0;
            moment += mass.0 * position.0;
        });
        // Those were all counted as discs.
        for (inertia, spin, radius, mass) in world.query::<(&Inertia, &Spin, &Radius, &Mass)>().iter(world) {
            totals.rotational += (inertia.0 - Inertia::DISC.0) * mass.0 * (spin.0 * radius.0).powi(2) / 2.0;
        }
        let mut links = world.query::<&Link>();
        for link in links.iter(world) {
            let ends = link.ends(|ball| world.get::<Position>(ball).map(|position| position.0));
            totals.elastic += ends.map_or(0.0, |[from, to]| link.energy(from.distance(to)));
        }
        totals.balls = totals.species.iter().map(|(count, _)| count).sum();
        totals.translational = totals.species.iter().map(|(_, energy)| energy).sum();
        totals.potential = 0.0 - world.resource::<Physics>().gravity.dot(moment);
        totals
    }

    pub fn kinetic(&self) -> f64 {
        self.translational + self.rotational
    }

    pub fn energy(&self) -> f64 {
        self.kinetic() + self.potential + self.elastic
    }

    /// The mean kinetic energy of straight motion, J. In two dimensions that is kT.
    pub fn temperature(&self) -> f64 {
        self.translational / self.balls.max(1) as f64
    }

    /// The temperature of one species, if it has any balls.
    pub fn temperature_of(&self, species: usize) -> Option<f64> {
        let (count, energy) = self.species[species];
        (count > 0).then(|| energy / count as f64)
    }
}

/// The length of the room's sides, m.
pub fn perimeter(room: &Room) -> f64 {
    2.0 * room.height + room.width * if room.ceiling { 2.0 } else { 1.0 }
}

/// The mean force on each of `length` metres, N/m, from the impulse on them in `seconds`.
pub fn pressure(impulse: f64, length: f64, seconds: f64) -> f64 {
    if length * seconds > 0.0 { impulse / (length * seconds) } else { 0.0 }
}
