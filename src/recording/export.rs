//! Running a scene or a replay into files: tables, a plot and a replay.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use bevy::{prelude::*, tasks::block_on};
use thiserror::Error;

use super::{
    csv_tables::CsvTable,
    events::{Event, EventKind, Events},
    plot::Plot,
    replay::Replay,
    sampling::{BodyKind, ball_readings, body_states},
    source::RunSource,
    track::Track,
};
use crate::{
    output::clash,
    physics::{Clock, ticks_in},
    platform::OutputFile,
    scene::Diagnostic,
    simulation::Simulation,
};

/// How long a scene runs if no duration is given.
const DEFAULT_SECONDS: f64 = 10.0;

/// What to write, and where. A path of `-` is standard output.
#[derive(Debug, Clone)]
pub(crate) struct Export {
    /// With none, ten seconds of a scene or all of a replay.
    pub seconds: Option<f64>,
    /// Seconds between rows of states and forces.
    pub every: f64,
    pub states: Option<PathBuf>,
    pub events: Option<PathBuf>,
    pub forces: Option<PathBuf>,
    pub plot: Option<PathBuf>,
    pub replay: Option<PathBuf>,
}

impl Default for Export {
    fn default() -> Self {
        let (seconds, states, events, forces, plot, replay) = default();
        Self { seconds, every: 0.05, states, events, forces, plot, replay }
    }
}

#[derive(Error, Debug)]
pub(crate) enum ExportError {
    /// What was asked for cannot be done, and nothing has been tried.
    #[error("{0}")]
    Request(String),
    #[error("{0}")]
    Scene(#[from] Diagnostic),
    #[error("{0}")]
    Io(#[from] io::Error),
}

impl Export {
    /// Each output, under the name of its option.
    pub fn paths(&self) -> [(&'static str, Option<&Path>); 5] {
        [
            ("--states", self.states.as_deref()),
            ("--events", self.events.as_deref()),
            ("--forces", self.forces.as_deref()),
            ("--plot", self.plot.as_deref()),
            ("--replay", self.replay.as_deref()),
        ]
    }

    /// Runs `source` in an app of its own, on any thread, and calls `on_event` for each event. No
    /// file is replaced until the run has succeeded. Returns the simulation in its final state.
    pub fn run(
        &self,
        source: &RunSource,
        on_event: impl FnMut(&Event),
    ) -> Result<Simulation, ExportError> {
        block_on(self.run_async(source, on_event))
    }

    /// [`Self::run`], yielding after each tick.
    pub async fn run_async(
        &self,
        source: &RunSource,
        mut on_event: impl FnMut(&Event),
    ) -> Result<Simulation, ExportError> {
        let (last, every) =
            (source.ticks(self.seconds, DEFAULT_SECONDS), ticks_in(self.every).max(1));
        if let Some(clash) = clash(source.scene().files(), &self.paths()) {
            return Err(ExportError::Request(clash));
        } else if self.replay.is_some() && last > Replay::MAX_TICKS {
            return Err(ExportError::Request("a replay holds at most 600 seconds".into()));
        }
        // A pipe that closes ends the run, unless another output still needs it.
        let several = self.paths().iter().filter(|(_, path)| path.is_some()).count() > 1;
        let open = |path: &Option<PathBuf>| {
            let output = path.as_deref().map(OutputFile::create).transpose();
            output.map(|output| output.map(|output| output.ignoring_broken_pipe(several)))
        };
        let mut states = open(&self.states)?.map(CsvTable::new).transpose()?;
        let mut events = open(&self.events)?.map(CsvTable::new).transpose()?;
        let mut forces = open(&self.forces)?.map(CsvTable::new).transpose()?;
        let mut plot = open(&self.plot)?.map(|output| (output, Plot::default()));
        let mut replay = open(&self.replay)?.map(|output| (output, Track::default()));

        let record = |tick: u64, world: &mut World| -> Result<(), ExportError> {
            for event in &world.resource::<Events>().0 {
                events.as_mut().map(|events| events.write(event)).transpose()?;
                let is_on_path = event.kind != EventKind::Fracture;
                if let (Some((_, plot)), Some(id), true) = (&mut plot, event.ids[0], is_on_path) {
                    plot.add(id, &event.name, event.motion.position);
                }
                on_event(event);
            }
            let time = world.resource::<Clock>().seconds();
            let due = tick.is_multiple_of(every) || tick == last;
            if let Some(states) = states.as_mut().filter(|_| due) {
                body_states(world)
                    .into_iter()
                    .try_for_each(|state| states.write(&(time, state)))?;
            }
            if let Some(forces) = forces.as_mut().filter(|_| due) {
                ball_readings(world)
                    .into_iter()
                    .try_for_each(|(name, readings)| forces.write(&(time, name, readings)))?;
            }
            if let Some((_, plot)) = &mut plot {
                for state in body_states(world) {
                    match state.kind {
                        BodyKind::Ball => plot.add(state.id, &state.name, state.motion.position),
                        BodyKind::Solid => {
                            plot.add_solid(state.id, &state.name, state.motion.position)
                        }
                        BodyKind::Jelly { .. } => {}
                    }
                }
            }
            if let Some((_, track)) = &mut replay {
                track.record_bodies(world, if tick == last { 0 } else { last });
                track.record_events(world);
            }
            Ok(())
        };
        let mut simulation = source.run_async(last, record).await?;

        let world = simulation.world_mut();
        if let Some((output, plot)) = &mut plot {
            let svg = plot.svg(&source.scene().title(), world);
            let svg =
                svg.map_err(|error| io::Error::other(format!("cannot draw the plot: {error}")));
            output.write_all(svg?.as_bytes())?;
        }
        if let Some((output, track)) = &mut replay {
            let whole = track.clip(0..=last, world).filter(|clip| clip.last_tick() == last);
            let too_much = "the run has more events or bodies than a replay holds; make it shorter";
            Replay::new(world, Some(whole.ok_or(io::Error::other(too_much))?))?.write(output)?;
        }
        let tables = [
            states.map(CsvTable::finish).transpose()?,
            events.map(CsvTable::finish).transpose()?,
            forces.map(CsvTable::finish).transpose()?,
        ];
        let others = [plot.map(|(output, _)| output), replay.map(|(output, _)| output)];
        OutputFile::commit_all(tables.into_iter().chain(others).flatten().collect())?;
        Ok(simulation)
    }
}
