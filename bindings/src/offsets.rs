//! The engine counts UTF-8 bytes; JavaScript strings count UTF-16 units.

use aksplain::invocation::Body;
use aksplain::{Redaction, Report};

/// Bytes between two places whose index is kept, so that no offset needs a scan from the start.
const STRIDE: usize = 1024;

pub fn to_string_indexes(report: &mut Report, bodies: &[Body<'_>]) {
    let indexes: Vec<_> =
        bodies.iter().map(|body| body.whole().filter(|text| !text.is_ascii()).map(Index::new)).collect();
    let findings = report.findings.iter_mut().chain(report.ignored.iter_mut().map(|ignored| &mut ignored.finding));
    let evidence = findings.flat_map(|finding| &mut finding.evidence).map(|at| (at.source, &mut at.start, &mut at.end));
    let read = report.read.iter_mut().map(|at| (at.source, &mut at.start, &mut at.end));
    for (source, start, end) in evidence.chain(read) {
        match (bodies.get(source), indexes.get(source)) {
            (Some(Body::Paged(pages)), _) => (*start, *end) = (pages.string_index(*start), pages.string_index(*end)),
            (_, Some(Some(index))) => (*start, *end) = (index.of(*start), index.of(*end)),
            _ => {}
        }
    }
}

pub fn replacements_to_string_indexes(redaction: &mut Redaction, originals: &[&str]) {
    let indexes: Vec<_> =
        originals.iter().zip(&redaction.texts).map(|(old, new)| (Index::new(old), Index::new(new))).collect();
    for at in &mut redaction.replacements {
        if let Some((old, new)) = indexes.get(at.source) {
            (at.original_start, at.original_end) = (old.of(at.original_start), old.of(at.original_end));
            (at.start, at.end) = (new.of(at.start), new.of(at.end));
        }
    }
}

struct Index<'a> {
    /// Each stretch of the text, with the string index at which it starts.
    stretches: Vec<(usize, &'a [u8])>,
    length: usize,
}

impl<'a> Index<'a> {
    fn new(text: &'a str) -> Self {
        let mut index = Self { stretches: Vec::new(), length: 0 };
        for stretch in text.as_bytes().chunks(STRIDE) {
            index.stretches.push((index.length, stretch));
            index.length += units(stretch);
        }
        index
    }

    fn of(&self, offset: usize) -> usize {
        self.stretches
            .get(offset / STRIDE)
            .map_or(self.length, |&(start, stretch)| start + units(stretch.get(..offset % STRIDE).unwrap_or(stretch)))
    }
}

/// Counts a character at its first byte: four-byte ones take two units.
fn units(bytes: &[u8]) -> usize {
    bytes.iter().map(|&byte| usize::from(byte & 0xc0 != 0x80) + usize::from(byte >= 0xf0)).sum()
}

#[cfg(test)]
mod tests {
    use super::{Index, STRIDE};

    #[test]
    fn agrees_with_utf16_at_every_character() {
        for text in ["aé€🔥!".repeat(STRIDE / 3), "🔥".repeat(STRIDE / 4)] {
            let index = Index::new(&text);
            let mut expected = 0;
            for (offset, character) in text.char_indices() {
                assert_eq!(index.of(offset), expected);
                expected += character.len_utf16();
            }
            assert_eq!(index.of(text.len()), expected);
        }
    }
}
