//! The command line. It is public only so that the binary can call it.

mod check;
mod choices;
mod event_log;
mod failure;
mod fit;
#[cfg(feature = "game")]
mod graphics;
mod join;
mod outputs;
mod play;
mod progress;
mod render;
mod scenes;
mod serve;
mod simulate;
mod summary;
mod sweep;
#[cfg(feature = "game")]
mod window;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Parser, Subcommand, error::ErrorKind};

use self::failure::Failure;
use crate::scene::SceneSource;

/// A table tennis sandbox whose ball flies and bounces as measured balls do.
///
/// With no command, it opens a warm-up against the ball machine.
#[derive(Parser)]
#[command(name = "sidespin", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Open a scene in the window
    Play(play::Play),
    /// Run a scene with no window, and print a summary or write CSV
    Simulate(simulate::Simulate),
    /// Run a scene for each value of one or two of its numbers, and measure a ball's bounce
    Sweep(sweep::Sweep),
    /// Draw a scene as an animated GIF, an MP4 or numbered frames, with no window
    Render(render::Render),
    /// Recover a real shot's spin from a track of its positions, and write a drill of it
    Fit(fit::Fit),
    /// Enter a room, to play or watch a match online
    Join(join::Join),
    /// Run rooms for online play, and serve the browser build
    Serve(serve::Serve),
    /// Check scenes for errors and likely mistakes, and run their `expect` blocks
    Check(check::Check),
    /// List the built-in scenes, or print one
    Scenes(scenes::Scenes),
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    run(std::env::args_os().collect()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(mut arguments: Vec<OsString>) -> Result<(), Failure> {
    let first = arguments.get(1).map(PathBuf::from).unwrap_or_default();
    // A file manager's "open with" gives only the file.
    if first.extension().is_some() && first.is_file() {
        arguments.insert(1, "play".into());
    }
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        // `--help` and `--version`. clap's own `exit` would ignore a failed write.
        Err(request) if !request.use_stderr() => return Ok(request.print()?),
        Err(error) if error.kind() == ErrorKind::InvalidSubcommand && is_scene(&first) => {
            let name = first.display();
            return Err(Failure::Usage(format!(
                "`{name}` is not a command; to open that scene, run `sidespin play {name}`"
            )));
        }
        Err(error) => error.exit(),
    };
    match arguments.command.unwrap_or_else(|| Command::Play(arguments.play.into())) {
        Command::Play(command) => command.run(),
        Command::Simulate(command) => command.run(),
        Command::Sweep(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Fit(command) => command.run(),
        Command::Join(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Scenes(command) => command.run(),
    }
}

/// Whether `word` looks like a built-in scene's name or a file's, and not like a misspelt command.
fn is_scene(word: &Path) -> bool {
    !matches!(SceneSource::named(word), SceneSource::File(_))
        || word.is_file()
        || word.extension().is_some()
}
