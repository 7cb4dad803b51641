//! Reads tracks and the table's corners from text, and settles their units and axes.

use std::{collections::HashMap, io::Read, path::Path};

use bevy::prelude::*;

use super::{
    camera::Camera,
    model::court,
    options::{LengthUnit, Options, Origin, TimeUnit},
    table::{self, Row, heading},
    track::Track,
};
use crate::platform::files;

const MAX_MEBIBYTES: u64 = 16;
const MAX_TRACKS: usize = 1_000;
const MAX_POINTS: usize = 20_000;

/// A usual step of this many seconds or more would leave no shot in a track.
const MAX_STEP: f64 = 0.25;

/// A track whose points are further from the table than this, m, is in another unit.
const MAX_DISTANCE: f32 = 20.0;

pub(crate) fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = files::open(path)
        .and_then(|file| file.take((MAX_MEBIBYTES << 20) + 1).read_to_end(&mut bytes));
    match read.map_err(|error| format!("{} cannot be read: {error}", path.display()))? as u64 {
        length if length > MAX_MEBIBYTES << 20 => {
            Err(format!("{} is larger than the limit of {MAX_MEBIBYTES} MiB", path.display()))
        }
        _ => Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned()),
    }
}

/// A header, and the rows around it.
struct Sheet {
    above: Vec<Row>,
    header: Row,
    /// The name and the unit of each column.
    headings: Vec<(String, String)>,
    body: Vec<Row>,
}

impl Sheet {
    /// The header is the first row that has a column with one of the names of each of `needed`.
    fn find(text: &str, needed: &[&[&str]]) -> Option<Self> {
        let headings = |row: &Row| row.cells.iter().map(|cell| heading(cell)).collect::<Vec<_>>();
        let mut above = table::rows(text);
        let is_header = |row: &Row| {
            needed.iter().all(|names| headings(row).iter().any(|it| names.contains(&it.0.as_str())))
        };
        let body = above.split_off(above.iter().position(is_header)? + 1);
        let header = above.pop()?;
        Some(Self { above, headings: headings(&header), header, body })
    }

    fn columns(&self, name: &str) -> Vec<usize> {
        (0..self.headings.len()).filter(|column| self.headings[*column].0 == name).collect()
    }

    /// The numbers in `columns` of `row`, unless one is missing.
    fn numbers(&self, row: &Row, columns: &[usize]) -> Result<Option<Vec<f64>>, String> {
        if row.cells.iter().skip(self.headings.len()).any(|cell| !cell.is_empty()) {
            return Err(format!(
                "line {} has more cells than the header; with decimal commas, separate cells by semicolons or tabs",
                row.line
            ));
        }
        let read =
            |column: &usize| match row.cells.get(*column).filter(|cell| !table::is_missing(cell)) {
                None => Ok(None),
                Some(cell) => table::number(cell).map(Some).ok_or_else(|| {
                    let shown: String = cell.chars().take(40).collect();
                    format!(
                        "line {}: \"{shown}\" in the column `{}` is not a number",
                        row.line, self.headings[*column].0
                    )
                }),
            };
        columns.iter().map(read).collect()
    }

    /// Whether `row` is a comment, a note with no number, or the header again.
    fn is_note(&self, row: &Row) -> bool {
        row.cells[0].starts_with('#')
            && row.cells.iter().filter(|it| table::number(it).is_some()).count() < 3
            || row.cells.iter().all(|cell| table::number(cell).is_none())
    }
}

const TIMES: &[&str] = &["t", "time", "timestamp", "frame"];

/// Whether `text` is a table of corners, and not a track.
#[cfg(feature = "game")]
pub(crate) fn is_corners(text: &str) -> bool {
    Sheet::find(text, &[&["z"], &["u"]])
        .is_some_and(|sheet| TIMES.iter().all(|name| sheet.columns(name).is_empty()))
}

/// A track in its file's units: its name, and the time and coordinates of each point.
type RawTrack = (String, Vec<(f64, Vec3)>);

