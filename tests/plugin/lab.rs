//! A world to experiment in, and measurements that are independent of the crate's own.

use bevy::math::{DVec2, DVec4};
use bevy::prelude::*;
use carom::*;
use rand::{RngExt, SeedableRng};
use std::collections::HashMap;

pub const G: f64 = 9.81;

pub type SeededRng = rand::rngs::Xoshiro256PlusPlus;

pub fn seeded_rng(seed: u64) -> SeededRng {
    SeededRng::seed_from_u64(seed)
}

/// A point for each degree of a circle.
pub fn circle(centre: DVec2, radius: f64) -> impl Iterator<Item = DVec2> {
    (0..360).map(move |degree| centre + DVec2::from_angle(f64::from(degree).to_radians()) * radius)
}

pub fn xy(x: f64, y: f64) -> DVec2 {
    DVec2::new(x, y)
}

/// Laws with one restitution for everything.
pub fn laws(gravity: f64, restitution: f64, friction: f64) -> Physics {
    let (floor_restitution, wall_restitution, ball_restitution) = (restitution, restitution, restitution);
    Physics { gravity: xy(0.0, -gravity), floor_restitution, wall_restitution, ball_restitution, friction, ..default() }
}

#[track_caller]
pub fn assert_near(got: f64, wanted: f64, tolerance: f64) {
    assert!((got - wanted).abs() <= tolerance, "got {got}, wanted {wanted} ± {tolerance}");
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    pub position: DVec2,
    pub velocity: DVec2,
    pub spin: f64,
    pub radius: f64,
    pub mass: f64,
    pub inertia: f64,
}

pub struct Lab {
    pub app: App,
    pub balls: Vec<Entity>,
    /// What the steps have reported of moving obstacles, J.
    pub work: f64,
}

impl Lab {
    pub fn new(width: f64, height: f64, physics: Physics) -> Self {
        let mut app = App::new();
        app.insert_resource(Workers::new(1)).add_plugins(PhysicsPlugin);
        app.insert_resource(Room { width, height, ceiling: true }).insert_resource(physics);
        Self { app, balls: Vec::new(), work: 0.0 }
    }

    /// `count` balls of radius 0.2 to 0.3 m on a jittered square lattice, in a room that fits them.
    pub fn lattice(count: usize, columns: usize, pitch: f64, speed: f64, physics: Physics) -> Self {
        let (mut lab, mut rng) = (Self::new(columns as f64 * pitch, columns as f64 * pitch, physics), seeded_rng(7));
        for index in 0..count {
            let radius = rng.random_range(0.2..0.3);
            let mut within = |most: f64| xy(rng.random_range(-most..=most), rng.random_range(-most..=most));
            let site = (xy((index % columns) as f64, (index / columns) as f64) + 0.5) * pitch;
            lab.add(site + within(pitch / 2.0 - radius), within(speed), radius, 16.0 * radius * radius);
        }
        lab
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn add(&mut self, position: DVec2, velocity: DVec2, radius: f64, mass: f64) -> Entity {
        let ball = self.world().spawn((Position(position), Velocity(velocity), Radius(radius), Mass(mass))).id();
        self.balls.push(ball);
        ball
    }

    /// Adds a ball of 1 kg and a radius of 0.25 m, with further components.
    pub fn add_with(&mut self, position: DVec2, velocity: DVec2, more: impl Bundle) -> Entity {
        let ball = self.add(position, velocity, 0.25, 1.0);
        self.world().entity_mut(ball).insert(more).id()
    }

    /// Adds a loose block at rest from `corner` on: radii of 0.2 to 0.3 m, 0.75 m apart, all times `scale`.
    pub fn add_block(&mut self, count: usize, columns: usize, scale: f64, corner: DVec2, rng: &mut SeededRng) {
        for index in 0..count {
            let radius = rng.random_range(0.2..0.3);
            let play = xy(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0)) * (0.37 - radius);
            let site = (xy((index % columns) as f64, (index / columns) as f64) + 0.5) * 0.75;
            self.add(corner + (site + play) * scale, DVec2::ZERO, radius * scale, 16.0 * radius * radius);
        }
    }

    /// Despawns the balls that are not to be kept.
    pub fn retain(&mut self, keep: impl Fn(&Ball) -> bool) {
        let (kept, others): (Vec<_>, Vec<_>) =
            self.balls.iter().copied().zip(self.all()).partition(|(_, ball)| keep(ball));
        others.into_iter().for_each(|(entity, _)| _ = self.world().despawn(entity));
        self.balls = kept.into_iter().map(|(entity, _)| entity).collect();
    }

