//! The binary, run as a user runs it.

use std::process::{Command, Stdio};

use sidespin::scene::BuiltinScene;

use super::helpers::{DROP_SHOT, Folder, holding};
use crate::support::{motion, start};

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub errors: String,
}

pub fn command(folder: &Folder, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sidespin"));
    command.args(line.split(' ')).current_dir(folder.0.path());
    command
}

pub fn run(folder: &Folder, line: &str) -> Ran {
    let output = command(folder, line).output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code(), out, errors }
}

fn with_scene(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.ron", text);
    folder
}

pub fn rows(text: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect()
}

#[test]
fn the_status_tells_a_bad_scene_from_bad_usage() {
    let folder = with_scene(DROP_SHOT);
    folder.write("bad.ron", holding("Tabel()"));
    folder.write("warned.ron", holding("Floor(), Ball()"));
    for (line, status, words) in [
        ("check a.ron hall builtin:hall", 0, ""),
        ("check warned.ron", 0, "warning: warned.ron:1:"),
        ("check bad.ron", 1, "error: bad.ron:1:13"),
        ("check bad.ron a.ron", 1, "1 of 2"),
        ("check absent.ron", 1, "absent.ron"),
        ("check .", 1, "folder"),
        ("simulate warmup", 1, "did you mean `warm-up`?"),
        ("simulate a.ron --states absent/states.csv", 1, "cannot write absent/states.csv"),
        ("play bad.ron", 1, "bad.ron:1:13"),
        ("scenes nonesuch", 1, "no such built-in scene"),
        ("check", 2, "SCENE"),
        ("partner", 2, "run `sidespin play partner`"),
        ("builtin:hall", 2, "run `sidespin play builtin:hall`"),
        ("absent.ron", 2, "run `sidespin play absent.ron`"),
        ("rendr", 2, "'render'"),
        ("simulate a.ron --seconds nan", 2, "--seconds"),
        ("simulate a.ron --seconds -1", 2, "seconds from 0"),
        ("simulate a.ron --every 0", 2, "--every"),
        ("simulate a.ron --threads 0", 2, "--threads"),
        ("simulate a.ron --states - --events -", 2, "give each its own"),
    ] {
        let ran = run(&folder, line);
        assert_eq!(ran.status, Some(status), "{line}: {}", ran.errors);
        assert!(ran.errors.contains(words), "{line}: {}", ran.errors);
    }
}

#[test]
fn states_come_at_each_interval_and_read_back_exactly() {
    let ran = run(&with_scene(DROP_SHOT), "simulate a.ron --seconds 0.6 --every 0.251 --states -");
    assert!(
        ran.out.starts_with("t,name,x,y,z,vx,vy,vz,wx,wy,wz,qx,qy,qz,qw,body\n"),
        "{}",
        ran.out
    );
    let rows = rows(&ran.out);
    assert_eq!(rows.iter().map(|row| &row[0]).collect::<Vec<_>>(), ["0", "0.25", "0.5", "0.6"]);
    let mut simulation = start(DROP_SHOT);
    simulation.run(0.6);
    let ball = motion(&mut simulation, "b");
    let exact = [ball.position, ball.velocity, ball.angular_velocity].map(|part| part.to_array());
    let read: Vec<f32> = (2..11).map(|column| rows[3][column].parse().unwrap()).collect();
    assert_eq!(read, exact.as_flattened());
}

#[test]
fn events_are_in_order_and_name_both_parties() {
    let folder = with_scene(&holding(
        r#"Table(), Machine(balls: 1, interval: 0.1, shots: [(to: (0, 1.2))]),
           Pocket(name: "hole", position: (3, 0, 0)), Ball(name: "b", position: (3, 0.1, 0))"#,
    ));
    let ran = run(&folder, "simulate a.ron --seconds 1 --events events.csv");
    assert!(ran.out.contains("machine#1 bounces off table"), "{}", ran.out);
    let text = folder.read("events.csv");
    assert!(
        text.starts_with("t,name,kind,other,x,y,z,vx,vy,vz,wx,wy,wz,detail,before_vx,"),
        "{text}"
    );
    let rows = rows(&text);
    let told: Vec<_> = rows.iter().map(|row| [&row[1], &row[2], &row[3]].join(" ")).collect();
    assert_eq!(told, ["b pocket hole", "machine#1 launch machine", "machine#1 bounce table"]);
    let [height, rising] = [5, 8].map(|column| rows[2][column].parse::<f32>().unwrap());
    assert!((height - 0.78).abs() < 1e-4 && rising > 0.0, "{text}");
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let ghost = |name| format!("Ball(name: {name:?}, ghost: true),");
    let names = ["Größe, \"XL\"", "=1+1", "+a", "-a", "@a"];
    let ran = run(
        &with_scene(&holding(&names.map(ghost).concat())),
        "simulate a.ron --seconds 0 --states -",
    );
    let written: Vec<_> = rows(&ran.out).iter().map(|row| row[1].to_owned()).collect();
    assert_eq!(written, ["Größe, \"XL\"", "'=1+1", "'+a", "'-a", "'@a"]);
}

