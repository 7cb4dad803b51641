//! The styles are even, each has a weakness, and a rival's habits show in its play.

use bevy::prelude::*;
use sidespin::{prelude::*, striking::Progress, table_tennis::Style};

use super::harness::{Harness, Nobody, Tracker, fraction, landed, versus};

fn opponent(level: u8, style: Style) -> String {
    format!("Opponent(level: {level}, style: {style:?})")
}

/// Each pairing of styles must win 40 to 60% of the points in this many `matches` of 300 points. One
/// match gives a standard error of 3 percentage points.
fn check_pairings(level: u8, matches: u32) {
    let mut fractions = Vec::new();
    for (index, &first) in Style::ALL.iter().enumerate() {
        for &second in &Style::ALL[index + 1..] {
            let won = (1..=matches).map(|seed| {
                let scene =
                    versus(&opponent(level, first), &opponent(level, second), 99, seed.into());
                Harness::new(&scene, Nobody).points(300)
            });
            let name = format!("level {level}, {first} against {second}");
            fractions.push(fraction(&name, won.sum(), 300 * matches));
        }
    }
    assert!(fractions.iter().all(|fraction| (0.4..=0.6).contains(fraction)));
}

#[test]
#[ignore = "many points"]
fn each_pairing_of_styles_is_even_at_level_2() {
    check_pairings(2, 3);
}

#[test]
#[ignore = "many points"]
fn each_pairing_of_styles_is_even_at_level_5() {
    check_pairings(5, 3);
}

#[test]
#[ignore = "many points"]
fn each_pairing_of_styles_is_even_at_level_8() {
    check_pairings(8, 1);
}

/// The fraction of a script's shots that `style` fails to return. The script plays to the weakness of
/// `target`, or with none, safe topspin to the middle.
fn unreturned(style: Style, target: Option<Style>, shots: usize) -> f32 {
    let (mut side, mut was_coming) = (1.0, false);
    let script = Tracker(move |intent: &mut Intent, time_to_contact: Option<f32>| {
        if std::mem::replace(&mut was_coming, time_to_contact.is_some()) && !was_coming {
            side = -side;
        }
        let is_held = time_to_contact.is_none_or(|seconds| seconds > 0.1);
        let (topspin, backspin, aim, trim) = match target {
            None => (1.0, 0.0, 0.0, 0.0),
            Some(Style::AllRounder) => (1.0, 0.0, side, 0.0),
            Some(Style::Looper) => (0.0, 1.0, 0.0, 0.5),
            Some(Style::Blocker) => (f32::from(is_held), 0.0, 0.0, 0.0),
            Some(_) => (0.0, 0.0, 0.0, -1.0),
        };
        (intent.topspin, intent.backspin, intent.aim, intent.trim) =
            (topspin, backspin, Some(aim), trim);
        intent.toss = !intent.toss;
    });
    let mut harness = Harness::new(&versus("Player()", &opponent(5, style), 99, 1), script);
    let (player, mut seen, mut played, mut returned) = (harness.game().paddles()[0], 0, 0, 0);
    let mut is_own = false;
    harness.run_until(20.0 * shots as f64, |harness| {
        let own_end = harness.world().get::<Arm>(player).unwrap().end;
        for step in &harness.history()[seen..] {
            match step.progress {
                Progress::Struck(end) => is_own = end == own_end,
                Progress::Landed(_) if is_own => played += 1,
                Progress::Landed(_) if step.play.strokes() > 1 => returned += 1,
                _ => {}
            }
        }
        seen = harness.history().len();
        played as usize > shots
    });
    fraction(
        &format!("{style} misses, against the tactic for {target:?}"),
        shots as u32 - returned,
        shots as u32,
    )
}

#[test]
fn each_style_misses_more_often_against_the_tactic_that_scouting_gives() {
    let rates: Vec<_> = Style::ALL
        .iter()
        .map(|&style| [None, Some(style)].map(|it| unreturned(style, it, 150)))
        .collect();
    assert!(
        rates.iter().all(|[usual, targeted]| *targeted > 1.5 * usual && *targeted > 0.1),
        "{rates:?}"
    );
}

#[test]
fn a_weak_wing_misses_more_and_a_favourite_serve_comes_most() {
    let returned = |zone: &str| {
        let scene = format!(
            r#"(base: "builtin:hall", entities: [
                Paddle(name: "player", control: Opponent(level: 4, hand: Left, weak_wing: Backhand)),
                Machine(interval: 1.6, shots: [(to: ({zone}, Long), speed: 7, spin: (top: 30))]),
            ])"#
        );
        landed(zone, Harness::new(&scene, Nobody).drill(40))
    };
    assert!(returned("Backhand") < returned("Forehand") - 0.1);

    let server = "Opponent(level: 5, serve: Topspin)";
    let mut harness = Harness::new(&versus(server, server, 99, 1), Nobody);
    harness.points(20);
    let serves = harness
        .history()
        .iter()
        .filter(|step| matches!(step.progress, Progress::Struck(_)) && step.play.strokes() == 1);
    assert!(serves.filter(|serve| Spin::of(&serve.after).top > 15.0).count() >= 13);
}
