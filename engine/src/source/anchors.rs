//! Finds which of some thousand short texts stand in a message.
//!
//! An Aho-Corasick automaton for them takes longer to build than a paste takes to answer. This is a hash table of
//! their first bytes.

/// How many bytes of an anchor are looked up. Nearly all anchors have as many.
const HEAD_BYTES: usize = 6;
const SLOT_BITS: u32 = 12;
/// So many that few are set, and the processor guesses right that the next one is not.
const MARK_BITS: u32 = 17;

/// It holds each anchor's number, and not its text.
#[derive(Debug)]
pub(crate) struct Anchors {
    /// For each slot, one more than the place of its last anchor, or zero.
    slots: Vec<u32>,
    /// A bit for each hash that some anchor has.
    marks: Vec<u8>,
    long: Vec<Anchor>,
    short: Vec<usize>,
}

#[derive(Debug)]
struct Anchor {
    head: u64,
    /// What its slot held before.
    earlier: u32,
    number: usize,
}

impl Anchors {
    pub fn new() -> Self {
        Self {
            slots: vec![0; 1 << SLOT_BITS],
            marks: vec![0; (1 << MARK_BITS) / 8],
            long: Vec::new(),
            short: Vec::new(),
        }
    }

    /// `anchor` is not empty.
    pub fn add(&mut self, number: usize, anchor: &[u8]) {
        let Some(head) = anchor.get(..HEAD_BYTES) else { return self.short.push(number) };
        let head = head.iter().fold(0, |head, &byte| shifted(head, byte));
        let mark = hashed(head, MARK_BITS);
        self.marks.get_mut(mark / 8).into_iter().for_each(|marks| *marks |= 1 << (mark % 8));
        if let Some(slot) = self.slots.get_mut(hashed(head, SLOT_BITS)) {
            self.long.push(Anchor { head, earlier: *slot, number });
            *slot = self.long.len() as u32;
        }
    }

    /// Calls `found` with the number of each anchor in `text`, and each place where it starts.
    pub fn find<'a>(&self, text: &[u8], anchor: &dyn Fn(usize) -> &'a [u8], found: &mut dyn FnMut(usize, usize)) {
        for &number in &self.short {
            let words = anchor(number);
            let starts = memchr::memchr_iter(words.first().copied().unwrap_or(0), text);
            starts.filter(|&at| text.get(at..at + words.len()) == Some(words)).for_each(|at| found(number, at));
        }
        let (marks, long, mut head, mut end) = (self.marks.as_slice(), self.long.as_slice(), 0, 0);
        while let Some(&byte) = text.get(end) {
            (head, end) = (shifted(head, byte), end + 1);
            let mark = hashed(head, MARK_BITS);
            if !matches!(marks.get(mark / 8), Some(marks) if marks >> (mark % 8) & 1 == 1) {
                continue;
            }
            let mut place = self.slots.get(hashed(head, SLOT_BITS)).copied().unwrap_or(0);
            while let Some(own) = long.get((place as usize).wrapping_sub(1)) {
                let rest = || text.get(end.wrapping_sub(HEAD_BYTES)..).unwrap_or_default();
                if own.head == head && rest().starts_with(anchor(own.number)) {
                    found(own.number, end - HEAD_BYTES);
                }
                place = own.earlier;
            }
        }
    }
}

#[inline(always)]
fn shifted(head: u64, byte: u8) -> u64 {
    (head << 8 | u64::from(byte)) & ((1 << (8 * HEAD_BYTES)) - 1)
}

#[inline(always)]
fn hashed(head: u64, bits: u32) -> usize {
    (head.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - bits)) as usize
}

#[cfg(test)]
mod tests {
    use super::Anchors;

    #[test]
    fn finds_what_a_search_for_each_finds() {
        let all = ["quota", "quotaexceeded", "quotaexceededfor", "exceeded", "dedfor", "quotaexpired", "é", "for.x.y"];
        let mut anchors = Anchors::new();
        all.iter().enumerate().for_each(|(number, anchor)| anchors.add(number, anchor.as_bytes()));
        let whole = "équotaexceededfor.x.yquotaexpire";
        let edges = || whole.char_indices().map(|(at, _)| at).chain([whole.len()]);
        for text in edges().flat_map(|from| edges().filter_map(move |to| whole.get(from..to))) {
            let mut found = all.map(|_| Vec::new());
            anchors.find(text.as_bytes(), &|number| all[number].as_bytes(), &mut |number, at| found[number].push(at));
            assert_eq!(found, all.map(|anchor| Vec::from_iter(text.match_indices(anchor).map(|(at, _)| at))), "{text}");
        }
    }
}
