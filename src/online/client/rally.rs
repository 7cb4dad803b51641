//! What is known of one rally.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;

use crate::{
    online::protocol::{Call, MatchRecord, PeerMessage, Pose, Seat, Stroke},
    physics::Clock,
};

/// The most poses and strokes of one player that wait to be shown. The oldest poses are dropped, and
/// the newest strokes.
const MAX_POSES: usize = 512;
const MAX_STROKES: usize = 64;

pub(super) struct Rally {
    pub number: u32,
    pub server: Seat,
    /// The toss's distance to the serving player's right of the centre line, m.
    pub lateral: f32,
    /// The score before it, as the serving player has it.
    pub record: MatchRecord,
    /// The ball and the clock at its toss, once that has happened here.
    pub toss: Option<(Entity, Clock)>,
    pub reports: [PlayerReport; 2],
}

/// What one player has sent of a rally.
#[derive(Default)]
pub(super) struct PlayerReport {
    /// Every stroke up to this tick has arrived.
    pub confirmed_tick: u32,
    /// When that became known. Before any report, it is when the first is expected.
    pub confirmed_at: Duration,
    pub poses: VecDeque<(u32, Pose)>,
    pub strokes: VecDeque<Stroke>,
    pub call: Option<Call>,
}

impl Rally {
    pub fn new(
        number: u32,
        server: Seat,
        lateral: f32,
        record: MatchRecord,
        first_report_at: Duration,
    ) -> Self {
        let reports = [(); 2].map(|()| PlayerReport { confirmed_at: first_report_at, ..default() });
        Self { number, server, lateral, record, toss: None, reports }
    }

    /// The ball, and the ticks since its toss.
    pub fn progress(&self, clock: &Clock) -> Option<(Entity, u32)> {
        self.toss.map(|(ball, start)| (ball, clock.ticks().saturating_sub(start.ticks()) as u32))
    }

    /// Takes in a message from the player in `seat`, if it is of this rally.
    pub fn receive(&mut self, seat: Seat, message: &PeerMessage, now: Duration) {
        let report = &mut self.reports[seat];
        match *message {
            PeerMessage::Pose { rally, tick: Some(tick), pose } if rally == self.number => {
                if report.poses.back().is_none_or(|(last, _)| tick > *last) {
                    report.poses.drain(..report.poses.len().saturating_sub(MAX_POSES));
                    report.poses.push_back((tick, pose));
                }
                (report.confirmed_tick, report.confirmed_at) =
                    (report.confirmed_tick.max(tick), now);
            }
            PeerMessage::Stroke { rally, stroke } if rally == self.number => {
                if report.strokes.len() < MAX_STROKES {
                    report.strokes.push_back(stroke);
                }
                report.confirmed_tick = report.confirmed_tick.max(stroke.tick);
            }
            PeerMessage::Call { rally, call } if rally == self.number => {
                report.call.get_or_insert(call);
                report.confirmed_tick = u32::MAX;
            }
            _ => {}
        }
    }
}
