//! Narrows a report to one namespace or one object: its findings, their causes, and nothing of others.

use foldhash::HashSet;

use super::verdict::DOUBTING;
use super::{Note, Report, Verdict, fleet, places};
use crate::facts::{Facts, ObjectRef};
use crate::finding::{Finding, Owner, Severity, Subject, counted};
use crate::{Error, read};

#[derive(Debug, Clone, Default)]
pub(crate) struct Focus {
    namespace: Option<String>,
    /// Without a namespace.
    object: Option<ObjectRef>,
    cluster: Option<String>,
}

impl Focus {
    /// `only` is `KIND/NAME` or `KIND/NAMESPACE/NAME`.
    pub fn new(namespace: Option<&str>, only: Option<&str>) -> Result<Self, Error> {
        let invalid = |message: &str| Err(Error::InvalidOption { message: message.to_owned() });
        let parts: Vec<&str> = only.map(|only| only.trim().split('/').collect()).unwrap_or_default();
        let namespace = namespace.map(str::trim);
        let (typed, namespace) = match *parts.as_slice() {
            _ if namespace == Some("") => return invalid("`namespace` is empty. Give a name, or leave the option out"),
            [] => (None, namespace),
            [kind, name] if !parts.contains(&"") => (Some((kind, name)), namespace),
            [kind, own, name] if !parts.contains(&"") && namespace.is_none_or(|given| given == own) => {
                (Some((kind, name)), Some(own))
            }
            _ => return invalid("`only` takes KIND/NAME, such as deployment/web, and `namespace` its namespace"),
        };
        let mut focus = Self { namespace: namespace.map(str::to_owned), ..Self::default() };
        let Some((kind, name)) = typed else { return Ok(focus) };
        let kind = kind.to_ascii_lowercase();
        match read::kind_typed_as(&kind).unwrap_or(&kind) {
            "cluster" => focus.cluster = Some(name.to_owned()),
            "Namespace" => focus.namespace = Some(name.to_owned()),
            "pool" | "agentpool" => focus.object = Some(ObjectRef::new("Pool", None, name)),
            kind => focus.object = Some(ObjectRef::new(kind, None, name)),
        }
        Ok(focus)
    }

    pub fn is_everything(&self) -> bool {
        self.namespace.is_none() && self.object.is_none() && self.cluster.is_none()
    }

    pub(super) fn has_cluster(&self, name: Option<&str>) -> bool {
        self.cluster.as_ref().is_none_or(|own| name.is_some_and(|name| name.eq_ignore_ascii_case(own)))
    }

    pub(super) fn has_finding(&self, finding: &Finding) -> bool {
        self.is_everything() || finding.subjects().any(|subject| self.has_subject(subject))
    }

    fn has_subject(&self, subject: &Subject) -> bool {
        self.has_cluster(subject.cluster.as_deref()) && self.has(&subject.object(), subject.workload.as_deref())
    }

    /// `workload` is the object's, where its name might not show it.
    pub(super) fn has(&self, object: &ObjectRef, workload: Option<&str>) -> bool {
        let owner = Owner::of(object);
        let is_inside = self.namespace.as_ref().is_none_or(|own| match &object.namespace {
            Some(namespace) => namespace == own,
            None if object.kind == "Namespace" => object.name == *own,
            // A table without `-A` shows no namespace.
            None => owner.is_workload() || self.object.is_some(),
        });
        is_inside && self.object.as_ref().is_none_or(|own| names(own, object, workload.unwrap_or(owner.name)))
    }

    /// A cause stays although it is not the focus's, but not the other teams that it affects.
    pub(super) fn trim(&self, finding: &mut Finding) {
        if !self.is_everything() {
            finding.others.retain(|other| !other.name.contains('/') || self.has_subject(other));
        }
    }

    /// A mistyped name must not be called clean.
    pub(super) fn is_in(&self, facts: &Facts) -> bool {
        let mut is_shown = self.namespace.is_none() && self.object.is_none();
        places::each_object(facts, &mut |kind, meta| is_shown = is_shown || self.has(&meta.reference(kind), None));
        let mut named = facts.messages.iter().filter_map(|message| message.about.as_ref());
        let mut collected = facts.complete.namespaced.iter().map(|(_, namespace)| namespace);
        self.has_cluster(facts.cluster.name.as_deref())
            && (is_shown
                || named.any(|object| self.has(object, None))
                || facts.pools.iter().any(|pool| self.has(&ObjectRef::new("Pool", None, &pool.name), None))
                || self.object.is_none() && collected.any(|namespace| Some(namespace) == self.namespace.as_ref()))
    }

