//! A RON syntax tree that keeps comments.
//!
//! The tree of `ron2` 0.3 cannot replace it: it drops a comment that comes after a last comma,
//! and rejects `.5` and `Some(speed: 3)`, which scenes may use.

use serde::de::DeserializeOwned;

use crate::scene::{outline::PathStep, tokens::with_comments};

/// A RON value: a single token, a bracketed group, or a name followed by a group.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct RonNode {
    /// A number, a name, a string with its quotes, or a game's components with their braces.
    pub(super) word: String,
    pub(super) brackets: Option<[char; 2]>,
    pub(super) items: Vec<RonItem>,
    /// The comments after the last item.
    pub(super) comments: Vec<String>,
}

/// A field, or a member of a list.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct RonItem {
    pub key: Option<String>,
    pub value: RonNode,
    /// Comments on the lines before it. An empty one is a blank line.
    pub above: Vec<String>,
    /// Comments after it, on its line.
    pub beside: Vec<String>,
}

pub(super) const ROUND: [char; 2] = ['(', ')'];
pub(super) const SQUARE: [char; 2] = ['[', ']'];

impl RonNode {
    pub fn word(word: impl ToString) -> Self {
        Self { word: word.to_string(), ..Self::default() }
    }

    /// A number, with `-0` written as `0`.
    pub fn number(value: f32) -> Self {
        Self::word(value + 0.0)
    }

    /// A number with at most three decimals.
    pub fn rounded(value: f32) -> Self {
        Self::number((value * 1e3).round() / 1e3)
    }

    pub fn text(text: &str) -> Self {
        Self::word(ron::to_string(text).unwrap_or_default().replace("\\'", "'"))
    }

    pub fn tuple(parts: impl IntoIterator<Item = Self>) -> Self {
        let items =
            parts.into_iter().map(|value| RonItem { value, ..RonItem::default() }).collect();
        Self { items, ..Self::group("", ROUND) }
    }

    pub fn record(fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        let mut record = Self::group("", ROUND);
        fields.into_iter().for_each(|(name, value)| record.set(&[PathStep::Field(name)], value));
        record
    }

    pub(super) fn group(word: &str, brackets: [char; 2]) -> Self {
        Self { brackets: Some(brackets), ..Self::word(word) }
    }

    /// The word before its brackets, or all of it if it has none.
    pub fn name(&self) -> &str {
        self.word.trim_start_matches("r#")
    }

    /// Its value, if it is a single token of that type.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        ron::from_str(&self.word).ok()
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = &Self> {
        self.items.iter().map(|item| &item.value)
    }

    pub fn field(&self, name: &'static str) -> Option<&Self> {
        self.get(&[PathStep::Field(name)])
    }

    pub fn get(&self, path: &[PathStep]) -> Option<&Self> {
        path.iter().try_fold(self, |node, step| Some(&node.items[node.index(*step)?].value))
    }

    pub(super) fn get_mut(&mut self, path: &[PathStep]) -> Option<&mut Self> {
        path.iter().try_fold(self, |node, step| {
            let index = node.index(*step)?;
            Some(&mut node.items[index].value)
        })
    }

    fn index(&self, step: PathStep) -> Option<usize> {
        match step {
            PathStep::Field(name) => {
                self.items.iter().position(|item| item.key.as_deref() == Some(name))
            }
            PathStep::Item(index) => (index < self.items.len()).then_some(index),
        }
    }

    /// Sets the value at `path`, and creates any missing parents. An index past the end of a list
    /// appends. Comments inside the old value move above the new one.
    pub(super) fn set(&mut self, path: &[PathStep], value: Self) {
        let Some((step, rest)) = path.split_first() else { return };
        let (key, brackets) = match step {
            PathStep::Field(name) => (Some((*name).to_owned()), ROUND),
            PathStep::Item(_) => (None, SQUARE),
        };
        self.brackets.get_or_insert(brackets);
        let index = self.index(*step).unwrap_or_else(|| {
            // The list of entities stays last, since it is long.
            let index = self
                .index(PathStep::Field("entities"))
                .filter(|_| key.as_deref() != Some("expect"));
            let index = index.unwrap_or(self.items.len());
            self.items.insert(index, RonItem { key, ..RonItem::default() });
            index
        });
        let item = &mut self.items[index];
        if rest.is_empty() {
            std::mem::replace(&mut item.value, value).take_comments(&mut item.above);
        } else {
            item.value.set(rest, value);
        }
    }

    /// Removes what `path` leads to. Its comments stay where it was.
    pub(super) fn remove(&mut self, path: &[PathStep]) {
        let Some((step, parent)) = path.split_last() else { return };
        let Some(holder) = self.get_mut(parent) else { return };
        let Some(index) = holder.index(*step) else { return };
        let mut orphans = Vec::new();
        holder.items.remove(index).take_comments(&mut orphans);
        let next = holder.items.get_mut(index).map_or(&mut holder.comments, |item| &mut item.above);
        next.splice(..0, orphans);
    }

    pub(super) fn take_comments(self, into: &mut Vec<String>) {
        let own = with_comments(&self.word).filter(|token| token.is_comment);
        into.extend(own.map(|token| self.word[token.span].trim_end().to_owned()));
        self.items.into_iter().for_each(|item| item.take_comments(into));
        into.extend(self.comments);
    }
}

impl RonItem {
    pub(super) fn take_comments(self, into: &mut Vec<String>) {
        into.extend(self.above.into_iter().filter(|comment| !comment.is_empty()));
        self.value.take_comments(into);
        into.extend(self.beside);
    }
}
