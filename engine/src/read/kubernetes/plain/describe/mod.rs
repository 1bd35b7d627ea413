//! `kubectl describe`. A block becomes the tree of its object, and so fills the same records as JSON does.

mod block;
mod extent;
mod kinds;
mod labels;
mod pod;
mod shape;

use super::events::add_events;
use crate::facts::{Meta, ObjectRef, Other, Tree, Value};
use crate::read::documents::remark_cut;
use crate::read::kubernetes::batch::{Batch, Item};
use crate::read::kubernetes::health::{self, Cells};
use crate::read::kubernetes::kind::Kind;
use crate::read::kubernetes::object::{self, Object, Shown};
use crate::read::kubernetes::wiring;
use crate::read::scan::Scan;
use crate::source::{StrExt, Text};
use block::Block;
use extent::block_at;
use shape::{Shape, map};

/// Labels that give a kind away. The first row that fits counts.
const TELLTALES: &[(&[&str], Kind<'_>)] = &[
    (&["StrategyType"], Kind::Workload("Deployment")),
    (&["Desired Number of Nodes Scheduled"], Kind::Workload("DaemonSet")),
    (&["Update Strategy", "Volume Claims"], Kind::Workload("StatefulSet")),
    (&["Schedule"], Kind::Workload("CronJob")),
    (&["Parallelism"], Kind::Workload("Job")),
    (&["Pod Template"], Kind::Workload("ReplicaSet")),
    (
        &["Roles", "Role", "Taints", "Allocatable", "Non-terminated Pods", "Allocated resources", "MemoryPressure"],
        Kind::Node,
    ),
    (
        &[
            "Node",
            "Containers",
            "Init Containers",
            "QoS Class",
            "Node-Selectors",
            "Tolerations",
            "State",
            "Last State",
            "PodScheduled",
            "Priority",
        ],
        Kind::Pod,
    ),
    (&["Min available", "Max unavailable"], Kind::Budget),
    (&["IsDefaultClass"], Kind::StorageClass),
    (&["Claim", "Reclaim Policy"], Kind::Volume),
    (&["Volume", "Used By", "Mounted By"], Kind::Claim),
    (&["Session Affinity", "TargetPort"], Kind::Other("Service")),
    (&["Subsets"], Kind::Other("Endpoints")),
    (&["Rules"], Kind::Other("Ingress")),
    (&["Created on"], Kind::Other("NetworkPolicy")),
    (&["Min replicas"], Kind::Other("HorizontalPodAutoscaler")),
];

pub(in crate::read) fn read_describe(scan: &mut Scan<'_>, start: usize) -> Option<usize> {
    let block = block_at(scan.string(), start)?;
    let mut batch = Batch::new(scan.text, scan.out.command());
    let asked = batch.asked.clone();
    let typed = scan.out.command().filter(|command| command.is("kubectl describe")).and_then(|own| own.words.get(2));
    let typed = typed.map(|typed| health::kind_spelled(typed.take_while(|c| c != '/')).to_owned());
    let has_data = scan.string().part(block.end..).trim_start().starts_with("Data\n====");
    let named =
        asked.as_ref().map(|asked| asked.kind.as_str()).or(typed.as_deref()).or(has_data.then_some("ConfigMap"));
    let kind = kind_of(&block).unwrap_or(Kind::named(named.unwrap_or("Object")));
    if kind == Kind::Pod {
        batch.last_spec = scan.out.state().kubernetes.pods.last().and_then(|pod| pod.spec.clone());
    }
    let tree = tree_of(scan.text, &block, kind);
    let mut object = Object::default();
    object::from_tree(&mut object, &tree, scan.text);
    let has_all = |headings: &[&str]| !block.is_elided && headings.iter().all(|heading| block.has(heading));
    let shown = Shown {
        metadata: has_all(&["Labels", "Annotations"]),
        spec: match kind {
            Kind::Node => has_all(&["Taints", "Unschedulable"]),
            Kind::Volume => has_all(&["Claim", "Node Affinity", "Source"]),
            // A template shows these only in recent releases.
            _ => has_all(&["Containers", "Volumes", "Node-Selectors", "Tolerations"]),
        },
        status: !block.is_elided,
        described: true,
    };
    let name = object.metadata.name.optional().unwrap_or_else(|| batch.name_of(kind.name()));
    let namespace = object.metadata.namespace.optional().or(batch.namespace.clone()).filter(|_| kind.is_namespaced());
    let about = ObjectRef { kind: kind.name().to_owned(), namespace, name };
    let span = scan.text.trimmed_span(start..block.end);
    object::add(&mut batch, kind, &object, shown, span);
    if let Kind::Other(kind) = kind {
        let lines: Vec<_> = block.lines.iter().map(|line| (line.label, line.value)).collect();
        let health = health::of_description(kind, Cells(&lines), &tree);
        let meta = Meta { name: about.name.clone(), namespace: about.namespace.clone(), span, ..Meta::default() };
        let wired = wiring::of_description(kind, &meta, Cells(&lines), &tree).filter(|_| !block.is_elided);
        batch.items.extend(wired.map(Box::new).map(Item::Wired));
        batch.push(Item::Other(Other { kind: kind.to_owned(), meta, health }));
    }
    if let Some(Item::Node(node, _)) = batch.items.last_mut().filter(|_| block.has("Taints")) {
        node.taints.get_or_insert_default();
    }
    let end = block.events.and_then(|events| add_events(&mut batch, events, Some(about))).unwrap_or(block.end);
    scan.claim("describe", start..end);
    if matches!(kind, Kind::Pod | Kind::Node) && !shown.spec {
        remark_cut(scan, start..end);
    }
    batch.deliver(scan.out);
    Some(end)
}

/// The tree of the object whose block starts at `start`.
pub(in crate::read) fn describe_tree(text: &Text<'_>, start: usize) -> Option<Tree> {
    let block = block_at(text.as_str(), start)?;
    Some(tree_of(text, &block, kind_of(&block)?))
}

fn kind_of<'t>(block: &Block<'t>) -> Option<Kind<'t>> {
    if let Some(line) = block.section("Kind").first() {
        return Some(Kind::Other(line.value));
    }
    // A condition's row starts with its type.
    let conditions = block.conditions();
    let shows =
        |label: &&str| block.line(label).is_some() || conditions.iter().any(|line| line.value.starts_with(label));
    let is_namespace = !block.has("Namespace")
        && block.line("Status").is_some_and(|line| ["Active", "Terminating"].contains(&line.value));
    TELLTALES
        .iter()
        .find(|(labels, _)| labels.iter().any(shows))
        .map(|(_, kind)| *kind)
        .or(is_namespace.then_some(Kind::Namespace))
        .or_else(|| block.lines.iter().any(block::Line::is_quota_header).then_some(Kind::Other("ResourceQuota")))
}

