//! Failures in the paste that no finding accounts for. They keep a report from saying "fine".

use foldhash::{HashMap, HashSet};

use super::next;
use super::story::Told;
use super::unwell::{self, Ailing};
use super::verdict::{Doubt, Why};
use crate::facts::{Facts, Message, ObjectRef};
use crate::finding::{Basis, Draft, Severity};
use crate::source::Span;

const LEAD: &str = "no rule explains this: ";

/// The messages and the objects that findings speak of.
#[derive(Default)]
pub(super) struct Explained<'t> {
    messages: HashSet<Span>,
    /// The namespaces of the objects of each name. A table without `-A` shows none.
    subjects: HashMap<&'t str, Vec<&'t ObjectRef>>,
}

impl<'t> Explained<'t> {
    pub fn by(drafts: &mut dyn Iterator<Item = &'t Draft>) -> Self {
        let mut explained = Self::default();
        for draft in drafts.filter(|draft| !only_quotes(draft)) {
            explained.messages.extend(&draft.explains);
            if draft.severity < Severity::Info {
                draft.subject.iter().chain(&draft.others).for_each(|subject| explained.add(subject));
            }
        }
        explained
    }

    fn add(&mut self, subject: &'t ObjectRef) {
        self.subjects.entry(&subject.name).or_default().push(subject);
    }

    pub fn has_message(&self, message: &Message) -> bool {
        self.messages.contains(&message.span())
    }

    pub fn has_object(&self, object: &ObjectRef) -> bool {
        self.subjects.get(object.name.as_str()).is_some_and(|namesakes| namesakes.iter().any(|own| own.matches(object)))
    }
}

fn only_quotes(draft: &Draft) -> bool {
    draft.is_guess && draft.severity == Severity::Info
}

pub(super) fn unexplained(facts: &Facts, told: &[Told], explained: &Explained<'_>) -> Vec<Doubt> {
    let drafts = || told.iter().map(|told| &told.fired.draft);
    let has_cause = drafts().any(|draft| draft.basis == Basis::Failure && draft.severity == Severity::Error);
    let is_open = |message: &&Message| {
        let is_closed = || {
            explained.has_message(message)
                || message.about.as_ref().is_some_and(|about| explained.has_object(about))
                || has_cause && is_aftermath(message)
        };
        message.is_failure && !is_closed()
    };
    let open: Vec<&Message> = facts.messages.iter().filter(is_open).collect();
    let mut doubts: Vec<Doubt> = open.iter().map(|message| of_message(message)).collect();
    // An object's own words, explained or quoted above, say more than its state does.
    let alarming = drafts().filter(|draft| draft.severity < Severity::Info);
    let alarms: HashSet<Span> = alarming.flat_map(|draft| &draft.explains).copied().collect();
    let told_of = facts.messages.iter().filter(|one| one.about.is_some() && alarms.contains(&one.span())).chain(open);
    let mut quoted = Explained::default();
    told_of.filter_map(|message| message.about.as_ref()).for_each(|about| quoted.add(about));
    let is_known = |object: &ObjectRef| explained.has_object(object) || quoted.has_object(object);
    let ailing = unwell::ailing(facts, &is_known).into_iter();
    let is_spoken_of = |one: &Ailing| {
        drafts().any(|draft| draft.basis != Basis::Age && (draft.subject.is_none() || draft.subject == one.object))
            || one.object.as_ref().is_some_and(is_known)
    };
    doubts.extend(ailing.chain(unwell::unsettled(facts).filter(|one| !is_spoken_of(one))).map(of_object));
    doubts
}

pub(super) fn of_message(message: &Message) -> Doubt {
    let ask = message.about.as_ref().and_then(next::describe);
    let span = match crate::read::error_start(message) {
        0 => message.span(),
        start => message.text.span(start..message.as_str().len()),
    };
    Doubt { why: Why::Unexplained, span, text: LEAD.to_owned(), quotes: true, ask }
}

fn of_object(Ailing { object, span, trouble }: Ailing) -> Doubt {
    let text = format!("{LEAD}{} {trouble}", object.as_ref().map_or_else(|| "the cluster".to_owned(), named));
    Doubt { why: Why::Unexplained, span, text, quotes: false, ask: object.as_ref().and_then(next::describe) }
}

/// "pod `shop/web-0`"
pub(super) fn named(object: &ObjectRef) -> String {
    match object.kind.as_str() {
        "" | "Object" => format!("`{object}`"),
        kind @ ("Pod" | "Node" | "Pool") => format!("{} `{object}`", kind.to_ascii_lowercase()),
        kind => format!("{kind} `{object}`"),
    }
}

/// What a pipeline, a test runner or Python adds to an error, with no cause of its own.
fn is_aftermath(message: &Message) -> bool {
    const SQUASHED: &[&str] =
        &["withexitcode", "exitedwithcode", "scriptfailedwith", "traceback(mostrecent", "---fail:"];
    !message.codes.iter().any(|code| code.declared) && SQUASHED.iter().any(|words| message.squashed().contains(words))
}
