//! The pods that a selector was probably meant for.

use foldhash::HashSet;

use super::network::name_of;
use crate::rules::functions::prelude::*;

/// Of a namespace's workloads, this many are compared.
const COMPARED: usize = 500;
/// What people add to a name to tell a Service from its workload.
const ENDINGS: &[&str] = &["-svc", "-service", "-headless", "-lb", "-deployment", "-deploy", "-app"];

pub(super) struct NearMiss<'f> {
    pub member: Member<'f>,
    /// The selector that matches it.
    pub selector: Labels,
    /// Its name or all of its labels point at it, and not just some labels that it shares.
    pub is_close: bool,
}

/// Nothing where two workloads are as likely. One that another Service selects counts only if it has this one's name,
/// since a Service for standby replicas differs from the primary's by one label too.
pub(super) fn near_miss<'f>(
    index: &PodIndex<'f>,
    served: &HashSet<Span>,
    service: &'f Meta,
    selector: &[(String, String)],
) -> Option<NearMiss<'f>> {
    let mut rated = Vec::new();
    for member in index.distinct(service.namespace.as_deref()).take(COMPARED).filter(|member| !member.is_idle()) {
        let name = name_of(member);
        let is_namesake = stem(&name) == stem(&service.name);
        let alike: Labels = selector.iter().filter_map(|pair| counterpart(pair, member.labels)).cloned().collect();
        let is_close = is_namesake || alike.len() == selector.len();
        let shared = alike.iter().filter(|pair| selector.contains(pair)).count();
        if is_namesake || !served.contains(&member.meta.span) && (is_close || shared > 0) {
            rated.push(((is_namesake, alike.len(), shared), name, member, is_close));
        }
    }
    let best = rated.iter().map(|(rating, ..)| *rating).max()?;
    rated.retain(|(rating, ..)| *rating == best);
    let (_, name, member, is_close) = rated.first()?;
    let selector = corrected(selector, member.labels);
    let is_only = rated.iter().all(|(_, other, ..)| other == name);
    // The new selector must not take in another workload's pods.
    let mut matched = index.distinct(service.namespace.as_deref()).take(COMPARED).filter(|one| one.has_all(&selector));
    (is_only && !selector.is_empty() && matched.all(|one| name_of(one) == *name)).then_some(NearMiss {
        member: **member,
        selector,
        is_close: *is_close,
    })
}

fn stem(name: &str) -> &str {
    ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}

/// The label itself, else one with a slip in its value, else the same value under another key.
fn counterpart<'l>((key, value): &(String, String), labels: &'l [(String, String)]) -> Option<&'l (String, String)> {
    let is_slip = |own: &str| {
        own.eq_ignore_ascii_case(value)
            || stem(own) == stem(value)
            || value.len() > 3 && strsim::osa_distance(own, value) <= 1 + value.len() / 8
    };
    let same_key = labels.iter().find(|(own, its)| own == key && is_slip(its));
    same_key.or_else(|| labels.iter().find(|(_, its)| its == value))
}

fn corrected(selector: &[(String, String)], labels: &[(String, String)]) -> Labels {
    let under = |key: &str| labels.iter().find(|(own, _)| own == key);
    let mut corrected = Labels::new();
    for pair in selector.iter().filter_map(|pair| under(&pair.0).or_else(|| counterpart(pair, labels))) {
        if !corrected.contains(pair) {
            corrected.push(pair.clone());
        }
    }
    if corrected.is_empty() {
        corrected.extend(["app.kubernetes.io/name", "app", "run"].into_iter().find_map(under).cloned());
    }
    corrected
}

/// The YAML that turns one selector into the other. A patch merges, so a key that must go is set to null.
pub(super) fn selector_patch(old: &[(String, String)], new: &[(String, String)]) -> String {
    let quoted = |text: &str| format!("'{}'", text.replace('\'', "''"));
    let is_plain = |key: &str| key.chars().all(|c| c.is_ascii_alphanumeric() || "./-_".contains(c));
    let line =
        |key: &str, value: &str| format!("    {}: {value}\n", if is_plain(key) { key.to_owned() } else { quoted(key) });
    let dropped = old.iter().filter(|(key, _)| lookup(new, key).is_none()).map(|(key, _)| line(key, "null"));
    let set = new.iter().filter(|pair| !old.contains(pair)).map(|(key, value)| line(key, &quoted(value)));
    format!("spec:\n  selector:\n{}", dropped.chain(set).collect::<String>())
}