fn tree_of<'t>(text: &'t Text<'t>, block: &Block<'t>, kind: Kind<'_>) -> Tree {
    let mut shape = Shape { text, block, tree: Tree::default() };
    shape.copy("Name", "metadata.name");
    shape.copy("Namespace", "metadata.namespace");
    shape.copy_pairs("Labels", "metadata.labels");
    shape.copy_pairs("Annotations", "metadata.annotations");
    shape.copy("Status", "status.phase");
    if let Some((_, age)) = block.line("Status").and_then(|status| status.value.split_once("(lasts ")) {
        let age = shape.word(age.trim_end_matches(')'));
        shape.tree.set("metadata.deletionTimestamp", age);
    }
    if let Some((kind, name)) = shape.value("Controlled By").and_then(|owner| owner.split_once('/')) {
        let owner = map(shape.span_of(name), vec![("kind", shape.word(kind)), ("name", shape.word(name))]);
        shape.tree.set("metadata.ownerReferences", Tree::new(Value::List(vec![owner]), shape.span_of(name)));
    }
    if let Some(list) = shape.value("Finalizers") {
        let names = list.split(['[', ']', ' ']).filter(|name| !name.is_empty()).map(|name| shape.word(name));
        shape.tree.set("metadata.finalizers", Tree::new(Value::List(names.collect()), shape.span_of(list)));
    }
    shape.conditions();
    match kind {
        Kind::Pod => pod::pod(&mut shape),
        Kind::Node => kinds::node(&mut shape),
        Kind::Claim => kinds::claim(&mut shape),
        Kind::Volume => kinds::volume(&mut shape),
        Kind::StorageClass => kinds::storage_class(&mut shape),
        Kind::Budget => kinds::budget(&mut shape),
        Kind::Workload(_) => kinds::workload(&mut shape),
        _ => kinds::other(&mut shape),
    }
    shape.tree
}
