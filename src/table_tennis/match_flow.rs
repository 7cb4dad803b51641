//! Running a match: calling for each serve, giving each verdict, and changing ends.

use bevy::prelude::*;

use super::{
    equipment::Net,
    match_state::{Match, Phase},
    score::Score,
    serving::Server,
    umpire::{self, Call, Reason},
};
use crate::{
    physics::{AngularVelocity, Clock, Contact, Court, Motion, TickStart, Velocity, ticks_in},
    practice::{Launched, PracticeSystems},
    striking::{Arm, BallProgress, InPlay, Progress, StrikingSystems, Teammate},
};

/// Seconds from a verdict to the next serve. The dead ball has been cleared by then.
const BETWEEN_POINTS: f32 = 1.3;

/// The same after a game.
const BETWEEN_GAMES: f32 = 3.0;

/// Seconds for the players to reach their new ends.
const CHANGING_ENDS: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Verdict>().add_systems(
        FixedUpdate,
        (judge, call_for_serve, assign_turns)
            .chain()
            .in_set(StrikingSystems::Judge)
            .after(PracticeSystems::Count)
            .run_if(resource_exists::<Match>)
            .run_if(resource_exists::<Court>),
    );
}

/// The umpire's call. Each rally of a [`Match`] gets exactly one, and the score already has it.
#[derive(Message, Reflect, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[type_path = "sidespin::table_tennis::officiating"]
pub struct Verdict {
    /// When the rally ended, in seconds on the [`Clock`].
    pub time: f64,
    /// The paddle that won the point, or in doubles the first of the pair. There is none in a let.
    pub winner: Option<Entity>,
    /// Why.
    pub reason: Reason,
    /// The ball.
    pub ball: Entity,
    /// The ball at that moment; if it was lost, at its last stroke.
    pub motion: Motion,
}

pub(super) fn judge(
    clock: Res<Clock>,
    court: Res<Court>,
    mut game: ResMut<Match>,
    mut tosses: MessageReader<Launched>,
    mut progress_messages: MessageReader<BallProgress>,
    mut contacts: MessageReader<Contact>,
    arms: Query<(&Arm, &Transform)>,
    nets: Query<(&Net, &Transform)>,
    starts: Query<&TickStart>,
    mut balls: Query<(&mut InPlay, (&Transform, &Velocity, &AngularVelocity))>,
    mut verdicts: MessageWriter<Verdict>,
) {
    for toss in tosses.read() {
        if game.awaits_toss() && toss.by == game.striker(0) {
            game.phase = Phase::Rally { ball: toss.ball, stroke: toss.motion };
            game.game_start.get_or_insert(clock.ticks());
        }
    }
    let is_overdue = game.score.can_expedite()
        && !game.defers_calls
        && game.game_start.is_some_and(|start| clock.ticks() >= start + game.time_limit);
    let (Phase::Rally { ball, mut stroke }, Ok([_, (second, _)])) =
        (game.phase, arms.get_many(game.paddles()))
    else {
        if is_overdue {
            game.score.expedite(false);
            // The server may have changed.
            if game.awaits_toss() {
                game.phase = Phase::Interval(clock.ticks());
            }
        }
        contacts.clear();
        return progress_messages.clear();
    };
    let side_at = |end| usize::from(second.end == end);
    let in_play = balls.get_mut(ball).ok();

    let serve = in_play.as_ref().map(|(play, _)| **play).filter(|_| game.is_doubles());
    let bounces = contacts.read().filter(|contact| contact.ball == ball);
    let mut decided = bounces.fold(None, |decided, bounce| {
        let call = serve.and_then(|play| umpire::call_doubles_serve(play, bounce, &court));
        decided.or(call.map(|call| (call, bounce.time, bounce.after)))
    });
    for step in progress_messages.read().filter(|step| step.ball == ball) {
        if decided.is_some() {
            continue;
        }
        let call = umpire::call(step.progress, step.play);
        let call = call.or_else(|| umpire::call_by_sequence(step, &game));
        decided = call.map(|call| (call, step.time, step.after));
        match step.progress {
            Progress::Struck(_) => stroke = step.after,
            Progress::Landed(end) if call.is_none_or(|call| call.loser == Some(end)) => {
                let place = court.seen_from(end.other(), step.after.position).xz();
                game.statistics.record_landing(side_at(end.other()), &stroke, place);
            }
            _ => {}
        }
        game.phase = Phase::Rally { ball, stroke };
    }
    let decided = decided.or_else(|| {
        let Some((play, (transform, velocity, spin))) = &in_play else {
            return Some((Call { loser: None, reason: Reason::BallLost }, clock.seconds(), stroke));
        };
        let step = [starts.get(ball).ok()?.motion.position, transform.translation];
        let under = nets.iter().find_map(|(net, foot)| {
            umpire::call_under_net(**play, step.map(|place| place - foot.translation), *net)
        });
        let touching =
            arms.iter_many(&game.players).find(|(_, pose)| umpire::touches_net(pose, &court, nets));
        let call = under
            .or(touching
                .filter(|_| !game.defers_calls)
                .map(|(arm, _)| Call { loser: Some(arm.end), reason: Reason::TouchedNet }))
            .or(is_overdue.then_some(Call { loser: None, reason: Reason::TimeLimit }))?;
        Some((call, clock.seconds(), Motion::of(transform, velocity, spin)))
    });
    let Some((Call { loser, reason }, time, motion)) = decided else { return };

    let strokes = in_play.map_or(0, |(mut play, _)| {
        play.stop();
        play.strokes()
    });
    let winner = loser.map(|loser| game.paddles()[side_at(loser.other())]);
    game.phase = Phase::Called { verdict: Verdict { time, winner, reason, ball, motion }, strokes };
    if !game.defers_calls {
        verdicts.write_batch(game.confirm_call(winner, reason, &clock));
    }
}

