//! A drill's count while it runs, and its results when it ends.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, RichText},
};

use super::{
    layout::ScreenLayout, pattern, personal_bests, results::ResultButtons, theme, widgets,
};
use crate::{
    career::{Grading, LessonProgress, Unranked},
    physics::BodyId,
    practice::{Drill, Feed, Goal, Machine, Prize, Skittle, Tally, Target},
    recording::Playback,
    scene::{SceneSource, SceneStatus},
    settings::Settings,
    table_tennis::{Match, Pattern, PatternProgress, Player, RallyGame},
};

/// The percentages of landed returns from which a result is shown as good, and as neither good nor bad.
const GOOD_PERCENT: u32 = 70;
const FAIR_PERCENT: u32 = 40;

/// The things in the scene that give points.
#[derive(SystemParam)]
pub(super) struct PointSources<'w, 's> {
    all: Query<'w, 's, (), Or<(With<Target>, With<Prize>, With<Skittle>, With<Goal>)>>,
    skittles: Query<'w, 's, &'static Skittle>,
    goals: Query<'w, 's, &'static Goal>,
}

impl PointSources<'_, '_> {
    fn counts(&self) -> Vec<Figure> {
        let down = self.skittles.iter().filter(|skittle| skittle.is_down()).count();
        let scored: u32 = self.goals.iter().map(|goal| goal.count).sum();
        let down = (!self.skittles.is_empty())
            .then(|| (format!("{down}/{}", self.skittles.count()), "down"));
        down.into_iter()
            .chain((!self.goals.is_empty()).then(|| (scored.to_string(), "in")))
            .collect()
    }
}

/// A value, and its name.
pub(super) type Figure = (String, &'static str);

pub(super) fn show_count(
    mut contexts: EguiContexts,
    status: Res<SceneStatus>,
    settings: Res<Settings>,
    (unranked, lesson): (Res<Unranked>, Option<Res<LessonProgress>>),
    rally_games: Query<(&RallyGame, &Drill)>,
    patterns: Query<(&Pattern, &PatternProgress, &Drill)>,
    machines: Query<(&BodyId, &Machine, &Feed, &Drill)>,
    players: Query<(), With<Player>>,
    sources: PointSources,
    playback: Option<Res<Playback>>,
    game: Option<Res<Match>>,
) -> Result {
    let Some(scene) = status.scene.as_ref().filter(|_| game.is_none() && lesson.is_none()) else {
        return Ok(());
    };
    let key = personal_bests::key(scene);
    let if_it_counts = |result: u32| if unranked.0 { 0 } else { result };
    theme::hud_box(contexts.ctx_mut()?, theme::area("count", Align2::LEFT_TOP, 0.0), |ui| {
        // A long title stops short of the toolbar.
        ui.set_max_width(ScreenLayout::of(ui.ctx()).fit(420.0, 66.0));
        ui.add(egui::Label::new(RichText::new(scene.title()).color(theme::ACCENT)).truncate());
        // A replay does not store these counts.
        if machines.is_empty() && !sources.all.is_empty() && playback.is_none() {
            figures(ui, &sources.counts());
        }
        let record = settings.best_scores.get(&key).copied().unwrap_or(0);
        for (pattern, progress, drill) in &patterns {
            pattern::count(ui, pattern, progress, drill);
        }
        for (game, drill) in &rally_games {
            let record = record.max(if_it_counts(drill.score));
            let shown = [(drill.score, "score"), (record, "record"), (game.lives, "lives")];
            figures(ui, &shown.map(|(value, name)| (value.to_string(), name)));
        }
        for (_, machine, feed, drill) in
            machines.iter().sort::<&BodyId>().filter(|_| !players.is_empty())
        {
            let (total, best) =
                (drill.total(), settings.best_streaks.get(&key).copied().unwrap_or(0));
            let mut shown = vec![
                (format!("{}/{}", total.landed, total.balls()), "returns"),
                (drill.streak.to_string(), "streak"),
                (best.max(if_it_counts(drill.best_streak)).to_string(), "best"),
            ];
            shown.extend(sources.counts());
            if !sources.all.is_empty() {
                shown.push((drill.score.to_string(), "score"));
                shown.push((record.max(if_it_counts(drill.score)).to_string(), "record"));
            }
            shown.extend(machine.quiz.then(|| (drill.read_right.to_string(), "read right")));
            shown.extend(
                machine
                    .balls
                    .map(|balls| (balls.saturating_sub(feed.fed()).to_string(), "to come")),
            );
            figures(ui, &shown);
            match drill.last_reading {
                Some(true) => {
                    drop(ui.label(RichText::new("You read the last one right.").color(theme::GOOD)))
                }
                Some(false) => {
                    drop(ui.label(RichText::new("You misread the last one.").color(theme::BAD)))
                }
                None => {}
            }
        }
    });
    Ok(())
}

pub(super) fn figures(ui: &mut egui::Ui, figures: &[Figure]) {
    let is_small = ScreenLayout::of(ui.ctx()).is_small();
    let (per_row, gap, size) = if is_small { (4, 10.0, 17.0) } else { (usize::MAX, 20.0, 24.0) };
    for row in figures.chunks(per_row) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(gap, if is_small { 0.0 } else { 2.0 });
            for (value, name) in row {
                ui.vertical(|ui| {
                    ui.label(RichText::new(value).size(size));
                    ui.label(theme::dim(*name));
                });
            }
        });
    }
}

