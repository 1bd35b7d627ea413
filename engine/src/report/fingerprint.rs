//! The identity of a finding between runs. Users store it, so what goes into it must stay the same in every release.

use super::workloads::Workloads;
use crate::facts::Facts;
use crate::finding::Owner;
use crate::rules::Fired;
use crate::source::Order;

/// It holds no title, no position and no name of a pod or a node.
pub(super) fn of(facts: &Facts, workloads: &Workloads<'_>, Fired { rule, draft }: &Fired) -> String {
    let cluster = [&facts.cluster.subscription, &facts.cluster.resource_group, &facts.cluster.name];
    let cluster = cluster.map(|part| part.as_deref().unwrap_or("")).join("/").to_ascii_lowercase();
    let owners = draft.subject.iter().chain(&draft.others).map(|one| workloads.owner(one));
    // Objects of other kinds are those that it affects, and they come and go.
    let kind = draft.subject.as_ref().map(|subject| Owner::of(subject).kind);
    let own = owners.filter(|owner| Some(owner.kind) == kind);
    let mut parts: Vec<String> =
        own.map(|owner| [owner.kind, owner.namespace.unwrap_or(""), owner.name].join("/")).collect();
    // Other values in a title, such as a version or an image, change while the fault stays.
    if rule.case.iter().any(|case| case.id == draft.case && case.apart_by.is_some()) {
        parts.extend(draft.apart.iter().map(|(slot, value)| format!("{slot}={value}")));
    }
    parts.order();
    parts.dedup();
    format!(
        "{:016x}",
        lasting_hash(&[&rule.id, &draft.case, &cluster, &parts.join("\n")].map(String::as_str).join("\n"))
    )
}

/// FNV-1a.
pub(crate) fn lasting_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
