//! Reads and validates a replay file.

use std::{
    collections::BTreeMap,
    io::{self, Read},
    path::Path,
    sync::Arc,
};

use bevy::platform::collections::HashMap;
use flate2::bufread::GzDecoder;
use thiserror::Error;

use super::{
    data::Replay,
    records::{self, MAGIC, MAX_BYTES, MAX_MEBIBYTES, ReplayRecord, VERSION, WRAP_MODES},
};
use crate::{
    output::has_extension,
    physics::BodyId,
    platform::files,
    recording::{
        events::Event,
        track::{BodyInfo, PoseFrame, Track},
    },
    scene::{Diagnostic, ModelUser, SceneArchive},
    soft::{ClothShape, JellyShape},
};

// These limit records that take far more memory than file space.
/// The limit on base scenes, on models and on jellies.
const MAX_PER_KIND: usize = 1_000;
const MAX_BODY_RECORDS: usize = 1_000_000;
const MAX_CLOTH_BYTES: usize = 2 * MAX_BYTES as usize;

#[derive(Error, Debug)]
pub(super) enum ReplayError {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("this is not a Sidespin replay")]
    NotAReplay,
    #[error("the replay has version {0}, and this Sidespin reads up to {VERSION}")]
    Newer(u32),
    #[error("the replay is larger than the limit of {MAX_MEBIBYTES} MiB")]
    Oversized,
    #[error("the replay is cut short")]
    Truncated,
    #[error("the replay is damaged: {0}")]
    Damaged(&'static str),
    #[error("the replay's scene is damaged: {}", .0.message())]
    Scene(Diagnostic),
}

/// Whether `path` is meant as a replay, by its name or by how it begins.
pub(in crate::recording) fn is_replay(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    has_extension(path, Replay::EXTENSION)
        // What is read from a pipe could not be read again as a scene.
        || files::is_file(path)
            && files::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == MAGIC
}

impl Replay {
    pub const EXTENSION: &str = "replay";

    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        read_file(path).and_then(|bytes| Self::read(&bytes, Some(path))).map_err(|error| {
            let help = match error {
                ReplayError::Newer(_) => Some("open it with a newer Sidespin"),
                ReplayError::Truncated | ReplayError::Damaged(_) => {
                    Some("copy or download it again")
                }
                _ => None,
            };
            Diagnostic::error(&path.display().to_string(), error).help(help.map(str::to_owned))
        })
    }

    pub(super) fn read(bytes: &[u8], file: Option<&Path>) -> Result<Self, ReplayError> {
        let (unpacked, mut reader) = (unpack(bytes)?, RecordReader::default());
        let mut rest = &unpacked[..];
        while !rest.is_empty() {
            let record;
            (record, rest) = postcard::take_from_bytes(rest)
                .map_err(|_| ReplayError::Damaged("a record cannot be read"))?;
            reader.add_record(record).map_err(ReplayError::Damaged)?;
        }
        let RecordReader { archive, track, .. } = reader;
        if archive.texts.is_empty() || track.frames.first_tick() != Some(0) {
            return Err(ReplayError::Damaged("its scene or its first frame is missing"));
        }
        Ok(Self {
            scene: archive.unpack(file).map_err(ReplayError::Scene)?,
            track: Arc::new(track),
        })
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, ReplayError> {
    let file = files::open(path)?;
    if files::size(path)? > MAX_BYTES {
        return Err(ReplayError::Oversized);
    }
    read_within_limit(file)?.ok_or(ReplayError::Oversized)
}

fn read_within_limit(source: impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= MAX_BYTES).then_some(bytes))
}

/// The records' bytes, once the header and the checksum have been found right.
pub(super) fn unpack(bytes: &[u8]) -> Result<Vec<u8>, ReplayError> {
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        return Err(if MAGIC.starts_with(bytes) {
            ReplayError::Truncated
        } else {
            ReplayError::NotAReplay
        });
    };
    let (version, mut rest) = rest.split_first_chunk().ok_or(ReplayError::Truncated)?;
    match u32::from_le_bytes(*version) {
        0 => return Err(ReplayError::Damaged("it has no version")),
        1..=VERSION => {}
        newer => return Err(ReplayError::Newer(newer)),
    }
    match read_within_limit(GzDecoder::new(&mut rest)) {
        Ok(Some(unpacked)) if rest.is_empty() => Ok(unpacked),
        Ok(Some(_)) => Err(ReplayError::Damaged("something follows its end")),
        Ok(None) => Err(ReplayError::Oversized),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(ReplayError::Truncated),
        Err(_) => Err(ReplayError::Damaged("it does not match its checksum")),
    }
}

struct RecordReader {
    archive: SceneArchive,
    bodies: BTreeMap<u32, Arc<BodyInfo>>,
    ids_by_name: Option<HashMap<String, BodyId>>,
    body_records: usize,
    track: Track,
}

impl Default for RecordReader {
    fn default() -> Self {
        let (archive, bodies) = Default::default();
        Self { archive, bodies, ids_by_name: None, body_records: 0, track: Track::unbounded() }
    }
}

/// Gives `tick` back if it may come after the `last` one.
fn follows(last: Option<u64>, tick: u64) -> Result<u64, &'static str> {
    let in_order = last < Some(tick) && tick <= Replay::MAX_TICKS;
    in_order.then_some(tick).ok_or("a tick is out of order, or past ten minutes")
}

