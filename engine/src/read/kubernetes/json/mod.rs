//! Lists and streams of well-formed JSON, which is how large input comes. They are read item by item, without a tree.

mod paged;

pub(in crate::read) use paged::read_paged_list;

use super::kind::Kind;
use super::list::{self, List, Stretch};
use super::object::{self, Object, Shown};
use super::tree;
use crate::read::documents::remark_cut;
use crate::read::scan::Scan;
use crate::read::syntax;
use crate::source::StrExt;

/// What stands around the items of a list is shorter than this.
const ENVELOPE_BYTES: usize = 1 << 12;
/// Telling that an object is no start of a stream may take a pass over all the rest, so it is tried only so often.
const STREAM_TRIES: usize = 16;

struct Items<'t> {
    text: &'t str,
    first: usize,
    /// The kind of the items, where the list names it before them.
    listed: Option<&'t str>,
    /// They stand one after another without a list around them, as a watch prints them.
    is_stream: bool,
}

/// Reads the list that starts at `start`, and gives its end. A single object is small, and goes through the tree.
pub(in crate::read) fn read_json(scan: &mut Scan<'_>, start: usize) -> Option<usize> {
    Items::of_list(scan.string(), start)?.read(scan, start)
}

/// Whether the text is one value of JSON, as a program printed it.
pub(in crate::read) fn is_well_formed(text: &str) -> bool {
    object::from_json(None, text, 0) == Some(text.len())
}

/// Finds lists and streams in a large paste as it was pasted, so that they need not be cleaned and copied first.
#[derive(Default)]
pub(in crate::read) struct JsonFinder {
    failed_streams: usize,
}

impl JsonFinder {
    /// The next line from `from` on that starts one.
    pub fn next(&mut self, text: &str, from: usize) -> Option<usize> {
        let first = text.len() - text.part(from..).trim_start_matches('\u{feff}').len();
        let brackets = memchr::memchr2_iter(b'{', b'[', text.as_bytes().get(first..)?).map(|at| first + at);
        brackets.filter(|&at| at == first || text.byte(at - 1) == b'\n').find(|&at| match Items::of_list(text, at) {
            Some(items) => typed(text, items.first, &mut Object::default()).is_some(),
            None if starts_object(text, at) && self.failed_streams < STREAM_TRIES => {
                let mut object = Object::default();
                let is_known = typed(text, at, &mut object).is_some() && has_facts(&object, None).is_some();
                self.failed_streams += usize::from(!is_known);
                is_known
            }
            None => false,
        })
    }

    /// Reads what [`Self::next`] found, and gives its end.
    pub fn read(scan: &mut Scan<'_>, start: usize) -> Option<usize> {
        let text = scan.string();
        Items::of_list(text, start)
            .unwrap_or(Items { text, first: start, listed: None, is_stream: true })
            .read(scan, start)
    }
}

impl<'t> Items<'t> {
    fn of_list(text: &'t str, start: usize) -> Option<Self> {
        let (near, mut at, mut listed) = (envelope(text, start), start + 1, None);
        while text.byte(start) != b'[' {
            let (key, value) = key_at(near, at).filter(|_| text.byte(start) == b'{')?;
            if key == "items" && text.byte(value) == b'[' {
                at = value + 1;
                break;
            }
            at = object::from_json(None, near, value).filter(|_| ["apiVersion", "kind", "metadata"].contains(&key))?;
            if key == "kind" {
                listed =
                    Some(text.part(value..at).trim_matches('"').strip_suffix("List")?).filter(|kind| !kind.is_empty());
            }
        }
        let first = after_space(near, at);
        starts_object(text, first).then_some(Self { text, first, listed, is_stream: false })
    }

