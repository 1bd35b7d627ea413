//! The world as the paste shows it.

use std::cell::Cell;
use std::sync::Arc;

use foldhash::HashMap;

use super::arena::{Arena, Blocks, OwnerId, ShapeId, SiteId};
use super::grow::{Daemon, Grower};
use super::provision::Provisioner;
use super::tactic::Tactic;
use super::world::{BASIC_RESOURCES, Life, Owner, World, in_units};
use crate::facts::{ClassKind, Listed, ObjectRef, Pod, PodSpec, Workload, pool_in_node_name};
use crate::schedule::{Applicant, Host, Presence, Scheduler, owner_of};

/// A rehearsal gives up after looking at this many nodes and pods, and this many more for each that is pasted.
const WORK: (usize, usize) = (20_000_000, 2000);
/// AKS allows no more in one cluster.
const MOST_NODES: usize = 5000;

impl<'f> World<'f> {
    pub fn new(scheduler: &Scheduler<'f>) -> Self {
        let (facts, objects) = (scheduler.facts, &scheduler.facts.kubernetes);
        let mut world = Self {
            scheduler: scheduler.emptied(),
            resources: Arena::default(),
            sites: Blocks::default(),
            pasted_sites: 0,
            pasted_pools: Vec::new(),
            site_named: Arc::default(),
            classes: Blocks::default(),
            class_of_key: Arc::default(),
            shapes: Blocks::default(),
            reaches: Arena::default(),
            reach_of_key: Arc::default(),
            pods: Blocks::default(),
            owners: Blocks::default(),
            owner_named: Arc::default(),
            tallies: Blocks::default(),
            selectors: Default::default(),
            budgets: Arena::default(),
            daemons: Vec::new(),
            growers: Vec::new(),
            provisioners: Provisioner::all(facts, &scheduler.hosts),
            moved: Vec::new(),
            waiting: Vec::new(),
            dormant: Vec::new(),
            missed: Vec::new(),
            has_retired: false,
            lowest_priority: i64::MAX,
            stalls: Vec::new(),
            unknown: Vec::new(),
            has_chosen: false,
            is_by_chance: false,
            step: 0,
            tactic: Tactic { number: 0, sites_compared: if scheduler.node_count() > 100 { 1 } else { 8 } },
            work: Cell::new(0),
            most_work: WORK.0 + WORK.1.saturating_mul(objects.pods.len() + objects.nodes.len()),
        };
        BASIC_RESOURCES.iter().for_each(|name| _ = world.resource(name));
        world.load_nodes(scheduler);
        world.load_pods();
        world.shapes.ids().for_each(|shape| world.add_bans(shape));
        world.add_budgets();
        world.finish_nodes();
        world.load_doubts(scheduler);
        world
    }

    fn load_nodes(&mut self, scheduler: &Scheduler<'f>) {
        let mut assumed: HashMap<&str, Vec<SiteId>> = HashMap::default();
        for pool in scheduler.hosts.chunk_by(|left, right| left.pool_name == right.pool_name) {
            self.pasted_pools
                .extend(pool.iter().find(|host| host.presence == Presence::Pasted).map(|host| host.pool_name));
            for host in pool {
                let (name, shared) = (host.known_name().unwrap_or(""), Arc::new(host.clone()));
                for _ in
                    0..host.count().min(if name.is_empty() { MOST_NODES.saturating_sub(self.sites.len()) } else { 1 })
                {
                    let site = self.add_site(name, Arc::clone(&shared));
                    match name {
                        "" => {
                            self.sites[site].name = format!("{} (estimated)", host.pool_name).into();
                            assumed.entry(host.pool_name).or_default().push(site);
                        }
                        _ => _ = Arc::make_mut(&mut self.site_named).insert(name.to_owned(), site),
                    }
                }
            }
            let models: Vec<_> =
                pool.iter().filter(|host| host.presence == Presence::Next).cloned().map(Arc::new).collect();
            if let Some(pool) = models.first().map(|model| model.pool_name) {
                self.growers.push(Grower { pool, models, headroom: scheduler.headroom(pool), has_lost_zone: false });
            }
        }
        // A pod can name a node that was not pasted. That node is then one of its pool's.
        for name in scheduler.facts.kubernetes.pods.iter().filter_map(|pod| pod.node.as_deref()) {
            if !self.site_named.contains_key(name) {
                let pool = pool_in_node_name(name).unwrap_or("");
                let site = assumed.get_mut(pool).and_then(Vec::pop).unwrap_or_else(|| {
                    let site = self.add_site(name, Arc::new(Host::unknown(pool)));
                    let is_listed = !scheduler.hosts.is_empty();
                    self.alter(site, |site| Arc::make_mut(&mut site.host).cordoned = Some(is_listed));
                    site
                });
                self.sites[site].name = name.into();
                Arc::make_mut(&mut self.site_named).insert(name.to_owned(), site);
            }
        }
        if scheduler.hosts.is_empty() {
            self.add_site("another node", Arc::new(Host::unknown("")));
        }
        self.pasted_sites = self.sites.len();
    }