    /// Runs until 99% of the balls sleep, and fails if that takes over `most_seconds`.
    #[track_caller]
    pub fn run_until_asleep(&mut self, most_seconds: u32) {
        let sleeps = (0..most_seconds).any(|_| {
            self.run(1.0);
            100 * self.report().asleep >= 99 * self.balls.len()
        });
        assert!(
            sleeps,
            "{} of {} sleep, and the fastest has {} m/s",
            self.report().asleep,
            self.balls.len(),
            self.top_speed()
        );
    }

    /// Runs for a time, and returns the impacts.
    pub fn run(&mut self, seconds: f64) -> Vec<Impact> {
        let mut impacts = Vec::new();
        for _ in 0..(seconds / STEP).round() as u64 {
            self.world().run_schedule(PhysicsStep);
            self.work += self.report().work;
            impacts.extend(self.world().resource_mut::<Messages<Impact>>().drain());
        }
        impacts
    }

    pub fn ball(&self, index: usize) -> Ball {
        let entity = self.app.world().entity(self.balls[index]);
        let (position, velocity, spin, radius, mass) =
            entity.components::<(&Position, &Velocity, &Spin, &Radius, &Mass)>();
        let inertia = entity.get::<Inertia>().map_or(0.5, |inertia| inertia.0);
        Ball { position: position.0, velocity: velocity.0, spin: spin.0, radius: radius.0, mass: mass.0, inertia }
    }

    pub fn all(&self) -> Vec<Ball> {
        (0..self.balls.len()).map(|index| self.ball(index)).collect()
    }

    pub fn report(&self) -> &StepReport {
        self.app.world().resource()
    }

    pub fn energy(&self) -> f64 {
        let gravity = self.app.world().resource::<Physics>().gravity;
        let energy = |b: &Ball| {
            b.mass
                * (b.velocity.length_squared() / 2.0 + b.inertia * (b.spin * b.radius).powi(2) / 2.0
                    - gravity.dot(b.position))
        };
        self.all().iter().map(energy).sum()
    }

    pub fn top_speed(&self) -> f64 {
        self.all().iter().map(|ball| ball.velocity.length()).fold(0.0, f64::max)
    }

    /// The deepest overlap with a ball or the room, as a share of the smaller radius.
    pub fn overlap(&self) -> f64 {
        let (balls, room) = (self.all(), self.app.world().resource::<Room>());
        let size = 2.0 * balls.iter().map(|ball| ball.radius).fold(0.0, f64::max);
        let (mut cells, mut worst) = (HashMap::<IVec2, Vec<Ball>>::new(), 0.0_f64);
        for a in balls {
            worst =
                worst.max(1.0 - a.position.min(xy(room.width, room.headroom()) - a.position).min_element() / a.radius);
            let cell = (a.position / size).floor().as_ivec2();
            for b in (0..9).filter_map(|near| cells.get(&(cell + IVec2::new(near % 3, near / 3) - 1))).flatten() {
                worst = worst.max((a.radius + b.radius - a.position.distance(b.position)) / a.radius.min(b.radius));
            }
            cells.entry(cell).or_default().push(a);
        }
        worst
    }
}

/// The corners of a regular polygon.
pub fn polygon(centre: DVec2, radius: f64, sides: u32) -> Polyline {
    let corner = |side| centre + DVec2::from_angle(std::f64::consts::TAU * f64::from(side) / f64::from(sides)) * radius;
    Polyline { closed: true, ..Polyline::new((0..sides).map(corner)) }
}

/// Integrates d`state`/dt = `rate` for `seconds`, by Runge-Kutta in steps of 0.1 ms.
pub fn integrate(mut state: DVec4, seconds: f64, rate: impl Fn(DVec4) -> DVec4) -> DVec4 {
    let h = 1e-4;
    for _ in 0..(seconds / h).round() as u32 {
        let first = rate(state);
        let second = rate(state + first * h / 2.0);
        let third = rate(state + second * h / 2.0);
        state += (first + 2.0 * (second + third) + rate(state + third * h)) * h / 6.0;
    }
    state
}

/// Where a pendulum's bob is from its pivot, `seconds` after it was let go at `angle`, under a gravity of `pull`.
pub fn swung(length: f64, angle: f64, pull: f64, seconds: f64) -> DVec2 {
    let end = integrate(DVec4::X * angle, seconds, |s| DVec4::new(s.y, -pull / length * s.x.sin(), 0.0, 0.0));
    xy(end.x.sin(), -end.x.cos()) * length
}
