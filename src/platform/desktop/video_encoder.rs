//! Writes MP4 through `ffmpeg`.

use std::{
    io::{self, Write},
    path::Path,
    process::{Child, Stdio},
};

use bevy::math::UVec2;

use super::{OutputFile, ffmpeg};

pub(crate) struct VideoEncoder {
    /// `None` once it has ended.
    child: Option<Child>,
    output: OutputFile,
}

impl VideoEncoder {
    pub const IS_POSSIBLE: bool = true;

    pub fn create(path: &Path, size: UVec2, fps: u32) -> io::Result<Self> {
        let output = OutputFile::create(path)?;
        let file = output.temporary_path().ok_or(io::Error::other("an MP4 needs a plain file"))?;
        let mut command = ffmpeg::command("ffmpeg");
        command
            .args(["-f", "rawvideo", "-pixel_format", "rgb24"])
            .args([
                "-video_size",
                &format!("{}x{}", size.x, size.y),
                "-framerate",
                &fps.to_string(),
            ])
            // Most players need 4:2:0 chroma, and that needs even sides.
            .args(["-i", "pipe:", "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p"])
            .args(["-movflags", "+faststart", "-f", "mp4", "-y"])
            .arg(ffmpeg::file(file))
            .stdin(Stdio::piped());
        Ok(Self { child: Some(ffmpeg::spawn(&mut command)?), output })
    }

    /// Adds a frame of RGB bytes.
    pub fn add(&mut self, pixels: &[u8]) -> io::Result<()> {
        let input = self.child.as_mut().and_then(|child| child.stdin.as_mut());
        if input.is_some_and(|input| input.write_all(pixels).is_ok()) {
            return Ok(());
        }
        self.child.take().map(ffmpeg::finish).transpose()?;
        Err(io::Error::other("FFmpeg stopped before the film's end"))
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.child.take().map(ffmpeg::finish).transpose()?;
        self.output.commit()
    }
}
