//! Schedules and launches a machine's balls.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    machine::{Machine, Order, Tuning},
    schedule::PracticeSystems,
    shot::LaunchContext,
};
use crate::{
    physics::{
        BodyId, Clock, End, Environment, KeepState, Motion, Random, RegisterSnapshotState, Spin,
        TICK, ticks_in,
    },
    striking::{Arm, Expiry, InPlay, Intent, StrikingSystems},
};

/// No ball stays longer than this many seconds, in play or not.
const MAX_BALL_LIFETIME: f32 = 12.0;

/// Seconds from a player calling for a ball to its launch. A paused feed resumes with at least
/// twice this delay.
const CALL_DELAY: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Launched>()
        .register_required_components::<Machine, Feed>()
        .register_required_components::<Machine, BodyId>()
        .keep_component::<Machine>()
        .keep_component::<Tuning>()
        .keep_component::<Feed>()
        .keep_component::<FedBall>()
        .keep_component::<FedBy>()
        .exclude_from_snapshots::<FedBalls>()
        .add_systems(FixedUpdate, feed.in_set(PracticeSystems::Feed).in_set(StrikingSystems::Feed));
}

/// A ball entered the scene: fed by a machine, or tossed for a serve.
#[derive(Message, Reflect, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Launched {
    /// When, in seconds on the [`Clock`].
    pub time: f64,
    /// The ball.
    pub ball: Entity,
    /// The machine, or the server's striker.
    pub by: Entity,
    /// The ball as it set out.
    pub motion: Motion,
}

/// How far a [`Machine`] has got in its programme.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(Component)]
pub struct Feed {
    /// Seeded on first use, since the seed includes the machine's name.
    random: Option<Random>,
    fed: u32,
    /// The index of the coming shot, and how many repeats of it remain.
    next_shot: Option<(usize, u32)>,
    /// Seconds until the next launch, at a [`Tuning::rate`] of 1.
    countdown: f32,
    finished: bool,
}

impl Feed {
    /// Balls fed so far.
    pub fn fed(&self) -> u32 {
        self.fed
    }

    /// The index of the coming shot and the seconds until it, unless the drill is over.
    pub fn next(&self, tuning: &Tuning) -> Option<(usize, f32)> {
        self.next_shot
            .filter(|_| !self.finished)
            .map(|(shot, _)| (shot, self.countdown / tuning.rate))
    }

    /// Moves on to the shot after this one.
    fn advance(&mut self, machine: &Machine) {
        let weights = machine.shots.iter().map(|shot| shot.weight);
        let (shot, remaining) = match (self.next_shot, machine.order, &mut self.random) {
            (Some((shot, remaining @ 2..)), ..) if shot < machine.shots.len() => {
                (shot, Some(remaining - 1))
            }
            (_, Order::Shuffled, Some(random)) => (random.weighted_index(weights), None),
            (next_shot, ..) => {
                (next_shot.map_or(0, |(shot, _)| (shot + 1) % machine.shots.len()), None)
            }
        };
        self.next_shot = Some((shot, remaining.unwrap_or(machine.shots[shot].times)));
        self.countdown =
            machine.shots[shot].wait.filter(|_| self.fed > 0).unwrap_or(machine.interval);
        self.finished = machine.balls.is_some_and(|balls| self.fed >= balls);
    }
}

/// On a fed ball. Despawning the machine despawns its balls.
#[derive(Component, Reflect, Clone)]
#[reflect(Component)]
#[relationship(relationship_target = FedBalls)]
pub(crate) struct FedBy(pub Entity);

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = FedBy, linked_spawn)]
pub(crate) struct FedBalls(Vec<Entity>);

