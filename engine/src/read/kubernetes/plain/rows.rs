//! One row of a `kubectl get` table. Each reader takes the cells that follow the name, and knows them by their shape.

use super::words::{Words, is_address, is_age, is_none, is_number, is_reason, seconds};
use crate::facts::{
    Claim, Condition, ContainerStatus, DisruptionBudget, Labels, Meta, Moment, Namespace, Node, Pod, Quantity,
    StorageClass, Termination, Version, Volume, Workload, WorkloadState,
};
use crate::read::kubernetes::batch::Item;
use crate::read::kubernetes::names::is_name;

/// What the STATUS column says of a pod that has ended and stays so.
const FAILED: &[&str] = &[
    "Failed",
    "Evicted",
    "UnexpectedAdmissionError",
    "NodeAffinity",
    "Shutdown",
    "NodeShutdown",
    "Terminated",
    "DeadlineExceeded",
    "ContainerStatusUnknown",
    "Preempting",
];
const ENDED: &[&str] = &["Error", "OOMKilled", "StartError", "ContainerCannotRun", "Completed"];
const ACCESS_MODES: &[(&str, &str)] =
    &[("RWO", "ReadWriteOnce"), ("ROX", "ReadOnlyMany"), ("RWX", "ReadWriteMany"), ("RWOP", "ReadWriteOncePod")];

/// `READY STATUS RESTARTS AGE [IP NODE [NOMINATED-NODE READINESS-GATES]]`
pub(super) fn pod(words: &mut Words<'_>) -> Option<Item> {
    let (ready, total) = fraction(words.next()?)?;
    let status = words.next_if(|word| word.starts_with(|c: char| c.is_ascii_uppercase()))?;
    let restarts = words.next_if(is_number)?.parse::<i32>().ok()?.into();
    let last_restart = words.peek().strip_prefix('(').and_then(seconds).map(Moment::Ago);
    words.skip_brackets();
    // One container has finished, and another still runs.
    let status = if status == "Completed" && (1..total).contains(&ready) { "NotReady" } else { status };
    let mut pod = pod_in_state(status, ready == total && total > 0, restarts);
    pod.started = words.next_if(is_age).and_then(seconds).map(Moment::Ago);
    pod.containers.iter_mut().for_each(|container| container.last_restart = last_restart);
    let mut wide = *words;
    if let Some(node) = wide
        .next_if(|word| is_address(word) || is_none(word))
        .and_then(|_| wide.next_if(|word| is_name(word) || is_none(word)))
    {
        (pod.node, pod.node_known) = ((!is_none(node)).then(|| node.to_owned()), true);
        wide.next_if(|word| is_none(word) || word.starts_with("aks"));
        let gates = wide.next_if(|word| is_none(word) || fraction(word).is_some()).and_then(fraction);
        if gates.is_some_and(|(passed, all)| passed < all) {
            pod.conditions = vec![Condition { kind: "Ready".to_owned(), status: Some(false), message: None }].into();
        }
        *words = wide;
    }
    Some(Item::Pod(pod))
}

/// The STATUS column holds the phase only while no container has anything to add.
pub(super) fn pod_in_state(status: &str, ready: bool, restarts: i64) -> Pod {
    let own = status.strip_prefix("Init:").map_or(status, |own| if is_reason(own) { own } else { "PodInitializing" });
    let has_ended = ENDED.contains(&own) || own.starts_with("ExitCode:") || own.starts_with("Signal:");
    let phase = match status {
        "Completed" | "Succeeded" => "Succeeded",
        "Running" | "NotReady" | "Terminating" | "CrashLoopBackOff" | "RunContainerError" => "Running",
        "Unknown" | "NodeLost" => "Unknown",
        _ if own != status => "Pending",
        _ if has_ended && restarts > 0 => "Running",
        _ if has_ended || FAILED.contains(&status) || status.starts_with("OutOf") => "Failed",
        _ => "Pending",
    };
    let waits = !has_ended
        && (phase == "Pending" && !["Pending", "SchedulingGated"].contains(&status)
            || ["CrashLoopBackOff", "RunContainerError"].contains(&status));
    let container = ContainerStatus {
        ready,
        restarts,
        waiting: waits.then(|| own.to_owned()),
        terminated: has_ended
            .then(|| Termination { reason: Some(own.to_owned()), exit_code: (own == "Completed").then_some(0) }),
        ..ContainerStatus::default()
    };
    Pod {
        meta: Meta { deleting: status == "Terminating", ..Meta::default() },
        phase: Some(phase.to_owned()),
        reason: (status != phase && status != "Completed").then(|| status.to_owned()),
        containers: vec![container],
        ..Pod::default()
    }
}

