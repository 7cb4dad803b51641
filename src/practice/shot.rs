//! One kind of ball that a machine feeds.

use bevy::prelude::*;

use super::zone::Spot;
use crate::{
    physics::{Aim, AimError, Court, Flight, Launch, Motion, Pace, Random, Spin},
    striking::Hand,
};

/// How near its spin on arrival a shot must come, rev/s, and the most corrections that it gets.
const SPIN_TOLERANCE: f32 = 0.5;
const MAX_SPIN_ITERATIONS: u8 = 60;

/// One kind of ball in a [`Machine`](super::Machine)'s programme.
#[derive(Reflect, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// What the results call it. With none, it is described.
    pub name: Option<String>,
    /// How it leaves the machine.
    pub delivery: Delivery,
    /// Whether it bounces on the machine's half first.
    pub serve: bool,
    /// Its spin at launch.
    pub spin: Spin,
    /// How much it varies.
    pub scatter: Scatter,
    /// Seconds between the ball before and this one, in place of the machine's interval.
    pub wait: Option<f32>,
    /// How many are fed in a row.
    pub times: u32,
    /// How likely it is, when the machine shuffles.
    pub weight: f32,
    /// The spin after it lands, if that is what `spin` was solved for.
    pub(crate) arrival_spin: Option<Spin>,
}

/// How a shot's launch is given.
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Delivery {
    /// By its speed and angles.
    Launch(Launch),
    /// By where it lands.
    To(Spot, Pace),
}

/// The most by which a shot varies, either way. Every value between is as likely.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Scatter {
    /// Of the landing point across and along the court, m.
    pub place: Vec2,
    /// Of a speed that is given, m/s.
    pub speed: f32,
    /// Of the amount of spin, rev/s.
    pub spin: f32,
    /// Of a given launch's elevation and heading, degrees.
    pub angle: f32,
}

/// The machine's position, environment and receiver, from which a shot's launch is solved.
#[derive(Clone, Copy)]
pub(crate) struct LaunchContext<'a> {
    pub from: Vec3,
    pub flight: &'a Flight<'a>,
    pub court: &'a Court,
    /// Whether the court is really there, and not only a frame for zones.
    pub has_court: bool,
    pub hand: Hand,
}

impl Shot {
    /// A shot with no spin and no scatter.
    pub fn new(delivery: Delivery) -> Self {
        Self {
            name: None,
            delivery,
            serve: false,
            spin: Spin::default(),
            scatter: Scatter::default(),
            wait: None,
            times: 1,
            weight: 1.0,
            arrival_spin: None,
        }
    }

    /// Its name, or a description such as "backspin 30 rev/s serve, short to the backhand".
    pub fn label(&self) -> String {
        let serve = if self.serve { " serve" } else { "" };
        self.name.clone().unwrap_or_else(|| match self.delivery {
            Delivery::Launch(launch) => format!("{}{serve}, {} m/s", self.spin, launch.speed),
            Delivery::To(spot, _) => {
                format!("{}{serve}, {spot}", self.arrival_spin.unwrap_or(self.spin))
            }
        })
    }

    /// The ball's motion at launch.
    pub(crate) fn solve(&self, context: LaunchContext) -> Result<Motion, AimError> {
        let LaunchContext { from, flight, court, has_court, .. } = context;
        match self.delivery {
            Delivery::Launch(launch) => Ok(launch.motion(from, self.spin)),
            Delivery::To(spot, pace) => {
                let to = context.point(spot);
                let implies_court = self.serve
                    || matches!(pace, Pace::Clearance(_))
                    || !matches!(spot, Spot::Point(_));
                Aim { from, to, spin: self.spin, pace, serve: self.serve }
                    .solve(flight, (has_court || implies_court).then_some(court))
            }
        }
    }

