//! Picks the ball that an arm must play next and predicts its path, with optional delay and noise.

use std::{collections::VecDeque, ops};

use bevy::prelude::*;

use super::{
    arm::Arm,
    play_state::{InPlay, TouchKind},
    schedule::StrikingSystems,
    teammate::Teammate,
};
use crate::physics::{
    AngularVelocity, Ball, BodyId, Clock, Court, Mass, Motion, Path, Predictor, Random,
    RegisterSnapshotState, TICK, Velocity, ticks_in,
};

/// How far ahead a path is predicted, s. A lob stays up for about two.
const PREDICTION_HORIZON: f32 = 2.5;

/// Ticks between predictions for an arm with delayed, noisy [`Perception`].
const REPREDICT_TICKS: u64 = 12;

/// Over the court, a ball whose centre is lower than this many radii cannot be met cleanly.
const MIN_HEIGHT_IN_RADII: f32 = 2.6;

/// The court is in the striker's way this far beyond its outline, m.
pub(super) const COURT_MARGIN: f32 = 0.16;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Arm, Incoming>().add_systems(
        FixedUpdate,
        watch.in_set(StrikingSystems::Watch).run_if(resource_exists::<Court>),
    );
    app.keep_large_component::<Incoming>(|incoming| size_of_val(&incoming.path.samples[..]))
        .keep_large_component::<Perception>(|perception| {
        perception.delay_line.len() * size_of::<(Motion, InPlay)>()
    });
}

/// Makes an [`Arm`] see the ball late and misjudge it. Without this it knows the ball exactly.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Perception {
    /// The reaction delay: the age of the newest observation of the ball, s.
    pub delay: f32,
    /// Standard deviation of the error in velocity, as a fraction of the speed.
    pub velocity_error: f32,
    /// Standard deviation of the error in spin, as a fraction of the spin.
    pub spin_error: f32,
    random: Random,
    /// The ball's states that are still to be observed, oldest first.
    delay_line: VecDeque<(Motion, InPlay)>,
    /// This shot's errors in velocity and spin, in standard deviations.
    noise: [Vec3; 2],
}

impl Perception {
    /// Perception that is `delay` seconds late, with those errors.
    pub fn new(delay: f32, velocity_error: f32, spin_error: f32) -> Self {
        Self { delay, velocity_error, spin_error, ..default() }
    }

    /// Perception whose noise is drawn from `random`.
    pub(crate) fn with_random(random: Random) -> Self {
        Self { random, ..default() }
    }

    fn begin_shot(&mut self) {
        self.delay_line.clear();
        self.noise = [(); 2].map(|()| Vec3::from_array([(); 3].map(|()| self.random.normal(1.0))));
    }

    /// Queues the present state. Returns the delayed, noisy observation that is now due, with its
    /// age in ticks.
    fn observe(&mut self, motion: Motion, play: InPlay) -> Option<(Motion, InPlay, u64)> {
        // A player knows their own toss.
        if play.is_tossed() {
            return Some((motion, play, 0));
        }
        self.delay_line.push_back((motion, play));
        let age = self.delay_line.len() as u64 - 1;
        let (mut seen, play) = self.delay_line.pop_front_if(|_| age >= ticks_in(self.delay))?;
        seen.velocity += self.noise[0] * (self.velocity_error * seen.velocity.length());
        // Most of the error is in how much spin there is, and less in its axis.
        let spin = seen.angular_velocity;
        let error = spin * self.noise[1].y + self.noise[1].zxy() * (0.3 * spin.length());
        seen.angular_velocity += error * self.spin_error;
        Some((seen, play, age))
    }
}

/// The ball that an [`Arm`] has to play next, as its holder sees it.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(Component)]
pub struct Incoming {
    /// Identifies the shot: the ball, and how often it had been struck.
    pub(super) shot: Option<(BodyId, u32)>,
    #[entities]
    ball: Option<Entity>,
    pub(super) is_toss: bool,
    /// The tick of the path's first sample.
    pub(super) start_tick: u64,
    pub(super) path: Path,
    /// The samples at which the ball may be struck.
    pub(super) window: ops::Range<usize>,
    /// The tick and point of the bounce on the holder's half.
    landing: Option<(u64, Vec3)>,
}

impl Incoming {
    /// The ball, if one is coming.
    pub fn ball(&self) -> Option<Entity> {
        self.ball
    }

    /// Where it will land on the holder's half, until it has.
    pub fn landing(&self, clock: &Clock) -> Option<Vec3> {
        self.landing.filter(|(tick, _)| *tick >= clock.ticks()).map(|(_, point)| point)
    }

