//! One linkage, and the impulses that hold it together.

use super::matrix::Matrix;
use crate::physics::lanes::greater;
use crate::physics::packing::{Body, NONE};
use crate::physics::solver::Tier;
use crate::physics::tolerances::*;
use crate::physics::{LinkKind, STEP};
use bevy::math::DVec2;
use bevy::prelude::Entity;
use std::ops::Range;

pub struct Linkage {
    /// The balls, and then the fixed points.
    pub nodes: Vec<Node>,
    pub balls: usize,
    /// The rods and strings, and then the springs.
    pub rows: Vec<Row>,
    pub rigid: usize,
    pub tier: Tier,
    /// The substeps that its fastest motion calls for.
    pub substeps: f32,
    /// Of all its balls, kg.
    pub mass: f64,
    /// Those of the rows at the end of the step, N, packed for one thread to read.
    pub tensions: Vec<f64>,
    /// The most that it can afford.
    most_substeps: f32,
    matrix: Matrix,
    /// For each rod or string: first its error, and then the impulse that mends that.
    values: Vec<f64>,
}

/// A ball or a fixed point.
#[derive(Clone, Copy)]
pub struct Node {
    pub position: DVec2,
    /// What the links act on: the velocity in a kick, and the change of it in an impact.
    pub velocity: DVec2,
    /// The velocity before the links acted.
    pub before: DVec2,
    /// The acceleration that its links last gave it, m/s². Its contacts count on getting that again.
    pub tug: DVec2,
    /// The most that this may become within the step. See [`TUG_GROWTH`].
    pub most_tug: f64,
    pub inverse_mass: f64,
    /// The sum of the forces of its links at the start of the step, N.
    pub load: f64,
    pub entity: Entity,
    pub slot: u32,
    pub springs: u32,
    /// It has a rod or a string.
    pub is_held: bool,
}

/// A link.
#[derive(Clone, Copy)]
pub struct Row {
    /// The unit vector from its first end to its second, and their distance, m.
    pub direction: DVec2,
    pub distance: f64,
    pub length: f64,
    /// One over the reduced mass of its ends, 1/kg.
    pub inverse_mass: f64,
    /// Its pull in the present kick or impact, N s, and the least and the most that this may be.
    pub impulse: f64,
    pub bounds: [f64; 2],
    /// The rate at which it gives way in that, m/s for each N s.
    pub softness: f64,
    /// Its length times the reduced mass of its ends, over two, kg m.
    pub strength: f64,
    /// N.
    pub tension: f64,
    pub ends: [u32; 2],
    /// Its impulse is being solved for, and is not held at a bound.
    pub is_free: bool,
    pub kind: LinkKind,
    pub link: Entity,
}

/// How a round may change which links are free.
#[derive(Clone, Copy)]
struct Choice {
    is_first: bool,
    may_free: bool,
}

/// What a round has done to a block.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Unchanged,
    Exact,
    Improved,
    HitBound,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            position: DVec2::ZERO,
            velocity: DVec2::ZERO,
            before: DVec2::ZERO,
            tug: DVec2::ZERO,
            most_tug: 0.0,
            inverse_mass: 0.0,
            load: 0.0,
            entity: Entity::PLACEHOLDER,
            slot: NONE,
            springs: 0,
            is_held: false,
        }
    }
}

impl Row {
    pub fn new(link: Entity, kind: LinkKind, ends: [u32; 2], length: f64, tension: f64) -> Self {
        Self {
            direction: DVec2::X,
            distance: length,
            length,
            inverse_mass: 0.0,
            impulse: 0.0,
            bounds: [0.0; 2],
            softness: 0.0,
            strength: 0.0,
            tension,
            ends,
            is_free: false,
            kind,
            link,
        }
    }

    pub fn is_spring(&self) -> bool {
        matches!(self.kind, LinkKind::Spring { .. })
    }

    #[inline(always)]
    pub fn is_rod(&self) -> bool {
        matches!(self.kind, LinkKind::Rod)
    }

    /// Whether a rod or a string would resist a stretch at once.
    #[inline(always)]
    pub fn is_taut(&self) -> bool {
        self.is_rod() || self.tension > 0.0 || self.distance >= self.length * (1.0 - TAUT)
    }

    /// Whether its impulse, which is at a bound, is to be solved for, given its `error`.
    #[inline(always)]
    fn leaves_bound(&self, error: f64, is_first_round: bool) -> bool {
        std::hint::cold_path();
        let [least, most] = self.bounds;
        // All taut strings start free, or a pull would pass along a chain by one link a round.
        let may_fall = self.impulse > least || error > 0.0 || is_first_round && self.is_taut();
        may_fall && (self.impulse < most || error < 0.0) && least < most
    }

    /// The rate of stretch that a unit of its own impulse takes away, 1/kg.
    #[inline(always)]
    pub fn diagonal(&self) -> f64 {
        self.inverse_mass * (1.0 + RIGID_SOFTNESS) + self.softness
    }

