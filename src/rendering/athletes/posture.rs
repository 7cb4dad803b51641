//! The key pose of each stroke, and the blend of them that a paddle's position and angle call for.
//!
//! Only the paddle is read, because a replay holds nothing else of a player.

use bevy::prelude::*;

use crate::math::ramp;

use super::rig::RigInput;

/// The axes are the athlete's: X to the side of the playing hand, Y up, and Z away from the net.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Posture {
    /// The pelvis: X and Z from the playing hand, and Y from the floor, m.
    pub pelvis: Vec3,
    /// Degrees that the trunk leans forward.
    pub lean: f32,
    /// Degrees that the hips are turned toward the playing hand's side.
    pub turn: f32,
    /// Degrees that the shoulders turn further for each metre of backswing.
    pub twist: f32,
    /// X and Z of the right foot from the pelvis, in the axes of the hips, m. The left is opposite.
    pub foot: Vec2,
    /// From the middle of the shoulders, in the axes of the chest, m.
    pub free_hand: Vec3,
    /// The direction in which the playing elbow points.
    pub elbow: Vec3,
}

const fn pose(
    pelvis: [f32; 3],
    [lean, turn, twist]: [f32; 3],
    foot: [f32; 2],
    free_hand: [f32; 3],
    elbow: [f32; 3],
) -> Posture {
    Posture {
        pelvis: Vec3::from_array(pelvis),
        lean,
        turn,
        twist,
        foot: Vec2::from_array(foot),
        free_hand: Vec3::from_array(free_hand),
        elbow: Vec3::from_array(elbow),
    }
}

/// Each stroke's forehand, then its backhand.
#[rustfmt::skip]
mod key_poses {
    use super::{Posture, pose};

    pub const BLOCK: [Posture; 2] = [
        pose([-0.42, 0.82, 0.42], [18.0, 8.0, 70.0], [0.27, 0.03], [-0.17, -0.2, -0.3], [0.4, -1.0, 0.3]),
        pose([-0.1, 0.82, 0.55], [18.0, -4.0, -30.0], [0.27, 0.0], [-0.27, -0.2, -0.26], [1.0, -0.7, 0.0]),
    ];
    pub const LOOP: [Posture; 2] = [
        pose([-0.58, 0.73, 0.24], [27.0, 30.0, 170.0], [0.37, 0.02], [-0.1, -0.06, -0.42], [0.3, -1.0, 0.5]),
        pose([-0.08, 0.73, 0.58], [30.0, -14.0, -80.0], [0.37, 0.0], [-0.4, -0.14, -0.2], [1.0, -0.1, -0.5]),
    ];
    pub const SMASH: [Posture; 2] = [
        pose([-0.52, 0.87, 0.22], [3.0, 38.0, 150.0], [0.29, 0.02], [-0.36, 0.3, -0.3], [1.0, -0.5, 0.6]),
        pose([-0.02, 0.87, 0.46], [6.0, -24.0, -90.0], [0.29, 0.0], [-0.52, 0.05, 0.05], [1.0, -0.2, -0.3]),
    ];
    pub const PUSH: [Posture; 2] = [
        pose([-0.36, 0.79, 0.58], [40.0, -6.0, 40.0], [0.22, -0.26], [-0.45, -0.27, 0.08], [0.5, -1.0, 0.1]),
        pose([-0.06, 0.79, 0.68], [40.0, -14.0, -30.0], [0.24, -0.22], [-0.45, -0.27, 0.08], [1.0, -0.3, 0.0]),
    ];
    pub const CHOP: [Posture; 2] = [
        pose([-0.58, 0.7, 0.1], [16.0, 60.0, 90.0], [0.44, 0.0], [-0.6, -0.06, -0.2], [0.3, -1.0, 0.2]),
        pose([0.22, 0.7, 0.44], [18.0, -52.0, -70.0], [0.44, 0.0], [-0.6, -0.16, 0.1], [0.5, -1.0, -0.5]),
    ];
    pub const SERVE: [Posture; 2] = [
        pose([-0.52, 0.82, 0.06], [22.0, 50.0, 80.0], [0.27, 0.0], [-0.2, -0.1, -0.35], [0.2, -1.0, 0.6]),
        pose([0.14, 0.81, 0.44], [24.0, -40.0, -50.0], [0.28, 0.0], [-0.3, 0.0, -0.3], [1.0, -0.4, -0.5]),
    ];
    pub const PENDULUM: Posture =
        pose([-0.46, 0.8, -0.12], [30.0, 78.0, 90.0], [0.28, 0.0], [-0.35, 0.0, -0.25], [0.0, 0.3, 1.0]);
    pub const REVERSE_PENDULUM: Posture =
        pose([-0.44, 0.73, -0.14], [46.0, 95.0, 40.0], [0.36, 0.0], [-0.45, 0.0, -0.1], [0.2, 1.0, 0.6]);
}

impl Posture {
    pub fn of(input: &RigInput) -> Self {
        use key_poses::*;
        let RigInput { blade, tip, face, table, .. } = *input;
        let of_wing = |poses: [Self; 2]| poses[0].lerp(poses[1], ramp((0.3, -0.3), tip.x));
        let (open, closed) = (ramp((0.14, 0.38), face.y), ramp((-0.17, -0.27), face.y));
        let high = ramp((0.4, 0.54), blade.y - table.height);
        let deep = ramp((0.3, 0.55), blade.z - table.half_size.y);
        let drive = of_wing(BLOCK).lerp(of_wing(LOOP), closed).lerp(of_wing(SMASH), high);
        // Against topspin, a chop's face is nearly upright.
        let chops = deep * ramp((-0.1, 0.02), face.y);
        let rally = drive.lerp(of_wing(PUSH), open).lerp(of_wing(CHOP), chops);
        let hanging = PENDULUM.lerp(REVERSE_PENDULUM, ramp((0.6, 0.3), tip.x));
        // The tip of an open face is nearly level, whichever way it points along that face.
        let uprightness = tip.y / face.xz().length().max(0.1);
        let upright = if input.palm.is_some() { of_wing(SERVE) } else { rally };
        upright.lerp(hanging, ramp((-0.1, -0.4), uprightness))
    }

    pub fn lerp(self, other: Self, fraction: f32) -> Self {
        Self {
            pelvis: self.pelvis.lerp(other.pelvis, fraction),
            lean: self.lean.lerp(other.lean, fraction),
            turn: self.turn.lerp(other.turn, fraction),
            twist: self.twist.lerp(other.twist, fraction),
            foot: self.foot.lerp(other.foot, fraction),
            free_hand: self.free_hand.lerp(other.free_hand, fraction),
            elbow: self.elbow.lerp(other.elbow, fraction),
        }
    }

    /// With a raised fist for a `mood` above 0, or a hand on the head for one below.
    pub fn with_mood(self, mood: f32) -> Self {
        let (lean, free_hand) = if mood > 0.0 {
            (-3.0, vec3(-0.34, 0.36, -0.16))
        } else {
            (12.0, vec3(-0.1, 0.27, -0.13))
        };
        let foot = vec2(0.2, 0.0);
        self.lerp(
            Self { pelvis: self.pelvis.with_y(0.87), lean, foot, free_hand, ..self },
            mood.abs(),
        )
    }
}
