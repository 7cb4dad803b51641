//! Which shot a computer player chooses.

use bevy::prelude::*;

use super::{
    habits::{Habits, ServeSpin},
    opponent::{Skill, Style},
    opponent_model::OpponentModel,
    umpire::EXPEDITE_RETURNS,
};
use crate::{
    physics::{Motion, Random, Spin},
    striking::{Stroke, has_backspin},
};

/// A ball whose bounce peaks this far above the table, m, is smashed.
const SMASH_HEIGHT: f32 = 0.42;

/// A ball whose bounce peaks less than this above the table, m, is low.
const LOW_HEIGHT: f32 = 0.3;

/// A ball is fast if it still has this speed at the top of its bounce, m/s.
const FAST_BALL_SPEED: f32 = 5.5;

/// Between these numbers of strokes, the chance that any style attacks rises from 0 to 1. Two
/// steady defenders would otherwise rally for ever.
const FORCED_ATTACK_STROKES: (f32, f32) = (10.0, 40.0);

/// If the other player is this near the centre line, m, the side to aim at is random.
const CENTRE_HALF_WIDTH: f32 = 0.12;

/// A ball is wide if it is met this far from the centre line, m.
const WIDE_OFFSET: f32 = 0.63;

/// A ball has been dropped short if its bounce peaks nearer than this to the net, m.
const SHORT_DEPTH: f32 = 1.26;

/// Topspin after the bounce that only an attack gives, rev/s.
const HEAVY_TOPSPIN: f32 = 65.0;

/// The fraction of serves that are a player's favourite, before the others are drawn.
const FAVOURITE_SERVE_CHANCE: f32 = 0.7;

/// A kind of serve that always draws a weak reply has this many times its usual weight added.
const SERVE_SUCCESS_WEIGHT: f32 = 6.0;

/// Once backspin draws this much more of its replies weak than topspin does, an all-rounder turns to
/// it, with a chance that rises by the gain.
const MIN_ADVANTAGE: f32 = 0.15;
const CHOP_GAIN: f32 = 4.0;

/// It tries backspin on at least this fraction of balls, or it might never learn that it works.
const EXPLORATION_RATE: f32 = 0.08;

/// A shot, in the terms of [`Intent`](crate::striking::Intent).
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Tactic {
    pub stroke: Stroke,
    pub strength: f32,
    pub attack: bool,
    pub aim: f32,
    pub length: f32,
    pub sidespin: f32,
    pub spin: Option<Spin>,
    /// Whether it is a chop, which is played from well behind the table.
    pub stands_back: bool,
}

/// The inputs for choosing a shot, in the choosing player's frame.
pub(super) struct ShotSituation {
    /// The ball at the top of its bounce, as the chooser expects it.
    pub ball: Motion,
    /// Whether that is over the table.
    pub short: bool,
    /// How far to the right the other player is, m.
    pub other_player: f32,
    /// The strokes of the rally so far.
    pub strokes: u32,
    /// Whether its side has served under the expedite system, and so loses a long rally.
    pub is_against_the_clock: bool,
}

/// Who chooses a shot.
pub(super) struct Tactician<'a> {
    pub style: Style,
    pub skill: &'a Skill,
    pub habits: Habits,
    pub model: &'a OpponentModel,
    pub random: &'a mut Random,
}

