//! The trend, the landings and the weakest kind of ball in a run of entries.

use bevy::math::I16Vec2;
use chrono::NaiveDate;

use super::entry::{Category, Entry, SuccessRate};
use crate::scene::SceneSource;

/// Rates and landings are of this many of the latest entries, so that they show today's play.
pub(super) const RECENT_ENTRIES: usize = 20;

/// A kind of ball is not called the weakest on fewer balls than this.
const MIN_BALLS: u32 = 8;

/// Neighbouring entries are pooled, so that the trend has at most this many points.
const MAX_TREND_POINTS: usize = 120;

#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub entries: usize,
    /// How many of them the rates and landings are of.
    pub recent: usize,
    /// The date and the percentage of balls landed, oldest first.
    pub trend: Vec<(NaiveDate, f64)>,
    pub rates: [SuccessRate; Category::ALL.len()],
    pub landings: Vec<I16Vec2>,
}

impl Summary {
    /// `entries` are oldest first.
    pub fn of(entries: &[&Entry]) -> Self {
        let point = |pool: &[&Entry]| {
            let mut total = SuccessRate::default();
            pool.iter().for_each(|entry| total.add(entry.total));
            Some((pool.last()?.date.date_naive(), total.percent()?))
        };
        let recent = &entries[entries.len().saturating_sub(RECENT_ENTRIES)..];
        let mut summary = Self {
            entries: entries.len(),
            recent: recent.len(),
            trend: entries
                .chunks(entries.len().div_ceil(MAX_TREND_POINTS).max(1))
                .filter_map(point)
                .collect(),
            ..Self::default()
        };
        for entry in recent {
            summary.rates.iter_mut().zip(entry.rates).for_each(|(sum, rate)| sum.add(rate));
            summary.landings.extend(&entry.landings);
        }
        summary
    }

    /// The kind of ball with the lowest rate, if any has enough balls and a miss.
    pub fn weakest(&self) -> Option<Category> {
        let rated = Category::ALL
            .into_iter()
            .zip(self.rates)
            .filter(|(_, it)| it.balls >= MIN_BALLS && it.landed < it.balls);
        let percent = |rate: &SuccessRate| rate.percent().unwrap_or_default();
        rated.min_by(|a, b| percent(&a.1).total_cmp(&percent(&b.1))).map(|(category, _)| category)
    }
}

impl Category {
    /// A drill that feeds this kind of ball.
    pub fn drill(self) -> SceneSource {
        let to_side = |side: &str| {
            format!(
                "(to: ({side}, Long), spin: (top: 35), speed: 7.5, weight: 2), (to: ({side}, HalfLong), spin: (back: 30))"
            )
        };
        let (title, shots) = match self {
            Self::Topspin | Self::Backspin | Self::Sidespin => {
                return SceneSource::Builtin(self.name().into());
            }
            Self::NoSpin => (
                "No-spin",
                "(to: (Forehand, Long)), (to: (Backhand, Long)), (to: (Middle, HalfLong))".into(),
            ),
            Self::Forehand => ("Forehand", to_side("Forehand")),
            Self::Middle => ("Middle", to_side("Middle")),
            Self::Backhand => ("Backhand", to_side("Backhand")),
        };
        SceneSource::Text(format!(
            r#"(title: "{title} drill", base: "builtin:hall", entities: [
                Machine(balls: 24, order: Shuffled, scatter: (across: 0.15, along: 0.08), shots: [{shots}]),
            ])"#
        ))
    }
}
