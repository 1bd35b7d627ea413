//! The keys of a cluster's maps: whose they are, and how they are compared.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::facts::{Entry, Tree, same_key};
use crate::source::spelling::nearest;
use crate::tables::az_keys;

const LABELS: &[&str] = &["nodeLabels", "podLabels"];
const NAMED_BY_OTHERS: &[&str] = &[
    "tags",
    "addonProfiles",
    "config",
    "identityProfile",
    "userAssignedIdentities",
    "delegatedResources",
    "vnetDnsOverrides",
    "kubeDnsOverrides",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Keys {
    /// Each client spells these in its own way.
    Azures,
    /// Those of tags and add-ons, whose case Azure ignores.
    AnyCase,
    /// Those of Kubernetes labels.
    Exact,
}

impl Keys {
    /// Those of the map that is the value of `key`.
    pub fn under(key: &str) -> Self {
        match () {
            () if LABELS.contains(&key) => Self::Exact,
            () if NAMED_BY_OTHERS.contains(&key) => Self::AnyCase,
            () => Self::Azures,
        }
    }

    pub fn find<'t>(self, map: &'t Tree, key: &str) -> Option<&'t Entry> {
        let exact = || map.entries().iter().find(|entry| entry.key.as_str() == key);
        match self {
            Self::Azures => map.entry(key),
            Self::AnyCase => exact().or_else(|| map.entries().iter().find(|entry| entry.key.eq_ignore_ascii_case(key))),
            Self::Exact => exact(),
        }
    }

    /// As `az` prints it.
    pub fn spelled(self, key: &str) -> &str {
        match self {
            Self::Azures if !is_azures(key) => az_keys::all().find(|known| same_key(known, key)).unwrap_or(key),
            _ => key,
        }
    }
}

pub(super) fn is_azures(key: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| az_keys::all().collect());
    ALL.contains(key)
}

/// A key that is far from all known ones might be newer than the table, so only a near miss is a mistake.
pub(super) fn check_spelling(key: &str) -> Result<(), String> {
    if is_azures(key) {
        return Ok(());
    }
    let is_slip = |known: &&str| strsim::osa_distance(known, key) <= 2;
    let meant = az_keys::all().find(|known| same_key(known, key));
    match meant.or_else(|| nearest(key, &mut az_keys::all()).filter(is_slip)) {
        Some(meant) => Err(format!("`az` prints no field `{key}`; did you mean `{meant}`?")),
        None => Ok(()),
    }
}
