//! Finds the islands when a step ends, and surveys each.

use super::island::{Island, Survey};
use super::islands::{Islands, Support};
use super::mass_scaling::{Strains, next_scale};
use super::tally::{Tally, mean_force};
use super::{Contacts, Page, UnionFind};
use crate::physics::lanes::greater;
use crate::physics::materials::least_stated;
use crate::physics::overlaps::Overlaps;
use crate::physics::packing::{Bodies, Body, NONE, State, Strips};
use crate::physics::solver::links::Linkages;
use crate::physics::solver::{Setting, SettingParam};
use crate::physics::tolerances::{STILL_SPEED, SUPPORT};
use crate::physics::{STEP, SolverMemory, Stage, StepReport};
use bevy::prelude::*;
use fearless_simd::dispatch;

/// What one strip holds.
#[derive(Default)]
struct StripSurvey {
    /// Its parts of islands. Seams may join them.
    parts: Vec<Survey>,
    /// Each linkage that it has balls of, with the slot of the first.
    linkages: Vec<(usize, u32)>,
    wall_impulse: f64,
}

/// The lists of the step before last, to use again.
#[derive(Default)]
pub struct Scratch {
    supports: Vec<Support>,
    /// Laid out as the motions are, with a spare row before each strip. They are blank between surveys.
    tallies: Vec<Tally>,
}

/// Keeps the contacts' forces for the next step, finds the islands, and chooses each one's substeps.
pub fn find_islands(
    setting: SettingParam,
    (mut contacts, linkages): (ResMut<Contacts>, Res<Linkages>),
    mut bodies: ResMut<Bodies>,
    mut memory: ResMut<SolverMemory>,
    mut overlaps: ResMut<Overlaps>,
    mut report: ResMut<StepReport>,
    mut scratch: Local<Scratch>,
) {
    let SolverMemory { islands, contacts: cache, .. } = &mut *memory;
    report.contacts = contacts.pages.iter().map(|page| page.list.contacts.len()).sum();
    report.substeps = contacts.timetable.tiers().last().map_or(0, |tier| tier.substeps());
    report.wall_impulse += islands.sleepers.wall_force() * STEP;
    if !contacts.is_empty() || islands.had_any() {
        report.wall_impulse += survey(setting.get(), &mut contacts, &linkages, &mut bodies, islands, &mut scratch);
    }
    if contacts.is_empty() {
        islands.supports.clear();
    }
    cache.strips = contacts.strips;
    cache.lists.resize_with(contacts.pages.len(), default);
    for (list, page) in cache.lists.iter_mut().zip(&mut contacts.pages) {
        std::mem::swap(list, &mut page.list);
        page.too_deep.drain(..).for_each(|pair| overlaps.note(pair));
    }
    report.lap(Stage::Sorting);
}

/// Replaces the islands, and returns the contacts' impulse on the room, N s.
fn survey(
    setting: Setting,
    contacts: &mut Contacts,
    linkages: &Linkages,
    bodies: &mut Bodies,
    islands: &mut Islands,
    scratch: &mut Scratch,
) -> f64 {
    let strips = contacts.strips;
    let Scratch { supports, tallies } = scratch;
    supports.resize(bodies.all.len(), Support::default());
    tallies.resize(bodies.all.len() + strips.count, Tally::NONE);
    let (seams, pages) = contacts.pages.split_last_mut().expect("the last page is that of the seams");
    seams.keep_forces(|_, _| {});
    dispatch!(setting.workers.simd, simd => seams.tally_loads(simd, setting, tallies));

    let mut surveys: Vec<_> = pages.iter().map(|_| StripSurvey::default()).collect();
    let parked_strips = bodies.kept / strips.size();
    supports[..parked_strips * strips.size()].fill(Support::default());
    let lists = supports.chunks_mut(strips.size()).zip(tallies.chunks_mut(strips.size() + 1));
    let jobs = pages.iter_mut().zip(bodies.all.chunks_mut(strips.size())).zip(lists).zip(&mut surveys).enumerate();
    setting.workers.for_each(jobs.skip(parked_strips), |(strip, (((page, bodies), (supports, tallies)), survey))| {
        let first = strips.start(strip);
        let mut joined = UnionFind::new(bodies.len());
        dispatch!(setting.workers.simd, simd => {
            page.keep_forces(|a, b| joined.unite(a - first, b - first));
            page.tally_loads(simd, setting, tallies);
            survey.linkages = join_linked(linkages, first, bodies.len(), &mut joined);
            let lists = (&mut *supports, &tallies[1..]);
            survey.parts = read_balls(setting, (linkages, first), bodies, lists, &mut joined, islands);
        });
        page.sunk.iter().for_each(|&index| survey.parts[supports[index as usize].island as usize].has_sunk = true);
        survey.read_surfaces(setting, page, supports);
    });
    for &slot in &seams.sunk {
        surveys[strips.of(slot)].parts[supports[slot as usize].island as usize].has_sunk = true;
    }

    let Joined { wholes, firsts, island_of_part } = join_parts(&surveys, seams, linkages, supports, strips);
    islands.all = wholes.iter().map(Survey::island).collect();

    let lists = supports.chunks_mut(strips.size()).zip(tallies.chunks_mut(strips.size() + 1));
    let jobs = lists.zip(bodies.all.chunks_mut(strips.size())).zip(firsts);
    setting.workers.for_each(jobs.skip(parked_strips), |(((supports, tallies), bodies), first)| {
        let (island_of_part, islands) = (&island_of_part[first as usize..], &islands.all[..]);
        for ((support, tally), body) in supports.iter_mut().zip(&tallies[1..]).zip(bodies) {
            if let Some(&island) = island_of_part.get(support.island as usize) {
                support.island = island as u32;
                enter(body, tally, &islands[island]);
            }
        }
        tallies.fill(Tally::NONE);
    });
    if wholes.iter().any(Survey::is_locked) {
        // Without its first guess, friction lets a locked island creep until the force is gone.
        for contact in contacts.pages.iter_mut().flat_map(|page| &mut page.list.contacts) {
            if wholes.get(supports[contact.pair.a as usize].island as usize).is_some_and(Survey::is_locked) {
                contact.forces.tangent = 0.0;
            }
        }
    }
    std::mem::swap(&mut islands.supports, supports);
    surveys.iter().map(|survey| survey.wall_impulse).sum()
}

