//! `sidespin sweep`, and the mistakes in patterns and training plans.

use std::{collections::HashMap, f32::consts::TAU};

use bevy::prelude::*;

use super::{
    command_line::run,
    helpers::{Folder, assert_refused},
};

const BOUNCE: &str = r#"(air: (density: 0), gravity: (0, 0, 0), entities: [
    Floor(surface: Custom(restitution: 0.9, friction: 0.25)),
    Ball(name: "b", position: (0, 0.32, 0), velocity: (0, -3, -4), spin: (back: 1), spin_decay: 0),
])"#;

fn sweep(scene: &str, options: &str) -> Vec<HashMap<String, String>> {
    let folder = Folder::new();
    folder.write("a.ron", scene);
    let ran = run(&folder, &format!("sweep a.ron {options}"));
    assert_eq!(ran.status, Some(0), "{}", ran.errors);
    csv::Reader::from_reader(ran.out.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn number(row: &HashMap<String, String>, column: &str) -> f32 {
    row[column].parse().unwrap()
}

#[test]
fn bounce_angle_against_spin_is_the_closed_form_for_a_hollow_ball() {
    let rows = sweep(BOUNCE, "--vary b.spin.top=-100..100:41");
    assert_eq!(rows.len(), 41);
    for row in &rows {
        let top = number(row, "b.spin.top");
        // Friction takes two fifths of the slip off the speed, unless the ball slides throughout.
        let (slip, sliding) = (4.0 - top * TAU * 0.02, 0.25 * 1.9 * 3.0);
        let lost = (0.4 * slip).clamp(-sliding, sliding);
        for (column, expected) in [
            ("angle_before", ops::atan2(3.0, 4.0).to_degrees()),
            ("angle_after", ops::atan2(2.7, 4.0 - lost).to_degrees()),
            ("speed_after", ops::hypot(2.7, 4.0 - lost)),
            ("top_after", top + 1.5 * lost / 0.02 / TAU),
            ("flight_time", 0.1),
            ("z", -0.4),
        ] {
            assert!(
                (number(row, column) - expected).abs() < 2e-3,
                "{column} is not {expected}: {row:?}"
            );
        }
    }
}

#[test]
fn two_fields_give_a_grid_that_is_the_same_on_any_threads_and_a_run_with_no_bounce_has_empty_cells()
{
    let options =
        "--vary B.Velocity.Y=-3..3:3 --vary floor.surface.restitution=0.1..0.3:3 --seconds 1";
    let rows = sweep(BOUNCE, &format!("{options} --threads 1"));
    assert_eq!(rows, sweep(BOUNCE, &format!("{options} --threads 3")));
    let cells =
        |column: &str| rows.iter().map(|row| row[column].as_str()).collect::<Vec<_>>().join(" ");
    assert_eq!(cells("floor.surface.restitution"), "0.1 0.2 0.3 0.1 0.2 0.3 0.1 0.2 0.3");
    assert_eq!(cells("other").trim_end(), "floor floor floor");
    assert!(rows[3..].iter().all(|row| row["angle_after"].is_empty() && row["z"].is_empty()));
}

#[test]
fn a_field_of_a_base_s_machine_can_be_varied_and_an_impossible_run_says_why() {
    let rows = sweep(r#"(base: "builtin:falkenberg")"#, "--vary machine.shots.1.speed=1..8:8");
    assert!(rows[0]["error"].contains("too slow") && rows[0]["z"].is_empty());
    assert!(
        (number(&rows[7], "z") - 1.096).abs() < 0.06 && number(&rows[7], "net_clearance") > 0.0
    );
    assert!(number(&rows[7], "flight_time") < 0.5, "it counts from the launch");
}

#[test]
fn the_machine_s_shot_that_is_varied_is_the_one_that_is_measured() {
    let scene = r#"(base: "builtin:hall", entities: [Machine(shots: [(to: (Middle, Long), spin: (top: 50)),
        (to: (Middle, Long), arrival_spin: (back: 20)), (to: (Middle, Long), spin: (back: 30))])])"#;
    for shot in [2, 3] {
        let options = format!("--vary machine.shots.{shot}.spin.top=-10..20:2");
        let rows = sweep(scene, &options);
        let [first, last] = [0, 1].map(|row| number(&rows[row], "top_before"));
        assert!((first + 10.0).abs() < 2.0 && (last - 20.0).abs() < 2.0, "{first}, {last}");
    }
}

