//! The state of a match.

use bevy::{ecs::entity::MapEntities, prelude::*};

use super::{match_flow::Verdict, score::Score, statistics::Statistics};
use crate::physics::{Motion, ticks_in};

/// The seconds of a game after which the expedite system begins (ITTF Law 2.15.1).
const EXPEDITE_SECONDS: f32 = 600.0;

/// A match between paddles with [`Arm`](crate::striking::Arm)s, one or two at each end. The resource
/// exists only during one, and stays when it has been won.
///
/// The two sides are numbered 0 and 1, in the order of [`Match::paddles`], whichever end they are at.
#[derive(Resource, Reflect, Debug, Clone)]
#[reflect(Resource)]
#[component(map_entities)]
#[type_path = "sidespin::table_tennis::game"]
pub struct Match {
    /// In the order of [`Score`]'s players.
    pub(super) players: Vec<Entity>,
    pub(super) score: Score,
    pub(super) statistics: Statistics,
    pub(super) phase: Phase,
    /// Whether the arms are at the other ends from those that they began at.
    pub(super) ends_changed: bool,
    /// The tick of this game's first toss.
    pub(super) game_start: Option<u64>,
    /// The ticks that a game may last before the expedite system begins.
    pub(super) time_limit: u64,
    /// Whether each call waits for [`Match::confirm_call`].
    pub(super) defers_calls: bool,
}

#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
pub(super) enum Phase {
    /// Between rallies, until this tick.
    Interval(u64),
    AwaitingToss,
    Rally {
        ball: Entity,
        /// The ball just after the latest stroke, or as it was tossed.
        stroke: Motion,
    },
    /// The umpire has called the rally, and the score does not have it yet.
    Called {
        verdict: Verdict,
        strokes: u32,
    },
}

impl MapEntities for Match {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.players.map_entities(mapper);
        match &mut self.phase {
            Phase::Rally { ball, .. } => ball.map_entities(mapper),
            Phase::Called { verdict, .. } => {
                verdict.ball.map_entities(mapper);
                verdict.winner.map_entities(mapper);
            }
            Phase::Interval(_) | Phase::AwaitingToss => {}
        }
    }
}

impl Match {
    /// A match of at most `best_of` games, which should be odd. The first paddle serves first.
    pub fn new(paddles: [Entity; 2], best_of: u32) -> Self {
        Self::between(paddles.into(), best_of)
    }

    /// The same for two pairs. The first paddle of the first pair serves first, to the first of the
    /// other.
    pub fn doubles(pairs: [[Entity; 2]; 2], best_of: u32) -> Self {
        Self::between(vec![pairs[0][0], pairs[1][0], pairs[0][1], pairs[1][1]], best_of)
    }

    fn between(players: Vec<Entity>, best_of: u32) -> Self {
        Self {
            score: Score::new(best_of, players.len() > 2),
            players,
            game_start: None,
            time_limit: ticks_in(EXPEDITE_SECONDS),
            statistics: Statistics::default(),
            phase: Phase::Interval(0),
            ends_changed: false,
            defers_calls: false,
        }
    }

    /// Sets the seconds of a game after which the expedite system begins.
    pub(crate) fn expedite_after(&mut self, seconds: f32) {
        self.time_limit = ticks_in(seconds);
        self.score.is_expedited = self.time_limit == 0;
    }

    /// Counts `games` as played already. The match must not have begun.
    #[cfg(feature = "game")]
    pub(crate) fn resume_after(&mut self, games: &[[u32; 2]]) {
        games.iter().for_each(|points| self.score.finish_game(*points));
    }

    #[cfg(all(test, feature = "game"))]
    pub(crate) fn award_points(&mut self, side: usize, points: u32) {
        (0..points).for_each(|_| self.score.award(side));
        self.phase = Phase::Interval(0);
    }

    /// Each side's paddle, or in doubles its first.
    pub fn paddles(&self) -> [Entity; 2] {
        [self.players[0], self.players[1]]
    }

    /// The paddle of `side`, 0 or 1, or in doubles its two.
    pub fn paddles_of(&self, side: usize) -> impl Iterator<Item = Entity> {
        self.players.iter().copied().skip(side).step_by(2)
    }

    /// The paddle that is to strike the ball when that has had `strokes`. With none it is the server.
    pub fn striker(&self, strokes: u32) -> Entity {
        self.players[self.score.striker(strokes)]
    }

    pub(crate) fn is_doubles(&self) -> bool {
        self.players.len() > 2
    }

    /// Whether the expedite system applies: service changes at every point, and the receiver wins a
    /// rally with thirteen good returns.
    pub fn is_expedited(&self) -> bool {
        self.score.is_expedited
    }

    /// The points of the game in progress, or of the last game once the match is won.
    pub fn points(&self) -> [u32; 2] {
        self.score.points
    }

    /// The games that each has won.
    pub fn games(&self) -> [u32; 2] {
        self.score.games()
    }

    /// The most games that it can take.
    pub fn best_of(&self) -> u32 {
        self.score.best_of
    }

    /// The side that serves the rally in progress, or the next.
    pub fn server(&self) -> usize {
        self.score.server()
    }

    /// Whether the server's [`Intent::toss`](crate::striking::Intent::toss) would start a rally.
    pub fn awaits_toss(&self) -> bool {
        self.phase == Phase::AwaitingToss
    }

    /// Who has won the match.
    pub fn winner(&self) -> Option<usize> {
        self.score.winner()
    }

    /// The final points of each game so far.
    pub fn finished_games(&self) -> &[[u32; 2]] {
        &self.score.finished_games
    }

    /// Its figures so far.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }
}
