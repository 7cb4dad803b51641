//! The frame loop of `sidespin render`, which needs the feature `game`.

use std::io::Write;

use bevy::{prelude::default, tasks::block_on};

use super::options::Render;
use crate::{
    cli::{
        choices::QualityChoice,
        failure::{Failure, print_stderr},
        graphics::{NO_ADAPTER, bevy_plugins, has_adapter},
        outputs::refuse_overwrite,
        progress::Progress,
    },
    film::{FilmSettings, FilmWriter, Format, OffscreenRenderer, Pacing, numbered},
    output::{has_extension, printable},
    physics::Clock,
    platform::OutputFile,
    recording::RunSource,
    ui::Captions,
};

/// The length of a film whose scene does not say when it is over, s.
const DEFAULT_SECONDS: f64 = 5.0;

pub(super) fn film(options: &Render, run_source: &RunSource) -> Result<(), Failure> {
    let format = match &options.out {
        out if has_extension(out, "gif") => Format::Gif,
        out if has_extension(out, "mp4") => Format::Mp4,
        out if has_extension(out, "png") => Format::Png,
        _ => Format::Ppm,
    };
    let Render { fps, speed, contact_speed, from, .. } = *options;
    let (pacing, span) =
        (Pacing { fps, speed, contact_speed }, from..from + length(options, run_source)?);
    // The limit is tried first without the contacts, since finding those takes a whole run.
    pacing.frames(span.clone(), &[]).map_err(Failure::Usage)?;
    let contacts = block_on(pacing.contacts(run_source, span.end))?;
    let frames = pacing.frames(span, &contacts).map_err(Failure::Usage)?;
    let (count, is_one_file) = (frames.len() as u32, matches!(format, Format::Gif | Format::Mp4));
    let file = |index| match is_one_file {
        true => options.out.clone(),
        false => numbered(&options.out, index, count),
    };
    let files = if is_one_file { 1 } else { count };
    for path in (0..files).map(file).filter(|path| path.exists()) {
        refuse_overwrite(run_source.scene(), &[("--out", Some(&path))])?;
    }
    run_source.warnings().iter().for_each(print_stderr);
    let mut footage = FilmWriter::create(&options.out, format, options.size, options.fps, count)?;
    if !has_adapter() {
        return Err(Failure::Run(NO_ADAPTER.into()));
    }

    let mut progress = Progress::new(count.into(), "frames");
    let mut studio =
        OffscreenRenderer::new(bevy_plugins(), default(), run_source, &setup(options))?;
    for (frame, drawn) in frames.into_iter().zip(1..) {
        footage.add(&block_on(studio.picture(frame))?)?;
        progress.set(drawn);
    }
    footage.commit()?;
    drop(progress);

    let [first, last, next] = [0, files - 1, files].map(file);
    if !is_one_file && next.exists() {
        print_stderr(&format!("warning: {} and on are left from an earlier film", next.display()));
    }
    let until = if files > 1 { format!(" to {}", last.display()) } else { String::new() };
    let frames = if count > 1 { "frames" } else { "frame" };
    let report = printable(format_args!("Wrote {count} {frames}: {}{until}", first.display()));
    Ok(writeln!(OutputFile::stdout(), "{report}")?)
}

/// The simulated seconds to film.
fn length(options: &Render, run_source: &RunSource) -> Result<f64, Failure> {
    let Render { from, seconds, .. } = *options;
    let repeat = run_source.scene().repeat().map(f64::from).filter(|end| *end > from);
    let RunSource::Replay(replay) = run_source else {
        return Ok(seconds.or(repeat.map(|end| end - from)).unwrap_or(DEFAULT_SECONDS));
    };
    match Clock::at(replay.ticks()).seconds() {
        end if from > end => {
            Err(Failure::Usage(format!("--from is past the replay's end, at {end:.2} s")))
        }
        end => Ok(seconds.unwrap_or(end).min(end - from)),
    }
}

fn setup(options: &Render) -> FilmSettings {
    FilmSettings {
        size: options.size,
        quality: options.quality.map(QualityChoice::quality),
        view: options.view.view(),
        speed: options.speed,
        ball_scale: options.ball_scale,
        captions: Captions {
            labels: !options.no_captions,
            spin: options.spin,
            forces: options.forces,
            text: options.caption.clone().unwrap_or_default(),
        },
    }
}
