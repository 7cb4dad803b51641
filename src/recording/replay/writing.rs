//! Writes a replay file.

use std::{
    io::{self, Write},
    path::Path,
    sync::Arc,
};

use bevy::platform::collections::HashMap;
use flate2::{Compression, write::GzEncoder};

use super::{
    data::Replay,
    models::ModelRecord,
    records::{
        BallRecord, EventRecord, MAGIC, MAX_BYTES, MAX_MEBIBYTES, ReplayRecord, VERSION,
        WRAP_MODES, index_of, motion_record,
    },
};
use crate::{
    platform::OutputFile,
    scene::{ModelUser, SceneArchive},
};

impl Replay {
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let mut output = OutputFile::create(path)?;
        self.write(&mut output)?;
        output.commit()
    }

    pub fn write(&self, output: &mut impl Write) -> io::Result<()> {
        output.write_all(MAGIC)?;
        output.write_all(&VERSION.to_le_bytes())?;
        // Poses are mostly noise to a compressor, so working harder gains little.
        let (mut packed, mut size) = (GzEncoder::new(output, Compression::fast()), 0);
        self.each_record(|record| {
            let bytes = postcard::to_stdvec(&record).map_err(io::Error::other)?;
            size += bytes.len() as u64;
            if size > MAX_BYTES {
                let reason = format!("the replay would pass the limit of {MAX_MEBIBYTES} MiB");
                return Err(io::Error::other(reason));
            }
            packed.write_all(&bytes)
        })?;
        packed.finish().map(drop)
    }

    fn each_record(&self, mut emit: impl FnMut(ReplayRecord) -> io::Result<()>) -> io::Result<()> {
        let archive = SceneArchive::of(&self.scene);
        emit(ReplayRecord::Title(archive.title.into()))?;
        archive.texts.into_iter().try_for_each(|text| emit(ReplayRecord::Text(text.into())))?;
        for (users, model) in archive.models {
            let (mut jellies, mut meshes) = (Vec::new(), Vec::new());
            for user in users {
                match user {
                    ModelUser::Jelly(name) => jellies.push(name),
                    ModelUser::Meshes { document, path } => meshes.push((document as u32, path)),
                }
            }
            emit(ReplayRecord::Model { users: jellies, model: ModelRecord::of(&model) })?;
            let wraps = model.wraps.iter().map(|both| both.map(|mode| index_of(mode, &WRAP_MODES)));
            emit(ReplayRecord::ModelDetails { meshes, wraps: wraps.collect() })?;
        }
        let mut written = HashMap::new();
        for (tick, frame) in self.track.frames.iter() {
            let mut poses = Vec::with_capacity(frame.len());
            for (info, pose) in frame {
                if written.insert(info.id, info).is_none_or(|old| !Arc::ptr_eq(old, info)) {
                    let (name, ball) = (info.name.as_str().into(), info.ball.map(BallRecord::of));
                    emit(ReplayRecord::Actor { id: info.id.0, name, ball })?;
                    if let Some(density) = info.ball.and_then(|(ball, ..)| ball.air_density) {
                        emit(ReplayRecord::Air { id: info.id.0, density })?;
                    }
                }
                poses.push((info.id.0, motion_record(pose.motion), pose.rotation));
            }
            emit(ReplayRecord::Frame { tick, poses })?;
        }
        for (tick, shapes) in self.track.cloths.iter() {
            let shapes =
                shapes.iter().map(|(id, shape)| (id.0, shape.rows, shape.displacements[..].into()));
            emit(ReplayRecord::Cloths { tick, shapes: shapes.collect() })?;
        }
        for (id, tick, shape) in self.track.jellies.iter() {
            let (pieces, nodes) = (shape.pieces[..].into(), shape.nodes().into());
            emit(ReplayRecord::Jelly { id: id.0, tick, pieces, nodes })?;
        }
        self.track.events.iter().try_for_each(|(tick, events)| {
            let records = events.iter().map(|event| {
                let ids = event.ids.map(|id| id.map(|id| id.0));
                (EventRecord::of(event), ids, event.before.map(|parts| parts.map(Into::into)))
            });
            emit(ReplayRecord::EventsWithApproach { tick, events: records.collect() })
        })
    }
}
