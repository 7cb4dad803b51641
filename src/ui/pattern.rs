//! A pattern's count and next stroke while it runs, its results, and the report of a serve.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText};

use super::{
    drill::{Figure, figures, tally_cells, tally_table},
    theme,
};
use crate::{
    practice::Drill,
    rendering::spin_colour,
    table_tennis::{Pattern, PatternProgress, PatternStroke, ServeReport},
};

fn completed(progress: &PatternProgress) -> Figure {
    (format!("{}/{}", progress.completed, progress.rallies), "completed")
}

pub(super) fn count(
    ui: &mut egui::Ui,
    pattern: &Pattern,
    progress: &PatternProgress,
    drill: &Drill,
) {
    let mut shown = vec![completed(progress), (drill.score.to_string(), "score")];
    shown.extend(
        pattern
            .rallies
            .map(|rallies| (rallies.saturating_sub(progress.rallies).to_string(), "to come")),
    );
    figures(ui, &shown);
    let task = match progress.task.map(|index| &pattern.strokes[index]) {
        Some(PatternStroke::Pupil(stroke)) => &stroke.name,
        _ if pattern.free_ending.is_some() => "Play the point out",
        _ => "",
    };
    ui.add(egui::Label::new(RichText::new(task).size(17.0).color(theme::GOOD)).wrap());
}

pub(super) fn results(
    ui: &mut egui::Ui,
    pattern: &Pattern,
    progress: &PatternProgress,
    drill: &Drill,
) {
    tally_table(ui, "pattern", &["Stroke", "Landed", "Faults", "Missed", "", "As asked"], |ui| {
        for ((stroke, tally), as_asked) in
            pattern.strokes.iter().zip(&drill.shots).zip(&progress.as_asked)
        {
            if let PatternStroke::Pupil(stroke) = stroke {
                tally_cells(ui, stroke.name.as_str().into(), *tally);
                ui.label(as_asked.to_string());
                ui.end_row();
            }
        }
    });
    let mut shown = vec![completed(progress), (drill.score.to_string(), "score")];
    let [won, lost] = progress.points;
    shown.extend(pattern.free_ending.map(|_| (format!("{won}–{lost}"), "free points")));
    figures(ui, &shown);
}

pub(super) fn serve_report(ui: &mut egui::Ui, serve: &ServeReport) {
    let (verdict, detail) = match serve.second_bounce {
        Some(depth) => (
            "Short: it would bounce twice",
            format!("Second bounce {:.0} cm past the net", 100.0 * depth),
        ),
        None => ("Long: it would bounce once", "It leaves the table, so it can be attacked".into()),
    };
    ui.label(RichText::new(verdict).size(17.0).color(theme::GOOD));
    ui.label(format!("Landed {:.0} cm past the net", 100.0 * serve.length));
    ui.label(format!("{:.0} cm over the net", 100.0 * serve.clearance));
    ui.label(
        RichText::new(format!("Arrived with {}", serve.spin))
            .color(theme::colour(spin_colour(serve.spin))),
    );
    ui.label(theme::dim(detail));
}
