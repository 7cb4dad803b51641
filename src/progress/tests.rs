//! The log through the real plugins, and its file.

use std::fs;

use bevy::prelude::*;

use super::{
    log_file::{parse, to_line},
    *,
};
use crate::{
    Simulation,
    career::Profiles,
    physics::{Clock, Court},
    practice::Drill,
    scene::Scene,
    settings::{Notices, SettingsFolder},
    striking::{Arm, Incoming, Intent},
    table_tennis::Player,
};

/// As the first version wrote it. Never write it again.
const FIRST_VERSION: &str = include_str!("../../tests/fixtures/version-1-progress.tsv");

#[test]
fn the_first_version_opens_whole_and_is_written_the_same() {
    let (entries, unreadable) = parse(FIRST_VERSION);
    assert_eq!((entries.len(), unreadable), (2, 0));
    assert_eq!(entries[0].rates[Category::Backhand as usize].percent(), Some(75.0));
    assert_eq!((entries[1].score, entries[1].conceded, entries[1].is_unranked), (2, Some(1), true));
    assert!(entries.iter().map(to_line).eq(FIRST_VERSION.lines().skip(1)));
}

#[test]
fn a_line_that_is_cut_or_changed_anywhere_loses_no_other_of_ten_thousand() {
    let line = FIRST_VERSION.lines().nth(1).unwrap();
    let damaged = (1..line.len())
        .map(|end| line[..end].to_owned())
        .chain([line.replacen('1', "2", 1), "\"\0".into()]);
    let lines: Vec<_> = damaged.collect();
    let text: String = (0..10_000)
        .map(|index| format!("\n{}\n{line}", lines.get(index).map_or("", |it| it)))
        .collect();
    let (entries, unreadable) = parse(&text);
    assert_eq!((entries.len(), unreadable), (10_000, lines.len()));
    let summary = Summary::of(&entries.iter().collect::<Vec<_>>());
    assert!(
        summary.trend.len() <= 120 && summary.trend.iter().all(|(_, percent)| *percent == 90.0)
    );
    assert_eq!(summary.weakest(), Some(Category::Backhand));
}

/// Plays `scene` to its end, and returns only the balls that come to the right half.
fn play(scene: &Scene, folder: &std::path::Path) -> Simulation {
    fn right_only(
        clock: Res<Clock>,
        court: Res<Court>,
        mut arm: Single<(&Arm, &Incoming, &mut Intent), With<Player>>,
    ) {
        let apex =
            arm.1.chances(&clock).map(|(_, ball)| ball.position).max_by(|a, b| a.y.total_cmp(&b.y));
        let hand =
            apex.map(|apex| court.seen_from(arm.0.end, apex).xz()).filter(|hand| hand.x > 0.0);
        (arm.2.hand, arm.2.topspin) = (hand.or(Some(vec2(0.7, 1.7))), 1.0);
    }
    let setup = |app: &mut App| {
        app.insert_resource(SettingsFolder(folder.into()))
            .add_plugins((crate::career::plugin, plugin))
            .add_systems(FixedPreUpdate, right_only);
    };
    let mut simulation = Simulation::with(scene, setup).unwrap();
    let mut drills = simulation.world_mut().query::<&Drill>();
    while !drills.iter(simulation.world()).all(|drill| drill.finished) {
        simulation.run(1.0);
    }
    simulation
}

#[test]
fn each_finished_drill_is_logged_once_under_its_profile_and_the_weak_side_is_named() {
    let scene = Scene::parse(
        r#"(title: "=Sides", base: "builtin:hall", entities: [Machine(balls: 8, interval: 1.4, shots: [
            (to: (Forehand, Long), spin: (top: 40), speed: 7.5), (to: (Backhand, Long), spin: (back: 35)),
        ])])"#,
    )
    .unwrap();
    let folder = tempfile::tempdir().unwrap();
    play(&scene, folder.path());
    let mut simulation = play(&scene, folder.path());
    let (world, notices) = (simulation.world_mut(), &mut Notices::default());
    let mut log = world.resource_mut::<ProgressLog>();
    let summary = Summary::of(&log.entries(0, notices).iter().collect::<Vec<_>>());
    let percents = summary.rates.map(|rate| rate.percent());
    assert_eq!(percents, [Some(100.0), Some(0.0), None, None, Some(100.0), None, Some(0.0)]);
    assert_eq!((summary.entries, summary.weakest()), (2, Some(Category::Backspin)));
    assert!(
        summary.landings.len() == 8 && summary.landings.iter().all(|it| (20..137).contains(&it.y))
    );
    let mut csv = Vec::new();
    log.write_csv(&mut csv).unwrap();
    assert!(String::from_utf8(csv).unwrap().contains(",drill,'=Sides,4,,false,4,8,4,4,0,4,"));

    world.resource_mut::<Profiles>().add("Other").unwrap();
    let other = world.resource::<Profiles>().current().id;
    assert!(world.resource_mut::<ProgressLog>().entries(other, notices).is_empty());
    world.resource_mut::<Profiles>().select(0);
    world.resource_mut::<Profiles>().delete_current();
    simulation.tick();
    assert_eq!(fs::read_dir(folder.path().join("progress")).unwrap().count(), 0);
}

#[test]
fn a_pattern_s_last_ball_from_the_partner_is_no_miss_and_a_stroke_as_asked_scores_two() {
    let scene = Scene::parse(
        r#"(base: "builtin:hall", entities: [Paddle(end: Far, control: Partner()), Pattern(rallies: 3, strokes: [
            Partner(shots: [(to: (Forehand, Long))]), Pupil(stroke: Topspin), Partner(shots: [(to: (Backhand, Long))]),
        ])])"#,
    )
    .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut simulation = play(&scene, folder.path());
    let mut log = simulation.world_mut().resource_mut::<ProgressLog>();
    let entry = &log.entries(0, &mut Notices::default())[0];
    assert_eq!((entry.total.landed, entry.total.balls, entry.score), (3, 3, 6));
}

#[test]
fn the_drill_for_each_kind_of_ball_loads_with_no_warning() {
    for category in Category::ALL {
        assert_eq!(Scene::load(&category.drill()).unwrap().warnings(), []);
    }
}
