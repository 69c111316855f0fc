//! The panels, the keys and the basic tools, on the built-in scenes.

use super::*;

#[test]
fn scenes_are_chosen_by_picture_and_by_key() {
    let mut window = Window::with("room");
    window.press("All scenes");
    window.press("Scene: Mixed masses");
    assert_eq!(window.count(), 20);
    for (key, count) in [(Key::Num3, 2000), (Key::Num2, 1), (Key::Num1, 6)] {
        window.key(Modifiers::NONE, key);
        assert_eq!(window.count(), count);
    }
}

#[test]
fn values_act_at_once_survive_a_restart_and_can_be_reset() {
    let mut window = Window::with("stairs");
    window.slide("Floor", -1.0);
    window.type_in("Steps", "4");
    window.press("Gravity preset");
    window.press("Moon");
    window.press("Physics");
    window.press("swap");
    window.type_in("Gravity angle", "90");
    play(window.world(), 30);
    window.key(Modifiers::NONE, Key::R);
    let Physics { floor_restitution, gravity, ball_collisions, .. } = window.physics();
    assert_eq!((floor_restitution, gravity, ball_collisions), (0.0, DVec2::new(1.62, 0.0), BallCollisions::Swap));
    let world = window.world();
    assert_eq!(
        (world.query::<&Stairs>().single(world).unwrap().steps, world.resource::<SolverMemory>().steps()),
        (4, 0)
    );
    window.press("Reset to the scene's values");
    assert_eq!(window.physics().floor_restitution, 0.7);
}

#[test]
fn a_typed_value_is_refused_by_name_as_in_a_file() {
    let mut window = Window::with("room");
    let cases = [
        ("Floor", "1.5", "physics.floor_restitution: must be from 0 to 1, not 1.5"),
        ("Floor", "nan", "physics.floor_restitution: must be from 0 to 1, not NaN"),
        ("Floor", "0,5", "Floor: `0,5` is not a number"),
        ("Gravity", "inf", "physics.gravity: must be from"),
        ("Ball count", "90000", "scatter[0].count: more balls than fit"),
        ("Ball count", "-2", "Ball count: must be a whole number"),
        ("Play speed", "0", "play speed: must be from 0.05 to 4"),
    ];
    let before = window.world().resource::<Scene>().clone();
    for (name, text, wanted) in cases {
        window.type_in(name, text);
        assert!(window.notice().starts_with(wanted), "{}", window.notice());
    }
    assert_eq!(*window.world().resource::<Scene>(), before);
}

#[test]
fn a_scene_that_cannot_be_played_opens_whole_and_waits_to_be_mended() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::with("room"));
    let path = folder.path().join("dust.toml");
    std::fs::write(&path, "[physics]\ngravity = [0, -1e4]\n[[scatter]]\ncount = 4000\nradius = 0.001").unwrap();
    window.open(&path);
    let steps_after_a_frame = |window: &mut Window| {
        window.world().run_schedule(bevy::app::PreUpdate);
        window.world().run_schedule(bevy::app::RunFixedMainLoop);
        window.0.run_steps(2);
        window.world().resource::<SolverMemory>().steps()
    };
    window.press("Step");
    assert_eq!((steps_after_a_frame(&mut window), window.count()), (0, 4000));
    assert!(window.notice().starts_with("physics.gravity: too strong"), "{}", window.notice());
    let saving = session::Saving::as_opened(window.world());
    session::save(window.world(), &path, saving).unwrap();

    window.type_in("Gravity", "9.81");
    window.press("Step");
    assert_eq!((steps_after_a_frame(&mut window), window.notice()), (1, ""));
    window.type_in("Gravity", "9000");
    assert!(window.notice().starts_with("physics.gravity: too strong") && window.physics().gravity.y == -9.81);
}

#[test]
fn nothing_done_on_a_panel_reaches_the_world() {
    let mut window = Window::with("stairs");
    let (blank, middle) = (
        window.0.get_by_label("Reset to the scene's values").rect().center() + egui::vec2(0.0, 60.0),
        window.at(6.0, 4.0),
    );
    window.drag(&[blank]);
    window.drag(&[blank, middle]);
    window.0.hover_at(blank);
    window.0.event(Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: [0.0, 200.0].into(),
        modifiers: Modifiers::NONE,
        phase: egui::TouchPhase::Move,
    });
    window.0.get_by_role_and_label(Role::TextInput, "Gravity").click();
    window.0.run_steps(2);
    [Key::Num3, Key::Space].into_iter().for_each(|key| window.key(Modifiers::NONE, key));
    assert_eq!((window.count(), window.0.state().0.framing.zoom), (1, 1.0));
    assert!(!window.world().resource::<Playback>().paused);
}

