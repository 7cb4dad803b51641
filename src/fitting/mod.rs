//! Recovers a real shot's position, velocity and spin from a track of its positions, in 3D or in one
//! camera's pixels. `docs/fitting.md` has the method and its accuracy.

mod camera;
mod drill;
mod initial_guess;
mod least_squares;
mod model;
mod objective;
mod options;
mod plot;
mod report;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod track;
mod track_file;

#[cfg(feature = "game")]
pub(crate) use self::{camera::Camera, model::court, track::Track, track_file::is_corners};
pub(crate) use self::{
    options::{Axes, LengthUnit, Options, Origin, TimeUnit, picture_size, positive},
    report::Fit,
    track_file::{read_text, read_tracks},
};
