//! Runs the seek, retry and save commands of the timeline's keys and buttons.

use std::time::Duration;

use bevy::prelude::*;

use crate::{
    output::fresh_path,
    platform::storage,
    recording::{Extent, Replay, Seek, Timeline, save_replay},
    rendering::View,
    settings::Notices,
    striking::Intent,
    table_tennis::Player,
    ui::screen::Screen,
};

/// The real time between asking for a retry and the ball coming again.
const RETRY_DELAY: Duration = Duration::from_millis(900);

pub(super) fn plugin(app: &mut App) {
    // Runs after the frame's ticks, which would overwrite the history, and before anything is
    // drawn.
    app.init_resource::<Transport>().add_systems(
        RunFixedMainLoop,
        run_command.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
    );
}

#[derive(Debug, Clone, Copy)]
pub(super) enum TransportCommand {
    /// Seeks, and pauses.
    Seek(Seek),
    /// Seeks to the launch of the missed ball, and resumes play.
    Retry,
    SaveRally,
}

#[derive(Resource, Default)]
pub(in crate::ui) struct Transport {
    pub(super) command: Option<TransportCommand>,
    /// The real time that is left until a retry begins.
    countdown: Duration,
}

impl Transport {
    /// Asks for the missed ball again.
    pub fn retry(&mut self) {
        self.command = Some(TransportCommand::Retry);
    }

    /// Whether a retry is about to start. Time is stopped, but unlike in a pause the player's input
    /// is read.
    pub fn is_counting_down(&self) -> bool {
        !self.countdown.is_zero()
    }
}

fn run_command(
    time: Res<Time<Real>>,
    timeline: Timeline,
    mut transport: ResMut<Transport>,
    mut screen: ResMut<Screen>,
    mut view: ResMut<View>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    transport.countdown = transport.countdown.saturating_sub(time.delta());
    match (transport.command.take(), timeline.last_miss()) {
        (None, _) => {}
        (Some(TransportCommand::Seek(_) | TransportCommand::Retry), _) if screen.online => {}
        (Some(TransportCommand::Seek(seek)), _) => {
            (screen.paused, transport.countdown) = (true, Duration::ZERO);
            commands.run_system_cached_with(seek_keeping_trim, seek);
        }
        (Some(TransportCommand::Retry), Some(sent)) => {
            screen.resume();
            if *view == View::Orbit {
                *view = View::Player;
            }
            transport.countdown = RETRY_DELAY;
            commands.run_system_cached_with(seek_keeping_trim, Seek::to(sent));
        }
        (Some(TransportCommand::Retry), None) => {
            notices.post("There is no missed ball to retry.".into())
        }
        (Some(TransportCommand::SaveRally), _) => commands.queue(save_rally),
    }
}

/// Seeks, but keeps each player's current trim and flip, so that a retry can try different ones.
fn seek_keeping_trim(In(seek): In<Seek>, world: &mut World) {
    let mut players = world.query_filtered::<(Entity, &Intent), With<Player>>();
    let set: Vec<_> = players.iter(world).map(|(paddle, intent)| (paddle, *intent)).collect();
    seek.apply(world);
    for (paddle, Intent { trim, flipped, .. }) in set {
        if let Some(mut intent) = world.get_mut::<Intent>(paddle) {
            (intent.trim, intent.flipped) = (trim, flipped);
        }
    }
}

fn save_rally(world: &mut World) {
    let path = fresh_path("rally", Replay::EXTENSION);
    let notice = match save_replay(world, Extent::LastRally, &path) {
        Ok(seconds) => format!("Saved a replay of {seconds:.1} s as {}", storage::location(&path)),
        Err(error) => format!("The replay was not saved: {error}"),
    };
    world.resource_mut::<Notices>().post(notice);
}
