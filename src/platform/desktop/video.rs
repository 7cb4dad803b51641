//! Reads single frames of a video, through `ffprobe` and `ffmpeg`.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use image::{ImageFormat, RgbaImage};

use super::ffmpeg;

/// A seek is to this long before a frame's time, s, which allows for the rounding of that time.
const SEEK_MARGIN: f64 = 2e-4;

/// A file that names other files or addresses may not open them.
const LOCAL_ONLY: [&str; 4] =
    ["-protocol_whitelist", "file", "-format_whitelist", "mov,matroska,avi,mpegts,gif"];

#[derive(Clone)]
pub(crate) struct Video {
    path: PathBuf,
    /// Of each frame, rising, in seconds. Phones vary their frame rate, so these are read and not assumed.
    times: Arc<[f64]>,
}

impl Video {
    pub async fn open(path: &Path) -> io::Result<Self> {
        let mut command = ffmpeg::command("ffprobe");
        command.args(LOCAL_ONLY).args([
            "-select_streams",
            "v:0",
            "-show_entries",
            "packet=pts_time,dts_time,flags",
            "-of",
            "csv=p=0",
        ]);
        let listing = ffmpeg::finish(ffmpeg::spawn(command.arg(ffmpeg::file(path)))?)?;
        // The flag D marks a frame that an edit has cut out.
        let time = |line: &str| {
            line.split(',')
                .find_map(|cell| cell.parse::<f64>().ok())
                .filter(|_| !line.contains('D'))
        };
        let mut times: Vec<_> =
            String::from_utf8_lossy(&listing).lines().filter_map(time).collect();
        times.sort_by(f64::total_cmp);
        (!times.is_empty())
            .then(|| Self { path: path.into(), times: times.into() })
            .ok_or(io::Error::other("it has no frames"))
    }

    /// The time of the last frame, s.
    pub fn duration(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    /// The frame that is `step` frames on from the one that shows at `time`, with its own time.
    pub async fn frame(&self, time: f64, step: i32) -> io::Result<(f64, RgbaImage)> {
        let shown = self.times.partition_point(|own| *own <= time).saturating_sub(1);
        let time = self.times[shown.saturating_add_signed(step as isize).min(self.times.len() - 1)];
        let mut command = ffmpeg::command("ffmpeg");
        command.args(LOCAL_ONLY).args([
            "-seek_timestamp",
            "1",
            "-ss",
            &format!("{:.6}", (time - SEEK_MARGIN).max(0.0)),
            "-i",
        ]);
        command.arg(ffmpeg::file(&self.path)).args([
            "-map",
            "0:v:0",
            "-frames:v",
            "1",
            "-vf",
            "scale=iw*sar:ih",
        ]);
        command.args(["-f", "image2pipe", "-c:v", "png", "-compression_level", "0", "pipe:"]);
        let png = ffmpeg::finish(ffmpeg::spawn(&mut command)?)?;
        Ok((
            time,
            image::load_from_memory_with_format(&png, ImageFormat::Png)
                .map_err(io::Error::other)?
                .into_rgba8(),
        ))
    }
}
