//! Writes each player's `Intent` before the frame's ticks, and keeps presses until a tick has
//! seen them.

use bevy::{
    ecs::system::SystemParam,
    input::mouse::{AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
    window::PrimaryWindow,
};
use leafwing_input_manager::prelude::ActionState;

use super::{
    devices::{ActionSystems, Device, DeviceAssignment, Stick},
    focus::{ClaimedActions, InputFocus, claim_actions},
};
use crate::{
    physics::{BodyId, Court},
    rendering::{MainCamera, PlayerCamera},
    settings::Action,
    striking::{Arm, Intent},
    table_tennis::{Player, Server},
};

/// How fast keys and sticks move the hand, m/s. It is below the speed that gives sidespin.
const HAND_SPEED: f32 = 2.0;

/// The change of trim for each notch of the wheel, and for each second that a key is held.
const TRIM_PER_NOTCH: f32 = 0.25;
const TRIM_PER_SECOND: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Player, PlayerInputState>()
        .add_systems(
            RunFixedMainLoop,
            write_intents.after(claim_actions).in_set(ActionSystems::BeforeTicks),
        )
        .add_systems(FixedPostUpdate, mark_seen);
}

#[derive(Component, Default)]
pub(super) struct PlayerInputState {
    /// Where the pointer was when it last placed the hand.
    pointer: Option<Vec2>,
    /// Whether the pointer, and not a key or stick, moved the hand last.
    pointing: bool,
    /// Whether a tick has run since the buttons were last written.
    seen: bool,
}

type DeviceState<'a> =
    (&'a Device, &'a ActionState<Action>, &'a ActionState<Stick>, &'a ClaimedActions);

/// The devices that control one paddle in this frame.
struct PlayerDevices<'a>(Vec<DeviceState<'a>>);

impl PlayerDevices<'_> {
    fn has_mouse(&self) -> bool {
        self.0.iter().any(|(device, ..)| **device == Device::Mouse)
    }

    fn unclaimed(&self, action: Action) -> impl Iterator<Item = &ActionState<Action>> {
        self.0
            .iter()
            .filter(move |(.., claimed)| !claimed.0.contains(&action))
            .map(|(_, state, ..)| *state)
    }

    /// How hard `action` is held, 0 to 1.
    fn pressure(&self, action: Action) -> f32 {
        self.unclaimed(action).map(|state| state.button_value(&action)).fold(0.0, f32::max)
    }

    fn just_pressed(&self, action: Action) -> bool {
        self.unclaimed(action).any(|state| state.just_pressed(&action))
    }

    /// −1 to 1.
    fn axis(&self, negative: Action, positive: Action) -> f32 {
        self.pressure(positive) - self.pressure(negative)
    }

    fn stick(&self, stick: Stick) -> Vec2 {
        self.0.iter().map(|(_, _, sticks, _)| sticks.axis_pair(&stick)).sum()
    }
}

#[derive(SystemParam)]
pub(super) struct Pointer<'w, 's> {
    windows: Query<'w, 's, &'static Window, With<PrimaryWindow>>,
    cameras: Query<
        'w,
        's,
        (&'static Camera, &'static GlobalTransform, Option<&'static PlayerCamera>, Has<MainCamera>),
    >,
    court: Option<Res<'w, Court>>,
    scroll: Res<'w, AccumulatedMouseScroll>,
}

impl Pointer<'_, '_> {
    /// How many notches the wheel turned away from the player in this frame. leafwing's wheel axis
    /// would mix lines with pixels.
    fn notches(&self) -> f32 {
        match self.scroll.unit {
            MouseScrollUnit::Line => self.scroll.delta.y,
            MouseScrollUnit::Pixel => {
                self.scroll.delta.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR
            }
        }
    }

