//! Gathers all that keeps one cluster from being called clean, for the question that was asked.

use super::story::Told;
use super::unexplained::{Explained, unexplained};
use super::verdict::Doubt;
use super::{Question, scheduling, unjudged};
use crate::finding::Severity;
use crate::rules::Context;

pub(super) fn of(cx: &Context<'_>, told: &[Told], question: Question) -> Vec<Doubt> {
    let drafts = || told.iter().map(|told| &told.fired.draft);
    let has_error = drafts().any(|draft| draft.severity == Severity::Error);
    let explained = Explained::by(&mut drafts());
    let mut doubts = match question {
        Question::Health => unexplained(cx.facts, told, &explained),
        // An error answers the question, whatever else the input holds.
        _ if has_error => return Vec::new(),
        _ => unjudged::beside_the_question(cx),
    };
    if question == Question::Health {
        // Beside a failure, text that was not understood is mostly a part of it.
        let unread = (!has_error && doubts.is_empty()).then(|| unjudged::unread(cx.facts, &explained));
        doubts.extend(unjudged::unjudged(cx, &explained).into_iter().chain(unread.into_iter().flatten()));
    }
    if question != Question::Preflight {
        doubts.extend(scheduling::undecided(cx, &explained, question));
    }
    doubts
}
