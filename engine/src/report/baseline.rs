//! What is new since an earlier report, and what is gone.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::evidence::presentable;
use super::focus::Focus;
use super::verdict::DOUBTING;
use super::{Note, Report, Verdict};
use crate::finding::{Finding, Owner, Severity, Subject, counted};

/// A finding that the baseline had, and this run has not.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Resolved {
    /// That of the finding.
    pub fingerprint: String,
    /// The id of its rule.
    pub rule: String,
    /// The id of its case.
    pub case: String,
    /// How much it mattered.
    pub severity: Severity,
    /// The problem in one line.
    pub title: String,
    /// What had the problem.
    pub subject: Subject,
}

pub(super) fn compare(report: &mut Report, baseline: &Report, focus: &Focus) {
    let mut earlier = HashMap::<(&str, Option<&str>), Vec<usize>>::default();
    for (place, old) in baseline.findings.iter().enumerate() {
        earlier.entry((&old.rule, old.subject.cluster.as_deref())).or_default().push(place);
    }
    let mut stays = vec![false; baseline.findings.len()];
    let ignored = report.ignored.iter_mut().map(|ignored| &mut ignored.finding);
    let mut open: Vec<&mut Finding> = report.findings.iter_mut().chain(ignored).collect();
    for is_alike in [is_same, is_part_of] {
        open.retain_mut(|new| {
            let places = earlier.get(&(&*new.rule, new.subject.cluster.as_deref())).cloned().unwrap_or_default();
            let mut untaken = places.into_iter().filter(|&place| stays.get(place) == Some(&false));
            let twin =
                untaken.find_map(|place| Some((place, baseline.findings.get(place).filter(|old| is_alike(new, old))?)));
            // A warning that has become an error is news.
            new.known = twin.is_some_and(|(_, old)| old.severity <= new.severity);
            twin.and_then(|(place, _)| stays.get_mut(place)).into_iter().for_each(|stays| *stays = true);
            twin.is_none()
        });
    }
    let gone = baseline.findings.iter().zip(stays).filter(|(old, stays)| !stays && focus.has_finding(old));
    let (seen, unseen): (Vec<_>, Vec<_>) = gone.map(|(old, _)| old).partition(|old| could_show(report, baseline, old));
    report.resolved = seen.into_iter().map(resolved).collect();
    if !unseen.is_empty() {
        let count = counted(unseen.len(), "finding");
        let text =
            format!("the input lacks the clusters of {count} in the baseline, so those do not count as resolved.");
        report.notes.push(Note { kind: "baseline".to_owned(), text });
    }
    // A known error passes a pipeline, so it must not hide a new failure that no rule explains.
    let doubts = |report: &Report| report.notes.iter().filter(|note| DOUBTING.contains(&&*note.kind)).count();
    let has_new_error = report.findings.iter().any(|finding| finding.severity == Severity::Error && !finding.known);
    if !has_new_error && doubts(report) > doubts(baseline) {
        report.verdict = Verdict::Unknown;
    }
}

/// The first release wrote no fingerprints.
fn is_same(new: &Finding, old: &Finding) -> bool {
    if new.fingerprint.is_empty() || old.fingerprint.is_empty() {
        return new.id == old.id;
    }
    new.fingerprint == old.fingerprint
}

/// Some of its subjects have recovered, or the message that gave its exact case has expired.
fn is_part_of(new: &Finding, old: &Finding) -> bool {
    let cluster = |finding: &Finding| {
        let id = finding.subject.resource_id.as_deref().unwrap_or("").to_ascii_lowercase();
        id.split("/agentpools/").next().map(str::to_owned)
    };
    let (own, its) = (owners(new), owners(old));
    let has_shrunk = new.case == old.case && its.iter().any(|owner| !own.contains(owner));
    let is_vaguer = new.case != old.case && new.confidence > old.confidence;
    (has_shrunk || is_vaguer) && cluster(new) == cluster(old) && own.iter().all(|owner| its.contains(owner))
}

fn owners(finding: &Finding) -> Vec<String> {
    let name = |subject: &Subject| {
        let object = subject.object();
        let Owner { kind, namespace, name } = Owner::of(&object);
        [kind, namespace.unwrap_or(""), subject.workload.as_deref().unwrap_or(name)].join("/")
    };
    let mut owners: Vec<String> = finding.subjects().map(name).collect();
    owners.dedup();
    owners
}

/// A cluster that a poll did not reach has not recovered.
fn could_show(report: &Report, baseline: &Report, old: &Finding) -> bool {
    let is_here = || {
        let Some(its) = baseline.clusters.iter().find(|cluster| cluster.findings.contains(&old.id)) else {
            return true;
        };
        let agree = |own: &Option<String>, its: &Option<String>| own.is_none() || its.is_none() || own == its;
        report.clusters.iter().any(|own| {
            own.name == its.name
                && agree(&own.resource_group, &its.resource_group)
                && agree(&own.subscription, &its.subscription)
        })
    };
    !report.read.is_empty() && (baseline.clusters.len() < 2 || is_here())
}

/// Anyone may have edited the baseline, so its texts are treated like any that were pasted.
fn resolved(old: &Finding) -> Resolved {
    let mut subject = old.subject.clone();
    let Subject { kind, name, cluster, namespace, workload, resource_id } = &mut subject;
    let texts = [cluster, namespace, workload, resource_id].into_iter().flatten().chain([kind, name]);
    texts.for_each(|text| *text = presentable(text));
    let [fingerprint, rule, case, title] =
        [&old.fingerprint, &old.rule, &old.case, &old.title].map(|it| presentable(it));
    Resolved { fingerprint, rule, case, severity: old.severity, title, subject }
}