    pub fn owner(&mut self, name: &ObjectRef) -> OwnerId {
        let name = ObjectRef { namespace: name.namespace.clone().or(Some("default".to_owned())), ..name.clone() };
        self.owner_named.get(&name).copied().unwrap_or_else(|| {
            let owner = self.owners.push(Owner {
                name: Arc::new(name.clone()),
                pods: Vec::new(),
                ready: 0,
                before: 0,
                worst: 0,
                wanted: 0,
                newest: None,
                step: None,
                preempted_by: None,
            });
            Arc::make_mut(&mut self.owner_named).insert(name, owner);
            owner
        })
    }

    fn load_pods(&mut self) {
        let objects = &self.scheduler.facts.kubernetes;
        let mut last: Option<(&Pod, ShapeId)> = None;
        let mut pools_of: HashMap<OwnerId, usize> = HashMap::default();
        for source in objects.pods.iter().filter(|pod| !pod.has_ended() && !pod.meta.deleting) {
            let site = source.node.as_ref().and_then(|name| self.site_named.get(name)).copied();
            if site.is_none() && !(source.is_waiting() && source.phase.is_some() && source.spec.is_some()) {
                continue;
            }
            // kubectl sorts by name, so replicas follow each other.
            let shape = match last.filter(|(last, _)| are_alike(last, source)) {
                Some((_, shape)) => shape,
                None => {
                    let owner = self.owner(&owner_of(source));
                    self.add_shape(owner, self.replacement(source))
                }
            };
            last = Some((source, shape));
            let (pod, owner) = (self.add_pod(shape, Some(source)), self.shapes[shape].owner);
            let Some(site) = site else {
                self.dormant.extend((!self.owners[owner].is_per_node()).then_some(pod));
                continue;
            };
            self.bind_unsorted(pod, site);
            let (replica, is_ready) = (&mut self.pods[pod], is_ready(source));
            replica.is_pending = source.phase.as_deref() == Some("Pending");
            let is_starting = source
                .containers
                .iter()
                .all(|own| own.restarts == 0 && own.waiting.as_deref().is_none_or(|why| why == "ContainerCreating"));
            let is_node_down = || {
                self.sites[site]
                    .host
                    .node
                    .and_then(|node| node.condition("Ready"))
                    .is_some_and(|own| own.status != Some(true))
            };
            (replica.is_ready, replica.gets_ready) =
                (is_ready, is_ready || is_node_down() || replica.is_pending && is_starting);
            let own = &mut self.owners[owner];
            own.ready += usize::from(is_ready);
            (own.wanted, own.before, own.worst) = (own.wanted + 1, own.ready, own.ready);
            if own.name.kind == "DaemonSet" {
                let index = *pools_of.entry(owner).or_insert(self.daemons.len());
                self.daemons.extend((index == self.daemons.len()).then(|| Daemon { shape, pools: Some(Vec::new()) }));
                let (pools, pool) =
                    (self.daemons.get_mut(index).and_then(|own| own.pools.as_mut()), self.sites[site].pool());
                pools.into_iter().filter(|pools| !pools.contains(&pool)).for_each(|pools| pools.push(pool));
            }
        }
        self.sort_sites();
        self.load_daemon_templates(&pools_of);
    }

