//! What a user is told about a pod beside nodes or pools.

use aksplain::{Finding, Report, Request, Severity, Verdict};

const POOL: &str = "kubernetes.azure.com/agentpool";

fn node(pool: &str, number: u8, spec: &str) -> String {
    let name = format!("aks-{pool}-20240101-vmss00000{number}");
    format!(
        "apiVersion: v1\nkind: Node\nmetadata:\n  name: {name}\n  labels: {{{POOL}: {pool}, tier: gold, \
         kubernetes.io/hostname: {name}, topology.kubernetes.io/zone: eastus-{number}, \
         node.kubernetes.io/instance-type: Standard_D2s_v5}}\nspec: {{{spec}}}\n\
         status:\n  allocatable: {{cpu: 1900m, memory: 5Gi, pods: \"30\"}}\n---\n"
    )
}

fn tainted(pool: &str, key: &str) -> String {
    node(pool, 1, &format!("taints: [{{key: {key}, value: \"true\", effect: NoSchedule}}]"))
}

fn container(cpu: &str) -> String {
    format!("containers: [{{name: app, image: app, resources: {{requests: {{cpu: \"{cpu}\"}}}}}}]")
}

fn pending(cpu: &str, spec: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: cart-6d5f7c9b8d-x2x4z\n  namespace: shop\n  \
         ownerReferences: [{{kind: ReplicaSet, name: cart-6d5f7c9b8d, controller: true}}]\n\
         spec: {{{}, {spec}}}\nstatus: {{phase: Pending}}\n---\n",
        container(cpu)
    )
}

fn manifest(replicas: u8, cpu: &str, spec: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: cart}}\nspec:\n  replicas: {replicas}\n  \
         template:\n    metadata: {{labels: {{app: cart}}}}\n    spec: {{{}, {spec}}}\n---\n",
        container(cpu)
    )
}

fn pools(settings: &str) -> String {
    format!(
        r#"{{"name": "shop", "resourceGroup": "rg", "location": "eastus", "dnsPrefix": "s", "agentPoolProfiles": [
            {{"name": "app", "mode": "User", "osType": "Linux", "vmSize": "Standard_D2s_v5", "maxPods": 30,
              "nodeTaints": null, "nodeLabels": null, {settings}}}]}}"#
    )
}

fn request(parts: &[String]) -> Request<'_> {
    parts.iter().fold(Request::new(), |request, part| request.text("paste", part))
}

fn whole(parts: &[String]) -> Report {
    request(parts).complete(true).schedule(None).unwrap()
}

fn finding<'r>(report: &'r Report, rule: &str) -> &'r Finding {
    let found = report.findings.iter().find(|finding| finding.rule == rule);
    found.unwrap_or_else(|| panic!("no {rule} in {}", report.to_text(Default::default())))
}

#[test]
fn every_reason_is_kept_and_one_patch_ends_them_all() {
    let report = whole(&[tainted("app", "batch"), pending("3", "tolerations: [{key: old, operator: Exists}]")]);
    assert_eq!(report.scheduling[0].groups[0].reasons.len(), 2);
    finding(&report, "sched/insufficient-resources");
    let mut fixes = finding(&report, "sched/untolerated-taint").fixes.iter();
    let fix = fixes.find(|fix| fix.patch.is_some()).unwrap();
    let patch = fix.patch.as_ref().unwrap();
    assert!(fix.verified);
    assert_eq!((&*patch.target.kind, &*patch.target.name), ("Deployment", "shop/cart"));
    for part in ["key: old", "key: batch", "value: \"true\"", "cpu: 1900m"] {
        assert!(patch.yaml.contains(part), "{part} in {}", patch.yaml);
    }
}

