//! What has happened: the history that can be rewound, replays, tables and plots.
//! `docs/replays.md` and `docs/command-line.md` describe the files.
//!
//! ```
//! # use sidespin::{prelude::*, recording::{HistoryPlugin, Seek}, scene::Scene};
//! # use bevy::prelude::Command;
//! let scene = Scene::load(&SceneSource::named("watch"))?;
//! let mut simulation = Simulation::with(&scene, |app| {
//!     app.add_plugins(HistoryPlugin::default());
//! })?;
//! simulation.run(3.0);
//! Seek::to(240).apply(simulation.world_mut());
//! assert_eq!(simulation.world().resource::<Clock>().seconds(), 1.0);
//! # Ok::<(), Diagnostic>(())
//! ```

mod cloths;
mod csv_tables;
mod events;
mod export;
mod history;
mod jellies;
mod plot;
mod rallies;
mod recorder;
mod replay;
mod sampling;
mod saving;
mod seeking;
mod source;
#[cfg(test)]
mod tests;
mod tick_buffer;
#[cfg(feature = "game")]
mod timeline;
mod track;

pub(crate) use self::{
    csv_tables::{CsvTable, escape_formula, number, write_csv},
    events::{Event, EventKind, Events},
    export::{Export, ExportError},
    plot::{COLOURS, xml_safe},
    recorder::Recorder,
    sampling::{BodyKind, BodyState, body_states},
    source::RunSource,
};
pub use self::{
    events::Jumped,
    history::{History, HistoryPlugin},
    saving::{Extent, save_replay},
    seeking::Seek,
};
#[cfg(feature = "game")]
pub(crate) use self::{
    replay::{Playback, Replay},
    timeline::Timeline,
};
