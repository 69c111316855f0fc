//! The sliders for a scene's values. They act at once; those that shape the random balls restart it.

use super::form::{Form, Words, polar, row, section};
use super::{Request, Requests, inspector};
use crate::physics::{BallCollisions, Obstacle, Physics, Room};
use crate::scene::{ListedKind, MassRule, Part, Scatter, Scene, Span};
use crate::session::{Changes, Document, Edit, SetUp};
use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::{self, Ui};

/// Up to this many balls are scattered anew at every move of a slider; more wait for its release.
const QUICK_TO_SCATTER: u32 = 20_000;
/// Of each kind of part, so many have sliders here. The inspector has those of any other.
const MOST_SHOWN: usize = 4;

/// Names and downward accelerations, m/s².
const GRAVITIES: [(&str, f64); 6] =
    [("Earth", 9.81), ("Moon", 1.62), ("Mars", 3.71), ("Jupiter", 24.79), ("None", 0.0), ("Upside down", -9.81)];

#[derive(Default)]
pub struct State {
    /// The scatters and the seed that a slider being dragged will start when it is let go.
    pending: Option<(Vec<Scatter>, u64)>,
    /// Degrees from straight down, kept while gravity has no strength.
    direction: f64,
}

pub fn show(ui: &mut Ui, state: &mut State, world: &World, out: &mut Requests) {
    let (scene, set_up) = (world.resource::<Scene>(), world.resource::<SetUp>());
    let mut random = Form { changed: state.pending.is_some(), problem: None };
    let (mut scatter, mut seed) = state.pending.take().unwrap_or_else(|| (scene.scatter.clone(), scene.seed));
    let (mut laws_form, mut physics) = (Form::default(), scene.physics);

    counts(&mut random, ui, &mut scatter, set_up.lists_any(), world.resource::<Document>().original());
    gravity(&mut laws_form, ui, &mut physics.gravity);
    restitutions(&mut laws_form, ui, &mut physics);
    ui.add_space(2.0);
    ui.push_id(world.resource::<Document>().opening, |ui| lively_parts(ui, scene, out));
    section(ui, "Physics", false, |ui| {
        laws(&mut laws_form, ui, &mut physics, &mut state.direction);
        let air = Words("Air density", "kg/m³", "It drags with the square of the speed, as on a sphere. Air has 1.2.");
        laws_form.slider(ui, air, &mut physics.extra.air_density, 0.0..=10.0);
    });
    section(ui, "Walls and ceiling", false, |ui| {
        room_width(ui, world, out);
        let (mut form, mut room) = (Form::default(), scene.room);
        let usual = world.resource::<Document>().usual_room(set_up).height;
        form.slider(
            ui,
            Words("Room height", "m", "From floor to ceiling"),
            &mut room.height,
            usual / 4.0..=2.0 * usual,
        );
        form.switch(ui, "Ceiling", "Without one, the walls go up for ever", &mut room.ceiling);
        if form.submit(out) {
            out.send(Request::Edit(Edit::Room(room)));
        }
    });
    section(ui, "Random balls", false, |ui| {
        if scatter.is_empty() && ui.button("Scatter some").on_hover_text("Fill the room with random balls").clicked() {
            scatter.push(some_balls(&scene.room));
            random.changed = true;
        }
        each(ui, &mut scatter, |ui, item| kind_of_ball(&mut random, ui, item));
        choose_seed(&mut random, ui, &mut seed);
    });

    if laws_form.submit(out) {
        out.send(Request::Edit(Edit::Laws(physics)));
    }
    if random.submit(out) {
        let is_heavy = scatter.iter().any(|scatter| scatter.count > QUICK_TO_SCATTER);
        if is_heavy && ui.input(|input| input.pointer.any_down()) {
            state.pending = Some((scatter, seed));
        } else {
            out.send(Request::Rescatter { scatter, seed });
        }
    }
}

/// A thin, brisk crowd to start from.
fn some_balls(room: &Room) -> Scatter {
    let size = room.size().min_element();
    let speed = Span { min: size / 8.0, max: size / 2.0 };
    Scatter { count: 200, radius: Span::at(size / 100.0), speed, ..Default::default() }
}

