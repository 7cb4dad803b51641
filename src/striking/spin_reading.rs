//! Whether a stroke suits the spin that it meets. With the full assist an unsuitable one still lands,
//! since the planner lifts it, but it is high and slow.

use super::{stroke::Stroke, stroke_selection::StrokeSelection};
use crate::{math::ramp, physics::Spin};

/// A bounce adds topspin, so a ball that was played with backspin arrives with less than the first
/// of these, rev/s. With the second it counts fully as backspin.
const BACKSPIN_RANGE: (f32, f32) = (8.0, 2.0);

/// A ball begins to count as topspin at the first of these, rev/s, and fully at the second.
const TOPSPIN_RANGE: (f32, f32) = (25.0, 40.0);

/// Behind the end line by between these fractions of the court's length, a push turns into a chop,
/// which suits topspin.
const CHOP_DEPTHS: (f32, f32) = (0.12, 0.24);

/// Whether a ball that has `spin` after its bounce was played with backspin.
pub(crate) fn has_backspin(spin: Spin) -> bool {
    spin.top < BACKSPIN_RANGE.0
}

/// How unsuitable a stroke is, from 0 to 1, for a ball that arrives with `topspin` rev/s at `depth`
/// court lengths behind the end line. An attack is fast enough for any spin.
pub(super) fn mismatch(selection: StrokeSelection, topspin: f32, depth: f32) -> f32 {
    let safe = match selection.stroke {
        Stroke::Block | Stroke::Topspin => ramp(BACKSPIN_RANGE, topspin),
        Stroke::Backspin => ramp(TOPSPIN_RANGE, topspin) * (1.0 - ramp(CHOP_DEPTHS, depth)),
    };
    safe * (1.0 - selection.attack)
}
