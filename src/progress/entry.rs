//! One finished drill or match.

use bevy::{math::I16Vec2, prelude::*};
use chrono::{DateTime, FixedOffset};

use crate::physics::Spin;

/// Less spin than these just before the bounce, rev/s, is no spin. The limit for topspin is higher
/// because a serve's first bounce adds some.
const MIN_BACKSPIN: f32 = 8.0;
const MIN_TOPSPIN: f32 = 18.0;
const MIN_SIDESPIN: f32 = 20.0;

/// A ball that lands within this distance of the centre line, m, is to the middle.
const MIDDLE_HALF_WIDTH: f32 = 0.2;

/// A kind of incoming ball. Each ball is in one of [`Category::SPINS`], and in one of [`Category::SIDES`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Category {
    Topspin,
    Backspin,
    Sidespin,
    NoSpin,
    Forehand,
    Middle,
    Backhand,
}

impl Category {
    pub const ALL: [Self; 7] = [
        Self::Topspin,
        Self::Backspin,
        Self::Sidespin,
        Self::NoSpin,
        Self::Forehand,
        Self::Middle,
        Self::Backhand,
    ];
    pub const SPINS: &[Self] = Self::ALL.split_at(4).0;
    pub const SIDES: &[Self] = Self::ALL.split_at(4).1;

    pub(super) fn of_spin(spin: Spin) -> Self {
        match spin.top {
            top if spin.side.abs() > MIN_SIDESPIN.max(top.abs()) => Self::Sidespin,
            top if top < -MIN_BACKSPIN => Self::Backspin,
            top if top > MIN_TOPSPIN => Self::Topspin,
            _ => Self::NoSpin,
        }
    }

    /// For a ball that lands this far toward the forehand from the centre line, m.
    pub(super) fn of_side(offset: f32) -> Self {
        match offset {
            MIDDLE_HALF_WIDTH.. => Self::Forehand,
            _ if offset > -MIDDLE_HALF_WIDTH => Self::Middle,
            _ => Self::Backhand,
        }
    }

    pub fn name(self) -> &'static str {
        ["topspin", "backspin", "sidespin", "no spin", "forehand", "middle", "backhand"]
            [self as usize]
    }
}

/// How many balls were landed, of how many.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct SuccessRate {
    pub landed: u32,
    pub balls: u32,
}

impl SuccessRate {
    pub fn add(&mut self, other: Self) {
        (self.landed, self.balls) =
            (self.landed.saturating_add(other.landed), self.balls.saturating_add(other.balls));
    }

    pub fn percent(self) -> Option<f64> {
        (self.balls > 0).then(|| 100.0 * f64::from(self.landed) / f64::from(self.balls))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Entry {
    /// When it ended, in the local time of that day.
    pub date: DateTime<FixedOffset>,
    pub title: String,
    /// A drill's score; or a match's games won.
    pub score: u32,
    /// A match's games lost. A drill has none.
    pub conceded: Option<u32>,
    /// Whether it was slowed, rewound or edited.
    pub is_unranked: bool,
    /// All strokes, serves included.
    pub total: SuccessRate,
    /// Returns, by [`Category`].
    pub rates: [SuccessRate; Category::ALL.len()],
    /// Where shots landed, in cm to the striker's right and beyond the net.
    pub landings: Vec<I16Vec2>,
}
