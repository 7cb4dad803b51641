//! Poses a body so that its hand holds a paddle, wherever that is.
//!
//! Everything is in the athlete's frame: the origin on the floor under the net, X to the side of the
//! playing hand, and Z toward the athlete's own end.

use bevy::prelude::*;

use super::{
    footwork::{self, Foot, Footprint},
    posture::Posture,
    skeleton::{self, ANKLE_HEIGHT, ARM, LEG, Limb, SPINE, Skeleton},
};
use crate::math::ramp;

/// From the middle of the blade to the middle of the hand, and from there to the wrist, m.
pub(super) const GRIP_OFFSET: f32 = 0.115;
const WRIST_OFFSET: f32 = 0.06;

/// A hand fits in a sphere of this radius, m.
pub(super) const HAND_RADIUS: f32 = 0.065;

/// The pelvis stays this far from the table's edge, m, which leaves room for the thighs.
const TABLE_MARGIN: f32 = 0.27;

/// Beside the table, the pelvis may go this much further forward for each metre further out.
const SIDE_SLOPE: f32 = 3.0;

/// The pelvis stays this far from the blade, m.
const BLADE_CLEARANCE: f32 = 0.36;

/// The trunk leans by at most the angle with this cosine: 66°.
const MIN_SPINE_Y: f32 = 0.4;

/// The fraction of its length to which a limb straightens before the body moves to help it.
const MAX_EXTENSION: f32 = 0.96;

/// The rates of exponential smoothing, 1/s. The body follows the hand slowly in depth and height, so
/// that a swing moves the arm and not the feet.
const POSTURE_RATE: f32 = 13.0;
const HAND_RATES: Vec3 = vec3(16.0, 3.5, 3.5);
const PELVIS_RATE: f32 = 11.0;
const GAZE_RATE: f32 = 22.0;

/// How many times the trunk is moved toward a paddle that is out of reach.
const REACH_ITERATIONS: u8 = 6;

#[derive(Debug, Clone, Copy)]
pub(super) struct TableTop {
    /// Half its width and length, m.
    pub half_size: Vec2,
    pub height: f32,
}

impl TableTop {
    /// The least Z of a pelvis at `x`.
    fn min_depth(self, x: f32) -> f32 {
        self.half_size.y + TABLE_MARGIN
            - SIDE_SLOPE * (x.abs() - self.half_size.x - TABLE_MARGIN).max(0.0)
    }

    /// `point`, moved straight away from the table if it is nearer to it than `clearance`.
    fn push_out(self, point: Vec3, clearance: f32) -> Vec3 {
        let corner = self.half_size.extend(self.height).xzy();
        let nearest = point.clamp(-corner, corner);
        let (direction, distance) = (point - nearest).normalize_and_length();
        if 0.0 < distance && distance < clearance { nearest + direction * clearance } else { point }
    }

    /// `point`, raised to `clearance` above the table if it is over it or near its edge.
    fn lift(self, point: Vec3, clearance: f32) -> Vec3 {
        let outside = (point.xz().abs() - self.half_size).max_element();
        point.with_y(point.y.max(self.height + clearance - 2.0 * (outside - clearance).max(0.0)))
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct RigInput {
    pub table: TableTop,
    /// The middle of the blade.
    pub blade: Vec3,
    /// From the handle toward the blade's tip.
    pub tip: Vec3,
    /// The normal of the face that looks toward the net.
    pub face: Vec3,
    /// What to look at.
    pub gaze: Vec3,
    /// Where the free hand is, in a serve.
    pub palm: Option<Vec3>,
    /// As in [`Skeleton`].
    pub mood: f32,
}

impl RigInput {
    fn grip(&self) -> Vec3 {
        self.table.push_out(self.blade - self.tip * GRIP_OFFSET, HAND_RADIUS)
    }
}

/// What carries over from frame to frame.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rig {
    posture: Posture,
    /// The playing hand, smoothed.
    hand: Vec3,
    pelvis: Vec3,
    feet: [Foot; 2],
    gaze: Vec3,
    /// Where the free hand last was in a serve, and how far it is there now, 0 to 1.
    palm: (Vec3, f32),
}

/// The fraction of the way that smoothing at `rate` covers in `seconds`.
fn approach(rate: f32, seconds: f32) -> f32 {
    1.0 - ops::exp(-rate * seconds)
}

impl Rig {
    /// A body that has stood still for long enough to settle.
    pub fn settled(input: &RigInput) -> Self {
        let far_away = Foot::planted(Footprint { position: Vec2::splat(1e3), heading: 0.0 });
        let mut rig = Self {
            posture: Posture::of(input),
            hand: input.grip(),
            pelvis: Vec3::ZERO,
            feet: [far_away; 2],
            gaze: input.gaze,
            palm: default(),
        };
        rig.advance(input, 10.0);
        rig
    }

