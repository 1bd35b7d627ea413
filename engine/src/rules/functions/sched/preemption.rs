//! Pods that take the place of others with a lower priority.

use super::clues::named;
use crate::rules::functions::prelude::*;
use crate::schedule::owner_of;

/// Each event costs a look at every pod, so only this many are traced.
const TRACED: usize = 2000;
const MOST_FINDINGS: usize = 200;

/// The event names the other pod by its UID, or in old releases by its name.
pub(crate) fn preempted(cx: &Context<'_>, hit: &Hit<'_>, found: Found) -> Option<Found> {
    let pods = if cx.facts.messages.len() <= TRACED { cx.facts.kubernetes.pods.as_slice() } else { &[] };
    let by_uid = hit.get("uid").and_then(|uid| {
        let mut on_node =
            pods.iter().filter(|pod| pod.node.as_deref().or(pod.nominated_node.as_deref()) == hit.get("host"));
        on_node.find_map(|pod| Some((pod, cx.cite_text(pod.meta.span, uid)?)))
    });
    let by_name = || Some(ObjectRef::new("Pod", hit.get("rival_namespace"), hit.get("rival_pod")?));
    let rival = by_uid.map(|(pod, _)| owner_of(pod)).or_else(by_name);
    let workload = found.subject.as_ref().map(|pod| crate::finding::workload_name(&pod.name).to_owned());
    let is_heir = |pod: &&Pod| {
        let is_beside =
            found.subject.as_ref().is_some_and(|own| own.namespace.is_none() || own.namespace == pod.meta.namespace);
        is_beside && workload.as_deref() == Some(crate::finding::workload_name(&pod.meta.name))
    };
    let heirs: Vec<&Pod> = pods.iter().filter(is_heir).collect();
    let has_recovered =
        !heirs.is_empty() && heirs.iter().all(|pod| pod.node.is_some() && !pod.meta.deleting && !pod.has_ended());
    let found = found
        .also(by_uid.map(|(_, span)| span).unwrap_or_default(), "took-its-place")
        .set_plain("rival", rival.as_ref().map(named).unwrap_or_default())
        .set_known("priority", by_uid.and_then(|(pod, _)| pod.spec.as_ref()?.priority))
        .set_known("pool", hit.get("host").and_then(pool_in_node_name))
        .set_if("still_waits", heirs.iter().any(|pod| pod.is_waiting()));
    Some(if has_recovered { found.severity(Severity::Info) } else { found })
}

/// The manifests that would evict pods, and the pods for which the scheduler is making room.
pub(crate) fn preempting(cx: &Context<'_>) -> Vec<Found> {
    let fates = cx.rollout().into_iter().flat_map(|rollout| &rollout.outcome.fates);
    let foreseen = fates.filter_map(|victim| {
        let rival = victim.preempted_by.as_ref()?;
        let shape = cx.waiting().shapes.iter().find(|shape| shape.owner.matches(rival))?;
        let place = victim.pods.first().map(|pod| cx.cite(pod.meta.span, "spec.nodeName"));
        let found = Found::at(cx.cite(shape.span, &format!("{}.priorityClassName", shape.spec_path)))
            .about(shape.owner.clone())
            .also(place.unwrap_or_default(), "would-be-evicted")
            .set_plain("rival", named(rival))
            .set_plain("victim", named(&victim.owner))
            .set_known("priority", shape.pod.spec.priority)
            .set_known("unplaced", Some(victim.stranded).filter(|count| *count > 0))
            .set_known("pool", victim.obstacles.first().map(|nearest| &nearest.pool).filter(|pool| !pool.is_empty()))
            .one_with(format!("{rival} {}", victim.owner));
        // Placeholder pods have a negative priority, and are there to be evicted.
        let is_placeholder = victim.pods.first().and_then(|pod| pod.spec.as_ref()?.priority).is_some_and(|own| own < 0);
        Some(if is_placeholder { found.severity(Severity::Info) } else { found })
    });
    let nominees = cx.facts.kubernetes.pods.iter().filter(|pod| pod.is_waiting()).filter_map(|pod| {
        let node = pod.nominated_node.as_ref()?;
        let found = Found::at(cx.cite(pod.meta.span, "status.nominatedNodeName")).case("making-room");
        Some(found.about(pod.meta.reference("Pod")).set("host", node))
    });
    foreseen.take(MOST_FINDINGS).chain(nominees.take(MOST_FINDINGS)).collect()
}
