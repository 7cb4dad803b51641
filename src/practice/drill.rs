//! Scores a player's returns of a machine's balls.

use bevy::prelude::*;

use super::{
    feeding::{FedBall, FedBalls, FedBy, Feed, Rallies},
    machine::{Machine, Tuning},
    schedule::PracticeSystems,
    target::{Prize, Target},
};
use crate::{
    physics::{BodyId, KeepState, Spin},
    soft::Fractured,
    striking::{BallProgress, Ending, Expiry, InPlay, LastShot, Progress, StrikingSystems, Stroke},
};

/// In a quiz, less topspin or backspin than this, rev/s, is no spin.
const QUIZ_SPIN_THRESHOLD: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.keep_component::<Drill>().keep_component::<Target>().keep_component::<Prize>();
    app.add_message::<Fractured>();
    app.register_required_components::<Target, BodyId>();
    app.register_required_components::<Machine, Drill>().add_systems(
        FixedUpdate,
        (tally_returns, score_targets, score_prizes, score_quiz, detect_finish)
            .chain()
            .in_set(PracticeSystems::Count)
            .in_set(StrikingSystems::Judge),
    );
}

/// The results so far against a [`Machine`].
#[derive(Component, Reflect, Debug, Clone, Default, PartialEq, Eq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Drill {
    /// For each of the machine's shots, once any ball has been counted.
    pub shots: Vec<Tally>,
    /// Returns in a row.
    pub streak: u32,
    /// The longest streak.
    pub best_streak: u32,
    /// One for each return that landed, one for each right answer in a quiz, and the points of
    /// each [`Target`] that was hit, each [`Prize`] that was won, each solid that was knocked down
    /// and each goal that was scored.
    pub score: u32,
    /// In a quiz, the balls whose spin was read right.
    pub read_right: u32,
    /// In a quiz, whether the latest ball's spin was read right. An unstruck ball counts as wrong.
    pub last_reading: Option<bool>,
    /// Whether a counted drill has fed its last ball, and that ball has been decided.
    pub finished: bool,
}

/// What became of some balls. A ball counts once it is decided, and a bad feed never does.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Returned onto the other half.
    pub landed: u32,
    /// Touched, but not landed.
    pub faults: u32,
    /// Never touched.
    pub whiffs: u32,
}

impl Tally {
    /// All the balls that have been decided.
    pub fn balls(&self) -> u32 {
        self.landed + self.faults + self.whiffs
    }
}

impl Drill {
    /// Counts a return of the `shot` with that index, which landed.
    pub(crate) fn count_return(&mut self, shot: usize) {
        self.shots[shot].landed += 1;
        self.score = self.score.saturating_add(1);
        self.streak += 1;
        self.best_streak = self.best_streak.max(self.streak);
    }

    pub(crate) fn count_miss(&mut self, shot: usize, ending: Ending) {
        let tally = &mut self.shots[shot];
        *(if ending.is_whiff() { &mut tally.whiffs } else { &mut tally.faults }) += 1;
        self.streak = 0;
    }

    /// All shots together.
    pub fn total(&self) -> Tally {
        self.shots.iter().fold(Tally::default(), |sum, tally| Tally {
            landed: sum.landed + tally.landed,
            faults: sum.faults + tally.faults,
            whiffs: sum.whiffs + tally.whiffs,
        })
    }
}

