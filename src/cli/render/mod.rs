//! `sidespin render`.

#[cfg(feature = "game")]
mod frames;
mod options;

pub(super) use self::options::Render;
use super::failure::{Failure, exit_on_interrupt};
use crate::{output::has_extension, recording::RunSource};

/// Browsers slow a GIF down if its frames come faster than this.
const MAX_GIF_FPS: u32 = 50;

impl Render {
    pub(super) fn run(self) -> Result<(), Failure> {
        if has_extension(&self.out, "gif") && self.fps > MAX_GIF_FPS {
            return Err(Failure::Usage(format!(
                "a GIF plays at most {MAX_GIF_FPS} frames a second: lower --fps, or write .mp4 or .png"
            )));
        }
        // An unfinished film is a failed run.
        exit_on_interrupt(1)?;
        self.film(&RunSource::open_standalone(&self.scene)?)
    }

    #[cfg(feature = "game")]
    fn film(&self, run_source: &RunSource) -> Result<(), Failure> {
        frames::film(self, run_source)
    }

    #[cfg(not(feature = "game"))]
    fn film(&self, _: &RunSource) -> Result<(), Failure> {
        Err(Failure::Run("this build cannot draw: build it with the `game` feature, or use `sidespin simulate --plot`".into()))
    }
}
