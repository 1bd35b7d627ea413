//! Gathers facts, and decides which cluster each belongs to.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;

use super::azure::Identity;
use super::kubernetes::{Contexts, Ledger, Standing};
use super::{Paste, Remark};
use crate::facts::{Command, Facts, Message, Origin, Pool, Resource, Tree, Word};
use crate::source::{Meter, Span, StrExt};

/// Of one kind; a broken stream could give a remark for each line.
const REMARKS_SHOWN: usize = 5;

pub(super) struct Collector {
    paste: Paste,
    /// The cluster that the paste is talking about, which gets whatever names none.
    current: Facts,
    /// Its place among the paste's clusters, where an empty one stands meanwhile.
    current_index: usize,
    indexes_by_name: HashMap<String, Vec<usize>>,
    /// The command whose output is being read.
    command: Option<Command>,
    /// The shell variables that the paste has set.
    pub variables: HashMap<String, Word>,
    pub meter: Meter,
    pub pending: super::deployment::Pending,
    /// By a hash of its cluster and its words, the place of a message among that cluster's.
    seen_messages: HashMap<u64, usize>,
    /// By the index of their cluster.
    ledgers: HashMap<usize, Ledger>,
    contexts: Contexts,
    /// The source has said that it is from the current cluster, so only another cluster's name turns away from it.
    is_pinned: bool,
    /// Nothing has been read for the current cluster.
    is_blank: bool,
    complete: bool,
}

impl Collector {
    pub fn new(complete: bool) -> Self {
        Self {
            paste: Paste { clusters: vec![Facts::default()], ..Paste::default() },
            current: Facts::default(),
            current_index: 0,
            indexes_by_name: HashMap::default(),
            command: None,
            variables: HashMap::default(),
            meter: Meter::default(),
            pending: Default::default(),
            seen_messages: HashMap::default(),
            ledgers: HashMap::default(),
            contexts: Contexts::default(),
            is_pinned: false,
            is_blank: true,
            complete,
        }
    }

    /// The current cluster's facts, for a reader that has found the state of something.
    pub fn state(&mut self) -> &mut Facts {
        self.paste.shows_state = true;
        &mut self.current
    }

    /// What the Kubernetes readers hold back for the current cluster.
    pub fn ledger(&mut self) -> &mut Ledger {
        self.ledgers.entry(self.current_index).or_default()
    }

    pub fn command(&self) -> Option<&Command> {
        self.command.as_ref()
    }

    /// What follows is no longer the last command's output.
    pub fn forget_command(&mut self) {
        self.command = None;
    }

    pub fn recognise(&mut self, kind: &'static str, span: Span) {
        self.is_blank = false;
        if kind != "command" {
            self.answer_command();
        }
        match self.paste.recognised.last_mut() {
            Some((last_kind, last)) if *last_kind == kind && kind != "command" && adjoin(*last, span) => {
                *last = last.to(span)
            }
            _ if span.is_empty() => {}
            _ => self.paste.recognised.push((kind, span)),
        }
    }

    /// Says what was cut off or cannot be decided, and which command gives a better paste.
    pub fn remark(&mut self, kind: &'static str, span: Span, text: impl Into<String>) {
        if self.paste.remarks.iter().filter(|remark| remark.kind == kind).count() < REMARKS_SHOWN {
            self.paste.remarks.push(Remark { kind, span, text: text.into() });
        }
    }

    pub fn add_saved_report(&mut self, span: Span) {
        self.recognise("report", span);
        self.paste.saved_reports.push(span);
    }

    pub fn add_command(&mut self, command: Command, identity: &Identity) {
        self.answer_command();
        self.focus(identity);
        let objects = &self.current.kubernetes;
        let standing = Standing {
            current: self.current_index,
            has_objects: !objects.nodes.is_empty() || !objects.pods.is_empty(),
            next: self.paste.clusters.len(),
            by_name: &|name| self.indexes_by_name.get(name)?.last().copied(),
        };
        if let Some(index) = self.contexts.cluster_for(&command, &standing).filter(|_| !self.is_pinned) {
            self.switch_to(index);
        }
        self.current.commands.push(command.clone());
        self.command = Some(command);
    }

    fn answer_command(&mut self) {
        if let Some(command) = self.current.commands.last_mut() {
            command.unanswered = false;
        }
    }

    /// A list that grows by itself needs up to three times the room.
    pub fn reserve_messages(&mut self, count: usize) {
        self.current.messages.reserve(count);
    }

    pub fn add_message(&mut self, mut message: Message) {
        if self.command.is_some() {
            // Output follows its command at once; what a person adds stands after an empty line.
            if message.is_failure || message.as_str().take_while(char::is_whitespace).matches('\n').count() < 2 {
                self.answer_command();
            }
            message.command = self.current.commands.len().checked_sub(1);
        }
        let hash = self.seen_messages.hasher().hash_one((self.current_index, said(&message)));
        let place = *self.seen_messages.entry(hash).or_insert(self.current.messages.len());
        if self.current.messages.get(place).is_none_or(|earlier| said(earlier) != said(&message)) {
            self.current.messages.push(message);
        }
    }

