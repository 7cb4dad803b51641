//! Feeds arbitrary bytes to the server's rooms and to a client in a match, for the fuzz target.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, PoisonError},
};

use bevy::prelude::*;

use super::{
    client::{JoinRequest, Session, Transport, plugin},
    protocol::{
        Hello, Lineup, MatchRecord, PeerMessage, Profile, RoomState, Rules, Seat, Secret,
        ServerMessage, decode, encode,
    },
    server::{Outbox, Rooms},
};
use crate::{
    Simulation,
    scene::Scene,
    striking::{Assist, Hand},
};

const ROOM: &str = "fuzz";

/// The frames until the remote host may toss. After them, each frame brings one message.
const START_FRAMES: u32 = 30;
const TICKS_PER_FRAME: u32 = 24;

const MAX_MESSAGES: usize = 32;

/// Messages that wait for a client. What the client sends is dropped.
#[derive(Clone, Default)]
struct Queue(Arc<Mutex<VecDeque<Vec<u8>>>>);

impl Outbox for Queue {
    fn push(&self, message: &[u8]) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push_back(message.into());
        true
    }
}

impl Transport for Queue {
    fn connect(&mut self, _: Vec<u8>) {}

    fn send(&mut self, _: Vec<u8>) {}

    fn receive(&mut self) -> Result<Option<Vec<u8>>, String> {
        Ok(self.0.lock().unwrap_or_else(PoisonError::into_inner).pop_front())
    }

    fn close(&mut self) {}
}

/// Reads `input` as messages that each follow a byte of their length. The server gets each as a
/// hello and as a player's message. A guest or a spectator gets it as the host's and the server's.
///
/// # Panics
/// If a body's position is then not finite.
pub fn receive(input: &[u8], is_spectator: bool) {
    let profile = Profile { name: String::new().into(), hand: Hand::Right, assist: Assist::Full };
    let address = format!("ws://localhost/{ROOM}").parse().expect("the address is valid");
    let request =
        JoinRequest { address, profile: profile.clone(), rules: Rules::BestOf1, computer: Some(1) };
    let (inbox, mut rooms) = (Queue::default(), Rooms::default());
    let session = Session::new(request, Box::new(inbox.clone()), None).with_secret(Secret([1; 16]));
    let ids = [0, 1 + u8::from(is_spectator)].map(|byte| Secret([byte; 16]).id());
    let lineup = Some(Lineup { rules: Rules::BestOf1, ids, profiles: [profile.clone(), profile] });
    inbox.push(&encode(&ServerMessage::Room(RoomState {
        epoch: 0,
        lineup,
        is_present: [true; 2],
        spectators: 0,
    })));
    let from = |seat, message| inbox.push(&encode(&ServerMessage::Relayed(seat, message)));
    from(Seat::Host, PeerMessage::Sync { epoch: 0, record: MatchRecord::default() });

    let scene = Scene::parse("()").expect("the scene is valid");
    let mut simulation = Simulation::with(&scene, |app| {
        app.add_plugins(plugin);
    })
    .expect("the scene is empty");
    let world = simulation.world_mut();
    world.insert_resource(session);
    world.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(TICKS_PER_FRAME));
    let mut run_frame = || {
        for seat in Seat::BOTH {
            from(seat, PeerMessage::Ping { sent: 0, is_paused: false });
        }
        simulation.tick();
    };
    (0..START_FRAMES).for_each(|_| run_frame());

    let (mut rest, mut members) = (input, Vec::new());
    for _ in 0..MAX_MESSAGES {
        let Some((bytes, after)) =
            rest.split_first().and_then(|(length, rest)| rest.split_at_checked((*length).into()))
        else {
            break;
        };
        rest = after;
        let code = ROOM.parse().expect("the code is valid");
        members.extend(
            Hello::decode(bytes).and_then(|hello| rooms.enter(code, hello, Queue::default())),
        );
        if let Some(message) = decode::<PeerMessage>(bytes) {
            members.iter().for_each(|member| rooms.relay(member, message.clone()));
            from(Seat::Host, message);
        } else if decode::<ServerMessage>(bytes).is_some() {
            inbox.push(bytes);
        }
        run_frame();
    }
    members.into_iter().for_each(|member| rooms.leave(member));
    assert_eq!(rooms.count(), 0);
    let world = simulation.world_mut();
    assert!(world.query::<&Transform>().iter(world).all(Transform::is_finite));
}
