//! Whether a node takes a pod at this moment, and which node the scheduler would choose.

use super::arena::{ClassId, Id, ResourceId, ShapeId, SiteId, TallyId};
use super::shapes::{Reach, Shape, Spread};
use super::tally::Tally;
use super::world::{PLENTY, World};
use crate::facts::{Refusal, SpreadConstraint};
use crate::schedule::{HOST_NAME, clash};

/// Why a node that suits a pod does not take it now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Block<'w> {
    Resource(ResourceId),
    /// With the topology key, if there is one.
    Rule(Refusal, &'w str),
}

/// One pod's search. What holds for a whole zone is worked out once.
pub(super) struct Search<'w, 'f> {
    world: &'w World<'f>,
    pub shape: &'w Shape<'f>,
    pub reach: &'w Reach,
    pub spreads: Vec<Skew<'w>>,
    /// For each ban, the domains that it closes.
    closed: Vec<Vec<&'w str>>,
    /// The pods that it cannot share a node with.
    rivals: Vec<&'w Tally>,
    partners: Option<&'w Tally>,
    /// It must run on the very node of a partner.
    needs_partner: bool,
    /// For each term of its affinity, the domains that hold a partner.
    near: Vec<Vec<&'w str>>,
    /// No partner runs, and the pod is one itself.
    is_first_of_its_kind: bool,
}

pub(super) struct Skew<'w> {
    pub constraint: &'w SpreadConstraint,
    tally: Option<&'w Tally>,
    /// Each domain that counts, with its pods. Nodes are not listed.
    pub domains: Vec<(&'w str, usize)>,
    /// The most matching pods that a domain can hold before this one joins.
    most: i64,
}

impl<'f> World<'f> {
    /// Nothing unless [`Self::prepare`] came first.
    pub fn search(&self, id: ShapeId) -> Option<Search<'_, 'f>> {
        let shape = &*self.shapes[id];
        let wishes = shape.wishes.as_ref()?;
        let reach = &*self.reaches[wishes.reach];
        let partners = wishes.partners.map(|tally| &self.tallies[tally]);
        let keys = shape.pod.spec.pod_affinity.iter().map(|term| &term.topology_key);
        let near: Vec<_> =
            keys.map(|key| partners.map(|own| self.domains_with(own, key)).unwrap_or_default()).collect();
        let is_partner = wishes.partners.is_some_and(|tally| shape.counted_in.contains(&tally));
        self.spend(1 + shape.avoids.len() + wishes.spreads.len() * reach.answers.len());
        let by_node = shape.avoids.iter().filter(|(_, key)| key == HOST_NAME);
        let closed_by = |(tally, key): &(TallyId, String)| match key.as_str() {
            HOST_NAME => Vec::new(),
            key => self.domains_with(&self.tallies[*tally], key),
        };
        Some(Search {
            world: self,
            shape,
            reach,
            spreads: wishes.spreads.iter().filter_map(|spread| self.skew(shape, reach, spread)).collect(),
            closed: shape.avoids.iter().map(closed_by).collect(),
            is_first_of_its_kind: is_partner && near.iter().all(Vec::is_empty),
            rivals: by_node.map(|(tally, _)| &self.tallies[*tally]).collect(),
            needs_partner: shape.pod.spec.pod_affinity.iter().any(|term| term.topology_key == HOST_NAME),
            partners,
            near,
        })
    }

    /// The class's value under a topology key. The empty key has one domain, the cluster.
    pub fn domain(&self, class: ClassId, key: &str) -> Option<&str> {
        if key.is_empty() { Some("") } else { self.classes[class].model.label(key).flatten() }
    }

    fn domains_with(&self, tally: &Tally, key: &str) -> Vec<&str> {
        tally.by_class().filter_map(|(class, _)| self.domain(class, key)).collect()
    }

