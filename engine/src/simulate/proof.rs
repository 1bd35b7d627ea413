//! What holds whichever nodes the scheduler chooses.
//!
//! Both proofs start from the last moment, with every pod that moved taken off again. A pod surely finds a node if the
//! others are too few to fill all the nodes that take it. A pod surely finds none if it does not even when it goes first.

use std::collections::{BTreeMap, BTreeSet};

use super::arena::{ClassId, Id, OwnerId, PodId, ResourceId, ShapeId, TallyId};
use super::fit::Search;
use super::world::{Life, PLENTY, World, offered_by};
use crate::schedule::HOST_NAME;
use crate::source::Order;

/// The most nodes of one class that a proof looks at.
const SITES_COUNTED: usize = 32;

/// The fewest and the most pods of a workload that can be left without a node.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Bounds {
    pub fewest: usize,
    pub most: usize,
}

#[derive(Default)]
pub(super) struct Proof {
    pub bounds: BTreeMap<OwnerId, Bounds>,
    /// The pods together ask for more than the nodes that suit any of them have.
    pub is_short: bool,
    /// A drain could stall, and so leave pods where they are.
    pub might_stall: bool,
    pub unknown: Vec<String>,
    pub unknown_of_pods: Vec<String>,
}

/// The moved pods that could come to one class of nodes.
#[derive(Default, Clone)]
struct Rivals {
    pods: usize,
    disks: i64,
    /// For each resource, the largest request and the sum.
    requests: BTreeMap<ResourceId, (i64, i64)>,
}

struct Prover<'f> {
    world: World<'f>,
    moved: BTreeMap<ShapeId, Vec<PodId>>,
    rivals: BTreeMap<ClassId, Rivals>,
    moved_in: BTreeMap<TallyId, usize>,
    /// The classes of the nodes that the autoscaler could add, each with how many its pool can take.
    next: Vec<(ClassId, Option<usize>)>,
    total: usize,
    with_ports: usize,
}

/// `respects_budgets` says that some step evicts through the eviction API.
pub(super) fn prove(world: &World<'_>, respects_budgets: bool) -> Proof {
    let mut prover = Prover::new(world.clone());
    let shapes: Vec<(ShapeId, usize)> = prover.moved.iter().map(|(&shape, pods)| (shape, pods.len())).collect();
    let unsure: BTreeSet<ShapeId> =
        shapes.iter().map(|&(shape, _)| shape).filter(|&own| !prover.surely_fits(own)).collect();
    let might_preempt = unsure.iter().any(|&shape| world.can_preempt(shape) && prover.suits_any(shape));
    let mut proof = Proof {
        is_short: !might_preempt && prover.is_short(),
        might_stall: respects_budgets && unsure.iter().any(|&shape| !world.shapes[shape].budgets.is_empty()),
        ..Proof::default()
    };
    // A dead node can be deleted at any time, and then topology spread no longer counts it.
    for site in world.sites.ids().filter(|&site| world.sites[site].life == Life::Down) {
        prover.world.remove_site(site);
    }
    for owner in world.touched() {
        let own = &world.owners[owner];
        let is_lost = |&&pod: &&PodId| world.pods[pod].has_moved && world.pods[pod].is_gone && own.newest.is_none();
        let lost = own.pods.iter().filter(is_lost).count();
        let fewest = if own.is_bare() { lost } else { 0 };
        proof.bounds.insert(owner, Bounds { fewest, most: if might_preempt { own.wanted } else { lost } });
    }
    for (shape, count) in shapes {
        let (owner, is_sure) = (world.shapes[shape].owner, !unsure.contains(&shape));
        let at_best = if is_sure { Some(count) } else { prover.alone(shape, might_preempt) };
        // One shape by itself gets the same number of nodes in any order.
        let is_exact = prover.total == count
            && !world.can_grow()
            && world.sites.iter().all(|site| site.life != Life::Down && !site.is_grown);
        let at_worst = if is_sure { count } else { at_best.filter(|_| is_exact).unwrap_or(0) };
        let bounds = proof.bounds.entry(owner).or_default();
        bounds.fewest += count - at_best.unwrap_or(count);
        bounds.most += count - at_worst;
        prover.note_unknown(shape, is_sure);
    }
    for reach in prover
        .moved
        .keys()
        .filter_map(|&shape| Some(world.shapes[shape].wishes.as_ref()?.reach))
        .collect::<BTreeSet<_>>()
    {
        for what in world.scheduler.unknown_of(&world.reaches[reach].pod) {
            prover.world.doubt(&what);
            proof.unknown_of_pods.extend(
                Some(what).filter(|what| proof.unknown_of_pods.len() < 20 && !proof.unknown_of_pods.contains(what)),
            );
        }
    }
    Proof { unknown: prover.world.unknown, ..proof }
}

