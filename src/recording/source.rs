//! The input of a command: a scene or a replay.

use std::path::Path;

use bevy::{
    prelude::*,
    tasks::{block_on, futures_lite::future::yield_now},
};

use super::replay::{self, Playback, Replay, is_replay};
use crate::{
    physics::ticks_in,
    scene::{Diagnostic, Scene, SceneSource, Standalone},
    simulation::Simulation,
};

#[derive(Clone)]
pub(crate) enum RunSource {
    Scene(Scene),
    Replay(Replay),
}

impl RunSource {
    /// Reads a scene file, a replay file, or the built-in scene of that name.
    pub fn open(name: &Path) -> Result<Self, Diagnostic> {
        match SceneSource::named(name) {
            SceneSource::File(path) if is_replay(&path) => Replay::load(&path).map(Self::Replay),
            source => {
                Scene::load(&source).and_then(|scene| scene.drills().map(|_| Self::Scene(scene)))
            }
        }
    }

    /// [`Self::open`] for the `sidespin` program, which refuses a scene that needs a game's own
    /// named kinds or surfaces.
    pub fn open_standalone(name: &Path) -> Result<Self, Diagnostic> {
        let source = Self::open(name)?;
        source.scene().needs_a_game.clone().map_or(Ok(source), Err)
    }

    /// The scene, for its title, files and camera. A replay's scene lists no file but the replay
    /// itself.
    pub fn scene(&self) -> &Scene {
        match self {
            Self::Scene(scene) | Self::Replay(Replay { scene, .. }) => scene,
        }
    }

    /// The scene's warnings. A replay has none, since its scene can no longer be edited.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        match self {
            Self::Scene(scene) => scene.warnings(),
            Self::Replay(_) => Vec::new(),
        }
    }

    /// How many ticks to run for `seconds`. With none given, a scene runs for `default_seconds` and
    /// a replay to its end. No replay runs past its end.
    pub fn ticks(&self, seconds: Option<f64>, default_seconds: f64) -> u64 {
        match self {
            Self::Scene(_) => ticks_in(seconds.unwrap_or(default_seconds)),
            Self::Replay(replay) => seconds.map_or(u64::MAX, ticks_in).min(replay.ticks()),
        }
    }

    /// Readies an app that has [`SimulationPlugins`](crate::SimulationPlugins). Spawning
    /// [`RunSource::scene`] then starts the run, and each tick leaves its
    /// [`Events`](super::Events).
    pub fn prepare(&self, app: &mut App) {
        replay::plugin(app.insert_resource(Standalone));
        if let Self::Replay(replay) = self {
            app.insert_resource(Playback::new(replay.clone()));
        }
    }

    /// Runs with no window, and shows `visit` the world at the start and after each of `ticks`.
    pub fn run<E: From<Diagnostic>>(
        &self,
        ticks: u64,
        visit: impl FnMut(u64, &mut World) -> Result<(), E>,
    ) -> Result<Simulation, E> {
        block_on(self.run_async(ticks, visit))
    }

    /// [`Self::run`], yielding after each tick.
    pub async fn run_async<E: From<Diagnostic>>(
        &self,
        ticks: u64,
        mut visit: impl FnMut(u64, &mut World) -> Result<(), E>,
    ) -> Result<Simulation, E> {
        let mut simulation = Simulation::with(self.scene(), |app| self.prepare(app))?;
        visit(0, simulation.world_mut())?;
        for tick in 1..=ticks {
            simulation.tick();
            visit(tick, simulation.world_mut())?;
            yield_now().await;
        }
        Ok(simulation)
    }
}

/// Opens it in the window.
#[cfg(feature = "game")]
impl Command for RunSource {
    type Out = ();

    fn apply(self, world: &mut World) {
        match self {
            Self::Scene(scene) => {
                crate::scene::OpenScene::From(scene.source().clone()).apply(world)
            }
            Self::Replay(replay) => {
                world.insert_resource(Playback::new(replay.clone()));
                crate::scene::open_unwatched(world, replay.scene);
            }
        }
    }
}
