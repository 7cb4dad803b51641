//! Who is in which room, and who gets each message. It does no input or output of its own.

use std::collections::BTreeMap;

use crate::online::{
    address::RoomCode,
    protocol::{
        Hello, Lineup, PeerMessage, Refusal, RoomState, Rules, Seat, ServerMessage, encode,
    },
};

pub(super) const MAX_ROOMS: usize = 2000;
pub(super) const MAX_SPECTATORS: usize = 16;

/// The queue of messages to one client. Dropping it closes the connection once the queue is empty.
pub(crate) trait Outbox {
    /// Returns false if the queue is full or closed.
    fn push(&self, message: &[u8]) -> bool;
}

/// A room's code, and the number of the connection that made it. A code has several rooms only if a
/// stranger uses it before the players return to a restarted server.
type RoomKey = (RoomCode, u64);

/// A room lasts while anyone is connected to it. Its players can make it again from their [`Lineup`].
pub(crate) struct Rooms<O> {
    rooms: BTreeMap<RoomKey, Room<O>>,
    connections_so_far: u64,
}

/// One connection's place in a room.
pub(crate) struct Membership {
    room: RoomKey,
    connection: u64,
}

struct Room<O> {
    occupants: Occupants,
    epoch: u32,
    members: Vec<Member<O>>,
}

enum Occupants {
    Host(Hello),
    Both(Lineup),
}

struct Member<O> {
    connection: u64,
    /// A spectator has none.
    seat: Option<Seat>,
    /// It is taken away when it overflows, so that a client never gets a stream with a gap in it.
    outbox: Option<O>,
}

impl<O> Default for Rooms<O> {
    fn default() -> Self {
        Self { rooms: BTreeMap::new(), connections_so_far: 0 }
    }
}

impl<O: Outbox> Rooms<O> {
    pub fn count(&self) -> usize {
        self.rooms.len()
    }

    pub fn enter(
        &mut self,
        code: RoomCode,
        hello: Hello,
        outbox: O,
    ) -> Result<Membership, Refusal> {
        self.connections_so_far += 1;
        let connection = self.connections_so_far;
        let mut same_code = self.rooms.range((code.clone(), 0)..=(code.clone(), u64::MAX));
        let found = same_code.find(|(_, room)| {
            hello.resumes.as_ref().is_none_or(|lineup| room.lineup() == Some(lineup))
        });
        let key = match found {
            Some((key, _)) => key.clone(),
            None if self.rooms.len() >= MAX_ROOMS => return Err(Refusal::ServerFull),
            None => (code, connection),
        };
        let room = self.rooms.entry(key.clone()).or_insert_with(|| Room {
            occupants: hello
                .resumes
                .clone()
                .map_or(Occupants::Host(hello.clone()), Occupants::Both),
            epoch: 0,
            members: Vec::new(),
        });
        let seat = room.assign_seat(&hello);
        if seat.is_none() && (!hello.can_watch || room.spectators() >= MAX_SPECTATORS) {
            self.remove_if_empty(&key);
            return Err(Refusal::RoomFull);
        }
        for mut old in room.members.extract_if(.., |old| seat.is_some() && old.seat == seat) {
            old.send(&encode(&ServerMessage::Refused(Refusal::Replaced)));
        }
        room.members.push(Member { connection, seat, outbox: Some(outbox) });
        room.announce(seat);
        Ok(Membership { room: key, connection })
    }

    /// Passes a player's message to the rest of the room. A spectator's goes nowhere.
    pub fn relay(&mut self, from: &Membership, message: PeerMessage) {
        let Some(room) = self.rooms.get_mut(&from.room) else { return };
        let sender = room.members.iter().find(|member| member.connection == from.connection);
        if let Some(seat) = sender.and_then(|sender| sender.seat) {
            let bytes = encode(&ServerMessage::Relayed(seat, message));
            let others = room.members.iter_mut().filter(|member| member.seat != Some(seat));
            others.for_each(|member| member.send(&bytes));
        }
    }

