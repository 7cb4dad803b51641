//! A table tennis sandbox on [Bevy](bevy), whose ball flies and bounces as measured balls do.
//!
//! # A first ball
//!
//! [`PhysicsPlugin`](physics::PhysicsPlugin) is all that a ball needs. Its state is in ordinary
//! components, and there is no second physics world.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use sidespin::prelude::*;
//!
//! fn main() {
//!     App::new()
//!         .add_plugins((MinimalPlugins, PhysicsPlugin::default()))
//!         .add_systems(Startup, throw)
//!         .add_systems(Update, report)
//!         .run();
//! }
//!
//! fn throw(mut commands: Commands) {
//!     commands.spawn(Collider::new(Shape::Plane, Surface::Floor));
//!     let launch = Launch { speed: 13.0, elevation: 8.0, heading: 0.0 };
//!     let spin = Spin { top: 80.0, ..default() };
//!     commands.spawn((Ball::default(), launch.motion(Vec3::Y, spin).bundle()));
//! }
//!
//! fn report(mut contacts: MessageReader<Contact>) {
//!     for contact in contacts.read() {
//!         println!("bounced at {} with {}", contact.point, Spin::of(&contact.after));
//!     }
//! }
//! ```
//!
//! # Take as much as you need
//!
//! | To have | Add |
//! |---|---|
//! | Balls, colliders and rigid bodies | [`PhysicsPlugin`](physics::PhysicsPlugin) |
//! | Scenes in RON | Nothing more: call [`Scene::spawn`](scene::Scene::spawn). `ScenePlugin` reloads a file when it is saved. |
//! | Rackets that plan strokes; ball machines | [`StrikingPlugin`](striking::StrikingPlugin); [`PracticePlugin`](practice::PracticePlugin) |
//! | All that needs no window | [`SimulationPlugins`], or [`Simulation`] to run it by hand |
//! | The whole game | `SidespinPlugins`. Disable any but the physics to put your own in its place. |
//!
//! No plugin opens a window or has states, and only `CameraPlugin` spawns a camera. With
//! `default-features = false` the feature `game` is left out, and with it the renderer and every
//! system library.
//!
//! # Look ahead, and aim
//!
//! The laws are plain functions. The world, the [`Predictor`](physics::Predictor) and
//! [`Aim`](physics::Aim) call the same ones.
//!
//! ```
//! # use bevy::prelude::*;
//! # use sidespin::prelude::*;
//! let (ball, mass) = Ball::regulation(BallKind::Football);
//! let flight = Flight::new(ball, mass, Gravity::default(), Air::STANDARD);
//!
//! let mut cross = Aim::new(Vec3::Y * ball.radius, Vec3::NEG_Z * 30.0);
//! (cross.pace, cross.spin.side) = (Pace::Speed(26.0), 8.0);
//! let kick = cross.solve(&flight, None)?;
//! assert!(Launch::of(kick.velocity).heading < -5.0, "it starts left, to curl back");
//! # Ok::<(), BevyError>(())
//! ```
//!
//! # Add your own
//!
//! | To add | Use |
//! |---|---|
//! | A force | [`AddForce`](physics::AddForce), or [`Push`](physics::Push) for one tick |
//! | A kind of ball | [`CustomKind`](physics::CustomKind) |
//! | A surface | [`Surface::Custom`](physics::Surface::Custom) |
//! | Names for those two in scenes | [`AddNamed`](scene::AddNamed) |
//! | A striker | An [`Arm`](striking::Arm) on a [`Collider`](physics::Collider), driven by its [`Intent`](striking::Intent) |
//! | Components on a scene's entities | `Reflect`, and `components` in the scene |
//! | State that is rewound with the rest | [`KeepState`](physics::KeepState) |
//!
//! ```
//! # use bevy::prelude::*;
//! use sidespin::{prelude::*, scene::Scene};
//!
//! #[derive(Component, Reflect)]
//! #[reflect(Component)]
//! # #[type_path = "my_game"]
//! struct Bumper {
//!     points: u32,
//! }
//!
//! let scene = Scene::parse(
//!     r#"(entities: [
//!         Ball(position: (0, 1, 0)),
//!         Box(position: (2, 1, 0), size: (1, 9, 9), components: {"my_game::Bumper": (points: 50)}),
//!     ])"#,
//! )?;
//! let mut simulation = Simulation::with(&scene, |app| {
//! #   app.register_type::<Bumper>();
//!     app.add_force(|ball| Vec3::X * 20.0 * ball.mass.0);
//! })?;
//! while simulation.messages::<Contact>().next().is_none() {
//!     simulation.tick();
//! }
//! let struck = simulation.messages::<Contact>().next().unwrap().other;
//! assert_eq!(simulation.world().get::<Bumper>(struck).unwrap().points, 50);
//! # Ok::<(), Diagnostic>(())
//! ```
//!
//! The repository's `docs/guide.md` goes from `cargo new` to a game of golf, and its `examples` are a
//! free kick, tennis, and a loop for training agents.
//!
//! # Layers
//!
//! Each module uses only those below it, and nothing below [`table_tennis`] knows the sport.
//!
//! | Module | Holds |
//! |---|---|
//! | `ui`, `input`, `rendering`, `audio`, `career`, `settings` | The window, with the feature `game` |
//! | [`recording`] | The history that can be rewound, and replays |
//! | [`scene`] | The RON format |
//! | [`table_tennis`] | Equipment, strokes, the opponent and the umpire |
//! | [`practice`] | The ball machine and its drills |
//! | [`striking`] | [`Intent`](striking::Intent), the arm and the planner |
//! | [`soft`] | Cloth and jelly |
//! | [`physics`] | Balls, rigid bodies, forces, contacts, queries, prediction and aiming |
//!
//! # Time
//!
//! A tick is 1/240 s, in `FixedUpdate`, and the physics sets `Time<Fixed>` to that. Order your own
//! systems by [`PhysicsSystems`](physics::PhysicsSystems). The same scene, seed and intents give the
//! same bits at any frame rate and thread count.
//!
//! # Axes and units
//!
//! Units are SI, and Y is up. The floor is at y = 0 and the table is centred on the origin. The
//! near end is +Z; its player looks toward −Z, with +X on the right.