#[test]
fn no_output_overwrites_an_input() {
    let folder = with_scene(r#"(base: "base.ron")"#);
    let base = folder.write("base.ron", DROP_SHOT);
    std::fs::hard_link(&base, base.with_file_name("link.csv")).unwrap();
    for line in [
        "simulate a.ron --states a.ron",
        "simulate a.ron --events ./base.ron",
        "simulate a.ron --states link.csv",
        "simulate a.ron --states out.csv --events ./out.csv",
        "play a.ron --events a.ron",
    ] {
        assert_eq!(run(&folder, line).status, Some(2), "{line}");
    }
    assert_eq!(
        [folder.read("a.ron"), folder.read("base.ron")],
        [r#"(base: "base.ron")"#, DROP_SHOT]
    );
}

#[test]
fn render_refuses_what_it_cannot_film_before_it_draws() {
    let folder = with_scene(DROP_SHOT);
    folder.write("a.gif", DROP_SHOT);
    folder.write("f-0003.png", DROP_SHOT);
    let usage = [
        ("render a.ron", 2, "--out"),
        ("render a.ron --out a.avi", 2, ".mp4"),
        ("render a.ron --out b.gif --size 640", 2, "640x360"),
        ("render a.ron --out b.gif --size 0x360", 2, "from 16 to 4096"),
        ("render a.ron --out b.gif --speed 0", 2, "from 0.01 to 10"),
        ("render a.ron --out b.gif --seconds -1", 2, "expected seconds"),
        ("render a.ron --out b.gif --fps 60", 2, "at most 50"),
        ("render absent.ron --out b.gif", 1, "absent.ron"),
    ];
    let of_this_build: &[_] = match cfg!(feature = "game") {
        true => &[
            ("render a.gif --out ./a.gif", 2, "would overwrite"),
            ("render f-0003.png --out f.png", 2, "would overwrite"),
            ("render a.ron --out b.png --seconds 1e6", 2, "the most is"),
            ("render a.ron --out absent/b.gif", 1, "cannot write absent/b.gif"),
            ("render a.ron --out absent/b.ppm", 1, "b-0000.ppm: "),
        ],
        false => &[("render a.ron --out b.gif", 1, "`game` feature")],
    };
    for (line, status, words) in usage.iter().chain(of_this_build) {
        let ran = run(&folder, line);
        assert!(
            ran.status == Some(*status) && ran.errors.contains(words),
            "{line}: {}",
            ran.errors
        );
    }
    assert_eq!([folder.read("a.gif"), folder.read("f-0003.png")], [DROP_SHOT; 2]);
    assert_eq!(std::fs::read_dir(folder.0.path()).unwrap().count(), 3);
}

#[test]
fn a_failed_run_leaves_the_old_file_and_no_temporary_file() {
    let folder = with_scene(DROP_SHOT);
    folder.write("old.csv", "kept");
    let ran = run(&folder, "simulate a.ron --states old.csv --events absent/events.csv");
    assert_eq!((ran.status, folder.read("old.csv").as_str()), (Some(1), "kept"));
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 2);
    assert_eq!(run(&folder, "simulate a.ron --seconds 0 --states old.csv").status, Some(0));
    assert_eq!(rows(&folder.read("old.csv")).len(), 1);
}

#[test]
fn a_reader_that_stops_early_is_no_failure() {
    let folder = with_scene(DROP_SHOT);
    let mut command = command(&folder, "simulate a.ron --seconds 60 --every 0.004 --states -");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_reader_that_stops_early_does_not_cost_the_other_file() {
    let folder = with_scene(DROP_SHOT);
    let line = "simulate a.ron --seconds 20 --every 0.004 --states - --events events.csv";
    let mut child = command(&folder, line).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(
        folder.read("events.csv"),
        run(&folder, "simulate a.ron --seconds 20 --events -").out
    );
}

#[test]
fn the_thread_count_changes_nothing() {
    let folder = Folder::new();
    let [one, four] = [1, 4].map(|threads| {
        run(&folder, &format!("simulate room --seconds 1 --events - --threads {threads}"))
    });
    assert!(rows(&one.out).len() > 100 && one.out == four.out);
}

#[test]
fn built_in_scenes_are_listed_and_printed() {
    let (folder, scenes) = (Folder::new(), BuiltinScene::all());
    let listing = run(&folder, "scenes").out;
    let listed = listing.lines().map(|line| line.split(' ').next().unwrap());
    assert!(listed.eq(scenes.iter().map(|scene| scene.name)), "{listing}");
    assert_eq!(run(&folder, &format!("scenes {}", scenes[0].name)).out, scenes[0].text);
}

#[test]
fn every_built_in_scene_with_no_player_runs_as_it_expects() {
    let unplayed = |scene: &BuiltinScene| {
        !scene.text.contains("builtin:hall") && !scene.text.contains("Player(")
    };
    for scene in BuiltinScene::all().into_iter().filter(unplayed) {
        let ran = run(&Folder::new(), &format!("check {}", scene.name));
        assert!(ran.out.contains("runs as expected"), "{}: {}", scene.name, ran.errors);
    }
}

#[test]
fn an_expectation_that_fails_says_what_happened_and_where_it_is_written() {
    let elsewhere = "(position: (5, 0, 0), size: (1, 1, 1))";
    for (entry, words) in [
        (r#"name: "c""#.to_owned(), r#"no ball named "c""#),
        (r#"touches: ["tabel"]"#.to_owned(), "did you mean `table`?"),
        (format!("lands: {elsewhere}"), "landed at [0.000, 0.780, 0.500]"),
        (format!("passes: {elsewhere}"), "never passed"),
        (format!("stays: {elsewhere}"), "strayed to [0.000, 1.000, 0.500]"),
        (format!("ends: {elsewhere}"), "ended at"),
    ] {
        let entities = r#"entities: [Table(), Ball(name: "b", position: (0, 1, 0.5))]"#;
        let folder =
            with_scene(&format!("({entities},\nexpect: (seconds: 1, balls: [(),\n({entry})]))"));
        let ran = run(&folder, "check a.ron");
        assert!(
            ran.status == Some(1) && ran.errors.contains(words) && ran.errors.contains("a.ron:3:2"),
            "{}",
            ran.errors
        );
    }
    let ran = run(&with_scene("(expect: (seconds: 1, points: 1))"), "check a.ron");
    assert!(ran.status == Some(1) && ran.errors.contains("0 points"), "{}", ran.errors);
}

#[test]
fn forces_match_their_closed_forms_and_lift_does_no_work() {
    let ball = "Ball(launch: (speed: 10), spin: (top: 50), aero: Constant(drag: 0, lift: 0.3), spin_decay: 0)";
    let ran =
        run(&with_scene(&holding(ball)), "simulate a.ron --seconds 0.5 --every 0.5 --forces -");
    let mut table = csv::Reader::from_reader(ran.out.as_bytes());
    let header = table.headers().unwrap().clone();
    let rows = rows(&ran.out);
    let cell = |row: usize, column| {
        rows[row][header.iter().position(|name| name == column).unwrap()].parse::<f32>().unwrap()
    };
    let lift = 0.5 * 1.204 * std::f32::consts::PI * 0.02 * 0.02 * 0.3 * 100.0;
    for (column, exact) in [
        ("gravity_y", -0.0027 * 9.81),
        ("magnus_y", -lift),
        ("kinetic_energy", 0.135),
        ("reynolds", 26_608.0),
    ] {
        assert!((cell(0, column) / exact - 1.0).abs() < 1e-4, "{column}");
    }
    let energy = |row| {
        cell(row, "kinetic_energy") + cell(row, "spin_energy") + cell(row, "potential_energy")
    };
    assert!((energy(1) / energy(0) - 1.0).abs() < 1e-4 && cell(1, "potential_energy") < -0.03);
}

#[test]
fn a_plot_has_both_views_in_metres_and_names_as_text() {
    let balls = r#"Table(), Ball(name: "<b> & co", position: (0, 1, 1), velocity: (0, 1, -5))"#;
    let folder = with_scene(&holding(balls));
    assert_eq!(run(&folder, "simulate a.ron --seconds 1 --plot paths.svg").status, Some(0));
    let svg = std::fs::read_to_string(folder.0.path().join("paths.svg")).unwrap();
    for words in ["From the side", "From above", "x (m)", "y (m)", "z (m)", "&lt;b&gt; &amp; co"] {
        assert!(svg.contains(words), "{words}");
    }
    let paths =
        svg.lines().filter(|line| line.starts_with("<polyline") && line.matches(',').count() > 100);
    assert_eq!(paths.count(), 2);
    assert_eq!(run(&folder, "simulate a.ron --plot paths.png").status, Some(2));
    assert!(run(&with_scene("()"), "simulate a.ron --plot -").out.starts_with("<svg"));
}

#[test]
fn a_file_alone_is_played_and_a_missing_ending_is_pointed_out() {
    let folder = with_scene("(entities: [Tabel()])");
    assert!(run(&folder, "a.ron").errors.contains("did you mean `Table`?"));
    assert!(run(&folder, "check a").errors.contains("did you mean `a.ron`?"));
}

#[test]
fn an_expectation_covers_a_whole_fan_by_its_name() {
    for (slowest, status) in [(5, 0), (0, 1)] {
        let folder = with_scene(&format!(
            r#"(entities: [Floor(), Ball(name: "b", position: (0, 1, 0), vary: Speed(from: {slowest}, to: 6))],
               expect: (seconds: 1, balls: [(name: "b", passes: (position: (0, 1, -1), size: (1, 1, 1)))]))"#
        ));
        assert_eq!(run(&folder, "check a.ron").status, Some(status));
    }
}
