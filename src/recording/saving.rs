//! Keeping some of the history as a replay.

use std::{io, path::Path};

use bevy::prelude::*;

use super::{
    history::History,
    replay::{Playback, Replay},
};
use crate::physics::Clock;

/// How much of the [`History`] a replay is to hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// The latest rally at the moment that is shown, or everything if there has been none.
    LastRally,
    /// Everything.
    All,
}

/// Writes a replay of the [`History`] to `path`, and gives its length in seconds. In a replay, it
/// writes that replay again.
///
/// It holds the scene and all balls. Other bodies that a game has spawned itself are not shown.
///
/// # Errors
/// If the world holds no [`Scene`](crate::scene::Scene), no tick has been recorded, or the file
/// cannot be written. An old file is then left whole.
pub fn save_replay(world: &World, extent: Extent, path: &Path) -> io::Result<f64> {
    let replay = Replay::of_history(world, extent)?;
    replay.save(path).map(|()| Clock::at(replay.ticks()).seconds())
}

impl Replay {
    /// What [`save_replay`] writes.
    pub(crate) fn of_history(world: &World, extent: Extent) -> io::Result<Self> {
        if let Some(playback) = world.get_resource::<Playback>() {
            return Ok(playback.replay.clone());
        }
        let track = world.get_resource::<History>().and_then(|history| {
            let rally = history.rallies.last_rally(world.resource::<Clock>().ticks());
            let rally = rally.filter(|_| extent == Extent::LastRally);
            history.track.clip(rally.unwrap_or(0..=*history.span().end()), world)
        });
        Self::new(world, track)
    }
}
