//! Starts the programs of FFmpeg, which are not part of Sidespin.

use std::{
    ffi::OsString,
    io,
    path::Path,
    process::{Child, Command, Output, Stdio},
};

/// A command that prints only errors.
pub(super) fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command
        .args(["-v", "error"])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// `path` in a form that FFmpeg cannot take for an option or a network address.
pub(super) fn file(path: &Path) -> OsString {
    let mut name = OsString::from("file:");
    name.push(path);
    name
}

pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
    command.spawn().map_err(|error| {
        let program = command.get_program().display();
        io::Error::other(match error.kind() {
            io::ErrorKind::NotFound => format!(
                "video needs the program `{program}`, which is not installed: get FFmpeg from \
                 ffmpeg.org or your system's packages"
            ),
            _ => format!("`{program}` cannot be started: {error}"),
        })
    })
}

/// Waits for `child`, and returns its output or its last line of errors.
pub(super) fn finish(child: Child) -> io::Result<Vec<u8>> {
    let Output { status, stdout, stderr } = child.wait_with_output()?;
    let errors = String::from_utf8_lossy(&stderr);
    let cause = errors.lines().last().map_or_else(|| status.to_string(), str::to_owned);
    status
        .success()
        .then_some(stdout)
        .ok_or_else(|| io::Error::other(format!("FFmpeg failed: {cause}")))
}
