//! A saved report as input. It is shown again as it was, or joins the report on what stands beside it.

use super::evidence::presentable;
use super::{Focus, Note, Report, Verdict, fleet};
use crate::finding::{Finding, Severity};
use crate::read::Paste;
use crate::source::{Source, Span, StrExt};

const UNREADABLE: &str = "this looks like a saved report, and cannot be opened. It was cut off or edited, or a newer \
                          aksplain wrote it. Run aksplain on the input that it was made from.";

/// Adds the saved reports of a paste to `report`, which is that on the rest of it.
pub(crate) fn add_saved(mut report: Report, paste: &Paste, sources: &[Source<'_>], focus: &Focus) -> Report {
    if paste.saved_reports.is_empty() {
        return report;
    }
    let has_doubt = !report.findings.is_empty() || !report.notes.is_empty();
    let mut verdicts = Vec::from_iter((paste.is_understood() || has_doubt).then_some(report.verdict));
    if verdicts.is_empty() {
        report.next.clear();
    }
    for &span in &paste.saved_reports {
        match open(span, sources, report.schema).map(|saved| focus.narrow_saved(saved)) {
            Some(saved) if verdicts.is_empty() && paste.saved_reports.len() == 1 => return saved,
            Some(saved) => {
                verdicts.push(saved.verdict);
                append(&mut report, saved);
            }
            None => {
                verdicts.push(Verdict::Unknown);
                let name = sources.get(span.source as usize).map_or("", |source| &source.name);
                report
                    .notes
                    .push(Note { kind: "cut-off".to_owned(), text: presentable(&format!("{name}: {UNREADABLE}")) });
            }
        }
    }
    let graver_first = [Verdict::Unknown, Verdict::Problems].into_iter().find(|verdict| verdicts.contains(verdict));
    report.verdict = graver_first.unwrap_or(Verdict::Clean);
    report.fleet = fleet::summarise(&report.clusters, &report.findings);
    earned(report)
}

fn open(span: Span, sources: &[Source<'_>], schema: u32) -> Option<Report> {
    let mut report: Report = serde_json::from_str(&made_inert(&span.text(sources))?).ok()?;
    let ignored = report.ignored.iter_mut().map(|ignored| &mut ignored.finding);
    for finding in report.findings.iter_mut().chain(ignored) {
        let is_plain = |link: &String| {
            ["https://", "http://"].iter().any(|start| link.starts_with(start)) && !link.contains([' ', '<', '>', '"'])
        };
        finding.links.retain(is_plain);
        finding.runbook.take_if(|link| !is_plain(link));
    }
    (report.schema == schema).then(|| earned(report))
}

/// Anyone may have edited the file, so its texts are treated like any that were pasted.
fn made_inert(mut json: &str) -> Option<String> {
    let (mut inert, mut last) = (String::with_capacity(json.len()), String::new());
    let (mut in_snippet, mut in_ids) = (false, false);
    while let Some(quote) = json.find('"') {
        let mut strings = serde_json::Deserializer::from_str(json.part(quote..)).into_iter::<String>();
        let text = strings.next()?.ok()?;
        // Only a patch, a script and a snippet have lines, and they are shown as code.
        in_snippet = last == "language" || in_snippet && !json.part(..quote).contains('}');
        let has_lines =
            (last == "yaml" || last == "script" || last == "text" && in_snippet) && json.part(..quote).trim() == ":";
        if json.part(..quote).trim_start().starts_with(':') {
            // Read as a whole, the id of a rule on secrets looks like a secret's name and value.
            in_ids = ["id", "findings", "causedBy"].contains(&last.as_str());
        }
        let between = if has_lines {
            "\n"
        } else if in_ids {
            ":"
        } else {
            ""
        };
        let parts: Vec<String> = text.split(|c| between.contains(c)).map(presentable).collect();
        inert.extend([json.part(..quote), &serde_json::to_string(&parts.join(between)).ok()?]);
        (json, last) = (json.part(quote + strings.byte_offset()..), text);
    }
    Some(inert + json)
}

fn earned(mut report: Report) -> Report {
    // Beside known errors, `unknown` tells of a new failure.
    let is_doubted = |finding: &&Finding| finding.known && report.verdict == Verdict::Unknown;
    match report.findings.iter().filter(|finding| !is_doubted(finding)).map(|finding| finding.severity).min() {
        Some(Severity::Error) => report.verdict = Verdict::Problems,
        Some(Severity::Warning) if report.verdict == Verdict::Clean => report.verdict = Verdict::Problems,
        _ => {}
    }
    report
}

/// Its evidence points into its own sources, which follow those that `report` has.
fn append(report: &mut Report, mut saved: Report) {
    let first = report.sources.len();
    let own_id = |id: &mut String| id.extend(["@", &first.to_string()]);
    let take_over = |finding: &mut Finding| {
        finding.evidence.iter_mut().for_each(|evidence| evidence.source = evidence.source.saturating_add(first));
        finding.caused_by.iter_mut().chain([&mut finding.id]).for_each(own_id);
    };
    saved.findings.iter_mut().chain(saved.ignored.iter_mut().map(|ignored| &mut ignored.finding)).for_each(take_over);
    saved.clusters.iter_mut().flat_map(|cluster| &mut cluster.findings).for_each(own_id);
    report.sources.append(&mut saved.sources);
    report.findings.append(&mut saved.findings);
    report.resolved.append(&mut saved.resolved);
    report.ignored.append(&mut saved.ignored);
    report.clusters.append(&mut saved.clusters);
    report.scheduling.append(&mut saved.scheduling);
    report.changes.append(&mut saved.changes);
    saved.impact.iter_mut().for_each(|own| own.simulation = own.simulation.saturating_add(report.simulations.len()));
    report.impact.append(&mut saved.impact);
    report.simulations.append(&mut saved.simulations);
    report.next.append(&mut saved.next);
    report.notes.append(&mut saved.notes);
}
