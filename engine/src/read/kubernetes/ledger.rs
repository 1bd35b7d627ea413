//! What is held back until the whole paste has been read, since something later may change its meaning.

use foldhash::{HashMap, HashSet};

use super::history::{self, Notice, Progress};
use super::recovery::{self, Present};
use super::{merge, pools};
use crate::facts::{Facts, Message, Origin};
use crate::source::{Order, Span};

/// That of one cluster.
#[derive(Default)]
pub(in crate::read) struct Ledger {
    pub(super) notices: Vec<Notice>,
    pub(super) progress: Vec<Progress>,
    pub(super) volume_limits: Vec<(String, Vec<(String, i64)>)>,
    /// The snapshots that a watch printed as their object went.
    pub(super) deleted: Vec<Span>,
    /// One list holds nodes, workloads and events, which only a listing of all of them does.
    pub(super) has_dump: bool,
}

impl Ledger {
    /// Merges the snapshots of each object, and adds the messages that are not history. `is_whole` says that nothing in
    /// the paste was cut off.
    pub fn settle(mut self, facts: &mut Facts, is_whole: bool) {
        let mut outdated = merge::snapshots(&mut facts.kubernetes, &self.deleted);
        let (tries, tried_pods) = recovery::forget_failed_tries(&mut facts.kubernetes);
        outdated.extend(tries);
        outdated.order();
        self.notices
            .retain(|notice| notice.message.origin == Origin::Event || !lies_in(&outdated, notice.message.span()));
        if !self.notices.is_empty() {
            let present = Present::new(facts, is_whole, self.has_dump);
            let is_try = |message: &Message| message.about.as_ref().is_some_and(|about| tried_pods.contains(about));
            self.notices.retain(|Notice { message, .. }| !present.is_past(message) && !is_try(message));
        }
        let mut limits: HashMap<_, _> = self.volume_limits.into_iter().collect();
        for node in &mut facts.kubernetes.nodes {
            node.volume_limits = limits.remove(&node.meta.name);
        }
        pools::name_cluster(&mut facts.cluster);
        let lasting = history::lasting(self.notices, &self.progress, &facts.kubernetes);
        if !lasting.is_empty() {
            let mut messages = each_once(lasting);
            messages.splice(..0, facts.messages.drain(..));
            facts.messages = messages;
            facts.messages.order_by_key(Message::span);
        }
    }
}

fn lies_in(sorted: &[Span], span: Span) -> bool {
    let after = sorted.partition_point(|object| *object <= span);
    after.checked_sub(1).and_then(|index| sorted.get(index)).is_some_and(|object| object.overlaps(span))
}

/// Events repeat themselves.
fn each_once(mut messages: Vec<Message>) -> Vec<Message> {
    let mut seen = HashSet::default();
    let is_first: Vec<bool> =
        messages.iter().map(|message| seen.insert((&message.about, &message.reason, message.squashed()))).collect();
    let mut is_first = is_first.into_iter();
    messages.retain(|_| is_first.next() == Some(true));
    messages
}
