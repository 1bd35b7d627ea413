//! Workloads that lack pods, Jobs that fail, and claims and volumes that are lost.

use foldhash::HashSet;

use super::messages::with_log;
use crate::rules::functions::prelude::*;

pub(crate) fn lacking_replicas(cx: &Context<'_>) -> Vec<Found> {
    let unwell = || cx.facts.kubernetes.workloads.iter().filter_map(|workload| Some((workload, lack(workload)?)));
    let deployments: HashSet<ObjectRef> =
        unwell().filter(|(own, _)| own.kind == "Deployment").map(|(own, _)| own.meta.reference("Deployment")).collect();
    let repeats_its_deployment = |set: &Workload| {
        let deployment = |(name, _)| ObjectRef::new("Deployment", set.meta.namespace.as_deref(), name);
        set.kind == "ReplicaSet"
            && set.meta.name.rsplit_once('-').is_some_and(|own| deployments.contains(&deployment(own)))
    };
    let finding = |(workload, (case, ready, wanted)): (&Workload, (&'static str, i64, i64))| {
        of_workload(cx, workload, &format!("{ready}/{wanted}")).case(case).set("ready", ready).set("wanted", wanted)
    };
    unwell().filter(|(workload, _)| !repeats_its_deployment(workload)).map(finding).collect()
}

fn lack(workload: &Workload) -> Option<(&'static str, i64, i64)> {
    let Some(WorkloadState::Replicas { wanted: wanted @ 1.., ready, outdated }) = workload.state else { return None };
    let case = match ready {
        0 => "down",
        _ if ready < wanted => "short",
        _ if outdated > 0 => "rolling",
        _ => return None,
    };
    Some((case, ready, wanted))
}

pub(crate) fn failed_jobs(cx: &Context<'_>) -> Vec<Found> {
    let finding = |job: &Workload| match job.state? {
        WorkloadState::Failed if job.kind == "CronJob" => {
            Some(of_workload(cx, job, "lastSuccessfulTime").case("last-run-failed"))
        }
        WorkloadState::Failed => Some(of_workload(cx, job, "Failed")),
        WorkloadState::Retrying(failed) => Some(of_workload(cx, job, "Failed").case("retrying").set("failed", failed)),
        _ => None,
    };
    cx.facts.kubernetes.workloads.iter().filter_map(finding).map(|found| with_log(cx, found)).collect()
}

/// Its proof is `word` where the workload has it, else its status.
fn of_workload(cx: &Context<'_>, Workload { kind, meta, .. }: &Workload, word: &str) -> Found {
    let status = cx.cite(meta.span, "status");
    let span = cx.cite_text(status, word).or_else(|| cx.cite_text(meta.span, word)).unwrap_or(status);
    let found = Found::at(span).about(meta.reference(kind)).set("name", &meta.name);
    found.set("workload", format!("{}/{}", kind.to_ascii_lowercase(), meta.name))
}

pub(crate) fn lost_volumes(cx: &Context<'_>) -> Vec<Found> {
    let found = |meta: &Meta, kind, phase| {
        let span = cx.cite(meta.span, "status.phase");
        Found::at(cx.cite_text(span, phase).unwrap_or(span)).about(meta.reference(kind)).set("name", &meta.name)
    };
    let objects = &cx.facts.kubernetes;
    let claims =
        objects.claims.iter().filter(|claim| claim.phase.as_deref() == Some("Lost")).map(|claim| {
            found(&claim.meta, "PersistentVolumeClaim", "Lost").set_known("volume", claim.volume.as_ref())
        });
    let volumes = objects.volumes.iter().filter(|volume| volume.phase.as_deref() == Some("Failed"));
    claims
        .chain(volumes.map(|volume| found(&volume.meta, "PersistentVolume", "Failed").case("not-reclaimed")))
        .collect()
}
