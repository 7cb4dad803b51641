//! The page that shows a profile's progress: the trend, the landings, and the rate for each kind of ball.

use std::{collections::BTreeSet, io};

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, RichText};
use egui_plot::{AxisHints, Line, Plot, PlotPoints, Points};

use super::{layout::ScreenLayout, statistics, theme, widgets};
use crate::{
    career::Profile,
    output::fresh_path,
    physics::Surface,
    platform::{OutputFile, storage},
    progress::{Category, Entry, ProgressLog, Summary},
    scene::SceneSource,
    settings::Notices,
    table_tennis::Table,
};

/// How many of the latest entries are listed.
const LISTED_ENTRIES: usize = 5;

#[derive(SystemParam)]
pub(super) struct ProgressPage<'w, 's> {
    log: ResMut<'w, ProgressLog>,
    notices: ResMut<'w, Notices>,
    view: Local<'s, ProgressView>,
}

#[derive(Default)]
pub(super) struct ProgressView {
    /// The title whose entries are shown. With none, all are.
    title: Option<String>,
    /// The profile, its number of entries and the title that the other fields were made for.
    made_for: Option<(u32, usize, Option<String>)>,
    titles: BTreeSet<String>,
    summary: Summary,
    latest: Vec<Entry>,
}

impl ProgressView {
    fn refresh(&mut self, profile: u32, entries: &[Entry]) {
        let wanted = Some((profile, entries.len(), self.title.clone()));
        if std::mem::replace(&mut self.made_for, wanted.clone()) != wanted {
            self.titles = entries.iter().map(|entry| entry.title.clone()).collect();
            self.title.take_if(|title| !self.titles.contains(title));
            let shown: Vec<_> = entries
                .iter()
                .filter(|it| self.title.as_ref().is_none_or(|title| *title == it.title))
                .collect();
            self.summary = Summary::of(&shown);
            self.latest = shown.into_iter().rev().take(LISTED_ENTRIES).cloned().collect();
        }
    }
}

impl ProgressPage<'_, '_> {
    /// Returns the drill that was chosen.
    pub fn show(&mut self, ui: &mut egui::Ui, profile: &Profile) -> Option<SceneSource> {
        self.view.refresh(profile.id, self.log.entries(profile.id, &mut self.notices));
        let ProgressView { title, titles, summary, latest, .. } = &mut *self.view;
        if self.log.unreadable > 0 {
            ui.label(theme::dim(format!(
                "Entries that are damaged or from a newer Sidespin are not shown: {}.",
                self.log.unreadable
            )));
        }
        if titles.is_empty() {
            ui.label(format!(
                "{} has no results yet. Finish a drill or a match, and it is kept here.",
                profile.name
            ));
            return None;
        }
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(&profile.name).size(18.0).color(theme::ACCENT));
            let all = "All drills and matches";
            egui::ComboBox::from_id_salt("title")
                .selected_text(title.as_deref().unwrap_or(all))
                .width(220.0)
                .truncate()
                .show_ui(ui, |ui| {
                    ui.selectable_value(title, None, all);
                    titles
                        .iter()
                        .for_each(|it| drop(ui.selectable_value(title, Some(it.clone()), it)));
                });
            ui.label(theme::dim(format!("Finished: {}", summary.entries)));
        });
        trend(ui, summary);
        ui.label(theme::dim(format!(
            "The latest {}: your returns by the ball that came, and where your shots landed",
            summary.recent
        )));
        if ScreenLayout::of(ui.ctx()).is_narrow() {
            rates(ui, summary, &Category::ALL);
            landings(ui, summary);
        } else {
            ui.columns_const(|[left, middle, right]| {
                rates(left, summary, Category::SPINS);
                rates(middle, summary, Category::SIDES);
                landings(right, summary);
            });
        }
        let chosen = summary.weakest().filter(|weakest| {
            let against =
                if Category::SIDES.contains(weakest) { "balls to the" } else { "balls with" };
            widgets::wide_button(
                ui,
                &format!("Weakest: {against} {}", weakest.name()),
                "practise it now",
            )
        });
        latest.iter().for_each(|entry| {
            drop(ui.add(egui::Label::new(theme::dim(describe(entry))).truncate()))
        });
        if widgets::wide_button(ui, "Export", "CSV") {
            self.notices.post(
                export(&self.log).unwrap_or_else(|error| format!("Nothing was exported: {error}")),
            );
        }
        chosen.map(Category::drill)
    }
}

fn export(log: &ProgressLog) -> io::Result<String> {
    let path = fresh_path("progress", "csv");
    let mut output = OutputFile::create(&path)?;
    log.write_csv(&mut output)?;
    output.commit().map(|()| format!("Wrote {}", storage::location(&path)))
}

fn describe(entry: &Entry) -> String {
    let result = match entry.conceded {
        Some(conceded) => format!(
            "{} {}–{conceded}",
            if entry.score > conceded { "won" } else { "lost" },
            entry.score
        ),
        None => format!("score {}", entry.score),
    };
    let (date, total) = (entry.date.format("%Y-%m-%d %H:%M"), entry.total);
    let note = if entry.is_unranked { ", slowed, rewound or edited" } else { "" };
    format!("{date}   {}: {result}, {} of {} landed{note}", entry.title, total.landed, total.balls)
}

fn trend(ui: &mut egui::Ui, summary: &Summary) {
    let dates = AxisHints::new_x().label_spacing(70.0..=90.0).formatter(|mark, _| {
        let point = summary
            .trend
            .get(mark.value as usize)
            .filter(|_| mark.value >= 0.0 && mark.value.fract() == 0.0);
        point.map(|(date, _)| date.to_string()).unwrap_or_default()
    });
    let points = || {
        summary
            .trend
            .iter()
            .zip(0..)
            .map(|((_, percent), index)| [f64::from(index), *percent])
            .collect::<PlotPoints>()
    };
    let plot = widgets::fixed_plot(Plot::new("trend"))
        .height(150.0)
        .include_y(0.0)
        .include_y(100.0)
        .show_x(false);
    plot.include_x(-0.5)
        .include_x(summary.trend.len() as f64 - 0.5)
        .custom_x_axes(vec![dates])
        .y_axis_label(theme::dim("% landed"))
        .show(ui, |plot| {
            plot.line(Line::new("", points()).color(theme::ACCENT).width(2.0));
            plot.points(Points::new("", points()).color(theme::ACCENT).radius(2.5));
        });
}

fn rates(ui: &mut egui::Ui, summary: &Summary, categories: &[Category]) {
    for &category in categories {
        let rate = summary.rates[category as usize];
        let text = match rate.percent() {
            Some(percent) => format!("{}  {percent:.0}% of {}", category.name(), rate.balls),
            None => format!("{}  no balls", category.name()),
        };
        let fill = if summary.weakest() == Some(category) {
            egui::Color32::from_rgb(170, 62, 52)
        } else {
            ui.visuals().selection.bg_fill
        };
        let fraction = rate.percent().unwrap_or_default() as f32 / 100.0;
        ui.add(
            egui::ProgressBar::new(fraction)
                .text(text)
                .fill(fill)
                .corner_radius(4)
                .desired_height(24.0),
        );
    }
}

fn landings(ui: &mut egui::Ui, summary: &Summary) {
    let court = Table::default().court(Vec3::ZERO, 0.0, Surface::Table);
    let places: Vec<_> =
        summary.landings.iter().map(|place| place.as_vec2() * vec2(0.01, -0.01)).collect();
    ui.vertical_centered(|ui| {
        statistics::landings(ui, &court, &places, theme::ACCENT.gamma_multiply(0.6))
    });
}
