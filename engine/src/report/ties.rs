//! A cause needs a tie to its symptom: the same message, object, pool or identity. That both are in one paste is none.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::explained::MessageIndex;
use crate::facts::{Facts, Message, Origin, Speaker, pool_in_node_name};
use crate::finding::Owner;
use crate::rules::Fired;

/// Of a finding's messages and subjects, only the first few are looked at.
const LOOKED_AT: usize = 8;
/// A pod that has no node may have been meant for any pool.
const UNPLACED: &[&str] = &["sched/*", "autoscaler/*", "invoke/*"];

pub(super) struct Ties<'t> {
    facts: &'t Facts,
    fired: &'t [Fired],
    messages: OnceCell<MessageIndex<'t>>,
    node_of_pod: OnceCell<HashMap<(Option<&'t str>, &'t str), &'t str>>,
    standings: Vec<OnceCell<Standing<'t>>>,
}

/// Where a finding stands in the cluster, and who told of it.
struct Standing<'t> {
    fired: &'t Fired,
    /// Where its subject belongs to a team: a workload, a claim, a Service.
    owner: Option<Owner<'t>>,
    nodes: Vec<&'t str>,
    pools: Vec<&'t str>,
    messages: Vec<&'t Message>,
}

impl<'t> Ties<'t> {
    pub fn new(facts: &'t Facts, fired: &'t [Fired]) -> Self {
        let standings = fired.iter().map(|_| OnceCell::new()).collect();
        Self { facts, fired, messages: OnceCell::new(), node_of_pod: OnceCell::new(), standings }
    }

    /// Both are places among the findings.
    pub fn binds(&self, cause: usize, symptom: usize) -> bool {
        let Some((cause, symptom)) = self.standing(cause).zip(self.standing(symptom)) else { return false };
        if cause.fired.draft.shares_message_with(&symptom.fired.draft) {
            return true;
        }
        match (cause.owner, symptom.owner) {
            (Some(own), Some(other)) => {
                // A Service's finding names the workload that it selects.
                let behind = symptom.fired.draft.values.text("behind");
                let is_behind =
                    own.is_workload() && behind.is_some_and(|name| own.may_be(Owner { kind: own.kind, name, ..other }));
                is_behind || own.may_be(other) || symptom.names(own, other) || cause.names(other, own)
            }
            (Some(own), None) => {
                let is_systems = own.namespace == Some("kube-system");
                let stopped_operation = cause.messages.iter().any(|message| message.is_from(Speaker::Azure));
                let is_only_team = symptom.fired.draft.subject.is_none()
                    && !symptom.messages.is_empty()
                    && self.fired.iter().filter_map(team_of).all(|other| other.may_be(own));
                let is_near = is_systems || stopped_operation || is_only_team || symptom.names(own, own);
                cause.is_on_nodes_of(symptom).unwrap_or(is_near)
            }
            (None, _) if self.is_a_persons_own(cause) => cause.shares_command_with(symptom),
            (None, None) => cause.is_on_nodes_of(symptom).unwrap_or(true),
            (None, Some(_)) if symptom.fired.is_among(UNPLACED) => cause.is_on_nodes_of(symptom).unwrap_or(true),
            (None, Some(team)) => {
                let is_wide = cause.fired.is_cluster_wide();
                cause.names(team, team)
                    || cause.shares_error_with(symptom)
                    || cause.is_on_nodes_of(symptom).unwrap_or(is_wide)
            }
        }
    }

    /// It came from a command that does not change the cluster, or it refuses a person and not the cluster's identity.
    fn is_a_persons_own(&self, cause: &Standing<'_>) -> bool {
        let is_own = |message: &&Message| {
            let is_elsewhere = self.facts.command_of(message).is_some_and(|command| {
                let acts = command.acts_on_cluster() || command.is("az deployment") || command.is("az monitor");
                message.origin == Origin::Output && command.is("az") && !acts && !cause.fired.is_cluster_wide()
            });
            let client =
                message.squashed().split_once("theclient").and_then(|(_, rest)| rest.split_once("withobjectid"));
            is_elsewhere || client.is_some_and(|(name, _)| name.contains('@'))
        };
        !cause.messages.is_empty() && cause.messages.iter().all(is_own)
    }