    /// Puts the hand under `pixel`. `Intent::eye` is set only for a camera behind the paddle.
    fn point(&self, pixel: Vec2, arm: &Arm, intent: &mut Intent) -> Option<()> {
        let own =
            self.cameras.iter().find(|(_, _, behind, _)| *behind == Some(&PlayerCamera(arm.end)));
        let (camera, transform, ..) =
            own.or_else(|| self.cameras.iter().find(|(.., is_main)| *is_main))?;
        let ray = camera.viewport_to_world(transform, pixel).ok()?;
        let ray = Ray3d::new(transform.translation(), ray.direction);
        arm.point(self.court.as_deref(), ray, intent);
        intent.eye = intent.eye.filter(|_| own.is_some());
        Some(())
    }
}

pub(super) fn write_intents(
    time: Res<Time<Virtual>>,
    devices: Query<DeviceState>,
    focus: Res<InputFocus>,
    pointer: Pointer,
    assignment: Res<DeviceAssignment>,
    servers: Query<(), With<Server>>,
    mut players: Query<(Entity, &BodyId, &Arm, &mut PlayerInputState, &mut Intent)>,
) {
    let shared = players.count() > 1;
    let pixel = pointer.windows.single().ok().and_then(Window::cursor_position);
    for ((paddle, _, arm, mut state, mut intent), device) in
        players.iter_mut().sort::<&BodyId>().zip(assignment.0)
    {
        let is_own = |own: Device| !focus.claims(own) && (!shared || Some(own) == device);
        let input = PlayerDevices(devices.iter().filter(|(own, ..)| is_own(**own)).collect());
        if let Some(pixel) = pixel.filter(|_| input.has_mouse()) {
            state.pointing |= state.pointer.replace(pixel) != Some(pixel);
            if state.pointing {
                pointer.point(pixel, arm, &mut intent);
            }
        }
        let keys = Vec2::new(
            input.axis(Action::Left, Action::Right),
            input.axis(Action::Back, Action::Forward),
        );
        let push = (keys + input.stick(Stick::Move)).clamp_length_max(1.0);
        if push != Vec2::ZERO {
            let hand = arm.range.confine(intent.hand.unwrap_or(arm.range.ready));
            let step = Vec2::new(push.x, -push.y) * HAND_SPEED * time.delta_secs();
            (intent.hand, intent.eye, state.pointing) =
                (Some(arm.range.confine(hand + step)), None, false);
        }
        let keep_presses = !std::mem::take(&mut state.seen) && !time.is_paused();
        let notches = if input.has_mouse() { pointer.notches() } else { 0.0 };
        write_buttons(&input, notches, &mut intent, keep_presses, time.delta_secs());
        // Only a new press tosses, so a button that is still held from the last rally does not
        // serve.
        let serves = servers.contains(paddle);
        intent.toss |=
            serves && (input.just_pressed(Action::Topspin) || input.just_pressed(Action::Backspin));
    }
}

fn write_buttons(
    input: &PlayerDevices,
    notches: f32,
    intent: &mut Intent,
    keep_presses: bool,
    seconds: f32,
) {
    let pressure =
        |action, old: f32| input.pressure(action).max(if keep_presses { old } else { 0.0 });
    intent.topspin = pressure(Action::Topspin, intent.topspin);
    intent.backspin = pressure(Action::Backspin, intent.backspin);
    intent.toss = pressure(Action::Toss, intent.toss.into()) > 0.0;
    let aim = input.axis(Action::AimLeft, Action::AimRight) + input.stick(Stick::Aim).x;
    intent.aim = (aim != 0.0).then_some(aim.clamp(-1.0, 1.0));
    intent.sidespin = input.axis(Action::CurveLeft, Action::CurveRight);
    let trimming = notches * TRIM_PER_NOTCH
        + input.axis(Action::Shorter, Action::Longer) * TRIM_PER_SECOND * seconds;
    intent.trim = if input.just_pressed(Action::ResetTrim) {
        0.0
    } else {
        (intent.trim + trimming).clamp(-1.0, 1.0)
    };
    intent.flipped ^= input.just_pressed(Action::Flip);
}

fn mark_seen(mut state: Query<&mut PlayerInputState>) {
    for mut state in &mut state {
        state.seen = true;
    }
}