    /// Such as "Deployment `web` in namespace `shop`".
    pub(super) fn in_words(&self) -> String {
        let object = self.object.iter().map(|object| format!("{} `{}`", object.kind, object.name));
        let namespace = self.namespace.iter().map(|name| format!("namespace `{name}`"));
        let cluster = self.cluster.iter().map(|name| format!("cluster `{name}`"));
        object.chain(namespace).chain(cluster).collect::<Vec<_>>().join(" in ")
    }

    /// The parts of a report that speak of workloads, besides its findings.
    pub(super) fn narrow_tables(&self, report: &mut Report) {
        for entry in &mut report.scheduling {
            entry.pods.retain(|pod| {
                let (namespace, name) = pod.split_once('/').unwrap_or(("", pod));
                self.has(&ObjectRef::new("Pod", Some(namespace).filter(|it| !it.is_empty()), name), None)
            });
        }
        report.scheduling.retain(|entry| !entry.pods.is_empty());
        report.impact.retain(|own| {
            self.has_cluster(report.simulations.get(own.simulation).and_then(|its| its.cluster.as_deref()))
                && self.has(&ObjectRef::new(&own.kind, Some(&own.namespace), &own.name), None)
        });
        report.changes.retain(|change| self.has_cluster(change.subject.cluster.as_deref()));
        report.preflight.iter_mut().for_each(|it| it.mends.retain(|mended| self.has_subject(&mended.subject)));
    }

    /// A saved report has no facts, so its findings are all that there is to go by.
    pub(super) fn narrow_saved(&self, mut report: Report) -> Report {
        if self.is_everything() {
            return report;
        }
        let mut kept = HashSet::<String>::default();
        for finding in report.findings.iter().rev() {
            if self.has_finding(finding) || kept.contains(&finding.id) {
                kept.extend(finding.caused_by.iter().chain([&finding.id]).cloned());
            }
        }
        let is_clusters = |finding: &Finding| finding.subject.kind == "Cluster" && finding.severity == Severity::Error;
        let is_unsure = report.verdict == Verdict::Unknown
            || report.notes.iter().any(|note| DOUBTING.contains(&&*note.kind))
            || self.cluster.is_none() && report.findings.iter().any(is_clusters);
        report.findings.retain(|finding| kept.contains(&finding.id));
        report.findings.iter_mut().for_each(|finding| self.trim(finding));
        report.ignored.retain(|ignored| self.has_finding(&ignored.finding));
        report.resolved.retain(|resolved| self.has_subject(&resolved.subject));
        report.clusters.retain(|cluster| self.has_cluster(cluster.name.as_deref()));
        for cluster in &mut report.clusters {
            cluster.findings.retain(|id| kept.contains(id));
            cluster.next.clear();
        }
        report.fleet = fleet::summarise(&report.clusters, &report.findings);
        self.narrow_tables(&mut report);
        let left_out = std::mem::take(&mut report.notes).len() + std::mem::take(&mut report.next).len();
        if left_out > 0 {
            let count = counted(left_out, "note");
            let text =
                format!("a saved report does not say whom its notes and next steps are about, so this lacks {count}.");
            report.notes.push(Note { kind: "skipped".to_owned(), text });
        }
        report.verdict = match report.findings.iter().map(|finding| finding.severity).min() {
            Some(Severity::Error) => Verdict::Problems,
            _ if is_unsure => Verdict::Unknown,
            Some(Severity::Warning) => Verdict::Problems,
            _ => Verdict::Clean,
        };
        report
    }
}

/// Whether `typed` is `object`, the workload above it, or one of the pods or nodes that it stands for.
fn names(typed: &ObjectRef, object: &ObjectRef, workload: &str) -> bool {
    let (own, its) = (Owner::of(typed), Owner::of(object));
    if read::is_spelling(&typed.kind.to_ascii_lowercase(), &object.kind) && typed.name == object.name {
        return true;
    }
    let is_made = |object: &ObjectRef| ["Pod", "ReplicaSet", "Job"].contains(&object.kind.as_str());
    match typed.kind.as_str() {
        "Pool" | "nodepool" => ["Node", "Pool"].contains(&its.kind) && its.name == typed.name,
        _ if typed.kind == object.kind || !is_made(typed) && !is_made(object) => false,
        _ => own.is_workload() && its.is_workload() && (own.name == workload || typed.name == workload),
    }
}
