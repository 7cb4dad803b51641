//! Takes a player through the drills of a training plan.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{
    screen::{MenuPage, Screen},
    widgets,
};
use crate::{
    practice::Drill,
    scene::{SceneOpened, SceneSource, SceneStatus},
    table_tennis::Match,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(follow)
        .add_systems(Update, keep_result.run_if(|screen: Res<Screen>| screen.results));
}

/// It exists from the opening of a plan until a scene is opened that is not one of its drills.
#[derive(Resource)]
pub(super) struct TrainingPlan {
    pub title: String,
    drills: Vec<PlannedDrill>,
    /// The index of the drill that is open.
    current: Option<usize>,
}

struct PlannedDrill {
    title: String,
    source: SceneSource,
    result: Option<String>,
}

fn follow(
    opened: On<SceneOpened>,
    plan: Option<ResMut<TrainingPlan>>,
    (mut screen, mut status): (ResMut<Screen>, ResMut<SceneStatus>),
    mut commands: Commands,
) {
    let scene = &opened.scene;
    if let Some(mut plan) = plan {
        // A plan may hold one drill twice, so the next is preferred, and then the open one.
        let (open, next) = (plan.current, plan.current.map_or(0, |current| current + 1));
        let matching =
            plan.drills.iter().enumerate().filter(|(_, it)| it.source == *scene.source());
        plan.current =
            matching.map(|(index, _)| index).min_by_key(|it| (*it != next, Some(*it) != open));
        if plan.current.is_none() {
            commands.remove_resource::<TrainingPlan>();
        }
    }
    match scene.drills() {
        Ok(drills) if drills.is_empty() || scene.is_replay => {}
        Ok(drills) => {
            let planned = drills.iter().map(|it| PlannedDrill {
                title: it.title(),
                source: it.source().clone(),
                result: None,
            });
            commands.insert_resource(TrainingPlan {
                title: scene.title(),
                drills: planned.collect(),
                current: None,
            });
            screen.menu = Some(MenuPage::Plan);
        }
        Err(error) => status.error = Some(error),
    }
}

fn keep_result(
    mut plan: If<ResMut<TrainingPlan>>,
    game: Option<Res<Match>>,
    drills: Query<&Drill>,
) {
    let Some(current) = plan.current else { return };
    plan.drills[current].result = match game {
        Some(game) => Some(format!("{}–{}", game.games()[0], game.games()[1])),
        None => drills
            .iter()
            .map(Drill::total)
            .map(|it| format!("{} of {}", it.landed, it.balls()))
            .next(),
    };
}

impl TrainingPlan {
    /// The drill after the open one, with the words for its button.
    pub fn next(&self) -> Option<(String, SceneSource)> {
        let index = self.current.map_or(0, |current| current + 1);
        let drill = self.drills.get(index)?;
        Some((
            format!("Next, {} of {}: {}", index + 1, self.drills.len(), drill.title),
            drill.source.clone(),
        ))
    }

    /// Lists the drills with their results, and returns the one that was chosen.
    pub fn show(&self, ui: &mut egui::Ui) -> Option<SceneSource> {
        let rows = self.drills.iter().zip(1..).filter(|(drill, number)| {
            widgets::wide_button(
                ui,
                &format!("{number}. {}", drill.title),
                drill.result.as_deref().unwrap_or_default(),
            )
        });
        rows.fold(None, |_, (drill, _)| Some(drill.source.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{scene::OpenScene, ui::test_support::app_with};

    #[test]
    fn a_plan_that_lists_a_drill_twice_comes_to_its_end() {
        let mut app = app_with(SceneSource::named("hall"));
        let world = app.add_plugins(plugin).world_mut();
        let plan = r#"(drills: ["builtin:mix", "builtin:topspin", "builtin:mix"])"#;
        OpenScene::From(SceneSource::Text(plan.into())).apply(world);
        for _ in 0..3 {
            OpenScene::From(world.resource::<TrainingPlan>().next().unwrap().1).apply(world);
        }
        assert!(world.resource::<TrainingPlan>().next().is_none());
    }

    #[test]
    fn a_plan_offers_its_drills_in_turn_and_ends_when_another_scene_opens() {
        let mut app = app_with(SceneSource::named("hall"));
        let world = app.add_plugins(plugin).world_mut();
        OpenScene::From(SceneSource::named("club-night")).apply(world);
        assert_eq!(world.resource::<Screen>().menu, Some(MenuPage::Plan));
        let mut played = Vec::new();
        while let Some((_, source)) = world.resource::<TrainingPlan>().next() {
            played.push(source.to_string());
            OpenScene::From(source).apply(world);
        }
        assert_eq!((played.len(), played[4].as_str()), (5, "builtin:third-ball"));
        OpenScene::From(SceneSource::named("pool")).apply(world);
        assert!(!world.contains_resource::<TrainingPlan>());
    }
}
