//! Refuses a scene that cannot be run, naming the key at fault.

use super::{Ball, Emitter, FORMAT, OwnMaterial, Scatter, Scene, Span};
use crate::physics::limits::{self, Limit, Refusal};
use crate::physics::{BallCollisions, Clearance, Obstacle, Physics, Room, STEP};
use crate::platform::CAPACITY;
use bevy::math::DVec2;
use bevy::platform::collections::HashMap;
use std::f64::consts::PI;

pub const SPECIES: Limit = Limit { min: 0.0, max: 7.0, unit: "" };
pub const CLICK_COUNT: Limit = Limit { min: 0.0, max: 1000.0, unit: "" };
pub const RATE: Limit = Limit { min: 0.0, max: 1e5, unit: "balls/s" };
pub const PLAY_SPEED: Limit = Limit { min: 0.05, max: 4.0, unit: "×" };
pub const ZOOM: Limit = Limit { min: 0.1, max: 2000.0, unit: "" };
pub const TRACED: Limit = Limit { min: 0.0, max: 16.0, unit: "balls" };
const EMITTERS: Limit = Limit { min: 0.0, max: 1000.0, unit: "" };
const SHAPE: Limit = Limit { min: 1.0, max: 1e6, unit: "" };
const FILL: Limit = Limit { min: 1e-4, max: DENSEST, unit: "" };
/// The share of an area that scattered balls may cover. Random discs jam at about 0.84.
pub(super) const DENSEST: f64 = 0.8;
/// Balls that may start on one spot. The work of parting them grows as the square of their number.
const MOST_ON_A_SPOT: u32 = 1000;

/// Impacts in a step that the typical ball of a crowd may be expected to have.
const MOST_IMPACTS: f64 = 20.0;

/// Crowds of over so many balls may fall so many radii from rest in a step. A ball then has about a
/// quarter of that number squared for neighbours, and any more would take minutes or all memory.
const FALLS: [(f64, f64); 3] = [(200.0, 1000.0), (3000.0, 100.0), (100_000.0, 20.0)];

fn each<T>(table: &str, items: &[T], check: impl Fn(&T) -> Result<(), Refusal>) -> Result<(), Refusal> {
    items
        .iter()
        .enumerate()
        .try_for_each(|(i, item)| check(item).map_err(|refusal| refusal.within(format!("{table}[{i}]"))))
}

impl Scene {
    pub fn check(&self) -> Result<(), Refusal> {
        self.check_settings()?;
        each("balls", &self.balls, |ball| ball.check(&self.room))?;
        self.check_space()
    }

    /// Checks all that does not concern where the balls start.
    pub fn check_settings(&self) -> Result<(), Refusal> {
        check_format(self.format)?;
        self.room.check().map_err(|refusal| refusal.within("room"))?;
        self.physics.check().map_err(|refusal| refusal.within("physics"))?;
        limits::AIR_DENSITY.check("physics.air_density", self.physics.extra.air_density)?;
        self.view.check().and(self.view.extra.check()).map_err(|refusal| refusal.within("view"))?;
        self.sound.check().map_err(|refusal| refusal.within("sound"))?;
        CLICK_COUNT.check("click.count", self.click.count.into())?;
        limits::VELOCITY.check_xy("click.velocity", self.click.velocity.unwrap_or_default().into())?;
        PLAY_SPEED.check("window.play_speed", self.window.play_speed)?;
        ZOOM.check("window.zoom", self.window.zoom)?;
        limits::COORDINATE.check_xy("window.pan", self.window.pan)?;
        TRACED.check("traced", self.traced.len() as f64)?;
        for (table, index, obstacle) in self.named_obstacles() {
            obstacle.check().map_err(|refusal| refusal.within(format!("{table}[{index}]")))?;
        }
        each("scatter", &self.scatter, |scatter| scatter.check(&self.room))?;
        each("emitters", &self.emitters, |emitter| emitter.check(&self.room))?;
        EMITTERS.check("emitters", self.emitters.len() as f64)?;
        EMITTERS.check("scatter", self.scatter.len() as f64)?;

        let parts = |obstacle| match obstacle {
            Obstacle::Stairs(stairs) => f64::from(stairs.steps),
            Obstacle::Polyline(path) => path.points.len() as f64,
            _ => 1.0,
        };
        let all_parts = self.obstacles().map(|listed| parts(listed.base)).sum();
        limits::OBSTACLES.check("segments, pegs, arcs, points and steps in all", all_parts)?;
        limits::LINKS.check("links", self.links.len() as f64)?;
        let starting =
            self.balls.len() as u64 + self.scatter.iter().map(|scatter| u64::from(scatter.count)).sum::<u64>();
        each("links", &self.links, |link| link.check(starting))?;
        let random =
            self.scatter.iter().map(|s| s.count).chain(self.emitters.iter().map(|e| e.limit.saturating_sub(e.poured)));
        check_ball_count(random.map(f64::from).sum::<f64>() + self.balls.len() as f64)
    }

