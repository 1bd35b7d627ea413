//! The objects that are not as they should be, whether or not a rule knows why.

use super::resting::Resting;
use crate::facts::{
    Claim, Condition, ContainerStatus, DisruptionBudget, Facts, Health, Kubernetes, Meta, Node, ObjectRef, Pod,
    Resource, Volume, Workload, WorkloadState,
};
use crate::source::Span;

/// All hold for a pod that runs.
const POD_CONDITIONS: &[&str] = &["PodScheduled", "Initialized", "ContainersReady", "Ready"];
const POWER_STATES: [&str; 2] = ["Running", "Stopped"];

pub(super) struct Ailing {
    /// Nothing for the cluster itself.
    pub object: Option<ObjectRef>,
    pub span: Span,
    /// Words that follow its name.
    pub trouble: String,
}

/// Without those that are accounted for.
pub(super) fn ailing(facts: &Facts, is_known: &dyn Fn(&ObjectRef) -> bool) -> Vec<Ailing> {
    let (objects, mut all) = (&facts.kubernetes, Vec::new());
    let mut add = |kind: &str, meta: &Meta, trouble: Option<String>| {
        let ailing = trouble.map(|trouble| Ailing { object: Some(meta.reference(kind)), span: meta.span, trouble });
        all.extend(ailing.filter(|one| !one.object.as_ref().is_some_and(is_known)));
    };
    objects.pods.iter().for_each(|one| add("Pod", &one.meta, pod(one)));
    objects.nodes.iter().for_each(|one| add("Node", &one.meta, node(one)));
    objects.workloads.iter().for_each(|one| add(&one.kind, &one.meta, workload(one)));
    objects.claims.iter().for_each(|one| add("PersistentVolumeClaim", &one.meta, claim(one, facts)));
    objects.volumes.iter().for_each(|one| add("PersistentVolume", &one.meta, volume(one, objects)));
    objects.budgets.iter().for_each(|one| add("PodDisruptionBudget", &one.meta, budget(one)));
    objects.namespaces.iter().for_each(|one| add("Namespace", &one.meta, by_conditions("Namespace", &one.conditions)));
    let resting = Resting::of(facts);
    for other in objects.others.iter().filter(|other| !resting.excuses(other)) {
        if let Health::Unwell(trouble) = &other.health {
            // What lacks endpoints is the Service, and findings speak of that.
            match resting.service_of(other) {
                Some(name) => {
                    add("Service", &Meta { name: name.to_owned(), ..other.meta.clone() }, Some(trouble.clone()))
                }
                None => add(&other.kind, &other.meta, Some(trouble.clone())),
            }
        }
    }
    for group in objects.node_groups.iter().filter(|group| group.healthy == Some(false)) {
        let pool = crate::facts::pool_in_node_name(&group.name).unwrap_or(&group.name);
        let trouble = "is unhealthy, as the autoscaler sees it".to_owned();
        let object = ObjectRef::new("Pool", None, pool);
        all.extend((!is_known(&object)).then_some(Ailing { object: Some(object), span: group.span, trouble }));
    }
    all
}

/// The cluster and the pools whose state is any but the usual. Even a finding that only informs accounts for one.
pub(super) fn unsettled(facts: &Facts) -> impl Iterator<Item = Ailing> {
    let pools = facts.pools.iter().map(|pool| (Some(pool.name.as_str()), &pool.resource));
    [(None, &facts.cluster.resource)].into_iter().chain(pools).filter_map(|(pool, part): (_, &Resource)| {
        let provisioning = part.provisioning_state().spanned().filter(|_| !part.provisioning_state().is("Succeeded"));
        let power = part.power_state().spanned().filter(|_| !POWER_STATES.iter().any(|own| part.power_state().is(own)));
        let (state, span) = provisioning.or(power)?;
        let object = pool.map(|pool| ObjectRef::new("Pool", None, pool));
        Some(Ailing { object, span, trouble: format!("is in the state `{state}`") })
    })
}

fn by_conditions(kind: &str, conditions: &[Condition]) -> Option<String> {
    conditions.iter().find(|condition| condition.is_bad_for(kind)).map(Condition::in_words)
}

fn pod(pod: &Pod) -> Option<String> {
    let is_unready = |one: &Condition| POD_CONDITIONS.contains(&one.kind.as_str()) && one.status != Some(true);
    let phase = match pod.phase.as_deref()? {
        "Running" if pod.meta.deleting => return None,
        "Running" if pod.containers.iter().all(ContainerStatus::is_well) && !pod.conditions.iter().any(is_unready) => {
            return None;
        }
        "Running" => "not ready",
        "Succeeded" => return None,
        phase => phase,
    };
    Some(format!("is {}", pod.reason.as_deref().unwrap_or(phase)))
}

fn node(node: &Node) -> Option<String> {
    // Kubernetes sets these for a state of the node. A cordon has a rule of its own.
    let is_sign = |key: &str| {
        ["node.kubernetes.io/", "node.cloudprovider.kubernetes.io/"].iter().any(|own| key.starts_with(own))
            && (node.cordoned != Some(true) || !key.ends_with("/unschedulable"))
    };
    let sign = || node.taints.iter().flatten().find(|taint| is_sign(&taint.key));
    by_conditions("Node", &node.conditions).or_else(|| sign().map(|taint| format!("has the taint `{}`", taint.key)))
}

/// What its counts show has rules of its own.
fn workload(workload: &Workload) -> Option<String> {
    match workload.state? {
        _ if workload.meta.deleting => Some("is being deleted".to_owned()),
        WorkloadState::Replicas { wanted, ready, outdated: 0 } if ready >= wanted => {
            workload.bad_condition().map(Condition::in_words)
        }
        _ => None,
    }
}

fn claim(claim: &Claim, facts: &Facts) -> Option<String> {
    const SEARCHED: usize = 200;
    let phase = claim.phase.as_deref().filter(|phase| *phase != "Bound")?;
    // Such a claim is Pending on purpose until a pod uses it, and a pod that waits is reported itself.
    let mut classes = facts.kubernetes.storage_classes.iter().take(SEARCHED);
    let mut messages =
        facts.messages.iter().take(SEARCHED).filter(|one| one.reason.as_deref() == Some("WaitForFirstConsumer"));
    let waits_for_pod = classes
        .any(|own| own.waits_for_consumer && claim.storage_class.as_ref() == Some(&own.meta.name))
        || messages.any(|message| message.about.as_ref().is_some_and(|about| about.name == claim.meta.name));
    let has_pod = claim.meta.annotations.iter().any(|(key, _)| key == "volume.kubernetes.io/selected-node");
    (phase != "Pending" || !waits_for_pod || has_pod || claim.volume.is_some()).then(|| format!("is {phase}"))
}

fn volume(volume: &Volume, objects: &Kubernetes) -> Option<String> {
    let is_claimed = || objects.claims.iter().any(|claim| claim.volume.as_ref() == Some(&volume.meta.name));
    match volume.phase.as_deref()? {
        "Bound" | "Available" => None,
        "Released" if volume.retained && !is_claimed() => None,
        phase => Some(format!("is {phase}")),
    }
}

fn budget(budget: &DisruptionBudget) -> Option<String> {
    let (healthy, needed) = budget.current_healthy.zip(budget.desired_healthy)?;
    let has_pods = budget.expected_pods != Some(0);
    (has_pods && healthy < needed).then(|| format!("has {healthy} healthy pods, and needs {needed}"))
}
