//! Turns spans into evidence that can be shown without the paste.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::Report;
use super::withheld::Withheld;
use crate::finding::Evidence;
use crate::read;
use crate::source::{Body, Position, Source, Span, StrExt, Text, secrets};

const EXCERPT_BYTES: usize = 160;
const CONTEXT_BYTES: usize = 36;
/// How much of a long line is read on either side, which may be full of colour codes.
const LINE_REACH: usize = 2048;
/// Lines are counted once for each block of this size.
const BLOCK_BYTES: usize = 1 << 12;

/// A text made of pasted values, without secrets and without characters that a terminal would obey.
pub(super) fn presentable(text: &str) -> String {
    inert(&secrets::mask(text))
}

pub(super) fn inert(text: &str) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.to_owned();
    }
    let is_direction_mark =
        |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}');
    text.chars().map(|c| if c.is_control() || is_direction_mark(c) { ' ' } else { c }).collect()
}

pub(super) struct Locator<'s> {
    sources: &'s [Source<'s>],
    withheld: Withheld<'s>,
    /// For each source, the position at which each block starts.
    block_starts: Mutex<HashMap<u32, Vec<Position>>>,
}

impl<'s> Locator<'s> {
    pub fn new(sources: &'s [Source<'s>]) -> Self {
        Self { sources, withheld: Withheld::new(sources), block_starts: Mutex::default() }
    }

    /// The last step of every report.
    pub fn without_echoes(&self, report: Report) -> Report {
        self.withheld.screen(report)
    }

    pub fn evidence(&self, span: Span, label: &str, primary: bool) -> Evidence {
        let (Position { line, column, .. }, [before, excerpt, after]) = (self.position(span), self.quote(span));
        let (source, start, end) = (span.source as usize, span.start as usize, span.end as usize);
        let (label, object, field) = (presentable(label), None, None);
        Evidence { source, start, end, line, column, object, field, primary, label, excerpt, before, after }
    }

    /// Such as `stdin:12`.
    pub fn place(&self, span: Span) -> String {
        let name = self.sources.get(span.source as usize).map_or("", |source| &source.name);
        format!("{name}:{}", self.position(span).line)
    }

    fn position(&self, span: Span) -> Position {
        let bytes = match &span.source_in(self.sources).body {
            Body::Whole(text) => text.as_bytes(),
            Body::Paged(pages) => return pages.position(span.start as usize),
        };
        let block = span.start as usize / BLOCK_BYTES;
        let mut block_starts = self.block_starts.lock().unwrap_or_else(PoisonError::into_inner);
        let starts = block_starts.entry(span.source).or_insert_with(|| vec![Position::START]);
        for passed in bytes.chunks(BLOCK_BYTES).take(block).skip(starts.len() - 1) {
            starts.push(starts.last().unwrap_or(&Position::START).then(Position::across(passed)));
        }
        let rest = bytes.get(block * BLOCK_BYTES..span.start as usize).unwrap_or_default();
        starts.get(block).unwrap_or(&Position::START).then(Position::across(rest))
    }

    /// What stands before the span on its line, its own first line, and what stands after it.
    pub fn quote(&self, span: Span) -> [String; 3] {
        let start = span.start as usize;
        let (from, near) = span.source_in(self.sources).window(start.saturating_sub(LINE_REACH)..start + LINE_REACH);
        let (before, rest) = near.as_bytes().split_at_checked(start.saturating_sub(from)).unwrap_or_default();
        let line_start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1);
        let line_end = before.len() + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let line = read::without_colour(Text::pasted(near.part(line_start..line_end), span.source, from + line_start));
        let (text, cited, found) = (line.as_str(), line.range_of(span), self.withheld.secrets_in(&line, span));
        let part = |range| inert(&secrets::mask_part(text, &found, range));
        let from = text.ceil_char_boundary(cited.start.saturating_sub(CONTEXT_BYTES));
        let end = text.floor_char_boundary(cited.end.min(cited.start + EXCERPT_BYTES));
        let to = if end < cited.end { end } else { text.floor_char_boundary(end + CONTEXT_BYTES) };
        let ellipsis = |dropped: &str| if dropped.trim().is_empty() { "" } else { "…" };
        [
            format!("{}{}", ellipsis(text.part(..from)), part(from..cited.start).trim_start()),
            part(cited.start..end),
            format!("{}{}", part(end..to).trim_end(), ellipsis(text.part(to..))),
        ]
    }
}
