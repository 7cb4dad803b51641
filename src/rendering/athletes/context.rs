//! What everyone in the venue can see: the table, the ball and the umpire's latest call.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    math::ramp,
    physics::{Ball, BodyId, Clock, Court, End, TICK, Velocity},
    recording::{EventKind, Timeline},
    striking::Arm,
    table_tennis::Table,
};

/// Bodies of one size can play only at tables between these heights, and up to this length, m.
const TABLE_HEIGHTS: std::ops::RangeInclusive<f32> = 0.6..=0.9;
const MAX_TABLE_LENGTH: f32 = 3.2;

#[derive(SystemParam)]
pub(in crate::rendering) struct PlayContext<'w, 's> {
    clock: Res<'w, Clock>,
    time: Res<'w, Time<Fixed>>,
    timeline: Timeline<'w>,
    court: Option<Res<'w, Court>>,
    tables: Query<'w, 's, (&'static Table, &'static Transform)>,
    balls: Query<'w, 's, (&'static BodyId, &'static Transform, &'static Velocity), With<Ball>>,
    arms: Query<'w, 's, (&'static BodyId, &'static Arm)>,
}

/// The point that has just been won.
#[derive(Debug, Clone, Copy)]
pub(in crate::rendering) struct RecentPoint {
    pub winner: End,
    /// Seconds since the call.
    pub age: f32,
    /// The tick of the call.
    tick: u64,
}

impl RecentPoint {
    /// How strongly people react to it now, 0 to 1. It is over before the next serve.
    pub fn reaction(self) -> f32 {
        ramp((0.1, 0.3), self.age) * ramp((1.5, 1.15), self.age)
    }
}

impl PlayContext<'_, '_> {
    /// The moment that is drawn, in seconds on the [`Clock`].
    pub fn seconds(&self) -> f64 {
        self.clock.seconds() - f64::from(TICK * (1.0 - self.time.overstep_fraction()))
    }

    /// The table that is played on and the floor under its middle, if people could stand at it.
    pub fn table(&self) -> Option<(Table, Vec3)> {
        let court = self.court.as_ref()?;
        let (table, pose) = self.tables.iter().find(|(table, pose)| {
            (pose.translation + Vec3::Y * table.size.y).abs_diff_eq(court.centre, 1e-3)
        })?;
        let fits = TABLE_HEIGHTS.contains(&table.size.y) && table.size.z <= MAX_TABLE_LENGTH;
        fits.then_some((*table, pose.translation))
    }

    /// The position and velocity of the newest ball.
    pub fn ball(&self) -> Option<(Vec3, Vec3)> {
        let (_, pose, velocity) = self.balls.iter().max_by_key(|(id, ..)| **id)?;
        Some((pose.translation, velocity.0))
    }

    pub fn point(&self) -> Option<RecentPoint> {
        let call = self.timeline.call().filter(|call| call.kind == EventKind::Point)?;
        let (_, arm) = self.arms.iter().find(|(id, _)| call.ids[1] == Some(**id))?;
        let tick = crate::physics::ticks_in(call.time);
        Some(RecentPoint { winner: arm.end, age: (self.seconds() - call.time) as f32, tick })
    }

    pub fn strokes(&self, point: RecentPoint) -> usize {
        self.timeline.strokes_before(point.tick)
    }
}
