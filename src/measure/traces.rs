//! Lasting traces of chosen balls, with the apex and the range of their first flight. They outlive a
//! restart, so that two runs can be compared.

use crate::physics::{Impact, PhysicsSet, PhysicsStep, Playback, Position, Radius, STEP, SolverMemory, Velocity};
use crate::scene::{BallId, RulesAct, Scene, TRACED};
use crate::view::{BehindBalls, Colour, Decor, Layers, Look, Shape};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::collections::VecDeque;

/// Points in one trace: about five minutes. The oldest go first.
const MOST_POINTS: usize = 20_000;
/// Traces that are kept from earlier runs and throws.
const MOST_EARLIER: usize = 24;

#[derive(Resource, Clone, Default)]
pub struct Traces {
    chosen: Vec<BallId>,
    /// The oldest first.
    traces: VecDeque<Trace>,
}

#[derive(Clone, PartialEq)]
pub struct Trace {
    /// Its ball, unless it is from an earlier run.
    ball: Option<BallId>,
    pub colour: Colour,
    /// Where the ball's centre has been, m, and when, s.
    points: VecDeque<(DVec2, f64)>,
    /// Where it set off, m.
    pub start: DVec2,
    /// The top and the end of its first flight, each with its time.
    apex: Option<(DVec2, f64)>,
    landing: Option<(DVec2, f64)>,
    /// At the start of this step, m/s.
    velocity: DVec2,
}

/// What there is to see of a trace at some moment.
pub struct Seen<'a> {
    pub trace: &'a Trace,
    /// Its ball has left it, for another throw or another run.
    pub is_earlier: bool,
    pub apex: Option<DVec2>,
    pub landing: Option<DVec2>,
    until: f64,
}

pub fn plugin(app: &mut App) {
    let is_tracing = |traces: Res<Traces>| !traces.chosen.is_empty();
    app.init_resource::<Traces>().add_systems(
        PhysicsStep,
        (
            begin_step.after(PhysicsSet::Before).before(PhysicsSet::Simulate),
            end_step.after(PhysicsSet::Simulate).before(RulesAct),
        )
            .run_if(is_tracing),
    );
}

/// For an app that has the view too.
pub fn drawing_plugin(app: &mut App) {
    app.add_systems(PostUpdate, draw_traces.in_set(BehindBalls));
}

impl Trace {
    fn began(&self) -> f64 {
        self.points.front().map_or(0.0, |(_, time)| *time)
    }

    fn push(&mut self, point: DVec2, time: f64) {
        if self.points.len() == MOST_POINTS {
            self.points.pop_front();
        }
        if self.points.back().is_none_or(|(last, _)| *last != point) {
            self.points.push_back((point, time));
        }
    }
}

impl Traces {
    pub fn of(scene: &Scene) -> Self {
        Self { chosen: scene.traced.iter().copied().map(BallId).collect(), traces: default() }
    }

    pub fn chosen(&self) -> &[BallId] {
        &self.chosen
    }

    pub fn is_empty(&self) -> bool {
        self.traces.is_empty()
    }

    /// Starts or stops tracing balls. Stopping also wipes what they have drawn in this run.
    pub fn choose(&mut self, balls: &[BallId], is_traced: bool) -> Result<(), String> {
        let mut chosen: Vec<_> = self.chosen.iter().copied().filter(|id| !balls.contains(id)).collect();
        if is_traced {
            chosen.extend(balls);
        }
        if !TRACED.holds(chosen.len() as f64) {
            return Err(format!("At most {} balls can leave a trace.", TRACED.max));
        }
        self.traces.retain(|trace| trace.ball.is_none_or(|ball| chosen.contains(&ball)));
        self.chosen = chosen;
        Ok(())
    }

    pub fn wipe(&mut self) {
        self.traces.clear();
    }

    /// Keeps the traces so far for comparison, and goes on with the same balls under their new ids.
    pub fn begin_run(&mut self, next_id_of: impl Fn(BallId) -> Option<BallId>) {
        self.chosen = self.chosen.iter().filter_map(|id| next_id_of(*id)).collect();
        self.traces.iter_mut().for_each(|trace| trace.ball = None);
        // A run that repeats another adds nothing.
        let mut kept = VecDeque::<Trace>::new();
        for trace in self.traces.drain(..).filter(|trace| trace.points.len() > 1) {
            let starts_with =
                |long: &Trace, short: &Trace| long.points.iter().take(short.points.len()).eq(&short.points);
            if !kept.iter().any(|old| starts_with(old, &trace)) {
                kept.retain(|old| !starts_with(&trace, old));
                kept.push_back(trace);
            }
        }
        self.traces = kept;
    }

    pub fn size(&self) -> usize {
        self.traces.iter().map(|trace| trace.points.len()).sum::<usize>() * size_of::<(DVec2, f64)>()
    }

