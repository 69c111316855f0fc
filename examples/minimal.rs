//! The least that works: a ball, and a line for each of its bounces. It needs no window.
//!
//! `cargo run --example minimal --no-default-features`

use bevy::prelude::*;
use carom::{Impact, Mass, PhysicsPlugin, Position, Radius, Velocity};

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, PhysicsPlugin))
        .add_systems(Startup, throw)
        .add_systems(Update, report)
        .run();
}

fn throw(mut commands: Commands) {
    commands.spawn((Position::new(1.0, 2.0), Velocity::new(4.0, 0.0), Radius(0.25), Mass(1.0)));
}

fn report(mut impacts: MessageReader<Impact>, mut exit: MessageWriter<AppExit>) {
    for impact in impacts.read() {
        println!("{:.6} s: hit {:?} at {:.3} m/s", impact.time, impact.other, impact.speed_before);
        if impact.time > 3.0 {
            exit.write(AppExit::Success);
        }
    }
}
