//! Finds what is under the cursor or in a frame, and copies what is selected.

use super::handles::Chosen;
use crate::physics::{Position, Radius, Room};
use crate::scene::{self, BallId, Part, Scene, Similarity};
use crate::session::{Changes, FreshIds, Selection};
use crate::ui::canvas::{Canvas, Figure, figures, round_step};
use bevy::math::DVec2;
use bevy::prelude::World;

/// How far off a thing a click may be and still pick it, in points.
const SLACK: f64 = 7.0;

/// The balls within `slack` metres of a point, the nearest first.
fn balls_near(point: DVec2, slack: f64, world: &World) -> Vec<BallId> {
    let mut balls = scene::reading::<(&BallId, &Position, &Radius)>(world);
    let gaps = balls.iter(world).map(|(id, position, radius)| (position.distance(point) - radius.0, *id));
    let mut near: Vec<_> = gaps.filter(|(gap, _)| *gap < slack).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    near.into_iter().map(|(_, id)| id).collect()
}

pub fn balls_at(canvas: &Canvas, point: DVec2, world: &World) -> Vec<BallId> {
    balls_near(point, canvas.metres(SLACK), world)
}

pub fn is_in_ball(point: DVec2, world: &World) -> bool {
    !balls_near(point, 0.0, world).is_empty()
}

/// All that a click at `point` may mean, the likeliest first. An obstacle comes before the balls of a crowd
/// that are too small to aim at, so that a piston can be taken hold of in a gas.
pub fn candidates(canvas: &Canvas, point: DVec2, world: &World) -> Vec<Selection> {
    let slack = canvas.metres(SLACK);
    let mut parts: Vec<_> = figures(world, |_| true).into_iter().map(|one| (one.distance_to(point), one)).collect();
    parts.retain(|(distance, figure)| *distance < slack || figure.encloses(point));
    parts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_obstacle = |figure: &Figure| matches!(figure.part, Part::Obstacle(_));
    let is_on_obstacle = parts.iter().any(|(distance, figure)| *distance < slack && is_obstacle(figure));
    let parts = parts.iter().map(|(_, figure)| Selection::new([], [figure.part.id()]));

    let balls = balls_at(canvas, point, world);
    let is_aimed_at = |id: &BallId| {
        id.state(world).is_some_and(|ball| ball.radius > slack && ball.position.distance(point) < ball.radius)
    };
    let balls_come_first = !is_on_obstacle || balls.first().is_some_and(is_aimed_at);
    let balls = balls.into_iter().map(|id| Selection::new([id], []));
    if balls_come_first { balls.chain(parts).collect() } else { parts.chain(balls).collect() }
}

pub fn pick(canvas: &Canvas, point: DVec2, world: &World) -> Selection {
    candidates(canvas, point, world).into_iter().next().unwrap_or_default()
}

/// The balls whose centres are in a box, and the parts that are wholly in it.
pub fn framed([one, other]: [DVec2; 2], world: &World) -> Selection {
    let is_inside = |point: DVec2| point.cmpge(one.min(other)).all() && point.cmple(one.max(other)).all();
    let mut balls = scene::reading::<(&BallId, &Position)>(world);
    let balls = balls.iter(world).filter(|(_, position)| is_inside(position.0)).map(|(id, _)| *id);
    let parts = figures(world, |_| true).into_iter().filter(|figure| figure.extremes().all(is_inside));
    Selection::new(balls, parts.map(|figure| figure.part.id()))
}

pub fn everything(world: &World) -> Selection {
    framed([DVec2::NEG_INFINITY, DVec2::INFINITY], world)
}

/// Copies of the selection beside it, with every link between the balls that are copied.
pub fn duplicate(world: &World) -> Changes {
    let (selection, scene) = (world.resource::<Selection>(), world.resource::<Scene>());
    let mut chosen = Chosen::of(world);
    chosen.figures.retain(|figure| !matches!(figure.part, Part::Link(_)));
    let Some(bounds) = chosen.bounds() else { return Changes::default() };
    let shift = Similarity::shift(place_beside(bounds, &scene.room));

    let mut ids = FreshIds::of(world);
    let originals = selection.balls(world);
    let balls: Vec<_> = originals.iter().map(|(_, ball)| (ids.ball(), shift.ball(ball))).collect();
    let copy_of = |id| originals.binary_search_by_key(&BallId(id), |(id, _)| *id).ok().map(|place| balls[place].0.0);
    let links =
        scene.links.iter().filter_map(|link| link.renumbered(copy_of)).map(|link| shift.part(&Part::Link(link)));
    let parts = chosen.figures.iter().map(|figure| figure.transformed(&shift)).chain(links);
    let parts = parts.map(|part| part.with_id(ids.part())).collect();
    Changes { balls, parts, ..Changes::default() }
}

/// The shift that puts a copy right beside a box, in the first direction that has room for it.
fn place_beside([low, high]: [DVec2; 2], room: &Room) -> DVec2 {
    let nudge = round_step(room.size().min_element() / 40.0);
    let size = (high - low).map(|side| if side > 0.0 { scene::tidy(side) } else { nudge });
    let directions = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    let mut shifts =
        [size, DVec2::splat(nudge)].into_iter().flat_map(|size| directions.map(|direction| direction * size));
    shifts.find(|shift| room.contains(low + shift) && room.contains(high + shift)).unwrap_or_default()
}
