//! The recorded output of the simulation: poses, soft-body shapes and events, by tick.

use std::{ops::RangeInclusive, sync::Arc};

use bevy::prelude::*;

use super::{
    cloths::{CLOTH_BUDGET, ClothShapes},
    events::{Event, Events},
    jellies::JellyTracks,
    replay::Replay,
    tick_buffer::TickBuffer,
};
use crate::{
    physics::{AngularVelocity, Ball, BodyId, Clock, Mass, Motion, Velocity},
    scene::Tint,
};

/// Bytes. About 130 bodies can have a pose at every tick of 30 seconds, and more have theirs less
/// often.
const POSE_BUDGET: usize = 64 << 20;

/// Bytes, for about 150,000 events.
const EVENT_BUDGET: usize = 24 << 20;

/// What does not change about a body from tick to tick.
#[derive(Debug, PartialEq)]
pub(super) struct BodyInfo {
    pub id: BodyId,
    pub name: String,
    pub ball: Option<(Ball, Mass, Option<Tint>)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct BodyPose {
    pub motion: Motion,
    /// Not a `Quat`, whose alignment would make each entry of a frame a quarter larger.
    pub rotation: [f32; 4],
}

/// Every body at one tick, in order of id.
pub(super) type PoseFrame = Vec<(Arc<BodyInfo>, BodyPose)>;

/// Ticks are those of the [`Clock`]. An event is stored at the tick count that follows it.
#[derive(Clone)]
pub(crate) struct Track {
    pub(super) frames: TickBuffer<PoseFrame>,
    pub(super) events: TickBuffer<Vec<Event>>,
    pub(super) cloths: TickBuffer<ClothShapes>,
    pub(super) jellies: JellyTracks,
}

impl Default for Track {
    fn default() -> Self {
        Self {
            frames: TickBuffer::new(POSE_BUDGET),
            events: TickBuffer::new(EVENT_BUDGET),
            cloths: TickBuffer::new(CLOTH_BUDGET),
            jellies: default(),
        }
    }
}

impl Track {
    /// A track with no memory budget, for data whose size has already been limited.
    pub(super) fn unbounded() -> Self {
        Self {
            frames: TickBuffer::new(usize::MAX),
            events: TickBuffer::new(usize::MAX),
            cloths: TickBuffer::new(usize::MAX),
            jellies: default(),
        }
    }

    /// Records the world, at a sampling rate low enough for `span` ticks to fit the budget.
    pub(super) fn record_bodies(&mut self, world: &mut World, span: u64) {
        let tick = world.resource::<Clock>().ticks();
        if self.frames.is_due(tick, span) {
            self.record_frame(world);
        } else {
            self.cloths.record(tick, world);
        }
        self.jellies.record(tick, span, world);
    }

    /// Records the poses and cloths, whether or not a frame is due.
    pub(super) fn record_frame(&mut self, world: &mut World) {
        let tick = world.resource::<Clock>().ticks();
        let last = self.frames.at(tick).map_or(&[][..], |(_, frame)| frame);
        let frame = world.run_system_cached_with(sample, last).unwrap_or_default();
        self.add_frame(tick, frame);
        self.cloths.record(tick, world);
    }

    /// Records the events of the tick that has just ended.
    pub(super) fn record_events(&mut self, world: &World) {
        self.add_events(world.resource::<Clock>().ticks(), world.resource::<Events>().0.clone());
    }

    pub(super) fn add_frame(&mut self, tick: u64, mut frame: PoseFrame) {
        frame.shrink_to_fit();
        self.frames.push(tick, size_of_val(&frame[..]), frame);
    }

    pub(super) fn add_events(&mut self, tick: u64, events: Vec<Event>) {
        let text = |event: &Event| event.name.len() + event.other.len() + event.detail.len();
        let bytes = size_of_val(&events[..]) + events.iter().map(text).sum::<usize>();
        if !events.is_empty() {
            self.events.push(tick, bytes, events);
        }
    }

    pub(super) fn discard_before(&mut self, tick: u64) {
        self.frames.discard_before(tick);
        let Some((first, frame)) = self.frames.iter().next() else { return };
        self.events.discard_before(first);
        self.cloths.discard_before(first);
        self.jellies.discard_before(first, |id| find(frame, id).is_some());
    }

    pub(super) fn discard_after(&mut self, tick: u64) {
        self.frames.discard_from(tick + 1);
        self.events.discard_from(tick + 1);
        self.cloths.discard_from(tick + 1);
        self.jellies.discard_from(tick + 1);
    }

    pub(super) fn bytes(&self) -> usize {
        self.frames.bytes() + self.events.bytes() + self.cloths.bytes() + self.jellies.bytes()
    }

    pub(super) fn last_tick(&self) -> u64 {
        self.frames.last_tick().unwrap_or(0)
    }

    /// The events of each tick among `ticks` that had any.
    pub fn events(
        &self,
        ticks: RangeInclusive<u64>,
    ) -> impl DoubleEndedIterator<Item = (u64, &[Event])> {
        self.events.between(ticks).map(|(tick, events)| (tick, &events[..]))
    }