    /// Finds its direction and distance from the positions of its ends.
    #[inline(always)]
    pub fn measure(&mut self, nodes: &[Node]) {
        let offset = nodes[self.ends[1] as usize].position - nodes[self.ends[0] as usize].position;
        self.distance = offset.length();
        self.direction = if self.distance > 0.0 { offset * (1.0 / self.distance) } else { DVec2::X };
    }

    /// The velocity of its second end as seen from its first.
    #[inline(always)]
    pub fn relative_velocity(&self, nodes: &[Node]) -> DVec2 {
        nodes[self.ends[1] as usize].velocity - nodes[self.ends[0] as usize].velocity
    }

    /// Draws its ends together by an impulse, N s.
    #[inline(always)]
    pub fn pull(&self, impulse: f64, nodes: &mut [Node]) {
        let impulse = self.direction * impulse;
        let [from, to] = self.ends;
        let from = &mut nodes[from as usize];
        from.velocity += impulse * from.inverse_mass;
        let to = &mut nodes[to as usize];
        to.velocity -= impulse * to.inverse_mass;
    }

    /// The most that a unit impulse of each spring on its busier end could add to its rate of stretch, 1/kg.
    pub fn crowded_inverse_mass(&self, nodes: &[Node]) -> f64 {
        self.inverse_mass * f64::from(nodes[self.ends[0] as usize].springs.max(nodes[self.ends[1] as usize].springs))
    }

    /// The squares of the angular frequencies, 1/s², of its fastest vibration and of its swing.
    #[inline(always)]
    fn frequencies_squared(&self, nodes: &[Node]) -> DVec2 {
        match self.kind {
            LinkKind::Spring { stiffness, damping } => {
                let inverse_mass = self.crowded_inverse_mass(nodes);
                DVec2::new((stiffness * inverse_mass).max((damping * inverse_mass).powi(2)), 0.0)
            }
            // Under tension its ends vibrate sideways as on a spring.
            _ => DVec2::new(
                self.tension.abs() / self.strength,
                self.relative_velocity(nodes).length_squared() / (self.length * self.length),
            ),
        }
    }
}

impl Linkage {
    pub fn new(nodes: Vec<Node>, balls: usize, rows: Vec<Row>) -> Self {
        let rigid = rows.partition_point(|row| !row.is_spring());
        let matrix = Matrix::new(&rows[..rigid], nodes.len());
        let rounds = if matrix.blocks() > 1 { LINK_ROUNDS } else { 1 };
        let most_substeps = (MOST_LINK_WORK / (rounds * matrix.work()) as f32).min(MOST_WORK / rows.len() as f32);
        Self {
            most_substeps,
            nodes,
            balls,
            rows,
            rigid,
            tier: Tier::LOWEST,
            substeps: 0.0,
            mass: 0.0,
            tensions: Vec::new(),
            matrix,
            values: vec![0.0; rigid],
        }
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.nodes[..self.balls].iter().map(|node| node.slot)
    }

    /// Whether it may be a textbook case, which is solved to the last digits.
    pub fn is_small(&self) -> bool {
        self.balls <= SMALL_ISLAND as usize
    }

    /// Whether it is too wide to be solved directly.
    pub fn is_net(&self) -> bool {
        self.matrix.blocks() > 1
    }

    /// Reads its balls, and chooses its tier: that of their island, unless it needs more substeps.
    #[inline(always)]
    pub fn begin_step(&mut self, bodies: &[Body], pull: f64, slot_of: impl Fn(Entity) -> u32) {
        self.tier = Tier::LOWEST;
        self.mass = 0.0;
        self.nodes[..self.balls].iter_mut().for_each(|node| node.slot = slot_of(node.entity));
        for node in &mut self.nodes {
            (node.velocity, node.tug, node.load) = Default::default();
            if let Some(body) = bodies.get(node.slot as usize) {
                node.position = body.position;
                node.velocity = body.velocity;
                node.inverse_mass = body.inverse_mass;
                self.mass += 1.0 / body.inverse_mass;
                self.tier = self.tier.max(body.tier);
            }
        }
        let mut fastest = DVec2::ZERO;
        for row in &mut self.rows {
            row.measure(&self.nodes);
            row.inverse_mass = row.ends.iter().map(|&end| self.nodes[end as usize].inverse_mass).sum();
            row.strength = row.length / (2.0 * row.inverse_mass);
            fastest = fastest.max(row.frequencies_squared(&self.nodes));
            for (end, sign) in row.ends.into_iter().zip([1.0, -1.0]) {
                let node = &mut self.nodes[end as usize];
                node.tug += row.direction * (sign * row.tension * node.inverse_mass);
                node.load += row.tension.abs();
            }
        }
        let top_speed = self.nodes.iter().map(|node| node.velocity.abs().max_element()).fold(0.0, greater);
        let to_stop = self.mass * (pull + top_speed / STEP);
        for node in &mut self.nodes {
            node.most_tug = TUG_GROWTH * (node.tug.abs().max_element() + to_stop * node.inverse_mass);
        }
        let turns = match (self.is_small(), self.is_net()) {
            (true, _) => DVec2::splat(FINE_TURN),
            (false, false) => DVec2::new(TURN, SWING_TURN),
            (false, true) => DVec2::new(NET_TURN, SWING_TURN),
        };
        let wanted = STEP * (fastest.map(f64::sqrt) / turns).max_element();
        let fewest = if self.is_small() { SMALL_ISLAND_SUBSTEPS } else { 0.0 };
        self.substeps = (wanted as f32).min(self.most_substeps).max(fewest);
        self.tier = self.tier.max(Tier::at_least(self.substeps));
    }

