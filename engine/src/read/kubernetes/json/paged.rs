//! Reads a list of a paged source, so that its text is never held whole.

use super::{ENVELOPE_BYTES, Items, item_in, list_end};
use crate::read::collector::Collector;
use crate::read::kubernetes::batch::Batch;
use crate::read::kubernetes::list::Stretch;
use crate::read::stretches::{self, Stretch as _};
use crate::source::{PAGE_BYTES, Pages, Span, StrExt, Text};

/// The room for the last item of a page. It grows for a longer item, up to several times what etcd would store.
const ROOM_BYTES: [usize; 4] = [1 << 15, 1 << 18, 1 << 21, 1 << 24];

struct PagedList<'p> {
    pages: &'p Pages,
    source: u32,
    first: usize,
    listed: Option<&'p str>,
    /// It has the command, and no text or items.
    blank: Batch<'p>,
}

/// Gives the end of the list at `start`. Nothing is read of one that is cut off or holds other things too.
pub(in crate::read) fn read_paged_list(pages: &Pages, source: u32, start: usize, out: &mut Collector) -> Option<usize> {
    let (mut buffer, no_text) = (Vec::new(), Text::pasted("", source, 0));
    let (_, head) = pages.read(start..start + 2 * ENVELOPE_BYTES, &mut buffer);
    let items = Items::of_list(head, 0)?;
    let (first, opening, blank) = (start + items.first, items.opening(), Batch::new(&no_text, out.command()));
    let list = PagedList { pages, source, first, listed: items.listed, blank };
    let guess_start = |from: usize, to: usize| {
        let mut buffer = Vec::new();
        let (from, near) = pages.read(from..to.min(from + PAGE_BYTES / 2), &mut buffer);
        Some(from + item_in(near, opening?)?)
    };
    let read =
        stretches::read(first, &|from, to| list.read_stretch(from, to), &guess_start, &mut |at| out.meter.reach(at));
    if read.end == first || read.is_cut || read.is_mixed || read.passed_limit.is_some() {
        return None;
    }
    let end = read.end + list_end(pages.read(read.end..read.end + ENVELOPE_BYTES, &mut Vec::new()).1, head.byte(0), 0)?;
    out.recognise("kubernetes-objects", Span::new(source, start, end));
    let text_at = |span: Span| {
        let mut buffer = Vec::new();
        let (start, text) = pages.read(span.start as usize..span.end as usize, &mut buffer);
        Text::pasted(text, source, start).slice(0..text.len())
    };
    read.batch.deliver_from(&text_at, out);
    Some(end)
}

impl<'p> PagedList<'p> {
    fn read_stretch(&self, from: usize, to: usize) -> Stretch<'p> {
        let (mut whole, mut buffer) = (Stretch::at(self.blank.like(self.blank.text), from), Vec::new());
        while let Some(at) = whole.next.filter(|&at| at < to) {
            match ROOM_BYTES.iter().find_map(|room| self.read_page(at, PAGE_BYTES.min(to - at), *room, &mut buffer)) {
                Some(page) => whole.append(page),
                None => (whole.next, whole.is_cut) = (None, true),
            }
        }
        whole
    }

    /// The items that start in `length` bytes. Nothing where the last of them needs more room.
    fn read_page(&self, start: usize, length: usize, room: usize, buffer: &mut Vec<u8>) -> Option<Stretch<'p>> {
        let (_, string) = self.pages.read(start..start + length + room, buffer);
        let text = Text::pasted(string, self.source, start);
        // Only the list's first item has to be an object that is known.
        let first = if start == self.first { 0 } else { usize::MAX };
        let mut page = Stretch::at(self.blank.like(&text), 0);
        page.read_before(length, &Items { text: string, first, listed: self.listed, is_stream: false });
        let is_last = start + length + room >= self.pages.len();
        let has_room = is_last || !page.is_cut && page.end + ENVELOPE_BYTES < string.len();
        let Stretch { batch, end, next, is_cut, is_mixed, passed_limit, .. } = page;
        let (batch, end, next) = (batch.without_text(self.blank.text), start + end, next.map(|next| start + next));
        has_room.then_some(Stretch { batch, end, next, is_cut, is_mixed, passed_limit, last_spec: None })
    }
}
