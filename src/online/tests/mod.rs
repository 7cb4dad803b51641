//! Whole matches between the real clients, over a network in virtual time.

mod interruptions;
mod matches;
mod network;
#[cfg(feature = "game")]
mod newcomer;

use bevy::{prelude::*, time::TimeUpdateStrategy};

use self::network::{Conditions, Link, Network};
use super::{
    client::{JoinRequest, SavedSeat, Session, Status, plugin},
    protocol::{Profile, Rules, Secret},
};
use crate::{
    Simulation,
    physics::{Court, TICK, TICK_RATE, TickStart, Velocity},
    scene::Scene,
    striking::{Arm, Assist, Hand, InPlay},
    table_tennis::{Match, Opponent, Player, Reason, Verdict},
};

pub fn profile(name: &str) -> Profile {
    Profile { name: name.to_owned().into(), hand: Hand::Right, assist: Assist::Full }
}

/// What a client has shown.
#[derive(Resource, Default)]
struct Shown {
    /// Each verdict's winner and reason, and the points after it.
    calls: Vec<(Option<String>, Reason, [u32; 2])>,
    /// The most that a ball has moved in a tick beyond what its speed allows, m.
    largest_jump: f32,
}

fn observe(
    mut verdicts: MessageReader<Verdict>,
    game: If<Res<Match>>,
    names: Query<&Name>,
    balls: Query<(&TickStart, &Transform, &Velocity), With<InPlay>>,
    mut shown: ResMut<Shown>,
) {
    for verdict in verdicts.read() {
        let winner = verdict.winner.map(|paddle| names.get(paddle).unwrap().to_string());
        shown.calls.push((winner, verdict.reason, game.points()));
    }
    for (start, transform, velocity) in &balls {
        let allowed = start.motion.velocity.length().max(velocity.0.length()) * TICK;
        shown.largest_jump =
            shown.largest_jump.max(start.motion.position.distance(transform.translation) - allowed);
    }
}

struct Client {
    simulation: Simulation,
    link: Link,
    ticks_per_frame: u32,
    /// A hidden tab gets no frames.
    is_hidden: bool,
    /// The frames in which the ball was between the net and its own player, and those of them that
    /// did not run at full speed.
    incoming_frames: [u32; 2],
}

impl Client {
    fn world(&self) -> &World {
        self.simulation.world()
    }

    fn session(&self) -> &Session {
        self.world().resource()
    }

    fn session_mut(&mut self) -> Mut<'_, Session> {
        self.simulation.world_mut().resource_mut()
    }

    fn game(&self) -> &Match {
        self.world().resource()
    }

    fn shown(&self) -> &Shown {
        self.world().resource()
    }

    fn is_finished(&self) -> bool {
        self.world().get_resource::<Match>().is_some_and(|game| game.winner().is_some())
    }

    fn score(&self) -> (Vec<[u32; 2]>, [u32; 2]) {
        (self.game().finished_games().into(), self.game().points())
    }

    /// The ball that is in play.
    fn ball(&mut self) -> Option<(InPlay, Vec3)> {
        let world = self.simulation.world_mut();
        let mut balls = world.query::<(&InPlay, &Transform)>();
        balls
            .iter(world)
            .find(|(play, _)| play.receiver().is_some())
            .map(|(play, place)| (*play, place.translation))
    }

    fn run_frame(&mut self) {
        let ball = self.ball();
        let world = self.simulation.world_mut();
        let own = world
            .query_filtered::<&Arm, Or<(With<Player>, With<Opponent>)>>()
            .iter(world)
            .next()
            .copied();
        let is_incoming = ball.zip(own).is_some_and(|((play, place), arm)| {
            play.receiver() == Some(arm.end)
                && arm.seen(world.get_resource::<Court>(), place).z > 0.0
        });
        self.simulation.tick();
        if is_incoming && self.session().status() == Status::Playing {
            self.incoming_frames[0] += 1;
            self.incoming_frames[1] +=
                u32::from(self.world().resource::<Time<Virtual>>().relative_speed() != 1.0);
        }
    }
}

