//! Finds the pods and the workloads that a Service selects, without a pass over all of them.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{ContainerStatus, Kubernetes, Meta, Pod, PodSpec, Wiring, Workload, WorkloadState, lookup};

type Pair<'f> = (&'f str, &'f str);
type ByNamespace<'f> = BTreeMap<Option<&'f str>, Vec<Member<'f>>>;

/// A pod, or the template of a workload.
#[derive(Clone, Copy)]
pub(crate) struct Member<'f> {
    pub kind: &'f str,
    pub meta: &'f Meta,
    pub labels: &'f [(String, String)],
    pub spec: Option<&'f PodSpec>,
    pub pod: Option<&'f Pod>,
    pub workload: Option<&'f Workload>,
}

impl Member<'_> {
    pub fn has_all(&self, selector: &[(String, String)]) -> bool {
        selector.iter().all(|(key, value)| lookup(self.labels, key) == Some(value))
    }

    /// It is a workload that needs no pod now.
    pub fn is_idle(&self) -> bool {
        ["Job", "CronJob"].contains(&self.kind)
            || self.workload.is_some_and(|own| matches!(own.state, Some(WorkloadState::Replicas { wanted: 0, .. })))
    }

    /// Nothing for a manifest.
    pub fn is_ready(&self) -> Option<bool> {
        let Some(pod) = self.pod else {
            let WorkloadState::Replicas { ready, .. } = self.workload?.state? else { return None };
            return Some(ready > 0);
        };
        let is_held = pod.conditions.iter().any(|one| one.kind == "Ready" && one.status != Some(true));
        Some(pod.phase.as_deref()? == "Running" && !is_held && pod.containers.iter().all(ContainerStatus::is_well))
    }
}

#[derive(Default)]
pub(crate) struct PodIndex<'f> {
    /// Only the labels that some Service selects.
    by_label: HashMap<Pair<'f>, ByNamespace<'f>>,
    /// The workloads first, and then one pod of each controller.
    distinct: ByNamespace<'f>,
}

impl<'f> PodIndex<'f> {
    pub fn new(objects: &'f Kubernetes) -> Self {
        let mut index = Self::default();
        if objects.wired.is_empty() {
            return index;
        }
        for wired in &objects.wired {
            if let Wiring::Service(service) = &wired.wiring {
                let pairs = service.selector.iter().flatten();
                index.by_label.extend(pairs.map(|(key, value)| ((key.as_str(), value.as_str()), ByNamespace::new())));
            }
        }
        let templates = objects.workloads.iter().filter(|one| one.kind != "ReplicaSet").map(|one| Member {
            kind: &one.kind,
            meta: &one.meta,
            labels: &one.template_labels,
            spec: one.template.as_deref(),
            pod: None,
            workload: Some(one),
        });
        let pods = objects.pods.iter().filter(|pod| !pod.has_ended()).filter_map(|pod| {
            let (labels, spec) = (pod.meta.labels.as_deref()?, pod.spec.as_deref());
            Some(Member { kind: "Pod", meta: &pod.meta, labels, spec, pod: Some(pod), workload: None })
        });
        let mut owners = HashSet::default();
        for member in templates.chain(pods) {
            let namespace = member.meta.namespace.as_deref();
            for (key, value) in member.labels {
                if let Some(members) = index.by_label.get_mut(&(key.as_str(), value.as_str())) {
                    members.entry(namespace).or_default().push(member);
                }
            }
            if member.pod.and(member.meta.owner.as_ref()).is_none_or(|owner| owners.insert(owner)) {
                index.distinct.entry(namespace).or_default().push(member);
            }
        }
        index
    }

    /// What a Service's selector matches. Without a namespace, it looks in all.
    pub fn selected(&self, namespace: Option<&'f str>, selector: &'f [(String, String)]) -> Vec<Member<'f>> {
        let lists = selector.iter().map(|(key, value)| {
            self.by_label.get(&(key.as_str(), value.as_str())).map(|all| within(all, namespace)).unwrap_or_default()
        });
        let rarest = lists.min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>());
        rarest.into_iter().flatten().flatten().filter(|member| member.has_all(selector)).copied().collect()
    }

    pub fn distinct(&self, namespace: Option<&'f str>) -> impl Iterator<Item = &Member<'f>> {
        within(&self.distinct, namespace).into_iter().flatten()
    }
}

/// A manifest or a table might show no namespace, and can then be in any.
fn within<'a, 'f>(all: &'a ByNamespace<'f>, namespace: Option<&'f str>) -> Vec<&'a Vec<Member<'f>>> {
    match namespace {
        Some(_) => [namespace, None].iter().filter_map(|own| all.get(own)).collect(),
        None => all.values().collect(),
    }
}

impl Kubernetes {
    /// By namespace, the names and `app` labels of the workloads that want no pod.
    pub fn idle_names(&self) -> HashSet<(Option<&str>, &str)> {
        let mut idle = HashSet::default();
        for workload in self.workloads.iter().filter(|one| one.kind != "ReplicaSet") {
            if matches!(workload.state, Some(WorkloadState::Replicas { wanted: 0, .. })) {
                let apps = workload.template_labels.iter().filter(|(key, _)| key == "app" || key == "k8s-app");
                let names = apps.map(|(_, value)| value).chain([&workload.meta.name]);
                idle.extend(names.map(|name| (workload.meta.namespace.as_deref(), name.as_str())));
            }
        }
        idle
    }
}

/// For a Service whose selector the paste does not show: whether it has the name of one of these workloads.
pub(crate) fn is_named_after(
    workloads: &HashSet<(Option<&str>, &str)>,
    namespace: Option<&str>,
    service: &str,
) -> bool {
    let endings = ["", "-svc", "-service", "-headless", "-metrics"];
    endings.iter().filter_map(|ending| service.strip_suffix(ending)).any(|name| workloads.contains(&(namespace, name)))
}
