//! The computer player's controller: it writes the same `Intent` as a person's devices.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    habits::{Habits, Wing},
    match_state::Match,
    opponent::{Opponent, Style},
    opponent_model::OpponentModel,
    partner::Partner,
    pattern::{PartnerShot, Pattern},
    rally_game::RallyGame,
    serving::Server,
    tactics::{ShotSituation, Tactic, Tactician},
};
use crate::{
    math::ramp,
    physics::{BodyId, Clock, Collider, Court, End, Motion, Random, TICK, ticks_in},
    practice::Drill,
    striking::{
        Arm, BallProgress, Hand, InPlay, Incoming, Intent, StrikingSystems, Stroke, Swing, Teammate,
    },
};

/// To attack, the button is released this many seconds before contact.
const RELEASE_SECONDS: f32 = 0.11;

/// The wait before a toss, so that the receiver can get ready.
const SERVE_SECONDS: f32 = 0.9;

/// The maximum sideways offset of a serve's position, m.
const SERVE_SPREAD: f32 = 0.45;

/// In doubles, a player who waits for its partner stands this far from the centre line, m.
const STEP_ASIDE: f32 = 0.5;

/// The proportional gain with which the hand approaches its target, 1/s.
const HAND_GAIN: f32 = 20.0;

/// Between these numbers of strokes in a rally, an opponent's hand speed falls to zero. The best
/// defenders would otherwise return each other's attacks for minutes.
const FATIGUE_STROKES: (f32, f32) = (40.0, 80.0);

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Opponent, ComputerState>()
        .register_required_components::<Partner, ComputerState>()
        .add_systems(
            FixedUpdate,
            (play.in_set(StrikingSystems::Decide), learn.in_set(StrikingSystems::Report))
                .run_if(resource_exists::<Court>),
        );
}

/// What a computer player has decided.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(Component)]
pub(crate) struct ComputerState {
    random: Random,
    /// For the coming ball or serve, once it has been seen.
    tactic: Option<Tactic>,
    /// How far to the right it serves from, and the tick of the toss.
    serve: Option<(f32, u64)>,
    model: OpponentModel,
}

