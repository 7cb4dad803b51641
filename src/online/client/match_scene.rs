//! Spawns the scene of a match, and keeps its score at the session's record.

use bevy::prelude::*;

use super::{session::Session, status::SessionEnd};
use crate::{
    online::protocol::{Lineup, MatchRecord, Seat},
    physics::Clock,
    recording::Recorder,
    scene::{Diagnostic, Scene},
    striking::{Assist, InPlay, Perception},
    table_tennis::{ComputerState, Match, Partner, Reason, Server, TossedBy},
};

/// The names of the scene's other entities, which no paddle may have.
const TAKEN_NAMES: [&str; 3] = ["floor", "table", "net"];

pub(super) struct MatchScene {
    /// The matches of the session that came before it.
    rematches: u32,
    /// By seat.
    pub paddles: [Entity; 2],
}

impl MatchScene {
    pub fn seat_of(&self, paddle: Entity) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|seat| self.paddles[*seat] == paddle)
    }
}

pub(super) fn update(world: &mut World) {
    let mut session = world.resource_mut::<Session>();
    let Some(lineup) = session.lineup.clone() else { return };
    if session.is_spectator() {
        follow_players_record(&mut session);
    }
    if session.scene.as_ref().is_none_or(|scene| scene.rematches != session.record.rematches) {
        let spawned = spawn(world, &lineup);
        let mut session = world.resource_mut::<Session>();
        match spawned {
            Ok(scene) => (session.scene, session.needs_restart) = (Some(scene), true),
            Err(error) => {
                session.lineup = None;
                session.finish(SessionEnd::CannotStart(error.message().into()));
            }
        }
    }
    world.resource_scope(|world, mut session: Mut<Session>| {
        if std::mem::take(&mut session.needs_restart) {
            restart(world, &mut session);
        }
    });
}

/// Between rallies, a spectator takes the score from the next toss, or else from a player's record.
fn follow_players_record(session: &mut Session) {
    if session.rally.is_some() {
        return;
    }
    let synced = session.peers.iter_mut().find_map(|peer| peer.record.take());
    // A record that was sent during the rally is now a point behind.
    let progress = |record: &MatchRecord| (record.rematches, record.winners.len());
    let synced = synced.filter(|record| progress(record) > progress(&session.record));
    if let Some(record) = session.next_rally.as_ref().map(|next| next.record.clone()).or(synced)
        && !record.has_same_score(&session.record)
    {
        (session.record, session.needs_restart) =
            (MatchRecord { wants_rematch: false, ..record }, true);
    }
}

/// Drops any rally, and sets the match to the record.
fn restart(world: &mut World, session: &mut Session) {
    let (Some(scene), Some(mut game)) = (&session.scene, world.remove_resource::<Match>()) else {
        return;
    };
    let clock = *world.resource::<Clock>();
    let winners: Vec<_> = session.record.winners.iter().map(|seat| scene.paddles[*seat]).collect();
    // The other player may have counted the point whose call was on its way.
    if winners.len() == game.points_played() + 1
        && let Some(verdict) = game.confirm_call(winners.last().copied(), Reason::Disputed, &clock)
    {
        world.write_message(verdict);
    }
    game.restart_from(&winners, &clock);
    for paddle in scene.paddles {
        world.entity_mut(paddle).remove::<Server>();
    }
    let mut balls = world.query_filtered::<&mut InPlay, With<TossedBy>>();
    balls.iter_mut(world).for_each(|mut ball| ball.stop());
    if game.winner().is_some() {
        session.send_record();
    }
    world.insert_resource(game);
}

fn spawn(world: &mut World, lineup: &Lineup) -> Result<MatchScene, Diagnostic> {
    let session = world.resource::<Session>();
    let (rematches, remote_seats) = (session.record.rematches, session.remote_seats());
    // The first serve changes hands with each rematch.
    let order = if rematches.is_multiple_of(2) { Seat::BOTH } else { [Seat::Guest, Seat::Host] };
    let scene = Scene::parse(scene_text(session, lineup, order))?.with_seed(session.seed());
    scene.spawn(world)?;
    #[cfg(feature = "game")]
    if world.contains_resource::<crate::scene::SceneStatus>() {
        crate::scene::open_unwatched(world, scene);
    }
    world.insert_resource(Recorder::default());
    let mut game = world.resource_mut::<Match>();
    game.defer_calls();
    let paddles = order.map(|seat| game.paddles()[seat]);
    // A remote player is a `Partner` in the scene's text, so that a replay of it opens as any other.
    for seat in remote_seats {
        world.entity_mut(paddles[seat]).remove::<(Partner, ComputerState, Perception)>();
    }
    Ok(MatchScene { rematches, paddles })
}

/// The net is rigid, since a cloth would still be swinging differently at the two ends.
fn scene_text(session: &Session, lineup: &Lineup, order: [Seat; 2]) -> String {
    let (names, assist) = (paddle_names(lineup), lineup.assist());
    let paddle = |seat: Seat| {
        let (name, hand) =
            (ron::to_string(&names[seat]).unwrap_or_default(), lineup.profiles[seat].hand);
        let control = match session.request.computer {
            _ if Some(seat) != session.seat => format!("Partner(hand: {hand:?})"),
            Some(level) => format!("Opponent(level: {level}, hand: {hand:?})"),
            None => format!("Player(hand: {hand:?}, assist: {assist:?})"),
        };
        let end = ["Near", "Far"][seat];
        format!("Paddle(name: {name}, end: {end}, athlete: (name: {name}), control: {control})")
    };
    format!(
        "(title: \"Online match\", crowd: 0.4, rules: Match(best_of: {}), \
         entities: [Floor(), Table(), Net(rigid: true), {}])",
        lineup.rules.best_of(),
        order.map(paddle).join(", ")
    )
}

/// The players' names, with a number after any that is taken.
fn paddle_names(lineup: &Lineup) -> [String; 2] {
    let mut taken: Vec<String> = TAKEN_NAMES.map(Into::into).into();
    lineup.profiles.each_ref().map(|profile| {
        let numbered = (2..).map(|number| format!("{} {number}", profile.name));
        let name =
            [profile.name.to_string()].into_iter().chain(numbered).find(|it| !taken.contains(it));
        taken.extend(name.clone());
        name.unwrap_or_default()
    })
}

impl Lineup {
    /// Both play with the more helpful of the two assists that they asked for.
    pub(super) fn assist(&self) -> Assist {
        let is_asked_for = |assist: &Assist| self.profiles.iter().any(|it| it.assist == *assist);
        [Assist::Full, Assist::Wrist].into_iter().find(is_asked_for).unwrap_or(Assist::Manual)
    }
}
