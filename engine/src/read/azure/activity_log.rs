//! Entries of Azure's activity log.

use foldhash::HashMap;

use crate::facts::Tree;
use crate::source::Span;

pub(super) fn is_entry(object: &Tree) -> bool {
    object.entry("operationName").is_some() && object.entry("status").or(object.entry("resultType")).is_some()
}

/// The entries that failed, less those whose operation succeeded later on the same resource.
pub(super) fn open_failures(entries: &[Tree]) -> Vec<Span> {
    fn text<'t>(entry: &'t Tree, key: &str) -> &'t str {
        entry.get(key).and_then(|field| field.get("value").unwrap_or(field).as_str()).unwrap_or("")
    }
    let operation =
        |entry| format!("{} {}", text(entry, "resourceId"), text(entry, "operationName")).to_ascii_lowercase();
    let mut last_success: HashMap<String, &str> = HashMap::default();
    for entry in entries.iter().filter(|entry| text(entry, "status") == "Succeeded") {
        let latest = last_success.entry(operation(entry)).or_default();
        *latest = text(entry, "eventTimestamp").max(latest);
    }
    let is_history =
        |entry| last_success.get(&operation(entry)).is_some_and(|success| *success > text(entry, "eventTimestamp"));
    let has_failed = |entry| ["status", "resultType"].iter().any(|key| text(entry, key).starts_with("Fail"));
    entries.iter().filter(|entry| has_failed(entry) && !is_history(entry)).map(|entry| entry.span).collect()
}
