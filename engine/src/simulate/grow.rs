//! New nodes: those that a step asks for, and those that the cluster autoscaler adds for a waiting pod.

use std::sync::Arc;

use super::arena::{ShapeId, SiteId};
use super::world::{World, offered_by, zone_of};
use crate::schedule::{HOST_NAME, Host, Presence};
use crate::source::Order;

/// The autoscaler adds no node for a pod below this priority.
const LOWEST_PRIORITY_SERVED: i64 = -10;
/// AKS allows no more in one pool.
const MOST_NODES: usize = 1000;

#[derive(Clone)]
pub(super) struct Grower<'f> {
    pub pool: &'f str,
    /// The pool's next node, in each of its zones.
    pub models: Vec<Arc<Host<'f>>>,
    /// Nothing where the paste does not say whether the pool grows.
    pub headroom: Option<usize>,
    pub has_lost_zone: bool,
}

/// A DaemonSet, which puts a pod on each new node that suits it.
#[derive(Clone)]
pub(super) struct Daemon<'f> {
    pub shape: ShapeId,
    /// Its pods do not show the affinity of its template. Without the template, it keeps to the pools that it is in.
    pub pools: Option<Vec<&'f str>>,
}

impl<'f> World<'f> {
    pub fn can_grow(&self) -> bool {
        !self.provisioners.is_empty() || self.growers.iter().any(|grower| grower.headroom > Some(0))
    }

