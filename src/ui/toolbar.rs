//! The row of buttons in the top right corner. A small screen has only a few, and the rest are in
//! the menu.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2},
};

use super::{
    advice::Review,
    layout::ScreenLayout,
    restart::restart,
    screen::{LabPanel, MenuPage, Screen},
    theme,
};
use crate::{
    physics::Clock,
    rendering::View,
    settings::{Action, Settings},
};

pub(super) fn show(
    mut contexts: EguiContexts,
    (settings, clock): (Res<Settings>, Res<Clock>),
    reviews: Query<&Review>,
    mut screen: ResMut<Screen>,
    mut view: ResMut<View>,
    mut commands: Commands,
) -> Result {
    let context = contexts.ctx_mut()?;
    let layout = ScreenLayout::of(context);
    if screen.is_modal() || layout.is_small() && (screen.help || screen.panel || screen.advice) {
        return Ok(());
    }
    let key = |action| settings.key_hint(action);
    theme::area("toolbar", Align2::RIGHT_TOP, 0.0).show(context, |ui| {
        ui.horizontal(|ui| {
            if layout.is_small() && screen.lab {
                for (panel, name) in
                    [(LabPanel::Inspector, "Scene"), (LabPanel::Instruments, "Ball")]
                {
                    let is_open = screen.lab_panel == Some(panel);
                    if button(ui, name, None, is_open) {
                        screen.lab_panel = (!is_open).then_some(panel);
                    }
                }
            }
            let pause = match (layout.is_small(), screen.paused) {
                (true, true) => "⏵",
                (true, false) => "⏸",
                (false, true) => "Resume",
                (false, false) => "Pause",
            };
            screen.paused ^= button(ui, pause, Some(key(Action::Pause)), screen.paused);
            let has_tools = !layout.is_small() && !screen.online;
            if has_tools && button(ui, "Restart", Some(key(Action::Restart)), false) {
                commands.queue(restart);
            }
            if (screen.lab || has_tools) && button(ui, "Lab", Some(key(Action::Edit)), screen.lab) {
                screen.toggle_lab(&mut view);
            }
            if has_tools {
                screen.panel ^= button(ui, "Panel", Some(key(Action::Panel)), screen.panel);
            }
            if !layout.is_small() {
                screen.help ^= button(ui, "Controls", Some(key(Action::Help)), screen.help);
            }
            if button(ui, if layout.is_small() { "☰" } else { "Menu" }, Some("Esc".into()), false)
            {
                screen.menu = Some(MenuPage::Main);
            }
        });
    });
    let has_map = reviews
        .iter()
        .any(|review| review.recent_advice(&clock).is_some_and(|(_, has_map)| has_map));
    if layout.is_touch() && has_map && !screen.lab && !screen.panel {
        theme::area("why button", Align2::RIGHT_TOP, layout.below_toolbar())
            .show(context, |ui| screen.advice ^= button(ui, "Why?", None, screen.advice));
    }
    Ok(())
}

fn button(ui: &mut egui::Ui, text: &str, key: Option<String>, is_on: bool) -> bool {
    let layout = ScreenLayout::of(ui.ctx());
    // A finger gets no hover to show it that these are buttons, so they keep the usual fill.
    if !layout.is_touch() {
        ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::card(205).fill;
    }
    ui.spacing_mut().button_padding.x = if layout.is_touch() { 14.0 } else { 10.0 };
    let text = egui::RichText::new(text);
    let button = egui::Button::new(if layout.is_touch() { text } else { text.small() });
    let response = ui.add(button.selected(is_on).min_size(egui::Vec2::splat(layout.target(0.0))));
    match key.filter(|_| !layout.is_touch()) {
        Some(key) => response.on_hover_text(key).clicked(),
        None => response.clicked(),
    }
}
