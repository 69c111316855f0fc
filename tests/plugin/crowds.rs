//! Gases and heaps, against conservation laws.

use crate::lab::*;
use bevy::math::DVec2;
use carom::*;

fn heap(count: usize) -> Lab {
    Lab::lattice(count, (3 * count).isqrt(), 0.65, 1.0, laws(G, 0.3, 0.3))
}

fn sleeping_heap() -> Lab {
    let mut lab = heap(600);
    lab.run(20.0);
    assert!(lab.report().asleep > 540, "only {} sleep", lab.report().asleep);
    lab
}

#[test]
fn an_elastic_gas_keeps_its_energy_and_never_overlaps() {
    // The last two are large enough to be tried in tiles.
    for (columns, pitch, gravity, seconds) in
        [(30, 0.815, 0.0, 10), (30, 0.815, 1.0, 10), (80, 0.815, 0.0, 2), (75, 0.601, 0.0, 1)]
    {
        let mut lab = Lab::lattice(columns * columns, columns, pitch, 6.0, laws(gravity, 1.0, 0.0));
        let energy = lab.energy();
        for _ in 0..2 * seconds {
            let impacts = lab.run(0.5);
            assert!(impacts.is_sorted_by(|a, b| a.time <= b.time));
            assert_near(lab.energy() / energy, 1.0, 1e-12);
            assert_near(lab.overlap(), 0.0, 1e-9);
        }
    }
}

#[test]
fn the_impacts_of_a_tiled_gas_account_for_every_change_of_velocity() {
    let mut lab = Lab::lattice(6400, 80, 0.815, 6.0, laws(0.0, 1.0, 0.0));
    let mut momenta: std::collections::HashMap<_, _> =
        lab.balls.iter().copied().zip(lab.all().iter().map(|b| b.velocity * b.mass)).collect();
    let impacts = lab.run(0.5);
    assert!(lab.report().tiles > 0);
    for impact in impacts {
        *momenta.get_mut(&impact.ball).unwrap() -= impact.normal * impact.impulse;
        if let Struck::Ball(other) = impact.other {
            *momenta.get_mut(&other).unwrap() += impact.normal * impact.impulse;
        }
    }
    for (entity, ball) in lab.balls.iter().zip(lab.all()) {
        assert_near(momenta[entity].distance(ball.velocity * ball.mass), 0.0, 1e-11);
    }
}

#[test]
fn a_heap_loses_energy_stays_round_and_comes_to_rest() {
    let mut lab = heap(1200);
    let (start, mut last) = (lab.energy(), lab.energy());
    for _ in 0..40 {
        lab.run(0.5);
        assert!(lab.energy() - last < 1e-3 * start);
        last = lab.energy();
    }
    assert_near(lab.overlap(), 0.0, 0.02);
    assert_near(lab.top_speed(), 0.0, 0.03);
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let scenes: [fn() -> Lab; 2] = [|| heap(4500), || Lab::lattice(6400, 80, 0.815, 6.0, laws(0.0, 1.0, 0.0))];
    for scene in scenes {
        let [one, three] = [1, 3].map(|threads| {
            let mut lab = scene();
            lab.app.insert_resource(Workers::new(threads));
            (lab.run(1.5), lab.all())
        });
        assert!(one == three);
    }
}

#[test]
fn a_sleeping_heap_stays_still_and_asleep() {
    let mut lab = sleeping_heap();
    // A ball that still rolls about would rightly wake it.
    lab.retain(|ball| ball.velocity == DVec2::ZERO);
    let energy = lab.energy();
    for _ in 0..20 {
        lab.run(0.25);
        assert!(lab.report().asleep > 540);
    }
    assert_near(lab.energy() / energy, 1.0, 1e-5);
}

#[test]
fn a_sleeping_heap_wakes_when_it_is_hit() {
    let mut lab = sleeping_heap();
    let before = lab.all();
    lab.add(xy(13.0, 12.0), xy(0.0, -20.0), 1.0, 100.0);
    lab.run(1.0);
    let moved =
        before.iter().zip(lab.all()).filter(|(before, now)| before.position.distance(now.position) > 0.1).count();
    assert!(moved > 50, "only {moved} moved");
    assert_near(lab.overlap(), 0.0, 0.1);
}

