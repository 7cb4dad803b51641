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
        let track = world.get_resource::<Self>().and_then(|it| it.0.clip(0..=u64::MAX, world));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Simulation,
        recording::{Events, RunSource},
        scene::Scene,
    };

    /// Its balls bounce at different ticks, and are too many to have a frame at each.
    fn bouncing() -> Simulation {
        let ball = |n| format!("Ball(position: ({n}, {}, 0))", 0.03 + 0.002 * n as f32);
        let balls = Vec::from_iter((0..40).map(ball)).join(", ");
        let scene = Scene::parse(format!("(entities: [Floor(), {balls}])")).unwrap();
        let mut simulation = Simulation::with(&scene, Recorder::plugin).unwrap();
        simulation.world_mut().init_resource::<Recorder>();
        simulation
    }

    #[test]
    fn a_replay_has_the_events_since_the_last_frame() {
        let (mut simulation, mut events, mut events_between_frames) = (bouncing(), 0, 0);
        for tick in 1..=40 {
            simulation.tick();
            let world = simulation.world();
            let new = world.resource::<Events>().0.len();
            events += new;
            if world.resource::<Recorder>().0.last_tick() < tick {
                events_between_frames += new;
            }
            let replay = Recorder::replay(world).unwrap();
            let kept: usize = replay.track.events(0..=u64::MAX).map(|(_, all)| all.len()).sum();
            assert_eq!((kept, replay.ticks()), (events, tick - 1));
        }
        assert!(events_between_frames > 10);
    }

    #[test]
    fn a_match_longer_than_a_replay_still_gives_one_that_opens() {
        let (mut simulation, folder) = (bouncing(), tempfile::tempdir().unwrap());
        let path = folder.path().join("long.replay");
        simulation.run(0.2);
        simulation.world_mut().insert_resource(Clock::at(Replay::MAX_TICKS));
        for _ in 0..20 {
            simulation.tick();
            Recorder::replay(simulation.world()).unwrap().save(&path).unwrap();
            let ticks = RunSource::open(&path).unwrap().ticks(None, 0.0);
            assert!((Replay::MAX_TICKS - 20..=Replay::MAX_TICKS).contains(&ticks), "{ticks}");
        }
    }
}
