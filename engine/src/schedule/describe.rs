//! Reasons in words: our own, and the scheduler's.

use super::answer::{Answer, Objection};
use super::applicant::namespace_of;
use super::filter::Filters;
use super::{Group, Host, Reason, meets};
use crate::facts::{LabelSelector, NodeSelectorTerm, Quantity, Refusal, Requirement, Volume};

impl<'f> Filters<'_, 'f> {
    pub fn group(&self, answer: &Answer, first: &Host<'f>, hosts: Vec<usize>) -> Group<'f> {
        let members: Vec<&Host<'f>> = hosts.iter().filter_map(|&index| self.scheduler.hosts.get(index)).collect();
        let reason = |objection: &Objection| {
            let Objection { kind, index, is_sure, is_too_small } = *objection;
            let rival =
                self.neighbours.rival(first, kind, index).and_then(|(crowd, _)| self.scheduler.crowds.all.get(crowd));
            let taint = first.taints().get(index).filter(|_| kind == Refusal::Taint).cloned();
            let (name, text) = self.words(*objection, first, &members).unwrap_or_default();
            Reason { kind, index, name, text, is_sure, is_too_small, taint, rival: rival.map(|crowd| crowd.pod) }
        };
        Group {
            pool: first.pool_name,
            nodes: members.iter().map(|host| host.count()).sum(),
            reasons: answer.objections.iter().map(reason).collect(),
            unknown: answer.gaps().map(str::to_owned).chain(self.unknown()).collect(),
            hosts,
        }
    }

    /// A reason's name and text.
    fn words(&self, objection: Objection, host: &Host<'_>, members: &[&Host<'_>]) -> Option<(Option<String>, String)> {
        let (spec, Objection { kind, index, .. }) = (&*self.pod.spec, objection);
        let named = |name: &str, text: String| Some((Some(name.to_owned()), text));
        let claim = spec.claims.get(index).map_or("of its template", String::as_str);
        let rival = || {
            let (crowd, key) = self.neighbours.rival(host, kind, index)?;
            let pod = self.scheduler.crowds.all.get(crowd)?.pod;
            Some((format!("{}/{}", namespace_of(pod), pod.meta.name), key))
        };
        match kind {
            Refusal::NotNamed => {
                let names = self.named.as_ref()?.join(", ");
                named(&names, format!("the pod asks for node {names}"))
            }
            Refusal::NodeName => {
                named(spec.pinned_node.as_ref()?, format!("the pod asks for node {}", spec.pinned_node.as_ref()?))
            }
            Refusal::Cordoned => Some((None, "cordoned".to_owned())),
            Refusal::Taint => {
                host.taints().get(index).and_then(|taint| named(&taint.key, format!("untolerated taint {taint}")))
            }
            Refusal::NodeAffinity => match spec.node_selector.get(index) {
                Some((key, value)) => named(key, format!("no label {key}={value}")),
                None => Some((None, format!("node affinity needs {}", unmet(host, spec.node_affinity.as_ref()?)))),
            },
            Refusal::HostPort => {
                let port = self.neighbours.ports.get(index)?.0.host_port.to_string();
                named(&port, format!("host port {port} is held by {}", rival()?.0))
            }
            Refusal::TooManyPods => named("pods", format!("at its limit of {} pods", host.offers("pods")?.units())),
            Refusal::Insufficient => {
                let (name, asked) = self.requests.get(index)?;
                let left = |host: &&Host<'_>| if objection.is_too_small { host.offers(name) } else { host.free(name) };
                let most = members.iter().chain([&host]).filter_map(left).max()?;
                let has = match objection.is_too_small {
                    true if most.milli == 0 => "the node has none".to_owned(),
                    true => format!("a whole node offers {}", amount(name, most)),
                    false => format!("at most {} is free", amount(name, most)),
                };
                named(name, format!("insufficient {name}: the pod asks for {} and {has}", amount(name, *asked)))
            }
            Refusal::ClaimInUse => named(claim, format!("claim {claim} is ReadWriteOncePod and in use")),
            Refusal::VolumeLimit => {
                let (driver, limit) = host.node?.volume_limits.as_ref()?.get(index)?;
                named(driver, format!("at its limit of {limit} volumes of {driver}"))
            }
            Refusal::VolumeAffinity | Refusal::VolumeZone => {
                let volume = self.scheduler.volume_of(self.pod, index)?;
                named(claim, format!("the volume of claim {claim} needs {}", place_of(host, volume, kind)))
            }
            Refusal::NoVolumeToBind => named(claim, format!("claim {claim} can get no volume here")),
            Refusal::SpreadLabel | Refusal::SpreadSkew => {
                let constraint = spec.topology_spread.get(index)?;
                let key = &constraint.topology_key;
                named(
                    key,
                    match kind {
                        Refusal::SpreadLabel => format!("no label {key} to spread over"),
                        _ => format!("the skew over {key} would pass {}", constraint.max_skew),
                    },
                )
            }
            Refusal::PodAffinity => {
                let term = spec.pod_affinity.get(index)?;
                let (key, selector) = (&term.topology_key, selector_text(term.selector.as_ref()));
                named(key, format!("pod affinity finds no pod with {selector} in the same {key}"))
            }
            Refusal::PodAntiAffinity => {
                let ((pod, key), term) = (rival()?, spec.pod_anti_affinity.get(index)?);
                named(
                    key,
                    format!("anti-affinity to {} meets {pod} in the same {key}", selector_text(term.selector.as_ref())),
                )
            }
            _ => rival().and_then(|(pod, key)| named(key, format!("the anti-affinity of {pod} bars the same {key}"))),
        }
    }
}

