//! Rewinding by deterministic resimulation: keyframes of all state, and every tick's intents.

use std::ops::RangeInclusive;

use bevy::{
    app::{FixedMain, FixedMainScheduleOrder},
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

use super::{
    rallies::Rallies,
    replay::{self, Playback},
    tick_buffer::TickBuffer,
    track::Track,
};
use crate::{
    physics::{BodyId, ChangeMarker, Clock, KeepState, Snapshot, TICK_RATE},
    scene::{Floor, SceneMember, SceneSpawned, SolidModels, SpawnedFrom, Tint},
    striking::Intent,
};

/// How many ticks can be rewound.
const HISTORY_TICKS: u64 = 30 * TICK_RATE as u64;

/// The minimum ticks between regular keyframes. At this interval, a step back resimulates fewer
/// ticks than this.
const MIN_KEYFRAME_INTERVAL: u64 = 30;

/// Bytes. A scene too large for the whole history to fit gets keyframes less often.
const KEYFRAME_BUDGET: usize = 96 << 20;

/// Keeps a [`History`] of the scene. Add it after [`SimulationPlugins`](crate::SimulationPlugins).
#[derive(Default)]
#[non_exhaustive]
pub struct HistoryPlugin;

impl Plugin for HistoryPlugin {
    fn build(&self, app: &mut App) {
        replay::plugin(app);
        let live = || not(resource_exists::<Playback>);
        app.init_resource::<History>()
            .keep_component::<SceneMember>()
            .keep_component::<Floor>()
            .keep_component::<Tint>()
            .keep_component::<SolidModels>()
            .keep_component::<SpawnedFrom>()
            .add_observer(|_: On<SceneSpawned>, mut history: ResMut<History>| {
                // Keep the change-detection marker, so that the whole new scene counts as changed.
                *history = History { seal: history.seal, ..default() };
            })
            .add_systems(TickBoundary::Start, start_tick.run_if(live()))
            .add_systems(TickBoundary::End, end_tick.run_if(live()));
        for boundary in [TickBoundary::Start, TickBoundary::End] {
            app.edit_schedule(boundary, |schedule| {
                schedule.set_executor(SingleThreadedExecutor::new());
            });
        }
        let order = &mut app.world_mut().resource_mut::<FixedMainScheduleOrder>().labels;
        order.insert(0, TickBoundary::Start.intern());
        order.push(TickBoundary::End.intern());
    }
}

/// The schedules that run before and after all others in a tick.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum TickBoundary {
    Start,
    End,
}

/// The last 30 seconds of the scene, to [`Seek`](super::Seek) in. Each scene begins a new one.
///
/// Going back loses nothing. The first tick that runs from there replaces all that came after.
/// Changes that are made between ticks are part of the history too.
#[derive(Resource)]
pub struct History {
    keyframes: TickBuffer<Snapshot>,
    /// The intents at the start of each tick.
    intents: TickBuffer<Vec<(BodyId, Intent)>>,
    pub(super) track: Track,
    pub(super) rallies: Rallies,
    /// The latest tick that was reached.
    end: u64,
    /// Marks the end of the latest tick, to detect state that is changed between ticks.
    seal: ChangeMarker,
    is_rerunning: bool,
    rewinds: u32,
}

impl Default for History {
    fn default() -> Self {
        Self {
            keyframes: TickBuffer::new(KEYFRAME_BUDGET),
            intents: TickBuffer::new(usize::MAX),
            track: Track::default(),
            rallies: Rallies::default(),
            end: 0,
            seal: ChangeMarker::default(),
            is_rerunning: false,
            rewinds: 0,
        }
    }
}

impl History {
    /// The ticks of the [`Clock`] that can be reached.
    pub fn span(&self) -> RangeInclusive<u64> {
        self.keyframes.first_tick().unwrap_or(0).max(self.end.saturating_sub(HISTORY_TICKS))
            ..=self.end
    }

    /// The tick at which the latest ball that a player missed was sent to them, of those sent
    /// before `clock`. From there, the same ball comes again.
    pub fn last_miss(&self, clock: Clock) -> Option<u64> {
        self.rallies.last_miss(clock.ticks()).filter(|sent| self.span().contains(sent))
    }

    /// How often play has gone on from an earlier moment, in this scene.
    pub fn rewinds(&self) -> u32 {
        self.rewinds
    }

