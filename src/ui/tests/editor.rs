//! Lessons built from an empty room, with each tool and the inspector.

use super::*;
use crate::scene::ListedKind;
use crate::session::{Selection, SetUp};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use std::f64::consts::TAU;

impl Window {
    /// Chooses a tool by its name, and drags it through points in the room.
    fn wield(&mut self, tool: &str, points: &[[f64; 2]]) {
        self.press(tool);
        self.drag(&points.iter().map(|&[x, y]| self.at(x, y)).collect::<Vec<_>>());
    }

    fn pull(&mut self, handle: &str, [x, y]: [f64; 2]) {
        let place = self.0.get_by_label(&format!("Handle: {handle}")).rect().center();
        self.drag(&[place, place + egui::vec2(9.0, 9.0), self.at(x, y)]);
    }
}

#[track_caller]
fn assert_near(value: f64, wanted: f64, tolerance: f64) {
    assert!((value - wanted).abs() <= tolerance, "{value} against {wanted}");
}

#[test]
fn a_ball_set_on_a_ramp_drawn_near_30_degrees_rolls_as_a_sphere_does() {
    let mut window = Window::with("empty");
    window.wield("Line", &[[1.02, 3.98], [7.7, 0.03]]);
    let ramp = window.scene().segments[0].base;
    assert_eq!((ramp.from, ramp.to.y), (DVec2::new(1.0, 4.0), 0.0));
    assert_near(ramp.to.x, 1.0 + 4.0 * 3.0_f64.sqrt(), 1e-9);
    window.press("Rubber");
    window.press("Add");
    window.type_in("Radius to add", "0.3");
    window.wield("Add", &[[2.0, 3.6]]);
    window.press("Sphere");
    assert_near(ramp.distance_to(balls(window.world())[0].position), 0.3, 1e-9);
    play(window.world(), 60);
    assert_near(balls(window.world())[0].velocity.length(), 9.81 * 0.5 / 1.4, 1e-3);
}

#[test]
fn a_line_takes_a_typed_angle_and_length_and_is_turned_and_reshaped_by_its_handles() {
    let mut window = Window::with("empty");
    window.wield("Line", &[[2.0, 2.0], [5.0, 2.05]]);
    window.type_in("Length", "4");
    window.type_in("Angle", "90");
    let ends =
        |window: &Window| [window.scene().segments[0].from, window.scene().segments[0].to].map(|end| end.to_array());
    assert_eq!(ends(&window), [[2.0, 2.0], [2.0, 6.0]]);
    window.press("Select");
    window.pull("Turn", [2.05, 7.0]);
    assert_eq!(ends(&window), [[0.0, 4.0], [4.0, 4.0]]);
    window.pull("End", [7.0, 4.1]);
    assert_eq!(ends(&window), [[0.0, 4.0], [7.0, 4.0]]);
    window.type_in("Length", "-1");
    assert!(window.notice().starts_with("Length: must be more than 0"));
}

#[test]
fn a_pendulum_is_pulled_aside_on_its_rod_and_keeps_its_period() {
    let mut window = Window::with("empty");
    window.wield("Add", &[[6.0, 3.0]]);
    window.wield("Link", &[[6.0, 3.0], [6.05, 6.0]]);
    window.type_in("Length", "2");
    window.wield("Select", &[[6.0, 4.0], [6.2, 4.0], [6.6, 3.8]]);
    let start = balls(window.world())[0].position - DVec2::new(6.0, 6.0);
    assert_near(start.length(), 2.0, 1e-9);
    assert_near(DVec2::NEG_Y.angle_to(start).to_degrees(), 15.0, 1e-6);
    let period = TAU * (2.0_f64 / 9.81).sqrt() * (1.0 + 15.0_f64.to_radians().powi(2) / 16.0);
    play(window.world(), (60.0 * period).round() as u64);
    assert_near(balls(window.world())[0].position.x - 6.0, start.x, 1e-3);
}

#[test]
fn a_spring_of_typed_stiffness_sags_twice_its_ball_s_weight_over_that() {
    let mut window = Window::with("empty");
    window.wield("Add", &[[6.0, 5.0]]);
    window.press("Link");
    window.press("Spring");
    window.wield("Link", &[[6.0, 7.0], [6.0, 5.0]]);
    window.type_in("Stiffness", "10");
    assert_eq!(window.scene().links[0].kind, ListedKind::Spring);
    let lowest = (0..90).map(|_| (play(window.world(), 1), balls(window.world())[0].position.y).1).fold(9.0, f64::min);
    assert_near(lowest, 5.0 - 2.0 * 9.81 / 10.0, 1e-3);
}

