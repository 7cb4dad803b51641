//! The lessons, and which shots count toward each.

use bevy::prelude::*;

use super::profile::Profiles;
use crate::{
    practice::Target,
    scene::{SceneSource, SceneSpawned, SpawnedScene},
    striking::{LastShot, Outcome, Stroke, Timing, has_backspin},
    table_tennis::Player,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(start).add_systems(Update, judge);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Move,
    Topspin,
    Backspin,
    Aim,
    Attack,
    Serve,
    ReadSpin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Lesson {
    pub topic: Topic,
    /// The name of its built-in scene.
    pub scene: &'static str,
    /// The good shots that pass it.
    pub goal: u32,
}

impl Lesson {
    pub const ALL: [Self; 7] = [
        Self { topic: Topic::Move, scene: "learn-move", goal: 8 },
        Self { topic: Topic::Topspin, scene: "learn-topspin", goal: 8 },
        Self { topic: Topic::Backspin, scene: "learn-backspin", goal: 8 },
        Self { topic: Topic::Aim, scene: "learn-aim", goal: 6 },
        Self { topic: Topic::Attack, scene: "learn-attack", goal: 5 },
        Self { topic: Topic::Serve, scene: "learn-serve", goal: 4 },
        Self { topic: Topic::ReadSpin, scene: "learn-read-spin", goal: 6 },
    ];

    pub fn next(self) -> Option<Self> {
        Self::ALL.into_iter().skip_while(|lesson| *lesson != self).nth(1)
    }
}

/// It exists while the scene is a lesson.
#[derive(Resource)]
pub(crate) struct LessonProgress {
    pub lesson: Lesson,
    pub good_shots: u32,
    /// The time of the latest shot that was judged, so that a rewind counts none twice.
    judged_until: f64,
}

impl LessonProgress {
    pub fn is_passed(&self) -> bool {
        self.good_shots >= self.lesson.goal
    }
}

fn start(_: On<SceneSpawned>, scene: Res<SpawnedScene>, mut commands: Commands) {
    let is_open = |lesson: &Lesson| *scene.0.source() == SceneSource::Builtin(lesson.scene.into());
    match Lesson::ALL.into_iter().find(is_open) {
        Some(lesson) => {
            commands.insert_resource(LessonProgress { lesson, good_shots: 0, judged_until: 0.0 });
        }
        None => commands.remove_resource::<LessonProgress>(),
    }
}

fn judge(
    mut progress: If<ResMut<LessonProgress>>,
    shot: Single<&LastShot, With<Player>>,
    targets: Query<&Target>,
    mut profiles: ResMut<Profiles>,
) {
    let has_landed = matches!(shot.outcome, Outcome::Landed(_));
    if !has_landed || shot.time <= progress.judged_until || progress.is_passed() {
        return;
    }
    let count = |is_good: bool| progress.good_shots + u32::from(is_good);
    let suitable = if has_backspin(shot.received) { Stroke::Backspin } else { Stroke::Topspin };
    let good_shots = match progress.lesson.topic {
        Topic::Move => count(true),
        Topic::Topspin => count(shot.stroke == Stroke::Topspin),
        Topic::Backspin => count(shot.stroke == Stroke::Backspin),
        Topic::Aim => targets.iter().map(|target| target.hits).sum(),
        Topic::Attack => count(shot.timing == Some(Timing::Good)),
        Topic::Serve => count(shot.is_serve),
        // These must come in a row, or holding one button would pass.
        Topic::ReadSpin if shot.stroke == suitable => count(true),
        Topic::ReadSpin => 0,
    };
    (progress.good_shots, progress.judged_until) = (good_shots, shot.time);
    if progress.is_passed() {
        profiles.current_mut().lessons.insert(progress.lesson.scene.into());
    }
}
