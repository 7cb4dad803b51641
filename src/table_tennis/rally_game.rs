//! A rally with a partner as a game: each return scores, and the partner plays harder as the score rises.

use bevy::prelude::*;

use super::{match_flow::call_for_serve, tactics::Tactic};
use crate::{
    physics::{KeepState, Random},
    practice::{Drill, PracticeSystems, Tally},
    striking::{Arm, BallProgress, Progress, StrikingSystems},
};

/// The partner's topspin and width reach their maximum at this score.
const FULL_STRENGTH_SCORE: f32 = 24.0;

/// Between these scores, the chance that the partner attacks rises from 0 to 1.
const ATTACK_SCORES: (f32, f32) = (16.0, 48.0);

pub(super) fn plugin(app: &mut App) {
    app.keep_component::<RallyGame>().add_systems(
        FixedUpdate,
        score.in_set(StrikingSystems::Judge).after(PracticeSystems::Count).before(call_for_serve),
    );
}

/// On a [`Partner`](super::Partner), whose [`Drill`] then counts the other end's returns.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[reflect(Component)]
#[require(Drill)]
pub(crate) struct RallyGame {
    /// The misses that are left before the game ends.
    pub lives: u32,
}

impl RallyGame {
    /// The partner's `gentle` shot, made as hard as `score` calls for.
    pub(super) fn quicken(gentle: Tactic, score: u32, random: &mut Random) -> Tactic {
        let effort = (score as f32 / FULL_STRENGTH_SCORE).min(1.0);
        let attack_chance = f32::inverse_lerp(ATTACK_SCORES.0, ATTACK_SCORES.1, score as f32);
        Tactic {
            strength: gentle.strength.lerp(1.0, effort),
            aim: gentle.aim.lerp(random.symmetric(1.0), effort),
            attack: random.uniform() < attack_chance,
            ..gentle
        }
    }
}

pub(super) fn score(
    mut steps: MessageReader<BallProgress>,
    mut games: Query<(&Arm, &mut RallyGame, &mut Drill)>,
) {
    for step in steps.read() {
        for (arm, mut game, mut drill) in games.iter_mut().filter(|(.., drill)| !drill.finished) {
            drill.shots.resize(1, Tally::default());
            match step.progress {
                Progress::Landed(end) if end == arm.end => drill.count_return(0),
                Progress::Ended { loser, ending } if loser != arm.end => {
                    drill.count_miss(0, ending);
                    game.lives = game.lives.saturating_sub(1);
                    drill.finished = game.lives == 0;
                }
                _ => {}
            }
        }
    }
}
