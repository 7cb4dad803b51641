//! A network in virtual time: the real rooms, with a delay on each client's messages both ways.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard},
};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::online::{
    client::Transport,
    protocol::{Hello, PeerMessage, ServerMessage, decode, encode},
    server::{Membership, Outbox, Rooms},
};

/// In seconds. A message from player to player is delayed four times in a round trip.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    pub round_trip: f64,
    /// Each delay has up to this much added.
    pub jitter: f64,
    /// One message in 400 is held for up to this long, and with it all that follow.
    pub stall: f64,
}

struct Pipe {
    messages: VecDeque<(f64, Vec<u8>)>,
    conditions: Conditions,
    random: ChaCha8Rng,
    now: f64,
}

impl Pipe {
    fn push(&mut self, message: Vec<u8>) {
        let Conditions { round_trip, jitter, stall } = self.conditions;
        let extra = if self.random.random_ratio(1, 400) { stall } else { jitter };
        self.messages.push_back((
            self.now + 0.25 * round_trip + extra * self.random.random::<f64>(),
            message,
        ));
    }

    fn pop(&mut self) -> Option<Vec<u8>> {
        self.messages.pop_front_if(|(due, _)| *due <= self.now).map(|(_, message)| message)
    }
}

pub struct LinkState {
    up: Pipe,
    down: Pipe,
    is_open: bool,
    /// Whether the client has closed its end, or has opened a new connection.
    is_closing: bool,
    is_new: bool,
    /// Whether connections fail.
    pub is_down: bool,
    /// Changes what the client sends.
    pub tamper: Option<fn(&mut PeerMessage)>,
}

#[derive(Clone)]
pub struct Link(Arc<Mutex<LinkState>>);

impl Link {
    pub fn state(&self) -> MutexGuard<'_, LinkState> {
        self.0.lock().unwrap()
    }

    /// Drops the connection, with the messages that are on their way.
    pub fn cut(&self) {
        let mut state = self.state();
        state.is_open = false;
        state.up.messages.clear();
        state.down.messages.clear();
    }
}

impl Outbox for Link {
    fn push(&self, message: &[u8]) -> bool {
        let mut state = self.state();
        if state.is_open && !state.is_new {
            state.down.push(message.into());
        }
        true
    }
}

impl Transport for Link {
    fn connect(&mut self, hello: Vec<u8>) {
        self.cut();
        let mut state = self.state();
        (state.is_open, state.is_new, state.is_closing) = (!state.is_down, true, false);
        state.up.push(hello);
    }

    fn send(&mut self, message: Vec<u8>) {
        let mut state = self.state();
        let mut message = decode(&message).unwrap();
        state.tamper.inspect(|tamper| tamper(&mut message));
        state.up.push(encode(&message));
    }

    fn receive(&mut self) -> Result<Option<Vec<u8>>, String> {
        let mut state = self.state();
        if state.is_open { Ok(state.down.pop()) } else { Err("it is down".into()) }
    }

    fn close(&mut self) {
        self.state().is_closing = true;
    }
}

#[derive(Default)]
pub struct Network {
    rooms: Rooms<Link>,
    links: Vec<(Link, Option<Membership>)>,
    pub now: f64,
    next_heartbeat: f64,
}

impl Network {
    pub fn link(&mut self, conditions: Conditions, seed: u64) -> Link {
        let [up, down] = [0, 1].map(|way| Pipe {
            messages: VecDeque::new(),
            conditions,
            random: ChaCha8Rng::seed_from_u64(2 * seed + way),
            now: self.now,
        });
        let state = LinkState {
            up,
            down,
            is_open: false,
            is_closing: false,
            is_new: false,
            is_down: false,
            tamper: None,
        };
        self.links.push((Link(Arc::new(Mutex::new(state))), None));
        self.links.last().unwrap().0.clone()
    }

    pub fn restart_server(&mut self) {
        self.rooms = Rooms::default();
        for (link, membership) in &mut self.links {
            link.cut();
            *membership = None;
        }
    }

    pub fn advance(&mut self, seconds: f64) {
        self.now += seconds;
        let has_heartbeat = self.now >= self.next_heartbeat;
        self.next_heartbeat += if has_heartbeat { 3.0 } else { 0.0 };
        for (link, membership) in &mut self.links {
            let mut state = link.state();
            (state.up.now, state.down.now) = (self.now, self.now);
            state.is_open &= !(state.is_closing && state.up.messages.is_empty());
            let (is_open, is_new) = (state.is_open, state.is_new);
            let arrived: Vec<_> =
                std::iter::from_fn(|| state.up.pop()).filter(|_| is_open).collect();
            drop(state);
            if let Some(old) = membership.take_if(|_| is_new || !is_open) {
                self.rooms.leave(old);
            }
            for message in arrived {
                if std::mem::take(&mut link.state().is_new) {
                    let entered = self.rooms.enter(
                        "room".parse().unwrap(),
                        Hello::decode(&message).unwrap(),
                        link.clone(),
                    );
                    *membership = entered
                        .map_err(|refusal| link.push(&encode(&ServerMessage::Refused(refusal))))
                        .ok();
                } else if let Some(membership) = membership {
                    self.rooms.relay(membership, decode(&message).unwrap());
                }
            }
            if has_heartbeat {
                link.push(&encode(&ServerMessage::Heartbeat));
            }
        }
    }
}
