//! Makes random balls, and finds them places apart from each other.

use super::{Ball, Emitter, MassRule, Scatter, Scene, Span, Style};
use crate::physics::{Clearance, Room};
use crate::view::Colour;
use bevy::color::Color;
use bevy::math::DVec2;
use bevy::prelude::default;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, Gamma, UnitCircle};
use std::f64::consts::PI;
use std::sync::Arc;

/// A generator whose numbers are the same on every platform and in every release of `rand`. What that
/// crate makes of them, such as a shuffle, may change with its release.
pub type SeededRng = rand::rngs::Xoshiro256PlusPlus;

/// A generator of its own for each `purpose`, so that one part of a scene does not reshuffle the others.
pub fn seeded_rng(seed: u64, purpose: u64) -> SeededRng {
    SeededRng::seed_from_u64(SeededRng::seed_from_u64(seed).random::<u64>() ^ purpose)
}

impl Style {
    /// It takes one number whatever the palette, so that a palette changes nothing but the colours.
    pub(super) fn draw(&self, rng: &mut SeededRng) -> Colour {
        let hue: f32 = rng.random_range(0.0..360.0);
        let own = self.palette.get((hue * 1000.0) as usize % self.palette.len().max(1));
        own.copied().unwrap_or_else(|| Color::hsl(hue, 0.85, 0.6).into())
    }
}

impl Span {
    fn draw(self, rng: &mut SeededRng) -> f64 {
        self.min + (self.max - self.min) * rng.random::<f64>()
    }
}

impl Scatter {
    pub fn mass_of(&self, radius: f64) -> f64 {
        let size = radius / self.radius.middle();
        match self.mass_rule {
            MassRule::Equal => self.mass,
            MassRule::Radius => self.mass * size,
            MassRule::Area => self.mass * size * size,
        }
    }

    /// The area that the balls cover on average, m².
    pub fn covered_area(&self) -> f64 {
        let (middle, range) = (self.radius.middle(), self.radius.max - self.radius.min);
        let even = range * range / 12.0;
        let variance = self.radius_shape.map_or(even, |shape| even.min(middle * middle / shape));
        f64::from(self.count) * PI * (middle * middle + variance)
    }

    /// The ranges of x and y that the balls lie in, cut to the room.
    pub fn region(&self, room: &Room) -> [Span; 2] {
        let cut = |span: Option<Span>, whole: f64, most: f64| {
            span.map_or(Span { min: 0.0, max: whole }, |span| Span {
                min: span.min.clamp(0.0, most),
                max: span.max.clamp(0.0, most),
            })
        };
        [cut(self.x, room.width, room.width), cut(self.y, room.height, room.headroom())]
    }

    /// One random ball at `position`.
    pub fn ball(&self, position: DVec2, style: &Style, rng: &mut SeededRng) -> Ball {
        let gamma = self.radius_shape.and_then(|shape| Gamma::new(shape, self.radius.middle() / shape).ok());
        let within = |radius: &f64| (self.radius.min..=self.radius.max).contains(radius);
        let drawn = gamma.and_then(|gamma| gamma.sample_iter(&mut *rng).take(20).find(within));
        let radius = drawn.unwrap_or_else(|| self.radius.draw(rng));
        let direction = DVec2::from_array(UnitCircle.sample(rng));
        let velocity = DVec2::new(self.vx.draw(rng), self.vy.draw(rng)) + direction * self.speed.draw(rng);
        let colour = self.colour.or_else(|| Some(style.draw(rng)));
        let Self { species, restitution, friction, inertia, .. } = *self;
        Ball {
            position,
            velocity,
            radius,
            mass: self.mass_of(radius),
            spin: 0.0,
            colour,
            species,
            restitution,
            friction,
            inertia,
        }
    }