fn fraction(cell: &str) -> Option<(u16, u16)> {
    let (part, whole) = cell.split_once('/')?;
    Some((part.parse().ok()?, whole.parse().ok()?))
}

/// `STATUS [ROLES] AGE VERSION [INTERNAL-IP … CONTAINER-RUNTIME]`
pub(super) fn node(words: &mut Words<'_>) -> Option<Item> {
    let mut node = node_in_state(words.next()?)?;
    words.next_if(|roles| !is_age(roles));
    words.next_if(is_age)?;
    node.version = words.next_if(|word| word.starts_with("v1.")).and_then(Version::parse);
    let mut wide = *words;
    if (is_address(wide.peek()) || is_none(wide.peek())) && wide.by_ref().take(12).any(|word| word.contains("://")) {
        *words = wide;
    }
    Some(Item::Node(node, None))
}

pub(super) fn node_in_state(status: &str) -> Option<Node> {
    // Before the ROLES column there was `Ready,agent`.
    let readiness = status.split(',').next()?;
    let (_, holds) = [("Ready", Some(true)), ("NotReady", Some(false)), ("Unknown", None)]
        .into_iter()
        .find(|(word, _)| *word == readiness)?;
    let conditions = vec![Condition { kind: "Ready".to_owned(), status: holds, ..Condition::default() }];
    Some(Node { cordoned: Some(status.contains(",SchedulingDisabled")), conditions, ..Node::default() })
}

/// `MIN-AVAILABLE MAX-UNAVAILABLE ALLOWED-DISRUPTIONS AGE`
pub(super) fn budget(words: &mut Words<'_>) -> Option<Item> {
    let is_bound = |word: &str| word == "N/A" || is_number(word.trim_end_matches('%'));
    let bounds = [words.next_if(is_bound)?, words.next_if(is_bound)?];
    let [min_available, max_unavailable] = bounds.map(|bound| (bound != "N/A").then(|| bound.to_owned()));
    let disruptions_allowed = Some(words.next()?.parse::<i32>().ok().filter(|_| bounds.contains(&"N/A"))?.into());
    words.next_if(is_age);
    Some(Item::Budget(DisruptionBudget {
        min_available,
        max_unavailable,
        disruptions_allowed,
        ..DisruptionBudget::default()
    }))
}

/// `STATUS [VOLUME CAPACITY ACCESS-MODES] [STORAGECLASS] [VOLUMEATTRIBUTESCLASS] AGE [VOLUMEMODE]`
pub(super) fn claim(words: &mut Words<'_>) -> Option<Item> {
    let status = words.next_if(|word| ["Pending", "Bound", "Lost", "Terminating"].contains(&word))?;
    let mut claim = Claim { meta: Meta { deleting: status == "Terminating", ..Meta::default() }, ..Claim::default() };
    let mut bound = *words;
    if let Some((volume, size)) = bound.next_if(is_name).zip(bound.next_if(is_size)) {
        (claim.volume, claim.request) = (Some(volume.to_owned()), Quantity::parse(size).filter(|size| size.milli > 0));
        claim.access_modes = bound.next_if(is_access_modes).map(access_modes).unwrap_or_default();
        *words = bound;
    }
    claim.phase =
        if claim.meta.deleting { claim.volume.as_ref().map(|_| "Bound") } else { Some(status) }.map(str::to_owned);
    claim.storage_class = last_cells(words)?;
    Some(Item::Claim(claim))
}

/// `CAPACITY ACCESS-MODES RECLAIM-POLICY STATUS [CLAIM] [STORAGECLASS] [VOLUMEATTRIBUTESCLASS] AGE [VOLUMEMODE]`
pub(super) fn volume(words: &mut Words<'_>) -> Option<Item> {
    let capacity = Quantity::parse(words.next_if(is_size)?);
    let access_modes = access_modes(words.next_if(is_access_modes)?);
    let retained = words.next_if(is_reason)? == "Retain";
    let status = words.next_if(is_reason)?;
    let claim = words.next_if(|word| word.contains('/')).and_then(|claim| claim.split_once('/'));
    Some(Item::Volume(Volume {
        meta: Meta { deleting: status == "Terminating", ..Meta::default() },
        phase: (status != "Terminating").then(|| status.to_owned()),
        claim: claim.map(|(namespace, name)| (namespace.to_owned(), name.to_owned())),
        storage_class: last_cells(words)?,
        access_modes,
        capacity,
        retained,
        ..Volume::default()
    }))
}

