//! A workload gets a new template or another number of replicas, as its controller does it.

use std::sync::Arc;

use super::arena::{OwnerId, PodId, ShapeId};
use super::grow::Daemon;
use super::world::{Life, World};
use super::{Manifest, share_of};
use crate::schedule::Applicant;
use crate::source::Order;

/// AKS runs no more pods in one cluster.
const MOST_REPLICAS: usize = 200_000;

impl World<'_> {
    /// The pods that wait already stand aside, so that many manifests cost no more than their sum.
    pub fn apply(&mut self, manifest: &Manifest) {
        let mut earlier = std::mem::take(&mut self.waiting);
        self.roll_out(manifest);
        earlier.append(&mut self.waiting);
        self.waiting = earlier;
    }

    fn roll_out(&mut self, manifest: &Manifest) {
        let (owner, pod) = (self.owner(&manifest.owner), self.scheduler.admit(manifest.pod.clone()));
        let (replicas, mut old) = (manifest.replicas.min(MOST_REPLICAS), self.owners[owner].pods.clone());
        old.retain(|&pod| !self.pods[pod].is_gone);
        // A controller deletes first what serves least.
        old.order_by_key(|&pod| (self.pods[pod].site.is_some(), self.pods[pod].is_ready));
        (self.owners[owner].step, self.owners[owner].wanted) = (Some(self.step), replicas);
        let strategy = manifest.rollout.strategy.as_deref();
        let replaces = manifest.has_new_template && strategy != Some("OnDelete");
        let shape = self.add_template(owner, pod.clone());
        self.owners[owner].newest = replaces.then_some(shape);
        match manifest.owner.kind.as_str() {
            "DaemonSet" => return self.cover_nodes(shape, &old, replaces),
            _ if !replaces => {
                old.iter().take(old.len().saturating_sub(replicas)).for_each(|&pod| self.retire(pod));
                self.waiting.extend(old.iter().filter(|&&pod| self.pods[pod].site.is_none()));
                (old.len()..replicas).for_each(|_| _ = self.create(shape));
            }
            "Deployment" if strategy.is_none() => self.roll(manifest, shape, old),
            "StatefulSet" => self.replace_in_turn(shape, &pod, &old, replicas),
            _ => {
                old.iter().for_each(|&pod| self.retire(pod));
                (0..replicas).for_each(|_| _ = self.create(shape));
            }
        }
        self.settle();
    }

    fn add_template(&mut self, owner: OwnerId, pod: Applicant) -> ShapeId {
        let shape = self.add_shape(owner, pod);
        self.add_bans(shape);
        shape
    }

    fn create(&mut self, shape: ShapeId) -> PodId {
        let pod = self.add_pod(shape, None);
        self.mark_moved(pod);
        self.waiting.push(pod);
        pod
    }

    /// Deletes a pod that is no longer wanted.
    fn retire(&mut self, pod: PodId) {
        self.has_retired |= self.pods[pod].site.is_some();
        self.unbind(pod);
        self.pods[pod].is_gone = true;
    }

    /// New pods come as far as the surge allows, and old ones go as far as enough are ready.
    fn roll(&mut self, manifest: &Manifest, shape: ShapeId, mut old: Vec<PodId>) {
        let (owner, rollout) = (self.shapes[shape].owner, &manifest.rollout);
        let replicas = self.owners[owner].wanted as i64;
        let surge = share_of(rollout.max_surge.as_deref().unwrap_or("25%"), replicas).unwrap_or(1);
        let unavailable = match rollout.max_unavailable.as_deref().unwrap_or("25%") {
            percent if percent.ends_with('%') => share_of(percent, 100).unwrap_or(0) * replicas / 100,
            number => share_of(number, replicas).unwrap_or(0),
        };
        let least = replicas - unavailable.max(i64::from(surge == 0));
        let mut new: Vec<PodId> = Vec::new();
        old.reverse();
        while !self.is_spent() {
            let counts = (old.len(), new.len());
            let room = (replicas + surge - (old.len() + new.len()) as i64).min(replicas - new.len() as i64);
            (0..room).for_each(|_| new.push(self.create(shape)));
            self.settle();
            self.spend(new.len() / 8);
            let new_ready = new.iter().filter(|&&pod| self.pods[pod].is_ready).count() as i64;
            while let Some(pod) = old.pop_if({
                let count = old.len() as i64;
                move |_| count + new_ready > least
            }) {
                self.retire(pod);
            }
            if counts == (old.len(), new.len()) {
                break;
            }
        }
    }

    /// Each pod keeps its disks, and the next waits until it runs.
    fn replace_in_turn(&mut self, shape: ShapeId, template: &Applicant, old: &[PodId], replicas: usize) {
        let owner = self.shapes[shape].owner;
        old.iter().skip(replicas).for_each(|&pod| self.retire(pod));
        for index in 0..replicas {
            let shape = old.get(index).map_or(shape, |&pod| {
                let ending = self.pods[pod].source.map(|source| format!("-{}", source.meta.name)).unwrap_or_default();
                let mut own = Arc::clone(&self.shape_of(pod).pod).spec.claims.clone();
                own.retain(|claim| claim.ends_with(&ending) && !template.spec.claims.contains(claim));
                self.retire(pod);
                let mut next = template.clone();
                // A template that was copied from one replica names that replica's claims.
                let stem = format!("-{}-", self.owners[owner].name.name);
                let is_another = |claim: &String| claim.contains(&stem) && !claim.ends_with(&ending);
                if own.is_empty() && !next.spec.claims.iter().any(is_another) {
                    return shape;
                }
                let claims = &mut Arc::make_mut(&mut next.spec).claims;
                claims.retain(|claim| !is_another(claim));
                claims.append(&mut own);
                next.claim_templates.clear();
                self.add_template(owner, next)
            });
            let pod = self.create(shape);
            self.settle();
            if self.pods[pod].site.is_none() {
                break;
            }
        }
    }

    /// One pod on each node that suits it. No autoscaler helps a pod that is tied to its node.
    fn cover_nodes(&mut self, shape: ShapeId, old: &[PodId], replaces: bool) {
        let (owner, reach) = (self.shapes[shape].owner, self.prepare(shape));
        self.daemons.retain(|daemon| self.shapes[daemon.shape].owner != owner);
        self.daemons.push(Daemon { shape, pools: None });
        self.owners[owner].wanted = 0;
        for site in self.sites.ids() {
            let own = self.sites[site].pods.iter().copied().find(|&pod| self.shape_of(pod).owner == owner);
            let suits = self.reaches[reach].open.binary_search(&self.sites[site].class).is_ok();
            own.into_iter().filter(|_| replaces).for_each(|pod| self.retire(pod));
            if !suits || self.sites[site].life != Life::Up {
                continue;
            }
            self.owners[owner].wanted += 1;
            if replaces || own.is_none() {
                let pod = self.add_pod(shape, None);
                match self.search(shape).is_some_and(|search| search.takes(site))
                    || self.preempt(shape, Some(site)).is_some()
                {
                    true => self.start(pod, site),
                    false => self.missed.push((pod, site)),
                }
            }
        }
        old.iter().for_each(|&pod| self.pods[pod].is_gone |= self.pods[pod].site.is_none());
        self.settle();
    }
}
