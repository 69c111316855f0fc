//! Tells a system when to look at a kind of component again.

use bevy::ecs::query::QueryFilter;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// What has become of the components of one kind. Removals show in their number, so nothing depends on
/// Bevy's record of them, which lasts only two frames.
#[derive(SystemParam)]
pub struct Changes<'w, 's, T: Component, F: QueryFilter + 'static = ()> {
    components: Query<'w, 's, (Entity, Ref<'static, T>), F>,
    count: Local<'s, usize>,
}

impl<T: Component, F: QueryFilter> Changes<'_, '_, T, F> {
    /// Whether any has been added, written or removed since the system last ran. Ask in every run.
    pub fn any(&mut self) -> bool {
        let (count, is_written) =
            self.components.iter().fold((0, false), |(count, any), (_, one)| (count + 1, any | one.is_changed()));
        std::mem::replace(&mut *self.count, count) != count || is_written
    }

    pub fn is_empty(&self) -> bool {
        self.components.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Entity, &T)> {
        self.components.iter().map(|(entity, one)| (entity, one.into_inner()))
    }
}
