use std::sync::Arc;

use super::*;
use crate::facts::{Kubernetes, Meta, PodSpec, Wiring, WorkloadState};

/// Without what `describe` does not print, and in the order in which it prints the rest.
fn comparable(text: &str) -> Kubernetes {
    let mut objects = facts(text).kubernetes;
    let plain_spec = |spec: &mut Option<Arc<PodSpec>>| {
        let spec = Arc::make_mut(spec.as_mut().unwrap());
        (spec.affinity_unknown, spec.scheduler_name) = (false, None);
        spec.containers.iter_mut().flat_map(|container| &mut container.ports).for_each(|port| port.name.clear());
        spec.tolerations.sort_by_key(|toleration| toleration.key.clone());
    };
    for pod in &mut objects.pods {
        plain_spec(&mut pod.spec);
        pod.started = None;
        std::sync::Arc::make_mut(&mut pod.conditions).iter_mut().for_each(|condition| condition.message = None);
    }
    objects.workloads.iter_mut().for_each(|workload| plain_spec(&mut workload.template));
    // Only `describe` says that no replica is updated. The object leaves a 0 out.
    objects.workloads.iter_mut().for_each(|workload| {
        if let Some(WorkloadState::Replicas { outdated, .. }) = &mut workload.state {
            *outdated = 0;
        }
    });
    objects.nodes.iter_mut().for_each(|node| node.allocated = None);
    // It gives ages in place of times, and a Service's endpoints, which the object lacks.
    objects.now = None;
    for wired in &mut objects.wired {
        if let Wiring::Service(service) = &mut wired.wiring {
            service.addresses = None;
        }
    }
    objects
        .claims
        .iter_mut()
        .filter(|claim| claim.volume.is_none())
        .for_each(|claim| (claim.request, claim.access_modes) = (None, vec![]));
    let unlabelled = objects
        .budgets
        .iter_mut()
        .map(|budget| &mut budget.meta)
        .chain(objects.storage_classes.iter_mut().map(|class| &mut class.meta));
    unlabelled.for_each(|meta: &mut Meta| meta.labels = None);
    objects
}

fn assert_same(left: &str, right: &str) {
    let [left, right] = [left, right].map(|text| unplaced(&comparable(text)));
    let differs = left.bytes().zip(right.bytes()).position(|(own, other)| own != other);
    if let Some(at) = differs.map(|at| at.saturating_sub(150)) {
        panic!("{:.300}\n{:.300}", &left[at..], &right[at..]);
    }
}

#[test]
fn gives_the_facts_that_json_and_yaml_give() {
    for (described, whole) in [
        ("describe-nodes.txt", "get-nodes.json"),
        ("describe-pod.txt", "get-pod.json"),
        ("troubled/describe.txt", "troubled/get.yaml"),
    ] {
        let (described, whole) = (printed(described), printed(whole));
        assert_same(&described, &whole);
        assert_same(&squeezed(&described), &whole);
        assert!(paste(&described).is_understood());
    }
}

#[test]
fn gives_the_failures_that_yaml_gives() {
    let sorted = |text: &str| {
        let mut failures: Vec<_> = failures(text).iter().map(|failure| joined(failure)).collect();
        failures.sort();
        failures
    };
    let (described, expected) = (printed("troubled/describe.txt"), sorted(&printed("troubled/get.yaml")));
    assert_eq!(expected.len(), 6);
    assert_eq!(sorted(&described), expected);
    assert_eq!(sorted(&squeezed(&described)), expected);
    assert!(!format!("{:?}", facts(&described)).contains("hunter2"));
}

#[test]
fn reads_what_a_node_has_allocated_in_both_layouts() {
    let allocated = |text: &str| {
        let node = facts(text).kubernetes.nodes.remove(0);
        node.allocated
            .unwrap()
            .into_iter()
            .filter(|(_, amount)| amount.milli > 0)
            .map(|(name, amount)| (name, amount.milli))
            .collect::<Vec<_>>()
    };
    let old = "Non-terminated Pods: (2 in total)\nAllocated resources:\n  CPU Requests  CPU Limits  Memory Requests  Memory Limits\n  \
               ------------  ----------  ---------------  -------------\n  200m (5%)     3 (77%)     70Mi (0%)        500Mi (3%)\n";
    let expected = [("cpu".to_owned(), 200), ("memory".to_owned(), 73_400_320_000), ("pods".to_owned(), 2000)];
    assert_eq!(allocated(&printed("describe-nodes.txt")), expected);
    assert_eq!(allocated(old), expected);
}

