//! Records a whole match for a replay, where the history holds only its last half minute.

use std::io;

use bevy::prelude::*;

use super::{
    replay::{self, Replay},
    track::Track,
};
use crate::physics::Clock;

/// Insert it when a scene has been spawned. It keeps as much of the end as a replay can hold.
#[derive(Resource, Default)]
pub(crate) struct Recorder(Track);

impl Recorder {
    /// It also keeps each tick's [`Events`](super::Events).
    pub fn plugin(app: &mut App) {
        replay::plugin(app);
        app.add_systems(FixedLast, record.run_if(resource_exists::<Self>));
    }

    pub fn replay(world: &World) -> io::Result<Replay> {
        let track = world.get_resource::<Self>().and_then(|Self(track)| {
            let end = track.last_tick();
            track.clip(end.saturating_sub(Replay::MAX_TICKS)..=end)
        });
        Replay::new(world, track)
    }
}

fn record(world: &mut World) {
    world.resource_scope(|world, mut recorder: Mut<Recorder>| {
        recorder.0.record_bodies(world, Replay::MAX_TICKS);
        recorder.0.record_events(world);
        recorder
            .0
            .discard_before(world.resource::<Clock>().ticks().saturating_sub(Replay::MAX_TICKS));
    });
}