pub(super) fn tally_returns(
    mut messages: MessageReader<BallProgress>,
    mut balls: Query<(&FedBy, &FedBall, &mut InPlay, &mut Expiry)>,
    rallies: Rallies,
    mut machines: Query<(&Machine, &Transform, &mut Drill)>,
) {
    for message in messages.read() {
        let Ok((fed_by, fed, mut play, mut expiry)) = balls.get_mut(message.ball) else { continue };
        let Ok((machine, transform, mut drill)) = machines.get_mut(fed_by.0) else { continue };
        let drill = &mut *drill;
        drill.shots.resize(machine.shots.len().max(fed.shot + 1), Tally::default());
        let own_end = machine.court.end_of(transform.translation);
        match message.progress {
            // Only the return of the feed counts, and not the rally that may follow.
            _ if message.play.strokes() > 1 => {}
            Progress::Landed(end) if end == own_end => {
                drill.count_return(fed.shot);
                if rallies.follow_feeds_from(own_end) {
                    *expiry = Expiry::AFTER_PLAY;
                } else {
                    play.stop();
                }
            }
            Progress::Ended { loser, ending } if loser != own_end => {
                drill.count_miss(fed.shot, ending);
            }
            _ => {}
        }
    }
}

fn score_targets(
    mut messages: MessageReader<BallProgress>,
    mut targets: Query<(&Transform, &mut Target)>,
    balls: Query<&FedBy>,
    mut drills: Query<&mut Drill>,
) {
    for message in messages.read() {
        if !matches!(message.progress, Progress::Landed(_)) || message.play.strokes() == 0 {
            continue;
        }
        for (transform, mut target) in &mut targets {
            let points = target.score(message.after.position - transform.translation);
            if let Ok(mut drill) = balls.get(message.ball).and_then(|by| drills.get_mut(by.0)) {
                drill.score = drill.score.saturating_add(points);
            }
        }
    }
}

fn score_prizes(
    mut messages: MessageReader<Fractured>,
    mut prizes: Query<&mut Prize>,
    balls: Query<(&FedBy, &InPlay)>,
    mut drills: Query<&mut Drill>,
) {
    for message in messages.read() {
        if let Some((fed_by, play)) = message.ball.and_then(|ball| balls.get(ball).ok())
            && let (Ok(mut prize), Ok(mut drill)) =
                (prizes.get_mut(message.jelly), drills.get_mut(fed_by.0))
            && play.strokes() > 0
            && !prize.is_won
        {
            prize.is_won = true;
            drill.score = drill.score.saturating_add(prize.points);
        }
    }
}

fn score_quiz(
    mut messages: MessageReader<BallProgress>,
    balls: Query<(&FedBy, &FedBall)>,
    shots: Query<&LastShot>,
    mut machines: Query<(&Machine, &mut Drill)>,
) {
    for message in messages.read() {
        let Ok((fed_by, fed)) = balls.get(message.ball) else { continue };
        let Ok((Machine { quiz: true, .. }, mut drill)) = machines.get_mut(fed_by.0) else {
            continue;
        };
        let right = match message.progress {
            _ if message.play.strokes() > 1 => continue,
            Progress::Struck(_) => shots
                .iter()
                .any(|shot| shot.ball == message.ball && shot.stroke == correct_answer(fed.spin)),
            Progress::Ended { ending, .. } if ending.is_whiff() && message.play.strokes() == 0 => {
                false
            }
            _ => continue,
        };
        drill.last_reading = Some(right);
        drill.read_right += u32::from(right);
        drill.score = drill.score.saturating_add(right.into());
    }
}

/// The stroke that is the right answer to a ball with `spin`, in a quiz.
fn correct_answer(spin: Spin) -> Stroke {
    match spin.top {
        QUIZ_SPIN_THRESHOLD.. => Stroke::Topspin,
        top if top <= -QUIZ_SPIN_THRESHOLD => Stroke::Backspin,
        _ => Stroke::Block,
    }
}

pub(super) fn detect_finish(
    mut machines: Query<(&Feed, &Tuning, Option<&FedBalls>, &mut Drill)>,
    balls: Query<&InPlay>,
) {
    for (feed, tuning, fed, mut drill) in &mut machines {
        let decided = || {
            balls
                .iter_many(fed.iter().flat_map(|fed| fed.iter()))
                .all(|play| play.receiver().is_none())
        };
        if !drill.finished && feed.fed() > 0 && feed.next(tuning).is_none() && decided() {
            drill.finished = true;
        }
    }
}
