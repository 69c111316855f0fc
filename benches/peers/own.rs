//! Carom, through its plugin.

use crate::{Engine, THREADS, scene::Scene};
use bevy::prelude::*;
use carom::*;

struct Carom(App, Vec<Entity>);

pub fn build(scene: &Scene) -> Box<dyn Engine> {
    let Scene { room, gravity, restitution, friction, .. } = *scene;
    let (floor_restitution, wall_restitution, ball_restitution) = (restitution, restitution, restitution);
    let mut app = App::new();
    app.insert_resource(Workers::new(THREADS))
        .insert_resource(Room { width: room.x, height: room.y, ceiling: true })
        .insert_resource(Physics {
            gravity,
            floor_restitution,
            wall_restitution,
            ball_restitution,
            friction,
            ..default()
        })
        .add_plugins(PhysicsPlugin);
    let balls = scene
        .balls
        .iter()
        .map(|ball| (Position(ball.position), Velocity(ball.velocity), Radius(ball.radius), Mass(ball.mass())));
    let world = app.world_mut();
    let entities: Vec<_> = world.spawn_batch(balls).collect();
    for cord in &scene.strings {
        let above = cord.hook.map_or_else(|| LinkEnd::Ball(entities[cord.ball - 1]), LinkEnd::Point);
        world.spawn(Link::string(entities[cord.ball], above));
    }
    if let Some(drum) = scene.drum {
        let sides = Polyline::new(drum.corners().map(|corner| corner + room / 2.0));
        world.spawn((Polyline { closed: true, restitution, ..sides }, Motion { spin: drum.spin, ..default() }));
    }
    Box::new(Carom(app, entities))
}

impl Engine for Carom {
    /// A whole frame of an app, as a game would have it.
    fn step(&mut self) {
        self.0.world_mut().resource_mut::<Playback>().step_once();
        self.0.update();
    }

    fn state(&self, ball: usize) -> [f64; 5] {
        let (position, velocity, spin) =
            self.0.world().entity(self.1[ball]).components::<(&Position, &Velocity, &Spin)>();
        [position.x, position.y, velocity.x, velocity.y, spin.0]
    }
}
