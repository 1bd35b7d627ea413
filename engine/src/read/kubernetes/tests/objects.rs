use super::*;

#[test]
fn json_and_yaml_give_the_same_facts() {
    let [json, yaml] = ["json", "yaml"].map(|form| printed(&format!("get-nodes-pods-events.{form}")));
    assert_eq!(unplaced(&facts(&json).kubernetes), unplaced(&facts(&yaml).kubernetes));
    let expected =
        ["Unschedulable", "FailedScheduling"].map(|reason| format!("Pod default/web-0 {reason}: {UNSCHEDULABLE}"));
    assert_eq!(failures(&json), expected);
    assert_eq!(failures(&yaml), expected);
    assert!(paste(&json).is_understood() && paste(&yaml).is_understood());
}

#[test]
fn reads_nodes_with_their_pools_and_cluster() {
    let text = printed("get-nodes.json");
    let facts = facts(&text);
    let node = &facts.kubernetes.nodes[2];
    let taint = &node.taints.as_ref().unwrap()[0];
    assert_eq!(
        (taint.to_string().as_str(), &*taint.span.text(&sources(&text))),
        ("agentpool=user:NoSchedule", "\"agentpool\"")
    );
    assert_eq!((node.cordoned, node.version.unwrap().minor), (Some(false), 34));
    assert_eq!(
        facts.pools.iter().map(|pool| (&*pool.name, pool.is_system())).collect::<Vec<_>>(),
        [("system", true), ("user", false)]
    );
    assert_eq!(facts.pools[0].vm_size().value(), Some("Standard_D4ds_v5"));
    assert_eq!(facts.pools[0].taints(), None);
    assert_eq!(
        (facts.cluster.name.unwrap().as_str(), facts.cluster.resource_group.unwrap().as_str()),
        ("aks-shop", "rg-shop")
    );
}

#[test]
fn every_form_of_events_gives_the_one_failure() {
    for file in ["get-events-events.k8s.io-v1.json", "get-events-watch-concatenated.json", "kubectl-events.json"] {
        assert_eq!(
            failures(&printed(file)),
            [format!("Pod default/web-0 FailedScheduling: {UNSCHEDULABLE}")],
            "{file}"
        );
    }
}

#[test]
fn reads_a_dump_whose_items_name_no_kind() {
    let objects = facts(&printed("cluster-info-dump-default-namespace.txt")).kubernetes;
    assert_eq!((objects.nodes.len(), objects.pods.len(), objects.workloads.len()), (3, 1, 0));
    assert!(paste(&printed("cluster-info-dump-default-namespace.txt")).is_understood());
    assert_eq!(unplaced(&objects.pods), unplaced(&facts(&printed("get-pod.json")).kubernetes.pods));
}

#[test]
fn a_cut_spec_proves_nothing() {
    let json = printed("get-nodes.json");
    let cut = paste(&json[..json.rfind("\"taints\"").unwrap()]);
    let taints: Vec<_> = cut.clusters[0].kubernetes.nodes.iter().map(|node| node.taints.is_some()).collect();
    assert_eq!(taints, [true, true, false]);
    assert_eq!(cut.remarks[0].kind, "cut-off");

    let yaml = printed("get-pod.yaml");
    let pod = facts(&yaml[..yaml.find("  tolerations:").unwrap()]).kubernetes.pods.remove(0);
    assert!(pod.spec.unwrap().cut_off && !pod.node_known);
}

#[test]
fn a_bare_status_takes_its_name_from_the_command() {
    let yaml = printed("get-pod.yaml");
    let text = format!("$ kubectl get pod web-0 -n shop -o yaml\n{}", &yaml[yaml.find("\nstatus:").unwrap()..]);
    assert_eq!(failures(&text), [format!("Pod shop/web-0 Unschedulable: {UNSCHEDULABLE}")]);
}

#[test]
fn reads_the_status_of_any_kind_and_keeps_no_secret() {
    let text = "\
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: tls, namespace: shop}
status:
  conditions:
  - {type: Ready, status: 'False', reason: Denied, message: 'the issuer isn''t ready'}
---
apiVersion: v1
kind: Secret
metadata: {name: db}
stringData: {error: hunter2}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  annotations: {note: hunter2}
spec:
  replicas: 2
  template:
    spec:
      containers:
      - name: api
        env: [{name: KEY, value: hunter2}]
        resources: {requests: {cpu: 1}}
";
    assert_eq!(failures(text), ["Certificate shop/tls Denied: the issuer isn't ready"]);
    let facts = facts(text);
    assert!(!format!("{facts:?}").contains("hunter2"));
    assert_eq!(facts.kubernetes.workloads[0].template.as_ref().unwrap().containers[0].requests[0].1.milli, 1000);
}

#[test]
fn a_later_snapshot_makes_the_trouble_history() {
    let pending = printed("get-nodes-pods-events.json");
    let running = "kind: Pod\nmetadata: {name: web-0, namespace: default}\n\
                   spec: {nodeName: aks-user-1-vmss0, containers: [{name: web}]}\nstatus: {phase: Running}\n";
    let both = format!("{pending}\n{running}");
    assert_eq!(failures(&both), [""; 0]);
    assert_eq!(facts(&both).kubernetes.pods.len(), 1);
    assert_eq!(failures(&format!("{running}\n{pending}")).len(), 2);
}

#[test]
fn what_only_looks_like_an_object_stays_text() {
    let texts = [
        r#"Error: failed to patch {"spec":{"containers":[{"name":"web"}]}}: admission webhook denied it"#,
        r#"{"kind":"Event","apiVersion":"audit.k8s.io/v1","responseStatus":{"message":"pods is forbidden"}}"#,
        r#"{"kind":"Status","apiVersion":"v1","metadata":{},"status":"Failure","message":"Unauthorized"}"#,
    ];
    for text in texts {
        assert_eq!(failures(text), [format!("? ?: {text}")]);
    }
}

#[test]
fn reads_the_taints_that_jq_picked_out() {
    let text = r#"{"name": "aks-gpu-1-vmss0", "taints": [{"effect": "NoSchedule", "key": "sku", "value": "gpu"}]}"#;
    let node = facts(text).kubernetes.nodes.remove(0);
    assert_eq!(
        (node.pool(), node.taints.as_ref().unwrap()[0].to_string().as_str()),
        (Some("gpu"), "sku=gpu:NoSchedule")
    );
}
