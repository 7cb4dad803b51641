//! One line at the bottom that says what to do next. It never blocks play.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, RichText},
};

use super::{
    layout::ScreenLayout,
    prompts::Prompts,
    screen::Screen,
    theme,
    timeline::{TimelineHeight, Transport},
};
use crate::{
    career::{LessonProgress, Topic},
    input::InputMethod,
    physics::Court,
    practice::Drill,
    recording::Timeline,
    settings::Action,
    striking::{Arm, Assist, Intent, TRIM},
    table_tennis::{Player, Server},
};

/// The numbers of landed returns at which each of the four tips stops being shown.
const TIP_ENDS: [u32; 4] = [3, 7, 11, 16];

/// How to move, spin, aim and attack.
fn tips(prompts: &Prompts) -> [String; 4] {
    let [topspin, backspin] =
        [Action::Topspin, Action::Backspin].map(|action| prompts.name(action));
    let attack = "Let go just before the hit to attack.".to_owned();
    let spin = format!("Hold {topspin} for topspin, or {backspin} for backspin.");
    match prompts.method() {
        InputMethod::Mouse => [
            "Point at the ball: the paddle swings by itself.".into(),
            spin,
            "Point a little left of the ball to send it right, and the other way round.".into(),
            attack,
        ],
        InputMethod::Keyboard => {
            let [left, right, forward, back, aim_left, aim_right] = [
                Action::Left,
                Action::Right,
                Action::Forward,
                Action::Back,
                Action::AimLeft,
                Action::AimRight,
            ]
            .map(|action| prompts.name(action));
            [
                format!(
                    "Move to the ball with {forward}, {left}, {back} and {right}: the paddle swings by itself."
                ),
                spin,
                format!("Hold {aim_left} or {aim_right} to aim."),
                attack,
            ]
        }
        InputMethod::Gamepad => [
            "Move to the ball with the left stick: the paddle swings by itself.".into(),
            spin,
            "Aim with the right stick.".into(),
            attack,
        ],
        InputMethod::Touch => [
            "Drag left and right to meet the ball: the paddle swings by itself.",
            "Swipe up for topspin, or down for backspin.",
            "Slant the swipe to aim.",
            "Swipe fast just before the hit to attack.",
        ]
        .map(String::from),
    }
}

/// What to do in a lesson.
fn instruction(topic: Topic, prompts: &Prompts) -> String {
    let [movement, spin, aim, attack] = tips(prompts);
    let stroke = |action, direction: &str, name: &str| match prompts.method() {
        InputMethod::Touch => format!("Swipe {direction} as the ball comes, for {name}."),
        _ => format!("Hold {} as the ball comes, for {name}.", prompts.name(action)),
    };
    match topic {
        Topic::Move => movement,
        Topic::Topspin => stroke(Action::Topspin, "up", "topspin"),
        Topic::Backspin => stroke(Action::Backspin, "down", "backspin"),
        Topic::Aim => aim,
        Topic::Attack if prompts.method() == InputMethod::Touch => attack,
        Topic::Attack => format!("Hold {}. {attack}", prompts.name(Action::Topspin)),
        Topic::Serve => "Each player serves twice in turn. Play the point out.".into(),
        Topic::ReadSpin => format!("Backspin floats, and topspin dips. {spin}"),
    }
}

fn serve_hint(prompts: &Prompts) -> String {
    let [topspin, backspin, toss, longer, shorter] =
        [Action::Topspin, Action::Backspin, Action::Toss, Action::Longer, Action::Shorter]
            .map(|action| prompts.name(action));
    match prompts.method() {
        InputMethod::Touch => {
            "Your serve: tap, or swipe up for topspin or down for backspin.".into()
        }
        InputMethod::Mouse => format!(
            "Your serve: {topspin} for topspin, {backspin} for backspin, or {toss}. The wheel sets the length."
        ),
        _ => format!(
            "Your serve: {topspin} for topspin, {backspin} for backspin, or {toss}. {longer} and {shorter} set the length."
        ),
    }
}