fn counts(form: &mut Form, ui: &mut Ui, scatters: &mut [Scatter], lists_balls: bool, original: &Scene) {
    // Beside balls that the scene lists, it is not the count of all.
    let usual_name = if lists_balls { "Scattered" } else { "Ball count" };
    let are_several = scatters.len() > 1;
    for (index, scatter) in scatters.iter_mut().enumerate().take(MOST_SHOWN) {
        let species = original.species.get(usize::from(scatter.species)).filter(|_| are_several);
        let name = species.map_or(usual_name.into(), |species| format!("Count, {species}"));
        let at_first = original.scatter.get(index).map_or(1000.0, |scatter| f64::from(scatter.count));
        let range = match original.scatter.get(index).and_then(|scatter| scatter.max_fill) {
            Some(_) => at_first.clamp(1.0, 20.0)..=2e5,
            None => 1.0..=(2.0 * at_first).max(100.0),
        };
        let words =
            Words(&name, "balls", "How many random balls the scene starts with. Changing it restarts the scene.");
        ui.push_id(index, |ui| form.count(ui, words, &mut scatter.count, range));
    }
}

/// The main sliders of the parts that a scene is usually about, so that they need not be selected first.
fn lively_parts(ui: &mut Ui, scene: &Scene, out: &mut Requests) {
    let driven = scene.obstacles().filter(|listed| listed.extra.motion.is_some() || listed.extra.belt.is_some());
    let stairs = scene.obstacles().filter(|listed| matches!(listed.base, Obstacle::Stairs(_)));
    let springs = scene.links.iter().copied().filter(|link| link.kind == ListedKind::Spring);
    let groups: [(_, Vec<_>, inspector::Rows); 4] = [
        ("Motion", driven.take(MOST_SHOWN).map(Part::Obstacle).collect(), inspector::motion_sliders),
        ("Springs", springs.take(MOST_SHOWN).map(Part::Link).collect(), inspector::main_sliders),
        ("Staircase", stairs.take(MOST_SHOWN).map(Part::Obstacle).collect(), inspector::main_sliders),
        (
            "Emitters",
            scene.emitters.iter().take(MOST_SHOWN).copied().map(Part::Emitter).collect(),
            inspector::main_sliders,
        ),
    ];
    for (title, mut parts, rows) in groups.into_iter().filter(|(_, parts, _)| !parts.is_empty()) {
        section(ui, title, true, |ui| {
            each(ui, &mut parts, |ui, part| {
                let mut form = Form::default();
                rows(&mut form, ui, part, &scene.room);
                if form.submit(out) {
                    out.change(Changes::to_parts(vec![part.clone()]));
                }
            })
        });
    }
}

fn each<T>(ui: &mut Ui, items: &mut [T], mut show: impl FnMut(&mut Ui, &mut T)) {
    for (index, item) in items.iter_mut().enumerate().take(MOST_SHOWN) {
        if index > 0 {
            ui.separator();
        }
        ui.push_id(index, |ui| show(ui, item));
    }
}

fn gravity(form: &mut Form, ui: &mut Ui, gravity: &mut DVec2) {
    let (before, mut strength) = (*gravity, gravity.length());
    form.slider(
        ui,
        Words("Gravity", "m/s²", "The acceleration of a free ball. Its direction is under Physics."),
        &mut strength,
        0.0..=30.0,
    );
    if strength != before.length() {
        *gravity = before.normalize_or(DVec2::NEG_Y).map(|part| if part == 0.0 { 0.0 } else { part * strength });
    }
    row(ui, "", "", |ui| {
        let preset =
            GRAVITIES.iter().find(|(_, down)| before == DVec2::new(0.0, -down)).map_or("Custom", |(name, _)| name);
        let menu = egui::ComboBox::from_id_salt("gravity").selected_text(preset).show_ui(ui, |ui| {
            for (name, down) in GRAVITIES {
                form.changed |= ui.selectable_value(gravity, DVec2::new(0.0, 0.0 - down), name).changed();
            }
        });
        menu.response
            .on_hover_text("Gravity presets")
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::ComboBox, true, "Gravity preset"));
    });
}

fn restitutions(form: &mut Form, ui: &mut Ui, physics: &mut Physics) {
    ui.weak("Restitution (1 is a perfect bounce)");
    form.slider(
        ui,
        Words("Floor", "", "The share of its speed that a ball keeps on the floor, from 0 to 1"),
        &mut physics.floor_restitution,
        0.0..=1.0,
    );
    form.slider(
        ui,
        Words("Walls", "", "The share kept on the walls and the ceiling, from 0 to 1"),
        &mut physics.wall_restitution,
        0.0..=1.0,
    );
    form.slider(
        ui,
        Words("Ball to ball", "", "The share of their closing speed that two balls keep, from 0 to 1"),
        &mut physics.ball_restitution,
        0.0..=1.0,
    );
}

