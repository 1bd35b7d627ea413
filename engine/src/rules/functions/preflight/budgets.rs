//! The disruption budgets that stop a drain: by an error, by their status, or in a rehearsal.

use crate::change::ignores_budgets;
use crate::rules::functions::common::fates::with_cure;
use crate::rules::functions::prelude::*;
use crate::schedule::selects;
use crate::simulate::{Certainty, Hold, Stall, desired_healthy};

const KIND: &str = "PodDisruptionBudget";
/// Each can cost a pass over the pods or the workloads.
const BUDGETS_COUNTED: usize = 200;

/// For the message of a drain that timed out.
pub(crate) fn drain_timed_out(_: &Context<'_>, hit: &Hit<'_>, found: Found) -> Option<Found> {
    let qualified = ["budget", "blocked", "victim"].iter().find_map(|name| hit.get(name)?.split_once('/'));
    let victim = hit.get("victim").map(|victim| victim.trim_matches(['[', ']', ':', '.']));
    Some(found.set_known("namespace", qualified.map(|(namespace, _)| namespace)).set_known("victim", victim))
}

/// For the message of a refused eviction.
pub(crate) fn eviction_refused(cx: &Context<'_>, hit: &Hit<'_>, found: Found) -> Option<Found> {
    let (named, mut found) =
        (hit.get("budget").and_then(|budget| budget.rsplit('/').next()), drain_timed_out(cx, hit, found)?);
    let [namespace, victim] = ["namespace", "victim"].map(|slot| found.slots.words.text(slot).map(str::to_owned));
    let is_suspect = |budget: &&DisruptionBudget| {
        namespace.as_ref().zip(budget.meta.namespace.as_ref()).is_none_or(|(own, other)| own == other)
            && named.map_or_else(|| blocks(budget, budget.expected_pods), |name| budget.meta.name == name)
    };
    let suspects: Vec<_> = cx.facts.kubernetes.budgets.iter().filter(is_suspect).collect();
    // Without the budget's name, the replicas of one workload stand for it.
    let workload = victim.as_deref().and_then(|victim| victim.rsplit_once('-')).map_or("", |(workload, _)| workload);
    found = found.set_known("budget", named).one_with(named.unwrap_or(workload));
    let mut counts = [None; 3];
    match suspects.as_slice() {
        [only] => {
            (found, counts) = (cite(cx, found, only), [only.current_healthy, only.desired_healthy, only.expected_pods])
        }
        _ => found = found.set_names("suspects", suspects.iter().map(|budget| budget.meta.reference(KIND))),
    }
    let mut others: Vec<String> = Vec::new();
    for other in hit.find_all("(usually a pdb): {victim}").iter().chain(&hit.find_all("evicting pods/{victim}")) {
        let other = other.get("victim").unwrap_or("").trim_matches(['[', ']']).to_owned();
        others.extend(Some(other).filter(|other| Some(other) != victim.as_ref() && !others.contains(other)));
    }
    let [healthy, desired, expected] = counts;
    let said = |name, pasted: Option<i64>| hit.number(name).or(pasted);
    Some(with_counts(
        found.set_names("also_refused", others),
        [said("healthy", healthy), said("desired", desired), said("expected", expected)],
    ))
}

/// In a rehearsal, where each drain stalls. Otherwise, the budgets that allow no eviction now.
pub(crate) fn blocking_budgets(cx: &Context<'_>) -> Vec<Found> {
    if cx.impacts.is_empty() {
        let is_stuck =
            |resource: &Resource| ["Upgrading", "Failed"].iter().any(|state| resource.provisioning_state().is(state));
        let is_blocking = is_stuck(&cx.facts.cluster) || cx.facts.pools.iter().any(|pool| is_stuck(pool));
        let found = allow_none(cx, &blocking(cx));
        return Vec::from_iter(
            found.map(
                |own| if is_blocking { own.severity(Severity::Error).confidence(Confidence::Likely) } else { own },
            ),
        );
    }
    let stalls = cx
        .impacts
        .iter()
        .flat_map(|impact| impact.outcome.stalls.iter().take(30).map(|stall| (stall, impact.cause(stall.step))));
    stalls.filter_map(|(stall, cause)| stalled(cx, stall, cause)).collect()
}

