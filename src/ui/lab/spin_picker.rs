//! A picture of a ball, on which a click or a drag sets topspin and sidespin.

use bevy_egui::egui::{self, Align2, Color32, FontId};

use crate::{physics::Spin, rendering::spin_colour, ui::theme};

/// In egui points.
const RADIUS: f32 = 44.0;

/// The spin at the ball's edge, rev/s.
const EDGE_SPIN: f32 = 100.0;

/// Spins are multiples of this, rev/s, so that none is easy to choose.
const STEP: f32 = 5.0;

/// The dot shows where the striker's paddle moves across the back of the ball: up for topspin, and
/// to the left for a ball that curves right. Returns the new spin if the user changed it.
pub(super) fn show(ui: &mut egui::Ui, spin: Spin) -> Option<Spin> {
    let (area, _) = ui.allocate_exact_size(
        egui::vec2(ui.available_width(), 2.0 * RADIUS + 50.0),
        egui::Sense::hover(),
    );
    let centre = area.center_top() + egui::vec2(0.0, RADIUS + 16.0);
    let ball = egui::Rect::from_center_size(centre, egui::Vec2::splat(2.0 * RADIUS));
    let (response, painter) =
        (ui.interact(ball, ui.id().with("spin"), egui::Sense::click_and_drag()), ui.painter());
    painter.circle_filled(centre, RADIUS, Color32::from_gray(196));
    painter.circle_filled(centre - egui::Vec2::splat(3.0), RADIUS - 5.0, Color32::from_gray(240));
    painter.hline(ball.x_range(), centre.y, (1.0, Color32::from_gray(180)));
    painter.vline(centre.x, ball.y_range(), (1.0, Color32::from_gray(180)));
    for (anchor, text) in [
        (Align2::CENTER_BOTTOM, "topspin"),
        (Align2::CENTER_TOP, "backspin"),
        (Align2::RIGHT_CENTER, "curves right"),
        (Align2::LEFT_CENTER, "curves left"),
    ] {
        painter.text(
            centre - anchor.to_sign() * (RADIUS + 2.0),
            anchor,
            text,
            FontId::proportional(11.0),
            theme::DIM,
        );
    }
    let brush = -egui::vec2(spin.side, spin.top) / EDGE_SPIN;
    let (dot, colour) =
        (centre + RADIUS * brush / brush.length().max(1.0), theme::colour(spin_colour(spin)));
    painter.line_segment([centre, dot], (3.0, colour));
    painter.circle(dot, 6.0, colour, (1.5, Color32::BLACK));
    painter.text(
        area.center_bottom(),
        Align2::CENTER_BOTTOM,
        spin,
        FontId::proportional(13.0),
        colour,
    );

    let offset = (response.interact_pointer_pos()? - centre) / RADIUS;
    let rates = (-offset / offset.length().max(1.0) * EDGE_SPIN / STEP).round() * STEP;
    Some(Spin { top: rates.y, side: rates.x, cork: 0.0 }).filter(|new| *new != spin)
}
