//! Mixes sounds for the sound device, which is open only while there are any.

use super::sound_device;
use crate::platform::SAMPLE_RATE;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The silence after which the device is closed, in samples, so that a paused window rests.
const LONGEST_SILENCE: u64 = 5 * SAMPLE_RATE as u64;
/// The wait before another look for a device.
const RETRY: Duration = Duration::from_secs(5);

/// Dropping it stops the sound.
#[derive(Default)]
pub struct Speaker {
    feed: Feed,
    thread: Option<JoinHandle<()>>,
}

/// What the device takes its samples from.
#[derive(Clone, Default)]
pub struct Feed(Arc<Mutex<Mix>>);

#[derive(Default)]
struct Mix {
    /// The samples that the device has taken, and those that come next.
    taken: u64,
    coming: VecDeque<f32>,
    /// Where the latest sound ends, in samples.
    end: u64,
    is_stopped: bool,
}

impl Speaker {
    /// The time on its clock, s.
    pub fn now(&self) -> f64 {
        self.feed.mix().taken as f64 / f64::from(SAMPLE_RATE)
    }

    /// Adds samples to what it plays from the time `start`, s. Without a device, they are never heard.
    pub fn play(&mut self, start: f64, samples: &[f32]) {
        if self.thread.as_ref().is_none_or(JoinHandle::is_finished) {
            self.feed.mix().coming.clear();
            let feed = self.feed.clone();
            let play = move || sound_device::play(feed).unwrap_or_else(|_| thread::sleep(RETRY));
            self.thread = Some(thread::spawn(play));
        }
        let mix = &mut *self.feed.mix();
        let wait = ((start * f64::from(SAMPLE_RATE)).round() as u64).saturating_sub(mix.taken) as usize;
        mix.coming.resize(mix.coming.len().max(wait + samples.len()), 0.0);
        mix.coming.range_mut(wait..).zip(samples).for_each(|(sum, sample)| *sum += sample);
        mix.end = mix.taken + mix.coming.len() as u64;
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        let mix = &mut *self.feed.mix();
        mix.coming.clear();
        mix.is_stopped = true;
    }
}

impl Feed {
    fn mix(&self) -> MutexGuard<'_, Mix> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn fill(&self, samples: &mut [f32]) {
        let mix = &mut *self.mix();
        samples.fill_with(|| mix.coming.pop_front().unwrap_or_default().clamp(-1.0, 1.0));
        mix.taken += samples.len() as u64;
    }

    /// Whether the device may be closed.
    pub fn has_ended(&self) -> bool {
        let mix = self.mix();
        mix.is_stopped || mix.taken > mix.end + LONGEST_SILENCE
    }
}
