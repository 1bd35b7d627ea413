//! What a paste says about one cluster: plain types with spans.

mod allowance;
mod azure;
mod classes;
mod command;
mod complete;
mod date;
mod deployment;
mod field;
mod health;
mod key;
mod kubernetes;
mod message;
mod moment;
mod pod;
mod pod_index;
mod quantity;
mod refusal;
mod restarts;
mod storage;
mod taint;
mod tree;
mod version;
mod wiring;
mod workload;

pub(crate) use allowance::{Quota, Subnet};
pub(crate) use azure::{Cluster, Pool, Resource};
pub(crate) use classes::{Class, ClassKind, NodePool};
pub(crate) use command::{Command, Flag, Word};
pub(crate) use complete::{Complete, Listed};
pub use date::Date;
pub(crate) use deployment::{Action, Declared, Deployment, Document, Part};
pub(crate) use field::Field;
pub(crate) use health::{Health, Other, condition_is_well};
pub(crate) use key::{Key, Keys, same_key};
pub(crate) use kubernetes::*;
pub(crate) use message::{Ending, ErrorCode, Message, Origin, Speaker, Speakers, squash};
pub(crate) use moment::{Moment, start_of, timestamp};
pub(crate) use pod::*;
pub(crate) use pod_index::{Member, PodIndex, is_named_after};
pub(crate) use quantity::Quantity;
pub(crate) use refusal::{REFUSAL_WORDINGS, Refusal, SchedulerMessage, StatedReason};
pub(crate) use storage::*;
pub(crate) use taint::*;
pub(crate) use tree::{Entry, Tree, Value};
pub(crate) use version::Version;
pub(crate) use wiring::*;
pub(crate) use workload::{Rollout, Workload, WorkloadState, maker_names};

/// Everything known of one cluster. A paste about two clusters gives two of these.
#[derive(Debug, Clone, Default)]
pub(crate) struct Facts {
    /// Always there; its fields are unknown where the paste did not show them.
    pub cluster: Cluster,
    pub pools: Vec<Pool>,
    /// The paste shows every pool. One `nodepool show` says nothing of the others.
    pub pools_complete: bool,
    /// What `az aks get-upgrades` offers.
    pub upgrades: Field<Vec<Version>>,
    /// What `az aks get-versions` offers in the region.
    pub region_versions: Field<Vec<Version>>,
    pub quotas: Vec<Quota>,
    pub subnets: Vec<Subnet>,
    pub kubernetes: Kubernetes,
    /// Errors, log lines, events and status texts, in the order of the paste.
    pub messages: Vec<Message>,
    pub commands: Vec<Command>,
    pub complete: Complete,
    /// The plan, the template or the what-if that the paste has for it.
    pub deployment: Option<std::sync::Arc<Deployment>>,
}

impl Facts {
    pub fn pool(&self, name: &str) -> Option<&Pool> {
        self.pools.iter().find(|pool| pool.name.eq_ignore_ascii_case(name))
    }

    /// The paste shows something of the cluster or its pools as Azure describes them.
    pub fn shows_cluster(&self) -> bool {
        !self.cluster.tree.entries().is_empty() || !self.pools.is_empty()
    }

    /// az upgrades the pools of such an old cluster even with `--control-plane-only`.
    pub fn upgrades_as_one(&self) -> bool {
        self.cluster.number("maxAgentPools").value().is_some_and(|most| most < 8)
            || self.pools.iter().any(|pool| pool.kind().is("AvailabilitySet"))
    }

    /// The command that printed `message`.
    pub fn command_of(&self, message: &Message) -> Option<&Command> {
        self.commands.get(message.command?)
    }

    /// The last pasted command that starts with these words, such as `az aks stop`.
    pub fn last_command(&self, words: &str) -> Option<&Command> {
        self.commands.iter().rev().find(|command| command.is(words))
    }
}
