//! Keeps one stroke up to date as the ball approaches: its contact tick, its target, and the
//! striker's pose at contact.

use bevy::{math::FloatPow, prelude::*};

use super::{
    arm::{Arm, Assist},
    intent::Intent,
    interception::{self, MIN_LEAD_TICKS, Whiff},
    motion_control,
    perception::{COURT_MARGIN, Incoming},
    placement::ShotPlacement,
    planner::{StrokePlan, StrokeProblem},
    pointer,
    serve_action::ServeAction,
    spin_reading,
    stroke::Stroke,
    stroke_selection::StrokeSelection,
};
use crate::{
    math::ramp,
    physics::{BodyId, Court, Flight, Motion, Random, Spin, Surface, TICK},
};

/// The swing begins this many ticks before contact: 0.3 s.
pub(super) const SWING_TICKS: u64 = 72;

/// Ticks between refinements of a plan.
const REPLAN_TICKS: u64 = 6;

/// Aim and plan are fixed this many ticks before contact, 50 ms, so that the swing can settle.
const COMMIT_TICKS: u64 = 12;

/// The ball's sideways offset from the hand that gives the widest aim, as a fraction of the reach.
const FULL_AIM_OFFSET: f32 = 0.9;

/// Degrees by which full trim turns the face.
pub(crate) const TRIM: f32 = 30.0;

/// The hand adds sidespin when it sweeps faster than the first speed, m/s, and all of it at the
/// second.
const SWEEP_SPEEDS: (f32, f32) = (2.0, 5.0);

/// The maximum forward speed that the hand's own motion adds to a stroke, m/s.
const MAX_HAND_SPEED_BONUS: f32 = 4.0;

/// An attack turns into a smash between these multiples of the hand's usual height.
const SMASH_HEIGHTS: (f32, f32) = (1.2, 1.6);

/// How far below its middle a face may meet a low ball, as a fraction of its radius.
const MAX_OFF_CENTRE: f32 = 0.55;

/// A diagonal serve is aimed between these inputs, which are both left of the centre line.
const DIAGONAL_AIM: (f32, f32) = (-0.9, -0.35);

/// A stroke that does not suit the spin at all is lifted over the net by this many more margins.
const MISMATCH_LIFT: f32 = 5.0;

/// The lift grows from none to all between these horizontal speeds of the ball, m/s. A ball that has
/// almost stopped is over the table, where the arm has no room to swing up at it.
const LIFT_SPEEDS: (f32, f32) = (0.0, 1.2);

/// Such a stroke also turns into a block by this fraction.
const MISMATCH_SLOWING: f32 = 0.7;

/// About the sidespin that a full sideways sweep gives, rev/s.
pub(crate) const FULL_SIDESPIN: f32 = 41.0;

/// The inputs for preparing a stroke, valid for one tick.
pub(super) struct StrokeContext<'a> {
    pub now: u64,
    pub arm: &'a Arm,
    pub court: &'a Court,
    pub intent: &'a Intent,
    pub incoming: &'a Incoming,
    pub flight: &'a Flight<'a>,
    pub hand_velocity: Vec2,
    pub selection: StrokeSelection,
    /// The surfaces of the front and back faces.
    pub faces: [Surface; 2],
    pub half_size: Vec3,
    pub serve_action: Option<ServeAction>,
    pub is_doubles: bool,
}

/// The stroke for one shot.
#[derive(Reflect, Debug, Clone)]
pub(super) struct PreparedStroke {
    pub shot: (BodyId, u32),
    /// The tick of the contact, or why there will be none.
    pub contact: Result<u64, Whiff>,
    pub backhand: Option<bool>,
    /// How far to the right of the hand the ball passes, m.
    pub offset: f32,
    /// How far forward or back the hand must move to reach the apex of the bounce, m. It is zero
    /// unless the hand's depth is why there is no contact.
    depth_error: f32,
    pub target: Option<Vec3>,
    pub pose: Option<ContactPose>,
    /// Degrees by which the face was opened because of the ball's spin.
    pub allowance_for_spin: f32,
    /// How unsuitable the stroke is for the spin, 0 to 1. It is 0 unless the assist is full.
    pub mismatch: f32,
    plan: Option<(StrokePlan, StrokeSelection)>,
    /// This stroke's errors in the face's two angles, in standard deviations.
    noise: Vec2,
    /// What is added to the sidespin input to give the ball [`Intent::spin`].
    sidespin_correction: f32,
}

