//! Tossing a ball for a serve.

use bevy::{ecs::query::QueryData, prelude::*};

use crate::{
    physics::{Ball, BodyId, Clock, Court, KeepState, Motion, RegisterSnapshotState},
    practice::{Launched, PracticeSystems},
    striking::{Arm, Expiry, InPlay, Incoming, Intent, StrikingSystems, Swing, Teammate},
};

/// The toss starts this far above the table, m.
pub(crate) const TOSS_HEIGHT: f32 = 0.18;

/// The toss is this far behind the end line, m.
pub(crate) const TOSS_DEPTH: f32 = 0.2;

/// In doubles the toss is at least this fraction of the way from the centre line to the right side line.
const DOUBLES_TOSS_OFFSET: f32 = 0.6;

/// The toss's launch speed, m/s. It rises 39 cm, where the Laws require at least 16.
const TOSS_SPEED: f32 = 2.85;

/// The server's paddle waits this far behind the toss, m. The toss is delayed until the paddle is
/// at least half that far back.
const PADDLE_SETBACK: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Arm, TossCount>().add_systems(
        FixedUpdate,
        toss.in_set(StrikingSystems::Feed)
            .after(PracticeSystems::Feed)
            .run_if(resource_exists::<Court>),
    );
    app.keep_component::<Server>()
        .keep_component::<TossCount>()
        .keep_component::<TossedBy>()
        .exclude_from_snapshots::<TossedBalls>();
}

/// On a paddle that is to serve, until it has tossed.
#[derive(Component, Reflect, Default, Clone)]
#[reflect(Component)]
pub(crate) struct Server {
    /// Whether the toss has been asked for. It follows as soon as the paddle is out of its way.
    asked: bool,
    /// Where to toss in the next tick, wherever the paddle is: metres right of the centre line.
    forced_lateral: Option<f32>,
}

impl Server {
    /// Repeats a toss that was made in another simulation.
    pub fn toss_now_from(&mut self, lateral: f32) {
        self.forced_lateral = Some(lateral);
    }
}

/// How many balls a paddle's holder has tossed.
#[derive(Component, Reflect, Default, Clone)]
#[reflect(Component)]
struct TossCount(u32);

/// On a tossed ball. Despawning the paddle despawns its balls.
#[derive(Component, Reflect, Clone)]
#[reflect(Component)]
#[relationship(relationship_target = TossedBalls)]
#[require(Expiry = Expiry::AFTER_PLAY)]
pub(crate) struct TossedBy(pub Entity);

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = TossedBy, linked_spawn)]
pub(crate) struct TossedBalls(Vec<Entity>);

#[derive(QueryData)]
#[query_data(mutable)]
struct ServerQuery {
    entity: Entity,
    id: &'static BodyId,
    name: Option<&'static Name>,
    arm: &'static Arm,
    intent: &'static Intent,
    incoming: &'static Incoming,
    transform: &'static Transform,
    is_doubles: Has<Teammate>,
    swing: &'static mut Swing,
    tosses: &'static mut TossCount,
    server: Option<&'static mut Server>,
}

fn toss(
    clock: Res<Clock>,
    court: Res<Court>,
    mut holders: Query<ServerQuery>,
    mut launched: MessageWriter<Launched>,
    mut commands: Commands,
) {
    let depth = 0.5 * court.length + TOSS_DEPTH;
    for mut holder in holders.iter_mut().sort::<&BodyId>() {
        let serving = holder.server.is_some() || holder.incoming.is_toss();
        holder.swing.stand_back(serving.then_some(depth + PADDLE_SETBACK));
        let Some(server) = &mut holder.server else { continue };
        server.asked |= holder.intent.toss;
        let paddle = court.seen_from(holder.arm.end, holder.transform.translation);
        let is_ready = server.asked && paddle.z >= depth + 0.5 * PADDLE_SETBACK;
        let Some(lateral) = server.forced_lateral.or(is_ready.then_some(paddle.x)) else {
            continue;
        };
        let leftmost = if holder.is_doubles { DOUBLES_TOSS_OFFSET } else { -1.0 };
        let lateral = lateral.clamp(0.5 * leftmost * court.width, 0.5 * court.width);
        let motion = Motion {
            position: court.placed_from(holder.arm.end, Vec3::new(lateral, TOSS_HEIGHT, depth)),
            velocity: Vec3::Y * TOSS_SPEED,
            angular_velocity: Vec3::ZERO,
        };
        holder.tosses.0 += 1;
        let name = format!("{}#{}", holder.name.map_or("paddle", Name::as_str), holder.tosses.0);
        let (by, play) = (holder.entity, InPlay::tossed_by(holder.arm.end));
        let ball = (Name::new(name), Ball::default(), motion.bundle(), play, TossedBy(by));
        let ball = commands.spawn(ball).id();
        commands.entity(by).remove::<Server>();
        launched.write(Launched { time: clock.seconds(), ball, by, motion });
    }
}
