//! Gathers the drafts that messages give. A long log gives far more than a report lists, so most are only counted.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::Fired;
use crate::facts::Message;
use crate::finding::{Draft, Owner, Severity};
use crate::rules::format::Rule;

/// Up to this many drafts, each is worded. The report then merges them with more care than is taken here.
const ALL_WORDED: usize = 1000;
/// Of one rule and severity. It is twice what a report lists, since some will still be merged.
const KINDS_WORDED: usize = 400;

#[derive(Default)]
pub(super) struct Gathered {
    pub fired: Vec<Fired>,
    /// By a hash of what makes a draft the same finding, the place of the one that stands for it.
    kinds: HashMap<u64, usize>,
    hasher: foldhash::quality::RandomState,
    /// For each rule and severity: how many kinds are worded, and the place of the last.
    tallies: HashMap<(*const Rule, Severity), (usize, usize)>,
}

impl Gathered {
    /// Whether a draft that has no words yet may be shown, and so needs them.
    pub fn wants_words(&self, rule: &Arc<Rule>, draft: &Draft) -> bool {
        self.fired.len() < ALL_WORDED
            || self.has_room(rule, draft) && !self.kinds.contains_key(&self.kind_of(rule, draft))
    }

    fn has_room(&self, rule: &Arc<Rule>, draft: &Draft) -> bool {
        self.tallies.get(&tally_of(rule, draft)).is_none_or(|(kinds, _)| *kinds < KINDS_WORDED)
    }

    pub fn add(&mut self, rule: &Arc<Rule>, mut draft: Draft) {
        let (is_worded, kind) = (self.wants_words(rule, &draft), self.kind_of(rule, &draft));
        let (kinds, last) = self.tallies.entry(tally_of(rule, &draft)).or_default();
        let is_new = !self.kinds.contains_key(&kind);
        if is_worded && is_new {
            (*kinds, *last) = (*kinds + 1, self.fired.len());
        }
        if is_worded {
            self.kinds.insert(kind, self.fired.len());
            return self.fired.push(Fired { rule: rule.clone(), draft });
        }
        let place = *self.kinds.entry(kind).or_insert(*last);
        let is_twin = self.fired.get(place).is_some_and(|kept| self.kind_of(rule, &kept.draft) == kind);
        let Some(Fired { draft: kept, .. }) = self.fired.get_mut(place) else { return };
        let subjects = draft.subject.take().into_iter().chain(draft.others.drain(..));
        if is_twin {
            kept.others.extend(subjects);
        } else {
            kept.unlisted.1.extend(subjects);
            kept.unlisted.0 += usize::from(is_new);
        }
        kept.explains.append(&mut draft.explains);
    }

    /// The drafts at `places` are about this message too, which another replica has printed.
    pub fn add_replica(&mut self, places: Range<usize>, message: &Message) {
        for Fired { draft, .. } in self.fired.get_mut(places).unwrap_or_default() {
            draft.explains.push(message.span());
            if draft.subject.as_ref().is_some_and(|subject| subject.kind == "Pod") {
                draft.others.extend(message.about.clone());
            }
        }
    }

    fn kind_of(&self, rule: &Arc<Rule>, draft: &Draft) -> u64 {
        let owner = draft.subject.as_ref().map(Owner::of);
        let name = owner.filter(|_| draft.cause_key.is_none()).map(|owner| (owner.kind, owner.name));
        let subject = (owner.map(|owner| owner.namespace), name, &draft.cause_key);
        let rank = (draft.severity, draft.confidence as u8, draft.basis as u8);
        self.hasher.hash_one((Arc::as_ptr(rule), &draft.case, subject, rank, &draft.apart, &draft.pools))
    }
}

fn tally_of(rule: &Arc<Rule>, draft: &Draft) -> (*const Rule, Severity) {
    (Arc::as_ptr(rule), draft.severity)
}
