//! A workload's count of ready pods is a symptom, so a finding on its pods stands in for it, and is as grave.

use foldhash::HashMap;

use crate::facts::{ObjectRef, maker_names};
use crate::finding::Severity;
use crate::rules::Fired;

const COUNTS: &[&str] = &["workload/replicas-missing", "workload/job-failed"];

pub(super) fn fold(fired: Vec<Fired>) -> Vec<Fired> {
    let (counts, mut causes): (Vec<_>, Vec<_>) = fired.into_iter().partition(|one| one.is_among(COUNTS));
    let best = surest_causes(&counts, &causes);
    for (index, count) in counts.into_iter().enumerate() {
        match best.get(&index).and_then(|&cause| causes.get_mut(cause)) {
            Some(Fired { draft, .. }) if count.draft.severity < draft.severity => {
                draft.severity = count.draft.severity;
                draft.evidence.extend(count.draft.evidence.first().cloned());
            }
            Some(_) => {}
            None => causes.push(count),
        }
    }
    causes
}

/// For each of `counts` that has any, the place of the gravest and surest finding on its workload or its pods.
fn surest_causes(counts: &[Fired], causes: &[Fired]) -> HashMap<usize, usize> {
    let mut by_name = HashMap::<&str, Vec<(usize, &ObjectRef)>>::default();
    for (index, workload) in counts.iter().enumerate().filter_map(|(at, one)| Some((at, one.draft.subject.as_ref()?))) {
        by_name.entry(&workload.name).or_default().push((index, workload));
    }
    let mut best = HashMap::default();
    let rank = |place: usize| causes.get(place).map(|Fired { draft, .. }| (draft.severity, draft.confidence));
    let alarms = causes.iter().enumerate().filter(|(_, one)| !counts.is_empty() && one.draft.severity < Severity::Info);
    // An error in a log does not say that the workload is down, so the count stays as its symptom.
    for (place, Fired { draft, .. }) in alarms.filter(|(_, one)| !one.is_among(&["app/*"])) {
        for subject in draft.subject.iter().chain(&draft.others) {
            let is_made = ["Pod", "ReplicaSet", "Job"].contains(&subject.kind.as_str());
            let names = maker_names(&subject.name).filter(|_| is_made).chain([subject.name.as_str()]);
            for (index, workload) in names.filter_map(|name| by_name.get(name)).flatten() {
                let is_near = subject.namespace.as_ref().zip(workload.namespace.as_ref()).is_none_or(|(a, b)| a == b);
                let is_its = workload.name != subject.name || workload.kind == subject.kind;
                if is_near && is_its && best.get(index).is_none_or(|&known| rank(place) < rank(known)) {
                    best.insert(*index, place);
                }
            }
        }
    }
    best
}
