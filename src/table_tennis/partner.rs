//! A computer player who wants the rally to go on.

use bevy::prelude::*;

use super::{
    match_state::Match,
    opponent::{ApplySkill, Skill},
    pattern::{PartnerShot, Pattern},
    serving::Server,
    tactics::Tactic,
};
use crate::{
    physics::{BodyId, Court, End, Motion, Spin, Surface},
    practice::{Across, Depth, Drill, Machine, Spot},
    striking::{
        Arm, FULL_SIDESPIN, Hand, InPlay, Perception, ShotPlacement, StrikingSystems, Stroke,
        has_backspin,
    },
};

/// How hard a partner plays its usual ball, and a stroke that a pattern asks for, 0 to 1.
const GENTLE_STRENGTH: f32 = 0.25;
const ASKED_STRENGTH: f32 = 0.7;

/// A shot with less topspin or backspin than this, rev/s, is played as a block.
const MIN_STROKE_SPIN: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        (apply_skill, offer_serve.run_if(not(resource_exists::<Match>)))
            .chain()
            .after(ApplySkill)
            .before(StrikingSystems::Feed),
    );
}

/// Plays its entity's [`Arm`] gently to one spot. With no match, machine or pattern, it also serves.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq)]
#[reflect(Component, Default)]
#[require(Perception)]
#[non_exhaustive]
pub struct Partner {
    /// Where it plays each ball, or as near to that as an arm can aim.
    pub to: Spot,
}

impl Default for Partner {
    fn default() -> Self {
        Self::new(Spot::Zone(Across::Middle, Depth::Long))
    }
}

impl Partner {
    /// A partner who plays `to` that spot.
    pub const fn new(to: Spot) -> Self {
        Self { to }
    }

    pub(super) fn skill() -> Skill {
        Skill::of(u8::MAX)
    }
}

impl PartnerShot {
    /// The shot from `end`, to someone who plays with `hand`. `reply` is the rubber that will meet
    /// the ball, and that ball at the top of its bounce in the partner's frame. A serve has none.
    pub(super) fn tactic(
        self,
        court: &Court,
        (end, hand): (End, Hand),
        reply: Option<(Surface, &Motion)>,
    ) -> Tactic {
        let ShotPlacement { aim, length } =
            ShotPlacement::of(court.seen_from(end, self.to.point(court, end.other(), hand)), court);
        let by_spin = self.spin.map(|spin| match spin.top {
            MIN_STROKE_SPIN.. => Stroke::Topspin,
            top if top <= -MIN_STROKE_SPIN => Stroke::Backspin,
            _ => Stroke::Block,
        });
        // These rubbers hardly grip, so their holder blocks, and the ball's spin comes back reversed.
        let is_slick = matches!(reply, Some((Surface::LongPips | Surface::AntiSpin, _)));
        let asked = self.stroke.or(by_spin);
        let stroke =
            asked.unwrap_or(if is_slick && !self.attack { Stroke::Block } else { Stroke::Topspin });
        let is_long_topspin = |(_, ball): (Surface, &Motion)| {
            !has_backspin(Spin::of(ball)) && ball.position.z > 0.5 * court.length
        };
        Tactic {
            stroke,
            strength: match asked {
                _ if self.attack => 1.0,
                Some(_) => ASKED_STRENGTH,
                None => GENTLE_STRENGTH,
            },
            attack: self.attack && reply.is_some(),
            aim,
            length,
            sidespin: self.spin.map_or(0.0, |spin| spin.side / FULL_SIDESPIN),
            spin: self.spin,
            stands_back: stroke == Stroke::Backspin && reply.is_some_and(is_long_topspin),
        }
    }
}

pub(super) fn apply_skill(mut partners: Query<(&mut Arm, &mut Perception), Changed<Partner>>) {
    for (mut arm, mut perception) in &mut partners {
        Partner::skill().apply(&mut arm, &mut perception);
        // A partner plays the stroke that it is asked for against any spin, and keeps it low.
        arm.repertoire.needs_spin_reading = false;
    }
}

pub(super) fn offer_serve(
    partners: Query<(Entity, &BodyId, Option<&Drill>), With<Partner>>,
    busy: Query<(), Or<(With<InPlay>, With<Server>, With<Machine>, With<Pattern>)>>,
    mut commands: Commands,
) {
    if let Some((partner, _, drill)) = partners.iter().min_by_key(|(_, id, _)| **id)
        && drill.is_none_or(|drill| !drill.finished)
        && busy.is_empty()
    {
        commands.entity(partner).insert(Server::default());
    }
}
