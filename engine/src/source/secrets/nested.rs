//! Undoes one layer of escaping: a document inside a string, a cell of CSV, or an address inside an address.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::value::cut;
use crate::source::{Rewrite, StrExt, Text};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Escaping {
    Backslashes,
    Percents,
    /// This quote is written twice.
    Doubled(u8),
}

/// Each stretch of `text` that has escapes, without them.
pub(super) fn for_each_unescaped(text: &str, visit: &mut dyn FnMut(&Text<'_>)) {
    let (mut marks, mut at, mut string_end) = (Marks::of(text), 0, 0);
    while let Some(mark) = marks.first_from(at) {
        let next = text.byte(mark + 2);
        let escaping = match text.byte(mark) {
            b'\\' if b"nrtu\"'\\/".contains(&text.byte(mark + 1)) => Escaping::Backslashes,
            b'%' if ["3D", "3d", "3A", "3a"]
                .contains(&cut(text, mark, 9).part(mark + 1..).trim_start_matches("25").part(..2)) =>
            {
                Escaping::Percents
            }
            quote @ (b'"' | b'\'') if next.is_ascii_alphanumeric() || next == b'-' => Escaping::Doubled(quote),
            _ => {
                at = mark + 1;
                continue;
            }
        };
        // An address may stand in a string that has escapes of its own.
        let start = escaping.start(text, if escaping == Escaping::Percents { at.min(mark) } else { string_end }, mark);
        let (unescaped, end) = escaping.undo(text, start);
        visit(&unescaped);
        at = end.max(mark + 1);
        string_end = if escaping == Escaping::Percents { string_end } else { at };
    }
}

/// Where an escape can start: at a backslash, a percent sign or a doubled quote.
struct Marks<'t> {
    bytes: &'t [u8],
    /// The next of each kind, or the length of the text.
    single: usize,
    doubled: usize,
}

impl<'t> Marks<'t> {
    fn of(text: &'t str) -> Self {
        let mut marks = Self { bytes: text.as_bytes(), single: 0, doubled: 0 };
        (marks.single, marks.doubled) = (marks.single_from(0), marks.doubled_from(0));
        marks
    }

    fn first_from(&mut self, at: usize) -> Option<usize> {
        self.single = if self.single < at { self.single_from(at) } else { self.single };
        self.doubled = if self.doubled < at { self.doubled_from(at) } else { self.doubled };
        Some(self.single.min(self.doubled)).filter(|mark| mark + 1 < self.bytes.len())
    }

    fn single_from(&self, at: usize) -> usize {
        let rest = self.bytes.get(at..).unwrap_or_default();
        let mut marks = memchr::memchr3_iter(b'\\', b'%', b'\'', rest);
        let is_mark = |&own: &usize| rest.get(own) != Some(&b'\'') || rest.get(own + 1) == Some(&b'\'');
        marks.find(is_mark).map_or(self.bytes.len(), |own| at + own)
    }

    fn doubled_from(&self, at: usize) -> usize {
        static FINDER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("\"\""));
        FINDER.find(self.bytes.get(at..).unwrap_or_default()).map_or(self.bytes.len(), |own| at + own)
    }
}

impl Escaping {
    fn is_edge(self, byte: u8) -> bool {
        match self {
            Self::Backslashes => matches!(byte, b'"' | b'\n'),
            Self::Percents => byte.is_ascii_whitespace() || b"\"'\\".contains(&byte),
            Self::Doubled(quote) => byte == quote,
        }
    }

    /// Where the stretch around `mark` starts, which is not before `earliest`.
    fn start(self, text: &str, earliest: usize, mark: usize) -> usize {
        let before = text.as_bytes().get(earliest..mark).unwrap_or_default();
        let edge = before.iter().rposition(|byte| self.is_edge(*byte) || *byte == b'\n');
        text.ceil_char_boundary(earliest + edge.map_or(0, |edge| edge + 1))
    }

    /// The stretch at `start` without its escapes, and its end.
    fn undo(self, text: &str, start: usize) -> (Text<'static>, usize) {
        let (whole, mut kept, mut at) = (Text::pasted(text, 0, 0), start, start);
        let mut rewrite = Rewrite::new(&whole);
        // YAML folds a long string over indented lines.
        let is_folded = self == Self::Backslashes && text.part(..start).ends_with(": \"");
        while at < text.len() {
            if let Some((escape, plain)) = self.escape_at(text, at, is_folded) {
                rewrite.keep(kept..at);
                (kept, at) = (escape.end, escape.end);
                rewrite.replace(escape, plain);
            } else if self.is_edge(text.byte(at)) {
                break;
            } else {
                at += 1;
            }
        }
        rewrite.keep(kept..at);
        (rewrite.finish(), at)
    }

    fn escape_at(self, text: &str, at: usize, is_folded: bool) -> Option<(Range<usize>, char)> {
        let coded = |skipped: usize, digits: usize| {
            let code = u32::from_str_radix(text.get(at + skipped..at + skipped + digits)?, 16).ok()?;
            Some((skipped + digits, char::from_u32(code)?))
        };
        let (length, plain) = match (self, text.byte(at), text.byte(at + 1)) {
            (Self::Backslashes, b'\\', b'n') => (2, '\n'),
            (Self::Backslashes, b'\\', b'r') if text.part(at + 2..).starts_with("\\n") => (4, '\n'),
            (Self::Backslashes, b'\\', b't') => (2, '\t'),
            (Self::Backslashes, b'\\', b'u') => coded(2, 4)?,
            (Self::Backslashes, b'\\', next @ (b'"' | b'\'' | b'\\' | b'/' | b' ')) => (2, char::from(next)),
            (Self::Backslashes, b'\n', b' ') if is_folded => {
                (1 + text.part(at + 1..).take_while(|c| c == ' ').len(), ' ')
            }
            (Self::Percents, b'%', _) => coded(1, 2).filter(|(_, plain)| plain.is_ascii())?,
            (Self::Doubled(quote), first, second) if first == quote && second == quote => (2, char::from(quote)),
            _ => return None,
        };
        Some((at..at + length, plain))
    }
}
