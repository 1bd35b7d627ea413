//! One finding for a workload, however many of its pods are in trouble.

use foldhash::HashMap;

use crate::finding::workload_name;
use crate::rules::functions::prelude::*;
use crate::rules::support::controller;

/// More workloads than a report would show are not worded one by one.
const WORKLOADS_WORDED: usize = 200;

/// A pod in trouble: the word that shows it, and the container where it is one container's.
pub(super) struct Troubled<'f> {
    pub pod: &'f Pod,
    pub container: Option<&'f ContainerStatus>,
    pub word: &'f str,
}

/// The container that waits for one of these reasons. A table puts `Init:` before that of an init container.
pub(super) fn waiting_for<'f>(pod: &'f Pod, reasons: &[&str]) -> Option<Troubled<'f>> {
    let among = |reason: &'f Option<String>| {
        reason.as_deref().map(|reason| reason.trim_start_matches("Init:")).filter(|reason| reasons.contains(reason))
    };
    let in_container = pod.containers.iter().find_map(|container| Some((Some(container), among(&container.waiting)?)));
    let (container, word) = in_container.or_else(|| Some((pod.containers.first(), among(&pod.reason)?)))?;
    Some(Troubled { pod, container, word })
}

/// One finding for each workload that has pods in trouble. `word` is given the first of them, and its finding.
pub(super) fn per_workload<'f>(
    cx: &Context<'f>,
    trouble: &dyn Fn(&'f Pod) -> Option<Troubled<'f>>,
    word: &dyn Fn(&Troubled<'f>, Found) -> Found,
) -> Vec<Found> {
    let (mut findings, mut index_of) = (Vec::<Found>::new(), HashMap::default());
    let mut all: Vec<Troubled<'f>> = cx.facts.kubernetes.pods.iter().filter_map(trouble).collect();
    // A replica whose trouble is over must not speak for one whose trouble is not.
    all.order_by_key(|Troubled { container, .. }| {
        let ready = container.filter(|container| container.ready);
        ready.map(|ready| ready.last_restart.and_then(|last| last.before(Some(cx.facts.kubernetes.now.unwrap_or(0)))))
    });
    for troubled in all {
        let meta = &troubled.pod.meta;
        let key = format!("{}/{}", meta.namespace.as_deref().unwrap_or(""), workload_name(&meta.name));
        let index = *index_of.entry(key).or_insert(findings.len().min(WORKLOADS_WORDED - 1));
        match findings.get_mut(index) {
            Some(found) => found.others.push(meta.reference("Pod")),
            None => findings.push(word(&troubled, first_of_workload(cx, &troubled))),
        }
    }
    findings
}

fn first_of_workload(cx: &Context<'_>, Troubled { pod, container, word }: &Troubled<'_>) -> Found {
    let span = cx.cite_text(pod.meta.span, word).unwrap_or_else(|| cx.cite(pod.meta.span, "status"));
    let found = Found::at(span)
        .about(pod.meta.reference("Pod"))
        .set_known("container", container.map(|container| &container.name).filter(|name| !name.is_empty()))
        .set_known("image", container.and_then(|container| container.image.as_ref()));
    found
        .on_node(pod.node.as_deref())
        .set_known("workload", controller(&pod.meta.reference("Pod"), pod.meta.owner.as_deref()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn replicas_are_one_finding_and_another_workload_is_not() {
        let pod = |name: &str| {
            let message = format!("back-off 5m0s restarting failed container=app pod={name}_shop(uid-{name})");
            let waiting = serde_json::json!({"reason": "CrashLoopBackOff", "message": message});
            serde_json::json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": "shop"},
                "status": {"phase": "Running", "containerStatuses": [{"name": "app", "state": {"waiting": waiting}}]}})
        };
        let items = ["cart-0", "cart-1", "cart-2", "till-0"].map(pod);
        let report = crate::diagnose(&serde_json::json!({"kind": "List", "items": items}).to_string()).unwrap();
        let found: Vec<_> = report.findings.iter().map(|found| (&*found.subject.name, found.others.len())).collect();
        assert_eq!(found, [("shop/cart-0", 2), ("shop/till-0", 0)]);
        assert!(report.notes.iter().all(|note| note.kind != "unexplained"));
    }
}
