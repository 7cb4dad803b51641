//! Turns a player's input into the motion of a striker: a paddle, racket or bat. Nothing here is
//! specific to a sport.
//!
//! The striker's holder writes its [`Intent`]. Each tick, its [`Arm`] predicts the path of the ball
//! that is [`InPlay`], picks an interception point, optimises a stroke against the simulation's own
//! flight and bounce laws, and follows a trajectory to it within speed and acceleration limits.
//! Only the striker is assisted: the ball is left to the physics. After a miss, [`Coach`] says why.

mod advice;
mod arm;
mod ball_progress;
mod expiry;
mod impact;
mod intent;
mod interception;
mod least_squares;
mod motion_control;
mod perception;
mod placement;
mod planner;
mod play_state;
mod pointer;
mod prepared_stroke;
mod report;
mod schedule;
mod serve_action;
mod spin_reading;
mod stroke;
mod stroke_selection;
mod swing;
mod teammate;

use bevy::prelude::*;

#[cfg(test)]
pub(crate) use self::play_state::TouchKind;
pub use self::{
    advice::{Advice, Coach, Miss, StrokeMap},
    arm::{Arm, Assist, Hand, Limits, Range},
    ball_progress::BallProgress,
    intent::Intent,
    interception::Whiff,
    perception::{Incoming, Perception},
    play_state::{Ending, InPlay, Progress},
    report::{LastShot, Outcome},
    schedule::StrikingSystems,
    stroke::{Repertoire, Stroke, Technique},
    stroke_selection::Timing,
    swing::Swing,
};
pub(crate) use self::{
    expiry::Expiry, placement::ShotPlacement, prepared_stroke::FULL_SIDESPIN,
    schedule::configure_play_sets, spin_reading::has_backspin, teammate::Teammate,
};
#[cfg(feature = "game")]
pub(crate) use self::{intent::Swipe, prepared_stroke::TRIM, stroke_selection::PRESS_THRESHOLD};
use crate::physics::KeepState;

/// Drives each [`Arm`], and tracks the balls that are [`InPlay`].
#[derive(Default)]
#[non_exhaustive]
pub struct StrikingPlugin;

impl Plugin for StrikingPlugin {
    fn build(&self, app: &mut App) {
        configure_play_sets(app);
        app.add_plugins((
            expiry::plugin,
            perception::plugin,
            swing::plugin,
            ball_progress::plugin,
            report::plugin,
        ));
        app.keep_component::<Arm>()
            .keep_component::<Intent>()
            .keep_component::<Swing>()
            .keep_component::<Teammate>()
            .keep_component::<InPlay>()
            .keep_component::<LastShot>();
    }
}
