//! Lines and columns.

/// A place in a text, or how far some bytes move it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    pub line: usize,
    /// In characters.
    pub column: usize,
    /// In UTF-16 units from the start.
    pub string_index: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1, string_index: 0 };

    /// A character counts at its first byte, so the bytes can start or end inside one.
    pub fn across(bytes: &[u8]) -> Self {
        let characters = bytecount::num_chars(bytes);
        let pairs = if characters == bytes.len() { 0 } else { bytes.iter().filter(|byte| **byte >= 0xf0).count() };
        // Its other bytes can be in the next block, and then nothing else gives it away.
        let last_pair = usize::from(characters == bytes.len() && bytes.last() >= Some(&0xf0));
        let last_line = memchr::memrchr(b'\n', bytes).and_then(|at| bytes.get(at + 1..));
        let (line, column) =
            last_line.map_or((0, characters), |last| (bytecount::count(bytes, b'\n'), bytecount::num_chars(last)));
        Self { line, column, string_index: characters + pairs + last_pair }
    }

    pub fn then(self, moved: Self) -> Self {
        let column = moved.column + if moved.line == 0 { self.column } else { 1 };
        Self { line: self.line + moved.line, column, string_index: self.string_index + moved.string_index }
    }
}

#[cfg(test)]
mod tests {
    use super::Position;

    #[test]
    fn is_the_same_wherever_the_bytes_are_cut() {
        let text = "ab🔥\né€\n\nx🔥é";
        for cut in 0..=text.len() {
            let (first, second) = text.as_bytes().split_at(cut);
            let end = Position::START.then(Position::across(first)).then(Position::across(second));
            assert_eq!(end, Position { line: 4, column: 4, string_index: text.encode_utf16().count() }, "{cut}");
        }
    }
}
