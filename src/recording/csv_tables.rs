//! The CSV tables.

use std::{
    io::{self, Write},
    marker::PhantomData,
};

use super::{
    events::Event,
    sampling::{BodyKind, BodyState},
};
use crate::{
    physics::{Forces, Motion, Readings},
    platform::OutputFile,
};

/// What one line of a table holds.
pub(crate) trait CsvRow {
    const COLUMNS: &str;

    fn cells(&self) -> impl Iterator<Item = String>;
}

/// A time, and a body's state.
impl CsvRow for (f64, BodyState) {
    const COLUMNS: &str = "t,name,x,y,z,vx,vy,vz,wx,wy,wz,qx,qy,qz,qw,body";

    fn cells(&self) -> impl Iterator<Item = String> {
        let (time, state) = self;
        let kind = match state.kind {
            BodyKind::Ball => "ball",
            BodyKind::Jelly { .. } => "jelly",
            BodyKind::Solid => "solid",
        };
        [time.to_string(), escape_formula(&state.name)]
            .into_iter()
            .chain(numbers(&state.motion))
            .chain(state.rotation.to_array().map(number))
            .chain([kind.to_owned()])
    }
}

impl CsvRow for (f64, String, Readings) {
    const COLUMNS: &str = "t,name,gravity_x,gravity_y,gravity_z,buoyancy_x,buoyancy_y,buoyancy_z,\
        drag_x,drag_y,drag_z,magnus_x,magnus_y,magnus_z,other_x,other_y,other_z,\
        kinetic_energy,spin_energy,potential_energy,reynolds,spin_ratio";

    fn cells(&self) -> impl Iterator<Item = String> {
        let (time, name, readings) = self;
        let Forces { gravity, buoyancy, drag, magnus, other } = readings.forces;
        let forces =
            [gravity, buoyancy, drag, magnus, other].into_iter().flat_map(|force| force.to_array());
        let rest = [
            readings.kinetic_energy,
            readings.spin_energy,
            readings.potential_energy,
            readings.reynolds,
        ];
        let ratio = readings.spin_ratio.map(number).unwrap_or_default();
        [time.to_string(), escape_formula(name)]
            .into_iter()
            .chain(forces.chain(rest).map(number))
            .chain([ratio])
    }
}

impl CsvRow for Event {
    const COLUMNS: &str = "t,name,kind,other,x,y,z,vx,vy,vz,wx,wy,wz,detail,\
        before_vx,before_vy,before_vz,before_wx,before_wy,before_wz";

    fn cells(&self) -> impl Iterator<Item = String> {
        let words = [
            self.time.to_string(),
            escape_formula(&self.name),
            self.kind.word().to_owned(),
            escape_formula(&self.other),
        ];
        let before = self.before;
        let before =
            (0..6).map(move |at| before.map(|it| number(it[at / 3][at % 3])).unwrap_or_default());
        words
            .into_iter()
            .chain(numbers(&self.motion))
            .chain([escape_formula(&self.detail)])
            .chain(before)
    }
}

/// A table that is being written.
pub(crate) struct CsvTable<R>(csv::Writer<OutputFile>, PhantomData<R>);

impl<R: CsvRow> CsvTable<R> {
    pub fn new(output: OutputFile) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(output);
        row(&mut writer, R::COLUMNS.split(',')).map(|()| Self(writer, PhantomData))
    }

    pub fn write(&mut self, line: &R) -> io::Result<()> {
        row(&mut self.0, line.cells())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    /// The output with every row written, and still to be committed.
    pub fn finish(mut self) -> io::Result<OutputFile> {
        self.flush()?;
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

impl CsvTable<Event> {
    /// Writes a row that marks a jump back to `time`, for the reason `kind`.
    pub fn write_jump(&mut self, kind: &str, time: f64) -> io::Result<()> {
        let time = time.to_string();
        let cells = Event::COLUMNS.split(',').map(|column| match column {
            "t" => time.as_str(),
            "kind" => kind,
            _ => "",
        });
        row(&mut self.0, cells)
    }
}

/// Writes a whole table, and leaves `output` to be committed.
pub(crate) fn write_csv(
    output: impl Write,
    columns: impl Iterator<Item = impl AsRef<str>>,
    mut rows: impl Iterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(output);
    row(&mut writer, columns.map(|name| escape_formula(name.as_ref())))?;
    rows.try_for_each(|cells| row(&mut writer, cells.into_iter()))?;
    writer.flush()
}

/// Keeps the kind of an I/O error, which csv's own conversion hides.
fn row<W: Write>(
    writer: &mut csv::Writer<W>,
    fields: impl Iterator<Item = impl AsRef<[u8]>>,
) -> io::Result<()> {
    writer.write_record(fields).map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })
}

fn numbers(motion: &Motion) -> impl Iterator<Item = String> {
    [motion.position, motion.velocity, motion.angular_velocity]
        .into_iter()
        .flat_map(|part| part.to_array())
        .map(number)
}

/// The shortest digits that read back as the same `f32`.
pub(crate) fn number(value: f32) -> String {
    if value != 0.0 && value.abs() < 1e-6 {
        format!("{value:e}")
    } else {
        (value + 0.0).to_string()
    }
}

/// Stops a spreadsheet from taking `text` for a formula.
pub(crate) fn escape_formula(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}