/// Takes the cells from the storage class on, and gives that.
fn last_cells(words: &mut Words<'_>) -> Option<Option<String>> {
    let class = words.next_if(|word| is_name(word) && !is_age(word));
    words.next_if(|word| !is_age(word));
    words.next_if(is_age)?;
    words.next_if(|word| word == "Filesystem" || word == "Block");
    Some(class.map(str::to_owned))
}

fn is_size(word: &str) -> bool {
    !is_age(word) && Quantity::parse(word).is_some()
}

fn is_access_modes(word: &str) -> bool {
    !access_modes(word).is_empty()
}

pub(super) fn access_modes(cell: &str) -> Vec<String> {
    let long = |short| ACCESS_MODES.iter().find(|(own, _)| *own == short).map(|(_, long)| (*long).to_owned());
    cell.split(',').filter_map(long).collect()
}

/// `[(default)] PROVISIONER RECLAIMPOLICY VOLUMEBINDINGMODE ALLOWVOLUMEEXPANSION AGE`
pub(super) fn storage_class(words: &mut Words<'_>) -> Option<Item> {
    let is_default = words.next_if(|word| word == "(default)").is_some();
    let provisioner = words.next()?.to_owned();
    words.next_if(is_reason)?;
    let mode = words.next_if(|word| word == "Immediate" || word == "WaitForFirstConsumer")?;
    words.next_if(|word| word == "true" || word == "false");
    words.next_if(is_age);
    let waits_for_consumer = mode != "Immediate";
    Some(Item::StorageClass(StorageClass { provisioner, waits_for_consumer, is_default, ..StorageClass::default() }))
}

/// `STATUS AGE`
pub(super) fn namespace(words: &mut Words<'_>) -> Option<Item> {
    let status = words.next_if(|word| word == "Active" || word == "Terminating")?;
    words.next_if(is_age)?;
    Some(Item::Namespace(Namespace {
        meta: Meta { deleting: status != "Active", ..Meta::default() },
        conditions: Vec::new(),
    }))
}

/// `READY [UP-TO-DATE AVAILABLE] AGE`, or `DESIRED CURRENT READY … AGE`
pub(super) fn workload(kind: &str, words: &mut Words<'_>) -> Option<Item> {
    let first = words.next()?;
    let (ready, wanted) = fraction(first).or_else(|| Some((words.nth(1)?.parse().ok()?, first.parse().ok()?)))?;
    let (wanted, ready) = (i64::from(wanted), i64::from(ready));
    let updated = words.peek().parse::<i64>().ok().filter(|_| kind == "Deployment" && first.contains('/'));
    words.by_ref().take(6).find(|word| is_age(word))?;
    let outdated = updated.map_or(0, |updated| wanted - updated.clamp(0, wanted));
    let (replicas, state) = (Some(wanted), Some(WorkloadState::Replicas { wanted, ready, outdated }));
    let kind = kind.to_owned();
    Some(Item::Workload(Workload { kind, replicas, ready_replicas: Some(ready), state, ..Workload::default() }))
}

/// `[STATUS] COMPLETIONS [DURATION] AGE`
pub(super) fn job(words: &mut Words<'_>) -> Option<Item> {
    let status = words.next_if(is_reason);
    let (done, wanted) = fraction(words.next()?)?;
    // `0/1 of 3`, where several pods share a queue of work.
    if words.next_if(|word| word == "of").is_some() {
        words.next();
    }
    let duration = seconds(words.next_if(is_age)?).unwrap_or(0);
    words.next_if(is_age);
    let state = match status {
        Some("Failed" | "FailureTarget") => WorkloadState::Failed,
        _ if done >= wanted => WorkloadState::Done,
        Some("Complete" | "SuccessCriteriaMet") => WorkloadState::Done,
        Some("Suspended") => WorkloadState::Working,
        // A table shows no failed tries, and an old one shows a Job that has given up like one that runs.
        Some("Running") if duration < Moment::DAY => WorkloadState::Working,
        _ => WorkloadState::Unclear,
    };
    let kind = "Job".to_owned();
    Some(Item::Workload(Workload { kind, ready_replicas: Some(0), state: Some(state), ..Workload::default() }))
}

/// The cell of `--show-labels`.
pub(super) fn labels(cell: &str) -> Labels {
    let pairs = cell.split(',').filter_map(|pair| pair.split_once('='));
    pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}
