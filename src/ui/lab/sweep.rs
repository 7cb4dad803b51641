//! The dialog that runs a sweep of the open scene, and shows and saves its results.

use std::{error::Error, io::Write, path::PathBuf, sync::Arc};

use bevy::{prelude::*, tasks::available_parallelism};
use bevy_egui::{
    EguiContexts,
    egui::{self, Color32, DragValue, RichText},
};
use egui_plot::{Legend, Line, Plot, PlotImage, PlotPoint, PlotPoints};

use super::{files::stem, selection::Selection};
use crate::{
    output::fresh_path,
    platform::{BackgroundTask, OutputFile, storage},
    scene::{Draft, EditTarget, NumericField, SceneStatus},
    settings::Notices,
    sweep::{AxisRequest, Chart, Measure, Measurement, Sweep, heat_colour},
    ui::{
        screen::{Dialog, Screen},
        theme, widgets,
    },
};

/// The most values on an axis. Two such axes still make a plot.
const MAX_STEPS: usize = 301;

/// Beside the selected entity's fields, those of this many of the scene's first entities are listed.
const MAX_LISTED_ENTITIES: usize = 20;

const LINE_COLOURS: [Color32; 7] = [
    theme::ACCENT,
    theme::GOOD,
    theme::BAD,
    Color32::from_rgb(120, 205, 255),
    Color32::from_rgb(226, 170, 255),
    theme::TEXT,
    Color32::YELLOW,
];

pub(super) struct SweepDialog {
    /// The scene's title and the selected entry, which the fields are of.
    subject: (String, EditTarget),
    /// They are listed again each time that the dialog opens, since the scene may have been edited.
    fields: Vec<NumericField>,
    balls: Vec<String>,
    axes: [Option<AxisRequest>; 2],
    measurement: Measurement,
    measure: Measure,
    job: Option<SweepJob>,
    error: Option<String>,
}

struct SweepJob {
    sweep: Arc<Sweep>,
    /// The chart of a measure once all runs are done, with its picture if it is a heat map.
    shown: Option<(Measure, Chart, Option<egui::TextureHandle>)>,
}

impl Drop for SweepJob {
    fn drop(&mut self) {
        self.sweep.cancel();
    }
}

fn request(field: &NumericField) -> AxisRequest {
    AxisRequest {
        path: field.path.clone(),
        ends: field.range.slider_range.map(f64::from),
        steps: 41,
    }
}

pub(super) fn show(
    mut contexts: EguiContexts,
    (draft, selection, status): (Option<Res<Draft>>, Res<Selection>, Res<SceneStatus>),
    (mut screen, mut notices): (ResMut<Screen>, ResMut<Notices>),
    mut state: Local<Option<SweepDialog>>,
) -> Result {
    if screen.dialog != Some(Dialog::Sweep) {
        state.iter_mut().for_each(|dialog| (dialog.job, dialog.fields) = default());
        return Ok(());
    }
    let Some(draft) = draft else {
        screen.dialog = None;
        notices.post("A replay cannot be changed, so a sweep needs a scene.".into());
        return Ok(());
    };
    let subject = (draft.scene().title(), selection.entry.clone());
    state.take_if(|dialog| dialog.subject != subject);
    let dialog = state.get_or_insert_with(|| SweepDialog::new(&draft, subject));
    if dialog.fields.is_empty() {
        dialog.list_fields(&draft);
    }
    widgets::dialog(contexts.ctx_mut()?, "Sweep", 720.0, |ui| {
        widgets::form(ui, "sweep", |ui| dialog.options(ui));
        if widgets::wide_button(ui, "Run", "") {
            dialog.start(&draft);
        }
        if let Some(error) = &dialog.error {
            ui.label(RichText::new(error).color(theme::BAD));
        }
        if let Some(saved) =
            dialog.job.as_mut().and_then(|job| job.show(ui, dialog.measure, &stem(&status)))
        {
            notices.post(match saved {
                Ok(path) => format!("Wrote {}", storage::location(&path)),
                Err(error) => format!("Nothing was saved: {error}"),
            });
        }
        if widgets::keyed_button(ui, "Back", "Esc") {
            screen.dialog = None;
        }
    });
    Ok(())
}

impl SweepDialog {
    fn new(draft: &Draft, subject: (String, EditTarget)) -> Self {
        let ball = match &subject.1 {
            EditTarget::Entity(name) if draft.launch(name).is_some() => Some(name.clone()),
            _ => None,
        };
        Self {
            axes: [None, None],
            subject,
            fields: Vec::new(),
            balls: Vec::new(),
            measurement: Measurement { ball, ..default() },
            measure: "angle_after".parse().unwrap_or(Measure::ALL[0]),
            job: None,
            error: None,
        }
    }

