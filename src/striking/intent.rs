//! The input that drives an arm.

use bevy::prelude::*;

use super::stroke::Stroke;
use crate::physics::Spin;

/// What the holder of a striker wants, now. Devices, computer players and tests all write this.
///
/// Places are as the player has them (see [`Court::seen_from`](crate::physics::Court::seen_from)):
/// X to their right, Y above the court, and Z from the net toward them.
#[derive(Component, Reflect, Debug, Clone, Copy, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Intent {
    /// X and Z of the hand, in the level plane at [`Range::height`](super::Range::height).
    /// With none, the hand waits at the ready position.
    pub hand: Option<Vec2>,
    /// Where the holder looks from, if `hand` comes from pointing at a screen. The hand then
    /// counts as on the ball whenever the line from here through it is.
    pub eye: Option<Vec3>,
    /// How hard topspin is held, 0 to 1. Letting go just before contact attacks.
    pub topspin: f32,
    /// The same for backspin. With neither, the stroke is a block.
    pub backspin: f32,
    /// Where to send the ball, −1 (left) to 1 (right). With none, a ball to the right of the hand
    /// goes right.
    pub aim: Option<f32>,
    /// Sidespin, −1 (curving left) to 1. A fast sideways sweep of the hand adds to it.
    pub sidespin: f32,
    /// −1 to 1. On [`Assist::Full`](super::Assist::Full) it is the length, short to long;
    /// otherwise it trims the face, closed to open.
    pub trim: f32,
    /// Held to toss for a serve, or to call for a ball.
    pub toss: bool,
    /// Whether the striker is turned over, so that its faces change places.
    pub flipped: bool,
    /// Whether the holder steers only from side to side, as on a touch screen. The hand then counts as
    /// on the ball whenever the vertical plane from `eye` through it is.
    pub(crate) is_sideways_only: bool,
    /// A stroke that a gesture chooses in this tick, in place of the buttons.
    pub(crate) swipe: Option<Swipe>,
    /// The topspin and sidespin that the planner is to give the ball, as nearly as it can.
    pub(crate) spin: Option<Spin>,
}

/// A stroke that is chosen at one moment, with nothing to hold or let go.
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
pub(crate) struct Swipe {
    pub stroke: Stroke,
    /// Whether it asks for an attack.
    pub is_fast: bool,
}

impl Intent {
    /// A copy with every number finite and in range, since any game code may write an intent.
    pub(super) fn sanitised(self) -> Self {
        let clamp = |value: f32, min: f32| if value.is_nan() { 0.0 } else { value.clamp(min, 1.0) };
        Self {
            hand: self.hand.filter(|hand| hand.is_finite()).map(|hand| hand.clamp_length_max(1e3)),
            eye: self.eye.filter(|eye| eye.is_finite()),
            topspin: clamp(self.topspin, 0.0),
            backspin: clamp(self.backspin, 0.0),
            aim: self.aim.map(|aim| clamp(aim, -1.0)),
            sidespin: clamp(self.sidespin, -1.0),
            trim: clamp(self.trim, -1.0),
            ..self
        }
    }
}
