//! Builds `Machine`, and solves the shots of machines and of balls that have `to`.

use bevy::prelude::*;

use super::{context::BuildContext, entity::EntityBuilder};
use crate::{
    physics::{Ball, Court, End, Flight, Mass, Motion, Pace},
    practice::{Delivery, LaunchContext, Machine, Order, Scatter, Shot},
    scene::{
        document::{SceneFault, at_most_one, only_with},
        format::{MAX_SPEED, MAX_SPIN, MachineSpec, ShotSpec, SpinSpec},
    },
};

/// A machine's default height above the table, and its distance behind the end line, m.
const DEFAULT_PLACE: (f32, f32) = (0.28, 0.12);

pub(super) fn build(
    mut entity: EntityBuilder,
    spec: &MachineSpec,
    context: &BuildContext,
) -> Result<EntityBuilder, SceneFault> {
    if spec.shots.is_empty() {
        return Err(SceneFault::new("a machine needs a shot")
            .help("add `shots: [(to: (Middle, Long))]`")
            .in_field("shots"));
    }
    let court = context.court_or_regulation();
    let end = context.players.first().map_or(End::Far, |(end, _)| end.other());
    let default_position = court
        .placed_from(end, Vec3::new(0.0, DEFAULT_PLACE.0, 0.5 * court.length + DEFAULT_PLACE.1));
    let (from, ball) =
        (spec.position.map_or(default_position, |position| position.0), context.ball(&spec.kind));
    let solvable = |given: &ShotSpec| {
        let shuffled = ("order: Shuffled", spec.order == Order::Shuffled);
        only_with(shuffled, &[("weight", given.weight.is_some())])?;
        let mut shot =
            shot(&ShotSpec { scatter: given.scatter.or(spec.scatter), ..given.clone() })?;
        if context.solves_shots {
            shot.solve_launch_spin(launch_context(from, &context.flight(ball), &court, context))
                .map_err(|error| {
                    SceneFault::new("no shot arrives with this spin")
                        .help(error)
                        .in_field("arrival_spin")
                })?;
        }
        launch(&shot, from, ball, context).map(|_| shot)
    };
    let shots = spec
        .shots
        .iter()
        .enumerate()
        .map(|(index, shot)| solvable(shot).map_err(|fault| fault.in_item("shots", index)));
    let mut machine = Machine::new(shots.collect::<Result<_, _>>()?, ball, court);
    if machine.shots.iter().all(|shot| shot.weight == 0.0) {
        return Err(SceneFault::new("every shot has a weight of 0")
            .help("give one a weight above 0")
            .in_field("shots"));
    }
    machine.order = spec.order;
    machine.interval = spec.interval.map_or(machine.interval, |seconds| seconds.0);
    machine.balls = spec.balls.map(u32::from);
    machine.quiz = spec.quiz;
    machine.has_court = context.court.is_some();
    machine.seed = context.seed;
    entity.spawns_balls = true;
    Ok(entity.with((machine, Transform::from_translation(from))).coloured(spec.colour))
}

pub(super) fn shot(spec: &ShotSpec) -> Result<Shot, SceneFault> {
    let (speed, clearance) =
        (("speed", spec.speed.is_some()), ("clearance", spec.clearance.is_some()));
    at_most_one(&[("launch", spec.launch.is_some()), ("to", spec.to.is_some())])?;
    at_most_one(&[speed, clearance])?;
    let arrival_spin = ("arrival_spin", spec.arrival_spin.is_some());
    at_most_one(&[("spin", spec.spin.is_some()), arrival_spin])?;
    only_with(("to", spec.to.is_some()), &[speed, clearance, arrival_spin])?;
    let pace = spec
        .speed
        .map(|speed| Pace::Speed(speed.0))
        .or(spec.clearance.map(|gap| Pace::Clearance(gap.0)));
    let mut shot = Shot::new(match (spec.launch, spec.to) {
        (Some(launch), _) => Delivery::Launch(launch.into()),
        (_, Some(spot)) => Delivery::To(spot.0, pace.unwrap_or_default()),
        _ => {
            return Err(
                SceneFault::new("a shot needs `to` or `launch`").help("add `to: (Middle, Long)`")
            );
        }
    });
    let scatter = spec.scatter.unwrap_or_default();
    shot.name.clone_from(&spec.name);
    shot.serve = spec.serve;
    shot.spin = SpinSpec::spin(spec.spin)?;
    shot.arrival_spin =
        spec.arrival_spin.map(|spin| SpinSpec::in_field(Some(spin), "arrival_spin")).transpose()?;
    shot.scatter = Scatter {
        place: Vec2::new(scatter.across.0, scatter.along.0),
        speed: scatter.speed.0,
        spin: scatter.spin.0.abs(),
        angle: scatter.angle.0,
    };
    shot.wait = spec.wait.map(|seconds| seconds.0);
    shot.times = spec.times.map_or(1, u32::from);
    shot.weight = spec.weight.map_or(1.0, |weight| weight.0);
    let speed = spec.launch.map(|launch| launch.speed).or(spec.speed).unwrap_or_default().0;
    if speed + shot.scatter.speed > MAX_SPEED || shot.spin.rate() + shot.scatter.spin > MAX_SPIN {
        return Err(SceneFault::new(
            "with its scatter, this shot passes the limit of 200 m/s or 1,000 rev/s",
        )
        .in_field("scatter"));
    }
    Ok(shot)
}

/// The initial motion with which `ball` makes `shot` from the point `from`.
pub(super) fn launch(
    shot: &Shot,
    from: Vec3,
    ball: (Ball, Mass),
    context: &BuildContext,
) -> Result<Motion, SceneFault> {
    if !context.solves_shots {
        return Ok(Motion { position: from, ..default() });
    }
    shot.solve(launch_context(from, &context.flight(ball), &context.court_or_regulation(), context))
        .map_err(|error| SceneFault::new("this shot is impossible").help(error).in_field("to"))
}

fn launch_context<'a>(
    from: Vec3,
    flight: &'a Flight<'a>,
    court: &'a Court,
    context: &BuildContext,
) -> LaunchContext<'a> {
    let (has_court, hand) = (context.court.is_some(), context.receiving_hand(from));
    LaunchContext { from, flight, court, has_court, hand }
}
