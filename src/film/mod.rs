//! Offscreen rendering of a scene or replay, written as a GIF, as an MP4 or as numbered frames.

mod frame_times;
mod gif_encoder;
mod offscreen;
mod output;
mod quantisation;
mod readback;

pub(crate) use self::{
    frame_times::Pacing,
    offscreen::{FilmSettings, OffscreenRenderer},
    output::{FilmWriter, Format, numbered},
};
