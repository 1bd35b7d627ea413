//! In which nodes, zones or other domains some running pods are.

use foldhash::HashMap;

use super::{Host, Presence, Scheduler};

/// A number for each value of one topology label.
pub(super) type Domains<'a> = HashMap<&'a str, usize>;

pub(super) struct Whereabouts<'a> {
    pub key: &'a str,
    /// For each crowd, whether it is one of those pods.
    crowds: Vec<bool>,
    /// The domains that hold one, each with its crowd.
    domains: Domains<'a>,
}

impl<'a> Whereabouts<'a> {
    pub fn new(scheduler: &'a Scheduler<'_>, key: &'a str, crowds: Vec<bool>) -> Self {
        let mut domains = Domains::default();
        let any_runs = crowds.contains(&true);
        for host in scheduler.hosts.iter().filter(|host| any_runs && host.presence != Presence::Next) {
            domains.extend(residents_among(host, &crowds).next().and_then(|crowd| Some((host.label(key)??, crowd))));
        }
        Self { key, crowds, domains }
    }

    pub fn is_empty(&self) -> bool {
        self.domains.is_empty()
    }

    /// A crowd in the node's domain. A next node brings its DaemonSets, which count for that node alone.
    pub fn near(&self, host: &Host<'_>) -> Option<usize> {
        let arriving = || residents_among(host, &self.crowds).next();
        let present = self.domains.get(host.label(self.key)??).copied();
        present.or_else(|| (host.presence == Presence::Next).then(arriving)?)
    }
}

/// The crowd of each of the node's pods that is marked in `crowds`.
pub(super) fn residents_among(host: &Host<'_>, crowds: &[bool]) -> impl Iterator<Item = usize> {
    host.load.residents.iter().copied().filter(|&crowd| crowds.get(crowd) == Some(&true))
}
