//! The simulated moment of each frame of a film, with slow motion around contacts.

use std::ops::Range;

use bevy::prelude::*;

use crate::{
    math::ramp,
    physics::ticks_in,
    recording::{EventKind, Events, RunSource},
    scene::Diagnostic,
};

/// Over five hours at the default rate. More is probably a mistake, and would fill a disk.
const MAX_FRAMES: usize = 1_000_000;

/// The slow motion is at its slowest within the first of these times of a contact, s, and is over
/// at the second.
const SLOW_MOTION_SECONDS: (f32, f32) = (0.025, 0.09);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Frame {
    /// Simulated seconds.
    pub time: f64,
    /// Simulated seconds for each second of the film, here.
    pub speed: f32,
}

/// How fast a film runs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pacing {
    pub fps: u32,
    /// Simulated seconds for each second of the film.
    pub speed: f32,
    /// The same around each bounce or hit of a ball, if that differs.
    pub contact_speed: Option<f32>,
}

impl Pacing {
    /// The times of the bounces that would slow the film, found by running `source` until `end`.
    pub async fn contacts(self, source: &RunSource, end: f64) -> Result<Vec<f64>, Diagnostic> {
        let mut times = Vec::new();
        if self.contact_speed.is_some() {
            let record = |_, world: &mut World| {
                let events = world.resource::<Events>().0.iter();
                times.extend(events.filter(|it| it.kind == EventKind::Bounce).map(|it| it.time));
                Ok::<_, Diagnostic>(())
            };
            source.run_async(source.ticks(Some(end), end).min(ticks_in(end)), record).await?;
        }
        Ok(times)
    }

    /// The frames that show `span`, with `contacts` in order. Even a film of no length has one.
    pub fn frames(self, span: Range<f64>, contacts: &[f64]) -> Result<Vec<Frame>, String> {
        let too_many = || {
            format!(
                "that would be too many frames, and the most is {MAX_FRAMES}: lower --seconds or --fps"
            )
        };
        let step = |speed: f32| f64::from(speed) / f64::from(self.fps);
        let Some(slow) = self.contact_speed else {
            let count = ((span.end - span.start) / step(self.speed)).round().max(1.0) as usize;
            let frame = |index| Frame {
                time: span.start + index as f64 * step(self.speed),
                speed: self.speed,
            };
            return (count <= MAX_FRAMES)
                .then(|| (0..count).map(frame).collect())
                .ok_or_else(too_many);
        };
        let frame = |time: f64| {
            let next = contacts.partition_point(|contact| *contact < time);
            let around = contacts.iter().skip(next.saturating_sub(1)).take(2);
            let gap =
                around.map(|contact| (contact - time).abs() as f32).fold(f32::INFINITY, f32::min);
            Frame { time, speed: slow.lerp(self.speed, ramp(SLOW_MOTION_SECONDS, gap)) }
        };
        let next = |last: &Frame| {
            Some(frame(last.time + step(last.speed)))
                .filter(|it| it.time + 0.5 * step(it.speed) < span.end)
        };
        let frames: Vec<_> =
            std::iter::successors(Some(frame(span.start)), next).take(MAX_FRAMES + 1).collect();
        (frames.len() <= MAX_FRAMES).then_some(frames).ok_or_else(too_many)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_close_together_only_around_a_contact() {
        let pacing = Pacing { fps: 50, speed: 1.0, contact_speed: Some(0.1) };
        let frames = pacing.frames(0.0..1.0, &[0.5]).unwrap();
        for [frame, next] in frames.array_windows() {
            match (frame.time - 0.5).abs() {
                ..0.025 => assert!((next.time - frame.time - 0.002).abs() < 1e-6),
                0.09.. => assert!((next.time - frame.time - 0.02).abs() < 1e-6),
                _ => {}
            }
        }
        assert!(frames.iter().filter(|frame| frame.speed == 0.1).count() >= 24);
        assert_eq!(
            Pacing { contact_speed: None, ..pacing }.frames(0.0..1.0, &[]).unwrap().len(),
            50
        );
    }
}
