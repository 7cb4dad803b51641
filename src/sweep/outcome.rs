//! What is measured in one run.

use std::str::FromStr;

use bevy::prelude::*;

use crate::{
    physics::{Contact, Motion, Spin},
    scene::nearest,
};

/// A ball's flight up to the bounce that was asked for, or to the end of the run.
#[derive(Debug, Clone, Default)]
pub(super) struct Outcome {
    /// When the ball appeared, in seconds on the clock.
    pub start: f64,
    pub bounce: Option<Contact>,
    /// The name of what it bounced on.
    pub other: String,
    /// The greatest height of its centre, m.
    pub apex: Option<f32>,
    /// The gap over the net when it first crossed it, m.
    pub clearance: Option<f32>,
}

/// One column of a sweep's table.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Measure {
    pub name: &'static str,
    unit: &'static str,
    read: fn(&Outcome) -> Option<f32>,
}

impl PartialEq for Measure {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Measure {
    pub const ALL: [Self; 16] = [
        Self::new("flight_time", "s", |it| Some((it.bounce?.time - it.start) as f32)),
        Self::new("x", "m", |it| Some(it.bounce?.point.x)),
        Self::new("y", "m", |it| Some(it.bounce?.point.y)),
        Self::new("z", "m", |it| Some(it.bounce?.point.z)),
        Self::new("apex", "m", |it| it.apex),
        Self::new("net_clearance", "m", |it| it.clearance),
        Self::new("angle_before", "degrees", |it| it.bounce.map(|it| angle(&it, it.before))),
        Self::new("angle_after", "degrees", |it| it.bounce.map(|it| angle(&it, it.after))),
        Self::new("speed_before", "m/s", |it| Some(it.bounce?.before.velocity.length())),
        Self::new("speed_after", "m/s", |it| Some(it.bounce?.after.velocity.length())),
        Self::new("top_before", "rev/s", |it| Some(Spin::of(&it.bounce?.before).top)),
        Self::new("top_after", "rev/s", |it| Some(spin_after(&it.bounce?).top)),
        Self::new("side_before", "rev/s", |it| Some(Spin::of(&it.bounce?.before).side)),
        Self::new("side_after", "rev/s", |it| Some(spin_after(&it.bounce?).side)),
        Self::new("cork_before", "rev/s", |it| Some(Spin::of(&it.bounce?.before).cork)),
        Self::new("cork_after", "rev/s", |it| Some(spin_after(&it.bounce?).cork)),
    ];

    const fn new(
        name: &'static str,
        unit: &'static str,
        read: fn(&Outcome) -> Option<f32>,
    ) -> Self {
        Self { name, unit, read }
    }

    pub(super) fn of(self, outcome: &Outcome) -> Option<f32> {
        (self.read)(outcome)
    }

    pub fn label(self) -> String {
        format!("{} ({})", self.name, self.unit)
    }
}

impl FromStr for Measure {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|it| it.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Self::ALL.map(|it| it.name);
            let near = nearest(name, names).unwrap_or_default();
            format!("did you mean `{near}`? The columns are {}", names.join(", "))
        })
    }
}

/// Degrees between the path of `ball` and the surface. It is over 90 for a ball that turns back.
fn angle(bounce: &Contact, ball: Motion) -> f32 {
    let along = ball.velocity.reject_from_normalized(bounce.normal);
    let is_reversed = along.dot(bounce.before.velocity) < 0.0;
    let across = ball.velocity.dot(bounce.normal).abs();
    ops::atan2(across, if is_reversed { -along.length() } else { along.length() }).to_degrees()
}

/// The spin after a bounce, named from the direction of travel before it.
fn spin_after(bounce: &Contact) -> Spin {
    Spin::of(&Motion { velocity: bounce.before.velocity, ..bounce.after })
}
