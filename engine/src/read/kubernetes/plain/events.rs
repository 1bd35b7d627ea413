//! Rows of events, with a header or without.

use std::ops::Range;

use super::event_row::{Row, without_wide_cells};
use super::words::{Words, is_age, starts_afresh};
use crate::facts::ObjectRef;
use crate::read::kubernetes::batch::Batch;
use crate::read::kubernetes::history::When;
use crate::read::kubernetes::trouble::Event;
use crate::read::message::starts_error;
use crate::read::scan::Scan;
use crate::source::{StrExt, lines_from};

/// A message may run over this many lines, as the body of an HTTP response does.
const MESSAGE_LINES: usize = 60;
const HEADER_WORDS: &[&str] = &[
    "events:",
    "type",
    "reason",
    "age",
    "from",
    "message",
    "namespace",
    "last",
    "first",
    "seen",
    "lastseen",
    "firstseen",
    "count",
    "name",
    "kind",
    "object",
    "subobject",
    "subobjectpath",
    "source",
];

pub(in crate::read) fn read_events(scan: &mut Scan<'_>, start: usize) -> Option<usize> {
    first_row(scan.string(), start)?;
    let mut batch = Batch::new(scan.text, scan.out.command());
    let about = batch.asked.clone().filter(|asked| asked.kind != "Event");
    let end = add_events(&mut batch, start, about)?;
    scan.claim("events", start..end);
    batch.deliver(scan.out);
    Some(end)
}

/// Rows that follow a sentence on its line, or other output whose lines were joined.
pub(in crate::read) fn read_events_after_text(scan: &mut Scan<'_>, start: usize) -> Option<usize> {
    let line = scan.line_head(start);
    let row = next_row(scan.string(), start..start + line.len(), false)?;
    // In quotes, it is part of some other program's message.
    let before = scan.string().part(start..row);
    if before.matches('"').count() % 2 == 1 || before.contains("\\n") {
        return None;
    }
    read_events(
        scan,
        before
            .rfind("Events:")
            .map(|at| start + at)
            .filter(|&at| first_row(scan.string(), at) == Some(row))
            .unwrap_or(row),
    )
}

/// The start of the first row, if only a header stands before it.
pub(super) fn first_row(text: &str, start: usize) -> Option<usize> {
    let is_header = |word: &str| {
        word.bytes().all(|byte| b"-:".contains(&byte)) || HEADER_WORDS.iter().any(|own| own.eq_ignore_ascii_case(word))
    };
    let mut words = Words::new(text, start);
    for _ in 0..32 {
        if Row::at(text, words.at).is_some() {
            return Some(words.start());
        }
        let was_at = words.at;
        if words.next_if(is_header).is_none() {
            words.at = text.len() - text.part(words.start()..).trim_start_matches('\n').len();
        }
        if words.at == was_at || was_at == start && words.peek().is_empty() && text.byte(words.start()) != b'\n' {
            break;
        }
    }
    None
}

/// Adds the rows at `start`, and gives their end. Rows that name no object are about `about`.
pub(super) fn add_events(batch: &mut Batch<'_>, start: usize, about: Option<ObjectRef>) -> Option<usize> {
    let text = batch.text.as_str();
    let (mut next, mut end, mut events) = (first_row(text, start), None, Vec::new());
    let table = batch.text.span(start..start);
    while let Some(row) = next.and_then(|at| Row::at(text, at)) {
        let when = When::Ago { table, seconds: row.age };
        let about = row.about(batch.namespace.as_deref());
        let mut event = Event { about, is_warning: row.is_warning, reason: row.reason, text: 0..0, when };
        let row_end;
        (row_end, next) = message_end(text, &row, event.is_failure());
        event.text = row.message
            ..row.message + without_wide_cells(text.part(row.message..row_end).trim_end_matches([' ', '\t', '|']));
        end = Some(row_end);
        // A row without an object has to wait until all are read.
        if event.about.is_some() && events.is_empty() {
            batch.add_event(event);
        } else {
            events.push(event);
        }
    }
    let about = about.or_else(|| {
        events.iter().filter(|event| event.about.is_none()).find_map(|event| subject_in(text.part(event.text.clone())))
    });
    for mut event in events {
        event.about = event.about.or_else(|| about.clone());
        batch.add_event(event);
    }
    end
}

/// The pod in `Successfully assigned shop/web-0 to aks-user-1`, or the node in `Node aks-user-1 status is now: …`.
fn subject_in(message: &str) -> Option<ObjectRef> {
    if let Some((node, _)) = message.strip_prefix("Node ").and_then(|rest| rest.split_once(" status is now")) {
        return Some(ObjectRef::new("Node", None, node));
    }
    let pod = message.strip_prefix("Successfully assigned ")?.split_whitespace().next()?;
    let (namespace, name) = pod.split_once('/').map_or((None, pod), |(namespace, name)| (Some(namespace), name));
    Some(ObjectRef::new("Pod", namespace, name))
}

/// The end of a row's message, and the start of the next row.
fn message_end(text: &str, row: &Row<'_>, is_failure: bool) -> (usize, Option<usize>) {
    let has_namespace = row.namespace.is_some();
    if let Some(next) = next_row(text, row.message..text.len(), has_namespace) {
        return (next, Some(next));
    }
    let line_end = row.message + text.line_at(row.message).len();
    // Lines belong to the message where another row follows them. Below the last, only those of a failure may.
    let (mut sure_end, mut end, mut is_unbroken, mut is_error) = (line_end, line_end, true, false);
    for (at, line) in lines_from(text, line_end + 1).take(MESSAGE_LINES) {
        if Row::at(text, at).is_some() {
            return (end, Some(at));
        }
        if line.trim().is_empty() {
            is_unbroken = false;
            continue;
        }
        let content = line.trim_start();
        if !is_unbroken || starts_afresh(line) || content.starts_with("Name:") || content.starts_with("Events:") {
            break;
        }
        is_error |= starts_error(content);
        // Text that a rule should see must not vanish with a routine event.
        if !is_failure && (is_error || end > line_end + 300) {
            break;
        }
        if let Some(next) = next_row(text, at..text.len(), has_namespace) {
            return (next, Some(next));
        }
        end = at + line.len();
        if is_failure && !is_error {
            sure_end = end;
        }
    }
    (sure_end, None)
}

/// The start of a row that stands after other words on the first line of `range`.
fn next_row(text: &str, range: Range<usize>, has_namespace: bool) -> Option<usize> {
    let found = memchr::memchr3_iter(b'W', b'N', b'\n', text.as_bytes().get(range.clone())?).map(|at| range.start + at);
    let mut types = found.take_while(|&at| text.byte(at) != b'\n');
    types.find_map(|at| {
        let is_type = text.part(at..).starts_with("Warning") || text.part(at..).starts_with("Normal");
        let before = text.part(text.ceil_char_boundary(at.saturating_sub(400).max(range.start))..at);
        if !is_type || !before.ends_with([' ', '\t', '`', ':']) {
            return None;
        }
        let is_row = |start: &usize| Row::at(text, *start).is_some_and(|row| row.is_certain);
        if is_row(&at) {
            return Some(at);
        }
        // The cells before the type start with an age, and the layouts of 2018 have two.
        let start_of = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        let ages = before.split_ascii_whitespace().rev().take(8).filter(|word| is_age(word));
        let start = ages.map(start_of).filter(is_row).last()?;
        let namespace = text.part(start_of(before)..start).split_ascii_whitespace().next_back();
        Some(namespace.map(start_of).filter(|start| has_namespace && is_row(start)).unwrap_or(start))
    })
}