impl StripSurvey {
    /// Adds what the surfaces have borne to the parts of the balls that rest on them.
    fn read_surfaces(&mut self, setting: Setting, page: &Page, supports: &[Support]) {
        let down = setting.fall.gravity.normalize_or_zero().as_vec2();
        for group in page.tiers().map(|tier| &page.groups[tier.index()]) {
            let part_of = |row| supports[page.ball_in(row) as usize].island as usize;
            for &(lane, key) in &group.on_surfaces {
                let (batch, i) = group.batch(lane);
                if setting.surfaces.get(key).is_wall() {
                    self.wall_impulse += f64::from(batch.total_impulse[i]);
                }
                if batch.mass[i] > 0.0 {
                    let upwards = down.dot(Vec2::new(batch.normal[0][i], batch.normal[1][i]));
                    self.parts[part_of(batch.a[i])].support += mean_force(batch.total_impulse[i]) * upwards;
                }
            }
            for driven in group.driven.iter().filter(|driven| driven.moves()) {
                let (batch, i) = group.batch(driven.lane);
                if let Some(part) = self.parts.get_mut(part_of(batch.a[i])) {
                    part.is_driven = true;
                }
            }
        }
    }
}

/// Makes `most` at least `value`.
#[inline(always)]
fn raise(most: &mut f32, value: f32) {
    *most = greater(value, *most);
}

/// Gives a ball what it takes from its island into the next step.
#[inline(always)]
fn enter(body: &mut Body, tally: &Tally, island: &Island) {
    body.island_size = island.balls.min(u16::MAX.into()) as u16;
    body.tier = island.tier;
    body.state = island.state_of_all().unwrap_or(body.state);
    // A sleeper's digest has its inverse mass in, which the next step must find again.
    if !island.is_ready_to_sleep() {
        body.mass_scale = next_scale(body.mass_scale, tally.true_strain(body), island.strain_limit);
    }
}

/// Joins the balls of each linkage among `count` slots from `first` on. Returns the linkages, each with
/// the first of those slots.
fn join_linked(linkages: &Linkages, first: u32, count: usize, joined: &mut UnionFind) -> Vec<(usize, u32)> {
    let mut leaders = vec![NONE; linkages.count()];
    let mut found = Vec::new();
    for index in (0..count as u32).take_while(|_| !linkages.is_empty()) {
        match linkages.place_of(first + index) {
            Some((linkage, _)) if leaders[linkage] == NONE => {
                leaders[linkage] = index;
                found.push((linkage, first + index));
            }
            Some((linkage, _)) => joined.unite(leaders[linkage], index),
            None => {}
        }
    }
    found
}

/// The strips' parts, joined into islands.
struct Joined {
    wholes: Vec<Survey>,
    /// Each strip numbers its parts from 0. This is the count of parts before each.
    firsts: Vec<u32>,
    island_of_part: Vec<usize>,
}