#![cfg_attr(
    target_arch = "wasm32",
    allow(
        dead_code,
        unused_imports,
        reason = "what only the command line uses is unused in a browser"
    )
)]

// The unit tests share a script with the integration tests, which name this crate.
#[cfg(all(test, feature = "game"))]
extern crate self as sidespin;

#[cfg(feature = "game")]
pub mod audio;
#[cfg(all(feature = "game", target_arch = "wasm32"))]
#[doc(hidden)]
pub mod browser;
#[cfg(feature = "game")]
mod career;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "game")]
mod diagnostics;
#[cfg(feature = "game")]
mod film;
mod fitting;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
#[cfg(feature = "game")]
mod game;
#[cfg(feature = "game")]
pub mod input;
mod math;
mod model;
mod online;
mod output;
pub mod physics;
mod platform;
pub mod practice;
#[cfg(feature = "game")]
mod progress;
pub mod recording;
#[cfg(feature = "game")]
pub mod rendering;
pub mod scene;
#[cfg(feature = "game")]
pub mod settings;
mod simulation;
pub mod soft;
#[cfg(feature = "game")]
mod standalone;
pub mod striking;
mod sweep;
pub mod table_tennis;
#[cfg(feature = "game")]
pub mod ui;

#[cfg(feature = "game")]
pub use self::game::SidespinPlugins;
pub use self::simulation::{Simulation, SimulationPlugins};

/// What most apps need. [`Scene`](scene::Scene) is not among it, since Bevy's prelude has that name.
pub mod prelude {
    #[cfg(feature = "game")]
    pub use crate::{SidespinPlugins, scene::OpenScene};
    pub use crate::{
        Simulation, SimulationPlugins,
        physics::{
            AddForce, Aero, Aim, Air, AngularVelocity, Ball, BallKind, Clock, Collider,
            CollisionLayers, Contact, Court, End, Environment, Flight, Forces, Ghost, Gravity,
            Hinge, Inertia, Interpolates, Launch, Mass, Motion, Pace, PhysicsPlugin,
            PhysicsSystems, Pocket, Pocketed, Predictor, Push, Rest, RigidBody, Sensed, Sensor,
            Shape, SolidContact, SpatialQuery, Spin, Surface, Velocity,
        },
        scene::{AddNamed, Diagnostic, SceneSource},
        striking::{Arm, Assist, Intent, StrikingSystems},
    };
}
