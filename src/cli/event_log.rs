//! `--events` of `play` and `join`: rows that are written while the game runs.

use std::{
    io,
    path::Path,
    sync::mpsc::{self, Receiver, Sender},
};

use bevy::prelude::*;

use crate::{
    online::Session,
    physics::Clock,
    platform::OutputFile,
    recording::{CsvTable, Event, Events, History},
    scene::SceneSpawned,
};

#[derive(Resource)]
pub(super) struct EventLog {
    table: CsvTable<Event>,
    /// The history's count of rewinds after the latest tick, or `None` before the first tick.
    rewinds: Option<u32>,
    is_scene_new: bool,
    failure: Sender<io::Error>,
}

impl EventLog {
    /// A write that fails ends the app. Running an app consumes it, so the error comes by a channel.
    pub fn start(path: &Path, app: &mut App) -> io::Result<Receiver<io::Error>> {
        let (mut table, (failure, failed)) =
            (CsvTable::new(OutputFile::live(path)?)?, mpsc::channel());
        table.flush()?;
        app.insert_resource(Self { table, rewinds: None, is_scene_new: true, failure })
            .add_observer(|_: On<SceneSpawned>, mut log: ResMut<Self>| log.is_scene_new = true)
            .add_systems(FixedLast, write_tick);
        Ok(failed)
    }

    /// The kind of row that says why time has gone back since the latest tick, if it has.
    fn jump(&mut self, rewinds: u32) -> Option<&'static str> {
        let is_scene_new = std::mem::take(&mut self.is_scene_new);
        let was_rewound = self.rewinds.replace(rewinds)? < rewinds;
        is_scene_new.then_some("restart").or(was_rewound.then_some("rewind"))
    }
}

fn write_tick(
    events: Res<Events>,
    (history, session): (Option<Res<History>>, Option<Res<Session>>),
    clock: Res<Clock>,
    mut log: ResMut<EventLog>,
    mut exit: MessageWriter<AppExit>,
) {
    let is_in_lobby = session.is_some_and(|session| !session.has_match());
    if is_in_lobby || history.as_ref().is_some_and(|history| history.is_rerunning()) {
        return;
    }
    let start = Clock::at(clock.ticks().saturating_sub(1)).seconds();
    let written = log
        .jump(history.map_or(0, |history| history.rewinds()))
        .map_or(Ok(()), |kind| log.table.write_jump(kind, start))
        .and_then(|()| events.0.iter().try_for_each(|event| log.table.write(event)))
        .and_then(|()| log.table.flush());
    if let Err(error) = written {
        log.failure.send(error).ok();
        exit.write(AppExit::error());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Simulation,
        recording::{HistoryPlugin, Seek},
        scene::Scene,
    };

    #[test]
    fn time_goes_back_only_at_a_row_that_says_so() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("events.csv");
        let scene = Scene::parse("(entities: [Floor(), Ball(position: (0, 0.3, 0))])").unwrap();
        let setup = |app: &mut App| drop(EventLog::start(&path, app.add_plugins(HistoryPlugin)));
        let mut simulation = Simulation::with(&scene, setup).unwrap();
        simulation.run(0.3);
        Seek::to(24).apply(simulation.world_mut());
        simulation.run(0.2);
        scene.spawn(simulation.world_mut()).unwrap();
        simulation.run(0.3);

        let text = std::fs::read_to_string(path).unwrap();
        let kinds: Vec<_> = text.lines().filter_map(|row| row.split(',').nth(2)).collect();
        assert_eq!(kinds, ["kind", "bounce", "rewind", "bounce", "restart", "bounce"]);
        assert!(text.contains("\n0.1,,rewind,") && text.contains("\n0,,restart,"), "{text}");
    }
}