/// The blocking budgets whose pods a rehearsal cannot see.
pub(crate) fn budgets_before_drain(cx: &Context<'_>, command: &Command) -> Vec<Found> {
    let (facts, pool) = (cx.facts, cx.pool_changed_by(command));
    let is_whole_cluster = command.is("az aks upgrade");
    if command.has("--control-plane-only")
        || ignores_budgets(facts, command, cx.today)
        || pool.is_some_and(|pool| !is_whole_cluster && pool.count().value() == Some(0))
    {
        return Vec::new();
    }
    let is_rehearsed = if is_whole_cluster { !facts.pools.is_empty() } else { pool.is_some() };
    let is_seen = |(budget, expected): &(&DisruptionBudget, Option<i64>)| {
        let running = facts.kubernetes.pods.iter().filter(|pod| pod.node.is_some());
        let seen = running
            .filter(|pod| covers(budget, &pod.meta, pod.meta.labels.as_deref().map(Vec::as_slice)))
            .count() as i64;
        seen >= expected.unwrap_or(1) || seen > 0 && facts.complete.has_all(Listed::Pods)
    };
    let mut unseen = blocking(cx);
    unseen.retain(|own| !is_rehearsed || !is_seen(own));
    // One pool might hold none of the budget's pods.
    let confidence = if is_whole_cluster { Confidence::Likely } else { Confidence::Possible };
    Vec::from_iter(
        allow_none(cx, &unseen)
            .map(|found| found.also(command.span, "drains").severity(Severity::Error).confidence(confidence)),
    )
}

fn covers(budget: &DisruptionBudget, meta: &Meta, labels: Option<&[(String, String)]>) -> bool {
    budget.meta.namespace.as_deref().unwrap_or("default") == meta.namespace.as_deref().unwrap_or("default")
        && budget.selector.as_ref().zip(labels).is_some_and(|(selector, labels)| selects(selector, labels))
}

/// Each with its number of pods. Where it has no status, that comes from the workloads that it selects.
fn blocking<'f>(cx: &Context<'f>) -> Vec<(&'f DisruptionBudget, Option<i64>)> {
    let objects = &cx.facts.kubernetes;
    let counted = |budget: &DisruptionBudget| {
        let is_own = |own: &&Workload| {
            ["Deployment", "StatefulSet"].contains(&own.kind.as_str())
                && covers(budget, &own.meta, Some(&own.template_labels))
        };
        objects.workloads.iter().filter(is_own).map(|own| own.replicas).reduce(|sum, more| Some(sum? + more?)).flatten()
    };
    let mut counts = 0..BUDGETS_COUNTED;
    let all = objects.budgets.iter().map(|budget| {
        let lacks_status = budget.disruptions_allowed.is_none();
        (budget, budget.expected_pods.or_else(|| lacks_status.then(|| counts.next().and_then(|_| counted(budget)))?))
    });
    all.filter(|(budget, expected)| blocks(budget, *expected)).take(BUDGETS_COUNTED).collect()
}

fn blocks(budget: &DisruptionBudget, expected: Option<i64>) -> bool {
    let keeps_all = |pods: i64| desired_healthy(budget, pods).is_some_and(|desired| desired >= pods);
    let by_design = keeps_all(expected.unwrap_or(i64::from(i32::MAX)));
    let protects_none = budget.frees_unhealthy && budget.current_healthy == Some(0);
    expected != Some(0) && !protects_none && budget.disruptions_allowed.map_or(by_design, |allowed| allowed == 0)
}