    pub fn advance(&mut self, input: &RigInput, seconds: f32) -> Skeleton {
        let (table, grip) = (input.table, input.grip());
        self.posture = self
            .posture
            .lerp(Posture::of(input).with_mood(input.mood), approach(POSTURE_RATE, seconds));
        self.hand += (grip - self.hand) * HAND_RATES.map(|rate| approach(rate, seconds));
        let floor_ahead = self.pelvis.with_y(0.0) - Vec3::Z;
        self.gaze = self.gaze.lerp(
            input.gaze.lerp(floor_ahead, (-input.mood).max(0.0)),
            approach(GAZE_RATE, seconds),
        );
        let palm_weight =
            self.palm.1.lerp(f32::from(input.palm.is_some()), approach(POSTURE_RATE, seconds));
        self.palm = (input.palm.unwrap_or(self.palm.0), palm_weight);

        // For a ball far over the table, the athlete lines up behind it and steps in.
        let (posture, swing) = (self.posture, grip - self.hand);
        let mut wanted = self.hand.with_y(0.0) + posture.pelvis;
        let lunge = ramp((0.1, 0.7), table.min_depth(wanted.x) - wanted.z);
        wanted.x -= lunge * (posture.pelvis.x + 0.1);
        wanted.y = wanted.y.lerp(0.86, lunge) + (0.4 * swing.y).clamp(-0.08, 0.06) * (1.0 - lunge);
        wanted.z = wanted.z.max(table.min_depth(wanted.x));
        self.pelvis = self.pelvis.lerp(wanted, approach(PELVIS_RATE, seconds));
        let turn = posture.turn.lerp(-25.0, lunge);
        let twist = (posture.twist * swing.z).clamp(-50.0, 45.0) * (1.0 - lunge) - 25.0 * lunge;

        let toward_shoulder = (self.pelvis + vec3(0.15, 0.3, 0.0) - grip).normalize_or_zero();
        let wrist = grip + (0.6 * toward_shoulder - input.tip).normalize_or_zero() * WRIST_OFFSET;
        let wrist = table.push_out(wrist, HAND_RADIUS);
        let chest = self.reach_for(wrist, input, turn + twist);
        let hips = Quat::from_rotation_y(-(turn + 0.35 * twist).to_radians());
        let tilt = Quat::from_rotation_arc(Vec3::Y, chest.up().lerp(Vec3::Y, 0.35).normalize());
        let pelvis = Transform::from_translation(self.pelvis).with_rotation(tilt * hips);

        self.step(table, turn, posture.foot.lerp(vec2(0.24, -0.2), lunge), seconds);
        let headings = self.feet.map(|foot| Quat::from_rotation_y(foot.place.heading));
        let legs = [0, 1].map(|side| {
            let (foot, hip) = (self.feet[side], skeleton::hip(pelvis, side));
            let ankle = foot.place.position.extend(ANKLE_HEIGHT + foot.height()).xzy();
            Limb::solve(hip, ankle, LEG, headings[side] * Vec3::NEG_Z)
        });

        let free_shoulder = skeleton::shoulder(chest, 1);
        let free_hand = (chest * posture.free_hand).lerp(self.palm.0, self.palm.1) - free_shoulder;
        let free_hand =
            free_shoulder + free_hand.clamp_length_max(MAX_EXTENSION * (ARM[0] + ARM[1]));
        let arms = [
            Limb::solve(skeleton::shoulder(chest, 0), wrist, ARM, posture.elbow),
            Limb::solve(
                free_shoulder,
                table.lift(free_hand, 0.13),
                ARM,
                chest.rotation * vec3(-0.8, -1.0, 0.3),
            ),
        ];
        Skeleton {
            pelvis,
            chest,
            head: skeleton::head(chest, self.gaze),
            arms: arms.map(|arm| Limb { joint: table.lift(arm.joint, 0.07), ..arm }),
            legs,
            feet: headings,
            grip: Some(Transform::from_translation(grip).looking_to(input.face, input.tip)),
            gaze: self.gaze,
            mood: input.mood,
        }
    }

