//! Limits on a scene's size, which are checked before the work that they bound.

use std::ops::Range;

use super::{
    diagnostic::Diagnostic,
    document::SceneFault,
    format::{EntitySpec, MAX_ENTITIES},
    loading::SceneEntity,
    source::MAX_BYTES,
    tokens::tokens,
};

/// The longest chain of bases. Each is compared with all before it, to find a cycle.
pub(super) const MAX_BASES: usize = 100;

/// The deepest nesting of brackets. At each `Some(`, `ron` scans ahead to its closing bracket, so
/// its own recursion limit comes only after that many passes over the file.
const MAX_DEPTH: usize = 64;

/// The parts of one `Compound`.
const MAX_COMPOUND_PARTS: usize = 1_000;

/// A scene's dynamic solids, with each part of a compound counted.
const MAX_DYNAMIC_PARTS: usize = 20_000;

/// The format's lists, and the most items that all lists of that name in one file may have.
const LISTS: [(&str, usize); 16] = [
    ("entities", MAX_ENTITIES),
    ("shots", 10_000),
    ("strokes", 1_000),
    ("drills", 100),
    ("without", MAX_ENTITIES),
    ("colours", MAX_ENTITIES),
    ("colors", MAX_ENTITIES),
    ("rubbers", MAX_ENTITIES),
    ("balls", MAX_ENTITIES),
    ("jellies", MAX_ENTITIES),
    ("solids", MAX_ENTITIES),
    ("touches", MAX_ENTITIES),
    ("enters", MAX_ENTITIES),
    ("parts", MAX_ENTITIES),
    ("layers", 4 * MAX_ENTITIES),
    ("collides_with", 4 * MAX_ENTITIES),
];

/// A file and its bases together may have this many times what one file may, so that a scene can
/// replace all of a full base.
const CHAIN_FACTOR: usize = 2;

/// How much the files of one scene have held so far.
#[derive(Default)]
pub(super) struct SizeTotals {
    bytes: u64,
    /// For each of [`LISTS`].
    items: [usize; LISTS.len()],
}

/// The token at which a text passes a limit.
pub(super) struct Excess {
    pub span: Range<usize>,
    pub message: String,
}

impl SizeTotals {
    /// Counts one more file, with no parsing or allocation. It stops at the first excess.
    pub fn add(&mut self, text: &str) -> Result<(), Excess> {
        self.bytes += text.len() as u64;
        if self.bytes > CHAIN_FACTOR as u64 * MAX_BYTES {
            let message = "the scene and its bases are larger than the limit of 128 MiB".into();
            return Err(Excess { span: 0..0, message });
        }
        let mut own = [0; LISTS.len()];
        // For each open bracket, which of `LISTS` it begins.
        let mut open_lists = [None; MAX_DEPTH + 1];
        // The depth of the `{` of `components`, inside which the field names are a game's own.
        let mut components_depth = None;
        let mut previous = ["", ""];
        for token in tokens(text) {
            let (word, depth) = (&text[token.span.clone()], token.depth);
            let excess = |message| Err(Excess { span: token.span.clone(), message });
            components_depth = components_depth.filter(|outer| depth > *outer);
            let begins_item = matches!(previous[1], "[" | ",") && !matches!(word, "]" | ")" | "}");
            if let Some(list) = open_lists[depth].filter(|_| begins_item) {
                let (name, limit): (&str, usize) = LISTS[list];
                own[list] += 1;
                self.items[list] += 1;
                if own[list] > limit {
                    let limit = with_commas(limit);
                    return excess(format!("the file has more than the limit of {limit} `{name}`"));
                } else if self.items[list] > CHAIN_FACTOR * limit {
                    let limit = with_commas(CHAIN_FACTOR * limit);
                    return excess(format!(
                        "the scene and its bases have more than the limit of {limit} `{name}`"
                    ));
                }
            }
            if matches!(word, "(" | "[" | "{") {
                if depth == MAX_DEPTH {
                    return excess(format!("brackets are nested past the limit of {MAX_DEPTH}"));
                }
                let is_list = word == "[" && previous[1] == ":" && components_depth.is_none();
                let field = previous[0].trim_start_matches("r#");
                open_lists[depth + 1] =
                    LISTS.iter().position(|(name, _)| is_list && *name == field);
                components_depth = components_depth.or((word == "{").then_some(depth));
            }
            previous = [previous[1], word];
        }
        Ok(())
    }
}

/// A number below a million as messages write it, such as `10,000`.
fn with_commas(number: usize) -> String {
    format!("{},{:03}", number / 1000, number % 1000)
}

pub(super) fn too_many_entities() -> SceneFault {
    SceneFault::new("the scene has more than the limit of 100,000 entities")
}

/// Refuses a scene whose `Balls` and fans would give too many entities, before any is built.
pub(super) fn check_entity_count(members: &[SceneEntity]) -> Result<(), Diagnostic> {
    let (mut entities, mut name_bytes) = (0, 0);
    for member in members {
        let count = match &member.spec {
            EntitySpec::Balls(spec) => u64::from(spec.count),
            EntitySpec::Ball(spec) => spec.vary.as_ref().map_or(1, |vary| vary.count() as u64),
            _ => 1,
        };
        entities += count;
        // Each ball's name begins with a copy of the member's.
        name_bytes += count.saturating_mul(member.name.len() as u64);
        if entities > MAX_ENTITIES as u64 {
            return Err(member.report(too_many_entities().in_field("count")));
        } else if name_bytes > MAX_BYTES {
            let fault = SceneFault::new("the entities' names are larger than the limit of 64 MiB");
            return Err(member.report(fault.help("shorten this name").in_field("name")));
        }
    }
    Ok(())
}

/// Refuses a compound of too many parts, and a scene of too many dynamic solids.
pub(super) fn check_part_counts(members: &[SceneEntity]) -> Result<(), Diagnostic> {
    let mut dynamic_parts = 0;
    for member in members {
        let Some(solid) = member.spec.solid() else { continue };
        dynamic_parts += solid.mass.map_or(0, |_| solid.parts.len());
        let fault = if solid.parts.len() > MAX_COMPOUND_PARTS {
            SceneFault::new("the compound has more than the limit of 1,000 parts").in_field("parts")
        } else if dynamic_parts > MAX_DYNAMIC_PARTS {
            SceneFault::new("the scene has more than the limit of 20,000 dynamic solids")
                .help("each part of a `Compound` counts as one")
                .in_field("mass")
        } else {
            continue;
        };
        return Err(member.report(fault));
    }
    Ok(())
}
