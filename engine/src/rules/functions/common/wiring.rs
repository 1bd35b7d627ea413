//! What the rules for Services, autoscalers and quotas ask alike.

use foldhash::HashSet;

use crate::rules::functions::prelude::*;

/// About this object, whose name fills `{name}`. The proof is the field, or in a table or a description the words.
pub(crate) fn about_wired(cx: &Context<'_>, wired: &Wired, path: &str, words: &str) -> Found {
    Found::at(place_in(cx, &wired.meta, path, words)).about(wired.reference()).set("name", &wired.meta.name)
}

pub(crate) fn place_in(cx: &Context<'_>, meta: &Meta, path: &str, words: &str) -> Span {
    let is_object = cx.cite_text(meta.span, "metadata").is_some();
    let printed = || cx.cite_text(meta.span, words).filter(|_| !is_object && !words.is_empty());
    printed().unwrap_or_else(|| cx.cite(meta.span, path))
}

/// The kinds and names of the objects whose events or status tell of a failure, which says more than their state does.
pub(crate) fn with_own_errors<'f>(cx: &Context<'f>) -> HashSet<(&'f str, &'f str)> {
    let told = cx.facts.messages.iter().filter(|message| message.is_failure).filter_map(|one| one.about.as_ref());
    told.map(|about| (about.kind.as_str(), about.name.as_str())).collect()
}

/// Whether `collect` listed all of this resource in the namespace.
pub(crate) fn is_collected(cx: &Context<'_>, resource: &str, namespace: Option<&str>) -> bool {
    cx.facts.complete.collected_in(namespace).any(|own| own.take_while(|c| c != '.') == resource)
}
