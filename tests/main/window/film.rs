//! `sidespin render`. It needs an adapter, and no display.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Output, Stdio},
};

use image::RgbImage;
use tempfile::TempDir;

/// An orange ball that crosses the picture at 1 m/s, 2 m from the camera, on an empty background.
const CROSSING: &str = r#"(gravity: (0, 0, 0), air: (density: 0),
    camera: (position: (0, 0, 2), look_at: (0, 0, 0)),
    entities: [Ball(name: "orange", colour: "orange", position: (-0.5, 0, 0), velocity: (1, 0, 0), radius: 0.1)])"#;

struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("a.ron"), CROSSING).unwrap();
        Self(folder)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sidespin"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env("XDG_RUNTIME_DIR", self.0.path());
        command
    }

    fn run(&self, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn picture(&self, name: &str) -> RgbImage {
        image::load_from_memory(&self.read(name)).unwrap().into_rgb8()
    }

    fn files(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }
}

/// Where the ball's centre is along its path, m. Its trail is thin, and is left out.
fn ball_x(picture: &RgbImage) -> f32 {
    let is_ball = |x: &u32| picture.get_pixel(*x, picture.height() / 2 - 10)[0] > 60;
    let columns: Vec<_> = (0..picture.width()).filter(is_ball).collect();
    let middle = (columns[0] + columns[columns.len() - 1] + 1) as f32 / 2.0;
    // The view is 35° high.
    let metres_a_pixel = 2.0 * 2.0 * bevy::math::ops::tan(17.5_f32.to_radians()) / 180.0;
    (middle - 160.0) * metres_a_pixel
}

#[test]
#[ignore = "needs a graphics adapter"]
fn frames_follow_simulated_time_from_the_first_and_a_replay_looks_the_same() {
    let workspace = Workspace::new();
    let options = "--size 320x180 --no-captions --from 0.2 --seconds 0.6 --fps 5 --speed 0.5";
    let output = workspace.run(&format!("render a.ron --out f.png {options}"));
    assert_eq!(output.stderr, b"0%\n16%\n33%\n50%\n66%\n83%\n100%\n");
    assert_eq!(workspace.files(), 1 + 6);
    workspace.run("simulate a.ron --seconds 1 --replay a.replay");
    workspace.run(&format!("render a.replay --out r.ppm {options}"));
    for frame in 0..6_u8 {
        let picture = workspace.picture(&format!("f-000{frame}.png"));
        let expected = -0.3 + 0.1 * f32::from(frame);
        assert!((ball_x(&picture) - expected).abs() < 0.007, "{} m", ball_x(&picture));
        let replayed = workspace.read(&format!("r-000{frame}.ppm"));
        let pixels = replayed.strip_prefix(b"P6\n320 180\n255\n").unwrap();
        let replayed = RgbImage::from_raw(320, 180, pixels.to_vec()).unwrap();
        assert!((ball_x(&replayed) - expected).abs() < 0.007, "{} m", ball_x(&replayed));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_first_frame_is_complete_at_either_quality() {
    let workspace = Workspace::new();
    let still = r#"(base: "builtin:hall", entities: [Ball(position: (0, 0.78, 0.5))])"#;
    fs::write(workspace.0.path().join("still.ron"), still).unwrap();
    for quality in ["low", "high"] {
        // By then the paddle and its player have settled into the ready pose.
        let options = format!("--size 320x180 --from 2 --seconds 0.1 --quality {quality}");
        workspace.run(&format!("render still.ron --out f.png {options}"));
        let [first, last] = ["f-0000.png", "f-0004.png"].map(|name| workspace.picture(name));
        let blue = first.pixels().filter(|pixel| pixel[2] > 110 && pixel[0] < 60).count();
        assert!(blue > 320 * 180 / 25, "no table at {quality}");
        let changed = first.pixels().zip(last.pixels()).filter(|(a, b)| a != b).count();
        assert!(changed < 320 * 180 / 100, "{changed} pixels came late at {quality}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_gif_lasts_as_long_as_its_scene_and_is_small() {
    let workspace = Workspace::new();
    workspace.run("render spin-compare --out a.gif --size 320x180 --fps 10");
    let bytes = workspace.read("a.gif");
    let frames = gif::Decoder::new(&bytes[..]).unwrap().into_iter();
    let delays: Vec<_> = frames.map(|frame| frame.unwrap().delay).collect();
    assert_eq!(delays, [10; 25]);
    assert!(bytes.len() < 25 * 320 * 180 / 6, "{} bytes", bytes.len());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_clip_enlarges_the_ball_adds_what_is_asked_for_and_slows_at_a_contact() {
    let workspace = Workspace::new();
    let scene = CROSSING
        .replace("density: 0", "density: 1.2")
        .replace("gravity: (0, 0, 0)", "gravity: (0, -9.81, 0)")
        .replace("radius: 0.1", "spin: (top: 40)");
    fs::write(workspace.0.path().join("a.ron"), scene).unwrap();
    let lit = |options: &str| {
        workspace.run(format!("render a.ron --out f.png --seconds 0 {options}").trim_end());
        let picture = workspace.picture("f-0000.png");
        picture.pixels().filter(|pixel| pixel[0] > picture[(0, 0)][0] + 40).count()
    };
    let plain = lit("--no-captions");
    assert!((7 * plain..11 * plain).contains(&lit("--no-captions --ball-scale 3")));
    let named = lit("");
    for option in ["--spin", "--forces", "--caption Topspin"] {
        assert!(lit(option) > named + 40, "{option}");
    }

    let drop = "(entities: [Table(), Ball(position: (0, 1.1, 0.5))])";
    fs::write(workspace.0.path().join("a.ron"), drop).unwrap();
    let frames = |speed: &str| {
        let options = "--size 32x18 --seconds 0.5 --fps 20 --contact-speed";
        workspace.run(&format!("render a.ron --out a.gif {options} {speed}"));
        gif::Decoder::new(&workspace.read("a.gif")[..]).unwrap().into_iter().count()
    };
    assert!(frames("1") == 10 && frames("0.1") > 20);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_film_that_fails_or_is_interrupted_leaves_the_old_one_and_no_draft() {
    let workspace = Workspace::new();
    fs::write(workspace.0.path().join("a.gif"), "old").unwrap();
    let line = "render a.ron --out a.gif --size 64x36 --seconds 100";
    let drivers = [("VK_DRIVER_FILES", "absent.json"), ("VK_ICD_FILENAMES", "absent.json")];
    let refused = workspace.command(line).envs(drivers).output().unwrap();
    assert_eq!(refused.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("no graphics adapter"));

    let mut child = workspace.command(line).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line == "1%"));
    let interrupt = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert!(lines.any(|line| line.contains("interrupted")));
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!((workspace.read("a.gif"), workspace.files()), (b"old".to_vec(), 2));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_name_in_chinese_is_drawn_or_its_missing_font_is_reported() {
    let workspace = Workspace::new();
    let [first, second] = ["乒", "球"].map(|name| {
        let scene = CROSSING.replace("name: \"orange\"", &format!("name: \"{name}\""));
        fs::write(workspace.0.path().join("a.ron"), scene).unwrap();
        let output = workspace.run("render a.ron --out a.png --seconds 0 --size 320x180");
        let warned = String::from_utf8_lossy(&output.stderr).contains("No font has");
        (workspace.picture("a-0000.png"), warned)
    });
    // Two empty boxes would look the same.
    assert_eq!(first.0 == second.0, first.1 && second.1);
}
