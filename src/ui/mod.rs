//! The HUD, panel and menus, in egui.

mod advice;
mod ball_labels;
mod captions;
mod career;
mod controls;
mod drill;
mod fonts;
mod force_arrows;
mod game_speed;
mod highlight;
mod hints;
mod input_routing;
mod key_modifiers;
mod lab;
mod label_layout;
mod last_shot;
mod layout;
mod lesson;
mod lineup;
pub(crate) mod links;
mod menu;
pub(crate) mod online;
mod panel;
mod pattern;
mod personal_bests;
#[cfg(test)]
mod phone_tests;
mod player_names;
mod preferences;
mod problems;
mod progress;
mod prompts;
mod real_shot;
mod restart;
mod results;
mod saved_drills;
mod scene_list;
mod scene_painter;
mod scoreboard;
mod screen;
mod screenshot;
mod shortcuts;
mod statistics;
#[cfg(test)]
mod test_support;
mod theme;
mod timeline;
pub(crate) mod title;
mod toolbar;
mod training_plan;
mod widgets;

use bevy::prelude::*;
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};

pub(crate) use self::{
    captions::{Captions, FilmSpeed},
    restart::reseed_opened,
};
use crate::{
    input::DevicesPlugin,
    rendering::{
        CameraOverride, ForcedQuality, FramingRequest, OrbitEnabled, View, ViewAdjustment,
    },
    scene::SceneStatus,
    settings::{Notices, key_labels_plugin},
};

/// The HUD, panel, menus and shortcuts, and the pausing and game speed that they control. It is
/// drawn by the camera that has [`MainCamera`](crate::rendering::MainCamera).
#[derive(Default)]
#[non_exhaustive]
pub struct UiPlugin;

impl Plugin for UiPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        if !app.is_plugin_added::<DevicesPlugin>() {
            app.add_plugins(DevicesPlugin);
        }
        // Other plugins own these resources, but a game may have left those plugins out.
        app.init_resource::<Notices>()
            .init_resource::<SceneStatus>()
            .init_resource::<ForcedQuality>()
            .init_resource::<View>()
            .init_resource::<OrbitEnabled>()
            .init_resource::<ViewAdjustment>()
            .init_resource::<CameraOverride>()
            .init_resource::<FramingRequest>();
        app.init_resource::<screen::Screen>()
            .init_resource::<lineup::Lineup>()
            .add_plugins((
                crate::career::plugin,
                crate::progress::plugin,
                saved_drills::plugin,
                training_plan::plugin,
                real_shot::plugin,
                online::plugin,
                title::plugin,
                highlight::plugin,
            ))
            .add_plugins((
                theme::plugin,
                fonts::plugin,
                key_labels_plugin,
                key_modifiers::plugin,
                input_routing::plugin,
                shortcuts::plugin,
                game_speed::plugin,
                results::plugin,
                panel::plugin,
                lab::plugin,
                screenshot::plugin,
                personal_bests::plugin,
                timeline::plugin,
                advice::plugin,
            ))
            .add_systems(
                EguiPrimaryContextPass,
                (
                    (
                        ball_labels::show,
                        drill::show_count,
                        lesson::show_progress,
                        scoreboard::show,
                        scoreboard::show_call,
                        last_shot::show,
                        advice::show,
                    )
                        .chain()
                        .run_if(screen::shows_hud),
                    timeline::show.after(lab::LabUi),
                    hints::show,
                    toolbar::show,
                    panel::show,
                    highlight::show,
                    drill::show_results,
                    lesson::show_results,
                    statistics::show,
                    controls::show_list,
                    menu::show,
                    problems::show,
                )
                    .chain(),
            );
    }
}
