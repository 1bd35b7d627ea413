//! A pod that looks for a node.

use std::sync::Arc;

use crate::facts::{Effect, Labels, ObjectRef, Pod, PodSpec, Toleration, Workload};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Applicant {
    pub namespace: String,
    pub labels: Labels,
    pub spec: Arc<PodSpec>,
    /// The storage classes of claims that its StatefulSet has yet to make; nothing for the default class.
    pub claim_templates: Vec<Option<String>>,
}

/// Kubernetes gives every pod the first two, and a DaemonSet's pods the rest too.
const ADDED_TOLERATIONS: [(&str, Effect); 6] = [
    ("node.kubernetes.io/not-ready", Effect::NoExecute),
    ("node.kubernetes.io/unreachable", Effect::NoExecute),
    ("node.kubernetes.io/disk-pressure", Effect::NoSchedule),
    ("node.kubernetes.io/memory-pressure", Effect::NoSchedule),
    ("node.kubernetes.io/pid-pressure", Effect::NoSchedule),
    ("node.kubernetes.io/unschedulable", Effect::NoSchedule),
];

impl Applicant {
    /// Nothing for a table row, which shows no spec.
    pub fn of_pod(pod: &Pod) -> Option<Self> {
        let (labels, spec) = (pod.meta.shown_labels().to_vec(), pod.spec.clone()?);
        let applicant = Self { namespace: namespace_of(pod).to_owned(), labels, spec, claim_templates: Vec::new() };
        Some(if pod.phase.is_none() { applicant.admitted("Pod") } else { applicant })
    }

    pub fn of_workload(workload: &Workload) -> Option<Self> {
        let mut labels = workload.template_labels.clone();
        if workload.kind == "Deployment" {
            // `matchLabelKeys` tells revisions apart by it.
            labels.push(("pod-template-hash".to_owned(), "next".to_owned()));
        }
        let namespace = workload.meta.namespace.clone().unwrap_or_else(|| "default".to_owned());
        let claim_templates = workload.claim_templates.clone();
        Some(Self { namespace, labels, spec: workload.template.clone()?, claim_templates }.admitted(&workload.kind))
    }

    /// The tolerations that a patch of its owner must repeat. A pod must not lose those that Kubernetes added.
    pub fn written_tolerations(&self, owner_kind: &str) -> impl Iterator<Item = &Toleration> {
        let added = if owner_kind == "Pod" { Vec::new() } else { added_tolerations(owner_kind) };
        self.spec.tolerations.iter().filter(move |toleration| !added.contains(toleration))
    }

    fn admitted(mut self, kind: &str) -> Self {
        let tolerations = &mut Arc::make_mut(&mut self.spec).tolerations;
        for added in added_tolerations(kind) {
            tolerations
                .extend(Some(added).filter(|added| {
                    tolerations.iter().all(|own| (&own.key, own.effect) != (&added.key, added.effect))
                }));
        }
        self
    }
}

fn added_tolerations(kind: &str) -> Vec<Toleration> {
    let (count, seconds) = if kind == "DaemonSet" { (ADDED_TOLERATIONS.len(), None) } else { (2, Some(300)) };
    let toleration = |&(key, effect): &(&str, Effect)| Toleration {
        key: key.to_owned(),
        any_value: true,
        order: None,
        value: String::new(),
        effect: Some(effect),
        seconds,
    };
    ADDED_TOLERATIONS.iter().take(count).map(toleration).collect()
}

pub(super) fn namespace_of(pod: &Pod) -> &str {
    pod.meta.namespace.as_deref().unwrap_or("default")
}

/// The workload whose template made the pod, or the pod itself. A ReplicaSet or a Job that another controller made
/// is named after that controller.
pub(crate) fn owner_of(pod: &Pod) -> ObjectRef {
    let Some(owner) = &pod.meta.owner else { return pod.meta.reference("Pod") };
    let (stem, suffix) = owner.name.rsplit_once('-').unwrap_or_default();
    let is_hash = (8..=10).contains(&suffix.len()) && suffix.chars().all(|c| "bcdfghjklmnpqrstvwxz2456789".contains(c));
    let (kind, name) = match owner.kind.as_str() {
        "ReplicaSet" if is_hash || pod.meta.label("pod-template-hash") == Some(suffix) => ("Deployment", stem),
        "Job" if suffix.len() == 8 && suffix.starts_with(['2', '3']) && suffix.parse::<u32>().is_ok() => {
            ("CronJob", stem)
        }
        kind => (kind, owner.name.as_str()),
    };
    ObjectRef::new(kind, pod.meta.namespace.as_deref(), name)
}
