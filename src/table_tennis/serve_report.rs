//! Measures each serve: its length, its height over the net, its spin on arrival and its second bounce.

use bevy::prelude::*;

use super::serving::TossedBy;
use crate::{
    physics::{Ball, Court, Environment, KeepState, Mass, Spin, TickStart},
    striking::{BallProgress, InPlay, Progress, StrikingSystems},
};

pub(super) fn plugin(app: &mut App) {
    app.keep_component::<ServeReport>().keep_component::<NetClearance>().add_systems(
        FixedUpdate,
        (measure_clearance, report)
            .chain()
            .in_set(StrikingSystems::Report)
            .run_if(resource_exists::<Court>),
    );
}

/// On a paddle: its latest serve that landed.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct ServeReport {
    /// When it landed, in seconds on the [`Clock`](crate::physics::Clock).
    pub time: f64,
    /// How far beyond the net it landed, m.
    pub length: f32,
    /// The gap between ball and net, m.
    pub clearance: f32,
    /// Its spin after it landed.
    pub spin: Spin,
    /// How far beyond the net it would bounce again if it were left, m, if that is on the table.
    pub second_bounce: Option<f32>,
}

/// On a serve that has crossed the net: the gap, m.
#[derive(Component, Reflect, Debug, Clone, Copy)]
#[reflect(Component)]
struct NetClearance(f32);

fn measure_clearance(
    court: Res<Court>,
    balls: Query<(Entity, &Ball, &InPlay, &TickStart, &Transform), With<TossedBy>>,
    mut commands: Commands,
) {
    for (entity, ball, play, start, pose) in &balls {
        let (from, to) = (start.motion.position, pose.translation);
        if play.is_serve() && court.end_of(from) != court.end_of(to) {
            commands.entity(entity).insert(NetClearance(court.clearance_between(
                from,
                to,
                ball.radius,
            )));
        }
    }
}

fn report(
    court: Res<Court>,
    environment: Environment,
    mut steps: MessageReader<BallProgress>,
    balls: Query<(&TossedBy, &NetClearance, &Ball, &Mass)>,
    mut commands: Commands,
) {
    for step in steps.read().filter(|step| step.play.is_serve()) {
        let (Progress::Landed(end), Ok((server, clearance, ball, mass))) =
            (step.progress, balls.get(step.ball))
        else {
            continue;
        };
        let flight = environment.flight(*ball, *mass);
        let next = flight.descend(step.after, court.centre.y + ball.radius, court.centre.z).end;
        let depth = |position| court.seen_from(end, position).z;
        commands.entity(server.0).insert(ServeReport {
            time: step.time,
            length: depth(step.after.position),
            clearance: clearance.0,
            spin: Spin::of(&step.after),
            second_bounce: court.covers(next.position, 0.0).then(|| depth(next.position)),
        });
    }
}
