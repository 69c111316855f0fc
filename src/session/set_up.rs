//! What a run starts from: all that the user has built. Restart starts it and Save keeps it.

use super::Changes;
use crate::physics::{Playback, Room, SolverMemory};
use crate::scene::{self, Ball, BallId, ListedLink, Part, PartId, Scatter, Scene};
use bevy::math::BVec2;
use bevy::prelude::*;
use std::ops::Range;
use std::sync::Arc;

#[derive(Resource, Clone, Default)]
pub struct SetUp {
    /// All but the listed balls. Its links name balls by their ids in this run.
    pub(super) scene: Scene,
    /// The listed balls as they start, in the order of their ids in this run.
    balls: Arc<Vec<(BallId, Ball)>>,
    /// The ids that the random balls have in this run.
    scattered: Range<u32>,
    /// The room that this run started in.
    first_room: Room,
    pub(super) marks: Marks,
}

/// What a set-up hands on to the next run of the same scene.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    /// Differs for each state that edits have put it in.
    pub revision: u64,
    /// The highest id that a part has had.
    pub last_part: PartId,
    /// Whether the user has set the room's width, and its height.
    pub sized: BVec2,
}

impl SetUp {
    pub(super) fn new(scene: &Scene, marks: Marks) -> Self {
        let listed = scene.balls.len() as u32;
        let last_part = scene.parts().map(|part| part.id()).fold(marks.last_part, PartId::max);
        Self {
            scene: Scene { balls: default(), ..scene.clone() },
            balls: Arc::new((0..).map(BallId).zip(scene.balls.iter().copied()).collect()),
            scattered: listed..listed + scene.scatter.iter().map(|scatter| scatter.count).sum::<u32>(),
            first_room: scene.room,
            marks: Marks { last_part, ..marks },
        }
    }

    /// Its values and its parts. The list of balls is left out.
    pub fn settings(&self) -> &Scene {
        &self.scene
    }

    pub(super) fn first_room(&self) -> Room {
        self.first_room
    }

    pub(super) fn listed(&self) -> &[(BallId, Ball)] {
        &self.balls
    }

    fn place_of(&self, id: BallId) -> Option<usize> {
        self.balls.binary_search_by_key(&id, |(id, _)| *id).ok()
    }

    pub fn lists(&self, id: BallId) -> bool {
        self.place_of(id).is_some()
    }

    pub fn lists_any(&self) -> bool {
        !self.balls.is_empty()
    }

    pub fn scatters(&self, id: BallId) -> bool {
        self.scattered.contains(&id.0)
    }

    /// The id that a ball of this run has in the next, if it is in that.
    pub(super) fn next_id_of(&self, id: BallId) -> Option<BallId> {
        let scattered = self.scatters(id).then(|| self.balls.len() as u32 + id.0 - self.scattered.start);
        self.place_of(id).map(|place| place as u32).or(scattered).map(BallId)
    }

    /// The kind of ball that the user adds.
    pub fn recipe(&self) -> Scatter {
        let first = self.balls.first().map(|(_, ball)| *ball);
        let (scatter, emitters) = (self.scene.scatter.clone(), self.scene.emitters.clone());
        Scene { scatter, emitters, balls: Arc::new(first.into_iter().collect()), ..default() }.recipe()
    }

    /// The scene that the next run starts from.
    pub fn to_scene(&self) -> Scene {
        let renumber = |id| self.next_id_of(BallId(id)).map(|id| id.0);
        let mut scene = Scene {
            balls: Arc::new(self.balls.iter().map(|(_, ball)| *ball).collect()),
            links: Arc::new(self.scene.links.iter().filter_map(|link| link.renumbered(renumber)).collect()),
            ..self.scene.clone()
        };
        scene.fit_into_room(&self.first_room);
        scene
    }

    /// Roughly the bytes that it keeps.
    pub(super) fn size(&self) -> usize {
        self.scene.size() + size_of_val(&self.balls[..])
    }

    /// Multiplies the speeds that all balls start with.
    pub(super) fn scale_speeds(&mut self, factor: f64) {
        for (_, ball) in Arc::make_mut(&mut self.balls) {
            ball.velocity *= factor;
            ball.spin *= factor;
        }
        for Scatter { vx, vy, speed, .. } in &mut self.scene.scatter {
            [vx, vy, speed].into_iter().for_each(|span| *span = span.scaled(factor));
        }
    }