#[test]
fn a_sleeping_heap_falls_when_its_support_goes_or_gravity_turns() {
    let mean_height = |lab: &Lab| lab.all().iter().map(|ball| ball.position.y).sum::<f64>() / lab.balls.len() as f64;
    let mut lab = sleeping_heap();
    lab.retain(|ball| ball.position.y >= 1.5);
    let before = mean_height(&lab);
    lab.run(0.3);
    assert_near(before - mean_height(&lab), G * 0.3 * 0.3 / 2.0, 0.03);

    let mut lab = sleeping_heap();
    let before = mean_height(&lab);
    lab.world().resource_mut::<Physics>().gravity *= -1.0;
    lab.run(0.3);
    assert_near(mean_height(&lab) - before, G * 0.3 * 0.3 / 2.0, 0.05);
}

#[test]
fn a_sleeper_obeys_a_new_velocity() {
    let mut lab = sleeping_heap();
    let (top, ball) =
        lab.all().into_iter().enumerate().max_by(|a, b| a.1.position.y.total_cmp(&b.1.position.y)).unwrap();
    let entity = lab.balls[top];
    assert!(lab.world().get::<BallMemory>(entity).unwrap().is_asleep());
    lab.world().get_mut::<Velocity>(entity).unwrap().0 = xy(0.0, 5.0);
    lab.run(0.3);
    assert_near(lab.ball(top).position.y - ball.position.y, 1.5 - G * 0.3 * 0.3 / 2.0, 0.02);
}

#[test]
fn a_slow_ball_beside_a_sleeping_heap_keeps_rolling() {
    let mut lab = sleeping_heap();
    lab.world().spawn(Segment::new(xy(1.0, 20.0), xy(9.0, 20.0)));
    let ball = lab.add(xy(5.0, 20.25), xy(1e-4, 0.0), 0.25, 1.0);
    lab.world().entity_mut(ball).insert(Spin(-4e-4));
    lab.run(10.0);
    assert!(lab.report().asleep > 540);
    assert_near(lab.ball(600).position.x, 5.001, 1e-6);
}

#[test]
fn balls_on_one_spot_come_apart_with_no_speed() {
    let mut lab = Lab::new(40.0, 40.0, laws(0.0, 0.9, 0.0));
    (0..50).for_each(|_| _ = lab.add(xy(20.0, 20.0), DVec2::ZERO, 0.25, 1.0));
    lab.run(5.0);
    assert_near(lab.overlap(), 0.0, 0.01);
    assert_eq!(lab.top_speed(), 0.0);
}

#[test]
fn balls_left_deep_in_each_other_and_in_a_corner_come_apart_outside_it() {
    let stairs = Stairs { top_left: xy(0.0, 1.5), steps: 3, ..Default::default() };
    for corner in [xy(1.0, 1.0), xy(3.0, 0.0)] {
        for (near, far) in [(0.03, 0.1), (0.03, 0.24), (0.08, 0.2), (0.12, 0.16)] {
            let mut lab = Lab::new(8.0, 4.0, laws(G, 0.3, 1.0));
            lab.world().spawn(stairs);
            lab.add(corner + xy(near, far), DVec2::ZERO, 0.3, 1.0);
            lab.add(corner + xy(far, near), DVec2::ZERO, 0.3, 1.0);
            lab.run(2.0);
            assert_near(lab.overlap(), 0.0, 0.01);
            for ball in lab.all() {
                assert!(!circle(ball.position, 0.297).any(|point| stairs.contains(point)), "{ball:?}");
            }
        }
    }
}

#[test]
fn stairs_and_walls_that_move_onto_a_heap_ease_it_out() {
    let mut lab = heap(300);
    lab.run(5.0);
    let stairs = Stairs { top_left: xy(0.0, 3.0), steps: 6, step_width: 1.0, step_height: 0.5, restitution: 0.3 };
    lab.world().spawn(stairs);
    lab.world().resource_mut::<Room>().width = 14.0;
    for _ in 0..80 {
        lab.run(0.1);
        assert!(lab.all().iter().all(|ball| !stairs.contains(ball.position) && ball.position.x < 14.0));
        // No faster than falling from the top of the pile that this makes.
        assert!(lab.top_speed() < (2.0 * G * 10.0).sqrt(), "{}", lab.top_speed());
    }
    assert_near(lab.overlap(), 0.0, 0.05);
}
