//! The sport itself: regulation equipment, players human and computer, and the umpire.

mod computer;
mod equipment;
mod habits;
mod match_flow;
mod match_state;
mod opponent;
mod opponent_model;
mod partner;
mod pattern;
mod pattern_drill;
mod player;
mod rally_game;
#[cfg(feature = "game")]
mod rubber;
mod score;
mod serve_report;
mod serving;
mod statistics;
mod tactics;
mod umpire;

use bevy::prelude::*;

pub(crate) use self::{
    computer::ComputerState,
    habits::{Habits, ServeSpin, Wing},
    opponent::ChosenRubber,
    pattern::{PartnerShot, Pattern, PatternStroke, PupilStroke},
    rally_game::RallyGame,
    serving::{Server, TossedBy},
};
pub use self::{
    equipment::{Net, Paddle, Table},
    match_flow::Verdict,
    match_state::Match,
    opponent::{Opponent, Style},
    partner::Partner,
    player::Player,
    serve_report::ServeReport,
    statistics::Statistics,
    umpire::Reason,
};
#[cfg(feature = "game")]
pub(crate) use self::{
    pattern_drill::PatternProgress,
    rubber::Rubber,
    score::Score,
    serving::{TOSS_DEPTH, TOSS_HEIGHT},
};
use crate::{
    physics::{KeepState, RegisterSnapshotState},
    practice::Launched,
    striking::{BallProgress, configure_play_sets},
};

/// Serves, umpires a [`Match`], and plays for each [`Opponent`] and [`Partner`].
#[derive(Default)]
#[non_exhaustive]
pub struct TableTennisPlugin;

impl Plugin for TableTennisPlugin {
    fn build(&self, app: &mut App) {
        configure_play_sets(app);
        app.add_message::<BallProgress>().add_message::<Launched>().add_plugins((
            serving::plugin,
            opponent::plugin,
            partner::plugin,
            computer::plugin,
            match_flow::plugin,
            rally_game::plugin,
            pattern_drill::plugin,
            serve_report::plugin,
        ));
        app.keep_component::<Table>()
            .keep_component::<Net>()
            .keep_component::<Paddle>()
            .keep_component::<Player>()
            .keep_with_change_detection::<Opponent>(|_| 0)
            .keep_with_change_detection::<Partner>(|_| 0)
            .keep_component::<ChosenRubber>()
            .keep_component::<Habits>()
            .keep_component::<ComputerState>()
            .keep_resource::<Match>();
    }
}