/// Reads every track in `text`. With `corners` they are in a camera's picture, and otherwise in 3D.
pub(crate) fn read_tracks(
    text: &str,
    corners: Option<&str>,
    options: &Options,
) -> Result<Vec<Track>, String> {
    let sheet = Sheet::find(text, &[TIMES, &["x", "u"], &["y", "v"]]).ok_or(
        "no header names the columns: a track needs `t,x,y,z`, or from one camera `t,u,v` or an export \
         of positions from Tracker or Kinovea",
    )?;
    let has = |name| !sheet.columns(name).is_empty();
    let names: &[&str] = match (corners, has("u") && has("v"), has("z") && has("x") && has("y")) {
        (None, _, true) => &["x", "y", "z"],
        (None, ..) => return Err("the track is from one camera, so it needs the table's corners and the picture's size: give --corners and --size".into()),
        (_, true, _) => &["u", "v"],
        (_, _, true) => return Err("the track is in 3D, so it needs no --corners".into()),
        _ => &["x", "y"],
    };
    let time =
        TIMES.iter().find_map(|name| sheet.columns(name).first().copied()).unwrap_or_default();
    let mut raw = raw_tracks(&sheet, time, names)?;
    let per_second = time_base(&sheet.headings[time], &raw, options)?;
    for (_, points) in &mut raw {
        points.retain(|(time, _)| options.from.is_none_or(|from| *time >= from));
        points.iter_mut().for_each(|(time, _)| *time /= per_second);
    }
    let all = || raw.iter().flat_map(|(_, points)| points).map(|(_, point)| *point);
    let (camera, unit, convert): (_, _, Box<dyn Fn(Vec3) -> Vec3>) = match corners {
        Some(corners) => {
            let size = options.size.ok_or("a track from one camera needs the size of its picture: give --size, such as 1920x1080")?.as_vec2();
            let origin = options.origin.unwrap_or(if names[0] == "u" {
                Origin::TopLeft
            } else {
                Origin::Centre
            });
            let scale = options.scale.unwrap_or(1.0) as f32;
            let pixel = move |point: Vec2| origin.to_top_left(point * scale, size);
            let camera = Camera::calibrate(read_corners(corners)?.map(pixel), size)?;
            if 2 * all().filter(|point| !camera.sees(pixel(point.xy()))).count() > all().count() {
                return Err(
                    "most of the track is outside the picture: check --size and --origin".into()
                );
            }
            (Some(camera), scale.recip(), Box::new(move |point| pixel(point.xy()).extend(0.0)))
        }
        None => {
            let written = sheet
                .columns("x")
                .first()
                .and_then(|column| sheet.headings[*column].1.parse().ok());
            let LengthUnit(per_metre) = options.unit.or(written).unwrap_or(LengthUnit(1.0));
            if 2 * all().filter(|point| point.length() > MAX_DISTANCE * per_metre).count()
                > all().count()
            {
                return Err(format!(
                    "the points are over {MAX_DISTANCE} m from the table: give their unit, as --unit cm or --unit mm"
                ));
            }
            let axes = options.axes.map_or(Mat3::IDENTITY, |axes| axes.0);
            let rise = options
                .table_height
                .map_or(0.0, |height| court().centre.y - height as f32 / per_metre);
            (None, per_metre, Box::new(move |point| axes * point / per_metre + Vec3::Y * rise))
        }
    };
    let track = |(name, points): RawTrack| {
        let (times, points) =
            points.into_iter().map(|(time, point)| (time, convert(point))).unzip();
        Track { name, times, points, camera, file_units: unit }
    };
    Ok(raw.into_iter().map(track).collect())
}