struct TestRoom {
    network: Network,
    clients: Vec<Client>,
    conditions: Conditions,
    rules: Rules,
    seed: u64,
    ticks: u32,
}

impl TestRoom {
    fn new(conditions: Conditions, rules: Rules, seed: u64) -> Self {
        Self { network: Network::default(), clients: Vec::new(), conditions, rules, seed, ticks: 0 }
    }

    /// Ann is the host and Bob the guest. They draw 60 and 48 frames a second.
    fn with_computers(conditions: Conditions, rules: Rules, seed: u64) -> Self {
        let mut room = Self::new(conditions, rules, seed);
        room.enter("Ann", Some(2 + (seed % 7) as u8), 4, |_| {});
        room.enter("Bob", Some(2 + (seed / 2 % 7) as u8), 5, |_| {});
        room
    }

    fn enter(
        &mut self,
        name: &str,
        computer: Option<u8>,
        ticks_per_frame: u32,
        setup: fn(&mut App),
    ) {
        let address = "ws://localhost/room".parse().unwrap();
        let request = JoinRequest { address, profile: profile(name), rules: self.rules, computer };
        let client = self.client(request, None, ticks_per_frame, setup);
        self.clients.push(client);
        self.run(0.1 + self.conditions.round_trip + 2.0 * self.conditions.stall);
    }

    fn client(
        &mut self,
        request: JoinRequest,
        saved: Option<SavedSeat>,
        ticks_per_frame: u32,
        setup: fn(&mut App),
    ) -> Client {
        let seed = 16 * self.seed + self.clients.len() as u64;
        let link = self.network.link(self.conditions, seed);
        let mut simulation = Simulation::with(&Scene::parse("()").unwrap(), |app| {
            setup(
                app.add_plugins(plugin)
                    .init_resource::<Shown>()
                    .add_systems(FixedPostUpdate, observe),
            );
        })
        .unwrap();
        let (is_new, session) =
            (saved.is_none(), Session::new(request, Box::new(link.clone()), saved));
        let world = simulation.world_mut();
        world.insert_resource(if is_new {
            session.with_secret(Secret(u128::from(seed).to_le_bytes()))
        } else {
            session
        });
        world.insert_resource(TimeUpdateStrategy::FixedTimesteps(ticks_per_frame));
        Client { simulation, link, ticks_per_frame, is_hidden: false, incoming_frames: [0; 2] }
    }

    /// Replaces a client by a new one that has only the text of its saved seat.
    fn reload(&mut self, index: usize) {
        let old = &self.clients[index];
        old.link.cut();
        let saved = SavedSeat::parse(&old.session().saved_seat().text().unwrap());
        self.clients[index] =
            self.client(old.session().request.clone(), saved, old.ticks_per_frame, |_| {});
    }

    fn tick(&mut self) {
        self.ticks += 1;
        self.network.advance(1.0 / TICK_RATE);
        for client in &mut self.clients {
            if !client.is_hidden && self.ticks.is_multiple_of(client.ticks_per_frame) {
                client.run_frame();
            }
        }
    }

    fn run(&mut self, seconds: f64) {
        (0..(seconds * TICK_RATE) as u32).for_each(|_| self.tick());
    }

    #[track_caller]
    fn run_until(&mut self, seconds: f64, mut is_done: impl FnMut(&mut Self) -> bool) {
        let end = self.network.now + seconds;
        while !is_done(self) {
            assert!(self.network.now < end, "still waiting: {:?}", self.statuses());
            self.tick();
        }
    }

    fn statuses(&self) -> Vec<Status> {
        self.clients.iter().map(|client| client.session().status()).collect()
    }

    #[track_caller]
    fn finish(&mut self) {
        self.run_until(1500.0, |room| room.clients.iter().all(Client::is_finished));
        assert!(self.clients.iter().all(|client| client.score() == self.clients[0].score()));
    }
}