    /// Checks that the balls which the scene starts with fit.
    pub fn check_space(&self) -> Result<(), Refusal> {
        if self.physics.ball_collisions == BallCollisions::Off {
            return Ok(());
        }
        let too_many = |key: String, share: f64, of: &str| {
            Refusal::new(key, format!("more balls than fit: they would cover {:.0}% of {of}", 100.0 * share))
        };
        let mut clearance = self.clearance([DVec2::ZERO, DVec2::INFINITY], std::iter::empty());
        let space = self.room.width * self.room.headroom();
        let mut covered: f64 = self.balls.iter().map(|ball| PI * ball.radius * ball.radius).sum();
        if covered > space {
            return Err(too_many("balls".into(), covered / space, "the room"));
        }
        for (index, scatter) in self.scatter.iter().enumerate().filter(|(_, scatter)| scatter.count > 0) {
            let (key, [x, y]) = (format!("scatter[{index}].count"), scatter.region(&self.room));
            let side = |span: Span| (span.max - span.min).max(2.0 * scatter.radius.max);
            let share = scatter.covered_area() / (side(x) * side(y) * free_share(&mut clearance, [x, y]));
            covered += scatter.covered_area();
            if covered > DENSEST * space {
                return Err(too_many(key, covered / space, "the room"));
            } else if share > DENSEST && scatter.count > MOST_ON_A_SPOT / 10 {
                return Err(too_many(key, share, "the free part of their area"));
            }
        }
        let listed = self.balls.iter().map(|ball| (1.0, ball.radius, ball.velocity.length()));
        let fastest = |span: Span| span.min.abs().max(span.max.abs());
        let scattered = self
            .scatter
            .iter()
            .map(|s| (s.count.into(), s.radius.middle(), fastest(s.vx).hypot(fastest(s.vy)) + fastest(s.speed)));
        check_pace(&self.room, listed.chain(scattered))?;
        self.check_crowding()
    }

    /// Checks that steps can be taken. This is no part of [`Self::check`], because every file that
    /// Carom has saved must open.
    pub fn check_playable(&self) -> Result<(), Refusal> {
        let listed = self.balls.iter().map(|ball| (1.0, ball.radius));
        let scattered = self.scatter.iter().map(|s| (s.count.into(), s.radius.middle()));
        let poured = self.emitters.iter().map(|e| (e.limit.saturating_sub(e.poured).into(), e.radius.middle()));
        check_fall(&self.physics, listed.chain(scattered).chain(poured))
    }

    fn check_crowding(&self) -> Result<(), Refusal> {
        let mut spots = HashMap::<_, u32>::new();
        // One ball in 16 finds a crowd of this size as surely, in a fraction of the memory.
        for (index, ball) in self.balls.iter().enumerate().step_by(16) {
            let size = ball.radius.log2().ceil();
            let crowd = spots.entry((size as i32, (ball.position / size.exp2()).as_i64vec2())).or_default();
            *crowd += 16;
            if *crowd > MOST_ON_A_SPOT {
                let problem = format!("more balls than fit: over {MOST_ON_A_SPOT} start on this spot");
                return Err(Refusal::new(format!("balls[{index}].position"), problem));
            }
        }
        Ok(())
    }
}

/// The share of an area that no obstacle takes up, estimated on a grid.
fn free_share(clearance: &mut Clearance, [x, y]: [Span; 2]) -> f64 {
    let at = |span: Span, step: u32| span.min + (span.max - span.min) * (f64::from(step) + 0.5) / 32.0;
    let free = (0..32 * 32).filter(|index| clearance.fits(DVec2::new(at(x, index % 32), at(y, index / 32)), 0.0));
    free.count().max(1) as f64 / 1024.0
}

/// Refuses a crowd so fast that a single step would take minutes. Each kind of ball is given as its
/// count, its radius and its speed.
pub fn check_pace(room: &Room, kinds: impl Iterator<Item = (f64, f64, f64)>) -> Result<(), Refusal> {
    let (mut count, mut widths, mut squares) = (0.0, 0.0, 0.0);
    for (number, radius, speed) in kinds {
        count += number;
        widths += 4.0 * number * radius;
        squares += number * speed * speed;
    }
    let impacts = (squares / count).sqrt() * STEP * widths / (room.width * room.height);
    match count > 50.0 && impacts > MOST_IMPACTS {
        true => Err(Refusal::new(
            "velocity",
            format!(
                "too fast for so many balls: each would have about {impacts:.0} impacts in 1/60 s, and {MOST_IMPACTS} is the most"
            ),
        )),
        false => Ok(()),
    }
}

