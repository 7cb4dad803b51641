//! Draws a track's points and its fitted flight over the table, beside a panel of what was found.

use std::{error::Error, io::Write, path::PathBuf};

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, RichText},
};

use super::source::{FLAGS, RealShot};
use crate::{
    fitting::Fit,
    output::fresh_path,
    physics::Spin,
    platform::{OutputFile, storage},
    rendering::spin_colour,
    scene::SceneSource,
    settings::Notices,
    ui::{
        lab::PendingTransition,
        layout::ScreenLayout,
        scene_painter::{SceneCamera, ScenePainter},
        screen::{Dialog, Screen},
        theme, widgets,
    },
};

/// In egui points.
const WIDTH: f32 = 320.0;

pub(super) fn show(
    mut contexts: EguiContexts,
    camera: SceneCamera,
    mut shot: ResMut<RealShot>,
    (mut screen, mut notices): (ResMut<Screen>, ResMut<Notices>),
    mut commands: Commands,
) -> Result {
    let context = contexts.ctx_mut()?;
    if let Some(Ok(fit)) = &shot.fit {
        draw(&camera.scene_painter(context), fit);
    }
    let layout = ScreenLayout::of(context);
    let (anchor, height) = if layout.is_narrow() {
        (Align2::CENTER_BOTTOM, 0.42 * layout.size.y)
    } else {
        (Align2::LEFT_TOP, layout.size.y - 48.0)
    };
    let contents = |ui: &mut egui::Ui| {
        let title = if shot.title.is_empty() { "Real shot" } else { &shot.title };
        ui.add(egui::Label::new(RichText::new(title).size(20.0)).truncate());
        if choose_track(ui, &mut shot) {
            shot.refit();
        }
        match &shot.fit {
            None => drop(ui.label("Open a video of a shot, and mark the ball in its frames. Or open a track from Tracker or Kinovea, or one in 3D.")),
            Some(Err(error)) => drop(ui.label(RichText::new(format!("It cannot be fitted: {error}.")).color(theme::BAD))),
            Some(Ok(fit)) => {
                for (index, line) in fit.findings().into_iter().enumerate() {
                    ui.label(if index == 0 { RichText::new(line).size(19.0).color(theme::ACCENT) } else { line.into() });
                }
                fit.caveats().into_iter().for_each(|line| drop(ui.label(theme::dim(line))));
                match fit.drill(&shot.title) {
                    Ok(drill) if widgets::wide_button(ui, "Play against it", "") => {
                        commands.insert_resource(PendingTransition::Play(SceneSource::Text(drill)));
                    }
                    Ok(_) => {}
                    Err(reason) => drop(ui.label(theme::dim(format!("No drill: {reason}.")))),
                }
                if widgets::wide_button(ui, "Save", "results, plot and marks") {
                    notices.post(save(&shot, fit).unwrap_or_else(|error| format!("Nothing was saved: {error}")));
                }
            }
        }
        if settings(ui, &mut shot) {
            shot.refit();
        }
        if shot.marking.is_some() && widgets::wide_button(ui, "Back to the video", "") {
            screen.dialog = Some(Dialog::Marking);
        }
        let needs_corners =
            matches!(&shot.fit, Some(Err(error)) if error.contains("give --corners"));
        if widgets::wide_button(
            ui,
            if needs_corners { "Open the corners" } else { "Open a video or a track" },
            "or drop it here",
        ) {
            screen.dialog = Some(Dialog::Open);
        }
    };
    theme::area("real shot", anchor, 0.0).default_height(height).show(context, |ui| {
        theme::card(u8::MAX).show(ui, |ui| {
            ui.set_width(layout.fit(
                if layout.is_narrow() { f32::INFINITY } else { WIDTH },
                theme::CARD_PADDING.x,
            ));
            egui::ScrollArea::vertical()
                .max_height(height)
                .min_scrolled_height(height)
                .show(ui, contents);
        });
    });
    Ok(())
}

/// Returns whether another of the file's tracks was chosen.
fn choose_track(ui: &mut egui::Ui, shot: &mut RealShot) -> bool {
    let RealShot { tracks, selected, .. } = shot;
    let name = |index: usize| format!("Track {}", tracks[index].name);
    tracks.len() > 1
        && egui::ComboBox::from_id_salt("track")
            .show_index(ui, selected, tracks.len(), name)
            .changed()
}

/// A box for each setting that the error names or that has a value. Returns whether one has changed.
fn settings(ui: &mut egui::Ui, shot: &mut RealShot) -> bool {
    let error = shot.fit.as_ref().and_then(|fit| fit.as_ref().err());
    let mut has_changed = false;
    for ((flag, example), text) in FLAGS.iter().zip(&mut shot.settings) {
        if !text.is_empty() || error.is_some_and(|error| error.contains(flag)) {
            ui.push_id(flag, |ui| {
                ui.horizontal(|ui| {
                    ui.label(*flag);
                    has_changed |=
                        widgets::text_field(ui, text, &format!("such as {example}"), 20).changed();
                })
            });
        }
    }
    has_changed
}

fn draw(painter: &ScenePainter, fit: &Fit) {
    let (colour, top) =
        (theme::colour(spin_colour(Spin::of(&fit.start))), crate::fitting::court().centre.y);
    painter.line(
        fit.curve.positions.iter().map(|point| point.with_y(top)),
        (1.5, egui::Color32::from_black_alpha(110)),
        None,
    );
    painter.line(fit.curve.positions.iter().copied(), (3.0, colour), None);
    for (_, bounce) in &fit.curve.bounces {
        painter.ring(bounce.position.with_y(top), Vec3::Y, 0.05, (2.0, colour));
    }
    for (index, (fitted, is_used)) in fit.path.iter().zip(&fit.is_used).enumerate() {
        if let Some(point) = painter.project(fit.track.in_space(index, *fitted)) {
            painter.screen.circle_filled(
                point,
                if *is_used { 2.5 } else { 2.0 },
                if *is_used { theme::TEXT } else { egui::Color32::GRAY },
            );
        }
    }
}

fn save(shot: &RealShot, fit: &Fit) -> Result<String, Box<dyn Error>> {
    let mut results = Vec::new();
    Fit::write_results(std::slice::from_ref(fit), &mut results)?;
    let mut files =
        vec![("fit", "csv", results), ("fit", "svg", fit.svg(&shot.title)?.into_bytes())];
    let texts = [&shot.track_text, &shot.corners_text];
    let marks =
        texts.into_iter().flatten().zip(["track", "corners"]).filter(|_| shot.marking.is_some());
    files.extend(marks.map(|(text, name)| (name, "csv", text.clone().into_bytes())));
    let (mut outputs, mut paths) = (Vec::new(), Vec::<PathBuf>::new());
    for (name, extension, bytes) in files {
        let path = fresh_path(&format!("{}-{name}", shot.title), extension);
        let mut output = OutputFile::create(&path)?;
        output.write_all(&bytes)?;
        outputs.push(output);
        paths.push(path);
    }
    OutputFile::commit_all(outputs)?;
    Ok(format!(
        "Wrote {}",
        paths.iter().map(|path| storage::location(path)).collect::<Vec<_>>().join(", ")
    ))
}
