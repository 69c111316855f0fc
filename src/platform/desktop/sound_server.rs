//! Plays sound through PulseAudio or PipeWire.

use super::speaker::Feed;
use crate::platform::SAMPLE_RATE;
use pulseaudio::protocol::{self, Command};
use std::error::Error;
use std::io::BufReader;
use std::os::unix::net::UnixStream;

/// The samples that the server keeps ahead of the loudspeaker: 30 ms.
const LATENCY: u32 = 3 * SAMPLE_RATE / 100;
const SAMPLE_BYTES: u32 = size_of::<f32>() as u32;

struct Server {
    socket: BufReader<UnixStream>,
    version: u16,
    commands_sent: u32,
}

/// Returns when the feed has ended.
pub fn play(feed: Feed) -> Result<(), Box<dyn Error>> {
    let mut server = Server::connect()?;
    let stream: protocol::CreatePlaybackStreamReply = server.ask(Command::CreatePlaybackStream(stream_format()))?;
    let mut wanted_bytes = stream.requested_bytes;
    while !feed.has_ended() {
        if wanted_bytes > 0 {
            let mut samples = vec![0.0; (wanted_bytes / SAMPLE_BYTES) as usize];
            feed.fill(&mut samples);
            let bytes: Vec<_> = samples.into_iter().flat_map(f32::to_le_bytes).collect();
            protocol::write_memblock(server.socket.get_mut(), stream.channel, &bytes, 0)?;
        }
        wanted_bytes = match protocol::read_command_message(&mut server.socket, server.version)?.1 {
            Command::Request(request) => request.length,
            Command::PlaybackStreamKilled(_) => return Err("the sound server has ended the stream".into()),
            _ => 0,
        };
    }
    Ok(())
}

fn stream_format() -> protocol::PlaybackStreamParams {
    let mut props = protocol::Props::new();
    props.set(protocol::Prop::MediaName, c"Impacts");
    protocol::PlaybackStreamParams {
        sample_spec: protocol::SampleSpec {
            format: protocol::SampleFormat::Float32Le,
            channels: 1,
            sample_rate: SAMPLE_RATE,
        },
        channel_map: protocol::ChannelMap::mono(),
        buffer_attr: protocol::stream::BufferAttr { target_length: LATENCY * SAMPLE_BYTES, ..Default::default() },
        flags: protocol::stream::StreamFlags { adjust_latency: true, ..Default::default() },
        props,
        ..Default::default()
    }
}

impl Server {
    fn connect() -> Result<Self, Box<dyn Error>> {
        let path = pulseaudio::socket_path_from_env().ok_or("there is no sound server")?;
        let socket = BufReader::new(UnixStream::connect(path)?);
        let mut server = Self { socket, version: protocol::MAX_VERSION, commands_sent: 0 };
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        let greeting = protocol::AuthParams {
            version: server.version,
            supports_shm: false,
            supports_memfd: false,
            // A server of the same user takes any cookie of the right length.
            cookie: cookie.unwrap_or_else(|| vec![0; 256]),
        };
        let reply: protocol::AuthReply = server.ask(Command::Auth(greeting))?;
        server.version = server.version.min(reply.version);
        let mut props = protocol::Props::new();
        props.set(protocol::Prop::ApplicationName, c"Carom");
        server.ask::<protocol::SetClientNameReply>(Command::SetClientName(props))?;
        Ok(server)
    }

    fn ask<Reply: protocol::CommandReply>(&mut self, command: Command) -> Result<Reply, protocol::ProtocolError> {
        protocol::write_command_message(self.socket.get_mut(), self.commands_sent, &command, self.version)?;
        self.commands_sent += 1;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }
}