    /// The traces as they were at the time `now` of this run, the oldest first.
    pub fn seen(&self, now: f64) -> impl Iterator<Item = Seen<'_>> {
        let begun = move |trace: &Trace| trace.ball.is_none() || trace.began() <= now;
        self.traces.iter().enumerate().filter(move |(_, trace)| begun(trace)).map(move |(place, trace)| {
            let until = if trace.ball.is_some() { now } else { f64::INFINITY };
            let is_succeeded = self.traces.range(place + 1..).any(|later| later.ball == trace.ball && begun(later));
            let reached = |mark: Option<(DVec2, f64)>| mark.filter(|(_, time)| *time <= until).map(|(point, _)| point);
            let is_earlier = trace.ball.is_none() || is_succeeded;
            Seen { trace, is_earlier, apex: reached(trace.apex), landing: reached(trace.landing), until }
        })
    }

    fn latest_of(&mut self, ball: BallId) -> Option<&mut Trace> {
        self.traces.iter_mut().rfind(|trace| trace.ball == Some(ball))
    }
}

fn begin_step(
    balls: Query<(&BallId, &Position, &Velocity, &Colour)>,
    memory: Res<SolverMemory>,
    mut traces: ResMut<Traces>,
) {
    let now = memory.time();
    // After a rewind, what came later is drawn anew.
    traces.traces.retain(|trace| trace.ball.is_none() || trace.began() < now);
    for trace in traces.traces.iter_mut().filter(|trace| trace.ball.is_some()) {
        trace.points.truncate(trace.points.partition_point(|(_, time)| *time <= now));
        trace.apex.take_if(|(_, time)| *time > now);
        trace.landing.take_if(|(_, time)| *time > now);
    }
    let chosen = traces.chosen.clone();
    for (&id, &Position(start), &Velocity(velocity), &colour) in balls.iter().filter(|(id, ..)| chosen.contains(id)) {
        match traces.latest_of(id).filter(|trace| trace.points.back().is_some_and(|(last, _)| *last == start)) {
            Some(trace) => {
                trace.velocity = velocity;
                trace.colour = colour;
            }
            // It has been put somewhere else.
            None => {
                let points = [(start, now)].into();
                traces.traces.push_back(Trace {
                    ball: Some(id),
                    colour,
                    points,
                    start,
                    apex: None,
                    landing: None,
                    velocity,
                });
            }
        }
    }
    let excess = traces.traces.len().saturating_sub(MOST_EARLIER + chosen.len());
    traces.traces.drain(..excess);
}

fn end_step(
    balls: Query<(Entity, &BallId, &Position, &Velocity, &Radius)>,
    (memory, messages): (Res<SolverMemory>, Res<Messages<Impact>>),
    mut cursor: Local<bevy::ecs::message::MessageCursor<Impact>>,
    mut traces: ResMut<Traces>,
) {
    let now = memory.time();
    let impacts: Vec<_> = cursor.read(&messages).filter(|impact| impact.time >= now - STEP * (1.0 + 1e-9)).collect();
    let chosen = traces.chosen.clone();
    for (entity, id, position, velocity, radius) in balls.iter().filter(|(_, id, ..)| chosen.contains(id)) {
        let Some(trace) = traces.latest_of(*id) else { continue };
        let setting_off = trace.points.back().map_or(position.0, |(last, _)| *last);
        for impact in &impacts {
            for (_, outwards) in impact.balls().filter(|(ball, _)| *ball == entity) {
                let centre = impact.point + outwards * radius.0;
                trace.push(centre, impact.time);
                trace.landing.get_or_insert((centre, impact.time));
            }
        }
        let rising = trace.velocity;
        if trace.landing.is_none() && trace.apex.is_none() && rising.y > 0.0 && velocity.y <= 0.0 {
            // Within the step the acceleration is steady, so the rise is half that at the first speed.
            let until_top = STEP * rising.y / (rising.y - velocity.y);
            let top = setting_off + until_top * rising.midpoint(rising.lerp(velocity.0, until_top / STEP));
            trace.apex = Some((top, now - STEP + until_top));
        }
        trace.push(position.0, now);
    }
}

fn draw_traces(
    traces: Res<Traces>,
    (memory, playback): (Res<SolverMemory>, Res<Playback>),
    (decor, look): (Res<Decor>, Res<Look>),
    mut layers: ResMut<Layers>,
) {
    let inks = decor.inks(&look);
    for seen in traces.seen(memory.time() - (1.0 - playback.progress()) * STEP) {
        let (width, strength) = if seen.is_earlier { (1.5, 0.4) } else { (2.0, 0.95) };
        let colour = inks.faded(seen.trace.colour, strength);
        let points =
            seen.trace.points.iter().take_while(|(_, time)| *time <= seen.until).map(|(point, _)| point.as_vec2());
        layers.behind.extend(points.clone().zip(points.skip(1)).map(|(from, to)| Shape::line(from, to, width, colour)));
    }
}
