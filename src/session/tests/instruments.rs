//! What the instruments read, against the textbook.

use super::*;
use crate::measure::traces::Traces;

fn latest(world: &World) -> measure::Sample {
    *world.resource::<History>().samples.back().unwrap()
}

#[test]
fn a_piston_heats_a_gas_along_its_adiabat_and_the_books_balance() {
    let world = &mut world_with("piston", &[]);
    play(world, 1);
    let start = latest(world);
    play(world, 900);
    let end = latest(world);
    let [before, after] = [start, end].map(|sample| sample.totals.temperature() / sample.cylinder.unwrap().adiabat());
    assert!(end.totals.temperature() > 2.0 * start.totals.temperature() && (after / before - 1.0).abs() < 0.04);
    assert!(((end.totals.energy() - end.work) / (start.totals.energy() - start.work) - 1.0).abs() < 1e-12);
    let filled = 600.0 * PI * 0.0036 / 42.0;
    let henderson = end.totals.translational / 42.0 * (1.0 + filled * filled / 8.0) / (1.0 - filled).powi(2);
    assert!((end.pressure.unwrap() / henderson - 1.0).abs() < 0.06, "{:?} against {henderson}", end.pressure);
}

#[test]
fn traces_have_the_textbook_apex_and_range_and_outlast_a_restart() {
    let world = &mut world_with("projectiles", &[]);
    play(world, 120);
    restart(world);
    let seen: Vec<_> = world.resource::<Traces>().seen(0.0).collect();
    assert!(seen.len() == 6 && seen.iter().all(|seen| seen.is_earlier));
    for degrees in [30.0_f64, 45.0, 60.0] {
        let (range, apex) =
            (100.0 * (2.0 * degrees).to_radians().sin() / 9.81, 50.0 * degrees.to_radians().sin().powi(2) / 9.81);
        let is_it = |seen: &measure::traces::Seen| {
            let [top, end] = [seen.apex, seen.landing].map(|point| point.unwrap() - seen.trace.start);
            (top.y - apex).abs() < 1e-4 && (end.x - range).abs() < 1e-4
        };
        assert_eq!(seen.iter().filter(|seen| is_it(seen)).count(), 1, "{degrees}°");
    }
}

#[test]
fn a_ball_in_flight_shows_g_as_its_acceleration_and_no_spike_at_a_bounce() {
    let world = &mut world_with("drop", &[]);
    play(world, 150);
    let history = world.resource::<History>();
    let known: Vec<_> =
        history.motions.of(BallId(0)).map(|sample| sample.acceleration.y).filter(|ay| !ay.is_nan()).collect();
    assert!(history.tally.impacts > 0 && known.len() > 140 && known.iter().all(|ay| (ay + 9.81).abs() < 1e-9));
}

#[test]
fn pressure_follows_the_hard_disc_equation_of_state() {
    for fill in ["scatter.max_fill=0.1", "scatter.max_fill=0.3"] {
        let world = &mut world_with("gas", &["scatter.count=3000", fill, "scatter.speed=20"]);
        play(world, 120);
        let readings = (0..6).map(|_| (play(world, 300), latest(world).pressure.unwrap()).1);
        let (measured, room) = (readings.sum::<f64>() / 6.0, world.resource::<Room>());
        // Henderson's equation, for the area and the length of wall that the centres can reach.
        let (side, covered) = (room.width - 2.0, 3000.0 * PI / (room.width * room.width));
        let theory = latest(world).totals.translational / (side * room.width) * (1.0 + covered * covered / 8.0)
            / (1.0 - covered).powi(2);
        assert!((measured / theory - 1.0).abs() < 0.03, "{fill}: {measured} against {theory}");
    }
}

#[test]
fn halving_a_gas_keeps_its_temperature_and_about_doubles_its_pressure() {
    let world = &mut world_with("diffusion", &[]);
    play(world, 1800);
    let before = latest(world);
    edit(world, |scene| scene.room.width /= 2.0);
    play(world, 300);
    assert!((latest(world).totals.temperature() / before.totals.temperature() - 1.0).abs() < 1e-6);
    assert!((1.9..2.4).contains(&(latest(world).pressure.unwrap() / before.pressure.unwrap())));
}

#[test]
fn the_pressure_of_a_ball_at_rest_is_its_weight() {
    let world = &mut world_with("throw", &["balls.position=[1, 0.24]", "balls.velocity=[0, 0]"]);
    play(world, 120);
    assert!((latest(world).pressure.unwrap() * 40.0 / 9.81 - 1.0).abs() < 1e-3);
}

#[test]
fn two_gases_reach_one_temperature_and_maxwells_speeds() {
    let world = &mut world_with("diffusion", &[]);
    let ratio = |world: &World| {
        latest(world).totals.temperature_of(0).unwrap() / latest(world).totals.temperature_of(1).unwrap()
    };
    assert!(ratio(world) > 10.0);
    play(world, 1800);
    let (mut histogram, mut ratios) = (measure::Histogram::new(8, 24.0), 0.0);
    for _ in 0..30 {
        play(world, 60);
        ratios += ratio(world) / 30.0;
        balls(world).iter().filter(|ball| ball.species == 0).for_each(|ball| histogram.add(ball.velocity.length()));
    }
    assert!((ratios - 1.0).abs() < 0.06, "{ratios}");
    for [speed, count] in histogram.bins() {
        let expected =
            30.0 * 400.0 * histogram.width * measure::rayleigh(speed, 2.0 * latest(world).totals.temperature());
        assert!((count - expected).abs() < 0.1 * expected + 50.0, "{speed} m/s: {count} against {expected}");
    }
}

#[test]
fn the_pi_scene_counts_314_impacts() {
    let world = &mut world_with("pi", &[]);
    for seconds in [7, 23] {
        play(world, seconds * 60);
        assert_eq!(world.resource::<History>().tally.impacts, 314);
    }
}

#[test]
fn the_galton_board_pours_to_its_limit_and_builds_a_bell() {
    let world = &mut world_with("galton", &[]);
    let emitter = world.resource::<Scene>().emitters[0];
    play(world, 600);
    assert!((balls(world).len() as f64 / (10.0 * emitter.rate) - 1.0).abs() < 0.05);
    let in_bins = balls(world).iter().filter(|ball| ball.position.y < 1.0).count();
    let landed = measure::landed_positions(world).len();
    assert!(landed <= in_bins && 2 * landed > in_bins, "{landed} of {in_bins}");
    play(world, (60.0 * f64::from(emitter.limit) / emitter.rate) as u64);
    let offsets: Vec<_> = balls(world).iter().map(|ball| ball.position.x - emitter.position.x).collect();
    assert_eq!(offsets.len(), emitter.limit as usize);
    let moment = |power| offsets.iter().map(|offset| offset.powi(power)).sum::<f64>() / offsets.len() as f64;
    let kurtosis = moment(4) / moment(2).powi(2);
    assert!(moment(1).abs() < 0.15 && (kurtosis - 3.0).abs() < 0.6, "mean {}, kurtosis {kurtosis}", moment(1));
}