#[test]
fn a_click_does_what_the_scene_says() {
    for (scene, added) in
        [("room", 1), ("stairs", 1), ("many-balls", 10), ("mixed-masses", 1), ("gas", 10), ("throw", 0)]
    {
        let mut window = Window::with(scene);
        let (before, place) = (window.count(), window.world().resource::<Room>().size() * 0.8);
        window.drag(&[window.at(place.x, place.y)]);
        assert_eq!(window.count(), before + added, "{scene}");
        if added == 0 {
            let ball = balls(window.world())[0];
            assert!(ball.position.distance(place) < 1e-3 && ball.velocity == DVec2::new(3.0, 5.0));
        }
    }
}

#[test]
fn the_count_slider_scatters_anew_in_a_room_that_fits() {
    let mut window = Window::with("many-balls");
    window.type_in("Ball count", "8000");
    assert_eq!((window.count(), window.world().resource::<Room>().width), (8000, 70.0));
    window.slide("Ball count", -1.0);
    assert_eq!((window.count(), window.world().resource::<Room>().width), (20, 36.0));
}

#[test]
fn the_count_is_of_the_scattered_balls_once_others_are_listed() {
    let mut window = Window::with("many-balls");
    window.type_in("Ball count", "300");
    let world = window.world();
    let first = crate::scene::present_balls(world, |id| id.0 == 0);
    session::edit(world, session::Edit::Things(session::Changes::to_balls(first))).unwrap();
    window.0.run_steps(3);
    window.type_in("Scattered", "20");
    assert_eq!(window.count(), 320);
}

#[test]
fn the_tools_throw_draw_and_erase_and_undo_takes_each_back() {
    let mut window = Window::with("room");
    play(window.world(), 1);
    window.drag(&[window.at(2.0, 2.0), window.at(4.0, 4.0)]);
    let thrown = balls(window.world())[6].velocity;
    assert!((thrown.length() - 7.1).abs() < 1e-9 && (thrown.x - thrown.y).abs() < 1e-9, "{thrown}");
    window.press("Line");
    window.drag(&[window.at(0.05, 6.0), window.at(4.0, 5.0)]);
    window.press("Peg");
    window.drag(&[window.at(9.0, 2.0)]);
    let drawn = window.world().resource::<Scene>().clone();
    assert_eq!((drawn.segments[0].from.x, drawn.pegs.len()), (0.0, 1));

    window.press("Erase");
    window.drag(&[window.at(2.0, 7.0), window.at(2.0, 1.0)]);
    assert_eq!((window.count(), window.world().resource::<Scene>().segments.len()), (6, 0));
    window.key(Modifiers::COMMAND, Key::Z);
    assert_eq!((window.count(), window.world().resource::<Scene>()), (7, &drawn));
    window.press("Undo");
    assert!(window.world().resource::<Scene>().pegs.is_empty());
}

#[test]
fn erase_takes_stairs_and_a_moving_obstacle_where_it_is_now_and_that_is_unsaved_work() {
    let mut window = Window::with("stairs");
    window.press("Erase");
    window.drag(&[window.at(2.5, 2.5)]);
    assert!(window.world().resource::<Scene>().stairs.is_empty());
    assert!(Document::has_unsaved_work(window.world()));

    let mut window = Window::with("piston");
    play(window.world(), 300);
    window.press("Erase");
    window.drag(&[window.at(12.0, 1.0)]);
    assert_eq!(window.world().resource::<Scene>().paths.len(), 1);
    window.drag(&[window.at(9.0, 1.0)]);
    assert!(window.world().resource::<Scene>().paths.is_empty());
}

#[test]
fn a_typed_spin_acts_at_once_and_one_beyond_its_limit_is_refused() {
    let mut window = Window::with("heptagon");
    let spin = |window: &mut Window| {
        let world = window.world();
        world.query::<&crate::physics::Motion>().single(world).unwrap().spin
    };
    window.type_in("Spin", "-2.5");
    assert_eq!(spin(&mut window), -2.5);
    window.type_in("Spin", "500");
    assert!(spin(&mut window) == -2.5 && window.notice().contains("paths[0].motion.spin: must be from"));
}

