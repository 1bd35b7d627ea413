//! What was pasted: decoding, spans, and the map from cleaned text back to the paste.

mod anchors;
mod body;
mod decode;
mod glob;
pub(crate) mod limits;
mod meter;
mod order;
mod pages;
mod position;
pub(crate) mod secrets;
pub(crate) mod spelling;
mod squashed;
pub(crate) mod stand_in;
mod strings;
mod text;
pub(crate) mod threads;

use std::borrow::Cow;

pub(crate) use anchors::Anchors;
pub use body::Body;
pub(crate) use body::Source;
pub(crate) use decode::decode;
pub(crate) use glob::matches_glob;
pub(crate) use meter::Meter;
pub(crate) use order::Order;
pub(crate) use pages::PAGE_BYTES;
pub use pages::{Pages, Store};
pub(crate) use position::Position;
pub(crate) use squashed::{Squashed, Triples};
pub(crate) use strings::{StrExt, squash, survives};
pub(crate) use text::{Rewrite, Text};

/// A range of bytes in a source as it was pasted. An empty span points at nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub source: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Offsets fit in 32 bits because of [`limits::SOURCE_BYTES`].
    pub fn new(source: u32, start: usize, end: usize) -> Self {
        Self { source, start: start as u32, end: end as u32 }
    }

    pub fn is_empty(self) -> bool {
        self.end <= self.start
    }

    /// The smallest span that holds both, or this one where they lie in different sources.
    pub fn to(self, other: Self) -> Self {
        if self.source != other.source || other.is_empty() {
            return self;
        }
        Self { source: self.source, start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.source == other.source && self.start < other.end && other.start < self.end
    }

    /// The pasted text under this span.
    pub fn text<'s>(self, sources: &'s [Source<'_>]) -> Cow<'s, str> {
        self.source_in(sources).part(self.start as usize..self.end as usize)
    }

    /// The source that it lies in.
    pub fn source_in<'s, 'a>(self, sources: &'s [Source<'a>]) -> &'s Source<'a> {
        static NONE: Source<'static> = Source { name: String::new(), body: Body::Whole(Cow::Borrowed("")) };
        sources.get(self.source as usize).unwrap_or(&NONE)
    }
}

/// The lines of `text` from `start` on, each with its offset and without its line break.
pub(crate) fn lines_from(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
    let mut at = start;
    std::iter::from_fn(move || {
        let found = (at < text.len()).then(|| (at, text.line_at(at)))?;
        at += found.1.len() + 1;
        Some(found)
    })
}
