//! The integration tests' scripted novice, online and offline.

#[path = "../../../tests/main/play/controls.rs"]
mod controls;
#[path = "../../../tests/main/play/novice.rs"]
mod novice;

use self::{harness::Script, novice::Novice};
use super::*;
use crate::striking::{BallProgress, Progress};

mod harness {
    pub trait Script {
        fn install(app: &mut bevy::app::App);

        fn act(&mut self, world: &mut bevy::ecs::world::World);
    }
}

/// The balls that landed on the novice's half, and its returns that landed.
#[derive(Resource, Default, Clone, Copy)]
struct Returns([u32; 2]);

fn count(
    mut steps: MessageReader<BallProgress>,
    arm: Single<&Arm, With<Player>>,
    mut returns: ResMut<Returns>,
) {
    for step in steps.read().filter(|step| !step.play.is_net_serve()) {
        match step.progress {
            Progress::Landed(end) if end == arm.end => returns.0[0] += 1,
            Progress::Landed(_) if step.play.strokes() > 1 => returns.0[1] += 1,
            _ => {}
        }
    }
}

fn setup(app: &mut App) {
    Novice::install(app);
    app.init_resource::<Returns>().add_systems(FixedPostUpdate, count);
}

fn online_game(level: u8, seed: u64) -> [u32; 2] {
    let mut room = TestRoom::new(
        Conditions { round_trip: 0.15, jitter: 0.005, stall: 0.005 },
        Rules::BestOf1,
        seed,
    );
    room.enter("Ann", None, 1, setup);
    room.enter("Bob", Some(level), 4, |_| {});
    let mut novice = Novice::new(seed);
    room.run_until(3000.0, |room| {
        if room.clients[0].session().has_match() {
            novice.act(room.clients[0].simulation.world_mut());
        }
        room.clients[0].is_finished()
    });
    room.clients[0].world().resource::<Returns>().0
}

fn offline_game(level: u8, seed: u64) -> [u32; 2] {
    let paddles =
        format!("Paddle(control: Player()), Paddle(end: Far, control: Opponent(level: {level}))");
    let text = format!(
        "(seed: {seed}, rules: Match(best_of: 1), entities: [Floor(), Table(), Net(), {paddles}])"
    );
    let (mut simulation, mut novice) =
        (Simulation::with(&Scene::parse(text).unwrap(), setup).unwrap(), Novice::new(seed));
    while simulation.world().resource::<Match>().winner().is_none() {
        novice.act(simulation.world_mut());
        simulation.tick();
    }
    simulation.world().resource::<Returns>().0
}

#[test]
#[ignore = "it takes thousands of balls to tell three percentage points"]
fn the_novice_returns_as_many_at_150_ms_as_offline() {
    let [online, offline] = [online_game, offline_game].map(|game| {
        let games = (0..24).map(|seed| game(3, seed));
        let [balls, returns] = games.fold([0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
        println!("{returns} of {balls} returned");
        f64::from(returns) / f64::from(balls)
    });
    assert!((online - offline).abs() < 0.03, "{online} online, {offline} offline");
}
