//! What can happen to a cluster.

use std::borrow::Cow;
use std::fmt;

use super::world::set_cordon;
use crate::facts::{LabelSelector, Labels, ObjectRef, Rollout, Taint, Workload};
use crate::schedule::{Applicant, Host, Scheduler};

#[derive(Clone)]
pub(crate) enum Step<'f> {
    /// Adds nodes with their DaemonSets. `like` is a pool's next node in each of its zones.
    Add {
        like: Vec<Host<'f>>,
        count: usize,
    },
    /// The same for a pool that exists, with the edits that were made to it.
    Grow {
        pool: &'f str,
        count: usize,
    },
    /// From now on the autoscaler can give the pool this many more nodes.
    Autoscale {
        pool: &'f str,
        headroom: usize,
    },
    /// Changes labels, taints or the cordon. A `NoExecute` taint evicts the pods that do not tolerate it.
    Edit {
        nodes: Nodes<'f>,
        edit: Edit,
    },
    /// Cordons the nodes and evicts their pods, or only those with these labels.
    Drain {
        nodes: Nodes<'f>,
        budgets: Budgets,
        only: Option<LabelSelector>,
    },
    /// Drains the nodes and deletes them.
    Remove {
        nodes: Nodes<'f>,
        budgets: Budgets,
    },
    Upgrade(Upgrade<'f>),
    Lose(Loss),
    Apply(Manifest),
}

/// What goes is taken off before the rest is put on.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Edit {
    pub untaint: Vec<Taint>,
    pub taint: Vec<Taint>,
    /// By their keys.
    pub unlabel: Vec<String>,
    pub label: Labels,
    pub cordon: Option<bool>,
}

impl Edit {
    pub(super) fn apply(&self, host: &mut Host<'_>) {
        if let Some(taints) = host.taints.as_mut().map(Cow::to_mut) {
            taints.retain(|taint| !self.untaint.contains(taint) && !self.taint.contains(taint));
            taints.extend(self.taint.iter().cloned());
        }
        if !self.unlabel.is_empty() {
            host.labels.to_mut().retain(|(key, _)| !self.unlabel.contains(key));
        }
        self.label.iter().for_each(|(key, value)| host.set_label(key, value));
        self.cordon.into_iter().for_each(|is_on| set_cordon(host, is_on));
    }
}

impl Step<'_> {
    /// The same step with no regard for budgets.
    pub fn forced(&self) -> Self {
        let mut step = self.clone();
        if let Self::Drain { budgets, .. } | Self::Remove { budgets, .. } | Self::Upgrade(Upgrade { budgets, .. }) =
            &mut step
        {
            *budgets = Budgets::Ignored;
        }
        step
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Nodes<'f> {
    Pool(&'f str),
    Named(Vec<String>),
    /// This many nodes of the pool, which Azure chooses.
    SomeOf(&'f str, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Budgets {
    Respected,
    Ignored,
}

/// Each node of a pool is drained and reimaged, `surge + unavailable` at a time.
#[derive(Debug, Clone)]
pub(crate) struct Upgrade<'f> {
    pub pool: &'f str,
    pub surge: usize,
    pub unavailable: usize,
    pub budgets: Budgets,
}

/// Nodes that fail without notice.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Loss {
    /// As nodes name it, such as `westeurope-1`.
    Zone(String),
    Pool(String),
    Node(String),
    Spot,
}

/// As `--lose` takes it.
impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Zone(zone) => write!(f, "zone={}", zone.rsplit('-').next().unwrap_or(zone)),
            Self::Pool(pool) => write!(f, "pool={pool}"),
            Self::Node(node) => write!(f, "node={node}"),
            Self::Spot => f.write_str("spot"),
        }
    }
}

/// A workload as it is to be, whether or not it exists.
#[derive(Debug, Clone)]
pub(crate) struct Manifest {
    pub owner: ObjectRef,
    pub pod: Applicant,
    /// A DaemonSet has one for each node that suits it.
    pub replicas: usize,
    pub rollout: Rollout,
    /// Its pods are replaced. Otherwise only their number changes.
    pub has_new_template: bool,
}

impl Manifest {
    /// `owner` with `pod` as its new template. It keeps the replicas and the rollout that the paste shows.
    pub fn of(scheduler: &Scheduler<'_>, owner: ObjectRef, pod: Applicant) -> Self {
        let objects = &scheduler.facts.kubernetes;
        let is_own = |own: &&Workload| own.meta.name == owner.name && own.meta.reference(&own.kind).matches(&owner);
        let workload = objects.workloads.iter().find(is_own);
        let count_pods = || {
            let own = scheduler.pods_of(&owner);
            own.filter(|pod| !pod.meta.deleting && !pod.has_ended()).count().max(1)
        };
        let replicas = workload.and_then(|own| own.replicas).map_or_else(count_pods, |count| count.max(0) as usize);
        let rollout = workload.map(|own| own.rollout.clone()).unwrap_or_default();
        Self { owner, pod, replicas, rollout, has_new_template: true }
    }
}
