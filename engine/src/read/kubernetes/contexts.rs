//! kubectl's contexts, which tell the clusters of one paste apart.

use foldhash::HashMap;

use crate::facts::Command;

#[derive(Default)]
pub(in crate::read) struct Contexts {
    /// The cluster of each context, by its index.
    clusters: HashMap<String, usize>,
    owners: HashMap<usize, String>,
    /// The cluster that kubectl talks to, while a `--context` has turned the paste to another.
    default: Option<usize>,
}

/// Where the paste stands when it comes to a command.
pub(in crate::read) struct Standing<'s> {
    pub current: usize,
    /// It has shown Kubernetes objects of that cluster.
    pub has_objects: bool,
    /// The index that a further cluster would get.
    pub next: usize,
    pub by_name: &'s dyn Fn(&str) -> Option<usize>,
}

impl Contexts {
    /// The cluster that a command talks to, where its context says so.
    pub fn cluster_for(&mut self, command: &Command, standing: &Standing<'_>) -> Option<usize> {
        let switched = command.words.get(3).filter(|_| command.is("kubectl config use-context")).map(String::as_str);
        let flagged = command.text("--context").or(command.text("--kube-context")).value();
        let Some(context) = switched.or(flagged).map(plain) else {
            return self.default.take_if(|_| command.is("kubectl"));
        };
        let is_taken = self.owners.contains_key(&standing.current) || standing.has_objects && switched.is_some();
        let known = self.clusters.get(&context).copied().or_else(|| (standing.by_name)(&context));
        let index = known.unwrap_or(if is_taken { standing.next } else { standing.current });
        self.default = switched.is_none().then(|| self.default.unwrap_or(standing.current));
        self.owners.insert(index, context.clone());
        self.clusters.insert(context, index);
        Some(index)
    }

    /// `az aks get-credentials` names a context after its cluster.
    pub fn cluster_named(&self, name: &str) -> Option<usize> {
        self.clusters.get(&plain(name)).copied()
    }
}

fn plain(context: &str) -> String {
    context.strip_suffix("-admin").unwrap_or(context).to_ascii_lowercase()
}
