//! Marking the table's corners and the ball, by clicking on a video's frames.

use std::{io, path::PathBuf};

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Color32, Key, Rect, RichText},
};
use image::{RgbaImage, imageops};

use super::source::RealShot;
use crate::{
    fitting::Camera,
    platform::{BackgroundTask, Video},
    ui::{
        screen::{Dialog, Screen},
        theme, widgets,
    },
};

/// The magnifier's size in egui points, and the part of the picture's longer side that it shows.
const MAGNIFIER_SIZE: f32 = 170.0;
const MAGNIFIED_FRACTION: f32 = 0.045;

/// "Fit" is offered from this many marks of the ball.
const MIN_MARKS: usize = 6;

const CORNER_PROMPTS: [&str; 4] = [
    "Click a corner of the table's top.",
    "Click the other corner at the same end: they are joined by a short edge.",
    "Go on round the table: click the next corner, along a long edge.",
    "Click the last corner.",
];

type Decoded = io::Result<(Video, f64, RgbaImage)>;

pub(super) struct Marking {
    video: Option<Video>,
    /// The frame that is being decoded.
    task: Option<BackgroundTask<Decoded>>,
    /// A time that the slider has asked for since.
    wanted: Option<f64>,
    /// The time, size and picture of the frame that is shown.
    frame: Option<(f64, UVec2, egui::TextureHandle)>,
    error: Option<String>,
    /// In pixels from the top left, in the order of clicking.
    corners: Vec<Vec2>,
    /// The same, each with its time.
    marks: Vec<(f64, Vec2)>,
    /// How many frames a click moves on.
    stride: i32,
}

impl Marking {
    pub fn open(path: PathBuf) -> Self {
        let task =
            BackgroundTask::spawn(async move || decode(Video::open(&path).await?, 0.0, 0).await);
        let (video, wanted, frame, error, corners, marks) = default();
        Self { video, task: Some(task), wanted, frame, error, corners, marks, stride: 1 }
    }

    /// The track and the corners as `sidespin fit` reads them, and the picture's size.
    pub fn tables(&self) -> Option<([String; 2], UVec2)> {
        let mut corners = <[Vec2; 4]>::try_from(&self.corners[..]).ok()?;
        // The user may go round the table either way.
        if !Camera::is_seen_from_above(corners) {
            corners = [1, 0, 3, 2].map(|index| corners[index]);
        }
        let corners = Camera::corners().into_iter().zip(corners).map(|(at, pixel)| {
            format!("{},{},{},{:.2},{:.2}\n", at.x, at.y, at.z, pixel.x, pixel.y)
        });
        let marks = self
            .marks
            .iter()
            .map(|(time, pixel)| format!("{time:.6},{:.2},{:.2}\n", pixel.x, pixel.y));
        let texts = [
            format!("t,u,v\n{}", marks.collect::<String>()),
            format!("x,y,z,u,v\n{}", corners.collect::<String>()),
        ];
        Some((texts, self.frame.as_ref()?.1))
    }

    fn time(&self) -> f64 {
        self.frame.as_ref().map_or(0.0, |(time, ..)| *time)
    }

    fn request(&mut self, time: f64, step: i32) {
        if let Some(video) = self.video.clone().filter(|_| self.task.is_none()) {
            self.task = Some(BackgroundTask::spawn(async move || decode(video, time, step).await));
        }
    }

    fn poll(&mut self, context: &egui::Context) {
        match self.task.take_if(|task| task.is_finished()).and_then(|mut task| task.join()) {
            Some(Ok((video, time, mut image))) => {
                let (size, limit) = (
                    UVec2::from(image.dimensions()),
                    context.input(|input| input.max_texture_side) as u32,
                );
                if size.max_element() > limit {
                    let shrunk = size / size.max_element().div_ceil(limit);
                    image = imageops::thumbnail(&image, shrunk.x, shrunk.y);
                }
                let picture = egui::ColorImage::from_rgba_premultiplied(
                    [image.width() as usize, image.height() as usize],
                    &image,
                );
                let texture = context.load_texture("video", picture, egui::TextureOptions::LINEAR);
                (self.video, self.frame, self.error) =
                    (Some(video), Some((time, size, texture)), None);
            }
            Some(Err(error)) => self.error = Some(format!("The video cannot be read: {error}.")),
            None => {}
        }
        if let Some(time) = self.wanted.take_if(|_| self.task.is_none()) {
            self.request(time, 0);
        }
    }

    fn mark(&mut self, pixel: Vec2) {
        let time = self.time();
        if self.corners.len() < 4 {
            self.corners.push(pixel);
        } else {
            self.marks.retain(|(own, _)| *own != time);
            self.marks.push((time, pixel));
            self.request(time, self.stride);
        }
    }

    fn undo(&mut self) {
        match self.marks.pop_if(|_| self.corners.len() == 4) {
            Some((time, _)) => self.wanted = Some(time),
            None => drop(self.corners.pop()),
        }
    }

