//! A computer player's level and style, and the perception, arm and rubber that they give it.

use std::{fmt, ops::RangeInclusive};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::player::REACH;
use crate::{
    physics::{Collider, Surface},
    striking::{Arm, Perception, StrikingSystems},
};

/// A blocker pushes through the ball at this speed, m/s.
const BLOCKER_FORWARD_SPEED: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, apply_skill.in_set(ApplySkill).before(StrikingSystems::Feed));
}

/// The system set in which a change of level or style takes effect.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ApplySkill;

/// Plays its entity's [`Arm`] to win, through the same [`Intent`](crate::striking::Intent) as a
/// person. Both fields may be changed during play.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[reflect(Component, Default)]
#[require(Perception)]
#[non_exhaustive]
pub struct Opponent {
    /// From 1, a beginner, to 10. Any other counts as the nearest of those.
    pub level: u8,
    /// How it likes to play.
    pub style: Style,
}

impl Default for Opponent {
    fn default() -> Self {
        Self::new(3, Style::default())
    }
}

/// How an [`Opponent`] likes to play.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Drives, blocks fast balls, and pushes short ones.
    #[default]
    AllRounder,
    /// Plays topspin against everything, and attacks whenever it can.
    Looper,
    /// Stays at the table, and sends the pace back at wide angles.
    Blocker,
    /// Stands back and chops, with long pips on the backhand.
    Chopper,
}

impl Style {
    /// Every style.
    pub const ALL: &[Self] = &[Self::AllRounder, Self::Looper, Self::Blocker, Self::Chopper];

    /// How to beat it, as a sentence.
    #[cfg(feature = "game")]
    pub(crate) fn weakness(self) -> &'static str {
        match self {
            Self::AllRounder => "Play to the corners.",
            Self::Looper => "Give it backspin.",
            Self::Blocker => "Attack with heavy topspin.",
            Self::Chopper => "Drop the ball short.",
        }
    }
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AllRounder => "All-rounder",
            Self::Looper => "Looper",
            Self::Blocker => "Blocker",
            Self::Chopper => "Chopper",
        })
    }
}

/// Marks a paddle whose rubber stays as it is, whatever its holder's style.
#[derive(Component, Reflect, Debug, Clone, Copy, Default)]
#[reflect(Component)]
pub(crate) struct ChosenRubber;

/// The parameters that a level sets.
#[derive(Debug, Clone, Copy)]
pub(super) struct Skill {
    /// As in [`Perception`].
    delay: f32,
    velocity_error: f32,
    spin_error: f32,
    /// As in [`Arm`].
    pub unsteadiness: f32,
    /// The factor on the errors that a weakness adds.
    pub weakness_scale: f32,
    /// The hand's top speed, m/s.
    pub hand_speed: f32,
    /// How hard the buttons are pressed, 0 to 1.
    pub strength: f32,
    /// How wide it aims, and how much it varies length and sidespin, 0 to 1.
    pub placement_range: f32,
    /// The fraction of suitable balls that an all-rounder attacks.
    pub aggression: f32,
    /// The chance that it notices backspin.
    pub spin_reading: f32,
    /// How much it favours the shots that have been working, 0 to 1.
    pub adaptability: f32,
}

/// The value at `level` of a parameter that is given for levels 1, 5 and 10.
fn interpolate(level: u8, [first, middle, last]: [f32; 3]) -> f32 {
    match f32::from(level.clamp(*Opponent::LEVELS.start(), *Opponent::LEVELS.end())) {
        level @ ..5.0 => first.lerp(middle, (level - 1.0) / 4.0),
        level => middle.lerp(last, (level - 5.0) / 5.0),
    }
}

impl Skill {
    pub fn of(level: u8) -> Self {
        let by_level = |values| interpolate(level, values);
        Self {
            delay: by_level([0.24, 0.18, 0.12]),
            velocity_error: by_level([0.02, 0.008, 0.004]),
            spin_error: by_level([0.2, 0.065, 0.03]),
            unsteadiness: by_level([0.9, 0.3, 0.12]),
            weakness_scale: by_level([1.0, 1.0, 0.4]),
            hand_speed: by_level([1.2, 2.05, 3.2]),
            strength: by_level([0.2, 0.8, 1.0]),
            placement_range: by_level([0.3, 0.85, 1.0]),
            aggression: by_level([0.0, 0.55, 0.8]),
            spin_reading: by_level([0.4, 0.95, 1.0]),
            adaptability: by_level([0.0, 0.9, 1.0]),
        }
    }

    pub fn apply(&self, arm: &mut Arm, perception: &mut Perception) {
        arm.unsteadiness = self.unsteadiness;
        perception.delay = self.delay;
        perception.velocity_error = self.velocity_error;
        perception.spin_error = self.spin_error;
    }
}

impl Opponent {
    /// The levels that there are.
    pub const LEVELS: RangeInclusive<u8> = 1..=10;

    /// An opponent of that level and style.
    pub const fn new(level: u8, style: Style) -> Self {
        Self { level, style }
    }

    /// The level's skill, scaled so that the styles are even. The factors on the errors and on the
    /// hand's speed were fitted to matches between the styles.
    pub(super) fn skill(self) -> Skill {
        let (errors, hand_speed) = match self.style {
            Style::AllRounder => ([1.0; 3], [1.0; 3]),
            Style::Looper => ([1.15, 1.6, 1.05], [1.0, 0.74, 0.87]),
            Style::Blocker => ([2.0, 0.75, 0.8], [1.15, 1.42, 1.3]),
            Style::Chopper => ([0.95, 0.72, 0.45], [0.8, 1.08, 1.22]),
        };
        let (mut skill, errors) = (Skill::of(self.level), interpolate(self.level, errors));
        skill.spin_error *= errors;
        skill.velocity_error *= errors;
        skill.unsteadiness *= errors;
        skill.hand_speed *= interpolate(self.level, hand_speed);
        skill
    }
}

fn apply_skill(
    mut opponents: Query<
        (&Opponent, &mut Arm, &mut Perception, &mut Collider, Has<ChosenRubber>),
        Changed<Opponent>,
    >,
) {
    for (opponent, mut arm, mut perception, mut collider, has_chosen) in &mut opponents {
        opponent.skill().apply(&mut arm, &mut perception);
        // With full reach, the assist would make every style strike at the apex of the bounce.
        let has_short_reach = matches!(opponent.style, Style::Blocker | Style::Chopper);
        arm.range.reach.y = REACH.y * if has_short_reach { 0.5 } else { 1.0 };
        arm.repertoire.block.forward =
            if opponent.style == Style::Blocker { BLOCKER_FORWARD_SPEED } else { 0.0 };
        if !has_chosen {
            let chops = opponent.style == Style::Chopper;
            let backhand = if chops { Surface::LongPips } else { Surface::Inverted };
            *collider = collider.clone().with_faces(Surface::Inverted, backhand);
        }
    }
}