/// The tracks in order of appearance, each in order of time. Several come side by side in sets of
/// columns, under a column `track`, or each after a line such as `# NAME`.
fn raw_tracks(sheet: &Sheet, time: usize, names: &[&str]) -> Result<Vec<RawTrack>, String> {
    let columns: Vec<_> = names.iter().map(|name| sheet.columns(name)).collect();
    let sets = columns.iter().map(Vec::len).min().unwrap_or_default();
    let label = sheet.columns("track").first().copied();
    let set_name = |set: usize| {
        let column = columns[0][set];
        let kinovea = sheet.header.cells[column].split_once('/').map(|(name, _)| name);
        let tracker = sheet.above.last().and_then(|row| row.cells.get(column)).filter(|_| sets > 1);
        kinovea
            .or(tracker.map(String::as_str))
            .filter(|name| !name.is_empty())
            .map_or((set + 1).to_string(), str::to_owned)
    };
    if sets > MAX_TRACKS {
        return Err(format!("the file has more than the limit of {MAX_TRACKS} tracks"));
    }
    let (mut tracks, mut known, mut section) = (Vec::<RawTrack>::new(), HashMap::new(), None);
    for row in &sheet.body {
        if sheet.is_note(row) {
            let is_kinovea = sheet.header.cells[0].starts_with('#') && row.cells[0] == "#";
            section = if is_kinovea { Some(row.cells[1..].join(" ")) } else { section };
            continue;
        }
        // An empty label is that of the row above.
        let labelled = label.and_then(|column| row.cells.get(column)).filter(|it| !it.is_empty());
        section = labelled.cloned().or(section);
        for set in 0..sets {
            let wanted: Vec<_> =
                [time].into_iter().chain(columns.iter().map(|all| all[set])).collect();
            let Some(numbers) = sheet.numbers(row, &wanted)? else { continue };
            let name = section.clone().unwrap_or_else(|| set_name(set));
            let index = *known.entry((set, name.clone())).or_insert_with(|| {
                tracks.push((name, Vec::new()));
                tracks.len() - 1
            });
            let point = [1, 2, 3]
                .map(|part| numbers.get(part).map_or(0.0, |it| it.clamp(-1e9, 1e9) as f32));
            tracks[index].1.push((numbers[0], point.into()));
            if tracks.len() > MAX_TRACKS || tracks[index].1.len() > MAX_POINTS {
                return Err(format!(
                    "the file passes the limit of {MAX_TRACKS} tracks, or of {MAX_POINTS} points in one"
                ));
            }
        }
    }
    for (name, points) in &mut tracks {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points.dedup();
        if let Some([(time, _), _]) = points.array_windows().find(|[a, b]| a.0 == b.0) {
            return Err(format!(
                "track {name} has two points at the time {time}: export times with more digits, or name each shot in a column `track`"
            ));
        }
    }
    if tracks.is_empty() { Err("there are no points under the header".into()) } else { Ok(tracks) }
}

/// How many of the file's units of time make a real second.
fn time_base(
    (name, unit): &(String, String),
    tracks: &[RawTrack],
    options: &Options,
) -> Result<f64, String> {
    let given = options
        .fps
        .or(options.time_unit.or(unit.parse().ok()).map(|TimeUnit(per_second)| per_second));
    let per_second = given.unwrap_or(1.0) * options.slow_motion.unwrap_or(1.0);
    let mut steps: Vec<_> = tracks
        .iter()
        .flat_map(|(_, points)| points.array_windows().map(|[a, b]| b.0 - a.0))
        .collect();
    steps.sort_by(f64::total_cmp);
    match steps.get(steps.len() / 2) {
        _ if name == "frame" && options.fps.is_none() => {
            Err("the times are frame numbers: give the frame rate, as --fps 60".into())
        }
        Some(step) if step / per_second >= MAX_STEP => Err(format!(
            "the points are {} apart in time, which is too long for seconds: give --time-unit ms or us, --fps for frame numbers, or --slow-motion",
            (step * 1e3).round() / 1e3
        )),
        _ => Ok(per_second),
    }
}

/// The corners in the file's own pixels, in the order of [`Camera::corners`].
fn read_corners(text: &str) -> Result<[Vec2; 4], String> {
    let sheet = Sheet::find(text, &[&["x"], &["y"], &["z"], &["u"], &["v"]])
        .ok_or("the corners need a header with the columns `x,y,z,u,v`")?;
    let columns = ["x", "y", "z", "u", "v"].map(|name| sheet.columns(name)[0]);
    let rows = sheet
        .body
        .iter()
        .filter(|row| !sheet.is_note(row))
        .filter_map(|row| sheet.numbers(row, &columns).transpose());
    let rows: Vec<_> =
        rows.collect::<Result<_, _>>().map_err(|error| format!("in the corners, {error}"))?;
    if rows.len() != 4 {
        return Err(format!("the corners need 4 rows, and have {}", rows.len()));
    }
    let mut pixels = [Vec2::ZERO; 4];
    for (pixel, corner) in pixels.iter_mut().zip(Camera::corners()) {
        let row = rows
            .iter()
            .find(|row| Vec3::from([0, 1, 2].map(|part| row[part] as f32)).distance(corner) < 0.02);
        let row = row.ok_or_else(|| {
            format!(
                "the corners have no row for x = {}, y = {}, z = {}",
                corner.x, corner.y, corner.z
            )
        })?;
        *pixel = Vec2::from([3, 4].map(|part| row[part].clamp(-1e9, 1e9) as f32));
    }
    Ok(pixels)
}