    /// Corrects the impulses of the rods and strings, within their bounds, until no `error` is over
    /// `tolerance`. An error is a rate of stretch, m/s, given the relative velocity of the link's ends.
    /// It need not be linear, since each round is a step of Newton's method.
    #[inline(always)]
    pub fn solve(&mut self, tolerance: impl Fn(&Row) -> f64, error: impl Fn(&Row, DVec2) -> f64) {
        let blocks = self.matrix.blocks();
        let is_direct = blocks == 1;
        let mut has_hit_bound = false;
        for round in 0.. {
            // After a link has reached a bound, the others are solved again before any is freed. A linkage
            // then always ends with an exact solution for the links that act, which adds no energy.
            let may_free = !(is_direct && has_hit_bound);
            if may_free && round >= LINK_ROUNDS {
                break;
            }
            let mut is_solved = true;
            for number in 0..blocks {
                let block = self.matrix.block(number);
                let choice = Choice { is_first: round == 0, may_free };
                let (is_wrong, has_changed) = self.choose_free(block.clone(), choice, &tolerance, &error);
                if has_changed || has_hit_bound {
                    self.matrix.factor(block.clone(), &self.rows, &self.nodes);
                }
                let outcome = if is_wrong { self.correct(block, &tolerance) } else { Outcome::Unchanged };
                has_hit_bound = outcome == Outcome::HitBound || has_hit_bound && !is_direct;
                is_solved &= may_free && (outcome == Outcome::Unchanged || is_direct && outcome == Outcome::Exact);
            }
            if is_solved {
                break;
            }
        }
    }

    /// Notes the errors of a block, and which of its links are free. Returns whether any of those is too
    /// wrong, and whether they are others than before.
    #[inline(always)]
    fn choose_free(
        &mut self,
        block: Range<usize>,
        Choice { is_first, may_free }: Choice,
        tolerance: impl Fn(&Row) -> f64,
        error: impl Fn(&Row, DVec2) -> f64,
    ) -> (bool, bool) {
        let mut is_wrong = is_first;
        let mut has_changed = is_first;
        let nodes = &self.nodes[..];
        for (row, value) in self.rows[block.clone()].iter_mut().zip(&mut self.values[block]) {
            *value = error(row, row.relative_velocity(nodes));
            if may_free {
                let [least, most] = row.bounds;
                // The sign of an error cannot be predicted, so only a link that is at a bound branches on it.
                let is_free = (row.impulse > least) & (row.impulse < most) || row.leaves_bound(*value, is_first);
                has_changed |= std::mem::replace(&mut row.is_free, is_free) != is_free;
            }
            is_wrong |= row.is_free & (value.abs() > tolerance(row));
        }
        (is_wrong, has_changed)
    }

    /// Applies the impulses that mend a block's errors, as far as their bounds allow.
    #[inline(always)]
    fn correct(&mut self, block: Range<usize>, tolerance: impl Fn(&Row) -> f64) -> Outcome {
        self.matrix.solve(block.clone(), &mut self.values);
        let mut is_exact = true;
        let mut has_hit_bound = false;
        let nodes = &mut self.nodes[..];
        for (row, &value) in self.rows[block.clone()].iter_mut().zip(&self.values[block]) {
            let wanted = row.impulse + value;
            // A direct solve leaves only the error that comes of the links turning.
            is_exact &= row.is_free & (value.abs() * row.inverse_mass * SWING_TURN <= tolerance(row));
            if (row.bounds[0]..=row.bounds[1]).contains(&wanted) {
                row.pull(value, nodes);
                row.impulse = wanted;
            } else if row.is_free {
                let bound = row.bounds[usize::from(wanted > row.bounds[1])];
                row.pull(bound - row.impulse, nodes);
                row.impulse = bound;
                row.is_free = false;
                has_hit_bound = true;
            }
        }
        match (has_hit_bound, is_exact) {
            (true, _) => Outcome::HitBound,
            (false, true) => Outcome::Exact,
            (false, false) => Outcome::Improved,
        }
    }
}
