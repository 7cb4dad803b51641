//! Writes a film's frames to a GIF, to an MP4 or to numbered image files.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use bevy::math::UVec2;
use image::{ImageFormat, RgbImage};

use super::gif_encoder::GifEncoder;
use crate::platform::{OutputFile, VideoEncoder};

/// Frames are numbered with at least this many digits.
const MIN_DIGITS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Gif,
    Mp4,
    Png,
    Ppm,
}

/// The file for frame `index` of `count`: `shot.png` gives `shot-0000.png` and on.
pub(crate) fn numbered(path: &Path, index: u32, count: u32) -> PathBuf {
    let digits = count.saturating_sub(1).to_string().len().max(MIN_DIGITS);
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{index:0digits$}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

/// A film that is being written. Each of its files replaces an old one whole, or not at all.
pub(crate) struct FilmWriter(FilmOutput);

enum FilmOutput {
    Animated(Box<GifEncoder<BufWriter<OutputFile>>>),
    Video(VideoEncoder),
    Stills { path: PathBuf, format: Format, written: u32, count: u32 },
}

impl FilmWriter {
    /// Begins a film of `count` frames. It fails here, before any rendering, if the path is not
    /// writable.
    pub fn create(
        path: &Path,
        format: Format,
        size: UVec2,
        fps: u32,
        count: u32,
    ) -> io::Result<Self> {
        if format == Format::Gif {
            let encoder = GifEncoder::new(BufWriter::new(OutputFile::create(path)?), size, fps)?;
            return Ok(Self(FilmOutput::Animated(Box::new(encoder))));
        } else if format == Format::Mp4 {
            return Ok(Self(FilmOutput::Video(VideoEncoder::create(path, size, fps)?)));
        }
        OutputFile::create(&numbered(path, 0, count))?;
        Ok(Self(FilmOutput::Stills { path: path.to_owned(), format, written: 0, count }))
    }

    pub fn add(&mut self, picture: &RgbImage) -> io::Result<()> {
        match &mut self.0 {
            FilmOutput::Animated(encoder) => encoder.add(picture),
            FilmOutput::Video(encoder) => encoder.add(picture),
            FilmOutput::Stills { path, format, written, count } => {
                let mut output = OutputFile::create(&numbered(path, *written, *count))?;
                output.write_all(&encode_still(picture, *format)?)?;
                *written += 1;
                output.commit()
            }
        }
    }

    pub fn commit(self) -> io::Result<()> {
        match self.0 {
            FilmOutput::Animated(encoder) => encoder.finish()?.into_inner()?.commit(),
            FilmOutput::Video(encoder) => encoder.commit(),
            FilmOutput::Stills { .. } => Ok(()),
        }
    }
}

fn encode_still(picture: &RgbImage, format: Format) -> io::Result<Vec<u8>> {
    if format == Format::Ppm {
        let header = format!("P6\n{} {}\n255\n", picture.width(), picture.height());
        return Ok([header.as_bytes(), picture.as_raw()].concat());
    }
    let mut bytes = io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).map_err(io::Error::other)?;
    Ok(bytes.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frames_of_one_film_sort_by_name() {
        let name = |index, count| numbered(Path::new("out/a.b.PNG"), index, count);
        assert_eq!(name(7, 10_000), Path::new("out/a.b-0007.PNG"));
        assert_eq!(name(7, 10_001), Path::new("out/a.b-00007.PNG"));
    }
}
