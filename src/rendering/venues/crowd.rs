//! Spectators, as flat cut-outs. Each side of a venue has one mesh for each pose.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::fittings::Side;
use crate::{
    physics::Random,
    rendering::{
        athletes::{HAIR_COLOURS, PlayContext, SHIRT_COLOURS, SKIN_COLOURS},
        mesh_builder::ColouredMeshBuilder,
    },
};

/// A rally of this many strokes brings people to their feet.
const CHEER_STROKES: usize = 6;

/// Applause alternates between two poses this many times a second.
const POSE_RATE: f32 = 7.0;

/// Applause lasts between these times after a call, s.
const APPLAUSE_SECONDS: std::ops::Range<f32> = 0.15..1.9;

/// On a side with no more seats than this, people are near enough to be seen from the side. Each is
/// then folded down the middle, with the fold this far forward, m.
const MAX_FOLDED_SEATS: usize = 40;
const FOLD_DEPTH: f32 = 0.2;

const PLAIN_CLOTHES: [Color; 4] = [
    Color::srgb_u8(226, 226, 220),
    Color::srgb_u8(70, 78, 100),
    Color::srgb_u8(222, 186, 84),
    Color::srgb_u8(120, 130, 140),
];

pub(super) struct Seat {
    /// The middle of the seat's surface.
    pub position: Vec3,
    /// The factor on the colours of whoever sits there.
    pub light: f32,
    /// Whether whoever sits there is drawn with half the triangles.
    pub is_distant: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Pose {
    Watching,
    /// With the beat, 0 or 1. Half of the people are on each.
    Clapping(usize),
    Cheering(usize),
}

const POSES: [Pose; 5] =
    [Pose::Watching, Pose::Clapping(0), Pose::Clapping(1), Pose::Cheering(0), Pose::Cheering(1)];

/// The mesh for each of [`POSES`].
#[derive(Component)]
pub(super) struct Crowd([Handle<Mesh>; POSES.len()]);

impl Crowd {
    /// The people in the fraction `attendance` of `seats`, if there are any. Front rows fill first.
    pub fn new(
        side: Side,
        seats: &[Seat],
        attendance: f32,
        meshes: &mut Assets<Mesh>,
    ) -> Option<(Self, Mesh3d)> {
        let mut builders = POSES.map(|_| ColouredMeshBuilder::default());
        let mut random = Random::new(0, &side.foot.to_string());
        for (index, seat) in seats.iter().enumerate() {
            let is_taken =
                0.7 * random.uniform() + 0.3 * (index as f32 / seats.len() as f32) < attendance;
            let person = Spectator::new(seat, side, &mut random);
            if is_taken {
                builders.iter_mut().zip(POSES).for_each(|(builder, pose)| {
                    person.build(builder, pose, seats.len() <= MAX_FOLDED_SEATS)
                });
            }
        }
        (builders[0].vertex_count() > 0).then(|| {
            let poses = builders.map(|mut builder| meshes.add(builder.finish()));
            let shown = Mesh3d(poses[0].clone());
            (Self(poses), shown)
        })
    }
}

pub(super) fn react(context: PlayContext, mut crowds: Query<(&Crowd, &mut Mesh3d)>) {
    let point =
        context.point().filter(|point| !crowds.is_empty() && APPLAUSE_SECONDS.contains(&point.age));
    let pose = point.map_or(Pose::Watching, |point| {
        let beat = (point.age * POSE_RATE) as usize % 2;
        if context.strokes(point) >= CHEER_STROKES {
            Pose::Cheering(beat)
        } else {
            Pose::Clapping(beat)
        }
    });
    for (crowd, mut mesh) in &mut crowds {
        if let Some((_, wanted)) = POSES.iter().zip(&crowd.0).find(|(own, _)| **own == pose) {
            mesh.set_if_neq(Mesh3d(wanted.clone()));
        }
    }
}

/// The part of a convex polygon whose X has that `sign`, by Sutherland-Hodgman clipping.
fn half(corners: &[Vec2], sign: f32) -> Vec<Vec2> {
    let mut kept = Vec::new();
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        kept.extend((from.x * sign >= 0.0).then_some(*from));
        kept.extend((from.x * to.x < 0.0).then(|| from.lerp(*to, from.x / (from.x - to.x))));
    }
    kept
}

struct Spectator {
    side: Side,
    scale: f32,
    shirt: Color,
    skin: Color,
    hair: Color,
    trousers: Color,
    beat: usize,
    stands_to_cheer: bool,
    is_distant: bool,
}

