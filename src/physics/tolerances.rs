//! Every threshold of the physics, with its unit and its reason. Lengths are shares of a ball's
//! radius, or of the smaller of two, so that a scene behaves alike at any scale.

use super::STEP;

// Bounce or rest.

/// Gap under which two things touch. Far above rounding, far below sight.
pub const TOUCH: f64 = 1e-4;
/// Normal speed, m/s, that counts as none. It covers the rounding of f32 contact velocities.
pub const STILL_SPEED: f64 = 1e-6;
/// A pair rests when all its remaining bounces would be over within this time, s.
pub const SETTLING_TIME: f64 = 2.0 * STEP;
/// Flight between two bounces, s, that ends in rest even without losses. It bounds their number.
pub const SHORTEST_FLIGHT: f64 = 2e-4;
/// The widest gap that counts as rest, and the farthest that a resting pair would have flown apart.
pub const RESTING_GAP: f64 = 0.03;
/// An island is a *heap* when its number of balls times 1 − e is this much, since a hit that had to
/// cross so many would keep under 1% of its speed, or when its balls bear this many times their weight.
pub const HEAP: f32 = 10.0;
/// Load over weight from which an island's balls lie on each other. It is 1 in a row and 2 in a stack of two.
pub const STACKED: f32 = 1.5;
/// Recent impacts after which a ball that hits a heap becomes part of it: the fewest that let it bounce at all.
pub const JOINING_HITS: u16 = 1;
/// The widest gap that has a contact in a heap, where the next jolt may close it.
pub const HEAP_GAP: f64 = 0.5;
/// The farthest that a pair in a heap may close between two kicks. A harder hit is an impact. That leaves half of
/// the deepest overlap to its load.
pub const HEAP_TRAVEL: f64 = DEEPEST / 2.0;
/// A ball's count of impacts halves at each step, so it covers about this much time, s.
pub const RECENT: f64 = 2.0 * STEP;
/// Recent impacts that a ball can have by passing hits along a short row, without any collapse.
pub const ORDINARY_HITS: u16 = 8;
/// Recent impacts over which a ball is jammed, if no time passes between them.
pub const JAMMED_HITS: u16 = 200;
/// A ball over that count is jammed too if it has this many times the speed of the surface that hits it.
pub const CRUSHED_SPEED: f64 = 500.0;
/// Impacts in a step, past which balls over that count are jammed even if time passes, so that a
/// step always ends. It is enough for the 314,159 impacts of a mass ratio of 1e10.
pub const MOST_IMPACTS: u64 = 500_000;
/// What each contact or link counts as against that limit when they are solved together, by its cost.
pub const IMPACTS_PER_CONSTRAINT: u64 = 20;
/// What each ball adds to that limit: more than the fastest crowd that a scene may hold has.
pub const MOST_IMPACTS_PER_BALL: u64 = 50;

// Impacts.

/// Impacts this close in time, s, are at one instant. Rounding alone parts them by about 1e-15.
pub const SAME_INSTANT: f64 = 1e-11;
/// The error in speed at which simultaneous impacts are solved, as a share of the fastest one's.
pub const TIE_ACCURACY: f64 = 1e-13;
/// The most rounds of that solver. What they leave closing has another impact at once.
pub const TIE_ROUNDS: usize = 200;
/// The error in each impulse, as a share of it, at which friction and the normal impulses of a wedge agree.
pub const FRICTION_ACCURACY: f64 = 1e-2;
/// The most rounds for that. In a wedge that locks, impulses that double in each reach any ratio of masses.
pub const FRICTION_ROUNDS: usize = 60;
/// The error, s, to which a time of impact is found where it has no closed form.
pub const ROOT_ACCURACY: f64 = 1e-15;
/// The most rounds for that. Only a graze takes more than five.
pub const ROOT_ROUNDS: usize = 60;
/// Lines whose directions, rad, and places, m for each m from the origin, differ by less are one line.
pub const SAME_LINE: f64 = 1e-9;
/// The most rounds for a surface that is curved or moves. After them the ball is taken to touch.
pub const APPROACH_ROUNDS: usize = 2000;
/// How far such a round looks ahead, as a multiple of the last one's step. Bounds are tighter nearby.
pub const LOOK_AHEAD: f64 = 4.0;
/// The share by which an obstacle's outline may change its measures and still count as only moved. It covers
/// coordinates that have been worked out in f32.
pub const SAME_SHAPE: f64 = 1e-3;
/// A motion that stops within this time of the end of a step, s, stops there. The rest is rounding.
pub const SAME_STOP: f64 = 1e-9;
/// Balls are being crushed when stopping them would take this many times their momentum, or when
/// their links would shoot them off at this many times the speed of the impact.
pub const CRUSHING: f64 = 30.0;

