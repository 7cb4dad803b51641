//! Draws the world, and never changes it.
//!
//! Each body is drawn by separate visual entities, which are interpolated between ticks, so a
//! body's own `Transform` is always its simulated state.

mod athletes;
mod camera;
mod cloth;
mod cues;
pub(crate) mod dynamic_resolution;
mod flat;
mod framing;
mod jelly;
mod loft;
mod materials;
mod mesh_builder;
mod models;
mod quality;
mod readiness;
mod shadows;
mod solids;
mod spawning;
mod textures;
mod trails;
mod upscaling;
mod venues;
mod visuals;

use bevy::prelude::*;

pub use self::camera::{CameraPlugin, MainCamera, View};
pub(crate) use self::{
    camera::{CameraOverride, FramingRequest, OrbitEnabled, PlayerCamera, ViewAdjustment},
    cues::HiddenSpin,
    quality::ForcedQuality,
    readiness::{PipelinesReady, is_compiling},
    trails::{MAX_COMPARED_BALLS, spin_colour},
    visuals::{BallScale, VisualOf},
};
use crate::settings::Settings;

/// Gives every ball, collider and machine its meshes, and draws the venue, the athletes and the cues for depth and spin.
///
/// It adds lights of its own, and sets the anti-aliasing and tone mapping of every 3D camera to suit
/// the [`Quality`](crate::settings::Quality).
#[derive(Default)]
#[non_exhaustive]
pub struct RenderingPlugin;

impl Plugin for RenderingPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Settings>().add_plugins((
            flat::plugin,
            quality::plugin,
            materials::plugin,
            spawning::plugin,
            venues::plugin,
            athletes::plugin,
            solids::plugin,
            jelly::plugin,
            visuals::plugin,
            cloth::plugin,
            trails::plugin,
            cues::plugin,
            readiness::plugin,
        ));
    }
}
