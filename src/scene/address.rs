//! A scene in the fragment of a web address: `#stairs`, or `#scene=` and a whole scene file. That is UTF-8,
//! compressed with zlib and written in base64 for addresses. Options follow, each after an `&`.
//!
//! Links are stored data, so this never changes its meaning. The file inside has its own format number.

use super::{Scene, Source, find_built_in, write_toml};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

const PREFIX: &str = "scene=";
/// Characters of a packed scene. Mail and chat programs cut off much shorter ones than browsers do.
const LONGEST: usize = 16_000;
/// The bytes that a link may unpack to.
const LARGEST_TEXT: usize = 1 << 20;

/// What a fragment asks for.
#[derive(Debug, PartialEq)]
pub struct Address {
    /// Nothing if it names no scene.
    pub source: Result<Option<Source>, String>,
    /// The editor is hidden.
    pub is_embedded: bool,
}

impl Address {
    /// Reads a whole link, or its fragment alone. It ignores options that it does not know, which may be those
    /// of a later Carom.
    pub fn read(link: &str) -> Self {
        let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment).trim();
        let mut parts = fragment.split('&');
        let source = match parts.next().unwrap_or_default() {
            "" => Ok(None),
            first if first.starts_with(PREFIX) => Ok(Some(Source::Link(first[PREFIX.len()..].into()))),
            name if name.len() > 100 => Err("this link names no scene, and does not hold one".into()),
            name => find_built_in(&name.replace("%20", " ")).map(|(name, _)| Some(Source::BuiltIn(name))),
        };
        Self { source, is_embedded: parts.any(|option| option == "embed") }
    }

    /// Whether some text is meant as a link, and not as a name or a path.
    pub fn is_link(text: &str) -> bool {
        let is_address =
            ["http://", "https://", "file://", "#"].iter().any(|start| text.trim_start().starts_with(start));
        is_address && text.contains('#') || text.contains("#scene=")
    }
}

impl Source {
    /// The fragment that opens it, unless it is a file.
    pub fn fragment(&self) -> Option<String> {
        match self {
            Self::BuiltIn(name) => find_built_in(name).is_ok().then(|| format!("#{name}")),
            Self::Link(packed) => Some(format!("#{PREFIX}{packed}")),
            Self::File(_) => None,
        }
    }
}

/// The fragment that holds a scene, unless that is too large for one.
pub fn fragment_of(scene: &Scene) -> Option<String> {
    let mut text = std::io::Cursor::new(vec![0; LARGEST_TEXT].into_boxed_slice());
    write_toml(scene, &mut text).ok()?;
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(&text.get_ref()[..text.position() as usize], 9);
    let packed = URL_SAFE_NO_PAD.encode(compressed);
    (packed.len() <= LONGEST).then(|| format!("#{PREFIX}{packed}"))
}

/// The text of the scene file in a link.
pub(super) fn unpack(packed: &str) -> Result<String, String> {
    let damaged = || "this link is cut off or damaged; copy the whole of it again".to_string();
    if packed.len() > LONGEST {
        return Err(format!("this link is too long: a scene in one may take {LONGEST} characters"));
    }
    let compressed = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    let bytes = decompress_to_vec_zlib_with_limit(&compressed, LARGEST_TEXT).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => format!("this link unpacks to more than the {} MiB allowed", LARGEST_TEXT >> 20),
        _ => damaged(),
    })?;
    String::from_utf8(bytes).map_err(|_| damaged())
}