fn allow_none(cx: &Context<'_>, blocking: &[(&DisruptionBudget, Option<i64>)]) -> Option<Found> {
    let &(first, expected) = blocking.first()?;
    let mut found = cite(cx, Found::at(Span::default()).case("allows-none"), first)
        .about(first.meta.reference(KIND))
        .confidence(if first.expected_pods.is_some() { Confidence::Certain } else { Confidence::Likely })
        .set_names("budgets", blocking.iter().map(|(budget, _)| budget.meta.reference(KIND)))
        .set("count", blocking.len());
    found.others = blocking.iter().skip(1).map(|(budget, _)| budget.meta.reference(KIND)).collect();
    let desired = first.desired_healthy.or_else(|| desired_healthy(first, expected?));
    Some(with_counts(found, [first.current_healthy.or(expected), desired, expected]))
}

fn stalled(cx: &Context<'_>, stall: &Stall<'_>, cause: Span) -> Option<Found> {
    let (first, others) = stall.budgets.split_first()?;
    let case = match stall.hold {
        Hold::SeveralBudgets => "several-budgets",
        Hold::NoReplacement => "no-replacement",
        Hold::ByDesign | Hold::PodUnready | Hold::OthersUnready => "stalls",
    };
    let field = if stall.hold == Hold::SeveralBudgets {
        "spec.selector"
    } else if first.max_unavailable.is_some() {
        "spec.maxUnavailable"
    } else {
        "spec.minAvailable"
    };
    let mut found = name_budget(Found::at(cx.cite(first.meta.span, field)).case(case), first)
        .about(first.meta.reference(KIND))
        .also(others.first().map(|other| cx.cite(other.meta.span, "spec.selector")).unwrap_or_default(), "selects-too")
        .also(cause, "drains")
        .severity(if stall.certainty == Certainty::Possible { Severity::Warning } else { Severity::Error })
        .confidence(stall.certainty.into())
        .set("node", &stall.node)
        .set("owner", &stall.owner)
        .set_known("victim", stall.pod.map(|pod| pod.meta.reference("Pod")))
        .set_known("other_budget", others.last().map(|other| &other.meta.name))
        .set_names("budgets", stall.budgets.iter().map(|budget| budget.meta.reference(KIND)));
    found.others = others.iter().map(|budget| budget.meta.reference(KIND)).collect();
    if stall.hold != Hold::NoReplacement {
        return Some(with_counts(found, [stall.healthy, stall.desired, stall.expected].map(Some)));
    }
    let impact = cx.impacts.first()?;
    let fates = Vec::from_iter(impact.outcome.fate_of(&stall.owner));
    let reasons: Vec<String> = fates.iter().flat_map(|fate| fate.reasons()).collect();
    let is_upgrade = matches!(impact.steps.get(stall.step), Some(crate::simulate::Step::Upgrade(_)));
    found =
        found.set_plain("reasons", reasons.join("; ")).set_known("upgraded_pool", is_upgrade.then_some(&stall.pool));
    Some(with_cure(cx, found, impact.cure.as_ref(), &fates))
}

fn cite(cx: &Context<'_>, found: Found, budget: &DisruptionBudget) -> Found {
    let path = if budget.disruptions_allowed.is_some() { "status.disruptionsAllowed" } else { "spec" };
    name_budget(found.also(cx.cite(budget.meta.span, path), "allows-none"), budget)
}

/// A fix that the budget has already is not offered again.
fn name_budget(found: Found, budget: &DisruptionBudget) -> Found {
    found
        .set("budget", &budget.meta.name)
        .set_known("namespace", budget.meta.namespace.as_ref())
        .set_if("lets_one_go", budget.max_unavailable.as_deref().is_some_and(|most| !["0", "0%"].contains(&most)))
        .set_if("frees_unhealthy", budget.frees_unhealthy)
}

fn with_counts(found: Found, [healthy, desired, expected]: [Option<i64>; 3]) -> Found {
    let unready = expected.zip(healthy).map(|(expected, healthy)| expected - healthy).filter(|&unready| unready > 0);
    found.set_known("healthy", healthy).set_known("desired", desired).set_known("unready", unready)
}