#[test]
fn a_part_shows_only_what_it_shows() {
    let part = "    State:          Waiting\n      Reason:       CrashLoopBackOff\n    Last State:     Terminated\n      \
                Reason:       OOMKilled\n      Exit Code:    137\n    Restart Count:  4\n";
    let pod = facts(part).kubernetes.pods.remove(0);
    let container = &pod.containers[0];
    assert_eq!((container.waiting.as_deref(), container.restarts), (Some("CrashLoopBackOff"), 4));
    assert_eq!(container.last_terminated.as_ref().unwrap().exit_code, Some(137));
    assert!(pod.spec.is_none() && !pod.node_known && !paste(part).is_understood());

    let whole = printed("describe-pod.txt");
    let pod = facts(&whole[..whole.find("Tolerations:").unwrap()]).kubernetes.pods.remove(0);
    assert!(pod.spec.unwrap().cut_off && pod.node_known);
}

#[test]
fn reads_what_grep_leaves_of_nodes() {
    let text = "Name:   aks-a-1-vmss0\nTaints: sku=gpu:NoSchedule\nName:   aks-b-1-vmss0\nTaints: <none>\n";
    let nodes = facts(text).kubernetes.nodes;
    let taints: Vec<_> =
        nodes.iter().map(|node| (node.meta.name.as_str(), node.taints.as_ref().unwrap().len())).collect();
    assert_eq!(taints, [("aks-a-1-vmss0", 1), ("aks-b-1-vmss0", 0)]);
}

#[test]
fn an_error_after_a_cut_block_is_not_swallowed() {
    let whole = printed("describe-pod.txt");
    for cut in ["    Environment:", "    Mounts:", "Conditions:", "QoS Class:", "Events:"] {
        for text in [whole.clone(), squeezed(&whole)] {
            let text = format!(
                "{}Error: UPGRADE FAILED: context deadline exceeded\n",
                &text[..text.find(cut.trim()).unwrap()].trim_end_matches(' ')
            );
            assert_eq!(failures(&text), ["? ?: Error: UPGRADE FAILED: context deadline exceeded"], "{cut}");
        }
    }
}

#[test]
fn reads_the_autoscalers_status_in_every_form() {
    let old = "\
Cluster-autoscaler status at 2021-03-14 09:26:53.5 +0000 UTC:
Cluster-wide:
  Health:      Healthy (ready=3 unready=0 notStarted=0 longNotStarted=0 registered=3 longUnregistered=0)
               LastProbeTime:      2021-03-14 09:26:53.5 +0000 UTC m=+48988.1
  ScaleUp:     NoActivity (ready=3 registered=3)

NodeGroups:
  Name:        aks-data-27182818-vmss
  Health:      Healthy (ready=2 unready=0 (resourceUnready=0) registered=2 cloudProviderTarget=2 (minSize=1, maxSize=5))
  ScaleUp:     Backoff (ready=2 cloudProviderTarget=2)
  ScaleDown:   NoCandidates (candidates=0)
";
    let expected = "[NodeGroup { name: \"aks-data-27182818-vmss\", healthy: Some(true), scale_up: Some(\"Backoff\"), \
                    scale_up_span: , ready: Some(2), target: Some(2), min_size: Some(1), max_size: Some(5), span:  }]";
    let quoted = format!(
        r#"{{"kind": "ConfigMap", "metadata": {{"name": "cluster-autoscaler-status"}}, "data": {{"status": {old:?}}}}}"#
    );
    for text in [old, &squeezed(old), &quoted] {
        assert_eq!(unplaced(&facts(text).kubernetes.node_groups), expected);
    }
    for file in ["autoscaler.json", "autoscaler.yaml", "autoscaler-describe.txt"] {
        let text = printed(&format!("troubled/{file}"));
        let groups = facts(&text).kubernetes.node_groups;
        assert_eq!(groups.len(), 1, "{file}");
        assert_eq!(
            (unplaced(&groups).as_str(), &*groups[0].scale_up_span.text(&sources(&text))),
            (expected, "Backoff")
        );
        let [failure] = &failures(&text)[..] else { panic!("{file}") };
        assert!(failure.starts_with("Pool data OperationNotAllowed: ") && failure.contains("Cores quota"), "{failure}");
    }
}
