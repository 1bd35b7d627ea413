//! Rehearses a plan for the whole workload: it is verified only if every replica then has a node and no pod loses one.

use std::sync::Arc;

use super::PoolChange;
use super::plan::{Plan, plans};
use crate::schedule::{Host, Outlook, Presence, Scheduler, Shape, Stage as Applied};
use crate::simulate::{Edit, Manifest, Nodes, Outcome, Stage, Step};

/// No pool has a space in its name.
const NEW_POOL: &str = "the new pool";
/// A fix adds no more nodes than this.
const MOST_NODES: usize = 100;

/// The plans for a blocked pod, the best first. Without a stage none is verified.
pub(crate) fn proved_plans<'f>(
    scheduler: &Scheduler<'f>,
    stage: Option<&Stage<'f>>,
    shape: &Shape<'f>,
) -> Vec<Plan<'f>> {
    let is_tied = shape.owner.kind == "DaemonSet" && shape.stage == Applied::Pending;
    let today = stage.map(|stage| (stage, Manifest::of(scheduler, shape.owner.clone(), shape.pod.clone())));
    let proved = |plan: Plan<'f>| match &today {
        Some((stage, today)) => prove(scheduler, stage, shape, today, plan),
        None => Plan { verified: false, ..plan },
    };
    let (mut whole, partial): (Vec<_>, Vec<_>) = plans(scheduler, &shape.pod, &shape.placement, is_tied)
        .into_iter()
        .map(proved)
        .partition(|plan| plan.shortfall.is_none() && plan.displaced.is_none() && !plan.exposes_gpus());
    whole.extend(partial);
    whole
}

/// The nodes that a pool must gain for all the replicas to run, if that is enough.
pub(crate) fn more_nodes<'f>(
    scheduler: &Scheduler<'f>,
    stage: &Stage<'f>,
    shape: &Shape<'f>,
    pool: &str,
) -> Option<Plan<'f>> {
    let next = scheduler.hosts.iter().find(|host| host.presence == Presence::Next && host.pool_name == pool)?;
    let mut plan = Plan::new(&shape.pod, next.clone(), &[PoolChange::Grow], 0);
    plan.verified = scheduler.place_on(&shape.pod, std::slice::from_ref(next)).iter().all(|own| own.unknown.is_empty());
    let today = Manifest::of(scheduler, shape.owner.clone(), shape.pod.clone());
    Some(prove(scheduler, stage, shape, &today, plan)).filter(|plan| plan.shortfall.is_none())
}

fn prove<'f>(
    scheduler: &Scheduler<'f>,
    stage: &Stage<'f>,
    shape: &Shape<'f>,
    today: &Manifest,
    mut plan: Plan<'f>,
) -> Plan<'f> {
    let is_new = matches!(plan.pool_changes.first(), Some(PoolChange::Add(_)));
    let grows = is_new || plan.pool_changes.contains(&PoolChange::Grow);
    let pool = if is_new { NEW_POOL } else { plan.target.pool_name };
    let mut before = edits(&plan);
    before.extend(is_new.then(|| Step::Add { like: vec![Host { pool_name: pool, ..plan.target.clone() }], count: 0 }));
    let apply = Step::Apply(manifest(scheduler, shape, today, &plan));
    let steps = |growth: Option<Step<'f>>| Vec::from_iter(before.iter().cloned().chain(growth).chain([apply.clone()]));
    let with = |growth: Option<Step<'f>>| stage.try_fix(&steps(growth));
    let stranded = |outcome: &Outcome<'f>| outcome.fate_of(&shape.owner).map_or(0, |fate| fate.stranded);
    let outlook = scheduler.outlook(pool).0;
    let with_nodes = |count: usize| match outlook {
        Outlook::Grows | Outlook::AtMaximum(_) => {
            with(Some(Step::Autoscale { pool, headroom: count.max(scheduler.headroom(pool).unwrap_or(0)) }))
        }
        _ => with(Some(Step::Grow { pool, count })),
    };
    let mut outcome = if grows { with_nodes(1) } else { with(None) };
    let can_grow =
        !pool.is_empty() && !matches!(outlook, Outlook::Backoff | Outlook::Stopped) && (grows || !plan.wastes_gpus());
    if stranded(&outcome) > 0 && can_grow && shape.owner.kind != "DaemonSet" {
        let ample = with(Some(Step::Autoscale { pool, headroom: MOST_NODES }));
        let needed = ample.grown.iter().find(|(own, _)| own == pool).filter(|_| stranded(&ample) == 0);
        if let Some((count, enough)) =
            needed.map(|(_, count)| (*count, with_nodes(*count))).filter(|(_, own)| stranded(own) == 0)
        {
            (plan.nodes, outcome) = (count, enough);
            plan.pool_changes.extend((!grows).then_some(PoolChange::Grow));
        }
    }
    let own = outcome.fate_of(&shape.owner);
    let mut others = outcome.fates.iter().filter(|fate| !fate.owner.matches(&shape.owner));
    plan.displaced =
        others.find(|fate| fate.preempted_by.is_some() || fate.after < fate.before).map(|fate| fate.owner.clone());
    plan.shortfall = own.filter(|fate| fate.stranded > 0).map(|fate| (fate.stranded, fate.wanted));
    plan.verified &=
        own.is_some() && outcome.unknown.is_empty() && plan.shortfall.is_none() && plan.displaced.is_none();
    plan
}

fn edits<'f>(plan: &Plan<'f>) -> Vec<Step<'f>> {
    let of_pool = |edit| Step::Edit { nodes: Nodes::Pool(plan.target.pool_name), edit };
    let step = |change: &PoolChange| match change {
        PoolChange::Untaint(taint) => Some(of_pool(Edit { untaint: vec![taint.clone()], ..Edit::default() })),
        PoolChange::Label(key, value) => {
            Some(of_pool(Edit { label: vec![(key.clone(), value.clone())], ..Edit::default() }))
        }
        PoolChange::Uncordon => Some(Step::Edit {
            nodes: Nodes::Named(vec![plan.target.known_name()?.to_owned()]),
            edit: Edit { cordon: Some(false), ..Edit::default() },
        }),
        PoolChange::Grow | PoolChange::Add(_) => None,
    };
    plan.pool_changes.iter().filter_map(step).collect()
}

fn manifest(scheduler: &Scheduler<'_>, shape: &Shape<'_>, today: &Manifest, plan: &Plan<'_>) -> Manifest {
    let mut pod = plan.pod.clone();
    // The controller has put the name of one node in place of the template's affinity.
    if shape.owner.kind == "DaemonSet" && shape.stage == Applied::Pending {
        let mut workloads = scheduler.facts.kubernetes.workloads.iter();
        let template = workloads
            .find(|own| own.meta.reference(&own.kind).matches(&shape.owner))
            .and_then(|own| own.template.as_ref());
        Arc::make_mut(&mut pod.spec).node_affinity = template.and_then(|template| template.node_affinity.clone());
    }
    let has_new_template = !plan.pod_changes.is_empty() || shape.stage == Applied::Manifest;
    Manifest { has_new_template, pod, ..today.clone() }
}
