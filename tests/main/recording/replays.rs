//! Replays on the command line.

use std::fs;

use sidespin::{
    Simulation,
    recording::{Extent, save_replay},
};

use super::session::{seek, session};
use crate::scenes::{Folder, rows, run};

/// A rally that the first version of the format wrote. Never write it again: it stands for the
/// files that people have.
const FIRST_VERSION: &[u8] = include_bytes!("../../fixtures/version-1.replay");

#[test]
fn a_replay_gives_the_tables_and_plot_of_its_run_with_its_files_gone() {
    let folder = Folder::new();
    folder.write("base.ron", r#"(base: "builtin:watch")"#);
    let extras = r#"Pocket(position: (2, 0, 0)), Ball(kind: Tennis, position: (2, 1, 0), mass: 0.1),
        Ball(position: (-3, 1, 0), vary: AirDensity(from: 0, to: 3, shots: 2))"#;
    folder.write("a.ron", format!(r#"(base: "base.ron", title: "Final", entities: [{extras}])"#));
    let outputs = |input: &str| {
        let files = "--states s.csv --events e.csv --forces f.csv --plot p.svg";
        let ran = run(&folder, &format!("simulate {input} --every 0.02 {files}"));
        assert!(ran.out.starts_with("Final: 4.000 s"), "{}{}", ran.out, ran.errors);
        ["s.csv", "e.csv", "f.csv", "p.svg"].map(|name| folder.read(name))
    };
    let live = outputs("a.ron --seconds 4 --replay saved");
    assert!(["launch", "pocket", "bounce,far"].iter().all(|words| live[1].contains(words)));
    for name in ["a.ron", "base.ron"] {
        fs::remove_file(folder.0.path().join(name)).unwrap();
    }
    assert!(outputs("saved") == live);
    assert!(outputs("saved --seconds 99") == live);
    assert_eq!(run(&folder, "check saved").out, "saved: ok; a replay of 4.00 s\n");
    assert_eq!(run(&folder, "simulate saved --states saved").status, Some(2));
}

/// Checks that a stored replay still gives the `events` and `states` that its own version wrote.
#[track_caller]
pub fn assert_shows(replay: &[u8], events: &str, states: &str) {
    let folder = Folder::new();
    folder.write("a.replay", replay);
    for (option, expected) in [("--events -", events), ("--states - --every 0.25", states)] {
        let ran = run(&folder, &format!("simulate a.replay {option}"));
        let (now, then) = (rows(&ran.out), rows(expected));
        assert!(now.len() == then.len() && then.len() > 3, "{}", ran.errors);
        // Later versions may append columns.
        for (now, then) in now.iter().zip(&then) {
            assert!(now.iter().take(then.len()).eq(then), "{now:?} was {then:?}");
        }
    }
}

#[test]
fn the_first_version_still_opens_and_shows_the_same_rally() {
    assert_shows(
        FIRST_VERSION,
        include_str!("../../fixtures/version-1-events.csv"),
        include_str!("../../fixtures/version-1-states.csv"),
    );
}

#[test]
fn the_third_version_still_opens_with_the_motion_before_each_bounce() {
    assert_shows(
        include_bytes!("../../fixtures/version-3.replay"),
        include_str!("../../fixtures/version-3-events.csv"),
        include_str!("../../fixtures/version-3-states.csv"),
    );
}

#[test]
fn a_bad_replay_is_refused_with_the_reason() {
    let folder = Folder::new();
    let changed = |place: usize, byte: u8| {
        let mut bytes = FIRST_VERSION.to_vec();
        bytes[place] = byte;
        bytes
    };
    let checksum = FIRST_VERSION.len() - 6;
    folder.write("cut.replay", &FIRST_VERSION[..FIRST_VERSION.len() / 2]);
    folder.write("newer.replay", changed(16, 200));
    folder.write("damaged.replay", changed(checksum, !FIRST_VERSION[checksum]));
    folder.write("longer.replay", [FIRST_VERSION, b"more"].concat());
    folder.write("foreign.replay", "(entities: [Table()])");
    let huge = fs::File::options().write(true).open(folder.write("huge.replay", FIRST_VERSION));
    huge.unwrap().set_len(257 << 20).unwrap();
    for (name, words) in [
        ("cut", "cut short"),
        ("newer", "has version 200"),
        ("damaged", "does not match its checksum"),
        ("longer", "something follows its end"),
        ("foreign", "not a Sidespin replay"),
        ("huge", "limit of 256 MiB"),
        ("absent", "cannot be read"),
    ] {
        for command in ["check", "simulate", "play"] {
            let ran = run(&folder, &format!("{command} {name}.replay"));
            let is_clear = ran.errors.starts_with(&format!("error: {name}.replay: "));
            assert!(
                ran.status == Some(1) && is_clear && ran.errors.contains(words),
                "{}",
                ran.errors
            );
        }
    }
    assert_eq!(run(&folder, "simulate hall --seconds 601 --replay a.replay").status, Some(2));
}

#[test]
fn a_crowd_has_fewer_frames_and_is_interpolated_between_them() {
    let folder = Folder::new();
    let crowd = "Balls(count: 3000, size: (20, 20, 20), ball: (velocity: (1, 0, 0), ghost: true))";
    folder.write("a.ron", format!("(gravity: (0, 0, 0), air: (density: 0), entities: [{crowd}])"));
    let line = "--seconds 1.5 --every 0.37 --states -";
    let live = rows(&run(&folder, &format!("simulate a.ron {line} --replay a.replay")).out);
    let replayed = rows(&run(&folder, &format!("simulate a.replay {line}")).out);
    let x = |row: &csv::StringRecord| row[2].parse::<f32>().unwrap();
    assert!(live.len() == 18_000 && replayed.len() == 18_000 && live != replayed);
    assert!(live.iter().zip(&replayed).all(|(a, b)| a[1] == b[1] && (x(a) - x(b)).abs() < 1e-5));
}

#[test]
fn a_replay_of_many_bodies_lasts_to_the_last_tick_even_after_a_rewind() {
    let mut simulation = session("(entities: [Balls(count: 600, size: (9, 9, 9))])");
    let folder = Folder::new();
    let ticks = |simulation: &Simulation| {
        let seconds =
            save_replay(simulation.world(), Extent::All, &folder.0.path().join("a.replay"));
        (240.0 * seconds.unwrap()).round() as u64
    };
    for tick in 1..=8 {
        simulation.tick();
        assert_eq!(ticks(&simulation), tick);
    }
    seek(&mut simulation, 2);
    assert_eq!(ticks(&simulation), 8);
}