    fn skew<'w>(&'w self, shape: &'w Shape<'f>, reach: &Reach, spread: &Spread) -> Option<Skew<'w>> {
        let all = &shape.pod.spec.topology_spread;
        let (constraint, tally) = (all.get(spread.index)?, spread.tally.map(|tally| &self.tallies[tally]));
        let counts = |&class: &ClassId| {
            let (answer, own) = (&reach.answers[class], &self.classes[class]);
            own.size > 0
                && (answer.has_labels || constraint.ignores_node_affinity)
                && (answer.tolerates && !own.is_down || !constraint.honors_taints)
                && all.iter().all(|other| !other.hard || own.model.label(&other.topology_key) != Some(None))
        };
        let (classes, mut domains) = (reach.answers.ids().filter(counts), Vec::<(&str, usize)>::new());
        let (number, fewest) = if constraint.topology_key == HOST_NAME {
            let fewest = |class| tally.map_or(0, |tally| tally.fewest_in(class, self.classes[class].size));
            (classes.clone().map(|class| self.classes[class].size).sum(), classes.map(fewest).min())
        } else {
            let held = tally.into_iter().flat_map(Tally::by_class).filter(|(class, _)| counts(class));
            for (class, count) in classes.map(|class| (class, 0)).chain(held) {
                let Some(domain) = self.domain(class, &constraint.topology_key) else { continue };
                match domains.iter_mut().find(|(known, _)| *known == domain) {
                    Some((_, sum)) => *sum += count,
                    None => domains.push((domain, count)),
                }
            }
            (domains.len(), domains.iter().map(|&(_, count)| count).min())
        };
        let fewest = fewest.filter(|_| number as i64 >= constraint.min_domains.unwrap_or(1)).unwrap_or(0);
        let most = constraint.max_skew + fewest as i64 - i64::from(spread.selects_itself);
        Some(Skew { constraint, tally, domains, most })
    }
}

