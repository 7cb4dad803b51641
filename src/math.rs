//! Arithmetic that several layers share.

use bevy::math::FloatExt;

/// The clamped inverse of linear interpolation: 0 at `from` and before it, and 1 at `to` and beyond it.
pub(crate) fn ramp((from, to): (f32, f32), value: f32) -> f32 {
    f32::inverse_lerp(from, to, value).clamp(0.0, 1.0)
}