    fn list_fields(&mut self, draft: &Draft) {
        let (selected, names) = (&self.subject.1, || draft.names().take(MAX_LISTED_ENTITIES));
        let entities = names().map(|name| EditTarget::Entity(name.into()));
        let others = [EditTarget::Scene].into_iter().chain(entities).filter(|it| it != selected);
        let targets = [selected.clone()].into_iter().chain(others);
        self.fields = targets.flat_map(|target| draft.numeric_fields(&target)).collect();
        self.balls = names().filter(|it| draft.launch(it).is_some()).map(Into::into).collect();
        let topspin = self.fields.iter().find(|field| field.path.ends_with(".spin.top"));
        self.axes[0] = self.axes[0].take().or(topspin.or(self.fields.first()).map(request));
    }

    fn options(&mut self, ui: &mut egui::Ui) {
        for (axis, name) in self.axes.iter_mut().zip(["Vary", "And"]) {
            ui.label(name);
            widgets::row(ui, |ui| {
                let path = axis.as_ref().map_or("nothing else", |it| &it.path).to_owned();
                egui::ComboBox::from_id_salt(name)
                    .selected_text(&path)
                    .width(240.0)
                    .height(420.0)
                    .truncate()
                    .show_ui(ui, |ui| {
                        if name == "And" {
                            ui.selectable_value(axis, None, "nothing else");
                        }
                        for field in &self.fields {
                            if ui.selectable_label(field.path == path, &field.path).clicked() {
                                *axis = Some(request(field));
                            }
                        }
                    });
                if let Some(AxisRequest { ends: [from, to], steps, .. }) = axis {
                    let speed = (*to - *from).abs().max(0.01) / 200.0;
                    ui.add(DragValue::new(from).speed(speed).max_decimals(3).prefix("from "));
                    ui.add(DragValue::new(to).speed(speed).max_decimals(3).prefix("to "));
                    ui.add(DragValue::new(steps).range(2..=MAX_STEPS).suffix(" steps"));
                }
            });
            ui.end_row();
        }
        if self.balls.len() > 1 {
            let (ball, unnamed) = (&mut self.measurement.ball, "the one varied, or the first");
            ui.label("Ball");
            let list = egui::ComboBox::from_id_salt("ball").width(240.0).truncate();
            list.selected_text(ball.as_deref().unwrap_or(unnamed)).show_ui(ui, |ui| {
                ui.selectable_value(ball, None, unnamed);
                for name in &self.balls {
                    ui.selectable_value(ball, Some(name.clone()), name);
                }
            });
            ui.end_row();
        }
        ui.label("Measure");
        widgets::row(ui, |ui| {
            egui::ComboBox::from_id_salt("measure")
                .selected_text(self.measure.label())
                .width(240.0)
                .height(520.0)
                .show_ui(ui, |ui| {
                    for measure in Measure::ALL {
                        ui.selectable_value(&mut self.measure, measure, measure.label());
                    }
                });
            ui.add(
                DragValue::new(&mut self.measurement.bounce)
                    .range(1..=99)
                    .speed(0.05)
                    .prefix("at bounce "),
            );
            ui.add(
                DragValue::new(&mut self.measurement.seconds)
                    .range(0.1..=60.0)
                    .speed(0.1)
                    .prefix("within ")
                    .suffix(" s"),
            );
        });
        ui.end_row();
    }

    fn start(&mut self, draft: &Draft) {
        let requests: Vec<_> = self.axes.iter().flatten().cloned().collect();
        let sweep = Sweep::new(draft.scene(), &requests, self.measurement.clone()).map(Arc::new);
        self.error = sweep.as_ref().err().cloned();
        self.job = sweep.ok().map(|sweep| {
            for sweep in std::iter::repeat_n(sweep.clone(), available_parallelism()) {
                BackgroundTask::spawn(async move || sweep.work().await);
            }
            SweepJob { sweep, shown: None }
        });
    }
}

