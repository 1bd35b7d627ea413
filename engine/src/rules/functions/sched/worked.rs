//! A finding from the model: the reasons of the nodes that come nearest to taking a pod.

use super::causes::{NO_PLUGIN, with_case};
use super::clues::{Clue, Clues, about_all, named, remark};
use super::evidence::with_evidence;
use super::offers::of_plan;
use super::ranking::{decisive, last_list, speaks_for, topic_of};
use super::topic::Topic;
use crate::change;
use crate::read::scheduler_message;
use crate::rules::functions::prelude::*;
use crate::schedule::{Group, Outlook, Presence, Reason, Shape, Stage};
use crate::simulate;
use crate::source::threads;

/// Past this many findings of one rule, fixes are no longer rehearsed, then no longer searched for, and then none is made.
const REHEARSED: usize = 12;
const PLANNED: usize = 50;
const WORDED: usize = 2000;
/// With more, working out a fix takes longer than starting a thread.
const MANY_NODES: usize = 50;
/// How many other groups of nodes an explanation names. The table has them all.
const OTHERS_NAMED: usize = 3;

/// The findings of the rule for `topic`.
pub(super) fn findings(cx: &Context<'_>, topic: Topic) -> Vec<Found> {
    let blocked = cx.waiting().shapes.iter().filter_map(|shape| {
        let reasons: Vec<_> = decisive(shape).filter(|reason| topic_of(reason) == Some(topic)).collect();
        (!reasons.is_empty() && speaks_for(cx, shape) && !makes_own_room(cx, shape)).then_some((shape, reasons))
    });
    let mut all = Vec::new();
    for (index, (shape, reasons)) in blocked.take(WORDED).enumerate() {
        let found = finding(cx, topic, shape, &reasons);
        let is_planned = index < PLANNED && found.case != Some(NO_PLUGIN) && !found.has_only_offers;
        let stage = (is_planned && index < REHEARSED).then(|| cx.stage());
        all.push((found, is_planned.then_some((shape, stage)), is_first(shape, &reasons)));
    }
    if all.is_empty() {
        return Vec::new();
    }
    let (scheduler, wanted) = (cx.scheduler(), Vec::from_iter(all.iter().filter_map(|(_, planned, _)| *planned)));
    let is_slow = scheduler.hosts.len() > MANY_NODES;
    let mut plans =
        threads::at_once_if(is_slow, wanted, |(shape, stage)| change::proved_plans(scheduler, stage, shape))
            .into_iter();
    let with_plans = |(found, planned, is_first): (Found, Option<(&Shape<'_>, _)>, bool)| {
        let Some(((shape, _), plans)) = planned.and_then(|own| Some((own, plans.next()?))) else { return found };
        let shown = plans.iter().take(if is_first { plans.len() } else { 1 });
        if plans.is_empty() { found } else { found.only_offers(shown.map(|plan| of_plan(cx, shape, plan)).collect()) }
    };
    all.into_iter().map(with_plans).collect()
}

/// How many of a manifest's pods are left without a node once it is applied, and how many it wants.
fn shortfall(cx: &Context<'_>, shape: &Shape<'_>) -> Option<(usize, usize)> {
    let rollout = (shape.stage == Stage::Manifest && shape.placement.refusals.is_empty()).then(|| cx.rollout())??;
    rollout.outcome.fate_of(&shape.owner).filter(|fate| fate.wanted > 0).map(|fate| (fate.stranded, fate.wanted))
}

/// It preempts other pods, or its old pods make way.
fn makes_own_room(cx: &Context<'_>, shape: &Shape<'_>) -> bool {
    let needs_no_node = |outcome: &simulate::Outcome<'_>| {
        let is_victim =
            |fate: &simulate::Fate<'_>| fate.preempted_by.as_ref().is_some_and(|by| by.matches(&shape.owner));
        outcome.grown.is_empty() || outcome.fates.iter().any(is_victim)
    };
    // The simulation lets a pod in where a reason is not sure.
    shape.placement.is_blocked()
        && shortfall(cx, shape).is_some_and(|(stranded, _)| stranded == 0)
        && cx.rollout().is_some_and(|rollout| needs_no_node(&rollout.outcome))
}