// Air.

/// The share of its speed that a ball may lose in one stride of Runge-Kutta, which is then right to 1e-6.
pub const AIR_STRIDE: f64 = 0.1;
/// The most strides in a step: enough to slow the fastest ball in the thickest air.
pub const AIR_ROUNDS: usize = 600;

// Links.

/// The angle, rad, that a linkage's fastest vibration may go through in a substep. Its period is then
/// right to 1%, since the error is a 24th of the square, and that of the slower swings far better.
pub const TURN: f64 = 0.49;
/// The angle that one of its links may swing through, which is what the eye follows: right to 1e-4.
pub const SWING_TURN: f64 = 0.05;
/// Both in a small linkage, whose period is then right to 4e-6.
pub const FINE_TURN: f64 = 0.01;
/// The error at which a kick's links are solved, as a share of their lengths: in a large linkage far
/// below sight, and in a small one nearly rounding.
pub const LINK_ACCURACY: f64 = 1e-5;
pub const FINE_LINK_ACCURACY: f64 = 1e-12;
/// The multiplications in a step that no accuracy of one linkage is worth: some 50 ms.
pub const MOST_LINK_WORK: f32 = 1e8;
/// The most rounds for that accuracy. A chain takes one or two, and a net goes on at the next kick.
pub const LINK_ROUNDS: usize = 8;
/// A rod is a spring on which its whole linkage would vibrate this fast, rad/s, and so gives a micrometre
/// under that weight. With no give, a rope stretched straight would need an endless tension.
pub const ROD_FREQUENCY: f64 = 3e3;
/// The same in a small linkage, where the give must not show in the energy.
pub const FINE_ROD_FREQUENCY: f64 = 3e4;
/// The share of its stretch that a rod takes back in a substep, which also damps that spring.
pub const MENDING: f64 = 0.2;
/// A net is not solved exactly, and so acts as a spring about as stiff as a link's reduced mass over the
/// square of the substep, times the rounds. Its links are given this stiffness in the same unit, because
/// aiming at a stiffer one than is reached would feed it energy.
pub const NET_STIFFNESS: f64 = LINK_ROUNDS as f64 / 2.0;
/// The angle that a net's fastest vibration may go through in a substep. Its links then stretch by 0.5%.
pub const NET_TURN: f64 = 0.2;
/// How far a rod gives way in an impact, against how far its balls would. It only keeps the matrix of a truss with spare rods solvable.
pub const RIGID_SOFTNESS: f64 = 1e-10;
/// The factor by which the tug of a ball's links, as its contacts count on it, may grow in a step beyond
/// what would stop the whole linkage. A link and a surface that crushes it would outbid each other without end.
pub const TUG_GROWTH: f64 = 1.5;
/// The share of its length that a string may lack and count as taut.
pub const TAUT: f64 = 1e-5;
/// The rate, lengths a second, at which a link of the wrong length is mended.
pub const REELING: f64 = 2.0;

// Resting contacts.

