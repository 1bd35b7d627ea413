//! The summary of a report: one line for each root cause, with its symptoms.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::Report;
use crate::finding::{Finding, Harm, Severity};
use crate::source::Order;

/// The findings that are one problem: a cause with its symptoms, and all that is wrong with one workload.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Story {
    /// The worst of its findings'.
    pub harm: Option<Harm>,
    /// The worst of its findings'.
    pub severity: Severity,
    /// Who is hurt most, in a few letters: `shop/web`, `pool gpu` or `cluster`.
    pub subject: String,
    /// The root cause in one line, which goes on from `subject`.
    pub summary: String,
    /// An index into the report's clusters.
    pub cluster: Option<usize>,
    /// The baseline has all of its findings.
    pub known: bool,
    /// The ids of its findings, the root cause first.
    pub findings: Vec<String>,
}

/// From the findings alone, so that a saved report has them too.
pub(crate) fn of(report: &Report) -> Vec<Story> {
    let owned = report.clusters.iter().enumerate().flat_map(|(at, one)| one.findings.iter().map(move |id| (&**id, at)));
    let clusters: HashMap<&str, usize> = owned.collect();
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    let (mut by_id, mut by_workload) = (HashMap::<&str, usize>::default(), HashMap::default());
    for finding in &report.findings {
        let is_hurt = finding.harm.is_some_and(|harm| harm < Harm::AtRisk);
        let workload = finding.subject.workload.as_deref().filter(|_| is_hurt);
        let key = workload.map(|name| (clusters.get(&*finding.id), finding.subject.namespace.as_deref(), name));
        let by_cause = finding.caused_by.iter().find_map(|cause| by_id.get(&**cause));
        let index = by_cause.or_else(|| by_workload.get(&key?)).copied().unwrap_or(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
        by_id.insert(&finding.id, index);
        by_workload.extend(key.map(|key| (key, index)));
    }
    let mut stories: Vec<Story> = groups.iter().filter_map(|group| story(group, &clusters)).collect();
    // One cluster's findings are in order already.
    let is_fleet = report.clusters.len() > 1;
    stories.order_by_key(|one| (one.known, is_fleet.then_some((one.harm.is_none(), one.harm, one.severity))));
    stories
}

fn story(findings: &[&Finding], clusters: &HashMap<&str, usize>) -> Option<Story> {
    let root = findings.first()?;
    let worst = findings.iter().min_by_key(|one| (one.harm.is_none(), one.harm, one.subject.workload.is_none()))?;
    let mut hurt: Vec<String> =
        findings.iter().filter(|one| one.harm == worst.harm).filter_map(|one| team(one)).collect();
    hurt.order();
    hurt.dedup();
    let more = if hurt.len() > 1 { format!(" +{}", hurt.len() - 1) } else { String::new() };
    // "Deployment `shop/web` has no node" would say the name twice.
    let named = team(worst).filter(|_| more.is_empty()).map(|name| format!("`{name}` "));
    let rest = named.and_then(|named| root.title.split_once(' ')?.1.strip_prefix(&named));
    Some(Story {
        harm: worst.harm,
        severity: findings.iter().map(|finding| finding.severity).min()?,
        subject: who(worst) + &more,
        summary: rest.unwrap_or(&root.title).to_owned(),
        cluster: clusters.get(&*root.id).copied(),
        known: findings.iter().all(|finding| finding.known),
        findings: findings.iter().map(|finding| finding.id.clone()).collect(),
    })
}

/// `shop/web`
fn team(Finding { subject, .. }: &Finding) -> Option<String> {
    let name = subject.workload.as_ref()?;
    Some(subject.namespace.as_ref().map_or_else(|| name.clone(), |namespace| format!("{namespace}/{name}")))
}

fn who(finding: &Finding) -> String {
    let subject = &finding.subject;
    // People know a StatefulSet's pod by its own name.
    let is_numbered = |name: &String| subject.name.len() <= name.len() + 3 && finding.others.is_empty();
    match (team(finding), subject.kind.as_str()) {
        (Some(name), _) if !is_numbered(&name) => name,
        (None, "Cluster") => "cluster".to_owned(),
        (None, "Pool" | "Node") => format!("{} {}", subject.kind.to_ascii_lowercase(), subject.name).trim().to_owned(),
        (_, kind) if subject.name.is_empty() => kind.to_ascii_lowercase(),
        _ => subject.name.clone(),
    }
}