    /// Takes in what `changes` build, and says whether that is anything. `before` has the balls that they
    /// replace.
    ///
    /// Parts always belong to the set-up. Balls join it and leave it while time stands still. A listed ball
    /// keeps every change of its size, mass or material, but a new place or velocity only if it is still
    /// where it starts.
    pub(super) fn take_in(&mut self, changes: &Changes, before: &[(BallId, Ball)], world: &World) -> bool {
        let at_start = world.resource::<SolverMemory>().steps() == 0;
        let is_building = at_start || world.resource::<Playback>().paused;
        let mut touched = changes.balls.iter().map(|(id, _)| id).chain(&changes.erased);
        if at_start && touched.any(|id| self.scatters(*id)) {
            self.list_scattered(world);
        }

        let mut kept = Vec::new();
        for &(id, ball) in &changes.balls {
            let old = before.binary_search_by_key(&id, |(id, _)| *id).ok().map(|place| before[place].1);
            match (self.place_of(id).map(|place| self.balls[place].1), old) {
                (Some(start), Some(old)) if is_building && (at_start || moves_as(&start, &old)) => {
                    kept.push((id, ball))
                }
                (Some(start), Some(old)) if !is_made_as(&ball, &old) => kept.push((id, moving_as(&ball, &start))),
                (None, None) if is_building => kept.push((id, ball)),
                _ => {}
            }
        }
        // A link needs its balls in the next run too.
        let links = changes.parts.iter().filter_map(|part| if let Part::Link(link) = part { Some(link) } else { None });
        let is_loose = |id: &BallId| self.next_id_of(*id).is_none() && changes.ball(*id).is_none();
        let loose: Vec<_> = links.flat_map(|link| link.balls()).filter(is_loose).collect();
        kept.extend(loose.into_iter().filter_map(|id| Some((id, id.state(world)?))));
        let erased: Vec<_> = changes.erased.iter().copied().filter(|id| is_building && self.lists(*id)).collect();

        let changes_balls = !kept.is_empty() || !erased.is_empty();
        if changes_balls {
            self.change_list(kept, &erased);
        }
        let changes_parts = !changes.parts.is_empty() || !changes.removed.is_empty();
        if changes_parts {
            self.scene.change_parts(&changes.parts, &changes.removed);
            self.marks.last_part = changes.parts.iter().map(Part::id).fold(self.marks.last_part, PartId::max);
        }
        changes_balls || changes_parts
    }

    fn change_list(&mut self, put: Vec<(BallId, Ball)>, erased: &[BallId]) {
        let balls = Arc::make_mut(&mut self.balls);
        // The random colours go by the order of the list, which is about to change.
        self.scene.fill_in_colours(balls.iter_mut().map(|(_, ball)| ball));
        balls.retain(|(id, _)| erased.binary_search(id).is_err());
        let listed = balls.len();
        for (id, ball) in put {
            match balls[..listed].binary_search_by_key(&id, |(id, _)| *id) {
                Ok(place) => balls[place].1 = ball,
                Err(_) => balls.push((id, ball)),
            }
        }
        if balls.len() > listed {
            // A ball that several new links share has come once for each.
            balls.sort_by_key(|(id, _)| *id);
            balls.dedup_by_key(|(id, _)| *id);
        }

        let is_cut = |link: &ListedLink| link.balls().any(|id| erased.binary_search(&id).is_ok());
        if self.scene.links.iter().any(is_cut) {
            Arc::make_mut(&mut self.scene.links).retain(|link| !is_cut(link));
        }
    }

    /// Lists the random balls where they are. Otherwise a change to one would deal all the others anew.
    fn list_scattered(&mut self, world: &World) {
        let scattered = scene::present_balls(world, |id| self.scatters(id));
        self.change_list(scattered, &[]);
        self.scene.scatter.iter_mut().for_each(|scatter| scatter.count = 0);
        self.scattered = 0..0;
    }
}

fn moves_as(ball: &Ball, other: &Ball) -> bool {
    (ball.position, ball.velocity, ball.spin) == (other.position, other.velocity, other.spin)
}

/// `ball`, with the place, the velocity and the spin of `other`.
fn moving_as(ball: &Ball, other: &Ball) -> Ball {
    Ball { position: other.position, velocity: other.velocity, spin: other.spin, ..*ball }
}

/// Whether two balls differ in nothing but their motion.
pub(super) fn is_made_as(ball: &Ball, other: &Ball) -> bool {
    moving_as(ball, other) == *other
}
