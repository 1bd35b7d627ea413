//! Whether the nodes have room for pods, and whether the System pools have nodes.

use foldhash::HashMap;

use super::conditions::of_nodes;
use crate::rules::functions::prelude::*;

/// What is left above this share of a node's CPU or memory takes hardly any pod.
const FULL_PERCENT: i128 = 97;

pub(crate) fn busy(cx: &Context<'_>) -> Vec<Found> {
    let busy = cx.facts.kubernetes.others.iter().filter_map(|usage| match &usage.health {
        Health::Unwell(share) if usage.kind == "Node" && share.starts_with("uses") => {
            Some(Found::at(usage.meta.span).about(usage.meta.reference("Node")).set_plain("share", share.to_string()))
        }
        _ => None,
    });
    busy.collect()
}

pub(crate) fn all_full(cx: &Context<'_>) -> Vec<Found> {
    Vec::from_iter(no_room(cx))
}

fn no_room(cx: &Context<'_>) -> Option<Found> {
    let objects = &cx.facts.kubernetes;
    let can_grow = |node: &Node| {
        let pool = node.pool().and_then(|pool| cx.facts.pool(pool));
        pool.is_some_and(|pool| pool.autoscaling().is_true() && pool.count().value() < pool.number("maxCount").value())
    };
    // A pod that waits has findings of its own, which say more.
    let waits = |pod: &Pod| pod.phase.as_deref() == Some("Pending") && pod.node.is_none();
    if objects.nodes.is_empty() || objects.nodes.iter().any(can_grow) || objects.pods.iter().any(waits) {
        return None;
    }
    let mut pods_on = HashMap::<&str, Vec<&Pod>>::default();
    for pod in objects.pods.iter().filter(|pod| !matches!(pod.phase.as_deref(), Some("Succeeded" | "Failed"))) {
        pods_on.entry(pod.node.as_deref().unwrap_or("")).or_default().push(pod);
    }
    let lacks = |node: &Node| lacking(node, pods_on.get(node.meta.name.as_str()).map_or(&[], Vec::as_slice));
    let resource = objects.nodes.iter().rev().try_fold("", |_, node| lacks(node))?;
    let mut found = of_nodes(cx, &objects.nodes.iter().collect::<Vec<_>>(), &[])?;
    found.evidence.clear();
    let span = cx.cite(objects.nodes.first()?.meta.span, &format!("status.allocatable.{resource}"));
    Some(found.proof(span, "").set("resource", resource))
}

/// The resource that the node has run out of.
fn lacking(node: &Node, pods: &[&Pod]) -> Option<&'static str> {
    let requested = |resource: &str| match &node.allocated {
        Some(allocated) => lookup(allocated, resource).map_or(0, |amount| amount.milli),
        None if resource == "pods" => pods.len() as i128 * 1000,
        None => {
            let containers = pods.iter().flat_map(|pod| &pod.spec).flat_map(|spec| &spec.containers);
            containers.filter_map(|container| lookup(&container.requests, resource)).map(|amount| amount.milli).sum()
        }
    };
    let is_full = |(resource, percent): &(&str, i128)| {
        let offered = node.allocatable.as_ref().and_then(|allocatable| lookup(allocatable, resource));
        offered.is_some_and(|offered| requested(resource) * 100 >= offered.milli * percent)
    };
    [("pods", 100), ("memory", FULL_PERCENT), ("cpu", FULL_PERCENT)].into_iter().find(is_full).map(|(name, _)| name)
}

pub(crate) fn empty_system_pool(cx: &Context<'_>) -> Vec<Found> {
    let (cluster, mut system) = (&cx.facts.cluster, cx.facts.pools.iter().filter(|pool| pool.is_system()));
    let is_at_rest = |part: &Resource| {
        part.provisioning_state().value().is_none_or(|state| state == "Succeeded") && !part.power_state().is("Stopped")
    };
    let is_empty = |pool: &Pool| {
        pool.count().value() == Some(0)
            && is_at_rest(pool)
            && pool.power_state().or(cluster.power_state()).is("Running")
    };
    let first = system.clone().next().filter(|_| is_at_rest(cluster) && system.all(is_empty));
    Vec::from_iter(first.map(|pool| {
        let least = pool.number("minCount").value().map(|least| least.max(1));
        let found = Found::at(pool.count().span()).about_pool(&pool.name).set_known("min_count", least);
        found.set_known("max_count", pool.number("maxCount").value())
    }))
}
