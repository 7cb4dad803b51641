//! Matches that run their course, and messages that cannot be trusted.

use proptest::prelude::*;

use super::*;
use crate::{
    online::{
        SessionEnd, fuzzing,
        protocol::{Call, PeerMessage, Refusal, Seat},
    },
    recording::{Export, Recorder, RunSource},
};

fn rough(round_trip: f64) -> Conditions {
    Conditions { round_trip, jitter: 0.02, stall: 0.6 }
}

/// Plays `games`, at round trips from 0 to 300 ms.
fn assert_games_agree(games: u64) {
    let (mut points, mut frames, mut largest_jump) = (0, 0, 0.0_f32);
    for seed in 0..games {
        let mut room = TestRoom::with_computers(
            rough(0.3 * seed as f64 / (games - 1) as f64),
            Rules::BestOf1,
            seed,
        );
        room.finish();
        let calls = &room.clients[0].shown().calls;
        assert_eq!(*calls, room.clients[1].shown().calls, "game {seed}");
        assert!(
            calls.iter().all(
                |(_, reason, _)| ![Reason::Disputed, Reason::ImpossibleStroke].contains(reason)
            ),
            "{calls:?}"
        );
        points += calls.len();
        for client in &room.clients {
            assert_eq!(client.incoming_frames[1], 0, "game {seed}");
            frames += client.incoming_frames[0];
            largest_jump = largest_jump.max(client.shown().largest_jump);
        }
    }
    println!(
        "{points} calls agree; {frames} frames of an incoming ball at full speed; largest jump {largest_jump} m"
    );
    assert!(frames > 0 && largest_jump < 0.02, "{largest_jump}");
}

#[test]
fn both_ends_call_every_point_alike_and_an_incoming_ball_flies_at_its_true_speed() {
    assert_games_agree(2);
}

#[test]
#[ignore = "the same with many more games"]
fn a_hundred_games_agree() {
    assert_games_agree(100);
}

#[test]
fn on_a_steady_line_the_ball_flying_away_is_slowed_and_hardly_ever_stopped() {
    let mut room =
        TestRoom::with_computers(Conditions { round_trip: 0.2, ..default() }, Rules::BestOf3, 5);
    room.run(4.0);
    let mut speeds = Vec::new();
    for _ in 0..30 * 240 {
        room.tick();
        speeds.push(room.clients[0].world().resource::<Time<Virtual>>().relative_speed());
    }
    let count = |range: std::ops::Range<f32>| speeds.iter().filter(|it| range.contains(it)).count();
    assert!(count(0.0..0.2) * 50 < count(0.2..0.9), "{} {}", count(0.0..0.2), count(0.2..0.9));
    let ping = room.clients[0].session().ping().unwrap().as_millis();
    assert!((200..260).contains(&ping), "{ping}");
}

#[test]
fn a_spectator_follows_from_mid_match_through_a_rematch_and_each_side_has_a_replay() {
    let mut room = TestRoom::with_computers(rough(0.1), Rules::BestOf1, 0);
    room.run(25.0);
    room.enter("Eve", None, 4, |_| {});
    room.enter("Hal", Some(1), 4, |_| {});
    assert_eq!(
        room.clients.pop().unwrap().session().status(),
        Status::Ended(SessionEnd::Refused(Refusal::RoomFull))
    );
    room.finish();
    let [host, spectator] = [0, 2].map(|index| &room.clients[index].shown().calls);
    assert!(
        spectator.len() > 3
            && host.ends_with(spectator)
            && room.clients[1].session().spectators() == 1
    );

    for client in &room.clients[..2] {
        let (replay, mut winners) = (Recorder::replay(client.world()).unwrap(), Vec::new());
        let is_call = |kind: &str| ["point", "let"].contains(&kind);
        let each = |event: &crate::recording::Event| {
            winners.extend(is_call(event.kind.word()).then(|| event.other.clone()))
        };
        Export::default().run(&RunSource::Replay(replay), each).unwrap();
        assert!(
            winners
                .iter()
                .eq(&Vec::from_iter(host.iter().map(|call| call.0.clone().unwrap_or_default())))
        );
    }

    room.clients[1].session_mut().ask_for_rematch();
    room.run(3.0);
    assert!(
        room.clients[1].is_finished()
            && room.clients[0].session().rematch_requests() == [false, true]
    );
    room.clients[0].session_mut().ask_for_rematch();
    room.run(2.0);
    for client in &room.clients {
        assert_eq!(client.score(), (vec![], [0, 0]));
        assert_eq!(client.world().get::<Name>(client.game().striker(0)).unwrap().as_str(), "Bob");
    }
    room.run_until(120.0, |room| room.clients[2].game().points().iter().sum::<u32>() == 3);
}