#[test]
fn a_plot_is_lines_or_a_heat_map_and_bad_usage_names_the_nearest() {
    let folder = Folder::new();
    folder.write("a.ron", BOUNCE);
    let vary = "sweep a.ron --vary b.spin.top=0..9:10";
    for (more, rectangles) in [("", 0..10), (" --vary b.spin.side=0..9:10", 100..300)] {
        let ran = run(&folder, &format!("{vary}{more} --plot a.svg --measure angle_after"));
        assert!(ran.out.is_empty() && ran.errors.ends_with("100%\n"), "{}", ran.errors);
        let svg = folder.read("a.svg");
        assert!(
            svg.contains("b.spin.top (rev/s)")
                && rectangles.contains(&svg.matches("<rect").count())
        );
    }
    for (line, words) in [
        ("sweep a.ron --vary b.spin.tpo=0..1", "did you mean `b.spin.top`?"),
        ("sweep a.ron --vary spin.side=0..1", "did you mean `b.spin.side`?"),
        ("sweep a.ron --vary air.densty=0..1", "did you mean `air.density`?"),
        ("sweep a.ron --vary b.spin.top=0..5000", "from -1000 to 1000"),
        ("sweep a.ron --vary b.spin.top=0,1", "PATH=FROM..TO:STEPS"),
        ("sweep a.ron --vary b.spin.top=0..1:2000 --vary b.spin.side=0..1:2000", "the most is"),
        (&format!("{vary} --ball c"), "`--ball \"b\"`"),
        (&format!("{vary} --plot a.svg --measure angle_aftr"), "did you mean `angle_after`?"),
        (&format!("{vary} --out a.ron"), "would overwrite"),
    ] {
        let ran = run(&folder, line);
        assert!(ran.status == Some(2) && ran.errors.contains(words), "{line}: {}", ran.errors);
    }
}

#[test]
fn a_bounce_event_has_the_motion_before_it_in_a_run_and_in_its_replay() {
    let folder = Folder::new();
    folder.write("a.ron", BOUNCE);
    let live = run(&folder, "simulate a.ron --seconds 1 --events - --replay a.replay").out;
    assert!(live.contains(",,0,-3,-4,6.28"), "{live}");
    assert_eq!(run(&folder, "simulate a.replay --events -").out, live);
}

#[test]
fn a_pattern_that_could_not_be_played_is_refused() {
    let with = |pattern: &str| {
        format!(
            r#"(base: "builtin:hall", entities: [Paddle(end: Far, control: Partner()), {pattern}])"#
        )
    };
    let shot = "Partner(shots: [(to: (Middle, Long))])";
    assert_refused(&[
        (with("Pattern(»strokes: [])"), "a stroke for the pupil"),
        (with("Pattern(strokes: [Pupil(), »Pupil()])"), "twice in a row"),
        (with("Pattern(strokes: [Pupil(»to: (0, 1))])"), "receiver's half"),
        (with("Pattern(strokes: [Pupil(), Partner(»shots: [])])"), "needs a shot"),
        (
            with(&format!("Pattern(strokes: [Pupil(), {shot}], »repeat: (from: 2, times: 2))")),
            "even number",
        ),
        (with("Machine(shots: [(to: (0, 1))]), »Pattern(strokes: [Pupil()])"), "with a machine"),
        (
            format!(r#"(base: "builtin:hall", entities: [»Pattern(strokes: [Pupil(), {shot}])])"#),
            "needs a partner",
        ),
        ("(entities: [»Pattern(strokes: [Pupil()])])".into(), "needs a table"),
        (with("Machine(shots: [(to: (0, 1), spin: (), »arrival_spin: ())])"), "cannot both"),
    ]);
}

#[test]
fn a_plan_with_a_drill_that_is_missing_endless_or_a_plan_is_refused() {
    let folder = Folder::new();
    folder.write("drills/mine.ron", r#"(base: "builtin:topspin")"#);
    for (drill, words) in [
        ("mine.ron", ""),
        ("builtin:match", ""),
        ("absent.ron", "cannot be read"),
        ("builtin:warm-up", "never ends"),
        ("plan.ron", "another plan"),
    ] {
        folder.write("drills/plan.ron", format!(r#"(drills: ["builtin:third-ball", "{drill}"])"#));
        let ran = run(&folder, "check drills/plan.ron");
        assert!(
            (ran.status == Some(0)) == words.is_empty() && ran.errors.contains(words),
            "{drill}: {}",
            ran.errors
        );
    }
}
