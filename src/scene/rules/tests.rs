use super::*;
use crate::physics::PhysicsPlugin;
use crate::scene::{self, Ball};
use crate::view::Colour;

/// A ball that crosses the room and back in 2 s, and first meets the line at 0.25 s.
const COURT: &str = "room = { width = 6, height = 6 }
physics = { gravity = [0, 0], wall_restitution = 1, floor_restitution = 1, ball_restitution = 1 }
balls = [{ position = [3.5, 3], velocity = [4, 0], radius = 0.5, colour = \"red\" }]
[[segments]]\nfrom = [5, 0]\nto = [5, 6]\nrestitution = 1\n";

fn start(text: &str) -> World {
    let mut app = App::new();
    app.insert_resource(scene::parse(text, "test", &[]).unwrap()).add_plugins((PhysicsPlugin, scene::plugin));
    scene::start(app.world_mut());
    std::mem::take(app.world_mut())
}

fn play(world: &mut World, seconds: f64) -> Vec<Ball> {
    (0..(60.0 * seconds) as u32).for_each(|_| world.run_schedule(PhysicsStep));
    scene::capture(world).balls.to_vec()
}

fn hits(world: &World) -> u64 {
    world.resource::<Hits>().total(world.resource())
}

fn deepest_overlap(balls: &[Ball]) -> f64 {
    let pairs = balls.iter().enumerate().flat_map(|(place, a)| balls[..place].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| 1.0 - a.position.distance(b.position) / (a.radius + b.radius)).fold(0.0, f64::max)
}

#[test]
fn an_obstacle_vanishes_after_its_hits_and_a_saved_scene_goes_on_counting() {
    let mut world = start(&format!("{COURT}color = \"teal\"\non_hit = {{ vanish_after = 2, recolor = true }}"));
    assert_eq!((play(&mut world, 1.0)[0].colour, hits(&world)), (Some(Colour([0, 128, 128])), 1));
    let mut saved = Vec::new();
    scene::write_toml(&scene::capture(&world), &mut saved).unwrap();
    for mut world in [world, start(str::from_utf8(&saved).unwrap())] {
        // It hits again at 2.25 s, and passes the line's place at 4.25 s.
        assert!((play(&mut world, 3.5)[0].position.x - 5.5).abs() < 1e-9);
        assert_eq!((hits(&world), scene::present_fixtures(&world).count()), (2, 0));
    }
}

#[test]
fn growth_keeps_the_speed_and_stops_at_its_limit_or_for_lack_of_space() {
    let mut world = start(&format!("{COURT}on_hit = {{ grow = 1.2, max_radius = 0.8 }}"));
    assert_eq!(play(&mut world, 1.0)[0].radius, 0.6);
    let ball = play(&mut world, 20.0)[0];
    assert!(ball.radius == 0.8 && (ball.velocity.length() - 4.0).abs() < 1e-12);
    let ball = play(&mut start(&format!("{COURT}on_hit = {{ grow = 2, max_radius = 100 }}")), 20.0)[0];
    assert!(ball.radius == 2.0 && ball.position.x < 5.0);
}

#[test]
fn copies_stop_at_their_limit_and_never_overfill_a_ring() {
    let balls = play(&mut start(&format!("{COURT}on_hit = {{ copy = true, max_balls = 5 }}")), 20.0);
    let energy: f64 = balls.iter().map(|ball| ball.velocity.length_squared()).sum();
    assert!(balls.len() == 5 && energy > 4.0 * 16.0);

    let ring = "[[arcs]]\ncentre = [3.5, 3]\nradius = 1.4\nrestitution = 1\non_hit = { copy = true, grow = 1.05 }";
    let mut world = start(&format!("{}{ring}", COURT.replace("radius = 0.5", "radius = 0.08")));
    let balls = play(&mut world, 15.0);
    assert!(balls.len() > 20 && deepest_overlap(&balls) < 0.01, "{}", balls.len());
    assert!(balls.iter().all(|ball| ball.position.distance([3.5, 3.0].into()) + 0.99 * ball.radius < 1.4));
    scene::capture(&world).check().unwrap();
}

#[test]
fn a_drain_takes_each_ball_once_however_it_arrives() {
    let drain = "[[segments]]\nfrom = [0, 0.5]\nto = [12, 0.5]\non_hit.remove = true\n";
    let mut world = start(&format!("{drain}[[scatter]]\ncount = 600\ny = [0.5, 3]"));
    assert_eq!((play(&mut world, 5.0).len(), hits(&world)), (0, 600));

    let shelf = "segments = [{ from = [0, 1], to = [4, 1] }, { from = [4, 1], to = [6, 1], on_hit.remove = true }]";
    let link = "links = [{ kind = \"string\", from = 0, to = [4, 7], length = 9 }]";
    let mut world = start(&format!("{shelf}\n{link}\nballs = [{{ position = [2, 1.25], velocity = [2, 0] }}]"));
    assert_eq!((play(&mut world, 0.8).len(), play(&mut world, 0.4).len(), hits(&world)), (1, 0, 1));
}
