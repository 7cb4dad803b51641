//! Follows a person's strokes, and adds an entry to the log when the drill or the match ends.

use bevy::{math::I16Vec2, prelude::*};
use chrono::Local;

use super::{
    entry::{Category, Entry, SuccessRate},
    log_file::ProgressLog,
};
use crate::{
    career::{Profiles, Unranked},
    physics::{BodyId, Court, Spin},
    practice::Drill,
    recording::Playback,
    scene::{SceneSpawned, SpawnedScene},
    settings::Notices,
    striking::{Arm, BallProgress, Ending, InPlay, Progress, Teammate},
    table_tennis::{Match, Player},
};

/// An entry keeps this many of its latest landings, so that 10,000 entries fit a browser's storage.
const MAX_LANDINGS: usize = 40;

/// A drill with no end is never logged, so its attempts are forgotten from this many on.
const MAX_ATTEMPTS: usize = 20_000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Attempts>()
        .add_observer(|_: On<SceneSpawned>, mut attempts: ResMut<Attempts>| *attempts = default())
        .add_systems(FixedPostUpdate, follow.run_if(resource_exists::<Court>))
        .add_systems(PostUpdate, log_finished.run_if(not(resource_exists::<Playback>)));
}

#[derive(Resource, Default)]
struct Attempts {
    all: Vec<Attempt>,
    is_logged: bool,
}

/// A ball that was the person's to return or to serve.
struct Attempt {
    /// When it landed on their half, or was served, in seconds on the clock.
    time: f64,
    /// The ball, and its strokes once they have struck it.
    stroke: (BodyId, u32),
    /// Its spin and its side. A serve has neither.
    categories: Option<[Category; 2]>,
    landing: Option<I16Vec2>,
}

fn follow(
    court: Res<Court>,
    mut steps: MessageReader<BallProgress>,
    players: Query<(&BodyId, &Arm, Option<&Teammate>), With<Player>>,
    balls: Query<(&BodyId, &InPlay)>,
    mut attempts: ResMut<Attempts>,
) {
    // With several people, the profile is the first one's.
    let Some((_, arm, teammate)) = players.iter().min_by_key(|(id, ..)| **id) else {
        return steps.clear();
    };
    for step in steps.read() {
        let Ok((&ball, play)) = balls.get(step.ball) else { continue };
        let strokes = step.play.strokes();
        let (all, time) = (&mut attempts.all, step.time);
        // After a rewind, what is now in the future has not happened.
        while all.pop_if(|attempt| attempt.time >= time).is_some() {}
        let own = all.iter().rposition(|attempt| attempt.stroke == (ball, strokes));
        let place = court.seen_from(arm.end, step.after.position);
        match (step.progress, own) {
            (Progress::Landed(_), _) if step.play.is_net_serve() && strokes > 0 => {
                all.retain(|attempt| attempt.stroke != (ball, strokes));
            }
            // A pattern's last stroke ends the rally as it lands.
            (Progress::Landed(end), _) if end == arm.end && play.receiver().is_none() => {}
            (Progress::Landed(end), _) if end == arm.end && !Teammate::waits(teammate) => {
                let categories = [
                    Category::of_spin(Spin::of(&step.before)),
                    Category::of_side(place.x * arm.hand.side()),
                ];
                all.push(Attempt {
                    time,
                    stroke: (ball, strokes + 1),
                    categories: Some(categories),
                    landing: None,
                });
            }
            (Progress::Struck(end), None)
                if end == arm.end
                    && step.play.is_serve()
                    && step.by.is_some_and(|by| players.contains(by)) =>
            {
                all.push(Attempt {
                    time,
                    stroke: (ball, strokes),
                    categories: None,
                    landing: None,
                });
            }
            (Progress::Landed(end), Some(index)) if end != arm.end => {
                all[index].landing =
                    Some((100.0 * Vec2::new(place.x, -place.z)).round().as_i16vec2());
            }
            (Progress::Ended { loser, ending }, Some(index))
                if loser == arm.end && !ending.is_whiff() && ending != Ending::Volley =>
            {
                all[index].landing = None;
            }
            // The return may have landed before a rewind.
            (Progress::Ended { .. }, _) => {
                if let Some(missed) = all.iter_mut().rfind(|it| it.stroke == (ball, strokes + 1)) {
                    missed.landing = None;
                }
            }
            _ => {}
        }
        if all.len() > MAX_ATTEMPTS {
            all.drain(..MAX_ATTEMPTS / 2);
        }
    }
}

fn log_finished(
    (scene, game): (If<Res<SpawnedScene>>, Option<Res<Match>>),
    (profiles, unranked): (Res<Profiles>, Res<Unranked>),
    drills: Query<&Drill>,
    players: Query<(Entity, &BodyId), With<Player>>,
    mut attempts: ResMut<Attempts>,
    (mut log, mut notices): (ResMut<ProgressLog>, ResMut<Notices>),
) {
    let Some((person, _)) =
        players.iter().min_by_key(|(_, id)| **id).filter(|_| !attempts.is_logged)
    else {
        return;
    };
    let (score, conceded) = match game {
        Some(game) if game.winner().is_some() => {
            let side = usize::from(game.paddles_of(1).any(|paddle| paddle == person));
            (game.games()[side], Some(game.games()[1 - side]))
        }
        None if !drills.is_empty() && drills.iter().all(|drill| drill.finished) => {
            (drills.iter().map(|drill| drill.score).fold(0, u32::saturating_add), None)
        }
        _ => return,
    };
    attempts.is_logged = true;
    let mut entry = Entry {
        date: Local::now().fixed_offset(),
        title: scene.0.0.title(),
        score,
        conceded,
        is_unranked: unranked.0,
        total: default(),
        rates: default(),
        landings: attempts
            .all
            .iter()
            .rev()
            .filter_map(|it| it.landing)
            .take(MAX_LANDINGS)
            .collect(),
    };
    for attempt in &attempts.all {
        let one = SuccessRate { landed: attempt.landing.is_some().into(), balls: 1 };
        entry.total.add(one);
        attempt.categories.into_iter().flatten().for_each(|it| entry.rates[it as usize].add(one));
    }
    if let Err(error) = log.add(profiles.current().id, entry) {
        notices.post(format!("This result is not saved: {error}"));
    }
}
