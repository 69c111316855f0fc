//! What the web page calls, in place of the command line.

use crate::measure::{STATE_HEADER, write_states};
use crate::physics::{Impact, PhysicsPlugin, PhysicsStep, Playback};
use crate::{platform, scene, session, ui};
use bevy::prelude::*;
use wasm_bindgen::prelude::*;

/// Runs the window in the page's canvas. The page's address says which scene it opens.
#[wasm_bindgen]
pub fn play() {
    std::panic::set_hook(Box::new(|panic| platform::fail(&panic.to_string())));
    let window = Window {
        canvas: Some("#room".into()),
        fit_canvas_to_parent: true,
        // The page holds back the few keys that Carom needs, and the browser keeps all the others.
        prevent_default_event_handling: false,
        ..default()
    };
    // Only those of `DefaultPlugins` that are used, for the rest would have to be downloaded too.
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        bevy::diagnostic::FrameCountPlugin,
        bevy::time::TimePlugin,
        TransformPlugin,
        bevy::input::InputPlugin,
        WindowPlugin { primary_window: Some(window), ..default() },
        bevy::a11y::AccessibilityPlugin,
        AssetPlugin::default(),
        bevy::winit::WinitPlugin::default(),
        bevy::render::RenderPlugin::default(),
        ImagePlugin::default(),
        bevy::mesh::MeshPlugin,
        bevy::camera::CameraPlugin,
        bevy::core_pipeline::CorePipelinePlugin,
        bevy::sprite_render::Mesh2dRenderPlugin,
    ));
    app.add_plugins((PhysicsPlugin, scene::plugin, session::plugin, ui::plugin));
    app.world_mut().resource_mut::<Playback>().pause();
    app.run();
}

/// A scene with no window, as `carom run` has it.
#[wasm_bindgen]
pub struct Simulation(App);

#[wasm_bindgen]
impl Simulation {
    /// Starts the scene in the text of a scene file.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, String> {
        let mut scene = scene::parse(text, "the scene", &[])?;
        scene.check_playable().map_err(|refusal| refusal.to_string())?;
        scene.grow_room();
        let mut app = App::new();
        app.insert_resource(scene).add_plugins((PhysicsPlugin, scene::plugin));
        scene::start(app.world_mut());
        Ok(Self(app))
    }

    /// Goes on by 1/60 s.
    pub fn step(&mut self) {
        self.0.world_mut().run_schedule(PhysicsStep);
        self.0.world_mut().resource_mut::<Messages<Impact>>().update();
    }

    /// Every ball at present, as `carom run --csv` writes it.
    pub fn table(&mut self) -> Result<String, JsError> {
        let mut table = format!("{STATE_HEADER}\n").into_bytes();
        write_states(self.0.world_mut(), &mut table)?;
        Ok(String::from_utf8(table)?)
    }
}
