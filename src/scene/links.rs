//! A scene's links, and their entities. A link is in the world while both its balls are, so erasing a
//! ball removes its links.

use super::{BallId, PartId, Scene};
use crate::physics::limits::{self, Refusal};
use crate::physics::{Link, LinkEnd, LinkKind, Tension, xy};
use bevy::math::DVec2;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A link's table in a scene file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListedLink {
    #[serde(skip)]
    pub id: PartId,
    pub kind: ListedKind,
    /// A ball's id.
    pub from: u32,
    pub to: ListedEnd,
    /// m; the distance at the start if not given.
    pub length: Option<f64>,
    /// Of a spring, N/m and N s/m.
    pub stiffness: Option<f64>,
    pub damping: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ListedKind {
    Rod,
    String,
    Spring,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a ball's id or a point [x, y]")]
pub enum ListedEnd {
    Ball(u32),
    Point(#[serde(with = "xy")] DVec2),
}

/// What a run has made of each of the scene's links, in the order of their ids.
#[derive(Resource, Clone, Default)]
pub struct LinkStates(Vec<LinkState>);

#[derive(Clone, Copy, Default)]
struct LinkState {
    id: PartId,
    length: Option<f64>,
    tension: Tension,
}

/// Its place in the scene's list.
#[derive(Component)]
struct LinkId(usize);

impl ListedLink {
    fn spring(&self) -> LinkKind {
        LinkKind::Spring { stiffness: self.stiffness.unwrap_or_default(), damping: self.damping.unwrap_or_default() }
    }

    fn acts_as(&self) -> LinkKind {
        match self.kind {
            ListedKind::Rod => LinkKind::Rod,
            ListedKind::String => LinkKind::String,
            ListedKind::Spring => self.spring(),
        }
    }

    /// Checks it for a scene that starts with `balls` balls.
    pub fn check(&self, balls: u64) -> Result<(), Refusal> {
        let check_id = |key, id: u32| match balls.checked_sub(1) {
            Some(last) if u64::from(id) <= last => Ok(()),
            Some(last) => {
                Err(Refusal::new(key, format!("there is no ball {id}; the scene starts with ids 0 to {last}")))
            }
            None => Err(Refusal::new(key, format!("there is no ball {id}; the scene starts with none"))),
        };
        check_id("from", self.from)?;
        match self.to {
            ListedEnd::Ball(id) if id == self.from => return Err(Refusal::new("to", "is the same ball as `from`")),
            ListedEnd::Ball(id) => check_id("to", id)?,
            ListedEnd::Point(point) => limits::COORDINATE.check_xy("to", point)?,
        }
        if self.kind == ListedKind::Spring && self.stiffness.is_none() {
            return Err(Refusal::new("stiffness", "a spring needs one, in N/m"));
        }
        self.spring().check(None)?;
        self.acts_as().check(self.length)
    }

    /// Its one or two balls.
    pub fn balls(&self) -> impl Iterator<Item = BallId> + use<> {
        let to = if let ListedEnd::Ball(id) = self.to { Some(id) } else { None };
        [self.from].into_iter().chain(to).map(BallId)
    }

    /// The same link between other ids, if both its balls have one.
    pub fn renumbered(self, id_of: impl Fn(u32) -> Option<u32>) -> Option<Self> {
        let to = if let ListedEnd::Ball(id) = self.to { ListedEnd::Ball(id_of(id)?) } else { self.to };
        Some(Self { from: id_of(self.from)?, to, ..self })
    }
}

impl LinkStates {
    pub fn take(world: &World) -> Self {
        let mut states = world.get_resource::<Self>().cloned().unwrap_or_default();
        let mut links = world.try_query::<(&LinkId, &Link, &Tension)>();
        for (id, link, tension) in links.iter_mut().flat_map(|links| links.iter(world)) {
            states.0[id.0] = LinkState { length: link.length, tension: *tension, ..states.0[id.0] };
        }
        states
    }

    fn of(&self, id: PartId) -> LinkState {
        self.0.binary_search_by_key(&id, |state| state.id).map_or(LinkState { id, ..default() }, |place| self.0[place])
    }

    /// The length that a link states, or else the one that its first step gave it, m.
    pub fn length_of(&self, link: &ListedLink) -> Option<f64> {
        link.length.or(self.of(link.id).length)
    }

    /// The force with which a link pulled in the last step, N.
    pub fn tension_of(&self, link: &ListedLink) -> f64 {
        self.of(link.id).tension.0
    }

    /// Makes the world's links those of its [`Scene`], in these states.
    pub fn restore(&self, world: &mut World) {
        let old: Vec<_> = world.query_filtered::<Entity, With<LinkId>>().iter(world).collect();
        old.into_iter().rev().for_each(|link| _ = world.despawn(link));
        let listed = world.resource::<Scene>().links.clone();
        let states: Vec<_> = listed.iter().map(|link| self.of(link.id)).collect();
        if !listed.is_empty() {
            let balls: HashMap<_, _> =
                world.query::<(&BallId, Entity)>().iter(world).map(|(id, ball)| (id.0, ball)).collect();
            let spawned = |(index, (link, state)): (usize, (&ListedLink, &LinkState))| {
                let to = match link.to {
                    ListedEnd::Ball(id) => LinkEnd::Ball(*balls.get(&id)?),
                    ListedEnd::Point(point) => LinkEnd::Point(point),
                };
                let (from, length) = (*balls.get(&link.from)?, link.length.or(state.length));
                Some((Link { kind: link.acts_as(), from, to, length }, state.tension, LinkId(index)))
            };
            // Collected first: when a batch is shorter than its size hint, Bevy 0.19 can hand out an entity twice.
            let links: Vec<_> = listed.iter().zip(&states).enumerate().filter_map(spawned).collect();
            world.spawn_batch(links);
        }
        world.insert_resource(Self(states));
    }

    /// Has a scene start with its links as they are, if its balls are those with `ids`, in order.
    pub fn write_to(&self, scene: &mut Scene, ids: &[BallId]) {
        let new_id = |id| ids.binary_search(&BallId(id)).ok().map(|place| place as u32);
        let links = scene.links.iter().map(|link| ListedLink { length: self.length_of(link), ..*link });
        scene.links = links.filter_map(|link| link.renumbered(new_id)).collect::<Vec<_>>().into();
    }

    /// Roughly the bytes that it keeps.
    pub fn size(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

/// Brings the world's links up to date with its scene and its balls.
pub fn sync_links(world: &mut World) {
    LinkStates::take(world).restore(world);
}
