//! The error with which a log ends. An error that the program got past is none, however loud it is.

use std::ops::Range;

use super::is_klog_line;
use crate::facts::{Ending, Facts, Message, Origin};
use crate::source::{StrExt, lines_from};

/// How many lines from its end a log is read. Stack traces can be long.
const TAIL: usize = 600;
/// Only this much of a line is searched, and only `HEAD` of it for its level.
const LINE_BYTES: usize = 1000;
const HEAD: usize = 90;
/// How many ordinary lines may follow a fatal error.
const AFTER_FATAL: usize = 4;

/// In small letters, like all the words below.
const FATAL: &[&str] = &["fatal", "panic", "[emerg]", "unhandled", "uncaught", "critical", "exception in thread"];
const FAILING: &[&str] = &[
    "error",
    "exception",
    "fail:",
    "failed",
    "denied",
    "not found",
    "no such ",
    "refused",
    "cannot ",
    "can't ",
    "could not ",
    "couldn't ",
    "unable to ",
    "unbound variable",
    "not set",
    "is required",
    "must be ",
    "missing",
    "invalid",
    "does not exist",
    "already in use",
    "read-only file system",
    "no space left",
    "bad interpreter",
    "segmentation fault",
    "illegal instruction",
];
const GOES_ON: &[&str] = &[
    "retrying",
    "will retry",
    "retry in ",
    "trying again",
    "falling back",
    "ignoring",
    "ignored",
    "continuing",
    "skipping",
    "non-fatal",
    " 0 errors",
    "no errors",
    " 0 failed",
    "errors=0",
    "failed=0",
];
/// A server logs these while it runs.
const OF_A_REQUEST: &[&str] = &[" http/1.0\"", " http/1.1\"", " http/2.0\"", ", client: "];
const AT_WORK: &[&str] = &["listening", "started", "connected", "is ready", "ready to", "success", "serving", " 200 "];
/// What a runtime or a supervisor adds after the error.
const AFTERMATH: &[&str] = &[
    "shutting down",
    "shut down",
    "shutdown",
    "stopping",
    "exiting",
    "exit status",
    "exit code",
    "exited with",
    "failed to boot",
    "npm err",
    "npm error",
    "npm notice",
    "elifecycle",
    "yarnpkg.com",
    "node.js v",
    "background on this error",
    "rust_backtrace",
    "core dumped",
    "require stack:",
    "back-off",
    "crashloopbackoff",
];
const FRAME_STARTS: &[&str] = &["at ", "... ", "--- end of", "goroutine ", "created by ", "[signal ", "- ", "}", "^"];
const CAUSE_STARTS: &[&str] = &["caused by", "---> ", "[cause]"];
const CALM_LEVELS: &[&str] =
    &["info", "inf", "information", "debug", "dbug", "trace", "notice", "warn", "warning", "wrn"];
const LOUD_LEVELS: &[&str] = &["error", "err", "fail", "fatal", "ftl", "crit", "critical", "emerg", "panic"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A frame of a stack trace, or more about the line above it.
    Detail,
    Aftermath,
    /// The program was still running after all that stands above.
    Life,
    Error,
    Fatal,
    Plain,
}

struct Line<'m> {
    message: usize,
    range: Range<usize>,
    /// Without the time that `--timestamps` puts first.
    text: &'m str,
}

pub(in crate::read) fn mark_endings(facts: &mut Facts) {
    let is_one_log = |one: &Message, next: &Message| {
        is_loose(one) == is_loose(next)
            && one.command == next.command
            && one.log_of == next.log_of
            && one.span().source == next.span().source
    };
    for log in facts.messages.chunk_by_mut(is_one_log).filter(|log| log.iter().all(is_loose)) {
        let Some((index, ending)) = ending_of(log) else { continue };
        if let Some(message) = log.get_mut(index) {
            message.ending = Some(Box::new(ending));
        }
    }
}

fn is_loose(message: &Message) -> bool {
    matches!(message.origin, Origin::Output | Origin::Log)
}

/// The last line first.
fn tail(log: &[Message]) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for (message, whole) in log.iter().map(Message::as_str).enumerate().rev().take(TAIL) {
        let own: Vec<_> = lines_from(whole, 0).filter(|(_, line)| !line.trim().is_empty()).collect();
        for (at, line) in own.into_iter().rev().take(TAIL.saturating_sub(lines.len())) {
            let is_time = |word: &str| word.len() >= 20 && word.byte(10) == b'T' && word.byte(4) == b'-';
            let text = line.split_once(' ').filter(|(first, _)| is_time(first)).map_or(line, |(_, rest)| rest);
            let start = at + line.len() - text.trim_start().len();
            lines.push(Line { message, range: start..start + text.trim().len(), text });
        }
    }
    // A person's question or thanks may follow.
    let is_asked = |line: &Line<'_>| {
        let words = line.text.trim_end().to_ascii_lowercase();
        words.len() < 80 && !words.contains(':') && (words.ends_with('?') || words.contains("thank"))
    };
    lines.drain(..lines.iter().take(3).take_while(|line| is_asked(line)).count());
    // Spring Boot ends with advice.
    let advice = lines.iter().take(12).position(|line| line.text.trim() == "Action:");
    lines.split_off(advice.map_or(0, |at| at + 1))
}

