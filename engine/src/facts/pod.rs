//! Pods.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Condition, Effect, Labels, Meta, Moment, Quantity, Resources};

#[derive(Debug, Clone, Default)]
pub(crate) struct Pod {
    pub meta: Meta,
    /// Nothing for a table row. Replicas may share one.
    pub spec: Option<Arc<PodSpec>>,
    /// The node that it is bound to.
    pub node: Option<String>,
    /// The node on which the scheduler is making room for it.
    pub nominated_node: Option<String>,
    /// The paste shows whether it has a node. A plain `get pods` table does not.
    pub node_known: bool,
    /// `Pending`, `Running`, `Succeeded` or `Failed`. Nothing for a manifest that was not applied.
    pub phase: Option<String>,
    /// `status.reason`, or what a table's STATUS column says beyond the phase: `Evicted`, `CrashLoopBackOff`.
    pub reason: Option<String>,
    /// Pods that are alike may share them.
    pub conditions: Arc<Vec<Condition>>,
    pub started: Option<Moment>,
    /// Init containers too. A table row gives one without a name.
    pub containers: Vec<ContainerStatus>,
}

impl Pod {
    pub fn has_ended(&self) -> bool {
        matches!(self.phase.as_deref(), Some("Succeeded" | "Failed"))
    }

    /// It is known to have no node, and still needs one.
    pub fn is_waiting(&self) -> bool {
        self.node.is_none()
            && self.node_known
            && !self.meta.deleting
            && self.phase.as_deref().is_none_or(|phase| phase == "Pending")
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct ContainerStatus {
    pub name: String,
    pub image: Option<String>,
    pub ready: bool,
    pub restarts: i64,
    pub last_restart: Option<Moment>,
    /// Why it waits: `ImagePullBackOff`, `CrashLoopBackOff`, `CreateContainerConfigError`.
    pub waiting: Option<String>,
    pub terminated: Option<Termination>,
    pub last_terminated: Option<Termination>,
}

impl ContainerStatus {
    /// A finished init container is not ready in old releases.
    pub fn is_well(&self) -> bool {
        self.ready || self.terminated.as_ref().is_some_and(|end| end.exit_code == Some(0))
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Termination {
    pub reason: Option<String>,
    pub exit_code: Option<i64>,
}

/// What decides where a pod may run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct PodSpec {
    /// `describe` prints no affinity, so there its absence proves nothing.
    pub affinity_unknown: bool,
    /// The object was cut off, so any part may be missing.
    pub cut_off: bool,
    pub containers: Vec<Container>,
    pub init_containers: Vec<Container>,
    pub overhead: Resources,
    /// `spec.resources`, which stands in for the containers' sums.
    pub pod_requests: Resources,
    pub pod_limits: Resources,
    /// A `nodeName` in a workload's template.
    pub pinned_node: Option<String>,
    pub node_selector: Labels,
    /// The required node affinity: one of the terms must match.
    pub node_affinity: Option<Vec<NodeSelectorTerm>>,
    /// The required terms only, here and below.
    pub pod_affinity: Vec<PodAffinityTerm>,
    pub pod_anti_affinity: Vec<PodAffinityTerm>,
    pub topology_spread: Vec<SpreadConstraint>,
    pub tolerations: Vec<Toleration>,
    pub host_network: bool,
    /// The PersistentVolumeClaims that it mounts, those of ephemeral volumes included.
    pub claims: Vec<String>,
    /// Dynamic resource claims, which the model does not cover.
    pub resource_claims: Vec<String>,
    pub scheduling_gates: Vec<String>,
    pub scheduler_name: Option<String>,
    pub priority: Option<i64>,
    /// Only where the pod has no `priority` yet.
    pub priority_class: Option<String>,
    /// Its `preemptionPolicy` is `Never`.
    pub never_preempts: bool,
    /// Only where the API server has yet to add what the class asks for.
    pub runtime_class: Option<String>,
    pub has_empty_dir: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Container {
    pub name: String,
    pub image: Option<String>,
    /// As written. In a manifest, a limit without a request is also the request.
    pub requests: Resources,
    pub limits: Resources,
    /// What the scheduler counts in place of the requests while the container is being resized.
    pub resizing: Option<Resources>,
    pub ports: Vec<Port>,
    /// An init container with `restartPolicy: Always`.
    pub sidecar: bool,
}

impl Container {
    pub fn limit(&self, resource: &str) -> Option<Quantity> {
        super::lookup(&self.limits, resource).copied()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Port {
    /// Empty for none.
    pub name: String,
    pub container_port: u16,
    /// Zero for none.
    pub host_port: u16,
    /// Empty for every address.
    pub host_ip: String,
    /// Empty for TCP.
    pub protocol: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Toleration {
    /// Empty for every key.
    pub key: String,
    /// The operator is `Exists`, and not `Equal`.
    pub any_value: bool,
    /// How the taint's number must compare with the value, for the operators `Gt` and `Lt`.
    pub order: Option<Ordering>,
    pub value: String,
    /// Nothing for every effect.
    pub effect: Option<Effect>,
    /// How long it stays on a node with a `NoExecute` taint; nothing for ever.
    pub seconds: Option<i64>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Requirement {
    pub key: String,
    /// `In`, `NotIn`, `Exists`, `DoesNotExist`, `Gt` or `Lt`.
    pub operator: String,
    pub values: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct NodeSelectorTerm {
    pub match_expressions: Vec<Requirement>,
    pub match_fields: Vec<Requirement>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct LabelSelector {
    pub match_labels: Labels,
    pub match_expressions: Vec<Requirement>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct PodAffinityTerm {
    /// Nothing selects no pod; an empty one selects all.
    pub selector: Option<LabelSelector>,
    pub namespaces: Vec<String>,
    pub namespace_selector: Option<LabelSelector>,
    pub topology_key: String,
    pub match_label_keys: Vec<String>,
    pub mismatch_label_keys: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct SpreadConstraint {
    pub max_skew: i64,
    pub topology_key: String,
    /// `whenUnsatisfiable` is `DoNotSchedule`.
    pub hard: bool,
    pub selector: Option<LabelSelector>,
    pub min_domains: Option<i64>,
    /// `nodeAffinityPolicy` is `Ignore`, which is not its default.
    pub ignores_node_affinity: bool,
    /// `nodeTaintsPolicy` is `Honor`, which is not its default.
    pub honors_taints: bool,
    pub match_label_keys: Vec<String>,
}
