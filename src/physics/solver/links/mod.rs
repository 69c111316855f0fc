//! Rods, strings and springs. The balls that links join form a *linkage*, which is kicked at each
//! substep as resting contacts are, but in f64 and by solving for all its links at once.

mod banded;
mod build;
mod impact;
mod kick;
mod linkage;
mod matrix;

pub use impact::Blow;
pub use linkage::Node;

use super::Tier;
use crate::physics::changes::Changes;
use crate::physics::gravity::FreeFall;
use crate::physics::packing::{Balls, Bodies, NONE, tables};
use crate::physics::tolerances::BALLS_PER_JOB;
use crate::physics::{Link, LinkKind, Position, Radius, Stage, StepReport, Tension, Workers};
use bevy::ecs::entity::EntityHashSet;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use fearless_simd::dispatch;
use linkage::Linkage;
use std::sync::atomic::{AtomicBool, Ordering};

/// Every linkage. All that they hand from one step to the next is in the links' components too.
#[derive(Resource, Default)]
pub struct Linkages {
    all: Vec<Linkage>,
    /// By slot: the number of its linkage, or [`NONE`], and that of its node.
    places: Vec<[u32; 2]>,
    /// By the index of a linked ball's entity.
    members: Vec<Member>,
    member_count: usize,
    /// By the index of a link's entity: the number of its linkage, and that of its row.
    rows: Vec<[u32; 2]>,
    /// Links that are left out, because they or their balls are invalid.
    set_aside: EntityHashSet,
}

#[derive(Clone, Copy)]
struct Member {
    entity: Entity,
    place: [u32; 2],
    slot: u32,
}

/// The pairs of balls that a rod joins. Their distance is fixed, so they never collide.
#[derive(Resource, Default)]
pub struct Rods(HashSet<[Entity; 2]>);

impl Rods {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn join(&self, a: Entity, b: Entity) -> bool {
        self.0.contains(&Self::key(a, b))
    }

    /// The same for either order of the two.
    fn key(a: Entity, b: Entity) -> [Entity; 2] {
        [a.min(b), a.max(b)]
    }
}

impl Member {
    const NONE: Self = Self { entity: Entity::PLACEHOLDER, place: [NONE; 2], slot: NONE };
}

/// Sets `list[index]`, filling any gap before it with `blank`.
fn set_entry<T: Clone>(list: &mut Vec<T>, index: u32, value: T, blank: T) {
    list.resize(list.len().max(index as usize + 1), blank);
    list[index as usize] = value;
}

impl Linkages {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// The number of a ball's linkage, and its node in that.
    #[inline(always)]
    pub fn place_of(&self, key: u32) -> Option<(usize, usize)> {
        let &[linkage, node] = self.places.get(key as usize).filter(|place| place[0] != NONE)?;
        Some((linkage as usize, node as usize))
    }

    /// A ball's node, if it is in a linkage that is kicked with `tier`.
    #[inline(always)]
    pub fn node_in(&self, tier: Tier, slot: u32) -> Option<&Node> {
        let (linkage, node) = self.place_of(slot)?;
        Some(&self.all[linkage]).filter(|linkage| linkage.tier == tier).map(|linkage| &linkage.nodes[node])
    }

    /// The substeps that a ball's linkage calls for, and the sum of the forces of the
    /// ball's links, N.
    #[inline(always)]
    pub fn survey(&self, slot: u32) -> Option<(f32, f32)> {
        let (linkage, node) = self.place_of(slot)?;
        Some((self.all[linkage].substeps, self.all[linkage].nodes[node].load as f32))
    }

    /// The slots of the balls of a ball's linkage, if it has one.
    pub fn slots_with(&self, key: u32) -> impl Iterator<Item = u32> {
        self.place_of(key).into_iter().flat_map(|(linkage, _)| self.all[linkage].slots())
    }

    /// The tier of a ball's linkage, if it has one.
    #[inline]
    pub fn tier_of(&self, slot: u32) -> Option<Tier> {
        self.place_of(slot).map(|(linkage, _)| self.all[linkage].tier)
    }

    /// Does `work` on each linkage that is `wanted`, on all threads.
    fn for_each(
        &mut self,
        workers: &Workers,
        wanted: impl Fn(&Linkage) -> bool + Sync,
        work: impl Fn(&mut Linkage) + Sync,
    ) {
        let balls: usize = self.all.iter().filter(|linkage| wanted(linkage)).map(|linkage| linkage.balls).sum();
        if balls > 0 {
            let jobs = (2 * balls).div_ceil(BALLS_PER_JOB);
            let share = self.all.len().div_ceil(jobs);
            workers.for_each_of(balls, self.all.chunks_mut(share), |linkages| {
                linkages.iter_mut().filter(|linkage| wanted(linkage)).for_each(&work);
            });
        }
    }

    /// Finds the linked balls among all `balls`, which come with their slots, and says whether none is missing.
    fn find_slots(&mut self, balls: impl Iterator<Item = (Entity, u32)>, count: usize) -> bool {
        self.places.clear();
        self.places.resize(count, [NONE; 2]);
        let mut found = 0;
        balls.for_each(|(ball, slot)| {
            if let Some(member) = self.members.get_mut(ball.index_u32() as usize).filter(|member| member.entity == ball)
            {
                member.slot = slot;
                self.places[slot as usize] = member.place;
                found += 1;
            }
        });
        found == self.member_count
    }

