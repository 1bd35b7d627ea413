//! The cluster at one moment of a rehearsal: its nodes, and the pods on each.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::arena::{
    Arena, Blocks, BudgetId, ClassId, Id, OwnerId, PodId, ReachId, ResourceId, ShapeId, SiteId, TallyId,
};
use super::budgets::Budget;
use super::grow::{Daemon, Grower};
use super::provision::Provisioner;
use super::shapes::{Reach, Shape};
use super::tactic::Tactic;
use super::tally::{Selectors, Tally};
use super::{Fullness, Stall};
use crate::facts::{Effect, ObjectRef, Pod, Taint};
use crate::schedule::{Applicant, HOST_NAME, Host, Presence, Scheduler, ZONE};
use crate::source::Span;

/// Every node counts these, in this order.
pub(super) const BASIC_RESOURCES: [&str; 3] = ["cpu", "memory", "pods"];
/// More than any node offers, and small enough to add up over all pods.
pub(super) const PLENTY: i64 = 1 << 43;
const CORDON: &str = "node.kubernetes.io/unschedulable";

#[derive(Clone)]
pub(super) struct World<'f> {
    /// Without nodes and pods. It says whether a class of nodes suits a pod.
    pub scheduler: Scheduler<'f>,
    pub resources: Arena<ResourceId, String>,
    pub sites: Blocks<SiteId, Site<'f>, 8>,
    /// How many of them there were at the start.
    pub pasted_sites: usize,
    /// The pools that have nodes in the paste.
    pub pasted_pools: Vec<&'f str>,
    pub site_named: Arc<HashMap<String, SiteId>>,
    pub classes: Blocks<ClassId, Class<'f>, 1>,
    pub class_of_key: Arc<HashMap<ClassKey, ClassId>>,
    pub shapes: Blocks<ShapeId, Arc<Shape<'f>>, 32>,
    pub reaches: Arena<ReachId, Arc<Reach>>,
    pub reach_of_key: Arc<HashMap<Applicant, ReachId>>,
    pub pods: Blocks<PodId, Replica<'f>, 256>,
    pub owners: Blocks<OwnerId, Owner, 16>,
    pub owner_named: Arc<HashMap<ObjectRef, OwnerId>>,
    pub tallies: Blocks<TallyId, Tally, 8>,
    pub selectors: Selectors,
    pub budgets: Arena<BudgetId, Budget<'f>>,
    pub daemons: Vec<Daemon<'f>>,
    pub growers: Vec<Grower<'f>>,
    pub provisioners: Vec<Provisioner<'f>>,
    /// Those that have moved, in no order.
    pub moved: Vec<PodId>,
    /// The pods that the steps have left without a node, and those that had none before.
    pub waiting: Vec<PodId>,
    pub dormant: Vec<PodId>,
    /// The pods of DaemonSets that do not fit their nodes.
    pub missed: Vec<(PodId, SiteId)>,
    /// A rollout deleted a pod that had a node.
    pub has_retired: bool,
    pub lowest_priority: i64,
    pub stalls: Vec<Stall<'f>>,
    pub unknown: Vec<String>,
    /// The steps themselves involved a choice, such as which nodes go.
    pub has_chosen: bool,
    /// A step made room, and chance decided in which zone, or for which of the Pending pods.
    pub is_by_chance: bool,
    pub step: usize,
    pub tactic: Tactic,
    /// How many nodes and pods were looked at, and how many can be.
    pub work: Cell<usize>,
    pub most_work: usize,
}

/// A node.
#[derive(Clone)]
pub(super) struct Site<'f> {
    pub name: Arc<str>,
    pub host: Arc<Host<'f>>,
    pub class: ClassId,
    pub life: Life,
    /// A pod or a volume names it, so it has a class of its own.
    pub is_named: bool,
    /// An autoscaler added it.
    pub is_grown: bool,
    pub offered: Arena<ResourceId, i64>,
    pub free: Arena<ResourceId, i64>,
    pub pods: Vec<PodId>,
    /// The shape of each of those that has a host port.
    pub port_holders: Vec<ShapeId>,
    pub before: Option<Fullness>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Life {
    Up,
    /// It is not ready and takes no pod, but topology spread still counts it.
    Down,
    Gone,
}

/// Nodes that differ only in their name and in what runs on them.
#[derive(Clone)]
pub(super) struct Class<'f> {
    pub model: Arc<Host<'f>>,
    pub is_down: bool,
    pub size: usize,
    /// For each resource, the nodes in the order of how much of it is free.
    pub by_free: Arena<ResourceId, BTreeSet<(i64, SiteId)>>,
}