    /// The chest, turned by `turn` degrees. The trunk leans toward a `wrist` that is out of reach,
    /// and the pelvis follows as far as the table lets it.
    fn reach_for(&mut self, wrist: Vec3, input: &RigInput, turn: f32) -> Transform {
        let from_blade = (self.pelvis - input.blade).with_y(0.0);
        self.pelvis +=
            from_blade.normalize_or(Vec3::Z) * (BLADE_CLEARANCE - from_blade.length()).max(0.0);
        let heading = Quat::from_rotation_y(-turn.to_radians());
        let facing = Quat::from_rotation_y(-self.posture.turn.midpoint(turn).to_radians());
        let mut spine = facing * Quat::from_rotation_x(-self.posture.lean.to_radians()) * Vec3::Y;
        let mut chest = Transform::IDENTITY;
        for iteration in 0..=REACH_ITERATIONS {
            self.pelvis.z = self.pelvis.z.max(input.table.min_depth(self.pelvis.x));
            // A trunk that leans far over the table needs hips that are higher than its top.
            let nearness = ramp((0.35, 0.0), self.pelvis.z - input.table.min_depth(self.pelvis.x));
            let min_height =
                0.58_f32.lerp(input.table.height + 0.09, nearness * ramp((0.85, 0.5), spine.y));
            self.pelvis.y = self.pelvis.y.min(0.89).max(min_height);
            chest = Transform::from_translation(self.pelvis + spine * SPINE)
                .with_rotation(Quat::from_rotation_arc(Vec3::Y, spine) * heading);
            let to_wrist = wrist - skeleton::shoulder(chest, 0);
            let shortfall = to_wrist - to_wrist.clamp_length_max(MAX_EXTENSION * (ARM[0] + ARM[1]));
            if shortfall == Vec3::ZERO || iteration == REACH_ITERATIONS {
                break;
            }
            self.pelvis += 0.55 * shortfall;
            spine = (spine + (0.6 * shortfall / SPINE).clamp_length_max(0.4)).normalize();
            if spine.y < MIN_SPINE_Y {
                let level = (1.0 - MIN_SPINE_Y * MIN_SPINE_Y).sqrt();
                spine = (spine.with_y(0.0).normalize_or_zero() * level).with_y(MIN_SPINE_Y);
            }
        }
        chest
    }

    /// Steps toward a stance that is turned by `turn` degrees, with the right foot at `offset`.
    fn step(&mut self, table: TableTop, turn: f32, offset: Vec2, seconds: f32) {
        /// The toes point outward by this angle, rad.
        const SPLAY: f32 = 0.3;
        /// A foot goes this much further forward than the pelvis may, m, and so stops short of the
        /// table's legs.
        const UNDER_TABLE: f32 = 0.3;
        let targets = [1.0, -1.0].map(|side: f32| {
            let mut position =
                self.pelvis.xz() + Vec2::from_angle(turn.to_radians()).rotate(offset * side);
            position.y = position.y.max(table.min_depth(position.x) - UNDER_TABLE);
            Footprint { position, heading: -turn.to_radians() - SPLAY * side }
        });
        footwork::step(&mut self.feet, targets, seconds);
    }
}
