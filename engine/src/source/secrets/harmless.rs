//! Remembers the words that have passed a test, since JSON repeats a few hundred keys all the time.

const SLOTS: usize = 1021;
/// A shorter text repeats too little to pay for the slots.
const SHORTEST_TEXT: usize = 2048;

pub(super) struct Harmless<'t> {
    /// Each word has one slot, which a later word may take over.
    slots: Vec<&'t str>,
    test: fn(&str) -> bool,
}

impl<'t> Harmless<'t> {
    /// `test` judges a word by its letters alone.
    pub fn in_text(text: &str, test: fn(&str) -> bool) -> Self {
        Self { slots: vec![""; if text.len() < SHORTEST_TEXT { 0 } else { SLOTS }], test }
    }

    pub fn has(&mut self, word: &'t str) -> bool {
        let hash = match *word.as_bytes() {
            [first, second, .., before, last] => u32::from_le_bytes([first, second, before, last]),
            [first, .., last] => u32::from_le_bytes([first, last, 0, 0]),
            _ => 0,
        };
        match self.slots.get_mut((hash as usize).wrapping_add(word.len() * 131) % SLOTS) {
            Some(known) if *known == word => true,
            slot => {
                let is_harmless = (self.test)(word);
                slot.filter(|_| is_harmless).into_iter().for_each(|slot| *slot = word);
                is_harmless
            }
        }
    }
}