#[test]
fn nothing_is_verified_or_missing_in_a_partial_paste() {
    let claim = "volumes: [{name: v, persistentVolumeClaim: {claimName: ledger}}]";
    let parts = [tainted("app", "batch"), pending("1", claim)];
    let report = request(&parts).schedule(None).unwrap();
    assert!(report.scheduling[0].groups[0].unknown.contains(&"claim ledger".to_owned()));
    assert_eq!(report.findings.len(), 1);
    assert!(report.findings[0].fixes.iter().all(|fix| !fix.verified));
    assert!(finding(&whole(&parts), "sched/unbound-pvc").title.contains("`ledger`"));
}

#[test]
fn a_dynamic_resource_claim_is_unknown_even_in_a_whole_cluster() {
    let report = whole(&[tainted("app", "batch"), pending("1", "resourceClaims: [{name: gpu}]")]);
    assert!(report.scheduling[0].groups[0].unknown[0].contains("dynamic resource claims"));
    assert!(report.findings[0].fixes.iter().all(|fix| !fix.verified));
}

#[test]
fn near_misses_are_named() {
    let toleration = |rest| format!("tolerations: [{{key: batch, {rest}}}]");
    for (spec, rule, words) in [
        (toleration("value: \"true\", effect: NoExecute"), "sched/untolerated-taint", "the effect `NoExecute`"),
        (toleration("value: \"yes\""), "sched/untolerated-taint", "the value `yes`, not `true`"),
        (
            toleration("operator: Exists") + ", nodeSelector: {teir: gold}",
            "sched/node-affinity",
            "real label `tier=gold`",
        ),
    ] {
        let report = whole(&[tainted("app", "batch"), pending("1", &spec)]);
        assert!(finding(&report, rule).explanation.contains(words), "{words}");
    }
    let report = whole(&[node("app", 1, ""), pending("500", "")]);
    assert!(report.findings[0].title.contains("than any node") && report.findings[0].explanation.contains("`500m`"));
}

#[test]
fn a_mistyped_selector_is_mended_before_a_pool_is_made_to_match_it() {
    let report = whole(&[tainted("app", "batch"), pending("1", "nodeSelector: {tier: gld}")]);
    let best = &finding(&report, "sched/node-affinity").fixes[0];
    assert!(best.title.contains("select `tier=gold`"), "{}", best.title);
}

#[test]
fn a_reserved_pool_is_not_blamed_and_its_price_is_said() {
    let system = tainted("sys", "CriticalAddonsOnly").replace("tier: gold", "kubernetes.azure.com/mode: system");
    let report = whole(&[system.clone(), node("app", 1, "unschedulable: true"), pending("1", "")]);
    assert_eq!(report.findings.iter().map(|finding| &*finding.rule).collect::<Vec<_>>(), ["sched/node-cordoned"]);
    let report = whole(&[system, pending("1", "")]);
    let fixes = &report.findings[0].fixes;
    assert!(fixes[0].commands[0].starts_with("az aks nodepool add"));
    assert!(fixes[1].title.contains("competes with the cluster's own pods"));
}

#[test]
fn a_pool_keeps_its_other_taints() {
    let taints = "taints: [{key: a, value: b, effect: NoSchedule}, {key: c, value: d, effect: NoSchedule}]";
    let report = whole(&[node("app", 1, taints), pending("1", "tolerations: [{key: c, value: d}]")]);
    let mut commands = report.findings[0].fixes.iter().flat_map(|fix| &fix.commands);
    assert!(commands.any(|command| command.ends_with("--name app --node-taints c=d:NoSchedule")));
}