    pub fn models_of(&self, pool: &str) -> Vec<Arc<Host<'f>>> {
        self.growers.iter().find(|grower| grower.pool == pool).map(|grower| grower.models.clone()).unwrap_or_default()
    }

    pub fn enlarge(&mut self, pool: &str, count: usize) {
        let models = self.models_of(pool);
        let last = self.add_across_zones(&models, count).pop();
        // Where a zone is left with fewer nodes, the last one could as well have gone there.
        let of_last = last.map_or(0, |site| self.nodes_like(&self.classes[self.sites[site].class].model));
        self.is_by_chance |= models.iter().any(|model| self.nodes_like(model) < of_last);
        self.settle();
        self.wake_dormant();
    }

    /// Adds nodes as a scale set does, each in the zone that has the fewest.
    pub fn add_across_zones(&mut self, models: &[Arc<Host<'f>>], count: usize) -> Vec<SiteId> {
        let next = |_| self.by_need(models).first().map(|model| self.add_node(model));
        (0..count.min(MOST_NODES)).filter_map(next).collect()
    }

    /// How many nodes its pool has in its zone.
    fn nodes_like(&self, model: &Host<'_>) -> usize {
        let in_pool = self.classes.iter().filter(|class| class.model.pool_name == model.pool_name);
        in_pool.filter(|class| zone_of(&class.model) == zone_of(model)).map(|class| class.size).sum()
    }

    fn by_need(&self, models: &[Arc<Host<'f>>]) -> Vec<Arc<Host<'f>>> {
        self.spend(self.classes.len() * models.len());
        let mut ranked: Vec<_> =
            models.iter().enumerate().map(|(index, own)| (self.nodes_like(own), self.tactic.tie(index), own)).collect();
        ranked.order_by_key(|&(nodes, tie, _)| (nodes, tie));
        ranked.into_iter().map(|(.., model)| Arc::clone(model)).collect()
    }

    pub fn add_node(&mut self, model: &Host<'f>) -> SiteId {
        let name = format!("new node {} of {}", self.sites.len() + 1 - self.pasted_sites, model.pool_name);
        let mut host = Host { presence: Presence::Next, ..model.clone() };
        host.set_label(HOST_NAME, &name);
        let site = self.add_site(&name, Arc::new(host));
        for shape in self.daemons_on(model) {
            if self.search(shape).is_some_and(|search| search.check_site(site).is_ok()) {
                let pod = self.add_pod(shape, None);
                self.bind(pod, site);
            }
        }
        site
    }

    pub fn daemons_on(&mut self, model: &Host<'f>) -> Vec<ShapeId> {
        let (class, pool) = (self.class_of(model, None, false), model.pool_name);
        let is_in = |daemon: &Daemon<'_>| daemon.pools.as_ref().is_none_or(|pools| pools.contains(&pool));
        let is_new = !self.pasted_pools.contains(&pool);
        let mut shapes: Vec<ShapeId> =
            self.daemons.iter().filter(|own| is_new || is_in(own)).map(|own| own.shape).collect();
        shapes.retain(|&shape| {
            let reach = self.prepare(shape);
            self.reaches[reach].answers[class].refusal.is_none()
        });
        shapes
    }

    /// Whether a new node like this one would take the pod, as far as that shows without adding it.
    pub fn would_take(&mut self, model: &Host<'f>, shape: ShapeId) -> bool {
        let holds = |world: &Self, daemons: &[ShapeId]| {
            world.shapes[shape].requests.iter().all(|&(resource, amount)| {
                let held =
                    daemons.iter().flat_map(|&own| &world.shapes[own].requests).filter(|(own, _)| *own == resource);
                offered_by(model, &world.resources[resource]) - held.map(|(_, held)| held).sum::<i64>() >= amount
            })
        };
        self.spend(40);
        if !holds(self, &[]) {
            return false;
        }
        let (daemons, class) = (self.daemons_on(model), self.class_of(model, None, false));
        self.prepare(shape);
        holds(self, &daemons)
            && self.search(shape).is_some_and(|own| own.suits(class) && own.check_class(class).is_ok())
    }

    /// Adds such a node if it takes the pod.
    pub fn try_node(&mut self, model: &Host<'f>, shape: ShapeId) -> Option<SiteId> {
        let site = self.would_take(model, shape).then(|| self.add_node(model))?;
        self.sites[site].is_grown = true;
        if self.search(shape).is_some_and(|search| search.takes(site)) {
            return Some(site);
        }
        self.remove_site(site);
        None
    }

    /// The node that an autoscaler adds for the pod.
    pub fn grow(&mut self, shape: ShapeId) -> Option<SiteId> {
        let mut order: Vec<usize> = (0..self.growers.len()).collect();
        order.order_by_key(|&index| self.tactic.tie(index));
        for index in order {
            let is_served = self.shapes[shape].priority >= LOWEST_PRIORITY_SERVED;
            let Some(grower) = self.growers.get(index).filter(|grower| is_served && grower.headroom > Some(0)) else {
                continue;
            };
            let (has_lost_zone, mut zones) =
                (grower.has_lost_zone, self.by_need(&grower.models).into_iter().enumerate());
            if let Some((passed_over, site)) =
                zones.find_map(|(index, model)| Some((index, self.try_node(&model, shape)?)))
            {
                // The scale set chooses the zone, and the autoscaler cannot ask for one.
                if passed_over > 0 || has_lost_zone {
                    self.doubt("the zone in which the autoscaler's nodes come up");
                }
                self.change_headroom(self.sites[site].pool(), -1);
                return Some(site);
            }
        }
        self.provision(shape)
    }

    pub fn change_headroom(&mut self, pool: &str, by: isize) {
        let growers = self.growers.iter_mut().filter(|grower| grower.pool == pool);
        growers.filter_map(|grower| grower.headroom.as_mut()).for_each(|room| *room = room.saturating_add_signed(by));
    }

    /// Tells the autoscaler of a pool. What is not given stays as it is.
    pub fn set_grower(&mut self, pool: &'f str, like: &[Host<'f>], headroom: Option<usize>) {
        if self.growers.iter().all(|grower| grower.pool != pool) {
            self.growers.push(Grower { pool, models: Vec::new(), headroom: Some(0), has_lost_zone: false });
        }
        for grower in self.growers.iter_mut().filter(|grower| grower.pool == pool) {
            grower.headroom = headroom.or(grower.headroom);
            if !like.is_empty() {
                grower.models = like.iter().cloned().map(Arc::new).collect();
            }
        }
    }
}
