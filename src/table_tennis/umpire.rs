//! The laws of a rally, as pure functions of a ball's progress.

use std::fmt;

use bevy::prelude::*;

use super::{
    equipment::{Net, Paddle},
    match_state::Match,
};
use crate::{
    physics::{Contact, Court, End},
    striking::{BallProgress, Ending, InPlay, Progress},
};

/// Half the width of the centre line, m. The line is part of both right half-courts (Law 2.1.6).
const HALF_CENTRE_LINE: f32 = 0.0015;

/// Under the expedite system, the receiver wins with this many good returns (Law 2.15.4).
pub(super) const EXPEDITE_RETURNS: u32 = 13;

/// Why a rally ended. It displays as a few words.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The loser's fault with the ball.
    Fault(Ending),
    /// The loser's paddle touched the net or one of its posts.
    TouchedNet,
    /// The loser's ball went under the net, between the table and a post.
    UnderNet,
    /// A let: an otherwise good serve touched the net.
    NetServe,
    /// A let: the ball left the scene, as into a pocket.
    BallLost,
    /// In doubles, the loser's serve bounced outside a right half-court.
    WrongHalf,
    /// In doubles, the wrong one of the losing pair struck the ball.
    OutOfTurn,
    /// A let: the game reached its time limit, and the expedite system begins.
    TimeLimit,
    /// Under the expedite system, the receiver made thirteen good returns.
    ThirteenReturns,
    /// Online, the umpires at the two ends called differently. It is a let unless one player conceded.
    Disputed,
    /// Online, a let: the other end sent a stroke that no arm could make.
    ImpossibleStroke,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault(ending) => ending.fmt(f),
            Self::TouchedNet => f.write_str("paddle touched the net"),
            Self::UnderNet => f.write_str("under the net"),
            Self::NetServe => f.write_str("serve touched the net"),
            Self::BallLost => f.write_str("ball lost"),
            Self::WrongHalf => f.write_str("serve in the wrong half"),
            Self::OutOfTurn => f.write_str("struck out of turn"),
            Self::TimeLimit => f.write_str("time limit"),
            Self::ThirteenReturns => f.write_str("thirteen returns"),
            Self::Disputed => f.write_str("the two ends called it differently"),
            Self::ImpossibleStroke => f.write_str("a stroke that no arm could make"),
        }
    }
}

/// The end of a rally.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Call {
    /// There is none in a let.
    pub loser: Option<End>,
    pub reason: Reason,
}

/// The call for a step of `progress` that left the ball at `play`, if it ends the rally.
pub(super) fn call(progress: Progress, play: InPlay) -> Option<Call> {
    match progress {
        // A serve off the net is also a let if the receiver is in the way of its landing.
        Progress::Landed(_) | Progress::Ended { ending: Ending::Volley, .. }
            if play.is_net_serve() =>
        {
            Some(Call { loser: None, reason: Reason::NetServe })
        }
        Progress::Ended { loser, ending } => {
            Some(Call { loser: Some(loser), reason: Reason::Fault(ending) })
        }
        _ => None,
    }
}

/// The call for a `step` that is good in itself, but not at its place in the rally.
pub(super) fn call_by_sequence(step: &BallProgress, game: &Match) -> Option<Call> {
    let strokes = step.play.strokes();
    match step.progress {
        Progress::Struck(end)
            if game.is_doubles() && step.by != Some(game.striker(strokes - 1)) =>
        {
            Some(Call { loser: Some(end), reason: Reason::OutOfTurn })
        }
        Progress::Landed(end) if game.is_expedited() && strokes == 2 * EXPEDITE_RETURNS => {
            Some(Call { loser: Some(end), reason: Reason::ThirteenReturns })
        }
        _ => None,
    }
}

/// The call if `bounce`, which left the ball at `play`, is a serve's in a left half-court (Law 2.6.3).
pub(super) fn call_doubles_serve(play: InPlay, bounce: &Contact, court: &Court) -> Option<Call> {
    let receiver = play.receiver().filter(|_| play.is_serve() && play.strokes() == 1)?;
    let half = court.landing(bounce.point, bounce.normal)?;
    (court.seen_from(half, bounce.point).x < -HALF_CENTRE_LINE)
        .then_some(Call { loser: Some(receiver.other()), reason: Reason::WrongHalf })
}

