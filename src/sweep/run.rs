//! Runs one scene of a sweep, and follows its ball.

use bevy::{
    app::MainScheduleOrder, ecs::schedule::ScheduleLabel, prelude::*,
    tasks::futures_lite::future::yield_now,
};

use super::outcome::Outcome;
use crate::{
    Simulation,
    physics::{Ball, BodyId, Clock, Contact, Court, TickStart, ticks_in},
    practice::Machine,
    scene::{Diagnostic, Scene, nearest},
    striking::{Arm, StrikingSystems},
};

/// A long run yields after this many ticks.
const TICKS_PER_YIELD: u64 = 64;

/// What to measure in each run.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Measurement {
    /// With none, the ball that is varied, or else the first.
    pub ball: Option<String>,
    /// The run ends at this bounce, counted from 1.
    pub bounce: u32,
    /// It ends after this many seconds at the latest.
    pub seconds: f64,
}

impl Default for Measurement {
    fn default() -> Self {
        Self { ball: None, bounce: 1, seconds: 5.0 }
    }
}

/// Keeps one app for all of a thread's runs, since building one takes longer than a run.
#[derive(Default)]
pub(super) struct Runner(Option<Simulation>);

impl Runner {
    /// Refuses a `name` that is neither a ball of the scene nor one that it might feed or toss.
    pub fn check_ball(scene: &Scene, name: &str) -> Result<(), String> {
        let mut simulation = Simulation::new(scene).map_err(|error| error.one_line())?;
        let world = simulation.world_mut();
        let mut named = world.query::<(&Name, Has<Ball>)>();
        let feeder = name.rsplit_once('#').map(|(feeder, _)| feeder);
        let is_meant = |(own, is_ball): (&Name, bool)| {
            Some(own.as_str()) == if is_ball { Some(name) } else { feeder }
        };
        if named.iter(world).any(is_meant) {
            return Ok(());
        }
        let balls = named.iter(world).filter(|(_, is_ball)| *is_ball).map(|(own, _)| own.as_str());
        Err(match nearest(name, balls) {
            Some(near) => format!("no ball is called `{name}`; did you mean `--ball \"{near}\"`?"),
            None => format!("no ball is called `{name}`; a machine's first is `machine#1`"),
        })
    }

    pub async fn run(
        &mut self,
        scene: &Scene,
        measurement: &Measurement,
    ) -> Result<Outcome, Diagnostic> {
        let simulation = match &mut self.0 {
            Some(simulation) => simulation.reset(scene).map(|()| simulation)?,
            None => self.0.insert(Simulation::with(scene, skip_idle_systems)?),
        };
        let mut balls =
            simulation.world_mut().query_filtered::<(Entity, &BodyId, &Name), With<Ball>>();
        let (mut outcome, mut followed, mut bounces) = (Outcome::default(), None, 0);
        for tick in 0..ticks_in(measurement.seconds) {
            let start = simulation.world().resource::<Clock>().seconds();
            simulation.tick();
            let world = simulation.world();
            if followed.is_none() {
                let is_meant =
                    |name: &Name| measurement.ball.as_ref().is_none_or(|it| it == name.as_str());
                let first =
                    balls.iter(world).filter(|(.., name)| is_meant(name)).min_by_key(|it| *it.1);
                (followed, outcome.start) = (first.map(|(ball, ..)| ball), start);
            }
            if let Some(ball) = followed {
                let mut own =
                    simulation.messages::<Contact>().filter(|contact| contact.ball == ball);
                outcome.bounce = own
                    .find(|_| {
                        bounces += 1;
                        bounces == measurement.bounce
                    })
                    .copied();
                if !follow(world, ball, &mut outcome) {
                    break;
                }
            }
            if tick % TICKS_PER_YIELD == TICKS_PER_YIELD - 1 {
                yield_now().await;
            }
        }
        Ok(outcome)
    }
}

/// With one ball, most of a tick's time goes to systems that have nothing to do.
fn skip_idle_systems(app: &mut App) {
    use StrikingSystems::{Decide, Feed, Follow, Judge, Report, Swing, Watch};
    let has_play = |players: Query<(), Or<(With<Arm>, With<Machine>)>>| !players.is_empty();
    let play = (Feed, Watch, Decide, Swing, Follow, Report, Judge);
    app.configure_sets(FixedUpdate, play.run_if(has_play));
    app.world_mut().resource_mut::<MainScheduleOrder>().labels =
        vec![First.intern(), RunFixedMainLoop.intern()];
}

/// Adds the latest tick of `ball` to its outcome. Returns whether there is more to measure.
fn follow(world: &World, ball: Entity, outcome: &mut Outcome) -> bool {
    let parts = world
        .get_entity(ball)
        .ok()
        .and_then(|it| it.get_components::<(&Ball, &TickStart, &Transform)>().ok());
    if let Some(bounce) = outcome.bounce {
        outcome.other = world.get::<Name>(bounce.other).map(Name::to_string).unwrap_or_default();
    }
    let Some((ball, start, pose)) = parts else { return false };
    let (from, to) =
        (start.motion.position, outcome.bounce.map_or(pose.translation, |it| it.before.position));
    outcome.apex = Some(outcome.apex.unwrap_or(from.y).max(to.y));
    if let Some(court) = world.get_resource::<Court>().filter(|it| it.end_of(from) != it.end_of(to))
    {
        outcome.clearance.get_or_insert(court.clearance_between(from, to, ball.radius));
    }
    outcome.bounce.is_none()
}
