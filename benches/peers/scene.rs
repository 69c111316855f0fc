//! The scenes that are timed, and the measures of their quality.

use bevy::math::DVec2;
use bevy::utils::default;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use std::f64::consts::{PI, TAU};

#[derive(Clone, Copy)]
pub struct Ball {
    pub position: DVec2,
    pub velocity: DVec2,
    pub spin: f64,
    pub radius: f64,
}

#[derive(Default)]
pub struct Scene {
    pub room: DVec2,
    pub gravity: DVec2,
    pub restitution: f64,
    pub friction: f64,
    pub seconds: u32,
    pub balls: Vec<Ball>,
    pub drum: Option<Drum>,
    pub strings: Vec<Cord>,
}

/// A regular polygon that turns about the middle of the room.
#[derive(Clone, Copy)]
pub struct Drum {
    /// To a corner, m.
    pub radius: f64,
    /// rad/s.
    pub spin: f64,
}

/// A string from a ball up to the one before it, or to a fixed point.
#[derive(Clone, Copy)]
pub struct Cord {
    pub ball: usize,
    pub hook: Option<DVec2>,
}

/// A thick block, which is what the other engines do best with for a wall.
pub struct Block {
    pub centre: [f32; 2],
    pub half: [f32; 2],
    /// rad.
    pub angle: f32,
}

type Make = fn(usize) -> Scene;

/// The first three are timed unless others are named.
pub const WORK: [(&str, Make); 11] = [
    ("gas", gas),
    ("bouncy", bouncy),
    ("pile", pile),
    ("dense", dense),
    ("mixed", mixed),
    ("drum", drum),
    ("chains", chains),
    ("spread", spread),
    ("sand", sand),
    ("bullet", bullet),
    ("boulder", boulder),
];
/// Of every ball, kg/m².
pub const DENSITY: f64 = 16.0 / PI;
/// Of every string, m.
pub const CORD_LENGTH: f64 = 0.6;
const BALLS_IN_A_CHAIN: usize = 25;
const DRUM_SIDES: u32 = 7;
/// Half the thickness of a wall, m.
const WALL: f64 = 2.5;
const EARTH: DVec2 = DVec2::new(0.0, -9.81);

/// Elastic, weightless discs that cover 30% of a square room.
fn gas(count: usize) -> Scene {
    let (balls, side) = lattice(count, 1.0, 0.815, 5.0);
    Scene {
        room: DVec2::splat(side),
        gravity: DVec2::ZERO,
        restitution: 1.0,
        friction: 0.0,
        seconds: 5,
        balls,
        ..default()
    }
}

/// Lively balls that rain down, bounce and gather on the floor.
fn bouncy(count: usize) -> Scene {
    let (balls, width) = lattice(count, 4.0, 1.2, 5.0);
    Scene {
        room: DVec2::new(width, width / 2.0),
        gravity: EARTH,
        restitution: 0.8,
        friction: 0.1,
        seconds: 10,
        balls,
        ..default()
    }
}

/// A loose block of dull, rough balls that slumps sideways into a heap.
fn pile(count: usize) -> Scene {
    let (balls, width) = lattice(count, 3.0, 0.65, 1.0);
    Scene {
        room: DVec2::new(1.3 * width, width),
        gravity: EARTH,
        restitution: 0.3,
        friction: 0.3,
        seconds: 10,
        balls,
        ..default()
    }
}

/// A gas of equal discs that cover 70% of the room.
fn dense(count: usize) -> Scene {
    let mut scene = gas(count);
    for ball in &mut scene.balls {
        (ball.position, ball.radius) = (((ball.position / 0.815).floor() + 0.5) * 0.53, 0.25);
    }
    Scene { room: scene.room / 0.815 * 0.53, ..scene }
}

/// The pile with most balls small, down to a share of their size.
fn gravel(count: usize, least: f64) -> Scene {
    let mut scene = pile(count);
    let mut rng = random_numbers();
    scene.balls.iter_mut().for_each(|ball| ball.radius *= least + (1.0 - least) * rng.random::<f64>().powi(3));
    scene
}

/// Radii from 1 to 6.
fn mixed(count: usize) -> Scene {
    gravel(count, 0.25)
}

/// Radii from 1 to 50.
fn spread(count: usize) -> Scene {
    gravel(count, 0.03)
}

