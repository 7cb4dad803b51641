//! An app that renders into a texture, with manually stepped time.

use std::{io, time::Duration};

use bevy::{
    app::PluginGroupBuilder,
    audio::AudioPlugin,
    camera::RenderTarget,
    gilrs::GilrsPlugin,
    platform::time::Instant,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        render_resource::{TextureFormat, TextureUsages},
        settings::RenderCreation,
    },
    tasks::futures_lite::future::yield_now,
    time::TimeUpdateStrategy,
    window::WindowResolution,
    winit::WinitPlugin,
};
use image::RgbImage;

use super::{frame_times::Frame, readback::read_back};
use crate::{
    physics::TICK_RATE,
    platform::renderer,
    recording::RunSource,
    rendering::{
        BallScale, CameraPlugin, ForcedQuality, PipelinesReady, RenderingPlugin, View, is_compiling,
    },
    scene::Diagnostic,
    settings::{Quality, Settings},
    simulation::SimulationPlugins,
    ui::{Captions, FilmSpeed},
};

/// The picture height, in pixels, at which captions have a UI scale of 1.
const CAPTION_REFERENCE_HEIGHT: f32 = 720.0;

/// The minimum UI scale, which keeps captions legible in a small picture.
const MIN_CAPTION_SCALE: f32 = 0.75;

/// Time advances by half of what remains, at most `MAX_STEP` seconds, until `LAST_STEP` remains. A
/// ball gets its trail only in the frame after it appears, so the final steps must be short.
const MAX_STEP: f64 = 2.0;
const LAST_STEP: f64 = 0.1;

/// How long to wait for pipelines to compile before giving up.
const SHADER_TIMEOUT: Duration = Duration::from_secs(300);

/// How a film looks.
#[derive(Clone)]
pub(crate) struct FilmSettings {
    /// Pixels.
    pub size: UVec2,
    /// With none, low on a software renderer and otherwise high.
    pub quality: Option<Quality>,
    pub view: View,
    /// Simulated seconds for each second of the film.
    pub speed: f32,
    /// The factor on the size at which balls are drawn.
    pub ball_scale: f32,
    pub captions: Captions,
}

pub(crate) struct OffscreenRenderer {
    app: App,
    target: Handle<Image>,
    speed: f64,
    /// Simulated seconds so far.
    elapsed: f64,
}

impl OffscreenRenderer {
    /// A renderer with `run_source` at its start. `bevy` is Bevy's default plugins, and needs a
    /// graphics adapter.
    pub fn new(
        bevy: PluginGroupBuilder,
        render_creation: RenderCreation,
        run_source: &RunSource,
        setup: &FilmSettings,
    ) -> Result<Self, Diagnostic> {
        let UVec2 { x: width, y: height } = setup.size;
        // Nothing opens this window. The cameras frame their view by its shape.
        let window = Window {
            resolution: WindowResolution::new(width, height),
            prevent_default_event_handling: false,
            ..default()
        };
        let bevy = renderer::without_render_thread(bevy)
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .set(RenderPlugin {
                render_creation,
                synchronous_pipeline_compilation: true,
                ..default()
            })
            .disable::<WinitPlugin>()
            .disable::<AudioPlugin>()
            .disable::<GilrsPlugin>();
        let ui_scale = (height as f32 / CAPTION_REFERENCE_HEIGHT).max(MIN_CAPTION_SCALE);
        let mut settings = Settings::default();
        (settings.speed, settings.ui_scale) = (setup.speed, ui_scale);

        let mut app = App::new();
        app.add_plugins(bevy)
            .insert_resource(ForcedQuality(setup.quality))
            .insert_resource(setup.view)
            .insert_resource(settings)
            .add_plugins((SimulationPlugins, CameraPlugin, RenderingPlugin))
            .add_systems(PostUpdate, force_msaa.before(TransformSystems::Propagate));
        run_source.prepare(&mut app);
        app.insert_resource(BallScale(setup.ball_scale)).add_plugins(setup.captions.clone());
        let mut image =
            Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        let render_target = RenderTarget::from(target.clone());
        app.add_observer(move |camera: On<Add, Camera3d>, mut commands: Commands| {
            commands.entity(camera.entity).insert(render_target.clone());
        });
        let mut time = app.world_mut().resource_mut::<Time<Virtual>>();
        time.set_max_delta(Duration::MAX);
        time.set_relative_speed(setup.speed);
        app.finish();
        app.cleanup();
        run_source.scene().spawn(app.world_mut())?;
        Ok(Self { app, target, speed: setup.speed.into(), elapsed: 0.0 })
    }

    /// The complete picture of a frame. Time must not go back from one to the next.
    pub async fn picture(&mut self, Frame { time: seconds, speed }: Frame) -> io::Result<RgbImage> {
        self.app.insert_resource(FilmSpeed(speed));
        self.wait_for_pipelines().await?;
        // Visuals are interpolated toward the latest tick, and so lag it by one tick.
        let wanted = if seconds > 0.0 { seconds + 1.0 / TICK_RATE } else { 0.0 };
        while self.elapsed < wanted {
            let left = wanted - self.elapsed;
            let until = match left > LAST_STEP {
                true => self.elapsed + (0.5 * left).min(MAX_STEP),
                false => wanted,
            };
            self.draw(until).await?;
        }
        self.wait_for_pipelines().await?;
        read_back(self.app.sub_app(RenderApp).world(), &self.target).await
    }

    /// Redraws the same moment until every pipeline has compiled.
    async fn wait_for_pipelines(&mut self) -> io::Result<()> {
        let start = Instant::now();
        while !self.is_complete() {
            if start.elapsed() > SHADER_TIMEOUT {
                return Err(io::Error::other("the graphics adapter did not get its shaders ready"));
            }
            self.draw(self.elapsed).await?;
        }
        Ok(())
    }

    fn is_complete(&self) -> bool {
        self.app.world().resource::<PipelinesReady>().get()
            && !is_compiling(self.app.sub_app(RenderApp).world())
    }

    /// Advances simulated time to `until` seconds, and renders one frame.
    async fn draw(&mut self, until: f64) -> io::Result<()> {
        yield_now().await;
        // Both ends are rounded, and not the step, so that rounding does not add up.
        let [from, to] = [self.elapsed, until].map(|at| Duration::from_secs_f64(at / self.speed));
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(to - from)).update();
        self.elapsed = until;
        match self.app.should_exit() {
            Some(_) => Err(io::Error::other("drawing was interrupted")),
            None => Ok(()),
        }
    }
}

impl Drop for OffscreenRenderer {
    fn drop(&mut self) {
        renderer::detach(&mut self.app);
    }
}

/// A film is not real-time, so it is anti-aliased at either quality.
fn force_msaa(mut cameras: Query<&mut Msaa, With<Camera3d>>) {
    for mut samples in &mut cameras {
        samples.set_if_neq(Msaa::Sample4);
    }
}
