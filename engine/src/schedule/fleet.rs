//! The cluster as the filters need it: its nodes, what runs on each, and each pool's next node.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::host::Load;
use super::label_index::LabelIndex;
use super::storage::Storage;
use super::{HOST_NAME, Host, Presence, ZONE, estimate, is_platform_label, owner_of, requests};
use crate::facts::{Facts, Listed, Node, ObjectRef, Pod, PodSpec, Pool, Quantity, Resources, Taint, lookup};
use crate::source::{Order, Span};

/// A copy shares all but the list of nodes, so a change is cheap to try.
#[derive(Debug, Clone)]
pub(crate) struct Scheduler<'f> {
    pub facts: &'f Facts,
    /// Pool by pool.
    pub hosts: Vec<Host<'f>>,
    pub(super) crowds: Arc<Crowds<'f>>,
    pub(super) storage: Arc<Storage<'f>>,
    /// Replicas, in the order of their controller's name. A pod without one goes by its own.
    by_owner: Arc<Vec<(&'f str, &'f [Pod])>>,
    /// Before 1.34 the scheduler overlooks a sidecar's host ports.
    pub sees_sidecar_ports: bool,
}

/// Running pods that no filter can tell apart, such as the replicas of one workload.
#[derive(Debug)]
pub(super) struct Crowd<'f> {
    pub pod: &'f Pod,
    pub spec: Option<&'f PodSpec>,
    /// With one of `pods`.
    takes: Resources,
}

#[derive(Debug, Default)]
pub(super) struct Crowds<'f> {
    pub all: Vec<Crowd<'f>>,
    pub by_label: LabelIndex<'f>,
    nominees: HashSet<Span>,
}

impl<'f> Scheduler<'f> {
    pub fn new(facts: &'f Facts) -> Self {
        let (crowds, loads) = settle(facts);
        let mut pools: Vec<(&str, Vec<Host<'f>>)> = Vec::new();
        let mut pool_indexes = HashMap::default();
        for (node, load) in facts.kubernetes.nodes.iter().zip(loads) {
            let name = node.pool().unwrap_or("");
            let index = *pool_indexes.entry(name).or_insert(pools.len());
            if index == pools.len() {
                pools.push((name, Vec::new()));
            }
            pools.get_mut(index).into_iter().for_each(|(_, hosts)| hosts.push(pasted(facts, node, load.clone())));
        }
        let mut hosts = Vec::new();
        for (name, members) in pools {
            let next = if name.is_empty() { Vec::new() } else { next_like(facts, &members, &crowds) };
            hosts.extend(members.into_iter().chain(next));
        }
        for pool in facts.pools.iter().filter(|pool| !pool_indexes.contains_key(pool.name.as_str())) {
            let next = next_nodes(facts, pool);
            let is_off = pool.power_state().is("Stopped") || facts.cluster.power_state().is("Stopped");
            let has_none = is_off || facts.complete.has_all(Listed::Nodes) && !facts.kubernetes.nodes.is_empty();
            let count = if has_none { 0 } else { pool.count().value().unwrap_or(1).max(0) as usize };
            for (index, host) in next.iter().enumerate().take(count) {
                let share = (count - index).div_ceil(next.len());
                hosts.push(Host { presence: Presence::Assumed(share), ..host.clone() });
            }
            hosts.extend(next);
        }
        let version =
            facts.cluster.version().value().or(facts.kubernetes.nodes.iter().filter_map(|node| node.version).max());
        let sees_sidecar_ports = version.is_none_or(|version| (version.major, version.minor) >= (1, 34));
        let (crowds, storage) = (Arc::new(crowds), Arc::new(Storage::new(facts)));
        Self { facts, hosts, crowds, storage, by_owner: Arc::new(by_owner(facts)), sees_sidecar_ports }
    }

    /// The same cluster without nodes and pods, for asking whether a node suits a pod whatever runs on it.
    pub fn emptied(&self) -> Self {
        let (storage, by_owner) = (Arc::clone(&self.storage), Arc::clone(&self.by_owner));
        Self { hosts: Vec::new(), crowds: Arc::default(), storage, by_owner, ..*self }
    }

    /// The pasted pods of a workload, or the pod itself where it has none.
    pub fn pods_of(&self, owner: &ObjectRef) -> impl Iterator<Item = &'f Pod> {
        // A ReplicaSet or a Job is named after what made it.
        let from = self.by_owner.iter().skip(self.by_owner.partition_point(|(name, _)| **name < *owner.name));
        let namesakes = from.take_while(|(name, _)| name.starts_with(&owner.name)).flat_map(|(_, pods)| *pods);
        namesakes.filter(|pod| owner_of(pod).matches(owner))
    }