/// The striker at the moment of contact.
#[derive(Reflect, Debug, Clone, Copy)]
pub(super) struct ContactPose {
    pub normal: Vec3,
    pub velocity: Vec3,
}

impl PreparedStroke {
    pub fn new(shot: (BodyId, u32), random: &mut Random) -> Self {
        Self {
            shot,
            contact: Err(Whiff::OutOfRange),
            backhand: None,
            offset: 0.0,
            depth_error: 0.0,
            target: None,
            pose: None,
            allowance_for_spin: 0.0,
            mismatch: 0.0,
            plan: None,
            noise: Vec2::new(random.normal(1.0), random.normal(1.0)),
            sidespin_correction: 0.0,
        }
    }

    /// Ticks until contact, while one lies ahead.
    pub fn lead_ticks(&self, now: u64) -> Option<u64> {
        self.contact.ok()?.checked_sub(now)
    }

    pub fn update(&mut self, context: &StrokeContext) {
        let StrokeContext { now, arm, court, intent, incoming, .. } = *context;
        let hand = intent.hand.unwrap_or(arm.range.ready);
        if !self.contact.is_ok_and(|tick| tick <= now + MIN_LEAD_TICKS) {
            let chosen = interception::choose(incoming, arm, court, intent, now);
            // Keep an earlier, more specific reason for the miss instead of `Late`.
            if chosen != Err(Whiff::Late) || self.contact == Err(Whiff::OutOfRange) {
                self.contact = chosen;
                self.depth_error = match chosen {
                    Err(Whiff::Short | Whiff::Deep) => {
                        interception::depth_error(incoming, arm, court, hand)
                    }
                    _ => 0.0,
                };
            }
        }
        let Some((lead_ticks, ball)) =
            self.lead_ticks(now).and_then(|ticks| Some((ticks, *incoming.at(now + ticks)?)))
        else {
            return;
        };
        self.backhand.get_or_insert(match incoming.is_toss {
            true => context.serve_action == Some(ServeAction::Backhand),
            false => arm.is_on_backhand(court.seen_from(arm.end, ball.position).x),
        });
        // A serve ignores the line of sight: it is aimed by the hand's position alone.
        let eye = intent.eye.filter(|_| !incoming.is_toss);
        let (holder, ticks) = ((arm, court), (now, now + lead_ticks));
        let offset = match eye.filter(|_| intent.is_sideways_only) {
            Some(eye) => pointer::offset_from_plane(incoming, holder, hand, eye, ticks),
            None => pointer::lateral_offset(incoming, holder, hand, eye, ticks),
        };
        self.offset = offset.unwrap_or(self.offset);
        let changed = self.plan.is_none_or(|(_, selection)| {
            (selection.stroke, selection.attack)
                != (context.selection.stroke, context.selection.attack)
        });
        if changed || lead_ticks >= COMMIT_TICKS {
            self.target = Some(self.choose_target(context));
        }
        let due =
            (COMMIT_TICKS..=SWING_TICKS).contains(&lead_ticks) && lead_ticks % REPLAN_TICKS == 0;
        if changed || due {
            self.plan_stroke(context, ball, changed, lead_ticks);
        }
    }

    fn choose_target(&self, context: &StrokeContext) -> Vec3 {
        let StrokeContext { arm, court, intent, selection, .. } = *context;
        let reach = arm.range.reach.x.max(context.half_size.x);
        let aim = intent.aim.unwrap_or((self.offset / (FULL_AIM_OFFSET * reach)).clamp(-1.0, 1.0));
        let aim = match context.is_doubles && context.incoming.is_toss {
            true => DIAGONAL_AIM.0.lerp(DIAGONAL_AIM.1, 0.5 + 0.5 * aim),
            false => aim,
        };
        let length =
            if arm.assist == Assist::Full || context.incoming.is_toss { intent.trim } else { 0.0 };
        court.placed_from(arm.end, ShotPlacement { aim, length }.place(selection.attack, court))
    }

