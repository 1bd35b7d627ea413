//! The filters that look at other pods: host ports, topology spread and pod affinity.

use super::answer::{Answer, Gap, check_labels, untolerated};
use super::applicant::namespace_of;
use super::fleet::Crowd;
use super::selectors::{keys_of, selects};
use super::whereabouts::{Domains, Whereabouts, residents_among};
use super::{Applicant, HOST_NAME, Host, Presence, Scheduler};
use crate::facts::{
    Facts, LabelSelector, Labels, Listed, PodAffinityTerm, PodSpec, Port, Refusal, SpreadConstraint, lookup,
};

const NAMESPACE_NAME: &str = "kubernetes.io/metadata.name";

#[derive(Default)]
pub(super) struct Neighbours<'a> {
    /// Each host port of the pod, and for each crowd whether it holds that port.
    pub ports: Vec<(Port, Vec<bool>)>,
    spreads: Vec<Spread<'a>>,
    /// For each term, the domains that hold a pod which matches all of the terms.
    partners: Vec<Whereabouts<'a>>,
    /// No such pod runs, and this one matches its own terms.
    is_first_of_its_kind: bool,
    bans: Vec<Ban<'a>>,
    /// The paste shows every pod, or at least some.
    shows_all: bool,
    shows_some: bool,
    pub lacks_namespace_labels: bool,
}

struct Spread<'a> {
    index: usize,
    key: &'a str,
    counts: Domains<'a>,
    /// For each crowd, whether its pods count.
    counted: Vec<bool>,
    /// The most matching pods that a domain may hold before this one joins.
    most: i64,
}

/// The domains that an anti-affinity closes.
struct Ban<'a> {
    kind: Refusal,
    index: usize,
    rivals: Whereabouts<'a>,
}

/// A pod as selectors see it.
#[derive(Clone, Copy)]
struct Peer<'a> {
    namespace: &'a str,
    labels: &'a [(String, String)],
}

impl<'a> Peer<'a> {
    fn of(crowd: &Crowd<'a>) -> Self {
        Self { namespace: namespace_of(crowd.pod), labels: crowd.pod.meta.shown_labels() }
    }

    /// Whether `other` has the same value, or another one, under each of these keys that this pod has.
    fn agrees(self, other: Self, keys: &[String], same: bool) -> bool {
        keys.iter()
            .all(|key| lookup(self.labels, key).is_none_or(|own| (lookup(other.labels, key) == Some(own)) == same))
    }
}

