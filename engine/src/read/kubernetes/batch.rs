//! What one piece of output holds, before it is given to a cluster.

use std::ops::Range;
use std::sync::Arc;

use super::history::{Notice, Progress, When};
use super::names::asked_for;
use super::pools;
use super::trouble::Event;
use crate::facts::{
    Claim, Class, Command, DisruptionBudget, Health, Message, Meta, Namespace, Node, NodeGroup, ObjectRef, Origin,
    Other, Pod, PodSpec, StorageClass, Volume, Wired, Workload,
};
use crate::read::azure::Identity;
use crate::read::clean::{Edit, edited};
use crate::read::collector::Collector;
use crate::read::message;
use crate::source::{Span, StrExt, Text};

const ITEMS_OF_A_PART: usize = 128;
const NO_QUANTITY: &str = "this amount is no Kubernetes quantity, so the API server refuses it. Write CPU as `500m` or \
                           `2`, and memory as `512Mi` or `100G`, without a `B`.";

pub(super) enum Item {
    Pod(Pod),
    /// With its `MC_` group.
    Node(Node, Option<String>),
    /// Those of the node with this name.
    VolumeLimits(String, Vec<(String, i64)>),
    Workload(Workload),
    Claim(Claim),
    Volume(Volume),
    StorageClass(StorageClass),
    Budget(DisruptionBudget),
    Namespace(Namespace),
    NodeGroup(NodeGroup),
    Class(Class),
    EarlyApi(ObjectRef, String, Span),
    Other(Other),
    Wired(Box<Wired>),
    /// A request or a limit that is no quantity.
    NoQuantity(Span),
    Notice(Notice),
    Progress(Progress),
    /// A watch says that the object at this span is gone.
    Deleted(Span),
}

impl Item {
    pub fn meta(&mut self) -> Option<&mut Meta> {
        Some(match self {
            Self::Pod(pod) => &mut pod.meta,
            Self::Node(node, _) => &mut node.meta,
            Self::Workload(workload) => &mut workload.meta,
            Self::Claim(claim) => &mut claim.meta,
            Self::Volume(volume) => &mut volume.meta,
            Self::StorageClass(class) => &mut class.meta,
            Self::Budget(budget) => &mut budget.meta,
            Self::Namespace(namespace) => &mut namespace.meta,
            _ => return None,
        })
    }
}

pub(super) struct Batch<'t> {
    pub text: &'t Text<'t>,
    /// The one that the command asked for.
    pub namespace: Option<String>,
    /// The one object that the command asked for.
    pub asked: Option<ObjectRef>,
    pub items: Vec<Item>,
    /// Those before them, in parts, since a list that doubles needs up to three times the room.
    earlier: Vec<Vec<Item>>,
    pub last_spec: Option<Arc<PodSpec>>,
    /// It holds events, and so shows a state even where all are routine.
    has_events: bool,
    /// The time of its last event or heartbeat.
    pub now: Option<i64>,
}

impl<'t> Batch<'t> {
    pub fn new(text: &'t Text<'t>, command: Option<&Command>) -> Self {
        let kubectl = command.filter(|command| command.is("kubectl") && !command.has("--all-namespaces"));
        let namespace = kubectl.and_then(|command| command.text("--namespace").value());
        let asked = kubectl.and_then(|command| asked_for(command, namespace));
        Self::asked_for(text, namespace.map(str::to_owned), asked)
    }

    fn asked_for(text: &'t Text<'t>, namespace: Option<String>, asked: Option<ObjectRef>) -> Self {
        Self {
            text,
            namespace,
            asked,
            items: Vec::new(),
            earlier: Vec::new(),
            last_spec: None,
            has_events: false,
            now: None,
        }
    }

    /// An empty one for the same command.
    pub fn like<'o>(&self, text: &'o Text<'o>) -> Batch<'o> {
        Batch::asked_for(text, self.namespace.clone(), self.asked.clone())
    }

    /// Its items, once the text that they were read from is gone.
    pub fn without_text<'o>(self, text: &'o Text<'o>) -> Batch<'o> {
        let Self { namespace, asked, items, earlier, last_spec, has_events, now, .. } = self;
        Batch { text, namespace, asked, items, earlier, last_spec, has_events, now }
    }

    pub fn push(&mut self, item: Item) {
        if self.items.len() >= ITEMS_OF_A_PART {
            self.earlier.push(std::mem::replace(&mut self.items, Vec::with_capacity(ITEMS_OF_A_PART)));
        }
        self.items.push(item);
    }

    pub fn append(&mut self, mut later: Self) {
        self.items.shrink_to_fit();
        self.earlier.push(std::mem::replace(&mut self.items, later.items));
        self.earlier.append(&mut later.earlier);
        self.has_events |= later.has_events;
        self.now = self.now.max(later.now);
    }

    /// The last item, if it is a pod.
    pub fn last_pod(&self) -> Option<&Pod> {
        if let Item::Pod(pod) = self.items.last()? { Some(pod) } else { None }
    }

    /// The name of an object of this kind that does not show its own. It is empty where the command gives none.
    pub fn name_of(&self, kind: &str) -> String {
        self.asked.as_ref().filter(|asked| asked.kind == kind).map(|asked| asked.name.clone()).unwrap_or_default()
    }

    pub fn add_event(&mut self, event: Event<'_>) {
        self.has_events = true;
        if let When::At(at) = event.when {
            self.now = self.now.max(Some(at));
        }
        let span = self.text.span(event.text.clone());
        // Warnings that name no object may have been picked from several.
        if event.is_routine() || event.about.is_some() {
            let said = self.text.as_str().part(event.text.clone());
            let progress = Progress::new(event.about.clone(), event.reason, said, event.when, span);
            progress.into_iter().for_each(|progress| self.push(Item::Progress(progress)));
        }
        if event.is_routine() {
            return;
        }
        let mut message = self.message(event.text.clone(), Origin::Event, event.reason);
        message.is_failure = event.is_failure();
        message.about = event.about;
        if !message.as_str().trim().is_empty() {
            self.push(Item::Notice(Notice { message, when: event.when }));
        }
    }

