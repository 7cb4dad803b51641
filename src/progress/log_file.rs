//! The file `progress/ID.tsv` of each profile. An entry is one line, which is appended and has its
//! own version, so a damaged or newer line costs no other.

use std::{
    io::{self, Read},
    path::PathBuf,
};

use bevy::{math::I16Vec2, prelude::*};
use chrono::{DateTime, SecondsFormat};

use super::entry::{Category, Entry, SuccessRate};
use crate::{
    career::Profiles,
    output::printable,
    platform::{files, storage},
    recording::{escape_formula, write_csv},
    settings::{Notices, SettingsFolder},
};

const VERSION: &str = "1";

pub(super) fn plugin(app: &mut App) {
    let folder =
        app.world().get_resource::<SettingsFolder>().map(|folder| folder.0.join("progress"));
    app.insert_resource(ProgressLog { folder, ..default() })
        .add_systems(Last, remove_deleted.run_if(resource_changed::<Profiles>));
}

#[derive(Resource, Default)]
pub(crate) struct ProgressLog {
    folder: Option<PathBuf>,
    /// The profile whose entries have been read.
    profile: Option<u32>,
    entries: Vec<Entry>,
    /// The lines of that profile's file that could not be read. They stay in the file.
    pub unreadable: usize,
}

impl ProgressLog {
    fn path(&self, profile: u32) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{profile}.tsv")))
    }

    /// The entries of a profile, oldest first. Its file is read when they are first asked for.
    pub fn entries(&mut self, profile: u32, notices: &mut Notices) -> &[Entry] {
        if self.profile.replace(profile) != Some(profile) {
            let mut bytes = Vec::new();
            let read = self.path(profile).map(|path| files::open(&path)?.read_to_end(&mut bytes));
            if let Some(Err(error)) =
                read.filter(|it| it.as_ref().is_err_and(|it| it.kind() != io::ErrorKind::NotFound))
            {
                notices.post(format!("Your progress cannot be read: {error}"));
            }
            (self.entries, self.unreadable) = parse(&String::from_utf8_lossy(&bytes));
        }
        &self.entries
    }

    pub(super) fn add(&mut self, profile: u32, entry: Entry) -> io::Result<()> {
        let (path, line) = (self.path(profile), format!("\n{}", to_line(&entry)));
        if self.profile == Some(profile) {
            self.entries.push(entry);
        }
        // The line break comes first, so that an entry never joins one that a crash has cut short.
        path.map_or(Ok(()), |path| storage::append(&path, &line))
    }

    /// Writes the entries that have been read, with a row for each.
    pub fn write_csv(&self, output: impl io::Write) -> io::Result<()> {
        let counts = Category::ALL.iter().flat_map(|it| {
            ["landed", "balls"].map(|count| format!("{}_{count}", it.name().replace(' ', "_")))
        });
        let columns = ["date", "kind", "title", "score", "conceded", "unranked", "landed", "balls"]
            .map(String::from);
        let row = |entry: &Entry| {
            let words = [
                entry.date.to_rfc3339_opts(SecondsFormat::Secs, false),
                if entry.conceded.is_some() { "match" } else { "drill" }.into(),
                escape_formula(&entry.title),
                entry.score.to_string(),
                entry.conceded.map(|games| games.to_string()).unwrap_or_default(),
                entry.is_unranked.to_string(),
            ];
            words.into_iter().chain(counts_of(entry)).collect()
        };
        write_csv(output, columns.into_iter().chain(counts), self.entries.iter().map(row))
    }
}

fn counts_of(entry: &Entry) -> impl Iterator<Item = String> {
    [entry.total]
        .into_iter()
        .chain(entry.rates)
        .flat_map(|rate| [rate.landed, rate.balls])
        .map(|it| it.to_string())
}

/// The version, date, title, score, games conceded, 1 if unranked, counts and landings, between tabs.
/// The last field is a full stop, which shows that the line is whole.
pub(super) fn to_line(entry: &Entry) -> String {
    let landings =
        entry.landings.iter().flat_map(|place| place.to_array()).map(|it| it.to_string());
    [
        VERSION.into(),
        entry.date.to_rfc3339_opts(SecondsFormat::Secs, false),
        printable(&entry.title),
        entry.score.to_string(),
        entry.conceded.map(|games| games.to_string()).unwrap_or_default(),
        u8::from(entry.is_unranked).to_string(),
        counts_of(entry).collect::<Vec<_>>().join(" "),
        landings.collect::<Vec<_>>().join(" "),
        ".".into(),
    ]
    .join("\t")
}

/// The entries, and the number of lines that are not one.
pub(super) fn parse(text: &str) -> (Vec<Entry>, usize) {
    let lines =
        || text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
    let entries: Vec<_> = lines().filter_map(from_line).collect();
    let unreadable = lines().count() - entries.len();
    (entries, unreadable)
}

fn from_line(line: &str) -> Option<Entry> {
    fn pairs<T: std::str::FromStr + Copy>(field: &str) -> Option<Vec<[T; 2]>> {
        let numbers: Vec<T> =
            field.split_ascii_whitespace().map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let (pairs, []) = numbers.as_chunks() else { return None };
        Some(pairs.to_vec())
    }
    let fields: Vec<_> = line.split('\t').collect();
    let [VERSION, date, title, score, conceded, unranked, counts, landings, "."] = fields[..]
    else {
        return None;
    };
    let rate =
        |[landed, balls]: [u32; 2]| (landed <= balls).then_some(SuccessRate { landed, balls });
    let rates: Vec<_> = pairs(counts)?.into_iter().map(rate).collect::<Option<_>>()?;
    let (total, rates) = rates.split_first()?;
    Some(Entry {
        date: DateTime::parse_from_rfc3339(date).ok()?,
        title: title.into(),
        score: score.parse().ok()?,
        conceded: if conceded.is_empty() { None } else { Some(conceded.parse().ok()?) },
        is_unranked: unranked == "1",
        total: *total,
        rates: rates.try_into().ok()?,
        landings: pairs(landings)?.into_iter().map(I16Vec2::from).collect(),
    })
}

/// Removes the file of a profile that the user has deleted.
fn remove_deleted(
    profiles: Res<Profiles>,
    mut log: ResMut<ProgressLog>,
    mut known: Local<Vec<u32>>,
) {
    let before = std::mem::replace(&mut *known, profiles.all().iter().map(|it| it.id).collect());
    for id in before.into_iter().filter(|id| !known.contains(id)) {
        log.profile = None;
        log.path(id).map(|path| storage::remove(&path));
    }
}