    /// Appends the balls. Each gets a site of its own on a honeycomb, and a random place within it.
    /// The honeycomb is refined until enough sites are free; where the balls then overlap, the
    /// physics eases them apart.
    fn place(&self, scene: &Scene, clearance: &mut Clearance, rng: &mut SeededRng, balls: &mut Vec<Ball>) {
        let ([x, y], count, largest) = (self.region(&scene.room), self.count as usize, self.radius.max);
        let middle = DVec2::new(x.middle(), y.middle());
        let extent = (DVec2::new(x.max - x.min, y.max - y.min) - 2.0 * largest).max(DVec2::ZERO);
        let sparse =
            (extent.element_product() / (2.0 * count as f64)).sqrt().max(extent.max_element() / (2.0 * count as f64));
        let mut pitch = sparse.max(2.0 * largest);
        let mut sites = Vec::new();
        for _ in 0..60 {
            let all = honeycomb(middle, extent, pitch);
            let crowded = all.size_hint().0 > 20 * count + 1000;
            sites = all.filter(|site| clearance.fits(*site, largest.min(pitch / 2.0))).collect();
            if sites.len() >= count || crowded {
                break;
            }
            // Stop once at the pitch where the balls just touch.
            pitch = if pitch > 2.0 * largest { (pitch * 0.9).max(2.0 * largest) } else { pitch * 0.93 };
        }
        if sites.is_empty() {
            sites.push(middle);
        }
        sites.shuffle(rng);
        for &site in sites.iter().cycle().take(count) {
            let mut ball = self.ball(site, &scene.view.extra, rng);
            let play = DVec2::from_array(UnitCircle.sample(rng))
                * rng.random::<f64>().sqrt()
                * (pitch / 2.0 - ball.radius).max(0.0);
            let moved = (site + play).clamp(middle - extent / 2.0, middle + extent / 2.0);
            if clearance.fits(moved, ball.radius) {
                ball.position = moved;
            }
            balls.push(ball);
        }
    }
}

/// Points `pitch` apart that fill a box of size `extent` around `middle`.
fn honeycomb(middle: DVec2, extent: DVec2, pitch: f64) -> impl Iterator<Item = DVec2> {
    let rise = pitch * 0.75_f64.sqrt();
    let staggered = extent.x >= pitch / 2.0;
    let (rise, stagger) = if staggered { (rise, pitch / 2.0) } else { (pitch, 0.0) };
    let (columns, rows) = (((extent.x - stagger) / pitch) as usize + 1, (extent.y / rise) as usize + 1);
    let corner = middle - DVec2::new((columns - 1) as f64 * pitch + stagger, (rows - 1) as f64 * rise) / 2.0;
    (0..rows * columns).map(move |index| {
        let (row, column) = (index / columns, index % columns);
        corner + DVec2::new(column as f64 * pitch + (row % 2) as f64 * stagger, row as f64 * rise)
    })
}

impl Scene {
    /// The kind of ball that the user adds: the first that the scene scatters, pours or lists.
    pub fn recipe(&self) -> Scatter {
        let like = |ball: &Ball| Scatter {
            radius: Span::at(ball.radius),
            mass: ball.mass,
            colour: ball.colour,
            species: ball.species,
            restitution: ball.restitution,
            friction: ball.friction,
            inertia: ball.inertia,
            ..default()
        };
        let own = self
            .scatter
            .first()
            .copied()
            .or(self.emitters.first().map(Emitter::recipe))
            .or(self.balls.first().map(like));
        own.unwrap_or_default()
    }

    /// Gives a random colour to each listed ball that has none.
    pub fn fill_in_colours<'a>(&self, balls: impl IntoIterator<Item = &'a mut Ball>) {
        let mut colours = seeded_rng(self.seed, 0);
        for ball in balls {
            ball.colour.get_or_insert_with(|| self.view.extra.draw(&mut colours));
        }
    }

    /// Gives each ball of a run the colour at its id.
    pub fn paint(&mut self, colours: Vec<Colour>) {
        let listed = Arc::make_mut(&mut self.balls);
        listed.iter_mut().zip(&colours).for_each(|(ball, colour)| ball.colour = Some(*colour));
        self.view.extra.paint = Arc::new(if colours.len() > listed.len() { colours } else { Vec::new() });
    }

    /// Every ball at the start, in the order of their ids.
    pub fn starting_balls(&self) -> Vec<Ball> {
        let mut balls = self.balls.to_vec();
        self.fill_in_colours(&mut balls);
        for (purpose, scatter) in (1..).zip(&self.scatter).filter(|(_, scatter)| scatter.count > 0) {
            let ([x, y], largest) = (scatter.region(&self.room), scatter.radius.max);
            let corners = [DVec2::new(x.min, y.min) - largest, DVec2::new(x.max, y.max) + largest];
            let mut clearance = self.clearance(corners, balls.iter().map(|ball| (ball.position, ball.radius)));
            scatter.place(self, &mut clearance, &mut seeded_rng(self.seed, purpose), &mut balls);
        }
        self.view.extra.paint_over(self.balls.len(), &mut balls[self.balls.len()..]);
        balls
    }
}
