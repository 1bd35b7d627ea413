//! One Kubernetes object, from its fields to facts.

mod classes;
mod fill;
mod from_json;
mod kind;
mod node;
mod pod;
mod pod_spec;
mod schema;
mod storage;
mod workload;

use std::sync::Arc;

pub(super) use classes::class;
pub(super) use fill::{Word, from_tree};
pub(super) use from_json::from_json;
pub(super) use schema::{Object, Spec};

use super::batch::{Batch, Item};
use super::history::When;
use super::kind::Kind;
use super::trouble::{self, Event};
use crate::facts::{Condition, Labels, Meta, Namespace, ObjectRef, PodSpec, Quantity, Resources};
use crate::source::Span;
use fill::Pairs;
use schema::Status;

/// The annotations that rules need, by how their keys start. Others may hold secrets.
const KEPT_ANNOTATIONS: &[&str] = &[
    "aks.azure.com/runCommand",
    "cluster-autoscaler.kubernetes.io/",
    "kubernetes.io/config.mirror",
    "pv.kubernetes.io/",
    "volume.kubernetes.io/",
    "volume.beta.kubernetes.io/",
];

/// What the paste shows of an object. In a part that is whole, a missing field has its default.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shown {
    pub metadata: bool,
    pub spec: bool,
    pub status: bool,
    /// It is the output of `describe`.
    pub described: bool,
}

impl Shown {
    pub const WHOLE: Self = Self { metadata: true, spec: true, status: true, described: false };
}

/// An object on its way into a batch.
struct Reading<'r, 'a, 't> {
    object: &'r Object<'a>,
    spec: &'r Spec<'a>,
    status: &'r Status<'a>,
    shown: Shown,
    /// Its spec says the same as that of the pod before it.
    is_replica: bool,
    span: Span,
    batch: &'r mut Batch<'t>,
}

/// Adds the facts and the messages of an object that stands at `span`.
pub(super) fn add(batch: &mut Batch<'_>, kind: Kind<'_>, object: &Object<'_>, shown: Shown, span: Span) {
    add_any(batch, kind, object, shown, false, span);
}

/// The same for a whole pod in a list. `last` holds the spec of the pod before it, and then its own.
pub(super) fn add_listed_pod<'a>(batch: &mut Batch<'_>, pod: Object<'a>, last: &mut Option<Box<Spec<'a>>>, span: Span) {
    add_any(batch, Kind::Pod, &pod, Shown::WHOLE, pod.spec == *last, span);
    // The claim of an ephemeral volume is named after its pod.
    *last = pod.spec.filter(|spec| spec.volumes.iter().all(|volume| volume.ephemeral.is_none()));
}

fn add_any(batch: &mut Batch<'_>, kind: Kind<'_>, object: &Object<'_>, mut shown: Shown, is_replica: bool, span: Span) {
    if kind == Kind::Event {
        return add_event(batch, object);
    }
    // The server prints a status last, so a live object without one was cut short.
    let is_live = object.metadata.uid.is_set() || kind == Kind::Node;
    shown.metadata &= object.metadata.name.or(&object.metadata.generate_name).is_set();
    shown.spec &= object.spec.is_some() && (object.status.is_some() || !is_live || shown.described);
    add_early_api(batch, kind, object);
    let (no_spec, no_status);
    let spec = match &object.spec {
        Some(spec) => spec,
        None => {
            no_spec = Spec::default();
            &no_spec
        }
    };
    let status = match &object.status {
        Some(status) => status,
        None => {
            no_status = Status::default();
            &no_status
        }
    };
    let mut reading = Reading { object, spec, status, shown, is_replica, span, batch };
    let meta = reading.meta(kind);
    if kind != Kind::Budget {
        reading.tell_status(kind, &meta);
    }
    let item = match kind {
        Kind::Pod => Item::Pod(reading.pod(meta)),
        Kind::Node => reading.node(meta),
        Kind::CsiNode => Item::VolumeLimits(meta.name, reading.volume_limits()),
        Kind::Workload(name) => Item::Workload(reading.workload(name, meta)),
        Kind::Budget => Item::Budget(reading.budget(meta)),
        Kind::Claim => Item::Claim(reading.claim(meta)),
        Kind::Volume => Item::Volume(reading.volume(meta)),
        Kind::StorageClass => Item::StorageClass(reading.storage_class(meta)),
        Kind::Namespace => Item::Namespace(Namespace { meta, conditions: reading.conditions() }),
        Kind::Event | Kind::Other(_) => return,
    };
    batch.push(item);
}

/// Notes a manifest in an API that Kubernetes might have removed. The server prints a live object in one that it has.
pub(super) fn add_early_api(batch: &mut Batch<'_>, kind: Kind<'_>, object: &Object<'_>) {
    let (api, metadata) = (&object.api_version, &object.metadata);
    if !metadata.uid.is_set() && (api.text.contains("beta") || api.text.contains("alpha")) {
        let about = ObjectRef::new(kind.name(), metadata.namespace.optional().as_deref(), &metadata.name.text);
        batch.push(Item::EarlyApi(about, api.owned(), batch.text.span(api.range())));
    }
}

