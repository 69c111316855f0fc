//! The scenes that are timed, and the measures of their quality.

use bevy::math::DVec2;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy)]
pub struct Ball {
    pub position: DVec2,
    pub velocity: DVec2,
    pub spin: f64,
    pub radius: f64,
}

pub struct Scene {
    pub room: DVec2,
    pub gravity: DVec2,
    pub restitution: f64,
    pub friction: f64,
    pub seconds: u32,
    pub balls: Vec<Ball>,
}

type Make = fn(usize) -> Scene;

/// The first three are timed unless others are named.
pub const WORK: [(&str, Make); 7] = [
    ("gas", gas),
    ("bouncy", bouncy),
    ("pile", pile),
    ("dense", dense),
    ("sand", sand),
    ("bullet", bullet),
    ("boulder", boulder),
];
/// Of every ball, kg/m².
pub const DENSITY: f64 = 16.0 / std::f64::consts::PI;
const EARTH: DVec2 = DVec2::new(0.0, -9.81);

/// Elastic, weightless discs that cover 30% of a square room.
fn gas(count: usize) -> Scene {
    let (balls, side) = lattice(count, 1.0, 0.815, 5.0);
    Scene { room: DVec2::splat(side), gravity: DVec2::ZERO, restitution: 1.0, friction: 0.0, seconds: 5, balls }
}

/// Lively balls that rain down, bounce and gather on the floor.
fn bouncy(count: usize) -> Scene {
    let (balls, width) = lattice(count, 4.0, 1.2, 5.0);
    Scene { room: DVec2::new(width, width / 2.0), gravity: EARTH, restitution: 0.8, friction: 0.1, seconds: 10, balls }
}

/// A loose block of dull, rough balls that slumps sideways into a heap.
fn pile(count: usize) -> Scene {
    let (balls, width) = lattice(count, 3.0, 0.65, 1.0);
    Scene { room: DVec2::new(1.3 * width, width), gravity: EARTH, restitution: 0.3, friction: 0.3, seconds: 10, balls }
}

/// A gas of equal discs that cover 70% of the room.
fn dense(count: usize) -> Scene {
    let mut scene = gas(count);
    for ball in &mut scene.balls {
        (ball.position, ball.radius) = (((ball.position / 0.815).floor() + 0.5) * 0.53, 0.25);
    }
    Scene { room: scene.room / 0.815 * 0.53, ..scene }
}

/// The pile, shrunk until its balls have a radius of 2 cm.
fn sand(count: usize) -> Scene {
    let (mut scene, scale) = (pile(count), 0.08);
    for ball in &mut scene.balls {
        (ball.position, ball.velocity, ball.radius) =
            (ball.position * scale, ball.velocity * scale.sqrt(), ball.radius * scale);
    }
    Scene { room: scene.room * scale, ..scene }
}

/// The gas, with one ball at 300 m/s.
fn bullet(count: usize) -> Scene {
    let mut scene = gas(count);
    scene.balls[0].velocity = DVec2::new(300.0, 0.0);
    scene
}

/// The pile, with a ball of a hundred times the radius that falls on it.
fn boulder(count: usize) -> Scene {
    let mut scene = pile(count);
    let top = scene.balls.iter().map(|ball| ball.position.y).fold(0.0, f64::max);
    scene.room = scene.room.max(DVec2::new(52.0, top + 52.0));
    let position = DVec2::new(scene.room.x / 2.0, top + 26.0);
    scene.balls.push(Ball { position, velocity: DVec2::ZERO, spin: 0.0, radius: 25.0 });
    scene
}

/// A block of balls `aspect` times as wide as it is high, in shuffled order, and its width.
fn lattice(count: usize, aspect: f64, pitch: f64, rms_speed: f64) -> (Vec<Ball>, f64) {
    let (mut rng, columns) =
        (rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1), (aspect * count as f64).sqrt().ceil() as usize);
    let ball = |index: usize| {
        let radius = rng.random_range(0.2..0.3);
        let mut within = |most: f64| DVec2::new(rng.random_range(-most..most), rng.random_range(-most..most));
        let site = (DVec2::new((index % columns) as f64, (index / columns) as f64) + 0.5) * pitch;
        Ball {
            position: site + within(pitch / 2.0 - radius - 0.005),
            velocity: within(rms_speed * 1.5_f64.sqrt()),
            spin: 0.0,
            radius,
        }
    };
    let mut balls: Vec<_> = (0..count).map(ball).collect();
    balls.shuffle(&mut rng);
    (balls, columns as f64 * pitch)
}

impl Ball {
    pub fn mass(&self) -> f64 {
        DENSITY * std::f64::consts::PI * self.radius * self.radius
    }
}

impl Scene {
    /// The sides of the room as thick blocks, which is what the other engines do best with: each
    /// centre and half its size.
    pub fn walls(&self) -> [([f32; 2], [f32; 2]); 4] {
        [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].map(|side| {
            let (centre, half) =
                (self.room / 2.0 + side * (self.room / 2.0 + 2.5), side.perp().abs() * (self.room / 2.0 + 2.5) + 2.5);
            (centre.as_vec2().into(), half.as_vec2().into())
        })
    }

    pub fn energy(&self, balls: &[Ball]) -> f64 {
        let per_kg = |b: &Ball| {
            b.velocity.length_squared() / 2.0 + (b.spin * b.radius).powi(2) / 4.0 - self.gravity.dot(b.position)
        };
        balls.iter().map(|ball| ball.mass() * per_kg(ball)).sum()
    }

    /// With a ball or the room, as a share of the smaller radius.
    pub fn deepest_overlap(&self, balls: &[Ball]) -> f64 {
        let mut balls = balls.to_vec();
        balls.sort_by(|a, b| (a.position.x - a.radius).total_cmp(&(b.position.x - b.radius)));
        let deepest = |(index, a): (usize, &Ball)| {
            let near = balls[index + 1..].iter().take_while(|b| b.position.x - b.radius < a.position.x + a.radius);
            let with_room = 1.0 - a.position.min(self.room - a.position).min_element() / a.radius;
            near.map(|b| (a.radius + b.radius - a.position.distance(b.position)) / a.radius.min(b.radius))
                .fold(with_room, f64::max)
        };
        balls.iter().enumerate().map(deepest).fold(0.0, f64::max)
    }
}