    pub(crate) fn seconds_to_landing(&self, clock: &Clock) -> Option<f32> {
        Some(self.landing?.0.checked_sub(clock.ticks())? as f32 * TICK)
    }

    /// The ball at each tick to come at which it can be struck, with the seconds until then.
    pub fn chances(&self, clock: &Clock) -> impl Iterator<Item = (f32, &Motion)> + Clone {
        let now = self.sample_at(clock.ticks());
        let ahead = self.window.start.max(now)..self.window.end;
        ahead.map(move |sample| ((sample - now) as f32 * TICK, &self.path.samples[sample]))
    }

    /// Whether the ball is the holder's own toss.
    pub(crate) fn is_toss(&self) -> bool {
        self.is_toss
    }

    pub(super) fn sample_at(&self, tick: u64) -> usize {
        tick.saturating_sub(self.start_tick) as usize
    }

    pub(super) fn at(&self, tick: u64) -> Option<&Motion> {
        self.path.samples.get(self.sample_at(tick))
    }

    /// Follows the path's bounces to find when the ball may be struck.
    fn find_window(&mut self, mut play: InPlay, arm: &Arm, court: &Court, radius: f32) {
        let samples = &self.path.samples;
        let (mut opens, mut closes) = (play.is_playable().then_some(0), samples.len());
        self.landing = None;
        for bounce in &self.path.bounces {
            let sample = (bounce.time / TICK) as usize + 1;
            play.touch(TouchKind::at(court, bounce.point, bounce.normal), &bounce.after, court);
            if play.receiver().is_none() {
                closes = sample.min(closes);
                break;
            } else if opens.is_none() && play.is_playable() {
                opens = Some(sample);
                self.landing = Some((self.start_tick + sample as u64, bounce.point));
            }
        }
        let within_range = |sample: &usize| {
            let position = samples[*sample].position;
            let place = court.seen_from(arm.end, position);
            let too_low =
                place.y < MIN_HEIGHT_IN_RADII * radius && court.covers(position, COURT_MARGIN);
            arm.range.contains(place) && !too_low
        };
        let first = (opens.unwrap_or(closes)..closes).find(within_range).unwrap_or(closes);
        self.window = first..first + (first..closes).take_while(within_range).count();
    }
}

fn watch(
    clock: Res<Clock>,
    court: Res<Court>,
    predictor: Predictor,
    balls: Query<(
        Entity,
        &BodyId,
        &InPlay,
        (&Ball, &Mass),
        (&Transform, &Velocity, &AngularVelocity),
    )>,
    strikers: Query<(), With<Arm>>,
    mut arms: Query<(&Arm, Option<&Teammate>, &mut Incoming, Option<&mut Perception>)>,
) {
    let now = clock.ticks();
    for (arm, teammate, mut incoming, mut perception) in &mut arms {
        // The oldest ball comes first, until it is behind or below the arm.
        let coming = balls.iter().filter(|(_, _, play, _, (transform, ..))| {
            let place = court.seen_from(arm.end, transform.translation);
            let passed =
                place.z > arm.range.max.z || (place.y < arm.range.min.y && play.is_playable());
            play.receiver() == Some(arm.end) && !passed && !Teammate::waits(teammate)
        });
        let Some((entity, &id, &play, (ball, mass), state)) = coming.min_by_key(|(_, id, ..)| **id)
        else {
            *incoming = Incoming::default();
            continue;
        };
        let shot = Some((id, play.strokes()));
        if incoming.shot != shot {
            *incoming =
                Incoming { shot, ball: Some(entity), is_toss: play.is_tossed(), ..default() };
            if let Some(perception) = &mut perception {
                perception.begin_shot();
            }
        }
        let motion = Motion::of(state.0, state.1, state.2);
        let observation = match &mut perception {
            Some(perception) => perception.observe(motion, play),
            None => Some((motion, play, 0)),
        };
        let Some((seen, play, age)) = observation else { continue };
        let start_tick = now.saturating_sub(age);
        let expected = incoming.at(start_tick) == Some(&seen);
        let is_recent = age > 0
            && !incoming.path.samples.is_empty()
            && start_tick < incoming.start_tick + REPREDICT_TICKS;
        if !expected && !is_recent {
            incoming.start_tick = start_tick;
            incoming.path = predictor.path_among(*ball, *mass, seen, PREDICTION_HORIZON, |solid| {
                !strikers.contains(solid)
            });
            incoming.find_window(play, arm, &court, ball.radius);
        }
    }
}