    /// Whether the pod is counted on the node that it is nominated for, although it has none yet.
    pub fn keeps_room_for(&self, pod: &Pod) -> bool {
        pod.nominated_node.is_some() && self.crowds.nominees.contains(&pod.meta.span)
    }

    /// How many nodes there are, pasted or assumed.
    pub fn node_count(&self) -> usize {
        self.hosts.iter().map(Host::count).sum()
    }

    /// Whether the paste is known to show every node, or every pool.
    pub fn shows_every_node(&self) -> bool {
        self.facts.complete.has_all(Listed::Nodes) || self.facts.pools_complete && !self.facts.pools.is_empty()
    }
}

fn by_owner(facts: &Facts) -> Vec<(&str, &[Pod])> {
    let replicas =
        facts.kubernetes.pods.chunk_by(|left, right| left.meta.owner.is_some() && left.meta.owner == right.meta.owner);
    let mut all = Vec::new();
    for pods in replicas {
        all.extend(
            pods.first().map(|Pod { meta, .. }| (meta.owner.as_ref().map_or(&*meta.name, |own| &own.name), pods)),
        );
    }
    all.order_by_key(|(name, _)| *name);
    all
}

/// Puts each running pod on its node.
fn settle(facts: &Facts) -> (Crowds<'_>, Vec<Arc<Load>>) {
    let nodes = &facts.kubernetes.nodes;
    let indexes: HashMap<&str, usize> = nodes.iter().map(|node| node.meta.name.as_str()).zip(0..).collect();
    let mut loads = vec![Load { is_whole: facts.complete.has_all(Listed::Pods), ..Load::default() }; nodes.len()];
    let mut crowds = Crowds::default();
    let waiting = facts.kubernetes.pods.iter().filter(|pod| pod.is_waiting() && pod.nominated_node.is_none());
    let highest_waiting = waiting.map(|pod| pod.spec.as_ref().and_then(|spec| spec.priority).unwrap_or(0)).max();
    for pod in facts.kubernetes.pods.iter().filter(|pod| !matches!(pod.phase.as_deref(), Some("Succeeded" | "Failed")))
    {
        // The scheduler keeps the room that it has made for a pod.
        let outranks_rest =
            |_: &&str| pod.spec.as_ref().and_then(|spec| spec.priority).unwrap_or(0) >= highest_waiting.unwrap_or(0);
        let node = pod.node.as_deref().or(pod.nominated_node.as_deref().filter(outranks_rest));
        let Some(load) = node.and_then(|name| loads.get_mut(*indexes.get(name)?)) else { continue };
        crowds.nominees.extend(pod.node.is_none().then_some(pod.meta.span));
        // kubectl sorts by name, so replicas follow each other.
        if !crowds.all.last().is_some_and(|crowd| are_alike(crowd.pod, pod)) {
            let spec = pod.spec.as_deref();
            let mut takes = spec.map(requests).unwrap_or_default();
            takes.push(("pods".to_owned(), Quantity { milli: 1000 }));
            crowds.all.push(Crowd { pod, spec, takes });
        }
        crowds.add_to(load, crowds.all.len() - 1);
    }
    for (node, load) in nodes.iter().zip(&mut loads) {
        if let Some(allocated) = &node.allocated {
            (load.used, load.is_whole) = (allocated.clone(), true);
        }
    }
    crowds.by_label = LabelIndex::of(&crowds.all);
    (crowds, loads.into_iter().map(Arc::new).collect())
}

fn are_alike(left: &Pod, right: &Pod) -> bool {
    left.meta.owner == right.meta.owner
        && left.meta.labels == right.meta.labels
        && left.meta.deleting == right.meta.deleting
        && left.meta.namespace == right.meta.namespace
        && left.spec == right.spec
}

