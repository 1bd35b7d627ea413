//! Brings the pasted nodes in line with their pools, once a command has changed those.

use foldhash::HashSet;

use crate::facts::{Facts, Listed, Meta, Node, Pool};
use crate::schedule::{HOST_NAME, Host, Presence, Scheduler};

/// More new nodes than this in one pool change no answer.
const NEW_NODES_ADDED: i64 = 20;

pub(in crate::change) fn follow_pools(facts: &mut Facts, before: &[Pool]) {
    let (pools, mut gone) = (&facts.pools, HashSet::default());
    facts.kubernetes.nodes.retain_mut(|node| {
        let Some(old) = before.iter().find(|pool| node.pool() == Some(&pool.name)) else { return true };
        let new = pools.iter().find(|pool| pool.name == old.name);
        let new = new.filter(|new| new.count().value() != Some(0) || old.count().value() == Some(0));
        match new {
            Some(new) => follow(node, old, new),
            None => drop(gone.insert(node.meta.name.clone())),
        }
        new.is_some()
    });
    facts.kubernetes.pods.retain(|pod| pod.node.as_ref().is_none_or(|node| !gone.contains(node)));
    if !facts.kubernetes.nodes.is_empty() {
        let added = new_nodes(facts, before);
        facts.kubernetes.nodes.extend(added);
    }
}

/// Pasted nodes stand in for their pools' counts, so a pool that grows needs nodes to show for it.
fn new_nodes(facts: &Facts, before: &[Pool]) -> Vec<Node> {
    let growth = |pool: &Pool| {
        let old = before.iter().find(|old| old.name == pool.name);
        let has_nodes = || facts.kubernetes.nodes.iter().any(|node| node.pool() == Some(&pool.name));
        let is_started = old.is_some_and(|old| old.power_state().is("Stopped")) && pool.power_state().is("Running");
        let grown =
            pool.count().value().zip(old.map_or(Some(0), |old| old.count().value())).map(|(new, old)| new - old);
        grown
            .or(is_started.then_some(1))
            .filter(|&grown| grown > 0 && (facts.complete.has_all(Listed::Nodes) || has_nodes()))
    };
    let growing: Vec<(&Pool, i64)> = facts.pools.iter().filter_map(|pool| Some((pool, growth(pool)?))).collect();
    if growing.is_empty() {
        return Vec::new();
    }
    let scheduler = Scheduler::new(facts);
    let nodes = growing.into_iter().flat_map(|(pool, count)| {
        let models =
            scheduler.hosts.iter().filter(|host| host.presence == Presence::Next && host.pool_name == pool.name);
        models.cycle().zip(0..count.min(NEW_NODES_ADDED)).map(|(model, number)| node_like(model, number))
    });
    nodes.collect()
}

fn node_like(model: &Host<'_>, number: i64) -> Node {
    let (name, mut model) = (format!("aks-{}-new-{number}", model.pool_name), model.clone());
    model.set_label(HOST_NAME, &name);
    Node {
        meta: Meta { name, labels: model.labels_whole.then(|| model.labels.to_vec().into()), ..Meta::default() },
        taints: model.taints.as_deref().map(<[_]>::to_vec),
        cordoned: Some(false),
        allocatable: model.allocatable_whole.then(|| model.allocatable.to_vec()),
        ..Node::default()
    }
}

fn follow(node: &mut Node, old: &Pool, new: &Pool) {
    if let (Some(own), Some(was), Some(is)) = (&mut node.taints, old.taints(), new.taints()) {
        own.retain(|taint| !was.contains(taint) || is.contains(taint));
        let added: Vec<_> = is.into_iter().filter(|taint| !was.contains(taint) && !own.contains(taint)).collect();
        own.extend(added);
    }
    if let (Some(own), Some(was), Some(is)) = (&mut node.meta.labels, old.labels(), new.labels())
        && was != is
    {
        let own = std::sync::Arc::make_mut(own);
        own.retain(|(key, _)| was.iter().chain(&is).all(|(pool_key, _)| pool_key != key));
        own.extend(is.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())));
    }
    if old.version().value() != new.version().value() {
        node.version = new.version().value();
    }
}
