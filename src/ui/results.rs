//! Detects the end of a lesson, drill or match, and draws the buttons under its results.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui;

use super::{
    lab::PendingTransition,
    online,
    restart::restart,
    screen::{MenuPage, Screen},
    training_plan::TrainingPlan,
    widgets,
};
use crate::{
    career::LessonProgress,
    online::Session,
    practice::Drill,
    recording::Timeline,
    scene::SceneSource,
    table_tennis::{Match, Player},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, detect_finish);
}

fn detect_finish(
    timeline: Timeline,
    game: Option<Res<Match>>,
    lesson: Option<Res<LessonProgress>>,
    drills: Query<&Drill>,
    players: Query<(), With<Player>>,
    mut screen: ResMut<Screen>,
) {
    screen.results = match game {
        _ if screen.title => false,
        _ if lesson.is_some_and(|lesson| lesson.is_passed()) => true,
        Some(game) => game.winner().is_some() && timeline.call().is_none(),
        None => {
            !drills.is_empty() && !players.is_empty() && drills.iter().all(|drill| drill.finished)
        }
    };
}

#[derive(SystemParam)]
pub(super) struct ResultButtons<'w, 's> {
    screen: ResMut<'w, Screen>,
    plan: Option<Res<'w, TrainingPlan>>,
    session: Option<Res<'w, Session>>,
    commands: Commands<'w, 's>,
}

impl ResultButtons<'_, '_> {
    /// Whether there are results, and no menu is over them.
    pub fn are_due(&self) -> bool {
        self.screen.results && self.screen.menu.is_none()
    }

    /// "Again" and "Menu", after the way on in a training plan. A room has buttons of its own.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        if let Some(session) = &self.session {
            return online::result_buttons(ui, session, &mut self.commands);
        }
        match self.plan.as_ref().map(|plan| plan.next()) {
            Some(Some((text, source))) => self.scene(ui, &text, source),
            Some(None) => self.page(ui, "The plan's results", MenuPage::Plan),
            None => {}
        }
        if widgets::wide_button(ui, "Again", "") {
            self.commands.queue(restart);
        }
        if widgets::keyed_button(ui, "Menu", "Esc") {
            self.screen.menu = Some(MenuPage::Main);
        }
    }

    pub fn scene(&mut self, ui: &mut egui::Ui, text: &str, source: SceneSource) {
        if widgets::wide_button(ui, text, "") {
            self.commands.insert_resource(PendingTransition::Play(source));
        }
    }

    pub fn page(&mut self, ui: &mut egui::Ui, text: &str, page: MenuPage) {
        if widgets::wide_button(ui, text, "") {
            self.screen.menu = Some(page);
        }
    }
}