impl<'f> Prover<'f> {
    fn new(mut world: World<'f>) -> Self {
        let mut moved: BTreeMap<ShapeId, Vec<PodId>> = BTreeMap::new();
        let mut pods = world.moved.clone();
        pods.order();
        for pod in pods {
            if !world.pods[pod].is_gone && !world.owner_of(pod).is_per_node() {
                world.unbind(pod);
                moved.entry(world.pods[pod].shape).or_default().push(pod);
            }
        }
        for site in world.sites.ids() {
            if world.sites[site].is_grown && world.sites[site].life == Life::Up {
                world.remove_site(site);
                world.change_headroom(world.sites[site].pool(), 1);
            }
        }
        let mut next = Vec::new();
        for grower in world.growers.clone().iter().filter(|grower| grower.headroom != Some(0)) {
            next.extend(grower.models.iter().map(|model| (world.class_of(model, None, false), grower.headroom)));
        }
        moved.keys().for_each(|&shape| _ = world.prepare(shape));
        let (mut by_reach, mut moved_in, mut with_ports) = (BTreeMap::<_, Rivals>::new(), BTreeMap::new(), 0);
        for (&id, pods) in &moved {
            let (rivals, shape) = (by_reach.entry(world.prepare(id)).or_default(), &world.shapes[id]);
            let requests =
                shape.requests.iter().map(|&(own, amount)| (own, (amount, amount * pods.len() as i64))).collect();
            rivals.add(&Rivals { pods: pods.len(), disks: (shape.disks.len() * pods.len()) as i64, requests });
            shape.counted_in.iter().for_each(|&tally| *moved_in.entry(tally).or_default() += pods.len());
            with_ports += if shape.ports.is_empty() { 0 } else { pods.len() };
        }
        let mut rivals: BTreeMap<ClassId, Rivals> = BTreeMap::new();
        for (reach, own) in &by_reach {
            world.reaches[*reach].open.iter().for_each(|&class| rivals.entry(class).or_default().add(own));
        }
        Self { total: moved.values().map(Vec::len).sum(), world, moved, rivals, moved_in, next, with_ports }
    }

    fn suits_any(&self, shape: ShapeId) -> bool {
        let search = self.world.search(shape);
        search.is_some_and(|own| own.reach.open.iter().any(|&class| self.world.classes[class].size > 0))
    }

    /// How many moved pods other than one of this shape are in the tally.
    fn others_in(&self, tally: TallyId, search: &Search<'_, '_>) -> usize {
        self.moved_in.get(&tally).map_or(0, |count| count - usize::from(search.shape.counted_in.contains(&tally)))
    }

    fn surely_fits(&self, shape: ShapeId) -> bool {
        let Some((search, wishes)) = self.world.search(shape).zip(self.world.shapes[shape].wishes.as_ref()) else {
            return false;
        };
        // Each rival can close one node, or with another key one domain.
        let mut closers = if search.shape.ports.is_empty() { 0 } else { self.with_ports - 1 };
        let mut key = HOST_NAME;
        for (tally, own) in &search.shape.avoids {
            match self.others_in(*tally, &search) {
                0 => {}
                _ if own != HOST_NAME && key != HOST_NAME && own != key => return false,
                others => (closers, key) = (closers + others, if own == HOST_NAME { key } else { own }),
            }
        }
        let moves = |tally: Option<TallyId>| tally.is_some_and(|tally| self.others_in(tally, &search) > 0);
        let open = search.reach.open.iter().copied();
        match (search.spreads.as_slice(), wishes.spreads.iter().any(|spread| moves(spread.tally))) {
            _ if moves(wishes.partners) => false,
            (_, false) => self.outlasts(&search, open.filter(|&class| search.check_class(class).is_ok()), closers, key),
            // The domain with the fewest is always allowed, so it is enough that each has room.
            ([only], true) if key == HOST_NAME && search.shape.pod.spec.pod_affinity.is_empty() => {
                let constraint = only.constraint;
                let has_room = |&(domain, _): &(&str, usize)| {
                    let is_in = |&class: &ClassId| self.world.domain(class, &constraint.topology_key) == Some(domain);
                    self.outlasts(&search, open.clone().filter(is_in), closers, key)
                };
                search.shape.avoids.iter().all(|(_, key)| key == HOST_NAME)
                    && only.domains.len() as i64 >= constraint.min_domains.unwrap_or(1).max(1)
                    && only.domains.iter().all(has_room)
            }
            _ => false,
        }
    }

    /// Whether a node of these classes still takes the pod, wherever the other pods go.
    fn outlasts(
        &self,
        search: &Search<'_, '_>,
        classes: impl Iterator<Item = ClassId>,
        closers: usize,
        key: &str,
    ) -> bool {
        let (mut domains, mut competitors) = (BTreeMap::<(Option<&str>, usize), usize>::new(), 0);
        for class in classes {
            let Some(rivals) = self.rivals.get(&class) else { continue };
            competitors += rivals.pods;
            for id in search.roomy_sites(class).take(SITES_COUNTED).filter(|&site| search.check_site(site).is_ok()) {
                let to_fill = |&(resource, amount): &(ResourceId, i64)| {
                    let (free, &(largest, sum)) =
                        (self.world.sites[id].free[resource], rivals.requests.get(&resource)?);
                    (free < sum).then(|| (free - amount) / largest.max(1) + 1)
                };
                let by_disks = (search.spare_disks(id) < rivals.disks).then_some(1);
                let pods = search.shape.requests.iter().filter_map(to_fill).chain(by_disks).min().unwrap_or(PLENTY);
                let domain = self.world.domain(class, key).filter(|_| key != HOST_NAME);
                let sum = domains.entry((domain, domain.map_or(id.index(), |_| 0))).or_default();
                *sum = sum.saturating_add(pods.min(self.total as i64) as usize);
            }
        }
        let mut to_fill: Vec<usize> = domains.into_values().collect();
        to_fill.order();
        to_fill.iter().rev().skip(closers).sum::<usize>() >= competitors.min(self.total).max(1)
    }

