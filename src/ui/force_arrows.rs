//! The forces on a ball, as arrows to one scale.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use super::{scene_painter::ScenePainter, theme};
use crate::physics::Forces;

/// The lengths of the gravity arrow and of the longest arrow, in egui points.
const WEIGHT_ARROW_LENGTH: f32 = 55.0;
const MAX_ARROW_LENGTH: f32 = 170.0;

/// Each force with its name and colour.
pub(super) fn labelled_forces(forces: &Forces) -> [(&'static str, Color32, Vec3); 5] {
    [
        ("gravity", Color32::from_rgb(255, 214, 90), forces.gravity),
        ("buoyancy", Color32::from_rgb(120, 205, 255), forces.buoyancy),
        ("drag", Color32::from_rgb(255, 140, 120), forces.drag),
        ("Magnus", Color32::from_rgb(120, 236, 160), forces.magnus),
        ("other", theme::DIM, forces.other),
    ]
}

pub(super) fn draw(painter: &ScenePainter, position: Vec3, forces: &Forces, has_names: bool) {
    let labelled = labelled_forces(forces);
    let strongest = labelled.iter().map(|(.., force)| force.length()).fold(0.0, f32::max);
    let Some(scale) = painter.points_per_metre(position).filter(|_| strongest > 0.0) else {
        return;
    };
    let points_per_newton =
        (WEIGHT_ARROW_LENGTH / forces.gravity.length()).min(MAX_ARROW_LENGTH / strongest);
    for (name, colour, force) in labelled {
        painter.arrow(
            position,
            force * points_per_newton / scale,
            colour,
            if has_names { name } else { "" },
        );
    }
}