impl SweepJob {
    /// Returns the outcome of saving a file, if the user asked for that.
    fn show(
        &mut self,
        ui: &mut egui::Ui,
        measure: Measure,
        stem: &str,
    ) -> Option<Result<PathBuf, Box<dyn Error>>> {
        let (sweep, done) = (&self.sweep, self.sweep.finished_runs());
        if done < sweep.runs() {
            ui.add(
                egui::ProgressBar::new(done as f32 / sweep.runs() as f32)
                    .text(format!("{done} of {} runs", sweep.runs())),
            );
            return None;
        }
        self.shown.take_if(|(shown, ..)| *shown != measure);
        let (_, chart, picture) = self.shown.get_or_insert_with(|| {
            let chart = sweep.chart(measure);
            let picture = chart.is_heat_map().then(|| heat_map(ui.ctx(), sweep, &chart));
            (measure, chart, picture)
        });
        plot(ui, sweep, measure, chart, picture.as_ref());
        if let Some(first) = sweep.errors().next() {
            let count = sweep.errors().count();
            ui.label(theme::dim(format!(
                "{count} runs could not be made; the first because {}",
                first.one_line()
            )));
        } else if chart.rows.iter().flatten().all(Option::is_none) {
            ui.label(theme::dim("No run has this measure. Try another bounce, or more time."));
        }
        let save = |extension, write: &dyn Fn(&mut OutputFile) -> Result<(), Box<dyn Error>>| {
            let path = fresh_path(&format!("{stem}-sweep"), extension);
            let mut output = OutputFile::create(&path)?;
            write(&mut output)?;
            Ok(output.commit().map(|()| path)?)
        };
        ui.columns_const(|[left, right]| {
            let table = widgets::wide_button(left, "Save the table", "CSV")
                .then(|| save("csv", &|output| Ok(sweep.write_csv(output)?)));
            let plot = widgets::wide_button(right, "Save the plot", "SVG");
            table.or(plot.then(|| {
                save("svg", &|output| Ok(output.write_all(sweep.svg(measure)?.as_bytes())?))
            }))
        })
    }
}

/// A pixel for each run, with the least values of the axes at the bottom left.
fn heat_map(context: &egui::Context, sweep: &Sweep, chart: &Chart) -> egui::TextureHandle {
    let [width, height] = [0, 1].map(|axis| sweep.axes[axis].steps);
    let [rises_right, rises_up] = [0, 1].map(|axis| sweep.axes[axis].ends.is_sorted());
    let pixel = |index: usize| {
        let (x, y) = (index % width, index / width);
        let value = chart.rows[if rises_up { height - 1 - y } else { y }]
            [if rises_right { x } else { width - 1 - x }];
        value.map_or(Color32::TRANSPARENT, |value| {
            let [red, green, blue] = heat_colour(chart.fraction(value));
            Color32::from_rgb(red, green, blue)
        })
    };
    let image = egui::ColorImage::new([width, height], (0..width * height).map(pixel).collect());
    context.load_texture("sweep", image, egui::TextureOptions::NEAREST)
}

fn plot(
    ui: &mut egui::Ui,
    sweep: &Sweep,
    measure: Measure,
    chart: &Chart,
    picture: Option<&egui::TextureHandle>,
) {
    let y_label = if picture.is_some() { sweep.axes[1].label() } else { measure.label() };
    let axes = widgets::fixed_plot(Plot::new("sweep"))
        .height(280.0)
        .x_axis_label(sweep.axes[0].label())
        .y_axis_label(y_label);
    let axes = if sweep.axes.len() > 1 && picture.is_none() {
        axes.legend(Legend::default())
    } else {
        axes
    };
    axes.show(ui, |plot| match picture {
        Some(picture) => {
            let [x, y] = [0, 1].map(|axis| &sweep.axes[axis]).map(|axis| {
                let [from, to] = axis.ends;
                (
                    from.midpoint(to),
                    ((to - from).abs() * axis.steps as f64 / (axis.steps - 1) as f64) as f32,
                )
            });
            plot.image(PlotImage::new("", picture, PlotPoint::new(x.0, y.0), [x.1, y.1]));
        }
        None => {
            for (index, (row, colour)) in chart.rows.iter().zip(LINE_COLOURS).enumerate() {
                let name = sweep
                    .axes
                    .get(1)
                    .map(|axis| format!("{} = {}", axis.field.path, axis.value(index)));
                for segment in sweep.segments(row) {
                    let points: PlotPoints = segment.into_iter().map(Into::into).collect();
                    plot.line(
                        Line::new(name.clone().unwrap_or_default(), points)
                            .color(colour)
                            .width(2.0),
                    );
                }
            }
        }
    });
    if picture.is_some() {
        ui.horizontal_wrapped(|ui| {
            ui.label(theme::dim(measure.label()));
            for fraction in [0.0, 0.25, 0.5, 0.75, 1.0] {
                let ([red, green, blue], range) = (heat_colour(fraction), &chart.range);
                ui.label(RichText::new("■").color(Color32::from_rgb(red, green, blue)));
                ui.label(theme::dim(format!("{:.3}", range.start.lerp(range.end, fraction))));
            }
        });
    }
}
