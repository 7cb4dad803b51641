//! Gathers the messages of each tick into one list, with names and ids in place of entities.

use std::fmt;

use bevy::prelude::*;

use super::sampling::StateComponents;
use crate::{
    physics::{BodyId, Contact, Motion, Pocketed, Sensed, SolidContact},
    practice::Launched,
    soft::Fractured,
    table_tennis::{Paddle, Verdict},
};

/// Triggered when the world has gone straight to another moment, as by a [`Seek`](super::Seek).
/// The ticks that were passed over leave no messages.
#[derive(Event, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Jumped;

/// The events of the latest tick, in order of time. They are complete by `FixedLast`.
#[derive(Resource, Default)]
pub(crate) struct Events(pub Vec<Event>);

#[derive(Debug, Clone)]
pub(crate) struct Event {
    pub time: f64,
    /// The name of the ball, the jelly or the dynamic solid that it happens to.
    pub name: String,
    pub kind: EventKind,
    pub other: String,
    /// The ids of the bodies that `name` and `other` name. Names need not be unique, and ids are.
    pub ids: [Option<BodyId>; 2],
    pub motion: Motion,
    /// The velocity and angular velocity just before a bounce. A replay of version 1 has none.
    pub before: Option<[Vec3; 2]>,
    pub detail: String,
    /// The approach speed of a bounce or an impact along the normal, m/s.
    pub approach: f32,
    /// Whether it is a bounce off a paddle.
    pub is_hit: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EventKind {
    Launch,
    Bounce,
    Pocket,
    Point,
    Let,
    Fracture,
    /// A ball or a dynamic solid begins to overlap a sensor.
    Enter,
    Leave,
    /// A dynamic solid strikes something other than a ball.
    Impact,
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, other, detail, .. } = self;
        match self.kind {
            EventKind::Launch => write!(f, "{name} leaves {other}"),
            EventKind::Bounce => write!(f, "{name} bounces off {other}"),
            EventKind::Pocket => write!(f, "{name} drops into {other}"),
            EventKind::Point => write!(f, "{name} is a point to {other}: {detail}"),
            EventKind::Fracture => write!(f, "{name} breaks into {detail}"),
            EventKind::Let => write!(f, "{name} is a let: {detail}"),
            EventKind::Enter => write!(f, "{name} enters {other}"),
            EventKind::Leave => write!(f, "{name} comes out of {other}"),
            EventKind::Impact => write!(f, "{name} strikes {other}"),
        }
    }
}

impl EventKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Launch => "launch",
            Self::Bounce => "bounce",
            Self::Pocket => "pocket",
            Self::Point => "point",
            Self::Let => "let",
            Self::Fracture => "fracture",
            Self::Enter => "enter",
            Self::Leave => "leave",
            Self::Impact => "impact",
        }
    }
}

pub(super) fn gather(
    mut launches: MessageReader<Launched>,
    mut contacts: MessageReader<Contact>,
    mut pocketed: MessageReader<Pocketed>,
    mut verdicts: MessageReader<Verdict>,
    mut fractures: MessageReader<Fractured>,
    mut sensed: MessageReader<Sensed>,
    mut impacts: MessageReader<SolidContact>,
    names: Query<&Name>,
    ids: Query<&BodyId>,
    states: Query<StateComponents>,
    paddles: Query<(), With<Paddle>>,
    mut events: ResMut<Events>,
) {
    let name = |entity| names.get(entity).map(|name| name.as_str().to_owned()).unwrap_or_default();
    let event = |kind, time, body, other, motion| Event {
        time,
        name: name(body),
        ids: [body, other].map(|entity| ids.get(entity).ok().copied()),
        kind,
        other: name(other),
        motion,
        before: None,
        detail: String::new(),
        approach: 0.0,
        is_hit: false,
    };
    let events = &mut events.0;
    events.clear();
    events
        .extend(launches.read().map(|m| event(EventKind::Launch, m.time, m.ball, m.by, m.motion)));
    events.extend(contacts.read().map(|m| Event {
        approach: m.approach,
        before: Some([m.before.velocity, m.before.angular_velocity]),
        is_hit: paddles.contains(m.other),
        ..event(EventKind::Bounce, m.time, m.ball, m.other, m.after)
    }));
    events.extend(
        pocketed.read().map(|m| event(EventKind::Pocket, m.time, m.ball, m.pocket, m.motion)),
    );
    events.extend(verdicts.read().map(|m| {
        let kind = if m.winner.is_some() { EventKind::Point } else { EventKind::Let };
        let winner = m.winner.unwrap_or(Entity::PLACEHOLDER);
        Event { detail: m.reason.to_string(), ..event(kind, m.time, m.ball, winner, m.motion) }
    }));
    events.extend(fractures.read().map(|m| {
        let (ball, motion) =
            (m.ball.unwrap_or(Entity::PLACEHOLDER), Motion { position: m.point, ..default() });
        Event {
            detail: format!("{} pieces", m.pieces),
            ..event(EventKind::Fracture, m.time, m.jelly, ball, motion)
        }
    }));
    // These messages carry no motion, so it is that at the end of the tick.
    let motion = |body| {
        states.get(body).ok().and_then(|body| body.state()).map_or(default(), |state| state.motion)
    };
    events.extend(sensed.read().map(|m| {
        let kind = if m.entered { EventKind::Enter } else { EventKind::Leave };
        event(kind, m.time, m.body, m.sensor, motion(m.body))
    }));
    events.extend(impacts.read().map(|m| Event {
        approach: m.approach,
        ..event(EventKind::Impact, m.time, m.solid, m.other, motion(m.solid))
    }));
    events.sort_by(|a, b| a.time.total_cmp(&b.time));
}