impl RecordReader {
    /// Adds a record, or says what is wrong with it.
    fn add_record(&mut self, record: ReplayRecord) -> Result<(), &'static str> {
        match record {
            ReplayRecord::Title(title) => self.archive.title = title.into_owned(),
            ReplayRecord::Text(text) => self.archive.texts.push(text.into_owned()),
            ReplayRecord::Actor { id, name, ball } => {
                let ball =
                    ball.map(|ball| ball.read().ok_or("a ball is impossible")).transpose()?;
                self.bodies
                    .insert(id, Arc::new(BodyInfo { id: BodyId(id), name: name.into(), ball }));
                self.body_records += 1;
            }
            ReplayRecord::Frame { tick, poses } => {
                let frame = poses.into_iter().map(|(id, motion, rotation)| {
                    let info = self.bodies.get(&id).ok_or("a pose belongs to no body")?;
                    let pose = records::pose(motion, rotation).ok_or("a pose is impossible")?;
                    Ok((info.clone(), pose))
                });
                let frame = frame.collect::<Result<PoseFrame, &'static str>>()?;
                if !frame.is_sorted_by(|a, b| a.0.id < b.0.id) {
                    return Err("a frame's bodies are out of order");
                }
                self.track.add_frame(follows(self.track.frames.last_tick(), tick)?, frame);
            }
            ReplayRecord::Cloths { tick, shapes } => {
                let shapes = shapes.into_iter().map(|(id, rows, displacements)| {
                    (BodyId(id), ClothShape { rows, displacements: displacements.into() })
                });
                let tick = follows(self.track.cloths.last_tick(), tick)?;
                self.track.cloths.add(tick, shapes.collect());
            }
            ReplayRecord::Model { users, model } => {
                let model = Arc::new(model.read().ok_or("a model is impossible")?);
                self.archive
                    .models
                    .push((users.into_iter().map(ModelUser::Jelly).collect(), model));
            }
            ReplayRecord::ModelDetails { meshes, wraps } => {
                let (users, model) = self.archive.models.last_mut().ok_or("a model is missing")?;
                // Those of an earlier record are replaced, so that the list stays bounded.
                users.retain(|user| matches!(user, ModelUser::Jelly(_)));
                users.extend(meshes.into_iter().map(|(document, path)| ModelUser::Meshes {
                    document: document as usize,
                    path,
                }));
                let mode = |index: u8| WRAP_MODES.get(usize::from(index)).copied();
                let wraps = wraps.into_iter().map(|[u, v]| Some([mode(u)?, mode(v)?]));
                Arc::make_mut(model).wraps =
                    wraps.collect::<Option<_>>().ok_or("a model is impossible")?;
            }
            ReplayRecord::Jelly { id, tick, pieces, nodes } => {
                if !nodes.iter().all(|node| records::are_in_range(node.as_ref())) {
                    return Err("a jelly's shape is impossible");
                }
                let tick = follows(self.track.jellies.last_tick(BodyId(id)), tick)?;
                let shape = JellyShape { pieces: pieces.into(), nodes: nodes.into() };
                self.track.jellies.add(BodyId(id), tick, shape);
            }
            ReplayRecord::Air { id, density } => {
                let info = self.bodies.get_mut(&id).and_then(Arc::get_mut);
                let ball = info.and_then(|info| info.ball.as_mut());
                let ball = ball.filter(|_| density >= 0.0 && records::are_in_range([&density]));
                ball.ok_or("a ball's air is impossible")?.0.air_density = Some(density);
            }
            ReplayRecord::Events { tick, events } => {
                // Version 1 has only names, and lists all bodies before any event.
                let ids = self.ids_by_name.get_or_insert_with(|| {
                    self.bodies.values().map(|info| (info.name.clone(), info.id)).collect()
                });
                let events = events.into_iter().map(|record| {
                    let event = record.read([None; 2], None)?;
                    let id = |name: &String| ids.get(name).copied().filter(|_| !name.is_empty());
                    Some(Event { ids: [&event.name, &event.other].map(id), ..event })
                });
                let events = events.collect();
                self.add_events(tick, events)?;
            }
            ReplayRecord::EventsWithIds { tick, events } => {
                self.add_events(
                    tick,
                    events.into_iter().map(|(it, ids)| it.read(ids, None)).collect(),
                )?;
            }
            ReplayRecord::EventsWithApproach { tick, events } => {
                let events = events.into_iter().map(|(it, ids, before)| it.read(ids, before));
                self.add_events(tick, events.collect())?;
            }
        }
        let counts =
            [self.archive.texts.len(), self.archive.models.len(), self.track.jellies.count()];
        let is_within_limits = counts.iter().all(|length| *length <= MAX_PER_KIND)
            && self.body_records <= MAX_BODY_RECORDS
            && self.track.cloths.bytes() <= MAX_CLOTH_BYTES;
        is_within_limits.then_some(()).ok_or("it has too many bases or bodies")
    }

    fn add_events(&mut self, tick: u64, events: Option<Vec<Event>>) -> Result<(), &'static str> {
        let tick = follows(self.track.events.last_tick(), tick)?;
        self.track.add_events(tick, events.ok_or("an event is impossible")?);
        Ok(())
    }
}