/// Of each term, what the node does not meet.
fn unmet(host: &Host<'_>, terms: &[NodeSelectorTerm]) -> String {
    let of_term = |term: &NodeSelectorTerm| {
        let failed =
            term.match_expressions.iter().filter(|own| host.label(&own.key).is_some_and(|value| !meets(value, own)));
        let parts: Vec<String> = failed.chain(&term.match_fields).map(requirement_text).collect();
        if parts.is_empty() { "an empty term".to_owned() } else { parts.join(" and ") }
    };
    terms.iter().map(of_term).collect::<Vec<_>>().join(", or ")
}

fn place_of(host: &Host<'_>, volume: &Volume, kind: Refusal) -> String {
    match &volume.node_affinity {
        Some(terms) if kind == Refusal::VolumeAffinity => unmet(host, terms),
        _ => {
            let labels =
                volume.meta.shown_labels().iter().filter(|(key, _)| key.ends_with("/zone") || key.ends_with("/region"));
            labels.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" and ")
        }
    }
}

/// As `kubectl --selector` takes it.
fn requirement_text(Requirement { key, operator, values }: &Requirement) -> String {
    match (operator.as_str(), values.as_slice()) {
        ("In", [value]) => format!("{key}={value}"),
        ("Exists", _) => key.clone(),
        ("DoesNotExist", _) => format!("!{key}"),
        _ => format!("{key} {} ({})", operator.to_ascii_lowercase(), values.join(", ")),
    }
}

fn selector_text(selector: Option<&LabelSelector>) -> String {
    let Some(selector) = selector else { return "a missing selector".to_owned() };
    let pairs = selector.match_labels.iter().map(|(key, value)| format!("{key}={value}"));
    let parts: Vec<String> = pairs.chain(selector.match_expressions.iter().map(requirement_text)).collect();
    if parts.is_empty() { "any labels".to_owned() } else { parts.join(",") }
}

/// A quantity as people write it. Bytes that are no round number are rounded down to a whole `Mi`.
pub(crate) fn amount(resource: &str, quantity: Quantity) -> String {
    const UNITS: [(i128, &str); 4] = [(1 << 30, "Gi"), (1_000_000_000, "G"), (1 << 20, "Mi"), (1_000_000, "M")];
    let units = quantity.units();
    match UNITS.iter().find(|(size, _)| units >= *size && units % size == 0) {
        _ if resource == "cpu" && quantity.milli % 1000 != 0 => format!("{}m", quantity.milli),
        Some((size, suffix)) => format!("{}{suffix}", units / size),
        None if units >= 1 << 20 => format!("{}Mi", units >> 20),
        None => units.to_string(),
    }
}

impl Reason<'_> {
    /// As kube-scheduler 1.34 words it.
    pub(super) fn scheduler_words(&self) -> String {
        let name = self.name.as_deref().unwrap_or("");
        let of_nodes = match self.kind {
            Refusal::Gated => return "Scheduling is blocked due to non-empty scheduling gates".to_owned(),
            Refusal::ClaimMissing => return format!("persistentvolumeclaim \"{name}\" not found"),
            Refusal::ClaimLost => {
                let volume = self.text.rsplit(' ').next().unwrap_or("");
                return format!("persistentvolumeclaim \"{name}\" bound to non-existent persistentvolume \"{volume}\"");
            }
            Refusal::ClaimDeleting => return format!("persistentvolumeclaim \"{name}\" is being deleted"),
            Refusal::ClaimUnbound => return "pod has unbound immediate PersistentVolumeClaims".to_owned(),
            Refusal::VolumeMissing => return format!("persistentvolume \"{name}\" not found"),
            Refusal::Insufficient => return format!("Insufficient {name}"),
            Refusal::NoNodes | Refusal::TermsConflict | Refusal::TooManyPods => return self.usual_words().to_owned(),
            Refusal::Taint => "had untolerated taint(s)",
            Refusal::NodeAffinity => "didn't match Pod's node affinity/selector",
            Refusal::HostPort => "didn't have free ports for the requested pod ports",
            Refusal::ClaimInUse => {
                "unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod"
            }
            Refusal::VolumeAffinity => "didn't match PersistentVolume's node affinity",
            Refusal::VolumeZone => "had no available volume zone",
            Refusal::SpreadLabel => "didn't match pod topology spread constraints (missing required label)",
            Refusal::SpreadSkew => "didn't match pod topology spread constraints",
            _ => self.usual_words(),
        };
        format!("node(s) {of_nodes}")
    }

    fn usual_words(&self) -> &'static str {
        self.kind.wordings().first().copied().unwrap_or("")
    }
}