/// Whether the blade of a paddle at `pose` touches the net assembly (ITTF Law 2.10.1.10): the net
/// over the `court`, or any part of one of the `nets`, including its overhang and posts.
pub(super) fn touches_net<'a>(
    pose: &Transform,
    court: &Court,
    nets: impl IntoIterator<Item = (&'a Net, &'a Transform)>,
) -> bool {
    // A game may give its court a net height, and build the net from a collider of its own.
    let over_court = pose.with_translation(pose.translation - court.centre);
    crosses_sheet(&over_court, Vec2::new(court.width, court.net_height))
        || nets.into_iter().any(|(net, foot)| {
            let to_net = foot.rotation.inverse();
            let blade = Transform::from_translation(to_net * (pose.translation - foot.translation))
                .with_rotation(to_net * pose.rotation);
            crosses_sheet(&blade, net.size.xy()) || touches_post(&blade, *net)
        })
}

/// Whether a `blade` crosses a rectangle of `size` in the plane z = 0, whose bottom edge is centred
/// on the origin. The blade is sampled as segments from its centre to its rim.
fn crosses_sheet(blade: &Transform, size: Vec2) -> bool {
    const RIM_POINTS: u8 = 16;
    let centre = blade.translation;
    centre.z.abs() < Paddle::SIZE.y
        && (0..RIM_POINTS).any(|step| {
            let angle = std::f32::consts::TAU * f32::from(step) / f32::from(RIM_POINTS);
            let spoke = blade.rotation * (0.5 * Paddle::SIZE * Vec2::from_angle(angle).extend(0.0));
            let fraction = -centre.z / spoke.z;
            let crossing = centre + spoke * fraction;
            (0.0..=1.0).contains(&fraction)
                && (0.0..size.y).contains(&crossing.y)
                && crossing.x.abs() <= 0.5 * size.x
        })
}

/// Whether a `blade`, in the frame of `net`, overlaps the nearer post. The post is sampled as a
/// column of spheres, about half a radius apart on a regulation net.
fn touches_post(blade: &Transform, net: Net) -> bool {
    const SEGMENTS: u8 = 32;
    let x = net.post_offset().copysign(blade.translation.x);
    let (height, to_blade) = (net.size.y - Net::POST_RADIUS, blade.rotation.inverse());
    blade.translation.z.abs() < Paddle::SIZE.y
        && (0..=SEGMENTS).any(|step| {
            let centre = Vec3::new(x, height * f32::from(step) / f32::from(SEGMENTS), 0.0);
            Paddle::BLADE.distance(to_blade * (centre - blade.translation)).0 < Net::POST_RADIUS
        })
}

