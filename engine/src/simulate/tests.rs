#![allow(clippy::string_slice)]

use serde_json::{Value, json};

use super::*;
use crate::facts::{Facts, ObjectRef};
use crate::schedule::{Applicant, Scheduler};
use crate::source::{Meter, Source};

const HOST: &str = "kubernetes.io/hostname";
const ZONE: &str = "topology.kubernetes.io/zone";

/// A node of four CPUs. Its name gives its pool and its zone, as in `a1`.
fn node(name: &str) -> Value {
    let labels = json!({HOST: name, "agentpool": &name[..1], ZONE: format!("west-{}", &name[1..2])});
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}, "spec": {},
           "status": {"allocatable": {"cpu": "4", "memory": "16Gi", "pods": "30"}}})
}

fn pods(app: &str, cpu: &str, nodes: &[&str], extra: Value) -> Vec<Value> {
    let pod = |(index, node): (usize, &&str)| {
        let mut spec =
            json!({"nodeName": node, "containers": [{"name": "c", "resources": {"requests": {"cpu": cpu}}}]});
        spec.as_object_mut().unwrap().extend(extra.as_object().cloned().unwrap_or_default());
        let owner = json!({"kind": "ReplicaSet", "name": format!("{app}-7d9c6b5f4"), "controller": true});
        json!({"apiVersion": "v1", "kind": "Pod", "spec": spec, "status": {"phase": "Running"},
               "metadata": {"name": format!("{app}-{index}"), "namespace": "shop", "labels": {"app": app}, "ownerReferences": [owner]}})
    };
    nodes.iter().enumerate().map(pod).collect()
}

fn budget(app: &str, limit: Value) -> Vec<Value> {
    let mut spec = limit;
    spec["selector"] = json!({"matchLabels": {"app": app}});
    let name = format!("{app}-{}", spec.to_string().len());
    vec![
        json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": name, "namespace": "shop"}, "spec": spec}),
    ]
}

/// Pool `a` can grow by `headroom` nodes, and pool `b` cannot.
fn cluster(nodes: &[&str], headroom: usize, objects: &[Vec<Value>]) -> Facts {
    let pool = |name: &str, headroom: usize| {
        let count = nodes.iter().filter(|node| node.starts_with(name)).count();
        json!({"name": name, "count": count, "enableAutoScaling": true, "maxCount": count + headroom})
    };
    let azure = json!({"name": "lab", "dnsPrefix": "lab", "agentPoolProfiles": [pool("a", headroom), pool("b", 0)]});
    let items: Vec<Value> = nodes.iter().map(|name| node(name)).chain(objects.concat()).collect();
    let text = format!("{azure}\n{}", json!({"apiVersion": "v1", "kind": "List", "items": items}));
    let sources = [Source::new("paste", text)];
    crate::read::read(&sources, true, &Meter::default()).unwrap().clusters.remove(0)
}

fn rehearse<'f>(scheduler: &Scheduler<'f>, steps: &[Step<'f>]) -> Outcome<'f> {
    Stage::new(scheduler).rehearse(steps)
}

fn deployment(name: &str) -> ObjectRef {
    ObjectRef::new("Deployment", Some("shop"), name)
}

fn drain(node: &str) -> Step<'static> {
    Step::Drain { nodes: Nodes::Named(vec![node.to_owned()]), budgets: Budgets::Respected, only: None }
}

fn counts(outcome: &Outcome<'_>, name: &str) -> ([usize; 3], Certainty) {
    let fate = outcome.fate_of(&deployment(name)).unwrap();
    ([fate.before, fate.worst, fate.after], fate.certainty)
}