/// All that the nodes of a class have in common, written out.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ClassKey(Vec<u8>);

impl ClassKey {
    fn new(host: &Host<'_>, name: Option<&str>, is_down: bool) -> Self {
        // No text holds this byte.
        const END: u8 = 0xff;
        let marks = [
            is_down,
            name.is_some(),
            host.labels_whole,
            host.allocatable_whole,
            host.taints.is_some(),
            host.cordoned.is_some(),
            host.cordoned == Some(true),
            matches!(host.presence, Presence::Assumed(_)),
            host.node.is_some_and(|node| node.volume_limits.is_some()),
        ];
        let mut key = Vec::with_capacity(2048);
        key.extend(marks.map(u8::from));
        let mut write = |text: &str| {
            key.extend_from_slice(text.as_bytes());
            key.push(END);
        };
        [host.pool_name, name.unwrap_or(""), &host.taints().len().to_string()].into_iter().for_each(&mut write);
        host.taints().iter().for_each(|taint| write(&taint.to_string()));
        for (label, value) in host.labels.iter().filter(|(label, _)| label != HOST_NAME) {
            write(label);
            write(value);
        }
        Self(key)
    }
}

#[derive(Clone)]
pub(super) struct Replica<'f> {
    /// The pasted pod that it is, or that it replaces.
    pub source: Option<&'f Pod>,
    pub shape: ShapeId,
    pub site: Option<SiteId>,
    pub is_ready: bool,
    /// It is ready once it has a node. A pod that fails today fails elsewhere too.
    pub gets_ready: bool,
    /// Its phase is `Pending`, so no budget protects it.
    pub is_pending: bool,
    /// The simulation took it from its node, or gave it one.
    pub has_moved: bool,
    /// It was deleted, and nothing replaces it.
    pub is_gone: bool,
}

#[derive(Clone)]
pub(super) struct Owner {
    pub name: Arc<ObjectRef>,
    pub pods: Vec<PodId>,
    pub ready: usize,
    pub before: usize,
    pub worst: usize,
    /// How many of its pods should have a node.
    pub wanted: usize,
    /// The shape of its newest template, if a step gave it one.
    pub newest: Option<ShapeId>,
    /// The last step that touched it.
    pub step: Option<usize>,
    pub preempted_by: Option<OwnerId>,
}

impl Owner {
    /// Its pods belong to their nodes, and are not evicted.
    pub fn is_per_node(&self) -> bool {
        ["DaemonSet", "Node"].contains(&self.name.kind.as_str())
    }

    pub fn is_bare(&self) -> bool {
        self.name.kind == "Pod"
    }
}

impl<'f> Site<'f> {
    pub fn pool(&self) -> &'f str {
        self.host.pool_name
    }

    pub fn zone(&self) -> Option<&str> {
        zone_of(&self.host)
    }

    pub fn fullness(&self) -> Option<Fullness> {
        let basic = [0, 1, 2].map(ResourceId::new);
        let requested = basic.map(|resource| self.offered[resource] - self.free[resource]);
        let offered = basic.map(|resource| Some(self.offered[resource]).filter(|&offered| offered < PLENTY));
        (self.life == Life::Up).then_some(Fullness { requested, offered })
    }
}

/// AKS gives a node without a zone the number of its fault domain.
pub(crate) fn zone_of<'h>(host: &'h Host<'_>) -> Option<&'h str> {
    host.label(ZONE).flatten().filter(|zone| zone.parse::<u8>().is_err())
}

/// CPU in thousandths, and everything else in whole units.
pub(super) fn in_units(resource: &str, milli: i128) -> i64 {
    (if resource == "cpu" { milli } else { milli / 1000 }).min(i128::from(PLENTY) + 1) as i64
}

pub(super) fn offered_by(host: &Host<'_>, resource: &str) -> i64 {
    host.offers(resource).map_or(PLENTY, |amount| in_units(resource, amount.milli).min(PLENTY))
}

pub(super) fn set_cordon(host: &mut Host<'_>, is_on: bool) {
    host.cordoned = Some(is_on);
    if let Some(taints) = host.taints.as_mut().map(Cow::to_mut) {
        taints.retain(|taint| taint.key != CORDON);
        let (key, value) = (CORDON.to_owned(), String::new());
        taints.extend(is_on.then_some(Taint { key, value, effect: Effect::NoSchedule, span: Span::default() }));
    }
}

