//! Dialogs, buttons and rows of choices that fit any screen.

use bevy_egui::egui::{self, Align2, RichText, TextStyle, text::LayoutJob};

use super::{layout::ScreenLayout, theme};
use crate::{career::MAX_STARS, input::InputMethod};

/// A box in the middle of the window, which scrolls if the window is too small for it.
pub(super) fn dialog(
    context: &egui::Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut egui::Ui),
) {
    dialog_at(context, Align2::CENTER_CENTER, title, width, contents);
}

pub(super) fn dialog_at(
    context: &egui::Context,
    anchor: Align2,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut egui::Ui),
) {
    let layout = ScreenLayout::of(context);
    let (padding, title_size) = if layout.is_small() { (12.0, 20.0) } else { (20.0, 26.0) };
    let height = layout.size.y - 2.0 * (theme::MARGIN + padding) - title_size - 16.0;
    theme::area(("dialog", title), anchor, 0.0)
        .order(egui::Order::Foreground)
        .default_height(height)
        .show(context, |ui| {
            theme::card(u8::MAX).inner_margin(padding).show(ui, |ui| {
                ui.set_width(layout.fit(width, padding));
                ui.label(RichText::new(title).size(title_size));
                ui.add_space(4.0);
                // The default scroll bar floats over the contents.
                ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
                egui::ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .show(ui, contents);
            });
        });
}

/// A button as wide as its box, with `detail` on its right, or under its text if there is no room.
/// The first in a menu takes the focus, so that a gamepad has somewhere to start.
pub(super) fn wide_button(ui: &mut egui::Ui, text: &str, detail: &str) -> bool {
    let job = two_lines(ui, text, detail);
    let text_width: f32 =
        ui.painter().layout_job(job.clone()).rows.iter().map(|row| row.size.x).sum();
    let button = match text_width + 3.0 * ui.spacing().button_padding.x < ui.available_width() {
        true => egui::Button::new(text).right_text(theme::dim(detail)),
        false => egui::Button::new(job).right_text("").wrap(),
    };
    full_width(ui, button)
}

/// A [`wide_button`] of a title over a `summary`, with a short `status` on its right.
pub(super) fn list_row(ui: &mut egui::Ui, title: &str, summary: &str, status: &str) -> bool {
    let status = RichText::new(status).color(theme::ACCENT);
    full_width(ui, egui::Button::new(two_lines(ui, title, summary)).right_text(status).wrap())
}

pub(super) fn stars(earned: usize) -> String {
    "★".repeat(earned) + &"☆".repeat(MAX_STARS - earned)
}

fn two_lines(ui: &egui::Ui, text: &str, detail: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (part, style) in
        [(text, TextStyle::Button), ("\n", TextStyle::Small), (detail, TextStyle::Small)]
    {
        let colour = if style == TextStyle::Small { theme::DIM } else { theme::TEXT };
        job.append(part, 0.0, egui::TextFormat::simple(style.resolve(ui.style()), colour));
    }
    job
}

fn full_width(ui: &mut egui::Ui, button: egui::Button) -> bool {
    let layout = ScreenLayout::of(ui.ctx());
    let response = ui.add(button.min_size(egui::vec2(ui.available_width(), layout.target(32.0))));
    if !layout.is_touch() && ui.is_enabled() && ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response.clicked()
}

/// A [`wide_button`] that names its `key`, if a keyboard is in use.
pub(super) fn keyed_button(ui: &mut egui::Ui, text: &str, key: &str) -> bool {
    let method = ScreenLayout::of(ui.ctx()).method;
    wide_button(
        ui,
        text,
        if matches!(method, InputMethod::Mouse | InputMethod::Keyboard) { key } else { "" },
    )
}

/// Rows of a name and its controls, each ended by `end_row`. A narrow screen has the names above.
pub(super) fn form(ui: &mut egui::Ui, id: &str, contents: impl FnOnce(&mut egui::Ui)) {
    if ScreenLayout::of(ui.ctx()).is_narrow() {
        ui.spacing_mut().slider_width = ui.available_width() - 120.0;
        ui.vertical(contents);
    } else {
        egui::Grid::new(id).num_columns(2).spacing([16.0, 10.0]).show(ui, contents);
    }
}

/// A line of text to edit, as wide as its box.
pub(super) fn text_field(
    ui: &mut egui::Ui,
    text: &mut String,
    hint: &str,
    max_length: usize,
) -> egui::Response {
    let editor = egui::TextEdit::singleline(text).hint_text(hint).char_limit(max_length);
    // An automatic id would change with the widgets before it, and the box would lose the focus.
    let editor = editor.id_salt(hint);
    let size = [ui.available_width(), ScreenLayout::of(ui.ctx()).target(28.0)];
    ui.add_sized(size, editor.vertical_align(egui::Align::Center))
}

/// A row of choices. Returns whether one was clicked.
pub(super) fn choose<T: PartialEq + Copy>(
    ui: &mut egui::Ui,
    current: &mut T,
    options: &[(T, impl AsRef<str>)],
) -> bool {
    let buttons = |ui: &mut egui::Ui| {
        options
            .iter()
            .filter(|(option, name)| ui.selectable_value(current, *option, name.as_ref()).clicked())
            .count()
    };
    row(ui, buttons) > 0
}

/// A row of controls in a [`form`]. It wraps only on a narrow screen, since a grid's cell does not grow
/// for more lines.
pub(super) fn row<T>(ui: &mut egui::Ui, contents: impl FnOnce(&mut egui::Ui) -> T) -> T {
    let is_narrow = ScreenLayout::of(ui.ctx()).is_narrow();
    if is_narrow { ui.horizontal_wrapped(contents) } else { ui.horizontal(contents) }.inner
}

/// `plot` with no panning or zooming, which would stop it from fitting its data.
pub(super) fn fixed_plot(plot: egui_plot::Plot) -> egui_plot::Plot {
    plot.allow_scroll(false)
        .allow_zoom(false)
        .allow_boxed_zoom(false)
        .allow_drag(false)
        .allow_axis_zoom_drag(false)
        .grid_spacing(10.0..=120.0)
        .grid_color(egui::Color32::from_gray(70))
}
