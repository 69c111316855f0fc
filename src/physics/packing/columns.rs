//! The one list of the components that a step reads and writes, seen as columns of Bevy's tables.

use crate::physics::{BallMemory, Load, Mass, Position, Radius, Spin, Track, Velocity};
use bevy::ecs::change_detection::{ContiguousMut, MaybeLocation, Tick};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

macro_rules! ball_columns {
    (read: { $($read:ident: $Read:ty),* }, written: { $($written:ident: $Written:ty),* }) => {
        #[derive(QueryData)]
        #[query_data(mutable, contiguous(all))]
        pub struct BallData {
            entity: Entity,
            $($read: &'static $Read,)*
            $($written: &'static mut $Written,)*
        }

        /// The balls of one archetype, to read.
        #[derive(Clone, Copy)]
        pub struct Table<'a> {
            pub entity: &'a [Entity],
            $(pub $read: &'a [$Read],)*
            $(pub $written: &'a [$Written],)*
        }

        /// Some rows of a table, to write.
        pub struct Rows<'a> {
            $(pub $written: &'a mut [$Written],)*
            /// When each of those was last changed.
            ticks: Ticks<'a>,
        }

        struct Ticks<'a> {
            $($written: &'a mut [Tick],)*
            now: Tick,
        }

        pub fn tables<'a>(balls: &'a Balls) -> Vec<Table<'a>> {
            let tables = balls.contiguous_iter().expect(IN_TABLES);
            tables
                .map(|table| Table { entity: table.entity, $($read: table.$read,)* $($written: table.$written,)* })
                .collect()
        }

        /// Hands `write` all rows of each table in turn. It must [mark](Rows::mark_as_changed) them.
        pub fn write_tables(balls: &mut Balls, mut write: impl FnMut(Rows)) {
            for table in balls.contiguous_iter_mut().expect(IN_TABLES) {
                let now = table.position.this_run_tick();
                $(let mut $written = ContiguousMut::bypass_change_detection_split(table.$written);)*
                $($written.1.changed_by_mut().zip(MaybeLocation::caller()).map(|(all, here)| all.fill(here));)*
                let ticks = Ticks { $($written: $written.1.changed_mut(),)* now };
                write(Rows { $($written: $written.0,)* ticks });
            }
        }

        impl Table<'_> {
            /// Some rows of it. Being of one known length, its columns need one bounds check between them.
            #[inline(always)]
            pub fn part(&self, start: usize, length: usize) -> Self {
                Self {
                    entity: &self.entity[start..][..length],
                    $($read: &self.$read[start..][..length],)*
                    $($written: &self.$written[start..][..length],)*
                }
            }
        }

        impl Rows<'_> {
            /// Takes off the first `count` rows.
            #[inline(always)]
            pub fn take(&mut self, count: usize) -> Self {
                let Ticks { $($written,)* now } = &mut self.ticks;
                let ticks = Ticks { $($written: $written.split_off_mut(..count).expect(COUNTED),)* now: *now };
                Self { $($written: self.$written.split_off_mut(..count).expect(COUNTED),)* ticks }
            }

            /// Tells Bevy that these rows are written. Bevy would mark a whole table at once, on one thread.
            pub fn mark_as_changed(&mut self) {
                $(self.ticks.$written.fill(self.ticks.now);)*
            }
        }
    };
}

ball_columns! {
    read: { radius: Radius, mass: Mass },
    written: { position: Position, velocity: Velocity, spin: Spin, memory: BallMemory, track: Track, load: Load }
}

const COUNTED: &str = "the rows were counted";
const IN_TABLES: &str = "ball components are stored in tables";

/// All systems of a step use this one query, so they see the balls in one order.
pub type Balls<'w, 's> = Query<'w, 's, BallData>;

impl Table<'_> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entity.len()
    }
}

/// Takes a table's entries off the front of a list that has one for each ball, in query order.
pub fn take_entries<'a, T>(list: &mut &'a [T], rows: usize) -> &'a [T] {
    list.split_off(..rows).expect("no ball comes or goes during a step")
}
