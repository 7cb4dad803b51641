//! The right panel: readings of the selected ball, its paths' figures, and plots.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, RichText},
};

use super::{
    overlay::OverlayOptions,
    plots::{Chart, Plots},
    prediction::{COMPARISON_STYLES, Comparisons, PredictedPath, PredictedPaths},
    selection::Selection,
    side_panel,
};
use crate::{
    physics::{AngularVelocity, Ball, Environment, Mass, Motion, Readings, Spin, Velocity},
    ui::{
        force_arrows::labelled_forces,
        layout::ScreenLayout,
        screen::{Dialog, LabPanel, Screen},
        theme, widgets,
    },
};

pub(super) fn show(
    mut contexts: EguiContexts,
    environment: Environment,
    (selection, predictions): (Res<Selection>, Res<PredictedPaths>),
    (mut shown, mut choices, mut screen): (
        ResMut<OverlayOptions>,
        ResMut<Comparisons>,
        ResMut<Screen>,
    ),
    balls: Query<(&Name, &Ball, &Mass, &Transform, &Velocity, &AngularVelocity)>,
    plots: Plots,
    (mut chart, mut is_detached): (Local<Chart>, Local<bool>),
) -> Result {
    if screen.panel {
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    let open_panels = screen.clone();
    let selected = balls.iter().find(|(name, ..)| name.as_str() == selection.ball);
    let contents = |ui: &mut egui::Ui| {
        ui.horizontal(|ui| {
            ui.label(
                RichText::new(selected.map_or("No ball", |(name, ..)| name.as_str())).size(15.0),
            );
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.button("Export").clicked() {
                    screen.dialog = Some(Dialog::Export);
                }
                if ui.button("Sweep").clicked() {
                    screen.dialog = Some(Dialog::Sweep);
                }
            });
        });
        if let Some((_, ball, mass, pose, velocity, spin)) = selected {
            let motion = Motion::of(pose, velocity, spin);
            readings(ui, &motion, &environment.flight(*ball, *mass).readings(&motion));
        }
        ui.horizontal(|ui| {
            let OverlayOptions { forces, axis, contacts, wireframe } = &mut *shown;
            for (on, name) in [
                (forces, "Forces"),
                (axis, "Spin axis"),
                (contacts, "Contacts"),
                (wireframe, "Wireframe"),
            ] {
                ui.toggle_value(on, RichText::new(name).small());
            }
        });
        let Some(prediction) = predictions.of(&selection.ball) else { return };
        side_panel::heading(ui, "Predicted path");
        comparisons(ui, prediction, &predictions, &mut choices);
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            widgets::choose(ui, &mut *chart, &Chart::ALL);
            if !ScreenLayout::of(ui.ctx()).is_small() {
                ui.toggle_value(&mut is_detached, "⛶").on_hover_text("In a window of its own");
            }
        });
        if !*is_detached {
            plots.show(ui, *chart, prediction, 190.0);
        }
    };
    side_panel::panel(context, (&open_panels, LabPanel::Instruments), side_panel::WIDTH, |ui| {
        egui::ScrollArea::vertical().auto_shrink([false, true]).show(ui, contents);
    });
    if let Some(prediction) = predictions.of(&selection.ball) {
        let window = egui::Window::new(RichText::new("Plot").size(14.0))
            .collapsible(false)
            .default_size([560.0, 280.0]);
        window.default_pos([340.0, 50.0]).open(&mut is_detached).show(context, |ui| {
            plots.show(ui, *chart, prediction, ui.available_height());
        });
    }
    Ok(())
}

/// Formats `value` to three significant figures, with an SI prefix.
fn with_prefix(value: f32, unit: &str) -> String {
    let large = [(1e3, "k"), (1.0, "")].into_iter().find(|(size, _)| value.abs() >= *size);
    let (size, prefix) = large.unwrap_or((1e-3, "m"));
    let shown = value / size;
    let decimals = [100.0, 10.0].into_iter().filter(|limit| shown.abs() < *limit).count();
    format!("{shown:.decimals$} {prefix}{unit}")
}

fn readings(ui: &mut egui::Ui, motion: &Motion, readings: &Readings) {
    let parts = |vector: Vec3| format!("{:.2}, {:.2}, {:.2}", vector.x, vector.y, vector.z);
    let Readings { forces, kinetic_energy, spin_energy, potential_energy, reynolds, spin_ratio } =
        *readings;
    let (spin, energies) = (Spin::of(motion), [kinetic_energy, spin_energy, potential_energy]);
    let [moving, spinning, height] = energies.map(|energy| with_prefix(energy, "J"));
    let rows = [
        ("position", format!("{} m", parts(motion.position))),
        ("velocity", format!("{} = {:.2} m/s", parts(motion.velocity), motion.velocity.length())),
        (
            "spin",
            format!(
                "top {:.0}, side {:.0}, cork {:.0} rev/s",
                spin.top.round() + 0.0,
                spin.side.round() + 0.0,
                spin.cork.round() + 0.0
            ),
        ),
        ("Reynolds", format!("{reynolds:.0}")),
        (
            "spin ratio",
            spin_ratio.map_or_else(|| "none at rest".into(), |ratio| format!("{ratio:.2}")),
        ),
        ("energy", with_prefix(energies.iter().sum(), "J")),
    ];
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.spacing_mut().item_spacing.y = 2.0;
        for (name, value) in rows {
            side_panel::row(ui, theme::dim(name), |ui| ui.label(value));
        }
        ui.label(theme::dim(format!("   motion {moving}, spin {spinning}, height {height}")));
        let weight = forces.gravity.length();
        for (name, colour, force) in labelled_forces(&forces)
            .into_iter()
            .filter(|(name, _, force)| *name != "other" || *force != Vec3::ZERO)
        {
            side_panel::row(ui, RichText::new(name).small().color(colour), |ui| {
                ui.label(with_prefix(force.length(), "N")).on_hover_text(format!("{force:.5} N"));
                if weight > 0.0 {
                    ui.label(theme::dim(format!("{:.2} × its weight", force.length() / weight)));
                }
            });
        }
    });
}

fn comparisons(
    ui: &mut egui::Ui,
    own: &PredictedPath,
    predictions: &PredictedPaths,
    choices: &mut Comparisons,
) {
    figures(ui, own);
    let Comparisons { no_spin, vacuum, euler, euler_step } = choices;
    for (place, (on, (name, colour, _))) in
        [no_spin, vacuum, euler].into_iter().zip(COMPARISON_STYLES).enumerate()
    {
        ui.horizontal(|ui| {
            ui.checkbox(on, RichText::new(name).color(colour));
            if *on && place == COMPARISON_STYLES.len() - 1 {
                ui.spacing_mut().slider_width = 80.0;
                ui.add(
                    egui::Slider::new(euler_step, 0.001..=0.2)
                        .logarithmic(true)
                        .max_decimals(3)
                        .suffix(" s"),
                );
            }
        });
        if let Some(prediction) =
            predictions.compared.iter().find(|prediction| prediction.name == name)
        {
            figures(ui, prediction);
        }
    }
}

fn figures(ui: &mut egui::Ui, prediction: &PredictedPath) {
    let landing = match &prediction.landing {
        Some((other, bounce)) => {
            format!("{other} at x {:.2}, z {:.2}", bounce.point.x, bounce.point.z)
        }
        None => "strikes nothing".to_owned(),
    };
    let crossing =
        prediction.crossing.map(|crossing| format!("; {}", crossing.label())).unwrap_or_default();
    ui.label(RichText::new(landing + &crossing).small().color(prediction.colour));
}
