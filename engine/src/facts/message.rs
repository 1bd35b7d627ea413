//! Text that a program wrote: an error, a log line, an event or a status.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::{ObjectRef, SchedulerMessage};
pub(crate) use crate::source::squash;
use crate::source::{Span, Squashed, Text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// What a command printed, or text that no reader knows.
    Output,
    Log,
    Event,
    /// A text inside an object, such as a condition's message or a provisioning error.
    Status,
}

/// Who printed a message. Terraform in a pipeline is two of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Speaker {
    Az,
    Kubectl,
    Terraform,
    Pipeline,
    Pod,
    Node,
    /// Kubernetes, or a part of AKS that runs in it.
    Cluster,
    Azure,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Speakers(u8);

impl Speakers {
    pub fn has_none_but(self, speaker: Speaker) -> bool {
        self.0 & !(1 << speaker as u8) == 0
    }
}

impl FromIterator<Speaker> for Speakers {
    fn from_iter<I: IntoIterator<Item = Speaker>>(all: I) -> Self {
        Self(all.into_iter().fold(0, |bits, speaker| bits | 1 << speaker as u8))
    }
}

/// An error code, such as `QuotaExceeded` or `AADSTS7000215`.
#[derive(Debug, Clone)]
pub(crate) struct ErrorCode {
    pub name: String,
    /// Its place in the message's text.
    pub range: Range<usize>,
    /// It stands where a code belongs, as in `Code: X`, and is not just a word that looks like one.
    pub declared: bool,
}

/// The error with which a log ends. Ranges are in the text of the message that holds it.
#[derive(Debug, Clone)]
pub(crate) struct Ending {
    /// The innermost error.
    pub line: Range<usize>,
    /// That line with the errors that wrap it, and with what follows.
    pub block: Range<usize>,
    pub has_trace: bool,
    /// It says itself that the program ends.
    pub is_fatal: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Message {
    /// Without escapes, whatever wrapped it.
    pub text: Text<'static>,
    pub origin: Origin,
    /// The Kubernetes object or the pool that it is about.
    pub about: Option<ObjectRef>,
    /// The reason of an event or a status, such as `FailedScheduling`.
    pub reason: Option<String>,
    /// Outermost first, each once.
    pub codes: Vec<ErrorCode>,
    /// The index of the command that printed it.
    pub command: Option<usize>,
    /// As far as the paste shows.
    pub speakers: Speakers,
    /// The pod, or the workload, whose log it is. Its name is empty where a selector chose the pods.
    pub log_of: Option<Arc<ObjectRef>>,
    pub ending: Option<Box<Ending>>,
    /// It tells of a failure, so the verdict is not `clean` while no rule explains it.
    pub is_failure: bool,
    /// What `read::scheduler_message` found in it.
    pub scheduler_lists: OnceLock<Box<[SchedulerMessage]>>,
    pub squashed: Squashed,
}

impl Message {
    /// Readers use `read::message::build`, which also unescapes the text and finds its codes.
    pub fn new(text: Text<'static>, origin: Origin) -> Self {
        Self {
            squashed: Squashed::new(text.as_str()),
            text,
            origin,
            about: None,
            reason: None,
            codes: Vec::new(),
            command: None,
            speakers: Speakers::default(),
            log_of: None,
            ending: None,
            is_failure: false,
            scheduler_lists: OnceLock::new(),
        }
    }

    pub fn is_from(&self, speaker: Speaker) -> bool {
        self.speakers.0 >> speaker as u8 & 1 == 1
    }

    pub fn as_str(&self) -> &str {
        self.text.as_str()
    }

    pub fn span(&self) -> Span {
        self.text.whole_span()
    }

    pub fn code(&self, name: &str) -> Option<&ErrorCode> {
        self.codes.iter().find(|code| code.name.eq_ignore_ascii_case(name))
    }

    /// The text that patterns are matched on: see [`squash`].
    pub fn squashed(&self) -> &str {
        self.squashed.as_str()
    }

    /// The range of the text from which a range of the squashed text came.
    pub fn unsquash(&self, range: Range<usize>) -> Range<usize> {
        let length = self.as_str().len();
        let start = self.squashed.origin(range.start).unwrap_or(length);
        start..if range.is_empty() {
            start
        } else {
            self.squashed.origin(range.end - 1).map_or(length, |last| last + 1)
        }
    }
}
