#![allow(clippy::string_slice)]

mod cite;
mod describe;
mod events;
mod large;
mod objects;
mod snapshots;
mod tables;

use crate::facts::Facts;
use crate::read::{Paste, read};
use crate::source::Source;

const UNSCHEDULABLE: &str = "0/3 nodes are available: 3 node(s) had untolerated taint(s). no new claims to \
                             deallocate, preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.";

/// What the real kubectl printed for one cluster.
fn printed(file: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/kubectl/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn sources(text: &str) -> [Source<'_>; 1] {
    [Source::new("paste", text)]
}

fn paste(text: &str) -> Paste {
    read(&sources(text), false, &Default::default()).unwrap()
}

fn facts(text: &str) -> Facts {
    let mut clusters = paste(text).clusters;
    assert_eq!(clusters.len(), 1);
    clusters.remove(0)
}

/// Each failure as `Kind namespace/name Reason: text`.
fn failures(text: &str) -> Vec<String> {
    let messages = facts(text).messages.into_iter().filter(|message| message.is_failure);
    let lines = messages.map(|message| {
        let about = message.about.as_ref().map_or("?".into(), |about| format!("{} {about}", about.kind));
        format!("{about} {}: {}", message.reason.as_deref().unwrap_or("?"), message.as_str().trim())
    });
    lines.collect()
}

/// The debug form without its spans, which differ from form to form.
fn unplaced(value: &dyn std::fmt::Debug) -> String {
    let text = format!("{value:?}");
    let mut parts = text.split("Span {");
    parts.next().into_iter().chain(parts.map(|part| part.split_once('}').unwrap().1)).collect()
}

/// As a web page shows text that was pasted outside a code block.
fn squeezed(text: &str) -> String {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

fn joined(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn no_output_of_kubectl_is_taken_for_wrapped_text() {
    let root = format!("{}/tests/kubectl", env!("CARGO_MANIFEST_DIR"));
    let files = ["", "server-1.33", "troubled"]
        .iter()
        .flat_map(|folder| std::fs::read_dir(format!("{root}/{folder}")).unwrap());
    for text in files.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok()) {
        // JSON is the same with its lines joined.
        for text in [if text.starts_with('{') { String::new() } else { squeezed(&text) }, text] {
            let cleaned = crate::read::clean::clean(crate::source::Text::pasted(&text, 0, 0));
            assert_eq!(cleaned.as_str().lines().zip(text.lines()).find(|(left, right)| left != right), None);
        }
    }
}

#[test]
fn any_part_of_any_form_is_read_with_spans_on_its_text() {
    let forms = ["describe.txt", "get.txt", "get-wide-labels.txt", "get.yaml", "autoscaler.json", "autoscaler.yaml"];
    for whole in forms.map(|file| printed(&format!("troubled/{file}")).replace("db", "dé")) {
        let cuts = (0..whole.len()).step_by(whole.len() / 40).map(|at| whole.floor_char_boundary(at));
        for text in cuts.flat_map(|at| [&whole[..at], &whole[at..]]) {
            for message in paste(text).clusters.iter().flat_map(|facts| &facts.messages) {
                let first_word = message.as_str().split_whitespace().next().unwrap();
                assert!(
                    message.span().text(&sources(text)).replace('\\', "").contains(&first_word.replace('\\', "")),
                    "{message:?}"
                );
            }
        }
    }
}

#[test]
fn forms_with_the_same_facts_give_the_same_findings() {
    let findings = |text: &str| {
        let findings = crate::diagnose(text).unwrap().findings.into_iter();
        findings.map(|finding| (finding.rule, finding.subject.name, finding.title)).collect::<Vec<_>>()
    };
    let groups: [&[&str]; 4] = [
        &["get-pod.json", "get-pod.yaml", "describe-pod.txt"],
        &["get-nodes-pods-events.json", "get-nodes-pods-events.yaml", "cluster-info-dump-default-namespace.txt"],
        &["kubectl-events.json", "get-events-watch-concatenated.json", "get-events-all-namespaces.txt"],
        &["troubled/autoscaler.json", "troubled/autoscaler.yaml", "troubled/autoscaler-describe.txt"],
    ];
    for files in groups.into_iter().chain([&["troubled/get.yaml", "troubled/describe.txt"][..]]) {
        let expected = findings(&printed(files[0]));
        assert!(!expected.is_empty());
        files.iter().for_each(|file| assert_eq!(findings(&printed(file)), expected, "{file}"));
    }
}