/// The reason that the scheduler meets first stands first, with all of the fixes.
fn is_first(shape: &Shape<'_>, reasons: &[&Reason<'_>]) -> bool {
    decisive(shape).next().is_some_and(|first| reasons.iter().any(|own| std::ptr::eq(*own, first)))
}

fn finding(cx: &Context<'_>, topic: Topic, shape: &Shape<'_>, reasons: &[&Reason<'_>]) -> Found {
    let group = shape.nearest().filter(|_| reasons.iter().all(|reason| !reason.kind.is_about_pod()));
    let mut found = about_all(with_evidence(cx, shape, group, reasons), shape.members.clone());
    found.pools.extend(group.map(|group| group.pool.to_owned()).filter(|pool| !pool.is_empty()));
    let pool = found.pools.first().cloned();
    let lead = if shape.stage == Stage::Pending { "has-no-node" } else { "would-have-no-node" };
    let found = found
        .set_known("pool", pool)
        .set_plain("waiter", named(&shape.owner))
        .set_phrases("lead", [lead.into()])
        .set_phrases("opening", group.map(|group| account(group, reasons)));
    let clues = Clues { all: reasons.iter().map(|reason| Clue::found(reason)).collect(), shape: Some(shape), group };
    let mut found = with_case(cx, topic, &clues, found);
    if !cx.facts.complete.has_all(Listed::Pods) && cx.facts.kubernetes.pods.iter().all(|pod| pod.node.is_none()) {
        found = found.ask("nodes-and-pods");
    }
    // A StatefulSet's replicas differ in the names of their claims, and a DaemonSet's in the room on their nodes.
    let is_daemon = shape.owner.kind == "DaemonSet";
    let unnamed = |reason: &&Reason<'_>| match reason.kind {
        Refusal::Insufficient if is_daemon => reason.name.clone().unwrap_or_default(),
        _ => reason.text.replace(reason.name.as_deref().unwrap_or(" "), ""),
    };
    let key = format!("{:?}{:?}", shape.owner, reasons.iter().map(unnamed).collect::<Vec<_>>());
    let found = found.one_with(key).confidence(confidence(cx, shape, reasons));
    // A DaemonSet for another kind of node, or a workload that is scaled to zero, may be meant to run nowhere.
    let is_for_others = is_daemon && reasons.iter().any(|reason| reason.kind == Refusal::NodeAffinity);
    let is_idle = shape.stage == Stage::Manifest && (is_for_others || shape.replicas == 0);
    let found = if is_idle { found.severity(Severity::Warning) } else { found };
    let is_first = is_first(shape, reasons);
    let found = match is_first {
        true if decisive(shape).count() == reasons.len() => found,
        true => remark(found.basis(Basis::Failure), "not-enough-alone"),
        false => remark(found.basis(Basis::State), "met-later"),
    };
    let Some(group) = group else { return found };
    let found = elsewhere(cx, shape, group).filter(|_| is_first).into_iter().fold(found, remark);
    if is_daemon && shape.stage == Stage::Pending { found } else { with_outlook(cx, shape, found) }
}

fn account(group: &Group<'_>, reasons: &[&Reason<'_>]) -> Phrase {
    let name = match (group.nodes, group.pool) {
        (0, _) => "on-new-node",
        (_, "") => "on-nodes",
        _ => "on-nodes-of-pool",
    };
    let texts: Vec<&str> = reasons.iter().map(|reason| &*reason.text).collect();
    Phrase::from(name).set("pool", group.pool).set("some_nodes", group.nodes).set_plain("reason_text", texts.join("; "))
}

