//! Kubernetes objects other than pods and storage.
//!
//! An object keeps one span. A rule that cites a field asks `Context::cite` for it, which is looked up only then.
//! An `Option` around a field means that the paste might not have shown it.

use std::fmt;
use std::sync::Arc;

use super::{Claim, Class, LabelSelector, Other, Pod, Quantity, StorageClass, Taint, Version, Volume, Wired, Workload};
use crate::source::Span;

#[derive(Debug, Clone, Default)]
pub(crate) struct Kubernetes {
    pub nodes: Vec<Node>,
    pub pods: Vec<Pod>,
    pub workloads: Vec<Workload>,
    pub claims: Vec<Claim>,
    pub volumes: Vec<Volume>,
    pub storage_classes: Vec<StorageClass>,
    pub budgets: Vec<DisruptionBudget>,
    pub namespaces: Vec<Namespace>,
    /// The node groups of the autoscaler's status ConfigMap.
    pub node_groups: Vec<NodeGroup>,
    pub classes: Vec<Class>,
    /// The objects that are written in an alpha or beta API: its name, such as `batch/v1beta1`, and its place.
    pub early_apis: Vec<(ObjectRef, String, Span)>,
    pub called_apis: Vec<CalledApi>,
    pub others: Vec<Other>,
    /// What some of those say, beyond their health.
    pub wired: Vec<Wired>,
    /// The time of the last event or heartbeat, which is about when the paste was made.
    pub now: Option<i64>,
}

/// A deprecated API that some client has called since the API server started.
#[derive(Debug, Clone)]
pub(crate) struct CalledApi {
    /// Such as `batch/v1beta1`.
    pub api: String,
    pub resource: String,
    pub removed_in: Version,
    pub span: Span,
}

/// Pairs in the order of the paste.
pub(crate) type Labels = Vec<(String, String)>;
/// Amounts by resource name: `cpu`, `memory`, `pods`, `nvidia.com/gpu`.
pub(crate) type Resources = Vec<(String, Quantity)>;

/// The value under `key` in [`Labels`] or [`Resources`].
pub(crate) fn lookup<'a, T>(pairs: &'a [(String, T)], key: &str) -> Option<&'a T> {
    pairs.iter().find(|(name, _)| name == key).map(|(_, value)| value)
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ObjectRef {
    /// As Kubernetes spells it: `Pod`, `Node`, `Deployment`. An AKS pool is `Pool`.
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

impl ObjectRef {
    pub fn new(kind: &str, namespace: Option<&str>, name: &str) -> Self {
        Self { kind: kind.to_owned(), namespace: namespace.map(str::to_owned), name: name.to_owned() }
    }

    /// Where an object of this kind holds its pod's spec.
    pub fn spec_path(&self) -> &'static str {
        match self.kind.as_str() {
            "Pod" => "spec",
            "CronJob" => "spec.jobTemplate.spec.template.spec",
            _ => "spec.template.spec",
        }
    }

    /// Whether both may be one object. A table without `-A` shows no namespace.
    pub fn matches(&self, other: &Self) -> bool {
        let namespaces = self.namespace.as_ref().zip(other.namespace.as_ref());
        self.name == other.name && self.kind == other.kind && namespaces.is_none_or(|(own, other)| own == other)
    }
}

impl fmt::Display for ObjectRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.namespace.as_ref().map_or(Ok(()), |namespace| write!(f, "{namespace}/"))?;
        f.write_str(&self.name)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Meta {
    /// Empty for a fragment that neither shows it nor follows a command that does.
    pub name: String,
    pub namespace: Option<String>,
    /// Replicas may share these, and their owner.
    pub labels: Option<Arc<Labels>>,
    /// Only those that a rule needs, since the rest may hold secrets and bulk.
    pub annotations: Labels,
    /// The controller, such as a ReplicaSet.
    pub owner: Option<Arc<ObjectRef>>,
    /// It has a deletion timestamp, or shows as `Terminating`.
    pub deleting: bool,
    /// That timestamp as pasted, or from `describe` an age such as `84m`.
    pub deleting_since: Option<String>,
    pub finalizers: Vec<String>,
    /// The whole object, its `describe` block or its table row.
    pub span: Span,
}

impl Meta {
    /// None where the paste does not show them.
    pub fn shown_labels(&self) -> &[(String, String)] {
        self.labels.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        lookup(self.shown_labels(), key).map(String::as_str)
    }

    pub fn reference(&self, kind: &str) -> ObjectRef {
        ObjectRef::new(kind, self.namespace.as_deref(), &self.name)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Condition {
    /// `Ready`, `PodScheduled`, `MemoryPressure`.
    pub kind: String,
    /// Nothing for `Unknown`.
    pub status: Option<bool>,
    pub message: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Node {
    pub meta: Meta,
    pub taints: Option<Vec<Taint>>,
    pub cordoned: Option<bool>,
    pub allocatable: Option<Resources>,
    /// What its pods request together, `pods` being their number, where `describe` says so.
    pub allocated: Option<Resources>,
    /// The most volumes that each CSI driver can attach, from the node's CSINode.
    pub volume_limits: Option<Vec<(String, i64)>>,
    pub conditions: Vec<Condition>,
    pub version: Option<Version>,
}

impl Node {
    /// By its label, else by its name.
    pub fn pool(&self) -> Option<&str> {
        let labelled = self.meta.label("kubernetes.azure.com/agentpool").or_else(|| self.meta.label("agentpool"));
        labelled.or_else(|| pool_in_node_name(&self.meta.name))
    }

    pub fn condition(&self, kind: &str) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.kind == kind)
    }
}

/// The pool in the name of a Linux node or a scale set: `user` in `aks-user-12345678-vmss000000`.
pub(crate) fn pool_in_node_name(name: &str) -> Option<&str> {
    let (pool, rest) = name.strip_prefix("aks-")?.split_once('-')?;
    rest.contains('-').then_some(pool)
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Namespace {
    pub meta: Meta,
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct DisruptionBudget {
    pub meta: Meta,
    /// A number or a percentage, as written.
    pub min_available: Option<String>,
    pub max_unavailable: Option<String>,
    pub selector: Option<LabelSelector>,
    /// Its `unhealthyPodEvictionPolicy` is `AlwaysAllow`.
    pub frees_unhealthy: bool,
    pub disruptions_allowed: Option<i64>,
    pub current_healthy: Option<i64>,
    pub desired_healthy: Option<i64>,
    pub expected_pods: Option<i64>,
}

/// One scale set as the cluster autoscaler sees it.
#[derive(Debug, Clone, Default)]
pub(crate) struct NodeGroup {
    /// The scale set's name: see [`pool_in_node_name`].
    pub name: String,
    pub healthy: Option<bool>,
    /// `NoActivity`, `InProgress` or `Backoff`.
    pub scale_up: Option<String>,
    pub scale_up_span: Span,
    pub ready: Option<i64>,
    pub target: Option<i64>,
    pub min_size: Option<i64>,
    pub max_size: Option<i64>,
    pub span: Span,
}
