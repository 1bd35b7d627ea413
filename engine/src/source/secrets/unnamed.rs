//! Secrets that have no name beside them: in the API server's refusal of a Secret, and in a line of `.pgpass`.

use std::ops::Range;

use memchr::memmem;

use super::Found;
use super::value::{Reach, cut, line_before, value_at};
use crate::source::StrExt;

const REFUSED: &str = "]: Invalid value: ";
const PORT_END: &str = "432:";
/// How far the start of a field's path, or of a line of `.pgpass`, can be.
const REACH: usize = 300;

pub(super) fn find(text: &str, found: &mut Found) {
    // Setting up a search costs more than all else that is done with a short text.
    if !text.contains(':') {
        return;
    }
    for at in memmem::find_iter(text.as_bytes(), REFUSED) {
        refused_value(text, at).into_iter().for_each(|place| found.add_sure(text, place));
    }
    for at in memmem::find_iter(text.as_bytes(), PORT_END) {
        pgpass_password(text, at).into_iter().for_each(|place| found.add_sure(text, place));
    }
}

/// `data[KEY]: Invalid value: "VALUE"`. Where the key itself is refused, the value repeats the key.
fn refused_value(text: &str, at: usize) -> Option<Range<usize>> {
    let (field, key) = line_before(text, at, REACH).rsplit_once('[')?;
    let is_data = ["data", "stringData", "binaryData"].contains(&field.rsplit([' ', '[']).next()?);
    is_data.then(|| value_at(text, at + REFUSED.len(), Reach::Item, &|value| value != key))?
}

/// `HOST:PORT:DATABASE:USER:PASSWORD`, on the port of PostgreSQL or of PgBouncer.
fn pgpass_password(text: &str, at: usize) -> Option<Range<usize>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.@*".contains(c);
    let host = line_before(text, at, REACH).strip_suffix(['5', '6'])?.strip_suffix(':')?;
    let after_name = |from: usize| {
        let end = from + cut(text, from, REACH).part(from..).take_while(is_in_name).len();
        (end > from && text.byte(end) == b':').then_some(end + 1)
    };
    let start = after_name(after_name(at + PORT_END.len())?).filter(|_| host.ends_with(is_in_name))?;
    value_at(text, start, Reach::Item, &|_| true)
}
