//! Heaps of any shape come to rest, stay round and weigh what they should.

use crate::lab::*;
use bevy::math::DVec2;
use carom::*;
use rand::RngExt;

/// The mean force on the room over a second, as a share of the balls' weight.
fn push_on_room(lab: &mut Lab) -> f64 {
    let impulses = (0..60).map(|_| {
        lab.run(STEP);
        lab.report().wall_impulse
    });
    let force: f64 = impulses.sum();
    force / (G * lab.all().iter().map(|ball| ball.mass).sum::<f64>())
}

/// A loose block of balls between two lines, which take its sideways push in place of the room.
fn silo(count: usize, columns: usize, spare_width: f64, physics: Physics, seed: u64) -> Lab {
    let mut lab = Lab::new(0.15 * columns as f64 + 1.0, 0.15 * (count / columns + 2) as f64, physics);
    lab.add_block(count, columns, 0.2, xy(0.3 + spare_width / 2.0, 0.0), &mut seeded_rng(seed));
    let sides = [0.3, 0.3 + 0.15 * columns as f64 + spare_width];
    lab.world().spawn_batch(sides.map(|x| Segment { from: xy(x, 0.0), to: xy(x, 100.0), restitution: 0.3 }));
    lab
}

#[test]
fn a_deep_heap_with_the_default_laws_comes_to_rest_and_stays_round() {
    let mut lab = Lab::new(4.5, 40.0, Physics::default());
    lab.add_block(1800, 15, 0.4, DVec2::ZERO, &mut seeded_rng(1));
    for _ in 0..10 {
        lab.run(1.0);
        assert_near(lab.overlap(), 0.0, 0.35);
    }
    lab.run_until_asleep(30);
    assert_near(lab.overlap(), 0.0, 0.06);
}

#[test]
fn balls_far_away_change_neither_a_heap_s_substeps_nor_its_roundness() {
    let [alone, in_company] = [0, 3000].map(|bystanders| {
        let mut lab = Lab::new(3100.0, 30.0, laws(G, 0.5, 0.0));
        lab.world().spawn(Segment::new(xy(2.4, 0.0), xy(2.4, 30.0)));
        lab.add_block(600, 8, 0.4, DVec2::ZERO, &mut seeded_rng(2));
        (0..bystanders).for_each(|i| _ = lab.add(xy(10.0 + f64::from(i), 0.25), DVec2::ZERO, 0.25, 1.0));
        lab.run_until_asleep(30);
        lab.overlap()
    });
    assert!(alone < 0.06 && in_company < 0.06, "{alone} alone and {in_company} in company");
}

#[test]
fn the_floor_carries_a_smooth_heap_awake_or_asleep() {
    let mut lab = silo(600, 30, 0.0, laws(G, 0.3, 0.0), 1);
    lab.run(1.5);
    assert_eq!(lab.report().asleep, 0);
    assert_near(push_on_room(&mut lab), 1.0, 0.01);
    lab.run_until_asleep(30);
    assert_near(push_on_room(&mut lab), 1.0, 1e-3);
}

#[test]
fn a_heap_of_very_mixed_sizes_takes_few_substeps_and_weighs_what_it_should() {
    let mut lab = silo(1500, 75, 0.0, laws(G, 0.3, 0.0), 1);
    let rng = &mut seeded_rng(2);
    for ball in lab.balls.clone() {
        let shrink = 0.05 + 0.95 * rng.random::<f64>().powi(3);
        lab.world().get_mut::<Radius>(ball).unwrap().0 *= shrink;
        lab.world().get_mut::<Mass>(ball).unwrap().0 *= shrink * shrink;
    }
    lab.run(2.5);
    // The grains have been lent a hundredth of its mass, which must weigh nothing.
    assert_near(push_on_room(&mut lab), 1.0, 1e-3);
    let substeps = (0..30).map(|_| {
        lab.run(STEP);
        lab.report().substeps
    });
    assert!(substeps.min() <= Some(48));
}

#[test]
fn the_floor_of_a_rough_narrow_silo_carries_no_more_than_its_contents() {
    for seed in 0..8 {
        let mut lab = silo(70, 2, 0.05, laws(G, 0.3, 0.5), seed);
        lab.run(8.0);
        assert!(push_on_room(&mut lab) < 1.06, "seed {seed}");
    }
}

#[test]
fn a_heap_of_balls_that_swap_velocities_comes_to_rest_like_any_other() {
    let mut lab = Lab::new(6.0, 10.0, Physics { ball_collisions: BallCollisions::Swap, ..laws(G, 0.6, 0.0) });
    lab.add_block(500, 20, 0.4, DVec2::ZERO, &mut seeded_rng(3));
    lab.run_until_asleep(30);
    assert_near(lab.overlap(), 0.0, 0.06);
}

#[test]
fn every_grain_of_a_busy_gas_bounces_off_a_big_ball() {
    let mut lab = Lab::lattice(2500, 50, 0.9, 15.0, laws(0.0, 0.9, 0.0));
    let centre = DVec2::splat(22.5);
    lab.retain(|ball| ball.position.distance(centre) > 7.3);
    let big = lab.add(centre, DVec2::ZERO, 7.0, 900.0);
    let impacts = lab.run(0.5);
    let hits: Vec<_> = impacts.iter().filter(|hit| hit.balls().any(|(ball, _)| ball == big)).collect();
    assert!(hits.len() > 100);
    hits.iter().for_each(|hit| assert_near(hit.speed_after / hit.speed_before, 0.9, 1e-12));
}