    fn load_daemon_templates(&mut self, indexes: &HashMap<OwnerId, usize>) {
        let is_live = |workload: &&Workload| workload.kind == "DaemonSet" && workload.ready_replicas.is_some();
        for workload in self.scheduler.facts.kubernetes.workloads.iter().filter(is_live) {
            let owner = self.owner(&workload.meta.reference("DaemonSet"));
            let Some((pod, &index)) = Applicant::of_workload(workload).zip(indexes.get(&owner)) else { continue };
            let shape = self.add_shape(owner, self.scheduler.admit(pod));
            self.daemons.get_mut(index).into_iter().for_each(|daemon| *daemon = Daemon { shape, pools: None });
        }
    }

    /// The pod that its controller would make in its place.
    fn replacement(&self, source: &Pod) -> Applicant {
        let mut pod = Applicant::of_pod(source).unwrap_or_else(|| Applicant {
            namespace: source.meta.namespace.clone().unwrap_or_else(|| "default".to_owned()),
            labels: source.meta.shown_labels().to_vec(),
            spec: Arc::new(PodSpec { cut_off: true, ..PodSpec::default() }),
            claim_templates: Vec::new(),
        });
        // An ephemeral volume goes with its pod.
        let is_ephemeral =
            |claim: &String| claim.strip_prefix(&source.meta.name).is_some_and(|rest| rest.starts_with('-'));
        if pod.spec.claims.iter().any(is_ephemeral) {
            Arc::make_mut(&mut pod.spec).claims.retain(|claim| !is_ephemeral(claim));
        }
        if is_daemon(source) {
            Arc::make_mut(&mut pod.spec).node_affinity = None;
        }
        self.scheduler.admit(pod)
    }

    fn finish_nodes(&mut self) {
        for id in self.sites.ids() {
            // `describe node` counts the pods that were not pasted too.
            let node = self.sites[id].host.node.filter(|_| self.sites[id].host.presence == Presence::Pasted);
            for (name, allocated) in node.iter().flat_map(|node| node.allocated.iter().flatten()) {
                let (resource, site) = (self.resource(name), &self.sites[id]);
                let unlisted = in_units(name, allocated.milli) - (site.offered[resource] - site.free[resource]);
                self.take(id, resource, unlisted.max(0));
            }
            self.sites[id].before = self.sites[id].fullness();
        }
        for pod in self.dormant.clone() {
            let nominated =
                self.pods[pod].source.and_then(|source| self.site_named.get(source.nominated_node.as_ref()?));
            if let Some(site) = nominated.copied().filter(|&site| self.sites[site].life == Life::Up) {
                self.bind(pod, site);
                self.pods[pod].is_pending = true;
            }
        }
        self.dormant.iter().for_each(|&pod| self.pods[pod].gets_ready = false);
        self.wake_dormant();
        // All runs start from this order.
        self.is_by_chance = false;
    }

    fn load_doubts(&mut self, scheduler: &Scheduler<'_>) {
        let facts = scheduler.facts;
        if !scheduler.shows_every_node() {
            self.doubt("the nodes that were not pasted");
        }
        if !facts.complete.has_all(Listed::Pods) {
            self.doubt("the pods that were not pasted");
        }
        let has_node_pool = facts.kubernetes.classes.iter().any(|class| matches!(class.kind, ClassKind::NodePool(_)));
        if !self.provisioners.is_empty() && !has_node_pool {
            self.doubt("the NodePools of node auto-provisioning");
        }
    }
}

fn is_daemon(pod: &Pod) -> bool {
    pod.meta.owner.as_ref().is_some_and(|owner| owner.kind == "DaemonSet")
}

fn are_alike(left: &Pod, right: &Pod) -> bool {
    // Each pod of a DaemonSet names its own node.
    let differ_by_node = |(left, right): (&Arc<PodSpec>, &Arc<PodSpec>)| left.containers == right.containers;
    left.meta.owner.is_some()
        && left.meta.owner == right.meta.owner
        && left.meta.labels == right.meta.labels
        && (left.spec == right.spec
            || is_daemon(left) && left.spec.as_ref().zip(right.spec.as_ref()).is_some_and(differ_by_node))
}

fn is_ready(pod: &Pod) -> bool {
    match pod.conditions.iter().find(|condition| condition.kind == "Ready") {
        Some(ready) => ready.status == Some(true),
        None => pod.phase.as_deref() != Some("Pending") && pod.containers.iter().all(|own| own.is_well()),
    }
}