    /// Makes the linkages anew, from the links that are valid and whose ends are among `balls`.
    fn rebuild<'a>(
        &mut self,
        links: impl Iterator<Item = (Entity, &'a Link, &'a Tension)>,
        balls: &EntityHashSet,
    ) -> Rods {
        let were_set_aside = std::mem::take(self).set_aside;
        let mut usable = Vec::new();
        for (entity, link, tension) in links {
            match link.check() {
                Ok(()) if link.balls().all(|ball| balls.contains(&ball)) => usable.push((entity, *link, tension.0)),
                checked => {
                    if let Some(reason) = checked.err().filter(|_| !were_set_aside.contains(&entity)) {
                        warn!("link {entity} is set aside: {reason}");
                    }
                    self.set_aside.insert(entity);
                }
            }
        }
        self.all = build::linkages_of(&usable);
        for (number, linkage) in (0..).zip(&self.all) {
            self.member_count += linkage.balls;
            for (index, &Node { entity, .. }) in (0..).zip(&linkage.nodes[..linkage.balls]) {
                let member = Member { entity, place: [number, index], slot: NONE };
                set_entry(&mut self.members, entity.index_u32(), member, Member::NONE);
            }
            for (index, row) in (0..).zip(&linkage.rows) {
                set_entry(&mut self.rows, row.link.index_u32(), [number, index], [NONE; 2]);
            }
        }
        let rods = usable.iter().map(|(_, link, _)| link).filter(|link| link.kind == LinkKind::Rod);
        Rods(rods.filter_map(|rod| rod.to.ball().map(|to| Rods::key(rod.from, to))).collect())
    }
}

/// Removes the links of balls that are gone, and fills in the lengths that were not given.
pub fn update_links(
    mut links: Query<(Entity, &mut Link, Has<Radius>)>,
    balls: Query<&Position, With<Radius>>,
    mut commands: Commands,
    mut counts: Local<(usize, usize)>,
    new_balls: Query<(), Added<Radius>>,
) {
    if links.is_empty() {
        return;
    }
    // A ball has gone if their number has fallen, and may have if any has come.
    let now = (balls.iter().len(), links.iter().len());
    let may_have_lost_balls = std::mem::replace(&mut *counts, now) != now || !new_balls.is_empty();
    for (entity, mut link, is_on_ball) in &mut links {
        if !may_have_lost_balls && !link.is_changed() {
            continue;
        }
        match link.ends(|ball| balls.get(ball).ok().map(|position| position.0)) {
            Some([from, to]) if link.length.is_none() && from.distance(to).is_finite() => {
                let lengths = link.kind.lengths();
                link.length = Some(from.distance(to).clamp(lengths.min, lengths.max));
            }
            Some(_) => {}
            None if is_on_ball => _ = commands.entity(entity).remove::<(Link, Tension)>(),
            None => commands.entity(entity).despawn(),
        }
    }
}

/// Finds the linkages, and gives each the tier that it is kicked with.
pub fn find_linkages(
    (mut linkages, mut rods): (ResMut<Linkages>, ResMut<Rods>),
    (balls, mut bodies): (Balls, ResMut<Bodies>),
    mut changes: Changes<Link>,
    links: Query<(Entity, &Link, &Tension)>,
    (fall, workers): (Res<FreeFall>, Res<Workers>),
    mut report: ResMut<StepReport>,
) {
    let has_changed = changes.any();
    if !has_changed && links.is_empty() {
        return;
    }
    let tables = tables(&balls);
    let entities = || tables.iter().flat_map(|table| table.entity).copied();
    let valid_balls = || entities().zip(bodies.slots.iter().copied()).filter(|(_, slot)| *slot != NONE);
    if has_changed || !linkages.set_aside.is_empty() || !linkages.find_slots(valid_balls(), bodies.all.len()) {
        *rods = linkages.rebuild(links.iter(), &valid_balls().map(|(ball, _)| ball).collect());
        linkages.find_slots(valid_balls(), bodies.all.len());
    }

    let members = std::mem::take(&mut linkages.members);
    let slot_of = |ball: Entity| members[ball.index_u32() as usize].slot;
    linkages.for_each(
        &workers,
        |_| true,
        |linkage| dispatch!(workers.simd, _simd => linkage.begin_step(&bodies.all, fall.pull, slot_of)),
    );
    linkages.members = members;

    let has_sleeper = AtomicBool::new(false);
    let size = bodies.strips().size();
    workers.for_each(bodies.all.chunks_mut(size).zip(linkages.places.chunks(size)), |(bodies, places)| {
        for (body, [linkage, _]) in bodies.iter_mut().zip(places).filter(|(_, place)| place[0] != NONE) {
            let linkage = &linkages.all[*linkage as usize];
            body.tier = linkage.tier;
            body.island_size = body.island_size.max(linkage.balls.min(u16::MAX.into()) as u16);
            if body.is_asleep() {
                has_sleeper.store(true, Ordering::Relaxed);
            }
        }
    });
    if has_sleeper.into_inner() {
        bodies.disturbed = true;
        bodies.unpark();
    }
    report.lap(Stage::Packing);
}

pub fn write_tensions(linkages: Res<Linkages>, mut links: Query<(Entity, &mut Tension)>) {
    for (entity, mut tension) in &mut links {
        let place = linkages.rows.get(entity.index_u32() as usize).filter(|place| place[0] != NONE);
        tension.0 = place.map_or(0.0, |&[linkage, row]| linkages.all[linkage as usize].tensions[row as usize]);
    }
}