    fn standing(&self, index: usize) -> Option<&Standing<'t>> {
        let fired = self.fired.get(index)?;
        Some(self.standings.get(index)?.get_or_init(|| {
            let draft = &fired.draft;
            let subjects = draft.subject.iter().chain(&draft.others);
            let node_of = |subject: &'t crate::facts::ObjectRef| match subject.kind.as_str() {
                "Node" => Some(subject.name.as_str()),
                "Pod" => self.node_of_pod().get(&(subject.namespace.as_deref(), &*subject.name)).copied(),
                _ => None,
            };
            let nodes: Vec<&str> = subjects.take(64).filter_map(node_of).chain(draft.values.text("node")).collect();
            let pools =
                draft.pools.iter().map(String::as_str).chain(nodes.iter().copied().filter_map(pool_in_node_name));
            let index = self.messages.get_or_init(|| MessageIndex::new(&self.facts.messages));
            let messages = draft.explains.iter().take(LOOKED_AT).filter_map(|span| index.around(*span)).collect();
            Standing { fired, owner: team_of(fired), pools: pools.collect(), nodes, messages }
        }))
    }

    fn node_of_pod(&self) -> &HashMap<(Option<&'t str>, &'t str), &'t str> {
        self.node_of_pod.get_or_init(|| {
            let pods = self.facts.kubernetes.pods.iter();
            pods.filter_map(|pod| Some(((pod.meta.namespace.as_deref(), &*pod.meta.name), pod.node.as_deref()?)))
                .collect()
        })
    }
}

fn team_of(fired: &Fired) -> Option<Owner<'_>> {
    // The autoscaler writes its events on its status ConfigMap.
    let is_the_clusters =
        |owner: &Owner<'_>| ["Pool", "Node"].contains(&owner.kind) || owner.name.starts_with("cluster-autoscaler");
    fired.draft.subject.as_ref().map(Owner::of).filter(|owner| !is_the_clusters(owner))
}

impl Standing<'_> {
    /// Nothing where the paste does not say where one of them is.
    fn is_on_nodes_of(&self, other: &Self) -> Option<bool> {
        let overlap = |own: &[&str], its: &[&str]| {
            (!own.is_empty() && !its.is_empty()).then(|| own.iter().any(|name| its.contains(name)))
        };
        let is_nodes_own = self.fired.draft.subject.as_ref().is_some_and(|subject| subject.kind == "Node");
        let by_node = overlap(&self.nodes, &other.nodes).filter(|_| is_nodes_own && !other.fired.is_among(UNPLACED));
        by_node.or_else(|| overlap(&self.pools, &other.pools))
    }

    /// Whether its messages, which are about `own`, name `other`. One in another namespace needs that named too.
    fn names(&self, other: Owner<'_>, own: Owner<'_>) -> bool {
        let has = |name: &str| {
            let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '-';
            self.messages.iter().any(|message| message.as_str().split(|c| !is_letter(c)).any(|word| word == name))
        };
        let is_elsewhere = other.namespace.zip(own.namespace).is_some_and(|(its, own)| its != own);
        !other.name.is_empty() && has(other.name) && (!is_elsewhere || other.namespace.is_some_and(has))
    }

    fn shares_command_with(&self, other: &Self) -> bool {
        let printed = |message: &&Message| message.command.filter(|_| message.origin == Origin::Output);
        self.messages
            .iter()
            .filter_map(printed)
            .any(|own| other.messages.iter().filter_map(printed).any(|its| its == own))
    }

    /// The same error code, as when an event repeats what a controller logged.
    fn shares_error_with(&self, other: &Self) -> bool {
        let mut codes = self.messages.iter().flat_map(|message| &message.codes).filter(|code| code.declared);
        codes.any(|code| other.messages.iter().any(|message| message.code(&code.name).is_some()))
    }
}
