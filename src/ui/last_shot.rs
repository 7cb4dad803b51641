//! What each player's last stroke did, or why it missed.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, RichText},
};

use super::{
    advice::Review, layout::ScreenLayout, pattern, prompts::Prompts, screen::Screen, theme,
};
use crate::{
    physics::{BodyId, Clock, Court},
    rendering::spin_colour,
    settings::Action,
    striking::{Arm, Assist, LastShot, Outcome, Stroke, Timing},
    table_tennis::{Pattern, Player, ServeReport},
};

/// The assist's correction for spin is mentioned from this many degrees.
const NOTABLE_ANGLE: f32 = 2.0;

/// Advice is wrapped to this many points, which leaves the table clear.
const ADVICE_WIDTH: f32 = 250.0;

pub(super) fn show(
    mut contexts: EguiContexts,
    screen: Res<Screen>,
    clock: Res<Clock>,
    prompts: Prompts,
    court: If<Res<Court>>,
    players: Query<
        (&BodyId, &Arm, Option<&LastShot>, Option<&Review>, Option<&ServeReport>),
        With<Player>,
    >,
    patterns: Query<(), With<Pattern>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let layout = ScreenLayout::of(context);
    let (corners, inset) = match layout.is_short() {
        // On a phone that is on its side, the bottom corners are under the thumbs.
        true => ([Align2::LEFT_TOP, Align2::RIGHT_TOP], 116.0),
        false => ([Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM], 56.0),
    };
    let is_covered = screen.is_modal() || screen.advice || layout.is_small() && screen.is_frozen();
    for ((_, arm, shot, review, serve), corner) in players.iter().sort::<&BodyId>().zip(corners) {
        if let Some(shot) = shot.filter(|_| !is_covered) {
            theme::hud_box(context, theme::area(("last shot", corner), corner, inset), |ui| {
                if let Some(serve) = serve.filter(|it| it.time > shot.time && !patterns.is_empty())
                {
                    return pattern::serve_report(ui, serve);
                }
                let line = review.and_then(|review| review.recent_advice(&clock));
                if let Some((advice, has_map)) = line {
                    advise(
                        ui,
                        advice,
                        (has_map && !layout.is_touch()).then(|| prompts.name(Action::Why)),
                    );
                }
                // After a whiff the advice replaces the description, which would repeat it.
                if line.is_none()
                    || !(matches!(shot.outcome, Outcome::Whiff(_)) || layout.is_small())
                {
                    ui.add_space(if line.is_some() { 8.0 } else { 0.0 });
                    describe(ui, shot, arm, &court);
                }
            });
        }
    }
    Ok(())
}

fn advise(ui: &mut egui::Ui, advice: &str, map_key: Option<String>) {
    ui.scope(|ui| {
        let is_small = ScreenLayout::of(ui.ctx()).is_small();
        ui.set_max_width(if is_small { 0.8 * ADVICE_WIDTH } else { ADVICE_WIDTH });
        let text =
            RichText::new(advice).size(if is_small { 14.0 } else { 17.0 }).color(theme::ACCENT);
        ui.add(egui::Label::new(text).wrap());
    });
    if let Some(key) = map_key {
        ui.label(theme::dim(format!("{key}: what would have landed")));
    }
}

fn describe(ui: &mut egui::Ui, shot: &LastShot, arm: &Arm, court: &Court) {
    let (verdict, colour) = match shot.outcome {
        Outcome::Flying => ("In the air".into(), theme::DIM),
        Outcome::Landed(place) => (landing(court, court.seen_from(arm.end, place)), theme::GOOD),
        Outcome::Fault(ending) => (format!("Fault: {ending}"), theme::BAD),
        Outcome::Whiff(whiff) => (whiff.to_string(), theme::BAD),
    };
    let layout = ScreenLayout::of(ui.ctx());
    ui.label(
        RichText::new(verdict).size(if layout.is_small() { 14.0 } else { 18.0 }).color(colour),
    );
    if shot.speed == 0.0 {
        return;
    }
    ui.horizontal(|ui| {
        ui.label(format!("{:.1} m/s", shot.speed));
        ui.label(RichText::new(shot.spin.to_string()).color(theme::colour(spin_colour(shot.spin))));
    });
    match shot.timing {
        Some(Timing::Good) => ui.label(
            RichText::new(format!("{} attack: good timing", shot.stroke)).color(theme::ACCENT),
        ),
        Some(timing) => {
            let verb = if layout.is_touch() { "swiped" } else { "let go" };
            ui.label(theme::dim(format!("{}, {verb} {timing}", shot.stroke)))
        }
        None => ui.label(theme::dim(shot.stroke.to_string())),
    };
    if shot.is_misread {
        let answer = match shot.stroke {
            Stroke::Backspin => "It had topspin: drive or block it",
            _ => "It had backspin: push or attack it",
        };
        ui.label(RichText::new(format!("Popped up. {answer}")).small().color(theme::BAD));
    }
    if layout.is_small() {
        return;
    }
    let (angle, received) = (shot.allowance_for_spin, shot.received);
    ui.label(theme::dim(match angle {
        _ if arm.assist == Assist::Manual || angle.abs() < NOTABLE_ANGLE => {
            format!("It came with {received}")
        }
        0.0.. => format!("Wrist opened {angle:.0}° for {received}"),
        _ => format!("Wrist closed {:.0}° for {received}", -angle),
    }));
}

/// Describes `place` by its cell in a 3 × 3 grid over the far half.
fn landing(court: &Court, place: Vec3) -> String {
    let third = |share: f32| ((3.0 * share) as usize).min(2);
    let depth = ["short", "half-long", "long"][third(-2.0 * place.z / court.length)];
    let side = ["on the left", "in the middle", "on the right"][third(place.x / court.width + 0.5)];
    format!("Landed {depth} {side}")
}