impl Tactician<'_> {
    pub fn serve(self) -> Tactic {
        let Self { style, skill, habits, model, random } = self;
        let strokes = [Stroke::Block, Stroke::Topspin, Stroke::Backspin];
        let weights = match style {
            Style::AllRounder | Style::Blocker => [1.0, 2.0, 2.0],
            Style::Looper => [1.0, 2.0, 3.0],
            Style::Chopper => [1.0, 0.5, 4.0],
        };
        let weights = strokes.into_iter().zip(weights).map(|(stroke, weight)| {
            weight * (1.0 + SERVE_SUCCESS_WEIGHT * skill.adaptability * model.success(stroke))
        });
        let favourite = habits.serve.filter(|_| random.uniform() < FAVOURITE_SERVE_CHANCE);
        let stroke =
            favourite.map_or_else(|| strokes[random.weighted_index(weights)], ServeSpin::stroke);
        // Backspin keeps a serve short, and topspin carries it long.
        let usual = if stroke == Stroke::Topspin { 0.5 } else { -0.3 };
        Tactic {
            stroke,
            strength: skill.strength,
            attack: false,
            aim: random.symmetric(skill.placement_range),
            length: skill.placement_range * (usual + random.symmetric(0.5)),
            sidespin: random.symmetric(0.7 * skill.placement_range),
            ..default()
        }
    }

    pub fn reply(mut self, situation: &ShotSituation) -> Tactic {
        let (stroke, attack_chance) = self.choose_stroke(situation);
        let Self { style, skill, model, random, .. } = self;
        let away = if situation.other_player.abs() < CENTRE_HALF_WIDTH {
            random.symmetric(1.0) + 2.0 * skill.adaptability * model.better_side()
        } else {
            -situation.other_player
        }
        .signum();
        let width = if style == Style::Blocker {
            skill.placement_range.sqrt()
        } else {
            skill.placement_range
        };
        Tactic {
            stroke,
            strength: if attack_chance >= 1.0 || style == Style::Looper {
                1.0
            } else {
                skill.strength
            },
            attack: random.uniform() < attack_chance,
            aim: away * width * (0.8 + random.symmetric(0.2)),
            length: skill.placement_range * random.symmetric(0.4),
            sidespin: skill.placement_range * random.symmetric(0.25),
            ..default()
        }
    }

    /// The stroke, and the chance of attacking with it.
    fn choose_stroke(&mut self, situation: &ShotSituation) -> (Stroke, f32) {
        let ShotSituation { ball, short, strokes, is_against_the_clock, .. } = *situation;
        let Skill { aggression, spin_reading, adaptability, .. } = *self.skill;
        let mut happens = |chance: f32| self.random.uniform() < chance;
        let has_backspin = has_backspin(Spin::of(&ball)) && happens(spin_reading);
        let fast = ball.velocity.length() > FAST_BALL_SPEED;
        let (first, last) = FORCED_ATTACK_STROKES;
        let last = if is_against_the_clock { 2.0 * EXPEDITE_RETURNS as f32 - 8.0 } else { last };
        if ball.position.y > SMASH_HEIGHT || happens(f32::inverse_lerp(first, last, strokes as f32))
        {
            return (Stroke::Topspin, 1.0);
        }
        let backspin_advantage =
            self.model.success(Stroke::Backspin) - self.model.success(Stroke::Topspin);
        let chop_chance =
            adaptability * (CHOP_GAIN * (backspin_advantage - MIN_ADVANTAGE)).max(EXPLORATION_RATE);
        match self.style {
            Style::AllRounder if has_backspin && !short && happens(aggression - chop_chance) => {
                (Stroke::Topspin, 1.0)
            }
            Style::AllRounder | Style::Blocker if has_backspin => (Stroke::Backspin, 0.0),
            Style::AllRounder if happens(chop_chance) => (Stroke::Backspin, 0.0),
            Style::AllRounder if fast && happens(0.5) => (Stroke::Block, 0.0),
            Style::AllRounder => (Stroke::Topspin, aggression),
            Style::Looper if has_backspin => (Stroke::Topspin, 1.0),
            Style::Looper => (Stroke::Topspin, aggression * if short { 0.5 } else { 1.8 }),
            Style::Blocker => (Stroke::Block, 0.0),
            Style::Chopper if has_backspin && happens(0.6 * aggression) => (Stroke::Topspin, 1.0),
            Style::Chopper => (Stroke::Backspin, aggression),
        }
    }
}

impl Style {
    /// The degrees that are added to the error in the face's angle. Each style has one kind of ball
    /// that it plays badly. An all-rounder is also less sure of a low push, which rewards a player
    /// who answers its backspin with backspin.
    pub(super) fn added_unsteadiness(self, situation: &ShotSituation) -> f32 {
        let (ball, spin) = (situation.ball, Spin::of(&situation.ball));
        match self {
            Self::AllRounder if ball.position.x.abs() > WIDE_OFFSET => 2.1,
            Self::AllRounder if has_backspin(spin) && ball.position.y < LOW_HEIGHT => 0.5,
            Self::Looper if has_backspin(spin) => 0.5,
            Self::Blocker if spin.top > HEAVY_TOPSPIN => 0.7,
            Self::Chopper if ball.position.z < SHORT_DEPTH => 1.4,
            _ => 0.0,
        }
    }

    /// How far behind the end line a player of this style waits, m.
    pub(super) fn waiting_distance(self) -> f32 {
        match self {
            Self::AllRounder => 0.3,
            Self::Looper => 0.45,
            Self::Blocker => 0.1,
            Self::Chopper => 0.75,
        }
    }

    /// How far behind the apex of the bounce the hand is placed, m. An offset beyond the assist's
    /// reach takes the ball on the rise if negative, or on the fall if positive.
    pub(super) fn depth_offset(self) -> f32 {
        match self {
            Self::AllRounder | Self::Looper => 0.0,
            Self::Blocker => -0.55,
            Self::Chopper => 0.6,
        }
    }
}