fn join_parts(
    surveys: &[StripSurvey],
    seams: &Page,
    linkages: &Linkages,
    supports: &[Support],
    strips: Strips,
) -> Joined {
    let mut firsts = Vec::new();
    let mut parts = Vec::new();
    for survey in surveys {
        firsts.push(parts.len() as u32);
        parts.extend_from_slice(&survey.parts);
    }
    let mut joined = UnionFind::new(parts.len());
    let part_of = |slot: u32| firsts[strips.of(slot)] + supports[slot as usize].island;
    seams.list.live().for_each(|contact| joined.unite(part_of(contact.pair.a), part_of(contact.pair.b)));
    let mut part_of_linkage = vec![None; linkages.count()];
    for &(linkage, slot) in surveys.iter().flat_map(|survey| &survey.linkages) {
        joined.unite(*part_of_linkage[linkage].get_or_insert(part_of(slot)), part_of(slot));
    }
    let mut wholes: Vec<Survey> = Vec::new();
    let mut island_of_part = Vec::with_capacity(parts.len());
    for (number, part) in (0..).zip(&parts) {
        let root = joined.root(number);
        let island = if root == number { wholes.len() } else { island_of_part[root as usize] };
        wholes.resize_with(wholes.len().max(island + 1), default);
        wholes[island].merge(part);
        island_of_part.push(island);
    }
    Joined { wholes, firsts, island_of_part }
}

/// Gives each ball of a strip its state and the number of its part of an island, and surveys those parts.
#[inline(always)]
fn read_balls(
    setting: Setting,
    (linkages, first): (&Linkages, u32),
    bodies: &mut [Body],
    (supports, tallies): (&mut [Support], &[Tally]),
    joined: &mut UnionFind,
    before: &Islands,
) -> Vec<Survey> {
    let pull = setting.fall.pull;
    let least_support = SUPPORT * pull + STILL_SPEED / STEP;
    let has_links = !linkages.is_empty();
    let usual_restitution = setting.physics.ball_restitution;
    let materials = Some(setting.materials).filter(|materials| !materials.are_all_plain());
    let mut parts: Vec<Survey> = Vec::new();
    let (supports, tallies) = (&mut supports[..bodies.len()], &tallies[..bodies.len()]);
    for (index, body) in bodies.iter_mut().enumerate() {
        let tally = tallies[index];
        supports[index] = Support { load: tally.load, island: NONE };
        if body.is_asleep() {
            continue;
        }
        let linked = if has_links { linkages.survey(first + index as u32) } else { None };
        let (link_substeps, link_load) = linked.unwrap_or_default();
        let is_supported = f64::from(tally.load + link_load) * body.inverse_mass > least_support;
        body.state = if is_supported { State::Supported } else { State::Free };
        if !tally.has_contact() && linked.is_none() {
            body.island_size = 0;
            body.mass_scale = 1.0;
            continue;
        }
        // A root is the lowest of its set, so it has been seen before the others.
        let root = joined.root(index as u32) as usize;
        if root == index {
            supports[index].island = parts.len() as u32;
            parts.push(Survey::default());
        }
        supports[index].island = supports[root].island;
        let part = &mut parts[supports[index].island as usize];
        part.balls += 1;
        part.hits = part.hits.saturating_add(body.hits.into());
        part.note_strain(tally.strain, tally.force);
        let speed = (body.velocity.length_squared() as f32).sqrt();
        let curvature = 1.0 / body.radius as f32;
        let mass = 1.0 / body.true_inverse_mass();
        let parent = before.island_of(body);
        let last_limit = parent.and_then(|island| island.strain_limit);
        part.true_strains.merge(&Strains::of_ball(mass, tally.true_strain(body), last_limit));
        part.most_force += mass * (pull as f32 + speed * (1.0 / STEP) as f32) + link_load;
        raise(&mut part.strain_per_newton, 2.0 * curvature * body.true_inverse_mass());
        part.weight += mass * pull as f32;
        part.load += tally.load;
        part.speeds += speed * curvature;
        raise(&mut part.top_speed_squared, body.speed_squared() as f32 * curvature * curvature);
        if linked.is_some() {
            raise(&mut part.link_substeps, link_substeps);
            part.is_driven = true;
        } else {
            let own = materials.map(|materials| materials.of(body.entity).restitution);
            part.loss += 1.0 - own.map_or(usual_restitution, |own| least_stated(own, own, usual_restitution)) as f32;
        }
        if let Some(island) = parent {
            part.note_parent(island);
        }
    }
    parts
}
