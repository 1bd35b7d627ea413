//! Errors and log lines: the text that no other reader takes.
//!
//! The wrappers around an Azure error are countless, so none is parsed. The text is unescaped, its codes are found
//! wherever they stand, and rules match the innermost words.

mod codes;
mod ending;
mod escapes;
mod repeats;
mod speaker;

use std::ops::Range;

pub(crate) use ending::error_start;
pub(super) use ending::mark_endings;
pub(super) use escapes::unescaped_once;
pub(super) use speaker::name_speakers;

use super::azure::{Identity, pool_in_message};
use super::collector::Collector;
use super::syntax::is_klog_line;
use crate::facts::{Message, ObjectRef, Origin};
use crate::source::{StrExt, Text, lines_from, threads};

/// So many lines of a long log are shared between threads.
const PIECES_AT_ONCE: usize = 1 << 12;

/// A line that starts like this starts a new error.
const ERROR_STARTS: &[&str] = &[
    "ERROR: ",
    "Error: ",
    "error: ",
    "Error from server",
    "##[error]",
    "Unable to connect",
    "ValidationError: ",
    "fatal: ",
];
/// Words by which a program tells of a failure, squashed.
const FAILURE_WORDS: &[&str] = &[
    "error:",
    "errorfrom",
    "[error]",
    "failedto",
    "failed:",
    "failedwith",
    "failure",
    "unableto",
    "traceback(",
    "exception",
    "isforbidden",
    "denied",
    "fatal",
    "panic:",
    "notallowed",
    "timedout",
    "timeout",
    "cannotbe",
    "couldnot",
    "invalid",
    "refused",
    "nodesareavailable",
    "level=error",
    "level:error",
    "status:failed",
    "unauthorized",
    "notfound",
    "notsupported",
];

/// A message from `range` of `text`, unescaped and with its codes.
pub(super) fn build(text: &Text<'_>, range: Range<usize>, origin: Origin) -> Message {
    of_text(text.slice(range), origin)
}

pub(super) fn of_text(text: Text<'static>, origin: Origin) -> Message {
    let mut message = Message::new(escapes::unescaped(text), origin);
    message.codes = codes::find(message.as_str());
    message
}

/// An error that has not been printed yet, about what stands at `span`.
pub(crate) fn foreseen_message(words: &str, span: crate::source::Span) -> Message {
    let mut message = Message::new(Text::standing_for(words, span), Origin::Output);
    (message.codes, message.is_failure) = (codes::find(words), true);
    message
}

/// Splits text that no reader took into errors and log lines.
pub(super) fn read_loose_text(text: &Text<'_>, range: Range<usize>, out: &mut Collector) {
    let string = text.as_str().part(..range.end);
    let (mut start, mut after_log_line, mut is_open) = (range.start, false, false);
    let mut pieces = Vec::new();
    for (at, line) in lines_from(string, range.start).filter(|(_, line)| !line.trim().is_empty()) {
        let content = line.trim_start();
        let is_log_line = is_klog_line(content) || is_json_log_line(content);
        // `Original Error:` and its like are wrapped before their second word.
        let is_new = is_log_line || !is_open && starts_error(content);
        if at > start && (is_new || after_log_line && content.starts_with('(')) {
            pieces.push((start as u32..at as u32, after_log_line));
            (start, after_log_line) = (at, false);
        }
        after_log_line |= is_log_line;
        is_open = ["Original", "Client", "rpc", "Internal", "internal", "Inner"]
            .iter()
            .any(|word| line.trim_end().ends_with(word));
    }
    pieces.push((start as u32..range.end as u32, after_log_line));
    let pieces = pieces.iter().map(|(piece, is_log)| (piece.start as usize..piece.end as usize, *is_log));
    let repeats = repeats::find(pieces.clone().map(|(piece, _)| string.part(piece)));
    out.reserve_messages(repeats.iter().filter(|is_repeat| !**is_repeat).count());
    let mut pieces = pieces.zip(repeats).peekable();
    while pieces.peek().is_some() {
        let read = |((piece, is_log), is_repeat): ((Range<usize>, bool), bool)| match is_repeat {
            true => Err(text.trimmed_span(piece)),
            false => Ok(Piece::read(build(text, piece, if is_log { Origin::Log } else { Origin::Output }))),
        };
        for piece in threads::map_small(pieces.by_ref().take(PIECES_AT_ONCE), read) {
            match piece {
                Ok(piece) => piece.add_to(out),
                Err(repeat) => out.recognise("log", repeat),
            }
        }
    }
}

/// A message, with all that it says by itself.
struct Piece {
    message: Message,
    cluster: Option<Identity>,
    has_code: bool,
}

impl Piece {
    fn read(mut message: Message) -> Self {
        let content = message.as_str().trim_start();
        let (cluster, has_code) = (Identity::in_message(content), message.codes.iter().any(|code| code.declared));
        message.is_failure = match is_klog_line(content) {
            true => content.starts_with(['E', 'F']),
            false => {
                has_code || starts_error(content) || FAILURE_WORDS.iter().any(|word| message.squashed().contains(word))
            }
        };
        if message.origin != Origin::Log {
            message.about = pool_in_message(message.as_str()).map(|pool| ObjectRef::new("Pool", None, &pool));
        }
        Self { message, cluster, has_code }
    }

    fn add_to(self, out: &mut Collector) {
        let Self { message, cluster, has_code } = self;
        if message.as_str().trim_start().is_empty() {
            return;
        }
        // The command knows better: people blank out names in one place and not in the other.
        let is_named = || out.command().is_some_and(|command| Identity::of_command(command).name.is_some());
        if let Some(identity) = cluster.filter(|_| !is_named()) {
            out.focus(&identity);
        }
        match (message.origin == Origin::Log, has_code, message.is_failure) {
            (true, ..) => out.recognise("log", message.span()),
            (_, true, _) => out.recognise("az-error", message.span()),
            (.., true) => out.recognise("error", message.span()),
            _ => {}
        }
        out.add_message(message);
    }
}

pub(super) fn starts_error(line: &str) -> bool {
    ERROR_STARTS.iter().any(|error| line.starts_with(error))
}

fn is_json_log_line(line: &str) -> bool {
    line.starts_with("{\"") && ["\"level\"", "\"msg\"", "\"log\"", "\"severity\""].iter().any(|key| line.contains(key))
}
