//! A rally whose strokes are set in advance, for a pupil and a partner.

use bevy::prelude::*;

use super::{opponent::Opponent, pattern_drill::PatternProgress};
use crate::{
    physics::{BodyId, End, Random, Spin},
    practice::{Drill, Spot},
    striking::Stroke,
};

/// The first stroke is the serve, and the two players strike in turn.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component)]
#[require(BodyId, Drill, PatternProgress)]
pub(crate) struct Pattern {
    pub strokes: Vec<PatternStroke>,
    /// The strokes from this index on are played this many times in all.
    pub repeat: (usize, u32),
    /// How the partner plays the point out after the last stroke. With none, the rally stops there.
    pub free_ending: Option<Opponent>,
    /// How many rallies make the drill. With none it never ends.
    pub rallies: Option<u32>,
    pub pupil_end: End,
}

#[derive(Reflect, Debug, Clone, PartialEq)]
pub(crate) enum PatternStroke {
    Pupil(PupilStroke),
    /// One of these, chosen by weight.
    Partner(Vec<PartnerShot>),
}

#[derive(Reflect, Debug, Clone, PartialEq)]
pub(crate) struct PupilStroke {
    /// The instruction, and the row of the results.
    pub name: String,
    pub stroke: Option<Stroke>,
    /// The target: its middle, and its radius in m.
    pub target: Option<(Spot, f32)>,
}

#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
pub(crate) struct PartnerShot {
    pub to: Spot,
    /// With none, the stroke follows from the spin, or else from the rubber.
    pub stroke: Option<Stroke>,
    pub spin: Option<Spin>,
    pub attack: bool,
    pub weight: f32,
}

impl PartnerShot {
    /// The partner's usual ball.
    pub const fn new(to: Spot) -> Self {
        Self { to, stroke: None, spin: None, attack: false, weight: 1.0 }
    }
}

impl Pattern {
    /// The index of the stroke to play when the ball has had `strokes`, until the pattern ends.
    pub fn index(&self, strokes: u32) -> Option<usize> {
        let (first, times) = self.repeat;
        let Some(past) = (strokes as usize).checked_sub(first) else {
            return Some(strokes as usize);
        };
        let period = self.strokes.len() - first;
        (past / period < times as usize).then(|| first + past % period)
    }

    /// What the pupil is to play when the ball has had `strokes`, with its index.
    pub fn pupil_stroke(&self, strokes: u32) -> Option<(usize, &PupilStroke)> {
        let index = self.index(strokes)?;
        match &self.strokes[index] {
            PatternStroke::Pupil(stroke) => Some((index, stroke)),
            PatternStroke::Partner(_) => None,
        }
    }

    /// Draws the partner's shot for a ball that has had `strokes`.
    pub fn partner_shot(&self, strokes: u32, random: &mut Random) -> Option<PartnerShot> {
        let PatternStroke::Partner(shots) = &self.strokes[self.index(strokes)?] else {
            return None;
        };
        Some(shots[random.weighted_index(shots.iter().map(|shot| shot.weight))])
    }

    pub fn server(&self) -> End {
        match self.strokes[0] {
            PatternStroke::Pupil(_) => self.pupil_end,
            PatternStroke::Partner(_) => self.pupil_end.other(),
        }
    }
}