fn ending_of(log: &[Message]) -> Option<(usize, Ending)> {
    let lines = tail(log);
    let indent = |line: &Line<'_>| line.text.len() - line.text.trim_start().len();
    let margin = lines.iter().map(indent).min()?;
    let role_at = |at: usize, line: &Line<'_>| {
        let is_go_call = at.checked_sub(1).and_then(|below| lines.get(below)).is_some_and(|it| is_go_file(it.text));
        if is_go_call { Role::Detail } else { role(line.text, indent(line) > margin) }
    };
    let (mut plain, mut roles) = (0, lines.iter().enumerate().map(|(at, line)| (line, role_at(at, line))));
    let (line, role) = loop {
        match roles.next()? {
            (_, Role::Detail | Role::Aftermath) => {}
            (_, Role::Plain) if plain < AFTER_FATAL => plain += 1,
            (_, Role::Plain | Role::Life) => return None,
            found => break found,
        }
    };
    let message = log.get(line.message)?;
    let is_in_trace = |at: &Line<'_>| at.message == line.message && is_frame(at.text);
    let has_trace = lines.iter().any(is_in_trace);
    if plain > 0 && role == Role::Error && !(has_trace && names_exception(line.text)) {
        return None;
    }
    // The errors that wrap the innermost one often name the host or the file.
    let mut first = line;
    for (above, role) in roles.take_while(|(above, _)| above.message == line.message) {
        if !starts_with_any(first.text, CAUSE_STARTS) || role == Role::Life {
            break;
        }
        if matches!(role, Role::Error | Role::Fatal) {
            first = above;
        }
    }
    let block = first.range.start..message.as_str().len();
    Some((line.message, Ending { line: line.range.clone(), block, has_trace, is_fatal: role == Role::Fatal }))
}

fn role(line: &str, is_indented: bool) -> Role {
    let line = line.trim();
    let small = line.part(..line.floor_char_boundary(LINE_BYTES)).to_ascii_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| small.contains(word));
    let is_calm = is_calm(line, &small);
    // A last word that gives a reason is the error itself.
    let gives_reason = !is_calm && has(FAILING) && line.matches(": ").count() > 1 && !has(&["npm ", "gunicorn"]);
    match () {
        () if starts_with_any(line, CAUSE_STARTS) => Role::Fatal,
        // .NET indents an exception under the line with its level.
        () if is_indented && is_exception_head(line) => Role::Error,
        () if is_indented || starts_with_any(line, FRAME_STARTS) => Role::Detail,
        () if has(AFTERMATH) && !gives_reason && (is_calm || !has(FATAL) || has(&["worker"])) => Role::Aftermath,
        () if is_calm || has(GOES_ON) || has(OF_A_REQUEST) => Role::Life,
        () if has(FATAL) || is_klog_line(line) && line.starts_with('F') => Role::Fatal,
        () if has(FAILING) || is_klog_line(line) => Role::Error,
        () if has(AT_WORK) => Role::Life,
        () => Role::Plain,
    }
}

/// Whether its level is below that of an error.
fn is_calm(line: &str, small: &str) -> bool {
    if is_klog_line(line) {
        return line.starts_with(['I', 'W']);
    }
    let keyed = ["\"level\":", "\"severity\":", "\"loglevel\":", "level="].iter().find_map(|key| small.split_once(key));
    let head = keyed.map_or(small, |(_, rest)| rest);
    let words = head.part(..head.floor_char_boundary(HEAD)).split(|c: char| !c.is_ascii_alphabetic());
    let is_loud = |word: &str| LOUD_LEVELS.contains(&word) || word.ends_with("error") || word.ends_with("exception");
    words.take_while(|word| !is_loud(word)).any(|word| CALM_LEVELS.contains(&word))
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.trim_start().strip_prefix_any_case(start).is_some())
}

fn is_go_file(line: &str) -> bool {
    line.starts_with([' ', '\t']) && line.contains(".go:") && !line.contains(": ")
}

fn is_frame(line: &str) -> bool {
    is_go_file(line) || line.starts_with([' ', '\t']) && starts_with_any(line, &["at ", "file \""])
}

fn is_exception_head(line: &str) -> bool {
    let name = line.take_while(|c| c.is_ascii_alphanumeric() || c == '.');
    name.contains('.') && name.ends_with("Exception") && line.contains(": ")
}

fn names_exception(line: &str) -> bool {
    ["Error:", "Error [", "Exception"].iter().any(|name| line.contains(name))
}

/// Where a message's error starts: its ending, or else the first line that tells of a failure.
pub(crate) fn error_start(message: &Message) -> usize {
    let is_error = |line: &str| matches!(role(line, false), Role::Error | Role::Fatal);
    let first = lines_from(message.as_str(), 0).take(TAIL).find(|(_, line)| is_error(line)).map(|(at, _)| at);
    let ending = message.ending.as_ref().filter(|ending| ending.has_trace || message.log_of.is_some());
    ending.map(|ending| ending.line.start).or(first).unwrap_or(0)
}
