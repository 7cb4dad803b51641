//! How two calls make one point, and how two records of the score are brought together.

use crate::online::protocol::{Call, MatchRecord, Seat};

/// The result of the host's and the guest's calls. A player may give a point away, and cannot take
/// one without the other's agreement.
pub(super) fn agreed(calls: [Call; 2]) -> Call {
    match Seat::BOTH.map(|seat| calls[seat] == Call::Point(seat.other())) {
        [true, false] => Call::Point(Seat::Guest),
        [false, true] => Call::Point(Seat::Host),
        _ => Call::Let,
    }
}

impl MatchRecord {
    pub(super) fn has_same_score(&self, other: &Self) -> bool {
        (self.rematches, &self.winners) == (other.rematches, &other.winners)
    }

    /// This record of the player in `seat`, after a break in which the last message from either side
    /// may have been lost. There is none if `theirs` cannot have come about that way.
    pub(super) fn reconciled(&self, seat: Seat, theirs: &Self) -> Option<Self> {
        let follows = |later: &Self, earlier: &Self| {
            later.rematches.checked_sub(1) == Some(earlier.rematches) && later.winners.is_empty()
        };
        let extra_point = |longer: &Self, shorter: &Self| {
            let (last, before) = longer.winners.split_last()?;
            (longer.rematches == shorter.rematches && before == shorter.winners).then_some(*last)
        };
        let mut record = Self { call: None, ..self.clone() };
        if let Some(winner) = extra_point(theirs, self) {
            record.winners.push(winner);
            return self
                .call
                .filter(|call| winner == seat || *call == Call::Point(winner))
                .and(Some(record));
        }
        let is_possible = self.has_same_score(theirs)
            || extra_point(self, theirs).is_some()
            || follows(self, theirs)
            || follows(theirs, self) && self.wants_rematch;
        is_possible.then_some(record)
    }
}

#[cfg(test)]
mod tests {
    use super::{
        Call::{Let, Point},
        Seat::{Guest, Host},
        *,
    };

    #[test]
    fn nobody_wins_a_point_that_the_other_has_not_conceded() {
        for host in [Let, Point(Host), Point(Guest)] {
            for guest in [Let, Point(Host), Point(Guest)] {
                match agreed([host, guest]) {
                    Point(winner) => assert_eq!([host, guest][winner.other()], Point(winner)),
                    Let => assert!(host != guest || host == Let),
                }
            }
        }
    }

    #[test]
    fn a_record_gains_only_the_point_that_its_own_call_allows_and_loses_none() {
        let record = |winners: &[Seat], call| MatchRecord {
            winners: winners.into(),
            call,
            ..Default::default()
        };
        for (call, theirs, expected) in [
            (None, &[Host][..], Some(&[Host][..])),
            (None, &[], Some(&[Host])),
            (Some(Point(Guest)), &[Host], Some(&[Host])),
            (Some(Point(Guest)), &[Host, Guest], Some(&[Host, Guest])),
            (Some(Let), &[Host, Host], Some(&[Host, Host])),
            (Some(Point(Host)), &[Host, Guest], None),
            (None, &[Host, Guest], None),
            (Some(Point(Guest)), &[Host, Guest, Guest], None),
            (None, &[Guest], None),
        ] {
            let result = record(&[Host], call).reconciled(Host, &record(theirs, None));
            assert_eq!(
                result,
                expected.map(|winners| record(winners, None)),
                "{call:?} {theirs:?}"
            );
        }
        let rematch = MatchRecord { rematches: 1, ..Default::default() };
        assert_eq!(record(&[Host], None).reconciled(Host, &rematch), None);
    }
}
