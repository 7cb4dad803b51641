//! Errors and warnings about a scene, with the place and the likely fix.

use std::{fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::output::printable;

/// The most characters in a message or its help.
const MAX_LENGTH: usize = 400;

/// The most characters of a line that are shown on each side of a fault.
const CONTEXT: usize = 60;

/// An error or a warning about a scene. It displays as `file:line:column`, the line itself, and
/// the likely fix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Debug, Clone, PartialEq, Eq, Default)]
struct Details {
    is_warning: bool,
    message: String,
    help: Option<String>,
    file: String,
    excerpt: Option<Excerpt>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Excerpt {
    line: usize,
    column: usize,
    text: String,
    marked: Range<usize>,
}

impl Diagnostic {
    pub(crate) fn error(file: &str, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            message: shortened(&message.to_string()),
            file: printable(file),
            ..Details::default()
        }))
    }

    pub(super) fn into_warning(mut self) -> Self {
        self.0.is_warning = true;
        self
    }

    pub(crate) fn help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into().as_deref().map(shortened);
        self
    }

    /// Points at the bytes `span` of the file's `text`.
    pub(super) fn at(mut self, text: &str, span: Range<usize>) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = after.lines().next().unwrap_or_default();
        let column = lead.chars().count() + 1;
        let lead: String = lead.chars().skip(column.saturating_sub(CONTEXT + 1)).collect();
        let rest: String = rest.chars().take(CONTEXT + 20).collect();
        let (lead, rest) = (shortened(&lead), shortened(&rest));
        self.0.excerpt = Some(Excerpt {
            line: before.matches('\n').count() + 1,
            column,
            marked: lead.len()..lead.len() + rest.floor_char_boundary(span.len()),
            text: lead + &rest,
        });
        self
    }

    /// What is wrong, in one line with no place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The message and its help on one line, without the excerpt.
    pub(crate) fn one_line(&self) -> String {
        let help = self.0.help.as_ref().map(|help| format!(": {help}")).unwrap_or_default();
        self.0.message.clone() + &help
    }

    /// The line and column, counted from 1, if the fault has a place.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.excerpt.as_ref().map(|excerpt| (excerpt.line, excerpt.column))
    }
}

/// `text` cut to a readable length, with nothing in it that a terminal would act on.
fn shortened(text: &str) -> String {
    printable(text.chars().take(MAX_LENGTH).collect::<String>())
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { is_warning, message, help, file, excerpt } = &*self.0;
        let place =
            self.position().map_or_else(String::new, |(line, column)| format!(":{line}:{column}"));
        let level = if *is_warning { Level::WARNING } else { Level::ERROR };
        let snippet = excerpt.as_ref().map(|excerpt| {
            Snippet::source(&excerpt.text)
                .line_start(excerpt.line)
                .annotation(AnnotationKind::Primary.span(excerpt.marked.clone()))
        });
        let report = level
            .primary_title(format!("{file}{place}: {message}"))
            .elements(snippet)
            .elements(help.as_ref().map(|help| Level::HELP.message(help)));
        f.write_str(&Renderer::plain().render(&[report]))
    }
}

impl std::error::Error for Diagnostic {}

/// The one of `known` that is the fewest edits from `found`, however many that is.
pub(crate) fn nearest<'a>(
    found: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let found: String = found.to_lowercase().chars().take(128).collect();
    known.into_iter().min_by_key(|name| strsim::osa_distance(&found, &name.to_lowercase()))
}

/// "did you mean …?", if one of `known` is near enough to `found`.
pub(super) fn suggestion<'a>(
    found: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let found: String = found.to_lowercase().chars().take(64).collect();
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&found, &name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| format!("did you mean `{name}`?"))
}