/// Which of the machine's shots a ball is.
#[derive(Component, Reflect, Clone)]
#[reflect(Component)]
pub(super) struct FedBall {
    pub shot: usize,
    /// The spin at launch.
    pub spin: Spin,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct MachineQuery {
    entity: Entity,
    id: &'static BodyId,
    name: Option<&'static Name>,
    transform: &'static Transform,
    machine: &'static Machine,
    tuning: &'static Tuning,
    feed: &'static mut Feed,
}

#[derive(SystemParam)]
pub(super) struct Rallies<'w, 's> {
    arms: Query<'w, 's, &'static Arm>,
    machines: Query<'w, 's, (&'static Machine, &'static Transform)>,
}

impl Rallies<'_, '_> {
    /// Whether a paddle at a machine's `end` plays each return on, so that the feed must wait for the
    /// rally. One that is fed by a machine of its own does not.
    pub fn follow_feeds_from(&self, end: End) -> bool {
        self.arms.iter().any(|arm| arm.end == end)
            && self
                .machines
                .iter()
                .all(|(machine, place)| machine.court.end_of(place.translation) == end)
    }
}

pub(super) fn feed(
    clock: Res<Clock>,
    environment: Environment,
    mut machines: Query<MachineQuery>,
    players: Query<(&Arm, &Intent)>,
    (rallies, balls): (Rallies, Query<(&FedBy, &InPlay)>),
    mut launched: MessageWriter<Launched>,
    mut commands: Commands,
) {
    for mut feeder in machines.iter_mut().sort::<&BodyId>() {
        let (machine, tuning, feed) = (feeder.machine, feeder.tuning, &mut *feeder.feed);
        if machine.shots.is_empty() || feed.finished {
            continue;
        }
        let name = feeder.name.map_or("machine", Name::as_str);
        feed.random.get_or_insert_with(|| Random::new(machine.seed, name));
        if feed.next_shot.is_none_or(|(shot, _)| shot >= machine.shots.len()) {
            feed.advance(machine);
        }
        let from = feeder.transform.translation;
        let receiver = machine.court.end_of(from).other();
        let player = players.iter().find(|(arm, _)| arm.end == receiver);
        let is_rally = rallies.follow_feeds_from(receiver.other())
            && balls.iter().any(|(by, play)| by.0 == feeder.entity && play.receiver().is_some());
        if tuning.held || is_rally {
            feed.countdown = feed.countdown.max(2.0 * CALL_DELAY * tuning.rate);
            continue;
        } else if player.is_some_and(|(_, intent)| intent.toss) {
            feed.countdown = feed.countdown.min(CALL_DELAY * tuning.rate);
        }
        let (Some((index, _)), Some(random)) = (feed.next_shot, &mut feed.random) else { continue };
        if feed.countdown < 0.5 * TICK {
            let context = LaunchContext {
                from,
                flight: &environment.flight(machine.ball.0, machine.ball.1),
                court: &machine.court,
                has_court: machine.has_court,
                hand: player.map(|(arm, _)| arm.hand).unwrap_or_default(),
            };
            let shot = &machine.shots[index];
            let with_scatter = shot
                .with_scatter(context, tuning.spin, random)
                .solve_nearest(context, tuning.speed);
            if let Some(motion) = with_scatter.or_else(|| shot.solve_nearest(context, 1.0)) {
                feed.fed += 1;
                let ball = commands.spawn((
                    Name::new(format!("{name}#{}", feed.fed)),
                    machine.ball,
                    motion.bundle(),
                    if shot.serve { InPlay::served_to(receiver) } else { InPlay::toward(receiver) },
                    FedBy(feeder.entity),
                    FedBall { shot: index, spin: Spin::of(&motion) },
                    Expiry(clock.ticks() + ticks_in(MAX_BALL_LIFETIME)),
                ));
                launched.write(Launched {
                    time: clock.seconds(),
                    ball: ball.id(),
                    by: feeder.entity,
                    motion,
                });
            } else {
                warn!("{name} skips \"{}\", which no launch can play", shot.label());
            }
            feed.advance(machine);
        }
        feed.countdown -= TICK * tuning.rate;
    }
}