#[test]
fn holding_pours_and_an_emitter_keeps_pouring() {
    let mut window = Window::with("throw");
    window.key(Modifiers::NONE, Key::Num1);
    window.drag(&vec![window.at(3.0, 6.0); 60]);
    let poured = window.count();
    assert!(poured > 8);
    window.press("Emitter");
    window.drag(&[window.at(8.0, 7.0), window.at(10.0, 7.0)]);
    play(window.world(), 60);
    assert!(window.count() > poured + 20);
}

#[test]
fn a_selected_ball_can_be_typed_moved_and_stirred() {
    let mut window = Window::with("collision");
    window.press("Select");
    window.drag(&[window.at(7.0, 2.0)]);
    assert_eq!(window.world().resource::<Followed>().id().unwrap().0, 1);
    window.type_in("Velocity y", "0.25");
    window.type_in("Radius", "0.3");
    window.drag(&[window.at(7.0, 2.0), window.at(9.0, 3.0)]);
    let ball = balls(window.world())[1];
    assert!(ball.position.distance(DVec2::new(9.0, 3.0)) < 1e-3 && (ball.velocity.y, ball.radius) == (0.25, 0.3));
    window.press("Stir");
    window.drag(&[window.at(8.9, 3.0), window.at(9.0, 3.0)]);
    assert!(balls(window.world())[1].velocity.x > 1.0);
    window.press("Undo");
    assert_eq!(balls(window.world())[1], ball);
}

#[test]
fn typed_masses_and_velocities_collide_as_the_textbook_says_at_each_restart() {
    let mut window = Window::with("collision");
    window.type_in("Ball 0 mass", "3");
    window.type_in("Ball 1 vx", "-1");
    for restitution in [1.0, 0.5, 0.0] {
        window.press("Restart");
        window.type_in("Ball to ball", &restitution.to_string());
        play(window.world(), 70);
        let [before, after] =
            window.world().resource::<History>().around_last_impact().unwrap().map(|sample| sample.totals);
        let lost = 0.5 * (3.0 * 2.0 / 5.0) * 2.5 * 2.5 * (1.0 - restitution * restitution);
        assert!((after.momentum.x - 2.5).abs() < 1e-12 && (before.kinetic() - after.kinetic() - lost).abs() < 1e-12);
    }
}

#[test]
fn the_timeline_and_the_arrow_keys_go_back() {
    let mut window = Window::with("room");
    let start = balls(window.world());
    play(window.world(), 100);
    window.key(Modifiers::NONE, Key::ArrowLeft);
    assert_eq!(window.world().resource::<SolverMemory>().steps(), 99);
    window.slide("Timeline", -0.1);
    assert_eq!(balls(window.world()), start);
}

#[test]
fn the_temperature_can_be_typed_and_heated() {
    let mut window = Window::with("gas");
    window.type_in("Temperature", "40");
    window.press("Heat");
    assert!((crate::measure::Totals::of(window.world()).temperature() - 50.0).abs() < 1e-9);
}

#[test]
fn saving_asks_before_it_overwrites_and_quitting_before_work_is_lost() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::with("room"));
    let path = folder.path().join("mine.toml");
    std::fs::write(&path, "title = \"old\"").unwrap();
    window.open(&path);
    window.press("Peg");
    window.drag(&[window.at(9.0, 2.0)]);
    window.key(Modifiers::COMMAND, Key::Q);
    assert!(!window.0.state().0.wants_to_quit);
    window.press("Save and quit");
    window.press("Save as…");
    window.key(Modifiers::NONE, Key::Enter);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "title = \"old\"");
    window.press("Overwrite");
    assert!(std::fs::read_to_string(&path).unwrap().contains("[[pegs]]") && window.0.state().0.wants_to_quit);
}

#[test]
fn every_instrument_shows_with_and_without_balls() {
    let mut window = Window::with("galton");
    for steps in [0, 90] {
        play(window.world(), steps);
        for (tab, shown) in [
            ("Energy", "Potential"),
            ("Momentum", "Before"),
            ("Gas", "Pressure"),
            ("Positions", "Spread"),
            ("Impacts", "Export log"),
        ] {
            window.press(tab);
            assert!(window.0.query_by_label(shown).is_some());
        }
        Followed::choose(window.world(), Some(crate::scene::BallId(0)));
        window.press("Ball");
        assert_eq!(window.0.query_by_label("Plot of acceleration").is_some(), steps > 0);
    }
}