#[test]
fn a_friendly_rally_never_ends_and_the_serve_goes_round() {
    let mut room = TestRoom::with_computers(rough(0.05), Rules::Friendly, 0);
    let mut servers = Vec::new();
    room.run_until(600.0, |room| {
        servers.extend(room.clients[0].world().get_resource::<Match>().map(Match::server));
        room.clients[1].shown().calls.len() > 24
    });
    servers.dedup();
    assert!(servers.len() > 10 && !room.clients[0].is_finished());
}

#[test]
fn any_name_stays_text_and_no_two_entities_share_one() {
    for (names, expected) in [
        (["table", "table"], ["table 2", "table 3"]),
        (["\"), Ball(), (\\", " \u{1b}[2J\n"], ["\"), Ball(), (\\", "[2J"]),
        (["", "abcdefghijklmnopqrstuvwxyz"], ["Player", "abcdefghijklmnopqrstuvwx"]),
    ] {
        let mut room = TestRoom::new(default(), Rules::BestOf1, 0);
        names.iter().for_each(|name| room.enter(name, Some(1), 4, |_| {}));
        for client in &room.clients {
            assert_eq!(
                client.game().paddles().map(|it| client.world().get::<Name>(it).unwrap().as_str()),
                expected
            );
        }
    }
}

#[test]
fn a_cheat_gains_no_point_by_an_impossible_stroke_or_a_false_call() {
    let cheats: [fn(&mut PeerMessage); 6] = [
        |it| {
            if let PeerMessage::Stroke { stroke, .. } = it {
                stroke.velocity *= 15.0
            }
        },
        |it| {
            if let PeerMessage::Stroke { stroke, .. } = it {
                stroke.angular_velocity.x += 3000.0
            }
        },
        |it| {
            if let PeerMessage::Stroke { stroke, .. } = it {
                stroke.position.x += 0.2
            }
        },
        |it| {
            if let PeerMessage::Stroke { stroke, .. } = it {
                stroke.velocity.y = f32::NAN
            }
        },
        |it| {
            if let PeerMessage::Stroke { stroke, .. } = it {
                stroke.number += 2
            }
        },
        |it| {
            if let PeerMessage::Stroke { stroke, .. } = it {
                stroke.tick -= 60
            }
        },
    ];
    for (index, cheat) in cheats.into_iter().enumerate() {
        let mut room = TestRoom::with_computers(default(), Rules::BestOf1, 0);
        room.clients[0].link.state().tamper = Some(cheat);
        room.run_until(30.0, |room| room.clients[1].shown().calls.len() == 2);
        assert_eq!(
            room.clients[1].shown().calls,
            vec![(None, Reason::ImpossibleStroke, [0, 0]); 2],
            "{index}"
        );
    }

    let mut room = TestRoom::with_computers(default(), Rules::BestOf1, 0);
    room.clients[0].link.state().tamper = Some(|it| {
        if let PeerMessage::Call { call, .. } = it {
            *call = Call::Point(Seat::Host)
        }
    });
    room.run_until(300.0, |room| room.statuses()[1] == Status::Ended(SessionEnd::ScoreDisputed));
    let [honest, cheat] = [1, 0].map(|index| room.clients[index].game().points());
    assert_eq!(honest[0], cheat[0], "the cheat has only the points that it did win");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, cases: 16, ..ProptestConfig::default() })]

    #[test]
    fn damaged_messages_leave_every_body_finite(changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6), is_spectator: bool) {
        let mut bytes = include_bytes!("../../../fuzz/seeds/message/player")[1..].to_vec();
        changes.iter().for_each(|(index, byte)| *index.get_mut(&mut bytes) = *byte);
        fuzzing::receive(&bytes, is_spectator);
    }
}
