//! Which workload a subject belongs to, and how that workload is doing.

use foldhash::HashMap;

use crate::facts::{ContainerStatus, Facts, Listed, ObjectRef, Pod, WorkloadState};
use crate::finding::{Owner, workload_name};
use crate::rules::Fired;

/// A namespace and a name.
type Key<'f> = (Option<&'f str>, &'f str);

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Readiness {
    None,
    Some,
    All,
    /// It is a manifest, or a manifest changes it.
    Planned,
    /// The paste may lack some of its pods, or they are not meant to stay.
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    pub readiness: Readiness,
    pub holds_data: bool,
}

#[derive(Default)]
pub(super) struct Workloads<'f> {
    /// Only of the pods whose names do not show their workload, as when a long name was cut short.
    makers: HashMap<Key<'f>, &'f str>,
    standings: HashMap<Key<'f>, Standing>,
}

impl<'f> Workloads<'f> {
    pub fn of(facts: &'f Facts, fired: &[Fired]) -> Self {
        let mut workloads = Self::default();
        if fired.iter().filter_map(|one| one.draft.subject.as_ref()).any(|one| Owner::of(one).is_workload()) {
            workloads.add_pods(facts);
            workloads.add_controllers(facts);
        }
        workloads
    }

    fn add_pods(&mut self, facts: &'f Facts) {
        let pods = &facts.kubernetes.pods;
        // A list without one ready pod may have been through `grep -v Running`.
        let is_whole = facts.complete.has_all(Listed::Pods) || pods.len() > 2 && pods.iter().any(is_ready);
        for pod in pods {
            let (namespace, by_name) = (pod.meta.namespace.as_deref(), workload_name(&pod.meta.name));
            let owner = pod.meta.owner.as_deref();
            let name = owner.map(Owner::of).filter(|owner| owner.is_workload()).map_or(by_name, |owner| owner.name);
            if name != by_name {
                self.makers.insert((namespace, &pod.meta.name), name);
            }
            let kind = owner.map_or("", |owner| owner.kind.as_str());
            if pod.has_ended() || kind == "Job" {
                continue;
            }
            let standing = self.standings.entry((namespace, name)).or_default();
            let has_ordinal = pod.meta.name.strip_prefix(name).is_some_and(|rest| (2..=3).contains(&rest.len()));
            standing.holds_data |= has_ordinal || pod.spec.as_ref().is_some_and(|spec| !spec.claims.is_empty());
            standing.readiness = match (standing.readiness, is_ready(pod)) {
                _ if pod.phase.is_none() && pod.containers.is_empty() => Readiness::Planned,
                _ if !is_whole => Readiness::Unknown,
                (Readiness::Unknown | Readiness::All, true) => Readiness::All,
                (Readiness::Unknown | Readiness::None, false) => Readiness::None,
                _ => Readiness::Some,
            };
        }
    }

    fn add_controllers(&mut self, facts: &'f Facts) {
        for workload in facts.kubernetes.workloads.iter().filter(|workload| workload.kind != "ReplicaSet") {
            let standing = self.standings.entry((workload.meta.namespace.as_deref(), &workload.meta.name)).or_default();
            standing.holds_data |= workload.kind == "StatefulSet";
            standing.readiness = match workload.state {
                Some(WorkloadState::Replicas { wanted: 1.., ready: 0, .. }) => Readiness::None,
                Some(WorkloadState::Replicas { wanted, ready, .. }) if ready < wanted => Readiness::Some,
                _ if workload.is_changed() => Readiness::Planned,
                Some(WorkloadState::Replicas { .. }) => Readiness::All,
                None if standing.readiness == Readiness::Unknown => Readiness::Planned,
                None | Some(WorkloadState::Unclear) => standing.readiness,
                Some(_) => Readiness::Unknown,
            };
        }
    }

    pub fn owner<'o>(&'o self, object: &'o ObjectRef) -> Owner<'o> {
        let (makers, owner): (&HashMap<Key<'o>, &'o str>, _) = (&self.makers, Owner::of(object));
        let maker = makers.get(&(owner.namespace, object.name.as_str())).filter(|_| object.kind == "Pod");
        Owner { name: maker.copied().unwrap_or(owner.name), ..owner }
    }

    /// Nothing where the object is no workload and no part of one.
    pub fn standing(&self, object: &ObjectRef) -> Option<Standing> {
        let owner = Some(self.owner(object)).filter(|owner| owner.is_workload())?;
        let known = [owner.namespace, None].into_iter().find_map(|its| self.standings.get(&(its, owner.name)).copied());
        Some(known.unwrap_or_default())
    }
}

fn is_ready(pod: &Pod) -> bool {
    !pod.has_ended() && !pod.containers.is_empty() && pod.containers.iter().all(ContainerStatus::is_well)
}
