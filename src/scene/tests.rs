//! Scene files as people write them, right and wrong.

use super::*;
use crate::physics::Room;
use bevy::math::DVec2;

const CLEAN: &str = "title = \"Café\"\n\n[room]\nwidth = 12.0\n\n[[balls]]\nposition = [1.0, 6.0]\n\n[[pegs]]\nposition = [9.0, 5.0]\n\n[[balls]]\nposition = [2.0, 6.0]\nmass = 2.0\n";

fn read(text: &str, sets: &[&str]) -> Result<Scene, String> {
    parse(text, "s.toml", &sets.iter().map(|set| set.parse().unwrap()).collect::<Vec<_>>())
}

fn grown(name: &'static str, sets: &[&str]) -> Scene {
    let mut scene = read(find_built_in(name).unwrap().1, sets).unwrap();
    scene.grow_room();
    scene
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = read(CLEAN, &[]).unwrap();
    assert_eq!((clean.balls.len(), clean.balls[1].mass, &*clean.title), (2, 2.0, "Café"));
    let variants = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace(".0", ""),
        CLEAN.replace("[[balls]]", "  [[ balls ]] # one"),
        CLEAN.trim_end().into(),
    ];
    variants.iter().for_each(|text| assert_eq!(read(text, &[]).as_ref(), Ok(&clean), "{text:?}"));
    assert_eq!(read("\u{feff}[[balls]]\nposition = [1, 1]", &[]).unwrap().balls.len(), 1);
    assert!(read("description = \"\"\"\n[[balls]]\n\"\"\"", &[]).unwrap().balls.is_empty());
}

#[test]
fn a_mistake_is_named_with_its_file_line_and_key() {
    let cases = [
        ("width = 12.0", "widht = 12", "s.toml, line 4: room.widht: unknown key `widht`; did you mean `width`?"),
        ("width = 12.0", "width = 0", "s.toml, line 4: room.width: must be from 0.001 to 1000000 m, not 0"),
        (
            "width = 12.0",
            "width = \"wide\"",
            "s.toml, line 4: room.width: invalid type: string \"wide\", expected a number",
        ),
        ("width = 12.0", "width = 1,5", "s.toml, line 4: `width = 1,5`: "),
        (CLEAN, " \n", "s.toml is empty"),
        ("width = 12.0", "width =\u{a0}12", "s.toml, line 4: `width =\\u{a0}12`: "),
        ("mass = 2.0", "mass = nan", "s.toml, line 14: balls[1].mass: must be from 1e-12 to 1e15 kg, not NaN"),
        (
            "mass = 2.0",
            "radius = 7",
            "s.toml, line 14: balls[1].radius: a ball of radius 7 m is larger than the 12 × 8 m room",
        ),
        ("[2.0, 6.0]", "[2,5, 6]", "s.toml, line 13: balls[1].position: expected two numbers, found 3"),
        ("[2.0, 6.0]", "[20, 6]", "s.toml, line 13: balls[1].position: [20, 6] is outside the 12 × 8 m room"),
        (
            "[9.0, 5.0]",
            "[9, 5]\nrestitution = 1.5",
            "s.toml, line 11: pegs[0].restitution: must be from 0 to 1, not 1.5",
        ),
        (
            "[[pegs]]\nposition = [9.0, 5.0]",
            "[[scatter]]\ncount = 90000",
            "s.toml, line 10: scatter[0].count: more balls than fit",
        ),
        ("title", "format = 2\nnovelty = 1\ntitle", "s.toml, line 1: format: this Carom reads format 1, not 2"),
    ];
    for (from, to, wanted) in cases {
        let error = read(&CLEAN.replace(from, to), &[]).unwrap_err();
        assert!(error.starts_with(wanted), "{error}");
    }
}

const MOVING: &str = include_str!("../../tests/format-1-moving.toml");