#[test]
fn a_plot_tells_the_values_under_the_cursor() {
    let mut window = Window::with("throw");
    play(window.world(), 200);
    window.key(Modifiers::NONE, Key::I);
    window.press("Energy");
    window.0.get_by_label("Plot of energy").hover();
    window.0.run_steps(3);
    let time = window.0.get_by_label_contains("time ").value().unwrap();
    let time: f64 = time.split(' ').nth(1).unwrap().parse().unwrap();
    let samples = window.world().resource::<History>().samples.clone();
    let total = samples.iter().find(|sample| (sample.time - time).abs() < 0.005).unwrap().totals.energy();
    assert!(window.0.query_by_label(&format!("total: {}", form::rounded(total))).is_some());
}

#[test]
fn no_control_is_cut_off_or_lies_on_another_at_any_size() {
    for size in [[390.0, 700.0], [700.0, 500.0], [1024.0, 600.0], [3840.0, 2160.0]] {
        for scene in ["stairs", "piston"] {
            let window = Window::of_size(scene, size.into());
            let tools = tools::TOOLS.iter().map(|entry| entry.name).filter(|name| *name != "Staircase");
            let names =
                tools.chain(["The room", "All scenes", "Room", "Many balls", "Settings", "Restart", "Pause", "Fit"]);
            let places: Vec<_> = names.map(|name| (name, window.0.get_by_label(name).rect().shrink(1.0))).collect();
            let screen = egui::Rect::from_min_size(Pos2::ZERO, size.into());
            for (name, place) in &places {
                assert!(screen.contains_rect(*place), "{name} at {size:?}");
                let others = places.iter().filter(|(other, rect)| other != name && rect.intersects(*place));
                assert_eq!(others.count(), 0, "{name} at {size:?}");
            }
        }
    }
}

#[test]
fn a_shared_link_opens_the_same_set_up_when_it_is_pasted() {
    let mut window = Window::with("collision");
    window.type_in("Ball 0 mass", "3");
    window.0.get_by_label("Share").click();
    let link = (0..5).find_map(|_| {
        window.0.step();
        window.0.output().platform_output.commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        })
    });
    let mut other = Window::with("room");
    other.0.event(Event::Paste(link.unwrap()));
    other.0.run_steps(3);
    assert_eq!(balls(other.world()), balls(window.world()));

    let mut window = Window::with("many-balls");
    window.key(Modifiers::COMMAND, Key::A);
    window.type_in("Mass", "2");
    window.press("Share");
    assert!(window.0.query_by_label_contains("too large for a link").is_some());
}

#[test]
fn a_large_scene_is_rewound_over_several_frames_to_the_same_state() {
    let mut window = Window::with("gas");
    window.type_in("Ball count", "30000");
    play(window.world(), 18);
    let before = balls(window.world());
    play(window.world(), 1);
    window.key(Modifiers::NONE, Key::ArrowLeft);
    window.0.run_steps(3);
    assert!(balls(window.world()) == before);
}

#[test]
fn settings_are_written_and_read_back() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::with("room"));
    window.key(Modifiers::COMMAND, Key::Plus);
    assert!(window.0.ctx.zoom_factor() > 1.05);
    window.key(Modifiers::COMMAND, Key::Num0);
    window.press("Settings");
    window.press("Light");
    let (settings, path) = (&window.0.state().0.settings, folder.path().join("new/settings.toml"));
    settings.write(&path).unwrap();
    assert!(settings::Settings::read(&path).unwrap() == *settings && window.0.ctx.theme() == egui::Theme::Light);
}

#[test]
fn an_embedded_scene_shows_its_whole_description_above_the_room() {
    let mut window = Window::of_size("projectiles", Vec2::new(900.0, 560.0));
    window.0.state_mut().0.panels.is_embedded = true;
    window.0.run_steps(5);
    let words = window.0.get_by_label(&window.scene().description).rect();
    let room = window.0.get_by_label("The room").rect();
    assert!((0.0..30.0).contains(&(room.top() - words.bottom())), "{words:?} against {room:?}");
}