pub(super) fn show_results(
    mut contexts: EguiContexts,
    machines: Query<(&BodyId, &Machine, &Drill)>,
    drills: Query<(&Drill, Has<RallyGame>)>,
    patterns: Query<(&Pattern, &PatternProgress, &Drill)>,
    sources: PointSources,
    status: Res<SceneStatus>,
    mut buttons: ResultButtons,
) -> Result {
    if !buttons.are_due() || drills.is_empty() || drills.iter().any(|(drill, _)| !drill.finished) {
        return Ok(());
    }
    let grading = status.scene.as_ref().and_then(|scene| match scene.source() {
        SceneSource::Builtin(name) => Grading::of(name),
        _ => None,
    });
    widgets::dialog(contexts.ctx_mut()?, "Results", 560.0, |ui| {
        for (drill, is_rally) in &drills {
            if let Some(grading) = grading {
                stars(ui, grading, drill.score);
            }
            if is_rally {
                figures(
                    ui,
                    &[
                        (drill.score.to_string(), "score"),
                        (drill.best_streak.to_string(), "longest rally"),
                    ],
                );
            }
        }
        for (pattern, progress, drill) in &patterns {
            pattern::results(ui, pattern, progress, drill);
        }
        for (id, machine, drill) in machines.iter().sort::<&BodyId>() {
            tally_table(ui, id, &["Shot", "Landed", "Faults", "Missed", ""], |ui| {
                for (shot, tally) in
                    machine.shots.iter().zip(&drill.shots).filter(|(_, it)| it.balls() > 0)
                {
                    tally_cells(ui, shot.label().into(), *tally);
                    ui.end_row();
                }
                tally_cells(ui, RichText::new("All").color(theme::ACCENT), drill.total());
            });
            let mut shown = vec![(drill.best_streak.to_string(), "longest streak")];
            shown.extend((!sources.all.is_empty()).then(|| (drill.score.to_string(), "score")));
            shown.extend(machine.quiz.then(|| (drill.read_right.to_string(), "read right")));
            figures(ui, &shown);
        }
        ui.add_space(8.0);
        buttons.show(ui);
    });
    Ok(())
}

fn stars(ui: &mut egui::Ui, grading: &Grading, score: u32) {
    let (Some(earned), Some(needed)) = (grading.stars_for(score), grading.stars) else { return };
    ui.horizontal(|ui| {
        ui.label(RichText::new(widgets::stars(earned)).size(30.0).color(theme::ACCENT));
        if let Some(next) = needed.get(earned) {
            ui.label(theme::dim(format!("You scored {score}. A star at {next}.")));
        }
    });
}

pub(super) fn tally_table(
    ui: &mut egui::Ui,
    id: impl std::hash::Hash + std::fmt::Debug,
    headings: &[&str],
    rows: impl FnOnce(&mut egui::Ui),
) {
    let is_narrow = ScreenLayout::of(ui.ctx()).is_narrow();
    let (gap, name_width) = if is_narrow { (6.0, 84.0) } else { (18.0, 230.0) };
    let grid = egui::Grid::new(id).spacing([gap, 6.0]).min_row_height(22.0).min_col_width(24.0);
    grid.max_col_width(name_width).striped(true).show(ui, |ui| {
        headings.iter().for_each(|heading| drop(ui.label(theme::dim(*heading))));
        ui.end_row();
        rows(ui);
    });
}

pub(super) fn tally_cells(ui: &mut egui::Ui, name: RichText, tally: Tally) {
    ui.label(name);
    ui.label(format!("{} of {}", tally.landed, tally.balls()));
    ui.label(tally.faults.to_string());
    ui.label(tally.whiffs.to_string());
    let percent = 100 * tally.landed / tally.balls().max(1);
    let colour = match percent {
        GOOD_PERCENT.. => theme::GOOD,
        FAIR_PERCENT.. => theme::TEXT,
        _ => theme::BAD,
    };
    ui.label(RichText::new(format!("{percent}%")).color(colour));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::test_support::run_pass;

    #[test]
    fn only_a_good_result_has_the_colour_of_success() {
        for (landed, expected) in [(0, theme::BAD), (5, theme::TEXT), (9, theme::GOOD)] {
            let tally = Tally { landed, faults: 10 - landed, whiffs: 0 };
            let shapes = run_pass(&default(), vec![], |ui| tally_cells(ui, "All".into(), tally));
            let colour = shapes.iter().find_map(|clipped| match &clipped.shape {
                egui::Shape::Text(text) if text.galley.text() == format!("{}%", 10 * landed) => {
                    Some(text.galley.job.sections[0].format.color)
                }
                _ => None,
            });
            assert_eq!(colour, Some(expected));
        }
    }
}