    /// Sets the spin at launch so that the ball has its `arrival_spin` after it lands. A bounce never
    /// amplifies a change of spin, so fixed-point iteration converges.
    pub(crate) fn solve_launch_spin(&mut self, context: LaunchContext) -> Result<(), AimError> {
        let (Some(wanted), Delivery::To(spot, _)) = (self.arrival_spin, self.delivery) else {
            return Ok(());
        };
        let LaunchContext { flight, court, .. } = context;
        let bounce_at = |motion, height: f32| {
            let landing = flight.descend(motion, height + flight.ball().radius, f32::INFINITY).end;
            flight.bounce(landing, court.surface, Vec3::Y, Vec3::ZERO)
        };
        self.spin = wanted;
        for _ in 0..MAX_SPIN_ITERATIONS {
            let launch = self.solve(context)?;
            let crossing = if self.serve { bounce_at(launch, court.centre.y) } else { launch };
            let arrived = Spin::of(&bounce_at(crossing, context.point(spot).y));
            let mut error = wanted.plus(arrived.scaled(-1.0));
            // A ball that curves gains corkscrew, which is left free unless some is asked for.
            error.cork *= f32::from(wanted.cork != 0.0);
            if error.rate() < SPIN_TOLERANCE {
                return Ok(());
            }
            self.spin = self.spin.plus(error);
        }
        Err(AimError::OutOfReach)
    }

    /// [`Self::solve`] with the speed multiplied by `factor`, clamped to the range that still
    /// lands.
    pub(super) fn solve_nearest(&self, context: LaunchContext, factor: f32) -> Option<Motion> {
        let spot = match self.delivery {
            Delivery::Launch(launch) => {
                return Some(
                    Launch { speed: launch.speed * factor, ..launch }
                        .motion(context.from, self.spin),
                );
            }
            Delivery::To(spot, _) => spot,
        };
        let with =
            |pace| Self { delivery: Delivery::To(spot, pace), name: None, ..*self }.solve(context);
        let or_nearest = |solved| match solved {
            Err(AimError::TooFast { most: speed } | AimError::TooSlow { least: speed }) => {
                with(Pace::Speed(speed)).ok()
            }
            Err(AimError::Clearance { nearest }) => with(Pace::Clearance(nearest)).ok(),
            other => other.ok(),
        };
        let unscaled = or_nearest(self.solve(context))?;
        if factor == 1.0 {
            return Some(unscaled);
        }
        or_nearest(with(Pace::Speed(unscaled.velocity.length() * factor))).or(Some(unscaled))
    }

    /// A random sample of this shot within its scatter, with the spin multiplied by `spin_factor`.
    pub(super) fn with_scatter(
        &self,
        context: LaunchContext,
        spin_factor: f32,
        random: &mut Random,
    ) -> Self {
        let scatter = self.scatter;
        let (faster, more_spin) = (random.symmetric(scatter.speed), random.symmetric(scatter.spin));
        let rate = self.spin.rate();
        let spin = if rate > 0.0 {
            self.spin.scaled(1.0 + more_spin / rate)
        } else {
            Spin { top: more_spin, ..self.spin }
        };
        let delivery = match self.delivery {
            Delivery::Launch(launch) => Delivery::Launch(Launch {
                speed: (launch.speed + faster).max(0.0),
                elevation: launch.elevation + random.symmetric(scatter.angle),
                heading: launch.heading + random.symmetric(scatter.angle),
            }),
            Delivery::To(spot, pace) => {
                let (nominal, court) = (context.point(spot), context.court);
                let mut point = nominal
                    + Vec3::new(
                        random.symmetric(scatter.place.x),
                        0.0,
                        random.symmetric(scatter.place.y),
                    );
                // Scatter never moves a target that is on the court off it.
                let inset = 3.0 * context.flight.ball().radius;
                if court.covers(nominal, -inset) {
                    let half = Vec3::new(
                        0.5 * court.width - inset,
                        f32::INFINITY,
                        0.5 * court.length - inset,
                    );
                    point = point.clamp(court.centre - half, court.centre + half);
                }
                let pace =
                    if let Pace::Speed(speed) = pace { Pace::Speed(speed + faster) } else { pace };
                Delivery::To(Spot::Point(point), pace)
            }
        };
        Self { delivery, spin: spin.scaled(spin_factor), name: None, ..*self }
    }
}

impl LaunchContext<'_> {
    fn point(&self, spot: Spot) -> Vec3 {
        spot.point(self.court, self.court.end_of(self.from).other(), self.hand)
    }
}
