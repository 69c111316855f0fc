//! Carries out the rules for the hits of one step.

use super::space::Space;
use super::{Hits, OnHit, Removed};
use crate::physics::{Fixture, Impact, Load, Position, Radius, SolverMemory, StepReport, Struck, direction};
use crate::scene::ball_state::ball_state;
use crate::scene::obstacles::{ObstacleKeys, Ruled, sync_obstacles};
use crate::scene::{
    Ball, BallId, Scene, SeededRng, add_balls, present_obstacles, reading, seeded_rng, set_ball, sync_links,
};
use bevy::math::DVec2;
use bevy::prelude::*;
use rand::RngExt;

/// The gap, as a share of its radius, within which a ball lies on an obstacle.
const LYING: f64 = 0.01;
/// The most that a copy's course differs from that of its ball, rad.
const COPY_SPREAD: f64 = 0.6;
/// Spots that are tried for a copy, and how far round from straight out they may lie, rad.
const COPY_TRIES: usize = 6;
const COPY_ARC: f64 = 1.4;
/// Sets the rules' random numbers apart from those of the emitters, which count up from 0.
const PURPOSE: u64 = (1 << 20) - 1;

struct RuleHit {
    ball: Entity,
    obstacle: ObstacleKeys,
    rule: OnHit,
    /// The unit vector from the obstacle to the ball.
    outwards: DVec2,
}

pub fn apply_rules(world: &mut World) {
    let mut hits = impacts_on_rules(world);
    hits.extend(balls_lying_on_drains(world));
    world.resource_mut::<Removed>().0.clear();
    if hits.is_empty() {
        return;
    }
    let step = world.resource::<SolverMemory>().steps();
    let mut rng = seeded_rng(world.resource::<Scene>().seed, step << 20 | PURPOSE);
    let needing_space = hits.iter().filter(|hit| hit.rule.copy || hit.rule.grow.is_some());
    let mut space = Space::around(world, needing_space.map(|hit| hit.ball));
    let mut copies = Vec::new();
    let mut has_any_vanished = false;
    for hit in hits {
        let Some(ball) = world.get_entity(hit.ball).ok().and_then(ball_state) else { continue };
        let mut counts = world.resource_mut::<Hits>();
        if counts.has_vanished(&hit.obstacle) {
            continue;
        }
        let count = counts.on(&hit.obstacle).saturating_add(1);
        counts.0.insert(hit.obstacle.id, count);
        has_any_vanished |= counts.has_vanished(&hit.obstacle);

        let changed = hit.change(ball, world.resource(), space.as_mut(), &mut rng);
        if let Some(space) = space.as_mut().filter(|_| hit.rule.copy) {
            copies.extend(hit.copy(changed, space, &mut rng));
        }
        if hit.rule.remove {
            remove(world, hit.ball);
        } else if changed != ball {
            set_ball(&mut world.entity_mut(hit.ball), &changed);
        }
    }
    if !copies.is_empty() {
        add_balls(world, copies);
    }
    if !world.resource::<Removed>().0.is_empty() {
        sync_links(world);
    }
    if has_any_vanished {
        world.resource_scope(|world, scene: Mut<Scene>| sync_obstacles(world, &scene, None));
    }
}

fn impacts_on_rules(world: &World) -> Vec<RuleHit> {
    let impacts = world.resource::<Messages<Impact>>().iter_current_update_messages();
    let earlier = impacts.len().saturating_sub(world.resource::<StepReport>().impacts);
    let hits = impacts.skip(earlier).filter_map(|impact| {
        let Struck::Surface(_, Some(obstacle)) = impact.other else { return None };
        let obstacle = world.get::<Ruled>(obstacle)?.0;
        Some(RuleHit { ball: impact.ball, obstacle, rule: obstacle.on_hit?, outwards: -impact.normal })
    });
    hits.collect()
}

/// A ball can roll or sink onto an obstacle with no impact. One that removes balls takes those too.
fn balls_lying_on_drains(world: &World) -> Vec<RuleHit> {
    let drains = present_obstacles(world).filter_map(|(listed, pose)| {
        let rule = listed.extra.on_hit.filter(|rule| rule.remove)?;
        let fixture = Fixture { placement: pose.progress.placement, ..listed.fixture() };
        Some((listed.extra, rule, fixture.bounds(), fixture))
    });
    let drains: Vec<_> = drains.collect();
    let Some([low, high]) = drains.iter().map(|drain| drain.2).reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]) else {
        return Vec::new();
    };
    let mut hits = Vec::new();
    for (ball, id, position, radius, load) in reading::<(Entity, &BallId, &Position, &Radius, &Load)>(world).iter(world)
    {
        let reach = radius.0 * (1.0 + LYING);
        let is_near = |[low, high]: [DVec2; 2]| position.clamp(low, high).distance_squared(position.0) <= reach * reach;
        if load.0 == 0.0 || !is_near([low, high]) {
            continue;
        }
        let touches = |fixture: &Fixture| fixture.outline().any(|part| part.distance_to(position.0) <= reach);
        if let Some(&(obstacle, rule, ..)) =
            drains.iter().find(|(.., bounds, fixture)| is_near(*bounds) && touches(fixture))
        {
            hits.push((*id, RuleHit { ball, obstacle, rule, outwards: DVec2::Y }));
        }
    }
    hits.sort_by_key(|(id, _)| *id);
    hits.into_iter().map(|(_, hit)| hit).collect()
}

fn remove(world: &mut World, ball: Entity) {
    let id = world.get::<BallId>(ball).copied();
    world.resource_mut::<Removed>().0.extend(id.map(|id| (ball, id)));
    world.despawn(ball);
}

impl RuleHit {
    /// The ball, recoloured and grown as the rule asks and as far as there is space.
    fn change(&self, mut ball: Ball, scene: &Scene, space: Option<&mut Space>, rng: &mut SeededRng) -> Ball {
        if self.rule.recolour {
            let another = || (0..8).map(|_| scene.view.extra.draw(rng)).find(|colour| Some(*colour) != ball.colour);
            ball.colour = self.obstacle.colour.or_else(another).or(ball.colour);
        }
        if let Some((factor, space)) = self.rule.grow.zip(space) {
            let radius = (ball.radius * factor).min(self.rule.largest_radius(&scene.room));
            // If it is still too near the obstacle, it grows away from it.
            let spots = [ball.position, ball.position + self.outwards * (radius - ball.radius)];
            let grown = spots.map(|position| Ball { position, radius, ..ball });
            if radius > ball.radius {
                return grown.into_iter().find(|grown| space.take_for_growth(self.ball, &ball, grown)).unwrap_or(ball);
            }
        }
        ball
    }

    /// A ball like it and beside it, with the same speed on another course.
    fn copy(&self, ball: Ball, space: &mut Space, rng: &mut SeededRng) -> Option<Ball> {
        if space.ball_count >= self.rule.most_balls() as usize {
            return None;
        }
        let velocity = direction(rng.random_range(-COPY_SPREAD..COPY_SPREAD)).rotate(ball.velocity);
        let mut copies = (0..COPY_TRIES).map(|_| {
            let way = direction(rng.random_range(-COPY_ARC..COPY_ARC)).rotate(self.outwards);
            Ball { position: ball.position + way * ball.radius * (2.0 + LYING), velocity, ..ball }
        });
        copies.find(|copy| space.take_for_copy(copy))
    }
}
