//! Estimates the round trip to the other player, and its jitter.

use std::{collections::VecDeque, time::Duration};

/// The latest round trips that are kept. Their quantiles ignore one that a stall has delayed.
const SAMPLES: usize = 8;

#[derive(Default)]
pub(super) struct Latency(VecDeque<Duration>);

impl Latency {
    pub fn record(&mut self, round_trip: Duration) {
        self.0.truncate(SAMPLES - 1);
        self.0.push_front(round_trip);
    }

    /// The median. There is none before the first answer.
    pub fn round_trip(&self) -> Option<Duration> {
        self.quartile(2)
    }

    /// The upper quartile less the minimum.
    pub fn jitter(&self) -> Duration {
        self.quartile(3).zip(self.quartile(0)).map_or(Duration::ZERO, |(slow, fast)| slow - fast)
    }

    fn quartile(&self, which: usize) -> Option<Duration> {
        let mut sorted = Vec::from(self.0.clone());
        sorted.sort_unstable();
        sorted.get(sorted.len().checked_sub(1)? * which / 4).copied()
    }
}
