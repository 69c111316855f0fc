//! Parts as they lie in the room at present, for drawing over them and for picking them.

use crate::physics::{Outline, Placement, Playback, Position};
use crate::scene::{self, BallId, Emitter, ListedEnd, ListedLink, Part, PartId, Scene, Similarity};
use bevy::math::DVec2;
use bevy::platform::collections::HashMap;
use bevy::prelude::World;

#[derive(Clone)]
pub struct Figure {
    pub part: Part,
    /// Takes the part's own coordinates to where its motion has brought it.
    pub placement: Placement,
    pub outline: Vec<Outline>,
}

/// Where each of some balls is, if it is in the room.
pub fn ball_centres(world: &World, ids: impl IntoIterator<Item = BallId>) -> HashMap<BallId, DVec2> {
    let wanted: bevy::platform::collections::HashSet<_> = ids.into_iter().collect();
    if wanted.is_empty() {
        return HashMap::new();
    }
    let mut balls = scene::reading::<(&BallId, &Position)>(world);
    balls.iter(world).filter(|(id, _)| wanted.contains(*id)).map(|(id, position)| (*id, position.0)).collect()
}

/// The chosen parts that are in the room.
pub fn figures(world: &World, is_chosen: impl Fn(PartId) -> bool) -> Vec<Figure> {
    let (scene, progress) = (world.resource::<Scene>(), world.resource::<Playback>().progress());
    let obstacles = scene::present_obstacles(world).filter(|(listed, _)| is_chosen(listed.extra.id));
    let obstacles = obstacles.map(|(listed, pose)| {
        let placement = pose.shown(progress);
        let outline = listed.outline().into_iter().map(|piece| piece.placed(placement)).collect();
        Figure { part: Part::Obstacle(listed.clone()), placement, outline }
    });
    let emitters = scene.emitters.iter().filter(|emitter| is_chosen(emitter.id));
    let emitters = emitters.map(|emitter| Figure::line(Part::Emitter(*emitter), emitter.mouth()));
    let links = scene.links.iter().filter(|link| is_chosen(link.id));
    let centres = ball_centres(world, links.clone().flat_map(ListedLink::balls));
    let links = links.filter_map(|link| Some(Figure::line(Part::Link(*link), link.ends(&centres)?)));
    obstacles.chain(emitters).chain(links).collect()
}

impl Emitter {
    /// The two ends of the opening that its balls come out of.
    pub fn mouth(&self) -> [DVec2; 2] {
        let half = self.velocity.normalize_or(DVec2::Y).perp() * (self.width / 2.0 + self.radius.max);
        [self.position - half, self.position + half]
    }
}

impl ListedLink {
    /// Its two ends, if its balls are among `centres`.
    pub fn ends(&self, centres: &HashMap<BallId, DVec2>) -> Option<[DVec2; 2]> {
        let to = match self.to {
            ListedEnd::Ball(id) => *centres.get(&BallId(id))?,
            ListedEnd::Point(point) => point,
        };
        Some([*centres.get(&BallId(self.from))?, to])
    }
}

impl Figure {
    fn line(part: Part, [from, to]: [DVec2; 2]) -> Self {
        Self { part, placement: Placement::IDENTITY, outline: vec![Outline::line(from, to)] }
    }

    /// How far `point` is from its outline, m.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        self.outline.iter().map(|piece| piece.distance_to(point)).fold(f64::INFINITY, f64::min)
    }

    pub fn encloses(&self, point: DVec2) -> bool {
        matches!(&self.part, Part::Obstacle(listed) if listed.encloses(self.placement.inverse().apply(point)))
    }

    /// The ends of its pieces, which others can be joined to.
    pub fn joints(&self) -> impl Iterator<Item = DVec2> {
        self.outline.iter().flat_map(|piece| match *piece {
            Outline::Line { from, to, .. } => [from, to],
            Outline::Arc(arc) => arc.ends.map(|end| arc.centre + end * arc.radius),
        })
    }

    /// Points that a box around it must hold.
    pub fn extremes(&self) -> impl Iterator<Item = DVec2> {
        let sides = self.outline.iter().flat_map(|piece| {
            [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|side| match *piece {
                Outline::Line { from, radius, .. } => from + side * radius,
                Outline::Arc(arc) => arc.nearest(arc.centre + side),
            })
        });
        sides.chain(self.joints())
    }

    /// Its part, changed so that what is seen of it undergoes `similarity`.
    pub fn transformed(&self, similarity: &Similarity) -> Part {
        let carried = match &self.part {
            Part::Obstacle(listed) => self.placement.apply(listed.middle()) - listed.middle(),
            Part::Emitter(_) | Part::Link(_) => DVec2::ZERO,
        };
        Similarity { about: similarity.about - carried, ..*similarity }.part(&self.part)
    }
}