impl Spectator {
    fn new(seat: &Seat, side: Side, random: &mut Random) -> Self {
        let clothes = if random.uniform() < 0.5 { &SHIRT_COLOURS[..] } else { &PLAIN_CLOTHES };
        let mut pick = |colours: &[Color]| {
            let colour = colours[(random.uniform() * colours.len() as f32) as usize];
            Color::from((colour.to_linear() * seat.light).with_alpha(1.0))
        };
        Self {
            shirt: pick(clothes),
            skin: pick(&SKIN_COLOURS),
            hair: pick(&HAIR_COLOURS),
            trousers: pick(&[Color::srgb_u8(52, 66, 104), Color::srgb_u8(48, 48, 56)]),
            side: Side { foot: seat.position + side.right * random.symmetric(0.04), ..side },
            scale: 1.0 + random.symmetric(0.1),
            beat: usize::from(random.uniform() < 0.5),
            stands_to_cheer: random.uniform() < 0.6,
            is_distant: seat.is_distant,
        }
    }

    fn build(&self, builder: &mut ColouredMeshBuilder, pose: Pose, is_folded: bool) {
        let (rise, hand) = match pose {
            Pose::Watching => (0.0, None),
            Pose::Cheering(beat) if self.stands_to_cheer => (
                if beat == self.beat { 0.3 } else { 0.24 },
                Some(vec2(if beat == self.beat { 0.3 } else { 0.2 }, 0.98)),
            ),
            Pose::Clapping(beat) | Pose::Cheering(beat) => {
                (0.0, Some(vec2(if beat == self.beat { 0.02 } else { 0.11 }, 0.42)))
            }
        };
        let mut shape = |corners: &[Vec2], layer: f32, colour| {
            let place = |corner: &Vec2| {
                let depth =
                    0.01 * layer + if is_folded { FOLD_DEPTH - corner.x.abs() } else { 0.0 };
                self.side.point(corner.x * self.scale, corner.y * self.scale + rise, depth)
            };
            let parts = match is_folded {
                true => vec![half(corners, 1.0), half(corners, -1.0)],
                false => vec![corners.to_vec()],
            };
            for part in parts.iter().filter(|part| part.len() > 2) {
                builder.polygon(&part.iter().map(place).collect::<Vec<_>>(), colour);
            }
        };
        // In a stand, the row in front hides the legs of whoever sits.
        if is_folded || rise > 0.0 {
            let knees = -(0.44 + rise) / self.scale;
            let legs = [vec2(-0.13, knees), vec2(0.13, knees), vec2(0.18, 0.0), vec2(-0.18, 0.0)];
            shape(&legs, 0.0, self.trousers);
        }
        let outline: &[Vec2] = match self.is_distant {
            true => &[vec2(0.22, 0.0), vec2(0.18, 0.52)],
            false => &[vec2(0.19, 0.0), vec2(0.22, 0.44), vec2(0.11, 0.54)],
        };
        let mirrored = outline.iter().rev().map(|corner| vec2(-corner.x, corner.y));
        shape(&outline.iter().copied().chain(mirrored).collect::<Vec<_>>(), 1.0, self.shirt);
        let head = |centre: f32, radius: f32, corners: u8| -> Vec<Vec2> {
            let angle = |corner| TAU * (f32::from(corner) / f32::from(corners) - 0.25);
            (0..corners)
                .map(|it| Vec2::Y * centre + Vec2::from_angle(angle(it)) * vec2(0.9, 1.0) * radius)
                .collect()
        };
        if self.is_distant {
            shape(&head(0.635, 0.125, 5), 3.0, self.skin.mix(&self.hair, 0.3));
        } else {
            shape(&head(0.675, 0.125, 7), 2.0, self.hair);
            shape(&head(0.635, 0.105, 7), 3.0, self.skin);
        }
        for (hand, side) in hand.into_iter().flat_map(|hand| [(hand, 1.0), (hand, -1.0)]) {
            let elbow = if hand.y > 0.5 { vec2(0.19, 0.46) } else { vec2(0.19, 0.2) };
            let [from, to] = [elbow, hand].map(|point| point * vec2(side, 1.0));
            let half = (to - from).normalize().perp() * 0.038;
            shape(&[from - half, to - half, to + half, from + half], 4.0, self.skin);
        }
    }
}
