//! Sets the speed of simulated time, so that this end is behind the other while the ball is theirs.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    rally::PlayerReport, remote_paddle::STRIKING_POSE_TICKS, session::Session, status::Status,
};
use crate::{
    physics::{Clock, TICK},
    striking::{Arm, InPlay, Incoming},
    table_tennis::Match,
};

/// The other end is taken to have run on for at most this long since its latest report, s.
const MAX_EXTRAPOLATION: f32 = 0.1;

/// This end slows down over at least this many simulated seconds, however near the landing is.
const MIN_STRETCH_SECONDS: f32 = 0.08;

/// The jitter buffer is never longer than this, s.
const MAX_BUFFER: f32 = 0.2;

/// The ball, while it is a remote player's to strike next.
struct RemoteTurn<'a> {
    report: &'a PlayerReport,
    tick: u32,
    is_playable: bool,
    seconds_to_landing: Option<f32>,
}

#[derive(SystemParam)]
pub(super) struct Turns<'w, 's> {
    clock: Res<'w, Clock>,
    session: Res<'w, Session>,
    balls: Query<'w, 's, &'static InPlay>,
    arms: Query<'w, 's, (&'static Arm, &'static Incoming)>,
}

impl Turns<'_, '_> {
    fn remote_turn(&self) -> Option<RemoteTurn<'_>> {
        let (scene, rally) = self.session.scene.as_ref().zip(self.session.rally.as_ref())?;
        let (ball, tick) = rally.progress(&self.clock)?;
        let play = self.balls.get(ball).ok()?;
        self.session.remote_seats().find_map(|seat| {
            let (arm, incoming) = self.arms.get(scene.paddles[seat]).ok()?;
            (play.receiver() == Some(arm.end)).then(|| RemoteTurn {
                report: &rally.reports[seat],
                tick,
                is_playable: play.is_playable(),
                seconds_to_landing: incoming.seconds_to_landing(&self.clock),
            })
        })
    }
}

impl RemoteTurn<'_> {
    /// Whether the next tick could hold a stroke that has not arrived.
    fn is_unconfirmed(&self) -> bool {
        self.is_playable && self.tick >= self.report.confirmed_tick
    }

    /// The constant speed at which this end comes to be `buffer` seconds behind the other's reports
    /// by the time that the ball lands. `now` is real time, s.
    fn speed(&self, now: f64, buffer: f32) -> f32 {
        let remaining = self.seconds_to_landing.or(self.is_playable.then_some(0.0));
        let is_decided = !self.report.strokes.is_empty() || self.report.call.is_some();
        let Some(remaining) = remaining.filter(|_| !is_decided) else { return 1.0 };
        let age = ((now - self.report.confirmed_at.as_secs_f64()) as f32).min(MAX_EXTRAPOLATION);
        let lead = (self.tick as f32 - self.report.confirmed_tick as f32) * TICK - age + buffer;
        let remaining = remaining.max(MIN_STRETCH_SECONDS);
        remaining / (remaining + lead.max(0.0))
    }
}

pub(super) fn set_speed(
    turns: Turns,
    game: Option<Res<Match>>,
    real: Res<Time<Real>>,
    mut time: ResMut<Time<Virtual>>,
) {
    let session = &turns.session;
    // The last point is shown to its end, even if the other player has gone by then.
    let is_won = game.is_some_and(|game| game.winner().is_some());
    let buffer = STRIKING_POSE_TICKS as f32 * TICK
        + real.delta_secs()
        + session.latency.jitter().as_secs_f32();
    time.unpause();
    time.set_relative_speed(match (session.status(), turns.remote_turn()) {
        _ if is_won || !session.has_match() => 1.0,
        (Status::Ended(_), _) if session.has_remote_calls() => 1.0,
        (Status::Playing, Some(turn)) if turn.is_unconfirmed() => 0.0,
        (Status::Playing, Some(turn)) => {
            turn.speed(session.now.as_secs_f64(), buffer.min(MAX_BUFFER))
        }
        (Status::Playing, None) => 1.0,
        _ => 0.0,
    });
}

/// Ends the frame's ticks early if the next one has to wait.
pub(super) fn stop_at_unconfirmed_tick(turns: Turns, mut time: ResMut<Time<Fixed>>) {
    if turns.remote_turn().is_some_and(|turn| turn.is_unconfirmed()) {
        let whole_ticks = (time.overstep().as_nanos() / time.timestep().as_nanos()) as u32;
        let excess = time.timestep() * whole_ticks;
        time.discard_overstep(excess);
    }
}
