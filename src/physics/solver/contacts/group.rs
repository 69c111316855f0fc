//! The contacts of one page and one tier, coloured so that eight can be solved at once.

use super::batch::{Batch, Extras, Kick, Motion, Start};
use super::cache::Contact;
use super::on_surfaces::Driven;
use crate::physics::lanes::{LANES, TableRow, bits};
use crate::physics::packing::Body;
use crate::physics::solver::{Grip, Tier};
use crate::physics::tolerances::LETTING_GO;
use fearless_simd::dispatch;

/// Colours of each kind: between balls, and against surfaces. A ball with more contacts than this,
/// such as a boulder, gets a batch for each further one, in a last colour.
const COLOURS: usize = 15;
/// The first colour against surfaces. Coming last gives the surfaces the last word.
const AGAINST_SURFACES: usize = COLOURS + 1;
const ALL_COLOURS: usize = 2 * AGAINST_SURFACES;

/// Contacts of which no two share a ball.
#[derive(Default)]
struct Colour {
    batches: Vec<Batch>,
    /// One for each batch, or none at all.
    extras: Vec<Extras>,
    count: usize,
}

/// Where in its group a contact is solved: the count of lanes before it in its colour, times the
/// number of colours, plus that colour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lane(u32);

impl Lane {
    #[inline(always)]
    fn colour(self) -> usize {
        self.0 as usize % ALL_COLOURS
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize / ALL_COLOURS
    }
}

#[derive(Default)]
pub struct Group {
    /// The strip's balls that are kicked with this tier, counted from its first slot.
    pub balls: Vec<u32>,
    /// Those of them that have been lent inertia.
    pub scaled: Vec<u32>,
    colours: [Colour; ALL_COLOURS],
    /// A bit for each colour that has contacts.
    in_use: u32,
    has_extras: bool,
    /// For each row of motions, a bit for each colour that it is in.
    used: Vec<u32>,
    /// The contacts with surfaces, each with its surface's key.
    pub on_surfaces: Vec<(Lane, u32)>,
    /// Those of them whose surfaces are curved or move, as of the last kick.
    pub driven: Vec<Driven>,
    /// The work that those have done in this step, J.
    pub work: f64,
    /// The contacts that have been released since the last kick.
    pub released: Vec<Lane>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Finds the normals, gaps and relative speeds.
    Measure,
    /// Corrects the last kick for what has come of it.
    Relax,
    WarmStart,
    /// The three that correct the warm start: at the start of the step, within it and at its end.
    SolveFirst,
    Solve,
    SolveLast,
}

impl Colour {
    #[inline(never)]
    fn begin_batch(&mut self) {
        self.batches.push(Batch::default());
    }
}

impl Group {
    pub fn clear(&mut self) {
        self.balls.clear();
        self.scaled.clear();
        self.used.clear();
        self.on_surfaces.clear();
        self.driven.clear();
        self.work = 0.0;
        self.has_extras = false;
        self.released.clear();
        for number in bits(std::mem::take(&mut self.in_use)) {
            let colour = &mut self.colours[number];
            colour.batches.clear();
            colour.extras.clear();
            colour.count = 0;
        }
    }

    pub fn has_contacts(&self) -> bool {
        self.in_use != 0
    }

    /// Has some `balls` kicked with this group, which is of `tier`. They are the strip's from the `first` on.
    #[inline(always)]
    pub fn enrol(&mut self, first: u32, balls: &[Body], tier: Tier) {
        self.balls.extend(first..first + balls.len() as u32);
        for (index, ball) in (first..).zip(balls) {
            if ball.mass_scale > 1.0 && ball.tier == tier {
                self.scaled.push(index);
            }
        }
    }

    /// Finds a free lane in the first colour that neither ball is in.
    #[inline(always)]
    fn claim(&mut self, [a, b]: [u32; 2]) -> Lane {
        let (a, b) = (a as usize, b as usize);
        if a >= self.used.len() || b >= self.used.len() {
            self.make_room(a.max(b));
        }
        let used = &mut self.used[..];
        let first = if b == 0 { AGAINST_SURFACES } else { 0 };
        let free = (((used[a] | used[b]) >> first).trailing_ones() as usize).min(COLOURS);
        used[a] |= 1 << (first + free);
        used[b] |= 1 << (first + free);
        // Any number of lanes may share the row of what does not move.
        used[0] = 0;

        let colour = &mut self.colours[first + free];
        let index = colour.count;
        colour.count += if free < COLOURS { 1 } else { LANES };
        if index.is_multiple_of(LANES) {
            colour.begin_batch();
            self.in_use |= 1 << (first + free);
        }
        Lane((index * ALL_COLOURS + first + free) as u32)
    }

    #[cold]
    fn make_room(&mut self, row: usize) {
        self.used.resize(row.next_power_of_two() + 1, 0);
    }

