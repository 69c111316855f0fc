//! Restitution and friction, typed or from a preset.

use super::Several;
use crate::physics::{Obstacle, Physics};
use crate::scene::{Ball, Emitter, Listed};
use crate::ui::form::{Form, Words, chips};
use bevy_egui::egui::Ui;

/// Each name with a restitution and a friction that are typical of it.
const PRESETS: [(&str, f64, f64); 5] =
    [("Rubber", 0.85, 0.9), ("Steel", 0.95, 0.4), ("Clay", 0.0, 0.8), ("Ice", 0.3, 0.02), ("Ideal", 1.0, 0.0)];

/// Something that may state a restitution and a friction.
pub trait Material: Clone + 'static {
    fn stated(&self) -> [Option<f64>; 2];
    fn state(&mut self, material: [Option<f64>; 2]);
}

impl Material for Ball {
    fn stated(&self) -> [Option<f64>; 2] {
        [self.restitution, self.friction]
    }

    fn state(&mut self, material: [Option<f64>; 2]) {
        [self.restitution, self.friction] = material;
    }
}

impl Material for Emitter {
    fn stated(&self) -> [Option<f64>; 2] {
        [self.restitution, self.friction]
    }

    fn state(&mut self, material: [Option<f64>; 2]) {
        [self.restitution, self.friction] = material;
    }
}

impl Material for Listed<Obstacle> {
    fn stated(&self) -> [Option<f64>; 2] {
        [Some(self.restitution()), self.extra.friction]
    }

    /// An obstacle always has a restitution, so it keeps the last.
    fn state(&mut self, [restitution, friction]: [Option<f64>; 2]) {
        *self.restitution_mut() = restitution.unwrap_or(self.restitution());
        self.extra.friction = friction;
    }
}

pub fn show<T: Material>(form: &mut Form, ui: &mut Ui, things: &mut Several<T>, laws: &Physics) {
    let stated = things.common(T::stated);
    let materials = PRESETS.map(|(_, restitution, friction)| [Some(restitution), Some(friction)]);
    let tips = PRESETS.map(|(_, restitution, friction)| format!("Restitution {restitution}, friction {friction}"));
    let presets = (0..PRESETS.len()).map(|place| (PRESETS[place].0, &*tips[place], stated == Some(materials[place])));
    if let Some(place) = chips(ui, presets) {
        // A second click goes back to the scene's values.
        let chosen = if stated == Some(materials[place]) { [None; 2] } else { materials[place] };
        things.change(form, move |thing| thing.state(chosen));
    }
    let tip = "The share of the closing speed that is kept. Of two things that meet, the lesser counts.";
    let restitution = |thing: &T| thing.stated()[0].unwrap_or(laws.ball_restitution);
    things.number(form, ui, Words("Restitution", "", tip), restitution, |thing, typed| {
        thing.state([Some(typed), thing.stated()[1]]);
    });
    let tip = "The Coulomb coefficient. Of two things that state one, the lesser counts.";
    let friction = |thing: &T| thing.stated()[1].unwrap_or(laws.friction);
    things.number(form, ui, Words("Friction", "", tip), friction, |thing, typed| {
        thing.state([thing.stated()[0], Some(typed)]);
    });
}