impl Match {
    /// For a match whose calls must agree with those of another simulation. The rules that the two
    /// could judge differently are left out: touching the net, and the expedite system.
    pub(crate) fn defer_calls(&mut self) {
        self.defers_calls = true;
    }

    /// The umpire's call, while it waits for [`Self::confirm_call`].
    pub(crate) fn pending_call(&self) -> Option<Verdict> {
        if let Phase::Called { verdict, .. } = self.phase { Some(verdict) } else { None }
    }

    /// Calls a let in the rally in progress, which has had `strokes`.
    pub(crate) fn call_let(&mut self, reason: Reason, strokes: u32, clock: &Clock) {
        if let Phase::Rally { ball, stroke: motion } = self.phase {
            let verdict = Verdict { time: clock.seconds(), winner: None, reason, ball, motion };
            self.phase = Phase::Called { verdict, strokes };
        }
    }

    /// Scores the pending call as a point to `winner`, or as a let. If the call was another, the
    /// verdict has the `overruling` reason.
    pub(crate) fn confirm_call(
        &mut self,
        winner: Option<Entity>,
        overruling: Reason,
        clock: &Clock,
    ) -> Option<Verdict> {
        let Phase::Called { verdict, strokes } = self.phase else { return None };
        let reason = if winner == verdict.winner { verdict.reason } else { overruling };
        let games = self.games();
        if let Some(winner) = winner {
            self.score.award(self.side_of(winner));
            self.statistics.rally_lengths.push(strokes);
        } else if reason == Reason::TimeLimit {
            self.score.expedite(true);
        }
        let is_same_game = self.games() == games;
        let interval = if is_same_game { BETWEEN_POINTS } else { BETWEEN_GAMES };
        self.phase = Phase::Interval(clock.ticks() + ticks_in(interval));
        self.game_start = self.game_start.filter(|_| is_same_game);
        let time = if self.defers_calls { clock.seconds() } else { verdict.time };
        Some(Verdict { time, winner, reason, ..verdict })
    }

    /// Drops any rally, and sets the score to that of points won by `winners`.
    pub(crate) fn restart_from(&mut self, winners: &[Entity], clock: &Clock) {
        self.score = Score::new(self.best_of(), self.is_doubles());
        winners.iter().for_each(|winner| self.score.award(self.side_of(*winner)));
        self.phase = Phase::Interval(clock.ticks() + ticks_in(BETWEEN_POINTS));
    }

    /// The points of an unfinished match so far.
    pub(crate) fn points_played(&self) -> usize {
        self.finished_games().iter().flatten().chain(&self.points()).sum::<u32>() as usize
    }

    fn side_of(&self, paddle: Entity) -> usize {
        usize::from(paddle == self.players[1])
    }
}

pub(super) fn call_for_serve(
    clock: Res<Clock>,
    mut game: ResMut<Match>,
    mut arms: Query<&mut Arm>,
    mut commands: Commands,
) {
    let due = matches!(game.phase, Phase::Interval(until) if clock.ticks() >= until);
    if !due || game.winner().is_some() || !game.players.iter().all(|paddle| arms.contains(*paddle))
    {
        return;
    }
    if game.ends_changed == game.score.ends_changed() {
        for paddle in &game.players {
            commands.entity(*paddle).remove::<Server>();
        }
        commands.entity(game.striker(0)).insert(Server::default());
        game.phase = Phase::AwaitingToss;
    } else {
        let mut arms = arms.iter_many_mut(&game.players);
        while let Some(mut arm) = arms.fetch_next() {
            arm.end = arm.end.other();
        }
        game.ends_changed = !game.ends_changed;
        game.phase = Phase::Interval(clock.ticks() + ticks_in(CHANGING_ENDS));
    }
}

/// In doubles, tells each arm whether the next stroke at its end is its partner's.
fn assign_turns(
    game: Res<Match>,
    balls: Query<&InPlay>,
    mut arms: Query<Option<&mut Teammate>, With<Arm>>,
    mut commands: Commands,
) {
    let strokes = match game.phase {
        _ if !game.is_doubles() => return,
        Phase::Rally { ball, .. } => balls.get(ball).map_or(0, InPlay::strokes),
        _ => 0,
    };
    let next = [game.striker(strokes), game.striker(strokes + 1)];
    for &paddle in &game.players {
        let turn = Teammate { is_waiting: !next.contains(&paddle) };
        match arms.get_mut(paddle) {
            Ok(Some(mut teammate)) => drop(teammate.set_if_neq(turn)),
            Ok(None) => drop(commands.entity(paddle).insert(turn)),
            Err(_) => {}
        }
    }
}
