//! Text that was rewritten, and still knows where each part of it was pasted.

use std::borrow::Cow;
use std::ops::Range;

use super::{Span, StrExt};

/// A run of the text from `at` to the next piece. Where its length equals that of its origin it maps byte by byte;
/// otherwise it is a replacement, and maps as a whole.
#[derive(Debug, Clone, Copy)]
struct Piece {
    at: u32,
    origin_start: u32,
    origin_end: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct Text<'a> {
    string: Cow<'a, str>,
    source: u32,
    pieces: Vec<Piece>,
}

impl<'a> Text<'a> {
    /// Text exactly as it stands at `offset` in a source.
    pub fn pasted(string: &'a str, source: u32, offset: usize) -> Self {
        let piece = Piece { at: 0, origin_start: offset as u32, origin_end: (offset + string.len()) as u32 };
        Self { string: Cow::Borrowed(string), source, pieces: vec![piece] }
    }

    /// Words that were not pasted, each of which points at all of `span`.
    pub fn standing_for(words: &str, span: Span) -> Text<'static> {
        // Of the same length, they would be mapped byte by byte.
        let padding = if words.len() == span.end.saturating_sub(span.start) as usize { " " } else { "" };
        let piece = Piece { at: 0, origin_start: span.start, origin_end: span.end };
        Text { string: Cow::Owned([words, padding].concat()), source: span.source, pieces: vec![piece] }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// Where `range` of this text was pasted.
    pub fn span(&self, range: Range<usize>) -> Span {
        if let (Cow::Borrowed(string), [only]) = (&self.string, self.pieces.as_slice()) {
            let origin = |at: usize| only.origin_start as usize + at.min(string.len());
            return Span::new(self.source, origin(range.start), origin(range.end.max(range.start)));
        }
        let start = self.origin_of(range.start).start;
        let end = if range.is_empty() { start } else { self.origin_of(range.end - 1).end };
        Span::new(self.source, start, end)
    }

    /// Like [`Self::span`], without the white space at either end.
    pub fn trimmed_span(&self, range: Range<usize>) -> Span {
        let part = self.string.part(range.clone());
        let start = range.end - part.trim_start().len();
        self.span(start..start + part.trim().len())
    }

    pub fn whole_span(&self) -> Span {
        self.trimmed_span(0..self.string.len())
    }

    /// The range of this text that came from `span`: the reverse of [`Self::span`].
    pub fn range_of(&self, span: Span) -> Range<usize> {
        self.offset_of(span.start)..self.offset_of(span.end)
    }

    pub fn slice(&self, range: Range<usize>) -> Text<'static> {
        let mut copy = Rewrite::new(self);
        copy.keep(range);
        copy.finish()
    }

    fn piece_index(&self, at: usize) -> usize {
        self.pieces.partition_point(|piece| piece.at as usize <= at).saturating_sub(1)
    }

    fn piece_end(&self, index: usize) -> usize {
        self.pieces.get(index + 1).map_or(self.string.len(), |next| next.at as usize)
    }

    /// The pasted bytes that gave the byte at `at`.
    fn origin_of(&self, at: usize) -> Range<usize> {
        let index = self.piece_index(at);
        self.origin_in(index, at..at + 1)
    }

    fn origin_in(&self, index: usize, range: Range<usize>) -> Range<usize> {
        let Some(piece) = self.pieces.get(index) else { return 0..0 };
        let (at, origin) = (piece.at as usize, piece.origin_start as usize..piece.origin_end as usize);
        if self.piece_end(index) - at != origin.len() {
            return origin;
        }
        (origin.start + range.start - at).min(origin.end)..(origin.start + range.end - at).min(origin.end)
    }

    fn offset_of(&self, origin: u32) -> usize {
        let index = self.pieces.partition_point(|piece| piece.origin_end <= origin);
        self.pieces.get(index).map_or(self.string.len(), |piece| {
            let offset = (piece.at + origin.saturating_sub(piece.origin_start)) as usize;
            self.string.floor_char_boundary(offset.min(self.piece_end(index)))
        })
    }
}

/// Builds a text from the parts of another, taken in order.
pub(crate) struct Rewrite<'t> {
    from: &'t Text<'t>,
    string: String,
    pieces: Vec<Piece>,
}

impl<'t> Rewrite<'t> {
    pub fn new(from: &'t Text<'t>) -> Self {
        Self { from, string: String::new(), pieces: Vec::new() }
    }

    pub fn keep(&mut self, range: Range<usize>) {
        let (mut at, end) = (range.start, range.end.min(self.from.string.len()));
        let mut index = self.from.piece_index(at);
        while at < end {
            let stop = self.from.piece_end(index).min(end);
            self.push(self.from.string.part(at..stop), self.from.origin_in(index, at..stop));
            (at, index) = (stop, index + 1);
        }
    }

    /// Writes one character in place of `range`.
    pub fn replace(&mut self, range: Range<usize>, with: char) {
        let span = self.from.span(range);
        self.push(with.encode_utf8(&mut [0; 4]), span.start as usize..span.end as usize);
    }

    /// Writes other words in place of `range`. A space may be added, or they would map to it byte by byte.
    pub fn reword(&mut self, range: Range<usize>, words: &str) {
        let span = self.from.span(range);
        let origin = span.start as usize..span.end as usize;
        if words.len() == origin.len() && words.len() > 1 {
            return self.push(&format!("{words} "), origin);
        }
        self.push(words, origin);
    }

    pub fn finish(self) -> Text<'static> {
        Text { string: Cow::Owned(self.string), source: self.from.source, pieces: self.pieces }
    }

    fn push(&mut self, part: &str, origin: Range<usize>) {
        let at = self.string.len() as u32;
        let (origin_start, origin_end) = (origin.start as u32, origin.end as u32);
        match self.pieces.last_mut() {
            _ if part.is_empty() => {}
            Some(last)
                if last.origin_end == origin_start
                    && part.len() == origin.len()
                    && at - last.at == last.origin_end - last.origin_start =>
            {
                last.origin_end = origin_end;
            }
            // Most texts have no second piece, and a long log has many texts.
            None => self.pieces = vec![Piece { at, origin_start, origin_end }],
            _ => self.pieces.push(Piece { at, origin_start, origin_end }),
        }
        self.string.push_str(part);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_survive_two_rewrites() {
        let pasted = "> “ab” cd";
        let text = Text::pasted(pasted, 0, 0);
        let mut first = Rewrite::new(&text);
        first.replace(2..5, '"');
        first.keep(5..7);
        first.replace(7..10, '"');
        first.keep(10..13);
        let first = first.finish();
        let second = first.slice(1..7);
        assert_eq!(second.as_str(), "ab\" cd");
        let origin = |range| pasted.part(second.span(range).start as usize..);
        assert_eq!(origin(4..6), "cd");
        assert_eq!(second.span(0..3), Span::new(0, 5, 10));
        assert_eq!(first.range_of(Span::new(0, 5, 10)), 1..4);
    }
}
