//! `sidespin fit`, on tracks that the simulation makes and on real ones.

use std::collections::HashMap;

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sidespin::prelude::*;

use crate::{
    scenes::{
        command_line::{rows, run},
        helpers::Folder,
    },
    support::{measured, motion, start},
};

const LOOP: &str =
    "position: (0.3, 1.05, -1.6), to: (-0.3, 0.9), speed: 10, spin: (top: 60, side: 15)";
const SERVE: &str =
    "position: (-0.4, 0.95, 1.5), serve: true, to: (0.2, -0.6), spin: (back: 45, side: -20)";

type Track = Vec<(f32, Vec3)>;

/// The ball's centre at every `stride`th tick.
fn fly(ball: &str, seconds: f32, stride: usize) -> Track {
    let mut simulation =
        start(&format!(r#"(entities: [Table(), Net(), Ball(name: "b", {ball})])"#));
    let mut track = Vec::new();
    for tick in 0..(seconds * 240.0) as usize {
        track.extend(
            (tick % stride == 0)
                .then(|| (tick as f32 / 240.0, motion(&mut simulation, "b").position)),
        );
        simulation.tick();
    }
    track
}

fn table(header: &str, track: &Track, row: impl Fn(f32, Vec3) -> String) -> String {
    track
        .iter()
        .fold(format!("{header}\n"), |text, (time, point)| text + &row(*time, *point) + "\n")
}

fn clean(track: &Track) -> String {
    table("t,x,y,z", track, |t, Vec3 { x, y, z }| format!("{t},{x},{y},{z}"))
}

/// Pixels from the top left of a picture of 1280 × 720, from beyond a corner.
fn pixel(point: Vec3) -> Vec2 {
    let view = Transform::from_xyz(3.2, 1.9, 3.0).looking_at(Vec3::Y * 0.8, Vec3::Y);
    let seen = view.rotation.inverse() * (point - view.translation);
    vec2(640.0, 360.0) + 1100.0 * vec2(seen.x, -seen.y) / -seen.z
}

fn centred(point: Vec3) -> Vec2 {
    (pixel(point) - vec2(640.0, 360.0)) * vec2(1.0, -1.0)
}

fn corners(pixel: impl Fn(Vec3) -> Vec2) -> String {
    let all = [(1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0)]
        .map(|(x, z)| (0.0, vec3(0.7625 * x, 0.76, 1.37 * z)));
    table("x,y,z,u,v", &all.into(), |_, at| {
        format!("{},{},{},{},{}", at.x, at.y, at.z, pixel(at).x, pixel(at).y)
    })
}

fn folder(track: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.csv", track);
    folder.write("top.csv", corners(pixel));
    folder.write("centre.csv", corners(centred));
    folder.write("line.csv", corners(|at| vec2(640.0 + 200.0 * at.z + 50.0 * at.x, 300.0)));
    folder
}

const FROM_TOP: &str = " --corners top.csv --size 1280x720";
const FROM_CENTRE: &str = " --corners centre.csv --size 1280x720";

fn results(track: &str, options: &str) -> Vec<HashMap<String, String>> {
    let ran = run(&folder(track), &format!("fit a.csv --results -{options}"));
    assert_eq!(ran.status, Some(0), "{options}: {}\n{track:.300}", ran.errors);
    csv::Reader::from_reader(ran.out.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[track_caller]
fn assert_spin(track: &str, options: &str, expected: Vec2, tolerance: f32) {
    let row = &results(track, options)[0];
    let spin = Vec2::from(["top", "side"].map(|column| row[column].parse().unwrap()));
    assert!(
        spin.distance(expected) < tolerance,
        "{spin} for {expected} with{options}\n{track:.200}"
    );
}

#[test]
fn a_loop_and_a_serve_give_back_their_spin_in_space_and_from_one_camera() {
    for (ball, seconds, spin) in [(LOOP, 0.5, vec2(60.0, 15.0)), (SERVE, 0.95, vec2(-45.0, -20.0))]
    {
        let track = fly(ball, seconds, 4);
        assert_spin(&clean(&track), "", spin, 1.5);
        let seen = table("t,u,v", &track, |t, at| format!("{t},{},{}", pixel(at).x, pixel(at).y));
        assert_spin(&seen, FROM_TOP, spin, 4.0);
    }
}

#[test]
fn uneven_times_a_gap_stray_points_and_the_next_stroke_are_left_out_and_named() {
    let mut track = fly(LOOP, 0.45, 1);
    track.retain(|(time, _)| {
        [0, 3, 6].contains(&((time * 240.0).round() as u32 % 7)) && !(0.05..0.13).contains(time)
    });
    for index in [1, 12, 20] {
        track[index].1 += vec3(0.3, -0.2, 0.1);
    }
    let (end, place) = *track.last().unwrap();
    let reply =
        fly(&format!("position: ({}, {}, {}), to: (0, -1)", place.x, place.y, place.z), 0.9, 2);
    track.extend(reply.iter().skip(1).map(|(time, point)| (end + time, *point)));
    assert_spin(&clean(&track), "", vec2(60.0, 15.0), 3.0);
    let seen = table("t,u,v", &track, |t, at| format!("{t},{},{}", pixel(at).x, pixel(at).y));
    assert_spin(&seen, FROM_TOP, vec2(60.0, 15.0), 8.0);
    let summary = run(&folder(&clean(&track)), "fit a.csv").out;
    assert!(summary.contains("3 stray points") && summary.contains("From 0.45 s on"), "{summary}");
    let unbounced = run(&folder(&clean(&fly(LOOP, 0.2, 2))), "fit a.csv").out;
    assert!(
        unbounced.contains("no bounce") && unbounced.contains("Corkscrew cannot be seen"),
        "{unbounced}"
    );
}

#[test]
fn error_bars_hold_the_spin_of_a_noisy_track_and_are_wider_with_no_bounce() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let [bounced, unbounced] = [0.5, 0.22].map(|seconds| {
        let mut track = fly(LOOP, seconds, 4);
        for (_, point) in &mut track {
            *point += Vec3::from([(); 3].map(|()| random.random_range(-0.008..0.008)));
        }
        let row = &results(&clean(&track), "")[0];
        [("top", 60.0), ("side", 15.0), ("cork", 0.0)].map(|(part, truth)| {
            let [value, deviation]: [f32; 2] =
                [part, &format!("{part}_sd")].map(|column| row[column].parse().unwrap());
            assert!((value - truth).abs() < 2.0 * deviation, "{part}: {value} ± {deviation}");
            deviation
        })
    });
    assert!(bounced[0] < 20.0 && unbounced[0] > 1.5 * bounced[0], "{bounced:?}, {unbounced:?}");
}

#[test]
fn one_shot_is_chosen_by_its_label_and_cut_at_a_time_in_the_file_s_unit() {
    let rows = |label: &str, ball, seconds| {
        let row = |t: f32, Vec3 { x, y, z }| {
            format!("{},{},{x},{y},{z}", if t == 0.0 { label } else { "" }, (1e3 * t).round())
        };
        table("", &fly(ball, seconds, 6), row)
    };
    let text = format!("track,t (ms),x,y,z{}{}", rows("serve", SERVE, 0.9), rows("=a", LOOP, 0.5));
    assert_eq!(results(&text, "").len(), 2);
    let [row] = &results(&text, " --track =a --from 100")[..] else { panic!() };
    assert_eq!([&row["track"], &row["t"]], ["'=a", "0.1"]);
}

#[test]
fn a_shot_into_the_net_gives_no_drill() {
    let track = fly("position: (0, 0.95, -1.4), velocity: (0, 0.3, 9)", 0.15, 1);
    let ran = run(&folder(&clean(&track)), "fit a.csv --out a.ron");
    assert!(ran.status == Some(1) && ran.errors.contains("hits the net"), "{}", ran.errors);
}

#[test]
fn the_drill_s_ball_follows_the_track_toward_the_player() {
    for (ball, seconds, turn, skipped) in
        [(LOOP, 0.5, End::Near, 0), (SERVE, 0.95, End::Far, 0), (LOOP, 0.5, End::Near, 24)]
    {
        let track = fly(ball, seconds, 2);
        let folder = folder(&clean(&track[skipped..].into()));
        assert_eq!(run(&folder, "fit a.csv --out a.ron --plot a.svg").errors, "");
        assert!(folder.read("a.svg").matches("<circle").count() == 2 * (track.len() - skipped));
        assert_eq!(run(&folder, "check a.ron").out, "a.ron: ok\n");
        let mut simulation =
            start(&folder.read("a.ron").replace("base:", "without: [\"player\"], base:"));
        simulation.run(2.62);
        let fed: Vec<_> = (0..240)
            .map(|_| {
                simulation.tick();
                motion(&mut simulation, "machine#1").position
            })
            .collect();
        for (_, point) in track.iter().filter(|(time, _)| *time > 0.1) {
            let point = turn.turn(*point);
            let distance = |[from, to]: &[Vec3; 2]| {
                Segment3d::new(*from, *to).closest_point(point).distance(point)
            };
            assert!(fed.array_windows().map(distance).any(|it| it < 0.01), "{ball} misses {point}");
        }
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_same_spin() {
    let track = fly(LOOP, 0.5, 4);
    let (plain, spin) = (clean(&track), vec2(60.0, 15.0));
    let commas = plain.replace(',', ";").replace('.', ",");
    for (text, options) in [
        (plain.replace(',', "\t").to_uppercase(), ""),
        (plain.replace(',', "  "), ""),
        (format!("\u{feff}My loop, 3 May\n\n{}", commas.replace('\n', ";\r\n;;;\r\n")), ""),
        (commas.lines().map(|line| format!("\"{}\"\n", line.replace(';', "\",\""))).collect(), ""),
        (
            table("Z (mm),Time [ms],X (mm),Y (mm)", &track, |t, at| {
                format!("{},{},{},{}", 1e3 * at.z, 1e3 * t, 1e3 * at.x, 1e3 * at.y)
            }),
            "",
        ),
        (
            table("t,x,y,z", &track, |t, at| {
                format!("{},{},{},{}", t * 60.0, at.z * 100.0, at.x * 100.0, at.y * 100.0 - 76.0)
            }),
            " --fps 60 --unit cm --axes y,z,x --table-height 0",
        ),
        (
            table("t,x,y,z", &track, |t, Vec3 { x, y, z }| format!("{},{x},{y},{z}", 8.0 * t)),
            " --slow-motion 8",
        ),
    ] {
        assert_spin(&text, options, spin, 1.5);
    }
    let export = |header: &str, row: fn(f32, f32, f32) -> String| {
        table(header, &track, |t, at| row(t, centred(at).x, centred(at).y))
    };
    let tracker = export("#multi:\n,mass A,,mass B,,\nt,x,y,x,y,", |t, x, y| {
        format!("{t:E},{x:E},{y:E},{},", if t < 0.2 { ",".into() } else { format!("{x},{y}") })
    });
    assert!(
        results(&tracker, FROM_CENTRE).iter().map(|row| &row["track"]).eq(["mass A", "mass B"])
    );
    for text in [
        tracker,
        export("mass_A\nt\tx\ty", |t, x, y| {
            format!("{t:E}\t{x:E}\t{y:E}").replace('.', ",").replace('-', "−")
        }),
        export(r#""Time";"Ball/0/X";"Ball/0/Y""#, |t, x, y| {
            format!("\"{t}\";\"{x}\";\"{y}\"\r").replace('.', ",")
        }),
        export("#Kinovea Trajectory data export\n#T X Y\n\n# Ball 1", |t, x, y| {
            format!("{t} {x} {y}").replace('.', ",")
        }),
    ] {
        assert_spin(&text, FROM_CENTRE, spin, 4.0);
    }
    let hundredths =
        table("#Kinovea Trajectory data export\n#T X Y", &fly(LOOP, 0.5, 12), |t, at| {
            format!("0:00:00:{:02.0} {} {} ", 100.0 * t, centred(at).x, centred(at).y)
        });
    assert_spin(&hundredths, FROM_CENTRE, spin, 8.0);
}

#[test]
fn what_is_ambiguous_or_impossible_is_refused_with_the_cause() {
    let track = fly(LOOP, 0.5, 4);
    let changed = |change: fn(f32, Vec3) -> (f32, Vec3)| {
        clean(&track.iter().map(|(t, at)| change(*t, *at)).collect())
    };
    let seen = |scale: f32| {
        table("t,x,y", &track, |t, at| {
            format!("{t},{},{}", scale * centred(at).x, scale * centred(at).y)
        })
    };
    for (text, options, words) in [
        (clean(&track[..5].into()), "", "at least 6"),
        (changed(|t, at| (t * 1e3, at)), "", "--time-unit"),
        (changed(|t, at| (t * 4.0, at)), "", "--slow-motion"),
        (changed(|t, at| (t, at * 1e3)), "", "--unit mm"),
        (changed(|t, at| (t, at.xzy())), "", "--axes"),
        (changed(|t, at| (t, at - Vec3::Y * 0.76)), "", "--table-height"),
        (
            changed(|t, _| (t, vec3(0.4 * ops::sin(30.0 * t), 1.2, 5.0 * t - 1.0))),
            "",
            "no ball could fly",
        ),
        (changed(|t, _| (t, vec3(0.0, 1.0, 0.5))), "", "no ball could fly"),
        (changed(|t, at| ((t * 20.0).round() / 20.0, at)), "", "two points at the time"),
        (clean(&track).replace('.', ","), "", "decimal commas"),
        (clean(&track).replacen("1.05", "1.o5", 1), "", "line 2: \"1.o5\""),
        ("\"Time (ms)\",\"Ball\"\n0,1\n".into(), "", "no header"),
        ("x".repeat(17 << 20), "", "limit of 16 MiB"),
        (seen(1.0), "", "--corners"),
        (seen(1.0), " --corners line.csv --size 1280x720", "in a line"),
        (seen(1.0), FROM_TOP, "--origin"),
        (seen(0.004), FROM_CENTRE, "no ball could fly"),
    ] {
        let folder = folder(&text);
        folder.write("a.ron", "old");
        let ran = run(&folder, &format!("fit a.csv --out a.ron{options}"));
        assert!(
            ran.status == Some(1) && ran.errors.contains(words),
            "{words}: {}{}",
            ran.out,
            ran.errors
        );
        assert_eq!(folder.read("a.ron"), "old");
    }
}

#[test]
fn a_real_machine_s_topspin_is_told_from_its_backspin() {
    let Some(path) = measured("tracks/launcher_tracks.csv") else { return };
    let rows = results(&std::fs::read_to_string(path).unwrap(), "");
    assert_eq!(rows.len(), 21);
    for row in &rows {
        let (name, top) = (&row["track"], row["top"].parse::<f32>().unwrap());
        assert!(
            !(name.starts_with("topspin") && top < 5.0
                || name.starts_with("backspin") && top > -5.0),
            "{row:?}"
        );
    }
}

#[test]
fn no_real_shot_that_is_seen_from_behind_is_fitted_a_metre_from_its_start() {
    let read = |name: &str| -> Option<Vec<HashMap<String, String>>> {
        let mut reader = csv::Reader::from_path(measured(name)?).unwrap();
        Some(reader.deserialize().map(Result::unwrap).collect())
    };
    let Some((views, mut corners)) = read("tracks/tt3d_views.csv").zip(read("tracks/corners.csv"))
    else {
        return;
    };
    corners.retain(|row| row["view"] == "back");
    let text = |header: &str, rows: &[HashMap<String, String>], columns: &[&str]| {
        rows.iter().fold(format!("{header}\n"), |text, row| {
            text + &Vec::from_iter(columns.iter().map(|column| &*row[*column])).join(",") + "\n"
        })
    };
    let folder = folder(&text("track,t,u,v", &views, &["track", "t", "back_u", "back_v"]));
    folder.write("top.csv", text("x,y,z,u,v", &corners, &["x", "y", "z", "u", "v"]));
    let fits = rows(&run(&folder, &format!("fit a.csv --results -{FROM_TOP}")).out);
    assert_eq!(fits.len(), 70);
    for fit in fits {
        let truth = &views.iter().find(|row| row["track"] == fit[0]).unwrap()["z"];
        let error = fit[4].parse::<f32>().unwrap() - truth.parse::<f32>().unwrap();
        assert!(error.abs() < 1.0, "track {}: {error} m", &fit[0]);
    }
}
