//! The recent motion of single balls, for their plots.

use super::history::MOST_SAMPLES;
use super::{History, Party};
use crate::physics::{Position, SolverMemory, Spin, Velocity};
use crate::scene::BallId;
use bevy::math::DVec2;
use bevy::prelude::*;
use std::collections::{BTreeMap, VecDeque};

/// With no more balls than this, all are recorded, so that one that is selected later has a past.
const FEW_BALLS: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct BallSample {
    pub time: f64,
    pub position: DVec2,
    pub velocity: DVec2,
    /// The mean since the last sample, m/s². It is NaN across an impact or an edit, which are instant.
    pub acceleration: DVec2,
    pub spin: f64,
}

#[derive(Clone, Default)]
pub struct Motions(BTreeMap<BallId, VecDeque<BallSample>>);

/// The ball that the plots show.
#[derive(Resource, Default)]
pub struct Followed {
    id: Option<BallId>,
    /// Where it was last found. A rewind gives it another entity.
    entity: Option<Entity>,
}

impl Followed {
    pub fn id(&self) -> Option<BallId> {
        self.id
    }

    pub fn choose(world: &mut World, id: Option<BallId>) {
        world.insert_resource(Self { id, entity: None });
    }

    fn find(world: &mut World) -> Option<(BallId, Entity)> {
        let &Self { id, entity } = world.resource();
        let id = id?;
        let known = entity.filter(|entity| world.get::<BallId>(*entity) == Some(&id));
        let entity = known.or_else(|| id.find(world));
        world.resource_mut::<Self>().entity = entity;
        Some((id, entity?))
    }
}

impl Motions {
    pub fn of(&self, ball: BallId) -> impl DoubleEndedIterator<Item = &BallSample> {
        self.0.get(&ball).into_iter().flatten()
    }

    pub(super) fn size(&self) -> usize {
        self.0.values().map(VecDeque::len).sum::<usize>() * size_of::<BallSample>()
    }

    pub(super) fn forget_after(&mut self, time: f64) {
        for samples in self.0.values_mut() {
            samples.truncate(samples.partition_point(|sample| sample.time <= time));
        }
    }

    /// Records the present, in place of any earlier sample of the same moment.
    pub(super) fn sample(world: &mut World) {
        let mut all = world.query::<(&BallId, Entity)>();
        let recorded: Vec<_> = match all.iter(world).len() <= FEW_BALLS {
            true => all.iter(world).map(|(id, ball)| (*id, ball)).collect(),
            false => Followed::find(world).into_iter().collect(),
        };
        let time = world.resource::<SolverMemory>().time();
        world.resource_scope(|world, history: Mut<History>| {
            let History { motions, impacts, .. } = history.into_inner();
            motions.0.retain(|id, _| recorded.iter().any(|(recorded, _)| recorded == id));
            for (id, ball) in recorded {
                let Ok(state) = world.entity(ball).get_components::<(&Position, &Velocity, &Spin)>() else { continue };
                let (&Position(position), &Velocity(velocity), &Spin(spin)) = state;
                let samples = motions.0.entry(id).or_default();
                let replaced = samples.pop_back_if(|last| last.time == time);
                let mean_since = |last: &BallSample| {
                    let mut since = impacts.iter().rev().take_while(|impact| impact.time >= last.time);
                    let was_hit = since.any(|impact| impact.a == id.0 || impact.b == Party::Ball(id.0));
                    if was_hit { DVec2::NAN } else { (velocity - last.velocity) / (time - last.time) }
                };
                let acceleration = replaced.map(|same| same.acceleration).or(samples.back().map(mean_since));
                if samples.len() == MOST_SAMPLES {
                    samples.pop_front();
                }
                let acceleration = acceleration.unwrap_or(DVec2::NAN);
                samples.push_back(BallSample { time, position, velocity, acceleration, spin });
            }
        });
    }
}
