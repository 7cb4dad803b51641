//! A file that is replaced whole or not at all.

use std::{
    fs::{self, File},
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use super::temporary;
use crate::output::{ControlFilter, printable};

/// A file or stream to write to. A file replaces the old one only on [`OutputFile::commit`].
pub(crate) struct OutputFile {
    sink: Sink,
    name: String,
    ignores_broken_pipe: bool,
}

enum Sink {
    /// A temporary file, and the path that it will be renamed to.
    Temporary(NamedTempFile, PathBuf),
    /// Standard output, a device or a pipe, which cannot be replaced; or a log that is read live.
    Stream(Box<dyn Write + Send + Sync>),
}

impl OutputFile {
    /// Opens `path`, or standard output for `-`.
    pub fn create(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") || fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Self::live(path);
        }
        let name = path.display().to_string();
        // Writing through a link keeps the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let file = temporary::create_beside(&target).map_err(|error| with_name(&name, &error))?;
        Ok(Self { sink: Sink::Temporary(file, target), name, ignores_broken_pipe: false })
    }

    /// Opens `path`, or standard output for `-`, so that what is flushed shows at once.
    pub fn live(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::stdout());
        }
        let name = path.display().to_string();
        let file = File::create(path).map_err(|error| with_name(&name, &error))?;
        Ok(Self::stream(file, name))
    }

    /// Standard output.
    pub fn stdout() -> Self {
        Self::stream(io::stdout(), "to standard output".into())
    }

    /// A terminal gets no control characters. Anything else gets the exact bytes.
    fn stream(stream: impl Write + IsTerminal + Send + Sync + 'static, name: String) -> Self {
        let sink = Sink::Stream(match stream.is_terminal() {
            true => Box::new(ControlFilter::new(stream)),
            false => Box::new(stream),
        });
        Self { sink, name, ignores_broken_pipe: false }
    }

    /// Whether a pipe whose reader has gone discards what follows, in place of failing.
    pub fn ignoring_broken_pipe(self, ignores_broken_pipe: bool) -> Self {
        Self { ignores_broken_pipe, ..self }
    }

    /// The file that another program should write, for it to be committed. A stream has none.
    #[cfg(feature = "game")]
    pub(super) fn temporary_path(&self) -> Option<&Path> {
        if let Sink::Temporary(file, _) = &self.sink { Some(file.path()) } else { None }
    }

    pub fn commit(self) -> io::Result<()> {
        Self::commit_all(vec![self])
    }

    /// Replaces no file until all the new ones are safely on the disk.
    pub fn commit_all(mut outputs: Vec<Self>) -> io::Result<()> {
        for output in &mut outputs {
            output.flush()?;
            if let Sink::Temporary(file, _) = &output.sink {
                file.as_file().sync_all().map_err(|error| with_name(&output.name, &error))?;
            }
        }
        let _defer_interrupt = temporary::lock();
        for output in outputs {
            if let Sink::Temporary(file, target) = output.sink {
                file.persist(target).map_err(|failure| with_name(&output.name, &failure.error))?;
            }
        }
        Ok(())
    }

    fn attempt<T>(&mut self, act: impl Fn(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let outcome = match &mut self.sink {
            Sink::Temporary(file, _) => act(file.as_file_mut()),
            Sink::Stream(stream) => act(stream),
        };
        match outcome {
            Err(error) if self.ignores_broken_pipe && error.kind() == io::ErrorKind::BrokenPipe => {
                act(&mut io::sink())
            }
            outcome => outcome.map_err(|error| with_name(&self.name, &error)),
        }
    }
}

fn with_name(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", printable(name)))
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|stream| stream.flush())
    }
}