impl<'a> Neighbours<'a> {
    pub fn new(scheduler: &'a Scheduler<'_>, pod: &'a Applicant) -> Self {
        let (spec, crowds) = (&*pod.spec, &scheduler.crowds.all);
        let own = Peer { namespace: &pod.namespace, labels: &pod.labels };
        let holders = |port: Port| {
            let holds = |crowd: &Crowd<'_>| {
                crowd
                    .spec
                    .is_some_and(|spec| ports_of(spec, scheduler.sees_sidecar_ports).any(|held| clash(&held, &port)))
            };
            let held = crowds.iter().map(holds).collect();
            (port, held)
        };
        let hard = spec.topology_spread.iter().enumerate().filter(|(_, constraint)| constraint.hard);
        let mut neighbours = Self {
            ports: ports_of(spec, scheduler.sees_sidecar_ports).map(holders).collect(),
            spreads: hard.map(|(index, constraint)| spread(scheduler, spec, own, index, constraint)).collect(),
            shows_all: scheduler.facts.complete.has_all(Listed::Pods),
            shows_some: scheduler.facts.complete.has_all(Listed::Pods)
                || crowds.iter().any(|crowd| crowd.pod.meta.labels.is_some()),
            ..Self::default()
        };
        neighbours.add_affinity(scheduler, spec, own);
        neighbours.add_bans(scheduler, spec, own);
        neighbours
    }

    fn add_affinity(&mut self, scheduler: &'a Scheduler<'_>, spec: &'a PodSpec, own: Peer<'_>) {
        if spec.pod_affinity.is_empty() {
            return;
        }
        let mut matches_all =
            |other| spec.pod_affinity.iter().all(|term| self.matches(scheduler.facts, term, own, other));
        let partners: Vec<bool> = scheduler.crowds.all.iter().map(|crowd| matches_all(Peer::of(crowd))).collect();
        let matches_itself = matches_all(own);
        let keys = spec.pod_affinity.iter().map(|term| term.topology_key.as_str());
        self.partners = keys.map(|key| Whereabouts::new(scheduler, key, partners.clone())).collect();
        self.is_first_of_its_kind = matches_itself && self.partners.iter().all(Whereabouts::is_empty);
    }

    fn add_bans(&mut self, scheduler: &'a Scheduler<'_>, spec: &'a PodSpec, own: Peer<'_>) {
        let (facts, crowds, by_label) = (scheduler.facts, &scheduler.crowds.all, &scheduler.crowds.by_label);
        for (index, term) in spec.pod_anti_affinity.iter().enumerate() {
            let mut is_rival =
                |at| crowds.get(at).is_some_and(|it: &Crowd<'_>| self.matches(facts, term, own, Peer::of(it)));
            let rivals = by_label.marked(term.selector.as_ref(), &mut is_rival);
            let rivals = Whereabouts::new(scheduler, &term.topology_key, rivals);
            self.bans.push(Ban { kind: Refusal::PodAntiAffinity, index, rivals });
        }
        let mut rivals_by_key: Vec<(&str, Vec<bool>)> = Vec::new();
        for (index, crowd) in
            by_label.may_repel(own.labels).into_iter().filter_map(|index| Some((index, crowds.get(index)?)))
        {
            for term in crowd.spec.iter().flat_map(|spec| &spec.pod_anti_affinity) {
                if !self.matches(facts, term, Peer::of(crowd), own) {
                    continue;
                }
                if rivals_by_key.iter().all(|(key, _)| *key != term.topology_key) {
                    rivals_by_key.push((&term.topology_key, vec![false; crowds.len()]));
                }
                let rivals = rivals_by_key.iter_mut().find(|(key, _)| *key == term.topology_key);
                rivals.and_then(|(_, rivals)| rivals.get_mut(index)).into_iter().for_each(|is_rival| *is_rival = true);
            }
        }
        for (index, (key, rivals)) in rivals_by_key.into_iter().enumerate() {
            let rivals = Whereabouts::new(scheduler, key, rivals);
            self.bans.push(Ban { kind: Refusal::ExistingAntiAffinity, index, rivals });
        }
    }

    /// Whether a term of the pod `owner` selects `other`.
    fn matches(&mut self, facts: &Facts, term: &PodAffinityTerm, owner: Peer<'_>, other: Peer<'_>) -> bool {
        let is_selected = term.selector.as_ref().is_some_and(|selector| selects(selector, other.labels))
            && owner.agrees(other, &term.match_label_keys, true)
            && owner.agrees(other, &term.mismatch_label_keys, false);
        is_selected
            && (term.namespaces.iter().any(|name| name == other.namespace)
                || match &term.namespace_selector {
                    Some(selector) => self.selects_namespace(facts, selector, other.namespace),
                    None => term.namespaces.is_empty() && owner.namespace == other.namespace,
                })
    }

    fn selects_namespace(&mut self, facts: &Facts, selector: &LabelSelector, name: &str) -> bool {
        let pasted = facts.kubernetes.namespaces.iter().find(|namespace| namespace.meta.name == name);
        let pasted = pasted.and_then(|namespace| namespace.meta.labels.as_deref().cloned());
        self.lacks_namespace_labels |= pasted.is_none() && keys_of(selector).any(|key| key != NAMESPACE_NAME);
        let mut labels: Labels = pasted.unwrap_or_default();
        labels.push((NAMESPACE_NAME.to_owned(), name.to_owned()));
        selects(selector, &labels)
    }

    pub fn check_ports(&self, host: &Host<'_>, answer: &mut Answer) {
        for (index, (_, holders)) in self.ports.iter().enumerate() {
            if residents_among(host, holders).next().is_some() {
                answer.refuse(Refusal::HostPort, index);
            }
        }
    }

    pub fn check(&self, host: &Host<'_>, answer: &mut Answer) {
        for Spread { index, key, counts, counted, most } in &self.spreads {
            let arriving = if host.presence == Presence::Next { residents_among(host, counted).count() } else { 0 };
            match host.label(key) {
                None => answer.lacks(Gap::Labels),
                Some(None) => answer.refuse(Refusal::SpreadLabel, *index),
                Some(Some(domain)) if (counts.get(domain).unwrap_or(&0) + arriving) as i64 > *most => {
                    answer.suspect(Refusal::SpreadSkew, *index, self.shows_all);
                }
                Some(Some(_)) => {}
            }
        }
        for (index, partners) in self.partners.iter().enumerate() {
            match host.label(partners.key) {
                None => answer.lacks(Gap::Labels),
                Some(None) => answer.refuse(Refusal::PodAffinity, index),
                Some(Some(_)) if partners.near(host).is_none() && !self.is_first_of_its_kind && self.shows_some => {
                    answer.suspect(Refusal::PodAffinity, index, self.shows_all && !self.lacks_namespace_labels);
                }
                Some(Some(_)) => {}
            }
        }
        for ban in &self.bans {
            answer.require(host.label(ban.rivals.key).map(|_| ban.rivals.near(host).is_none()), ban.kind, ban.index);
        }
    }

    /// The crowd that is in the way on this node, and the topology key by which it is.
    pub fn rival(&self, host: &Host<'_>, kind: Refusal, index: usize) -> Option<(usize, &str)> {
        if kind == Refusal::HostPort {
            return Some((residents_among(host, &self.ports.get(index)?.1).next()?, HOST_NAME));
        }
        let ban = self.bans.iter().find(|ban| (ban.kind, ban.index) == (kind, index))?;
        Some((ban.rivals.near(host)?, ban.rivals.key))
    }
}

