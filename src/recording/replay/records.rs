//! The file's records. Files hold these fields and variants by position, so none may change or
//! move: a later version adds variants at the end, and raises [`VERSION`].

use std::borrow::Cow;

use bevy::{math::I16Vec3, prelude::*};
use serde::{Deserialize, Serialize};

use super::{bounded_list::bounded, models::ModelRecord};
use crate::{
    model::WrapMode,
    physics::{Aero, Ball, BallKind, BodyId, Inertia, Mass, Motion},
    recording::{
        events::{Event, EventKind},
        track::BodyPose,
    },
    scene::Tint,
};

/// What every replay begins with. The version follows, as four bytes with the lowest first.
pub(super) const MAGIC: &[u8] = b"Sidespin replay\n";
pub(super) const VERSION: u32 = 3;

/// The limit of a file, and of its records once they are unpacked.
pub(super) const MAX_MEBIBYTES: u64 = 256;
pub(super) const MAX_BYTES: u64 = MAX_MEBIBYTES << 20;

/// No number in a record is larger. It is far beyond any scene, and its square is still an `f32`.
const MAX_MAGNITUDE: f32 = 1e12;

const BALL_KINDS: [BallKind; 6] = {
    use BallKind::{Balloon, Baseball, Billiard, Football, TableTennis, Tennis};
    [TableTennis, Tennis, Football, Baseball, Billiard, Balloon]
};

const EVENT_KINDS: [EventKind; 9] = [
    EventKind::Launch,
    EventKind::Bounce,
    EventKind::Pocket,
    EventKind::Point,
    EventKind::Let,
    EventKind::Fracture,
    EventKind::Enter,
    EventKind::Leave,
    EventKind::Impact,
];

pub(super) const WRAP_MODES: [WrapMode; 3] =
    [WrapMode::Repeat, WrapMode::MirroredRepeat, WrapMode::ClampToEdge];

