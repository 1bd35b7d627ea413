//! A pattern or a code that was found in a message.

use std::ops::Range;

use super::pattern::{Capture, Match};
use crate::facts::{Command, ErrorCode, Facts, Message, ObjectRef, Speaker};
use crate::rules::format::pattern::Pattern;
use crate::source::{Span, StrExt};

#[derive(Debug, Clone)]
pub(crate) struct Hit<'f> {
    pub message: &'f Message,
    /// The command that printed the message.
    pub command: Option<&'f Command>,
    facts: &'f Facts,
    found: Match,
}

impl<'f> Hit<'f> {
    /// A hit on a range of the message's text, without captures.
    pub fn at(facts: &'f Facts, message: &'f Message, range: Range<usize>) -> Self {
        Self { message, command: facts.command_of(message), facts, found: Match { range, captures: Vec::new() } }
    }

    /// Every place where `pattern` matches `message`.
    pub fn all_in(facts: &'f Facts, message: &'f Message, pattern: &str) -> Vec<Self> {
        let Some(pattern) = Pattern::for_message(pattern, message) else { return Vec::new() };
        pattern.matches(message).map(|found| Self::of(facts, message, found)).collect()
    }

    pub(super) fn of(facts: &'f Facts, message: &'f Message, found: Match) -> Self {
        Self { found, ..Self::at(facts, message, 0..0) }
    }

    /// A hit on another range of the same message.
    pub fn moved_to(&self, range: Range<usize>) -> Self {
        Self::at(self.facts, self.message, range)
    }

    /// The matched text in the paste.
    pub fn span(&self) -> Span {
        self.message.text.span(self.found.range.clone())
    }

    /// The matched text; for a code, the code.
    pub fn text(&self) -> &'f str {
        self.message.as_str().part(self.found.range.clone())
    }

    /// The message up to the match.
    pub fn before(&self) -> &'f str {
        self.message.as_str().part(..self.found.range.start)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.capture(name).map(|capture| capture.value.as_str())
    }

    /// Clamped, so that sums and products of pasted numbers cannot overflow.
    pub fn number(&self, name: &str) -> Option<i64> {
        self.get(name)?.parse::<i64>().ok().map(|number| number.clamp(-(1 << 50), 1 << 50))
    }

    /// The first match of another pattern in the same message.
    pub fn find(&self, pattern: &str) -> Option<Self> {
        let found = Pattern::for_message(pattern, self.message)?.matches(self.message).next()?;
        Some(Self::of(self.facts, self.message, found))
    }

    pub fn find_all(&self, pattern: &str) -> Vec<Self> {
        Self::all_in(self.facts, self.message, pattern)
    }

    /// Whether the same message has one of these patterns.
    pub fn has_any(&self, patterns: &[impl AsRef<str>]) -> bool {
        patterns.iter().any(|pattern| self.find(pattern.as_ref()).is_some())
    }

    /// The innermost error in what follows the match.
    pub fn rest(&self) -> Option<String> {
        const QUOTED_BYTES: usize = 500;
        let rest = self.message.as_str().part(self.found.range.end..);
        let rest = rest.part(..rest.floor_char_boundary(4 * QUOTED_BYTES)).split("\n\n").next().unwrap_or("");
        let wrappers = [" desc = ", "Original Error: ", "RawError: "];
        let inner = wrappers.iter().fold(rest, |rest, lead| rest.rsplit_once(lead).map_or(rest, |(_, inner)| inner));
        let words =
            inner.trim_start_matches([':', '"', '\'', ' ', '\n']).split_whitespace().collect::<Vec<_>>().join(" ");
        let shown = words.part(..words.floor_char_boundary(QUOTED_BYTES)).replace('`', "'");
        let cut = if shown.len() < words.len() { "…" } else { "" };
        (shown.len() >= 4).then(|| shown + cut)
    }

    /// The pool that the capture `pool`, the message or its command names.
    pub fn pool_name(&self) -> Option<&str> {
        let about = self.message.about.as_ref().filter(|about| about.kind == "Pool").map(|about| about.name.as_str());
        self.get("pool").or(about).or_else(|| self.command?.pool_name().value())
    }

    /// The pod or the workload whose log the message is, unless that is a part of the cluster itself.
    pub fn application(&self) -> Option<&'f ObjectRef> {
        self.message.log_of.as_deref().filter(|_| !self.message.is_from(Speaker::Cluster))
    }

    /// A pod's log is about that pod's application, until the line shows that Azure or Kubernetes is meant.
    pub fn is_applications_own(&self) -> bool {
        const PLATFORM: &[&str] = &[
            "azmk8s",
            "kubernetes",
            "k8s.io",
            "system:serviceaccount",
            "/api/v1/namespaces",
            "10.0.0.1:443",
            "/subscriptions/",
            "aadsts",
            "login.microsoftonline",
            "management.azure",
            "169.254.169.254",
            "managedidentity",
            "workloadidentity",
        ];
        let is_declared = |code: &ErrorCode| code.declared && self.line().contains(&code.name);
        self.application().is_some()
            && !self.message.codes.iter().any(is_declared)
            && !PLATFORM.iter().any(|mark| self.line().find_any_case(mark).is_some())
    }

    pub fn add_captures(&mut self, from: Self) {
        self.found.captures.extend(from.found.captures);
    }

    /// The first value of a name stands first.
    pub fn captures(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.found.captures.iter().map(|capture| (capture.name.as_str(), capture.value.as_str()))
    }

    /// The line of the message that the match starts in.
    pub fn line(&self) -> &'f str {
        let text = self.message.as_str();
        text.line_at(text.part(..self.found.range.start).rfind('\n').map_or(0, |at| at + 1))
    }

    fn capture(&self, name: &str) -> Option<&Capture> {
        self.found.captures.iter().find(|capture| capture.name == name)
    }
}
