//! A small game: aim with the arrow keys, drop a ball with Space, and knock out every peg.
//!
//! `cargo run --release --example pachinko`

use bevy::math::DVec2;
use bevy::prelude::*;
use carom::{Mass, Peg, PhysicsPlugin, Position, Radius, Room, RoomCamera, Struck, SurfaceKind, Velocity, ViewPlugin};

const ROOM: Room = Room { width: 8.0, height: 8.0, ceiling: false };

/// The marker that balls drop from, and how many have.
#[derive(Component)]
struct Dropper(u32);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, PhysicsPlugin, ViewPlugin))
        .insert_resource(ROOM)
        .add_systems(Startup, set_up)
        .add_systems(Update, (aim_and_drop, knock_out, show_score))
        .run();
}

fn set_up(mut commands: Commands) {
    commands.spawn(RoomCamera::default());
    commands.spawn((
        Dropper(0),
        Sprite::from_color(Color::WHITE, Vec2::new(0.5, 0.1)),
        Transform::from_xyz(4.0, 7.8, 0.0),
    ));
    for (row, column) in (0..5).flat_map(|row| (0..7 - row % 2).map(move |column| (row, column))) {
        let position = DVec2::new(f64::from(2 + 2 * column + row % 2) / 2.0, f64::from(2 + row));
        commands.spawn(Peg { position, radius: 0.15, restitution: 0.8 });
    }
}

fn aim_and_drop(
    dropper: Single<(&mut Dropper, &mut Transform)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let (mut dropper, mut place) = dropper.into_inner();
    let steering = f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    place.translation.x = (place.translation.x + 3.0 * steering * time.delta_secs()).clamp(0.3, 7.7);
    if keys.just_pressed(KeyCode::Space) {
        dropper.0 += 1;
        let ball = (Position::new(place.translation.x.into(), 7.5), Velocity::new(0.0, -1.0), Radius(0.2), Mass(1.0));
        // A sprite of our own, which follows the ball by its Transform.
        commands.spawn((ball, Sprite::from_color(Color::WHITE, Vec2::new(0.25, 0.05))));
    }
}

fn knock_out(mut impacts: MessageReader<carom::Impact>, mut commands: Commands) {
    for impact in impacts.read() {
        match impact.other {
            Struck::Surface(SurfaceKind::Peg, Some(peg)) => commands.entity(peg).try_despawn(),
            Struck::Surface(SurfaceKind::Floor, _) => commands.entity(impact.ball).try_despawn(),
            _ => {}
        }
    }
}

fn show_score(pegs: Query<&Peg>, dropper: Single<&Dropper>, mut window: Single<&mut Window>) {
    window.title = match pegs.count() {
        0 => format!("Cleared with {} balls", dropper.0),
        left => format!("{left} pegs left, {} balls used. Arrow keys aim, Space drops.", dropper.0),
    };
}
