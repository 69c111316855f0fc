//! A browser: one thread, and the functions of `web/host.js` and `web/speaker.js` in place of files and devices.

use super::{Capacity, Folders, News, Page, SAMPLE_RATE, Wanted};
use bevy_egui::egui;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::task::Poll;
use std::time::Duration;
use wasm_bindgen::prelude::*;

/// It suits a Chromebook with 4 GB.
pub const CAPACITY: Capacity = Capacity { balls: 250_000.0, history: 64 << 20, file: 64 << 20 };

pub const HAS_COMMAND_LINE: bool = false;

mod script {
    use super::*;

    #[wasm_bindgen(js_namespace = host)]
    extern "C" {
        pub fn read(path: &str, most: f64) -> Option<Vec<u8>>;
        pub fn write(path: &str, bytes: &[u8]);
        pub fn remove(path: &str);
        pub fn stored() -> Vec<String>;
        #[wasm_bindgen(js_name = writtenAt)]
        pub fn written_at(path: &str) -> f64;
        pub fn pick(extension: &str);
        pub fn now() -> f64;
        pub fn copy(text: &str);
        pub fn site() -> String;
        pub fn remember(fragment: &str, copy: Option<&str>);
        #[wasm_bindgen(js_name = takeNews)]
        pub fn take_news() -> Vec<String>;
        #[wasm_bindgen(js_name = onNews)]
        pub fn on_news(wake: JsValue);
        #[wasm_bindgen(js_name = isHidden)]
        pub fn is_hidden() -> bool;
        #[wasm_bindgen(js_name = askForText)]
        pub fn ask_for_text(text: &str);
        #[wasm_bindgen(js_name = downloadPage)]
        pub fn download_page(name: &str, scene: &str, is_embedded: bool);
        #[wasm_bindgen(js_name = userAgent)]
        pub fn user_agent() -> String;
        pub fn fail(cause: &str);
    }

    #[wasm_bindgen(js_namespace = speaker)]
    extern "C" {
        #[wasm_bindgen(js_name = now)]
        pub fn sound_time() -> f64;
        pub fn play(start: f64, samples: &[f32], rate: u32);
        pub fn hush();
    }
}

pub use script::fail;

struct Tab;

impl Page for Tab {
    fn site(&self) -> String {
        script::site()
    }

    fn remember(&self, fragment: &str, copy: Option<&Path>) {
        script::remember(fragment, copy.and_then(Path::to_str));
    }

    fn take_news(&self) -> Option<News> {
        let mut words = script::take_news().into_iter();
        let (kind, text) = (words.next()?, words.next()?);
        Some(match &*kind {
            "address" => News::Address { fragment: text, copy: words.next().map(Into::into) },
            "file" => News::File(text.into()),
            "typed" => News::Typed(text),
            _ => News::Problem(text),
        })
    }

    fn is_hidden(&self) -> bool {
        script::is_hidden()
    }

    fn user_agent(&self) -> String {
        script::user_agent()
    }

    fn ask_for_text(&self, text: &str) {
        script::ask_for_text(text);
    }

    fn download_page(&self, name: &str, scene: &str, is_embedded: bool) {
        script::download_page(name, scene, is_embedded);
    }
}

pub fn page() -> Option<&'static dyn Page> {
    Some(&Tab)
}

/// The font for text alone. egui's other three would add half a megabyte to the download.
pub fn fonts() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::empty();
    fonts.font_data.insert("text".into(), egui::FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT).into());
    fonts.families.values_mut().for_each(|family| family.push("text".into()));
    fonts
}

pub fn copy_text(_: &egui::Context, text: &str) {
    script::copy(text);
}

pub fn own_folders() -> Option<Folders> {
    Some(Folders { settings: "storage/".into(), recovery: "storage/recovery".into() })
}

pub fn open(path: &Path) -> io::Result<(impl io::Read + use<>, u64)> {
    let bytes = script::read(&path.to_string_lossy(), CAPACITY.file as f64 + 1.0).ok_or(io::ErrorKind::NotFound)?;
    let length = bytes.len() as u64;
    Ok((io::Cursor::new(bytes), length))
}

pub fn files_in(folder: &Path) -> Vec<(PathBuf, Duration)> {
    let paths = script::stored().into_iter().filter(|path| Path::new(path).starts_with(folder));
    paths.map(|path| (PathBuf::from(&path), Duration::from_millis(script::written_at(&path) as u64))).collect()
}

pub fn make_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn remove_file(path: &Path) -> io::Result<()> {
    script::remove(&path.to_string_lossy());
    Ok(())
}

/// The browser numbers downloads of one name itself.
pub fn fresh_path(extension: &str) -> io::Result<PathBuf> {
    Ok(format!("carom.{extension}").into())
}

pub fn now() -> Duration {
    Duration::from_millis(script::now() as u64)
}

/// The page knows when it has news, and no file changes under it.
pub fn wake_on_news(_: impl Fn() -> bool, wake: impl Fn() -> bool + 'static) {
    script::on_news(Closure::<dyn Fn() -> bool>::new(wake).into_js_value());
}

/// A file that is gathered in memory, and handed over when it is complete.
pub struct Output(PathBuf, Vec<u8>);

impl Output {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self(path.into(), Vec::new()))
    }

    pub fn finish(self) -> io::Result<()> {
        script::write(&self.0.to_string_lossy(), &self.1);
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.try_reserve(bytes.len())?;
        self.1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A file to write goes to the downloads. One to read comes later, as [`News::File`].
pub struct FileChooser(Option<String>);

impl FileChooser {
    pub fn new(wanted: Wanted) -> Self {
        if wanted.name.is_none() {
            script::pick(wanted.kind.1);
        }
        Self(wanted.name)
    }

    pub fn show(&mut self, _: &egui::Context) -> Poll<Option<PathBuf>> {
        Poll::Ready(self.0.take().map(Into::into))
    }
}

/// Dropping it stops the sound.
#[derive(Default)]
pub struct Speaker(());

impl Speaker {
    pub fn now(&self) -> f64 {
        script::sound_time()
    }

    pub fn play(&mut self, start: f64, samples: &[f32]) {
        script::play(start, samples, SAMPLE_RATE);
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        script::hush();
    }
}

type Work<Job> = Box<dyn FnMut(Vec<Job>) -> io::Result<()> + Send>;

/// With no other thread, each job is done at once.
pub struct Background<Job>(Mutex<io::Result<Work<Job>>>);

impl<Job> Background<Job> {
    pub fn start(_: usize, work: impl FnMut(Vec<Job>) -> io::Result<()> + Send + 'static) -> Self {
        Self(Mutex::new(Ok(Box::new(work))))
    }

    pub fn send(&self, job: Job) {
        if let Ok(mut state) = self.0.lock()
            && let Ok(work) = &mut *state
            && let Err(failure) = work(vec![job])
        {
            *state = Err(failure);
        }
    }

    pub fn has_failed(&self) -> bool {
        !self.0.lock().is_ok_and(|state| state.is_ok())
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.into_inner().map_or(Ok(()), |state| state.map(drop))
    }
}
