//! The sliders for what moves: obstacles with a motion or a belt, and springs.

use super::form::{Form, Words};
use super::parameters::{MOST_SHOWN, section};
use crate::physics::Motion;
use crate::scene::{ListedKind, ListedLink, ObstacleKeys, Scene};
use bevy::math::DVec2;
use bevy_egui::egui::Ui;
use std::sync::Arc;

/// `original` is the scene as it was opened, which sets what has a slider and how far that goes.
pub fn show(form: &mut Form, ui: &mut Ui, scene: &mut Scene, original: &Scene) {
    let is_driven = |keys: &ObstacleKeys| keys.motion.is_some() || keys.belt.is_some();
    let size = scene.room.size().max_element();
    let driven: Vec<_> = scene.obstacle_keys_mut().filter(|(.., keys)| is_driven(keys)).take(MOST_SHOWN).collect();
    if !driven.is_empty() {
        let are_several = driven.len() > 1;
        section(ui, "Motion", true, |ui| {
            for (table, index, keys) in driven {
                if are_several {
                    ui.weak(format!("{table}[{index}]"));
                }
                let at_first = original.named_obstacles().find(|one| (one.0, one.1) == (table, index));
                let at_first = at_first.and_then(|(.., obstacle)| obstacle.extra.motion).unwrap_or_default();
                ui.push_id((table, index), |ui| obstacle(form, ui, keys, &at_first, size));
            }
        });
    }

    let is_spring = |index: &usize| scene.links[*index].kind == ListedKind::Spring;
    let springs: Vec<_> = (0..scene.links.len()).filter(is_spring).take(MOST_SHOWN).collect();
    if !springs.is_empty() {
        section(ui, "Springs", true, |ui| {
            for index in springs {
                let mut link = scene.links[index];
                let usual = original.links.get(index).and_then(|link| link.stiffness).unwrap_or_default().max(1.0);
                ui.push_id(index, |ui| spring(form, ui, &mut link, usual));
                if link != scene.links[index] {
                    Arc::make_mut(&mut scene.links)[index] = link;
                }
            }
        });
    }
}

fn obstacle(form: &mut Form, ui: &mut Ui, keys: &mut ObstacleKeys, at_first: &Motion, room_size: f64) {
    if let Some(belt) = &mut keys.belt {
        form.slider(ui, Words("Belt", "m/s", "The speed of its surface: to the right, on top"), belt, -10.0..=10.0);
    }
    let Some(motion) = &mut keys.motion else { return };
    let either_way = |usual: f64, least: f64| -(3.0 * usual.abs()).max(least)..=(3.0 * usual.abs()).max(least);
    if at_first.spin != 0.0 || motion.spin != 0.0 {
        let words = Words("Spin", "rad/s", "How fast it turns, anticlockwise");
        form.slider(ui, words, &mut motion.spin, either_way(at_first.spin, 1.0));
    }
    let parts = [("Velocity x", "Shake x"), ("Velocity y", "Shake y")];
    for (axis, (velocity, shake)) in parts.into_iter().enumerate() {
        if at_first.velocity[axis] != 0.0 || motion.velocity[axis] != 0.0 {
            let words = Words(velocity, "m/s", "How fast it slides, to the right or upwards");
            form.slider(ui, words, &mut motion.velocity[axis], either_way(at_first.velocity[axis], 0.0));
        }
        if at_first.shake[axis] != 0.0 || motion.shake[axis] != 0.0 {
            let words = Words(shake, "m", "The farthest that it shakes from the middle");
            form.slider(ui, words, &mut motion.shake[axis], either_way(at_first.shake[axis], room_size / 100.0));
        }
    }
    if at_first.swing != 0.0 || motion.swing != 0.0 {
        form.slider(
            ui,
            Words("Swing", "°", "The farthest that it swings from the middle"),
            &mut motion.swing,
            -180.0..=180.0,
        );
    }
    if motion.swing != 0.0 || motion.shake != DVec2::ZERO {
        let range = at_first.period / 4.0..=4.0 * at_first.period;
        form.log_slider(ui, Words("Period", "s", "Of its shake and its swing"), &mut motion.period, range);
    }
    if let Some(until) = &mut motion.until {
        let words = Words("Until", "s", "It stands still once it has run for this long");
        form.slider(ui, words, until, 0.0..=2.0 * at_first.until.unwrap_or_default().max(1.0));
    }
}

fn spring(form: &mut Form, ui: &mut Ui, link: &mut ListedLink, usual_stiffness: f64) {
    if let Some(stiffness) = &mut link.stiffness {
        let words = Words("Stiffness", "N/m", "The spring's force for each metre of stretch");
        form.log_slider(ui, words, stiffness, usual_stiffness / 10.0..=10.0 * usual_stiffness);
    }
    let mut damping = link.damping.unwrap_or_default();
    let words = Words("Damping", "N s/m", "Its force against each m/s of stretching");
    form.slider(ui, words, &mut damping, 0.0..=2.0 * usual_stiffness.sqrt());
    if damping != link.damping.unwrap_or_default() {
        link.damping = Some(damping);
    }
}
