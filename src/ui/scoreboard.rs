//! A match's score, and the umpire's calls.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, RichText},
};

use super::{layout::ScreenLayout, online, player_names::PlayerNames, screen::Screen, theme};
use crate::{
    career::{CareerMatch, LessonProgress},
    online::Session,
    physics::BodyId,
    recording::{EventKind, Timeline},
    rendering::PlayerCamera,
    striking::Arm,
    table_tennis::Match,
};

pub(super) fn show(
    mut contexts: EguiContexts,
    halves: Query<(), With<PlayerCamera>>,
    game: If<Res<Match>>,
    (career_match, lesson): (Option<Res<CareerMatch>>, Option<Res<LessonProgress>>),
    (player_names, session): (PlayerNames, Option<Res<Session>>),
) -> Result {
    if lesson.is_some() || session.as_ref().is_some_and(|session| session.is_friendly()) {
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    let scale = if ScreenLayout::of(context).is_small() { 0.75 } else { 1.0 };
    theme::hud_box(context, theme::area("score", Align2::LEFT_TOP, 0.0), |ui| {
        let row_gap = if game.is_doubles() { 10.0 * scale } else { 2.0 };
        egui::Grid::new("score").spacing([14.0 * scale, row_gap]).min_col_width(10.0).show(
            ui,
            |ui| {
                for side in 0..2 {
                    let (dot, _) =
                        ui.allocate_exact_size(egui::vec2(10.0, 10.0), egui::Sense::hover());
                    if game.server() == side && game.winner().is_none() {
                        ui.painter().circle_filled(dot.center(), 5.0, theme::ACCENT);
                    }
                    let names = player_names.side(&game, side).replace(" & ", "\n");
                    let size = if game.is_doubles() { 15.0 } else { 17.0 };
                    ui.label(RichText::new(names).size(size * scale));
                    ui.label(
                        RichText::new(game.games()[side].to_string())
                            .size(17.0 * scale)
                            .color(theme::DIM),
                    );
                    ui.label(RichText::new(game.points()[side].to_string()).size(26.0 * scale));
                    ui.end_row();
                }
            },
        );
        let best_of = format!("Best of {}", game.best_of());
        ui.label(theme::dim(match career_match {
            Some(it) => format!("{}, {}", it.event.round_name(it.round), best_of.to_lowercase()),
            None => best_of,
        }));
        if let Some(session) = &session {
            online::details(ui, session);
        }
        if game.is_expedited() {
            ui.label(theme::dim("Expedite: 13 returns win").color(theme::ACCENT));
        }
        if game.is_doubles() && game.awaits_toss() {
            let [server, receiver] = [0, 1].map(|strokes| player_names.name(game.striker(strokes)));
            ui.label(theme::dim(format!("Serve: {server} to {}", within_sentence(receiver))));
        }
    });
    if halves.count() == 2 {
        let window = context.content_rect();
        context.layer_painter(egui::LayerId::background()).vline(
            window.center().x,
            window.y_range(),
            (4.0, theme::card(u8::MAX).fill),
        );
    }
    Ok(())
}

fn within_sentence(name: String) -> String {
    if name == "You" { name.to_lowercase() } else { name }
}

pub(super) fn show_call(
    mut contexts: EguiContexts,
    screen: Res<Screen>,
    timeline: Timeline,
    game: Option<Res<Match>>,
    paddles: Query<(Entity, &BodyId), With<Arm>>,
    (player_names, session): (PlayerNames, Option<Res<Session>>),
) -> Result {
    let is_scored = session.is_none_or(|session| !session.is_friendly());
    let Some(call) = timeline.call().filter(|_| is_scored && !screen.is_modal()) else {
        return Ok(());
    };
    let winner = paddles
        .iter()
        .find(|(_, id)| call.kind == EventKind::Point && call.ids[1] == Some(**id))
        .map(|(paddle, _)| paddle);
    // A replay has no match, and its events name only the first of a pair.
    let side = game
        .as_ref()
        .and_then(|game| Some((game, game.paddles().iter().position(|it| Some(*it) == winner)?)));
    let winners: Vec<_> =
        side.map_or(Vec::from_iter(winner), |(game, side)| game.paddles_of(side).collect());
    let heading = match winners.iter().min_by_key(|paddle| !player_names.is_person(**paddle)) {
        Some(&paddle) => {
            let partner = if winners.len() > 1 { " & partner" } else { "" };
            format!("Point to {}{partner}:", within_sentence(player_names.name(paddle)))
        }
        None => "Let:".to_owned(),
    };
    let is_lost = winner.is_some() && !winners.iter().any(|paddle| player_names.is_person(*paddle));
    let lost = is_lost && player_names.people() > 0;
    let colour = if lost { theme::BAD } else { theme::GOOD };
    let context = contexts.ctx_mut()?;
    let layout = ScreenLayout::of(context);
    let inset = if layout.is_narrow() { layout.centre_inset() } else { 52.0 };
    theme::hud_box(context, theme::area("call", Align2::CENTER_TOP, inset), |ui| {
        if layout.is_small() {
            ui.add(
                egui::Label::new(RichText::new(format!("{heading} {}", call.detail)).color(colour))
                    .wrap(),
            );
        } else {
            ui.horizontal(|ui| {
                ui.label(RichText::new(heading).size(22.0).color(colour));
                ui.label(RichText::new(&call.detail).size(17.0));
            });
        }
    });
    Ok(())
}