/// Angular frequency of a contact's spring times the substep: a period of four substeps.
pub const STIFFNESS: f32 = std::f32::consts::FRAC_PI_2;
/// The time, s, in which a contact gives way to a new load. That damps ringing of about this period best,
/// and a heap rings at a few hertz whatever its substeps are.
pub const CREEP_TIME: f32 = 0.2;
/// Speed, radii a second, at which a contact undoes the overlap that its load does not explain.
pub const RECOVERY: f32 = 0.25;
/// The share of its force that a contact drops in each substep in which it parts at over twice that speed.
/// Contacts in a heap keep theirs, because there the load comes straight back and they would sink.
pub const LETTING_GO: f32 = 0.2;
/// Overlap from which a contact has no friction. That could lock a wedge of squeezed balls for good.
pub const SLIPPERY_OVERLAP: f32 = 0.08;
/// Load, as a share of a ball's weight, under which nothing supports it.
pub const SUPPORT: f64 = 1e-3;

// Islands and their substeps.

/// The numbers of substeps that an island may have. Wider gaps would waste work on a large island, and
/// narrower ones would spread the small islands too thinly to fill vectors.
pub const TIERS: [u32; 23] =
    [4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 32, 40, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024];
/// The deepest overlap that an island's substeps aim at: about what the eye starts to notice.
pub const OVERLAP: f32 = 0.05;
/// The same while its balls move faster than [`RECOVERY`] could round them. Any deeper, and they would lose their friction.
pub const FLOWING_OVERLAP: f32 = SLIPPERY_OVERLAP;
/// The same in a heap, as far as [`CHEAP_WORK`] goes.
pub const CHEAP_OVERLAP: f32 = 0.015;
/// The same in any other island, where a hit costs a contact about that much depth. It is also the
/// overlap that keeps an island awake if no load explains it.
pub const FINE_OVERLAP: f32 = 0.005;
/// The inertia that a heap's pinched grains are lent in all, as a share of its mass: the error in its
/// accelerations, which is as much as a linkage's periods may have.
pub const LENT_MASS: f32 = 0.01;
/// A grain keeps what it was lent until that is this many times what it needs, so that a heap can come to rest.
pub const LENT_MASS_HYSTERESIS: f32 = 2.0;
/// Balls times substeps that are cheap: about half a millisecond.
pub const CHEAP_WORK: f32 = 8000.0;
/// Balls times substeps that no roundness is worth: about a second.
pub const MOST_WORK: f32 = 1e7;
/// An island of up to this many balls may be a textbook case. It comes to rest exactly, is never a
/// heap, and sleeps only when it is quite still.
pub const SMALL_ISLAND: u32 = 8;
/// The fewest substeps of a small island. On a curve they keep a ball's energy to a few millionths.
pub const SMALL_ISLAND_SUBSTEPS: f32 = 16.0;
/// The shares of a rise and of a fall in its load that an island follows in one step.
pub const STIFFENING: f32 = 0.5;
pub const SOFTENING: f32 = 0.015;
/// An island moves down a tier only with this factor to spare, because doing so makes it ring.
pub const TIER_HYSTERESIS: f32 = 1.1;
/// An island is locked when surfaces bear it with this many times the force that its weight and its
/// motion can explain. Only friction that holds it down can do that.
pub const LOCKED: f32 = 1.05;
/// An island whose load calls for fewer substeps than this bears none. One ball's weight calls for 0.2.
pub const LEAST_NEED: f32 = 0.01;

// Sleep.

/// Speed, radii a second, under which a ball in a heap is calm.
pub const CALM: f32 = 0.05;
/// Speed, radii a second, under which a ball is quite still.
pub const QUITE_STILL: f32 = 1e-6;
/// Steps for which an island must be calm before it sleeps.
pub const CALM_STEPS: u32 = 45;
/// The factor by which its top speed must rise in that time to count as gathering, and not as noise.
pub const GATHERING: f32 = 1.02;
/// Speed, radii a second, under which a ball bounces off a sleeping heap without waking it.
pub const GENTLE: f64 = 0.1;

// Overlaps that no load explains.

/// The most that any ball may overlap anything. In a heap the contacts undo that much by themselves.
pub const DEEPEST: f64 = 0.25;
/// Overlap that is left alone in any ball.
pub const SLOP: f64 = 5e-4;
/// The farthest that easing moves a ball in a step.
pub const EASE_TRAVEL: f64 = 0.4;
/// Rounds of easing in a step, and of pushing one ball out of the surfaces that meet in a corner.
pub const EASE_ROUNDS: usize = 4;
/// An overlap that is only rounding.
pub const ROUNDING: f64 = 1e-9;