/// Refuses a crowd that falls so many radii in one step that each ball might meet all the others.
/// Each kind of ball is given as its count and its radius.
pub fn check_fall(physics: &Physics, kinds: impl Iterator<Item = (f64, f64)>) -> Result<(), Refusal> {
    let distance = physics.gravity.length() * STEP * STEP / 2.0;
    // On Earth even the smallest balls are within every limit, so they need not be counted.
    if physics.ball_collisions == BallCollisions::Off
        || FALLS.iter().all(|(_, most)| distance <= most * limits::RADIUS.min)
    {
        return Ok(());
    }
    let (count, radii) =
        kinds.fold((0.0, 0.0), |(count, radii), (number, radius)| (count + number, radii + number * radius));
    let fall = distance / (radii / count);
    if FALLS.iter().any(|&(crowd, most)| count > crowd && fall > most) {
        let problem = format!("too strong for so many small balls: each would fall {fall:.0} radii in 1/60 s");
        return Err(Refusal::new("physics.gravity", problem));
    }
    Ok(())
}

/// Refuses more balls than any scene may have, or than a browser has the memory for.
pub fn check_ball_count(count: f64) -> Result<(), Refusal> {
    limits::BALLS.check("balls in all", count)?;
    match count <= CAPACITY.balls {
        true => Ok(()),
        false => {
            let problem = format!("a browser holds {}, not {count}; the desktop program can open this", CAPACITY.balls);
            Err(Refusal::new("balls in all", problem))
        }
    }
}

pub fn check_format(format: u32) -> Result<(), Refusal> {
    match format {
        1..=FORMAT => Ok(()),
        _ => Err(Refusal::new("format", format!("this Carom reads format {FORMAT}, not {format}; a newer one may"))),
    }
}

fn check_inside(room: &Room, key: &str, point: DVec2) -> Result<(), Refusal> {
    limits::COORDINATE.check_xy(key, point)?;
    match room.contains(point) {
        true => Ok(()),
        false => Err(Refusal::new(key, format!("{point} is outside the {} × {} m room", room.width, room.height))),
    }
}

impl Ball {
    pub fn check(&self, room: &Room) -> Result<(), Refusal> {
        room.check_radius(self.radius)?;
        limits::MASS.check("mass", self.mass)?;
        check_inside(room, "position", self.position)?;
        limits::VELOCITY.check_xy("velocity", self.velocity)?;
        limits::SPIN.check("spin", self.spin)?;
        self.material().check()?;
        SPECIES.check("species", self.species.into())
    }
}

impl Span {
    fn check(self, key: &str, limit: Limit) -> Result<(), Refusal> {
        limit.check(key, self.min)?;
        limit.check(key, self.max)?;
        match self.min <= self.max {
            true => Ok(()),
            false => Err(Refusal::new(key, format!("the least, {}, is above the greatest, {}", self.min, self.max))),
        }
    }
}

impl Scatter {
    pub fn check(&self, room: &Room) -> Result<(), Refusal> {
        limits::BALLS.check("count", self.count.into())?;
        self.radius.check("radius", limits::RADIUS)?;
        room.check_radius(self.radius.max)?;
        self.radius_shape.map_or(Ok(()), |shape| SHAPE.check("radius_shape", shape))?;
        self.max_fill.map_or(Ok(()), |fill| FILL.check("max_fill", fill))?;
        limits::MASS.check("mass", self.mass)?;
        [self.radius.min, self.radius.max]
            .into_iter()
            .try_for_each(|radius| limits::MASS.check("mass", self.mass_of(radius)))?;
        for (key, span) in [("vx", self.vx), ("vy", self.vy), ("speed", self.speed)] {
            span.check(key, limits::VELOCITY)?;
        }
        for (key, span) in [("x", self.x), ("y", self.y)] {
            span.map_or(Ok(()), |span| span.check(key, limits::COORDINATE))?;
        }
        OwnMaterial { restitution: self.restitution, friction: self.friction, inertia: self.inertia }.check()?;
        SPECIES.check("species", self.species.into())
    }
}

impl Emitter {
    fn check(&self, room: &Room) -> Result<(), Refusal> {
        check_inside(room, "position", self.position)?;
        limits::VELOCITY.check_xy("velocity", self.velocity)?;
        Limit { min: 0.0, ..limits::LENGTH }.check("width", self.width)?;
        RATE.check("rate", self.rate)?;
        limits::BALLS.check("limit", self.limit.into())?;
        self.recipe().check(room)
    }
}
