//! What a page keeps so that it can take its seat again after a reload.

use serde::{Deserialize, Serialize};

use crate::online::protocol::{Lineup, MatchRecord, Rules, Secret};

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) struct SavedSeat {
    pub(super) version: u32,
    pub(super) room: String,
    pub(super) secret: Secret,
    pub(super) rules: Rules,
    pub(super) lineup: Option<Lineup>,
    pub(super) record: MatchRecord,
    /// If so, a reload enters the room as a newcomer.
    #[serde(default)]
    pub(super) has_ended: bool,
}

impl SavedSeat {
    pub(super) const VERSION: u32 = 1;

    pub fn parse(text: &str) -> Option<Self> {
        ron::from_str(text).ok().filter(|saved: &Self| saved.version == Self::VERSION)
    }

    pub fn text(&self) -> Option<String> {
        ron::to_string(self).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::protocol::{Call, Seat};

    #[test]
    fn version_1_opens_whole() {
        let saved =
            SavedSeat::parse(include_str!("../../../tests/fixtures/version-1-seat.ron")).unwrap();
        assert_eq!(saved.lineup.as_ref().unwrap().profiles[Seat::Guest].name.to_string(), "Zoë");
        assert_eq!(saved.record.winners, [Seat::Host, Seat::Guest, Seat::Guest]);
        assert_eq!(saved.record.call, Some(Call::Point(Seat::Host)));
        assert_eq!(SavedSeat::parse(&saved.text().unwrap()), Some(saved));
    }
}
