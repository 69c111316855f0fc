//! Rods, strings and springs. The balls that links join form a *linkage*, which is kicked at each
//! substep as resting contacts are, but in f64 and by solving for all its links at once.

mod build;
mod impact;
mod kick;
mod linkage;
mod matrix;

pub use impact::Blow;
pub use linkage::Node;

use super::Tier;
use crate::physics::changes::Changes;
use crate::physics::packing::{Bodies, NONE};
use crate::physics::tolerances::BALLS_PER_JOB;
use crate::physics::{Link, LinkKind, Position, Radius, Stage, StepReport, Tension, Workers};
use bevy::ecs::entity::EntityHashSet;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use linkage::Linkage;

/// Every linkage. All that they hand from one step to the next is in the links' components too.
#[derive(Resource, Default)]
pub struct Linkages {
    all: Vec<Linkage>,
    /// By slot: the number of its linkage, or [`NONE`], and that of its node.
    places: Vec<[u32; 2]>,
    /// By the index of a ball's entity: its slot, perhaps from an earlier step.
    slots: Vec<u32>,
    /// By the index of a link's entity: the number of its linkage, and that of its row.
    rows: Vec<[u32; 2]>,
    /// Links that are left out, because they or their balls are invalid.
    set_aside: EntityHashSet,
}

/// The pairs of balls that a rod joins. Their distance is fixed, so they never collide.
#[derive(Resource, Default)]
pub struct Rods(HashSet<[Entity; 2]>);

impl Rods {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn join(&self, a: Entity, b: Entity) -> bool {
        self.0.contains(&[a.min(b), a.max(b)])
    }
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
    fn place_of(&self, key: u32) -> Option<(usize, usize)> {
        let &[linkage, node] = self.places.get(key as usize).filter(|place| place[0] != NONE)?;
        Some((linkage as usize, node as usize))
    }

    /// A ball's node, if it is in a linkage that is kicked with `tier`.
    #[inline(always)]
    pub fn node_in(&self, tier: Tier, slot: u32) -> Option<&Node> {
        let (linkage, node) = self.place_of(slot)?;
        Some(&self.all[linkage]).filter(|linkage| linkage.tier == tier).map(|linkage| &linkage.nodes[node])
    }

    /// The number of a ball's linkage, the substeps that this calls for, and the sum of the forces of the
    /// ball's links, N.
    #[inline(always)]
    pub fn survey(&self, slot: u32) -> Option<(usize, f32, f32)> {
        let (linkage, node) = self.place_of(slot)?;
        Some((linkage, self.all[linkage].substeps, self.all[linkage].nodes[node].load as f32))
    }

    /// The slots of the balls of a ball's linkage, if it has one.
    pub fn slots_with(&self, key: u32) -> impl Iterator<Item = u32> {
        self.place_of(key).into_iter().flat_map(|(linkage, _)| self.all[linkage].slots())
    }

    /// Each linkage's tier and slots.
    pub fn iter(&self) -> impl Iterator<Item = (Tier, impl Iterator<Item = u32>)> {
        self.all.iter().map(|linkage| (linkage.tier, linkage.slots()))
    }

    /// Does `work` on each linkage that is `wanted`, on all threads.
    fn for_each(
        &mut self,
        workers: &Workers,
        wanted: impl Fn(&Linkage) -> bool + Sync,
        work: impl Fn(&mut Linkage) + Sync,
    ) {
        let (count, balls) = (self.all.iter().filter(|linkage| wanted(linkage)))
            .fold((0, 0), |(count, balls), linkage| (count + 1, balls + linkage.balls));
        if count > 0 {
            let jobs = (2 * balls).div_ceil(BALLS_PER_JOB);
            let share = self.all.len().div_ceil(jobs);
            workers.for_each_of(balls, self.all.chunks_mut(share), |linkages| {
                linkages.iter_mut().filter(|linkage| wanted(linkage)).for_each(&work);
            });
        }
    }

    fn slot_of(&self, ball: Entity, bodies: &Bodies) -> Option<u32> {
        let slot = *self.slots.get(ball.index_u32() as usize)?;
        bodies.all.get(slot as usize).filter(|body| body.entity == ball).map(|_| slot)
    }

    /// Gives each node its slot, and says whether all have one.
    fn find_slots(&mut self, bodies: &Bodies) -> bool {
        self.places.clear();
        self.places.resize(bodies.all.len(), [NONE; 2]);
        for linkage in 0..self.all.len() {
            for node in 0..self.all[linkage].balls {
                let Some(slot) = self.slot_of(self.all[linkage].nodes[node].entity, bodies) else { return false };
                self.all[linkage].nodes[node].slot = slot;
                self.places[slot as usize] = [linkage as u32, node as u32];
            }
        }
        true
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
    mut bodies: ResMut<Bodies>,
    mut changes: Changes<Link>,
    links: Query<(Entity, &Link, &Tension)>,
    workers: Res<Workers>,
    mut report: ResMut<StepReport>,
) {
    let has_changed = changes.any();
    if !has_changed && links.is_empty() {
        return;
    }
    let linkages = &mut *linkages;
    for (slot, body) in (0..).zip(&bodies.all) {
        set_entry(&mut linkages.slots, body.entity.index_u32(), slot, NONE);
    }
    if has_changed || !linkages.set_aside.is_empty() || !linkages.find_slots(&bodies) {
        let were_set_aside = std::mem::take(&mut linkages.set_aside);
        let mut usable = Vec::new();
        for (entity, link, tension) in &links {
            let has_balls =
                link.to.ball().into_iter().chain([link.from]).all(|ball| linkages.slot_of(ball, &bodies).is_some());
            match link.check() {
                Ok(()) if has_balls => usable.push((entity, *link, tension.0)),
                checked => {
                    if let Some(reason) = checked.err().filter(|_| !were_set_aside.contains(&entity)) {
                        warn!("link {entity} is set aside: {reason}");
                    }
                    linkages.set_aside.insert(entity);
                }
            }
        }
        let between_balls = |link: &Link| link.to.ball().map(|to| [link.from.min(to), link.from.max(to)]);
        let is_rod = |link: &&Link| link.kind == LinkKind::Rod;
        rods.0 = usable.iter().map(|(_, link, _)| link).filter(is_rod).filter_map(between_balls).collect();
        linkages.all = build::linkages_of(&usable);
        linkages.rows.clear();
        for (number, linkage) in (0..).zip(&linkages.all) {
            for (index, row) in (0..).zip(&linkage.rows) {
                set_entry(&mut linkages.rows, row.link.index_u32(), [number, index], [NONE; 2]);
            }
        }
        linkages.find_slots(&bodies);
    }

    linkages.for_each(&workers, |_| true, |linkage| linkage.begin_step(&bodies.all));
    let mut has_sleeper = false;
    for linkage in &linkages.all {
        let size = linkage.balls.min(u16::MAX.into()) as u16;
        for slot in linkage.slots() {
            let body = &mut bodies.all[slot as usize];
            has_sleeper |= body.is_asleep();
            body.tier = linkage.tier;
            body.island_size = body.island_size.max(size);
        }
    }
    if has_sleeper {
        bodies.disturbed = true;
        bodies.unpark();
    }
    report.lap(Stage::Packing);
}

pub fn write_tensions(linkages: Res<Linkages>, mut links: Query<(Entity, &mut Tension)>) {
    for (entity, mut tension) in &mut links {
        let place = linkages.rows.get(entity.index_u32() as usize).filter(|place| place[0] != NONE);
        tension.0 = place.map_or(0.0, |&[linkage, row]| linkages.all[linkage as usize].rows[row as usize].tension);
    }
}
