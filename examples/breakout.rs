//! Breakout: steer with the arrow keys, serve with Space, and knock out every brick.
//!
//! `cargo run --release --example breakout`

use bevy::math::DVec2;
use bevy::prelude::*;
use carom::*;

const ROOM: Room = Room { width: 12.0, height: 9.0, ceiling: true };
/// Pixels to a metre. Sprites and `Transform`s are in pixels, and the physics is in metres.
const SCALE: f32 = 64.0;
/// m/s.
const BALL_SPEED: f64 = 7.0;
const PADDLE_SPEED: f32 = 9.0;

#[derive(Component)]
struct Paddle;

#[derive(Component)]
struct Brick;

#[derive(Resource, Default)]
struct Serves(u32);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, PhysicsPlugin, ViewPlugin))
        .insert_resource(ROOM)
        .insert_resource(PixelsPerMetre(SCALE))
        .insert_resource(Physics { gravity: DVec2::ZERO, wall_restitution: 1.0, ..default() })
        .init_resource::<Serves>()
        .add_systems(Startup, set_up)
        .add_systems(Update, (serve, show_score))
        .add_systems(PhysicsStep, (steer, keep_pace).in_set(PhysicsSet::Before))
        .run();
}

/// A springy box with a sprite of its own. Its centre and its size are in metres.
fn block(centre: Vec2, size: Vec2, colour: Color) -> impl Bundle {
    (
        Polyline { restitution: 1.0, ..Polyline::rectangle(size.x.into(), size.y.into()) },
        Transform::from_translation((centre * SCALE).extend(0.0)),
        Sprite::from_color(colour, size * SCALE),
        SelfDrawn,
    )
}

fn set_up(mut commands: Commands) {
    commands.spawn(RoomCamera::default());
    // Friction lets a moving paddle steer the ball.
    commands.spawn((Paddle, block(Vec2::new(6.0, 0.8), Vec2::new(2.0, 0.25), Color::WHITE), Friction(0.3)));
    for row in 0..5 {
        for column in 0..10 {
            let centre = Vec2::new(1.05 + 1.1 * column as f32, 5.6 + 0.5 * row as f32);
            let colour = Color::hsl(40.0 * row as f32, 0.8, 0.6);
            commands.spawn((Brick, block(centre, Vec2::new(1.0, 0.4), colour))).observe(break_brick);
        }
    }
    let drain = Segment::new(DVec2::new(0.0, 0.1), DVec2::new(ROOM.width, 0.1));
    commands.spawn((drain, Sensor::default())).observe(lose_ball);
}

fn break_brick(hit: On<Hit>, mut commands: Commands) {
    commands.entity(hit.entity).despawn();
}

fn lose_ball(entered: On<Entered>, mut commands: Commands) {
    commands.entity(entered.ball).despawn();
}

/// Moving the paddle's `Transform` is all that it takes to make it a bat.
fn steer(mut paddle: Single<&mut Transform, With<Paddle>>, keys: Res<ButtonInput<KeyCode>>, time: Res<Time>) {
    let steering = f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    let x = paddle.translation.x / SCALE + steering * PADDLE_SPEED * time.delta_secs();
    paddle.translation.x = x.clamp(1.0, 11.0) * SCALE;
}

fn serve(
    keys: Res<ButtonInput<KeyCode>>,
    paddle: Single<&Transform, With<Paddle>>,
    balls: Query<&Radius>,
    mut serves: ResMut<Serves>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::Space) && balls.is_empty() {
        serves.0 += 1;
        let above = Transform::from_translation(paddle.translation + Vec3::Y * 0.4 * SCALE);
        commands.spawn((Radius(0.15), Velocity::new(3.0, 6.0), above));
    }
}

/// Keeps the ball at one speed, and never so flat that it takes long to come back.
fn keep_pace(mut balls: Query<&mut Velocity>) {
    for mut velocity in &mut balls {
        velocity.y = velocity.y.abs().max(0.35 * BALL_SPEED).copysign(velocity.y);
        velocity.0 = velocity.normalize() * BALL_SPEED;
    }
}

fn show_score(bricks: Query<&Brick>, serves: Res<Serves>, mut window: Single<&mut Window>) {
    window.title = match bricks.count() {
        0 => format!("Cleared with {} balls", serves.0),
        left => format!("{left} bricks left, {} balls used. Arrow keys steer, Space serves.", serves.0),
    };
}