    /// Adds a text that stands in the status of an object.
    pub fn add_status(&mut self, about: ObjectRef, reason: &str, text: Range<usize>, is_failure: bool) {
        let mut message = self.message(text, Origin::Status, reason);
        (message.about, message.is_failure) = (Some(about), is_failure);
        self.push(Item::Notice(Notice { message, when: When::Unknown }));
    }

    fn message(&self, range: Range<usize>, origin: Origin, reason: &str) -> Message {
        let quoted = self.text.slice(range);
        let edits = unfolding(quoted.as_str());
        let text = edited(quoted, edits);
        let mut message = message::of_text(text, origin);
        message.reason = Some(reason.to_owned()).filter(|reason| !reason.is_empty());
        message
    }

    /// Gives each item to its cluster. Nodes say which that is, also for what stands before them.
    pub fn deliver(self, out: &mut Collector) {
        let text = self.text;
        self.deliver_from(&|span| text.slice(text.range_of(span)), out);
    }

    /// `text_at` gives the text of an item.
    pub fn deliver_from(self, text_at: &dyn Fn(Span) -> Text<'static>, out: &mut Collector) {
        let all = || self.earlier.iter().flatten().chain(&self.items);
        let group_of = |item: &Item| if let Item::Node(_, group) = item { group.clone() } else { None };
        let mut group = all().find_map(group_of);
        out.focus(&Identity { node_resource_group: group.clone(), ..Identity::default() });
        if self.has_events || self.now.is_some() {
            let now = &mut out.state().kubernetes.now;
            *now = self.now.max(*now);
        }
        let holds = |test: fn(&Item) -> bool| all().any(test);
        out.ledger().has_dump |= self.has_events
            && holds(|item| matches!(item, Item::Node(..)))
            && holds(|item| matches!(item, Item::Workload(_)));
        let count = |test: fn(&Item) -> bool| all().filter(|item| test(item)).count();
        out.ledger().progress.reserve(count(|item| matches!(item, Item::Progress(_))));
        out.ledger().notices.reserve(count(|item| matches!(item, Item::Notice(_))));
        if let pods @ 1.. = count(|item| matches!(item, Item::Pod(_))) {
            out.state().kubernetes.pods.reserve(pods);
        }
        for item in self.earlier.into_iter().flatten().chain(self.items) {
            match item {
                Item::Pod(pod) => out.state().kubernetes.pods.push(pod),
                Item::Node(node, own) => {
                    if own.is_some() && own != group {
                        out.focus(&Identity { node_resource_group: own.clone(), ..Identity::default() });
                        group = own;
                    }
                    pools::add_pool_of(&node, text_at, out);
                    out.state().kubernetes.nodes.push(node);
                }
                Item::Workload(workload) => out.state().kubernetes.workloads.push(workload),
                Item::Claim(claim) => out.state().kubernetes.claims.push(claim),
                Item::Volume(volume) => out.state().kubernetes.volumes.push(volume),
                Item::StorageClass(class) => out.state().kubernetes.storage_classes.push(class),
                Item::Budget(budget) => out.state().kubernetes.budgets.push(budget),
                Item::Namespace(namespace) => out.state().kubernetes.namespaces.push(namespace),
                Item::NodeGroup(group) => out.state().kubernetes.node_groups.push(group),
                Item::Class(class) => out.state().kubernetes.classes.push(class),
                Item::EarlyApi(about, api, span) => out.state().kubernetes.early_apis.push((about, api, span)),
                Item::Other(other) if other.health == Health::Absent => {}
                Item::Other(other) => out.state().kubernetes.others.push(other),
                Item::Wired(wired) => out.state().kubernetes.wired.push(*wired),
                Item::NoQuantity(span) => out.remark("invalid", span, NO_QUANTITY),
                Item::VolumeLimits(node, limits) => out.ledger().volume_limits.push((node, limits)),
                Item::Progress(progress) => out.ledger().progress.push(progress),
                Item::Deleted(span) => out.ledger().deleted.push(span),
                Item::Notice(notice) => out.ledger().notices.push(notice),
            }
        }
    }
}

/// Takes off the quotes of a scalar, and joins the lines over which YAML or a terminal spread it.
fn unfolding(scalar: &str) -> Vec<Edit> {
    let (quote, last) = (scalar.byte(0), scalar.len().saturating_sub(1));
    let is_quoted = matches!(quote, b'"' | b'\'') && last > 0 && scalar.byte(last) == quote;
    let is_block = matches!(quote, b'|' | b'>') && scalar.line_at(0).len() <= 3;
    let opening = if is_block { scalar.len() - scalar.part(scalar.line_at(0).len()..).trim_start().len() } else { 1 };
    let mut edits = Vec::from_iter((is_quoted || is_block).then_some((0..opening, None)));
    for at in memchr::memchr2_iter(b'\n', b'\'', scalar.as_bytes()).filter(|&at| at > 0) {
        if scalar.byte(at) == b'\n' {
            let end = scalar.len() - scalar.part(at..).trim_start().len();
            let is_escaped = scalar.byte(at - 1) == b'\\';
            edits.push(if is_escaped { (at - 1..end, None) } else { (at..end, Some(' ')) });
        } else if is_quoted && quote == b'\'' && scalar.byte(at + 1) == b'\'' {
            edits.push((at..at + 2, Some('\'')));
        }
    }
    edits.extend(is_quoted.then_some((last..last + 1, None)));
    edits
}