impl<'w> Search<'w, '_> {
    /// What holds for every node of a class.
    pub fn check_class(&self, class: ClassId) -> Result<(), Block<'w>> {
        let model = &self.world.classes[class].model;
        for Skew { constraint, domains, most, .. } in &self.spreads {
            let key = constraint.topology_key.as_str();
            let holds =
                |domain| domains.iter().find(|(known, _)| *known == domain).map_or(0, |&(_, count)| count as i64);
            match model.label(key) {
                Some(None) => return Err(Block::Rule(Refusal::SpreadLabel, key)),
                Some(Some(domain)) if holds(domain) > *most => return Err(Block::Rule(Refusal::SpreadSkew, key)),
                _ => {}
            }
        }
        for (term, near) in self.shape.pod.spec.pod_affinity.iter().zip(&self.near) {
            let is_near = |domain| self.is_first_of_its_kind || near.contains(&domain);
            if model.label(&term.topology_key).is_some_and(|domain| !domain.is_some_and(is_near)) {
                return Err(Block::Rule(Refusal::PodAffinity, &term.topology_key));
            }
        }
        for ((_, key), closed) in self.shape.avoids.iter().zip(&self.closed) {
            if key != HOST_NAME && self.world.domain(class, key).is_some_and(|domain| closed.contains(&domain)) {
                return Err(Block::Rule(
                    if key.is_empty() { Refusal::ClaimInUse } else { Refusal::PodAntiAffinity },
                    key,
                ));
            }
        }
        Ok(())
    }

    /// The rest, for one node.
    pub fn check_site(&self, id: SiteId) -> Result<(), Block<'w>> {
        let (world, shape) = (self.world, self.shape);
        let site = &world.sites[id];
        world.spend(1);
        if let Some(&(short, _)) = shape.requests.iter().find(|&&(resource, amount)| site.free[resource] < amount) {
            return Err(Block::Resource(short));
        }
        let is_crowded = |skew: &Skew<'_>| {
            skew.constraint.topology_key == HOST_NAME && skew.tally.map_or(0, |own| own.on_site(id)) as i64 > skew.most
        };
        let held = || site.port_holders.iter().flat_map(|&holder| &world.shapes[holder].ports);
        let refusal = match () {
            () if self.rivals.iter().any(|rivals| rivals.on_site(id) > 0) => Refusal::PodAntiAffinity,
            () if self.spreads.iter().any(is_crowded) => Refusal::SpreadSkew,
            () if self.needs_partner
                && !self.is_first_of_its_kind
                && self.partners.is_none_or(|own| own.on_site(id) == 0) =>
            {
                Refusal::PodAffinity
            }
            () if shape.ports.iter().any(|port| held().any(|other| clash(port, other))) => Refusal::HostPort,
            () if !shape.disks.is_empty() && self.spare_disks(id) < 0 => Refusal::VolumeLimit,
            () => return Ok(()),
        };
        Err(Block::Rule(refusal, HOST_NAME))
    }

    /// How many more disks the node takes once it has this pod.
    pub fn spare_disks(&self, id: SiteId) -> i64 {
        let site = &self.world.sites[id];
        let limits = site.host.node.and_then(|node| node.volume_limits.as_deref()).unwrap_or_default();
        let spare = |(driver, limit): &(String, i64)| {
            // A disk that two pods share is attached once.
            let mut seen: Vec<&str> = Vec::new();
            let mut count = |shape: &'w Shape<'w>| {
                let mut new = 0;
                for &(_, disk) in shape.disks.iter().filter(|(own, _)| own == driver) {
                    new += usize::from(disk.is_none_or(|disk| !seen.contains(&disk)));
                    seen.extend(disk);
                }
                new
            };
            let held: usize = site.pods.iter().map(|&pod| count(self.world.shape_of(pod))).sum();
            let new = count(self.shape);
            (new > 0).then(|| limit - (held + new) as i64)
        };
        limits.iter().filter(|_| !self.shape.disks.is_empty()).filter_map(spare).min().unwrap_or(PLENTY)
    }

    pub fn takes(&self, site: SiteId) -> bool {
        let class = self.world.sites[site].class;
        self.suits(class) && self.check_class(class).is_ok() && self.check_site(site).is_ok()
    }

    pub fn suits(&self, class: ClassId) -> bool {
        self.reach.open.binary_search(&class).is_ok()
    }

    /// The nodes of a class that have enough of what is scarcest there, the roomiest first.
    pub fn roomy_sites(&self, class: ClassId) -> impl Iterator<Item = SiteId> + use<'w> {
        let by_free = &self.world.classes[class].by_free;
        let times =
            |&&(resource, amount): &&(ResourceId, i64)| by_free[resource].last().map(|(free, _)| free / amount.max(1));
        let (scarcest, amount) =
            self.shape.requests.iter().min_by_key(times).copied().unwrap_or((ResourceId::new(0), 0));
        by_free[scarcest].iter().rev().take_while(move |(free, _)| *free >= amount).map(|&(_, site)| site)
    }

    pub fn best_site(&self) -> Option<SiteId> {
        let world = self.world;
        let classes = self.reach.open.iter().filter(|&&class| world.classes[class].size > 0);
        world.spend(self.reach.open.len());
        let candidates = classes.filter(|&&class| self.check_class(class).is_ok()).flat_map(|&class| {
            self.roomy_sites(class).filter(|&site| self.check_site(site).is_ok()).take(world.tactic.sites_compared)
        });
        candidates.max_by_key(|&site| self.score(site) + world.tactic.whim(site.index(), world.work.get()))
    }

    /// Like kube-scheduler, it prefers a node that is empty, evenly used, and free of the workload's other replicas.
    fn score(&self, id: SiteId) -> i64 {
        let (world, site) = (self.world, &self.world.sites[id]);
        let [cpu, memory] = [0, 1].map(ResourceId::new).map(|resource| {
            let asked = self.shape.requests.iter().find(|(own, _)| *own == resource).map_or(0, |&(_, amount)| amount);
            (site.free[resource] - asked).max(0) * 1000 / site.offered[resource].max(1)
        });
        let siblings = &world.owners[self.shape.owner].pods;
        let beside = match siblings.len() < site.pods.len() {
            true => siblings.iter().filter(|&&pod| world.pods[pod].site == Some(id)).count(),
            false => site.pods.iter().filter(|&&pod| world.shape_of(pod).owner == self.shape.owner).count(),
        };
        (cpu + memory) / 2 - (cpu - memory).abs() / 2 - 400 * beside as i64
    }
}