    pub fn leave(&mut self, membership: Membership) {
        let Some(room) = self.rooms.get_mut(&membership.room) else { return };
        let index = room.members.iter().position(|it| it.connection == membership.connection);
        if let Some(index) = index {
            let seat = room.members.remove(index).seat;
            room.announce(seat);
        }
        self.remove_if_empty(&membership.room);
    }

    fn remove_if_empty(&mut self, key: &RoomKey) {
        if self.rooms.get(key).is_some_and(|room| room.members.is_empty()) {
            self.rooms.remove(key);
        }
    }
}

impl<O: Outbox> Room<O> {
    fn lineup(&self) -> Option<&Lineup> {
        if let Occupants::Both(lineup) = &self.occupants { Some(lineup) } else { None }
    }

    fn spectators(&self) -> usize {
        self.members.iter().filter(|member| member.seat.is_none()).count()
    }

    /// The client's own seat, or else the guest's if nobody has had it yet.
    fn assign_seat(&mut self, hello: &Hello) -> Option<Seat> {
        match &self.occupants {
            Occupants::Both(lineup) => lineup.seat_of(hello.secret.id()),
            Occupants::Host(host) if host.secret.id() == hello.secret.id() => Some(Seat::Host),
            Occupants::Host(host) => {
                self.occupants = Occupants::Both(Lineup {
                    rules: if host.rules == Rules::NoPreference { hello.rules } else { host.rules },
                    ids: [host, hello].map(|it| it.secret.id()),
                    profiles: [host, hello].map(|it| it.profile.clone()),
                });
                Some(Seat::Guest)
            }
        }
    }

    /// Tells everyone that the player in `seat`, or else a spectator, has entered or left.
    fn announce(&mut self, seat: Option<Seat>) {
        self.epoch = self.epoch.wrapping_add(seat.is_some().into());
        let bytes = encode(&ServerMessage::Room(RoomState {
            epoch: self.epoch,
            lineup: self.lineup().cloned(),
            is_present: Seat::BOTH.map(|seat| self.members.iter().any(|it| it.seat == Some(seat))),
            spectators: self.spectators() as u32,
        }));
        self.members.iter_mut().for_each(|member| member.send(&bytes));
    }
}

impl<O: Outbox> Member<O> {
    fn send(&mut self, bytes: &[u8]) {
        self.outbox.take_if(|outbox| !outbox.push(bytes));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};

    use super::*;
    use crate::online::{
        protocol::{Secret, decode},
        tests::profile,
    };

    impl Outbox for SyncSender<Vec<u8>> {
        fn push(&self, message: &[u8]) -> bool {
            self.try_send(message.into()).is_ok()
        }
    }

    type TestRooms = Rooms<SyncSender<Vec<u8>>>;

    fn hello(who: u8) -> Hello {
        let (secret, profile) = (Secret([who; 16]), profile(&who.to_string()));
        Hello { secret, profile, rules: Rules::BestOf3, resumes: None, can_watch: true }
    }

    fn enter(
        rooms: &mut TestRooms,
        code: &str,
        hello: Hello,
    ) -> Result<(Membership, Receiver<Vec<u8>>), Refusal> {
        let (outbox, inbox) = mpsc::sync_channel(64);
        Ok((rooms.enter(code.parse().unwrap(), hello, outbox)?, inbox))
    }

    fn latest(inbox: &Receiver<Vec<u8>>) -> Option<ServerMessage> {
        decode(&inbox.try_iter().last()?)
    }

    fn state(inbox: &Receiver<Vec<u8>>) -> RoomState {
        let Some(ServerMessage::Room(state)) = latest(inbox) else { panic!() };
        state
    }

