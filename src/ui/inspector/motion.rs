//! The rows for how an obstacle moves.

use crate::physics::{Motion, Obstacle, Room};
use crate::scene::{Listed, Part};
use crate::ui::canvas::round_step;
use crate::ui::form::{Form, Words, chips};
use bevy::math::DVec2;
use bevy_egui::egui::Ui;

/// The period of a new shake or swing, s.
const PERIOD: f64 = 2.0;

pub fn sliders(form: &mut Form, ui: &mut Ui, part: &mut Part, room: &Room) {
    if let Part::Obstacle(listed) = part {
        amounts(form, ui, listed, room);
    }
}

pub fn show(form: &mut Form, ui: &mut Ui, listed: &mut Listed<Obstacle>, room: &Room) {
    let mut motion = listed.extra.motion.unwrap_or(Motion { period: PERIOD, ..Motion::default() });
    let kinds = [
        ("Slide", "At a steady velocity", motion.velocity != DVec2::ZERO),
        ("Turn", "At a steady rate", motion.spin != 0.0),
        ("Shake", "To and fro", motion.shake != DVec2::ZERO),
        ("Swing", "Like a pendulum", motion.swing != 0.0),
        ("Belt", "It stays, and its surface runs like a conveyor", listed.extra.belt.is_some()),
    ];
    if let Some(place) = chips(ui, kinds) {
        let (on, length) = (f64::from(!kinds[place].2), round_step(room.size().max_element() / 60.0));
        match place {
            0 => motion.velocity = DVec2::X * length * on,
            1 => motion.spin = on,
            2 => motion.shake = DVec2::Y * length * on,
            3 => motion.swing = 20.0 * on,
            _ => {
                listed.extra.belt = listed.extra.belt.xor(Some(2.0));
                // Without friction a belt would carry nothing.
                listed.extra.friction = listed.extra.friction.or(listed.extra.belt.and(Some(0.9)));
            }
        }
        let is_still = Motion { period: 1.0, pivot: None, until: None, ..motion } == Motion::default();
        listed.extra.motion = (!is_still).then_some(motion);
        ui.data_mut(|data| data.remove_temp::<Shown>(ui.id()));
        form.changed = true;
    }
    amounts(form, ui, listed, room);
    let middle = listed.middle();
    let Some(motion) = &mut listed.extra.motion else { return };
    if motion.spin != 0.0 || motion.swing != 0.0 {
        let words = Words("Pivot", "m", "The point that it turns about");
        motion.pivot = form.derived_point(ui, words, motion.pivot.unwrap_or(middle)).or(motion.pivot);
    }
    let mut stops = motion.until.is_some();
    form.switch(ui, "Stop after a time", "It then stands still", &mut stops);
    motion.until = motion.until.or(Some(5.0)).filter(|_| stops);
}

/// Whether each amount has a slider: sliding, turning, shaking and swinging. One stays when it is taken to zero.
#[derive(Clone, Copy, Default)]
struct Shown([bool; 4]);

fn amounts(form: &mut Form, ui: &mut Ui, listed: &mut Listed<Obstacle>, room: &Room) {
    if let Some(belt) = &mut listed.extra.belt {
        form.slider(ui, Words("Belt speed", "m/s", "Of its surface: to the right, on top"), belt, -10.0..=10.0);
    }
    let Some(motion) = &mut listed.extra.motion else { return };
    let Shown(before) = ui.data(|data| data.get_temp(ui.id())).unwrap_or_default();
    let now = [motion.velocity != DVec2::ZERO, motion.spin != 0.0, motion.shake != DVec2::ZERO, motion.swing != 0.0];
    let shown = [0, 1, 2, 3].map(|amount| before[amount] || now[amount]);
    ui.data_mut(|data| data.insert_temp(ui.id(), Shown(shown)));

    let [slides, turns, shakes, swings] = shown;
    let most = round_step(room.size().max_element() / 15.0);
    if slides {
        form.slider(ui, Words("Velocity x", "m/s", "To the right"), &mut motion.velocity.x, -most..=most);
        form.slider(ui, Words("Velocity y", "m/s", "Upwards"), &mut motion.velocity.y, -most..=most);
    }
    if turns {
        form.slider(ui, Words("Spin", "rad/s", "How fast it turns, anticlockwise"), &mut motion.spin, -5.0..=5.0);
    }
    if shakes {
        let tip = "The farthest that it shakes from the middle";
        form.slider(ui, Words("Shake x", "m", tip), &mut motion.shake.x, -most..=most);
        form.slider(ui, Words("Shake y", "m", tip), &mut motion.shake.y, -most..=most);
    }
    if swings {
        let words = Words("Swing", "°", "The farthest that it swings from the middle");
        form.slider(ui, words, &mut motion.swing, -180.0..=180.0);
    }
    if shakes || swings {
        form.log_slider(ui, Words("Period", "s", "Of its shake and its swing"), &mut motion.period, 0.2..=20.0);
    }
    if let Some(until) = &mut motion.until {
        form.slider(ui, Words("Stops after", "s", "It stands still once it has run for this long"), until, 0.0..=30.0);
    }
}