    /// Every body at `tick`, interpolated if that lies between two frames.
    pub(super) fn poses(&self, tick: u64) -> impl Iterator<Item = (&Arc<BodyInfo>, BodyPose)> {
        let (before, frame) = self.frames.at(tick).map_or((tick, &[][..]), |(at, all)| (at, all));
        let next = self.frames.between(tick + 1..=u64::MAX).next().filter(|_| before < tick);
        frame.iter().map(move |(info, pose)| {
            let interpolated = next.and_then(|(after, next)| {
                let fraction = (tick - before) as f32 / (after - before) as f32;
                Some(pose.interpolated(&find(next, info.id)?.1, fraction))
            });
            (info, interpolated.unwrap_or(*pose))
        })
    }

    /// The part of `ticks` from which nothing has been evicted, shifted to begin at tick 0.
    ///
    /// It reaches out to the nearest frame on each side, so that it has every event of `ticks`. The
    /// present state of `world` serves as a last frame. A clip that is too long for a replay loses
    /// its beginning.
    pub(super) fn clip(&self, ticks: RangeInclusive<u64>, world: &World) -> Option<Self> {
        let present = self.unrecorded_frame(world);
        let frames = self.frames.iter().chain(present.as_ref().map(|(tick, frame)| (*tick, frame)));
        let closing = frames.clone().find(|(tick, _)| tick >= ticks.end());
        let last = closing.or(frames.clone().next_back())?.0;
        let start = self.frames.at(*ticks.start()).map_or(0, |(tick, _)| tick);
        let start =
            start.max(self.events.complete_after()).max(last.saturating_sub(Replay::MAX_TICKS));
        let frames = frames.filter(|(tick, _)| (start..=last).contains(tick));
        let first = frames.clone().next()?.0;
        let (mut clip, offset) = (Self::unbounded(), Clock::at(first).seconds());
        frames.for_each(|(tick, frame)| clip.add_frame(tick - first, frame.clone()));
        for (tick, events) in self.events(first + 1..=last) {
            let moved = |event: &Event| Event { time: event.time - offset, ..event.clone() };
            clip.add_events(tick - first, events.iter().map(moved).collect());
        }
        let cloths = self.cloths.at(first).into_iter().chain(self.cloths.between(first + 1..=last));
        for (tick, shapes) in cloths {
            clip.cloths.add(tick.saturating_sub(first), shapes.clone());
        }
        clip.jellies = self.jellies.clip(first..=last);
        Some(clip)
    }

    /// The tick and the frame of `world`, if it has gone on since the last frame.
    fn unrecorded_frame(&self, world: &World) -> Option<(u64, PoseFrame)> {
        let now = world.get_resource::<Clock>()?.ticks();
        let (_, last) = self.frames.iter().next_back().filter(|(tick, _)| *tick < now)?;
        Some((now, sample(InRef(&last[..]), world.try_query::<SampledBody>()?.query(world))))
    }
}

impl BodyPose {
    fn interpolated(&self, next: &Self, fraction: f32) -> Self {
        let [from, to] = [self.motion, next.motion];
        let lerp = |from: Vec3, to: Vec3| from + (to - from) * fraction;
        let motion = Motion {
            position: lerp(from.position, to.position),
            velocity: lerp(from.velocity, to.velocity),
            angular_velocity: lerp(from.angular_velocity, to.angular_velocity),
        };
        let [from, to] = [self.rotation, next.rotation].map(Quat::from_array);
        Self {
            motion,
            rotation: if from == to { from } else { from.slerp(to, fraction) }.to_array(),
        }
    }
}

pub(super) fn find(
    frame: &[(Arc<BodyInfo>, BodyPose)],
    id: BodyId,
) -> Option<&(Arc<BodyInfo>, BodyPose)> {
    frame.binary_search_by_key(&id, |(info, _)| info.id).ok().map(|place| &frame[place])
}

type SampledBody<'a> = (
    &'a BodyId,
    Option<&'a Name>,
    Option<(&'a Ball, &'a Mass, Option<&'a Tint>)>,
    (&'a Transform, &'a Velocity, &'a AngularVelocity),
);

/// The present frame. It shares each unchanged [`BodyInfo`] with the `last` one.
fn sample(
    InRef(last): InRef<[(Arc<BodyInfo>, BodyPose)]>,
    bodies: Query<SampledBody>,
) -> PoseFrame {
    let entry = |(&id, name, ball, (transform, velocity, spin)): SampledBody| {
        let ball = ball.map(|(ball, mass, tint)| (*ball, *mass, tint.copied()));
        let info = match find(last, id) {
            Some((info, _)) if info.ball == ball => info.clone(),
            _ => Arc::new(BodyInfo { id, name: name.map_or("", Name::as_str).to_owned(), ball }),
        };
        let motion = Motion::of(transform, velocity, spin);
        (info, BodyPose { motion, rotation: transform.rotation.to_array() })
    };
    bodies.iter().sort::<&BodyId>().map(entry).collect()
}
