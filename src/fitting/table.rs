//! Splits the text of a table as tracking programs and spreadsheets save it: with any usual
//! separator, decimal points or commas, quoted numbers, and lines above the header.

/// In order of preference, where two give as many numbers.
const SEPARATORS: [u8; 5] = *b"\t;,| ";

/// The separator is chosen on this many of the first lines.
const SAMPLED_LINES: usize = 60;

pub(super) struct Row {
    /// Counted from 1.
    pub line: usize,
    /// Without quotes or space around them.
    pub cells: Vec<String>,
}

/// The rows that are not empty.
pub(super) fn rows(text: &str) -> Vec<Row> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let sample: String = text.split_inclusive('\n').take(SAMPLED_LINES).collect();
    let numbers = |separator: &u8| -> usize {
        let counts = split(&sample, *separator)
            .into_iter()
            .map(|row| row.cells.iter().filter(|it| number(it).is_some()).count());
        counts.filter(|count| *count >= 2).sum()
    };
    let best = SEPARATORS.into_iter().rev().max_by_key(numbers);
    split(&text, best.filter(|separator| numbers(separator) > 0).unwrap_or(b','))
}

fn split(text: &str, separator: u8) -> Vec<Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let line_starts: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let row = |record: csv::StringRecord| {
        let cells = record.iter().map(|cell| cell.trim().trim_matches('"').trim().to_owned());
        let cells: Vec<_> = cells.filter(|cell| separator != b' ' || !cell.is_empty()).collect();
        // A record's position is that of the empty lines before it.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let start =
            text.len() - text.get(start..).unwrap_or_default().trim_start_matches('\n').len();
        Row { line: 1 + line_starts.partition_point(|end| *end < start), cells }
    };
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    records.map(row).filter(|row| row.cells.iter().any(|cell| !cell.is_empty())).collect()
}

/// A finite number with a decimal point or comma, or a time such as `0:00:01:25`, whose last part is a
/// decimal fraction of a second.
pub(super) fn number(cell: &str) -> Option<f64> {
    let plain = cell.replace('−', "-").replace(',', ".");
    let parts: Vec<_> = plain.split(':').collect();
    let (whole, last) = match parts[..] {
        [hours, minutes, seconds, fraction] => ([hours, minutes], format!("{seconds}.{fraction}")),
        [hours, minutes, seconds] => ([hours, minutes], seconds.into()),
        _ => return plain.parse().ok().filter(|number: &f64| number.is_finite()),
    };
    let [hours, minutes] = whole.map(|part| part.parse::<u16>().ok().map(f64::from));
    Some(3600.0 * hours? + 60.0 * minutes? + last.parse().ok().filter(|it: &f64| it.is_finite())?)
}

/// Whether a cell says that there is no value.
pub(super) fn is_missing(cell: &str) -> bool {
    ["", "nan", "na", "n/a", "#n/a", "null", "-"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// A column's name in small letters, and the unit that follows it in brackets. Of Kinovea's
/// `NAME/0/X`, the name is the last part.
pub(super) fn heading(cell: &str) -> (String, String) {
    let lower = cell.trim_start_matches('#').to_lowercase();
    let last =
        lower.rsplit_once('/').map(|(_, last)| last).filter(|last| matches!(*last, "x" | "y"));
    let (name, unit) =
        last.unwrap_or(&lower).split_once(['(', '[']).unwrap_or((last.unwrap_or(&lower), ""));
    (name.trim().into(), unit.trim_end_matches([')', ']']).trim().into())
}