    #[test]
    fn only_its_player_takes_a_seat_back_and_only_players_are_relayed() {
        let rooms = &mut TestRooms::default();
        let [(_, host), (guest, _)] = [1, 2].map(|who| enter(rooms, "a", hello(who)).unwrap());
        rooms.leave(guest);
        let (stranger, _inbox) =
            enter(rooms, "A", Hello { secret: Secret([3; 16]), ..hello(2) }).unwrap();
        let seen = state(&host);
        assert_eq!((seen.is_present, seen.spectators), ([true, false], 1));
        rooms.relay(&stranger, PeerMessage::Leave);
        assert_eq!(latest(&host), None);

        let (first, first_inbox) = enter(rooms, "a", hello(2)).unwrap();
        let (second, _inbox) = enter(rooms, "a", hello(2)).unwrap();
        assert_eq!(latest(&first_inbox), Some(ServerMessage::Refused(Refusal::Replaced)));
        assert_eq!(state(&host).is_present, [true, true]);
        rooms.relay(&first, PeerMessage::Leave);
        rooms.leave(first);
        assert_eq!(latest(&host), None);
        rooms.relay(&second, PeerMessage::Leave);
        assert_eq!(latest(&host), Some(ServerMessage::Relayed(Seat::Guest, PeerMessage::Leave)));
    }

    #[test]
    fn players_find_each_other_after_a_restart_though_a_stranger_came_first() {
        let old = &mut TestRooms::default();
        let [(_, host), _] = [1, 2].map(|who| enter(old, "a", hello(who)).unwrap());
        let resumes = state(&host).lineup;
        let rooms = &mut TestRooms::default();
        let (_, stranger) = enter(rooms, "a", hello(3)).unwrap();
        let [(_, guest), _] = [2, 1].map(|who| {
            enter(rooms, "a", Hello { resumes: resumes.clone(), ..hello(who) }).unwrap()
        });
        let seen = state(&guest);
        assert_eq!((seen.lineup, seen.is_present), (resumes, [true, true]));
        assert_eq!(state(&stranger).lineup, None);
    }

    #[test]
    fn the_rules_are_those_of_the_first_player_who_has_a_preference() {
        for asked in [[Rules::Friendly, Rules::BestOf7], [Rules::NoPreference, Rules::Friendly]] {
            let rooms = &mut TestRooms::default();
            let [(_, host), _] = [0, 1].map(|who| {
                enter(rooms, "a", Hello { rules: asked[usize::from(who)], ..hello(who) }).unwrap()
            });
            assert_eq!(state(&host).lineup.unwrap().rules, Rules::Friendly);
        }
    }

    #[test]
    fn past_a_limit_the_newcomer_is_refused_and_leaving_frees_the_place() {
        let rooms = &mut TestRooms::default();
        let mut members: Vec<_> = (0..2 + MAX_SPECTATORS as u8)
            .map(|who| enter(rooms, "a", hello(who)).unwrap())
            .collect();
        assert_eq!(enter(rooms, "a", hello(99)).err(), Some(Refusal::RoomFull));
        members
            .extend((1..MAX_ROOMS).map(|room| enter(rooms, &room.to_string(), hello(1)).unwrap()));
        assert_eq!(enter(rooms, "b", hello(1)).err(), Some(Refusal::ServerFull));
        members.push(enter(rooms, "1", hello(2)).unwrap());
        let computer = Hello { can_watch: false, ..hello(3) };
        assert_eq!(enter(rooms, "1", computer).err(), Some(Refusal::RoomFull));
        members.into_iter().for_each(|(membership, _)| rooms.leave(membership));
        assert_eq!(rooms.count(), 0);
    }

    #[test]
    fn a_slow_reader_is_cut_off_with_no_gap_and_the_others_get_everything() {
        let rooms = &mut TestRooms::default();
        let [(host, _host), (_, guest), (_, slow)] =
            [1, 2, 3].map(|who| enter(rooms, "a", hello(who)).unwrap());
        for sent in 0..1000 {
            rooms.relay(&host, PeerMessage::Pong { sent });
            assert_eq!(
                latest(&guest),
                Some(ServerMessage::Relayed(Seat::Host, PeerMessage::Pong { sent }))
            );
        }
        assert_eq!(
            latest(&slow),
            Some(ServerMessage::Relayed(Seat::Host, PeerMessage::Pong { sent: 62 }))
        );
        assert_eq!(slow.try_recv(), Err(TryRecvError::Disconnected));
    }
}