fn apart(app: &str, key: &str) -> Value {
    let term = json!({"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key});
    json!({"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}})
}

#[test]
fn pods_use_up_the_room_that_each_would_have_alone() {
    let facts = cluster(&["a1", "b1"], 0, &[pods("web", "1", &["a1", "a1", "a1", "b1", "b1"], json!({}))]);
    let outcome = rehearse(&Scheduler::new(&facts), &[drain("a1")]);
    assert_eq!(counts(&outcome, "web"), ([5, 2, 4], Certainty::Certain));
    assert_eq!(outcome.fates[0].stranding, Some(Stranding::NoRoom));
    assert!(outcome.is_surely_short);
}

#[test]
fn the_autoscaler_adds_nodes_up_to_the_maximum() {
    let objects = [pods("web", "3", &["a1", "b1", "b2"], json!({}))];
    for (headroom, after) in [(1, 2), (2, 3)] {
        let facts = cluster(&["a1", "b1", "b2"], headroom, &objects);
        let outcome = rehearse(&Scheduler::new(&facts), &[Step::Lose(Loss::Pool("b".to_owned()))]);
        assert_eq!((counts(&outcome, "web").0, outcome.grown), ([3, 1, after], vec![("a".to_owned(), headroom)]));
    }
}

#[test]
fn a_fit_that_depends_on_the_order_is_not_certain() {
    let objects = [
        pods("big", "3", &["a1"], json!({})),
        pods("small", "1", &["a1"], json!({})),
        pods("still", "1", &["b1", "b2", "b2", "b2"], json!({})),
    ];
    let facts = cluster(&["a1", "b1", "b2"], 0, &objects);
    let outcome = rehearse(&Scheduler::new(&facts), &[drain("a1")]);
    assert_eq!(outcome.fates[0].owner, deployment("big"));
    assert!(outcome.fates[0].stranded == 1 && outcome.fates[0].stranding_certainty != Certainty::Certain);
}

#[test]
fn a_fit_that_depends_on_the_zone_of_a_new_node_is_not_certain() {
    for zone in ["west-1", "west-2"] {
        let objects = [
            pods("web", "3", &["b1"], json!({"nodeSelector": {ZONE: zone}})),
            pods("db", "3", &["a1", "a2"], json!({})),
        ];
        let facts = cluster(&["a1", "a2", "b1"], 0, &objects);
        let after =
            |count| counts(&rehearse(&Scheduler::new(&facts), &[Step::Grow { pool: "a", count }, drain("b1")]), "web");
        assert!(after(1).0 == [1, 0, 0] && after(1).1 != Certainty::Certain, "{zone}");
        assert_eq!(after(2), ([1, 0, 1], Certainty::Certain));
    }
}

#[test]
fn budgets_round_up_and_two_of_them_refuse_every_eviction() {
    let hold = |budgets: Vec<Value>| {
        let facts = cluster(&["a1", "b1"], 0, &[pods("web", "1", &["a1", "a1", "b1"], json!({})), budgets]);
        rehearse(&Scheduler::new(&facts), &[drain("a1")]).stalls.first().map(|stall| stall.hold)
    };
    let lenient = budget("web", json!({"minAvailable": "66%"}));
    assert_eq!(hold(budget("web", json!({"minAvailable": "67%"}))), Some(Hold::ByDesign));
    assert_eq!(hold(lenient.clone()), None);
    assert_eq!(hold([lenient, budget("web", json!({"maxUnavailable": 1}))].concat()), Some(Hold::SeveralBudgets));
}

#[test]
fn an_upgrade_without_surge_stalls_where_a_replacement_has_no_node() {
    let objects = [pods("web", "2", &["a1", "a1", "a2", "a2"], json!({})), budget("web", json!({"maxUnavailable": 1}))];
    let facts = cluster(&["a1", "a2"], 0, &objects);
    let upgrade = |surge| {
        let step = Upgrade { pool: "a", surge, unavailable: 1 - surge, budgets: Budgets::Respected };
        rehearse(&Scheduler::new(&facts), &[Step::Upgrade(step)])
    };
    assert_eq!(upgrade(0).stalls[0].hold, Hold::NoReplacement);
    assert!(upgrade(1).is_harmless());
    assert_eq!(counts(&upgrade(1), "web").0, [4, 3, 4]);
}

#[test]
fn a_lost_zone_still_counts_for_topology_spread() {
    let constraint = json!({"maxSkew": 1, "topologyKey": ZONE, "labelSelector": {"matchLabels": {"app": "web"}}});
    let objects = [
        pods("web", "1", &["a1", "a2", "a3"], json!({"topologySpreadConstraints": [constraint]})),
        pods("db", "1", &["a1", "a2", "a3"], apart("db", HOST)),
        pods("api", "1", &["a3"], json!({})),
    ];
    let facts = cluster(&["a1", "a2", "a3"], 0, &objects);
    let outcome = rehearse(&Scheduler::new(&facts), &[Step::Lose(Loss::Zone("west-3".to_owned()))]);
    assert_eq!(counts(&outcome, "web"), ([3, 2, 2], Certainty::Likely));
    assert_eq!(counts(&outcome, "db"), ([3, 2, 2], Certainty::Certain));
    assert_eq!(counts(&outcome, "api"), ([1, 0, 1], Certainty::Certain));
}

#[test]
fn a_pod_preempts_the_lowest_priority() {
    let objects = [
        pods("urgent", "3", &["a1"], json!({"priority": 100})),
        pods("api", "3", &["b1"], json!({"priority": 10})),
        pods("batch", "3", &["b2"], json!({"priority": 0})),
    ];
    let facts = cluster(&["a1", "b1", "b2"], 0, &objects);
    let outcome = rehearse(&Scheduler::new(&facts), &[drain("a1")]);
    assert_eq!(outcome.fate_of(&deployment("batch")).unwrap().preempted_by, Some(deployment("urgent")));
    assert_eq!((counts(&outcome, "urgent").0, outcome.fate_of(&deployment("api")).is_none()), ([1, 0, 1], true));
}

#[test]
fn a_rollout_needs_room_for_its_surge() {
    let facts = cluster(&["a1", "a2"], 0, &[pods("web", "1", &["a1", "a2"], apart("web", HOST))]);
    let scheduler = Scheduler::new(&facts);
    let pod = Applicant::of_pod(&facts.kubernetes.pods[0]).unwrap();
    let mut manifest = Manifest::of(&scheduler, deployment("web"), pod);
    let outcome = rehearse(&scheduler, &[Step::Apply(manifest.clone())]);
    assert_eq!((outcome.fates[0].stranded, outcome.fates[0].after), (2, 2));
    manifest.rollout.max_unavailable = Some("1".to_owned());
    assert!(rehearse(&scheduler, &[Step::Apply(manifest)]).is_harmless());
}

#[test]
fn a_lost_label_harms_only_at_the_next_restart() {
    let facts = cluster(&["a1", "b1"], 0, &[pods("web", "1", &["a1"], json!({"nodeSelector": {"agentpool": "a"}}))]);
    let step =
        Step::Edit { nodes: Nodes::Pool("a"), edit: Edit { unlabel: vec!["agentpool".to_owned()], ..Edit::default() } };
    let outcome = rehearse(&Scheduler::new(&facts), &[step]);
    assert_eq!((outcome.fates[0].stranding, outcome.fates[0].after), (Some(Stranding::AtNextRestart), 1));
}