impl Crowds<'_> {
    fn add_to(&self, load: &mut Load, index: usize) {
        if let Some(crowd) = self.all.get(index) {
            load.residents.push(index);
            load.is_whole &= crowd.spec.is_some_and(|spec| !spec.cut_off);
            requests::add(&mut load.used, &crowd.takes);
        }
    }
}

/// What the node's own form does not show comes from its pool.
fn pasted<'f>(facts: &'f Facts, node: &'f Node, load: Arc<Load>) -> Host<'f> {
    let pool_name = node.pool().unwrap_or("");
    let pool = facts.pool(pool_name);
    let is_whole = node.meta.labels.is_some() && node.taints.is_some() && node.allocatable.is_some();
    let estimated = pool.filter(|_| !is_whole).map(|pool| estimate::host_of(facts, pool));
    let (labels, taints, allocatable) =
        estimated.map(|host| (host.labels, host.taints, host.allocatable)).unwrap_or_default();
    let taints = not_ready_taint(node).map(|taint| Cow::Owned(vec![taint])).or(taints);
    Host {
        presence: Presence::Pasted,
        pool_name,
        pool,
        node: Some(node),
        labels: node.meta.labels.as_deref().map_or(labels, |own| Cow::Borrowed(own)),
        labels_whole: node.meta.labels.is_some(),
        taints: node.taints.as_deref().map(Cow::Borrowed).or(taints),
        cordoned: node.cordoned,
        allocatable: node.allocatable.as_deref().map_or(allocatable, Cow::Borrowed),
        allocatable_whole: node.allocatable.is_some(),
        load,
    }
}

/// The taint that Kubernetes gives such a node, for a table that shows `NotReady` and no taints.
fn not_ready_taint(node: &Node) -> Option<Taint> {
    let is_down = node.taints.is_none() && node.condition("Ready")?.status != Some(true);
    is_down.then(|| Taint::parse("node.kubernetes.io/not-ready:NoSchedule", node.meta.span))?
}

/// Like the autoscaler, copies a node of the pool, with its DaemonSets and without its passing troubles.
fn next_like<'f>(facts: &Facts, members: &[Host<'f>], crowds: &Crowds<'_>) -> Vec<Host<'f>> {
    let Some(model) = members.iter().min_by_key(|host| (host.cordoned, host.taints().len())) else { return Vec::new() };
    let mut load = Load { is_whole: facts.complete.has_all(Listed::Pods), ..Load::default() };
    for &index in &model.load.residents {
        let owner = crowds.all.get(index).and_then(|crowd| crowd.pod.meta.owner.as_ref());
        if owner.is_some_and(|owner| owner.kind == "DaemonSet") {
            crowds.add_to(&mut load, index);
        }
    }
    let mut next = Host { presence: Presence::Next, cordoned: Some(false), load: Arc::new(load), ..model.clone() };
    next.taints = model.pool.and_then(estimate::taints).map(Cow::Owned).or(next.taints);
    if let Some(taints) = &mut next.taints {
        taints.to_mut().retain(|taint| !taint.is_passing());
    }
    if let Some(labels) = model.pool.and_then(|pool| pool.labels()) {
        next.labels.to_mut().retain(|(key, _)| is_platform_label(key) || labels.iter().any(|(own, _)| own == key));
    }
    let mut zones = model.pool.map(|pool| estimate::zones(facts, pool)).unwrap_or_default();
    for zone in members.iter().filter_map(|host| lookup(&host.labels, ZONE)) {
        if zones.len() < 8 && !zones.contains(zone) {
            zones.push(zone.clone());
        }
    }
    in_zones(next, zones)
}

/// A pool's next node in each of its zones, from the pool's settings alone.
pub(crate) fn next_nodes<'f>(facts: &Facts, pool: &'f Pool) -> Vec<Host<'f>> {
    in_zones(estimate::host_of(facts, pool), estimate::zones(facts, pool))
}

fn in_zones(mut host: Host<'_>, zones: Vec<String>) -> Vec<Host<'_>> {
    if host.labels_whole {
        host.set_label(HOST_NAME, &format!("next node of {}", host.pool_name));
    }
    let in_zone = |zone: &String| {
        let mut copy = host.clone();
        copy.set_zone(zone);
        copy
    };
    if zones.is_empty() { vec![host] } else { zones.iter().map(in_zone).collect() }
}
