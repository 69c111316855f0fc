//! Takes the balls through a step's collisions: impacts exactly and in time order, and resting
//! contacts by kicks at regular times. With no resting contacts it is a purely event-driven simulation.

mod bounce_or_rest;
mod contacts;
mod impacts;
mod links;
mod narrow_phase;
mod pair;

pub use contacts::{ContactCache, Islands, Tier, find_islands, put_calm_islands_to_sleep};
pub use impacts::{Grip, Impacts, Tiling, collide, first_descent, time_to_plane, time_to_point};
pub use links::{find_linkages, update_links, write_tensions};
pub use narrow_phase::{NarrowPhase, collide_balls};

use super::broad_phase::Grid;
use super::gravity::FreeFall;
use super::materials::Materials;
use super::overlaps::Overlaps;
use super::packing::{Bodies, Body};
use super::sensing::Glimpses;
use super::surfaces::Surfaces;
use super::{Impact, Physics, SolverMemory, Stage, StepReport, Workers};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use contacts::Contacts;
use links::{Linkages, Rods};
use narrow_phase::Findings;

/// What stays the same throughout a step.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    surfaces: &'a Surfaces,
    physics: &'a Physics,
    fall: FreeFall,
    workers: &'a Workers,
    materials: &'a Materials,
    rods: &'a Rods,
    /// Some pairs pass through each other.
    has_filters: bool,
    /// Some pairs have a friction or an inertia of their own, or there is rolling resistance.
    has_grips: bool,
}

#[derive(SystemParam)]
pub struct SettingParam<'w> {
    surfaces: Res<'w, Surfaces>,
    physics: Res<'w, Physics>,
    fall: Res<'w, FreeFall>,
    workers: Res<'w, Workers>,
    materials: Res<'w, Materials>,
    rods: Res<'w, Rods>,
}

/// What an impact can change.
struct Resolver<'a> {
    setting: Setting<'a>,
    bodies: &'a mut [Body],
    /// In a tile, `bodies` are copies of these.
    originals: impacts::Originals<'a>,
    grid: &'a mut Grid,
    impacts: &'a mut Impacts,
    contacts: &'a mut Contacts,
    islands: &'a mut Islands,
    linkages: &'a mut Linkages,
    glimpses: &'a mut Glimpses,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Findings>().init_resource::<Contacts>().init_resource::<Impacts>();
    app.init_resource::<Linkages>().init_resource::<Rods>();
}

/// Orders all that the collision systems have scheduled, and carries it out.
pub fn resolve_collisions(
    setting: SettingParam,
    (mut bodies, mut grid): (ResMut<Bodies>, ResMut<Grid>),
    (mut findings, mut overlaps): (ResMut<Findings>, ResMut<Overlaps>),
    (mut impacts, mut contacts, mut linkages): (ResMut<Impacts>, ResMut<Contacts>, ResMut<Linkages>),
    (mut memory, mut glimpses): (ResMut<SolverMemory>, ResMut<Glimpses>),
    mut report: ResMut<StepReport>,
    mut messages: MessageWriter<Impact>,
) {
    let setting = setting.get();
    impacts.begin(memory.time(), bodies.all.len());
    let had_contacts = memory.islands.had_any();
    contacts.complete(setting, &bodies.all, &linkages);
    findings.hand_over(setting, &bodies, &mut contacts, &mut impacts, &mut overlaps, had_contacts);
    report.lap(Stage::Sorting);

    let SolverMemory { islands, tiling, steps, slots, .. } = &mut *memory;
    islands.begin(*slots);
    let sleepers = islands.sleepers.count();
    let disturbed = bodies.disturbed;
    let mut resolver = Resolver {
        setting,
        bodies: &mut bodies.all,
        originals: default(),
        grid: &mut grid,
        impacts: &mut impacts,
        contacts: &mut contacts,
        islands,
        linkages: &mut linkages,
        glimpses: &mut glimpses,
    };
    if disturbed {
        resolver.wake_all();
    }
    for slot in overlaps.pairs.iter().map(|pair| pair.b).chain(findings.take_sleepers_to_wake()) {
        resolver.wake(slot, 0.0);
    }

    report.tiles = resolver.try_tiles(&findings, tiling, *steps);
    if report.tiles == 0 {
        resolver.impacts.queue.reset(resolver.bodies.len());
        findings.events().for_each(|event| resolver.impacts.queue.push(event));
        resolver.take_impacts();
        while resolver.contacts.has_kicks_left() {
            report.lap(Stage::Impacts);
            // Reading the clock costs a tenth of a small kick, so kicks in a row are timed together.
            while resolver.contacts.has_kicks_left() && resolver.has_no_impacts_to_take() {
                resolver.glimpse_until(resolver.contacts.next_kick());
                resolver.kick();
            }
            report.lap(Stage::Contacts);
            resolver.take_impacts();
        }
        resolver.glimpse_until(f64::INFINITY);
    }

    if islands.sleepers.count() < sleepers {
        bodies.unpark();
    }
    report.impacts = impacts.log.count();
    report.wall_impulse = impacts.wall_impulse;
    report.work = impacts.work + contacts.work();
    messages.write_batch(impacts.log.in_time_order().copied());
    report.lap(Stage::Impacts);
}

impl Resolver<'_> {
    /// Call it before any path changes at `time`.
    #[inline(always)]
    fn glimpse_until(&mut self, time: f64) {
        if self.glimpses.next_time() < time {
            self.glimpses.take_until(time, self.bodies, &self.setting.fall);
        }
    }
}

impl SettingParam<'_> {
    fn get(&self) -> Setting<'_> {
        Setting {
            surfaces: &self.surfaces,
            physics: &self.physics,
            fall: *self.fall,
            workers: &self.workers,
            materials: &self.materials,
            rods: &self.rods,
            has_filters: self.surfaces.has_layers || self.materials.has_layers || !self.rods.is_empty(),
            has_grips: self.surfaces.has_frictions
                || !self.materials.are_all_plain()
                || self.physics.rolling_resistance > 0.0,
        }
    }
}