    /// Enters a contact between two rows of motions, of which the second is 0 for a surface. Either all
    /// contacts come with a grip of their own, or none.
    #[inline(always)]
    pub fn add(&mut self, contact: &Contact, rows: [u32; 2], mass: f32, in_heap: bool, grip: Option<Grip>) -> Lane {
        let lane = self.claim(rows);
        if rows[1] == 0 {
            self.on_surfaces.push((lane, contact.pair.b));
        }
        let substep = contact.tier.substep() as f32;
        let (batch, i) = self.batch_mut(lane);
        [batch.a[i], batch.b[i]] = rows.map(TableRow::new);
        batch.mass[i] = mass;
        if !in_heap {
            batch.letting_go[i] = LETTING_GO;
        }
        batch.normal_impulse[i] = contact.forces.normal * substep;
        batch.tangent_impulse[i] = contact.forces.tangent * substep;
        if let Some(grip) = grip {
            self.has_extras = true;
            let Colour { batches, extras, .. } = &mut self.colours[lane.colour()];
            extras.resize(batches.len(), Extras::default());
            let extras = &mut extras[lane.index() / LANES];
            extras.friction[i] = grip.friction as f32;
            extras.turning[0][i] = grip.turning[0] as f32;
            extras.turning[1][i] = grip.turning[1] as f32;
            extras.rolling_impulse[i] = contact.forces.rolling * substep;
        }
        lane
    }

    /// The batch of a lane, and its place in that.
    #[inline]
    pub fn batch(&self, lane: Lane) -> (&Batch, usize) {
        (&self.colours[lane.colour()].batches[lane.index() / LANES], lane.index() % LANES)
    }

    #[inline]
    pub fn batch_mut(&mut self, lane: Lane) -> (&mut Batch, usize) {
        (&mut self.colours[lane.colour()].batches[lane.index() / LANES], lane.index() % LANES)
    }

    #[inline]
    pub fn extras_mut(&mut self, lane: Lane) -> Option<&mut Extras> {
        self.colours[lane.colour()].extras.get_mut(lane.index() / LANES)
    }

    /// The angular impulse of a contact's rolling resistance in a whole substep, N m s.
    #[inline]
    pub fn rolling_impulse(&self, lane: Lane) -> f32 {
        let extras = self.colours[lane.colour()].extras.get(lane.index() / LANES);
        extras.map_or(0.0, |extras| extras.rolling_impulse[lane.index() % LANES])
    }

    /// The batches of each colour.
    #[inline]
    pub fn batches_by_colour(&self) -> impl Iterator<Item = &[Batch]> {
        bits(self.in_use).map(|number| &self.colours[number].batches[..])
    }

    pub fn run(&mut self, passes: &[Pass], motions: &mut [Motion], starts: &[Start], kick: &Kick) {
        while let Some(lane) = self.released.pop() {
            let (batch, i) = self.batch_mut(lane);
            if batch.mass[i] == 0.0 {
                batch.normal_impulse[i] = 0.0;
                batch.tangent_impulse[i] = 0.0;
                self.extras_mut(lane).into_iter().for_each(|extras| extras.rolling_impulse[i] = 0.0);
            }
        }
        // Each use is compiled as a function of its own, for each set of vector instructions.
        macro_rules! each_batch {
            ($colours:expr, $method:expr, $rows:expr) => {
                if self.has_extras {
                    each_batch!($colours, $method, $rows, |colour| colour.extras.iter_mut().map(Some))
                } else {
                    each_batch!($colours, $method, $rows, |colour| std::iter::repeat_with(|| None))
                }
            };
            ($colours:expr, $method:expr, $rows:expr, |$colour:ident| $extras:expr) => {
                dispatch!(kick.simd, simd => {
                    // Local copies stay in registers.
                    let (rows, kick) = ($rows, *kick);
                    for number in bits($colours) {
                        let $colour = &mut self.colours[number];
                        for (batch, extras) in $colour.batches.iter_mut().zip($extras) {
                            $method(batch, simd, extras, rows, kick);
                        }
                    }
                })
            };
        }
        let all = self.in_use;
        for pass in passes.iter().take_while(|_| all != 0) {
            match pass {
                Pass::Measure => each_batch!(all & ((1 << AGAINST_SURFACES) - 1), Batch::measure, starts),
                Pass::Relax => each_batch!(all, Batch::solve::<_, false, false>, &mut *motions),
                Pass::WarmStart => each_batch!(all, Batch::warm_start, &mut *motions),
                Pass::SolveFirst => each_batch!(all, Batch::solve::<_, true, true>, &mut *motions),
                Pass::Solve => each_batch!(all, Batch::solve::<_, true, false>, &mut *motions),
                Pass::SolveLast => each_batch!(all, Batch::solve::<_, false, true>, &mut *motions),
            }
        }
    }
}
