//! Ties the error that ends a log to the pod or the Job that it brought down.

use crate::finding::Owner;
use crate::rules::functions::prelude::*;

const QUOTED_BYTES: usize = 300;
/// Squashed. They show that a tool of the user's has failed, and not an application.
const OF_TOOLS: &[&str] = &[
    "azure/cli",
    "azurecli",
    "knack",
    "azext_",
    "errorfromserver",
    "connecttotheserver",
    "connectiontotheserver",
    "memcache.go",
];
/// Events are often pasted as loose lines too.
const OF_KUBELET: &[&str] =
    &["kubelet", "probe failed", "rpc error", "Volume.", "OCI runtime", "containerd", "Failed to pull"];

/// Keeps a match only where it is a part of the error that an application's log ends with.
pub(crate) fn if_fatal(cx: &Context<'_>, hit: &Hit<'_>, found: Found) -> Option<Found> {
    let ending = hit.message.ending.as_ref().filter(|ending| ending.block.contains(&hit.before().len()))?;
    let (found, has_failed) = of_application(cx, hit, ending, found)?;
    Some(match has_failed {
        true => found,
        false if has_ended(hit, ending) => found.confidence(Confidence::Likely),
        false => found.confidence(Confidence::Likely).severity(Severity::Warning),
    })
}

/// Whether the log by itself shows that its program has ended.
fn has_ended(hit: &Hit<'_>, ending: &Ending) -> bool {
    ending.is_fatal || ending.has_trace || hit.command.is_some_and(|it| it.has("--previous") || it.has("-p"))
}

/// The last error of each log whose program is known to have ended.
pub(crate) fn last_errors<'f>(cx: &Context<'f>) -> Vec<Found> {
    let found = |message: &'f Message| {
        let hit = Hit::at(cx.facts, message, message.ending.as_ref()?.line.clone());
        let ending = hit.message.ending.as_ref()?;
        let (mut found, has_failed) = of_application(cx, &hit, ending, Found::of(&hit).about_named_pod(cx, &hit))?;
        found.explains.push(message.span());
        let is_tied = message.log_of.is_some();
        let has_ended = has_ended(&hit, ending);
        (has_ended && (is_tied || has_failed) || is_tied && has_failed).then_some(found)
    };
    cx.facts.messages.iter().filter_map(found).collect()
}

/// Also whether the paste shows that the application has failed.
fn of_application(cx: &Context<'_>, hit: &Hit<'_>, ending: &Ending, found: Found) -> Option<(Found, bool)> {
    let message = hit.message;
    let has_failed = has_failed(cx, found.subject.as_ref());
    let is_log = match hit.application() {
        Some(_) => hit.command.is_none_or(|command| !command.is("kubectl exec")),
        None => {
            let lists = |command: &Command| command.is("kubectl get") || command.is("kubectl describe");
            message.speakers.has_none_but(Speaker::Kubectl)
                && hit.command.is_none_or(lists)
                && !OF_TOOLS.iter().any(|mark| message.squashed().contains(mark))
                && !OF_KUBELET.iter().any(|mark| hit.line().contains(mark))
                && (ending.has_trace || has_failed == Some(true) && !hit.line().starts_with("error: "))
        }
    };
    let line = message.as_str().part(ending.line.clone());
    let shown = line.part(..line.floor_char_boundary(QUOTED_BYTES));
    let found = found.set("line", format!("{shown}{}", if shown.len() < line.len() { "…" } else { "" }));
    (is_log && has_failed != Some(false)).then_some((found, has_failed.is_some()))
}

/// Nothing where the paste does not show it. One that was killed for its memory did not fail by itself.
fn has_failed(cx: &Context<'_>, subject: Option<&ObjectRef>) -> Option<bool> {
    const SEARCHED: usize = 500;
    let owner = Owner::of(subject?);
    let is_own = |object: &ObjectRef| Owner::of(object).may_be(owner);
    let objects = &cx.facts.kubernetes;
    let has_died = |one: &ContainerStatus| {
        let last = one.terminated.as_ref().or(one.last_terminated.as_ref());
        (!one.ready || one.restarts > 0) && last.is_none_or(|last| last.reason.as_deref() != Some("OOMKilled"))
    };
    let is_down = |pod: &Pod| pod.phase.as_deref() != Some("Succeeded") && pod.containers.iter().any(has_died);
    let pods = objects.pods.iter().filter(|pod| !pod.containers.is_empty() && pod.meta.name.starts_with(owner.name));
    let by_pods = pods.filter(|pod| is_own(&pod.meta.reference("Pod"))).map(is_down).max();
    let is_failed_job = |job: &Workload| {
        matches!(job.state, Some(WorkloadState::Failed | WorkloadState::Retrying(_)))
            && is_own(&job.meta.reference(&job.kind))
    };
    let is_back_off = |message: &Message| {
        ["restartingfailed", "backofflimit"].iter().any(|words| message.squashed().contains(words))
            && message.about.as_ref().is_none_or(is_own)
    };
    let by_others =
        objects.workloads.iter().any(is_failed_job) || cx.facts.messages.iter().take(SEARCHED).any(is_back_off);
    by_pods.or(by_others.then_some(true))
}