    fn plan_stroke(
        &mut self,
        context: &StrokeContext,
        mut ball: Motion,
        changed: bool,
        lead_ticks: u64,
    ) {
        let StrokeContext { arm, court, selection, now, .. } = *context;
        let Some(target) = self.target else { return };
        let depth = court.seen_from(arm.end, ball.position).z / court.length - 0.5;
        self.mismatch = match arm.assist == Assist::Full
            && arm.repertoire.needs_spin_reading
            && !context.incoming.is_toss
        {
            true => spin_reading::mismatch(selection, Spin::of(&ball).top, depth),
            false => 0.0,
        };
        let mut problem = self.problem(context, ball, target);
        if let Some(pose) = self.pose.filter(|_| changed && selection.attack > 0.0) {
            // A swing that speeds up late reaches the ball sooner.
            let gain = problem.natural.forward - pose.velocity.xz().length();
            let closing = problem.natural.forward + ball.velocity.xz().length();
            let sooner = (0.5 * lead_ticks as f32 * (gain / closing).clamp(0.0, 1.0)) as u64;
            let earliest = context.incoming.start_tick + context.incoming.window.start as u64;
            let tick = (now + lead_ticks - sooner).max(earliest).min(now + lead_ticks);
            ball = context.incoming.at(tick).copied().unwrap_or(ball);
            self.contact = Ok(tick);
            problem = self.problem(context, ball, target);
        }
        let plan = problem.solve(self.plan.map(|(plan, _)| plan).filter(|_| !changed));
        self.plan = Some((plan, selection));
        if lead_ticks <= COMMIT_TICKS + REPLAN_TICKS {
            let spinless =
                StrokeProblem { ball: Motion { angular_velocity: Vec3::ZERO, ..ball }, ..problem };
            self.allowance_for_spin =
                plan.technique.face - spinless.solve(Some(plan)).technique.face;
        }

        let stretch = (self.offset.abs() / (arm.range.reach.x + context.half_size.x)).min(1.0);
        let difficulty = 1.0
            + 1.5 * selection.attack
            + stretch.cubed()
            + (ball.velocity.length() / 8.0).squared();
        let angle_error = self.noise * arm.unsteadiness * difficulty;
        let mut perturbed = plan;
        perturbed.technique.face += angle_error.x;
        perturbed.turn += angle_error.y;
        let (normal, velocity) = problem.pose(perturbed);
        self.pose = Some(ContactPose { normal, velocity });
        if let Some(wanted) = context.intent.spin {
            // The planner does not vary the sideways speed, so each plan corrects it for the next.
            let error = wanted.side - Spin::of(&problem.outcome(plan)).side;
            self.sidespin_correction =
                (self.sidespin_correction + error / FULL_SIDESPIN).clamp(-2.0, 2.0);
        }
    }

