//! Fading trails that pass through each point of impact.

use super::layer::{Layers, Shape};
use super::{Colour, Decor, Look};
use crate::physics::{Impact, Playback, Position, Radius, STEP, SolverMemory, Spin, Track};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use std::collections::VecDeque;

/// Points in all trails together. The more balls there are, the shorter each trail is.
const MOST_POINTS: usize = 30_000;
const SHORTEST: usize = 8;

/// Where each ball has been, and when, s.
#[derive(Resource, Default)]
pub struct Trails {
    points: EntityHashMap<VecDeque<(Vec2, f64)>>,
    /// How long a point lasts, s.
    life: f64,
}

pub fn extend_trails(
    balls: Query<(Entity, &Position, &Radius, &Track, &Spin)>,
    (look, memory): (Res<Look>, Res<SolverMemory>),
    mut impacts: MessageReader<Impact>,
    mut trails: ResMut<Trails>,
) {
    let Trails { points, life } = &mut *trails;
    if !look.trails {
        points.clear();
        return impacts.clear();
    }
    let (count, now) = (balls.iter().len().max(1), memory.time());
    let affordable = (MOST_POINTS / count).max(SHORTEST);
    let steps = affordable.min((look.trail_seconds / STEP).round() as usize).max(1);
    *life = steps as f64 * STEP;
    points.retain(|ball, _| balls.contains(*ball));
    if points.len() < count.min(MOST_POINTS / SHORTEST) {
        for (ball, position, _, track, spin) in balls.iter().step_by(count * SHORTEST / MOST_POINTS + 1) {
            points.entry(ball).or_insert_with(|| [(track.shown(position, spin, 0.0).0, now - STEP)].into());
        }
    }
    // In a crowd the trails are too small for their corners to show.
    for impact in impacts.read().filter(|_| affordable > SHORTEST) {
        for (ball, outwards) in impact.balls() {
            if let (Some(trail), Ok((_, _, radius, ..))) = (points.get_mut(&ball), balls.get(ball)) {
                trail.push_back(((impact.point + outwards * radius.0).as_vec2(), impact.time));
            }
        }
    }
    for (ball, trail) in points.iter_mut() {
        let Ok((_, position, _, track, spin)) = balls.get(*ball) else { continue };
        // A ball that was put somewhere else starts a new trail.
        let (start, last) =
            (track.shown(position, spin, 0.0).0, trail.iter().rfind(|(_, time)| *time <= now - STEP * 0.999_999));
        if last.is_some_and(|(point, _)| point.distance(start) > 1e-3 * (1.0 + start.length())) {
            trail.retain(|(_, time)| *time > now - STEP * 0.999_999);
        }
        trail.push_back((position.as_vec2(), now));
        while trail.len() > 2 * steps.max(SHORTEST) || trail[0].1 < now - *life {
            trail.pop_front();
        }
    }
}

pub fn draw_trails(
    balls: Query<(&Position, &Spin, &Track, &Radius, Option<&Colour>)>,
    (trails, look, decor): (Res<Trails>, Res<Look>, Res<Decor>),
    (memory, playback): (Res<SolverMemory>, Res<Playback>),
    mut layers: ResMut<Layers>,
) {
    let now = memory.time() - (1.0 - playback.progress()) * STEP;
    let inks = decor.inks(&look);
    let width = if trails.points.len() <= 100 { 3.5 } else { 1.0 };
    for (ball, trail) in trails.points.iter().filter(|_| look.trails) {
        let Ok((position, spin, track, radius, colour)) = balls.get(*ball) else { continue };
        let mut to = track.shown(position, spin, playback.progress()).0;
        let first = layers.behind.len();
        for &(from, time) in trail.iter().rev().filter(|(_, time)| *time < now) {
            let strength = (1.0 - (now - time) / trails.life).max(0.0) as f32;
            let ink = inks.faded(colour.copied().unwrap_or_default(), 0.8 * strength);
            let half_width = (look.trail_width * radius.0) as f32 * strength;
            layers.behind.push(match half_width > 0.0 {
                true => Shape::capsule(from, to, half_width, ink),
                false => Shape::line(from, to, 1.0_f32.lerp(width, strength), ink),
            });
            to = from;
        }
        // The newer part lies over the older.
        layers.behind[first..].reverse();
    }
}