    fn picture(&mut self, ui: &mut egui::Ui, room: Rect) {
        let Some((time, size, texture)) = self.frame.clone() else { return };
        let size = egui::vec2(size.x as f32, size.y as f32);
        let scale = (room.size() / size).min_elem();
        let rect = Rect::from_center_size(room.center(), size * scale);
        let (response, painter) = (ui.allocate_rect(rect, egui::Sense::CLICK), ui.painter_at(rect));
        let place = |pixel: &Vec2| rect.min + egui::vec2(pixel.x, pixel.y) * scale;
        painter.image(
            texture.id(),
            rect,
            Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(1.0)),
            Color32::WHITE,
        );
        let closing = self.corners.first().filter(|_| self.corners.len() == 4);
        painter.line(self.corners.iter().chain(closing).map(place).collect(), (1.0, theme::GOOD));
        for corner in &self.corners {
            painter.circle_stroke(place(corner), 5.0, (1.5, theme::GOOD));
        }
        for (own, mark) in &self.marks {
            painter.circle_stroke(
                place(mark),
                if *own == time { 8.0 } else { 2.0 },
                (1.5, theme::GOOD),
            );
        }
        if let Some(pointer) = response.hover_pos() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
            let corner =
                if pointer.x < rect.center().x { Align2::RIGHT_TOP } else { Align2::LEFT_TOP };
            let lens = corner.align_size_within_rect(egui::Vec2::splat(MAGNIFIER_SIZE), rect);
            let part = Rect::from_center_size(
                ((pointer - rect.min) / rect.size()).to_pos2(),
                egui::Vec2::splat(MAGNIFIED_FRACTION * size.max_elem()) / size,
            );
            painter.image(texture.id(), lens, part, Color32::WHITE);
            painter.rect_stroke(lens, 0, (1.0, theme::TEXT), egui::StrokeKind::Inside);
            painter.hline(lens.x_range(), lens.center().y, (1.0, theme::GOOD.gamma_multiply(0.6)));
            painter.vline(lens.center().x, lens.y_range(), (1.0, theme::GOOD.gamma_multiply(0.6)));
        }
        // A click while the next frame is on its way was not aimed at any frame.
        if let Some(pointer) =
            response.interact_pointer_pos().filter(|_| response.clicked() && self.task.is_none())
        {
            self.mark(Vec2::from(<[f32; 2]>::from((pointer - rect.min) / scale)));
        }
    }

    /// Returns whether the user has asked for the fit.
    fn controls(&mut self, ui: &mut egui::Ui, screen: &mut Screen) -> bool {
        let pressed = |ui: &egui::Ui, key| ui.input(|input| input.key_pressed(key));
        let prompt = match (&self.error, CORNER_PROMPTS.get(self.corners.len())) {
            (Some(error), _) => RichText::new(error).color(theme::BAD),
            _ if self.frame.is_none() => "Reading the video…".into(),
            (_, Some(prompt)) => RichText::new(*prompt).color(theme::ACCENT),
            _ => RichText::new(format!("Click the ball's centre in each frame, from just after the stroke to well after its bounce. Marks: {}", self.marks.len())).color(theme::ACCENT),
        };
        ui.label(prompt);
        ui.horizontal(|ui| {
            for (text, key, step) in [("⏴", Key::ArrowLeft, -1), ("⏵", Key::ArrowRight, 1)] {
                if ui.button(text).clicked() || pressed(ui, key) {
                    self.request(self.time(), step);
                }
            }
            let mut time = self.wanted.unwrap_or(self.time());
            ui.label(format!("{time:.3} s"));
            ui.spacing_mut().slider_width = ui.available_width();
            let slider = egui::Slider::new(
                &mut time,
                0.0..=self.video.as_ref().map_or(0.0, Video::duration),
            )
            .show_value(false);
            let response = ui.add(slider.smart_aim(false));
            if response.changed() && response.interact_pointer_pos().is_some() {
                self.wanted = Some(time);
            }
        });
        let row = ui.horizontal_wrapped(|ui| {
            ui.label(theme::dim("Mark every"));
            widgets::choose(
                ui,
                &mut self.stride,
                &[(1, "frame"), (2, "2nd"), (4, "4th"), (8, "8th")],
            );
            if ui.button("Undo").on_hover_text("Backspace").clicked() || pressed(ui, Key::Backspace)
            {
                self.undo();
            }
            if !self.corners.is_empty() && ui.button("Corners again").clicked() {
                self.corners.clear();
            }
            if ui.button("Close").on_hover_text("Esc").clicked() {
                screen.dialog = None;
            }
            let can_fit = self.marks.len() >= MIN_MARKS && self.corners.len() == 4;
            ui.add_enabled(can_fit, egui::Button::new("Fit").selected(can_fit))
                .on_hover_text("Enter")
                .clicked()
                || can_fit && pressed(ui, Key::Enter)
        });
        row.inner
    }
}

async fn decode(video: Video, time: f64, step: i32) -> Decoded {
    let (time, image) = video.frame(time, step).await?;
    Ok((video, time, image))
}

pub(super) fn show(
    mut contexts: EguiContexts,
    mut shot: ResMut<RealShot>,
    mut screen: ResMut<Screen>,
) -> Result {
    let Some(marking) = shot.marking.as_mut().filter(|_| screen.dialog == Some(Dialog::Marking))
    else {
        return Ok(());
    };
    let context = contexts.ctx_mut()?;
    marking.poll(context);
    let whole = context.content_rect();
    let area = egui::Area::new("marking".into())
        .fixed_pos(whole.min)
        .order(egui::Order::Foreground)
        .fade_in(false);
    let wants_fit = area.show(context, |ui| {
        ui.painter().rect_filled(whole, 0, Color32::from_rgb(12, 15, 26));
        let controls = ui.scope_builder(egui::UiBuilder::new().max_rect(whole.shrink(8.0)), |ui| {
            marking.controls(ui, &mut screen)
        });
        marking.picture(ui, whole.with_min_y(controls.response.rect.bottom() + 6.0));
        controls.inner
    });
    if wants_fit.inner {
        shot.take_marks();
        screen.dialog = None;
    }
    Ok(())
}