    fn problem<'a>(
        &self,
        context: &StrokeContext<'a>,
        ball: Motion,
        target: Vec3,
    ) -> StrokeProblem<'a> {
        let StrokeContext { arm, court, intent, selection, hand_velocity, .. } = *context;
        let serve = context.incoming.is_toss;
        let assist = if serve { Assist::Full } else { arm.assist };
        let mut natural =
            arm.repertoire.technique(selection.stroke, selection.strength, selection.attack);
        let mut sidespin = intent.sidespin + self.sidespin_correction;
        if serve {
            natural = arm.repertoire.serve(selection.stroke, selection.strength);
        } else {
            natural.forward += (-hand_velocity.y).clamp(0.0, MAX_HAND_SPEED_BONUS);
            if selection.stroke == Stroke::Topspin {
                let height = (ball.position.y - court.centre.y) / arm.range.height;
                let smash = selection.attack * ramp(SMASH_HEIGHTS, height);
                natural = natural.lerp(arm.repertoire.smash, smash);
            }
            // Brushing to the right turns the ball so that it curves to the left.
            sidespin -= ramp(SWEEP_SPEEDS, hand_velocity.x.abs()) * hand_velocity.x.signum();
        }
        natural = natural.lerp(arm.repertoire.block, MISMATCH_SLOWING * self.mismatch);
        if assist != Assist::Full {
            natural.face += TRIM * intent.trim;
        }
        let low = serve || selection.stroke == Stroke::Backspin;
        let lift = MISMATCH_LIFT * self.mismatch * ramp(LIFT_SPEEDS, ball.velocity.xz().length());
        let margin = arm.repertoire.margin
            * (if low { 0.55 } else { 1.0 } * (1.0 - 0.55 * selection.attack) + lift);
        StrokeProblem {
            flight: context.flight,
            court,
            end: arm.end,
            ball,
            rubber: context.faces[usize::from(self.backhand.unwrap_or(false) != intent.flipped)],
            assist,
            stroke: selection.stroke,
            natural,
            topspin: intent.spin.map(|spin| spin.top),
            sweep: -sidespin.clamp(-1.0, 1.0) * arm.repertoire.sweep,
            max_forward_speed: arm.limits.max_forward_speed(),
            max_vertical_speed: max_vertical_speed(context, ball.position),
            target,
            margin,
            serve,
            is_diagonal: context.is_doubles,
        }
    }

    /// Where the centre of the striker must be at contact, in the world.
    pub fn contact_position(&self, context: &StrokeContext, pose: &ContactPose) -> Option<Vec3> {
        let StrokeContext { arm, court, half_size, .. } = *context;
        let ball = context.incoming.at(self.contact.ok()?)?.position;
        let mut centre = ball - pose.normal * (context.flight.ball().radius + half_size.z);
        if court.covers(ball, COURT_MARGIN) {
            let wanted = court.centre.y
                + motion_control::half_extent(pose.normal, half_size).y
                + vertical_run_up(arm, pose.velocity.y);
            let up_the_face = Vec3::Y.reject_from_normalized(pose.normal).normalize_or(Vec3::Y);
            let rise = (wanted - centre.y) / up_the_face.y;
            centre += up_the_face * rise.clamp(0.0, MAX_OFF_CENTRE * half_size.x);
        }
        let reach = if context.incoming.is_toss { f32::INFINITY } else { arm.reach().x };
        Some(centre - arm.end.turn(Vec3::X) * (self.offset - self.offset.clamp(-reach, reach)))
    }

    /// Why an untouched ball was missed, and the hand's distance from a position that reaches it,
    /// m.
    pub fn whiff(&self, arm: &Arm) -> (Whiff, f32) {
        let beyond = self.offset.abs() - arm.reach().x;
        match self.contact {
            Err(whiff) => (whiff, self.depth_error),
            Ok(_) if beyond <= 0.0 => (Whiff::Late, 0.0),
            Ok(_) if self.offset > 0.0 => (Whiff::Right, beyond),
            Ok(_) => (Whiff::Left, beyond),
        }
    }
}

/// The fraction of the arm's acceleration that a swing may spend on rising or falling.
const VERTICAL_ACCELERATION_FRACTION: f32 = 0.6;

/// For this long before contact a swing is at its full speed, s.
const CONSTANT_SPEED_SECONDS: f32 = (motion_control::CONSTANT_SPEED_TICKS + 1) as f32 * TICK;

/// The height above the court that a swing needs to reach, or brake from, a vertical `speed`, m.
fn vertical_run_up(arm: &Arm, speed: f32) -> f32 {
    motion_control::COURT_CLEARANCE
        + speed.abs() * CONSTANT_SPEED_SECONDS
        + speed * speed / (1.5 * VERTICAL_ACCELERATION_FRACTION * arm.limits.acceleration)
}

/// The fastest that the striker can be rising or falling as it meets a ball at `position`.
fn max_vertical_speed(context: &StrokeContext, position: Vec3) -> f32 {
    let StrokeContext { arm, court, half_size, .. } = *context;
    let unconstrained = 0.55 * arm.limits.speed;
    if !court.covers(position, COURT_MARGIN) {
        return unconstrained;
    }
    let lowest = court.centre.y + half_size.xy().max_element() - 0.8 * MAX_OFF_CENTRE * half_size.x;
    // The inverse of `vertical_run_up`.
    let (run_up, rate) = (
        (position.y - lowest).max(0.0),
        1.5 * VERTICAL_ACCELERATION_FRACTION * arm.limits.acceleration,
    );
    let lag = 0.5 * rate * CONSTANT_SPEED_SECONDS;
    ((lag * lag + rate * run_up).sqrt() - lag).clamp(0.3, unconstrained.max(0.3))
}
