//! Plays sound on Windows and macOS.

use super::speaker::Feed;
use crate::platform::SAMPLE_RATE;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use std::error::Error;
use std::sync::mpsc;
use std::time::Duration;

const POLL: Duration = Duration::from_millis(100);

/// Returns when the feed has ended.
pub fn play(feed: Feed) -> Result<(), Box<dyn Error>> {
    let device = cpal::default_host().default_output_device().ok_or("there is no sound device")?;
    let config: cpal::StreamConfig = device.default_output_config()?.into();
    // The device keeps its own rate, which other programs may depend on.
    let stride = f64::from(SAMPLE_RATE) / f64::from(config.sample_rate);
    let channels = usize::from(config.channels);
    let source = feed.clone();
    let mut neighbours = [0.0_f32; 2];
    let mut between = 0.0;
    let fill = move |output: &mut [f32], _: &cpal::OutputCallbackInfo| {
        for frame in output.chunks_mut(channels) {
            between += stride;
            while between >= 1.0 {
                between -= 1.0;
                neighbours[0] = neighbours[1];
                source.fill(&mut neighbours[1..]);
            }
            frame.fill(neighbours[0] + (neighbours[1] - neighbours[0]) * between as f32);
        }
    };
    let (failures, failed) = mpsc::channel();
    let stream = device.build_output_stream(config, fill, move |error| _ = failures.send(error), None)?;
    stream.play()?;
    while !feed.has_ended() {
        match failed.recv_timeout(POLL) {
            Ok(error) if error.kind() != cpal::ErrorKind::Xrun => return Err(error.into()),
            _ => {}
        }
    }
    Ok(())
}
