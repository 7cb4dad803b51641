//! Lost connections, reloads, restarts and pauses.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::{online::SessionEnd, physics::Clock};

const LAG: Conditions = Conditions { round_trip: 0.2, jitter: 0.01, stall: 0.01 };

fn bob() -> crate::online::protocol::PlayerName {
    "Bob".to_owned().into()
}

fn rallying() -> TestRoom {
    let mut room = TestRoom::with_computers(LAG, Rules::BestOf1, 6);
    room.run_until(120.0, |room| {
        room.clients[0].ball().is_some_and(|(play, _)| play.strokes() == 2)
    });
    room
}

#[test]
fn the_score_stays_whole_through_breaks_while_the_calls_are_on_their_way() {
    let (mut room, mut random) =
        (TestRoom::with_computers(LAG, Rules::BestOf1, 0), ChaCha8Rng::seed_from_u64(1));
    let played = |client: &Client| client.game().points().iter().sum::<u32>();
    let mut uneven_breaks = 0;
    room.run(1.0);
    for round in 0.. {
        room.run_until(120.0, |room| {
            room.clients.iter().any(|it| it.game().pending_call().is_some())
        });
        room.run(random.random_range(0.0..0.4));
        let before = [0, 1].map(|index| played(&room.clients[index]));
        uneven_breaks += u32::from(before[0] != before[1]);
        let unannounced = |client: &Client| {
            played(client) as usize
                - client.shown().calls.iter().filter(|it| it.0.is_some()).count()
        };
        let silent_before = room.clients.iter().map(unannounced).collect::<Vec<_>>();
        match round % 5 {
            index @ (0 | 1) => room.clients[index].link.cut(),
            index @ (2 | 3) => room.reload(index - 2),
            _ => room.network.restart_server(),
        }
        room.run(0.5);
        room.run_until(10.0, |room| room.statuses() == [Status::Playing, Status::Playing]);
        assert_eq!(room.clients[0].score(), room.clients[1].score());
        assert!(played(&room.clients[0]) >= before[0].max(before[1]));
        let was_reloaded = matches!(round % 5, 2 | 3);
        assert!(
            was_reloaded || room.clients.iter().map(unannounced).eq(silent_before),
            "a point had no verdict"
        );
        if room.clients[0].is_finished() {
            break;
        }
    }
    assert!(uneven_breaks >= 3, "{uneven_breaks}");
}

#[test]
fn a_match_waits_a_minute_for_a_lost_connection_and_no_longer() {
    for (seconds, resumes) in [(57.0, true), (61.0, false)] {
        let mut room = rallying();
        room.clients[1].link.state().is_down = true;
        room.clients[1].link.cut();
        room.run(10.5);
        assert_eq!(
            room.statuses(),
            [
                Status::Dropped { player: bob(), seconds_left: 49 },
                Status::Reconnecting { seconds_left: 49 }
            ]
        );
        room.run(seconds - 10.5);
        room.clients[1].link.state().is_down = false;
        room.run(4.0);
        if resumes {
            room.run_until(60.0, |room| {
                room.clients[1].ball().is_some_and(|(play, _)| play.strokes() == 2)
            });
        } else {
            assert_eq!(
                room.statuses(),
                [SessionEnd::TimedOut(bob()), SessionEnd::ConnectionLost].map(Status::Ended)
            );
        }
    }
}

#[test]
fn a_hidden_tab_or_a_pause_stops_both_and_the_rally_then_goes_on() {
    for is_hidden in [true, false] {
        let mut room = rallying();
        let calls = room.clients[0].shown().calls.len();
        (room.clients[1].is_hidden, room.clients[1].session_mut().is_paused) =
            (is_hidden, !is_hidden);
        room.run(2.0);
        let clocks =
            |room: &TestRoom| [0, 1].map(|index| *room.clients[index].world().resource::<Clock>());
        let stopped = clocks(&room);
        room.run(90.0);
        assert_eq!((clocks(&room), &room.statuses()[0]), (stopped, &Status::WaitingFor(bob())));
        (room.clients[1].is_hidden, room.clients[1].session_mut().is_paused) = (false, false);
        if is_hidden {
            // Bevy's clock shows the gap only after the first frame has taken in what was waiting.
            room.clients[1].run_frame();
            let mut time = room.clients[1].simulation.world_mut().resource_mut::<Time<Real>>();
            time.update_with_duration(std::time::Duration::from_secs(92));
            room.clients[1].run_frame();
            assert!(!matches!(room.statuses()[1], Status::Reconnecting { .. }));
        }
        room.run_until(60.0, |room| room.clients.iter().all(|it| it.shown().calls.len() > calls));
        assert_eq!(room.clients[0].shown().calls, room.clients[1].shown().calls);
    }
}

#[test]
fn the_last_point_is_shown_to_its_end_though_the_loser_has_gone() {
    let mut room = TestRoom::with_computers(LAG, Rules::BestOf1, 6);
    room.finish();
    room.clients.pop().unwrap().link.cut();
    let seconds = |room: &TestRoom| room.clients[0].world().resource::<Clock>().seconds();
    let start = seconds(&room);
    room.run(3.0);
    assert!(matches!(room.statuses()[0], Status::Dropped { .. }) && seconds(&room) > start + 2.9);
}

#[test]
fn a_spectator_has_no_ping_and_keeps_the_score_when_another_enters_in_a_rally() {
    let mut room = rallying();
    let is_rallying = |room: &mut TestRoom| room.clients[2].ball().is_some();
    room.enter("Cat", None, 4, |_| {});
    room.run_until(120.0, is_rallying);
    room.enter("Dan", None, 4, |_| {});
    let mut most = 0;
    room.run_until(120.0, |room| {
        let played = room.clients[2].game().points_played();
        assert!(played >= std::mem::replace(&mut most, played));
        played == 5
    });
    assert_eq!(room.clients[2].session().ping(), None);
}

#[test]
fn leaving_and_an_unreachable_server_are_told_at_once() {
    let mut room = rallying();
    Session::leave(room.clients.pop().unwrap().simulation.world_mut());
    room.run(0.5);
    assert_eq!(room.statuses(), [Status::Ended(SessionEnd::Left(bob()))]);

    room.reload(0);
    room.run(1.0);
    assert_eq!(room.statuses(), [Status::WaitingForGuest]);

    let request = room.clients[0].session().request.clone();
    room.clients[0] = room.client(request, None, 4, |_| {});
    room.clients[0].link.state().is_down = true;
    room.run(0.1);
    assert_eq!(
        room.statuses()[0].to_string(),
        "Not connected: the server cannot be reached: it is down."
    );
}