pub(super) fn show(
    mut contexts: EguiContexts,
    screen: Res<Screen>,
    prompts: Prompts,
    timeline: Timeline,
    transport: Res<Transport>,
    bar: Res<TimelineHeight>,
    drills: Query<&Drill>,
    court: Option<Res<Court>>,
    (servers, lesson): (Query<(), (With<Server>, With<Player>)>, Option<Res<LessonProgress>>),
    players: Query<(&Arm, &Intent), With<Player>>,
) -> Result {
    let (context, key, settings) =
        (contexts.ctx_mut()?, |action| prompts.name(action), &prompts.settings);
    let layout = ScreenLayout::of(context);
    if screen.is_modal() || screen.help || screen.advice || layout.is_small() && screen.has_panel()
    {
        return Ok(());
    }
    let returns =
        drills.iter().map(|drill| drill.total().landed).max().filter(|_| !players.is_empty());
    let tip = returns.and_then(|returns| TIP_ENDS.iter().position(|end| returns < *end));
    let either =
        |touch: &str, other: String| Some(if layout.is_touch() { touch.to_owned() } else { other });
    let [pause, edit, camera] = [Action::Pause, Action::Edit, Action::Camera].map(key);
    let topic = lesson.map(|progress| progress.lesson.topic);
    let hint = match tip {
        _ if screen.lab => either(
            "Tap to select, and drag to move or orbit.",
            format!(
                "Click to select, drag to move or orbit. {pause} {}, {edit} leaves.",
                if screen.paused { "runs it" } else { "pauses" },
            ),
        ),
        _ if screen.paused && timeline.now() < *timeline.span().end() && !timeline.is_replay() => {
            either("Tap ⏵ to play on from here.", format!("Press {pause} to play on from here."))
        }
        _ if screen.paused => {
            either("Paused. Tap ⏵ to go on.", format!("Paused. Press {pause} to go on."))
        }
        _ if transport.is_counting_down() => Some("Get ready: the same ball comes again.".into()),
        _ if screen.panel && returns.is_some() => {
            Some("The feed waits while the panel is open.".into())
        }
        _ if screen.orbiting => either(
            "Drag to orbit, and pinch to zoom. The panel has the other cameras.",
            format!("Drag to orbit, right-drag to pan, scroll to zoom. {camera} goes back."),
        ),
        _ if players.is_empty() && screen.online => Some("Drag to look around.".into()),
        _ if players.is_empty() => {
            either("Drag to look around.", format!("Drag to look around. {edit} opens the lab."))
        }
        _ if timeline.is_replay() => either(
            "The panel has other cameras.",
            format!("{camera} changes the camera, and {edit} opens the lab."),
        ),
        _ if !servers.is_empty() => Some(serve_hint(&prompts)),
        _ if topic.is_some() => topic.map(|topic| instruction(topic, &prompts)),
        _ if court.is_none() => {
            either("Drag to move the paddle.", "Move the pointer to move the paddle.".into())
        }
        tip => tip.map(|index| tips(&prompts)[index].clone()),
    };
    if let Some(hint) = hint {
        theme::hud_box(context, theme::area("hint", Align2::CENTER_BOTTOM, bar.0), |ui| {
            if layout.is_touch() || layout.is_small() {
                ui.add(egui::Label::new(hint).wrap());
            } else {
                ui.horizontal(|ui| {
                    ui.label(hint);
                    ui.label(theme::dim(format!("{}: all controls", key(Action::Help))));
                });
            }
        });
    }
    let adjustments: Vec<_> =
        players.iter().flat_map(|(arm, intent)| adjustments(arm, intent, &prompts)).collect();
    let speed =
        (settings.speed != 1.0 && !screen.online).then(|| format!("Speed ×{:.2}", settings.speed));
    if !adjustments.is_empty() || speed.is_some() {
        theme::hud_box(
            context,
            theme::area("adjustments", Align2::CENTER_BOTTOM, bar.0 + 46.0),
            |ui: &mut egui::Ui| {
                for line in adjustments.into_iter().chain(speed) {
                    ui.label(RichText::new(line).color(theme::ACCENT));
                }
            },
        );
    }
    Ok(())
}

/// Describes the player's trim and flip, which persist from ball to ball.
fn adjustments(arm: &Arm, intent: &Intent, prompts: &Prompts) -> impl Iterator<Item = String> {
    let direction = match (arm.assist == Assist::Full, intent.trim > 0.0) {
        (true, true) => "Longer",
        (true, false) => "Shorter",
        (false, true) => "Face opened",
        (false, false) => "Face closed",
    };
    // The face's trim is shown in degrees, the unit that advice uses.
    let (whole, unit) = if arm.assist == Assist::Full { (100.0, "%") } else { (TRIM, "°") };
    let (amount, reset) = (whole * intent.trim.abs(), prompts.name(Action::ResetTrim));
    let trim = (amount > 0.5).then(|| format!("{direction} {amount:.0}{unit} ({reset} resets)"));
    trim.into_iter().chain(intent.flipped.then(|| "Paddle flipped".into()))
}