fn spread<'a>(
    scheduler: &'a Scheduler<'_>,
    spec: &PodSpec,
    own: Peer<'_>,
    index: usize,
    constraint: &'a SpreadConstraint,
) -> Spread<'a> {
    let (selector, keys) = (constraint.selector.as_ref(), &constraint.match_label_keys);
    let is_selected = |other: Peer<'_>| {
        selector.is_some_and(|selector| selects(selector, other.labels)) && own.agrees(other, keys, true)
    };
    // An empty selector matches the pod itself, and yet the scheduler counts no other pod for it.
    let is_empty = selector.is_none_or(|selector| keys_of(selector).next().is_none())
        && keys.iter().all(|key| lookup(own.labels, key).is_none());
    let is_counted = |crowd: &Crowd<'_>| {
        let other = Peer::of(crowd);
        !is_empty && !crowd.pod.meta.deleting && other.namespace == own.namespace && is_selected(other)
    };
    let counted =
        scheduler.crowds.by_label.marked(selector, &mut |at| scheduler.crowds.all.get(at).is_some_and(is_counted));
    let (mut counts, any_counts) = (Domains::default(), counted.contains(&true));
    for host in scheduler.hosts.iter().filter(|host| host.count() > 0 && is_in_spread(spec, constraint, host)) {
        if let Some(domain) = host.label(&constraint.topology_key).flatten() {
            *counts.entry(domain).or_default() += if any_counts { residents_among(host, &counted).count() } else { 0 };
        }
    }
    let has_enough_domains = counts.len() as i64 >= constraint.min_domains.unwrap_or(1);
    let fewest = counts.values().min().filter(|_| has_enough_domains).map_or(0, |&count| count as i64);
    let most = constraint.max_skew.saturating_add(fewest - i64::from(is_selected(own)));
    Spread { index, key: &constraint.topology_key, counts, counted, most }
}

fn is_in_spread(spec: &PodSpec, constraint: &SpreadConstraint, host: &Host<'_>) -> bool {
    let mut answer = Answer::default();
    if !constraint.ignores_node_affinity {
        check_labels(spec, host, &mut answer);
    }
    answer.objections.is_empty()
        && !(constraint.honors_taints && untolerated(spec, host).next().is_some())
        && spec.topology_spread.iter().all(|other| !other.hard || host.label(&other.topology_key) != Some(None))
}

/// Those of containers and sidecars. Under `hostNetwork` every container port is one.
pub(crate) fn host_ports(spec: &PodSpec) -> impl Iterator<Item = Port> {
    ports_of(spec, true)
}

pub(crate) fn ports_of(spec: &PodSpec, with_sidecars: bool) -> impl Iterator<Item = Port> {
    let containers =
        spec.init_containers.iter().filter(move |container| container.sidecar && with_sidecars).chain(&spec.containers);
    containers.flat_map(|container| &container.ports).filter_map(|port| {
        let host_port = if spec.host_network && port.host_port == 0 { port.container_port } else { port.host_port };
        (host_port != 0).then(|| Port { host_port, name: String::new(), ..port.clone() })
    })
}

pub(crate) fn clash(left: &Port, right: &Port) -> bool {
    let is_tcp = |port: &Port| matches!(port.protocol.as_str(), "" | "TCP");
    let is_everywhere = |port: &Port| matches!(port.host_ip.as_str(), "" | "0.0.0.0");
    left.host_port == right.host_port
        && (is_tcp(left) && is_tcp(right) || left.protocol == right.protocol)
        && (is_everywhere(left) || is_everywhere(right) || left.host_ip == right.host_ip)
}