/// Dull, rough balls that tumble in a turning heptagon.
fn drum(count: usize) -> Scene {
    let (mut balls, width) = lattice(count, 1.0, 0.65, 1.0);
    let radius = 0.82 * width;
    let room = DVec2::splat(2.0 * radius + 2.0);
    balls.iter_mut().for_each(|ball| ball.position += (room - width) / 2.0);
    let drum = Some(Drum { radius, spin: 0.3 * (EARTH.length() / radius).sqrt() });
    Scene { room, gravity: EARTH, restitution: 0.3, friction: 0.5, seconds: 10, balls, drum, ..default() }
}

/// A curtain of hanging chains that swing into each other.
fn chains(count: usize) -> Scene {
    let hooks = (0..count.div_ceil(BALLS_IN_A_CHAIN)).map(|chain| DVec2::new(8.0 + 1.5 * chain as f64, 17.0));
    let room = DVec2::new(16.0 + 1.5 * hooks.len() as f64, 18.0);
    let mut scene = Scene { room, gravity: EARTH, restitution: 0.5, friction: 0.1, seconds: 10, ..default() };
    let mut rng = random_numbers();
    for hook in hooks {
        let push = DVec2::X * rng.random_range(-4.0..4.0) / BALLS_IN_A_CHAIN as f64;
        for depth in (1..=BALLS_IN_A_CHAIN).map(|place| place as f64) {
            scene.strings.push(Cord { ball: scene.balls.len(), hook: (depth == 1.0).then_some(hook) });
            let position = hook - DVec2::Y * CORD_LENGTH * depth;
            scene.balls.push(Ball { position, velocity: push * depth, spin: 0.0, radius: 0.25 });
        }
    }
    scene
}

fn random_numbers() -> impl RngExt {
    rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1)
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
    let mut rng = random_numbers();
    let columns = (aspect * count as f64).sqrt().ceil() as usize;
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
        DENSITY * PI * self.radius * self.radius
    }
}

impl Drum {
    /// From its middle, m.
    pub fn corners(self) -> impl Iterator<Item = DVec2> {
        (0..DRUM_SIDES).map(move |side| DVec2::from_angle(TAU * f64::from(side) / f64::from(DRUM_SIDES)) * self.radius)
    }

    /// Its sides, about its middle.
    pub fn blocks(self) -> impl Iterator<Item = Block> {
        let half_turn = DVec2::from_angle(PI / f64::from(DRUM_SIDES));
        self.corners().map(move |corner| {
            let outwards = half_turn.rotate(corner) / self.radius;
            let centre = outwards * (self.radius * half_turn.x + WALL);
            let half = [WALL as f32, (self.radius * half_turn.y + WALL) as f32];
            Block { centre: centre.as_vec2().into(), half, angle: outwards.to_angle() as f32 }
        })
    }
}

impl Scene {
    pub fn walls(&self) -> [Block; 4] {
        [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].map(|side| {
            let centre = self.room / 2.0 + side * (self.room / 2.0 + WALL);
            let half = side.perp().abs() * (self.room / 2.0 + WALL) + WALL;
            Block { centre: centre.as_vec2().into(), half: half.as_vec2().into(), angle: 0.0 }
        })
    }

    pub fn energy(&self, balls: &[Ball]) -> f64 {
        let per_kg = |b: &Ball| {
            b.velocity.length_squared() / 2.0 + (b.spin * b.radius).powi(2) / 4.0 - self.gravity.dot(b.position)
        };
        balls.iter().map(|ball| ball.mass() * per_kg(ball)).sum()
    }

    /// With a ball or the room, as a share of the smaller radius, or the worst stretch of a string if that is more.
    pub fn deepest_overlap(&self, balls: &[Ball]) -> f64 {
        let length = |cord: &Cord| {
            balls[cord.ball].position.distance(cord.hook.unwrap_or_else(|| balls[cord.ball - 1].position))
        };
        let stretch = self.strings.iter().map(|cord| length(cord) / CORD_LENGTH - 1.0).fold(0.0, f64::max);
        let mut balls = balls.to_vec();
        balls.sort_by(|a, b| (a.position.x - a.radius).total_cmp(&(b.position.x - b.radius)));
        let deepest = |(index, a): (usize, &Ball)| {
            let near = balls[index + 1..].iter().take_while(|b| b.position.x - b.radius < a.position.x + a.radius);
            let with_room = 1.0 - a.position.min(self.room - a.position).min_element() / a.radius;
            near.map(|b| (a.radius + b.radius - a.position.distance(b.position)) / a.radius.min(b.radius))
                .fold(with_room, f64::max)
        };
        balls.iter().enumerate().map(deepest).fold(stretch, f64::max)
    }
}
