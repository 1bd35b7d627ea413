//! Which clusters each rule found something in.

use foldhash::HashMap;

use super::{ClusterSummary, FleetRule};
use crate::finding::Finding;
use crate::source::Order;

/// Nothing for a single cluster. The most severe rule comes first, and then the one with the most clusters.
pub(super) fn summarise(clusters: &[ClusterSummary], findings: &[Finding]) -> Vec<FleetRule> {
    if clusters.len() < 2 {
        return Vec::new();
    }
    let places: HashMap<&str, usize> = findings.iter().enumerate().map(|(place, found)| (&*found.id, place)).collect();
    let mut rules: Vec<FleetRule> = Vec::new();
    for (index, cluster) in clusters.iter().enumerate() {
        for finding in cluster.findings.iter().filter_map(|id| findings.get(*places.get(id.as_str())?)) {
            let Some(rule) = rules.iter_mut().find(|rule| rule.rule == finding.rule) else {
                rules.push(FleetRule { rule: finding.rule.clone(), severity: finding.severity, clusters: vec![index] });
                continue;
            };
            rule.severity = rule.severity.min(finding.severity);
            if rule.clusters.last() != Some(&index) {
                rule.clusters.push(index);
            }
        }
    }
    rules.order_by(|left, right| {
        (left.severity, right.clusters.len(), &left.rule).cmp(&(right.severity, left.clusters.len(), &right.rule))
    });
    rules
}
