//! The bar at the bottom: the track, and the buttons under it.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, RichText},
};

use super::{
    track,
    transport::{Transport, TransportCommand},
};
use crate::{
    physics::{Clock, ticks_in},
    recording::{Seek, Timeline},
    scene::{Scene, SceneStatus},
    settings::{Action, Settings},
    table_tennis::Player,
    ui::{layout::ScreenLayout, screen::Screen, theme},
};

/// The bar's inner width in points. With its margins it is 640.
const WIDTH: f32 = 612.0;
const TOUCH_WIDTH: f32 = 700.0;

/// The track spans at least this many seconds, so that the playhead of a new scene moves slowly.
const MIN_SECONDS: f32 = 5.0;

/// The height of the timeline bar in points, or 0 when it is hidden. Other boxes sit above it.
#[derive(Resource, Default)]
pub(in crate::ui) struct TimelineHeight(pub f32);

pub(in crate::ui) fn show(
    mut contexts: EguiContexts,
    timeline: Timeline,
    status: Res<SceneStatus>,
    players: Query<(), With<Player>>,
    mut screen: ResMut<Screen>,
    mut settings: ResMut<Settings>,
    mut transport: ResMut<Transport>,
    mut height: ResMut<TimelineHeight>,
) -> Result {
    let context = contexts.ctx_mut()?;
    // The bar is hidden during play, where it would block the pointer.
    let is_playing =
        !players.is_empty() && !timeline.is_replay() && !screen.paused && !screen.orbiting;
    let layout = ScreenLayout::of(context);
    let is_covered = layout.is_small() && (screen.has_panel() || screen.advice);
    let has_no_use = screen.online || screen.real_shot;
    if is_playing || has_no_use || screen.is_modal() || screen.help || is_covered {
        height.0 = 0.0;
        return Ok(());
    }
    let repeat = status.scene.as_ref().and_then(Scene::repeat);
    let min_length = if timeline.is_replay() {
        0.0
    } else {
        repeat.unwrap_or(MIN_SECONDS).min(2.0 * MIN_SECONDS)
    };
    let width =
        layout.fit(if layout.is_touch() { TOUCH_WIDTH } else { WIDTH }, theme::CARD_PADDING.x);
    let shown = theme::area("timeline", Align2::CENTER_BOTTOM, 0.0).show(context, |ui| {
        theme::card(235).inner_margin(egui::vec2(14.0, 7.0)).show(ui, |ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing = egui::vec2(5.0, 3.0);
            let scrubbed = track::show(ui, &timeline, ticks_in(min_length));
            let command = buttons(ui, &timeline, &mut screen, &mut settings)
                .or(scrubbed.map(|tick| TransportCommand::Seek(Seek::to(tick))));
            transport.command = command.or(transport.command);
        });
    });
    height.0 = shown.response.rect.height() + 6.0;
    Ok(())
}

fn buttons(
    ui: &mut egui::Ui,
    timeline: &Timeline,
    screen: &mut Screen,
    settings: &mut Settings,
) -> Option<TransportCommand> {
    let (layout, mut command, mut speed) = (ScreenLayout::of(ui.ctx()), None, settings.speed);
    let has_one_row = ui.available_width() >= if layout.is_touch() { TOUCH_WIDTH } else { WIDTH };
    let button = |ui: &mut egui::Ui, text: &str, action: Action, enabled: bool| {
        let size = egui::vec2(layout.target(34.0), 0.0);
        let button = egui::Button::new(RichText::new(text).small()).min_size(size);
        let tip = format!("{} ({})", action.name(), settings.key_hint(action));
        ui.add_enabled(enabled, button).on_hover_text(tip).clicked()
    };
    let from_right = egui::Layout::right_to_left(egui::Align::Center);
    ui.spacing_mut().button_padding.x = 10.0;
    ui.horizontal(|ui| {
        if button(ui, "⏮", Action::StepBack, true) {
            command = Some(TransportCommand::Seek(Seek::by(-1)));
        }
        screen.paused ^= button(ui, if screen.paused { "⏵" } else { "⏸" }, Action::Pause, true);
        if button(ui, "⏭", Action::Step, true) {
            command = Some(TransportCommand::Seek(Seek::by(1)));
        }
        if has_one_row {
            ui.add_space(4.0);
            times(ui, timeline);
        }
        ui.with_layout(from_right, |ui| {
            if timeline.is_replay() {
                ui.label(RichText::new("Replay").color(theme::ACCENT));
            } else {
                if button(ui, "Save replay", Action::SaveReplay, true) {
                    command = Some(TransportCommand::SaveRally);
                }
                if button(ui, "Retry", Action::Retry, timeline.last_miss().is_some()) {
                    command = Some(TransportCommand::Retry);
                }
            }
            if has_one_row {
                ui.add_space(8.0);
                speeds(ui, &mut speed);
            }
        });
    });
    if !has_one_row {
        ui.horizontal(|ui| {
            times(ui, timeline);
            ui.with_layout(from_right, |ui| speeds(ui, &mut speed));
        });
    }
    settings.speed = speed;
    command
}

fn times(ui: &mut egui::Ui, timeline: &Timeline) {
    let [now, end] = [timeline.now(), *timeline.span().end()].map(|tick| Clock::at(tick).seconds());
    ui.label(format!("{now:.3}"));
    ui.label(theme::dim(format!("of {end:.1} s")));
}

/// Buttons for preset game speeds, laid out from the right. The panel has a slider for the others.
fn speeds(ui: &mut egui::Ui, speed: &mut f32) {
    ui.spacing_mut().button_padding.x = 5.0;
    ui.spacing_mut().item_spacing.x = 1.0;
    let size = egui::vec2(ScreenLayout::of(ui.ctx()).target(0.0), 0.0);
    for choice in [*Settings::SPEEDS.end(), 1.0, 0.3, 0.1, *Settings::SPEEDS.start()] {
        let button =
            egui::Button::selectable(*speed == choice, RichText::new(format!("×{choice}")).small());
        if ui.add(button.min_size(size)).on_hover_text("Game speed").clicked() {
            *speed = choice;
        }
    }
}
