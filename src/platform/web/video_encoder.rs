//! A page cannot start `ffmpeg`, so it writes no MP4.

use std::{io, path::Path};

use bevy::math::UVec2;

pub(crate) enum VideoEncoder {}

impl VideoEncoder {
    pub const IS_POSSIBLE: bool = false;

    pub fn create(_: &Path, _size: UVec2, _fps: u32) -> io::Result<Self> {
        Err(io::Error::other("MP4 needs the desktop build, with FFmpeg"))
    }

    pub fn add(&mut self, _pixels: &[u8]) -> io::Result<()> {
        match *self {}
    }

    pub fn commit(self) -> io::Result<()> {
        match self {}
    }
}