    /// Items start alike: with the same indentation and the same key.
    fn opening(&self) -> Option<&'t str> {
        key_at(self.text, self.first + 1).map(|(_, value)| self.text.part(self.first..value))
    }

    fn read(&self, scan: &mut Scan<'_>, start: usize) -> Option<usize> {
        let read = list::read(scan, self, self.first);
        // A list that holds other things too is taken apart as a tree.
        let goes_on = !self.is_stream && matches!(self.text.byte(after_comma(self.text, read.end)), b'"' | b'[');
        if read.end == self.first || !read.is_cut && (read.is_mixed || goes_on) {
            return None;
        }
        let closed = if self.is_stream {
            Some(read.end)
        } else {
            list_end(self.text, self.text.byte(start), read.end).filter(|_| !read.is_cut)
        };
        let end = closed.unwrap_or(read.end);
        scan.claim("kubernetes-objects", start..end);
        if closed.is_none() {
            remark_cut(scan, start..end);
        }
        read.batch.deliver(scan.out);
        Some(end)
    }

    /// Adds the object at `start` and gives its end, unless it is malformed or of a kind that needs its tree.
    fn add_typed(&self, stretch: &mut Stretch<'_>, start: usize) -> Option<usize> {
        let (mut object, mut last_spec) = (Object::default(), stretch.last_spec.take());
        let end = typed(stretch.batch.text.as_str(), start, &mut object)?;
        let span = stretch.batch.text.span(start..end);
        match has_facts(&object, self.listed)? {
            Kind::Pod => {
                object::add_listed_pod(&mut stretch.batch, object, &mut last_spec, span);
                stretch.last_spec = last_spec;
            }
            kind => object::add(&mut stretch.batch, kind, &object, Shown::WHOLE, span),
        }
        Some(end)
    }

    fn add_tree(&self, stretch: &mut Stretch<'_>, start: usize) -> Option<usize> {
        let parsed =
            syntax::parse_json(stretch.batch.text, start).map_err(|limit| stretch.passed_limit = Some(limit)).ok()?;
        stretch.is_cut = parsed.is_cut;
        let is_object = tree::add_item(&mut stretch.batch, &parsed.tree, self.listed);
        stretch.is_mixed |= !is_object && !parsed.tree.entries().is_empty();
        (is_object || start != self.first).then_some(parsed.end)
    }
}

impl List for Items<'_> {
    fn read_item(&self, stretch: &mut Stretch<'_>, start: usize) {
        let end =
            self.add_typed(stretch, start).or_else(|| (!self.is_stream).then(|| self.add_tree(stretch, start))?);
        stretch.end = end.unwrap_or(stretch.end);
        let next = end.filter(|_| !stretch.is_cut).map(|end| after_comma(self.text, end));
        stretch.next = next.filter(|&next| {
            self.text.byte(next) == b'{' && (!self.is_stream || Self::of_list(self.text, next).is_none())
        });
    }

    fn guess_start(&self, from: usize, to: usize) -> Option<usize> {
        let near = self.text.part(self.text.ceil_char_boundary(from)..self.text.floor_char_boundary(to));
        Some(self.text.ceil_char_boundary(from) + item_in(near, self.opening()?)?)
    }
}

/// What looks like the start of an item, given how the first one starts.
fn item_in(text: &str, opening: &str) -> Option<usize> {
    // Without indentation, an owner reference starts like an item too.
    memchr::memmem::find_iter(text.as_bytes(), opening).take(8).find(|&at| {
        let mut object = Object::default();
        typed(text, at, &mut object).is_some() && object.metadata.name.is_set()
    })
}

fn typed<'t>(text: &'t str, start: usize, object: &mut Object<'t>) -> Option<usize> {
    object::from_json(Some(object), text, start)
}

fn has_facts<'o>(object: &'o Object<'_>, listed: Option<&'o str>) -> Option<Kind<'o>> {
    Kind::of(object, listed)
        .filter(|kind| *kind == Kind::Event || !matches!(kind, Kind::Other(_)) && !object.message.is_set())
}

/// The text up to where the envelope of a list may reach from `start`.
fn envelope(text: &str, start: usize) -> &str {
    text.part(..text.floor_char_boundary(start + ENVELOPE_BYTES))
}

fn starts_object(text: &str, at: usize) -> bool {
    let first_key = || key_at(envelope(text, at), at + 1).map(|(key, _)| key);
    text.byte(at) == b'{' && matches!(first_key(), Some("apiVersion" | "kind" | "metadata"))
}

fn after_space(text: &str, at: usize) -> usize {
    text.len() - text.part(at..).trim_ascii_start().len()
}

fn after_comma(text: &str, at: usize) -> usize {
    let at = after_space(text, at);
    after_space(text, at + usize::from(text.byte(at) == b','))
}

/// The key at `at` or after a comma there, and the start of its value.
fn key_at(text: &str, at: usize) -> Option<(&str, usize)> {
    let at = after_comma(text, at);
    let key = text.part(at..).strip_prefix('"')?.take_while(|c| c.is_ascii_alphabetic());
    let colon = after_space(text, at + key.len() + 2);
    (text.byte(colon) == b':').then(|| (key, after_space(text, colon + 1)))
}

/// The end of the list that starts with this bracket, and whose last item ends at `at`.
fn list_end(text: &str, opening: u8, at: usize) -> Option<usize> {
    let near = envelope(text, at);
    let after = |at, bracket| Some(after_space(near, at) + 1).filter(|&end| near.byte(end - 1) == bracket);
    let mut at = after(at, b']')?;
    if opening == b'[' {
        return Some(at);
    }
    while let Some((_, value)) = key_at(near, at) {
        at = object::from_json(None, near, value)?;
    }
    after(at, b'}')
}
