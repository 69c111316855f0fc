//! Heaps of any count, depth, size, mass, restitution and friction.

use super::*;

#[test]
fn any_heap_comes_to_rest_with_under_a_tenth_of_overlap() {
    for_each_seed(5, &[160, 420, 535, 695, 770, 1465], |seed| {
        let rng = &mut seeded_rng(seed + (4 << 32));
        let count = 10_f64.powf(rng.random_range(1.3..2.9)) as usize;
        let columns = (count as f64 / 10_f64.powf(rng.random_range(0.5..2.2))).max(2.0) as usize;
        let scale = 10_f64.powf(rng.random_range(-1.3..0.5));
        let physics = laws(G, one_of(rng, &[0.0, 0.3, 0.6, 0.8, 0.9, 0.95]), one_of(rng, &[0.0, 0.0, 0.05, 0.3, 1.0]));
        let pitch = 0.75 * scale;
        let mut lab = Lab::new(columns as f64 * pitch, (count / columns + 4) as f64 * pitch, physics);
        lab.add_block(count, columns, scale, DVec2::ZERO, rng);

        let (smallest, most_decades) = (one_of(rng, &[1.0, 1.0, 0.5, 0.2]), one_of(rng, &[0.0, 0.0, 1.0, 2.0]));
        for ball in lab.balls.clone() {
            let shrink: f64 = rng.random_range(smallest..=1.0);
            lab.world().get_mut::<Radius>(ball).unwrap().0 *= shrink;
            lab.world().get_mut::<Mass>(ball).unwrap().0 *=
                shrink * shrink * 10_f64.powf(rng.random_range(0.0..=most_decades));
        }

        // Under a thousandth of the speed of a fall by one radius, three seconds in a row.
        let still = 1e-3 * (2.0 * G * 0.25 * scale).sqrt();
        let mut calm_seconds = 0;
        let rests = (0..300).any(|_| {
            lab.run(1.0);
            let mean_square = lab.all().iter().map(|ball| ball.velocity.length_squared()).sum::<f64>() / count as f64;
            calm_seconds = if mean_square < still * still { calm_seconds + 1 } else { 0 };
            calm_seconds > 2
        });
        assert!(rests, "seed {seed} still moves");
        assert!(lab.overlap() < 0.1, "seed {seed}: overlap {}", lab.overlap());
    });
}