#[test]
fn pools_stand_in_for_their_nodes() {
    let parts = [pools(r#""count": 2"#), manifest(1, "1", "")];
    let report = request(&parts).schedule(None).unwrap();
    let entry = &report.scheduling[0];
    assert_eq!((report.verdict, &*entry.fits[0], entry.groups[0].nodes), (Verdict::Unknown, "app (estimated)", 2));
    let parts = [pools(r#""count": 2"#), manifest(1, "2", "")];
    let report = request(&parts).schedule(None).unwrap();
    assert!(finding(&report, "sched/insufficient-resources").explanation.contains("offers 1900m"));
}

#[test]
fn it_says_why_no_new_node_comes() {
    let scaling = |maximum| format!(r#""count": 1, "enableAutoScaling": true, "minCount": 1, "maxCount": {maximum}"#);
    for (settings, words, command) in [
        (r#""count": 1, "enableAutoScaling": false"#.to_owned(), "autoscaling is off", "--node-count 2"),
        (scaling(1), "its maximum of 1", "--min-count 1 --max-count 2"),
        (r#""count": 1, "powerState": {"code": "Stopped"}"#.to_owned(), "is stopped", "nodepool start"),
        (scaling(3), "may add one", "kubectl uncordon"),
    ] {
        let report = whole(&[pools(&settings), node("app", 1, "unschedulable: true"), pending("1", "")]);
        assert!(report.scheduling[0].groups[0].new_node.as_ref().unwrap().contains(words), "{words}");
        let mut commands = finding(&report, "sched/node-cordoned").fixes.iter().flat_map(|fix| &fix.commands);
        assert!(commands.any(|own| own.contains(command)), "{command}");
    }
}

#[test]
fn a_manifest_alone_raises_no_alarm() {
    let parts = [manifest(3, "64", "schedulingGates: [{name: wait}]")];
    assert!(request(&parts).diagnose().unwrap().findings.is_empty());
    let report = request(&parts).schedule(None).unwrap();
    assert_eq!((report.verdict, report.next.len()), (Verdict::Unknown, 1));
}

#[test]
fn replicas_that_avoid_each_other_need_a_node_each() {
    let apart = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
                 [{labelSelector: {matchLabels: {app: cart}}, topologyKey: kubernetes.io/hostname}]}}";
    let nodes = node("app", 1, "") + &node("app", 2, "");
    let report = whole(&[nodes.clone(), manifest(3, "100m", apart)]);
    let short = finding(&report, "sched/pod-affinity");
    assert_eq!((short.severity, short.title.starts_with("only 2 of the 3")), (Severity::Error, true));
    assert_eq!(whole(&[nodes, manifest(2, "100m", apart)]).verdict, Verdict::Clean);
}

#[test]
fn the_scheduler_is_believed_where_it_saw_more_nodes() {
    let said = "0/4 nodes are available: 1 node(s) had untolerated taint(s), 3 Insufficient memory.".to_owned();
    let report = request(&[tainted("app", "batch"), pending("1", ""), said]).diagnose().unwrap();
    assert_eq!(report.findings[0].rule, "sched/insufficient-resources");
}

#[test]
fn a_pod_that_is_not_there_is_an_error() {
    let parts = [node("app", 1, ""), pending("1", "")];
    let error = request(&parts).schedule(Some("shop/till")).unwrap_err();
    assert!(error.to_string().contains("no pod or workload called shop/till"));
    assert_eq!(request(&parts).schedule(Some("shop/cart-6d5f7c9b8d-x2x4z")).unwrap().scheduling[0].fits.len(), 1);
}

#[test]
fn the_text_has_a_table_of_pools() {
    let text = whole(&[tainted("app", "batch"), node("web", 2, ""), manifest(1, "1", "")]).to_text(Default::default());
    let table = "\
default/cart: fits on 1 of 2 nodes
  POOL  NODES  ANSWER
  app       1  untolerated taint batch=true:NoSchedule
  web       1  fits
";
    assert!(text.starts_with(table), "{text}");
}

#[test]
fn a_sidecars_host_port_counts_from_1_34() {
    let ports = "ports: [{containerPort: 80, hostPort: 80}]";
    let holder = format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: proxy, namespace: shop}}\nstatus: {{phase: Running}}\n\
         spec: {{nodeName: aks-app-20240101-vmss000001, containers: [{{name: proxy, {ports}}}]}}\n"
    );
    let pod = pending("1", &format!("initContainers: [{{name: side, restartPolicy: Always, {ports}}}]"));
    for (version, fits) in [("v1.33.4", 1), ("v1.34.3", 0)] {
        let node =
            node("app", 1, "").replace("status:", &format!("status:\n  nodeInfo: {{kubeletVersion: {version}}}"));
        assert_eq!(whole(&[node, holder.clone(), pod.clone()]).scheduling[0].fits.len(), fits, "{version}");
    }
}

#[test]
fn a_new_node_brings_its_daemon_sets_into_its_zone() {
    let agent = "apiVersion: v1\nkind: Pod\nstatus: {phase: Running}\n\
                 metadata: {name: agent, namespace: shop, labels: {app: agent}, \
                 ownerReferences: [{kind: DaemonSet, name: agent, controller: true}]}\n\
                 spec: {nodeName: aks-app-20240101-vmss000001, containers: [{name: agent}]}\n";
    let apart = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
                 [{labelSelector: {matchLabels: {app: agent}}, topologyKey: topology.kubernetes.io/zone}]}}";
    let report = whole(&[node("app", 1, ""), agent.to_owned(), pending("1", apart)]);
    assert!(finding(&report, "sched/pod-affinity").fixes.iter().all(|fix| fix.patch.is_some()));
}

