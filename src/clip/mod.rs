//! Pictures and clips, drawn off screen by the window's own renderer.

mod caption;
mod encoder;
mod gif;
mod readback;

pub use caption::Caption;
pub use encoder::{Encoder, Format, Sink};
pub use readback::plugin;

use crate::platform::Background;
use crate::view::RoomCamera;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use std::collections::BTreeMap;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};

/// Frames that may wait for the encoder. More would only let memory grow.
const QUEUE: usize = 3;

/// The pixels that the renderer has drawn, and the words to go over them.
type Frame = (Vec<u8>, Option<Caption>);
type Numbered = (u64, Frame);

/// An off-screen camera whose frames stream to an [`Encoder`] in the background.
pub struct Recorder {
    pub camera: Entity,
    /// Frames come back from the renderer some updates later, and not always in order.
    returns: (Sender<Numbered>, Receiver<Numbered>),
    early: BTreeMap<u64, Frame>,
    requested: u64,
    passed_on: u64,
    /// `None` tells the encoder that the clip is complete. Hanging up before that discards it.
    encoding: Background<Option<Frame>>,
}

impl Recorder {
    pub fn start(world: &mut World, encoder: Encoder, framing: RoomCamera) -> Self {
        let picture = Image::new_target_texture(encoder.size.x, encoder.size.y, TextureFormat::Rgba8UnormSrgb, None);
        let image = world.resource_mut::<Assets<Image>>().add(picture);
        let camera = world.spawn((framing, RenderTarget::from(image))).id();
        let mut sink = Some(encoder.sink);
        let mut stamp = caption::Stamp::default();
        let encoding = Background::start(QUEUE, move |frames: Vec<Option<Frame>>| {
            frames.into_iter().try_for_each(|frame| match frame {
                Some((mut pixels, caption)) => {
                    caption.into_iter().for_each(|caption| stamp.press(caption, encoder.size, &mut pixels));
                    sink.as_mut().map_or(Ok(()), |sink| sink.add(pixels))
                }
                None => sink.take().map_or(Ok(()), |sink| sink.finish()),
            })
        });
        Self { camera, returns: mpsc::channel(), early: default(), requested: 0, passed_on: 0, encoding }
    }

    /// Makes what the renderer draws next the next frame.
    pub fn capture(&mut self, world: &mut World) {
        let (index, returns) = (self.requested, self.returns.0.clone());
        self.requested += 1;
        let caption = Caption::of(world);
        readback::request(world, self.camera, move |pixels| _ = returns.send((index, (pixels, caption))));
    }

    /// Passes on the frames that have come back, and returns how many are still on their way.
    pub fn pump(&mut self) -> u64 {
        self.early.extend(self.returns.1.try_iter());
        while let Some(frame) = self.early.remove(&self.passed_on) {
            self.encoding.send(Some(frame));
            self.passed_on += 1;
        }
        self.requested - self.passed_on
    }

    pub fn has_failed(&self) -> bool {
        self.encoding.has_failed()
    }

    /// Ends the recording. Unless `keep`, the file is left as it was.
    pub fn finish(self, world: &mut World, keep: bool) -> io::Result<()> {
        world.despawn(self.camera);
        if keep {
            self.encoding.send(None);
        }
        self.encoding.finish()
    }
}