impl<'f> World<'f> {
    pub fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }

    pub fn is_spent(&self) -> bool {
        self.work.get() > self.most_work
    }

    pub fn doubt(&mut self, what: &str) {
        if self.unknown.len() < 20 && self.unknown.iter().all(|known| known != what) {
            self.unknown.push(what.to_owned());
        }
    }

    pub fn shape_of(&self, pod: PodId) -> &Shape<'f> {
        &self.shapes[self.pods[pod].shape]
    }

    pub fn owner_of(&self, pod: PodId) -> &Owner {
        &self.owners[self.shape_of(pod).owner]
    }

    pub fn sites_of(&self, class: ClassId) -> impl DoubleEndedIterator<Item = SiteId> {
        self.classes[class].by_free[ResourceId::new(0)].iter().map(|&(_, site)| site)
    }

    pub fn resource(&mut self, name: &str) -> ResourceId {
        if let Some(known) = self.resources.ids().find(|&known| self.resources[known] == name) {
            return known;
        }
        let resource = self.resources.push(name.to_owned());
        self.spend(self.sites.len() * 8);
        for class in self.classes.ids() {
            self.classes[class].by_free.push(BTreeSet::new());
        }
        for id in self.sites.ids() {
            let site = &mut self.sites[id];
            let offered = offered_by(&site.host, name);
            site.offered.push(offered);
            site.free.push(offered);
            if site.life != Life::Gone {
                self.classes[site.class].by_free[resource].insert((offered, id));
            }
        }
        resource
    }

    /// The class of such a node. `name` sets it apart from all others.
    pub fn class_of(&mut self, host: &Host<'f>, name: Option<Arc<str>>, is_down: bool) -> ClassId {
        let is_assumed = matches!(host.presence, Presence::Assumed(_));
        let key = ClassKey::new(host, name.as_deref(), is_down);
        if let Some(&known) = self.class_of_key.get(&key) {
            return known;
        }
        let mut model = host.emptied();
        if name.is_none() {
            model.set_label(HOST_NAME, "");
            model.presence = if is_assumed { model.presence } else { Presence::Next };
        }
        let mut by_free = Arena::default();
        self.resources.ids().for_each(|_| _ = by_free.push(BTreeSet::new()));
        let class = self.classes.push(Class { model: Arc::new(model), is_down, size: 0, by_free });
        Arc::make_mut(&mut self.class_of_key).insert(key, class);
        class
    }

    /// Adds a node without pods.
    pub fn add_site(&mut self, name: &str, host: Arc<Host<'f>>) -> SiteId {
        let (class, mut offered) = (self.class_of(&host, None, false), Arena::default());
        self.resources.iter().for_each(|resource| _ = offered.push(offered_by(&host, resource)));
        let site = self.sites.push(Site {
            name: name.into(),
            host,
            class,
            life: Life::Up,
            is_named: false,
            is_grown: false,
            free: offered.clone(),
            offered,
            pods: Vec::new(),
            port_holders: Vec::new(),
            before: None,
        });
        self.list(site, true);
        site
    }

    /// Changes a node, which can move it to another class. Its pods stay on it.
    pub fn alter(&mut self, id: SiteId, change: impl FnOnce(&mut Site<'f>)) {
        if self.sites[id].life == Life::Gone {
            return;
        }
        self.list(id, false);
        change(&mut self.sites[id]);
        let site = &self.sites[id];
        if site.life != Life::Gone {
            let (host, name) = (Arc::clone(&site.host), site.is_named.then(|| Arc::clone(&site.name)));
            self.sites[id].class = self.class_of(&host, name, site.life == Life::Down);
            self.list(id, true);
        }
    }

    /// Enters a node and its pods in the lists of its class, or takes them out.
    fn list(&mut self, id: SiteId, is_in: bool) {
        let site = &self.sites[id];
        let class = &mut self.classes[site.class];
        class.size = if is_in { class.size + 1 } else { class.size - 1 };
        for resource in self.resources.ids() {
            let (order, entry) = (&mut class.by_free[resource], (site.free[resource], id));
            _ = if is_in { order.insert(entry) } else { order.remove(&entry) };
        }
        for &tally in site.pods.iter().flat_map(|&pod| &self.shapes[self.pods[pod].shape].counted_in) {
            self.tallies[tally].count(id, site.class, is_in);
        }
    }

    /// Puts a pod on a node, where it is not ready yet.
    pub fn bind(&mut self, pod: PodId, site: SiteId) {
        self.pods[pod].site = Some(site);
        self.sites[site].pods.push(pod);
        self.weigh(pod, site, true);
    }

    /// The same for a pasted pod, which no selector counts yet. [`Self::sort_sites`] must follow.
    pub fn bind_unsorted(&mut self, pod: PodId, id: SiteId) {
        let (replica, site) = (&mut self.pods[pod], &mut self.sites[id]);
        replica.site = Some(id);
        site.pods.push(pod);
        site.port_holders.extend((!self.shapes[replica.shape].ports.is_empty()).then_some(replica.shape));
        self.shapes[replica.shape].requests.iter().for_each(|&(resource, amount)| site.free[resource] -= amount);
        self.spend(1);
    }

    pub fn sort_sites(&mut self) {
        for class in self.classes.ids() {
            for resource in self.resources.ids() {
                let order = &mut self.classes[class].by_free[resource];
                for (_, site) in std::mem::take(order) {
                    order.insert((self.sites[site].free[resource], site));
                }
            }
        }
    }

    pub fn unbind(&mut self, pod: PodId) {
        self.set_ready(pod, false);
        self.lift(pod);
    }

    /// Takes a pod off its node to try something, so its workload and its budgets do not notice.
    pub fn lift(&mut self, pod: PodId) {
        if let Some(site) = self.pods[pod].site.take() {
            self.sites[site].pods.retain(|&other| other != pod);
            self.weigh(pod, site, false);
        }
    }

    fn weigh(&mut self, pod: PodId, id: SiteId, is_in: bool) {
        let shape = Arc::clone(&self.shapes[self.pods[pod].shape]);
        shape
            .requests
            .iter()
            .for_each(|&(resource, amount)| self.take(id, resource, if is_in { amount } else { -amount }));
        shape.counted_in.iter().for_each(|&tally| self.tallies[tally].count(id, self.sites[id].class, is_in));
        if !shape.ports.is_empty() {
            let (holders, own) = (&mut self.sites[id].port_holders, self.pods[pod].shape);
            match holders.iter().position(|holder| *holder == own).filter(|_| !is_in) {
                Some(place) => _ = holders.swap_remove(place),
                None => holders.push(own),
            }
        }
        self.spend(1 + shape.counted_in.len());
    }

    pub fn take(&mut self, id: SiteId, resource: ResourceId, amount: i64) {
        let site = &mut self.sites[id];
        let order = &mut self.classes[site.class].by_free[resource];
        order.remove(&(site.free[resource], id));
        site.free[resource] -= amount;
        order.insert((site.free[resource], id));
    }

    pub fn set_ready(&mut self, pod: PodId, is_ready: bool) {
        if std::mem::replace(&mut self.pods[pod].is_ready, is_ready) == is_ready {
            return;
        }
        let shape = &self.shapes[self.pods[pod].shape];
        let owner = &mut self.owners[shape.owner];
        owner.ready = if is_ready { owner.ready + 1 } else { owner.ready - 1 };
        owner.worst = owner.worst.min(owner.ready);
        shape.budgets.iter().for_each(|&budget| self.budgets[budget].healthy += if is_ready { 1 } else { -1 });
    }

    /// Makes a pod that has no node yet.
    pub fn add_pod(&mut self, shape: ShapeId, source: Option<&'f Pod>) -> PodId {
        let pod = self.pods.push(Replica {
            source,
            shape,
            site: None,
            is_ready: false,
            gets_ready: true,
            is_pending: false,
            has_moved: false,
            is_gone: false,
        });
        self.owners[self.shapes[shape].owner].pods.push(pod);
        self.lowest_priority = self.lowest_priority.min(self.shapes[shape].priority);
        pod
    }

    /// Deletes a pod. Its controller, if it has one, makes another.
    pub fn displace(&mut self, pod: PodId) {
        self.unbind(pod);
        let owner = &mut self.owners[self.shapes[self.pods[pod].shape].owner];
        self.pods[pod].is_gone = owner.is_bare() || owner.is_per_node();
        if !owner.is_per_node() {
            owner.step = Some(self.step);
            self.mark_moved(pod);
        }
        self.waiting.extend((!self.pods[pod].is_gone).then_some(pod));
    }

    pub fn mark_moved(&mut self, pod: PodId) {
        if !std::mem::replace(&mut self.pods[pod].has_moved, true) {
            self.moved.push(pod);
        }
    }

    /// Deletes whatever runs on a node.
    pub fn clear(&mut self, site: SiteId) {
        self.sites[site].pods.clone().into_iter().for_each(|pod| self.displace(pod));
    }

    pub fn remove_site(&mut self, site: SiteId) {
        self.clear(site);
        self.alter(site, |site| site.life = Life::Gone);
    }
}