fn add_event(batch: &mut Batch<'_>, event: &Object<'_>) {
    let schema::Reference { kind, name, namespace, .. } = &event.regarding;
    let about =
        name.is_set().then(|| ObjectRef::new(&kind.text, namespace.is_set().then_some(&namespace.text), &name.text));
    let time = event.series.last_observed.or(&event.last_timestamp).or(&event.event_time);
    batch.add_event(Event {
        about,
        is_warning: event.event_type.is("Warning"),
        reason: &event.reason.text,
        text: event.message.range(),
        when: When::at(&time.or(&event.metadata.creation_timestamp).text),
    });
}

impl Reading<'_, '_, '_> {
    fn meta(&self, kind: Kind<'_>) -> Meta {
        let metadata = &self.object.metadata;
        let name = metadata.name.or(&metadata.generate_name).optional();
        let namespace = metadata.namespace.optional().or_else(|| self.batch.namespace.clone());
        let namespace = namespace.filter(|_| kind.is_namespaced());
        let owner = metadata.owners.iter().find(|owner| owner.controller.is_true()).or(metadata.owners.first());
        let annotations = metadata.annotations.0.iter();
        let kept = annotations.filter(|(key, _)| KEPT_ANNOTATIONS.iter().any(|start| key.starts_with(start)));
        let last = self.batch.last_pod().map(|pod| &pod.meta);
        let has_labels = |known: &Arc<Labels>| {
            known.len() == metadata.labels.0.len()
                && known.iter().zip(&metadata.labels.0).all(|((key, value), (own, word))| key == own && word.is(value))
        };
        let own_labels = || {
            last.and_then(|last| last.labels.clone())
                .filter(has_labels)
                .unwrap_or_else(|| Arc::new(labels(&metadata.labels)))
        };
        let own_owner = |own: &schema::Reference<'_>| {
            let is_own = |known: &Arc<ObjectRef>| {
                own.name.is(&known.name) && own.kind.is(&known.kind) && known.namespace == namespace
            };
            let known = last.and_then(|last| last.owner.clone()).filter(is_own);
            known.unwrap_or_else(|| Arc::new(ObjectRef::new(&own.kind.text, namespace.as_deref(), &own.name.text)))
        };
        Meta {
            name: name.unwrap_or_else(|| self.batch.name_of(kind.name())),
            labels: self.shown.metadata.then(own_labels),
            annotations: kept.map(|(key, value)| ((*key).to_owned(), value.owned())).collect(),
            owner: owner.map(own_owner),
            namespace,
            deleting: metadata.deletion_timestamp.is_set() || self.status.phase.is("Terminating"),
            deleting_since: metadata.deletion_timestamp.optional(),
            finalizers: metadata.finalizers.iter().chain(&self.spec.finalizers).map(Word::owned).collect(),
            span: self.span,
        }
    }

    fn conditions(&self) -> Vec<Condition> {
        let conditions = self.status.conditions.iter().map(|condition| Condition {
            kind: condition.kind.owned(),
            status: trouble::condition_status(&condition.status.text),
            message: condition.message.optional(),
        });
        conditions.collect()
    }

    /// Hands the texts in the status to the rules.
    fn tell_status(&mut self, kind: Kind<'_>, meta: &Meta) {
        let status = self.status;
        self.tell(kind, meta, &status.reason, &status.message, !status.phase.is("Succeeded"));
        // That one only repeats the count of ready pods.
        let conditions = status.conditions.iter().filter(|one| !one.reason.is("MinimumReplicasUnavailable"));
        for condition in conditions.filter(|condition| condition.message.is_set()) {
            let holds = trouble::condition_status(&condition.status.text);
            let is_failure = match kind {
                Kind::Pod => trouble::of_pod_condition(&condition.kind.text, holds, &status.phase.text),
                _ => trouble::of_condition(kind.name(), &condition.kind.text, holds),
            };
            if let Some(is_failure) = is_failure {
                self.tell(kind, meta, condition.reason.or(&condition.kind), &condition.message, is_failure);
            }
        }
    }

    fn tell(&mut self, kind: Kind<'_>, meta: &Meta, reason: &Word<'_>, text: &Word<'_>, is_failure: bool) {
        if text.is_set() {
            self.batch.add_status(meta.reference(kind.name()), &reason.text, text.range(), is_failure);
        }
    }

    /// Replicas stand side by side in a list, so each shares the spec of the one before it where it can.
    fn shared(&mut self, spec: PodSpec) -> Arc<PodSpec> {
        let last = self.batch.last_spec.take().filter(|last| **last == spec);
        Arc::clone(self.batch.last_spec.insert(last.unwrap_or_else(|| Arc::new(spec))))
    }
}

fn labels(pairs: &Pairs<'_>) -> Labels {
    pairs.0.iter().map(|(key, value)| ((*key).to_owned(), value.owned())).collect()
}

fn amounts(pairs: &Pairs<'_>) -> Resources {
    pairs.0.iter().filter_map(|(name, amount)| Some(((*name).to_owned(), Quantity::parse(&amount.text)?))).collect()
}

fn texts(words: &[Word<'_>]) -> Vec<String> {
    words.iter().map(Word::owned).collect()
}
