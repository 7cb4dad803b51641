//! The result of a match, with its statistics.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Color32, RichText},
};

use super::{career, player_names::PlayerNames, results::ResultButtons, theme, widgets};
use crate::{
    career::{CareerMatch, LessonProgress},
    physics::Court,
    table_tennis::Match,
};

/// Rallies of this many strokes or more share the last bar.
const MAX_HISTOGRAM_STROKES: usize = 15;

const SIDE_COLOURS: [Color32; 2] = [theme::ACCENT, theme::GOOD];

pub(super) fn show(
    mut contexts: EguiContexts,
    game: If<Res<Match>>,
    court: If<Res<Court>>,
    player_names: PlayerNames,
    (career_match, lesson): (Option<Res<CareerMatch>>, Option<Res<LessonProgress>>),
    mut buttons: ResultButtons,
) -> Result {
    let is_due = buttons.are_due() && !lesson.is_some_and(|lesson| lesson.is_passed());
    let Some(winner) = game.winner().filter(|_| is_due) else {
        return Ok(());
    };
    let (names, statistics) =
        ([0, 1].map(|side| player_names.side(&game, side)), game.statistics());
    let title =
        format!("{} won {}–{}", names[winner], game.games()[winner], game.games()[1 - winner]);
    widgets::dialog(contexts.ctx_mut()?, &title, 520.0, |ui| {
        let games: Vec<_> = game
            .finished_games()
            .iter()
            .map(|points| format!("{}–{}", points[winner], points[1 - winner]))
            .collect();
        ui.label(games.join(",  "));
        if let Some(career_match) = &career_match {
            career::match_result(ui, career_match, &mut buttons);
        }
        ui.columns(2, |columns| {
            for (side, ui) in columns.iter_mut().enumerate() {
                ui.label(RichText::new(&names[side]).size(17.0).color(SIDE_COLOURS[side]));
                ui.label(format!("Fastest shot {:.1} m/s", statistics.fastest[side]));
                ui.label(format!("Most spin {:.0} rev/s", statistics.most_spin[side]));
                landings(ui, &court, &statistics.landings[side], SIDE_COLOURS[side]);
            }
        });
        rallies(ui, &statistics.rally_lengths);
        if career_match.is_none() {
            buttons.show(ui);
        }
    });
    Ok(())
}

/// The far half as the striker sees it, with the net at the bottom.
pub(super) fn landings(ui: &mut egui::Ui, court: &Court, places: &[Vec2], colour: Color32) {
    let scale = (140.0 / (0.5 * court.length).max(0.6 * court.width))
        .min(0.9 * ui.available_width() / court.width);
    let (half, _) = ui.allocate_exact_size(
        egui::vec2(court.width, 0.5 * court.length) * scale,
        egui::Sense::hover(),
    );
    let painter = ui.painter();
    painter.rect(
        half,
        0,
        Color32::from_rgb(28, 72, 146),
        (1.0, theme::TEXT),
        egui::StrokeKind::Inside,
    );
    painter.hline(half.x_range().expand(8.0), half.bottom(), (3.0, theme::TEXT));
    for place in places {
        painter.circle_filled(
            half.center_bottom() + egui::vec2(place.x, place.y) * scale,
            2.5,
            colour.gamma_multiply(0.8),
        );
    }
}

fn rallies(ui: &mut egui::Ui, lengths: &[u32]) {
    let mean = lengths.iter().sum::<u32>() as f32 / lengths.len().max(1) as f32;
    ui.label(format!(
        "Strokes a rally: {mean:.1} on average, {} at most",
        lengths.iter().max().unwrap_or(&0)
    ));
    let mut counts = [0_u32; MAX_HISTOGRAM_STROKES];
    for &length in lengths {
        counts[(length as usize).clamp(1, MAX_HISTOGRAM_STROKES) - 1] += 1;
    }
    let (chart, _) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), 70.0), egui::Sense::hover());
    let (width, tallest) =
        (chart.width() / MAX_HISTOGRAM_STROKES as f32, counts.into_iter().fold(1, u32::max) as f32);
    for (count, length) in counts.into_iter().zip(1_u8..) {
        let foot = chart.left_bottom() + egui::vec2(width * (f32::from(length) - 0.5), -18.0);
        let size = egui::vec2(0.7 * width, 1.0 + 50.0 * count as f32 / tallest);
        ui.painter().rect_filled(
            egui::Align2::CENTER_BOTTOM.anchor_size(foot, size),
            2,
            theme::DIM,
        );
        let label = format!(
            "{length}{}",
            if usize::from(length) == MAX_HISTOGRAM_STROKES { "+" } else { "" }
        );
        ui.painter().text(
            foot,
            egui::Align2::CENTER_TOP,
            label,
            egui::FontId::proportional(12.0),
            theme::DIM,
        );
    }
}