#[test]
fn a_value_of_what_moves_is_refused_by_name_in_a_file_and_in_set() {
    let cases = [
        ("air_density = 1.25", "air_density = -1", "line 5: physics.air_density: must be from 0 to 20000 kg/m³"),
        (
            "air_density = 1.25",
            "air_densty = 1",
            "line 5: physics.air_densty: unknown key `air_densty`; did you mean `air_density`?",
        ),
        ("belt = 1.5", "bellt = 1.5", "line 11: segments[0].bellt: unknown key `bellt`; did you mean `belt`?"),
        ("belt = 1.5", "belt = \"fast\"", "line 11: segments[0].belt: invalid type"),
        ("spin = 0.5", "spin = 500", "line 12: segments[0].motion.spin: must be from -100 to 100 rad/s"),
        ("swing = 10.0", "swing = 3500", "line 12: segments[0].motion.swing: its top spin must be from"),
        ("period = 2.5", "period = 0", "line 12: segments[0].motion.period: must be from 0.01"),
        ("[180.0, 300.0]", "[180, 180]", "arcs[0].degrees: the angle between them must be from 0.001 to 360"),
        ("[[1.0, 2.0], [3.0, 1.5], [5.0, 2.0]]", "[[1, 2]]", "paths[0].points: their number must be from 2"),
        ("inertia = 0.4", "inertia = 2", "balls[0].inertia: must be from 0.01 to 1"),
        ("inertia = 0.75", "inertia = 0", "emitters[0].inertia: must be from 0.01 to 1"),
        ("to = 1\n", "to = 9\n", "links[1].to: there is no ball 9; the scene starts with ids 0 to 3"),
        ("to = 1\n", "to = 0\n", "links[1].to: is the same ball as `from`"),
        ("to = 1\n", "to = 1.5\n", "links[1].to: expected a ball's id or a point [x, y]"),
        ("stiffness = 50.0", "", "links[0].stiffness: a spring needs one"),
    ];
    for (from, to, wanted) in cases {
        let error = read(&MOVING.replace(from, to), &[]).unwrap_err();
        assert!(error.contains(wanted), "{error}");
    }
    let sets = ["arcs.motion.spin=2", "links[0].stiffness=7", "physics.air_density=0", "balls[1].friction=1"];
    let scene = read(MOVING, &sets).unwrap();
    assert_eq!(scene.arcs[0].extra.motion.unwrap().spin, 2.0);
    assert_eq!(
        (scene.links[0].stiffness, scene.physics.extra.air_density, scene.balls[1].friction),
        (Some(7.0), 0.0, Some(1.0))
    );
    assert!(read(MOVING, &["paths.belt=1e9"]).unwrap_err().starts_with("--set paths.belt=1e9: paths[0].belt: must be"));
}

#[test]
fn a_long_list_keeps_its_order_and_its_first_mistake_is_named() {
    let place = |index: usize| 1.0 + index as f64 / 2000.0;
    let ball = |index: usize| format!("[[balls]]\nposition = [{}, 1]\nradius = 0.001\n", place(index));
    let mut balls: Vec<_> = (0..9000).map(ball).collect();
    let scene = read(&balls.concat(), &[]).unwrap();
    assert!(scene.balls.iter().map(|ball| ball.position.x).eq((0..9000).map(place)));
    balls[999..].iter_mut().for_each(|ball| *ball += "mas = 1\n");
    let error = read(&balls.concat(), &[]).unwrap_err();
    assert!(error.contains("balls[999].mas: unknown key"), "{error}");
}

