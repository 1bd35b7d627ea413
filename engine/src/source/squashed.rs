//! A [squashed](super::squash) text that knows where each of its bytes stood.

use super::survives;

const STRETCH_BYTES: usize = u32::BITS as usize;

#[derive(Debug, Clone)]
pub(crate) struct Squashed {
    text: Box<str>,
    stretches: Box<[Stretch]>,
    triples: Triples,
}

/// A bit for each three bytes in a row, by their hash.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Triples([u64; 4]);

/// [`STRETCH_BYTES`] of the text as it was.
#[derive(Debug, Clone, Copy)]
struct Stretch {
    kept_before: u32,
    /// A bit for each byte that was kept.
    kept: u32,
}

impl Squashed {
    pub fn new(text: &str) -> Self {
        let (mut bytes, mut length) = (vec![0; text.len()], 0);
        let mut stretches = Vec::with_capacity(text.len().div_ceil(STRETCH_BYTES));
        for stretch in text.as_bytes().chunks(STRETCH_BYTES) {
            let (kept_before, mut kept, mut bit) = (length as u32, 0, 0);
            // Each byte is written, and the next one overwrites what does not survive. That needs no branch.
            while let (Some(&byte), Some(place)) = (stretch.get(bit), bytes.get_mut(length)) {
                *place = byte.to_ascii_lowercase();
                kept |= u32::from(survives(byte)) << bit;
                (length, bit) = (length + usize::from(survives(byte)), bit + 1);
            }
            stretches.push(Stretch { kept_before, kept });
        }
        bytes.truncate(length);
        let triples = Triples::of(&bytes);
        Self { text: String::from_utf8(bytes).unwrap_or_default().into(), stretches: stretches.into(), triples }
    }

    /// False only if it lacks what `words` are when squashed, up to their first brace or letter beyond ASCII.
    pub fn may_have(&self, words: &str) -> bool {
        let (mut last, mut count) = (0, 0);
        for byte in words.bytes().take_while(|byte| *byte < b'{').filter(|byte| survives(*byte)) {
            (last, count) = (last << 8 | u32::from(byte.to_ascii_lowercase()), count + 1);
            let (word, bit) = mark_of(last);
            if count >= 3 && self.triples.0.get(word).is_some_and(|word| word & bit == 0) {
                return false;
            }
        }
        true
    }

    /// False only if it lacks the squashed words that have these triples.
    pub fn may_have_all(&self, triples: Triples) -> bool {
        triples.0.iter().zip(self.triples.0).all(|(wanted, own)| wanted & !own == 0)
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Where the byte at `at` stood.
    pub fn origin(&self, at: usize) -> Option<usize> {
        let index = self.stretches.partition_point(|stretch| stretch.kept_before as usize <= at).checked_sub(1)?;
        let Stretch { kept_before, kept } = *self.stretches.get(index).filter(|_| at < self.text.len())?;
        let from_there = (kept_before as usize..at).fold(kept, |kept, _| kept & kept.wrapping_sub(1));
        Some(index * STRETCH_BYTES + from_there.trailing_zeros() as usize)
    }
}

impl Triples {
    pub fn of(squashed: &[u8]) -> Self {
        let mut triples = [0; 4];
        for &[first, second, third] in squashed.array_windows() {
            let (word, bit) = mark_of(u32::from_be_bytes([0, first, second, third]));
            triples.get_mut(word).into_iter().for_each(|word| *word |= bit);
        }
        Self(triples)
    }
}

/// The word and the bit for the last three of these bytes.
#[inline(always)]
fn mark_of(bytes: u32) -> (usize, u64) {
    let hash = (bytes << 8).wrapping_mul(0x9e37_79b1) >> 24;
    (hash as usize / 64, 1 << (hash % 64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_most_words_that_it_lacks_and_none_that_it_has() {
        let text = "MountVolume.SetUp failed for volume \"v1\" : secret \"s1\" not found";
        let squashed = Squashed::new(text);
        assert!((0..text.len()).all(|at| squashed.may_have(&text.get(at..).unwrap().to_uppercase())));
        assert!(squashed.may_have("failed for {anything} at all"));
        assert!(!squashed.may_have("configmap not found"));
        assert!(
            squashed.may_have_all(Triples::of(b"notfound")) && !squashed.may_have_all(Triples::of(b"configmapnot"))
        );
    }

    #[test]
    fn each_byte_knows_its_place() {
        let text = format!("  \"Ab\" {}é\n{} z ", " ".repeat(70), "word, 'X' ".repeat(9));
        let squashed = Squashed::new(&text);
        assert_eq!(squashed.as_str(), crate::source::squash(&text));
        let places = text.bytes().enumerate().filter(|(_, byte)| survives(*byte)).map(|(at, _)| Some(at));
        let origins: Vec<_> = (0..=squashed.as_str().len()).map(|at| squashed.origin(at)).collect();
        assert_eq!(origins, Vec::from_iter(places.chain([None])));
    }
}
