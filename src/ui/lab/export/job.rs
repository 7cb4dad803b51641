//! Runs an export in the background. It overwrites no file.

use std::{
    error::Error,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use bevy::{log::LogPlugin, prelude::*, render::settings::RenderCreation};

use crate::{
    film::{FilmSettings, FilmWriter, Format, OffscreenRenderer, Pacing},
    output::fresh_path,
    physics::Clock,
    platform::{BackgroundTask, renderer, storage},
    recording::{Export, Extent, Replay, RunSource},
    scene::{Draft, EditTarget, FieldChange, RonNode},
    settings::Notices,
    ui::lab::files::stem,
};

const FPS: u32 = 50;

/// Simulated seconds for each second of a film around a contact, if it slows there.
const CONTACT_SPEED: f32 = 0.08;

/// Seconds between the rows of the tables.
const TABLE_INTERVAL: f64 = 0.0125;

#[derive(Resource)]
pub(in crate::ui::lab) struct ExportJob {
    /// Gives the files that it wrote, or an error message.
    task: BackgroundTask<Result<Vec<PathBuf>, String>>,
    /// How much of a film has been drawn.
    pub percent: Arc<AtomicU32>,
}

/// An export that is under way when the window closes is finished first.
impl Drop for ExportJob {
    fn drop(&mut self) {
        if !self.task.is_finished() {
            warn!("finishing an export before closing");
        }
        if let Some(Err(problem)) = self.task.join() {
            error!("nothing was exported: {problem}");
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum ExportKind {
    Film(Format),
    Plot,
    Tables,
}

/// The dialog's choices.
#[derive(Clone)]
pub(in crate::ui::lab) struct ExportOptions {
    /// Whether to export the last rally instead of the scene from its start.
    pub last_rally: bool,
    pub seconds: f32,
    pub film: FilmSettings,
    pub slows_at_contacts: bool,
    /// The present view, unless that is the scene's own.
    pub camera: Option<RonNode>,
}

pub(super) fn start(world: &mut World, kind: ExportKind, options: &ExportOptions) {
    let (source, seconds) = match input(world, options) {
        Ok(input) => input,
        Err(problem) => return report(world, Err(problem.to_string())),
    };
    let (stem, percent) = (stem(world.resource()), Arc::<AtomicU32>::default());
    let table = |kind: &str| Some(fresh_path(&format!("{stem}-{kind}"), "csv"));
    let export = Export { seconds: Some(seconds), every: TABLE_INTERVAL, ..default() };
    let task = match kind {
        ExportKind::Film(format) => {
            let path = fresh_path(&stem, if format == Format::Mp4 { "mp4" } else { "gif" });
            let (settings, speed) = (options.film.clone(), options.film.speed);
            let contact_speed = options.slows_at_contacts.then_some(CONTACT_SPEED);
            let pacing = Pacing { fps: FPS, speed, contact_speed };
            let job = FilmJob {
                source,
                seconds,
                settings,
                pacing,
                format,
                path,
                percent: percent.clone(),
            };
            let device = renderer::for_second_app(world);
            BackgroundTask::spawn(async move || {
                job.run(device).await.map_err(|error| error.to_string())
            })
        }
        ExportKind::Plot => {
            spawn_export(source, Export { plot: Some(fresh_path(&stem, "svg")), ..export })
        }
        ExportKind::Tables => {
            let [states, events, forces] = ["states", "events", "forces"].map(table);
            spawn_export(source, Export { states, events, forces, ..export })
        }
    };
    world.insert_resource(ExportJob { task, percent });
}

/// The scene or rally to export, and its length in seconds.
fn input(world: &World, options: &ExportOptions) -> Result<(RunSource, f64), Box<dyn Error>> {
    let Some(mut draft) = world.get_resource::<Draft>().filter(|_| !options.last_rally).cloned()
    else {
        let replay = Replay::of_history(world, Extent::LastRally)?;
        let seconds = Clock::at(replay.ticks()).seconds();
        return Ok((RunSource::Replay(replay), seconds));
    };
    let camera = options.camera.clone().map(|camera| FieldChange::set(&["camera"], camera));
    draft.change(&EditTarget::Scene, camera.as_slice()).map_err(|error| error.one_line())?;
    Ok((RunSource::Scene(draft.scene().clone()), options.seconds.into()))
}

fn spawn_export(source: RunSource, export: Export) -> BackgroundTask<Result<Vec<PathBuf>, String>> {
    BackgroundTask::spawn(async move || {
        export.run_async(&source, |_| {}).await.map_err(|error| error.to_string())?;
        Ok(export.paths().into_iter().filter_map(|(_, path)| path.map(Path::to_owned)).collect())
    })
}

struct FilmJob {
    source: RunSource,
    /// Simulated seconds.
    seconds: f64,
    settings: FilmSettings,
    pacing: Pacing,
    format: Format,
    path: PathBuf,
    percent: Arc<AtomicU32>,
}

impl FilmJob {
    async fn run(self, device: RenderCreation) -> Result<Vec<PathBuf>, Box<dyn Error>> {
        let Self { source, seconds, settings, pacing, format, path, percent } = self;
        let frames = pacing.frames(0.0..seconds, &pacing.contacts(&source, seconds).await?)?;
        let count = frames.len() as u32;
        let mut writer = FilmWriter::create(&path, format, settings.size, pacing.fps, count)?;
        // The window's app has already set up the process's one log.
        let plugins = DefaultPlugins.build().disable::<LogPlugin>();
        let mut renderer = OffscreenRenderer::new(plugins, device, &source, &settings)?;
        for (frame, drawn) in frames.into_iter().zip(1..) {
            writer.add(&renderer.picture(frame).await?)?;
            percent.store(100 * drawn / count, Ordering::Relaxed);
        }
        writer.commit()?;
        Ok(vec![path])
    }
}

pub(super) fn finish(world: &mut World) {
    if world.resource::<ExportJob>().task.is_finished()
        && let Some(mut job) = world.remove_resource::<ExportJob>()
    {
        report(world, job.task.join().unwrap_or_else(|| Err("it stopped early".into())));
    }
}

fn report(world: &mut World, outcome: Result<Vec<PathBuf>, String>) {
    let notice = match outcome {
        Ok(files) => {
            let places: Vec<_> = files.iter().map(|file| storage::location(file)).collect();
            format!("Wrote {}", places.join(", "))
        }
        Err(problem) => format!("Nothing was exported: {problem}"),
    };
    world.resource_mut::<Notices>().post(notice);
}