// The rest only share out work. Any values give right results, and these give them sooner.

/// The room around a free ball in its tube, which lets it be found touching another.
pub const FREE_MARGIN: f64 = 2e-3;
/// The most room around a jostled ball in its tube, and the share of its travel that it gets as room.
pub const JOSTLED_MARGIN: f64 = 0.25;
/// The error of a coordinate that is kept as f32, as a share of it, with some to spare.
pub const F32_ERROR: f64 = 1e-6;
/// The fewest and the most balls that the grid's layout is chosen from. Between those it is one in eight.
pub const FEWEST_LAYOUT_SAMPLES: usize = 12;
pub const LAYOUT_SAMPLES: usize = 128;
/// How much larger cells are than the sample needs, for the other balls and for those that speed up.
pub const CELL_SPARE: f64 = 1.1;
/// How much wider than the sample the grid is on each side, as a share of it.
pub const GRID_SPARE: f64 = 0.06;
/// Entries of the grid for each ball. Sparser scenes fold.
pub const CELLS_PER_BALL: usize = 3;
/// Entries of a grid of staircases or of free spots, for each of them.
pub const CELLS_PER_BOX: usize = 8;
/// What an outlier costs, in searches of cells that fit the typical ball tightly.
pub const OUTLIER_COST: f64 = 60.0;
/// The side of a cell of the outliers' grid, in cells of the main one.
pub const OUTLIER_CELL: f64 = 4.0;
/// How much larger than needed an outlier's box is, so that a small knock does not list it anew.
pub const OUTLIER_SPARE: f64 = 1.05;
/// The share of a grid over which an item is in no cell, because any search is likely to meet it.
pub const WIDE_ITEM: f64 = 0.25;
/// About the most entries in a grid of surfaces, however long or large they are.
pub const MOST_SURFACE_ENTRIES: f64 = 2e6;
/// The most links that one may be from another that it is solved directly with.
pub const WIDEST_BAND: usize = 24;
/// Balls in the smallest job for a thread. Fewer cost more to hand over than to do.
pub const BALLS_PER_JOB: usize = 1024;
/// The least width of a strip, in balls, if the crowd is square. Each adds a seam, which one thread solves.
pub const NARROWEST_STRIP: usize = 12;
/// The most strips, for the same reason.
pub const MOST_STRIPS: usize = 16;
/// Sleepers are parked while at most one ball in this many is awake.
pub const PARKING_RATIO: usize = 8;
/// Steps between checks of the order of the balls' tables.
pub const TIDYING_STEPS: u64 = 60;
/// Balls that fit in a core's cache in any order.
pub const BALLS_IN_CACHE: usize = 4096;
/// Predicted impacts for each slice of the step in their queue. The balls of one slice are fetched together.
pub const EVENTS_PER_SLICE: usize = 16;
/// The queue expects at least one impact for this many balls.
pub const BALLS_PER_EVENT: usize = 4;
/// Turns that a waiting thread spins, about a tenth of a millisecond, before it lets others have its core. It
/// may then not get that back for some milliseconds.
pub const SPINS: u32 = 1000;
/// The fewest balls that are worth cutting into tiles.
pub const FEWEST_TILED_BALLS: usize = 1500;
/// Balls in a tile of a large gas.
pub const BALLS_PER_TILE: usize = 10_000;
/// Columns of cells that a tile has at least, or its borders would cost more than it saves.
pub const NARROWEST_TILE: usize = 40;
/// The least and the most columns in a tile's border. A dense gas carries errors farther.
pub const TILE_BORDERS: [usize; 2] = [5, 18];
/// Steps that pass without tiles after they have failed in a way that a wider border cannot mend.
pub const TILE_PAUSE: u64 = 10;
/// Steps after which a border is narrowed again.
pub const TILE_NARROWING: u64 = 60;
