//! Plays with a finger.
//!
//! A drag anywhere moves the paddle by as much, so the thumb can stay clear of it. Up and down are
//! taken by the swipes, so the paddle moves in and back by itself.

use bevy::prelude::*;

use super::{
    devices::ActionSystems,
    focus::InputFocus,
    gestures::{Gesture, GestureRecogniser},
    intents::write_intents,
};
use crate::{
    physics::{BodyId, Clock, Court},
    rendering::PlayerCamera,
    striking::{Arm, Incoming, Intent, Stroke, Swing},
    table_tennis::{Player, Server},
};

/// How fast the hand moves in or back, m/s.
const DEPTH_SPEED: f32 = 3.0;

/// The hand stops moving in or back this many seconds before the contact.
const SETTLING_SECONDS: f32 = 0.15;

/// The scale of a drag when the camera is not behind the paddle.
const DEFAULT_PIXELS_PER_METRE: f32 = 200.0;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Player, TouchState>()
        .add_systems(
            RunFixedMainLoop,
            play_by_touch.after(write_intents).in_set(ActionSystems::BeforeTicks),
        )
        .add_systems(FixedPostUpdate, clear_swipes);
}

#[derive(Component, Default)]
struct TouchState {
    /// The finger that has the paddle, by its touch's id.
    finger: Option<(u64, GestureRecogniser)>,
    /// The hand as it was last written here. If the intent has another, some other device has moved it.
    hand: Option<Vec2>,
    /// The aim of the swipe that chose the present stroke.
    aim: Option<f32>,
}

impl TouchState {
    /// Follows this player's finger, or takes a new one that comes down where `is_own`. Returns its
    /// gesture, and whether it tapped.
    fn read(
        &mut self,
        touches: &Touches,
        seconds: f32,
        is_own: impl Fn(Vec2) -> bool,
    ) -> (Gesture, bool) {
        if let Some(touch) =
            touches.iter_just_pressed().find(|touch| is_own(touch.start_position()))
        {
            self.finger = Some((touch.id(), GestureRecogniser::new(touch.start_position())));
        }
        let Some((id, recogniser)) = &mut self.finger else { return default() };
        let (pressed, released) = (touches.get_pressed(*id), touches.get_released(*id));
        let gesture =
            pressed.or(released).map(|touch| recogniser.update(touch.position(), seconds));
        let has_tapped = pressed.is_none() && released.is_some() && recogniser.is_tap();
        self.finger.take_if(|_| pressed.is_none());
        (gesture.unwrap_or_default(), has_tapped)
    }
}

fn play_by_touch(
    (real_time, time, clock): (Res<Time<Real>>, Res<Time<Virtual>>, Res<Clock>),
    (touches, focus): (Res<Touches>, Res<InputFocus>),
    (court, servers): (Option<Res<Court>>, Query<(), With<Server>>),
    cameras: Query<(&Camera, &GlobalTransform, &PlayerCamera)>,
    people: Query<(&BodyId, &Arm), With<Player>>,
    mut players: Query<(Entity, &BodyId, &Arm, &Incoming, &Swing, &mut TouchState, &mut Intent)>,
) {
    let (court, is_alone) = (court.as_deref(), players.count() == 1);
    for (paddle, id, arm, incoming, swing, mut state, mut intent) in &mut players {
        let camera = cameras.iter().find(|(.., behind)| behind.0 == arm.end);
        // On a split screen, each player has the fingers on their half. A pair halves theirs again.
        let partner = people.iter().find(|(other, theirs)| *other != id && theirs.end == arm.end);
        let view = camera.and_then(|(camera, ..)| camera.logical_viewport_rect());
        let half = view.map(|view| match partner {
            Some((other, _)) if id < other => {
                Rect::from_corners(view.min, view.max.with_x(view.center().x))
            }
            Some(_) => Rect::from_corners(view.min.with_x(view.center().x), view.max),
            None => view,
        });
        let is_own =
            |at| !focus.pointer_claimed && (is_alone || half.is_some_and(|half| half.contains(at)));
        let (gesture, has_tapped) = state.read(&touches, real_time.delta_secs(), is_own);
        let has_finger = state.finger.is_some() || has_tapped || gesture != default();
        intent.is_sideways_only = has_finger || (state.hand.is_some() && state.hand == intent.hand);
        if !intent.is_sideways_only || time.is_paused() && focus.pointer_claimed {
            continue;
        }

        let ready = arm.range.ready.extend(arm.range.height).xzy();
        let pixel = |point| camera?.0.world_to_viewport(camera?.1, arm.placed(court, point)).ok();
        let pixels_per_metre = pixel(ready + Vec3::X).zip(pixel(ready)).map(|(a, b)| a.distance(b));
        let drag = gesture.drag / pixels_per_metre.unwrap_or(DEFAULT_PIXELS_PER_METRE);
        let hand = arm.range.confine(intent.hand.unwrap_or(arm.range.ready));
        intent.eye = camera.map(|(_, transform, _)| arm.seen(court, transform.translation()));
        let depth = match court {
            Some(_)
                if swing.seconds_to_contact(&clock).is_some_and(|left| left < SETTLING_SECONDS) =>
            {
                hand.y
            }
            Some(court) => {
                let step = DEPTH_SPEED * time.delta_secs();
                hand.y + (best_depth(arm, incoming, court, &clock) - hand.y).clamp(-step, step)
            }
            None => hand.y + drag.y,
        };
        // The hand moves in and back along the line of sight, so that it stays above the finger.
        let nearness =
            |depth: f32| intent.eye.map_or(1.0, |eye| (eye.z - ready.z) / (eye.z - depth));
        let across = (hand.x * nearness(hand.y) + drag.x) / nearness(depth);
        state.hand = Some(arm.range.confine(vec2(across, depth)));
        intent.hand = state.hand;

        state.aim = gesture.aim.or(state.aim.filter(|_| swing.stroke() != Stroke::Block));
        intent.aim = intent.aim.or(state.aim);
        intent.swipe = gesture.swipe.or(intent.swipe);
        let serves = servers.contains(paddle);
        intent.toss |= has_tapped || (serves && gesture.swipe.is_some());
    }
}

/// How far from the net the coming ball will be highest, or else the ready position is.
fn best_depth(arm: &Arm, incoming: &Incoming, court: &Court, clock: &Clock) -> f32 {
    let places = incoming.chances(clock).map(|(_, ball)| court.seen_from(arm.end, ball.position));
    let apex = places.max_by(|a, b| a.y.total_cmp(&b.y)).filter(|_| !incoming.is_toss());
    apex.map_or(arm.range.ready.y, |apex| apex.z)
}

fn clear_swipes(mut intents: Query<&mut Intent, With<TouchState>>) {
    for mut intent in intents.iter_mut().filter(|intent| intent.swipe.is_some()) {
        intent.swipe = None;
    }
}
