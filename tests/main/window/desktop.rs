//! Runs the game on a private Xvfb display.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use image::RgbImage;
use tempfile::TempDir;

pub struct Desktop {
    folder: TempDir,
    display: String,
    /// Xvfb is the first, and is ended last.
    processes: Vec<Child>,
}

/// Polls until `done`. The limit only ends a hang: it is many times what the slowest machine takes.
pub fn wait_for(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(180), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(300));
    }
}

impl Desktop {
    pub fn new() -> Self {
        let arguments =
            ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x720x24"];
        let mut xvfb = Command::new("Xvfb")
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is installed");
        let mut number = String::new();
        let read = BufReader::new(xvfb.stdout.take().unwrap()).read_line(&mut number);
        let desktop = Self {
            folder: TempDir::new().unwrap(),
            display: format!(":{}", number.trim()),
            processes: vec![xvfb],
        };
        assert!(read.unwrap() > 0, "Xvfb did not start");
        desktop
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder())
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY");
        command.env("XDG_CONFIG_HOME", self.folder()).env("XDG_RUNTIME_DIR", self.folder());
        command
    }

    pub fn sidespin(&self) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_sidespin"));
        // With no desktop portal and no `zenity`, no file dialog opens outside this display.
        command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("PATH", self.folder());
        command
    }

    /// Puts FFmpeg's programs in the folder, which is the game's only `PATH`.
    pub fn provide_ffmpeg(&self) {
        let link = r#"ln -s "$(command -v ffmpeg)" "$(command -v ffprobe)" ."#;
        assert!(self.command("sh").args(["-c", link]).status().unwrap().success());
    }

    /// Ends the game that was started last, with no chance to save.
    pub fn kill_game(&mut self) {
        let mut game = self.processes.pop().unwrap();
        game.kill().unwrap();
        game.wait().unwrap();
    }

    /// Starts the game, waits for its window, and gives the id of its process.
    pub fn play(&mut self, arguments: &[&str]) -> u32 {
        let game = self
            .sidespin()
            .args(["play", "--events", "events.csv"])
            .args(arguments)
            .spawn()
            .unwrap();
        let id = game.id();
        self.processes.push(game);
        let search = ["search", "--onlyvisible", "--name", "Sidespin"];
        wait_for("the window", || {
            self.command("xdotool").args(search).output().unwrap().status.success()
        });
        id
    }

    pub fn xdotool(&self, arguments: &[&str]) {
        assert!(self.command("xdotool").args(arguments).status().unwrap().success());
    }

    pub fn events(&self) -> String {
        fs::read_to_string(self.folder().join("events.csv")).unwrap_or_default()
    }

    /// Presses `keys` until `done`, since a slow frame can take a key before its widget is there.
    pub fn press_until(&self, keys: &[&str], done: impl Fn() -> bool) {
        self.xdotool(&["search", "--name", "Sidespin", "windowfocus", "--sync"]);
        wait_for(&format!("the effect of {keys:?}"), || {
            keys.iter().for_each(|key| self.xdotool(&["key", key, "sleep", "2"]));
            done()
        });
    }

    pub fn screenshot(&self) -> RgbImage {
        let arguments = ["-window", "root", "-depth", "8", "rgb:-"];
        let pixels = self.command("import").args(arguments).output().unwrap().stdout;
        RgbImage::from_raw(1280, 720, pixels).unwrap()
    }

    /// The share of the screen whose red, green and blue pass `test`.
    pub fn share(&self, test: impl Fn([u8; 3]) -> bool) -> f32 {
        self.screenshot().pixels().filter(|pixel| test(pixel.0)).count() as f32 / (1280.0 * 720.0)
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        for process in self.processes.iter_mut().rev() {
            process.kill().ok();
            process.wait().ok();
        }
    }
}
