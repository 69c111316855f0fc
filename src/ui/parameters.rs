//! The sliders for a scene's values. They act at once; those that shape the random balls restart it.

use super::Interface;
use super::form::{Form, Words, row};
use crate::physics::{BallCollisions, Physics, Room, Stairs};
use crate::scene::{Emitter, MassRule, Scatter, Scene};
use crate::session::{self, Action, Session};
use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::{self, Ui};

/// Up to this many balls are scattered anew at every move of a slider; more wait for its release.
const QUICK_TO_SCATTER: u32 = 20_000;
/// Of each kind of table, so many have sliders.
pub const MOST_SHOWN: usize = 4;

/// Names and downward accelerations, m/s².
const GRAVITIES: [(&str, f64); 6] =
    [("Earth", 9.81), ("Moon", 1.62), ("Mars", 3.71), ("Jupiter", 24.79), ("None", 0.0), ("Upside down", -9.81)];

#[derive(Default)]
pub struct State {
    /// The scene that a slider being dragged will start when it is let go.
    pending: Option<Scene>,
    /// Degrees from straight down, kept while gravity has no strength.
    direction: f64,
}

pub fn section(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(egui::RichText::new(title).strong()).default_open(open).show_unindented(ui, contents);
}

pub fn show(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    let pending = interface.parameters.pending.take();
    let (mut live, mut random) = (Form::default(), Form { changed: pending.is_some(), problem: None });
    let mut scene = pending.unwrap_or_else(|| world.resource::<Scene>().clone());
    let original = world.resource::<Session>().original();

    for (index, scatter) in scene.scatter.iter_mut().enumerate().take(MOST_SHOWN) {
        let name = scene
            .species
            .get(usize::from(scatter.species))
            .map_or("Ball count".into(), |species| format!("Count, {species}"));
        let at_first = original.scatter.get(index).map_or(0.0, |scatter| f64::from(scatter.count));
        let range = if scatter.max_fill.is_some() {
            at_first.clamp(1.0, 20.0)..=2e5
        } else {
            1.0..=(2.0 * at_first).max(100.0)
        };
        let words =
            Words(&name, "balls", "How many random balls the scene starts with. Changing it restarts the scene.");
        ui.push_id(index, |ui| random.count(ui, words, &mut scatter.count, range));
    }
    gravity(&mut live, ui, &mut scene.physics.gravity);
    restitutions(&mut live, ui, &mut scene.physics);
    ui.add_space(2.0);
    super::moving::show(&mut live, ui, &mut scene, original);
    if !scene.stairs.is_empty() {
        section(ui, "Stairs", true, |ui| each(ui, &mut scene.stairs, |ui, item| stairs(&mut live, ui, item)));
    }
    if !scene.emitters.is_empty() {
        section(ui, "Emitters", true, |ui| each(ui, &mut scene.emitters, |ui, item| emitter(&mut live, ui, item)));
    }
    section(ui, "Physics", false, |ui| {
        laws(&mut live, ui, &mut scene.physics, &mut interface.parameters.direction);
        let air = Words("Air density", "kg/m³", "It drags with the square of the speed, as on a sphere. Air has 1.2.");
        live.slider(ui, air, &mut scene.physics.extra.air_density, 0.0..=10.0);
    });
    section(ui, "Room", false, |ui| {
        room_width(&mut live, ui, &mut scene.room, world.resource());
        let usual = world.resource::<Session>().usual_room().height;
        live.slider(
            ui,
            Words("Height", "m", "From floor to ceiling"),
            &mut scene.room.height,
            usual / 4.0..=2.0 * usual,
        );
        live.switch(ui, "Ceiling", "Without one, the walls go up for ever", &mut scene.room.ceiling);
    });
    section(ui, "Random balls", false, |ui| {
        each(ui, &mut scene.scatter, |ui, item| sizes(&mut random, ui, item));
        seed(&mut random, ui, &mut scene.seed);
    });

    if random.submit(interface) {
        let heavy = scene.scatter.iter().any(|scatter| scatter.count > QUICK_TO_SCATTER);
        if heavy && ui.input(|input| input.pointer.any_down()) {
            interface.parameters.pending = Some(scene);
        } else {
            interface.check(session::rescatter(world, scene));
        }
    } else if live.submit(interface) {
        interface.act(world, Action::SetScene(Box::new(scene)));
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
        Words("Direction", "°", "Of gravity, anticlockwise from straight down: 90 pulls to the right"),
        direction,
        -180.0..=180.0,
    );
    if *direction != before {
        // Straight along an axis is exactly that.
        let towards = DVec2::from_angle(direction.to_radians())
            .rotate(DVec2::NEG_Y)
            .map(|part| if part.abs() < 1e-12 { 0.0 } else { part });
        physics.gravity = towards * physics.gravity.length();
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

pub fn room_width(form: &mut Form, ui: &mut Ui, room: &mut Room, session: &Session) {
    let usual = session.usual_room().width;
    let words = Words("Room width", "m", "Moves the right wall. It nudges balls aside and gives them no speed.");
    form.slider(ui, words, &mut room.width, usual / 4.0..=2.0 * usual);
}

fn stairs(form: &mut Form, ui: &mut Ui, stairs: &mut Stairs) {
    let before = *stairs;
    form.count(ui, Words("Steps", "", "The number of treads"), &mut stairs.steps, 1.0..=60.0);
    form.log_slider(ui, Words("Step width", "m", "The width of each tread"), &mut stairs.step_width, 0.1..=5.0);
    form.log_slider(
        ui,
        Words("Step height", "m", "The drop from one tread to the next"),
        &mut stairs.step_height,
        0.05..=2.0,
    );
    // Stairs that end on the floor keep doing so: it is the top that moves.
    let rise = |stairs: &Stairs| f64::from(stairs.steps) * stairs.step_height;
    if *stairs != before && (before.top_left.y - rise(&before)).abs() < 1e-9 && stairs.check().is_ok() {
        stairs.top_left.y = rise(stairs);
    }
    form.vector(ui, Words("Top left", "m", "The left end of the top tread"), &mut stairs.top_left);
    form.slider(
        ui,
        Words("Restitution", "", "The share of its speed that a ball keeps on the stairs, from 0 to 1"),
        &mut stairs.restitution,
        0.0..=1.0,
    );
}

fn emitter(form: &mut Form, ui: &mut Ui, emitter: &mut Emitter) {
    form.log_slider(
        ui,
        Words("Rate", "/s", "Balls a second, as far as there is room for them"),
        &mut emitter.rate,
        1.0..=5000.0,
    );
    form.count(ui, Words("Limit", "balls", "It stops after this many"), &mut emitter.limit, 10.0..=1e5);
    form.log_slider(ui, Words("Spout", "m", "The width of the stream"), &mut emitter.width, 0.05..=50.0);
}

fn sizes(form: &mut Form, ui: &mut Ui, scatter: &mut Scatter) {
    let (before, radius) = (scatter.radius, &mut scatter.radius);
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
    // One end pushes the other along.
    if radius.min > radius.max {
        (radius.min, radius.max) =
            if radius.min == before.min { (radius.max, radius.max) } else { (radius.min, radius.min) };
    }
    let rules = [
        (MassRule::Equal, "equal", "all have the same mass"),
        (MassRule::Radius, "radius", "mass goes with the radius"),
        (MassRule::Area, "area", "mass goes with the area, as for discs of one material"),
    ];
    form.choice(ui, "Mass by", &mut scatter.mass_rule, &rules);
}

fn seed(form: &mut Form, ui: &mut Ui, seed: &mut u64) {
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
