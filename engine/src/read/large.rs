//! Reads one source. The JSON in a large one is read as it was pasted, since cleaning would pass over it and copy it.
//! So is an exported table, which cleaning would harm.

use std::sync::Arc;

use super::collector::Collector;
use super::kubernetes::{JsonFinder, read_paged_list};
use super::readers::read_lines;
use super::scan::Scan;
use super::{clean, export};
use crate::source::limits::{Limit, SOURCE_BYTES};
use crate::source::{Body, PAGE_BYTES, Pages, Source, Span, Store, StrExt, Text};

/// Nobody edits, wraps or quotes more than this.
const LARGE_BYTES: usize = 1 << 20;
/// Less than this is held whole.
const PAGED_BYTES: usize = 1 << 22;
/// Each costs a few pages, however short it is. After so many, the rest of a source is read whole.
const PAGED_LISTS: usize = 64;

/// The text in `store`, unless it is better read whole: it is small, or no list of Kubernetes objects starts it.
pub fn paged(store: Box<dyn Store>) -> Option<Body<'static>> {
    (PAGED_BYTES..=SOURCE_BYTES).contains(&store.size()).then_some(())?;
    let pages = Pages::open(store, |head| JsonFinder::default().next(head, 0).is_some())?;
    Some(Body::Paged(Arc::new(pages)))
}

pub(super) fn read_source(source: &Source<'_>, index: u32, out: &mut Collector) -> Result<(), Limit> {
    let start = match &source.body {
        Body::Whole(text) => {
            note_lost_bytes(text, index, out);
            0
        }
        Body::Paged(pages) => read_pages(pages, index, out)?,
    };
    let pasted = source.part(start..source.len());
    let (whole, mut finder) = (Text::pasted(&pasted, index, start), JsonFinder::default());
    let read_cleaned = |from: usize, to: usize, out: &mut Collector| {
        read_around_exports(&Text::pasted(pasted.part(from..to), index, start + from), out)
    };
    let (mut unread, mut searched) = (0, if source.len() < LARGE_BYTES { pasted.len() } else { 0 });
    while let Some(start) = finder.next(&pasted, searched) {
        read_cleaned(unread, start, out)?;
        let mut scan = Scan::new(&whole, out, start, read_lines);
        let end = JsonFinder::read(&mut scan, start);
        scan.passed_limit.map_or(Ok(()), Err)?;
        (unread, searched) = (end.unwrap_or(start), end.unwrap_or(start + pasted.line_at(start).len()));
    }
    read_cleaned(unread, pasted.len(), out)
}

/// Reads sound lists and the short texts between them, such as their commands. Says how far that went.
fn read_pages(pages: &Pages, index: u32, out: &mut Collector) -> Result<usize, Limit> {
    let (mut unread, mut buffer) = (0, Vec::new());
    for _ in 0..PAGED_LISTS {
        let (_, head) = pages.read(unread..unread + PAGE_BYTES, &mut buffer);
        let Some(gap) = JsonFinder::default().next(head, 0) else { break };
        read_around_exports(&Text::pasted(head.part(..gap), index, unread), out)?;
        match read_paged_list(pages, index, unread + gap, out) {
            Some(end) => unread = end,
            None => return Ok(unread + gap),
        }
    }
    Ok(unread)
}

fn read_around_exports(pasted: &Text<'_>, out: &mut Collector) -> Result<(), Limit> {
    let (string, origin) = (pasted.as_str(), pasted.span(0..0));
    let read_cleaned = |from: usize, to: usize, out: &mut Collector| {
        read_lines(&clean::clean(Text::pasted(string.part(from..to), origin.source, origin.start as usize + from)), out)
    };
    let mut unread = 0;
    while let Some(start) = export::find_delimited(string, unread) {
        read_cleaned(unread, start, out)?;
        let end = export::read_delimited(&mut Scan::new(pasted, out, start, read_lines), start);
        unread = end.unwrap_or(start);
        if end.is_none() {
            break;
        }
    }
    read_cleaned(unread, string.len(), out)
}

/// The text is searched, and not the bytes, since the page and `collect` decode a file before they hand it over.
fn note_lost_bytes(pasted: &str, source: u32, out: &mut Collector) {
    const LOST: &str = "\u{fffd}";
    // Before a bracket it was the escape character of a colour code.
    let mut places = memchr::memmem::find_iter(pasted.as_bytes(), LOST);
    if let Some(at) = places.find(|at| pasted.byte(at + LOST.len()) != b'[') {
        let text = "some bytes here are not text, so a name that holds them is wrong. The output was cut inside a \
                    character, or is in another encoding: save it as UTF-8.";
        out.remark("not-text", Span::new(source, at, at + LOST.len()), text);
    }
}
