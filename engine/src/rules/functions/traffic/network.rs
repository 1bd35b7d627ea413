//! The objects that carry traffic, by kind and name.

use foldhash::{HashMap, HashSet};

use crate::finding::Owner;
use crate::rules::functions::common::wiring::is_collected;
use crate::rules::functions::prelude::*;

/// Each with the namespace of the name.
type Namesakes<'f> = Vec<(Option<&'f str>, &'f Wired)>;

pub(super) struct Network<'c, 'f> {
    cx: &'c Context<'f>,
    /// Endpoints stand under the name of their Service, and so does each route to it.
    named: HashMap<(&'f str, &'f str), Namesakes<'f>>,
    kinds: HashSet<&'f str>,
}

impl<'c, 'f> Network<'c, 'f> {
    pub fn new(cx: &'c Context<'f>) -> Self {
        let mut network = Self { cx, named: HashMap::default(), kinds: HashSet::default() };
        for wired in &cx.facts.kubernetes.wired {
            let key = match &wired.wiring {
                Wiring::Endpoints { service, .. } => ("Endpoints", service.as_str()),
                _ => (wired.kind.as_str(), wired.meta.name.as_str()),
            };
            network.kinds.insert(&wired.kind);
            network.named.entry(key).or_default().push((wired.meta.namespace.as_deref(), wired));
        }
        for (wired, route) in routes(cx) {
            for Backend { service, .. } in &route.backends {
                network.named.entry(("Route", &service.name)).or_default().push((service.namespace.as_deref(), wired));
            }
        }
        network
    }

    pub fn find(&self, kind: &'f str, namespace: Option<&str>, name: &'f str) -> Vec<&'f Wired> {
        let namesakes = self.named.get(&(kind, name)).into_iter().flatten();
        let near = namesakes.filter(|(own, _)| own.zip(namespace).is_none_or(|(own, its)| own == its));
        near.map(|(_, wired)| *wired).collect()
    }

    /// Whether an object of this kind that the paste lacks does not exist. `--complete` proves that only for a kind
    /// that was asked for.
    pub fn has_all(&self, kind: &str, resource: &str, namespace: Option<&str>) -> bool {
        is_collected(self.cx, resource, namespace) || self.cx.facts.complete.everything && self.kinds.contains(kind)
    }

    /// Nothing where the paste does not show its endpoints.
    pub fn addresses(&self, namespace: Option<&str>, service: &'f str) -> Option<Addresses> {
        let shown = ["Endpoints", "Service"].into_iter().flat_map(|kind| self.find(kind, namespace, service));
        let addresses = shown.filter_map(|wired| match &wired.wiring {
            Wiring::Endpoints { addresses, .. } => Some(*addresses),
            Wiring::Service(service) => service.addresses,
            _ => None,
        });
        addresses.max()
    }
}

pub(super) fn services<'f>(cx: &Context<'f>) -> impl Iterator<Item = (&'f Wired, &'f Service)> + use<'f> {
    let all = cx.facts.kubernetes.wired.iter();
    all.filter_map(|wired| if let Wiring::Service(service) = &wired.wiring { Some((wired, service)) } else { None })
}

pub(super) fn routes<'f>(cx: &Context<'f>) -> impl Iterator<Item = (&'f Wired, &'f Route)> + use<'f> {
    let all = cx.facts.kubernetes.wired.iter();
    all.filter_map(|wired| if let Wiring::Route(route) = &wired.wiring { Some((wired, route)) } else { None })
}

/// The workload's name, also for one of its pods.
pub(super) fn name_of(member: &Member<'_>) -> String {
    Owner::of(&member.meta.reference(member.kind)).name.to_owned()
}

/// `app=web,tier=front`
pub(super) fn written(labels: &[(String, String)]) -> String {
    labels.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(",")
}
