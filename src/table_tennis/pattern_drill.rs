//! Runs a [`Pattern`] as a drill: calls for each serve, and scores the pupil's strokes.

use bevy::prelude::*;

use super::{
    match_flow::judge,
    opponent::ApplySkill,
    partner::Partner,
    pattern::{Pattern, PupilStroke},
    serving::{Server, TossedBy},
};
use crate::{
    physics::{BodyId, Court, KeepState},
    practice::{Drill, PracticeSystems, Tally},
    striking::{Arm, BallProgress, Ending, InPlay, LastShot, Progress, StrikingSystems},
};

pub(super) fn plugin(app: &mut App) {
    app.keep_component::<Pattern>().keep_component::<PatternProgress>().add_systems(
        FixedUpdate,
        (
            start_rally
                .after(ApplySkill)
                .after(super::partner::apply_skill)
                .before(super::partner::offer_serve),
            (score, find_task)
                .chain()
                .in_set(StrikingSystems::Judge)
                .after(PracticeSystems::Count)
                .after(super::rally_game::score)
                .before(judge),
        )
            .run_if(any_with_component::<Pattern>)
            .run_if(resource_exists::<Court>),
    );
}

/// What a pattern's [`Drill`] does not count.
#[derive(Component, Reflect, Debug, Clone, Default, PartialEq)]
#[reflect(Component)]
pub(crate) struct PatternProgress {
    pub rallies: u32,
    /// The rallies in which the pupil landed every stroke that the partner's play allowed.
    pub completed: u32,
    /// The points of free endings that the pupil won, and lost.
    pub points: [u32; 2],
    /// For each stroke, how often it was of the kind that was asked and landed on its target.
    pub as_asked: Vec<u32>,
    /// The index of the pupil's stroke that is in the air, or else of the next.
    pub task: Option<usize>,
    /// The middle and radius of that stroke's target.
    pub target: Option<(Vec3, f32)>,
}

fn start_rally(
    pattern: Single<(&Pattern, &Drill)>,
    arms: Query<(Entity, &BodyId, &Arm)>,
    busy: Query<(), Or<(With<TossedBy>, With<Server>)>>,
    mut commands: Commands,
) {
    let (pattern, drill) = *pattern;
    let servers = arms.iter().filter(|(.., arm)| arm.end == pattern.server());
    if let Some((server, ..)) = servers.min_by_key(|(_, id, _)| **id)
        && busy.is_empty()
        && !drill.finished
    {
        commands.entity(server).insert(Server::default());
    }
}

impl PupilStroke {
    /// The middle and radius of the target. A zone follows the partner's hand.
    pub(crate) fn disc(
        &self,
        court: &Court,
        pattern: &Pattern,
        partner: Option<&Arm>,
    ) -> Option<(Vec3, f32)> {
        let (spot, radius) = self.target?;
        let hand = partner.map(|arm| arm.hand).unwrap_or_default();
        Some((spot.point(court, pattern.pupil_end.other(), hand), radius))
    }
}

fn score(
    court: Res<Court>,
    mut steps: MessageReader<BallProgress>,
    pattern: Single<(&Pattern, &mut PatternProgress, &mut Drill)>,
    partners: Query<&Arm, With<Partner>>,
    shots: Query<(&Arm, &LastShot)>,
    mut balls: Query<&mut InPlay, With<TossedBy>>,
) {
    let (pattern, mut progress, mut drill) = pattern.into_inner();
    for step in steps.read() {
        let Ok(mut play) = balls.get_mut(step.ball) else { continue };
        drill.shots.resize(pattern.strokes.len(), Tally::default());
        progress.as_asked.resize(pattern.strokes.len(), 0);
        let strokes = step.play.strokes();
        match step.progress {
            // A let.
            Progress::Landed(_) if step.play.is_net_serve() => play.stop(),
            Progress::Landed(_) => {
                if let Some((index, asked)) = pattern.pupil_stroke(strokes - 1) {
                    drill.count_return(index);
                    let is_on_target =
                        asked.disc(&court, pattern, partners.iter().next()).is_none_or(
                            |(at, radius)| at.xz().distance(step.after.position.xz()) <= radius,
                        );
                    let played = shots.iter().find(|(arm, _)| arm.end == pattern.pupil_end);
                    let is_of_kind = asked
                        .stroke
                        .is_none_or(|stroke| played.is_some_and(|(_, shot)| shot.stroke == stroke));
                    progress.as_asked[index] += u32::from(is_on_target && is_of_kind);
                    drill.score += u32::from(is_on_target && is_of_kind);
                }
                if pattern.index(strokes - 1).is_some() && pattern.index(strokes).is_none() {
                    progress.completed += 1;
                    if pattern.free_ending.is_none() {
                        play.stop();
                        progress.rallies += 1;
                    }
                }
            }
            Progress::Ended { loser, ending } => {
                let is_unplayed = ending.is_whiff() || ending == Ending::Volley;
                let failed = strokes.saturating_sub(u32::from(!is_unplayed));
                let is_pupils = loser == pattern.pupil_end;
                if ending == Ending::TossMissed || failed == 0 && !is_pupils {
                    continue;
                }
                progress.rallies += 1;
                match pattern.index(failed) {
                    Some(index) if is_pupils => drill.count_miss(index, ending),
                    Some(_) => progress.completed += 1,
                    None if is_pupils => progress.points[1] += 1,
                    None => {
                        progress.points[0] += 1;
                        drill.score += 1;
                    }
                }
            }
            Progress::Struck(_) => {}
        }
        drill.finished = pattern.rallies.is_some_and(|rallies| progress.rallies >= rallies);
    }
}

fn find_task(
    court: Res<Court>,
    pattern: Single<(&Pattern, &mut PatternProgress)>,
    partners: Query<&Arm, With<Partner>>,
    balls: Query<&InPlay, With<TossedBy>>,
) {
    let (pattern, mut progress) = pattern.into_inner();
    let first = match balls.iter().find(|play| play.receiver().is_some()) {
        Some(play) if !play.is_playable() => play.strokes() - 1,
        Some(play) => play.strokes(),
        None => 0,
    };
    let task = pattern.pupil_stroke(first).or_else(|| pattern.pupil_stroke(first + 1));
    progress.task = task.map(|(index, _)| index);
    progress.target = task.and_then(|(_, it)| it.disc(&court, pattern, partners.iter().next()));
}
