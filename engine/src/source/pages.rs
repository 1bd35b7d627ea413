//! A large input that stays where it is, such as in a file, and is read a part at a time.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::position::Position;
use super::{secrets, threads};

/// So much is read at once, which stays in the processor's cache.
pub(crate) const PAGE_BYTES: usize = 1 << 18;
const PAGES_OF_A_TASK: usize = 16;
/// A position is kept for each block of this size.
const BLOCK_BYTES: usize = 1 << 14;
/// A character, or a word that is searched for, can reach this far into the next page.
const OVERLAP_BYTES: usize = 16;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Bytes that can be read in any order, and more than once.
pub trait Store: Send + Sync {
    /// How many there are.
    fn size(&self) -> usize;

    /// Fills `into` with those from `start` on. An error is the reason in words.
    fn read(&self, start: usize, into: &mut [u8]) -> Result<(), String>;

    /// Fails if they are no longer those that were read first.
    fn check_unchanged(&self) -> Result<(), String> {
        Ok(())
    }
}

/// The text in a [`Store`].
pub struct Pages {
    store: Box<dyn Store>,
    /// The length of its byte order mark, which is no part of the text.
    mark: usize,
    block_starts: Vec<Position>,
    /// Why a part could not be read. The answer is then worth nothing.
    trouble: OnceLock<String>,
}

impl Pages {
    /// Nothing for a text that has to be read whole: one whose first page fails `suits`, that is not sound UTF-8, or in
    /// which Terraform marks secrets.
    pub(crate) fn open(store: Box<dyn Store>, suits: fn(&str) -> bool) -> Option<Self> {
        let mut pages = Self { store, mark: 0, block_starts: vec![Position::START], trouble: OnceLock::new() };
        let mut buffer = Vec::new();
        if pages.bytes(0..BYTE_ORDER_MARK.len(), &mut buffer) == BYTE_ORDER_MARK {
            pages.mark = BYTE_ORDER_MARK.len();
        }
        suits(pages.read(0..PAGE_BYTES, &mut buffer).1).then_some(())?;
        let tasks = (0..pages.len()).step_by(PAGE_BYTES * PAGES_OF_A_TASK).collect();
        for blocks in threads::at_once(tasks, |start| pages.survey(start)) {
            for block in blocks? {
                pages.block_starts.push(pages.block_starts.last()?.then(block));
            }
        }
        pages.trouble.get().is_none().then_some(pages)
    }

    /// How far each block of a task's pages moves the position.
    fn survey(&self, from: usize) -> Option<Vec<Position>> {
        let (mut blocks, mut buffer) = (Vec::new(), Vec::new());
        for start in (from..self.len()).step_by(PAGE_BYTES).take(PAGES_OF_A_TASK) {
            let (_, text) = self.decoded(start..start + PAGE_BYTES + OVERLAP_BYTES, &mut buffer)?;
            (!secrets::has_markers(text)).then_some(())?;
            let (page, known) = (buffer.get(..PAGE_BYTES.min(self.len() - start))?, blocks.len());
            blocks.extend(page.chunks(BLOCK_BYTES).map(Position::across));
            let is_ascii = blocks.iter().skip(known).map(|block| block.string_index).sum::<usize>() == page.len()
                && page.last() < Some(&0x80);
            (is_ascii || memchr::memmem::find(&buffer, "\u{fffd}".as_bytes()).is_none()).then_some(())?;
        }
        Some(blocks)
    }

    pub(crate) fn len(&self) -> usize {
        self.store.size() - self.mark
    }

    /// The whole characters in `range`, and the offset of the first.
    pub(crate) fn read<'b>(&self, range: Range<usize>, buffer: &'b mut Vec<u8>) -> (usize, &'b str) {
        let start = range.start;
        self.decoded(range, buffer).unwrap_or_else(|| {
            self.trouble.get_or_init(|| "it was changed while it was read".to_owned());
            (start, "")
        })
    }

    fn decoded<'b>(&self, range: Range<usize>, buffer: &'b mut Vec<u8>) -> Option<(usize, &'b str)> {
        let bytes = self.bytes(range.start..range.end + 1, buffer);
        let starts_character = |at: &usize| bytes.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
        let length = range.len().min(bytes.len());
        let start = (0..if range.start == 0 { 1 } else { 4 }).find(starts_character)?;
        let end = (length.saturating_sub(3)..=length).rfind(starts_character).unwrap_or(0);
        Some((range.start + start, simdutf8::basic::from_utf8(bytes.get(start..end).unwrap_or_default()).ok()?))
    }

    fn bytes<'b>(&self, range: Range<usize>, buffer: &'b mut Vec<u8>) -> &'b [u8] {
        buffer.resize(range.end.min(self.len()).saturating_sub(range.start), 0);
        if let Err(reason) = self.store.read(self.mark + range.start.min(self.len()), buffer) {
            self.trouble.get_or_init(|| reason);
            buffer.clear();
        }
        buffer
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let block = offset.min(self.len()) / BLOCK_BYTES;
        let rest = Position::across(self.bytes(block * BLOCK_BYTES..offset, &mut Vec::new()));
        self.block_starts.get(block).unwrap_or(&Position::START).then(rest)
    }

    /// What JavaScript calls this offset.
    pub fn string_index(&self, offset: usize) -> usize {
        self.position(offset).string_index
    }

    /// Fails if something that was read of it cannot be trusted.
    pub(crate) fn check(&self) -> Result<(), String> {
        self.store.check_unchanged()?;
        self.trouble.get().cloned().map_or(Ok(()), Err)
    }
}

impl fmt::Debug for Pages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Pages")
    }
}
