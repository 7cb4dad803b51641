//! `sidespin join`.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use bevy::{prelude::*, time::TimeUpdateStrategy};

use super::{
    event_log::EventLog,
    failure::{Failure, print_stderr},
    simulate::{replay_file, use_threads},
};
use crate::{
    Simulation,
    online::{self, JoinRequest, Profile, RoomAddress, Rules, Session, SessionEnd, Status},
    output::clash,
    physics::Clock,
    platform::OutputFile,
    recording::Recorder,
    scene::Scene,
    striking::{Assist, Hand},
    table_tennis::Match,
};

/// The sleep between a computer player's frames.
const FRAME_SLEEP: Duration = Duration::from_millis(4);

#[derive(clap::Args)]
pub(super) struct Join {
    /// The room, as ws://HOST:PORT/ROOM or as its link. It is made if it is new
    address: RoomAddress,
    /// Your name, which your paddle takes too [default: your profile's, or the computer's level]
    #[arg(long)]
    name: Option<String>,
    /// Let a computer of this level play, with no window, until the match ends
    #[arg(long, value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(1..=10))]
    computer: Option<u8>,
    /// The most games, if the room is new: 1, 3, 5 or 7, or 0 for rallies with no score
    #[arg(long, value_name = "GAMES", default_value = "3", value_parser = rules)]
    best_of: Rules,
    /// Write launches, bounces and points as CSV while they happen; `-` is standard output
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Write the computer's match as a replay when it ends
    #[arg(long, value_name = "FILE", requires = "computer", value_parser = replay_file())]
    replay: Option<PathBuf>,
}

fn rules(text: &str) -> Result<Rules, &'static str> {
    let matching = Rules::MATCHES.into_iter().find(|rules| rules.best_of().to_string() == text);
    matching.or((text == "0").then_some(Rules::Friendly)).ok_or("expected 0, 1, 3, 5 or 7")
}

impl Join {
    pub fn run(self) -> Result<(), Failure> {
        let outputs = [("--events", self.events.as_deref()), ("--replay", self.replay.as_deref())];
        if let Some(clash) = clash(std::iter::empty(), &outputs) {
            return Err(Failure::Usage(clash));
        }
        match self.computer {
            Some(level) => self.play_as_computer(level),
            None => self.open_window(),
        }
    }

    #[cfg(feature = "game")]
    fn open_window(self) -> Result<(), Failure> {
        let start = move |world: &mut World| {
            crate::ui::online::enter(world, self.address.clone(), self.name.clone(), self.best_of);
        };
        super::window::run(start, None, self.events.as_deref())
    }

    #[cfg(not(feature = "game"))]
    fn open_window(self) -> Result<(), Failure> {
        Err(Failure::Run(
            "this build has no window: build it with the `game` feature, or give `--computer`"
                .into(),
        ))
    }

    fn play_as_computer(self, level: u8) -> Result<(), Failure> {
        let replay_file = self.replay.as_deref().map(OutputFile::create).transpose()?;
        use_threads(Some(1));
        let mut log = Ok(None);
        let mut simulation = Simulation::with(&Scene::parse("()")?, |app| {
            app.add_plugins(online::plugin);
            log = self.events.as_deref().map(|path| EventLog::start(path, app)).transpose();
        })?;
        let log = log?;
        let name = self.name.unwrap_or_else(|| format!("Level {level}")).into();
        // A computer has its own skill, so it asks for no assist and the person's choice applies.
        let profile = Profile { name, hand: Hand::Right, assist: Assist::Manual };
        let request = JoinRequest {
            address: self.address,
            profile,
            rules: self.best_of,
            computer: Some(level),
        };
        simulation.world_mut().insert_resource(Session::over_websocket(request, None));
        simulation.world_mut().insert_resource(TimeUpdateStrategy::Automatic);

        let is_interrupted = Arc::new(AtomicBool::new(false));
        let flag = is_interrupted.clone();
        ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed))
            .map_err(|error| Failure::Run(error.to_string()))?;
        let mut progress = Progress::default();
        let result = loop {
            simulation.tick();
            if let Some(error) = log.as_ref().and_then(|failure| failure.try_recv().ok()) {
                break Err(Failure::Io(error));
            } else if is_interrupted.load(Ordering::Relaxed) {
                break Err(Failure::Interrupted);
            } else if let Some(result) = progress.report(&simulation) {
                break result;
            }
            thread::sleep(FRAME_SLEEP);
        };
        Session::leave(simulation.world_mut());
        if let Some((mut file, replay)) = replay_file.zip(Recorder::replay(simulation.world()).ok())
        {
            replay.write(&mut file)?;
            file.commit()?;
        }
        result
    }
}

/// What has been seen of the match so far.
#[derive(Default)]
struct Progress {
    /// The tick at which it was first seen to be won.
    won_at: Option<u64>,
    status: Option<std::mem::Discriminant<Status>>,
    score: String,
}

impl Progress {
    /// Prints what has changed, and gives the command's result once there is one.
    fn report(&mut self, simulation: &Simulation) -> Option<Result<(), Failure>> {
        let (world, session) = (simulation.world(), simulation.world().resource::<Session>());
        let game = world.get_resource::<Match>().filter(|_| !session.is_friendly());
        let score = game.map(|game| score_line(game, world)).unwrap_or_default();
        if std::mem::replace(&mut self.score, score) != self.score {
            print_stderr(&self.score);
        }
        let (status, is_won) = (session.status(), game.is_some_and(|game| game.winner().is_some()));
        let now = world.resource::<Clock>().ticks();
        match status {
            // A point that a reconnection settles is written out only in the next tick.
            _ if is_won && *self.won_at.get_or_insert(now) == now => None,
            // It waits until the other player has the last point too.
            _ if is_won && session.is_score_acknowledged() => Some(Ok(())),
            Status::Ended(_) if is_won => Some(Ok(())),
            Status::Ended(_) if session.has_remote_calls() => None,
            Status::Ended(SessionEnd::Left(_)) if session.is_friendly() => Some(Ok(())),
            Status::Ended(end) => Some(Err(Failure::Run(end.to_string()))),
            _ => {
                let kind = Some(std::mem::discriminant(&status));
                if std::mem::replace(&mut self.status, kind) != kind && status != Status::Resuming {
                    print_stderr(&status);
                }
                None
            }
        }
    }
}

/// Such as `Ann v Bob: 11-7, 3-2`, and who has won.
fn score_line(game: &Match, world: &World) -> String {
    let [first, second] =
        game.paddles().map(|paddle| world.get::<Name>(paddle).map_or("", |it| it.as_str()));
    let current = game.winner().is_none().then(|| game.points());
    let games: Vec<_> =
        game.finished_games().iter().chain(&current).map(|[a, b]| format!("{a}-{b}")).collect();
    let result = game.winner().map(|side| format!("; {} wins", [first, second][side]));
    format!("{first} v {second}: {}{}", games.join(", "), result.unwrap_or_default())
}
