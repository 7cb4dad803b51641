//! What a track's file may leave open: its units, time base and axes.

use std::str::FromStr;

use bevy::prelude::*;

/// Each field has the name of its flag. One that is not given follows the file.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Options {
    /// Of the camera's picture, pixels.
    pub size: Option<UVec2>,
    pub origin: Option<Origin>,
    /// Pixels in one unit of a camera's track.
    pub scale: Option<f64>,
    pub unit: Option<LengthUnit>,
    pub axes: Option<Axes>,
    /// In the file's unit.
    pub table_height: Option<f64>,
    pub time_unit: Option<TimeUnit>,
    /// Given if the times are frame numbers.
    pub fps: Option<f64>,
    /// How many times slower than life the times run.
    pub slow_motion: Option<f64>,
    /// Earlier points are left out. It is in the file's own unit.
    pub from: Option<f64>,
}

fn named<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    found.map(|(_, value)| *value).ok_or_else(|| {
        format!(
            "expected one of {}",
            choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
        )
    })
}

/// Where a picture's coordinates are 0, and so which way the second runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// It runs down.
    TopLeft,
    /// It runs up.
    Centre,
    /// It runs up.
    BottomLeft,
}

impl FromStr for Origin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        use Origin::{BottomLeft, Centre, TopLeft};
        named(
            text,
            &[
                ("top-left", TopLeft),
                ("centre", Centre),
                ("center", Centre),
                ("bottom-left", BottomLeft),
            ],
        )
    }
}

impl Origin {
    /// `point` in pixels from the top left of a picture of `size`.
    pub(super) fn to_top_left(self, point: Vec2, size: Vec2) -> Vec2 {
        match self {
            Self::TopLeft => point,
            Self::Centre => 0.5 * size + vec2(point.x, -point.y),
            Self::BottomLeft => vec2(point.x, size.y - point.y),
        }
    }
}

/// How many of it make a metre.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct LengthUnit(pub f32);

impl FromStr for LengthUnit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        named(text, &[("m", 1.0), ("cm", 100.0), ("mm", 1000.0)]).map(Self)
    }
}

/// How many of it make a second.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct TimeUnit(pub f64);

impl FromStr for TimeUnit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        named(text, &[("s", 1.0), ("ms", 1e3), ("us", 1e6), ("µs", 1e6)]).map(Self)
    }
}

/// The rotation or reflection from a file's axes to ours.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Axes(pub Mat3);

impl FromStr for Axes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let axis = |word: &str| {
            let (sign, name) =
                word.trim().strip_prefix('-').map_or((1.0, word), |name| (-1.0, name));
            named(name, &[("x", Vec3::X), ("y", Vec3::Y), ("z", Vec3::Z)])
                .ok()
                .map(|axis| sign * axis)
        };
        let rows = text
            .split(',')
            .map(axis)
            .collect::<Option<Vec<_>>>()
            .and_then(|rows| <[Vec3; 3]>::try_from(rows).ok());
        let matrix = rows.map(|[x, y, z]| Mat3::from_cols(x, y, z).transpose());
        matrix.filter(|it| it.determinant() != 0.0).map(Self).ok_or_else(|| {
            "expected the file's columns that point across the table, up and along it, such as x,z,-y".into()
        })
    }
}

pub(crate) fn picture_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=32_768).contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(uvec2(side(width)?, side(height)?)));
    size.ok_or_else(|| {
        "expected the picture's width and height in pixels, such as 1920x1080".into()
    })
}

pub(crate) fn positive(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| (1e-6..=1e6).contains(number));
    number.ok_or_else(|| "expected a number above 0".into())
}
