//! Obstacles. Each kind is a component, and a table of the scene file. docs/architecture.md says how
//! to add one.

mod kinds;
mod outline;

pub use kinds::*;
pub(crate) use outline::{ArcShape, Outline};

use super::limits::Refusal;
use super::{Placement, SurfaceKind};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::system::SystemParam;
use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

/// The one list of the kinds of obstacle. It hands another macro each kind's component, its table in
/// a scene file and its [`SurfaceKind`].
macro_rules! with_obstacle_kinds {
    ($receiver:ident) => {
        $receiver! {
            Stairs: stairs: Stairs,
            Segment: segments: Segment,
            Peg: pegs: Peg,
            CircularArc: arcs: Arc,
            Polyline: paths: Path
        }
    };
}
#[cfg(feature = "app")]
pub(crate) use with_obstacle_kinds;

macro_rules! define_obstacle {
    ($($kind:ident: $table:ident: $surface:ident),*) => {
        /// An obstacle of any kind.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Obstacle {
            $(#[doc = concat!("See [`", stringify!($kind), "`].")] $kind($kind),)*
        }

        $(impl From<$kind> for Obstacle {
            fn from(obstacle: $kind) -> Self {
                Self::$kind(obstacle)
            }
        })*

        impl Obstacle {
            /// Refuses a value outside its [limit](super::limits).
            pub fn check(&self) -> Result<(), Refusal> {
                match self { $(Self::$kind(obstacle) => obstacle.check(),)* }
            }

            /// Its name in an [`Impact`](super::Impact).
            pub fn kind(&self) -> SurfaceKind {
                match self { $(Self::$kind(_) => SurfaceKind::$surface,)* }
            }

            pub(crate) fn restitution(&self) -> f64 {
                match self { $(Self::$kind(obstacle) => obstacle.restitution,)* }
            }

            #[cfg(feature = "app")]
            pub(crate) fn restitution_mut(&mut self) -> &mut f64 {
                match self { $(Self::$kind(obstacle) => &mut obstacle.restitution,)* }
            }

            /// The lowest and the highest corner of a box around it, m.
            pub fn bounds(&self) -> [DVec2; 2] {
                match self { $(Self::$kind(obstacle) => obstacle.bounds(),)* }
            }

            /// The point that it turns about unless it is given another, m.
            pub fn middle(&self) -> DVec2 {
                match self { $(Self::$kind(obstacle) => obstacle.middle(),)* }
            }

            /// Whether its outline goes all round `point`.
            pub fn encloses(&self, point: DVec2) -> bool {
                match self { $(Self::$kind(obstacle) => obstacle.contains(point),)* }
            }

            /// The parts that balls can touch.
            pub(crate) fn outline(&self) -> Vec<Outline> {
                match self { $(Self::$kind(obstacle) => obstacle.outline(),)* }
            }

            pub(crate) fn register_types(app: &mut App) {
                $(app.register_type::<$kind>();)*
            }
        }

        /// Every obstacle in the world, as its own component gives it.
        #[derive(SystemParam)]
        pub(crate) struct Obstacles<'w, 's> {
            $($table: Query<'w, 's, (Entity, Ref<'static, $kind>)>,)*
        }

        impl Obstacles<'_, '_> {
            pub(crate) fn iter(&self) -> impl Iterator<Item = (Entity, Obstacle)> {
                std::iter::empty()
                    $(.chain(self.$table.iter().map(|(entity, one)| (entity, $kind::clone(&one).into()))))*
            }

            pub(crate) fn get(&self, entity: Entity) -> Option<Obstacle> {
                None $(.or_else(|| self.$table.get(entity).ok().map(|(_, one)| $kind::clone(&one).into())))*
            }

            pub(crate) fn count(&self) -> usize {
                0 $(+ self.$table.iter().len())*
            }

            /// Visits those that have been added or written since the system last ran.
            pub(crate) fn for_each_changed(&self, mut visit: impl FnMut(Entity, Obstacle, Tick)) {
                $(for (entity, one) in self.$table.iter().filter(|(_, one)| one.is_changed()) {
                    visit(entity, $kind::clone(&one).into(), one.last_changed());
                })*
            }
        }
    };
}
with_obstacle_kinds!(define_obstacle);

impl Obstacle {
    /// A point and a direction that are fixed in it, which show how it has been moved. With them come the
    /// sums of its parts' lengths, and of their distances along and across that direction, m, which show
    /// whether it has been reshaped. An invalid one has neither.
    pub(crate) fn frame(&self) -> Option<(Placement, DVec3)> {
        self.check().ok()?;
        let outline = self.outline();
        let frame = match *outline.first()? {
            Outline::Line { from, to, .. } => Placement { turn: (to - from).normalize_or(DVec2::X), shift: from },
            Outline::Arc(arc) => Placement { turn: arc.ends[0], shift: arc.centre },
        };
        let measures = |part: &Outline| match part.placed(frame.inverse()) {
            Outline::Line { from, to, radius } => to.abs().extend(from.distance(to) + std::f64::consts::TAU * radius),
            Outline::Arc(arc) => DVec3::new(arc.radius, 0.0, arc.angle * arc.radius),
        };
        Some((frame, outline.iter().map(measures).sum()))
    }
}