#[test]
fn duplicates_of_a_hanging_ball_just_touch_and_bring_their_strings() {
    let mut window = Window::with("empty");
    window.wield("Add", &[[4.0, 3.0]]);
    window.wield("Link", &[[4.0, 3.0], [4.0, 7.0]]);
    window.wield("Select", &[[4.0, 3.0]]);
    (0..3).for_each(|_| window.key(Modifiers::COMMAND, Key::D));
    let places: Vec<_> = balls(window.world()).iter().map(|ball| ball.position.x).collect();
    assert_eq!((places, window.scene().links.len()), (vec![4.0, 4.5, 5.0, 5.5], 4));

    window.wield("Select", &[[3.0, 2.0], [4.7, 3.5]]);
    window.type_in("Mass", "2");
    window.press("Steel");
    let made: Vec<_> = balls(window.world()).iter().map(|ball| (ball.mass, ball.restitution.is_some())).collect();
    assert_eq!(made, [(2.0, true), (2.0, true), (1.0, false), (1.0, false)]);
    window.key(Modifiers::NONE, Key::Delete);
    assert_eq!((window.count(), window.scene().links.len()), (2, 2));
}

#[test]
fn every_drawing_tool_builds_what_was_drawn_and_all_of_it_moves_together() {
    let mut window = Window::with("empty");
    window.wield("Box", &[[1.0, 6.0], [3.0, 7.0]]);
    window.type_in("Width", "1");
    window.press("Polygon");
    for [x, y] in [[4.0, 6.0], [6.0, 6.0], [5.0, 7.0], [4.0, 6.0]] {
        window.drag(&[window.at(x, y)]);
    }
    window.wield(
        "Freehand",
        &(0..20).map(|step| [1.0 + 0.2 * f64::from(step), 4.0 + (0.3 * f64::from(step)).sin()]).collect::<Vec<_>>(),
    );
    window.wield("Arc", &[[7.0, 4.0], [9.0, 4.0]]);
    window.wield("Peg", &[[8.0, 6.0], [8.5, 6.0]]);
    window.wield("Staircase", &[[1.0, 2.0], [5.0, 0.0]]);
    window.wield("Ruler", &[[7.0, 1.0], [10.0, 1.0]]);
    let built = window.scene().clone();
    assert_eq!(built.paths[0].points[0], DVec2::new(1.5, 6.0));
    assert!(built.paths[1].closed && built.paths[1].points.len() == 3 && built.paths[2].points.len() > 24);
    assert_eq!(
        (built.arcs[0].centre, built.arcs[0].radius, built.arcs[0].degrees),
        (DVec2::new(8.0, 4.0), 1.0, [180.0, 360.0])
    );
    assert_eq!((built.pegs[0].radius, built.stairs[0].top_left), (0.5, DVec2::new(1.0, 2.0)));
    assert_eq!(window.0.state().0.tools.rulers, [[DVec2::new(7.0, 1.0), DVec2::new(10.0, 1.0)]]);

    window.key(Modifiers::COMMAND, Key::A);
    assert_eq!(window.world().resource::<Selection>().part_ids().len(), 6);
    window.wield("Select", &[[8.0, 6.0], [9.0, 6.02]]);
    let moved = window.world().resource::<SetUp>().to_scene();
    for (before, after) in built.obstacles().zip(moved.obstacles()) {
        assert!((after.middle() - before.middle()).distance(DVec2::X) < 1e-9);
    }
    window.press("Undo");
    assert_eq!(*window.scene(), built);
}

#[test]
fn a_piston_that_is_pushed_by_hand_heats_the_gas_by_the_work_done() {
    let mut window = Window::with("gas");
    window.type_in("Ball count", "300");
    window.wield("Line", &[[0.0, 0.0], [0.0, 100.0]]);
    window.press("Select");
    let before = window.world().resource::<History>().samples.back().unwrap().totals.energy();
    window.button(window.at(0.0, 30.0), true);
    for step in 1..=240 {
        window.0.hover_at(window.at(f64::from(step) / 6.0, 30.0));
        window.0.step();
        play(window.world(), 1);
    }
    play(window.world(), 10);
    let end = *window.world().resource::<History>().samples.back().unwrap();
    assert!(end.totals.energy() > 1.4 * before, "{} from {before}", end.totals.energy());
    assert_near(end.totals.energy() - end.work, before, 1e-9 * before);
    assert!(balls(window.world()).iter().all(|ball| ball.position.x > 40.0));
}