/// The call if a ball at `play` went under `net` on its `step`, which is two places relative to the
/// middle of the net's foot. Around a post is good, however low.
pub(super) fn call_under_net(play: InPlay, step: [Vec3; 2], net: Net) -> Option<Call> {
    let [from, to] = step;
    let crossing = from.lerp(to, from.z / (from.z - to.z));
    let under =
        (from.z > 0.0) != (to.z > 0.0) && crossing.y < 0.0 && crossing.x.abs() < 0.5 * net.size.x;
    let striker = play.receiver().filter(|_| under && !play.is_playable())?.other();
    Some(Call { loser: Some(striker), reason: Reason::UnderNet })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        physics::{
            End::{Far, Near},
            Motion, Surface,
        },
        striking::{Ending::*, TouchKind},
        table_tennis::Table,
    };

    fn court() -> Court {
        Table::default().court(Vec3::ZERO, 0.1525, Surface::Table)
    }

    /// The calls in a rally that the near end serves. Each word is one contact.
    fn calls(rally: &str) -> Vec<Call> {
        let (court, mut play) = (court(), InPlay::tossed_by(Near));
        let step = |word| {
            let (striker, point, normal) = match word {
                "N" => (Some(Near), [0.0, 1.0, 1.5], Vec3::NEG_Z),
                "F" => (Some(Far), [0.0, 1.0, -1.5], Vec3::Z),
                "F-over-table" => (Some(Far), [0.0, 1.0, -1.0], Vec3::Z),
                "F-beside-table" => (Some(Far), [0.9, 1.0, -1.0], Vec3::Z),
                "near" | "rest" => (None, [0.0, 0.76, 0.7], Vec3::Y),
                "far" => (None, [0.0, 0.76, -0.7], Vec3::Y),
                "far-edge" => (None, [0.7625, 0.76, -0.7], Vec3::new(0.8, 0.6, 0.0)),
                "far-side" => (None, [0.7625, 0.75, -0.7], Vec3::X),
                "net" => (None, [0.0, 0.91, 0.0], Vec3::Y),
                "post" => (None, [0.91, 0.85, 0.0], Vec3::X),
                "floor" => (None, [0.0, 0.0, -2.5], Vec3::Y),
                _ => panic!("unknown contact {word}"),
            };
            let point = Vec3::from(point);
            let ball = Motion { position: point + 0.02 * normal, velocity: Vec3::X, ..default() };
            let touched = striker.map_or(TouchKind::at(&court, point, normal), TouchKind::Striker);
            let progress = match word {
                "rest" => play.end_with_fault(&ball, &court),
                _ => play.touch(touched, &ball, &court),
            };
            call(progress?, play).inspect(|_| play.stop())
        };
        rally.split(' ').filter_map(step).collect()
    }

    #[test]
    fn each_rally_gets_the_one_call_that_the_laws_give() {
        let fault = |loser, ending| Call { loser: Some(loser), reason: Reason::Fault(ending) };
        let replay = Call { loser: None, reason: Reason::NetServe };
        for (rally, expected) in [
            ("floor", fault(Near, TossMissed)),
            ("N far", fault(Near, ServeMissedOwnHalf)),
            ("N near near", fault(Near, Short)),
            ("N near floor", fault(Near, Long)),
            ("N near net near", fault(Near, Net)),
            ("N near net floor", fault(Near, Long)),
            ("N near net far F near", replay),
            ("N near net F-over-table", replay),
            ("N near far floor", fault(Far, Unreturned)),
            ("N near far far", fault(Far, DoubleBounce)),
            ("N near far net near", fault(Far, Unreturned)),
            ("N near far F far", fault(Far, Short)),
            ("N near far F F", fault(Far, StruckTwice)),
            ("N near far F net near floor", fault(Near, Unreturned)),
            ("N near far F near N post far floor", fault(Far, Unreturned)),
            ("N near far F near N far-edge floor", fault(Far, Unreturned)),
            ("N near far F near N far-side floor", fault(Near, Wide)),
            ("N near far F near N F-over-table", fault(Far, Volley)),
            ("N near far F near N F", fault(Near, Long)),
            ("N near far F near N F-beside-table", fault(Near, Wide)),
            // Pinched on the table, dead and hit again, and at rest on the net.
            ("N near far F far F far F near", fault(Far, Short)),
            ("N near far far F near N far floor", fault(Far, DoubleBounce)),
            ("N near far F near N net net rest rest", fault(Near, Net)),
        ] {
            assert_eq!(calls(rally), [expected], "{rally}");
        }
    }

    #[test]
    fn a_return_may_go_around_the_post_but_not_under_the_net() {
        let under = Some(Call { loser: Some(Near), reason: Reason::UnderNet });
        for (x, y, z, expected) in [
            (0.85, -0.05, 0.01, under),
            (-0.85, -0.05, 0.01, under),
            (0.95, -0.05, 0.01, None),
            (0.85, 0.2, 0.01, None),
            (0.85, -0.05, 0.5, None),
        ] {
            let step = [Vec3::new(x, y, z), Vec3::new(x, y, z - 0.03)];
            assert_eq!(call_under_net(InPlay::toward(Far), step, super::Net::default()), expected);
        }
    }

    #[test]
    fn a_blade_touches_the_net_its_overhang_and_its_posts_only_where_it_reaches_them() {
        let (flat, upright) = (Quat::from_rotation_x(1.5), Quat::IDENTITY);
        let (net, foot) = (super::Net::default(), Transform::from_xyz(0.0, 0.76, 0.0));
        for (place, rotation, touches) in [
            ([0.0, 0.86, 0.05], flat, true),
            ([0.0, 0.86, 0.05], upright, false),
            ([0.0, 0.86, 0.12], flat, false),
            ([0.0, 0.95, 0.05], flat, false),
            // The overhang, between the side line at 0.7625 m and the post at 0.906 m.
            ([0.83, 0.86, 0.07], flat, true),
            ([0.83, 0.95, 0.07], flat, false),
            // A post, by the rim from outside and by the face from in front.
            ([0.98, 0.86, 0.0], flat, true),
            ([1.0, 0.86, 0.0], flat, false),
            ([0.906, 0.86, 0.014], upright, true),
            ([0.906, 0.86, 0.017], upright, false),
        ] {
            for side in [1.0, -1.0] {
                let place = Vec3::from(place) * Vec3::new(side, 1.0, 1.0);
                let pose = Transform::from_translation(place).with_rotation(rotation);
                assert_eq!(touches_net(&pose, &court(), [(&net, &foot)]), touches, "{place}");
            }
        }
    }

    #[test]
    fn a_court_with_no_net_entity_has_a_net_as_wide_as_itself() {
        let blade =
            |x| Transform::from_xyz(x, 0.86, 0.07).with_rotation(Quat::from_rotation_x(1.5));
        assert!(touches_net(&blade(0.7), &court(), []));
        assert!(!touches_net(&blade(0.83), &court(), []));
    }
}