    /// Whether the tick under way has been run before, and is only on the way to another moment.
    /// A system that tells the outside world of ticks should skip it.
    pub fn is_rerunning(&self) -> bool {
        self.is_rerunning
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.keyframes.bytes() + self.intents.bytes() + self.track.bytes()
    }

    /// Brings the world to `tick`, which is in the span.
    pub(super) fn go_to(world: &mut World, tick: u64) {
        let now = world.resource::<Clock>().ticks();
        world.resource_scope(|world, mut history: Mut<Self>| {
            // A replay that is saved from an earlier moment needs a frame at the end.
            if now == history.end && history.track.last_tick() < now {
                history.track.record_frame(world);
            }
            let has_changed = history.seal.has_changed_except::<Intent>(world);
            // No tick has recorded this outside change yet, and seeking back to the end must
            // restore it.
            if has_changed && now == history.end {
                history.take_keyframe(world, now);
            }
            if let Some((start, keyframe)) = history.keyframes.at(tick)
                && (start > now || now > tick || has_changed)
            {
                keyframe.restore(world);
            }
            history.is_rerunning = true;
        });
        for _ in world.resource::<Clock>().ticks()..tick {
            run_tick(world);
        }
        world.resource_mut::<Self>().is_rerunning = false;
    }

    fn begin(&mut self, world: &mut World, now: u64) {
        if now < self.end {
            self.rewinds += 1;
            self.keyframes.discard_from(now + 1);
            self.track.discard_after(now);
            self.rallies.discard_after(now);
        }
        let last = self.keyframes.last_tick();
        if last.is_none() {
            self.track.record_bodies(world, HISTORY_TICKS);
            self.rallies.record(now, world);
        }
        let is_due = last.is_none_or(|last| now >= last + MIN_KEYFRAME_INTERVAL)
            && self.keyframes.is_due(now, HISTORY_TICKS);
        // Replaying intents cannot reproduce an outside change, such as to a machine's `Tuning`.
        if is_due || self.seal.has_changed_except::<Intent>(world) {
            self.take_keyframe(world, now);
        }
        let intents = world.run_system_cached(read_intents).unwrap_or_default();
        self.intents.push(now, size_of_val(&intents[..]), intents);
    }

    fn take_keyframe(&mut self, world: &mut World, now: u64) {
        let keyframe = Snapshot::take(world);
        self.keyframes.push(now, keyframe.bytes, keyframe);
    }

    fn finish(&mut self, world: &mut World, now: u64) {
        self.end = now;
        self.track.record_bodies(world, HISTORY_TICKS);
        self.track.record_events(world);
        self.rallies.record(now, world);
        let start = *self.span().start();
        self.keyframes.discard_before(start);
        self.intents.discard_before(self.keyframes.first_tick().unwrap_or(start));
        self.track.discard_before(now.saturating_sub(HISTORY_TICKS));
        self.rallies.discard_before(now.saturating_sub(HISTORY_TICKS));
    }
}

/// Runs one tick outside the fixed loop.
pub(super) fn run_tick(world: &mut World) {
    let fixed = world.resource::<Time<Fixed>>().as_generic();
    let outer = std::mem::replace(&mut *world.resource_mut::<Time>(), fixed);
    world.run_schedule(FixedMain);
    *world.resource_mut::<Time>() = outer;
}

fn start_tick(world: &mut World) {
    let now = world.resource::<Clock>().ticks();
    world.resource_scope(|world, mut history: Mut<History>| {
        if !history.is_rerunning {
            history.begin(world, now);
        } else if let Some((_, intents)) = history.intents.at(now) {
            world.run_system_cached_with(restore_intents, &intents[..]).ok();
        }
    });
}

fn end_tick(world: &mut World) {
    let now = world.resource::<Clock>().ticks();
    world.resource_scope(|world, mut history: Mut<History>| {
        if !history.is_rerunning {
            history.finish(world, now);
        }
        history.seal = ChangeMarker::new(world);
    });
}

fn read_intents(holders: Query<(&BodyId, &Intent)>) -> Vec<(BodyId, Intent)> {
    let mut intents = Vec::with_capacity(holders.count());
    intents.extend(holders.iter().map(|(id, intent)| (*id, *intent)));
    intents
}

fn restore_intents(
    InRef(intents): InRef<[(BodyId, Intent)]>,
    mut holders: Query<(&BodyId, &mut Intent)>,
) {
    for (id, mut intent) in &mut holders {
        if let Some((_, recorded)) = intents.iter().find(|(holder, _)| holder == id) {
            *intent = *recorded;
        }
    }
}