fn laws(form: &mut Form, ui: &mut Ui, physics: &mut Physics, direction: &mut f64) {
    if physics.gravity != DVec2::ZERO {
        *direction = DVec2::NEG_Y.angle_to(physics.gravity).to_degrees();
    }
    let before = *direction;
    form.slider(
        ui,
        Words(
            "Gravity angle",
            "°",
            "The direction of gravity, anticlockwise from straight down: 90 pulls to the right",
        ),
        direction,
        -180.0..=180.0,
    );
    if *direction != before {
        physics.gravity = polar(physics.gravity.length(), *direction - 90.0);
    }
    form.slider(
        ui,
        Words("Friction", "", "The Coulomb coefficient where nothing states its own. It turns sliding into rolling."),
        &mut physics.friction,
        0.0..=1.0,
    );
    form.slider(
        ui,
        Words("Air drag", "1/s", "The rate at which air takes a ball's speed. A falling ball tends to g over this."),
        &mut physics.air_drag,
        0.0..=3.0,
    );
    let rolling =
        Words("Rolling loss", "", "Rolling resistance: the torque against rolling, as a share of load times radius");
    form.slider(ui, rolling, &mut physics.rolling_resistance, 0.0..=0.2);
    let modes = [
        (BallCollisions::Physical, "physical", "the textbook impulse"),
        (BallCollisions::Swap, "swap", "two balls trade velocities, which is wrong for unequal masses"),
        (BallCollisions::Off, "off", "balls pass through each other"),
    ];
    form.choice(ui, "Collisions", &mut physics.ball_collisions, &modes);
}

pub fn room_width(ui: &mut Ui, world: &World, out: &mut Requests) {
    let (mut form, mut room) = (Form::default(), *world.resource::<Room>());
    let usual = world.resource::<Document>().usual_room(world.resource()).width;
    let words = Words("Room width", "m", "Moves the right wall. It nudges balls aside and gives them no speed.");
    form.slider(ui, words, &mut room.width, usual / 4.0..=2.0 * usual);
    if form.submit(out) {
        out.send(Request::Edit(Edit::Room(room)));
    }
}

fn kind_of_ball(form: &mut Form, ui: &mut Ui, scatter: &mut Scatter) {
    let (radii_before, speeds_before) = (scatter.radius, scatter.speed);
    let radius = &mut scatter.radius;
    form.log_slider(
        ui,
        Words("Smallest", "m", "The least radius. Changing it restarts the scene."),
        &mut radius.min,
        0.01..=2.0,
    );
    form.log_slider(
        ui,
        Words("Largest", "m", "The greatest radius. Changing it restarts the scene."),
        &mut radius.max,
        0.01..=2.0,
    );
    scatter.radius = in_order(scatter.radius, radii_before);
    let words =
        Words("Speeds", "m/s", "The least and the greatest, in a random direction. Changing them restarts the scene.");
    form.two(ui, words, ["least", "greatest"], [&mut scatter.speed.min, &mut scatter.speed.max]);
    scatter.speed = in_order(scatter.speed, speeds_before);
    let rules = [
        (MassRule::Equal, "equal", "all have the same mass"),
        (MassRule::Radius, "radius", "mass goes with the radius"),
        (MassRule::Area, "area", "mass goes with the area, as for discs of one material"),
    ];
    form.choice(ui, "Mass by", &mut scatter.mass_rule, &rules);
}

/// The end of a range that has changed pushes the other along.
fn in_order(span: Span, before: Span) -> Span {
    match span.min > span.max {
        true if span.min == before.min => Span::at(span.max),
        true => Span::at(span.min),
        false => span,
    }
}

fn choose_seed(form: &mut Form, ui: &mut Ui, seed: &mut u64) {
    let words = Words("Seed", "", "The same seed gives the same balls. Changing it restarts the scene.");
    row(ui, words.0, words.2, |ui| {
        let (mut typed, mut whole) = (*seed as f64, 0);
        form.number(ui, words, &mut typed, 72.0);
        if typed != *seed as f64 {
            form.take_whole(words, typed, &mut whole);
            *seed = whole.into();
        }
        if ui.button("Next").on_hover_text("Start again with the next seed").clicked() {
            *seed = (*seed + 1) % (1 << 63);
            form.changed = true;
        }
    });
}
