//! Commands' errors and exit statuses.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use thiserror::Error;

use crate::{
    output::printable, platform::exit_without_temporary_files, recording::ExportError,
    scene::Diagnostic,
};

/// The status that a shell reports for a process that Ctrl+C ends.
pub(super) const INTERRUPTED: i32 = 130;

#[derive(Error, Debug)]
pub(super) enum Failure {
    #[error("{0}")]
    Scene(#[from] Diagnostic),
    #[error("error: {0}")]
    Io(#[from] io::Error),
    #[error("error: {0}")]
    Run(String),
    #[error("error: {0}")]
    Usage(String),
    #[error("error: interrupted")]
    Interrupted,
    /// The errors have already been printed.
    #[error("")]
    Reported,
}

impl From<ExportError> for Failure {
    fn from(error: ExportError) -> Self {
        match error {
            ExportError::Request(reason) => Self::Usage(reason),
            ExportError::Scene(error) => Self::Scene(error),
            ExportError::Io(error) => Self::Io(error),
        }
    }
}

impl Failure {
    pub fn report(self) -> ExitCode {
        // A reader such as `head` closed the pipe on purpose.
        if matches!(&self, Self::Io(error) if error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        if !matches!(self, Self::Reported) {
            print_stderr(&self);
        }
        ExitCode::from(match self {
            Self::Usage(_) => 2,
            Self::Interrupted => INTERRUPTED as u8,
            _ => 1,
        })
    }
}

/// Prints lines to standard error, without control characters. Unlike `eprintln!`, it does not
/// panic if that is closed.
pub(super) fn print_stderr(message: &impl Display) {
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    writeln!(io::stderr(), "{}", lines.join("\n")).ok();
}

/// Makes Ctrl+C end the process with `status`, leaving the old files and no temporary ones.
pub(super) fn exit_on_interrupt(status: i32) -> Result<(), Failure> {
    let handler = move || {
        print_stderr(&Failure::Interrupted);
        exit_without_temporary_files(status)
    };
    ctrlc::set_handler(handler).map_err(|error| Failure::Run(error.to_string()))
}
