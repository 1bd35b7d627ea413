//! Objects that were asked to go and are still there.

use foldhash::HashSet;

use super::replicas::{self, Troubled};
use crate::finding::workload_name;
use crate::rules::functions::prelude::*;

pub(crate) fn about_namespace(_: &Context<'_>, hit: &Hit<'_>, found: Found) -> Option<Found> {
    let about = hit.message.about.as_ref().filter(|about| about.kind == "Namespace" && !about.name.is_empty());
    let name = hit.get("namespace").or(about.map(|about| about.name.as_str()));
    let found = name.into_iter().fold(found, |found, name| found.about(ObjectRef::new("Namespace", None, name)));
    Some(found.set_known("namespace", name))
}

pub(crate) fn terminating_objects(cx: &Context<'_>) -> Vec<Found> {
    let kubernetes = &cx.facts.kubernetes;
    let namespaces = kubernetes.namespaces.iter().map(|one| (&one.meta, "Namespace", "namespace"));
    let claims = kubernetes.claims.iter().map(|one| (&one.meta, "PersistentVolumeClaim", "in-use"));
    let volumes = kubernetes.volumes.iter().map(|one| (&one.meta, "PersistentVolume", "in-use"));
    let finding = |(meta, kind, case): (&Meta, &str, &'static str)| {
        let span = cx.cite_text(meta.span, "Terminating");
        let span = span.unwrap_or_else(|| cx.cite(meta.span, "metadata.deletionTimestamp"));
        let found = Found::at(span).case(case).about(meta.reference(kind)).severity(Severity::Warning);
        let found = found.set("kind", kind.to_ascii_lowercase()).set("name", &meta.name);
        found.set_known("namespace", (kind == "Namespace").then_some(&meta.name))
    };
    namespaces.chain(claims).chain(volumes).filter(|(meta, ..)| meta.deleting).map(finding).chain(pods(cx)).collect()
}

fn pods<'f>(cx: &Context<'f>) -> Vec<Found> {
    let kubernetes = &cx.facts.kubernetes;
    if !kubernetes.pods.iter().any(|pod| pod.meta.deleting) {
        return Vec::new();
    }

    let down: HashSet<&str> =
        kubernetes.nodes.iter().filter(|node| is_down(node)).map(|node| node.meta.name.as_str()).collect();
    let live: HashSet<&str> =
        kubernetes.pods.iter().filter(|pod| !pod.meta.deleting).map(|pod| workload_name(&pod.meta.name)).collect();
    let terminating = |pod: &'f Pod| {
        let word = if pod.meta.deleting_since.is_some() { "deletionTimestamp" } else { "Terminating" };
        pod.meta.deleting.then_some(Troubled { pod, container: None, word })
    };
    replicas::per_workload(cx, &terminating, &|Troubled { pod, .. }, found| {
        let found =
            found.set("kind", "pod").set("name", &pod.meta.name).set_known("finalizer", pod.meta.finalizers.first());
        if pod.node.as_deref().is_some_and(|node| down.contains(node)) {
            return found.case("node-down");
        }
        if !pod.meta.finalizers.is_empty() {
            return found.case("held");
        }
        if let Some(age) = pod.meta.deleting_since.as_ref().filter(|age| age.contains(['m', 'h', 'd'])) {
            return found.set("overdue", age).confidence(Confidence::Likely);
        }
        let is_rollout = live.contains(workload_name(&pod.meta.name));
        found.severity(if is_rollout { Severity::Info } else { Severity::Warning })
    })
}

fn is_down(node: &Node) -> bool {
    let is_sign =
        |taint: &Taint| ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"].contains(&&*taint.key);
    node.condition("Ready")
        .map_or_else(|| node.taints.iter().flatten().any(is_sign), |ready| ready.status != Some(true))
}
