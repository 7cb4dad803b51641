//! Plots of the predicted path: two views of it, and three quantities over time.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui;
use egui_plot::{AxisHints, Legend, Line, LineStyle, Plot, PlotPoints, PlotUi, Points, VLine};

use super::prediction::{PredictedPath, PredictedPaths};
use crate::{
    physics::{Clock, Court, Environment, Forces, Motion, Spin, TICK, ticks_in},
    table_tennis::Net,
    ui::{force_arrows::labelled_forces, theme, widgets},
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Chart {
    #[default]
    Side,
    Top,
    Speed,
    Spin,
    Forces,
}

impl Chart {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Side, "Side"),
        (Self::Top, "Top"),
        (Self::Speed, "Speed"),
        (Self::Spin, "Spin"),
        (Self::Forces, "Forces"),
    ];
}

#[derive(SystemParam)]
pub(super) struct Plots<'w, 's> {
    environment: Environment<'w>,
    clock: Res<'w, Clock>,
    predictions: Res<'w, PredictedPaths>,
    court: Option<Res<'w, Court>>,
    nets: Query<'w, 's, &'static Net>,
}

fn line<'a>(name: &str, colour: egui::Color32, points: impl IntoIterator<Item = Vec2>) -> Line<'a> {
    let points: PlotPoints = points.into_iter().map(|point| point.as_dvec2().to_array()).collect();
    Line::new(name, points).color(colour).width(1.6)
}

/// A plot line with the colour and dashes that the path has in the 3D view.
fn styled<'a>(prediction: &PredictedPath, points: impl IntoIterator<Item = Vec2>) -> Line<'a> {
    let style =
        prediction.dash.map_or(LineStyle::Solid, |dash| LineStyle::Dashed { length: 0.6 * dash });
    line(&prediction.name, prediction.colour, points).style(style)
}

fn over_time(
    prediction: &PredictedPath,
    quantity: impl Fn(&Motion) -> f32,
) -> impl Iterator<Item = Vec2> {
    let samples = prediction.path.samples.iter().enumerate();
    samples.map(move |(tick, motion)| Vec2::new(tick as f32 * TICK, quantity(motion)))
}

impl Plots<'_, '_> {
    pub fn show(&self, ui: &mut egui::Ui, chart: Chart, shot: &PredictedPath, height: f32) {
        // When the ball travels mostly along X, as in pool, X is the horizontal axis.
        let travel = (shot.path.samples[shot.path.samples.len() - 1].position
            - shot.path.samples[0].position)
            .abs();
        let is_along_x = self.court.is_none() && travel.x > travel.z;
        let (ahead, across) = if is_along_x { ("x, m", "z, m") } else { ("z, m", "x, m") };
        let (x_label, y_label) = match chart {
            Chart::Side => (ahead, "y, m"),
            Chart::Top => (ahead, across),
            Chart::Speed => ("time, s", "m/s"),
            Chart::Spin => ("time, s", "rev/s"),
            Chart::Forces => ("time, s", "N"),
        };
        let is_view = matches!(chart, Chart::Side | Chart::Top);
        let axis = |hints: AxisHints<'static>, label, spacing: f32| {
            vec![hints.label(theme::dim(label)).label_spacing(spacing..=1.3 * spacing)]
        };
        let mut plot = widgets::fixed_plot(Plot::new(chart))
            .height(height)
            .custom_x_axes(axis(AxisHints::new_x(), x_label, 22.0))
            .custom_y_axes(axis(AxisHints::new_y(), y_label, 12.0));
        plot = match is_view {
            // The near end is on the left, as in the side and overhead camera views.
            true => plot.data_aspect(1.0).invert_x(!is_along_x).invert_y(chart == Chart::Top),
            false => plot.include_y(0.0),
        };
        if matches!(chart, Chart::Spin | Chart::Forces) {
            plot = plot
                .legend(Legend::default().text_style(egui::TextStyle::Small).background_alpha(0.5));
        }
        plot.show(ui, |plot| match is_view {
            true => self.view(plot, shot, |place| {
                let place = if is_along_x { place.zyx() } else { place };
                if chart == Chart::Side { place.zy() } else { place.zx() }
            }),
            false => self.history(plot, chart, shot),
        });
    }

    fn view(&self, plot: &mut PlotUi, shot: &PredictedPath, project: impl Fn(Vec3) -> Vec2) {
        if let Some(court) = &self.court {
            let mut outline = |name, half: Vec3, centre: Vec3, corners: [Vec3; 2]| {
                let [a, b] = corners.map(|corner| corner * half);
                plot.line(line(
                    name,
                    theme::DIM,
                    [a, b, -a, -b, a].map(|corner| project(centre + corner)),
                ));
            };
            outline(
                "table",
                0.5 * Vec3::new(court.width, 0.0, court.length),
                court.centre,
                [Vec3::ONE, Vec3::new(1.0, 1.0, -1.0)],
            );
            if let Some(net) = self.nets.iter().next() {
                let half = 0.5 * Vec3::new(net.size.x, court.net_height, 0.0);
                outline(
                    "net",
                    half,
                    court.centre + half * Vec3::Y,
                    [Vec3::ONE, Vec3::new(1.0, -1.0, 1.0)],
                );
            }
        }
        for prediction in self.predictions.balls.iter().chain(&self.predictions.compared) {
            let line = styled(
                prediction,
                prediction.path.samples.iter().map(|sample| project(sample.position)),
            );
            let is_other = prediction.dash.is_none() && prediction.name != shot.name;
            plot.line(if is_other {
                line.width(1.0).color(prediction.colour.gamma_multiply(0.45))
            } else {
                line
            });
        }
        if let Some(now) =
            shot.path.samples.get(ticks_in(self.clock.seconds() - shot.start) as usize)
        {
            plot.points(
                Points::new("now", project(now.position).as_dvec2().to_array())
                    .radius(3.5)
                    .color(theme::TEXT),
            );
        }
    }

    fn history(&self, plot: &mut PlotUi, chart: Chart, shot: &PredictedPath) {
        if chart == Chart::Speed {
            for prediction in std::iter::once(shot).chain(&self.predictions.compared) {
                plot.line(styled(
                    prediction,
                    over_time(prediction, |motion| motion.velocity.length()),
                ));
            }
        } else if chart == Chart::Spin {
            let parts: [(_, _, fn(Spin) -> f32); 3] = [
                ("top", theme::BAD, |spin| spin.top),
                ("side", theme::GOOD, |spin| spin.side),
                ("cork", theme::ACCENT, |spin| spin.cork),
            ];
            for (name, colour, part) in parts {
                plot.line(line(name, colour, over_time(shot, |motion| part(Spin::of(motion)))));
            }
        } else {
            let flight = self.environment.flight(shot.body.0, shot.body.1);
            for (cause, (name, colour, _)) in
                labelled_forces(&Forces::default()).into_iter().enumerate()
            {
                let sizes: Vec<_> = over_time(shot, |motion| {
                    labelled_forces(&flight.forces(motion))[cause].2.length()
                })
                .collect();
                if sizes.iter().any(|size| size.y > 0.0) {
                    plot.line(line(name, colour, sizes));
                }
            }
        }
        let now = self.clock.seconds() - shot.start;
        if (ticks_in(now) as usize) < shot.path.samples.len() {
            plot.vline(VLine::new("", now).color(theme::DIM));
        }
    }
}