    /// Adds a pool, or a later snapshot of one.
    pub fn add_pool(&mut self, name: &str, tree: Tree) {
        let pools = &mut self.state().pools;
        // No cluster has more pools; past that, looking for a twin would make the time grow with the square.
        match pools.iter_mut().take(256).find(|pool| pool.name.eq_ignore_ascii_case(name)) {
            Some(pool) => pool.tree.merge(tree),
            None => pools.push(Pool { name: name.to_owned(), resource: Resource { tree } }),
        }
    }

    /// Turns to the cluster that `identity` names. An identity without a name only fills gaps in the current one.
    pub fn focus(&mut self, identity: &Identity) {
        let stays = self.is_pinned && (identity.name.is_none() || identity.may_be(&self.current.cluster));
        if !stays && (identity.name.is_some() || identity.node_resource_group.is_some()) {
            let index = self.index_of(identity);
            self.switch_to(index);
        }
        if let Some(name) = identity.name.as_ref().filter(|_| self.current.cluster.name.is_none()) {
            self.indexes_by_name.entry(name.to_ascii_lowercase()).or_default().push(self.current_index);
        }
        identity.fill(&mut self.current.cluster);
    }

    /// Turns to the cluster that a source says it is from. What named no cluster before it is not taken for its own.
    pub fn pin(&mut self, identity: &Identity) {
        self.is_pinned = false;
        let index = self.index_of(identity);
        if index == self.current_index && self.current.cluster.name.is_none() && !self.is_blank {
            self.leave_cluster();
        }
        self.focus(identity);
        (self.is_pinned, self.is_blank) = (true, false);
    }

    /// Nor is what names no cluster after it.
    pub fn leave_pinned(&mut self) {
        if self.is_pinned {
            self.leave_cluster();
            (self.is_pinned, self.is_blank) = (false, true);
        }
    }

    pub fn unpin(&mut self) {
        self.is_pinned = false;
    }

    /// After a list of several clusters, what names none belongs to none of them.
    pub fn leave_cluster(&mut self) {
        self.switch_to(self.paste.clusters.len());
    }

    fn index_of(&self, identity: &Identity) -> usize {
        let clusters = &self.paste.clusters;
        let cluster_at = |index| if index == self.current_index { Some(&self.current) } else { clusters.get(index) };
        let is_named = |index: &usize| cluster_at(*index).is_some_and(|facts| identity.names(&facts.cluster));
        let known = match &identity.name {
            Some(name) => self
                .indexes_by_name
                .get(&name.to_ascii_lowercase())
                .and_then(|same| same.iter().copied().rfind(is_named)),
            None => std::iter::once(self.current_index).chain(0..clusters.len()).find(is_named),
        };
        let fits = |index: &usize| cluster_at(*index).is_some_and(|facts| identity.may_be(&facts.cluster));
        let known = known.or_else(|| self.contexts.cluster_named(identity.name.as_ref()?).filter(fits));
        known.unwrap_or(if identity.may_be(&self.current.cluster) { self.current_index } else { clusters.len() })
    }

    fn switch_to(&mut self, index: usize) {
        if index == self.current_index {
            return;
        }
        if index == self.paste.clusters.len() {
            self.paste.clusters.push(Facts::default());
        }
        self.answer_command();
        self.command = None;
        for place in [self.current_index, index] {
            if let Some(stored) = self.paste.clusters.get_mut(place) {
                std::mem::swap(stored, &mut self.current);
            }
        }
        self.current_index = index;
    }

    pub fn finish(mut self) -> Paste {
        if let Some(stored) = self.paste.clusters.get_mut(self.current_index) {
            *stored = self.current;
        }
        let is_whole = self.paste.remarks.iter().all(|remark| remark.kind != "cut-off");
        for (index, facts) in self.paste.clusters.iter_mut().enumerate() {
            facts.complete.everything = self.complete;
            self.ledgers.remove(&index).unwrap_or_default().settle(facts, is_whole);
            give_errors_to_only_command(facts);
        }
        self.paste
    }
}

/// The same for a message that is printed again.
fn said(message: &Message) -> impl Hash + Eq {
    (message.command, &message.about, &message.reason, message.squashed())
}

fn adjoin(first: Span, second: Span) -> bool {
    const GAP_BYTES: u32 = 8;
    first.source == second.source && second.start <= first.end + GAP_BYTES
}

/// People often quote the error first, and the command that caused it below.
fn give_errors_to_only_command(facts: &mut Facts) {
    let [command] = facts.commands.as_mut_slice() else { return };
    if command.unanswered {
        for message in
            facts.messages.iter_mut().filter(|message| message.is_failure && message.origin == Origin::Output)
        {
            (message.command, command.unanswered) = (Some(0), false);
        }
    }
}
