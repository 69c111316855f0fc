//! Every threshold of the solver, with its unit and its reason.

/// Gap, as a share of the radius, under which two things touch. Far above rounding, far below sight.
pub const TOUCH: f64 = 1e-4;
/// The same for a contact that carried load in the last step, whose gap flickers as a heap settles.
pub const LOADED_TOUCH: f64 = 2e-3;
/// Normal speed, m/s, that counts as none. It covers the rounding of f32 contact velocities.
pub const STILL_SPEED: f64 = 1e-6;
/// Normal speed, m/s, over which a contact that carried load has been struck or flung.
pub const LOADED_SPEED: f64 = 0.1;

/// A bounce ends when gravity would cancel its rebound within this time, s. On Earth that is a hop
/// of 0.02 mm.
pub const SHORTEST_RISE: f64 = 1.0 / 480.0;
/// The same without losses, s. It exists only to bound the number of bounces in a step.
pub const SHORTEST_ELASTIC_RISE: f64 = 1e-4;

/// Impacts in this step and the last, over which a crowd of lossy balls may settle early.
pub const CROWD: u32 = 1000;
/// Impacts of one elastic ball in one step that mark it as jammed, if no time passes between them
/// or the reserve of work is spent.
pub const JAMMED: u16 = 200;
/// Travel in one substep, as a share of the radius, that is too much for a resting contact to stop.
pub const SOFT_TRAVEL: f64 = 0.25;

/// Angular frequency of a resting contact times the substep: a period of four substeps.
pub const STIFFNESS: f32 = std::f32::consts::FRAC_PI_2;
/// Damping ratio of a resting contact.
pub const DAMPING: f32 = 5.0;
/// Overlap, as a share of the distance between centres, that f32 rounding alone can show.
pub const DEAD_ZONE: f64 = 1e-6;
/// Contact force, as a share of a ball's weight, under which it is still in free flight.
pub const SUPPORT: f64 = 1e-3;

/// Speed, in radii a second, at which squeezed balls may lift their load as they regain their shape.
pub const RECOVERY: f64 = 0.15;

/// Overlap that no force explains, as a share of the radius, over which balls are eased apart.
pub const EASE_FROM: f64 = 5e-4;
/// Between balls that bear load, such overlap up to this share of the radius is left to the contact.
/// Easing it would shove their neighbours, and keep a deep heap churning.
pub const BORNE: f32 = 0.25;
/// The share of the radius that a contact takes over of it in a step.
pub const BORNE_PER_STEP: f32 = 0.01;
/// The farthest that easing moves a ball in a step, as a share of its radius.
pub const EASE_TRAVEL: f64 = 0.4;
/// The deepest that a ball is ever left in a surface, as a share of its radius.
pub const DEEPEST: f64 = 0.5;

/// Speed of a ball in a heap, in radii a second, under which it may sleep.
pub const CALM: f64 = 0.01;
/// The same for a ball that no other presses on, which may be rolling slowly for good reason.
pub const CALM_ALONE: f64 = 1e-6;
/// Speed, in radii a second, over which a ball wakes the sleepers that it comes near.
pub const BRISK: f64 = 0.1;
