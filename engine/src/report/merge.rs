//! Makes one finding of those that have one rule, one case and one subject.

use foldhash::{HashMap, HashSet};

use super::explained::MessageIndex;
use super::yielding::without_yielding;
use crate::facts::Facts;
use crate::finding::{Basis, Draft, Owner};
use crate::rules::Fired;
use crate::source::{Order, Span};

/// More evidence than this adds length and no proof.
const EVIDENCE_SHOWN: usize = 6;
/// A report lists this many findings of one rule in one cluster, and counts the rest.
const FINDINGS_PER_RULE: usize = 200;

pub(super) fn merge(facts: &Facts, fired: Vec<Fired>) -> Vec<Fired> {
    let mut fired = into_exact_ones(capped(by_identity(fired)));
    let messages = MessageIndex::new(&facts.messages);
    for Fired { draft, .. } in &mut fired {
        let cited: Vec<Span> =
            draft.evidence.iter().filter_map(|(span, _)| Some(messages.around(*span)?.span())).collect();
        draft.explains.extend(cited);
        draft.explains.order();
        draft.explains.dedup();
    }
    let mut fired = without_yielding(fired);
    for Fired { draft, .. } in &mut fired {
        draft.evidence.truncate(EVIDENCE_SHOWN);
        let mut seen: HashSet<_> = draft.subject.iter().collect();
        let mut is_new = Vec::from_iter(draft.others.iter().map(|other| seen.insert(other))).into_iter();
        draft.others.retain(|_| is_new.next() == Some(true));
    }
    fired
}

/// 400 replicas are one finding, and an error printed three times is too.
fn by_identity(fired: Vec<Fired>) -> Vec<Fired> {
    let (mut merged, mut alike) = (Vec::<Fired>::new(), HashMap::<String, Vec<usize>>::default());
    for Fired { rule, draft } in fired {
        let Owner { kind, namespace, name } = owner(&draft).unwrap_or(Owner { kind: "", namespace: None, name: "" });
        let (kind, name) = draft.cause_key.as_deref().map_or((kind, name), |key| ("", key));
        let alike = alike.entry([&rule.id, &draft.case, namespace.unwrap_or(""), kind, name].join("\n")).or_default();
        let is_twin = |index: &&usize| merged.get(**index).is_some_and(|known| have_same_values(&known.draft, &draft));
        match alike.iter().take(FINDINGS_PER_RULE).find(is_twin).and_then(|&index| merged.get_mut(index)) {
            Some(known) => absorb(&mut known.draft, draft),
            None => {
                alike.push(merged.len());
                merged.push(Fired { rule, draft });
            }
        }
    }
    merged
}

/// Keeps the most severe of each rule. The last one counts the rest, and claims none of them.
fn capped(mut fired: Vec<Fired>) -> Vec<Fired> {
    if fired.len() <= FINDINGS_PER_RULE {
        return fired;
    }
    fired.order_by_key(|one| one.draft.severity);
    let (mut kept, mut tally) = (Vec::<Fired>::new(), HashMap::<String, (usize, usize)>::default());
    for Fired { rule, mut draft } in fired {
        let (count, last) = tally.entry(rule.id.clone()).or_default();
        match kept.get_mut(*last).filter(|_| *count == FINDINGS_PER_RULE) {
            Some(Fired { draft: last, .. }) => {
                last.explains.append(&mut draft.explains);
                last.unlisted.0 += 1 + draft.unlisted.0;
                last.unlisted.1.append(&mut draft.unlisted.1);
                last.unlisted.1.extend(draft.subject.take());
                last.unlisted.1.append(&mut draft.others);
            }
            None => {
                (*count, *last) = (*count + 1, kept.len());
                kept.push(Fired { rule, draft });
            }
        }
    }
    kept
}

/// A finding that knows less of its subject, or whose case only names the symptom, joins the one that says more.
fn into_exact_ones(mut fired: Vec<Fired>) -> Vec<Fired> {
    for index in (0..fired.len()).rev() {
        let Some(vague) = fired.get(index) else { continue };
        let mut exact = fired.iter().enumerate().filter(|(other, exact)| *other != index && joins(vague, exact));
        let Some((target, first)) = exact.next() else { continue };
        // Where it could be either of two teams', it is neither's.
        if exact.any(|(_, other)| owner(&other.draft) != owner(&first.draft)) {
            continue;
        }
        let Fired { draft, .. } = fired.remove(index);
        if let Some(Fired { draft: exact, .. }) = fired.get_mut(target - usize::from(target > index)) {
            if exact.case == draft.case { absorb(exact, draft) } else { take_in(exact, draft) }
        }
    }
    fired
}

fn joins(vague: &Fired, exact: &Fired) -> bool {
    if vague.rule.id != exact.rule.id {
        return false;
    }
    let (vague, exact) = (&vague.draft, &exact.draft);
    let gives_way =
        || vague.yields_to.iter().any(|case| *case == exact.case || case == "*" && !exact.yields_to.contains(case));
    let is_alike = if vague.case == exact.case { have_same_values(vague, exact) } else { gives_way() };
    let has_other_key = vague.cause_key.as_ref().zip(exact.cause_key.as_ref()).is_some_and(|(own, its)| own != its);
    let is_unnamed = vague.subject.is_none() && vague.basis == Basis::Failure || exact.subject.is_none() && gives_way();
    is_alike && !(has_other_key && vague.case == exact.case) && (is_unnamed || vague.has_subject_of(exact))
}

fn owner(draft: &Draft) -> Option<Owner<'_>> {
    draft.subject.as_ref().map(Owner::of)
}

/// A value that only one of them knows is no difference.
fn have_same_values(left: &Draft, right: &Draft) -> bool {
    left.apart.iter().all(|(slot, value)| right.apart.iter().all(|(other, its)| other != slot || its == value))
}

/// Of two with one case, the wording of the surer one stays, and then that of the one that knows more.
fn absorb(kept: &mut Draft, mut other: Draft) {
    let rank = |draft: &Draft| {
        let is_unnamed = draft.subject.is_none();
        (draft.severity, is_unnamed, draft.confidence, draft.basis, std::cmp::Reverse(draft.apart.len()))
    };
    if rank(&other) < rank(kept) {
        std::mem::swap(kept, &mut other);
    }
    take_in(kept, other);
}

fn take_in(kept: &mut Draft, mut other: Draft) {
    kept.basis = kept.basis.min(other.basis);
    kept.severity = kept.severity.min(other.severity);
    kept.explains.append(&mut other.explains);
    kept.others.append(&mut other.others);
    match other.subject.take() {
        Some(subject) if kept.subject.is_none() => kept.subject = Some(subject),
        subject => kept.others.extend(subject),
    }
    kept.unlisted.0 += other.unlisted.0;
    kept.unlisted.1.append(&mut other.unlisted.1);
    for pool in other.pools.drain(..) {
        if !kept.pools.contains(&pool) && kept.pools.len() < FINDINGS_PER_RULE {
            kept.pools.push(pool);
        }
    }
    for (span, label) in other.evidence.drain(..) {
        let is_new = |(known_span, known_label): &(Span, String)| !known_span.overlaps(span) && *known_label != label;
        if kept.evidence.len() < EVIDENCE_SHOWN && kept.evidence.iter().all(is_new) {
            kept.evidence.push((span, label));
        }
    }
}
