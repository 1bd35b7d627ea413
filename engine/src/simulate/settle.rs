//! Gives the waiting pods their nodes, one after another.

use std::collections::{BTreeMap, BTreeSet};

use super::arena::{ClassId, Id, PodId, ShapeId, SiteId};
use super::world::World;
use crate::source::Order;

impl World<'_> {
    /// Goes on until no waiting pod can get a node: a free one, one that it preempts, or one that an autoscaler adds.
    pub fn settle(&mut self) {
        while self.place_waiting(Self::find_or_preempt) || self.place_waiting(Self::find_or_grow) {}
    }

    /// Lets the pods that had no node at the start take what room there is. They preempt nothing.
    pub fn wake_dormant(&mut self) {
        let asleep = self.dormant.clone();
        std::mem::swap(&mut self.waiting, &mut self.dormant);
        let has_placed = self.place_waiting(Self::find);
        std::mem::swap(&mut self.waiting, &mut self.dormant);
        self.is_by_chance = self.is_by_chance || has_placed && self.has_loser(&asleep);
    }

    /// Whether one of these pods still waits, while an unlike one took a node that suits it.
    fn has_loser(&self, pods: &[PodId]) -> bool {
        let mut winners: BTreeMap<ClassId, BTreeSet<ShapeId>> = BTreeMap::new();
        for pod in pods.iter().map(|&pod| &self.pods[pod]) {
            if let Some(site) = pod.site {
                winners.entry(self.sites[site].class).or_default().insert(pod.shape);
            }
        }
        let left: BTreeSet<ShapeId> = self.dormant.iter().map(|&pod| self.pods[pod].shape).collect();
        left.into_iter().any(|shape| {
            let open = self.shapes[shape].wishes.iter().flat_map(|wishes| &self.reaches[wishes.reach].open);
            open.filter_map(|class| winners.get(class)).flatten().any(|&winner| winner != shape)
        })
    }

    /// One pass over the queue. Says whether any pod got a node.
    fn place_waiting(&mut self, find: fn(&mut Self, ShapeId) -> Option<SiteId>) -> bool {
        let mut queue = std::mem::take(&mut self.waiting);
        queue.retain(|&pod| !self.pods[pod].is_gone && self.pods[pod].site.is_none());
        queue.order_by_key(|&pod| {
            let shape = self.shape_of(pod);
            let size = shape.requests.iter().find(|(resource, _)| resource.index() == 0).map_or(0, |&(_, cpu)| cpu);
            (-shape.priority, self.tactic.turn(pod.index(), size))
        });
        self.spend(queue.len());
        let (mut refused, mut has_placed) = (BTreeSet::new(), false);
        for pod in queue {
            let shape = self.pods[pod].shape;
            match (!refused.contains(&shape) && !self.is_spent()).then(|| find(self, shape)).flatten() {
                Some(site) => {
                    self.start(pod, site);
                    has_placed = true;
                }
                None => {
                    refused.insert(shape);
                    self.waiting.push(pod);
                }
            }
        }
        has_placed
    }

    pub fn start(&mut self, pod: PodId, site: SiteId) {
        self.bind(pod, site);
        self.mark_moved(pod);
        self.pods[pod].is_pending = false;
        self.set_ready(pod, self.pods[pod].gets_ready);
    }

    pub fn find(&mut self, shape: ShapeId) -> Option<SiteId> {
        self.prepare(shape);
        self.search(shape)?.best_site()
    }

    fn find_or_preempt(&mut self, shape: ShapeId) -> Option<SiteId> {
        self.find(shape).or_else(|| self.preempt(shape, None))
    }

    pub fn find_or_grow(&mut self, shape: ShapeId) -> Option<SiteId> {
        self.can_grow().then(|| self.find(shape).or_else(|| self.grow(shape)))?
    }
}
