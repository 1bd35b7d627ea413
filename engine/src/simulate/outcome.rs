//! What a rehearsal found.

use foldhash::HashMap;

use crate::facts::{DisruptionBudget, ObjectRef, Pod, Refusal};

#[derive(Debug, Clone, Default)]
pub(crate) struct Outcome<'f> {
    /// The workloads whose pods are evicted, lost or made. Those at most risk come first.
    pub fates: Vec<Fate<'f>>,
    pub(super) places: HashMap<ObjectRef, usize>,
    /// The evictions that are refused for ever. No later step is taken.
    pub stalls: Vec<Stall<'f>>,
    pub nodes: Vec<NodeFate>,
    /// How many nodes the autoscaler or node auto-provisioning adds to each pool.
    pub grown: Vec<(String, usize)>,
    /// No choice of nodes finds room for all the pods together.
    pub is_surely_short: bool,
    /// What the paste does not show, or the simulation does not model, and could change the result.
    pub unknown: Vec<String>,
    /// The part of that which is about the pods that move, such as a volume that was not pasted.
    pub unknown_of_pods: Vec<String>,
    /// The limit of work was reached, so nothing else here is filled.
    pub gave_up: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// No choice of the scheduler changes it, and nothing that it rests on is unknown.
    Certain,
    #[default]
    Likely,
    /// It happens with fewer than half of the choices that were tried.
    Possible,
}

/// What becomes of one workload, or of a pod that has none.
#[derive(Debug, Clone, Default)]
pub(crate) struct Fate<'f> {
    pub owner: ObjectRef,
    /// Its pasted pods that are evicted or lost. Those that are left without a node come first.
    pub pods: Vec<&'f Pod>,
    /// Its ready replicas: at the start, at the worst moment, and at the end.
    pub before: usize,
    pub worst: usize,
    pub after: usize,
    /// How many pods should have a node at the end, and how many of those have none.
    pub wanted: usize,
    pub stranded: usize,
    /// How many run on nodes that an autoscaler added.
    pub on_new_nodes: usize,
    /// Why, if any has none.
    pub stranding: Option<Stranding>,
    /// One for each pool, the nearest miss first.
    pub obstacles: Vec<Obstacle>,
    /// The workload that takes the place of one of its pods.
    pub preempted_by: Option<ObjectRef>,
    /// Of `stranded`.
    pub certainty: Certainty,
    /// Of the statement that some pod has no node, which can be certain where their number is not.
    pub stranding_certainty: Certainty,
    /// Of the statement that `worst` is zero.
    pub interruption_certainty: Certainty,
    /// The index of the last step that touched it.
    pub step: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stranding {
    /// Some nodes suit it, and they are full.
    NoRoom,
    /// Its own rules, a taint or its disk keep it from every node.
    NoNodeSuits,
    /// Nothing makes a new pod: it has no controller, or it waits for its dead node for ever.
    NeverReplaced,
    /// It keeps running, but its node suits it no longer and no other takes it.
    AtNextRestart,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Obstacle {
    pub pool: String,
    pub kind: Refusal,
    /// The node suits the pod and would hold it, if fewer pods ran there.
    pub is_lack_of_room: bool,
    /// Such as `untolerated taint sku=gpu:NoSchedule`.
    pub text: String,
}

#[derive(Debug, Clone)]
pub(crate) struct Stall<'f> {
    pub step: usize,
    pub node: String,
    pub pool: String,
    pub owner: ObjectRef,
    /// Nothing for a pod that was made during the rehearsal.
    pub pod: Option<&'f Pod>,
    /// The budgets that select the pod.
    pub budgets: Vec<&'f DisruptionBudget>,
    pub hold: Hold,
    /// The first budget's pods at that moment.
    pub healthy: i64,
    pub desired: i64,
    pub expected: i64,
    pub certainty: Certainty,
}

/// Why an eviction is refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hold {
    SeveralBudgets,
    /// The budget allows none even while all its pods are healthy.
    ByDesign,
    /// The pod is not ready, and the budget protects it all the same.
    PodUnready,
    OthersUnready,
    /// The pods that replace the evicted ones find no node.
    NoReplacement,
}

#[derive(Debug, Clone)]
pub(crate) struct NodeFate {
    pub name: String,
    pub pool: String,
    pub zone: Option<String>,
    /// Nothing where the node does not exist, or is down.
    pub before: Option<Fullness>,
    pub after: Option<Fullness>,
    pub is_cordoned: bool,
}

/// What pods request of a node and what it offers, if that is known: CPU in thousandths, memory in bytes, and pods.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Fullness {
    pub requested: [i64; 3],
    pub offered: [Option<i64>; 3],
}

impl<'f> Outcome<'f> {
    pub(super) fn set_fates(&mut self, fates: Vec<Fate<'f>>) {
        self.places = fates.iter().map(|fate| fate.owner.clone()).zip(0..).collect();
        self.fates = fates;
    }

    pub fn fate_of(&self, owner: &ObjectRef) -> Option<&Fate<'f>> {
        let namespace = owner.namespace.clone().or(Some("default".to_owned()));
        self.fates.get(*self.places.get(&ObjectRef { namespace, ..owner.clone() })?)
    }

    /// Every step ends, every pod has a node, and no pod is preempted.
    pub fn is_harmless(&self) -> bool {
        let is_spared = |fate: &Fate<'_>| fate.stranded == 0 && fate.preempted_by.is_none();
        !self.gave_up && self.stalls.is_empty() && self.fates.iter().all(is_spared)
    }
}

impl Fate<'_> {
    /// What the nodes that come nearest say, with the pools that say the same together.
    pub fn reasons(&self) -> Vec<String> {
        let is_near = |obstacle: &Obstacle| obstacle.kind >= Refusal::HostPort;
        let has_near = self.obstacles.iter().any(is_near);
        let mut said: Vec<(Vec<String>, &str)> = Vec::new();
        for obstacle in self.obstacles.iter().filter(|obstacle| is_near(obstacle) || !has_near) {
            let pool = (!obstacle.pool.is_empty()).then(|| format!("`{}`", obstacle.pool));
            match said.iter_mut().find(|(_, text)| *text == obstacle.text) {
                Some((pools, _)) => pools.extend(pool),
                None => said.push((Vec::from_iter(pool), &obstacle.text)),
            }
        }
        let line = |(pools, text): (Vec<String>, &str)| match pools.is_empty() {
            true => text.to_owned(),
            false => format!("in {}, {text}", pools.join(" and ")),
        };
        said.into_iter().map(line).collect()
    }

    /// It has no replica for a while, and then has one again.
    pub fn is_interrupted(&self) -> bool {
        self.before > 0 && self.worst == 0 && self.after > 0
    }
}
