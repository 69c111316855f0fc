//! The rows for what obstacles do when they are hit, and for how they look.

use super::Several;
use crate::physics::{Obstacle, Room};
use crate::scene::{Hits, Listed, OnHit};
use crate::ui::form::{Form, Words, checkbox, chips, grouped, reading, row};
use crate::view::Colour;
use bevy::prelude::World;
use bevy_egui::egui::Ui;

type Obstacles = Several<Listed<Obstacle>>;

/// A button: its name, its tooltip, whether a rule has it on, and how to set that.
type Switch = (&'static str, &'static str, fn(&OnHit) -> bool, fn(&mut OnHit, bool));

const SWITCHES: [Switch; 5] = [
    ("Remove", "The ball goes, as down a drain", |rule| rule.remove, |rule, on| rule.remove = on),
    ("Grow", "The ball grows", |rule| rule.grow.is_some(), |rule, on| rule.grow = on.then_some(1.1)),
    ("Recolour", "The ball takes its colour, or a random one", |rule| rule.recolour, |rule, on| rule.recolour = on),
    ("Copy", "A second ball appears", |rule| rule.copy, |rule, on| rule.copy = on),
    (
        "Vanish",
        "It goes after so many hits, like a brick",
        |rule| rule.vanish_after.is_some(),
        |rule, on| rule.vanish_after = on.then_some(3),
    ),
];

fn rule(obstacle: &Listed<Obstacle>) -> OnHit {
    obstacle.extra.on_hit.unwrap_or_default()
}

fn rule_mut(obstacle: &mut Listed<Obstacle>) -> &mut OnHit {
    obstacle.extra.on_hit.get_or_insert_default()
}

pub fn show(form: &mut Form, ui: &mut Ui, obstacles: &mut Obstacles, world: &World) {
    let are_on = SWITCHES.map(|(.., is_on, _)| obstacles.common(|one| is_on(&rule(one))) == Some(true));
    let counts = obstacles.common(|one| one.extra.on_hit.is_some()) == Some(true);
    let switches = SWITCHES.iter().zip(are_on).map(|((name, tip, ..), is_on)| (*name, *tip, is_on));
    match chips(ui, switches.chain([("Count", "Its hits are counted. Every rule needs this.", counts)])) {
        Some(place) if place < SWITCHES.len() => {
            let hits = world.resource::<Hits>().clone();
            obstacles.change(form, move |one| {
                let so_far = hits.on(&one.extra);
                let before = rule(one).vanish_after;
                SWITCHES[place].3(rule_mut(one), !are_on[place]);
                // One that has been hit before does not vanish at the click.
                if let (None, Some(lives)) = (before, &mut rule_mut(one).vanish_after) {
                    *lives = lives.saturating_add(so_far);
                }
            });
        }
        Some(_) => obstacles.change(form, move |one| one.extra.on_hit = (!counts).then(|| rule(one))),
        None => {}
    }

    let [_, grows, _, copies, vanishes] = are_on;
    if grows {
        let words = Words("Growth", "×", "The factor for the radius at each hit. The mass stays.");
        obstacles.number(
            form,
            ui,
            words,
            |one| rule(one).grow.unwrap_or(1.0),
            |one, typed| rule_mut(one).grow = Some(typed),
        );
        let words = Words("Up to", "m", "The radius at which a ball stops growing");
        let largest = |one: &Listed<Obstacle>| rule(one).largest_radius(world.resource::<Room>());
        obstacles.number(form, ui, words, largest, |one, typed| rule_mut(one).max_radius = Some(typed));
    }
    if copies {
        let words = Words("At most", "balls", "Copying stops while the room has so many");
        whole(form, ui, obstacles, words, OnHit::most_balls, |rule, typed| rule.max_balls = Some(typed));
    }
    if vanishes {
        let words = Words("Vanish after", "hits", "It is back after a restart");
        let lives = |rule: &OnHit| rule.vanish_after.unwrap_or_default();
        whole(form, ui, obstacles, words, lives, |rule, typed| rule.vanish_after = Some(typed));
    }
    if counts {
        let hits = obstacles.shown().iter().map(|one| u64::from(world.resource::<Hits>().on(&one.extra)));
        reading(ui, Words("Hits so far", "", "In this run"), grouped(hits.sum()));
    }
}

fn whole(
    form: &mut Form,
    ui: &mut Ui,
    obstacles: &mut Obstacles,
    words: Words,
    get: fn(&OnHit) -> u32,
    set: fn(&mut OnHit, u32),
) {
    let shown = obstacles.common(|one| get(&rule(one))).map_or(f64::NAN, f64::from);
    if let Some(typed) = form.derived(ui, words, shown) {
        let mut count = 0;
        form.take_whole(words, typed, &mut count);
        obstacles.change(form, move |one| set(rule_mut(one), count));
    }
}

pub fn look(form: &mut Form, ui: &mut Ui, obstacles: &mut Obstacles) {
    row(ui, "Colour", "Without one of its own, it follows the theme", |ui| {
        let own = obstacles.shown()[0].extra.colour;
        let Colour(mut colour) = own.unwrap_or_default();
        let mut has_own = own.is_some();
        let is_switched = checkbox(ui, "Its own", "Without one, it follows the theme", &mut has_own);
        if own.is_some() && ui.color_edit_button_srgb(&mut colour).changed() || is_switched {
            obstacles.change(form, move |one| one.extra.colour = has_own.then_some(Colour(colour)));
        }
    });
    let words = Words("Line width", "m", "As it is drawn; 0 is a thin line. To the balls it has no thickness.");
    let set = |one: &mut Listed<Obstacle>, typed| one.extra.line_width = Some(typed).filter(|width| *width != 0.0);
    obstacles.number(form, ui, words, |one| one.extra.line_width.unwrap_or_default(), set);
}