#[test]
fn a_ball_is_given_a_speed_and_a_direction_in_either_order() {
    let mut window = Window::with("empty");
    window.wield("Add", &[[1.0, 0.1]]);
    window.type_in("Direction", "60");
    window.type_in("Speed", "8");
    let ball = balls(window.world())[0];
    assert_eq!((ball.position.y, ball.velocity.x), (0.25, 4.0));
}

#[test]
fn no_slider_takes_the_stairs_out_of_the_room() {
    let mut window = Window::with("stairs");
    for name in ["Steps", "Step width", "Step height"] {
        window.slide(name, 2.0);
        let (stairs, room) = (window.scene().stairs[0].base, window.scene().room);
        assert!(stairs.top_left.y < room.height && stairs.tread(stairs.steps).x < room.width + 1e-9, "{name}");
    }
}

#[test]
fn whatever_is_dragged_pressed_or_typed_the_scene_can_still_be_saved() {
    let keys = [Key::Space, Key::R, Key::Delete, Key::Enter, Key::Escape, Key::ArrowLeft, Key::G, Key::G];
    let texts = ["0", "-1", "0.3", "2", "45", "360", "1e4", "2e9", "1e-9", "nan", "inf", "", "two"];
    let chips = ["Rubber", "Slide", "Turn", "Shake", "Belt", "Hoop", "Closed", "Leave a trace", "Stop after a time"];
    for seed in 0..4 {
        let rng = &mut crate::scene::seeded_rng(seed, 0);
        let mut window = Window::with(["empty", "hanging-cradle", "heptagon", "stairs"][seed as usize % 4]);
        for turn in 0..120 {
            println!("seed {seed}, turn {turn}");
            let area = window.0.get_by_label("The room").rect();
            let mut points: Vec<_> =
                (0..rng.random_range(1..4)).map(|_| area.lerp_inside([rng.random(), rng.random()])).collect();
            match rng.random_range(0..10) {
                0..3 => {
                    window.key(Modifiers::NONE, tools::TOOLS.choose(rng).unwrap().key);
                    window.drag(&points);
                }
                3 | 4 => {
                    window.key(Modifiers::NONE, Key::G);
                    let handle =
                        window.0.query_all_by_label_contains("Handle: ").choose(rng).map(|node| node.rect().center());
                    let ball =
                        balls(window.world()).choose(rng).map(|ball| window.at(ball.position.x, ball.position.y));
                    points.splice(..0, handle.or(ball).filter(|start| area.contains(*start)));
                    window.drag(&points);
                }
                5 => window.key(Modifiers::NONE, *keys.choose(rng).unwrap()),
                6 => window.key(Modifiers::COMMAND, *[Key::A, Key::D, Key::Z, Key::Y].choose(rng).unwrap()),
                7 => {
                    window.0.query_all_by_role(Role::TextInput).choose(rng).unwrap().click();
                    window.0.run_steps(2);
                    window.enter(texts.choose(rng).unwrap());
                }
                8 => {
                    chips
                        .iter()
                        .filter_map(|name| window.0.query_all_by_label(name).next())
                        .choose(rng)
                        .inspect(|chip| chip.click());
                    window.0.run_steps(3);
                }
                _ => play(window.world(), 10),
            }
            window.world().resource::<SetUp>().to_scene().check().unwrap();
            crate::scene::capture(window.world()).check().unwrap();
        }
    }
}

#[test]
fn a_brick_that_is_made_in_the_inspector_vanishes_and_comes_back_with_a_rewind() {
    let mut window = Window::with("empty");
    window.wield("Add", &[[6.0, 5.0]]);
    window.wield("Line", &[[4.0, 4.0], [8.0, 4.0]]);
    window.press("Copy");
    window.press("Vanish");
    window.type_in("Vanish after", "1");
    let state = |window: &mut Window| (window.count(), crate::scene::present_obstacles(window.world()).count());
    play(window.world(), 50);
    let played = balls(window.world());
    assert_eq!(state(&mut window), (2, 0));
    assert!(crate::session::seek_a_little(window.world(), 20));
    assert_eq!(state(&mut window), (1, 1));
    play(window.world(), 30);
    assert_eq!(balls(window.world()), played);
}
