//! Whom a finding is about, in a form that outlasts pods and nodes.

use crate::facts::{ObjectRef, pool_in_node_name};

const WORKLOAD: &str = "workload";

/// A workload for its pods and controllers, the nodes of one pool together, and any other object by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Owner<'o> {
    pub kind: &'o str,
    pub namespace: Option<&'o str>,
    /// Empty where the paste does not name it.
    pub name: &'o str,
}

impl<'o> Owner<'o> {
    pub fn of(object: &'o ObjectRef) -> Self {
        let name = object.name.as_str();
        let (kind, name) = match object.kind.as_str() {
            "Pod" => (WORKLOAD, workload_name(name)),
            "ReplicaSet" | "Job" => (WORKLOAD, without_suffix(name, 6..=10).unwrap_or(name)),
            "Deployment" | "StatefulSet" | "DaemonSet" | "CronJob" => (WORKLOAD, name),
            "Node" => ("Node", pool_in_node_name(name).unwrap_or(name)),
            kind => (kind, name),
        };
        Self { kind, namespace: object.namespace.as_deref(), name }
    }

    pub fn is_workload(self) -> bool {
        self.kind == WORKLOAD
    }

    /// Whether both may be one. A table without `-A` shows no namespace.
    pub fn may_be(self, other: Self) -> bool {
        let same_name = self.name == other.name || self.name.is_empty() || other.name.is_empty();
        self.kind == other.kind && same_name && self.namespace.zip(other.namespace).is_none_or(|(own, its)| own == its)
    }
}

/// The workload that made a pod, by the pod's name: `web` for `web-7d4b9c6f5d-x2x9k` and for `web-0`.
pub(crate) fn workload_name(pod: &str) -> &str {
    let ordinal = pod.rsplit_once('-').filter(|(_, ordinal)| ordinal.parse::<u16>().is_ok()).map(|(rest, _)| rest);
    without_suffix(pod, 5..=5).map(|rest| without_suffix(rest, 6..=10).unwrap_or(rest)).or(ordinal).unwrap_or(pod)
}

fn without_suffix(name: &str, lengths: std::ops::RangeInclusive<usize>) -> Option<&str> {
    let (rest, suffix) = name.rsplit_once('-')?;
    (lengths.contains(&suffix.len()) && suffix.bytes().all(is_generated)).then_some(rest)
}

/// The suffixes that controllers give their pods have no vowels.
fn is_generated(byte: u8) -> bool {
    byte.is_ascii_digit() || byte.is_ascii_lowercase() && !matches!(byte, b'a' | b'e' | b'i' | b'o' | b'u' | b'y')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pods_and_controllers_have_one_owner() {
        let pods = ["my-cache-7d4b9c6f5d-x2x9k", "my-cache-x2x9k", "my-cache-12"].map(|name| ("Pod", name));
        let deployment = ObjectRef::new("Deployment", Some("shop"), "my-cache");
        for (kind, name) in
            pods.into_iter().chain([("ReplicaSet", "my-cache-7d4b9c6f5d"), ("Job", "my-cache-29345670")])
        {
            assert_eq!(Owner::of(&ObjectRef::new(kind, Some("shop"), name)), Owner::of(&deployment));
            assert!(!Owner::of(&ObjectRef::new(kind, Some("bill"), name)).may_be(Owner::of(&deployment)));
        }
    }
}
