//! The arguments of `sidespin render`.

use std::path::{Path, PathBuf};

use bevy::math::UVec2;

use crate::{
    cli::{
        choices::{QualityChoice, ViewChoice},
        simulate::seconds,
    },
    output::{has_extension, printable},
};

/// The range of each side of a picture, pixels. Every adapter can draw the largest.
const SIDES: std::ops::RangeInclusive<u32> = 16..=4096;

/// The range of `--speed`.
const SPEEDS: std::ops::RangeInclusive<f32> = 0.01..=10.0;

const BALL_SCALES: std::ops::RangeInclusive<f32> = 1.0..=5.0;

const MAX_CAPTION_LENGTH: usize = 200;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(in crate::cli) struct Render {
    /// A scene file, a replay, or the name of a built-in scene
    pub scene: PathBuf,
    /// An animated .gif; an .mp4, which needs ffmpeg; or .png or .ppm frames, for which shot.png gives shot-0000.png and on
    #[arg(long, value_name = "FILE", value_parser = film_file)]
    pub out: PathBuf,
    /// Simulated seconds to film [default: to the end of a replay or a scene's `repeat`, or else 5]
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub seconds: Option<f64>,
    /// The simulated second at which the film begins
    #[arg(long, value_name = "T", default_value = "0", value_parser = seconds)]
    pub from: f64,
    /// Frames for each second of the film; at most 50 in a GIF
    #[arg(long, value_name = "N", default_value = "50", value_parser = clap::value_parser!(u32).range(1..=240))]
    pub fps: u32,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "640x360", value_parser = size)]
    pub size: UVec2,
    /// Simulated seconds for each second of the film: 0.25 is slow motion, four times as long
    #[arg(long, value_name = "X", default_value = "1", value_parser = speed)]
    pub speed: f32,
    /// Where to look from; `scene` is its own camera, or else behind the player
    #[arg(long, default_value = "scene")]
    pub view: ViewChoice,
    /// How to draw [default: low on a software renderer, and otherwise high]
    #[arg(long)]
    pub quality: Option<QualityChoice>,
    /// Leave out the balls' names, the score and other words
    #[arg(long)]
    pub no_captions: bool,
    /// Slow down to this speed around each bounce and hit
    #[arg(long, value_name = "X", value_parser = speed)]
    pub contact_speed: Option<f32>,
    /// Draw balls this many times their usual size
    #[arg(long, value_name = "X", default_value = "1", value_parser = ball_scale)]
    pub ball_scale: f32,
    /// Name each ball's spin beside it
    #[arg(long)]
    pub spin: bool,
    /// Draw the forces on each ball as arrows
    #[arg(long)]
    pub forces: bool,
    /// A line of text at the bottom
    #[arg(long, value_name = "TEXT", value_parser = caption, allow_hyphen_values = true)]
    pub caption: Option<String>,
}

fn film_file(text: &str) -> Result<PathBuf, String> {
    let is_film =
        ["gif", "mp4", "png", "ppm"].iter().any(|kind| has_extension(Path::new(text), kind));
    is_film
        .then(|| text.into())
        .ok_or_else(|| "its name should end in .gif, .mp4, .png or .ppm".into())
}

fn ball_scale(text: &str) -> Result<f32, String> {
    text.parse().ok().filter(|scale| BALL_SCALES.contains(scale)).ok_or_else(|| {
        format!("expected a factor from {} to {}", BALL_SCALES.start(), BALL_SCALES.end())
    })
}

fn caption(text: &str) -> Result<String, String> {
    let fits = text.chars().count() <= MAX_CAPTION_LENGTH;
    fits.then(|| printable(text))
        .ok_or(format!("a caption has at most {MAX_CAPTION_LENGTH} characters"))
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.parse().ok().filter(|side| SIDES.contains(side));
    let sides = text.split_once(['x', 'X', '×']);
    sides.and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?))).ok_or_else(
        || format!("expected two sides from {} to {}, such as 640x360", SIDES.start(), SIDES.end()),
    )
}

fn speed(text: &str) -> Result<f32, String> {
    text.parse().ok().filter(|speed| SPEEDS.contains(speed)).ok_or_else(|| {
        format!("expected a speed from {} to {}, such as 0.25", SPEEDS.start(), SPEEDS.end())
    })
}
