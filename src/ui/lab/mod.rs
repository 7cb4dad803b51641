//! The lab: instruments for a ball on the right, an inspector for the scene on the left.

pub(super) mod draft_sync;
mod editor;
mod export;
mod fields;
mod file_dialog;
mod files;
mod inspector;
mod instruments;
mod launch_sliders;
mod mechanisms;
mod origins;
mod overlay;
mod picking;
mod plots;
mod prediction;
mod recovery;
mod selection;
mod shot_handles;
mod shot_panel;
mod side_panel;
mod spin_picker;
mod sweep;
mod text_pane;
mod transition;
mod unsaved;
mod value_editors;
mod wireframe;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

pub(super) use self::transition::PendingTransition;
use super::{layout::ScreenLayout, screen::Screen};
use crate::{rendering::ViewAdjustment, scene::Draft, table_tennis::Player};

/// The field of view grows by this fraction in the lab, so that the scene fits between the panels.
const EXTRA_FIELD_OF_VIEW: f32 = 0.45;

/// The same on a narrow screen, where orbiting begins from the player's distant camera.
const NARROW_FIELD_OF_VIEW: f32 = -0.45;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        draft_sync::plugin,
        editor::plugin,
        selection::plugin,
        prediction::plugin,
        mechanisms::plugin,
        overlay::plugin,
        files::plugin,
        file_dialog::plugin,
        recovery::plugin,
        unsaved::plugin,
        export::plugin,
        shot_handles::plugin,
    ))
    .add_systems(
        EguiPrimaryContextPass,
        (
            (
                wireframe::draw,
                mechanisms::draw,
                overlay::draw,
                shot_handles::draw_and_drag,
                picking::pick_and_drag,
                inspector::show,
                instruments::show,
            )
                .chain()
                .run_if(|screen: Res<Screen>| screen.lab && !screen.is_modal()),
            make_room_for_panels,
            export::show,
            sweep::show,
            file_dialog::show,
            recovery::show,
            unsaved::show.run_if(resource_exists::<Draft>),
        )
            .chain()
            .in_set(LabUi),
    );
}

/// The lab's systems in the egui pass.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct LabUi;

fn make_room_for_panels(
    mut contexts: EguiContexts,
    screen: Res<Screen>,
    players: Query<(), With<Player>>,
    mut adjustment: ResMut<ViewAdjustment>,
) -> Result {
    let layout = ScreenLayout::of(contexts.ctx_mut()?);
    let is_shifted = layout.is_small() && (screen.lab && screen.has_panel() || screen.advice);
    adjustment.set_if_neq(ViewAdjustment {
        widening: match (screen.lab, layout.is_narrow()) {
            (true, false) => EXTRA_FIELD_OF_VIEW,
            (true, true) if !players.is_empty() => NARROW_FIELD_OF_VIEW,
            _ => 0.0,
        },
        centre: if is_shifted { side_panel::free_centre(layout) } else { Vec2::ZERO },
    });
    Ok(())
}
