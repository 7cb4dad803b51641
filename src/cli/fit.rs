//! `sidespin fit`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use bevy::math::UVec2;

use super::{
    failure::{Failure, INTERRUPTED, exit_on_interrupt, print_stderr},
    simulate::svg_file,
};
use crate::{
    fitting::{
        self, Axes, LengthUnit, Options, Origin, TimeUnit, picture_size, positive, read_text,
        read_tracks,
    },
    output::{clash, printable},
    platform::OutputFile,
    scene::nearest,
};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Fit {
    /// A table of t,x,y,z; or from one camera, of t,u,v or as Tracker or Kinovea export it
    #[arg(value_name = "TRACK")]
    file: PathBuf,
    /// For one camera: a table of x,y,z,u,v, with the table's four corners in the track's pixels
    #[arg(long, value_name = "FILE", requires = "size")]
    corners: Option<PathBuf>,
    /// For one camera: the width and height of its picture in pixels
    #[arg(long, value_name = "WxH", value_parser = picture_size, requires = "corners")]
    size: Option<UVec2>,
    /// Write each shot's state and uncertainty as CSV; `-` is standard output
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Write the fitted position at each of the track's times as CSV; `-` is standard output
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// Write a drill whose machine feeds this shot
    #[arg(long, value_name = "SCENE")]
    out: Option<PathBuf>,
    /// Draw the points, the fit and the residuals
    #[arg(long, value_name = "FILE.svg", value_parser = svg_file)]
    plot: Option<PathBuf>,
    /// Fit only the shot of this name, in a file that has several
    #[arg(long, value_name = "NAME")]
    track: Option<String>,
    /// Leave out the points before this time, as the file counts it
    #[arg(long, value_name = "T")]
    from: Option<f64>,
    /// Where pixels count from: top-left (down), centre or bottom-left (up) [default: top-left for u,v and centre for x,y]
    #[arg(long, value_name = "PLACE", requires = "corners")]
    origin: Option<Origin>,
    /// The pixels in one unit of a camera's track that is in lengths
    #[arg(long, value_name = "N", value_parser = positive, requires = "corners")]
    scale: Option<f64>,
    /// The unit of a 3D track: m, cm or mm [default: m]
    #[arg(long, conflicts_with = "corners")]
    unit: Option<LengthUnit>,
    /// The columns of a 3D track that point across the table, up and along it [default: x,y,z]
    #[arg(long, value_name = "A,B,C", allow_hyphen_values = true, conflicts_with = "corners")]
    axes: Option<Axes>,
    /// The height of the table's top in a 3D track, in its unit [default: 0.76 m]
    #[arg(long, value_name = "H", conflicts_with = "corners")]
    table_height: Option<f64>,
    /// The unit of the times: s, ms or us [default: s]
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<TimeUnit>,
    /// Take the times as frame numbers at this rate
    #[arg(long, value_name = "N", value_parser = positive, conflicts_with = "time_unit")]
    fps: Option<f64>,
    /// How many times slower than life the video plays
    #[arg(long, value_name = "X", value_parser = positive)]
    slow_motion: Option<f64>,
}

impl Fit {
    pub fn run(self) -> Result<(), Failure> {
        exit_on_interrupt(INTERRUPTED)?;
        let outputs = [
            ("--results", &self.results),
            ("--path", &self.path),
            ("--out", &self.out),
            ("--plot", &self.plot),
        ];
        let outputs = outputs.map(|(flag, path)| (flag, path.as_deref()));
        if let Some(clash) =
            clash([self.file.as_path()].into_iter().chain(self.corners.as_deref()), &outputs)
        {
            return Err(Failure::Usage(clash));
        }
        let fits = self.fit()?;
        let (first, title) =
            (&fits[0], self.file.file_stem().unwrap_or_default().to_string_lossy());
        let drill =
            self.out.as_ref().map(|_| first.drill(&title)).transpose().map_err(Failure::Run)?;
        let plot = self.plot.as_ref().map(|_| first.svg(&title)).transpose();
        let plot =
            plot.map_err(|error| io::Error::other(format!("cannot draw the plot: {error}")))?;

        let mut files = Vec::new();
        let mut write =
            |path: &Option<PathBuf>, contents: &dyn Fn(&mut OutputFile) -> io::Result<()>| {
                let Some(mut file) = path.as_deref().map(OutputFile::create).transpose()? else {
                    return Ok(());
                };
                contents(&mut file).map(|()| files.push(file))
            };
        write(&self.results, &|file| fitting::Fit::write_results(&fits, file))?;
        write(&self.path, &|file| fitting::Fit::write_paths(&fits, file))?;
        for (path, text) in [(&self.out, drill), (&self.plot, plot)] {
            write(path, &|file| file.write_all(text.as_deref().unwrap_or_default().as_bytes()))?;
        }
        OutputFile::commit_all(files)?;
        if outputs.iter().all(|(_, path)| *path != Some(Path::new("-"))) {
            print_summary(&fits)?;
        }
        Ok(())
    }

    /// At least one fit. Of several tracks, one that cannot be fitted gives only a warning.
    fn fit(&self) -> Result<Vec<fitting::Fit>, Failure> {
        let Self {
            size,
            origin,
            scale,
            unit,
            axes,
            table_height,
            time_unit,
            fps,
            slow_motion,
            from,
            ..
        } = *self;
        let options = Options {
            size,
            origin,
            scale,
            unit,
            axes,
            table_height,
            time_unit,
            fps,
            slow_motion,
            from,
        };
        let failure =
            |error: String| Failure::Run(printable(format!("{}: {error}", self.file.display())));
        let text = read_text(&self.file).map_err(Failure::Run)?;
        let corners = self.corners.as_deref().map(read_text).transpose().map_err(Failure::Run)?;
        let mut tracks = read_tracks(&text, corners.as_deref(), &options).map_err(failure)?;
        if let Some(name) = &self.track {
            let near = nearest(name, tracks.iter().map(|track| track.name.as_str()))
                .unwrap_or_default()
                .to_owned();
            tracks.retain(|track| track.name == *name);
            if tracks.is_empty() {
                return Err(Failure::Usage(format!(
                    "no track is called `{name}`; did you mean `{near}`?"
                )));
            }
        }
        let count = tracks.len();
        if count > 1 && (self.out.is_some() || self.plot.is_some()) {
            let first = &tracks[0].name;
            return Err(Failure::Usage(format!(
                "--out and --plot are of one shot, and the file has {count}: choose one, as with --track \"{first}\""
            )));
        }
        let mut fits = Vec::new();
        for track in tracks {
            let name = printable(&track.name);
            match fitting::Fit::of(track) {
                Ok(fit) => fits.push(fit),
                Err(error) if count == 1 => return Err(failure(error)),
                Err(error) => print_stderr(&format!("warning: track {name} is left out: {error}")),
            }
        }
        if fits.is_empty() {
            Err(failure("none of its tracks could be fitted".into()))
        } else {
            Ok(fits)
        }
    }
}

fn print_summary(fits: &[fitting::Fit]) -> io::Result<()> {
    let mut out = OutputFile::stdout();
    for fit in fits {
        writeln!(out, "Track {}, at {:.3} s", printable(&fit.track.name), fit.track.times[0])?;
        fit.findings()
            .into_iter()
            .chain(fit.caveats())
            .try_for_each(|line| writeln!(out, "  {line}"))?;
    }
    writeln!(
        out,
        "± is one standard deviation. It allows for real balls and tables differing from the model."
    )?;
    out.commit()
}
