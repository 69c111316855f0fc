use super::*;
use crate::physics::PhysicsPlugin;
use crate::platform::SAMPLE_RATE;
use crate::scene;

fn strikes_of(text: &str, steps: u32) -> Vec<Strike> {
    let mut app = App::new();
    app.insert_resource(scene::parse(text, "test", &[]).unwrap()).add_plugins((PhysicsPlugin, scene::plugin, plugin));
    let world = app.world_mut();
    scene::start(world);
    (0..steps).for_each(|_| world.run_schedule(PhysicsStep));
    world.remove_resource::<Strikes>().unwrap().0
}

fn samples_of(strikes: &[Strike]) -> Vec<f32> {
    let mut synthesiser = Synthesiser::default();
    let mut tape = Vec::new();
    strikes.iter().for_each(|strike| synthesiser.add(*strike, 1.0, 0.0, &mut tape));
    tape
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn drop_from(height: f64, radius: f64) -> Vec<f32> {
    let scene = format!("balls = [{{ position = [6, {}], radius = {radius} }}]", height + radius);
    samples_of(&strikes_of(&scene, 70)[..1])
}

fn upward_crossings(samples: &[f32]) -> usize {
    samples.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count()
}

#[test]
fn a_knock_comes_at_its_time_louder_when_harder_and_lower_when_larger() {
    let onset = drop_from(2.0, 0.25).iter().position(|sample| *sample != 0.0).unwrap();
    assert!((onset as f64 - (4.0_f64 / 9.81).sqrt() * f64::from(SAMPLE_RATE)).abs() < 2.0);
    assert!(peak(&drop_from(4.0, 0.25)) > 1.5 * peak(&drop_from(0.5, 0.25)));
    assert!(upward_crossings(&drop_from(2.0, 0.1)) > 2 * upward_crossings(&drop_from(2.0, 0.8)));
}

#[test]
fn impacts_play_the_notes_in_turn_and_in_tune() {
    let scene = "sound.notes = [\"A4\", \"a5\", \"Bb3\"]\nballs = [{ position = [6, 0.5] }]";
    let notes: Vec<_> = strikes_of(scene, 100).into_iter().filter(|strike| strike.is_note).collect();
    for (note, hertz) in notes[..4].iter().zip([440, 880, 233, 440]) {
        let samples = samples_of(&[Strike { time: 0.0, ..*note }]);
        assert!(upward_crossings(&samples[..SAMPLE_RATE as usize]).abs_diff(hertz) <= 1, "{note:?}");
    }
}

#[test]
fn neither_a_crowd_nor_a_volley_clips() {
    for notes in ["knock", "pentatonic"] {
        let crowd = "physics.gravity = [0, 0]\nscatter = [{ count = 3000, radius = 0.05, speed = 9 }]";
        let strikes = strikes_of(&format!("sound.notes = \"{notes}\"\n{crowd}"), 30);
        assert!((0.05..0.9).contains(&peak(&samples_of(&strikes))) && strikes.len() < 600);
    }
    let strike = |number: u32| Strike { time: 0.0, loudness: 0.99, pitch: 440.0, is_note: number.is_multiple_of(2) };
    assert!(peak(&samples_of(&(0..100).map(strike).collect::<Vec<_>>())) <= 0.9);
}