fn replicas(count: usize, cpu: &str, spec: &str) -> String {
    ["b", "c", "d", "f"]
        .iter()
        .take(count)
        .map(|end| pending(cpu, spec).replace("x2x4z", &format!("x2x4{end}")))
        .collect()
}

#[test]
fn a_verified_fix_has_room_for_every_replica() {
    let report = whole(&[tainted("app", "batch"), replicas(3, "1", "")]);
    let fixes = &finding(&report, "sched/untolerated-taint").fixes;
    assert!(fixes[0].verified, "{}", fixes[0].title);
    for fix in fixes.iter().filter(|fix| fix.verified) {
        assert!(fix.commands.iter().any(|command| command.contains("--node-count 3")), "{}", fix.title);
    }
}

#[test]
fn a_new_node_that_another_pending_pod_could_take_is_no_verified_fix() {
    let on_node = pending("1500m", "nodeName: aks-app-20240101-vmss000001").replace("cart", "till");
    let [cart, rival] = [pending("1", ""), pending("1500m", "").replace("cart", "search")];
    for (first, second) in [(&cart, &rival), (&rival, &cart)] {
        let pool = pools(r#""count": 1, "enableAutoScaling": false"#);
        let objects = [node("app", 1, ""), on_node.replace("Pending", "Running"), first.clone(), second.clone()];
        let report = whole(&[pool, objects.concat()]);
        let fixes = report.findings.iter().flat_map(|finding| &finding.fixes);
        let one_more: Vec<_> =
            fixes.filter(|fix| fix.commands.iter().any(|own| own.ends_with("--node-count 2"))).collect();
        assert!(!one_more.is_empty() && one_more.iter().all(|fix| !fix.verified), "{one_more:#?}");
    }
}

#[test]
fn a_fix_that_leaves_replicas_waiting_says_so() {
    let without_pool = tainted("app", "batch").replace(&format!("{POOL}: app, "), "").replace("aks-app-20240101-", "");
    let report = whole(&[without_pool, replicas(3, "1", "")]);
    let fix = finding(&report, "sched/untolerated-taint").fixes.iter().find(|fix| fix.patch.is_some()).unwrap();
    assert!(!fix.verified && fix.title.contains("2 of its 3 replicas would still have no node"), "{}", fix.title);
}

#[test]
fn a_toleration_comes_before_new_gpus_and_a_stripped_taint_last() {
    let gpu = tainted("gpu", "sku").replace("Standard_D2s_v5", "Standard_NC4as_T4_v3");
    let pod = pending("1", "").replace("requests: {", "requests: {nvidia.com/gpu: 1, ");
    let report = whole(&[gpu.replace("pods:", "nvidia.com/gpu: 1, pods:"), pod]);
    let fixes = &finding(&report, "sched/untolerated-taint").fixes;
    assert!(fixes[0].title.starts_with("tolerate `sku=true`"), "{}", fixes[0].title);
    assert!(fixes.last().unwrap().title.contains("off pool `gpu`"));
}
