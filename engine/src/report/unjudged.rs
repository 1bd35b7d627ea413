//! The parts of the input that may be well or not: nothing read them, or nothing could judge them.

use foldhash::HashSet;

use super::next;
use super::unexplained::{Explained, named, of_message};
use super::verdict::{Doubt, Why};
use crate::facts::{Command, Facts, Health, Message, Meta, Origin, WorkloadState};
use crate::read;
use crate::rules::{self, Context};

/// Objects whose status nothing here can judge, and commands that printed nothing.
pub(super) fn unjudged(cx: &Context<'_>, explained: &Explained<'_>) -> Vec<Doubt> {
    let objects = &cx.facts.kubernetes;
    // A NodePool is pasted for the nodes that it can make.
    let others = objects.others.iter().filter(|one| one.health == Health::Unjudged && one.kind != "NodePool");
    let others = others.map(|one| (&one.kind, &one.meta));
    let unclear = objects.workloads.iter().filter(|one| one.state == Some(WorkloadState::Unclear));
    let of_object = |(kind, meta): (&String, &Meta)| {
        let object = Some(meta.reference(kind)).filter(|object| !explained.has_object(object))?;
        let text = format!("aksplain cannot tell from this whether {} is well.", named(&object));
        Some(Doubt { why: Why::Unjudged, span: meta.span, text, quotes: false, ask: next::whole(&object) })
    };
    let needed = cx.facts.commands.iter().filter(|command| !(command.is("az") && cx.facts.shows_cluster()));
    let silent = needed.filter(|command| read::lacks_its_output(command, cx.sources));
    let of_command = |command: &Command| {
        let text = format!("`{}` has no output here, so what it shows is unknown.", command.words.join(" "));
        Doubt { why: Why::Unjudged, span: command.span, text, quotes: false, ask: None }
    };
    others
        .chain(unclear.map(|one| (&one.kind, &one.meta)))
        .filter_map(of_object)
        .chain(silent.map(of_command))
        .collect()
}

/// Logs and other text that no reader and no rule knows: the first line of it for each source and command.
pub(super) fn unread(facts: &Facts, explained: &Explained<'_>) -> Vec<Doubt> {
    let mut seen = HashSet::default();
    let of_text = |message: &Message| {
        let (place, command) = ((message.span().source, message.command), facts.command_of(message));
        let span = (!seen.contains(&place)).then(|| read::first_unread_line(message, command))??;
        seen.insert(place);
        let is_log = message.origin == Origin::Log || command.is_some_and(|command| command.is("kubectl logs"));
        let text =
            if is_log { "no rule knows this log, so it may tell of a fault: " } else { "this was not understood: " };
        Some(Doubt { why: Why::Unjudged, span, text: text.to_owned(), quotes: true, ask: None })
    };
    let is_open = |message: &&Message| is_loose(message) && !message.is_failure && !explained.has_message(message);
    facts.messages.iter().filter(is_open).filter_map(of_text).collect()
}

/// For a question that leaves out the cluster's present troubles: the failures that no rule knows, and those that
/// stand where a part of the cluster should, whatever their cause.
pub(super) fn beside_the_question(cx: &Context<'_>) -> Vec<Doubt> {
    let facts = cx.facts;
    let fired = if facts.messages.iter().any(is_loose) { rules::run(cx) } else { Vec::new() };
    let explained = Explained::by(&mut fired.iter().map(|fired| &fired.draft));
    let of_failure = |message: &Message| match facts.command_of(message).filter(|command| command.shows_state()) {
        Some(command) => {
            let text = format!("`{}` failed, so what it shows is unknown: ", command.words.join(" "));
            Some(Doubt { text, ..of_message(message) })
        }
        None => (!explained.has_message(message)).then(|| of_message(message)),
    };
    let failures = facts.messages.iter().filter(|message| is_loose(message) && message.is_failure);
    failures.filter_map(of_failure).chain(unjudged(cx, &explained)).chain(unread(facts, &explained)).collect()
}

fn is_loose(message: &Message) -> bool {
    matches!(message.origin, Origin::Output | Origin::Log)
}
