//! Keeps rods and strings in step with the balls that are moved during a pause.

use crate::physics::SolverMemory;
use crate::scene::{BallId, LinkStates, ListedEnd, ListedKind, ListedLink, Part, Scene, tidy};
use crate::session::{Changes, Selection};
use crate::ui::canvas::ball_centres;
use bevy::math::DVec2;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::World;

/// Corrections of a link's length that one frame of a drag may take, and the most rounds over all links.
const CORRECTIONS: usize = 200_000;
const MOST_ROUNDS: usize = 2000;

/// The rods and strings that a ball hangs together with.
pub struct Tether {
    /// Each with its length, m, the nearest to the ball first.
    links: Vec<(ListedLink, f64)>,
    centres: HashMap<BallId, DVec2>,
}

fn is_hard(link: &&ListedLink) -> bool {
    link.kind != ListedKind::Spring
}

impl Tether {
    pub fn of(ball: BallId, world: &World) -> Option<Self> {
        let mut links_of = HashMap::<_, Vec<_>>::new();
        for link in world.resource::<Scene>().links.iter().filter(is_hard) {
            link.balls().for_each(|id| links_of.entry(id).or_default().push(*link));
        }
        let (mut waiting, mut seen, mut links) = (vec![ball], HashSet::new(), Vec::new());
        while let Some(id) = waiting.pop() {
            for link in links_of.remove(&id).into_iter().flatten().filter(|link| seen.insert(link.id)) {
                waiting.extend(link.balls());
                links.push(link);
            }
        }
        let (centres, states) =
            (ball_centres(world, links.iter().flat_map(ListedLink::balls)), LinkStates::take(world));
        let measured = |link: ListedLink| {
            let [from, to] = link.ends(&centres)?;
            Some((link, states.length_of(&link).unwrap_or(from.distance(to))))
        };
        let links: Vec<_> = links.into_iter().filter_map(measured).collect();
        (!links.is_empty()).then_some(Self { links, centres })
    }

    /// The point that a simple pendulum hangs from, and its length.
    pub fn pivot(&self) -> Option<(DVec2, f64)> {
        match self.links[..] {
            [(ListedLink { to: ListedEnd::Point(point), .. }, length)] => Some((point, length)),
            _ => None,
        }
    }

    /// Takes `ball` as near to `target` as the links allow, and the others along.
    pub fn pull(&self, ball: BallId, target: DVec2, world: &World) -> Changes {
        let mut centres = self.centres.clone();
        let rounds = (CORRECTIONS / self.links.len()).clamp(2, MOST_ROUNDS);
        for round in 0..rounds {
            // In the second half the ball is let go, so that the links end with their own lengths.
            if round < rounds / 2 {
                centres.insert(ball, target);
            }
            for (link, length) in &self.links {
                let Some([from, to]) = link.ends(&centres) else { continue };
                let excess = from.distance(to) - length;
                if excess > 0.0 || link.kind == ListedKind::Rod {
                    let share = (to - from).normalize_or(DVec2::Y) * excess / link.balls().count() as f64;
                    centres.extend(link.balls().zip([from + share, to - share]));
                }
            }
        }
        let mut balls = Selection::new(centres.keys().copied(), []).balls(world);
        balls.iter_mut().for_each(|(id, ball)| ball.position = centres[&*id].map(tidy));
        Changes::to_balls(balls)
    }
}

/// Adds to `changes` the rods and strings that they would leave too long or too short at the start, with
/// their lengths left to follow from their ends. Later in a run, the physics pulls the balls back instead.
pub fn fit_links(mut changes: Changes, world: &World) -> Changes {
    let stated = world.resource::<Scene>().links.iter().filter(is_hard).filter(|link| link.length.is_some());
    if world.resource::<SolverMemory>().steps() > 0 || stated.clone().next().is_none() {
        return changes;
    }
    let touched = changes.selection();
    let stated = stated.filter(|link| touched.has_part(link.id) || link.balls().any(|id| touched.has_ball(id)));
    let mut centres = ball_centres(world, stated.clone().flat_map(ListedLink::balls));
    centres.extend(changes.balls.iter().map(|(id, ball)| (*id, ball.position)));
    changes.parts.extend(stated.filter(|link| !touched.has_part(link.id)).copied().map(Part::Link));
    for part in &mut changes.parts {
        if let Part::Link(link @ ListedLink { kind: ListedKind::Rod | ListedKind::String, .. }) = part
            && let Some(([from, to], length)) = link.ends(&centres).zip(link.length)
        {
            let strain = from.distance(to) / length - 1.0;
            link.length.take_if(|_| strain > 1e-9 || strain < -1e-9 && link.kind == ListedKind::Rod);
        }
    }
    changes
}
