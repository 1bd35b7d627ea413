//! Which pool, pod or node a message is about, wherever a program names it.

use super::{Context, Fill, Found, Hit};
use crate::facts::{Message, ObjectRef, Pod, Word, pool_in_node_name};
use crate::finding::{Owner, workload_name};
use crate::source::StrExt;

/// How the kubelet and the scheduler name a pod inside a text.
const NAMES_POD: &[&str] = &[
    "pod {pod}_{namespace}(",
    "pod={pod}_{namespace}(",
    "pod: {pod}_{namespace}(",
    "pod {pod}_{namespace} network",
    "pod=\"{namespace}/{pod}\"",
    "for pod {namespace}/{pod}, err",
    "Successfully assigned {namespace}/{pod} to",
    "FailedMount pod/{pod}",
    "Failed pod/{pod}",
    "BackOff pod/{pod}",
];
const NAMES_POOL: &[&str] = &[
    "AgentPoolProfile:{pool}",
    "Nodepool name: {pool}",
    "/agentPools/{pool}",
    "for Agent Pool {pool} failed",
    "reconcile machine pool {pool}:",
    "AgentPool {pool} deleting",
    "AgentPool {pool} creating",
    "AgentPool {pool} updating",
];
/// These count only where the name stands in quotes.
const QUOTES_POOL: &[&str] = &["Agent Pool Name: {pool}", "Agent Pool Name {pool}", "Node Pool {pool}"];

impl Found {
    /// `subject = "pool"`.
    pub fn about_named_pool(self, hit: &Hit<'_>) -> Self {
        if self.subject.is_some() {
            return self;
        }
        let quoted =
            QUOTES_POOL.iter().flat_map(|pattern| hit.find_all(pattern)).find(|found| found.text().contains('"'));
        let named = quoted.or_else(|| NAMES_POOL.iter().find_map(|pattern| hit.find(pattern)));
        let name = named.as_ref().and_then(|named| named.get("pool")).unwrap_or("");
        match name.take_while(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            "" => self,
            name => self.about_pool(name),
        }
    }

    /// `subject = "pod"`.
    pub fn about_named_pod(mut self, cx: &Context<'_>, hit: &Hit<'_>) -> Self {
        self = self.on_node(node_near(cx, hit.message).as_deref());
        // A pipeline prints `***` for its secrets.
        if hit.get("image").is_some_and(|image| !image.contains(char::is_alphanumeric)) {
            self = self.set_word("image", Word::Unknown);
        }
        let named = || pod_in(&NAMES_POD.iter().find_map(|pattern| hit.find(pattern))?);
        let pod = match &self.subject {
            Some(subject) if subject.kind == "Pod" && !subject.name.is_empty() => None,
            Some(subject) if subject.kind != "Pod" => named(),
            _ => named().or_else(|| only_pod_in_trouble(cx)),
        };
        pod.into_iter().fold(self, Self::about)
    }

    /// `subject = "node"`.
    pub fn about_named_node(self, cx: &Context<'_>, hit: &Hit<'_>) -> Self {
        match node_near(cx, hit.message).as_deref() {
            Some(node) if self.subject.is_none() => self.about(ObjectRef::new("Node", None, node)),
            node => self.on_node(node),
        }
    }

    /// Fills the slots `node` and `pool` of a finding about something on that node.
    pub fn on_node(mut self, node: Option<&str>) -> Self {
        let node = node.filter(|_| self.slots.words.get("node").is_none());
        let pool = node.and_then(pool_in_node_name);
        self.pools.extend(pool.map(str::to_owned));
        self.set_known("node", node).set_known("pool", pool)
    }
}

fn pod_in(hit: &Hit<'_>) -> Option<ObjectRef> {
    Some(ObjectRef::new("Pod", hit.get("namespace"), hit.get("pod")?))
}

/// People paste a pod's row, and below it lines from its events or its log that do not name it.
fn only_pod_in_trouble(cx: &Context<'_>) -> Option<ObjectRef> {
    const HAND_PICKED: usize = 200;
    let (pods, messages) = (&cx.facts.kubernetes.pods, &cx.facts.messages);
    if pods.len() + messages.len() > HAND_PICKED {
        return None;
    }
    let is_unwell =
        |pod: &&Pod| pod.phase.as_deref() != Some("Succeeded") && pod.containers.iter().any(|one| !one.ready);
    let in_messages = messages.iter().filter_map(|message| message.about.clone()).filter(|about| about.kind == "Pod");
    let mut all = pods.iter().filter(is_unwell).map(|pod| pod.meta.reference("Pod")).chain(in_messages);
    match all.next() {
        Some(first) => {
            let owner = Owner::of(&first);
            all.all(|other| Owner::of(&other).may_be(owner)).then(|| first.clone())
        }
        None => pod_in(&cx.find_any(NAMES_POD)?),
    }
}

/// `deployment/web`, for kubectl. Without a pod's owner, only a Deployment can be told by its pods' names.
pub(crate) fn controller(object: &ObjectRef, owner: Option<&ObjectRef>) -> Option<String> {
    let name = Owner::of(object).name;
    match (object.kind.as_str(), owner.filter(|owner| owner.kind != "ReplicaSet")) {
        ("Pod", Some(owner)) => Some(format!("{}/{}", owner.kind.to_ascii_lowercase(), owner.name)),
        ("Pod", None) => {
            (object.name.len() >= workload_name(&object.name).len() + 13).then(|| format!("deployment/{name}"))
        }
        ("ReplicaSet", _) if name != object.name => Some(format!("deployment/{name}")),
        (kind @ ("Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet" | "Job" | "CronJob"), _) => {
            Some(format!("{}/{}", kind.to_ascii_lowercase(), object.name))
        }
        _ => None,
    }
}

/// The first name of an AKS node in a text.
pub(crate) fn node_named_in(text: &str) -> Option<&str> {
    let is_node = |name: &&str| {
        let mut parts = name.split('-').skip(2);
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let is_instance = |part: &str| is_number(part) || part.starts_with("vms") && part != "vmss";
        name.starts_with("aks-") && parts.next().is_some_and(is_number) && parts.next().is_some_and(is_instance)
    };
    text.contains("aks-").then(|| text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').find(is_node))?
}

/// The node that a message names, or that its line names before it, as old events and the kubelet's journal do.
pub(crate) fn node_near(cx: &Context<'_>, message: &Message) -> Option<String> {
    const LOOK_BACK: usize = 200;
    let span = message.span();
    let before = span.source_in(cx.sources).before(span.start, LOOK_BACK);
    node_named_in(message.as_str()).or_else(|| node_named_in(before.rsplit('\n').next()?)).map(str::to_owned)
}