impl ComputerState {
    /// A state whose random choices are drawn from `random`.
    pub fn with_random(random: Random) -> Self {
        Self { random, ..default() }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct ComputerQuery {
    role: AnyOf<(&'static Opponent, &'static Partner)>,
    habits: Option<&'static Habits>,
    rally_game: Option<(&'static RallyGame, &'static Drill)>,
    teammate: Option<&'static Teammate>,
    arm: &'static mut Arm,
    collider: &'static Collider,
    incoming: &'static Incoming,
    swing: &'static Swing,
    is_server: Has<Server>,
    state: &'static mut ComputerState,
    intent: &'static mut Intent,
}

/// A paddle as a computer player sees it.
struct SeenPaddle {
    id: BodyId,
    end: End,
    hand: Hand,
    position: Vec3,
    /// Whether the next stroke at its end is its partner's.
    is_waiting: bool,
}

fn play(
    clock: Res<Clock>,
    court: Res<Court>,
    game: Option<Res<Match>>,
    mut holders: ParamSet<(
        Query<(&BodyId, &Arm, &Transform, Option<&Teammate>)>,
        Query<ComputerQuery>,
    )>,
    balls: Query<&InPlay>,
    servers: Query<(), With<Server>>,
    patterns: Query<&Pattern>,
) {
    let paddles =
        Vec::from_iter(holders.p0().iter().map(|(&id, arm, pose, teammate)| SeenPaddle {
            id,
            end: arm.end,
            hand: arm.hand,
            position: pose.translation,
            is_waiting: Teammate::waits(teammate),
        }));
    let next_striker =
        |end| paddles.iter().filter(|it| it.end == end && !it.is_waiting).min_by_key(|it| it.id);
    // Until the serve has been returned, everyone stays near enough for a short one.
    let rallying = servers.is_empty() && !balls.iter().any(InPlay::is_serve);
    let is_expedited = game.is_some_and(|game| game.is_expedited());
    for mut computer in &mut holders.p1() {
        let play = computer.incoming.ball().and_then(|ball| balls.get(ball).ok());
        let strokes = play.map_or(0, InPlay::strokes);
        let (opponent, partner) = computer.role;
        let pattern =
            patterns.iter().find(|it| partner.is_some() && it.pupil_end != computer.arm.end);
        let free_ending =
            pattern.and_then(|it| it.free_ending.filter(|_| it.index(strokes).is_none()));
        let (opponent, partner) =
            (opponent.copied().or(free_ending), partner.filter(|_| free_ending.is_none()));
        let skill = opponent.map_or_else(Partner::skill, |opponent| opponent.skill());
        let style = opponent.map_or(Style::AllRounder, |opponent| opponent.style);
        let habits = computer.habits.copied().unwrap_or_default();
        let stands_back = computer.state.tactic.is_some_and(|tactic| tactic.stands_back);
        let footwork = if stands_back { Style::Chopper } else { style };
        let predict_interception = predict_interception(&computer, footwork, &court, &clock);
        let (arm, incoming, state) = (*computer.arm, computer.incoming, &mut *computer.state);
        let lateral_of = |paddle: &SeenPaddle| court.seen_from(arm.end, paddle.position).x;
        let other_player = next_striker(arm.end.other());
        let partner_tactic = |ball: Option<&Motion>, random: &mut Random| {
            let usual = PartnerShot::new(partner?.to);
            let shot = pattern.and_then(|it| it.partner_shot(strokes, random)).unwrap_or(usual);
            let reply = ball.zip(computer.collider.faces()).map(|(ball, faces)| {
                (faces[usize::from(arm.is_on_backhand(ball.position.x))], ball)
            });
            let receiver = (arm.end, other_player.map(|it| it.hand).unwrap_or_default());
            Some(shot.tactic(&court, receiver, reply))
        };
        let time_to_contact = computer.swing.seconds_to_contact(&clock);
        let waiting_distance = if rallying { style } else { Style::AllRounder }.waiting_distance();
        let mut place = Vec2::new(0.0, 0.5 * court.length + waiting_distance);
        let mut toss = false;
        let ComputerState { random, model, tactic, serve } = state;

        if computer.is_server {
            let (lateral, due) = *serve.get_or_insert_with(|| {
                let chosen = Tactician { style, skill: &skill, habits, model, random }.serve();
                *tactic = partner_tactic(None, random).or(Some(chosen));
                let lateral = random.symmetric(SERVE_SPREAD);
                let lateral = if computer.teammate.is_some() { STEP_ASIDE } else { lateral };
                (lateral, clock.ticks() + ticks_in(SERVE_SECONDS))
            });
            (place.x, toss) = (lateral, clock.ticks() >= due);
        } else if incoming.is_toss() {
            place.x = serve.map_or(0.0, |(lateral, _)| lateral);
        } else if let Some((apex, hand_target)) = predict_interception {
            if tactic.is_none() {
                let situation = ShotSituation {
                    ball: apex,
                    short: apex.position.z < 0.5 * court.length,
                    other_player: other_player.map_or(0.0, lateral_of),
                    strokes,
                    is_against_the_clock: is_expedited && strokes.is_multiple_of(2),
                };
                *tactic = Some(match (partner_tactic(Some(&apex), random), computer.rally_game) {
                    (Some(gentle), Some((_, drill))) => {
                        RallyGame::quicken(gentle, drill.score, random)
                    }
                    (Some(gentle), None) => gentle,
                    _ => {
                        Tactician { style, skill: &skill, habits, model, random }.reply(&situation)
                    }
                });
                if partner.is_none() {
                    let on_wing = |wing: Wing| wing.added_unsteadiness(apex.position.x, arm.hand);
                    let added = style
                        .added_unsteadiness(&situation)
                        .max(habits.weak_wing.map_or(0.0, on_wing));
                    computer.arm.unsteadiness = skill.unsteadiness + skill.weakness_scale * added;
                }
            }
            place = hand_target;
        } else {
            if incoming.ball().is_none() && (tactic.take().is_some() | serve.take().is_some()) {
                computer.arm.unsteadiness = skill.unsteadiness;
            }
            if Teammate::waits(computer.teammate) {
                place.x = -STEP_ASIDE.copysign(next_striker(arm.end).map_or(0.0, lateral_of));
            } else if computer.teammate.is_some() && !rallying {
                // A serve in doubles comes to the right half.
                place.x = 0.25 * court.width;
            }
        }

        let hand = computer.intent.hand.unwrap_or(arm.range.ready);
        let fatigue = opponent.map_or(0.0, |_| ramp(FATIGUE_STROKES, strokes as f32));
        let hand_speed = skill.hand_speed * (1.0 - fatigue);
        let velocity = ((arm.range.confine(place) - hand) * HAND_GAIN).clamp_length_max(hand_speed);
        let buttons = buttons(tactic.unwrap_or_default(), time_to_contact);
        *computer.intent = Intent { hand: Some(hand + velocity * TICK), toss, ..buttons };
    }
}

fn learn(
    mut steps: MessageReader<BallProgress>,
    mut opponents: Query<(Entity, &Arm, &mut ComputerState), With<Opponent>>,
) {
    for step in steps.read() {
        for (paddle, arm, mut state) in &mut opponents {
            let played = state.tactic.filter(|_| step.by == Some(paddle));
            state.model.observe(step, arm.end, played);
        }
    }
}

/// The coming ball at the apex of its bounce, in the arm's frame, and the hand position that meets
/// it.
fn predict_interception(
    computer: &ComputerQueryItem,
    style: Style,
    court: &Court,
    clock: &Clock,
) -> Option<(Motion, Vec2)> {
    let (arm, incoming, time_to_contact) =
        (&*computer.arm, computer.incoming, computer.swing.seconds_to_contact(clock));
    let seen = |ball: &Motion| Motion {
        position: court.seen_from(arm.end, ball.position),
        velocity: arm.end.turn(ball.velocity),
        angular_velocity: arm.end.turn(ball.angular_velocity),
    };
    let chances = incoming.chances(clock).map(|(seconds, ball)| (seconds, seen(ball)));
    let (_, apex) = chances.clone().max_by(|a, b| a.1.position.y.total_cmp(&b.1.position.y))?;
    let (first, last) = (chances.clone().next()?.1, chances.clone().last()?.1);
    let planned = time_to_contact.and_then(|time_to_contact| {
        chances.clone().find(|(seconds, _)| *seconds >= time_to_contact)
    });
    let lateral = planned.map_or(apex, |(_, ball)| ball).position.x;
    let depth = (apex.position.z + style.depth_offset()).min(last.position.z).max(first.position.z);
    Some((apex, Vec2::new(lateral, depth)))
}

/// The buttons that play `tactic`, with `time_to_contact` seconds until contact.
fn buttons(tactic: Tactic, time_to_contact: Option<f32>) -> Intent {
    let released =
        tactic.attack && time_to_contact.is_some_and(|seconds| seconds < RELEASE_SECONDS);
    let pressure =
        |stroke| if tactic.stroke == stroke && !released { tactic.strength } else { 0.0 };
    Intent {
        topspin: pressure(Stroke::Topspin),
        backspin: pressure(Stroke::Backspin),
        aim: Some(tactic.aim),
        sidespin: tactic.sidespin,
        trim: tactic.length,
        spin: tactic.spin,
        ..default()
    }
}