    /// How many pods of the shape find a node when they go first. Nothing where other pods could help them.
    fn alone(&mut self, shape: ShapeId, might_preempt: bool) -> Option<usize> {
        let (pods, wishes) = (self.moved.get(&shape)?.clone(), self.world.shapes[shape].wishes.clone()?);
        let reach = self.world.prepare(shape);
        let might_grow = self.next.iter().any(|&(class, _)| self.world.reaches[reach].answers[class].refusal.is_none());
        if !self.world.provisioners.is_empty() {
            return None;
        }
        if !might_grow && !self.suits_any(shape) {
            return Some(0);
        }
        let counts_own = |tally: TallyId| self.world.shapes[shape].counted_in.contains(&tally);
        let is_shared = |tally: TallyId| {
            self.moved_in.get(&tally).is_some_and(|&count| count > usize::from(counts_own(tally)) * pods.len())
        };
        let own_bans =
            self.world.shapes[shape].avoids.iter().filter(|(tally, key)| counts_own(*tally) && key != HOST_NAME);
        let mut keys: Vec<&str> = own_bans.map(|(_, key)| key.as_str()).collect();
        keys.dedup();
        let is_tangled = wishes.spreads.len() + keys.len() > 1 && pods.len() > 1
            || wishes.spreads.iter().any(|spread| might_grow || spread.tally.is_some_and(is_shared))
            || wishes.partners.is_some_and(|tally| self.moved_in.contains_key(&tally))
            || might_grow && (!keys.is_empty() || self.world.growers.iter().any(|own| own.headroom.is_none()));
        if might_preempt || is_tangled {
            return None;
        }
        let (sites, growers) = (self.world.sites.len(), self.world.growers.clone());
        let mut place = |&&pod: &&PodId| {
            let site = self.world.find(shape).or_else(|| self.world.grow(shape));
            site.map(|site| self.world.bind(pod, site)).is_some()
        };
        let placed = pods.iter().take_while(|pod| place(pod)).count();
        pods.iter().for_each(|&pod| self.world.unbind(pod));
        self.world.sites.ids().skip(sites).for_each(|site| self.world.remove_site(site));
        self.world.growers = growers;
        Some(placed).filter(|_| !self.world.is_spent())
    }

    fn is_short(&self) -> bool {
        let world = &self.world;
        let mut next: Vec<_> = self.next.iter().filter(|(class, _)| self.rivals.contains_key(class)).collect();
        next.dedup_by_key(|(class, _)| world.classes[*class].model.pool_name);
        let lacks = |resource: ResourceId| {
            let of_shape = |(&shape, pods): (&ShapeId, &Vec<PodId>)| {
                let amount = world.shapes[shape].requests.iter().find(|(own, _)| *own == resource).map(|own| own.1);
                i128::from(amount.unwrap_or(0)) * pods.len() as i128
            };
            let sites = self.rivals.keys().flat_map(|&class| world.sites_of(class));
            let free: i128 = sites.map(|site| i128::from(world.sites[site].free[resource].max(0))).sum();
            let to_come = next.iter().map(|(class, count)| {
                let offered = offered_by(&world.classes[*class].model, &world.resources[resource]);
                i128::from(offered) * count.map_or(1 << 40, |own| own as i128)
            });
            self.moved.iter().map(of_shape).sum::<i128>() > free + to_come.sum::<i128>()
        };
        world.provisioners.is_empty() && world.resources.ids().any(lacks)
    }

    /// Names what the paste does not show of the nodes that suit a pod.
    fn note_unknown(&mut self, shape: ShapeId, surely_fits: bool) {
        let reach = self.world.prepare(shape);
        let reach = self.world.reaches[reach].clone();
        let present = reach.open.iter().filter(|&&class| self.world.classes[class].size > 0);
        let unknown: Vec<&String> = present.flat_map(|&class| &reach.answers[class].unknown).collect();
        unknown.into_iter().filter(|what| !what.ends_with("not pasted")).for_each(|what| self.world.doubt(what));
        if !surely_fits && self.world.growers.iter().any(|grower| grower.headroom.is_none()) {
            self.world.doubt("whether the autoscaler adds nodes");
        }
    }
}

impl Rivals {
    fn add(&mut self, more: &Self) {
        (self.pods, self.disks) = (self.pods + more.pods, self.disks + more.disks);
        for (&resource, &(largest, sum)) in &more.requests {
            let own = self.requests.entry(resource).or_default();
            *own = (own.0.max(largest), own.1.saturating_add(sum));
        }
    }
}