#[test]
fn a_mistake_deep_in_a_long_list_has_the_right_line_and_index() {
    let ball = |index: usize| format!("[[balls]]\nposition = [{}, 1]\nradius = 0.001\n", 1.0 + index as f64 / 200.0);
    let text: String = (0..1300).map(ball).collect();
    for (tail, wanted) in
        [("mas = 1", "line 3901: balls[1299].mas: unknown key"), ("mass = 0", "line 3901: balls[1299].mass: must be")]
    {
        let error = read(&format!("{text}{tail}"), &[]).unwrap_err();
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn set_changes_any_key_and_is_refused_as_a_file_is() {
    let sets =
        ["physics.gravity=[0, -1]", "balls[1].mass=5", "scatter.count=3", "physics.ball_collisions=swap", "title=1984"];
    let scene = read(CLEAN, &sets).unwrap();
    assert_eq!(
        (scene.physics.gravity, scene.balls[1].mass, scene.scatter[0].count, &*scene.title),
        (DVec2::NEG_Y, 5.0, 3, "1984")
    );
    assert_eq!(
        read(CLEAN, &["room.width=0"]).unwrap_err(),
        "--set room.width=0: room.width: must be from 0.001 to 1000000 m, not 0"
    );
    assert!(read(CLEAN, &["physics.frction=1"]).unwrap_err().ends_with("did you mean `friction`?"));
    assert!(read(CLEAN, &["balls[7].mass=1"]).unwrap_err().ends_with("the scene has no balls[7]"));
    let fast = read(CLEAN, &["scatter.count=900", "scatter.speed=9e4"]).unwrap_err();
    assert!(fast.contains("too fast for so many balls"), "{fast}");

    let buried =
        read(CLEAN, &["stairs.steps=7", "scatter.count=200", "scatter.x=[0, 3]", "scatter.y=[0, 3]"]).unwrap_err();
    assert!(buried.contains("more balls than fit"), "{buried}");
    assert!(read(CLEAN, &["scatter.count=4000000000"]).unwrap_err().contains("must be from 0 to 2000000"));
}

#[test]
fn a_link_gives_back_its_scene_and_a_damaged_one_is_refused() {
    let open = |link: &str| load(&Address::read(link).source?.unwrap(), &[]);
    for (name, text) in BUILT_IN {
        let scene = read(text, &[]).unwrap();
        let link = format!("https://example.org/a/?b=c{}", fragment_of(&scene).unwrap());
        assert!(link.len() < 2000, "{name} takes {}", link.len());
        assert!(open(&format!(" {link}&embed&later=1\n")).unwrap() == scene, "{name}");
        for cut in (link.len() - 40..link.len()).chain([40]) {
            assert!(open(&link[..cut]).unwrap_err().contains("cut off or damaged"), "{name} at {cut}");
        }
    }
    assert_eq!(
        Address::read("#Many%20balls&embed"),
        Address { source: Ok(Some(Source::BuiltIn("many-balls"))), is_embedded: true }
    );
    let crowd = grown("many-balls", &[]);
    assert_eq!(fragment_of(&Scene { balls: crowd.starting_balls().into(), ..crowd }), None);
}

#[test]
fn a_released_link_still_opens() {
    // This text is never edited.
    let scene = load(
        &Source::find(
            "#scene=eJxLyy_KTSxRsFUw5CrJLMlJBbKUDs_JO7w-OT8lVYkrOjopMSenODaWqyC_OLMkMz8PqCDaUEfBKJYLAHMfE_Q".as_ref(),
        )
        .unwrap(),
        &[],
    )
    .unwrap();
    assert_eq!((&*scene.title, scene.balls[0].position.to_array()), ("Ünïcode", [1.0, 2.0]));
}

#[test]
fn built_in_names_are_found_loosely_or_suggested() {
    assert_eq!(["Many Balls", "many_balls"].map(|name| find_built_in(name).unwrap().0), ["many-balls"; 2]);
    assert!(find_built_in("stiars").unwrap_err().ends_with("did you mean `stairs`?"));
}

#[test]
fn every_built_in_scene_is_described_and_survives_a_round_trip() {
    for &(name, _) in BUILT_IN {
        let (scene, mut written) = (grown(name, &[]), Vec::new());
        assert!([&scene.title, &scene.description, &scene.hint].iter().all(|text| !text.is_empty()), "{name}");
        write_toml(&scene, &mut written).unwrap();
        assert_eq!(read(str::from_utf8(&written).unwrap(), &[]), Ok(scene));
    }
}

#[test]
fn a_file_of_format_1_with_every_key_still_opens_whole() {
    let later = [include_str!("../../tests/format-1-lesson.toml"), include_str!("../../tests/format-1-clip.toml")];
    for text in [include_str!("../../tests/format-1.toml"), MOVING].into_iter().chain(later) {
        let mut written = Vec::new();
        write_toml(&read(text, &[]).unwrap(), &mut written).unwrap();
        let [written, released] = [str::from_utf8(&written).unwrap(), text].map(|text| toml::from_str(text).unwrap());
        assert!(holds_all_of(&written, &released));
    }
}

/// Whether `whole` has every value of `part`. It may have further keys.
fn holds_all_of(whole: &toml::Value, part: &toml::Value) -> bool {
    use toml::Value::{Array, Table};
    match (whole, part) {
        (Table(whole), Table(part)) => {
            part.iter().all(|(key, value)| whole.get(key).is_some_and(|own| holds_all_of(own, value)))
        }
        (Array(whole), Array(part)) => {
            whole.len() == part.len() && whole.iter().zip(part).all(|(own, value)| holds_all_of(own, value))
        }
        _ => whole == part,
    }
}

#[test]
fn scattered_balls_are_apart_and_clear_of_obstacles() {
    let crowded = read("[[stairs]]\n[[balls]]\nposition = [9, 5]\nradius = 2\n[[scatter]]\ncount = 900", &[]).unwrap();
    for scene in [grown("many-balls", &[]), grown("gas", &["scatter.count=2000"]), grown("diffusion", &[]), crowded] {
        let balls = scene.starting_balls();
        assert_eq!(
            balls.len(),
            scene.balls.len() + scene.scatter.iter().map(|scatter| scatter.count as usize).sum::<usize>()
        );
        for (index, a) in balls.iter().enumerate() {
            assert!(a.position.min(scene.room.size() - a.position).min_element() >= a.radius - 1e-9);
            assert!(!scene.stairs.iter().any(|stairs| stairs.contains(a.position)));
            assert!(balls[..index].iter().all(|b| a.position.distance(b.position) >= a.radius + b.radius - 1e-9));
        }
    }
}

#[test]
fn the_room_scene_draws_radii_from_its_gamma_distribution() {
    let (recipe, mut rng) = (grown("room", &[]).recipe(), seeded_rng(1, 1));
    let radii: Vec<_> = (0..20_000).map(|_| recipe.ball(DVec2::ZERO, &Style::default(), &mut rng).radius).collect();
    let moment = |power| radii.iter().map(|radius| (radius - 0.1_f64).powi(power)).sum::<f64>() / 20_000.0;
    // Shape 25 has a standard deviation of a fifth of the mean, and a skewness of 0.4.
    assert!(moment(1).abs() < 5e-4 && (moment(2).sqrt() - 0.02).abs() < 5e-4 && (moment(3) / 8e-6 - 0.4).abs() < 0.1);
}

#[test]
fn the_room_grows_with_the_count_and_the_seed_decides_the_balls() {
    let Room { width, height, .. } = grown("many-balls", &["scatter.count=200000"]).room;
    assert!((width / 36.0 - 10.0).abs() < 0.5 && (width / height - 1.5).abs() < 0.01);
    assert_eq!(grown("gas", &[]).starting_balls(), grown("gas", &[]).starting_balls());
    assert_ne!(grown("gas", &[]).starting_balls(), grown("gas", &["seed=2"]).starting_balls());
}