fn elsewhere(cx: &Context<'_>, shape: &Shape<'_>, nearest: &Group<'_>) -> Option<Phrase> {
    let mut texts: Vec<&str> = Vec::new();
    for group in cx.scheduler().by_distance(&shape.pod, &shape.placement.groups).iter().take(16) {
        let is_shared = |reason: &Reason<'_>| {
            nearest.reasons.iter().any(|own| (own.kind, &own.name) == (reason.kind, &reason.name))
        };
        let first = group
            .reasons
            .first()
            .filter(|reason| reason.kind != Refusal::NotNamed && !group.reasons.iter().any(is_shared));
        texts.extend(
            first.map(|reason| &*reason.text).filter(|text| texts.len() < OTHERS_NAMED && !texts.contains(text)),
        );
    }
    (!texts.is_empty()).then(|| Phrase::from("on-other-nodes").set_plain("reason_text", texts.join("; ")))
}

/// Says whether a new node would help, and lowers the alarm where an autoscaler brings all that are needed.
fn with_outlook(cx: &Context<'_>, shape: &Shape<'_>, mut found: Found) -> Found {
    let (growth, shortfall) = (cx.scheduler().growth(&shape.placement), shortfall(cx, shape));
    let helpful = || growth.iter().filter(|pool| pool.takes_pod);
    found.pools.extend(helpful().map(|pool| pool.node.pool.to_owned()));
    let best = helpful().min_by_key(|pool| pool.outlook != Outlook::Grows);
    let is_served = shortfall.is_some_and(|(stranded, _)| stranded == 0);
    let provided = is_served.then(|| cx.rollout()?.outcome.grown.first()).flatten();
    if let Some((pool, _)) = provided.filter(|_| best.is_none_or(|best| best.outlook != Outlook::Grows)) {
        let found = found.only_offers(Vec::new()).set("is_note", true).severity(Severity::Info);
        return remark(
            found.set_phrases("lead", ["needs-new-node".into()]),
            Phrase::from("node-provisioned").set("pool", pool),
        );
    }
    let Some(best) = best else { return if growth.is_empty() { found } else { remark(found, "no-new-node-helps") } };
    let was_refused =
        shape.messages.iter().flat_map(|message| scheduler_message(message)).any(|list| list.from_autoscaler);
    let outlook =
        Phrase::from("new-node-helps").set("pool", best.node.pool).set_plain("outlook", best.outlook.in_words());
    let found = remark(found, outlook);
    match (best.outlook, shape.stage, shortfall) {
        (Outlook::Grows, _, Some((stranded @ 1.., wanted))) => {
            remark(found, Phrase::from("autoscaler-falls-short").set("unplaced", stranded).set("all_replicas", wanted))
        }
        (Outlook::Grows, Stage::Manifest, _) => found.severity(Severity::Info),
        (Outlook::Grows, ..) if !was_refused => found.severity(Severity::Warning),
        (Outlook::Grows, ..) => found,
        _ => found.also(best.span, "no-new-node-comes"),
    }
}

fn confidence(cx: &Context<'_>, shape: &Shape<'_>, reasons: &[&Reason<'_>]) -> Confidence {
    let scheduler = cx.scheduler();
    let is_counted = last_list(shape).and_then(|list| list.nodes) == Some(scheduler.node_count() as i64);
    let is_estimate = reasons.iter().any(|reason| reason.kind == Refusal::Insufficient)
        && shape
            .nearest()
            .and_then(|group| scheduler.hosts_of(group).next())
            .is_some_and(|host| !host.allocatable_whole);
    let shows_nodes = scheduler.hosts.iter().any(|host| host.presence == Presence::Pasted);
    match reasons.iter().all(|reason| reason.is_sure) && !is_estimate {
        true if reasons.iter().any(|reason| reason.kind.is_about_pod()) => Confidence::Certain,
        true if scheduler.shows_every_node() || is_counted => Confidence::Certain,
        _ if shows_nodes || scheduler.shows_every_node() || last_list(shape).is_some() => Confidence::Likely,
        _ => Confidence::Possible,
    }
}