#[derive(Serialize, Deserialize)]
pub(super) enum ReplayRecord<'a> {
    Title(Cow<'a, str>),
    /// The text of the scene, and then of each base.
    Text(Cow<'a, str>),
    /// Introduces a body before its first pose, or again when it has changed.
    Actor {
        id: u32,
        name: Cow<'a, str>,
        ball: Option<BallRecord>,
    },
    /// Every body at a tick, in order of id.
    Frame {
        tick: u64,
        poses: Vec<(u32, MotionRecord, [f32; 4])>,
    },
    /// What happened in the tick that ended at `tick`. Only version 1 writes it.
    Events {
        tick: u64,
        events: Vec<EventRecord<'a>>,
    },
    /// The cloths that are not flat from `tick` on: id, nodes in a column, and each node's shift.
    Cloths {
        tick: u64,
        #[serde(deserialize_with = "bounded")]
        shapes: Vec<(u32, u16, Cow<'a, [I16Vec3]>)>,
    },
    /// A model that came from a file, and the names of the jellies that are made of it.
    Model {
        #[serde(deserialize_with = "bounded")]
        users: Vec<String>,
        model: ModelRecord<'a>,
    },
    /// A jelly's shape at a tick: the piece that each shard is in, and the nodes of all pieces.
    Jelly {
        id: u32,
        tick: u64,
        pieces: Cow<'a, [u16]>,
        nodes: Cow<'a, [Vec3]>,
    },
    /// The ball that has just been introduced flies in air of its own, kg/m³.
    Air {
        id: u32,
        density: f32,
    },
    /// Since version 2. More about the `Model` just before.
    ModelDetails {
        /// The meshes that are made of it: the index of a `Text`, and the path that they give there.
        #[serde(deserialize_with = "bounded")]
        meshes: Vec<(u32, String)>,
        /// For each part, how its texture wraps along u and v.
        #[serde(deserialize_with = "bounded")]
        wraps: Vec<[u8; 2]>,
    },
    /// `Events`, each with the ids of its two bodies. Only version 2 writes it.
    EventsWithIds {
        tick: u64,
        events: Vec<(EventRecord<'a>, [Option<u32>; 2])>,
    },
    /// Since version 3. `EventsWithIds`, each with the velocity and angular velocity before a bounce.
    EventsWithApproach {
        tick: u64,
        events: Vec<(EventRecord<'a>, [Option<u32>; 2], Option<[[f32; 3]; 2]>)>,
    },
}

/// Position, velocity and angular velocity.
pub(super) type MotionRecord = [[f32; 3]; 3];

#[derive(Serialize, Deserialize)]
pub(super) struct BallRecord {
    kind: u8,
    radius: f32,
    mass: f32,
    is_solid: bool,
    /// Drag and lift, if they are constant.
    aero: Option<[f32; 2]>,
    /// Red, green, blue and alpha, in sRGB.
    colour: Option<[f32; 4]>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct EventRecord<'a> {
    time: f64,
    kind: u8,
    name: Cow<'a, str>,
    other: Cow<'a, str>,
    motion: MotionRecord,
    detail: Cow<'a, str>,
    approach: f32,
    is_hit: bool,
}

pub(super) fn are_in_range<'a>(numbers: impl IntoIterator<Item = &'a f32>) -> bool {
    numbers.into_iter().all(|number| number.abs() <= MAX_MAGNITUDE)
}

/// The index of `value` in `all`. An unlisted value gets an index that no reader accepts.
pub(super) fn index_of<T: PartialEq>(value: T, all: &[T]) -> u8 {
    all.iter().take_while(|listed| **listed != value).count() as u8
}

pub(super) fn motion_record(motion: Motion) -> MotionRecord {
    [motion.position, motion.velocity, motion.angular_velocity].map(Into::into)
}

fn motion(record: MotionRecord) -> Option<Motion> {
    let [position, velocity, angular_velocity] = record.map(Vec3::from);
    are_in_range(record.as_flattened()).then_some(Motion { position, velocity, angular_velocity })
}

pub(super) fn pose(record: MotionRecord, rotation: [f32; 4]) -> Option<BodyPose> {
    Quat::from_array(rotation)
        .is_normalized()
        .then_some(BodyPose { motion: motion(record)?, rotation })
}

impl BallRecord {
    pub fn of((ball, mass, tint): (Ball, Mass, Option<Tint>)) -> Self {
        // A file cannot hold a game's own laws, so its ball is stored as a smooth sphere.
        let is_custom = matches!(ball.kind, BallKind::Custom(_));
        Self {
            kind: index_of(if is_custom { BallKind::Billiard } else { ball.kind }, &BALL_KINDS),
            radius: ball.radius,
            mass: mass.0,
            is_solid: ball.inertia == Inertia::Solid,
            aero: match ball.aero {
                Aero::Measured => None,
                Aero::Constant { drag, lift } => Some([drag, lift]),
            },
            colour: tint.map(|tint| tint.0.to_srgba().to_f32_array()),
        }
    }

    pub fn read(self) -> Option<(Ball, Mass, Option<Tint>)> {
        let (mut ball, _) = Ball::regulation(*BALL_KINDS.get(usize::from(self.kind))?);
        ball.radius = self.radius;
        ball.inertia = if self.is_solid { Inertia::Solid } else { Inertia::Hollow };
        ball.aero = self.aero.map_or(Aero::Measured, |[drag, lift]| Aero::Constant { drag, lift });
        let tint = self.colour.map(|colour| Tint(Srgba::from_f32_array(colour).into()));
        let sizes = [self.radius, self.mass];
        let is_valid = sizes.iter().all(|size| *size > 0.0)
            && are_in_range(sizes.iter().chain(self.aero.iter().flatten()))
            && are_in_range(self.colour.iter().flatten());
        is_valid.then_some((ball, Mass(self.mass), tint))
    }
}

impl<'a> EventRecord<'a> {
    pub fn of(event: &'a Event) -> Self {
        Self {
            time: event.time,
            kind: index_of(event.kind, &EVENT_KINDS),
            name: event.name.as_str().into(),
            other: event.other.as_str().into(),
            motion: motion_record(event.motion),
            detail: event.detail.as_str().into(),
            approach: event.approach,
            is_hit: event.is_hit,
        }
    }

    pub fn read(self, ids: [Option<u32>; 2], before: Option<[[f32; 3]; 2]>) -> Option<Event> {
        let numbers = before.iter().flatten().flatten().chain([&self.approach]);
        (self.time.is_finite() && are_in_range(numbers)).then_some(Event {
            time: self.time,
            name: self.name.into_owned(),
            ids: ids.map(|id| id.map(BodyId)),
            kind: *EVENT_KINDS.get(usize::from(self.kind))?,
            other: self.other.into_owned(),
            motion: motion(self.motion)?,
            before: before.map(|parts| parts.map(Vec3::from)),
            detail: self.detail.into_owned(),
            approach: self.approach,
            is_hit: self.is_hit,
        })
    }
}
